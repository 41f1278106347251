/** Reads annotations, and tells where a name comes from, in spite of wildcard imports. */
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import { everyMember } from "../../common/members.ts";
import { lineageOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { overridden } from "../../evaluator/relations.ts";
import { oneOrMany, outsideNames, termOf, type Term } from "../../evaluator/terms.ts";
import { declOf, firstDecl, lastName, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { NONE, type CallExpr, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { outsideWildcards } from "../link/packages.ts";
import { annotationType, attributeOf, packageName } from "../vocabulary.ts";

/** The whole names that something outside the project may have. What a wildcard brings in has one for each wildcard. */
export function wholeNames(cx: Linker, file: Outline, expr: Expr): string[] {
  const meaning = lookUp(cx, expr);
  // The stubs go by simple names, so they take `Path` for the JDK's whichever package it comes from.
  const isOpen = expr.kind === "name" && (!meaning || firstDecl(meaning)?.file.isPrelude);
  const name = meaning?.kind === "external" ? meaning.name : isOpen ? expr.name : undefined;
  if (name === undefined) return [];
  return /^[a-z]\w*\./.test(name) ? [name] : outsideWildcards(cx, file).map((container) => `${container}.${name}`);
}

/**
 * Whether a value is of an outside type with one of some simple names, or is derived from one. The file that declared it
 * is no longer known, so a type that came by a wildcard has no package. The names must be ones that say enough alone.
 */
export const isA = (cx: Linker, value: Maybe, names: RegExp): boolean =>
  outsideNames(cx, value).some((name) => names.test(lastName(name)) && KNOWN_PACKAGES.test(name));

const KNOWN_PACKAGES = /^(org\.springframework\.|spring\w*\.|(javax|jakarta)\.|io\.restassured\.|\w+$)/;

/** The last name of a constant such as `HttpMethod.GET`, also where an operation looks that up. */
export const writtenName = (expr: Expr): string =>
  E.nameOf(expr.kind === "op" && E.isExpr(expr.op.callee) ? expr.op.callee : expr);

export interface Annotation {
  /** Its simple name. */
  readonly name: string;
  readonly wholeNames: readonly string[];
  readonly call: CallExpr;
}

const MOST_META_DEPTH = 4;

/** An annotation of the project stands for those on its own declaration, and its arguments come before theirs. */
function expanded(cx: Linker, decl: Decl, outer: readonly Expr[], depth: number): Annotation[] {
  return decl.decorators.flatMap((written) => {
    const type = annotationType(written);
    const args = [...outer, ...(written.kind === "call" ? written.args : NONE)];
    const own = declOf(evaluate(cx, type));
    if (own && !own.file.isPrelude) return depth < MOST_META_DEPTH ? expanded(cx, own, args, depth + 1) : [];
    return [{ name: E.nameOf(type), wholeNames: wholeNames(cx, decl.file, type), call: E.bareCall(type, args, false) }];
  });
}

/** The annotations from outside the project that a declaration has, if their whole names match. */
export function annotationsOf(cx: Linker, decl: Decl, names: RegExp): Annotation[] {
  const all =
    decl.decorators.length > 0 ? cx.memo.cached(decl, "annotations", () => expanded(cx, decl, NONE, 0)) : NONE;
  return (all ?? NONE).filter(({ wholeNames }) => wholeNames.some((name) => names.test(name)));
}

/** A type of the project, then its ancestors there. */
export const ownLineage = (cx: Linker, type: Maybe): Decl[] =>
  (type ? lineageOf(cx, type) : []).flatMap((each) => declOf(each) ?? []).filter(({ file }) => !file.isPrelude);

/** A method, then all that it overrides; or a type, then its ancestors. */
function withInherited(cx: Linker, decl: Decl): Decl[] {
  if (decl.kind !== "method") return ownLineage(cx, selfOf(cx, decl));
  const all = new Set([decl]);
  for (const method of all) for (const above of overridden(cx, method)) all.add(above);
  return [...all];
}

/** The nearest such annotation of a type or a method, or of what it inherits from. */
export const inheritedAnnotation = (cx: Linker, decl: Decl, names: RegExp): Annotation | undefined =>
  withInherited(cx, decl).flatMap((each) => annotationsOf(cx, each, names))[0];

/** The methods that a type declares or inherits from the project's types, less those that are overridden. */
export function allMethods(cx: Linker, type: Decl): Decl[] {
  const methods = withInherited(cx, type).flatMap((each) =>
    everyMember(cx, each).filter(({ kind, id }) => kind === "method" && id),
  );
  const hidden = new Set(methods.flatMap((method) => overridden(cx, method)));
  return methods.filter((method) => !hidden.has(method));
}

/** The items of an attribute, which may be written without braces if it has one. */
export function itemsAt(cx: Linker, annotation: Annotation | undefined, ...names: string[]): Term[] {
  const value = attributeOf(annotation?.call, ...names);
  return oneOrMany(cx, value && termOf(value));
}

/** The types that an attribute lists as `Name.class`. */
export const classesAt = (cx: Linker, annotation: Annotation | undefined, ...names: string[]): Maybe[] =>
  itemsAt(cx, annotation, ...names).flatMap(({ expr }) => {
    const literal = evaluate(cx, expr);
    return literal?.kind === "instance" && /^K?Class$/.test(literal.decl.name) ? literal.args : [];
  });

/** With its package, and with a dot before the name of a nested type. */
export const qualifiedName = ({ parent, name }: Decl): string =>
  [parent?.parent ? qualifiedName(parent) : parent && packageName.of(parent), name].filter(Boolean).join(".");
