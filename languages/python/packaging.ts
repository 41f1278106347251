/** Python's distributions, as `pyproject.toml`, `setup.cfg`, `setup.py` and files of requirements declare them. */
import { satisfies, valid, validRange } from "@renovatebot/pep440";
import { parseIni } from "../common/ini.ts";
import { fieldsOf, merged, textOf, tomlOf } from "../common/packages.ts";
import type { Declared, OwnPackage, Packaging, Requirement } from "../common/packages.ts";
import { isOutsideSemver } from "../common/versions.ts";
import { baseNameOf, folderOf } from "../facts/keys.ts";
import { at } from "./link/roots.ts";

/** What one file says. A requirement is a line such as `click[extra] >= 8.1 ; python_version < "3.12"`. */
interface Said {
  readonly name?: unknown;
  readonly version?: unknown;
  readonly needed: readonly unknown[];
  readonly forDevelopment: readonly unknown[];
}

const FOR_DEVELOPMENT = /dev|test|doc|lint|typ(e|ing)|\bci\b/i;

const normalised = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

function requirementsIn(line: unknown): Pick<Requirement, "name" | "range">[] {
  const text = textOf(line)?.trim() ?? "";
  const [, name, range] =
    /[#&]egg=([\w.-]+)/.exec(text) ??
    /^(\w[\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:\(?\s*([<>=!~^][^;#)\\]*?)\s*(?:[;#)\\]|\s--|$)|[@;#]|$)/.exec(text) ??
    [];
  return name ? [{ name: normalised(name), range }] : [];
}

/** The lists of a table of extras, parted by what their names say of them. */
function extrasOf(extras: readonly (readonly [string, unknown])[]): Said {
  const lists = (isDev: boolean): unknown[] =>
    extras.flatMap(([name, lines]) => (FOR_DEVELOPMENT.test(name) === isDev ? lines : []));
  return { needed: lists(false), forDevelopment: lists(true) };
}

const poetryLines = (table: unknown): string[] =>
  Object.entries(fieldsOf(table)).flatMap(([name, entry]) => {
    const range = textOf(entry) ?? textOf(fieldsOf(entry).version) ?? "*";
    return name === "python" ? [] : name + (range === "*" ? "" : range.replace(/^(?=\d)/, "=="));
  });

function ofPyproject(text: string): Said {
  const toml = tomlOf(text);
  const [project, poetry] = [fieldsOf(toml.project), fieldsOf(at(toml, "tool.poetry"))];
  const extras = extrasOf(Object.entries(fieldsOf(project["optional-dependencies"])));
  const groups = ["dependency-groups", "tool.pdm.dev-dependencies"].map((keys) => fieldsOf(at(toml, keys)));
  return {
    name: project.name ?? poetry.name,
    version: project.version ?? poetry.version,
    needed: [project.dependencies, poetryLines(poetry.dependencies), extras.needed].flat(),
    forDevelopment: [
      ...groups.flatMap((table) => Object.values(table)),
      ...Object.values(fieldsOf(poetry.group)).map((group) => poetryLines(fieldsOf(group).dependencies)),
      poetryLines(poetry["dev-dependencies"]),
      at(toml, "tool.uv.dev-dependencies"),
      extras.forDevelopment,
    ].flat(),
  };
}

function ofSetupCfg(text: string): Said {
  const { metadata, options, "options.extras_require": lists } = parseIni(text, "\n");
  const linesOf = (value: string | undefined): string[] => value?.split("\n") ?? [];
  const extras = extrasOf(Object.entries(lists ?? {}).map(([name, value]) => [name, linesOf(value)]));
  return {
    name: metadata?.name,
    version: metadata?.version?.match(/^\d.*/)?.[0],
    needed: [...linesOf(options?.install_requires), ...extras.needed],
    forDevelopment: [...linesOf(options?.tests_require), ...extras.forDevelopment],
  };
}

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'`;
const LITERAL = String.raw`${STRING}|[[(](?:${STRING}|[^"'\])])*[\])]|\{(?:${STRING}|[^"'}])*\}`;

/** Only literals are read, in the call of `setup` or in a variable that it names. */
function ofSetupPy(whole: string): Said {
  const text = whole.replace(new RegExp(`(${STRING})|#.*`, "g"), "$1");
  const call = text.slice(Math.max(0, text.search(/(?<!def )\bsetup\s*\(/))).replace(/\bExtension\([^)]*/g, "");
  function stringsOf(keyword: string): string[] {
    const [, literal, variable] = new RegExp(`\\b${keyword}\\s*=\\s*(?:(${LITERAL})|(\\w+))`).exec(call) ?? [];
    const value = literal ?? (variable && new RegExp(`^${variable}\\s*=\\s*(${LITERAL})`, "m").exec(text)?.[1]);
    const strings = Array.from(value?.matchAll(new RegExp(`(${STRING})(\\s*:)?`, "g")) ?? []);
    return strings.flatMap(([, string, isKey]) => (isKey ? [] : string!.slice(1, -1)));
  }
  if (!/\b(setuptools|distutils)\b/.test(text)) return { needed: [], forDevelopment: [] };
  return {
    name: stringsOf("name")[0],
    version: stringsOf("version")[0],
    needed: stringsOf("install_requires"),
    forDevelopment: [...stringsOf("tests_require"), ...stringsOf("extras_require")],
  };
}

function ofPipfile(text: string): Said {
  const toml = tomlOf(text);
  return { needed: poetryLines(toml.packages), forDevelopment: poetryLines(toml["dev-packages"]) };
}

const READERS: Readonly<Record<string, (text: string) => Said>> = {
  "pyproject.toml": ofPyproject,
  "setup.cfg": ofSetupCfg,
  "setup.py": ofSetupPy,
  Pipfile: ofPipfile,
};

function readManifest([path, text]: readonly [string, string]): Declared {
  const file = baseNameOf(path);
  const said = READERS[file]?.(text) ?? extrasOf([[file, text.split("\n")]]);
  const [folder, name] = [folderOf(path).replace(/(^|\/)requirements$/, ""), textOf(said.name)];
  const packages: OwnPackage[] = name ? [{ name: normalised(name), version: textOf(said.version), folder }] : [];
  const listed = (lines: readonly unknown[], isDev: boolean): Requirement[] =>
    lines.flatMap(requirementsIn).map((each) => ({ ...each, folder, isDev }));
  return { packages, requirements: [...listed(said.needed, false), ...listed(said.forDevelopment, true)] };
}

function excludes(range: string, version: string): boolean {
  // Poetry's `^1.2` and `~1.2` mean what they do for npm.
  if (/^(\^|~(?!=))/.test(range)) return isOutsideSemver(range.replaceAll(",", " "), version);
  const release = /^\d+(\.\d+)*/.exec(version)?.[0];
  if (!release || /^[0.]+$/.test(release) || !valid(version) || !validRange(range)) return false;
  return ![version, release].some((each) => satisfies(each, range, { prereleases: true }));
}

export const packaging: Packaging = {
  manifests: /(^|\/)(pyproject\.toml|setup\.(cfg|py)|Pipfile|([\w.-]*[-_])?requirements([-_./][\w.-]*)?\.(txt|in))$/,
  read: (texts) => merged([...texts].map(readManifest)),
  excludes,
  // A package may have a `test` folder for its users, as `django.test` is.
  ships: (path) => !/^(tests?|docs?|examples?|scripts|bench\w*)\/|^(setup|conftest|noxfile|test_\w*)\.py$/.test(path),
};
