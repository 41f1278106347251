/** The state of a walk over one file, and what a name means at a place in it. */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, has, isFunction, type Decl, type Expr, type Store } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { CONSTANTS, MOST_ROWS, fullName, globalKey, op, opOf, simpleName, yieldedBy } from "../vocabulary.ts";
import { Variables } from "./variables.ts";

export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  namespace: string;
  /** The full names that `use` has brought in, by the `globalKey` of their aliases. */
  readonly aliases: Map<string, string>;
  /** The templates and aliases of types that the comments around this place declare. */
  typeNames: ReadonlyMap<string, Expr>;
  /** The class that `self` and `$this` mean. */
  owner: Decl | undefined;
  /** What its methods assign to properties of `$this`, which it may declare further down. */
  assigned: [name: string, value: Expr][];
  variables: Variables;
  /** The types that `@var` gives to what the next statement assigns. One without a variable is under "". */
  pinned: ReadonlyMap<string, Expr> | undefined;
  /** They are worth a round of inference only if the file turns out to be untyped. */
  readonly stores: Store[];
  readonly seen: { types: boolean; untyped: boolean; includes: boolean };
}

export const newWalk = (b: Builder): Walk => ({
  b,
  tree: b.tree,
  namespace: "",
  aliases: new Map(),
  typeNames: new Map(),
  owner: undefined,
  assigned: [],
  variables: new Variables(b),
  pinned: undefined,
  stores: [],
  seen: { types: false, untyped: false, includes: false },
});

export const inNamespace = ({ namespace }: Walk, name: string): string => (namespace ? `${namespace}\\${name}` : name);

export const isName = (type: string): boolean =>
  type === "name" || type === "qualified_name" || type === "relative_name" || type === "relative_scope";

/** What a written name stands for. A file alone decides that, so the `name` of an expression is a full name. */
export function globalName(w: Walk, written: string, spaces: number = Space.Type): Expr {
  const { root } = w.b;
  const at = written.indexOf("\\");
  if (at === 0) return E.name(written.slice(1), spaces, root);
  if (at > 0) {
    const head = written.slice(0, at);
    if (head.toLowerCase() === "namespace") return E.name(inNamespace(w, written.slice(at + 1)), spaces, root);
    const imported = w.aliases.get(globalKey(head, Space.Type));
    return E.name(imported ? imported + written.slice(at) : inNamespace(w, written), spaces, root);
  }
  const imported = w.aliases.get(globalKey(written, spaces));
  return imported || spaces === Space.Type || w.namespace === ""
    ? E.name(imported ?? inNamespace(w, written), spaces, root)
    : op({ name: "nearest", namespace: w.namespace, simple: written, spaces, from: root });
}

export const isRelative = (written: string): boolean => /^(self|static|parent|\$this)$/i.test(written);

/** A class by its name, or by `self`, `static` or `parent`. In a trait, `self` is the class that uses it. */
export function className(w: Walk, written: string): Expr {
  if (!isRelative(written)) return globalName(w, written);
  const { owner } = w;
  if (!owner) return E.UNKNOWN;
  const word = written.toLowerCase();
  if (word === "parent") return op({ name: "super", owner });
  return word === "self" && owner.kind !== "trait" && owner.kind !== "object" ? E.decl(owner) : E.selfClass(owner);
}

/** Records a use of the last part of a written name, which starts at an offset. */
export function referTo(w: Walk, expr: Expr, written: string, start: number, isType: boolean = true): Expr {
  const name = simpleName(written);
  return w.b.refer(isType ? "type" : "value", expr, name, start + written.length - name.length);
}

/** A use of the class that a node names. A class that speaks of itself does not use itself by that. */
export function classAt(w: Walk, node: Node): Expr {
  const written = w.tree.text(node);
  const type = className(w, written);
  return isRelative(written) ? type : referTo(w, type, written, w.tree.start(node));
}

/** Makes a class, function or constant known to the whole project. */
export function publish({ b }: Walk, decl: Decl, name: string): void {
  const key = globalKey(name, decl.spaces);
  if (decl.spaces !== CONSTANTS) fullName.set(decl, name);
  addMember(b.root, decl, key);
  if (b.outline.isPrelude) addMember(b.root, decl, name);
  else b.publish(key, decl);
}

const MOST_VALUES = 6;

/** Records something that a property is given, or that a function returns. */
export function give(w: Walk, decl: Decl, value: Expr): void {
  if (value === E.UNKNOWN) return;
  if (!decl.type && decl.values.length > 0 && !E.isConstant(value)) w.stores.push({ target: E.decl(decl), value });
  // Any function of the tests may provide rows of data, and the requests of a test depend on those.
  if (isFunction(decl) && has(w.b.root, Flag.Test) && opOf(yieldedBy(value) ?? value)?.name === "array") {
    if (decl.initials.length < MOST_ROWS) decl.initials = decl.initials.concat(value);
    if (decl.type) return;
  }
  // Frameworks read what a class writes into its properties and constants, in whatever file.
  if (decl.type && (decl.kind === "field" || decl.kind === "constant")) {
    if (decl.initials.length < MOST_VALUES) decl.initials = decl.initials.concat(value);
  } else w.b.assign(decl, value);
}
