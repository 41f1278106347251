/** The methods of a trait from another crate are called by that crate. Those of the standard library are left out. */
import type { Framework } from "../../evaluator/framework.ts";
import { isInTest } from "./chains.ts";
import { traitOf } from "../link/traits.ts";

export const foreignTraits: Framework = {
  name: "rust",
  signs: { paths: /\.rs$/ },
  definition(decl, w) {
    const impl = decl.kind === "method" && decl.parent!.kind === "impl" ? decl.parent! : undefined;
    const trait = impl?.bases.length ? traitOf(w.cx, impl) : undefined;
    if (trait?.kind === "external" && /^(?!std\.)\w+\./.test(trait.name) && !isInTest(decl))
      w.entry(decl, `a method of ${trait.name.replaceAll(".", "::")}`);
  },
};
