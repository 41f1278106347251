/** Reads values as scripts write them: options, exports, callbacks and patterns of URLs. */
import * as E from "../../facts/expr.ts";
import { HOLE, Space, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { lookUp } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { beside, isCall, isFrom, oneOrMany, sourcesOf, termOf, textsOf, valuesOf } from "../../evaluator/terms.ts";
import type { Term } from "../../evaluator/terms.ts";
import { firstOf } from "../../evaluator/values.ts";
import { WHOLE_EXPORT, exportName, op } from "../vocabulary.ts";

export const MOST_DEPTH = 8;

export const argumentsOf = (call: Term & { expr: { args: readonly Expr[] } }): Term[] =>
  call.expr.args.map((arg) => beside(call, arg));

/** The last name that an expression spells, that of a local too. */
export const writtenName = (expr: Expr | undefined): string =>
  expr?.kind === "decl" ? expr.decl.name : E.nameOf(expr);

/** The functions, classes, object literals and open variables that a value may be. */
export const declsOf = (cx: Linker, term: Term | undefined): Decl[] =>
  sourcesOf(cx, term).flatMap(({ expr }) => (expr.kind === "decl" ? expr.decl : []));

/** A property of an object literal as it is written. Unlike `optionOf`, it finds one whose value is not the project's. */
export function propertyOf(cx: Linker, object: Term | undefined, name: string, depth: number = 0): Term | undefined {
  return firstOf(depth < MOST_DEPTH ? sourcesOf(cx, object) : [], (source) => {
    const { expr } = source;
    if (expr.kind !== "decl" || expr.decl.kind !== "object") return undefined;
    const [own] = cx.index.members(expr.decl, name);
    if (own) return beside(source, isFunction(own) ? E.decl(own) : (valuesOf(own)[0] ?? E.UNKNOWN));
    return firstOf(expr.decl.values, (spread) => propertyOf(cx, beside(source, spread), name, depth + 1));
  });
}

/** The items of a list, and of the lists in it; or else the value itself. */
export function flattened(cx: Linker, term: Term | undefined, depth: number = 0): Term[] {
  if (term?.expr.kind === "spread") return flattened(cx, beside(term, term.expr.value), depth);
  const items = oneOrMany(cx, term);
  return items[0] === term || depth >= MOST_DEPTH ? items : items.flatMap((item) => flattened(cx, item, depth + 1));
}

/** The strings of a value or a list, less those of which nothing is known. */
export const stringsOf = (cx: Linker, term: Term | undefined): string[] =>
  flattened(cx, term)
    .flatMap((item) => textsOf(cx, item))
    .filter((text) => text !== HOLE);

/** What a function gives back, whatever it is given. */
export const resultsOf = (cx: Linker, fn: Term | undefined): Term[] =>
  declsOf(cx, fn)
    .filter(isFunction)
    .flatMap((decl) => valuesOf(decl).map(termOf));

/** What a file exports under a name. The whole of a CommonJS module is its `default`. */
export function exportOf(cx: Linker, file: Decl, name: string): Term | undefined {
  const expr = E.member(E.decl(file), name, Space.Value);
  if (cx.index.members(file, exportName(name)).length > 0) return termOf(expr);
  if (name !== "default") return symbolOf(lookUp(cx, expr)) && termOf(expr);
  const isWhole = cx.index.members(file, WHOLE_EXPORT).length > 0;
  return isWhole ? termOf(op({ name: "whole", module: E.decl(file) })) : undefined;
}

/** The symbol that a file exports under a name, of whatever kind. */
export const exportedSymbol = (cx: Linker, file: Decl, name: string): Decl | undefined =>
  symbolOf(lookUp(cx, exportOf(cx, file, name)?.expr ?? E.UNKNOWN));

/** Whether a value is something of a package's, or comes from one by a chain of members and calls. */
export function comesFrom(cx: Linker, term: Term | undefined, names: RegExp, depth: number = 0): boolean {
  if (!term || depth > 2 * MOST_DEPTH) return false;
  if (isFrom(cx, term.expr, names)) return true;
  return sourcesOf(cx, term).some((source) => {
    const { expr } = source;
    const head = isCall(source) ? E.withoutArguments(source.expr.callee) : expr.kind === "member" && expr.object;
    return head ? comesFrom(cx, beside(source, head), names, depth + 1) : isFrom(cx, expr, names);
  });
}

/** `{/:id}` of Express, `:id(\d+)?` with a pattern and a mark, and `*rest`. */
const PARAMETER = /\{\/:(\w+)\}|:(\w+)(?:\((?:[^()]|\([^()]*\))*\)|(?<=\w)\{(?!\/)(?:[^{}]|\{[^{}]*\})*\})?([?*+])?/;
const WILDCARD = /(\{\/)?\{?(?:\*(\w*)|\(\.\*\))\}?/;
const OPEN_PARTS = new RegExp(`${PARAMETER.source}|${WILDCARD.source}`, "g");

/** The URL of a route, from the spelling that Express and its kin share. */
export const urlOf = (written: string): string =>
  written.replace(OPEN_PARTS, (whole, optional?: string, name?: string, mark?: string, slash?: string, rest = "") => {
    if (optional) return `/{${optional}?}`;
    if (!name) return `${slash ? "/" : ""}{*${rest as string}}`;
    return mark === "?" ? `{${name}?}` : mark || /[({]\.[*+][)}]$/.test(whole) ? `{*${name}}` : `{${name}}`;
  });
