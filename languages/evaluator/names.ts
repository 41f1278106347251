/** Looks a name up through scopes, imports and wildcard imports. */
import { isOpen } from "../facts/locals.ts";
import { Space, WILDCARD, isClassLike, isModule, type Decl, type MemoOwner } from "../facts/model.ts";
import { lookUp, valueOf } from "./evaluate.ts";
import { inheritedMember, ownMemberOf, selfOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { firstOf, found, isTyped, type Meaning } from "./values.ts";

/** The tables of an owner in which look-ups are memoised by name. A space is added to each. */
export const Table = { Name: 0x100, Module: 0x200, Inherited: 0x300, Imported: 0x400, Rules: 0x500 } as const;

export const lookUpName = (cx: Linker, scope: Decl, name: string, space: number): Meaning =>
  cx.memo.derivedIn(scope, Table.Name | space, name, nameByPolicy, cx);

const nameByPolicy = (cx: Linker, scope: Decl, table: number, name: string): Meaning =>
  (cx.policy.name ?? nameInScopes)(cx, scope, name, table & Space.Any);

/** Tries each scope from the innermost outward, then the language's global names. */
export function nameInScopes(cx: Linker, start: Decl, name: string, space: number): Meaning {
  for (let scope: Decl | undefined = start; scope; scope = scope.parent) {
    const meaning = isOpen(scope) ? nameInScope(cx, scope, name, space) : undefined;
    if (meaning) return meaning;
  }
  return cx.policy.global ? cx.policy.global(cx, start.file, name, space) : builtin(cx, name, space);
}

/** What one scope offers under a name: a type's members, inherited ones too, or a module's. */
export function nameInScope(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  if (!isClassLike(scope) && scope.kind !== "object" && scope.kind !== "impl")
    return moduleMember(cx, scope, name, space);
  const self = selfOf(cx, scope);
  return isTyped(self) ? inheritedMember(cx, self, name, space) : undefined;
}

/** What the prelude declares under a name. */
export const builtin = (cx: Linker, name: string, space: number = Space.Any): Meaning =>
  cx.memo.derivedIn(cx.project, Table.Name | space, name, inPrelude, cx);

function inPrelude(cx: Linker, _project: MemoOwner, table: number, name: string): Meaning {
  const prelude = cx.preludePath === undefined ? undefined : cx.index.file(cx.preludePath);
  return prelude && declaredIn(cx, prelude, name, table & Space.Any);
}

/** What an import stands for. */
export const follow = (cx: Linker, alias: Decl, space: number): Meaning =>
  alias.values[0] && cx.memo.derived(alias, space, aliased, cx);

const aliased = (cx: Linker, alias: Decl, space: number): Meaning => lookUp(cx.homeOf(alias), alias.values[0]!, space);

export const declaredIn = (cx: Linker, scope: Decl, name: string, space: number): Meaning =>
  meaningOf(cx, cx.index.members(scope, name), space);

/** Among namesakes, declarations come before imports, and an import from the project before one from outside. */
export function meaningOf(cx: Linker, namesakes: readonly Decl[], space: number): Meaning {
  if (namesakes.length === 0) return undefined;
  const isDeclared = (decl: Decl): boolean => decl.kind !== "import" && (decl.spaces & space) !== 0;
  // The result is kept, and a filtered list has room for seventeen.
  const declared = namesakes.every(isDeclared) ? namesakes : namesakes.filter(isDeclared);
  if (declared.length > 0) return found(declared);
  let outside: Meaning;
  for (const alias of namesakes) {
    const meaning = alias.spaces & space ? follow(cx, alias, space) : undefined;
    if (meaning && meaning.kind !== "external") return meaning;
    outside ??= meaning;
  }
  return outside;
}

/** A module's own member, or else one that its wildcard imports bring in. */
export const moduleMember = (user: Linker, module: Decl, name: string, space: number): Meaning =>
  user.memo.derivedIn(module, Table.Module | space, name, searchModule, user);

function searchModule(user: Linker, module: Decl, table: number, name: string): Meaning {
  const cx = user.homeOf(module);
  const space = table & Space.Any;
  // Modules may import each other's all. That is no error, so it is walked here and not left to the memo's rule on cycles.
  const search = (scope: Decl, visited: Decl[]): Meaning =>
    ownMemberOf(cx, scope, name, space) ??
    firstOf(cx.index.members(scope, WILDCARD), (wildcard) => {
      const source = wildcard.spaces & space ? valueOf(cx, follow(cx, wildcard, Space.Any)) : undefined;
      if (source?.kind === "package") return cx.policy.member?.(cx, source, name, space);
      if (!isTyped(source) || visited.includes(source.decl)) return undefined;
      if (cx.policy.wildcardTakes?.(cx, wildcard, source.decl, name) === false) return undefined;
      visited.push(source.decl);
      return isModule(source.decl) ? search(source.decl, visited) : inheritedMember(cx, source, name, space);
    });
  return search(module, [module]);
}
