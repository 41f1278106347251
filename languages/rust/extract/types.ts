/** Types, paths, and the type parameters of items. */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Space, addMember, enclosing, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { BINDING, HOLE, TUPLE, op } from "../vocabulary.ts";
import { nameOf, type Walk } from "./walk.ts";

/** `Self`, as a type. */
function selfType({ b }: Walk): Expr {
  const owner = enclosing(b.scope, isTypeBody);
  return owner ? E.selfClass(owner) : E.UNKNOWN;
}

/** What `a::b` names, before a reference to it is recorded. */
export function scopedMember(w: Walk, node: Node, space: number): Expr {
  const { b, tree } = w;
  const qualifier = tree.field(node, "path");
  const name = nameOf(tree, tree.field(node, "name"));
  if (qualifier === undefined) return E.module(name, b.root);
  const member = E.member(path(w, qualifier, Space.Type), name, space);
  const { object } = member;
  if (object.kind !== "self" || space !== Space.Type) return member;
  return op({ name: "own type", member, owner: object.owner });
}

/** A path whose last segment is in the given space. */
export function path(w: Walk, node: Node | undefined, space: number): Expr {
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "identifier":
    case "type_identifier": {
      const name = nameOf(tree, node);
      if (name === "Self") return selfType(w);
      return name === HOLE ? E.builtin(HOLE) : b.use(b.lookUp(name, space), node!, space, name);
    }
    case "self":
    case "crate":
    case "super":
      return b.lookUp(tree.type(node), space);
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const last = tree.field(node, "name") ?? node!;
      return b.use(scopedMember(w, node!, space), last, space, nameOf(tree, last));
    }
    case "generic_type":
    case "generic_type_with_turbofish":
      return E.generic(path(w, tree.field(node, "type"), space), typeArguments(w, node!));
    default:
      return type(w, node);
  }
}

const NO_TYPES = new Set(["lifetime", "use_bounds", "removed_trait_bound"]);

function types(w: Walk, list: Node | undefined): Expr[] {
  const nodes = w.tree.children(list).filter((child) => !NO_TYPES.has(w.tree.type(child)));
  return nodes.map((node) => type(w, node));
}

export const typeArguments = (w: Walk, node: Node): Expr[] => types(w, w.tree.field(node, "type_arguments"));

export const boundsOf = (w: Walk, node: Node): Expr[] => types(w, w.tree.field(node, "bounds"));

/** `fn(A) -> B`, and `Fn(A) -> B` too. */
function functionType(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  return b.lambda((fn) => {
    for (const each of tree.children(tree.field(node, "parameters")))
      b.parameter("", { type: type(w, tree.type(each) === "parameter" ? tree.field(each, "type") : each) });
    fn.type = optionalType(w, tree.field(node, "return_type"));
  });
}

export const optionalType = (w: Walk, node: Node | undefined): Expr | undefined =>
  node === undefined ? undefined : type(w, node);

/** A reference stands for its referent, and `dyn` or `impl` for its traits. */
export function type(w: Walk, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = w;
  switch (tree.type(node)) {
    case "type_identifier":
    case "scoped_type_identifier":
    case "generic_type":
      return path(w, node, Space.Type);
    case "primitive_type":
      return E.builtin(tree.text(node));
    case "reference_type":
    case "higher_ranked_trait_bound":
      return type(w, tree.field(node, "type"));
    case "qualified_type":
      return op({ name: "as", type: type(w, tree.field(node, "type")), trait: type(w, tree.field(node, "alias")) });
    case "pointer_type":
      return standardType("Pointer", type(w, tree.field(node, "type")));
    case "array_type":
      return standardType("Slice", type(w, tree.field(node, "element")));
    case "abstract_type":
    case "dynamic_type":
      return type(w, tree.field(node, "trait"));
    case "bounded_type":
    case "bracketed_type":
      return E.union(types(w, node));
    case "tuple_type":
    case "unit_type": {
      const items = types(w, node);
      return items.length === 1 && !tree.has(node, ",") ? items[0]! : E.tuple(items);
    }
    case "function_type":
      return functionType(w, node);
    case "type_binding":
      return standardType(BINDING + tree.text(tree.field(node, "name")), type(w, tree.field(node, "type")));
    default:
      return E.UNKNOWN;
  }
}

/** The last name of a type's path, under which its impls are published. */
export function typeName(tree: Tree, node: Node | undefined): string {
  switch (tree.type(node)) {
    case "generic_type":
    case "reference_type":
      return typeName(tree, tree.field(node, "type"));
    case "scoped_type_identifier":
      return nameOf(tree, tree.field(node, "name"));
    case "dynamic_type":
      return typeName(tree, tree.field(node, "trait"));
    case "bounded_type":
      return typeName(tree, tree.first(node));
    case "array_type":
      return "Slice";
    case "pointer_type":
      return "Pointer";
    case "tuple_type":
    case "unit_type":
      return TUPLE;
    case "function_type":
      return "fn";
    default:
      return nameOf(tree, node);
  }
}

/** The latest local or type parameter of a name that the current scope can see. */
export const visibleLocal = ({ b }: Walk, name: string): Decl | undefined => b.locals.visible(b.scope, name);

/** What a `where` predicate bounds: a type parameter, an associated type of one, or `Self` in a trait. */
function bounded(w: Walk, left: Node | undefined): Decl | undefined {
  const { b, tree } = w;
  if (tree.text(left) === "Self") return b.scope.kind === "trait" ? b.scope : undefined;
  if (tree.type(left) !== "scoped_type_identifier") return visibleLocal(w, tree.text(left));
  const owner = visibleLocal(w, /^<?(\w*)/.exec(tree.text(left))![1]!);
  const associated = owner && b.declare("type", typeName(tree, left), { owner, spaces: Space.Type, unnamed: true });
  if (associated) addMember(owner, associated);
  return associated;
}

/** Declares the type parameters of the item that is the current scope, with all their bounds. */
export function generics(w: Walk, item: Node): void {
  const { b, tree } = w;
  for (const node of tree.children(tree.field(item, "type_parameters"))) {
    if (tree.type(node) !== "type_parameter" && tree.type(node) !== "const_parameter") continue;
    const parameter = b.typeParameter(tree.text(tree.field(node, "name")));
    parameter.bases = boundsOf(w, node);
    parameter.type = optionalType(w, tree.field(node, "default_type"));
  }
  for (const predicate of tree.children(tree.child(item, "where_clause"))) {
    const subject = bounded(w, tree.field(predicate, "left"));
    const bounds = boundsOf(w, predicate);
    if (subject) subject.bases = [...subject.bases, ...bounds];
  }
}
