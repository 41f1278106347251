/** The state of the walk over one file, and how it reads names. */
import type { Builder } from "../../facts/builder.ts";
import { isOpen } from "../../facts/locals.ts";
import { enclosing, type Decl, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import type { Annotation } from "../source/leads.ts";
import type { PlainSource } from "../source/plain.ts";

export interface Walk {
  readonly b: Builder;
  readonly source: PlainSource;
  readonly asides: Tree | undefined;
  /** The statements of the asides, by their offsets. */
  readonly asideAt: ReadonlyMap<number, Node>;
  /** The annotations that no declaration has taken so far. */
  readonly unread: Set<Annotation>;
  /** The names of the file's properties and variables. */
  readonly variables: ReadonlySet<string>;
  /** The name by which `return@` and `this@` know a lambda. */
  readonly labels: Map<Decl, string>;
  /** The type in each `is` and `as`, by the offset at which it is written. */
  readonly tested: Map<number, Expr>;
  /** Each path, such as `a.b`, that a smart cast has narrowed somewhere. */
  readonly narrowed: Set<string>;
  /** The framework whose functions, such as `test("…") {}`, declare tests at this point. */
  spec: string | undefined;
  /** The name of the property whose initialiser is being read. */
  initialised: string | undefined;
}

const NAME = /[\p{L}\p{N}_]+|`([^`\n]+)`/uy;

/** The name that starts a node, without backticks. The grammar may have been shown less of it. */
export function nameAt({ b }: Walk, node: Node | undefined): string {
  if (node === undefined) return "";
  NAME.lastIndex = b.tree.start(node);
  const match = NAME.exec(b.text);
  return match?.[1] ?? match?.[0] ?? "";
}

export const openScope = ({ b }: Walk): Decl => enclosing(b.scope, isOpen)!;

/** The locals of a name that are visible here, the innermost first. */
export function localsNamed({ b }: Walk, name: string): Decl[] {
  const locals: Decl[] = [];
  for (let scope: Decl | undefined = b.scope; scope; scope = scope.parent) {
    const local = b.locals.find(scope, name);
    if (local) locals.push(local);
  }
  return locals;
}

/** Reads the aside at an offset, if there is one. */
export function inAside<Result>(w: Walk, offset: number | undefined, read: (node: Node) => Result): Result | undefined {
  const { b, asides } = w;
  const [node, { tree }] = [w.asideAt.get(offset ?? -1), b];
  if (node === undefined || !asides) return undefined;
  b.tree = asides;
  const result = read(node);
  b.tree = tree;
  return result;
}
