/** A tool's settings as rules. Configuration that is a program is named, and never run. */
import { posix } from "node:path";
import type { StatedConventionRow } from "../../schema/tables/conventions.ts";
import type { ToolFile } from "../../languages/common/conventions.ts";
import { parseIni } from "../../languages/common/ini.ts";
import { languageOf } from "../../languages/registry.ts";
import { shorten } from "./read/plain-text.ts";
import { scopeOf } from "./stated-rules.ts";

type Settings = Readonly<Record<string, unknown>>;

const RULE_LENGTH = 400;

const isSettings = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);

async function parse(name: string, text: string): Promise<unknown> {
  if (languageOf(name) || name.endsWith(".xml")) return {};
  if (/\.(ini|cfg|flake8|editorconfig)$|pylintrc$/.test(name)) return parseIni(text);
  if (name.endsWith(".toml")) return (await import("smol-toml")).parse(text);
  if (/\.json[c5]?$/.test(name) || text.trimStart().startsWith("{")) return (await import("jsonc-parser")).parse(text);
  return (await import("yaml")).parseAllDocuments(text)[0]?.toJS();
}

/** Each setting as `dotted.key = value`. */
function flatten(settings: Settings, prefix = ""): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    isSettings(value)
      ? flatten(value, `${prefix}${key}.`)
      : `${prefix}${key} = ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
}

/** `mark` is a text by which the rule's line can be found. */
type Marked = { rule: string; mark: string };

function rulesOf({ tool, key, only }: ToolFile, settings: Settings, text: string): Marked[] {
  const state = (subject: string, parts: readonly string[], mark = key?.join(".") ?? ""): Marked => ({
    rule: parts.length > 0 ? `${subject}: ${parts.join("; ")}` : `${subject} is in use`,
    mark,
  });
  switch (tool) {
    case "EditorConfig":
      return Object.entries(settings).map(([glob, inner]) =>
        state(`${tool} for ${glob}`, flatten(inner as Settings), `[${glob}]`),
      );
    case "pre-commit":
      return [state(`${tool} hooks`, text.match(/(?<=- {1,4}id: {1,4})[\w.-]+/g) ?? [])];
    default: {
      const parts = flatten(settings).filter((part) => only?.test(part.split(" ")[0]!) ?? !part.startsWith("$schema"));
      return only && parts.length === 0 ? [] : [state(tool, parts)];
    }
  }
}

export async function settingRules(
  path: string,
  text: string,
  tools: readonly ToolFile[],
): Promise<StatedConventionRow[]> {
  // Most manifests configure no such tool, and need no parser loaded to show it.
  const present = tools.filter(({ key = [] }) => key.every((part) => text.includes(part)));
  if (present.length === 0) return [];
  // A file that its own tool would refuse still shows that the tool is in use.
  const parsed = await parse(posix.basename(path), text).catch(() => undefined);
  return present.flatMap((file) => {
    const settings = (file.key ?? []).reduce((outer, part) => (isSettings(outer) ? outer[part] : undefined), parsed);
    if (file.key && !isSettings(settings)) return [];
    return rulesOf(file, isSettings(settings) ? settings : {}, text).map(({ rule, mark }) => {
      const at = [`[${mark}`, `"${mark}":`, mark].map((form) => text.indexOf(form)).find((index) => index >= 0);
      const line = mark === "" ? 1 : text.slice(0, at ?? 0).split("\n").length;
      return {
        source: "config",
        topic: file.topic,
        rule: shorten(rule, RULE_LENGTH),
        scope: scopeOf(path),
        path,
        line,
      };
    });
  });
}
