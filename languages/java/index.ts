import { folderOf } from "../facts/keys.ts";
import { inTestFolder, type Language } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./declarations.ts";
import { policy } from "./policy.ts";
import { prelude } from "./prelude.ts";

export const java: Language = {
  name: "java",
  family: "java",
  extensions: ["java"],
  manifests: /^(pom\.xml|build\.gradle(\.kts)?)$/,
  separator: ".",
  isTestPath: (path) =>
    !/(^|\/)src\/main\//.test(path) &&
    (inTestFolder(path) || /(^|\/)src\/\w*(Test|test\w*)\/|(Tests?|IT)\.java$/.test(path)),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => ({ name: "java", package: "tree-sitter-java" }),
  extract,
  policy,
  conventions,
  prelude,
};
