/** An associated type that a conforming type does not spell out follows from the members that meet its protocol. */
import { everyMember } from "../../common/members.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, firstOf, isTyped, type Maybe, type Typed } from "../../evaluator/values.ts";
import { Space, type Decl } from "../../facts/model.ts";
import { labelsOf } from "../vocabulary.ts";
import { argumentsOf, declaredBy, envFor, envOfType, isOptional, isProjection, isProtocol, lineage } from "./types.ts";
import { memberType, nameOfType, partOf, specialised } from "./types.ts";

/** What stands in `actual` where `pattern` has the associated type of a name. */
function taken(cx: Linker, pattern: Maybe, actual: Maybe, name: string): Maybe {
  if (pattern?.kind === "function" && actual?.kind === "function") {
    const [ofPattern, ofActual] = [partsOf(pattern.decls[0]!), partsOf(actual.decls[0]!)];
    return firstOf(ofPattern.keys(), (i) =>
      taken(cx, partOf(cx, pattern, ofPattern[i]), partOf(cx, actual, ofActual[i]), name),
    );
  }
  if (!isTyped(pattern)) return undefined;
  if (isProjection(pattern)) return pattern.decl.name === name && isProtocol(pattern.args[0]) ? actual : undefined;
  if (declOf(actual) === pattern.decl)
    return firstOf(pattern.args.keys(), (i) => taken(cx, pattern.args[i], argumentsOf(actual)[i], name));
  return isOptional(pattern) ? taken(cx, pattern.args[0], actual, name) : undefined;
}

const partsOf = (decl: Decl): Decl[] => [decl, ...decl.params];

function fromMembers(cx: Linker, self: Typed, name: string): Maybe {
  const types = lineage(cx, self);
  const requirements = types.filter(isProtocol).flatMap((each) => everyMember(cx, declOf(each)!));
  const mentions = (part: Decl): boolean =>
    part.type !== undefined && taken(cx, typeOf(cx, part), typeOf(cx, part), name) !== undefined;
  return firstOf(requirements, (requirement) => {
    if (requirement.spaces !== Space.Value) return undefined;
    const witnesses = types.flatMap((type) => (isProtocol(type) ? [] : declaredBy(cx, type, requirement.name)));
    const at = witnesses.length > 0 ? partsOf(requirement).findIndex(mentions) : -1;
    return firstOf(at < 0 ? [] : witnesses, (witness) => {
      if (labelsOf(witness) !== labelsOf(requirement) || witness.typeParams.length > 0) return undefined;
      // The subscript of a collection that takes a range gives no element.
      if (witness.params.some((each) => nameOfType(typeOf(cx, each)).endsWith("Range"))) return undefined;
      const actual = partOf(cx, { env: envFor(cx, witness, self) }, partsOf(witness)[at]);
      return taken(cx, typeOf(cx, partsOf(requirement)[at]!), actual, name);
    });
  });
}

export function witnessedType(cx: Linker, type: Typed, name: string): Maybe {
  const generic = cx.memo.cachedIn(type.decl, "witnessed", name, () => {
    const self = selfOf(cx, type.decl);
    if (!isTyped(self)) return undefined;
    const ofIterator = (): Maybe => {
      const iterator = memberType(cx, self, "Iterator") ?? memberType(cx, self, "AsyncIterator");
      return declOf(iterator) === type.decl ? undefined : memberType(cx, iterator, name);
    };
    return fromMembers(cx, self, name) ?? (name === "Element" ? ofIterator() : undefined);
  });
  return specialised(cx, generic, envOfType(cx, type.decl, type, type));
}
