/** What `composer.json` says: which files a package loads for which names. */
import { parse } from "jsonc-parser";
import { isTable } from "../../common/manifest-shape.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import type { Outline } from "../../facts/model.ts";

const MANIFEST = "composer.json";

interface Rule {
  readonly prefix: string;
  /** A folder, or for `classmap` and `files` also a file. */
  readonly path: string;
  readonly kind: "psr-4" | "psr-0" | "listed";
  readonly isDev: boolean;
}

export interface ComposerPackage {
  readonly folder: string;
  readonly rules: readonly Rule[];
  readonly manifest: Readonly<Record<string, unknown>>;
}

export const stringsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

export const tableIn = (value: unknown): Readonly<Record<string, unknown>> => (isTable(value) ? value : {});

function rulesOf(folder: string, section: unknown, isDev: boolean): Rule[] {
  const { classmap, files, ...standards } = tableIn(section);
  const rules = (kind: Rule["kind"], prefix: string, paths: unknown): Rule[] =>
    stringsIn(paths).map((path) => ({ kind, prefix, isDev, path: fromFolder(folder, path.replace(/\*.*/, "")) }));
  return [
    ...(["psr-4", "psr-0"] as const).flatMap((kind) =>
      Object.entries(tableIn(standards[kind])).flatMap(([prefix, paths]) => rules(kind, prefix, paths)),
    ),
    ...rules("listed", "", classmap),
    ...rules("listed", "", files),
  ];
}

function packageAt(cx: Linker, folder: string): ComposerPackage | undefined {
  return cx.memo.cachedIn(cx.project, "composer", folder, () => {
    const text = cx.index.manifest(inFolder(folder, MANIFEST));
    if (text === undefined) return undefined;
    const manifest = tableIn(parse(text));
    const rules = [...rulesOf(folder, manifest.autoload, false), ...rulesOf(folder, manifest["autoload-dev"], true)];
    return { folder, rules, manifest };
  });
}

/** The packages around a file, nearest first. */
export const packagesAbove = (cx: Linker, path: string): ComposerPackage[] =>
  upward(folderOf(path)).flatMap((folder) => packageAt(cx, folder) ?? []);

/** Whether a package would load a file for a name. */
export function loads({ rules }: ComposerPackage, name: string, path: string): boolean {
  return rules.some((rule) => {
    if (rule.kind === "listed") return isWithin(path, rule.path);
    if (!name.startsWith(rule.prefix)) return false;
    // PSR-0 keeps the prefix in the path, and takes an underscore in the name of the class for a folder.
    const below = rule.kind === "psr-4" ? name.slice(rule.prefix.length) : name.replace(/_(?!.*\\)/g, "/");
    return path === inFolder(rule.path, `${below.replaceAll("\\", "/")}.php`);
  });
}

/** Whether a name lies in a namespace that a package around a file keeps for its own classes. */
export const isOwnName = (cx: Linker, path: string, name: string): boolean =>
  packagesAbove(cx, path).some(({ rules }) => rules.some(({ prefix }) => prefix !== "" && name.startsWith(prefix)));

/** A package without a name cannot be required. */
export function isApplication(cx: Linker, { path }: Outline): boolean {
  const manifest = packagesAbove(cx, path)[0]?.manifest;
  return manifest !== undefined && (manifest.type === "project" || manifest.name === undefined);
}
