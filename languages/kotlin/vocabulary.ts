/** What Kotlin's extractor and policy agree on, beyond what they share with Java in `java/vocabulary.ts`. */
import * as E from "../facts/expr.ts";
import { Flag, has, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";
import { flag } from "../java/vocabulary.ts";

/**
 * The use of a name that may be a member, an extension or a top-level declaration. Which it is depends on the receivers
 * that are implicit in `scope`, and on the arguments, so all of that is one operation.
 */
export type Access = {
  name: "access";
  /** A `name`, or a `member` of the receiver. */
  callee: Expr;
  scope: Decl;
  /** None, unless it is called. */
  args?: readonly Expr[] | undefined;
  types?: readonly Expr[] | undefined;
  /** The locals of that name, the innermost first. */
  locals?: readonly Expr[] | undefined;
  /** `safe` is `?.`, `assigned` the left of `=`, and `referred` is `::`, for which `lambda` stands. */
  how?: "safe" | "assigned" | "operator" | "referred" | undefined;
  lambda?: Decl | undefined;
  /** It initialises a property of the same name, as in `val option by option()`, so it calls no variable. */
  isInNamesake?: boolean | undefined;
};

export type Op =
  | Access
  /** All that `import container.*` brings in, and what `import container.member` does. */
  | { name: "contents"; container: Expr }
  | { name: "imported"; container: Expr; member: string }
  /** The innermost receiver in a scope. */
  | { name: "this"; scope: Decl }
  /** `super`, or `super<base>`. */
  | { name: "super"; owner: Decl; base?: Expr | undefined }
  /** A call of a constructor of a type, or without a `type`, of the superclass of the class around `scope`. */
  | { name: "constructor"; type?: Expr | undefined; scope: Decl; args: readonly Expr[] }
  /** The value of whichever branch is taken. */
  | { name: "either"; branches: readonly Expr[] }
  /** A value that is known not to be null, and to have these types too. */
  | { name: "narrowed"; value: Expr; types: readonly Expr[] }
  /** What the function or property that a reference such as `User::name` means gives. */
  | { name: "result"; method: Expr };

export const { op, opOf } = E.operations<Op>();

/** A class that is declared with `object`, and so is its own instance. */
export const OBJECT = flag();
export const INNER = flag();
export const DATA = flag();
/** A variable, parameter or function whose type is written with a `?`. */
export const NULLABLE = flag();
/** A type parameter with `in` or `out`, or a parameter whose type has one of those in it. */
export const VARIANT = flag();
export const OVERRIDE = flag();
export const OPERATOR = flag();
export const EXPECT = flag();
export const ACTUAL = flag();
/** Only Java can name it, as it does the getter of a property. */
export const JVM_ONLY = flag();
/** A lambda after the parentheses, which goes to the last parameter. */
export const TRAILING = flag();
/** A lambda that names no parameter. It has `it`, whose value is the `it` further out, for when it turns out to take none. */
export const IMPLICIT_IT = flag();

/** Of an extension, or of a function type such as `Cart.() -> Unit`. */
export const receiverParameter = ({ params: [first] }: Decl): Decl | undefined =>
  first && has(first, Flag.Receiver) ? first : undefined;

/** The flag of a cast with `as?`. */
export const SAFE_CAST = 1;

/** Of a file's root: the class by which Java knows its top-level declarations. */
export const facadeName = note<string>("facade", "");

/** Of a class: the name of its companion object. */
export const companionName = note<string>("companion", "");

/** Some class has a member of this name. */
export const memberKey = (name: string): string => `java:.${name}`;

/** The functions and properties at the top of a package's files. */
export const topLevelKey = (packageName: string, name: string): string => `java:${packageName}:${name}()`;
