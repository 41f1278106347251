/** Reads attributes, types and calls for the rules of frameworks. A type from a `using` has only its simple name. */
import { everyMember } from "../../common/members.ts";
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, typeFrom } from "../../evaluator/evaluate.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { overridden } from "../../evaluator/relations.ts";
import { beside, oneOrMany, outsideNames, sourcesOf, termOf, textOf, type Term } from "../../evaluator/terms.ts";
import { declOf, lastName, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type CallExpr, type Decl } from "../../facts/model.ts";
import { partsOf, thisOf, unwrapped } from "../link/types.ts";
import { PROTECTED, attributeName, formOf } from "../vocabulary.ts";

/** Whether a value is of a type outside the project whose simple name matches, or of an heir of one. */
export const isA = (cx: Linker, value: Maybe, names: RegExp): boolean =>
  outsideNames(cx, unwrapped(value)).some((name) => names.test(lastName(name)));

/** The function of the project that a call runs. */
export function ownCallee(cx: Linker, call: CallExpr): Decl | undefined {
  const decl = resolveCall(cx, call)?.choice?.signature.decl;
  return decl?.file.isPrelude ? undefined : decl;
}

/** A class, then the classes of the project above it. */
export const classesOf = (cx: Linker, type: Decl): Decl[] =>
  lineageOf(cx, thisOf(cx, type))
    .flatMap((each) => declOf(each) ?? [])
    .filter(({ kind, file }) => kind === "class" && !file.isPrelude);

/** The attributes of a class and then of its bases, or of a method and then of those that it overrides. */
export function attributeLayers(cx: Linker, decl: Decl): Term<CallExpr>[][] {
  const layers = new Set(decl.kind === "class" ? classesOf(cx, decl) : [decl]);
  for (const each of decl.kind === "class" ? [] : layers)
    for (const above of overridden(cx, each)) if (above.parent!.kind === "class") layers.add(above);
  return [...layers].map((layer) =>
    (layer.kind === "class" ? partsOf(cx, layer) : [layer])
      .flatMap(({ decorators }) => decorators)
      .flatMap((expr) => (expr.kind === "call" ? termOf(expr) : [])),
  );
}

/** The attributes of some names, from the nearest declaration that has any. */
export const attributesOf = (cx: Linker, decl: Decl, names: RegExp): Term<CallExpr>[] =>
  attributeLayers(cx, decl)
    .map((layer) => layer.filter(({ expr }) => names.test(attributeName(expr))))
    .find((layer) => layer.length > 0) ?? [];

export const isPublicMethod = (decl: Decl): boolean =>
  decl.kind === "method" && has(decl, Flag.Exported) && !has(decl, PROTECTED | Flag.Static | Flag.Property);

/** The public methods that a class declares or inherits from the project's classes, less those that are overridden. */
export function publicMethods(cx: Linker, type: Decl): Decl[] {
  const parts = classesOf(cx, type).flatMap((each) => partsOf(cx, each));
  const methods = parts.flatMap((part) => everyMember(cx, part)).filter(isPublicMethod);
  const hidden = new Set(methods.flatMap((method) => overridden(cx, method)));
  return methods.filter((method) => !hidden.has(method));
}

/** The public methods of some names, if a value is of a class of the project. */
export function methodsNamed(cx: Linker, value: Maybe, names: RegExp): Decl[] {
  const type = declOf(value);
  return type?.kind === "class" ? publicMethods(cx, type).filter(({ name }) => names.test(name)) : [];
}

/** The type that a call or an attribute is given: as `Use<T>()`, `Use(typeof(T))` or `Use(new T())`. */
export function typeGivenTo(cx: Linker, { callee, args }: CallExpr): Maybe {
  if (callee.kind === "generic") return typeFrom(cx, callee.args.at(-1)!);
  const value = evaluate(cx, args[0]);
  return value?.kind === "instance" && value.decl.file.isPrelude && value.decl.name === "Type" ? value.args[0] : value;
}

/** The method in `"PUT"`, `HttpMethod.Put` or `HttpMethods.Put`. */
export const verbIn = (cx: Linker, term: Term | undefined): string | undefined =>
  /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE)$/.exec(
    (textOf(cx, term) ?? E.nameOf(term?.expr)).toUpperCase(),
  )?.[0];

/** The methods in a list of them, or a single one. */
export function verbsIn(cx: Linker, list: Term | undefined): string[] {
  const collected = sourcesOf(cx, list).flatMap((source) =>
    source.expr.kind === "decl" && formOf.of(source.expr.decl) === "collection"
      ? source.expr.decl.values.map((item) => beside(source, item))
      : [],
  );
  return (collected.length > 0 ? collected : oneOrMany(cx, list)).flatMap((item) => verbIn(cx, item) ?? []);
}
