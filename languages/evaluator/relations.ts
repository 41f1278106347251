/** The edges that inheritance makes: `extends`, `implements` and `overrides`. */
import { Flag, has, isClassLike, type Decl } from "../facts/model.ts";
import { fromList } from "./lists.ts";
import { ancestorsOf, basesOf, lineageOf, ownMemberOnce, selfOf } from "./members.ts";
import type { Linker, Relation } from "./policy.ts";
import { isTyped, type Typed } from "./values.ts";

const isContract = ({ kind }: Decl): boolean => kind === "interface" || kind === "trait";

export function inheritance(cx: Linker, decl: Decl): Relation[] {
  if (decl.kind === "method")
    return overridden(cx, decl).map((target) => ({ kind: "overrides", source: decl, target }));
  const self = decl.bases.length > 0 ? selfOf(cx, decl) : undefined;
  if (!isTyped(self)) return [];
  const source = self.decl;
  return basesOf(cx, decl)
    .filter(isTyped)
    .map(({ decl: target }) => ({
      kind: isContract(target) && !isContract(source) ? "implements" : "extends",
      source,
      target,
    }));
}

/** Of the methods that fit, a definition comes before a mere declaration. */
function overriddenIn(cx: Linker, method: Decl, ancestor: Typed): Decl | undefined {
  const namesakes = ownMemberOnce(cx, ancestor.decl, method.name, method.spaces);
  if (namesakes?.kind !== "found") return undefined;
  const { policy } = cx;
  const decls = policy.mayBeOverridden?.(cx, method, namesakes.decls) ?? namesakes.decls;
  const choose = (): Decl | undefined => {
    const fitting = decls.filter(
      (each) => each.kind === "method" && (policy.overrides?.(cx, method, each, ancestor) ?? true),
    );
    return fitting.find((each) => !has(each, Flag.Declaration)) ?? fitting[0];
  };
  return policy.overrides ? choose() : fromList(cx, decls, "overridden", choose);
}

/** The nearest methods that a method overrides: one for each line of ancestors. */
export function overridden(cx: Linker, method: Decl): Decl[] {
  const owner = method.parent!;
  if (!(isClassLike(owner) || owner.kind === "impl" || owner.kind === "object")) return [];
  const targets: Decl[] = [];
  const covered = new Set<Decl>();
  for (const ancestor of ancestorsOf(cx, owner).filter(isTyped)) {
    if (covered.has(ancestor.decl)) continue;
    const target = overriddenIn(cx, method, ancestor);
    if (!target) continue;
    targets.push(target);
    for (const above of lineageOf(cx, ancestor).filter(isTyped)) covered.add(above.decl);
  }
  return targets;
}
