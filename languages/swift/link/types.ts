/**
 * Types, their ancestors, and the types that they are associated with.
 *
 * `S.Element` cannot be worked out until `S` is known. Until then it is a *projection*: an instance of the associated
 * type `Element`, with `S` as its one argument. Putting `[Int]` in for `S` leaves `[Int].Element`, which `settled` turns
 * into `Int`. Type parameters, projections and protocols are *abstract*: all that is known of them are their bounds.
 */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { basesOf, distinctTypes, lineageOf, selfOf, typeParametersOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  asInstance,
  asStatic,
  declOf,
  external,
  firstOf,
  instanceOf,
  isTyped,
  lastName,
  substitute,
} from "../../evaluator/values.ts";
import type { Callable, Env, Maybe, Typed, Value } from "../../evaluator/values.ts";
import { Flag, NONE, Space, has, type Decl } from "../../facts/model.ts";
import {
  ASSOCIATED,
  CONSTRAINED,
  EQUALITY,
  INIT,
  WHERE,
  aliasKey,
  conformanceKey,
  extensionKey,
  primaryTypes,
  type Collected,
} from "../vocabulary.ts";
import { witnessedType } from "./witnesses.ts";

/** Stands for a type argument that is not known, while types are substituted. `settled` takes it out again. */
export const HOLE: Value = { kind: "package", name: "", file: undefined };

/** Something outside the project whose type is not known, such as what a function from outside returns. */
export const SOMETHING_OUTSIDE: Value = external("?");

export const isTypeName = (name: string): boolean => /^_*\p{Lu}/u.test(name);

/** Whether a value is of a named type outside the project. The members of such a type are in lower case. */
export const isOutsideType = (type: Maybe): boolean => type?.kind === "external" && isTypeName(lastName(type.name));

export const isOutside = (type: Maybe): boolean => type?.kind === "external" || declOf(type)?.file.isPrelude === true;

export const isKnown = (type: Maybe): type is Value =>
  type !== undefined && (type.kind !== "external" || isOutsideType(type));

export const isProtocol = (type: Maybe): boolean => declOf(type)?.kind === "interface";

export const isProjection = (type: Maybe): boolean => isTyped(type) && has(type.decl, ASSOCIATED);

export const isAbstract = (type: Maybe): boolean =>
  type?.kind === "union" || isProtocol(type) || isProjection(type) || declOf(type)?.kind === "type_parameter";

export const isOptional = (type: Maybe): boolean => isStandard(type, "Optional");

export const argumentsOf = (type: Maybe): readonly Maybe[] => (type && "args" in type ? type.args : NONE);

export const unwrapped = (type: Maybe): Maybe => (isOptional(type) && type?.kind === "instance" ? type.args[0] : type);

export const optional = (cx: Linker, type: Maybe): Maybe =>
  isOptional(type) || !isKnown(type) ? type : standardInstance(cx, "Optional", [type]);

export const nameOfType = (type: Maybe): string =>
  isTyped(type) ? type.decl.name : type?.kind === "external" ? lastName(type.name) : "";

export const isSameHead = (a: Maybe, b: Maybe): boolean =>
  isTyped(a)
    ? a.decl === declOf(b)
    : a?.kind === "external" && b?.kind === "external" && nameOfType(a) === nameOfType(b);

/** The type that a member belongs to, whether it is written there or in an extension. */
export const ownerOf = (cx: Linker, member: Decl): Maybe => selfOf(cx, member.parent!);

/** The extensions of a type that are published under a key, which is made from any of its names. */
function extensionsAt(cx: Linker, type: Value, keyOf: (type: string) => string): Decl[] {
  const names = cx.memo.cachedIn(cx.project, "names", nameOfType(type), () => {
    const all = new Set([nameOfType(type)]);
    for (const name of all) for (const alias of cx.index.published(aliasKey(name))) all.add(alias.name);
    return [...all];
  })!;
  return names.flatMap((name) => cx.index.published(keyOf(name))).filter((impl) => isSameHead(selfOf(cx, impl), type));
}

/** What a type and its extensions declare under a name, whoever may see it. */
export function declaredBy(cx: Linker, type: Value, name: string): readonly Decl[] {
  const [typeName, decl] = [nameOfType(type), declOf(type)];
  if (typeName === "" || decl?.kind === "type_parameter" || decl?.kind === "type") return NONE;
  const all = cx.memo.cachedIn(decl ?? cx.project, "declared", decl ? name : `${typeName}.${name}`, () =>
    [decl ?? [], extensionsAt(cx, type, (each) => extensionKey(each, name))]
      .flat()
      .flatMap((scope) => cx.index.members(scope, name)),
  );
  return all ?? NONE;
}

const conformancesOf = (cx: Linker, type: Value): Value[] =>
  extensionsAt(cx, type, conformanceKey).flatMap((impl) => basesOf(cx, impl));

const withAncestors = (cx: Linker, type: Value): Value[] => (isTyped(type) ? lineageOf(cx, type) : lineage(cx, type));

/** Superclasses come first, and a protocol before those that it refines. The raw type of an enum is no ancestor. */
export function ancestors(cx: Linker, decl: Decl): Value[] {
  const bases = basesOf(cx, decl).map((base) =>
    decl.kind === "enum" && declOf(base)?.kind === "struct" ? standardInstance(cx, "RawRepresentable", [base])! : base,
  );
  const isNamed = decl.kind !== "type_parameter" && decl.kind !== "type" && decl.kind !== "impl";
  const all = [...bases, ...(isNamed ? conformancesOf(cx, instanceOf(decl)) : NONE)].flatMap((base) =>
    withAncestors(cx, base),
  );
  const withArguments = (type: Value): Value =>
    all.find((each) => isSameHead(each, type) && argumentsOf(each).length > 0) ?? type;
  return distinctTypes(all.toReversed())
    .reverse()
    .map(withArguments)
    .sort((a, b) => Number(isProtocol(a)) - Number(isProtocol(b)));
}

/** How a `where` clause spells an abstract type, with `Self.` left out: `S.Element`, or `Element`. */
function pathOf(type: Maybe): string | undefined {
  if (!isTyped(type)) return undefined;
  if (!isProjection(type))
    return type.isSelf ? "Self" : type.decl.kind === "type_parameter" ? type.decl.name : undefined;
  const base = pathOf(type.args[0]);
  return base === undefined ? undefined : base === "Self" ? type.decl.name : `${base}.${type.decl.name}`;
}

const MOST_STEPS = 6;

/** The bounds, or the equals, that `where` clauses give an abstract type: its own, its protocols', and a scope's. */
function constrainedTo(cx: Linker, type: Typed, flag: number, scope: Decl | undefined): Value[] {
  const types: Value[] = [];
  const take = (owner: Decl, path: string | undefined, env?: Env): void => {
    for (const each of path !== undefined && has(owner, CONSTRAINED) ? cx.index.members(owner, WHERE + path) : NONE) {
      const other = (each.flags & EQUALITY) === flag ? substitute(typeOf(cx, each), env) : undefined;
      if (other) types.push(other);
    }
  };
  let [base, tail]: [Maybe, string] = [type, ""];
  for (let steps = 0; isProjection(base) && steps < MOST_STEPS; steps++) {
    const { decl, args } = base as Typed;
    [base, tail] = [args[0], tail === "" ? decl.name : `${decl.name}.${tail}`];
    for (const each of base ? lineage(cx, base) : NONE)
      if (isProtocol(each)) take(declOf(each)!, tail, { params: NONE, args: NONE, owner: declOf(each)!, self: base! });
  }
  const path = pathOf(type);
  const owner = declOf(base)?.kind === "type_parameter" ? declOf(base)!.parent : undefined;
  if (owner) take(owner, path);
  for (; scope; scope = scope.parent) if (scope !== owner && scope.kind !== "interface") take(scope, path);
  return types;
}

/** A type as a scope knows it: in `extension Array where Element == Int`, `Element` is `Int`. */
export function inScope(cx: Linker, type: Maybe, scope: Decl | undefined): Maybe {
  for (let steps = 0; isTyped(type) && isAbstract(type) && steps < MOST_STEPS; steps++) {
    const base = isProjection(type) && scope ? inScope(cx, type.args[0], scope) : undefined;
    const equal: Maybe =
      base && base !== type.args[0]
        ? memberType(cx, base, type.decl.name)
        : constrainedTo(cx, type, EQUALITY, scope)[0];
    if (!equal) break;
    type = type.kind === "static" ? asStatic(equal) : equal;
  }
  return type;
}

/** A type, and then all that it inherits from or conforms to. */
export function lineage(cx: Linker, type: Value, scope?: Decl): Value[] {
  if (type.kind === "union") return distinctTypes(type.items.flatMap((item) => (item ? lineage(cx, item, scope) : [])));
  if (type.kind === "external") {
    const above = cx.memo.cachedIn(cx.project, "conformances", nameOfType(type), () =>
      conformancesOf(cx, type).flatMap((each) => (isTyped(each) ? lineageOf(cx, each) : each)),
    );
    return [type, ...(above ?? NONE)];
  }
  if (!isTyped(type) || !isAbstract(type)) return lineageOf(cx, type);
  const [base] = isProjection(type) ? type.args : NONE;
  // A protocol may declare an inherited associated type again, with more bounds.
  const restated = (base ? lineage(cx, base, scope) : NONE).flatMap((each) =>
    declaredBy(cx, each, type.decl.name)
      .filter((decl) => has(decl, ASSOCIATED))
      .flatMap((decl) => basesOf(cx, decl).map((bound) => substitute(bound, envFor(cx, decl, base))!)),
  );
  const bounds = [...restated, ...constrainedTo(cx, type, 0, scope)].filter((bound) => bound && !isProjection(bound));
  const own = lineageOf(cx, type);
  return bounds.length > 0
    ? distinctTypes([own[0]!, ...bounds.flatMap((bound) => withAncestors(cx, bound)), ...own])
    : own;
}

/** What a receiver gives to the type parameters and the `Self` of the type that declares a member. */
export function envFor(cx: Linker, member: Decl, receiver: Maybe, scope?: Decl): Env | undefined {
  const owner = receiver && declOf(ownerOf(cx, member));
  if (!owner) return undefined;
  const self = asInstance(receiver)!;
  const isOwn = declOf(self) === owner || typeParametersOf(cx, owner).length === 0;
  return envOfType(cx, owner, isOwn ? self : lineage(cx, self, scope).find((each) => declOf(each) === owner), self);
}

export function envOfType(cx: Linker, owner: Decl, seen: Maybe, self: Value): Env {
  const params = typeParametersOf(cx, owner);
  return { params, args: params.map((_, i) => argumentsOf(seen)[i] ?? HOLE), owner, self };
}

/** `base.name`, where that is an associated type, or whatever a conforming type has in its place. */
export function memberType(cx: Linker, base: Maybe, name: string): Maybe {
  if (!isKnown(base)) return undefined;
  if (name === "Element" && isProjection(base) && nameOfType(base) === "Iterator")
    return memberType(cx, argumentsOf(base)[0], name);
  let associated: Decl | undefined;
  const declared = firstOf(lineage(cx, base), (type) => {
    const primary = isTyped(type) && isProtocol(type) ? type.args[primaryTypes.of(type.decl).indexOf(name)] : undefined;
    if (primary) return { type: primary };
    const decl = declaredBy(cx, type, name).find((each) => each.spaces & Space.Type);
    if (!decl || has(decl, ASSOCIATED)) return void (associated ??= decl);
    return { type: namedType(cx, decl, base) };
  });
  if (declared || !associated) return declared?.type;
  if (isAbstract(base)) return inScope(cx, instanceOf(associated, [base]), undefined);
  const witnessed = isTyped(base) ? witnessedType(cx, base, name) : undefined;
  return witnessed ?? specialised(cx, typeFrom(cx, associated.values[0]), envFor(cx, associated, base));
}

/** A value of the type that a member of a receiver names. A nested type has the type arguments of those around it. */
export function namedType(cx: Linker, decl: Decl, receiver: Maybe): Maybe {
  if (
    decl.kind !== "type" &&
    decl.kind !== "type_parameter" &&
    (decl.typeParams.length > 0 || typeParametersOf(cx, decl).length === 0)
  )
    return instanceOf(decl);
  const args = decl.kind === "type_parameter" ? NONE : typeParametersOf(cx, decl).map((each) => instanceOf(each));
  return specialised(cx, decl.kind === "type" ? typeOf(cx, decl) : instanceOf(decl, args), envFor(cx, decl, receiver));
}

/** Its own type parameters, then those of the types around it. */
export function typeParameters(cx: Linker, decl: Decl): readonly Decl[] {
  const isNested = decl.kind !== "impl" && has(decl, Flag.Lexical) && has(decl.parent!, Flag.Lexical);
  const outer = isNested ? declOf(ownerOf(cx, decl)) : undefined;
  if (!outer) return decl.typeParams;
  return cx.memo.cached(decl, "type parameters", () => [...decl.typeParams, ...typeParametersOf(cx, outer)]) ?? NONE;
}

/** A type with its projections worked out, as far as their bases are known. */
function settled(cx: Linker, type: Maybe): Maybe {
  if (type === HOLE) return undefined;
  if (!type || type.kind === "function" || type.kind === "package") return type;
  const parts = "items" in type ? type.items : type.args;
  if (parts.length === 0) return type;
  const done = parts.map((part) => settled(cx, part));
  if (isProjection(type)) return memberType(cx, done[0], nameOfType(type));
  if (done.every((part, i) => part === parts[i])) return type;
  if ("items" in type) return { ...type, items: done };
  if (type.kind === "external") return external(type.name, done);
  const instance = instanceOf(type.decl, done, undefined, type.isSelf);
  return type.kind === "static" ? asStatic(instance) : instance;
}

export const specialised = (cx: Linker, type: Maybe, env: Env | undefined): Maybe =>
  env ? settled(cx, substitute(type, env)) : type;

/** The type of a parameter of a function, or with the function itself, its result. */
export const partOf = (cx: Linker, { env }: Pick<Callable, "env">, part: Decl | undefined): Maybe =>
  part && specialised(cx, typeOf(cx, part), env);

/** What a loop takes from a sequence. */
export const elementOf = (cx: Linker, sequence: Maybe, scope?: Decl): Maybe =>
  sequence === SOMETHING_OUTSIDE
    ? sequence
    : inScope(cx, memberType(cx, inScope(cx, sequence, scope), "Element"), scope);

/** An item of a literal that a type is made from. Its initialiser tells, or else its elements do. */
export function listedIn(cx: Linker, type: Maybe, literal: Collected, scope: Decl): Maybe {
  const made = (type ? lineage(cx, type, scope) : NONE)
    .flatMap((each) => declaredBy(cx, each, INIT))
    .find(({ params }) => params[0]?.name === `${literal}Literal`);
  return made ? partOf(cx, { env: envFor(cx, made, type, scope) }, made.params[0]) : elementOf(cx, type, scope);
}
