import type { Builder } from "../facts/builder.ts";
import { ownFlag, type Decl, type Expr } from "../facts/model.ts";
import type { Tree } from "../syntax/tree.ts";

/** A pytest fixture. */
export const FIXTURE = ownFlag(0);
/** A function that yields. */
export const GENERATOR = ownFlag(1);

/** The state of one file's extraction. */
export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  /** The names in `__all__`, if the file lists them. */
  readonly all: ReadonlySet<string> | undefined;
  /** For each function, the names that it declares `global` or `nonlocal`, with their variables where those are known. */
  readonly outerNames: Map<Decl, Map<string, Decl | undefined>>;
  /** The annotation of a local, which outlives the assignments that follow. */
  readonly annotations: Map<Decl, Expr>;
  /** By name, the local that the latest assignment made. Narrowing makes locals too. */
  readonly assigned: Map<string, Decl>;
  /** The branches that the walk is inside, each with what the locals that it assigns were before it. */
  readonly arms: { readonly scope: Decl; readonly before: Map<string, Decl | undefined> }[];
  /** For each class, the steps that declare its `self.x` fields once all its own members are known. */
  readonly lateFields: Map<Decl, (() => void)[]>;
}

export const folderKey = (folder: string): string => `python:folder:${folder}`;

export const folderNameKey = (name: string): string => `python:folder named:${name}`;

export const packageKey = (name: string): string => `python:package:${name}`;

export const isPrivateName = (name: string): boolean => name.startsWith("_") && !/^__.+__$/.test(name);
