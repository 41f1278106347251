import { resolveCall, type Call } from "../../evaluator/calls.ts";
import { evaluateAll, typeFrom, typeOf, valueOfFirst } from "../../evaluator/evaluate.ts";
import { foldersAbove } from "../../evaluator/modules.ts";
import type { Linker, Policy, Target } from "../../evaluator/policy.ts";
import type { Found, Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { external, instanceOf, isTyped, staticOf, substitute } from "../../evaluator/values.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, NONE, Space, has, isClassLike, type Decl, type Reference } from "../../facts/model.ts";
import { isStandard } from "../../common/standard.ts";
import { givesOf, type Op } from "../vocabulary.ts";
import { call, isToldNothing } from "./calls.ts";
import { operatorsOf, shapeOf, standardName } from "./conversions.ts";
import { memberOfType } from "./members.ts";
import { name, namespaceMember, namespaceNamed, outside } from "./names.ts";
import { either, element, expected, item, operate } from "./operations.ts";
import { packageIn } from "./projects.ts";
import { publicApi } from "./public-api.ts";
import { relations } from "./relations.ts";
import { ancestors, isAllOutside, isVague, known, reachesOutside, standard, typeParameters, vague } from "./types.ts";
import { unfold } from "./unfold.ts";
import { lineageOf } from "../../evaluator/members.ts";
import { extensionMember } from "./extension-members.ts";

function member(cx: Linker, written: Value, name: string, space: number): Meaning {
  const object = known(written);
  if (object?.kind === "package") return namespaceMember(cx, object, name, space);
  if (object?.kind === "external" && !isVague(object)) {
    const type = space & Space.Type ? outside(cx, object.name, name) : undefined;
    const isNamespace = /^(System|Microsoft)\b/.test(object.name) && space & Space.Namespace;
    if (type && (type.kind === "found" || isNamespace || !(space & Space.Value))) return type;
  }
  const declared = isTyped(object) ? memberOfType(cx, object, name, space) : undefined;
  if (declared || !object) return declared;
  const extension = space & Space.Value ? extensionMember(cx, object, name) : undefined;
  if (extension || !reachesOutside(cx, object)) return extension;
  const whole = `${isTyped(object) ? object.decl.name : "name" in object ? object.name : ""}.${name}`;
  if (!(space & Space.Value)) return external(whole);
  const bases = lineageOf(cx, object).filter((each) => !isTyped(each) || each.decl.file.isPrelude);
  return bases.every(isAllOutside) ? vague(whole) : undefined;
}

/** A nested type has the type arguments of the type around it. */
function value(cx: Linker, what: Found): Maybe {
  const decl = what.decls[0]!;
  const isNested = (isClassLike(decl) || decl.kind === "type") && decl.typeParams.length === 0;
  const outer = isNested ? typeParameters(cx, decl) : NONE;
  if (outer.length === 0) return valueOfFirst(cx, what);
  return staticOf(
    decl,
    outer.map((param) => substitute(instanceOf(param), what.env)),
  );
}

function typeOfLambda(cx: Linker, fn: Decl): Maybe {
  const type = givesOf.of(fn) === "nothing" ? standard(cx, "Void") : either(cx, evaluateAll(cx, fn.values));
  if (!has(fn, Flag.Async)) return type;
  return isStandard(type, "Void") ? standard(cx, "Task") : standard(cx, "Task", type);
}

function typeOfDecl(cx: Linker, decl: Decl): Maybe {
  if (decl.type) return typeFrom(cx, decl.type);
  if (decl.kind === "lambda") return typeOfLambda(cx, decl);
  if (decl.kind !== "parameter") return either(cx, evaluateAll(cx, decl.values));
  const fn = decl.parent!;
  const [delegate, { context }] = [expected(cx, fn), fn];
  if (isTyped(delegate)) return known(shapeOf(cx, delegate)?.inputs[fn.params.indexOf(decl)]);
  const isOutside = delegate
    ? isAllOutside(delegate)
    : context?.kind === "argument" && isToldNothing(cx, context.call, context.index);
  return isOutside ? vague(decl.name) : undefined;
}

function result(cx: Linker, { expr, callee, constructed, choice }: Call): Maybe {
  if (expr.isConstruction) return constructed ?? callee;
  if (choice) return known(substitute(typeOf(cx, choice.signature.decl), choice.signature.env));
  return callee?.kind === "external" && isToldNothing(cx, expr, Infinity) ? vague(callee.name) : undefined;
}

/** A construction points to its constructor, in whichever part of the type that stands. */
function target(cx: Linker, written: Target, { expr }: Reference): Target {
  const choice = expr.kind === "call" && expr.isConstruction ? resolveCall(cx, expr)?.choice : undefined;
  return choice?.signature.decl.id !== undefined && !choice.isAmbiguous
    ? { ...written, decl: choice.signature.decl }
    : written;
}

export const policy: Policy<Op> = {
  module: (_cx, from) => namespaceNamed("", from),
  packageIn,
  modules: (_cx, { path }) => foldersAbove(folderOf(path) || ".", folderOf(path) || "."),
  operate,
  element: (cx, collection) => known(element(cx, collection)),
  item,
  name,
  member,
  ancestors,
  value,
  typeOf: typeOfDecl,
  typeParameters,
  call,
  overloads: {
    traitsOf: (cx, type) => `${shapeOf(cx, type)?.inputs.length} ${standardName(shapeOf(cx, type)?.output)}`,
    sourcesOf: (cx, type) => operatorsOf(cx, type).map(([source]) => source),
    targetsOf: (cx, type) => operatorsOf(cx, type).map(([, target]) => target),
  },
  result,
  target,
  relations,
  unfold,
  publicApi,
};
