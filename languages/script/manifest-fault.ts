/** What keeps the linker from reading a package.json, a tsconfig.json, a deno.json, or the list of a workspace's packages. */
import { findNodeAtLocation, getNodeValue, parseTree, type ParseError } from "jsonc-parser";
import { STRING, STRINGS, TABLE, TABLES, either, lineAt, lineOfKeys, shapeFault } from "../common/manifest-shape.ts";
import type { ManifestFault, Shape } from "../common/manifest-shape.ts";
import { DENO_FILES } from "./link/deno.ts";
import { JSON_OPTIONS } from "./link/manifests.ts";
import { DEPENDENCY_LISTS, ENTRY_KEYS } from "./link/packages.ts";
import { FILE_LISTS, PATH_OPTIONS } from "./link/tsconfig.ts";

const PACKAGE: Shape = {
  name: STRING,
  exports: { name: "a path, a list or a set of them", test: (value) => /string|object/.test(typeof value) },
  imports: TABLE,
  workspaces: either(STRINGS, TABLE),
  "workspaces.packages": STRINGS,
  ...Object.fromEntries(ENTRY_KEYS.map((key) => [key, STRINGS])),
  ...Object.fromEntries(DEPENDENCY_LISTS.map((key) => [key, TABLE])),
};

const IMPORT_MAP: Shape = { imports: TABLE, "imports.*": STRING, scopes: TABLE, "scopes.*": TABLE };

const COMPILER: Shape = {
  extends: STRINGS,
  references: either(TABLES, TABLE),
  compilerOptions: TABLE,
  "compilerOptions.paths": TABLE,
  "compilerOptions.paths.*": STRINGS,
  ...Object.fromEntries(FILE_LISTS.map((key) => [key, STRINGS])),
  ...Object.fromEntries(
    [...PATH_OPTIONS, "moduleSuffixes", "customConditions"].map((key) => [`compilerOptions.${key}`, STRINGS]),
  ),
  // A file of any other name may also be Deno's import map.
  ...IMPORT_MAP,
};

const DENO: Shape = {
  ...IMPORT_MAP,
  name: STRING,
  exports: either(STRING, TABLE),
  importMap: STRING,
  workspace: either(STRINGS, TABLE),
  "workspace.members": STRINGS,
};

const WORKSPACE: Shape = { packages: STRINGS };

function jsonFault(text: string, shape: Shape): ManifestFault | undefined {
  const errors: ParseError[] = [];
  // An empty tsconfig.json means the compiler's defaults.
  const tree = parseTree(text, errors, { ...JSON_OPTIONS, allowEmptyContent: shape === COMPILER || shape === DENO });
  if (errors[0])
    return { line: lineAt(text, Math.min(errors[0].offset, text.trimEnd().length)), cause: "not valid JSON" };
  return tree && shapeFault(getNodeValue(tree), shape, (keys) => lineAt(text, findNodeAtLocation(tree, keys)!.offset));
}

async function yamlFault(text: string): Promise<ManifestFault | undefined> {
  const { Scalar, parseDocument, visit } = await import("yaml");
  const document = parseDocument(text, { uniqueKeys: false });
  const [error] = document.errors;
  if (error) return { line: lineAt(text, Math.min(error.pos[0], text.trimEnd().length)), cause: "not valid YAML" };
  // A glob such as `*-app` needs quotes in YAML, where it would be an alias, but the linker reads it without.
  visit(document, { Alias: (_key, { source }) => new Scalar(source) });
  return shapeFault(document.toJSON() ?? {}, WORKSPACE, (keys) => lineOfKeys(text, keys));
}

export async function manifestFault(name: string, text: string): Promise<ManifestFault | undefined> {
  if (name.endsWith(".yaml")) return yamlFault(text);
  // Babel takes JSON5, and only aliases are read from these.
  if (/^(\.babelrc|(babel|jest)\.config\.json)$/.test(name)) return undefined;
  if (DENO_FILES.includes(name)) return jsonFault(text, DENO);
  return jsonFault(text, name === "package.json" ? PACKAGE : name === "lerna.json" ? WORKSPACE : COMPILER);
}
