import { inTestFolder, takesNothing, type Language, type Parsed } from "../common/language.ts";
import { folderOf } from "../facts/keys.ts";
import type { Grammar } from "../syntax/backend.ts";
import { parseSyntax } from "../syntax/parser.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/declarations.ts";
import { frameworks } from "./frameworks/index.ts";
import { policy } from "./link/policy.ts";
import { isApplication } from "./link/projects.ts";
import { manifestFault } from "./manifest-fault.ts";
import { prelude } from "./prelude.ts";
import { mask } from "./source/directives.ts";
import { withoutMisreadArguments, withoutUnknownSyntax } from "./source/repairs.ts";

const GRAMMAR: Grammar = { name: "c_sharp", package: "tree-sitter-c-sharp" };

/** Where the grammar fails, it is shown the text again without the branches of `#if` that are not built. */
async function parse(_path: string, text: string): Promise<Parsed[]> {
  let masked = mask(text, false);
  let tree = await parseSyntax(GRAMMAR, masked.text);
  if (tree.damage().length > 0) {
    const strict = mask(text, true);
    const shown = withoutUnknownSyntax(strict.text);
    if (shown !== masked.text) [masked, tree] = [strict, await parseSyntax(GRAMMAR, shown)];
  }
  const shown = withoutMisreadArguments(tree);
  if (shown !== tree.source) tree = await parseSyntax(GRAMMAR, shown);
  return [{ tree, extract: (b) => extract(b, masked.stretches) }];
}

export const csharp: Language = {
  name: "csharp",
  alias: "c#",
  family: "csharp",
  extensions: ["cs"],
  manifests: /\.(csproj|props|targets|projitems)$/,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: ".",
  defaultConstructor: takesNothing,
  isTestPath: (path) => inTestFolder(path) || /(Tests|\.(Test|Specs?|tests?))(\.\w+)?\/|Tests\.cs$/.test(path),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse,
  policy,
  isApplication,
  conventions,
  prelude,
  frameworks,
};
