import { inTestFolder, type Language } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { GRAMMAR, parseWithMacros } from "./source/expansion.ts";
import { extract } from "./extract/items.ts";
import { frameworks } from "./frameworks/index.ts";
import { manifestFault } from "./manifest-fault.ts";
import { isApplication } from "./link/application.ts";
import { policy } from "./link/policy.ts";
import { PRELUDE } from "./prelude.ts";

export const rust: Language = {
  name: "rust",
  family: "rust",
  extensions: ["rs"],
  unparsed: /#\[(?!doc|cfg\()[^\]]{0,2000}\]/g,
  manifests: /^Cargo\.toml$/,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
  separator: "::",
  tupleSize: ({ members }) =>
    members?.has("0") ? [...members.keys()].filter((name) => /^\d/.test(name)).length : undefined,
  isImplementation: ({ parent }) => parent?.kind === "impl" && parent.bases.length > 0,
  isTestPath: (path) => inTestFolder(path) || /(^|\/)benches\/|(^|[/_])tests\.rs$|_test\.rs$/i.test(path),
  grammar: () => GRAMMAR,
  async parse(_path, text) {
    const { tree, omitted } = await parseWithMacros(text);
    return [{ tree, extract: (builder) => extract(builder, omitted) }];
  },
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude: PRELUDE,
};
