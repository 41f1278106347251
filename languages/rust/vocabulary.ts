/** What Rust's extractor and policy agree on: operations, flags, notes, published keys and the names of stand-in types. */
import type { Held } from "../common/function-values.ts";
import { baseNameOf, folderOf } from "../facts/keys.ts";
import { NONE, Space, ownFlags, type Decl, type Expr, type MemberExpr } from "../facts/model.ts";
import { fromFolder } from "../evaluator/paths.ts";
import * as E from "../facts/expr.ts";
import { note } from "../facts/notes.ts";

/** The operations that take one value and give another. */
export type Unary = "try" | "ready" | "await" | "unwrap pointer" | "deref" | "signature" | "defaults";

/** What an operator gives, by the trait that overloads it. For `Index`, `isRange` tells a slice from an element. */
export type Operator = { name: "operator"; trait: string; left: Expr; right: Expr | undefined; isRange?: boolean };

export type Op =
  | Held
  | { name: Unary; operand: Expr }
  | Operator
  /** The `From::from` that `value.into()` runs to give a `wanted`, or that `value?` runs on its error. */
  | { name: "conversion" | "error conversion"; value: Expr; wanted: Expr }
  /** The callee of `receiver.name(…)`. Which method is meant depends on the traits in `scope`. */
  | { name: "method"; callee: MemberExpr; scope: Decl }
  /** The callee of `a::name(…)`. For a trait, the first argument or the expected result may tell whose `name` it is. */
  | { name: "associated"; callee: MemberExpr; first: Expr; expected: Expr; scope: Decl }
  /** What an import stands for, and the module or enum that it takes that from. */
  | { name: "import" | "import source"; alias: Decl }
  /** A field of the struct or variant that `shape` names, with the type arguments that `value` has. */
  | { name: "field of"; shape: Expr; field: string; value: Expr }
  /** The value of a macro for its first argument, and the place of that argument in one of its rules. */
  | { name: "macro"; macro: Expr; argument: Expr }
  | { name: "macro argument" }
  /** `Self::Name`, which the impl itself may declare. */
  | { name: "own type"; member: MemberExpr; owner: Decl }
  /** `<type as trait>`. */
  | { name: "as"; type: Expr; trait: Expr }
  /** The value of whichever branch is taken. */
  | { name: "either"; branches: readonly Expr[] }
  /** Among the values of a collection that began empty: what was put into it. */
  | { name: "holding"; items: readonly Expr[] };

export const { op, opOf } = E.operations<Op>();

const flag = ownFlags();
/** `pub(crate)` and the like. Only plain `pub` is `Flag.Exported`. */
export const RESTRICTED = flag();
/** The `import` that `mod name;` declares. */
export const MODULE_FILE = flag();
/** An impl for a reference, which the linker does not tell from its referent. */
export const FOR_REFERENCE = flag();
/** A receiver with a written type, such as `self: Pin<&mut Self>`. */
export const WRAPPED = flag();
/** A method that passes the call on to one of the same name on the same receiver. */
export const DELEGATES = flag();
/** Its scope declares the name more than once, mostly for different configurations. */
export const HAS_NAMESAKES = flag();
/** An impl of a trait that one type may have several times, such as `From<A>` and `From<B>`. */
export const OVERLOADABLE = flag();
/** An impl of `Deref`. */
export const DEREF = flag();
/** A flag for each of the builds of `cfg.ts`, which a declaration has if that build leaves it out. */
export const absenceFlags = (builds: number): number[] => Array.from({ length: builds }, flag);

/** Of an import: the path that it uses. */
export const usedPath = note<string>("use", "");
/** Of a module: its `#[path]`. */
export const pathAttribute = note<string>("path", "");
/** Of a declaration in an `extern` block: its name in C. */
export const linkName = note<string>("link", "");
/** Of a macro that puts a `cfg` on what it is given: the builds that keep that. */
export const givenBuilds = note<number | undefined>("builds", undefined);
/** Of an item: the macros that it is written inside. */
export const wrappingMacros = note<readonly string[]>("macros", NONE);

/** Fields and methods do not hide one another. */
export const FIELD = Space.Other;

/** A scope lists under this the imports that may bring a trait in without its name. */
export const RENAMED = "_";

/** The type `_`. */
export const HOLE = "_";
/** Begins the name of the stand-in for `T::Item`, whose one argument is `T`. */
export const PROJECTION = "::";
/** Begins the name of the stand-in for `Item = T` among a trait's arguments. */
export const BINDING = "=";
export const TUPLE = "()";
export const INTEGER = "{integer}";

/** The impls for the types of a name, and the other names that such types are given. */
export const implKey = (typeName: string): string => `rust:impl:${typeName}`;

/** The inherent functions and constants, and the associated types, of a name in those impls. */
export const itemKey = (typeName: string, name: string): string => `rust:item:${typeName}.${name}`;

/** All impls of the traits of a name. */
export const traitImplKey = (traitName: string): string => `rust:trait-impl:${traitName}`;

/** The impls of a trait for any type within some bounds. */
export const blanketKey = (traitName: string): string => `rust:blanket:${traitName}`;

/** The functions of a name in all traits. */
export const traitMethodKey = (name: string): string => `rust:trait-method:${name}`;

export const macroKey = (name: string): string => `rust:macro:${name}`;

/** The `mod` declarations whose `#[path]` leads up, and so perhaps out of their package. */
export const UPWARD_MODULES = "rust:upward-mod";

/** The `mod` declarations that may mean a file. */
export const moduleKey = (path: string): string => `rust:mod:${path.replace(/(\/mod)?\.rs$/, "")}`;

/**
 * The files that `mod name;` may mean, the likeliest first. Those of `a.rs` lie in `a/`, unless `a.rs` is a crate's root or
 * is itself named by a `#[path]`, which one file does not show.
 */
export function moduleFiles(declaration: Decl, inCrateRoot: boolean): string[] {
  const { path } = declaration.file;
  const inline: string[] = [];
  for (let scope = declaration.parent; scope; scope = scope.parent) {
    if (scope.kind === "namespace") inline.unshift(pathAttribute.of(scope) || scope.name);
  }
  const written = pathAttribute.of(declaration);
  const isBeside = inCrateRoot || baseNameOf(path) === "mod.rs" || (written !== "" && inline.length === 0);
  const folders = isBeside ? [folderOf(path)] : [path.replace(/\.rs$/i, ""), folderOf(path)];
  const names = written ? [written] : [`${declaration.name}.rs`, `${declaration.name}/mod.rs`];
  return folders.flatMap((folder) => names.map((name) => fromFolder(folder, [...inline, name].join("/"))));
}
