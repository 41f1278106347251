/** The public API of PHP code. */
import type { Linker, PublicApi } from "../../evaluator/policy.ts";
import { exportedChildren, isAside } from "../../evaluator/public-api.ts";
import { folderOf, isWithin } from "../../facts/keys.ts";
import { has, type Outline } from "../../facts/model.ts";
import { INTERNAL } from "../vocabulary.ts";
import { packagesAbove } from "./composer.ts";

function isEntry(cx: Linker, { path }: Outline): boolean {
  const rules = packagesAbove(cx, path)[0]?.rules.filter(({ isDev }) => !isDev) ?? [];
  return rules.length > 0 ? rules.some((rule) => isWithin(path, rule.path)) : !isAside(folderOf(path));
}

export const publicApi: PublicApi = {
  rule: "what is neither `private` nor `@internal`, in the files under `autoload` in `composer.json`",
  isEntry,
  offers: (cx, scope, own) => exportedChildren(cx, scope, own).filter((child) => !has(child, INTERNAL)),
};
