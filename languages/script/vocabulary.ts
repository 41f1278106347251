/** The names, flags and keys by which extraction tells linking what it saw. */
import * as E from "../facts/expr.ts";
import { Space, ownFlag, type Expr } from "../facts/model.ts";

/** The members of a class or function itself, as opposed to those of its instances. */
export const STATIC_SPACE = Space.Other;
/** What may stand before the dot of a qualified type name. */
export const NAMESPACE_SPACE = Space.Macro;

/** A constructor type, or a plain function that has been given instance members. */
export const CONSTRUCTS = ownFlag(0);
export const GENERATOR = ownFlag(1);
export const SETTER = ownFlag(2);
/** A file that imports or exports. The declarations of any other are global. */
export const MODULE = ownFlag(3);
/** A file that exports something by name. */
export const NAMED_EXPORTS = ownFlag(4);
/** Declared for the whole project, by a `.d.ts` file or by `declare global`. */
export const AMBIENT = ownFlag(5);
/** A function whose `context` is the declared type of the variable or property that holds it. */
export const ANNOTATED = ownFlag(6);
/** A local that is declared with neither a type nor a value. */
export const UNINITIALISED = ownFlag(7);

/** The members that stand for a type's call, construct and index signatures. */
export const CALL = "()";
export const CONSTRUCT = "new()";
export const INDEX = "[]";
/** The member of a function that stands for its `this` parameter. */
export const THIS = "(this)";

/** A file holds its exports beside its declarations, under names that no identifier can have. */
export const exportName = (name: string): string => `export ${name}`;
/** `module.exports = x`, or `export = x`. */
export const WHOLE_EXPORT = "export=";
export const STAR_EXPORT = "export*";

/** What is ambient is visible to every file, and what a script declares only to other scripts. */
export const ambientKey = (name: string): string => `script:ambient:${name}`;
export const scriptKey = (name: string): string => `script:script:${name}`;
export const ambientModuleKey = (specifier: string): string => `script:module:${specifier}`;
/** An interface that `declare module` adds to its namesake in another file. */
export const augmentationKey = (name: string): string => `script:augments:${name}`;

/** The tags of the types that can be worked out only once their type parameters have arguments. */
export type ComputedType = "conditional" | "lookup" | "typeof";
export const MAPPED = "mapped";

/** The type of one string evaluates to an external name, which this mark begins. */
export const LITERAL_MARK = '"';
export const stringLiteral = (text: string): Expr => E.builtin(LITERAL_MARK + text);

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/i.test(path);
