/** What a name or a member means where it is not called. */
import { preferring } from "../../../schema/group.ts";
import { isStandard } from "../../common/standard.ts";
import { fromList } from "../../evaluator/lists.ts";
import { selfOf, typeParametersOf } from "../../evaluator/members.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  asInstance,
  asStatic,
  callable,
  declOf,
  external,
  firstOf,
  found,
  isTyped,
  staticOf,
} from "../../evaluator/values.ts";
import type { Found, Maybe, Meaning, Value } from "../../evaluator/values.ts";
import {
  Flag,
  NONE,
  Space,
  enclosing,
  has,
  isClassLike,
  isFunction,
  isTypeBody,
  type Decl,
} from "../../facts/model.ts";
import { isBuiltWith } from "../source/conditions.ts";
import { ASSOCIATED, CASE, INIT, METATYPE, addedKey, conditionOf, importsOf } from "../vocabulary.ts";
import { Matching } from "./matching.ts";
import { globalsFor, moduleNamed, nearest, seesMember } from "./modules.ts";
import {
  argumentsOf,
  declaredBy,
  envFor,
  inScope,
  isAbstract,
  isOptional,
  isOutside,
  isProtocol,
  isTypeName,
} from "./types.ts";
import { lineage, memberType, namedType, ownerOf, partOf } from "./types.ts";

const isType = (decl: Decl): boolean => isClassLike(decl) || decl.kind === "type" || decl.kind === "type_parameter";

/** Whether it takes arguments by their labels. */
export const takesArguments = (decl: Decl): boolean =>
  (isFunction(decl) && !has(decl, Flag.Property)) ||
  decl.kind === "macro" ||
  (has(decl, CASE) && decl.params.length > 0);

/** Whether the code of a scope has no instance. */
export const isStaticScope = (scope: Decl): boolean =>
  has(
    enclosing(scope, ({ parent }) => !parent || isTypeBody(parent))!,
    Flag.Static,
  );

/** A value as the object of a member access: `Foo.Type` is the type itself, and `where` clauses hold. */
export function asReceiver(cx: Linker, value: Maybe, scope: Decl): Maybe {
  const isMetatype = isStandard(value, METATYPE) && value.kind === "instance";
  return inScope(cx, isMetatype ? asStatic(value.args[0]) : value, scope);
}

/** What an optional wraps, in the manner of the optional: as an instance or as a type. */
export const wrappedBy = (optional: Value): Maybe =>
  optional.kind === "static" ? asStatic(argumentsOf(optional)[0]) : argumentsOf(optional)[0];

/** Whether a receiver has a member in the way that it is used. An external type does not say if it is an instance. */
export function suits(member: Decl, receiver: Maybe): boolean {
  if (!isTyped(receiver) || isType(member) || member.name === INIT) return true;
  return has(member, Flag.Static) === (receiver.kind === "static");
}

export const conditionAt = (decl: Decl): string =>
  conditionOf.of(enclosing(decl, ({ id }) => id !== undefined) ?? decl);

export const builtWith = <Item>(items: readonly Item[], scope: Decl, declOf: (item: Item) => Decl): readonly Item[] =>
  items.length < 2 ? items : preferring(items, (item) => isBuiltWith(conditionAt(declOf(item)), conditionAt(scope)));

/** What a use without arguments means: a type or a variable before any function, and of overloads none. */
function chosen(cx: Linker, namesakes: readonly Decl[], scope: Decl, receiver?: Value): Found | undefined {
  if (namesakes.length === 0) return undefined;
  const values = preferring(namesakes, (decl) => !takesArguments(decl));
  const best = nearest(
    cx,
    scope.file,
    builtWith(values, scope, (decl) => decl),
    (decl) => decl,
  );
  return found(takesArguments(best[0]!) ? best : best.slice(0, 1), undefined, receiver);
}

const MOST_NAMESAKES = 32;

const inSpace = (cx: Linker, decls: readonly Decl[], space: number): readonly Decl[] =>
  fromList(cx, decls, `space ${space}`, () => {
    const all = decls.filter((decl) => decl.spaces & space);
    // Which of many overloads is meant is not known in any case.
    return all.length > MOST_NAMESAKES && all.every(takesArguments) ? all.slice(0, MOST_NAMESAKES) : all;
  });

/** A member that the project or the prelude declares. A value of a concrete type has no use for a requirement. */
export function declaredMember(
  cx: Linker,
  receiver: Value,
  name: string,
  space: number,
  scope: Decl,
): Found | undefined {
  const self = asInstance(receiver)!;
  const offered = (type: Value): Decl[] =>
    inSpace(cx, declaredBy(cx, type, name), space).filter((decl) => seesMember(cx, scope.file, decl));
  // A type's ancestors may be named through its own nested types, so those are found without them.
  const nested = isAbstract(self) && !isProtocol(self) ? NONE : offered(self).filter(isType);
  if (nested.length > 0) return chosen(cx, nested, scope, receiver);
  let fitting: readonly Decl[] = lineage(cx, self, scope).flatMap(offered);
  if (fitting.length > 1) {
    fitting = preferring(fitting, (decl) => suits(decl, receiver));
    fitting = preferring(fitting, (decl) => !takesArguments(decl));
    if (space !== Space.Type)
      fitting = preferring(fitting, (decl) => new Matching(cx, scope).extensionApplies(decl, self));
    fitting = preferring(fitting, (decl) => isAbstract(self) || !has(decl, Flag.Abstract | ASSOCIATED));
    const owner = declOf(ownerOf(cx, fitting[0]!));
    fitting = fitting.filter((decl) => declOf(ownerOf(cx, decl)) === owner);
  }
  return chosen(cx, fitting, scope, receiver);
}

const MOST_NAME = 200;

/** What is left for a member that nothing declares. An extension may add it to an ancestor that is not known. */
function outsideMember(cx: Linker, receiver: Value, name: string, scope: Decl): Maybe {
  const outside = lineage(cx, asInstance(receiver)!, scope).find(isOutside);
  const isPlain = isOutside(receiver) && /struct|enum/.test(declOf(receiver)?.kind ?? "");
  if (!outside || (!isPlain && name !== INIT && cx.index.isPublished(addedKey(name)))) return undefined;
  const owner = outside.kind === "external" ? outside.name : declOf(outside)!.name;
  return external(`${owner}.${name}`.slice(-MOST_NAME), isOutside(receiver) ? argumentsOf(outside) : [receiver]);
}

/** A member of a module is one of its top-level names. */
export function ofModule(cx: Linker, module: Value, name: string, scope: Decl): readonly Decl[] | undefined {
  if (module.kind === "package") return globalsFor(cx, scope.file, name, module.name);
  const isStandardModule =
    module.kind === "external" && /^(Swift|Foundation|SwiftUI|UIKit|_Concurrency)$/.test(module.name);
  const meaning = isStandardModule ? builtin(cx, name) : undefined;
  return meaning?.kind === "found" ? meaning.decls : undefined;
}

export function memberSeen(cx: Linker, object: Maybe, name: string, space: number, scope: Decl): Meaning {
  const receiver = asReceiver(cx, object, scope);
  if (!receiver || receiver.kind === "function") return undefined;
  if (receiver.kind === "tuple") return receiver.items[receiver.labels?.indexOf(name) ?? -1];
  const globals = ofModule(cx, receiver, name, scope);
  if (globals) return chosen(cx, inSpace(cx, globals, space), scope);
  const member = declaredMember(cx, receiver, name, space, scope);
  if (member) return member;
  // An optional stands for what it wraps: it may be declared with `!`, or be the place of a `.member`.
  return isOptional(receiver)
    ? memberSeen(cx, wrappedBy(receiver), name, space, scope)
    : outsideMember(cx, receiver, name, scope);
}

/** The receivers that a bare name may have in a scope, from the innermost type outward. */
export function receiversIn(cx: Linker, scope: Decl): Value[] {
  const receivers: Value[] = [];
  for (let type = enclosing(scope, isTypeBody); type; type = enclosing(type.parent, isTypeBody)) {
    const self = selfOf(cx, type);
    const hasInstance = receivers.length === 0 && (scope === type || !isStaticScope(scope));
    if (self) receivers.push(hasInstance ? self : asStatic(self)!);
  }
  return receivers;
}

/** A name that neither the project nor the prelude declares is a module, or comes from one outside. */
function outsideName(cx: Linker, name: string, scope: Decl): Maybe {
  const module = importsOf.of(scope.file.root).includes(name) ? moduleNamed(cx, scope.file, name) : undefined;
  const mayBeAdded = !isTypeName(name) && enclosing(scope, isTypeBody) && cx.index.isPublished(addedKey(name));
  return module ?? (mayBeAdded ? undefined : external(name));
}

export function nameSeen(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const receivers = receiversIn(cx, scope);
  const onReceiver = (receiver: Value): Meaning =>
    declaredMember(cx, isTypeName(name) ? receiver : inScope(cx, receiver, scope)!, name, space, scope);
  const meaning =
    firstOf(receivers, onReceiver) ??
    chosen(cx, inSpace(cx, globalsFor(cx, scope.file, name), space), scope) ??
    builtin(cx, name, space);
  // Inside a generic type, its bare name has its own parameters as arguments.
  const own = meaning?.kind === "found" ? receivers.find((each) => declOf(each) === meaning.decls[0]) : undefined;
  if (isTyped(own) && !isProtocol(own) && typeParametersOf(cx, own.decl).length > 0)
    return staticOf(own.decl, own.args);
  return meaning ?? outsideName(cx, name, scope);
}

export function valueOfFound(cx: Linker, { decls, receiver, env }: Found): Maybe {
  const decl = decls[0]!;
  if (has(decl, ASSOCIATED)) return asStatic(memberType(cx, asInstance(receiver), decl.name));
  if (isType(decl)) return asStatic(namedType(cx, decl, receiver));
  const given = env ?? envFor(cx, decl, receiver);
  if (takesArguments(decl)) return decls.length === 1 ? callable(decls, given, receiver) : undefined;
  return partOf(cx, { env: given }, decl);
}
