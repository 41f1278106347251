import { Flag, Space, has, isClassLike, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { expectedOf, lookUp, typeFrom } from "../../evaluator/evaluate.ts";
import { ancestorsOf, memberAmong, memberOf, selfOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { overridden } from "../../evaluator/relations.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { isTyped, type Meaning } from "../../evaluator/values.ts";
import { fulfilled } from "../../common/structural.ts";
import { interfaces, isDeclarationFile, opOf } from "../vocabulary.ts";
import { describedBy } from "./described.ts";
import { implementationOf } from "./signatures.ts";

/** A base that is an alias counts as the alias, unless it is another name for a class or an interface. */
function baseTypes(cx: Linker, base: Expr): Decl[] {
  const type = typeFrom(cx, base);
  return (type?.kind === "union" ? type.items : [type])
    .filter(isTyped)
    .map(({ decl }) => (decl.kind === "object" && decl.parent!.kind === "type" ? decl.parent! : decl));
}

/** The member that a method fills in: of the type that its object literal must have, or of a base that has it as a field. */
function filledIn(cx: Linker, method: Decl): Meaning {
  const owner = method.parent!;
  if (owner.kind === "object") return memberOf(cx, expectedOf(cx, owner), method.name, Space.Value);
  if (isClassLike(owner)) return memberAmong(cx, ancestorsOf(cx, owner), selfOf(cx, owner), method.name, method.spaces);
  return method.context?.kind === "member" ? lookUp(cx, method.context) : undefined;
}

function overrides(cx: Linker, method: Decl): Decl[] {
  const methods = overridden(cx, method);
  const filled = methods.length > 0 ? undefined : symbolOf(filledIn(cx, method));
  return filled && (isFunction(filled) || filled.kind === "field") ? [filled] : methods;
}

function definitionOf(cx: Linker, decl: Decl): Decl | undefined {
  if (isDeclarationFile(decl.file.path)) return describedBy(cx, decl);
  return has(decl, Flag.Declaration) || decl.kind === "class" ? implementationOf(cx, decl) : undefined;
}

export function relations(cx: Linker, source: Decl): Relation[] {
  const target = definitionOf(cx, source);
  if (target && target !== source) return [{ kind: "declare", source, target }, ...inheritance(cx, source)];
  // A class that names one of its interfaces is taken to name all.
  const isSilent = source.kind === "class" && source.bases.every((base) => opOf(base)?.name !== "implements");
  return isSilent ? [...inheritance(cx, source), ...fulfilled(cx, source, interfaces)] : inheritance(cx, source);
}

function inheritance(cx: Linker, source: Decl): Relation[] {
  if (source.kind === "method" && source.bases.length === 0)
    return overrides(cx, source).map((target) => ({ kind: "overrides", source, target }));
  return source.bases.flatMap((base) =>
    baseTypes(cx, base).map((target): Relation => ({
      kind: opOf(base)?.name === "implements" ? "implements" : "extends",
      source,
      target,
    })),
  );
}
