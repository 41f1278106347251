/** What the extractor writes on declarations for the linker to read: flags, keys and reserved names. */
import { Space, enclosing, ownFlag, type Decl } from "../facts/model.ts";

/** Under an `#if`; in a branch that a plain build leaves out; in one for another platform. */
export const CONDITIONAL = ownFlag(0);
export const UNLIKELY = ownFlag(1);
export const ELSEWHERE = ownFlag(2);
export const EXTERN_C = ownFlag(3);
/** `static`, or in a namespace without a name: other files cannot link to it. */
export const INTERNAL = ownFlag(4);
export const VIRTUAL = ownFlag(5);
export const CONST_METHOD = ownFlag(6);
/** Of a variable's or a result's type: what it holds, or points to, is `const`; it is a `&`; it is a `&&`. */
export const CONST = ownFlag(7);
export const REFERENCE = ownFlag(8);
export const RVALUE = ownFlag(9);
export const EXPLICIT = ownFlag(10);
/** A specialisation of a template. Its `context` is the tuple of the arguments that it is for. */
export const SPECIALIZATION = ownFlag(11);
/** A macro with parameters. */
export const FUNCTION_LIKE = ownFlag(12);
export const SCOPED_ENUM = ownFlag(13);
export const MUTABLE = ownFlag(14);
/** A function template that `enable_if` or `requires` may rule out, which cannot be judged without a compiler. */
export const CONSTRAINED = ownFlag(15);

/** A template parameter that takes a value, and not a type. */
export const TAKES_VALUE = ownFlag(16);

/** Members of a file's root, each with a path in its `tag`. */
export const INCLUDES = "#include";
export const NAMESPACES = "#namespace";
/** Using-directives and namespace aliases. They are members of a block too. */
export const USINGS = "#using";
/** Members of a file's root: the words from which its macros may make the names of declarations. */
export const NAME_PARTS = "#part";
/** A member of a definition under an `#if` of one macro. It has that macro's name, and `SET` as its tag if it needs that. */
export const SWITCH = "#switch";
/** The tag of a macro that both `#if` and `#ifdef` find true. */
export const SET = "set";
/** The member names of a class's conversion operators and of its constructors. */
export const CONVERSIONS = "#conversion";
export const CONSTRUCTORS = "#constructor";
/** Asked for with a name that has template arguments. It means the template, even inside a specialisation of it. */
export const TEMPLATE_NAME = Space.Other;
/** The text of a call that stands in a branch for another platform. */
export const CALLED_ELSEWHERE = "elsewhere";
/** The type of the literal `0`, which is an `int` that is a null pointer too. */
export const ZERO = "0";
/** The external type whose one argument is what it points to. Arrays are pointers. */
export const POINTER = "*";

export const joinPath = (outer: string, name: string): string => (outer && name ? `${outer}::${name}` : outer || name);

export const outerPath = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("::")));

export const lastOfPath = (path: string): string => path.slice(path.lastIndexOf(":") + 1);

/** The path of the namespace around a scope, without those that are inline or have no name. */
export const namespaceOf = (scope: Decl | undefined): string =>
  enclosing(scope, ({ kind }) => kind === "namespace")?.tag ?? "";

/** What a header declares in a namespace. A source file has such declarations as members of its root instead. */
export const headerKey = (path: string): string => `c:declared:${path}`;

/** Definitions that other files may link to. Only the nearest owner is known at parsing, so the key has no more. */
export const definitionKey = (owner: string, name: string): string => `c:defined:${lastOfPath(owner)}::${name}`;

export const isHeader = (path: string): boolean => !/\.(c|cc|cpp|cxx|c\+\+)$/i.test(path);
