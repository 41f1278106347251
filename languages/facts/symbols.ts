/** Turns the declarations that an extractor marked as symbols into rows, and gives them their ids. */
import { contentHash, makeId, type IdPrefix } from "../../schema/ids.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { SymbolKind, TestRole, Visibility } from "../../schema/vocabulary.ts";
import type { Lines } from "./lines.ts";
import { Flag, enclosing, has, isClassLike, isFunction, type Decl } from "./model.ts";
import { implHeader } from "./notes.ts";

/** What a symbol has beyond its declaration. An extractor may change it until the file is done. */
export interface SymbolDraft {
  readonly decl: Decl;
  /** Offsets in the text. */
  nameAt: number;
  start: number;
  end: number;
  signature: string;
  doc: string | undefined;
  decorators: readonly string[] | undefined;
  /** Default: `public` if it is exported, else `private`. */
  visibility: Visibility | undefined;
  /** What tells it from its overloads: the types of its parameters. */
  overload: string | undefined;
  /** Containers that are written in its name and not around it, as in `Foo.prototype.bar`. */
  qualifier: string | undefined;
  testRole: TestRole | undefined;
  testFramework: string | undefined;
  feature: string | undefined;
  branches: number;
}

/** The part of a family's conventions that gives columns of `symbols`. */
export interface SymbolConventions {
  /** The name of the function with which a program starts. Default: `main`. */
  readonly entryName?: string;
  /** The names of the methods that the language or its standard library calls. */
  readonly protocols: RegExp;
  /** The names of other symbols that need no reference to be in use. */
  readonly selfStanding?: RegExp;
  /** Whether a symbol needs no reference for another reason than its name. */
  isImplicitlyUsed?(decl: Decl): boolean;
  /** The names of the objects with which a function's decorators may register it. */
  registrars?(fn: SymbolDraft): string[];
  /** Whether a method that lacks `Flag.Property` is an accessor all the same. */
  isAccessor?(method: SymbolDraft): boolean;
  /** The word by which templates and other languages know a method, where that is not its name. */
  propertyName?(method: SymbolDraft): string | undefined;
}

export interface FileContext {
  readonly text: string;
  readonly lines: Lines;
  readonly separator: string;
  readonly family: string;
  readonly moduleId: string;
  readonly conventions: SymbolConventions;
  readonly declaresAccessApart?: boolean;
}

const MEMBER_KINDS: readonly string[] = ["method", "constructor", "field"];

function prefixOf(decl: Decl): IdPrefix {
  if (isFunction(decl) || decl.kind === "macro") return "fn";
  return isClassLike(decl) || decl.kind === "type" || decl.kind === "namespace" ? "cls" : "var";
}

/** Only namespaces, types and object literals lie between an exported symbol and its file, and each is exported. */
function isExported(decl: Decl): boolean {
  const hides = (scope: Decl): boolean =>
    isFunction(scope) || scope.kind === "block" || (scope.id !== undefined && !has(scope, Flag.Exported));
  return has(decl, Flag.Exported) && !enclosing(decl.parent, hides);
}

export function symbolRows(
  drafts: readonly SymbolDraft[],
  { text, lines, separator, family, moduleId, conventions, declaresAccessApart = false }: FileContext,
): SymbolRow[] {
  const rows = new Map<Decl, SymbolRow>();
  const ordinals = new Map<string, number>();
  // The names of one declaration share its text, which may be long.
  let hashed = { start: -1, end: -1, hash: "" };
  const hashOf = ({ start, end }: SymbolDraft): string => {
    if (start !== hashed.start || end !== hashed.end)
      hashed = { start, end, hash: contentHash(text.slice(start, end)) };
    return hashed.hash;
  };
  const join = (outer: string | undefined, inner: string | undefined): string =>
    outer && inner ? outer + separator + inner : outer || inner || "";

  for (const draft of drafts) {
    const { decl } = draft;
    const parent = rows.get(enclosing(decl.parent, (scope) => scope.id !== undefined)!);
    const impl = decl.parent?.kind === "impl" ? decl.parent : undefined;
    const isMethod = decl.kind === "method";
    const isEntry = isFunction(decl) && decl.name === (conventions.entryName ?? "main");
    const ownName = join(draft.qualifier ?? impl?.name, decl.name);
    const identity = [
      parent?.id ?? decl.file.path,
      impl && implHeader.of(impl),
      ownName,
      decl.kind,
      draft.overload,
    ].join("\0");
    const ordinal = ordinals.get(identity) ?? 0;
    ordinals.set(identity, ordinal + 1);
    decl.id = makeId(prefixOf(decl), `${identity}\0${ordinal}`);
    rows.set(decl, {
      id: decl.id,
      name: decl.name,
      qualified_name: join(parent?.qualified_name, ownName),
      kind: decl.kind as SymbolKind,
      path: decl.file.path,
      line: lines.lineAt(draft.nameAt),
      start_line: lines.lineAt(draft.start),
      end_line: lines.lineAt(Math.max(draft.start, draft.end - 1)),
      parent_id: parent?.id ?? null,
      module_id: moduleId,
      signature: draft.signature,
      doc: draft.doc || null,
      is_exported: isExported(decl),
      is_test: enclosing(decl, (scope) => has(scope, Flag.Test)) !== undefined,
      complexity: isFunction(decl) ? draft.branches + 1 : 0,
      hash: hashOf(draft),
      language: decl.file.language,
      visibility: draft.visibility ?? (has(decl, Flag.Exported) ? "public" : "private"),
      decorators: draft.decorators?.join("\n") || null,
      is_declaration: has(decl, Flag.Declaration),
      test_role: draft.testRole ?? null,
      test_framework: draft.testFramework ?? null,
      feature: draft.feature ?? parent?.feature ?? null,
      is_accessor: isMethod && (has(decl, Flag.Property) || (conventions.isAccessor?.(draft) ?? false)),
      is_entry_point: isEntry,
      is_implicitly_used:
        isEntry ||
        conventions.isImplicitlyUsed?.(decl) ||
        ((isMethod ? conventions.protocols : conventions.selfStanding)?.test(decl.name) ?? false),
      is_out_of_line: declaresAccessApart && impl !== undefined && MEMBER_KINDS.includes(decl.kind),
      property_name: (isMethod && conventions.propertyName?.(draft)) || null,
      registrars: (decl.kind === "function" && conventions.registrars?.(draft).join()) || null,
      family,
    });
  }
  adoptOutsideMembers(drafts, rows, separator);
  return [...rows.values()];
}

/** A member that is written outside its type has that type as its parent, if the type is in the same file. */
function adoptOutsideMembers(
  drafts: readonly SymbolDraft[],
  rows: ReadonlyMap<Decl, SymbolRow>,
  separator: string,
): void {
  const outside = drafts.filter(({ decl, qualifier }) => qualifier ?? decl.parent?.kind === "impl");
  if (outside.length === 0) return;
  const owners = new Map<string, SymbolRow>();
  for (const row of rows.values()) {
    if (owners.get(row.qualified_name)?.is_declaration !== false) owners.set(row.qualified_name, row);
  }
  for (const { decl } of outside) {
    const row = rows.get(decl)!;
    const owner = owners.get(row.qualified_name.slice(0, -(row.name.length + separator.length)));
    if (owner) row.parent_id = owner.id;
  }
}
