/**
 * Finds a function or a constant of a type, in its impls and its bounds.
 *
 * The compiler proves which impl applies. Here a type is often known only in part, and impls that macros make are out of
 * sight, so an impl is kept unless the type rules it out, and `best` ranks those that are left. For `Wrap<_>`, both
 * `impl Show for Wrap<u8>` and `impl Wrap<u16>` may have the `show` that is meant; the inherent one comes first.
 */
import { isOpen } from "../../facts/locals.ts";
import { NONE, Space, enclosing, has, type Decl } from "../../facts/model.ts";
import { SHORT_LIST, fromList, sift, type Sieve } from "../../evaluator/lists.ts";
import { ancestorsOf, distinctTypes, envOf, selfOf } from "../../evaluator/members.ts";
import { lookUpName } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Env, Found, Maybe, Typed, Value } from "../../evaluator/values.ts";
import { chain, declOf, firstOf, found, isTyped, substitute } from "../../evaluator/values.ts";
import { bestOf } from "../../common/ranking.ts";
import { buildsOf } from "./builds.ts";
import { firstBuild } from "../source/cfg.ts";
import { DELEGATES, FOR_REFERENCE, blanketKey, traitImplKey, traitMethodKey } from "../vocabulary.ts";
import { withDefaults } from "./inference.ts";
import { isInScope } from "./names.ts";
import { publishedInRegion } from "./region.ts";
import {
  OPAQUE,
  haveSameHead,
  isAbstract,
  isOutsideType,
  memoOwner,
  nameOfType,
  patternNeeds,
  spelled,
  typeWords,
} from "./shapes.ts";
import { STANDARD_METHOD, STANDARD_NAME } from "./standard.ts";
import { applied, asTrait, boundsOf, implsOf, implsOfTrait, itemsNamed, mayApply, traitOf } from "./traits.ts";

export interface Query {
  readonly name: string;
  /** Where the call stands, if the traits in scope matter. */
  readonly scope?: Decl;
  /** Only this trait's items are meant. */
  readonly trait?: Value;
  /** A flag that the first parameter must have. */
  readonly receiverFlag?: number;
}

interface Candidate {
  readonly item: Decl;
  readonly impl: Decl;
}

const valuesIn = (cx: Linker, scope: Decl, name: string): Decl[] =>
  cx.index.members(scope, name).filter((member) => member.spaces & Space.Value);

export const fits = ({ receiverFlag }: Query, { params }: Decl): boolean =>
  receiverFlag === undefined || (params.length > 0 && has(params[0]!, receiverFlag));

/** An impl's own item of a name, or else the one that its trait provides. */
function itemsOf(cx: Linker, impl: Decl, name: string): Candidate[] {
  const own = valuesIn(cx, impl, name);
  const trait = own.length === 0 ? declOf(traitOf(cx, impl)) : undefined;
  return (trait ? valuesIn(cx, trait, name) : own).map((item) => ({ item, impl }));
}

const BY_ITEM: Sieve<Decl> = {
  name: "item",
  needs(cx, impl) {
    const trait = declOf(traitOf(cx, impl));
    return [[...cx.index.allMembers(impl).keys(), ...(trait ? cx.index.allMembers(trait).keys() : [])]];
  },
};

/** Listing an impl's items makes a refresh link the caller again after any change to that outline, so it takes this many. */
const MANY_IMPLS = 256;

function implsOffering(cx: Linker, type: Value, name: string): readonly Decl[] {
  const impls = implsOf(cx, type);
  return impls.length < MANY_IMPLS ? impls : sift(cx, impls, BY_ITEM, () => [name]);
}

const candidatesFor = (cx: Linker, type: Value, name: string): readonly Candidate[] =>
  cx.memo.cachedIn(memoOwner(cx, type), "candidates", name, () =>
    implsOffering(cx, type, name).flatMap((impl) => itemsOf(cx, impl, name)),
  ) ?? NONE;

/** Whether a trait is the one asked for, or else in scope. One from outside is taken to be if its name is. */
function isUsable(cx: Linker, trait: Maybe, query: Query): boolean {
  if (query.trait) return trait !== undefined && haveSameHead(query.trait, trait);
  if (!query.scope || !trait) return true;
  const owner = enclosing(query.scope, ({ kind }) => kind === "impl" || kind === "trait");
  const implemented = owner && (owner.kind === "impl" ? traitOf(cx, owner) : selfOf(cx, owner));
  if (implemented && haveSameHead(implemented, trait)) return true;
  const scope = enclosing(query.scope, isOpen)!;
  if (isTyped(trait) && !trait.decl.file.isPrelude)
    return cx.memo.cachedIn(scope, "traits in scope", trait.decl.id!, () => isInScope(cx, trait.decl, scope)) === true;
  return lookUpName(cx, scope, nameOfType(trait), Space.Type) !== undefined;
}

/** Whether a type may be a standard one that has such a method, though the prelude does not list it. */
const hasStandardMethod = (type: Value, name: string): boolean =>
  STANDARD_METHOD.test(name) && isOutsideType(type) && !(type.kind === "external" && /^(?!std\.)\w+\./.test(type.name));

/** A type from outside has methods that are not in sight, and those come before the ones that the project gives it. */
function isEligible(cx: Linker, { item, impl }: Candidate, type: Value, query: Query): boolean {
  if (!fits(query, item) || !applied(cx, impl, type)) return false;
  if (query.trait) return isUsable(cx, traitOf(cx, impl), query);
  if (impl.file.isPrelude || (isTyped(type) && !type.decl.file.isPrelude)) return true;
  return !hasStandardMethod(type, query.name) && !has(item, DELEGATES) && isUsable(cx, traitOf(cx, impl), query);
}

/** The likeliest candidates. The arguments of the call decide among them. */
function best(cx: Linker, candidates: readonly Candidate[], type: Value, query: Query): readonly Candidate[] {
  return bestOf(candidates, [
    ({ impl }) => mayApply(cx, impl, type),
    ({ impl }) => impl.bases.length === 0,
    ({ impl }) => isUsable(cx, traitOf(cx, impl), query),
    ({ impl }) => !has(impl, FOR_REFERENCE),
    ({ item, impl }) => -firstBuild(buildsOf(cx, item) & buildsOf(cx, impl) & buildsOf(cx, query.scope)),
  ]);
}

function foundIn(cx: Linker, candidates: readonly Candidate[], type: Value): Found | undefined {
  if (candidates.length === 0) return undefined;
  const envFor = ({ item, impl }: Candidate): Env | undefined => {
    const env = applied(cx, impl, type);
    const trait = item.parent === impl ? undefined : substitute(traitOf(cx, impl), env);
    return isTyped(trait) ? envOf(cx, trait, type) : env;
  };
  const items = [...new Set(candidates.map(({ item }) => item))];
  const envs = candidates.map(envFor);
  return found(items, envs.length > SHORT_LIST ? together(envs) : envs.reduce(chain), type);
}

/** The arguments for thousands of impls as one, since a chain of them would be walked for every type of every call. */
function together(envs: readonly (Env | undefined)[]): Env | undefined {
  const [params, args]: [Decl[], Maybe[]] = [[], []];
  const ofTraits = new Map<unknown, Env>();
  for (const env of envs) {
    if (!env) continue;
    if ("first" in env || env.owner) {
      const key = "first" in env ? env : env.owner;
      if (!ofTraits.has(key)) ofTraits.set(key, env);
    } else {
      params.push(...env.params);
      args.push(...env.params.map((_, i) => env.args[i]));
    }
  }
  return [...ofTraits.values()].reduce<Env | undefined>(chain, params.length > 0 ? { params, args } : undefined);
}

const BY_TYPE: Sieve<Candidate> = { name: "type", needs: (cx, { impl }) => patternNeeds(selfOf(cx, impl)) };

/** All that the choice among some candidates takes from a type and a query, so that equal calls need choose only once. */
function circumstances(cx: Linker, candidates: readonly Candidate[], type: Value, query: Query): string {
  const traits = fromList(cx, candidates, "traits", () =>
    distinctTypes(candidates.flatMap(({ impl }) => traitOf(cx, impl) ?? [])),
  );
  const usable = traits.map((trait) => Number(isUsable(cx, trait, query))).join("");
  return `${spelled(cx, type)} ${query.trait !== undefined} ${query.receiverFlag} ${usable} ${buildsOf(cx, query.scope)}`;
}

function inImpls(cx: Linker, type: Value, query: Query): Found | undefined {
  // Nearly every call is of the one inherent function of its name.
  const inherent = query.trait ? NONE : itemsNamed(cx, type, query.name);
  const env = inherent.length === 1 && fits(query, inherent[0]!) && applied(cx, inherent[0]!.parent!, type);
  if (env) return found(inherent, env, type);
  const candidates = candidatesFor(cx, type, query.name);
  if (candidates.length === 0) return undefined;
  const choose = (): Found | undefined => {
    const likely = sift(cx, candidates, BY_TYPE, () => typeWords(type));
    const eligible = likely.filter((each) => isEligible(cx, each, type, query));
    return foundIn(cx, eligible.length > 1 ? best(cx, eligible, type, query) : eligible, type);
  };
  if (candidates.length <= SHORT_LIST) return choose();
  return fromList(cx, candidates, circumstances(cx, candidates, type, query), choose);
}

function inTraits(cx: Linker, traits: readonly Maybe[], type: Value, query: Query): Found | undefined {
  return firstOf(traits, (trait) => {
    if (!isTyped(trait) || (query.trait && !haveSameHead(query.trait, trait))) return undefined;
    const item = valuesIn(cx, trait.decl, query.name).find((each) => fits(query, each));
    return item && found([item], envOf(cx, withDefaults(cx, trait) as Typed, type), type);
  });
}

/** The traits that a type derives, as far as they have a function of a name. */
function derivedOffering(cx: Linker, type: Value, name: string): readonly Value[] {
  if (!isTyped(type) || type.decl.bases.length === 0) return NONE;
  const offers = (trait: Value): boolean => isTyped(trait) && valuesIn(cx, trait.decl, name).length > 0;
  return cx.memo.cachedIn(type.decl, "derived", name, () => ancestorsOf(cx, type.decl).filter(offers)) ?? NONE;
}

/** What one type offers, without dereferencing it. A trait object may have impls too. */
export function onType(cx: Linker, type: Value, query: Query): Found | undefined {
  if (!isAbstract(type))
    return inImpls(cx, type, query) ?? inTraits(cx, derivedOffering(cx, type, query.name), type, query);
  const object = type.kind === "union" ? type.items[0] : type;
  const isTraitObject = isTyped(object) && object.decl.kind === "trait";
  return inTraits(cx, boundsOf(cx, type), type, query) ?? (isTraitObject ? inImpls(cx, object, query) : undefined);
}

/** The functions of a name in all traits, the prelude's too. */
export const traitItems = (cx: Linker, name: string): readonly Decl[] =>
  cx.memo.cachedIn(cx.project, "trait items", name, () => publishedInRegion(cx, traitMethodKey(name)))!;

/** The project's traits in scope that have a function of the name. */
export function traitsOffering(cx: Linker, query: Query): Decl[] {
  return traitItems(cx, query.name)
    .filter((item) => !item.file.isPrelude && fits(query, item) && isUsable(cx, selfOf(cx, item.parent!), query))
    .map((item) => item.parent!);
}

/** For a value from outside whose type has no name here: a trait in scope whose one impl is for such a type. */
function inExtensionTrait(cx: Linker, traits: readonly Decl[], name: string): Found | undefined {
  const [impl, other] = traits.flatMap((trait) => implsOfTrait(cx, trait, traitImplKey).slice(0, 2));
  const self = impl && !other ? selfOf(cx, impl) : undefined;
  if (!impl || !self || !(isAbstract(self) ? boundsOf(cx, self) : [self]).every(isOutsideType)) return undefined;
  const candidates = itemsOf(cx, impl, name).filter(({ item }) => !has(item, DELEGATES));
  return foundIn(cx, candidates, isAbstract(self) ? OPAQUE : self);
}

/** Whether a type is seen to be within the bounds of a blanket impl, and not merely may be. */
function isSeenWithin(cx: Linker, impl: Decl, type: Value): boolean {
  // A bound from outside may have the wanted trait above it, and the standard traits have been tried already.
  if (isAbstract(type) && boundsOf(cx, type).some((bound) => bound.kind === "external")) return true;
  const bounds = boundsOf(cx, selfOf(cx, impl)).filter((bound) => !STANDARD_NAME.test(nameOfType(bound)));
  return bounds.every((bound) => isTyped(bound) || asTrait(cx, type, bound));
}

/** A name that a standard trait has too, such as `map` or `next`, needs more evidence than others. */
export function inBlanketImpls(cx: Linker, traits: readonly Decl[], type: Value, name: string): Found | undefined {
  if (traits.length === 0 || hasStandardMethod(type, name)) return undefined;
  const isContested = traitItems(cx, name).some((item) => item.file.isPrelude);
  if (type === OPAQUE) return isContested ? undefined : inExtensionTrait(cx, traits, name);
  const candidates = traits
    .flatMap((trait) => implsOfTrait(cx, trait, blanketKey))
    .filter((impl) => mayApply(cx, impl, type) && (!isContested || isSeenWithin(cx, impl, type)))
    .flatMap((impl) => itemsOf(cx, impl, name));
  return foundIn(cx, candidates, type);
}
