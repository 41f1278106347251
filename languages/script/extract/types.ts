/** TypeScript's types, as expressions. */
import * as E from "../../facts/expr.ts";
import { Space, enclosing, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTRUCTS, computedType, op, stringLiteral, type ComputedType } from "../vocabulary.ts";
import { member } from "./classes.ts";
import { expression } from "./expressions.ts";
import { functionBody } from "./functions.ts";
import { importType } from "./imports.ts";
import { stringIn, type Walk } from "./walk.ts";

export const PRIMITIVES: ReadonlyMap<string, Expr> = new Map([
  ["string", E.builtin("String")],
  ["number", E.builtin("Number")],
  ["boolean", E.builtin("Boolean")],
]);

export const arrayOf = (element: Expr): Expr => E.generic(E.builtin("Array"), [element]);

/** The type `x is T`. */
export const guardOf = (narrower: Expr): Expr => E.generic(E.builtin("Guard"), [narrower]);

/** Tools list what they import by themselves as `X: typeof import("./X.vue")["default"]`, which defines nothing. */
export const namesImport = ({ b, tree, isAmbient }: Walk, annotation: Node | undefined): boolean =>
  isAmbient &&
  annotation !== undefined &&
  /^: \(?typeof import\(/.test(b.text.slice(tree.start(annotation), tree.end(annotation)));

export const optionalType = (w: Walk, node: Node | undefined): Expr | undefined =>
  node === undefined ? undefined : type(w, node);

export function type(w: Walk, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "type_identifier":
      return b.name(node, Space.Type);
    case "predefined_type":
      return PRIMITIVES.get(tree.text(node)) ?? E.UNKNOWN;
    case "type_annotation":
      return type(w, tree.first(node));
    case "nested_type_identifier":
    case "member_expression":
      return qualifiedName(w, node, Space.Type);
    case "call_expression":
      return importType(w, node) ?? E.UNKNOWN;
    case "generic_type":
      return genericType(w, node);
    case "array_type":
      return arrayOf(type(w, tree.first(node)));
    case "tuple_type":
      return E.tuple(typesIn(w, node));
    case "rest_type":
      return E.element(E.instance(type(w, tree.first(node))));
    case "required_parameter":
    case "optional_parameter":
      return type(w, tree.field(node, "type"));
    case "union_type":
    case "intersection_type":
      return unionType(w, node);
    case "literal_type":
      return literalType(w, tree.first(node));
    case "template_literal_type":
    case "index_type_query":
      typesIn(w, node);
      return E.UNKNOWN;
    case "function_type":
    case "constructor_type": {
      const fn = b.declare("lambda", "", { flags: tree.type(node) === "constructor_type" ? CONSTRUCTS : 0 });
      functionBody(w, fn, node, w.receiver);
      return E.decl(fn);
    }
    case "object_type":
      return objectType(w, node);
    case "this_type":
      return w.receiver.value;
    case "type_predicate":
      return guardOf(type(w, tree.field(node, "type")));
    case "type_query":
      return computed(w, "typeof", () => [queried(w, tree.first(node))]);
    case "lookup_type":
      return computed(w, "lookup", () => withKeys(w, node, typesIn(w, node)));
    case "conditional_type":
      return computed(w, "conditional", () => typesIn(w, node));
    case "infer_type": {
      const [name, bound] = tree.children(node);
      const owner = enclosing(b.scope, (scope) => computedType.of(scope) === "conditional");
      type(w, bound);
      return owner ? E.decl(b.typeParameter(tree.text(name), { owner })) : E.UNKNOWN;
    }
    default:
      return typesIn(w, node)[0] ?? E.UNKNOWN;
  }
}

function typesIn(w: Walk, node: Node | undefined): Expr[] {
  const children = w.tree.children(node);
  const types = new Array<Expr>(children.length);
  for (let i = 0; i < children.length; i++) types[i] = type(w, children[i]);
  return types;
}

/** The strings of `T["a"]` and of `Pick<T, "a" | "b">` refer to fields. `list` is the node of the two types. */
function withKeys({ b, tree }: Walk, list: Node, types: Expr[]): Expr[] {
  const expected = E.instance(types[0] ?? E.UNKNOWN);
  const visit = (node: Node | undefined): void => {
    const key = stringIn(tree, node);
    if (key !== undefined) b.refer("value", op({ name: "key", expected, key }), key, tree.start(node!) + 1);
    else if (/^(union|literal)_type$/.test(tree.type(node))) tree.children(node).forEach(visit);
  };
  visit(tree.children(list)[1]);
  return types;
}

function genericType(w: Walk, node: Node): Expr {
  const [base, args] = [type(w, w.tree.first(node)), typeArguments(w, node)];
  const hasKeys = base.kind === "name" && (base.name === "Pick" || base.name === "Omit") && args.length > 1;
  return E.generic(base, hasKeys ? withKeys(w, w.tree.child(node, "type_arguments")!, args) : args);
}

function unionType(w: Walk, node: Node): Expr {
  const options: Expr[] = [];
  for (const option of typesIn(w, node)) {
    if (option.kind === "union") options.push(...option.options);
    else options.push(option);
  }
  return E.union(options);
}

function literalType(w: Walk, node: Node | undefined): Expr {
  const text = stringIn(w.tree, node);
  if (text !== undefined) return stringLiteral(text);
  const kind = w.tree.type(node);
  return PRIMITIVES.get(kind === "true" || kind === "false" ? "boolean" : kind) ?? E.UNKNOWN;
}

function qualifiedName(w: Walk, node: Node, space: number): Expr {
  const { b, tree } = w;
  const module = importType(w, node);
  if (module) return module;
  const [outer, last = node] = tree.children(node);
  const name = tree.text(last);
  const expr =
    outer === undefined ? b.lookUp(name, space) : E.member(qualifiedName(w, outer, Space.Namespace), name, space);
  return b.refer("type", expr, name, tree.start(last));
}

/** The operand of `typeof`, in which `import("m")` is the module and no promise of it. */
function queried(w: Walk, node: Node | undefined): Expr {
  const { b, tree } = w;
  const property = tree.field(node, "property");
  if (property !== undefined) return b.member(queried(w, tree.field(node, "object")), property);
  return (node === undefined ? undefined : importType(w, node)) ?? expression(w, node);
}

/** Such a type is an object without members, which keeps the type arguments that it is given until it is used. */
export function computed({ b }: Walk, how: ComputedType, operands: () => Expr[]): Expr {
  const decl = b.declare("object", "");
  computedType.set(decl, how);
  decl.values = b.within(decl, operands);
  return E.decl(decl);
}

function objectType(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const members = tree.children(node);
  const clause = tree.child(members[0], "mapped_type_clause");
  if (clause !== undefined) return mappedType(w, clause, tree.field(members[0], "type"));
  const decl = b.declare("object", "");
  b.within(decl, () => members.forEach((each) => member(w, decl, each)));
  return E.decl(decl);
}

/** Its operands are the type of each member, the keys, and `T` if the keys are `keyof T`. */
function mappedType(w: Walk, clause: Node, valueType: Node | undefined): Expr {
  const { b, tree } = w;
  return computed(w, "mapped", () => {
    b.typeParameter(tree.text(tree.field(clause, "name")));
    const keys = tree.field(clause, "type");
    const domain = tree.type(keys) === "index_type_query" ? [E.UNKNOWN, type(w, tree.first(keys))] : [type(w, keys)];
    type(w, tree.field(clause, "alias"));
    return [type(w, valueType), ...domain];
  });
}

export const typeArguments = (w: Walk, node: Node): Expr[] => typesIn(w, w.tree.child(node, "type_arguments"));

/** Declares the type parameters of a definition in the current scope. */
export function typeParameters(w: Walk, node: Node): void {
  const { b, tree } = w;
  const list = tree.field(node, "type_parameters");
  if (list === undefined) return;
  for (const each of tree.children(list)) {
    const parameter = b.typeParameter(tree.text(tree.field(each, "name")));
    const bound = type(w, tree.field(each, "constraint"));
    if (bound !== E.UNKNOWN) parameter.bases = [bound];
    parameter.type = optionalType(w, tree.field(each, "value"));
  }
}
