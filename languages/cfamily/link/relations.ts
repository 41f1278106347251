/** The edges that a definition states: bases, overrides, specialisations, and from a prototype to its definition. */
import { Space, has, isClassLike, isFunction, type Decl } from "../../facts/model.ts";
import { ancestorsOf, envOf, ownMemberOnce, selfOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { inheritance, overridden } from "../../evaluator/relations.ts";
import { isTyped, type Typed } from "../../evaluator/values.ts";
import { EXTERN_C, SPECIALIZATION, VIRTUAL } from "../vocabulary.ts";
import { definitionFor, definitionsOf, isDefinition } from "./definitions.ts";
import { hasSameSignature, withSignatureLike } from "./signatures.ts";
import { primaryOf } from "./templates.ts";

/** A method is virtual if it says so, or if one that it overrides does. */
export function overrides(cx: Linker, method: Decl, inherited: Decl, ancestor: Typed): boolean {
  if (!hasSameSignature(cx, method, inherited, envOf(cx, ancestor))) return false;
  if (has(inherited, VIRTUAL)) return true;
  const isVirtualTwin = (each: Decl): boolean => has(each, VIRTUAL) && hasSameSignature(cx, inherited, each);
  const above = ancestorsOf(cx, ancestor.decl).filter(isTyped);
  return above.some(({ decl }) =>
    withSignatureLike(cx, cx.index.members(decl, method.name), inherited).some(isVirtualTwin),
  );
}

/** The declaration in its class of a method that is defined outside it. */
function declarationOf(cx: Linker, method: Decl): Decl | undefined {
  const self = selfOf(cx, method.parent!);
  const namesakes = isTyped(self) ? ownMemberOnce(cx, self.decl, method.name, Space.Value) : undefined;
  if (namesakes?.kind !== "found") return undefined;
  const declares = (each: Decl): boolean => definitionsOf(cx, each).includes(method);
  return withSignatureLike(cx, namesakes.decls, method).find(declares) ?? namesakes.decls.find(declares);
}

/** Calls lead to definitions, so these edges join definitions too, wherever there are any. */
function overrideEdges(cx: Linker, method: Decl): Relation[] {
  const declared = method.parent!.kind === "impl" ? declarationOf(cx, method) : method;
  if (!declared || (!isDefinition(method) && definitionsOf(cx, method).length > 0)) return [];
  return overridden(cx, declared).map((base) => ({
    kind: "overrides",
    source: method,
    target: isDefinition(base) ? base : definitionFor(cx, base, method.file),
  }));
}

/** Whether an explicit `extern "C"`, or its like in another language, joins a declaration to a definition. */
export const crossesLanguages = (cx: Linker, declared: Decl, definition: Decl): boolean =>
  cx.isForeign(definition) ||
  (declared.file.language !== definition.file.language &&
    has(declared.file.language === "cpp" ? declared : definition, EXTERN_C));

function declareEdges(cx: Linker, decl: Decl): Relation[] {
  const all = definitionsOf(cx, decl);
  // A function may have a definition for each platform or program, and its prototype declares them all.
  const hasOne = isClassLike(decl) || all.some(({ file }) => file === decl.file);
  const edges: Relation[] = [];
  for (const target of hasOne ? [definitionFor(cx, decl, decl.file)] : all) {
    if (!cx.isForeign(target)) edges.push({ kind: "declare", source: decl, target });
    if (isFunction(decl) && crossesLanguages(cx, decl, target)) edges.push({ kind: "ffi_bind", source: decl, target });
  }
  return edges;
}

export function relations(cx: Linker, decl: Decl): Relation[] {
  const edges = isDefinition(decl) ? [] : declareEdges(cx, decl);
  const primary = has(decl, SPECIALIZATION) ? primaryOf(cx, decl) : undefined;
  if (primary) edges.push({ kind: "template_specialization", source: decl, target: primary });
  return edges.concat(decl.kind === "method" ? overrideEdges(cx, decl) : inheritance(cx, decl));
}
