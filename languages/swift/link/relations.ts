/** Inheritance, conformance, and the members that override or meet others. */
import { typeOf } from "../../evaluator/evaluate.ts";
import { needsAt, offerAt, sift, type Sieve } from "../../evaluator/lists.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { inheritance } from "../../evaluator/relations.ts";
import { declOf, type Maybe, type Value } from "../../evaluator/values.ts";
import { Flag, Space, has, isTypeBody, type Decl } from "../../facts/model.ts";
import { ASSOCIATED, OVERRIDE, labelsOf } from "../vocabulary.ts";
import { takesArguments } from "./members.ts";
import { areAlike } from "./overloads.ts";
import {
  declaredBy,
  envFor,
  isAbstract,
  isProjection,
  isProtocol,
  lineage,
  nameOfType,
  ownerOf,
  partOf,
} from "./types.ts";

const wordsOf = (cx: Linker, fn: Decl): (string | undefined)[] => [
  labelsOf(fn),
  ...fn.params.map((each) => (isAbstract(typeOf(cx, each)) ? undefined : nameOfType(typeOf(cx, each)) || undefined)),
];

const BY_PARAMETERS: Sieve<Decl> = { name: "parameters", needs: (cx, fn) => needsAt(wordsOf(cx, fn)) };

function hasSameShape(cx: Linker, member: Decl, other: Decl, self: Value): boolean {
  if (takesArguments(member) !== takesArguments(other) || labelsOf(member) !== labelsOf(other)) return false;
  if (has(member, Flag.Static) !== has(other, Flag.Static) || (has(member, Flag.Async) && !has(other, Flag.Async)))
    return false;
  const isOwn = (type: Maybe): boolean =>
    !type || [member, other].some(({ typeParams }) => typeParams.includes(declOf(type)!));
  const [own, inherited] = [member, other].map((decl) =>
    decl.params.map((each) => partOf(cx, { env: envFor(cx, decl, self) }, each)),
  );
  // One generic function may meet many requirements.
  return own!.every(
    (type, i) =>
      isOwn(type) || !inherited![i] || isProjection(inherited![i]) || areAlike(cx, type, inherited![i], isOwn),
  );
}

/** The nearest member of a superclass that a member overrides, and each requirement that it meets. */
function overridden(cx: Linker, member: Decl): Decl[] {
  const self = ownerOf(cx, member);
  const targets: Decl[] = [];
  let overrides = has(member, OVERRIDE) && member.kind !== "constructor";
  for (const type of self ? lineage(cx, self, member.parent) : []) {
    if (!isProtocol(type) && (!overrides || type === self)) continue;
    const namesakes = sift(cx, declaredBy(cx, type, member.name), BY_PARAMETERS, () => offerAt(wordsOf(cx, member)));
    const target = namesakes.find((other) => {
      if (other === member || other.parent === member.parent || !(other.spaces & member.spaces)) return false;
      if (member.spaces === Space.Type) return has(other, ASSOCIATED);
      return has(other, Flag.Abstract) === isProtocol(type) && hasSameShape(cx, member, other, self!);
    });
    if (target) targets.push(target);
    overrides &&= !target || isProtocol(type);
  }
  return targets;
}

export function relations(cx: Linker, decl: Decl): Relation[] {
  const isMember = decl.kind !== "impl" && isTypeBody(decl.parent!) && !has(decl, Flag.Private);
  const met = isMember
    ? overridden(cx, decl).map((target): Relation => ({ kind: "overrides", source: decl, target }))
    : [];
  return isTypeBody(decl) ? [...inheritance(cx, decl), ...met] : met;
}
