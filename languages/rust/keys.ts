/** What the extractor and the linker agree on: flags, published keys and the names of stand-in types. */
import { baseNameOf, folderOf } from "../facts/keys.ts";
import { Space, ownFlag, type Decl } from "../facts/model.ts";
import { fromFolder } from "../evaluator/paths.ts";

/** `pub(crate)` and the like. Only plain `pub` is `Flag.Exported`. */
export const RESTRICTED = ownFlag(0);
/** The `import` that `mod name;` declares. Its tag is its `#[path]`; that of any other import is the path it uses. */
export const MODULE_FILE = ownFlag(1);
/** An impl for a reference, which the linker does not tell from its referent. */
export const FOR_REFERENCE = ownFlag(2);
/** A receiver with a written type, such as `self: Pin<&mut Self>`. */
export const WRAPPED = ownFlag(3);
/** A method that passes the call on to one of the same name on the same receiver. */
export const DELEGATES = ownFlag(4);
/** Its scope declares the name more than once, mostly for different configurations. */
export const HAS_NAMESAKES = ownFlag(5);
/** An impl of a trait that one type may have several times, such as `From<A>` and `From<B>`. */
export const OVERLOADABLE = ownFlag(6);
/** An impl of `Deref`. */
export const DEREF = ownFlag(7);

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
    if (scope.kind === "namespace") inline.unshift(scope.tag || scope.name);
  }
  const isBeside = inCrateRoot || baseNameOf(path) === "mod.rs" || (declaration.tag !== "" && inline.length === 0);
  const folders = isBeside ? [folderOf(path)] : [path.replace(/\.rs$/i, ""), folderOf(path)];
  const names = declaration.tag ? [declaration.tag] : [`${declaration.name}.rs`, `${declaration.name}/mod.rs`];
  return folders.flatMap((folder) => names.map((name) => fromFolder(folder, [...inline, name].join("/"))));
}

/** By custom, types, variants and constants are; variables, functions and modules are not. */
export const isCapitalized = (name: string): boolean => /^\p{Lu}/u.test(name);
