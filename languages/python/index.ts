import { isNotebook } from "../../project/notebook.ts";
import { baseNameOf, folderOf } from "../facts/keys.ts";
import { inTestFolder, takesInherited, type Language } from "../common/language.ts";
import type { Grammar } from "../syntax/backend.ts";
import { parseSyntax } from "../syntax/parser.ts";
import { conventions } from "./conventions.ts";
import { frameworks } from "./frameworks/index.ts";
import { manifestFault } from "./manifest-fault.ts";
import { isApplication } from "./link/application.ts";
import { policy } from "./link/policy.ts";
import { asPython } from "./source/notebook.ts";
import { prelude } from "./prelude.ts";
import { extract } from "./extract/statements.ts";

const GRAMMAR: Grammar = { name: "python", package: "tree-sitter-python" };

export const python: Language = {
  name: "python",
  family: "python",
  extensions: ["py", "pyi", "pyw", "ipynb"],
  shebang: /\b(python|pypy)[\d.]*\b/,
  manifests: /^((pyproject|hatch|pytest)\.toml|setup\.cfg|(pytest|tox)\.ini)$/,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: ".",
  defaultConstructor: takesInherited,
  layoutOf: (tree, node) => (tree.type(node) === "parenthesized_expression" ? { kind: "wrapper" } : undefined),
  isTestPath: (path) => inTestFolder(path) || /^(test_.*|.*_tests?|tests|conftest)\.py$/i.test(baseNameOf(path)),
  modulePath: (path) => (path.endsWith("/__init__.py") ? folderOf(path) : path),
  grammar: () => GRAMMAR,
  parse: async (path, text) => [
    { tree: await parseSyntax(GRAMMAR, isNotebook(path) ? asPython(text) : text), extract },
  ],
  madeConstructors: async (files) => (await import("./extract/made-constructors.ts")).madeConstructors(GRAMMAR, files),
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude,
};
