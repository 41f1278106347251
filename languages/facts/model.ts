/** What parsing records about one file, in terms that belong to no language. docs/languages.md is the guide. */
import type { RefKind, SymbolKind } from "../../schema/vocabulary.ts";
import type { Expr } from "./expr-kinds.ts";
import { membersKey } from "./keys.ts";

export * from "./expr-kinds.ts";

/** One name may mean different things in different spaces. A declaration is in one or more; a look-up asks for some. */
export const Space = {
  Value: 1,
  Type: 2,
  /** For a language whose methods and variables do not hide one another, or whose tags (`struct x`) stand apart. */
  Other: 4,
  Macro: 8,
  /** For a language in which a namespace and a type may have one name. */
  Namespace: 16,
  Any: 31,
} as const;

export const Flag = {
  /** Visible to other modules. */
  Exported: 1 << 0,
  Static: 1 << 1,
  Async: 1 << 2,
  /** A method that is read like a field. */
  Property: 1 << 3,
  /** A prototype or overload signature, whose definition is elsewhere. */
  Declaration: 1 << 4,
  Abstract: 1 << 5,
  Private: 1 << 6,
  /** A parameter that a call may leave out. */
  Optional: 1 << 7,
  /** A parameter that takes all remaining arguments; its `type` is that of each. */
  Rest: 1 << 8,
  /** A first parameter that the receiver fills when the function is called on an instance. */
  Receiver: 1 << 9,
  /** A scope whose members the code inside it can name without a receiver. Files and namespaces always are. */
  Lexical: 1 << 10,
  /** A scope whose locals are hidden from the scopes nested in it. */
  Shallow: 1 << 11,
  /** A local that is visible before its declaration. */
  Hoisted: 1 << 12,
  /** Test code. Everything inside is too. */
  Test: 1 << 13,
} as const;

const FLAG_BITS = 32;

/** Hands out the bits that `Flag` leaves, one at each call. A family calls this once, for its own flags. */
export function ownFlags(): () => number {
  let bit = Object.keys(Flag).length;
  return () => {
    if (bit === FLAG_BITS) throw new Error("A family has used all its flags; keep the fact in a `note` instead.");
    return 1 << bit++;
  };
}

export const HELPER_KINDS = [
  "file",
  "block",
  /** A function without a name, or a function type. */
  "lambda",
  /** An object literal, or a type without a name. */
  "object",
  /** Members that are added to the type named by `type`, from outside its declaration. */
  "impl",
  "parameter",
  "local",
  "type_parameter",
  /** Another name for `values[0]`. One that is named `*` brings in all the members of that. */
  "import",
] as const;

export type DeclKind = SymbolKind | (typeof HELPER_KINDS)[number];

export const WILDCARD = "*";

/** The first `memo` of a declaration or expression that is in no outline, so that no other file will ask about it. */
export const IN_BODIES = null;

/** Something on which the linker keeps what it has worked out. Only `evaluator/memo.ts` looks inside. */
export interface MemoOwner {
  memo: object | typeof IN_BODIES | undefined;
}

export type NoteValue = string | number | boolean | readonly string[] | undefined;

/** Anything that is declared or that opens a scope. It holds no position. */
export interface Decl extends MemoOwner {
  kind: DeclKind;
  name: string;
  readonly file: Outline;
  parent: Decl | undefined;
  /** Set if it is a row of `symbols`. */
  id: string | undefined;
  flags: number;
  spaces: number;
  /** What only its family knows of it. Read and written through `note`. */
  notes: Record<string, NoteValue> | undefined;
  /** A variable's declared type, a function's return type, an alias's or impl's type, a type parameter's default. */
  type: Expr | undefined;
  /**
   * For a lambda or object: an expression of the type that its surroundings expect. For a local that stands in for a
   * variable of a module, from one assignment to the next: that variable. For a method that a tool generates: the
   * symbol that it is made from.
   */
  context: Expr | undefined;
  /** What is assigned to a variable, or returned from a function. It has the type of any of them. */
  values: readonly Expr[];
  /** With a declared `type`, no `values` are kept. These are those of them that a framework may want to read. */
  initials: readonly Expr[];
  /** Decorators, annotations or attributes, the outermost first: each a name, or a call of one. */
  decorators: readonly Expr[];
  /** A type's bases, a type parameter's bounds, an impl's trait. */
  bases: readonly Expr[];
  params: readonly Decl[];
  typeParams: readonly Decl[];
  /** While linking, read these through the index only, so that the read is recorded. */
  members: Map<string, Decl[]> | undefined;
  /** Its number in the stored facts of its file, where those of the outline come first; 0 until it has one. */
  place: number;
}

/**
 * What other files can see of a file: its declarations, their types, and the expressions from which undeclared types
 * are inferred. Everything else, such as the calls in a function, is in its `Bodies`.
 *
 * The split is what keeps a refresh small. An outline holds no positions and no statements, so most edits leave it as
 * it was, and then no other file need be linked again. Of `def total(): log("x"); return Sum()`, the outline has the
 * function and that it returns `Sum()`. The call of `log` is in the bodies alone.
 */
export interface Outline {
  readonly path: string;
  readonly language: string;
  /** The stubs of a standard library. What they declare is `external`. */
  readonly isPrelude: boolean;
  /** What the linker records when it reads a member. */
  readonly membersKey: number;
  root: Decl;
  /** Declarations that other files find by a key, without knowing this file. */
  readonly published: Map<string, Decl[]>;
}

export interface Use {
  /** `callback` stands for a value that is passed on or stored; it is one if it turns out to be a function. */
  kind: RefKind;
  /** For a call, the whole call. */
  expr: Expr;
  readonly name: string;
  /** The enclosing symbol. */
  readonly source: Decl | undefined;
}

/** A use as the linker reads it. */
export interface Reference extends Use {
  readonly line: number;
  readonly col: number;
}

/** A use as it is recorded. Many turn out to be of locals, and never need a line. */
export interface RecordedUse extends Use {
  readonly offset: number;
}

export interface Import {
  readonly line: number;
  readonly col: number;
  readonly specifier: string;
  readonly name: string | null;
  readonly alias: string | null;
  readonly isReexport: boolean;
  /** Whether its syntax or its place says that it never runs. */
  readonly isTypeOnly: boolean;
  readonly isDeferred: boolean;
  /** The spaces in which the file uses the name, where a compiler drops imports by that. Else `Space.Any`. */
  readonly usedIn: number;
  readonly feature: string | null;
  readonly module: Expr;
  /** What is imported, if that is not the module itself. */
  readonly target: Expr | undefined;
}

/** A value that is put somewhere after that was declared: into a variable, a member, or the `element` of a container. */
export interface Store {
  readonly target: Expr;
  readonly value: Expr;
}

/** What only the linking of the file itself needs. */
export interface Bodies {
  /** The symbols and impls, for their relations. */
  readonly definitions: { readonly decl: Decl; readonly line: number }[];
  readonly imports: Import[];
  readonly stores: Store[];
  /** For each function without a name that refers to anything: the lines of its first and last reference. */
  readonly spans: { readonly decl: Decl; readonly line: number; readonly endLine: number }[];
  readonly references: RecordedUse[];
}

/** It is cut from a list of objects, or V8 would take it for one of integers, and code that reads lists would meet two kinds. */
export const NONE = [{}].slice(1) as unknown as readonly never[];

export function newDecl(kind: DeclKind, name: string, file: Outline, parent: Decl | undefined): Decl {
  return {
    kind,
    name,
    file,
    parent,
    id: undefined,
    flags: 0,
    spaces: Space.Any,
    notes: undefined,
    type: undefined,
    context: undefined,
    values: NONE,
    initials: NONE,
    decorators: NONE,
    bases: NONE,
    params: NONE,
    typeParams: NONE,
    members: undefined,
    place: 0,
    memo: undefined,
  };
}

export const PRELUDE_FOLDER = "<std>/";

export function newOutline(path: string, language: string): Outline {
  const isPrelude = path.startsWith(PRELUDE_FOLDER);
  const outline = { path, language, isPrelude, membersKey: membersKey(path), published: new Map() } as Outline;
  outline.root = newDecl("file", "", outline, undefined);
  return outline;
}

export function addTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

/** Makes a declaration a member of a scope, under its own name or another. */
export function addMember(scope: Decl, decl: Decl, name: string = decl.name): void {
  addTo((scope.members ??= new Map<string, Decl[]>()), name, decl);
}

export const has = (decl: Decl, flag: number): boolean => (decl.flags & flag) !== 0;

export const isFunction = ({ kind }: Decl): boolean =>
  kind === "function" || kind === "method" || kind === "constructor" || kind === "lambda";

/** Whether it declares a type with members of its own. */
export const isClassLike = ({ kind }: Decl): boolean =>
  kind === "class" || kind === "interface" || kind === "struct" || kind === "enum" || kind === "trait";

/** Whether the functions that are written in it are methods. */
export const isTypeBody = (decl: Decl): boolean => isClassLike(decl) || decl.kind === "object" || decl.kind === "impl";

/** The variable that a local stands in for, or the symbol that a method is generated from; any other declaration is itself. */
export const standsFor = (decl: Decl): Decl =>
  (decl.kind === "local" || decl.kind === "method") && decl.context?.kind === "decl" ? decl.context.decl : decl;

export const isLocal = ({ kind }: Decl): boolean => kind === "local" || kind === "parameter";

export const isModule = ({ kind }: Decl): boolean => kind === "file" || kind === "namespace";

/** The nearest scope, from this one outward, that passes a test. */
export function enclosing(scope: Decl | undefined, test: (decl: Decl) => boolean): Decl | undefined {
  while (scope && !test(scope)) scope = scope.parent;
  return scope;
}
