import { folderOf } from "../facts/keys.ts";
import { inTestFolder, takesNothing, type Language } from "../common/language.ts";
import type { Grammar } from "../syntax/backend.ts";
import { parseSyntax } from "../syntax/parser.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/declarations.ts";
import { yamlFault } from "./frameworks/application.ts";
import { frameworks } from "./frameworks/index.ts";
import { isApplication } from "./link/application.ts";
import { policy } from "./link/policy.ts";
import { resources } from "./link/resources.ts";
import { prelude } from "./prelude.ts";

const GRAMMAR: Grammar = { name: "java", package: "tree-sitter-java" };

export const java: Language = {
  name: "java",
  family: "java",
  extensions: ["java"],
  manifests: /^(pom\.xml|build\.gradle(\.kts)?)$/,
  namedManifests: resources,
  manifestFault: yamlFault,
  packaging: async () => (await import("./packaging/index.ts")).packaging,
  separator: ".",
  defaultConstructor: takesNothing,
  isTestPath: (path) =>
    !/(^|\/)src\/(main|\w+Main)\//.test(path) &&
    (inTestFolder(path) || /(^|\/)src\/\w*(Test|test\w*)\/|(Tests?|IT)\.(java|kt)$/.test(path)),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse: async (_path, text) => [{ tree: await parseSyntax(GRAMMAR, text), extract }],
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude,
};
