/** What a method takes over from those that it overrides: the types in their comments, and their place in dispatch. */
import { everyMember } from "../../common/members.ts";
import { declaredOrInferred, typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf, basesOf, envOf, inheritedMember, selfOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { inheritance } from "../../evaluator/relations.ts";
import {
  anyOf,
  declOf,
  firstDecl,
  firstOf,
  instanceOf,
  isTyped,
  optionsOf,
  substitute,
} from "../../evaluator/values.ts";
import type { Env, Maybe } from "../../evaluator/values.ts";
import { Flag, Space, has, isLocal, type Decl } from "../../facts/model.ts";
import { DOCUMENTED, FUNCTIONS, VIRTUAL } from "../vocabulary.ts";
import { filled } from "./arrays.ts";
import { isInterface, ownMember } from "./members.ts";
import { isSubtype } from "./types.ts";

/** The namesakes of a method or property in the ancestors of its class, nearest first. */
function namesakes(cx: Linker, member: Decl): [Decl, Env | undefined][] {
  const owner = member.parent!;
  if (owner.bases.length === 0) return [];
  return ancestorsOf(cx, owner).flatMap((ancestor): [Decl, Env | undefined][] => {
    const decl = isTyped(ancestor) ? firstDecl(ownMember(cx, ancestor.decl, member.name, member.spaces)) : undefined;
    return decl && isTyped(ancestor) && !has(decl, Flag.Private)
      ? [[decl, envOf(cx, ancestor, selfOf(cx, owner))]]
      : [];
  });
}

export const typeParameters = (cx: Linker, decl: Decl): readonly Decl[] =>
  decl.kind !== "method" || decl.typeParams.length > 0
    ? decl.typeParams
    : (namesakes(cx, decl).find(([each]) => each.typeParams.length > 0)?.[0].typeParams ?? decl.typeParams);

function inheritedType(cx: Linker, decl: Decl): Maybe {
  const member = decl.kind === "parameter" ? decl.parent! : decl;
  if (member.kind !== "method" && member.kind !== "field") return undefined;
  return firstOf(namesakes(cx, member), ([above, env]) => {
    const model = decl === member ? above : above.params[member.params.indexOf(decl)];
    const isTelling = model?.type && (!decl.type || has(model, DOCUMENTED));
    const type = isTelling ? filled(substitute(typeOf(cx, model), env)) : undefined;
    // A template of the ancestor that the class does not fill.
    return declOf(type)?.kind === "type_parameter" && declOf(type)!.parent === above.parent ? undefined : type;
  });
}

/** What has no comment takes the type from that of its namesake above, where that says more than its own code. */
export function typeOfDeclaration(cx: Linker, decl: Decl): Maybe {
  const inherited = decl.kind === "local" || has(decl, DOCUMENTED) ? undefined : inheritedType(cx, decl);
  if (inherited && !decl.type) return inherited;
  const own = declaredOrInferred(cx, decl);
  if (!inherited) return isLocal(decl) && !decl.type ? filled(own) : anyOf([own]);
  const saysMore = optionsOf(inherited).every((type) => optionsOf(own).some((each) => isSubtype(cx, type, each)));
  return saysMore && !(isTyped(own) && own.isSelf) ? inherited : own;
}

/** What a class takes from a trait or its parent also stands in for what its other ancestors declare. */
function borrowedMethods(cx: Linker, type: Decl): Relation[] {
  const bases = basesOf(cx, type).filter(isTyped);
  if (type.spaces !== Space.Type || bases.length < 2) return [];
  const self = instanceOf(type);
  const methods = ancestorsOf(cx, type)
    .filter(isTyped)
    .filter(
      (each) =>
        !each.decl.file.isPrelude &&
        (isInterface(each)
          ? bases.some((base) => isInterface(base) && isSubtype(cx, base, each))
          : bases.some((base) => base.decl.kind === "trait")),
    )
    .flatMap(({ decl }) =>
      everyMember(cx, decl).filter((each) => each.kind === "method" && !has(each, VIRTUAL | Flag.Private)),
    );
  return methods.flatMap((target): Relation[] => {
    const source = firstDecl(inheritedMember(cx, self, target.name, FUNCTIONS));
    const owner = source?.parent;
    if (!owner || owner === type || has(source, Flag.Abstract)) return [];
    return isSubtype(cx, instanceOf(owner), instanceOf(target.parent!)) ? [] : [{ kind: "overrides", source, target }];
  });
}

export const relations = (cx: Linker, decl: Decl): Relation[] => [
  ...inheritance(cx, decl),
  ...borrowedMethods(cx, decl),
];
