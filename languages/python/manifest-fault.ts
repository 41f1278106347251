/** What keeps the linker from reading a `pyproject.toml` or a `setup.cfg`. */
import { STRINGS, TABLE, TABLES, either, type ManifestFault, type Shape } from "../common/manifest-shape.ts";
import { tomlFault } from "../common/toml-fault.ts";

const SHAPE: Shape = {
  tool: TABLE,
  "tool.setuptools": TABLE,
  "tool.setuptools.package-dir": either(TABLE, STRINGS),
  "tool.setuptools.package-dir.*": STRINGS,
  "tool.setuptools.packages.find.where": STRINGS,
  "tool.poetry.packages": TABLES,
  "tool.pdm.build.package-dir": STRINGS,
  "tool.maturin.python-source": STRINGS,
  "tool.pytest.ini_options.pythonpath": STRINGS,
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
  name.endsWith(".toml") ? tomlFault(text, SHAPE) : iniFault(text);
