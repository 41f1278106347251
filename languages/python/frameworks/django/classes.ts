/** What Django's rules ask of a class: where it comes from, and what it and its own ancestors declare. */
import { ownLineage } from "../../../common/members.ts";
import { inheritedMember } from "../../../evaluator/members.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import { outsideNames, termOf, textOf, type Term } from "../../../evaluator/terms.ts";
import { instanceOf } from "../../../evaluator/values.ts";
import * as E from "../../../facts/expr.ts";
import { Flag, Space, has, type Decl } from "../../../facts/model.ts";

/** The whole names of a class's ancestors outside the project. */
export const outsideBases = (cx: Linker, type: Decl): readonly string[] =>
  type.kind === "class" && type.bases.length > 0 ? outsideNames(cx, instanceOf(type)) : [];

export const derivesFrom = (cx: Linker, type: Decl, names: RegExp): boolean =>
  outsideBases(cx, type).some((name) => names.test(name));

/** What a class declares or inherits in the project, each name once. */
export function ownMembers(cx: Linker, type: Decl): Decl[] {
  const all = ownLineage(cx, type).flatMap((owner) => [...cx.index.allMembers(owner)]);
  return [...new Map(all.reverse()).values()].map((namesakes) => namesakes.at(-1)!).reverse();
}

export function memberNamed(cx: Linker, type: Decl | undefined, name: string): Decl | undefined {
  const member = type && symbolOf(inheritedMember(cx, instanceOf(type), name, Space.Value));
  return member?.file.isPrelude ? undefined : member;
}

/** An attribute that a class sets, or else its `Meta`. */
export function optionOfClass(cx: Linker, type: Decl, name: string): Term | undefined {
  const field = memberNamed(cx, type, name) ?? memberNamed(cx, memberNamed(cx, type, "Meta"), name);
  return field && termOf(E.decl(field));
}

export const textOfOption = (cx: Linker, type: Decl, name: string): string | undefined =>
  textOf(cx, optionOfClass(cx, type, name));

export const isInTests = ({ file }: Decl): boolean => has(file.root, Flag.Test);
