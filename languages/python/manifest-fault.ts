/** What keeps the linker from reading a `pyproject.toml`, a `setup.cfg`, or the settings of pytest or Hatch. */
import { STRINGS, TABLE, TABLES, either, type ManifestFault, type Shape } from "../common/manifest-shape.ts";
import { tomlFault } from "../common/toml-fault.ts";

const hatchUnder = (prefix: string): Shape =>
  Object.fromEntries(
    [`${prefix}build`, `${prefix}build.targets.wheel`].flatMap((table) => [
      [`${table}.packages`, STRINGS],
      [`${table}.sources`, either(STRINGS, TABLE)],
      [`${table}.force-include`, TABLE],
    ]),
  );

const PYPROJECT: Shape = {
  tool: TABLE,
  "tool.setuptools": TABLE,
  "tool.setuptools.package-dir": either(TABLE, STRINGS),
  "tool.setuptools.package-dir.*": STRINGS,
  "tool.setuptools.packages.find.where": STRINGS,
  "tool.poetry.packages": TABLES,
  "tool.pdm.build.package-dir": STRINGS,
  "tool.maturin.python-source": STRINGS,
  "tool.uv.build-backend.module-root": STRINGS,
  "tool.pytest.ini_options.pythonpath": STRINGS,
  "tool.pytest.pythonpath": STRINGS,
  ...hatchUnder("tool.hatch."),
};

const SHAPES: Readonly<Record<string, Shape>> = {
  "pyproject.toml": PYPROJECT,
  "hatch.toml": hatchUnder(""),
  "pytest.toml": { "pytest.pythonpath": STRINGS },
};

/** As Python's configparser has it: sections, keys with `=` or `:`, and indented lines that continue a value. */
function iniFault(text: string): ManifestFault | undefined {
  let last: "nothing" | "section" | "key" = "nothing";
  for (const [i, line] of text.split("\n").entries()) {
    if (/^\s*([#;]|$)/.test(line) || (last === "key" && /^\s/.test(line))) continue;
    if (/^\s*\[.+\]/.test(line)) last = "section";
    else if (last !== "nothing" && /^\s*[^\s=:][^=:]*[=:]/.test(line)) last = "key";
    else return { line: i + 1, cause: "neither a section nor a key of one" };
  }
  return undefined;
}

export const manifestFault = (name: string, text: string): ManifestFault | undefined =>
  name in SHAPES ? tomlFault(text, SHAPES[name]!) : iniFault(text);
