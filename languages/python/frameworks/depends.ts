/**
 * FastAPI's dependencies. `Depends(open_store)` may stand as the default of a parameter, in its `Annotated[…]` or an alias
 * of that, or in a list. The provider runs before the handler, after its own dependencies, and gives the parameter its value.
 */
import { asCallable, type Call } from "../../evaluator/calls.ts";
import { evaluate, lookUp, typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, isCall, isFrom, itemsOf, sourcesOf, termOf, valuesOf, type Term } from "../../evaluator/terms.ts";
import { asInstance, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { elementOf } from "../link/operations.ts";
import { GENERATOR, opOf } from "../vocabulary.ts";
import { memberIn } from "./origins.ts";

const DEPENDS = /^fastapi\.(\w+\.)?(Depends|Security)$/;
const MOST_ALIASES = 6;

/** The type of `Depends(provider)`. */
export function provided(cx: Linker, { callee, args: [arg] }: Call): Maybe {
  if (callee?.kind !== "external" || !DEPENDS.test(callee.name)) return undefined;
  const provider = evaluate(cx, arg);
  if (provider?.kind === "static") return asInstance(provider);
  const fn = asCallable(cx, provider)?.decls.at(-1);
  return fn && (has(fn, GENERATOR) ? elementOf(cx, typeOf(cx, fn)) : typeOf(cx, fn));
}

/** The calls in `Annotated[…]`, each with the type that it annotates. */
function extrasOf(cx: Linker, type: Expr | undefined, depth: number = 0): [extra: Expr, type: Expr][] {
  if (!type || depth > MOST_ALIASES) return [];
  const op = opOf(type);
  if (op?.name === "annotated") return op.extras.map((extra) => [extra, op.type]);
  const alias = /^(name|member|decl)$/.test(type.kind) ? symbolOf(lookUp(cx, type)) : undefined;
  const inner = alias?.kind === "type" ? [alias.type] : alias && !isFunction(alias) ? valuesOf(alias) : [];
  return (type.kind === "union" ? type.options : inner).flatMap((each) => extrasOf(cx, each, depth + 1));
}

/** What runs for a provider: a function; a class; or the `__call__` of an object, or the function that a factory returns. */
function codeOfProvider(cx: Linker, provider: Expr): Decl[] {
  const value = evaluate(cx, provider);
  const made = provider.kind === "call" ? symbolOf(lookUp(cx, provider.callee)) : undefined;
  const decls = value?.kind === "static" ? [value.decl] : (asCallable(cx, value)?.decls.slice(-1) ?? []);
  const named = decls.filter(({ id, file }) => id !== undefined && !file.isPrelude);
  return named.length === 0 && made?.id !== undefined && !made.file.isPrelude ? [made] : named;
}

/** `Depends()` without an argument stands for the declared type. */
function providersIn(cx: Linker, marker: Term, type?: Expr): Decl[] {
  return sourcesOf(cx, marker).flatMap((source) => {
    if (!isCall(source) || !isFrom(cx, source.expr.callee, DEPENDS)) return [];
    const given = argumentOf(source, 0, "dependency")?.expr ?? type;
    return given ? codeOfProvider(cx, given.kind === "named" ? given.value : given) : [];
  });
}

const providersOf = (cx: Linker, variable: Decl): Decl[] => [
  ...extrasOf(cx, variable.type).flatMap(([extra, type]) => providersIn(cx, termOf(extra), type)),
  ...valuesOf(variable).flatMap((value) => providersIn(cx, termOf(value), variable.type)),
];

/** The variables of a function or class that FastAPI fills. The class of a handler is made for each request. */
function filledIn(cx: Linker, code: Decl): readonly Decl[] {
  if (code.kind !== "class") return code.params;
  const line = [
    code,
    ...ancestorsOf(cx, code)
      .filter(isOwnType)
      .map(({ decl }) => decl),
  ];
  const members = line.flatMap((type) => [...cx.index.allMembers(type).values()].flat());
  return [...members.filter(({ kind }) => kind === "field"), ...(memberIn(cx, code, "__init__")?.params ?? [])];
}

const directDependencies = (cx: Linker, code: Decl): Decl[] =>
  cx.memo.cached(code, "dependencies", () => filledIn(cx, code).flatMap((each) => providersOf(cx, each))) ?? [];

/** All the providers that run for a list of `Depends(…)`, and for some handlers. */
export function dependenciesOf(cx: Linker, list: Term | undefined, handlers: readonly Decl[] = []): Term[] {
  const users = handlers.flatMap((each) => (each.kind === "method" ? [each, each.parent!] : [each]));
  const all = new Set([
    ...itemsOf(cx, list).flatMap((marker) => providersIn(cx, marker)),
    ...users.flatMap((user) => directDependencies(cx, user)),
  ]);
  for (const provider of all) for (const each of directDependencies(cx, provider)) all.add(each);
  return [...all].map((decl) => termOf(E.decl(decl)));
}
