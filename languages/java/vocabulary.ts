/** What Java's extractor and policy agree on: operations, flags, notes, keys and reserved names. */
import * as E from "../facts/expr.ts";
import type { Decl, Expr } from "../facts/model.ts";
import { Space, ownFlags } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

export type Op =
  /** All that `import container.*` brings in. */
  | { name: "contents"; container: Expr }
  /** `super`, or with `isQualified`, `Outer.super` or `Face.super`. */
  | { name: "super"; receiver: Expr; isQualified?: boolean }
  /** The class that `super(…)` constructs. */
  | { name: "superclass"; receiver: Expr }
  /** The value of whichever branch is taken. */
  | { name: "either"; branches: readonly Expr[] }
  /** The result of arithmetic. */
  | { name: "promoted"; operands: readonly Expr[] }
  /** The overload that a method reference means, where `lambda` stands for the reference. */
  | { name: "referenced"; overloads: Expr; lambda: Decl }
  | { name: "result"; method: Expr }
  /** A bare name in a `case`: a constant of the enum that is switched on, or else one in scope. */
  | { name: "label"; asConstant: Expr; asVariable: Expr };

export const { op, opOf } = E.operations<Op>();

/** Kotlin takes its flags from here too. */
export const flag = ownFlags();
/** A lambda that stands for a method reference. */
export const METHOD_REFERENCE = flag();
/** The scope of a `switch` that has a value. Its `values` are those that it yields. */
export const YIELDS = flag();
export const FINAL = flag();
/** A field whose declaration gives it a value. */
export const INITIALIZED = flag();
export const ABSTRACT_CLASS = flag();
/** Of a file's root: that Lombok may add to its classes. */
export const USES_LOMBOK = flag();

/** Of a file's root: the name in its `package` declaration. */
export const packageName = note<string>("package", "");

/** Methods have a space of their own: a method and a field may share a name. */
export const METHODS = Space.Other;
export const ARRAY = "[]";
export const CONSTRUCTOR = "<init>";

export const typeKey = (packageName: string, name: string): string => `java:${packageName}:${name}`;

/** The types that have an annotation of a simple name, in files that import a framework. */
export const annotatedKey = (name: string): string => `java:@${name}`;

/** A package that a `module-info.java` exports. */
export const exportKey = (sourceRoot: string, packageName: string): string =>
  `java:exports:${sourceRoot}:${packageName}`;

/** An annotation is kept as the name of its type, or as a call of that. */
export const annotationType = (annotation: Expr): Expr => (annotation.kind === "call" ? annotation.callee : annotation);

export const annotationName = (annotation: Expr): string => E.nameOf(annotationType(annotation));

/** The first argument of an annotation that has one of some names. One without a name is `value`. */
export function attributeOf(annotation: Expr | undefined, ...names: string[]): Expr | undefined {
  const args = annotation?.kind === "call" ? annotation.args : [];
  const arg = args.find((each) => names.includes(each.kind === "named" ? each.name : "value"));
  return arg?.kind === "named" ? arg.value : arg;
}
