import { isReassigned, signatureOnly } from "../../common/function-values.ts";
import { NONE, Space, isClassLike, type Decl } from "../../facts/model.ts";
import { resultBySignature, returnedBy, type Call } from "../../evaluator/calls.ts";
import { declaredOrInferred, valueOf, valueOfFirst } from "../../evaluator/evaluate.ts";
import { unifyByShape } from "../../evaluator/inference.ts";
import { inheritedMember } from "../../evaluator/members.ts";
import { foldersAbove } from "../../evaluator/modules.ts";
import type { Linker, Policy } from "../../evaluator/policy.ts";
import type { Found, Maybe } from "../../evaluator/values.ts";
import { external, firstDecl, instanceOf, staticOf, substitute } from "../../evaluator/values.ts";
import type { Op } from "../vocabulary.ts";
import { publicApi } from "./public-api.ts";
import { constTwin } from "./constness.ts";
import { definitionFor, isDefinition } from "./definitions.ts";
import { resolveInclude } from "./includes.ts";
import { constructors, element, operate, part } from "./operations.ts";
import { choose, overloadRules } from "./overloads.ts";
import { overrides, relations } from "./relations.ts";
import { member, nameFrom, ownMember } from "./scopes.ts";
import { returnSameType, withSignatureLike } from "./signatures.ts";
import { target } from "./targets.ts";
import { typeParameters } from "./templates.ts";

/**
 * A class stands for its definition, and one that is nested in a template keeps that template's arguments.
 * An enumerator carries its name, by which it may select a specialisation.
 */
function value(cx: Linker, what: Found): Maybe {
  const decl = what.decls[0]!;
  if (decl.parent?.kind === "enum" && typeParameters(cx, decl.parent).length === 0)
    return instanceOf(decl.parent, [external(decl.name)]);
  if (!isClassLike(decl)) return valueOfFirst(cx, what);
  const defined = isDefinition(decl) ? decl : cx.memo.cached(decl, "defined", () => definitionFor(cx, decl, decl.file));
  const inherited = decl.typeParams.length > 0 ? NONE : typeParameters(cx, decl);
  const args = inherited.map((each) => substitute(instanceOf(each), what.env));
  return staticOf(defined ?? decl, args, what.env);
}

/** Only a constant, or a local that is assigned once, holds one function for good. `decltype(f)` is no function either. */
function typeOf(cx: Linker, decl: Decl): Maybe {
  const type = declaredOrInferred(cx, decl);
  const isFixed = !decl.type && decl.values.length === 1 && decl.kind !== "variable" && decl.kind !== "field";
  return isFixed && !isReassigned.of(decl) ? type : signatureOnly(cx, type);
}

function result(cx: Linker, call: Call): Maybe {
  const { choice, callee, constructed, expr } = call;
  // `Alias(x)` is a cast.
  if (firstDecl(call.named)?.kind === "type" && callee?.kind === "external") return callee;
  if (!choice || constructed || callee?.kind !== "function") return resultBySignature(cx, call);
  const { decl } = choice.signature;
  if (choice.isAmbiguous && !returnSameType(cx, callee.decls)) return undefined;
  const twin = decl.kind === "method" && callee.decls.length > 1 ? constTwin(cx, decl, expr, undefined) : decl;
  return returnedBy(cx, { decl: twin, params: twin.params, env: choice.signature.env }, call.args);
}

export const policy: Policy<Op> = {
  module: resolveInclude,
  // A header and its source differ in the extension alone.
  modules: (_cx, { path }) => foldersAbove(path, path),
  operate,
  element,
  item: part,
  name: nameFrom,
  member,
  ownMember,
  value,
  typeOf,
  unify: (cx, pattern, actual, inference) => unifyByShape(cx, pattern, signatureOnly(cx, actual) ?? actual, inference),
  typeParameters,
  callable(cx, instance) {
    const operator = valueOf(cx, inheritedMember(cx, instance, "operator()", Space.Value));
    return operator?.kind === "function" ? operator : undefined;
  },
  constructors,
  checksLoneOverload: true,
  choose,
  overloads: overloadRules,
  result,
  target,
  targetsBySource: true,
  overrides,
  mayBeOverridden: (cx, method, namesakes) => withSignatureLike(cx, namesakes, method, true),
  relations,
  publicApi,
};
