/** Reads the decorators of NestJS, and the classes that they name. */
import * as E from "../../../facts/expr.ts";
import { NONE, isFunction, type CallExpr, type Decl } from "../../../facts/model.ts";
import { evaluate } from "../../../evaluator/evaluate.ts";
import { lineageOf } from "../../../evaluator/members.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { argumentOf, isCall, outsideNames, sourcesOf, termOf, type Term } from "../../../evaluator/terms.ts";
import { declOf, instanceOf, lastName } from "../../../evaluator/values.ts";
import { MOST_DEPTH, argumentsOf, flattened, propertyOf } from "../written.ts";

export const NEST = /^package:(@nestjs\/|nest-commander\b)/;

export interface Decorator extends Term<CallExpr> {
  readonly name: string;
}

/** The name that a call has in Nest, if it is of something there. */
export function nestName(cx: Linker, { expr }: Term<CallExpr>): string | undefined {
  const name = outsideNames(cx, evaluate(cx, expr.callee)).find((each) => NEST.test(each));
  return name && lastName(name);
}

function expanded(cx: Linker, term: Term, depth: number): Decorator[] {
  return (depth < MOST_DEPTH ? sourcesOf(cx, term).filter(isCall) : []).flatMap((call) => {
    const name = nestName(cx, call);
    if (name !== "applyDecorators") return name ? [{ ...call, name }] : [];
    return argumentsOf(call).flatMap((arg) => flattened(cx, arg).flatMap((each) => expanded(cx, each, depth + 1)));
  });
}

/** Those of Nest, with those that the project's own decorators are put together from. */
export const decoratorsOf = (cx: Linker, decl: Decl): readonly Decorator[] =>
  decl.decorators.length === 0 ? NONE : decl.decorators.flatMap((expr) => expanded(cx, termOf(expr), 0));

export const decoratorNamed = (cx: Linker, decl: Decl, name: string): Decorator | undefined =>
  decoratorsOf(cx, decl).find((each) => each.name === name);

/** A class and its ancestors in the project. */
export const lineage = (cx: Linker, type: Decl): Decl[] =>
  lineageOf(cx, instanceOf(type)).flatMap((each) => declOf(each) ?? []);

/** The methods of a class, with those that it inherits. */
export function methodsOf(cx: Linker, type: Decl): Decl[] {
  const all = lineage(cx, type).flatMap((each) => [...cx.index.allMembers(each).values()].flat());
  const methods = all.filter((member) => isFunction(member) && member.kind !== "constructor");
  return methods.filter((method) => methods.find(({ name }) => name === method.name) === method);
}

/** The classes that a list names, or has instances of. */
export const classesOf = (cx: Linker, list: Term | undefined): Decl[] =>
  flattened(cx, list)
    .flatMap((item) => sourcesOf(cx, item))
    .flatMap(({ expr }) => declOf(evaluate(cx, expr)) ?? [])
    .filter(({ kind, file }) => kind === "class" && !file.isPrelude);

/** What `@Module({ … })` says under a key. */
export function moduleOption(cx: Linker, module: Decl, key: string): Term | undefined {
  const decorator = decoratorNamed(cx, module, "Module");
  return decorator && propertyOf(cx, argumentOf(decorator, 0), key);
}

/** The calls that a class extends, as in `extends AuthGuard("jwt")`. */
export const baseCalls = ({ bases }: Decl): Term<CallExpr>[] => bases.flatMap(E.operandsOf).map(termOf).filter(isCall);
