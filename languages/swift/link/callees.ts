/** What a call runs. Its labels and arguments decide where that is found, so a callee is not looked up by itself. */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { evaluate, lookUp, valueOf } from "../../evaluator/evaluate.ts";
import { cAbiDefinition } from "../../evaluator/foreign.ts";
import { fromList } from "../../evaluator/lists.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { shortlist } from "../../evaluator/shortlist.ts";
import { asInstance, asStatic, firstDecl, firstOf, found, isTyped, one } from "../../evaluator/values.ts";
import type { Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { Flag, NONE, Space, has, type Decl, type NameExpr } from "../../facts/model.ts";
import { isForOlderCompilers } from "../source/conditions.ts";
import { INIT, SUBSCRIPT, addedKey, needsContext, valueIn, type Applied } from "../vocabulary.ts";
import { labelOf, literalKind, slotsFor } from "./arguments.ts";
import { Cost } from "./matching.ts";
import {
  asReceiver,
  conditionAt,
  memberSeen,
  ofModule,
  receiversIn,
  suits,
  takesArguments,
  wrappedBy,
} from "./members.ts";
import { globalsFor, moduleAt, seesMember } from "./modules.ts";
import { best, fitOf, type Fit } from "./overloads.ts";
import {
  SOMETHING_OUTSIDE,
  argumentsOf,
  declaredBy,
  inScope,
  isAbstract,
  isKnown,
  isOptional,
  isOutside,
} from "./types.ts";
import { isOutsideType, isProtocol, isSameHead, lineage, ownerOf, unwrapped } from "./types.ts";

export interface Resolved {
  readonly meaning: Meaning;
  /** The function that is called, or several if it is not known which. */
  readonly fits: readonly Fit[];
  /** What the call gives, if no function tells. */
  readonly result?: Maybe;
}

const NOTHING: Resolved = { meaning: undefined, fits: NONE };

/** Those of some namesakes that take the labels of a call, and of thousands, those that can decide it. */
function fitting(cx: Linker, op: Applied, namesakes: readonly Decl[]): readonly Decl[] {
  if (namesakes.length === 0) return NONE;
  const key = [op.form, op.trailing, op.args.length, ...op.args.map(labelOf)].join();
  const all = fromList(cx, namesakes, key, () =>
    namesakes.filter((decl) => takesArguments(decl) && slotsFor(cx, decl, op)),
  );
  return all.length > MOST_COMPARED
    ? shortlist(cx, all, op.args.filter((arg) => !needsContext(arg)).map(valueIn))
    : all;
}

const MOST_COMPARED = 64;

/** A member that the project adds to a type from outside only for the compilers whose library lacks it. */
const standsInForNewer = (cx: Linker, member: Decl, scope: Decl): boolean =>
  isForOlderCompilers(conditionAt(member)) &&
  !isForOlderCompilers(conditionAt(scope)) &&
  isOutside(ownerOf(cx, member));

function fitsOn(cx: Linker, op: Applied, receiver: Value, name: string): Fit[] {
  return lineage(cx, asInstance(receiver)!, op.scope)
    .flatMap((type) => fitting(cx, op, declaredBy(cx, type, name)))
    .filter((decl) => (op.form === "reference" || suits(decl, receiver)) && seesMember(cx, op.scope.file, decl))
    .filter((decl) => !standsInForNewer(cx, decl, op.scope))
    .flatMap((decl) => fitOf(cx, op, decl, receiver) ?? []);
}

const fitsAmong = (cx: Linker, op: Applied, functions: readonly Decl[]): Fit[] =>
  fitting(cx, op, functions).flatMap((decl) => fitOf(cx, op, decl, undefined) ?? []);

/** Whether the project adds a function to a type from outside, which may have an overload of its own that is not seen. */
const isAdded = (cx: Linker, { decl }: Fit): boolean =>
  !decl.file.isPrelude && decl.parent!.kind === "impl" && isOutside(ownerOf(cx, decl));

function chosenFrom(cx: Linker, op: Applied, fits: readonly Fit[], receiver?: Maybe): Resolved | undefined {
  if (fits.length === 0) return undefined;
  const isNameless = op.form === "operator" || [INIT, SUBSCRIPT].includes(fits[0]!.decl.name);
  const mayBeUnseen = (fit: Fit): boolean =>
    isNameless &&
    (fit.doubts.some((at) => at >= 0) ||
      (fit.slots.length === 0 && fit.decl.params.length > 0) ||
      fit.cost >= Cost.Unwrapping) &&
    (op.form === "operator"
      ? STANDARD_OPERATOR.test(fit.decl.name)
      : isAdded(cx, fit) && fit.slots.every(({ name }) => name === ""));
  const viable = fits.filter((fit) => fit.cost < Cost.Never);
  // A lone function of the project's own types is the one that is meant, even if its types seem not to fit.
  const isLone = viable.length === 0 && fits.length === 1 && !isNameless && !isAdded(cx, fits[0]!);
  const chosen = isLone ? fits : best(cx, op, viable);
  const [first] = chosen;
  if (!first) return undefined;
  const isSure = chosen.every(({ decl }) => decl.file.isPrelude) || (chosen.length === 1 && !mayBeUnseen(first));
  return { meaning: isSure ? found([first.decl], first.env, receiver) : undefined, fits: chosen };
}

/** A construction points to an initialiser that is written for its type or for a protocol, or else to the type. */
function construction(cx: Linker, op: Applied, type: Value, named: Meaning = type): Resolved {
  const chosen = chosenFrom(cx, op, fitsOn(cx, op, type, INIT), type);
  const decl = chosen?.fits[0]?.decl;
  const owner = decl && ownerOf(cx, decl);
  const isOwn = decl?.id !== undefined && !decl.file.isPrelude && (isProtocol(owner) || isSameHead(owner, type));
  if (chosen?.meaning && (isOwn || isAbstract(type))) return chosen;
  if (isAbstract(type)) return { meaning: undefined, fits: chosen?.fits ?? NONE, result: asInstance(type) };
  const alias = firstDecl(named)?.kind === "type" && isOutside(type) ? named : undefined;
  const isInDoubt = isOutside(type) && chosen && !chosen.meaning;
  return { meaning: alias ?? (isInDoubt ? undefined : type), fits: chosen?.fits ?? NONE, result: asInstance(type) };
}

const isAllOutside = (type: Maybe): boolean =>
  isOutside(type) && !isAbstract(type) && argumentsOf(type).every(isAllOutside);

/** A call of what a look-up has found without regard to the arguments: a type, a closure, or something from outside. */
function ofValue(cx: Linker, op: Applied, named: Meaning): Resolved {
  const value = unwrapped(asReceiver(cx, valueOf(cx, named), op.scope));
  const decl = firstDecl(named);
  if (value?.kind === "static" || (isOutsideType(value) && (!decl || decl.kind === "type")))
    return construction(cx, op, value!, named);
  if (decl && takesArguments(decl)) {
    // A local function, or else a namesake that does not take these arguments.
    const fit = has(decl, Flag.Hoisted) ? fitOf(cx, op, decl, undefined) : undefined;
    return fit ? { meaning: named, fits: [fit] } : decl.file.isPrelude ? { meaning: named, fits: NONE } : NOTHING;
  }
  if (value?.kind === "function")
    return { meaning: named, fits: [fitOf(cx, op, value.decls[0]!, value.receiver, value)!] };
  const asFunction = isTyped(value) ? chosenFrom(cx, op, fitsOn(cx, op, value, "callAsFunction"), value) : undefined;
  if (asFunction) return asFunction;
  // A property that cannot be called hides nothing of an ancestor from outside.
  if (decl?.id !== undefined && isTyped(value) && !isAbstract(value) && !decl.file.isPrelude) return NOTHING;
  // What is given nothing of the project's can give nothing of the project's back.
  const isToldNothing =
    named?.kind === "external" &&
    isAllOutside(named) &&
    op.args.every((arg) => !needsContext(arg) && isAllOutside(evaluate(cx, arg)));
  return { meaning: named, fits: NONE, result: isToldNothing ? SOMETHING_OUTSIDE : undefined };
}

/** The prelude leaves the modifiers of SwiftUI out. Each gives a view. */
function asModifier(cx: Linker, receiver: Maybe, resolved: Resolved): Resolved {
  const isOpen =
    resolved.meaning?.kind === "external" && !isOutsideType(resolved.meaning) && receiver?.kind === "instance";
  const view = isOpen ? lineage(cx, receiver).find((each) => isStandard(each, "View")) : undefined;
  return view ? { ...resolved, result: view } : resolved;
}

function onMember(cx: Linker, op: Applied, object: Maybe, name: string): Resolved {
  const receiver = asReceiver(cx, object, op.scope);
  if (!receiver) return NOTHING;
  if (name === INIT && !isOptional(receiver)) return construction(cx, op, asStatic(receiver)!);
  const globals = ofModule(cx, receiver, name, op.scope);
  const fits = globals ? fitsAmong(cx, op, globals) : name === INIT ? NONE : fitsOn(cx, op, receiver, name);
  const chosen = chosenFrom(cx, op, fits, globals ? undefined : receiver);
  if (chosen) return chosen;
  if (isOptional(receiver)) return onMember(cx, op, wrappedBy(receiver), name);
  return asModifier(cx, receiver, ofValue(cx, op, memberSeen(cx, receiver, name, Space.Value | Space.Type, op.scope)));
}

/** A function of C is called by its name: in a package, one of its own targets'. */
function inC(cx: Linker, name: string, { file }: Decl): Resolved | undefined {
  const definition = cAbiDefinition(cx, name, file.path);
  if (!definition) return undefined;
  const [own, other] = [moduleAt(cx, file.path), moduleAt(cx, definition.file.path)];
  return !own || own.manifest === other?.manifest ? { meaning: one(definition), fits: NONE } : undefined;
}

function onName(cx: Linker, op: Applied, callee: NameExpr): Resolved {
  const { name } = callee;
  const named = lookUp(cx, callee);
  const receivers = receiversIn(cx, op.scope).map((each) => inScope(cx, each, op.scope)!);
  const isMember = named?.kind === "found" && named.receiver !== undefined;
  // The first value of a property, and the arguments of its wrapper, have no instance.
  if (isMember && receivers[0]?.kind === "instance" && !takesArguments(op.scope))
    receivers.splice(1, 0, asStatic(receivers[0])!);
  const onReceiver = firstOf(isMember ? receivers : NONE, (receiver) =>
    chosenFrom(cx, op, fitsOn(cx, op, receiver, name), receiver),
  );
  if (onReceiver) return onReceiver;
  const standard = builtin(cx, name, callee.spaces);
  const globals = [globalsFor(cx, op.scope.file, name), standard?.kind === "found" ? standard.decls : NONE];
  const isHidden = isMember && !takesArguments(named.decls[0]!) && unwrapped(valueOf(cx, named))?.kind !== "instance";
  return (
    (isHidden
      ? undefined
      : chosenFrom(
          cx,
          op,
          globals.flatMap((each) => fitsAmong(cx, op, each)),
        )) ??
    (named?.kind === "external" ? inC(cx, name, op.scope) : undefined) ??
    asModifier(cx, receivers[0], ofValue(cx, op, named))
  );
}

const STANDARD_OPERATOR = /^((&?[-+*]|[/%&|^]|&?<<|&?>>)=?|~=?|\.\.[.<]|[=!]==?|[<>]=?)$/;
/** `a != b` runs `==`, and the other comparisons run `<`, unless a type has them all. */
const DERIVED: Readonly<Record<string, string>> = { "!=": "==", ">": "<", "<=": "<", ">=": "<" };

function onOperands(cx: Linker, op: Applied, operator: string): Resolved {
  const types = op.args.map((arg) => (needsContext(arg) ? undefined : evaluate(cx, arg)));
  const chosen = firstOf([operator, DERIVED[operator] ?? []].flat(), (name) => {
    if (!cx.index.isPublished(addedKey(name))) return undefined;
    const members = types.filter(isKnown).flatMap((type) => fitsOn(cx, op, asStatic(type)!, name));
    const distinct = members.filter((fit) => members.find(({ decl }) => decl === fit.decl) === fit);
    return chosenFrom(cx, op, [...distinct, ...fitsAmong(cx, op, globalsFor(cx, op.scope.file, name))]);
  });
  if (chosen?.meaning || !STANDARD_OPERATOR.test(operator)) return chosen ?? NOTHING;
  const typed =
    types.find((type, i) => isKnown(type) && !literalKind(op.args[i]!)) ??
    (types.every(isKnown) || literalKind(op.args[0]!) === "String" ? types[0] : undefined);
  const range = operator === "..<" ? "Range" : operator === "..." ? "ClosedRange" : undefined;
  const isSameType =
    isOutside(typed) || (chosen?.fits.length === 1 && isSameHead(typed, ownerOf(cx, chosen.fits[0]!.decl)));
  return {
    ...NOTHING,
    result: range ? standardInstance(cx, range, [typed ?? types.find(isKnown)]) : isSameType ? typed : undefined,
  };
}

export function resolve(cx: Linker, op: Applied): Resolved {
  const { callee } = op;
  if (callee.kind === "builtin" && op.form === "operator") return onOperands(cx, op, callee.name);
  if (callee.kind === "name") return onName(cx, op, callee);
  if (callee.kind === "member") return onMember(cx, op, evaluate(cx, callee.object), callee.name);
  return ofValue(cx, op, lookUp(cx, callee));
}
