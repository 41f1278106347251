import { inTestFolder, type Language, type Parsed } from "../common/language.ts";
import { folderOf } from "../facts/keys.ts";
import type { Grammar } from "../syntax/backend.ts";
import { parseSyntax } from "../syntax/parser.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/declarations.ts";
import { policy } from "./link/policy.ts";
import { manifestFault } from "./manifest-fault.ts";
import { prelude } from "./prelude.ts";
import { mask } from "./source/directives.ts";

const GRAMMAR: Grammar = { name: "c_sharp", package: "tree-sitter-c-sharp" };

/** If the branches of `#if` that are not built spoil the tree, it is made again without them. */
async function parse(text: string, isStrict: boolean = false): Promise<Parsed[]> {
  const { text: shown, stretches } = mask(text, isStrict);
  const tree = await parseSyntax(GRAMMAR, shown);
  if (stretches.some(({ truth }) => truth < 0) && tree.damage().length > 0) return parse(text, true);
  return [{ tree, extract: (b) => extract(b, stretches) }];
}

export const csharp: Language = {
  name: "csharp",
  alias: "c#",
  family: "csharp",
  extensions: ["cs"],
  manifests: /\.(csproj|props|targets|projitems)$/,
  manifestFault,
  separator: ".",
  isTestPath: (path) => inTestFolder(path) || /(Tests|\.(Test|Specs?|tests?))(\.\w+)?\/|Tests\.cs$/.test(path),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse: (_path, text) => parse(text),
  policy,
  conventions,
  prelude,
};
