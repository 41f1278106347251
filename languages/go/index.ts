import { folderOf } from "../facts/keys.ts";
import type { Language } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./declarations.ts";
import { manifestFault } from "./manifest-fault.ts";
import { policy } from "./policy.ts";

export const go: Language = {
  name: "go",
  alias: "golang",
  family: "go",
  extensions: ["go"],
  manifests: /^go\.(mod|work)$/,
  manifestFault,
  separator: ".",
  isTestPath: (path) => /_test\.go$|(^|\/)testdata\//i.test(path),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => ({ name: "go", package: "tree-sitter-go" }),
  extract,
  policy,
  conventions,
};
