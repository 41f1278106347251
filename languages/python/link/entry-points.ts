/** The scripts and plug-ins that the project's manifests install. */
import { parse as parseToml } from "smol-toml";
import type { Linker } from "../../evaluator/policy.ts";
import { parseIni } from "../../common/ini.ts";
import { isTable } from "../../common/manifest-shape.ts";
import { at } from "./roots.ts";

export interface Installed {
  /** Such as `console_scripts` or `pytest11`. */
  readonly group: string;
  /** `shop.cli:main`, or a module alone. */
  readonly target: string;
  readonly path: string;
  readonly line: number;
}

const entriesOf = (table: unknown): [string, unknown][] => Object.entries(isTable(table) ? table : {});

/** Each group with its values. Those of Poetry and PDM may be tables. */
function ofPyproject(text: string): [group: string, value: unknown][] {
  let toml: unknown;
  try {
    toml = parseToml(text);
  } catch {
    return [];
  }
  const scripts = ["project.scripts", "project.gui-scripts", "tool.poetry.scripts", "tool.flit.scripts"];
  const groups = [
    ...scripts.map((keys): [string, unknown] => ["console_scripts", at(toml, keys)]),
    ...["project.entry-points", "tool.poetry.plugins"].flatMap((keys) => entriesOf(at(toml, keys))),
  ];
  return [
    ...groups.flatMap(([group, table]) =>
      entriesOf(table).map(([, value]): [string, unknown] => [
        group,
        at(value, "callable") ?? at(value, "reference") ?? value,
      ]),
    ),
    ...entriesOf(at(toml, "tool.pdm.scripts")).map(([, value]): [string, unknown] => [
      "console_scripts",
      at(value, "call"),
    ]),
  ];
}

function ofSetupCfg(text: string): [group: string, value: unknown][] {
  const ini = parseIni(text);
  return Object.entries(ini["options.entry_points"] ?? ini.entry_points ?? {}).flatMap(([group, lines]) =>
    Array.from(lines.matchAll(/= ?([\w.]+( ?: ?[\w.]+)?)/g), ([, value]): [string, unknown] => [group, value]),
  );
}

function installedBy(cx: Linker, path: string): Installed[] {
  const text = cx.index.manifest(path) ?? "";
  return (path.endsWith(".toml") ? ofPyproject : ofSetupCfg)(text).flatMap(([group, value]) => {
    const written = typeof value === "string" ? /^[\w.]+( ?: ?[\w.]+)?/.exec(value.trim())?.[0] : undefined;
    if (written === undefined) return [];
    const place = new RegExp(`=.*(?<![\\w.])${written.replaceAll(".", "\\.")}(?![\\w.:])`);
    const line = Math.max(1, text.split("\n").findIndex((each) => place.test(each)) + 1);
    return [{ group, target: written.replaceAll(" ", ""), path, line }];
  });
}

export const installed = (cx: Linker): Installed[] =>
  cx.memo.cached(cx.project, "installed", () =>
    ["pyproject.toml", "setup.cfg"]
      .flatMap((name) => cx.index.manifestsNamed(name))
      .flatMap((path) => installedBy(cx, path)),
  ) ?? [];
