/** What a module exports. */
import { NONE, Space, has, type Decl } from "../../facts/model.ts";
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import { memberOf, ownMemberOf } from "../../evaluator/members.ts";
import { Table } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, firstOf, isTyped, staticOf, unionOf, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { NAMED_EXPORTS, STAR_EXPORT, WHOLE_EXPORT, exportName } from "../vocabulary.ts";

/** What a module passes on the members of: its `module.exports`, and each module of an `export *`. */
function sourcesOf(cx: Linker, module: Decl): readonly Maybe[] {
  const sources = cx.memo.cached(module, "sources", () => {
    const whole = valueOf(cx, ownMemberOf(cx, module, WHOLE_EXPORT, Space.Any));
    const stars = cx.index.members(module, STAR_EXPORT).map((star) => evaluate(cx, star.values[0]));
    return whole ? [whole, ...stars] : stars;
  });
  return sources ?? NONE;
}

function searchExports(cx: Linker, module: Decl, name: string, key: string, space: number): Meaning {
  // Modules may re-export each other. That is no error, so it is walked here and not left to the memo's rule on cycles.
  const visited = new Set<Decl>();
  const search = (scope: Decl): Meaning => {
    visited.add(scope);
    const own =
      ownMemberOf(cx, scope, key, space) ??
      (scope.kind === "namespace" ? ownMemberOf(cx, scope, name, space) : undefined);
    return own ?? firstOf(sourcesOf(cx, scope), searchSource);
  };
  const searchSource = (source: Maybe): Meaning => {
    if (isTyped(source) && source.decl.kind === "file")
      return visited.has(source.decl) ? undefined : search(source.decl);
    return source?.kind === "external" ? undefined : memberOf(cx, source, name, space);
  };
  const isOutside = (source: Maybe): boolean => source?.kind === "external";
  return search(module) ?? memberOf(cx, sourcesOf(cx, module).find(isOutside), name, space);
}

/** What a module exports under a name: by itself, through `export *`, or as a member of `module.exports`. */
export function exportedAs(cx: Linker, module: Decl, name: string, space: number): Meaning {
  const key = exportName(name);
  return cx.memo.cachedIn(module, Table.Module | space, key, () => {
    // Where nothing is exported as `default`, the default import of a CommonJS module is the whole of it.
    if (name === "default") return ownMemberOf(cx, module, key, space) ?? wholeExport(cx, module, space);
    const exported = searchExports(cx, module, name, key, space);
    return exported ?? (module.file.isPrelude ? external(`${module.name}.${name}`) : undefined);
  });
}

/** What `require` gives: the value of `module.exports`, or the module itself. */
export function wholeExport(cx: Linker, module: Decl, space: number): Meaning {
  const whole = ownMemberOf(cx, module, WHOLE_EXPORT, space);
  if (!whole || !has(module, NAMED_EXPORTS)) return whole ?? staticOf(module);
  const value = valueOf(cx, whole);
  // A function or class must stay itself, to be called. `addedToExport` finds the module's other exports from there.
  const isCalled = value?.kind === "function" || (value?.kind === "static" && value.decl.kind === "class");
  return isCalled ? whole : unionOf([staticOf(module), value]);
}

/** What `module.exports.name = …` adds to the function or class that is `module.exports`. */
export function addedToExport(cx: Linker, decl: Decl, name: string, space: number): Meaning {
  const { root } = decl.file;
  if (cx.index.members(root, exportName(name)).length === 0) return undefined;
  const whole = valueOf(cx, ownMemberOf(cx, root, WHOLE_EXPORT, Space.Value));
  const exported = whole?.kind === "function" ? whole.decls[0] : isTyped(whole) ? whole.decl : undefined;
  return exported === decl ? ownMemberOf(cx, root, exportName(name), space) : undefined;
}
