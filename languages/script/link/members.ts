/** The members of each kind of value. */
import { Space, has, isFunction, isModule, type Decl } from "../../facts/model.ts";
import { evaluate, typeFrom, valueOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf, envOf, inheritedMember, memberByLineage, memberOf } from "../../evaluator/members.ts";
import { Table, meaningOf } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  asStatic,
  chain,
  external,
  firstOf,
  found,
  instanceOf,
  isTyped,
  staticOf,
  substitute,
} from "../../evaluator/values.ts";
import type { Maybe, Meaning, Typed, Value } from "../../evaluator/values.ts";
import { AMBIENT, INDEX, SETTER, STATIC_SPACE, computedType } from "../vocabulary.ts";
import { mappedMember, settle } from "./computed-types.ts";
import { addedToExport, exportedAs } from "./exports.ts";
import { globalMember, isGlobalObject } from "./globals.ts";
import { boxed } from "./standard-types.ts";

/** Among namesakes, the one that tells the most comes first. */
const rankOf = (decl: Decl): number =>
  has(decl, SETTER) || decl.kind === "namespace" ? 2 : isFunction(decl) || decl.kind === "class" ? 0 : 1;

export function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const namesakes = cx.index.members(scope, name);
  if (namesakes.length === 0) return undefined;
  const visible = namesakes.filter(({ spaces }) => spaces & space);
  if (visible.length > 1) visible.sort((a, b) => rankOf(a) - rankOf(b));
  // What a static member is another name for need not be static itself.
  return meaningOf(cx, visible, isModule(scope) ? space : Space.Any);
}

/** A member of a class, enum or function itself, or of a namespace of the same name. */
function staticMember(cx: Linker, type: Typed, name: string, space: number): Meaning {
  const { decl } = type;
  if (name === "prototype") return instanceOf(decl);
  const namespace = cx.index.members(decl.parent!, decl.name).find(({ kind }) => kind === "namespace");
  return (
    inheritedMember(cx, type, name, STATIC_SPACE) ??
    (namespace && exportedAs(cx, namespace, name, space)) ??
    addedToExport(cx, decl, name, space)
  );
}

/** A literal's own member, or else one of what is spread into it or is its prototype. */
function objectMember(cx: Linker, object: Typed, name: string): Meaning {
  const { decl } = object;
  const own = inheritedMember(cx, object, name, Space.Value);
  if (own || decl.values.length === 0) return own;
  const spread = cx.memo.cachedIn(decl, Table.Module, name, () =>
    memberOfAny(
      cx,
      decl.values.map((value) => evaluate(cx, value)),
      name,
      Space.Value,
    ),
  );
  return withEnvOf(object, spread);
}

const withEnvOf = ({ env }: Typed, meaning: Meaning): Meaning =>
  meaning?.kind === "found"
    ? found(meaning.decls, chain(meaning.env, env), meaning.receiver)
    : substitute(meaning, env);

/** What mapped types among the ancestors give, since they declare no members that could be inherited. */
const inheritedByMapping = (cx: Linker, object: Typed, name: string): Meaning =>
  firstOf(ancestorsOf(cx, object.decl), (each) =>
    isTyped(each) && computedType.of(each.decl) === "mapped"
      ? mappedMember(cx, substitute(each, envOf(cx, object)) as Typed, name)
      : undefined,
  );

const OF_EVERY_OBJECT = new Set([
  "toString",
  "toLocaleString",
  "valueOf",
  "hasOwnProperty",
  "isPrototypeOf",
  "propertyIsEnumerable",
]);

function instanceMember(cx: Linker, object: Typed, name: string): Meaning {
  const { decl } = object;
  if (computedType.of(decl) === "mapped")
    return OF_EVERY_OBJECT.has(name) ? external(`Object.${name}`) : mappedMember(cx, object, name);
  if (name === "constructor") return decl.kind === "object" ? undefined : asStatic(object);
  const declared =
    decl.kind === "object" ? objectMember(cx, object, name) : memberByLineage(cx, object, name, Space.Value);
  if (declared && declared.kind !== "external") return declared;
  if (OF_EVERY_OBJECT.has(name)) return external(`Object.${name}`);
  // A type parameter that a use of its type left out has its default.
  const byDefault =
    decl.kind === "type_parameter" ? memberOf(cx, typeFrom(cx, decl.type), name, Space.Value) : undefined;
  return (
    inheritedByMapping(cx, object, name) ??
    byDefault ??
    (name.startsWith("[") ? undefined : declared) ??
    valueOf(cx, inheritedMember(cx, object, INDEX, Space.Value)) ??
    // A global interface usually adds to one of the host's.
    (has(decl, AMBIENT) ? external(`${decl.name}.${name}`) : undefined)
  );
}

/** The member of the first option that the project declares it in; a field such as `error?: never` does not count. */
function memberOfAny(cx: Linker, options: readonly Maybe[], name: string, space: number): Meaning {
  let fallback: Meaning;
  for (let i = 0; i < options.length; i++) {
    const meaning = memberOf(cx, options[i], name, space);
    const decl = meaning?.kind === "found" ? meaning.decls[0]! : undefined;
    if (decl && !decl.file.isPrelude && (isFunction(decl) || decl.type?.kind !== "unknown")) return meaning;
    if (!fallback || (fallback.kind === "external" && meaning)) fallback = meaning;
  }
  return fallback;
}

/** The external name of `call`, `apply` and `bind`, which keep the function as their argument. */
export const FUNCTION_METHOD = "Function.";

export function member(cx: Linker, unsettled: Value, name: string, space: number): Meaning {
  const object = boxed(cx, settle(cx, unsettled));
  if (!object) return undefined;
  if (object.kind === "function") {
    if (name === "call" || name === "apply" || name === "bind") return external(FUNCTION_METHOD + name, [object]);
    return staticMember(cx, staticOf(object.decls[0]!), name, space);
  }
  if (object.kind === "external") {
    if (isGlobalObject(object)) return globalMember(cx, object, name, space);
    // A member of `Box<Mine>` may well be the project's.
    if (object.args.length > 0) return object.args[0] ? external(`${object.name}.${name}`, [undefined]) : undefined;
  }
  if (object.kind === "union") return memberOfAny(cx, object.items, name, space);
  if (!isTyped(object)) return memberByLineage(cx, object, name, space);
  if (isModule(object.decl)) return exportedAs(cx, object.decl, name, space);
  if (object.kind === "instance") return instanceMember(cx, object, name);
  return staticMember(cx, object, name, space) ?? memberByLineage(cx, object, name, STATIC_SPACE);
}
