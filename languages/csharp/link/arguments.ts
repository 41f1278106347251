/** How one argument fits one parameter, and what it tells of a method's type parameters. */
import { isStandard } from "../../common/standard.ts";
import { evaluate, evaluateAll, lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, isTyped, lastName, substitute, type Callable, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { Literal, TAKES_ANY, givesOf, opOf } from "../vocabulary.ts";
import { Fit, WIDER, byReference, conversion, shapeOf, standardName, type Shape } from "./conversions.ts";
import { overloadsOf } from "./members.ts";
import { awaited, element } from "./operations.ts";
import { formIn, isNothing, isSame, isVague, known, plain, unwrapped } from "./types.ts";

export interface Argument {
  readonly name?: string | undefined;
  /** `OUT`, `REF` or 0. */
  readonly mode: number;
  readonly type: Maybe;
  /** One of `Literal`, or 0. */
  readonly literal: number;
  readonly isReceiver?: boolean;
  /** For `HttpStatusCode.OK` and its like: the type outside the project that has it, which is probably its own. */
  readonly likely?: Maybe;
}

export function argumentFrom(cx: Linker, written: Expr): Argument {
  const expr = E.plain(written.kind === "named" ? written.value : written);
  const operation = opOf(expr);
  const type = known(evaluate(cx, expr));
  const owner = isVague(type) && expr.kind === "member" ? lookUp(cx, expr.object) : undefined;
  const isOfType =
    owner?.kind === "external" && !isVague(owner) && expr.kind === "member" && E.nameOf(expr.object) !== "";
  return {
    type,
    likely: isOfType ? owner : undefined,
    name: written.kind === "named" ? written.name : undefined,
    mode: operation?.name === "byReference" ? operation.mode : 0,
    literal: expr.kind === "instance" ? expr.flags : 0,
  };
}

export const lambdaOf = (type: Maybe): Decl | undefined =>
  type?.kind === "function" && type.decls[0]!.kind === "lambda" ? type.decls[0] : undefined;

/** The overloads of a method that a delegate of a shape can stand for. */
export function methodsFor(cx: Linker, group: Callable, { inputs, output }: Shape): Decl[] {
  const { decls, receiver, env } = group;
  const first = decls[0]!;
  const isExtension =
    !!first.params[0] && has(first.params[0], Flag.Receiver) && !!receiver && declOf(receiver) !== first.parent;
  const all =
    (isTyped(receiver) &&
      !isExtension &&
      first.kind === "method" &&
      overloadsOf(cx, receiver.decl, first.name)?.decls) ||
    decls;
  const typesOf = (fn: Decl): Maybe[] =>
    fn.params.slice(Number(isExtension)).map((param) => substitute(typeOf(cx, param), env));
  const isFixed = (fn: Decl): boolean => fn.typeParams.length === 0 && fn.parent === first.parent;
  const takes = (fn: Decl, test: (given: Maybe, type: Maybe) => boolean): boolean =>
    typesOf(fn).every((type, i) => test(known(inputs[i]), type));
  const fitting = all.filter((fn) => {
    if (has(fn, TAKES_ANY)) return true;
    if (fn.params.length - Number(isExtension) !== inputs.length) return false;
    if (isStandard(typeOf(cx, fn), "Void") !== isStandard(output, "Void")) return false;
    return !isFixed(fn) || takes(fn, (given, type) => conversion(cx, given, type) > Fit.No);
  });
  const exact = fitting.filter((fn) => takes(fn, (given, type) => !!given && !!type && isSame(cx, given, type)));
  return exact.length > 0 ? exact : fitting;
}

/** What a lambda or a method returns, where a delegate of a shape stands for it. */
export function outputOf(cx: Linker, fn: Callable, shape: Shape): Maybe {
  const [method] = lambdaOf(fn) ? fn.decls : methodsFor(cx, fn, shape);
  const type = method && substitute(typeOf(cx, method), fn.env);
  return method?.typeParams.some((param) => mentions(cx, type, param)) ? undefined : known(type);
}

/** With `seesBody`, what a lambda returns counts too. Its parameters must have their types by then. */
function functionFit(cx: Linker, fn: Callable, wanted: Maybe, seesBody: boolean): number {
  const [shape, lambda] = [shapeOf(cx, wanted), lambdaOf(fn)];
  if (!shape) {
    const hasOwnType = lambda?.params.every(({ type }) => type) ?? true;
    const isAny = !known(wanted) || /^(Object|Delegate|Expression|LambdaExpression)$/.test(standardName(wanted));
    return wanted?.kind === "external" && known(wanted) ? Fit.Maybe : isAny && hasOwnType ? Fit.Yes : Fit.No;
  }
  const { inputs, output } = shape;
  const isVoid = isStandard(output, "Void");
  if (!lambda) {
    if (isStandard(wanted, "Expression") || methodsFor(cx, fn, shape).length === 0) return Fit.No;
    return isVoid || has(fn.decls[0]!, TAKES_ANY) ? Fit.Yes : conversion(cx, outputOf(cx, fn, shape), output);
  }
  if (!has(lambda, TAKES_ANY) && lambda.params.length !== inputs.length) return Fit.No;
  const differs = (param: Decl, i: number): boolean => {
    const [own, given] = [param.type && known(typeOf(cx, param)), known(inputs[i])];
    return !!own && !!given && !isVague(given) && !isSame(cx, own, given);
  };
  if (lambda.params.some(differs)) return Fit.No;
  const gives = givesOf.of(lambda);
  if (isVoid) return gives === "value" ? Fit.No : Fit.Yes;
  if (has(lambda, Flag.Async) && known(output)) {
    if (!/^(Value)?Task$/.test(standardName(output)))
      return isStandard(output, "Object") || isTyped(output) ? Fit.No : Fit.Maybe;
    if ((output as { args: readonly Maybe[] }).args.length === 0) return gives === "value" ? Fit.No : Fit.Yes;
  }
  if (gives === "nothing" && (!has(lambda, Flag.Async) || standardName(output).endsWith("Task"))) return Fit.No;
  if (!seesBody) return Fit.Yes;
  const target = has(lambda, Flag.Async) ? awaited(cx, output) : output;
  const fits = lambda.values.map((value) => {
    const result = argumentFrom(cx, value);
    return isStandard(result.type, "Void") ? Fit.No : fitOf(cx, result, target, false);
  });
  return Math.min(Fit.Yes, ...fits);
}

export function fitOf(cx: Linker, arg: Argument, wanted: Maybe, seesBody: boolean): number {
  const { type, literal } = arg;
  const to = known(wanted);
  if (type?.kind === "function") return functionFit(cx, type, wanted, seesBody);
  if (!to) return Fit.Yes;
  if (arg.mode !== 0) return !type ? Fit.Yes : isSame(cx, type, to) ? Fit.Yes : isVague(type) ? Fit.Maybe : Fit.No;
  if (arg.isReceiver && type && !standardName(to).endsWith("Span")) return byReference(cx, type, to);
  const form = formIn(type);
  if (form === "new") return Fit.Yes;
  if (form === "collection") {
    const item = isStandard(to, "String") ? undefined : element(cx, unwrapped(to));
    if (!item)
      return to.kind === "external"
        ? Fit.Maybe
        : lineageOf(cx, to).some((each) => isStandard(each, "IEnumerable")) && !isStandard(to, "String")
          ? Fit.Yes
          : Fit.No;
    return Math.min(Fit.Yes, ...declOf(type)!.values.map((value) => fitOf(cx, argumentFrom(cx, value), item, false)));
  }
  const name = standardName(unwrapped(to));
  if (literal === Literal.Interpolated && /^(FormattableString|IFormattable)$/.test(name)) return Fit.Yes;
  if (literal === Literal.Zero && declOf(unwrapped(to))?.kind === "enum") return Fit.Yes;
  if ((literal === Literal.Whole || literal === Literal.Zero) && WIDER.has(name) && name !== "Char") return Fit.Yes;
  if (arg.likely && isSame(cx, arg.likely, to)) return Fit.Yes;
  return conversion(cx, type, to);
}

const MOST_DEPTH = 5;

export function mentions(cx: Linker, type: Maybe, param: Decl, depth: number = 0): boolean {
  const value = type && plain(cx, type);
  if (!value || !("args" in value) || depth > MOST_DEPTH) return false;
  return declOf(value) === param || value.args.some((arg) => mentions(cx, arg, param, depth + 1));
}

/** The types that the arguments suggest for each type parameter of a method. */
export type Bounds = ReadonlyMap<Decl, Maybe[]>;

/** Matches a declared type against that of an argument. */
export function learn(cx: Linker, declared: Maybe, given: Maybe, bounds: Bounds, depth: number = 0): void {
  const actual = known(given);
  if (!declared || !actual || isNothing(actual) || depth > MOST_DEPTH || isStandard(actual, "Void")) return;
  const pattern = plain(cx, declared);
  if (formIn(actual) === "collection")
    return evaluateAll(cx, declOf(actual)!.values).forEach((item) =>
      learn(cx, element(cx, pattern), item, bounds, depth + 1),
    );
  if (formIn(actual) || !("args" in pattern)) return;
  const own = isTyped(pattern) ? bounds.get(pattern.decl) : undefined;
  if (own || pattern.args.length === 0) return void own?.push(actual);
  if (isStandard(pattern, "Nullable")) return learn(cx, pattern.args[0], unwrapped(actual), bounds, depth + 1);
  if (isVague(actual) && (actual as typeof pattern).args.length === 0)
    return pattern.args.forEach((arg) => learn(cx, arg, actual, bounds, depth + 1));
  const match = lineageOf(cx, actual).find((each) =>
    isTyped(pattern)
      ? declOf(each) === pattern.decl
      : each.kind === "external" && lastName(each.name) === lastName(pattern.name),
  );
  if (match && "args" in match) pattern.args.forEach((arg, i) => learn(cx, arg, match.args[i], bounds, depth + 1));
  else if (standardName(pattern).endsWith("Span")) learn(cx, pattern.args[0], element(cx, actual), bounds, depth + 1);
}
