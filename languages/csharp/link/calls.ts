/**
 * Finds what a call runs: a method of the receiver, or else an extension, looked for in each namespace outward.
 *
 * The choice may depend on what a lambda returns, and that on the types which the chosen method gives to its parameters.
 * So there are two rounds. In `orders.Select(o => o.Total)`, the first sees only that the lambda takes one parameter, and
 * that gives `o` its type. The second then asks what the lambda returns, and makes the choice.
 */
import { preferring } from "../../../schema/group.ts";
import { everyMember } from "../../common/members.ts";
import type { Call } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeOf, typesFrom, valueOf, withTypeArguments } from "../../evaluator/evaluate.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { shortlist } from "../../evaluator/shortlist.ts";
import type { Maybe, Meaning, Typed } from "../../evaluator/values.ts";
import {
  asInstance,
  callable,
  declOf,
  external,
  firstDecl,
  firstOf,
  found,
  isTyped,
  substitute,
} from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, NONE, Space, has, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import * as V from "../vocabulary.ts";
import { argumentFrom, lambdaOf, type Argument } from "./arguments.ts";
import { Fit, shapeOf } from "./conversions.ts";
import { declaredMembers, isAccessible, memberOfType, overloadsOf } from "./members.ts";
import { existsFor, levelsOf, staticTypes, visible } from "./names.ts";
import { applicable, best, compare, type Attempt, type Candidate, type Match } from "./overloads.ts";
import { projectOf } from "./projects.ts";
import { envFor, formIn, isAllOutside, isSame, isVague, known, reachesOutside } from "./types.ts";

/** Candidates that compete with one another. A later group counts only if none of an earlier one can take the arguments. */
interface Group {
  readonly candidates: readonly Candidate[];
  /** Of extensions. */
  readonly receiver?: Argument;
}

/** All that is known of a call before any lambda is looked into. */
interface Site {
  readonly named: Meaning;
  readonly callee: Maybe;
  readonly receiver: Maybe;
  readonly constructed: Typed | undefined;
  readonly groups: readonly Group[];
  readonly args: readonly Argument[];
  readonly typeArguments: readonly Maybe[];
  readonly isUnlikely: boolean;
}

/** The methods or indexers of a type that the code in a scope can call. */
export function methodsOf(cx: Linker, type: Typed, name: string, args: readonly Expr[], scope?: Decl): Candidate[] {
  const overloads = overloadsOf(cx, type.decl, name);
  const env = envFor(cx, type.decl, type);
  return shortlist(cx, overloads?.decls ?? NONE, args)
    .filter((decl) => !scope || isAccessible(cx, decl, scope))
    .filter((decl) => type.kind !== "static" || has(decl, Flag.Static) || decl.file.isPrelude)
    .map((decl) => {
      const { owner, declarer } = overloads!.origins.get(decl)!;
      return {
        decl,
        declarer,
        env: envFor(cx, decl.parent!, owner.decl === type.decl ? type : (substitute(owner, env) as Typed)),
      };
    });
}

const plainly = (decls: readonly Decl[]): Candidate[] => decls.map((decl) => ({ decl, env: undefined }));

/** The extensions of the prelude and of frameworks' stubs. */
const libraryExtensions = (cx: Linker, name: string): readonly Decl[] =>
  cx.index.members(firstDecl(builtin(cx, "Extensions", Space.Type))!, name);

export const extensionsNamed = (cx: Linker, name: string, scope: Decl): readonly Decl[] =>
  visible(cx, projectOf(cx, scope.file.path), V.extensionKey(name));

function extensionGroups(cx: Linker, name: string, receiver: Argument, args: readonly Expr[], scope: Decl): Group[] {
  const isStatic = receiver.type?.kind === "static";
  const own = shortlist(cx, extensionsNamed(cx, name, scope), args).filter(
    (decl) =>
      existsFor(decl, scope.file) && isAccessible(cx, decl, scope) && has(decl.params[0]!, Flag.Static) === isStatic,
  );
  let library = isStatic ? NONE : libraryExtensions(cx, name);
  const levels = own.length > 0 ? levelsOf(cx, scope) : NONE;
  const groups = levels.flatMap((level) => {
    const types = staticTypes(cx, level).map(declOf);
    const isImported = (decl: Decl): boolean => level.imported.has(V.namespaceOf(decl)) || types.includes(decl.parent);
    const isOutermost = level === levels.at(-1) || level.imported.has("System.Linq");
    const imported = [...own.filter(isImported), ...(isOutermost ? library : NONE)];
    if (isOutermost) library = NONE;
    return [own.filter((decl) => V.namespaceOf(decl) === level.namespace), imported];
  });
  const taken = { ...receiver, type: asInstance(receiver.type) };
  return [...groups, library].flatMap((decls) =>
    decls.length > 0 ? [{ candidates: plainly(decls), receiver: taken }] : [],
  );
}

const isMethod = (decl: Decl | undefined): boolean => !!decl && isFunction(decl) && !has(decl, Flag.Property);

function readSite(cx: Linker, expr: CallExpr): Site {
  const operation = V.opOf(E.withoutArguments(expr.callee));
  const { callee: head, scope } =
    operation?.name === "called" ? operation : { callee: E.withoutArguments(expr.callee), scope: undefined };
  const typeArguments = expr.callee.kind === "generic" ? typesFrom(cx, expr.callee.args) : NONE;
  const object = head.kind === "member" && !expr.isConstruction ? known(evaluate(cx, head.object)) : undefined;
  // An extension is not looked for here, but among those that are in scope.
  const declared = (type: Maybe): Meaning =>
    isTyped(type) ? memberOfType(cx, type, E.nameOf(head), Space.Value) : undefined;
  const named = object ? declared(object) : lookUp(cx, head);
  const callee = known(
    expr.isConstruction && typeArguments.length > 0 ? withTypeArguments(cx, named, typeArguments) : valueOf(cx, named),
  );
  const args = expr.args.map((arg) => argumentFrom(cx, arg));
  const site = {
    named,
    callee,
    args,
    typeArguments,
    isUnlikely: !!scope && has(scope, V.UNLIKELY),
    constructed: undefined,
    receiver: named?.kind === "found" ? named.receiver : undefined,
  };
  if (expr.isConstruction) {
    if (!isTyped(callee)) return { ...site, groups: NONE };
    const decls = shortlist(cx, declaredMembers(cx, callee.decl, V.CONSTRUCTOR), expr.args);
    const candidates = preferring(decls, (decl) => !scope || isAccessible(cx, decl, scope)).map((decl) => ({
      decl,
      env: envFor(cx, decl.parent!, callee),
    }));
    return { ...site, typeArguments: NONE, constructed: asInstance(callee) as Typed, groups: [{ candidates }] };
  }
  const first = firstDecl(named);
  const groups: Group[] = [];
  const owner = site.receiver;
  if (isTyped(owner) && first) {
    // In `Color.Parse()`, `Color` may be a property and its type at once.
    const isValue = object?.kind === "instance" && head.kind === "member" && E.nameOf(head.object) !== object.decl.name;
    const methods = methodsOf(cx, owner, first.name, expr.args, scope);
    groups.push({ candidates: methods.filter(({ decl }) => !isValue || !has(decl, Flag.Static)) });
  } else if (callee?.kind === "function") groups.push({ candidates: plainly(callee.decls) });
  const invoke = shapeOf(cx, callee)?.invoke;
  if (invoke) groups.unshift({ candidates: [{ decl: invoke, env: envFor(cx, invoke.parent!, callee as Typed) }] });
  if (head.kind === "member" && scope && object?.kind !== "package")
    groups.push(
      ...extensionGroups(
        cx,
        head.name,
        { mode: 0, literal: 0, type: object, isReceiver: true },
        [head.object, ...expr.args],
        scope,
      ),
    );
  return { ...site, receiver: object ?? site.receiver, groups };
}

const siteOf = (cx: Linker, expr: CallExpr): Site | undefined => cx.memo.cached(expr, "site", () => readSite(cx, expr));

/** The names of all the methods that the prelude describes. */
const isLibraryName = (cx: Linker, name: string): boolean =>
  cx.memo
    .cached(cx.project, "library names", () => {
      const types = [...cx.index.allMembers(cx.index.file(cx.preludePath!)!).values()].flat();
      return new Set(
        types.flatMap((type) => everyMember(cx, type).flatMap((each) => (isMethod(each) ? each.name : []))),
      );
    })!
    .has(name);

/**
 * An extension needs evidence that it takes the receiver. A type from outside may be derived from any other, so there it
 * is enough that the extension is in scope, and that no library is known to have a method of its name.
 */
function takesReceiver(cx: Linker, { decl, fits, fit }: Match, args: readonly Argument[]): boolean {
  const { type } = args[0]!;
  if (!type || fits[0]! < Fit.Maybe) return false;
  if (fits[0] === Fit.Yes || decl.file.isPrelude) return true;
  const isDoubtful = (arg: Argument, i: number): boolean =>
    i > 0 && fits[i] !== Fit.Yes && (isTyped(arg.type) || (arg.type?.kind === "external" && !isVague(arg.type)));
  return fit >= Fit.Maybe && !isLibraryName(cx, decl.name) && !(isVague(type) && args.some(isDoubtful));
}

interface Round {
  readonly matches: readonly Match[];
  readonly attempt: Attempt;
  /** 1 if the first argument is the receiver of an extension. */
  readonly shift: number;
}

/** The first group that has methods which can take the arguments. */
function roundOf(
  cx: Linker,
  { groups, args, typeArguments, isUnlikely }: Site,
  bodiesBefore: number,
): Round | undefined {
  return firstOf(groups, ({ candidates, receiver }) => {
    const shift = receiver ? 1 : 0;
    const attempt = {
      args: receiver ? [receiver, ...args] : args,
      typeArguments,
      isUnlikely,
      bodiesBefore: bodiesBefore + shift,
    };
    const matches = applicable(cx, candidates, attempt).filter(
      (each) => !receiver || takesReceiver(cx, each, attempt.args),
    );
    return matches.length > 0 ? { matches, attempt, shift } : undefined;
  });
}

/** Code that compiles calls something. If one method of the project is all that it could be, a misjudged type must not hide that. */
function lastResort(cx: Linker, site: Site): Round | undefined {
  const { groups, args, receiver, constructed } = site;
  const hasOthers = !constructed && (groups.length > 1 || (!!receiver && reachesOutside(cx, receiver)));
  if (hasOthers || groups[0]?.receiver) return undefined;
  const blind = { ...site, args: args.map((arg) => ({ ...arg, type: undefined })) };
  const round = roundOf(cx, blind, 0);
  return round?.matches.length === 1 ? round : undefined;
}

interface Chosen extends Round {
  readonly winner: Match;
  readonly isAmbiguous: boolean;
}

function chosen(cx: Linker, expr: CallExpr): Chosen | undefined {
  return cx.memo.cached(expr, "chosen", () => {
    const site = siteOf(cx, expr);
    const round = site && (roundOf(cx, site, Infinity) ?? roundOf(cx, site, 0) ?? lastResort(cx, site));
    if (!round) return undefined;
    const matches = site.args.reduce((some, _, i) => byMembersUsed(cx, some, round, i), round.matches);
    return { ...round, ...best(cx, matches, round.attempt) };
  });
}

export function call(cx: Linker, expr: CallExpr): Call {
  const [site, choice] = [siteOf(cx, expr), chosen(cx, expr)];
  const { named, callee, constructed, receiver } = site ?? {};
  const common = { expr, args: expr.args, named, callee, constructed, choice: undefined };
  if (choice) {
    const { decl, env } = choice.winner;
    const signature = { decl, env, params: decl.params.slice(choice.shift) };
    const isAmbiguous = choice.isAmbiguous && !choice.matches.every((each) => each.decl.file.isPrelude);
    const isDirect = !constructed && (decl.name !== V.INVOKE || firstDecl(named) === decl);
    const direct = isDirect && { named: found([decl], env, receiver), callee: callable([decl], env, receiver) };
    // A library's method that may be the one is no evidence against the project's.
    if (isAmbiguous && decl.file.isPrelude) return { ...common, named: undefined, callee: undefined };
    return { ...common, ...direct, choice: { signature, isAmbiguous } };
  }
  const first = firstDecl(named);
  const head = V.opOf(E.withoutArguments(expr.callee));
  const name = head?.name === "called" ? E.nameOf(head.callee) : "";
  if (constructed || !receiver || (first && !isMethod(first) && !isTyped(callee))) return common;
  // What the project does not have must come from a library, unless a generator adds it.
  const isOutside =
    reachesOutside(cx, receiver) || (!isMethod(first) && isTyped(receiver) && !has(receiver.decl, V.PARTIAL));
  const whole = `${receiver.kind === "external" ? receiver.name : (declOf(receiver)?.name ?? "")}.${name}`;
  const outside = isOutside ? external(whole, [receiver]) : undefined;
  return { ...common, named: outside, callee: outside };
}

/** Of overloads that hand different types to a lambda, those whose types have the members that it uses. */
function byMembersUsed(
  cx: Linker,
  matches: readonly Match[],
  { attempt, shift }: Round,
  index: number,
): readonly Match[] {
  const lambda = matches.length > 1 ? lambdaOf(attempt.args[index + shift]!.type) : undefined;
  if (!lambda) return matches;
  const lacks = (type: Maybe, name: string): boolean =>
    isTyped(type) &&
    !memberOfType(cx, type, name, Space.Value) &&
    extensionsNamed(cx, name, lambda).length === 0 &&
    libraryExtensions(cx, name).length === 0;
  return preferring(matches, ({ types }) => {
    const inputs = shapeOf(cx, types[index + shift])?.inputs ?? NONE;
    return !lambda.params.some((param, i) => V.membersUsed.of(param).some((name) => lacks(known(inputs[i]), name)));
  });
}

/** The type of the parameter that takes an argument which is no lambda. */
export function parameterType(cx: Linker, expr: CallExpr, index: number): Maybe {
  const choice = chosen(cx, expr);
  return (
    choice && agreed(cx, choice.isAmbiguous ? choice.matches : [choice.winner], index + choice.shift, (type) => [type])
  );
}

/** The type of a parameter, if all the overloads agree on the parts of it that count. */
function agreed(
  cx: Linker,
  matches: readonly Match[],
  index: number,
  partsOf: (type: Maybe) => readonly Maybe[],
): Maybe {
  const [first, ...others] = matches.map(({ types }) => types[index]);
  const agrees = (other: Maybe): boolean =>
    partsOf(first).every((part, i) => !part || !partsOf(other)[i] || isSame(cx, part, partsOf(other)[i]!));
  return matches[0]!.decl.file.isPrelude || others.every(agrees) ? known(first) : undefined;
}

/** The delegate that the first round expects of a lambda. */
export function delegateFor(cx: Linker, expr: CallExpr, index: number): Maybe {
  const site = siteOf(cx, expr);
  const round = site && (roundOf(cx, site, index) ?? lastResort(cx, site));
  if (!round) return undefined;
  const matches = byMembersUsed(cx, round.matches, round, index);
  const { winner } = best(cx, matches, round.attempt);
  const rivals = matches.filter((each) => each !== winner && !(compare(cx, winner, each, round.attempt) > 0));
  return agreed(cx, [winner, ...rivals], index + round.shift, (type) => shapeOf(cx, type)?.inputs ?? NONE);
}

/**
 * Whether a call goes to a library that is told of no type of the project, and so can hand none to a lambda, or give none
 * back. What lambdas return counts for those before the argument `bodiesBefore`.
 */
export function isToldNothing(cx: Linker, expr: CallExpr, bodiesBefore: number): boolean {
  const site = siteOf(cx, expr);
  const holder = site?.receiver ?? site?.callee;
  if (!site || !isAllOutside(holder) || !site.typeArguments.every(isAllOutside)) return false;
  return site.args.every(({ type }, i) => {
    if (type?.kind !== "function") return isAllOutside(type) || formIn(type) === "new";
    const lambda = lambdaOf(type);
    return (!!lambda && i >= bodiesBefore) || isAllOutside(typeOf(cx, type.decls[0]!));
  });
}
