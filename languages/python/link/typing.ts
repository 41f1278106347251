/** Type variables and `@overload`. */
import { Flag, NONE, has, type Decl, type Expr } from "../../facts/model.ts";
import { asCallable, parameterType, type Choice, type Signature } from "../../evaluator/calls.ts";
import { evaluate, typeFrom } from "../../evaluator/evaluate.ts";
import { asAncestor } from "../../evaluator/members.ts";
import { fitsArity, parameterFor } from "../../evaluator/overloads.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { type OverloadRules } from "../../evaluator/shortlist.ts";
import { isTyped, type Maybe } from "../../evaluator/values.ts";
import { isStandard } from "../../common/standard.ts";
import * as E from "../../facts/expr.ts";

function typeVariablesIn(cx: Linker, value: Maybe, into: Set<Decl>): void {
  const parts =
    isTyped(value) || value?.kind === "external"
      ? value.args
      : value?.kind === "tuple" || value?.kind === "union"
        ? value.items
        : NONE;
  if (isTyped(value) && value.decl.kind === "type_parameter") into.add(value.decl);
  if (value?.kind === "function" && value.decls[0]!.kind === "lambda")
    typeVariablesIn(cx, typeFrom(cx, value.decls[0]!.type), into);
  for (const part of parts) typeVariablesIn(cx, part, into);
}

/** A `TypeVar` belongs to the class that names it among its bases, or else to the function that takes it. */
export function typeParameters(cx: Linker, decl: Decl): readonly Decl[] {
  if (decl.typeParams.length > 0) return decl.typeParams;
  const mayHaveSome = decl.kind === "class" ? decl.bases.some(isSubscripted) : decl.params.some(isAnnotated);
  return (mayHaveSome && !cx.isForeign(decl) && cx.memo.derived(decl, "type variables", typeVariablesOf, cx)) || NONE;
}

const isSubscripted = (base: Expr): boolean => base.kind === "op";
const isAnnotated = (parameter: Decl): boolean => parameter.type !== undefined;

function typeVariablesOf(cx: Linker, decl: Decl): Decl[] {
  const types =
    decl.kind === "class" ? decl.bases.filter(isSubscripted) : decl.params.flatMap(({ type }) => type ?? []);
  const values = types.map((type) => typeFrom(cx, type));
  const listed = values.find((each) => each?.kind === "external" && /\.(Generic|Protocol)$/.test(each.name));
  const into = new Set<Decl>();
  for (const each of decl.kind === "class" && listed ? [listed] : values) typeVariablesIn(cx, each, into);
  const ofClass = decl.kind === "method" ? typeParameters(cx, decl.parent!) : NONE;
  return [...into].filter((variable) => !(ofClass as readonly Decl[]).includes(variable));
}

export const isProtocol = ({ bases }: Decl): boolean => bases.some((base) => /Protocol/.test(E.nameOf(base)));

/** False only where both types are known and the argument cannot be of the declared one. */
function accepts(cx: Linker, declared: Maybe, actual: Maybe): boolean {
  if (declared?.kind === "union") return declared.items.some((option) => accepts(cx, option, actual));
  if (declared?.kind === "function") return actual?.kind !== "instance" || asCallable(cx, actual) !== undefined;
  if (!isTyped(declared) || declared.decl.kind === "type_parameter" || !actual) return true;
  if (actual.kind === "function") return false;
  if (actual.kind !== "instance" || actual.decl.kind === "type_parameter" || isProtocol(declared.decl)) return true;
  return (
    asAncestor(cx, actual, declared.decl) !== undefined || (isStandard(declared, "float") && isStandard(actual, "int"))
  );
}

export const overloads: OverloadRules = { traitsOf: (_cx, type) => String(isTyped(type) && isProtocol(type.decl)) };

/** A count of arguments is not enough: a keyword fills only the parameter of its name. */
function fillsAll({ params }: Signature, args: readonly Expr[]): boolean {
  const filled = args.map((_, i) => parameterFor(params, args, i));
  const isMet = (each: Decl): boolean => has(each, Flag.Optional) || has(each, Flag.Rest) || filled.includes(each);
  return args.some(({ kind }) => kind === "spread") || params.every(isMet);
}

export function choose(cx: Linker, signatures: readonly Signature[], args: readonly Expr[]): Choice {
  const declared = signatures.filter(({ decl }) => has(decl, Flag.Declaration));
  const fits = (each: Signature): boolean =>
    fitsArity(each, args) &&
    fillsAll(each, args) &&
    args.every((arg, i) => accepts(cx, parameterType(cx, each, args, i), evaluate(cx, arg)));
  return { signature: declared.find(fits) ?? signatures.at(-1)!, isAmbiguous: false };
}
