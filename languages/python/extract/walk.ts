import type { Builder } from "../../facts/builder.ts";
import { type Decl, type Expr } from "../../facts/model.ts";
import type { Tree } from "../../syntax/tree.ts";

/** The state of one file's extraction. */
export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  /** The names in `__all__`, if the file lists them. */
  readonly all: ReadonlySet<string> | undefined;
  readonly isSetupScript: boolean;
  /** For each function, the names that it declares `global` or `nonlocal`, with their variables where those are known. */
  readonly outerNames: Map<Decl, Map<string, Decl | undefined>>;
  /** The annotation of a local, which outlives the assignments that follow. */
  readonly annotations: Map<Decl, Expr>;
  /** By name, the local that the latest assignment made. Narrowing makes locals too. */
  readonly assigned: Map<string, Decl>;
  /** The branches that the walk is inside, each with what the locals that it assigns were before it. */
  readonly arms: { readonly scope: Decl; readonly before: Map<string, Decl | undefined> }[];
  /** For each test, the values of the parameters that its decorators fill. */
  readonly parametrized: Map<Decl, ReadonlyMap<string, Expr>>;
  /** For each class, the steps that declare its `self.x` fields once all its own members are known. */
  readonly lateFields: Map<Decl, (() => void)[]>;
}
