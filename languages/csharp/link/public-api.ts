/** The public API of C# code. */
import type { Linker, OwnFile, PublicApi } from "../../evaluator/policy.ts";
import { exportedChildren, isAside } from "../../evaluator/public-api.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, type Decl } from "../../facts/model.ts";
import { flagsOf } from "./types.ts";

/** A namespace is no symbol, so a file offers what stands in its namespaces. */
const offers = (cx: Linker, scope: Decl, own: OwnFile): Decl[] => [
  ...exportedChildren(cx, scope, own),
  ...own.childrenOf(scope).flatMap((child) => (child.kind === "namespace" ? offers(cx, child, own) : [])),
  ...own.childrenOf(scope).filter((part) => !has(part, Flag.Exported) && flagsOf(cx, part) & Flag.Exported),
];

export const publicApi: PublicApi = {
  rule: "what is `public` or `protected`, in a type that is",
  isEntry: (_cx, { path }) => !isAside(folderOf(path)),
  offers,
};
