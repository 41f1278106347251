import { inTestFolder, takesInherited, type Language } from "../common/language.ts";
import { folderOf } from "../facts/keys.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/file.ts";
import { frameworks } from "./frameworks/index.ts";
import { configurationFiles } from "./frameworks/symfony/configuration.ts";
import { isApplication } from "./link/composer.ts";
import { policy } from "./link/policy.ts";
import { manifestFault } from "./manifest-fault.ts";
import { prelude } from "./prelude.ts";
import { GRAMMAR, parse } from "./source/parse.ts";

/** A folder `Test` is as often a namespace of the product, so it counts only for what is named or filed as a test. */
const isTestPath = (path: string): boolean =>
  inTestFolder(path.replace(/(?<=\/)Test\/(?!Unit\/|Integration\/|.*Test(Case)?\.php$)/g, "")) ||
  /(^|\/)spec\/.*Spec\.php$/.test(path);

export const php: Language = {
  name: "php",
  family: "php",
  extensions: ["php", "phtml"],
  except: /\.blade\.php$/i,
  shebang: /\bphp[\d.]*\b/,
  manifests: /^composer\.json$/,
  namedManifests: configurationFiles,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: "::",
  defaultConstructor: takesInherited,
  forgives: () => ["more"],
  isTestPath,
  modulePath: (path) => folderOf(path) || ".",
  grammar: () => GRAMMAR,
  parse: async (_path, text) => [{ tree: await parse(text), extract }],
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude,
};
