import { inTestFolder, type Language } from "../common/language.ts";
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
