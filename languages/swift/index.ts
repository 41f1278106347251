import { inTestFolder, takesInherited, type Language } from "../common/language.ts";
import { folderOf } from "../facts/keys.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/declarations.ts";
import { frameworks } from "./frameworks/index.ts";
import { isApplication } from "./link/public-api.ts";
import { policy } from "./link/policy.ts";
import { prelude } from "./prelude.ts";
import { GRAMMAR, parse } from "./source/parse.ts";

export const swift: Language = {
  name: "swift",
  family: "swift",
  extensions: ["swift"],
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: ".",
  hasTrailingFunctions: true,
  // A closure without a label may also go to an earlier parameter, if those after it have defaults or labelled closures.
  forgives: (args) => (args.some((arg) => arg.kind === "decl" && arg.decl.kind === "lambda") ? ["fewer", "more"] : []),
  // A struct gets one from its fields.
  defaultConstructor: (type) => (type.kind === "class" ? takesInherited!(type) : undefined),
  isTestPath: (path) => inTestFolder(path) || /Tests\/|^(?!(.*\/)?Sources\/).*Tests?\.swift$/.test(path),
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse: async (_path, text) => [{ tree: await parse(text), extract }],
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude,
};
