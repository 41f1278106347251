import { inTestFolder, type Language } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { GRAMMAR, parseWithMacros } from "./expansion.ts";
import { extract } from "./items.ts";
import { manifestFault } from "./manifest-fault.ts";
import { policy } from "./policy.ts";
import { PRELUDE } from "./prelude.ts";

export const rust: Language = {
  name: "rust",
  family: "rust",
  extensions: ["rs"],
  unparsed: /#\[(?!doc|cfg\()[^\]]{0,2000}\]/g,
  manifests: /^Cargo\.toml$/,
  manifestFault,
  separator: "::",
  isTestPath: (path) => inTestFolder(path) || /(^|\/)benches\/|(^|[/_])tests\.rs$|_test\.rs$/i.test(path),
  grammar: () => GRAMMAR,
  parse: (_path, text) => parseWithMacros(text),
  extract,
  policy,
  conventions,
  prelude: PRELUDE,
};
