import { folderOf } from "../facts/keys.ts";
import type { Language } from "../common/language.ts";
import type { Grammar } from "../syntax/backend.ts";
import { parseSyntax } from "../syntax/parser.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/declarations.ts";
import { frameworks } from "./frameworks/index.ts";
import { manifestFault } from "./manifest-fault.ts";
import { isApplication } from "./link/application.ts";
import { policy } from "./link/policy.ts";

const GRAMMAR: Grammar = { name: "go", package: "tree-sitter-go" };

export const go: Language = {
  name: "go",
  alias: "golang",
  family: "go",
  extensions: ["go"],
  manifests: /^go\.(mod|work)$/,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: ".",
  // The results of one call may be all the arguments of another.
  forgives: (args) => (args.length === 1 && args[0]!.kind === "call" ? ["fewer"] : []),
  isTestPath: (path) => /_test\.go$|(^|\/)testdata\//i.test(path),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse: async (_path, text) => [{ tree: await parseSyntax(GRAMMAR, text), extract }],
  policy,
  isApplication,
  conventions,
  frameworks,
};
