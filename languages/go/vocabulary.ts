/** What Go's extractor and policy agree on: operations, notes, and the keys by which a package's files find each other. */
import type { Held } from "../common/function-values.ts";
import * as E from "../facts/expr.ts";
import { folderOf } from "../facts/keys.ts";
import type { Decl, Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

export type Op =
  | Held
  /** What `range` gives its first variable (0) or its second (1). A framework may bind `turn` to each item in turn. */
  | { name: "range"; over: Expr; position: number; turn: Expr | undefined }
  /** A composite literal with its elements, for frameworks. One that has a key is a `tuple` of that and its value. */
  | { name: "literal"; value: Expr; parts: readonly Expr[] }
  /** A later value of a variable, which has that variable's type. */
  | { name: "again"; variable: Expr; value: Expr }
  /** The type of a value, as the callee of a construction. */
  | { name: "type"; value: Expr }
  /** A key in a composite literal, which is a field of a struct but a variable in a map. */
  | { name: "key"; literal: Expr; asField: Expr; asVariable: Expr }
  /** The bounds of a type's parameter, for the parameter at that position in a method's receiver. */
  | { name: "bound"; type: Expr; position: number };

export const { op, opOf } = E.operations<Op>();

export const packageKey = (folder: string, name: string): string => `go:${folder}:${name}`;

/** With `*` for a method's name, all the methods of the type. */
export const methodKey = (type: Pick<Decl, "file" | "name">, method: string): string =>
  packageKey(folderOf(type.file.path), `${type.name}.${method}`);

/** An interface is published under one thing that each of its implementations must have: a method, or else an interface. */
export const requirementKey = (name: string): string => `go:requires:${name}`;

/** The files that assign to a package's variable: those of its folder by its bare name, and others by a qualified one. */
export const assignedKey = (name: string, folder: string = "*"): string => `go:assigned:${folder}:${name}`;

/** The imports of a file that have no alias, and so are known by the name in their package clause. */
export const PLAIN_IMPORTS = "<imports>";

/** Of a file's root: the name in its package clause, and its `//go:build` line. */
export const packageClause = note<string>("package", "");
export const buildConstraint = note<string>("build", "");
/** Of a function: the types that it takes and gives, as they are written. Of an alias: the type that it stands for. */
export const signatureShape = note<string>("shape", "");

export const packageNameOf = ({ file }: Decl): string => packageClause.of(file.root);

export const constraintOf = ({ file }: Decl): string => buildConstraint.of(file.root);

/** Of a call: that a member of its result is taken, as in a chain. */
export const CHAINED = 1;
/** Of a call: that it is among the `REGISTRATIONS` of its function, and is read where that is called. */
export const AT_CALLERS = 2;
export const REGISTRATIONS = "<registrations>";

export const SLICE = "[]";
