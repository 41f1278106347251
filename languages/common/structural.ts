/**
 * Contracts that a class fulfils by its shape alone: Python's protocols and TypeScript's interfaces. A call of a
 * contract's method may run that of any class which has all of its methods, though the class never names it.
 *
 * To compare each class with every contract would take too long. So a contract is published under each of its methods,
 * and a class is compared with those that are published under one of its own.
 */
import { inheritedMember } from "../evaluator/members.ts";
import type { Linker, Relation } from "../evaluator/policy.ts";
import { symbolOf } from "../evaluator/targets.ts";
import { instanceOf } from "../evaluator/values.ts";
import type { Builder } from "../facts/builder.ts";
import { Flag, Space, has, type Decl } from "../facts/model.ts";
import { ownLineage } from "./members.ts";

/** What a language says of its contracts. */
export interface Contracts {
  /** The key of those that ask for a method. */
  keyOf(method: string): string;
  /** Whether a class must be seen to have a contract's fields too. */
  readonly needsFields: boolean;
  /** Whether a method can be called as a contract's namesake is, by their parameters without the receiver. */
  fits(method: readonly Decl[], required: readonly Decl[]): boolean;
}

/** A name that more contracts than this ask for, as `get` may be, finds none. Their other methods still do. */
const MOST_FILES = 24;

/** The language's own protocols, such as `__call__`, are in too many classes to tell anything. */
const isTelling = ({ kind, name }: Decl): boolean => kind === "method" && !/^(__\w+__|\W.*|)$/.test(name);

export function publishContract(b: Builder, contract: Decl, { keyOf }: Contracts): void {
  for (const [name, members] of contract.members ?? []) if (members.some(isTelling)) b.publish(keyOf(name), contract);
}

const membersOf = (cx: Linker, type: Decl, isWanted: (member: Decl) => boolean): Decl[] =>
  [...cx.index.allMembers(type).values()].flatMap((namesakes) => namesakes.findLast(isWanted) ?? []);

const given = ({ params }: Decl): Decl[] => params.filter((each) => !has(each, Flag.Receiver));

/** The relations that make a class an implementation of one contract; none if it is not. */
function fulfilment(cx: Linker, type: Decl, contract: Decl, { fits, needsFields }: Contracts): Relation[] {
  const isAsked = (member: Decl): boolean =>
    isTelling(member) || (needsFields && member.kind === "field" && member.id !== undefined);
  const relations: Relation[] = [{ kind: "implements", source: type, target: contract }];
  for (const target of ownLineage(cx, contract).flatMap((each) => membersOf(cx, each, isAsked))) {
    const source = symbolOf(inheritedMember(cx, instanceOf(type), target.name, Space.Value));
    if (!source && !has(target, Flag.Optional)) return [];
    if (source?.kind !== "method") continue;
    if (target.kind === "method" && !fits(given(source), given(target))) return [];
    relations.push({ kind: "overrides", source, target });
  }
  return relations;
}

export function fulfilled(cx: Linker, type: Decl, contracts: Contracts): Relation[] {
  const few = (paths: readonly string[]): readonly string[] => (paths.length > MOST_FILES ? [] : paths);
  const found = membersOf(cx, type, isTelling).flatMap(({ name }) => cx.index.published(contracts.keyOf(name), few));
  const named = found.length > 0 ? ownLineage(cx, type) : [];
  const all = [...new Set(found)].flatMap((each) =>
    named.includes(each) ? [] : fulfilment(cx, type, each, contracts),
  );
  // Contracts may share a base, and the class may name that.
  const unstated = all.filter(({ kind, target }) => kind === "implements" || !named.includes(target.parent!));
  return [...new Map(unstated.map((each) => [`${each.source.id} ${each.target.id}`, each])).values()];
}
