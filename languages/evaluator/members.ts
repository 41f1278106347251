/** Looks a member up in a type and its ancestors. */
import { NONE, Space, isModule, type Decl } from "../facts/model.ts";
import { typeFrom } from "./evaluate.ts";
import { memberByFramework } from "./framework.ts";
import { inferArguments } from "./inference.ts";
import { fromList } from "./lists.ts";
import { Table, declaredIn, moduleMember } from "./names.ts";
import type { Linker } from "./policy.ts";
import { isInUntypedCode, isOwnType, memberFromUse } from "./slots.ts";
import { isStandIn } from "./stored-types.ts";
import { asInstance, chain, external, firstOf, found, instanceOf, isTyped, substitute } from "./values.ts";
import type { Env, Found, Maybe, Meaning, Typed, Value } from "./values.ts";

export function typeParametersOf(user: Linker, decl: Decl): readonly Decl[] {
  const cx = user.homeOf(decl);
  return cx.policy.typeParameters?.(cx, decl) ?? decl.typeParams;
}

/** The receiver of a method of a type or an impl, with the type's own parameters as its arguments. */
export const selfOf = (cx: Linker, owner: Decl): Maybe => cx.memo.derived(owner, "self", receiverOf, cx);

function receiverOf(cx: Linker, owner: Decl): Maybe {
  if (owner.kind === "impl") return typeFrom(cx.homeOf(owner), owner.type);
  const args = typeParametersOf(cx, owner).map((parameter) => instanceOf(parameter));
  return instanceOf(owner, args, undefined, owner.kind !== "object");
}

/** What a value gives to the type parameters of its type, and `self` to the receivers in it. */
export function envOf(cx: Linker, type: Typed, self: Maybe = asInstance(type)): Env | undefined {
  const params = type.args.length > 0 ? typeParametersOf(cx, type.decl) : NONE;
  return chain({ params, args: type.args, owner: type.decl, self }, type.env);
}

export function memberOf(cx: Linker, object: Maybe, name: string, space: number): Meaning {
  const declared =
    object &&
    (memberByFramework(cx, object, name, space) ?? (cx.policy.member ?? memberByLineage)(cx, object, name, space));
  if (declared || !isOwnType(object) || !isInUntypedCode(object.decl) || isStandIn(object.decl)) return declared;
  return space & Space.Value ? memberFromUse(cx, object, name) : undefined;
}

export function ownMemberOf(user: Linker, scope: Decl, name: string, space: number): Meaning {
  const cx = user.homeOf(scope);
  return (cx.policy.ownMember ?? declaredIn)(cx, scope, name, space);
}

/** Like `ownMemberOf`, for a question that each of many namesakes asks. */
export const ownMemberOnce = (cx: Linker, scope: Decl, name: string, space: number): Meaning =>
  fromList(cx, cx.index.members(scope, name), `own ${space}`, () => ownMemberOf(cx, scope, name, space));

export const MOST_EXTERNAL_NAME = 200;

export function memberByLineage(cx: Linker, object: Value, name: string, space: number): Meaning {
  switch (object.kind) {
    case "instance":
    case "static": {
      if (isModule(object.decl)) return moduleMember(cx, object.decl, name, space);
      const member = inheritedMember(cx, object, name, space);
      return member ?? (reachesOutside(cx, object.decl) ? external(`${object.decl.name}.${name}`) : undefined);
    }
    case "union":
      return memberOfFirst(cx, object.items, name, space);
    case "external":
      return external(`${object.name}.${name}`.slice(-MOST_EXTERNAL_NAME));
    default:
      return undefined;
  }
}

/** One of the project's comes before any other. */
function memberOfFirst(cx: Linker, options: readonly Maybe[], name: string, space: number): Meaning {
  const members = options.map((option) => memberOf(cx, option, name, space));
  return members.find((each) => each?.kind === "found" && !each.decls[0]!.file.isPrelude) ?? members.find(Boolean);
}

/**
 * Whether a member that a type does not declare must come from outside the project. In untyped code a foreign base is no
 * proof of that, since any code may have added the member; and a type parameter may stand for a type of the project.
 */
function reachesOutside(cx: Linker, type: Decl): boolean {
  if (type.file.isPrelude) return type.kind !== "type_parameter" || !cx.policy.inference;
  const isOutside = (base: Value): boolean => base.kind === "external" || (isTyped(base) && base.decl.file.isPrelude);
  return !isInUntypedCode(type) && ancestorsOf(cx, type).some(isOutside);
}

/** The first member of a name in a type or its ancestors, with the type arguments of both put in. */
export function inheritedMember(cx: Linker, object: Typed, name: string, space: number): Meaning {
  const member = cx.memo.derivedIn(object.decl, Table.Inherited | space, name, memberInLine, cx);
  return member?.kind === "found" ? found(member.decls, chain(member.env, envOf(cx, object)), object) : member;
}

function memberInLine(cx: Linker, type: Decl, table: number, name: string): Meaning {
  const space = table & Space.Any;
  return ownMemberOf(cx, type, name, space) ?? memberAmong(cx, ancestorsOf(cx, type), selfOf(cx, type), name, space);
}

/** The first member of a name among some ancestors of `self`. It serves `super` too. */
export function memberAmong(
  cx: Linker,
  ancestors: readonly Value[],
  self: Maybe,
  name: string,
  space: number,
): Meaning {
  return firstOf(ancestors, (ancestor) => {
    if (!isTyped(ancestor)) return undefined;
    const member = ownMemberOnce(cx, ancestor.decl, name, space);
    return member?.kind === "found" ? found(member.decls, chain(member.env, envOf(cx, ancestor, self)), self) : member;
  });
}

/** Members of an impl as seen from a receiver, which gives the impl's type parameters their arguments. */
export function implMembers(cx: Linker, impl: Decl, decls: readonly Decl[], receiver: Value): Found {
  const params = impl.typeParams;
  const env =
    params.length > 0
      ? { params, args: inferArguments(cx, params, [[selfOf(cx, impl), asInstance(receiver)]]) }
      : undefined;
  return found(decls, env, receiver);
}

/** A type's direct bases, or a type parameter's bounds, as far as they are known. */
export function basesOf(cx: Linker, type: Decl): readonly Value[] {
  if (type.bases.length === 0) return NONE;
  const flatten = (base: Maybe): Value[] => (base?.kind === "union" ? base.items.flatMap(flatten) : base ? [base] : []);
  return (
    cx.memo.cached(type, "bases", () => type.bases.flatMap((base) => flatten(typeFrom(cx.homeOf(type), base)))) ?? NONE
  );
}

/** A type's ancestors in the order of look-up, in terms of its own type parameters. */
export const ancestorsOf = (user: Linker, type: Decl): readonly Value[] =>
  user.memo.derived(type, "ancestors", ancestorsAtHome, user) ?? NONE;

function ancestorsAtHome(user: Linker, type: Decl): readonly Value[] {
  const cx = user.homeOf(type);
  return (cx.policy.ancestors ?? depthFirst)(cx, type);
}

/** A value as an instance of its own type, then of each ancestor. */
export function lineageOf(cx: Linker, value: Value): Value[] {
  if (!isTyped(value)) return [value];
  const env = envOf(cx, value);
  const line: Value[] = [value];
  for (const ancestor of ancestorsOf(cx, value.decl)) {
    const seen = substitute(ancestor, env);
    if (seen) line.push(seen);
  }
  return line;
}

const identityOf = (type: Value): unknown => (isTyped(type) ? type.decl : type.kind === "external" ? type.name : type);

export const isSameType = (a: Value, b: Value): boolean => identityOf(a) === identityOf(b);

/** Each type at its first place only. */
export function distinctTypes(types: readonly Value[]): Value[] {
  const seen = new Set<unknown>();
  return types.filter((type) => !seen.has(identityOf(type)) && seen.add(identityOf(type)));
}

/** Bases from left to right, each with its ancestors; one that is reached twice comes at its last place. */
export function depthFirst(cx: Linker, type: Decl): Value[] {
  const all = basesOf(cx, type).flatMap((base) => lineageOf(cx, base));
  return distinctTypes(all.reverse()).reverse();
}

/** A value as an instance of one of its ancestors, or of its own type. */
export function asAncestor(cx: Linker, value: Maybe, ancestor: Decl): Typed | undefined {
  if (value?.kind === "union") return firstOf(value.items, (option) => asAncestor(cx, option, ancestor));
  if (!isTyped(value)) return undefined;
  if (value.decl === ancestor) return value;
  const generic = ancestorsOf(cx, value.decl).find((each) => isTyped(each) && each.decl === ancestor);
  return generic && (substitute(generic, envOf(cx, value)) as Typed);
}
