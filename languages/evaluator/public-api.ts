/** One file's share of the public API: what each of its scopes offers, and which types its signatures need. */
import { Flag, NONE, Space, addTo, enclosing, has, isClassLike, isFunction, isModule } from "../facts/model.ts";
import type { DecodedBodies } from "../facts/decode.ts";
import type { Decl, Expr, Outline } from "../facts/model.ts";
import { operandsOf } from "../facts/expr.ts";
import { computedAs } from "../facts/notes.ts";
import { ASIDE_FOLDER } from "../../schema/folders.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";
import { lookUp, typeFrom } from "./evaluate.ts";
import { follow } from "./names.ts";
import type { Linker, OwnFile, PublicApi } from "./policy.ts";
import { isTyped, type Meaning } from "./values.ts";

/** Whether a folder, by the custom of every language, holds code that comes with a package but is no part of it. */
export const isAside = (folder: string): boolean => ASIDE_FOLDER.test(`${folder}/`);

/** The exported members of a module, type or impl. What is written inside a function or a value is its own affair. */
export const exportedChildren = (_cx: Linker, scope: Decl, own: OwnFile): Decl[] =>
  isModule(scope) || isClassLike(scope) || scope.kind === "impl"
    ? own.childrenOf(scope).filter((child) => child.id !== undefined && has(child, Flag.Exported))
    : [];

export function declarationsOf(meaning: Meaning): readonly Decl[] {
  if (meaning?.kind === "found" || meaning?.kind === "function") return meaning.decls;
  if (meaning?.kind === "union") return meaning.items.flatMap(declarationsOf);
  return isTyped(meaning) ? [meaning.decl] : NONE;
}

/** What an import stands for; any other declaration stands for itself. */
export const throughImport = (cx: Linker, decl: Decl, space: number = Space.Any): readonly Decl[] =>
  decl.kind === "import" ? declarationsOf(follow(cx, decl, space)) : [decl];

/** The exported function or class that a variable is just another name for. */
export function aliasedBy(cx: Linker, { values: [value] }: Decl): Decl[] {
  if (value?.kind !== "name" && value?.kind !== "member") return [];
  return declarationsOf(lookUp(cx, value)).filter(
    (decl) => (decl.kind === "function" || decl.kind === "class") && has(decl, Flag.Exported),
  );
}

/** The declarations that are named or written in a type. */
function partsOfType(cx: Linker, type: Expr | undefined): readonly Decl[] {
  if (!type || type.kind === "call") return NONE;
  if (type.kind === "name" || type.kind === "member" || type.kind === "decl") return declarationsOf(lookUp(cx, type));
  return operandsOf(type).flatMap((operand) => partsOfType(cx, operand));
}

/** A type that is computed from others has them as its values; a function may be annotated as a whole. */
const typesInSignature = (decl: Decl): (Expr | undefined)[] => [
  decl.type,
  ...decl.bases,
  isFunction(decl) && decl.context?.kind === "instance" ? decl.context : undefined,
  ...(decl.kind === "type" || computedAs.of(decl) ? decl.values : NONE),
  ...[...decl.params, ...decl.typeParams].flatMap(({ type, bases }) => [type, ...bases]),
];

function ownFileOf({ definitions, imports }: DecodedBodies): OwnFile {
  const children = new Map<Decl, Decl[]>();
  const placed = new Set<Decl>();
  for (const definition of definitions) {
    for (let decl = definition.decl; decl.parent && !placed.has(decl); decl = decl.parent) {
      placed.add(decl);
      addTo(children, decl.parent, decl);
    }
  }
  const symbols = definitions.map(({ decl }) => decl).filter(({ id }) => id !== undefined);
  return { childrenOf: (scope) => children.get(scope) ?? NONE, symbols, imports };
}

const nodeOf = (decl: Decl): string | undefined => (decl.kind === "file" ? decl.file.path : decl.id);

const isShipped = (decl: Decl): boolean => !decl.file.isPrelude && !enclosing(decl, (scope) => has(scope, Flag.Test));

type Link = Pick<ApiLinkRow, "target" | "is_support">;

/** Where a scope leads. What has no name, such as an object literal or a function type, is a part of its holder. */
function linksFrom(cx: Linker, rules: PublicApi, start: Decl, own: OwnFile): Link[] {
  const links = new Map<string, Link>();
  const scopes = new Set([start]);
  const reach = (decl: Decl, is_support: boolean): void => {
    if (!isShipped(decl) || cx.isForeign(decl)) return;
    const target = nodeOf(decl);
    if (target === undefined) scopes.add(decl);
    else if (!is_support || !(isModule(decl) || links.has(target))) links.set(target, { target, is_support });
  };
  for (const scope of scopes) {
    for (const decl of (rules.offers ?? exportedChildren)(cx, scope, own)) reach(decl, false);
    for (const decl of typesInSignature(scope).flatMap((type) => partsOfType(cx, type)))
      if (rules.sees?.(cx, start.file, decl) ?? true) reach(decl, true);
  }
  return [...links.values()];
}

/** An impl can be used only by someone who can name all that its head names. Undefined if that is not known. */
function sourcesOfImpl(cx: Linker, impl: Decl): string[] | undefined {
  if (!typeFrom(cx, impl.type)) return undefined;
  const named = [impl.type, ...impl.bases].flatMap((type) => partsOfType(cx, type)).filter(isNamedType);
  return named.length > 0 ? [...new Set(named.map(({ id }) => id!))] : undefined;
}

const isNamedType = (decl: Decl): boolean => decl.id !== undefined && !decl.file.isPrelude && !isFunction(decl);

export function apiLinkRows(cx: Linker, file: Outline, bodies: DecodedBodies): ApiLinkRow[] {
  const rules = cx.policy.publicApi;
  if (!rules || !isShipped(file.root)) return [];
  const { path } = file;
  const own = ownFileOf(bodies);
  const rowsFrom = (scope: Decl): ApiLinkRow[] => {
    const links = linksFrom(cx, rules, scope, own);
    const sources = links.length > 0 && scope.kind === "impl" ? sourcesOfImpl(cx, scope) : [nodeOf(scope)!];
    return sources ? links.map((link) => ({ path, sources, ...link })) : [];
  };
  const entries = [...(rules.isEntry(cx, file) ? [file.root] : []), ...(rules.globals?.(cx, file, own) ?? NONE)];
  const impls = own.symbols.flatMap(({ parent }) => (parent!.kind === "impl" ? parent! : []));
  return [
    ...entries.filter(isShipped).map((decl) => ({ path, sources: [], target: nodeOf(decl)!, is_support: false })),
    ...[file.root, ...own.symbols, ...new Set(impls)]
      .filter(isShipped)
      .flatMap((scope) => cx.memo.guarded(() => rowsFrom(scope)) ?? []),
  ];
}
