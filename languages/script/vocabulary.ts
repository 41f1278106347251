/** What the extractor and the policy of scripts agree on: operations, flags, keys and reserved names. */
import type { Contracts } from "../common/structural.ts";
import { fewestArguments, mostArguments } from "../evaluator/overloads.ts";
import * as E from "../facts/expr.ts";
import { Space, ownFlags, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import type { Note } from "../facts/notes.ts";
import { computedAs, note } from "../facts/notes.ts";

export type Op =
  /** What a module is as a whole: its `module.exports`, or else its namespace. */
  | { name: "whole"; module: Expr }
  /** The `f` of `f.call(x)` and `f.apply(x)`. */
  | { name: "invoked"; callee: Expr }
  | { name: "await" | "promise"; value: Expr }
  /** A value of the type of `typed`. Only frameworks read how it is written. */
  | { name: "written"; value: Expr; typed: Expr }
  | { name: "index"; object: Expr; key: Expr }
  /** What a class, a constructor function or a mixin makes. */
  | { name: "instance"; maker: Expr }
  /** A base that is only a contract. */
  | { name: "implements"; type: Expr }
  | { name: "super"; receiver: Expr; isCalled?: boolean }
  /** `this` in a plain function: what its surroundings declare, or else `fallback`. */
  | { name: "this"; fn: Decl; fallback: Expr }
  /** What a call expects of a callback, given the type that the call must itself have. */
  | { name: "argument"; call: CallExpr; index: number; wanted: Expr }
  /** What the surroundings of an object literal expect of one of its members. */
  | { name: "expected"; member: Decl }
  /** The field that a key sets, in an object of which a type is expected. */
  | { name: "key"; expected: Expr; key: string }
  /** A name in a template: a member of the component's instance, or else `fallback`. */
  | { name: "scoped"; object: Expr; member: string; fallback: Expr }
  /** A tag that no script of its file explains. */
  | { name: "component"; tag: string; scope: Decl }
  /** A variable that holds a Svelte store, where it stands for the store's value. */
  | { name: "stored"; store: Expr }
  /** The type that a call of a type guard proves. */
  | { name: "guarded"; call: Expr }
  /** A value that is known to be no instance of a class. */
  | { name: "except"; value: Expr; type: Expr }
  /** A value whose `field` is known to be the string `tag`, or not to be. */
  | { name: "tagged"; value: Expr; field: string; tag: Expr; isEqual: boolean }
  /** The operators from which a condition narrows types. */
  | { name: "&&" | "||" | "instanceof" | "==="; left: Expr; right: Expr }
  | { name: "!"; operand: Expr };

export const { op, opOf } = E.operations<Op>();

/** The members of a class or function itself, as opposed to those of its instances. */
export const STATIC_SPACE = Space.Other;

const flag = ownFlags();
/** A constructor type, or a plain function that has been given instance members. */
export const CONSTRUCTS = flag();
export const GENERATOR = flag();
export const SETTER = flag();
/** A file that imports or exports. The declarations of any other are global. */
export const MODULE = flag();
/** A file that exports something by name. */
export const NAMED_EXPORTS = flag();
/** Declared for the whole project, by a `.d.ts` file or by `declare global`. */
export const AMBIENT = flag();
/** A function whose `context` is the declared type of the variable or property that holds it. */
export const ANNOTATED = flag();
/** A local that is declared with neither a type nor a value. */
export const UNINITIALISED = flag();
/** A function that is written as a value, and has a name only for itself. */
export const IN_EXPRESSION = flag();
/** A literal such as Vue's `methods`, whose functions the project itself has to use. */
export const INSTANCE_MEMBERS = flag();
/** A literal that is one row of a table, as in `[{ run() {} }, { run() {} }]`. */
export const ROW = flag();

/** The members that stand for a type's call, construct and index signatures. */
export const CALL = "()";
export const CONSTRUCT = "new()";
export const INDEX = "[]";
/** The member of a function that stands for its `this` parameter, and that of options for the instance that they make. */
export const THIS = "(this)";

/** A file holds its exports beside its declarations, under names that no identifier can have. */
export const exportName = (name: string): string => `export ${name}`;
/** `module.exports = x`, or `export = x`. */
export const WHOLE_EXPORT = "export=";
export const STAR_EXPORT = "export*";

/**
 * A package may offer one file to `require` and another to `import()`, so these marks go before their specifiers. That
 * of an `import` statement has none: what it is compiled to is known only to the linker.
 */
export const REQUIRE_MARK = "require ";
export const IMPORT_MARK = "import ";

/** The space of a type that the compiler names in the metadata of a decorator, if it is set to write that. */
export const METADATA_SPACE = Space.Other;

/** What is ambient is visible to every file, and what a script declares only to other scripts. */
export const ambientKey = (name: string): string => `script:ambient:${name}`;
/** A name that some file assigns to what may be the global object. */
export const assignedGlobalKey = (name: string): string => `script:assigned:${name}`;
export const scriptKey = (name: string): string => `script:script:${name}`;
export const ambientModuleKey = (specifier: string): string => `script:module:${specifier}`;
/** An interface that `declare module` adds to its namesake in another file. */
export const augmentationKey = (name: string): string => `script:augments:${name}`;

/** What a bundler's configuration publishes, and the note of that: each alias's specifier, followed by its path. */
export const ALIASES_KEY = "script:aliases";
export const bundlerAliases = note<readonly string[]>("aliases", []);

/** What a file publishes that loads others by a pattern, and the note of that. */
export const GLOBS_KEY = "script:globs";
export const loadedGlobs = note<readonly string[]>("globs", []);

/** How a Vue component gets a global name: by a call, from its file's name, or from its folders too. */
export type ComponentSource = "registered" | "file" | "path";
export const componentKey = (source: ComponentSource, name: string): string => `script:component:${source}:${name}`;

/** The types that can be worked out only once their type parameters have arguments. */
export type ComputedType = "conditional" | "lookup" | "typeof" | "mapped";
export const computedType = computedAs as Note<ComputedType | "">;

/** The type of one string evaluates to an external name, which this mark begins. */
export const LITERAL_MARK = '"';
export const stringLiteral = (text: string): Expr => E.builtin(LITERAL_MARK + text);

export const isDeclarationFile = (path: string): boolean => /\.d\.[cm]?ts$/i.test(path);

/** A method fits an interface's if it needs no more arguments than that is given. */
export const interfaces: Contracts = {
  keyOf: (method) => `script:requires:${method}`,
  needsFields: true,
  fits: (method, required) => fewestArguments(method) <= mostArguments(required),
};
