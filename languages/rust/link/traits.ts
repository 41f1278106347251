/**
 * What impls and bounds say of a type: the traits that it has, its associated types, and what it dereferences to.
 *
 * An associated type cannot be looked up where it is written, since `I::Item` depends on what `I` turns out to be. It is
 * kept as a projection: a stand-in named `::Item`, whose one argument is `I`. Substitution fills that in like any other
 * argument, and `settled` then asks the impls. So once `I` is `Iter<Door>`, the projection becomes `Door`.
 */
import { NONE, has, type Decl } from "../../facts/model.ts";
import { typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { sift, type Sieve } from "../../evaluator/lists.ts";
import { basesOf, envOf, lineageOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Callable, Env, Maybe, Value } from "../../evaluator/values.ts";
import { asInstance, declOf, external, firstOf, isTyped, substitute } from "../../evaluator/values.ts";
import { byBuild } from "./builds.ts";
import { DEREF, FOR_REFERENCE, INTEGER, PROJECTION, blanketKey, implKey, itemKey } from "../vocabulary.ts";
import { publishedInRegion } from "./region.ts";
import {
  OPAQUE,
  argumentsOf,
  boundName,
  haveSameHead,
  headWord,
  isAbstract,
  isUnknown,
  isWhollyOutside,
  mayMatch,
  memoOwner,
  nameOfType,
  patternNeeds,
  projectedName,
  typeWords,
} from "./shapes.ts";

const MOST_DEPTH = 8;

/** An integer literal that nothing constrains is an `i32`. */
const publishedName = (type: Value): string => nameOfType(type).replace(INTEGER, "i32");

/** The impls that are written for a name, or for one of the names that it is given. */
function implsNamed(cx: Linker, name: string): Decl[] {
  const names = new Set([name]);
  const impls: Decl[] = [];
  for (const each of names) {
    for (const decl of publishedInRegion(cx, implKey(each))) {
      if (decl.kind === "impl") impls.push(decl);
      else if (names.size < MOST_DEPTH * 4) names.add(decl.name);
    }
  }
  return impls;
}

function isFor(self: Maybe, type: Value): boolean {
  if (self?.kind === "union") return isFor(self.items[0], type);
  if (isTyped(self) || isTyped(type)) return isTyped(self) && haveSameHead(self, type);
  return self !== undefined && nameOfType(self) === publishedName(type);
}

function findImpls(cx: Linker, type: Value): Decl[] {
  const rank = (impl: Decl): number => impl.bases.length * 2 + Number(has(impl, FOR_REFERENCE));
  return implsNamed(cx, publishedName(type))
    .filter((impl) => isFor(selfOf(cx, impl), type))
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * A type's inherent items, and its associated types, of a name. Most look-ups need no more, and so do not depend on the
 * type's other impls.
 */
export function itemsNamed(cx: Linker, type: Value, name: string): readonly Decl[] {
  if (type === OPAQUE) return NONE;
  const isOwn = (item: Decl): boolean => isFor(selfOf(cx, item.parent!), type);
  const find = (): readonly Decl[] =>
    byBuild(cx, publishedInRegion(cx, itemKey(publishedName(type), name)).filter(isOwn));
  return cx.memo.cachedIn(memoOwner(cx, type), "items", name, find) ?? NONE;
}

/** The impls for a type, whatever its arguments: inherent ones first. */
export function implsOf(cx: Linker, type: Value): readonly Decl[] {
  if (type === OPAQUE) return NONE;
  return cx.memo.cached(memoOwner(cx, type), "impls", () => findImpls(cx, type)) ?? NONE;
}

export const traitOf = (cx: Linker, impl: Decl): Value | undefined => basesOf(cx, impl)[0];

/** For the usual `impl<A, B> Type<A, B>`, the type. */
function coversAll(cx: Linker, impl: Decl): Decl | undefined {
  return cx.memo.cached(impl, "covers", () => {
    const self = selfOf(cx, impl);
    if (!isTyped(self) || self.args.length !== impl.typeParams.length) return undefined;
    return self.args.every((arg, i) => declOf(arg) === impl.typeParams[i]) ? self.decl : undefined;
  });
}

/** The arguments that a type gives to the parameters of an impl, if the impl can be for that type. */
export function applied(cx: Linker, impl: Decl, type: Value, depth: number = 0): Env | undefined {
  const params = impl.typeParams;
  if (isTyped(type) && coversAll(cx, impl) === type.decl) return { params, args: type.args };
  const self = selfOf(cx, impl);
  if (!mayMatch(self, type)) return undefined;
  const args: Maybe[] = params.map(() => undefined);
  const learn = (pattern: Maybe, actual: Maybe): void => {
    if (isUnknown(actual)) return;
    const index = isTyped(pattern) ? params.indexOf(pattern.decl) : -1;
    if (index < 0) return argumentsOf(pattern).forEach((part, i) => learn(part, argumentsOf(actual)[i]));
    if (args[index]) return;
    args[index] = actual;
    for (const binding of args.includes(undefined) ? basesOf(cx, params[index]!).flatMap(argumentsOf) : NONE) {
      const name = boundName(binding);
      if (name) learn(argumentsOf(binding)[0], associatedType(cx, actual, name, depth + 1));
    }
  };
  learn(self, type);
  return { params, args };
}

/** The traits that a type has by its bounds or by `derive`, with their supertraits. A trait object has its own. */
export function boundsOf(cx: Linker, type: Maybe, depth: number = 0): Value[] {
  if (type?.kind === "union") return type.items.flatMap((item) => boundsOf(cx, item, depth));
  if (isTyped(type) && type.decl.bases.length === 0) return type.decl.kind === "trait" ? [type] : [];
  if (isTyped(type)) return lineageOf(cx, type).slice(type.decl.kind === "trait" ? 0 : 1);
  const name = projectedName(type);
  const owner = argumentsOf(type)[0];
  if (!name || !owner || depth > MOST_DEPTH) return [];
  return [owner, ...boundsOf(cx, owner, depth + 1)].filter(isTyped).flatMap((holder) =>
    cx.index
      .members(holder.decl, name)
      .flatMap((associated) => basesOf(cx, associated))
      .flatMap((bound) => lineageOf(cx, substitute(bound, envOf(cx, holder, owner)) ?? bound)),
  );
}

const BY_OWNER: Sieve<Decl> = { name: "owner", needs: (cx, item) => patternNeeds(selfOf(cx, item.parent!)) };

/** `<type as _>::name`, as far as an impl or a bound tells it. */
export function associatedType(cx: Linker, written: Maybe, name: string, depth: number = 0): Maybe {
  const type = settled(cx, written, depth + 1);
  if (!type || depth > MOST_DEPTH) return undefined;
  if (type.kind === "function" && name === "Output")
    return settled(cx, substitute(typeOf(cx, type.decls[0]!), type.env), depth + 1);
  const binding =
    isAbstract(type) &&
    firstOf(boundsOf(cx, type), (bound) => argumentsOf(bound).find((arg) => boundName(arg) === name));
  if (binding) return settled(cx, argumentsOf(binding)[0], depth + 1);
  const aliases = sift(cx, itemsNamed(cx, type, name), BY_OWNER, () => typeWords(type));
  return firstOf(aliases, (alias) => {
    const env = alias.kind === "type" ? applied(cx, alias.parent!, type, depth) : undefined;
    return env && settled(cx, substitute(typeOf(cx, alias), env), depth + 1);
  });
}

/** A value as an instance, with a projection replaced by what it stands for. */
export function settled(cx: Linker, value: Maybe, depth: number = 0): Maybe {
  if (depth > MOST_DEPTH * 2) return undefined;
  if (value?.kind === "instance" && value.decl.kind !== "type_parameter") return value;
  if (isUnknown(value)) return undefined;
  const name = projectedName(value);
  if (name !== undefined) return projected(cx, settled(cx, argumentsOf(value)[0], depth + 1), name, depth + 1);
  const isAliasParameter = isTyped(value) && value.decl.kind === "type_parameter" && value.decl.parent!.kind === "type";
  return isAliasParameter ? typeFrom(cx, value.decl.type) : asInstance(value);
}

export const projection = (owner: Value, name: string): Value => external(PROJECTION + name, [owner]);

/** An associated type. That of a type parameter stays a projection, which has bounds of its own. */
export function projected(cx: Linker, owner: Maybe, name: string, depth: number = 0): Maybe {
  const known = associatedType(cx, owner, name, depth);
  if (known || !owner) return known;
  return isAbstract(owner) ? projection(owner, name) : !isTyped(owner) && isWhollyOutside(owner) ? OPAQUE : undefined;
}

/** The first result for a type, for what it dereferences to, and so on. The last is undefined if a target is not known. */
export function throughDerefs<Result>(
  cx: Linker,
  value: Maybe,
  look: (type: Maybe) => Result | undefined,
): Result | undefined {
  let type = settled(cx, value);
  for (let steps = 0; steps < MOST_DEPTH; steps++) {
    const result = look(type);
    if (result !== undefined || !type || !hasTarget(cx, type)) return result;
    type = associatedType(cx, type, "Target");
  }
  return undefined;
}

export const projectedThroughDerefs = (cx: Linker, value: Maybe, name: string): Maybe =>
  throughDerefs(cx, value, (type) => projected(cx, type, name));

function hasTarget(cx: Linker, type: Value): boolean {
  if (isAbstract(type)) return boundsOf(cx, type).some((bound) => /^Deref(Mut)?$/.test(nameOfType(bound)));
  return itemsNamed(cx, type, "Target").some((target) => has(target.parent!, DEREF));
}

/** The signature of a function, of a closure, or of what is bound by `Fn`, behind any pointers. */
export function callableOf(cx: Linker, value: Value): Callable | undefined {
  return throughDerefs(cx, value, (type) => {
    const options = type?.kind === "union" ? type.items : [type];
    return [...options, ...boundsOf(cx, type)].find((each) => each?.kind === "function");
  });
}

const BY_TRAIT: Sieve<Decl> = { name: "trait", needs: (cx, impl) => [basesOf(cx, impl).slice(0, 1).map(headWord)] };

/** A type as an instance of a trait that it is bound by, or has an impl of. */
export function asTrait(cx: Linker, type: Value, trait: Value): Maybe {
  const isWanted = (each: Maybe): boolean => each !== undefined && haveSameHead(trait, each);
  const bound = boundsOf(cx, type).find(isWanted);
  if (bound) return bound;
  const impls = sift(cx, implsOf(cx, type), BY_TRAIT, () => [headWord(trait)]);
  return firstOf(impls, (impl) => {
    const env = isWanted(traitOf(cx, impl)) ? applied(cx, impl, type) : undefined;
    return env && substitute(traitOf(cx, impl), env);
  });
}

/** The impls of a trait among those that have a key. */
export const implsOfTrait = (cx: Linker, trait: Decl, keyOf: (name: string) => string): readonly Decl[] =>
  cx.memo.cached(trait, keyOf(trait.name), () =>
    publishedInRegion(cx, keyOf(trait.name)).filter((impl) => declOf(traitOf(cx, impl)) === trait),
  ) ?? NONE;

/** Whether an impl can be for a type, and the type's arguments may be within the impl's bounds. */
export function mayApply(cx: Linker, impl: Decl, type: Value, depth: number = 0): boolean {
  const env = applied(cx, impl, type);
  if (!env || !("params" in env)) return false;
  return env.params.every((param, i) =>
    basesOf(cx, param).every((bound) => mayImplement(cx, settled(cx, env.args[i]), bound, depth + 1)),
  );
}

/** Only of the project's own traits are all the impls in sight, and even those may be made by a macro. */
function mayImplement(cx: Linker, type: Maybe, trait: Value, depth: number): boolean {
  if (!type || type === OPAQUE || depth > 3) return true;
  if (trait.kind === "function") return callableOf(cx, type) !== undefined;
  if (!isTyped(trait) || trait.decl.file.isPrelude) return true;
  if (asTrait(cx, type, trait)) return true;
  return implsOfTrait(cx, trait.decl, blanketKey).some((impl) => mayApply(cx, impl, type, depth));
}
