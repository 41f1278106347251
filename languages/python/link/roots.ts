/** Where the project's manifests say that its packages are. */
import { parse as parseToml } from "smol-toml";
import { baseNameOf, folderOf, isWithin } from "../../facts/keys.ts";
import { fromFolder } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { parseIni } from "../../common/ini.ts";
import { isTable } from "../../common/manifest-shape.ts";
import { packageFolders } from "../vocabulary.ts";

export interface Root {
  readonly folder: string;
  /** The dotted name of the package that the folder is; "" if the folder is itself on the path. */
  readonly name: string;
  /** Whether it comes before the standard library, as pytest's `pythonpath` does. What is installed comes after. */
  readonly isFirst?: boolean;
}

export const MANIFESTS = ["pyproject.toml", "hatch.toml", "pytest.toml", "setup.cfg", "pytest.ini", "tox.ini"];

export const at = (value: unknown, keys: string): unknown =>
  keys.split(".").reduce((table, key) => (isTable(table) ? table[key] : undefined), value);

const strings = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

const pairs = (table: unknown): [string, string][] =>
  Object.entries(isTable(table) ? table : {}).flatMap(([key, value]) =>
    strings(value).map((each): [string, string] => [key, each]),
  );

const onPath = (folders: unknown): Root[] => strings(folders).map((folder) => ({ folder, name: "" }));

const named = (folder: string, path: string): Root => ({
  folder,
  name: fromFolder("", path).replace(/\.py$/, "").replaceAll("/", "."),
});

/** One string holds the folders as a shell's words. */
function ofPytest(value: unknown): Root[] {
  const words = (text: string): string[] =>
    Array.from(text.matchAll(/(["'])(.*?)\1|\S+/g), (match) => match[2] ?? match[0]);
  return onPath(typeof value === "string" ? words(value) : value).map((root) => ({ ...root, isFirst: true }));
}

function ofHatch(build: unknown): Root[] {
  const option = (key: string): unknown => at(build, `targets.wheel.${key}`) ?? at(build, key);
  const renamed = [...pairs(option("sources")), ...pairs(option("force-include"))];
  const sources = [...strings(option("sources")), ...pairs(option("sources")).map(([path]) => path)];
  const isPlaced = (folder: string): boolean =>
    sources.some((each) => isWithin(fromFolder("", folder), fromFolder("", each)));
  return [
    ...onPath(option("sources")),
    ...onPath(option("dev-mode-dirs")),
    ...renamed.map(([path, to]) => named(path.replace(/\.py$/, ""), to)),
    ...strings(option("packages"))
      .filter((folder) => !isPlaced(folder))
      .map((folder) => named(folder, baseNameOf(fromFolder("", folder)))),
  ];
}

function ofPoetry(entry: unknown): Root[] {
  const [[from = ""], [include = ""], [to]] = [
    strings(at(entry, "from")),
    strings(at(entry, "include")),
    strings(at(entry, "to")),
  ];
  return to === undefined ? onPath(from) : [named(fromFolder(from, include), `${to}/${include}`)];
}

const ofTools = (tool: unknown): Root[] => [
  ...pairs(at(tool, "setuptools.package-dir")).map(([name, folder]) => ({ folder, name })),
  ...[
    "setuptools.packages.find.where",
    "pdm.build.package-dir",
    "maturin.python-source",
    "uv.build-backend.module-root",
  ].flatMap((keys) => onPath(at(tool, keys))),
  ...strings(at(tool, "scikit-build.wheel.packages")).map((folder) =>
    named(folder, baseNameOf(fromFolder("", folder))),
  ),
  ...[at(tool, "poetry.packages") ?? []].flat().flatMap(ofPoetry),
  ...ofHatch(at(tool, "hatch.build")),
  ...ofPytest(at(tool, "pytest.ini_options.pythonpath") ?? at(tool, "pytest.pythonpath")),
];

/** From `=src` or `shop = lib/shop`, any number of them. */
const ofPackageDir = (text: string): Root[] =>
  Array.from(text.matchAll(/([\w.]*) ?= ?([^\s,=]*)/g), ([, name, folder]) => ({ folder: folder!, name: name! }));

function ofIni(text: string): Root[] {
  const ini = parseIni(text);
  return [
    ...ofPackageDir(ini.options?.package_dir ?? ""),
    ...onPath(ini["options.packages.find"]?.where),
    ...ofPytest((ini.pytest ?? ini["tool:pytest"])?.pythonpath),
  ];
}

function ofManifest(name: string, text: string): Root[] {
  if (!name.endsWith(".toml")) return ofIni(text);
  try {
    const toml = parseToml(text);
    return ofTools(name === "pyproject.toml" ? toml.tool : name === "hatch.toml" ? { hatch: toml } : toml);
  } catch {
    return [];
  }
}

/** The roots that a manifest or a `setup.py` states. */
export function rootsIn(cx: Linker, path: string): Root[] {
  const setup = path.endsWith(".py") ? cx.index.file(path) : undefined;
  const roots = setup
    ? packageFolders
        .of(setup)
        .map((entry) => ({ name: entry.split("=")[0]!, folder: entry.slice(entry.indexOf("=") + 1) }))
    : ofManifest(baseNameOf(path), cx.index.manifest(path) ?? "");
  return roots.map((root) => ({ ...root, folder: fromFolder(folderOf(path), root.folder) }));
}
