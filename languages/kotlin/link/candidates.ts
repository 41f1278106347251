/** The declarations that one receiver, or one rank of imports, offers under a name. */
import { standardInstance } from "../../common/standard.ts";
import { typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { fromList, sift, type Sieve } from "../../evaluator/lists.ts";
import { ancestorsOf, envOf, lineageOf, ownMemberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { shortlist } from "../../evaluator/shortlist.ts";
import type { Found, Maybe, Typed, Value } from "../../evaluator/values.ts";
import { chain, declOf, firstOf, found, isTyped, optionsOf } from "../../evaluator/values.ts";
import { Flag, NONE, Space, has, isClassLike, isFunction, type Decl } from "../../facts/model.ts";
import { CONSTRUCTOR, METHODS } from "../../java/vocabulary.ts";
import { JVM_ONLY, receiverParameter } from "../vocabulary.ts";
import { isNamed, nestedType } from "./names.ts";
import type { Candidate, Use } from "./overloads.ts";

export interface NameUse extends Use {
  readonly name: string;
  readonly kind: "call" | "property" | "assigned" | "referred";
  readonly isInNamesake?: boolean | undefined;
}

export const isVariable = ({ spaces }: Decl): boolean => spaces === Space.Value;

const ownMethods = (cx: Linker, type: Typed, name: string): Found | undefined => {
  const methods = ownMemberOf(cx, type.decl, name, METHODS);
  return methods?.kind === "found" ? found(methods.decls, chain(methods.env, envOf(cx, type)), type) : undefined;
};

/** Kotlin reads Java's `getName()` and `setName(…)` as the property `name`. */
function accessorFor({ cx, name, kind }: NameUse, type: Typed): Found | undefined {
  const stems = [name.charAt(0).toUpperCase() + name.slice(1), name.replace(/^[a-z]+/, (word) => word.toUpperCase())];
  const isFlag = /^is[A-Z]/.test(name);
  const getters = isFlag ? [name] : stems.map((stem) => `get${stem}`);
  const setters = kind !== "assigned" ? [] : isFlag ? [`set${name.slice(2)}`] : stems.map((stem) => `set${stem}`);
  return firstOf([...setters, ...getters], (word) => {
    const methods = ownMethods(cx, type, word);
    const method = methods?.decls.find((each) => each.params.length === Number(setters.includes(word)));
    return method && !has(method, Flag.Static) ? found([method], methods!.env, type) : undefined;
  });
}

const sees = ({ scope }: Use, decl: Decl): boolean => decl.file === scope.file || !has(decl, Flag.Private);

function propertiesOf(use: NameUse, type: Typed): Found[] {
  const { cx, name } = use;
  const owners = [type, ...ancestorsOf(cx, type.decl).filter(isTyped)];
  const declared = owners.flatMap((owner) => {
    const decls = cx.index.members(owner.decl, name).filter((each) => isVariable(each) && sees(use, each));
    const env = decls.length > 0 ? chain(owner === type ? undefined : envOf(cx, owner), envOf(cx, type)) : undefined;
    return decls.length > 0 ? found(decls, env, type) : [];
  });
  const isFromJava = owners.some(({ decl }) => decl.file.language === "java");
  const accessor = declared.length === 0 && isFromJava && use.kind !== "call" ? accessorFor(use, type) : undefined;
  return accessor ? [accessor] : declared;
}

/** The constructors of a class, or of what an alias names. */
export function constructorsOf({ cx, args }: Use, type: Maybe): Candidate[] {
  if (!isTyped(type) || !isClassLike(type.decl)) return [];
  const { decl } = type;
  const env = type.args.length > 0 ? { params: decl.typeParams, args: type.args } : undefined;
  const all = cx.index.members(decl, CONSTRUCTOR);
  const own = (args ? shortlist(cx, all, args) : all).filter((each) => !has(each, JVM_ONLY));
  if (own.length > 0) return own.map((each) => ({ decl: each, env }));
  const isLambda = args?.length === 1 && args[0]!.kind === "decl" && args[0]!.decl.kind === "lambda";
  const fits = decl.kind === "interface" ? isLambda : decl.file.isPrelude || !args?.length;
  return fits ? [{ decl, env }] : [];
}

const BY_RECEIVER: Sieve<Decl> = {
  name: "receivers",
  needs(cx, decl) {
    const parameter = receiverParameter(decl);
    const type = parameter && declOf(typeOf(cx, parameter));
    return type && isClassLike(type) && !type.file.isPrelude ? [[type.name]] : [];
  },
};

/** Of thousands of namesakes, the few that can decide a use. */
function few({ cx, args }: Use, decls: readonly Decl[], receiver: Maybe): readonly Decl[] {
  const names = (): string[] =>
    optionsOf(receiver).flatMap((each) => lineageOf(cx, each).flatMap((type) => declOf(type)?.name ?? []));
  const sifted = sift(cx, decls, BY_RECEIVER, names);
  const arePlain = fromList(cx, decls, "plain", () =>
    decls.every((each) => isFunction(each) && !receiverParameter(each)),
  );
  return args && arePlain ? shortlist(cx, decls, args) : sifted;
}

/** Among some declarations, the extensions for a receiver, or without one, those that are no extensions. */
export function candidatesIn(use: NameUse, { decls, env, receiver }: Found, extended?: { value: Maybe }): Candidate[] {
  const { cx, kind } = use;
  return few(use, decls, extended?.value).flatMap((decl): Candidate[] => {
    if (has(decl, JVM_ONLY) || !sees(use, decl) || (receiverParameter(decl) !== undefined) !== (extended !== undefined))
      return [];
    const isProperty = kind === "property" || kind === "assigned";
    if (decl.spaces === Space.Type) return isProperty ? [] : constructorsOf(use, valueOf(cx, found([decl])));
    const isAccessor = isProperty && receiver !== undefined && decl.file.language === "java";
    const isWanted = kind === "referred" || isVariable(decl) === isProperty || isAccessor;
    return isWanted ? [{ decl, env, receiver: extended ? extended.value : receiver }] : [];
  });
}

const isStatic = (decl: Decl): boolean => has(decl, Flag.Static) || decl.kind === "constant" || isClassLike(decl);

/** Kotlin has its own functions for the strings of the JDK. */
const isHiddenType = ({ decl }: Typed): boolean => decl.file.isPrelude && /^(String|CharSequence)$/.test(decl.name);

function membersOfOne(use: NameUse, value: Value): Found[] {
  const { cx, name, kind } = use;
  const type = isTyped(value) ? value : undefined;
  if (!type) return [];
  const isCallable = kind === "call" || kind === "referred";
  const methods = isCallable && !isHiddenType(type) ? ownMethods(cx, type, name) : undefined;
  const nested = isCallable && /^\p{Lu}/u.test(name) ? nestedType(cx, type.decl, name) : undefined;
  const own = (decl: Decl): boolean =>
    (isNamed(decl, name) || !isCallable) && (type.kind === "instance" || kind === "referred" || isStatic(decl));
  const isBorrowed = (decl: Decl): boolean => decl.parent!.parent === type.decl && !isClassLike(decl);
  return [methods, nested, ...(kind === "call" ? NONE : propertiesOf(use, type))].flatMap((each) => {
    if (!each) return [];
    const keep = (): Decl[] =>
      each.decls.filter((decl) => own(decl) && !(isBorrowed(decl) && !inherits(cx, type, decl)));
    const decls = fromList(cx, each.decls, `own ${type.kind} ${kind}`, keep);
    return decls.length > 0 ? found(decls, each.env, type) : [];
  });
}

/** A companion's member may stand in its class for Java's sake. */
const inherits = (cx: Linker, type: Typed, member: Decl): boolean =>
  ancestorsOf(cx, type.decl).some((each) => declOf(each) === member.parent);

/** The members of a receiver, the nearest first. A smart cast gives it several types. */
export const membersOf = (use: NameUse, receiver: Maybe): Found[] =>
  optionsOf(receiver).flatMap((each) => membersOfOne(use, each));

export const objectMembers = (use: NameUse): Found[] => membersOf(use, standardInstance(use.cx, "Object"));
