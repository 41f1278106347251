/** What the extractor and the policy of C and C++ agree on: operations, flags, notes, keys and reserved names. */
import type { Held } from "../common/function-values.ts";
import * as E from "../facts/expr.ts";
import { NONE, Space, enclosing, ownFlags, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

/** An operator, by the name of the function that would overload it, such as `operator+`. */
export type Operator = { name: "operator"; function: string; left: Expr; right: Expr | undefined; scope: Decl };

/** Where an operation has a `file`, its meaning depends on what that file includes. */
export type Op =
  | Held
  /** The global namespace. */
  | { name: "::"; file: Decl }
  | { name: "&" | "*"; operand: Expr }
  /** The object of `operand->member`. */
  | { name: "->"; operand: Expr; file: Decl }
  /** The value of `?:`. */
  | { name: "either"; branches: readonly Expr[] }
  /** A bare name that is called, which is looked for in the namespaces of the arguments too. */
  | { name: "callee"; callee: Expr; args: readonly Expr[]; file: Decl }
  /** The constructor that runs for a declaration such as `Type name(a, b);` or an initialiser such as `field(a)`. */
  | { name: "constructs"; type: Expr; args: readonly Expr[] }
  /** What a macro pastes together from a word that it is given at a position. */
  | { name: "pasted"; macro: Expr; position: number; word: string; file: Decl }
  /** A function whose name a macro pastes together from a word, if a header lists that word. */
  | { name: "listed"; word: string; fn: Expr; file: Decl }
  | Operator
  /** What an `operator` gives. If it is not overloaded, that may be known to be `plain`. */
  | { name: "result"; operator: Expr; plain: Expr | undefined };

export const { op, opOf } = E.operations<Op>();

const flag = ownFlags();
/** Under an `#if`; in a branch that a plain build leaves out; in one for another platform, which a call may be too. */
export const CONDITIONAL = flag();
export const UNLIKELY = flag();
export const ELSEWHERE = flag();
export const EXTERN_C = flag();
/** `static`, or in a namespace without a name: other files cannot link to it. */
export const INTERNAL = flag();
export const VIRTUAL = flag();
export const CONST_METHOD = flag();
/** Of a variable's or a result's type: what it holds, or points to, is `const`; it is a `&`; it is a `&&`. */
export const CONST = flag();
export const REFERENCE = flag();
export const RVALUE = flag();
export const EXPLICIT = flag();
/** A specialisation of a template. Its `context` is the tuple of the arguments that it is for. */
export const SPECIALIZATION = flag();
/** A macro with parameters. */
export const FUNCTION_LIKE = flag();
export const SCOPED_ENUM = flag();
export const MUTABLE = flag();
/** A function template that `enable_if` or `requires` may rule out, which cannot be judged without a compiler. */
export const CONSTRAINED = flag();

/** A template parameter that takes a value, and not a type. */
export const TAKES_VALUE = flag();

/** Of an include: its path, after a `<` if it has one. It is empty if a macro computes it. */
export const includePath = note<string>("include", "");
/** Of a namespace: its whole path. Of a using-directive or an alias: the path that it names. */
export const namespacePath = note<string>("namespace", "");
/** Of a function: its parameters' types in parentheses, and the qualifiers after them. */
export const spelledSignature = note<string>("signature", "");
/** Of a macro: that both `#if` and `#ifdef` find it true. Of a `SWITCH`: that the definition needs this. */
export const isSet = note<boolean>("set", false);
/** Of a macro: for each parameter the name that it is pasted into, with a `GAP` in its place, or else nothing. */
export const pastePatterns = note<readonly string[]>("pastes", NONE);
export const GAP = "#";

/** Members of a file's root. */
export const INCLUDES = "#include";
export const NAMESPACES = "#namespace";
/** Using-directives and namespace aliases. They are members of a block too. */
export const USINGS = "#using";
/** Members of a file's root: the words from which its macros may make the names of declarations. */
export const NAME_PARTS = "#part";
/** A member of a definition under an `#if` of one macro. It has that macro's name. */
export const SWITCH = "#switch";
/** The member names of a class's conversion operators and of its constructors. */
export const CONVERSIONS = "#conversion";
export const CONSTRUCTORS = "#constructor";
/** Asked for with a name that has template arguments. It means the template, even inside a specialisation of it. */
export const TEMPLATE_NAME = Space.Other;
/** The type of the literal `0`, which is an `int` that is a null pointer too. */
export const ZERO = "0";
/** The external type whose one argument is what it points to. Arrays are pointers. */
export const POINTER = "*";

export const joinPath = (outer: string, name: string): string => (outer && name ? `${outer}::${name}` : outer || name);

export const outerPath = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("::")));

export const lastOfPath = (path: string): string => path.slice(path.lastIndexOf(":") + 1);

/** The path of the namespace around a scope, without those that are inline or have no name. */
export function namespaceOf(scope: Decl | undefined): string {
  const namespace = enclosing(scope, ({ kind }) => kind === "namespace");
  return namespace ? namespacePath.of(namespace) : "";
}

/** What a header declares in a namespace. A source file has such declarations as members of its root instead. */
export const headerKey = (path: string): string => `c:declared:${path}`;

/** Definitions that other files may link to. Only the nearest owner is known at parsing, so the key has no more. */
export const definitionKey = (owner: string, name: string): string => `c:defined:${lastOfPath(owner)}::${name}`;

export const isHeader = (path: string): boolean => !/\.(c|cc|cpp|cxx|c\+\+|cu|hip|ino)$/i.test(path);

export const isSketch = (path: string): boolean => /\.ino$/i.test(path);

export const UNIT = "c:unit:";

/** The files that are taken in by a name and not by a path: a module's interface, or the sketches of a folder. */
export const unitKey = (name: string): string => UNIT + name;

const IN_INCLUDE_FOLDER = /^(?:(.*?)\/)??(?:include|inc)\//;

export const includeFolderKey = (library: string): string => `c:include-folder:${library}`;

/** The folder whose `include/` a file lies in. */
export function libraryOf(path: string): string | undefined {
  const match = IN_INCLUDE_FOLDER.exec(path);
  return match ? (match[1] ?? "") : undefined;
}
