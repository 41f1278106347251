/** Chooses among the definitions that one name has for different configurations. */
import type { Decl } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { ALL_BUILDS, firstBuild, ownBuilds } from "../source/cfg.ts";
import { givenBuilds, macroKey, wrappingMacros } from "../vocabulary.ts";
import { crateRootOf, declarationOf } from "./modules.ts";
import { publishedInRegion } from "./region.ts";

/** The macros of a name that the crate of a scope defines anywhere. */
export function macrosInCrate(cx: Linker, scope: Decl, name: string): readonly Decl[] {
  const macros = cx.memo.cachedIn(cx.project, "macros", name, () => publishedInRegion(cx, macroKey(name)))!;
  if (macros.length === 0) return macros;
  const root = crateRootOf(cx, scope);
  return macros.filter((macro) => crateRootOf(cx, macro) === root);
}

/** The builds that the macros around an item allow. */
function allowedByMacros(cx: Linker, item: Decl): number {
  return wrappingMacros.of(item).reduce((builds, name) => {
    const [macro] = macrosInCrate(cx, item, name);
    return builds & ((macro && givenBuilds.of(macro)) ?? builds);
  }, ALL_BUILDS);
}

/** The builds that hold a declaration, and all that lies around it. */
export function buildsOf(cx: Linker, decl: Decl | undefined): number {
  if (!decl) return ALL_BUILDS;
  const compute = (): number =>
    ownBuilds(decl) & allowedByMacros(cx, decl) & buildsOf(cx, decl.parent ?? declarationOf(cx, decl));
  return cx.memo.cached(decl, "builds", compute) ?? 0;
}

/** Namesakes in the order of the first build that holds each. */
export const byBuild = (cx: Linker, decls: readonly Decl[]): readonly Decl[] =>
  decls.length > 1 ? decls.toSorted((a, b) => firstBuild(buildsOf(cx, a)) - firstBuild(buildsOf(cx, b))) : decls;

/** A target, or else the namesake beside it that is built together with the code that uses it. */
export function builtWith(cx: Linker, target: Decl, user: Decl): Decl {
  const builds = buildsOf(cx, user);
  if (buildsOf(cx, target) & builds) return target;
  const namesakes = cx.index.members(target.parent!, target.name);
  return namesakes.find((each) => each.kind === target.kind && buildsOf(cx, each) & builds) ?? target;
}
