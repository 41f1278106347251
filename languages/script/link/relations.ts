import { Flag, Space, has, isClassLike, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { expectedOf, lookUp, typeFrom } from "../../evaluator/evaluate.ts";
import { ancestorsOf, memberAmong, memberOf, ownMemberOf, selfOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { overridden } from "../../evaluator/relations.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { isTyped, type Meaning } from "../../evaluator/values.ts";
import { isDeclarationFile, opOf } from "../vocabulary.ts";
import { exportedAs } from "./exports.ts";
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

/** The JavaScript that a function or class of a `.d.ts` file describes, in the file beside it. */
function describedBy(cx: Linker, decl: Decl): Decl | undefined {
  const { path } = decl.file;
  const owner = decl.parent!;
  if (owner.kind === "class") {
    const type = describedBy(cx, owner);
    return type && symbolOf(ownMemberOf(cx, type, decl.name, decl.spaces));
  }
  const code = cx.index.file(path.replace(/\.d\.([cm]?)ts$/i, ".$1js"));
  if (!code || owner.kind !== "file") return undefined;
  const isWhole = symbolOf(exportedAs(cx, owner, "default", Space.Value))?.name === decl.name;
  return symbolOf(exportedAs(cx, code, isWhole ? "default" : decl.name, Space.Value));
}

function definitionOf(cx: Linker, decl: Decl): Decl | undefined {
  if (!has(decl, Flag.Declaration) && decl.kind !== "class") return undefined;
  return isDeclarationFile(decl.file.path) ? describedBy(cx, decl) : implementationOf(cx, decl);
}

export function relations(cx: Linker, source: Decl): Relation[] {
  const target = definitionOf(cx, source);
  return target ? [{ kind: "declare", source, target }, ...inheritance(cx, source)] : inheritance(cx, source);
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
