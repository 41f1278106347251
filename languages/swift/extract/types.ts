/** Types, type parameters and `where` clauses. */
import { standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, enclosing, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTRAINED, EQUALITY, METATYPE, WHERE, op } from "../vocabulary.ts";

/** The name that a node spells, without the backticks that let a keyword be one. */
export function nameAt(b: Builder, node: Node | undefined): string {
  const text = b.tree.text(node);
  return text.startsWith("`") ? text.slice(1, -1) : text;
}

/** The declaration in which the walk stands, which is all that a use needs to know of its place. */
export const scopeOf = (b: Builder): Decl => enclosing(b.scope, ({ kind }) => kind !== "block" && kind !== "lambda")!;

export function selfType(b: Builder): Expr {
  const owner = enclosing(b.scope, isTypeBody);
  return owner ? E.selfClass(owner) : E.UNKNOWN;
}

export const seen = (b: Builder, object: Expr, name: string, space: number): Expr =>
  op({ name: "seen", callee: E.member(object, name, space), scope: scopeOf(b) });

/** The type that follows a token among the children of a node. */
export function typeAfter(b: Builder, node: Node | undefined, token: string): Node | undefined {
  const { tree } = b;
  const mark = tree.child(node, token);
  let type = mark === undefined ? undefined : tree.following(mark);
  while (type !== undefined && tree.type(type).endsWith("_modifiers")) type = tree.following(type);
  return type;
}

export const annotatedType = (b: Builder, annotation: Node | undefined): Expr | undefined =>
  annotation === undefined ? undefined : typeExpr(b, typeAfter(b, annotation, ":"));

export const typeArguments = (b: Builder, list: Node): Expr[] =>
  b.tree.children(list).flatMap((each) => (b.tree.type(each) === "type_modifiers" ? [] : typeExpr(b, each)));

/** A name with dots and type arguments, whose parts are some sibling nodes. */
export function dottedType(b: Builder, parts: readonly Node[], space: number = Space.Type): Expr {
  let type: Expr | undefined;
  for (const part of parts) {
    const name = nameAt(b, part);
    if (b.tree.type(part) === "type_arguments") type = E.generic(type ?? E.UNKNOWN, typeArguments(b, part));
    else if (name === "()") type = E.tuple([]);
    else if (!type) type = name === "Self" ? selfType(b) : b.use(b.lookUp(name, space), part, Space.Type, name);
    else if (name === "Type" || name === "Protocol") type = standardType(METATYPE, type);
    else type = b.use(seen(b, type, name, Space.Type), part, Space.Type, name);
  }
  return type ?? E.UNKNOWN;
}

export function tupleOf(labels: readonly string[], items: readonly Expr[]): Expr {
  if (items.length === 1) return items[0]!;
  return labels.some(Boolean) ? op({ name: "labelled", labels: labels.join(), items }) : E.tuple(items);
}

const typeOfItem = (b: Builder, item: Node): Expr => typeExpr(b, b.tree.children(item).at(-1));

function functionType(b: Builder, node: Node): Expr {
  const { tree } = b;
  const list = tree.first(node);
  return b.lambda((fn) => {
    if (tree.type(list) !== "tuple_type") b.parameter("", { type: typeExpr(b, list) });
    else for (const item of tree.children(list)) b.parameter("", { type: typeOfItem(b, item) });
    if (tree.has(node, "async")) fn.flags |= Flag.Async;
    fn.type = typeExpr(b, typeAfter(b, node, "->"));
  });
}

/** `some P` and `any P` count as `P`, and `T!` as `T`. */
export function typeExpr(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const parts = tree.children(node).filter((part) => tree.type(part) !== "type_modifiers");
  const inner = (at: number): Expr => typeExpr(b, parts[at]);
  switch (tree.type(node)) {
    case "user_type":
    case "identifier":
      return dottedType(b, parts);
    case "optional_type":
      return standardType("Optional", inner(0));
    case "array_type":
      return standardType("Array", inner(0));
    case "dictionary_type":
      return standardType("Dictionary", inner(0), inner(1));
    case "metatype":
      return standardType(METATYPE, inner(0));
    case "tuple_type":
      return tupleOf(
        parts.map((item) => (tree.has(item, ":") ? nameAt(b, tree.child(item, "simple_identifier")) : "")),
        parts.map((item) => typeOfItem(b, item)),
      );
    case "function_type":
      return functionType(b, node);
    case "protocol_composition_type":
      return E.union(parts.map((part) => typeExpr(b, part)));
    case "opaque_type":
    case "existential_type":
    case "type_parameter_pack":
    case "type_pack_expansion":
      return inner(0);
    default:
      return E.UNKNOWN;
  }
}

/** Declares the type parameters of the current scope. */
export function typeParameters(b: Builder, node: Node): void {
  const { tree, scope } = b;
  const list = tree.child(node, "type_parameters");
  for (const item of tree.children(list)) {
    if (tree.type(item) !== "type_parameter") continue;
    const name = tree.child(item, "type_identifier") ?? tree.first(tree.child(item, "type_parameter_pack"));
    const parameter = b.typeParameter(nameAt(b, name), { flags: Flag.Hoisted | Flag.Exported });
    // An extension in another file finds it as a member.
    if (isTypeBody(scope)) addMember(scope, parameter);
    if (tree.has(item, ":")) parameter.bases = [typeExpr(b, typeAfter(b, item, ":"))];
  }
  constraints(b, list);
}

/**
 * Reads the `where` clause of the current scope. A bound on one of its own type parameters joins the others. Any other
 * constraint is a member, named after the type that it is about: `where Self.Element: P` gives `where Element`.
 */
export function constraints(b: Builder, node: Node | undefined): void {
  const { tree, scope } = b;
  for (const item of tree.children(tree.child(node, "type_constraints"))) {
    const constraint = tree.first(item);
    if (constraint === undefined) continue;
    const [subject, other] = [tree.first(constraint), tree.children(constraint).at(-1)];
    const isEquality = tree.type(constraint) === "equality_constraint";
    const pathAt = (side: Node | undefined): string =>
      tree.text(side).replace(/\s|^Self\.|\bIterator\.(?=Element\b)/g, "");
    const [path, type] = [pathAt(subject), typeExpr(b, other)];
    const own =
      path === "Self" && scope.kind === "interface" ? scope : scope.typeParams.find(({ name }) => name === path);
    if (own && !isEquality) {
      own.bases = [...own.bases, type];
      continue;
    }
    const root = path.split(".")[0]!;
    const value = root === "Self" ? selfType(b) : b.lookUp(root, Space.Type);
    const decl = b.declare("type_parameter", path, { unnamed: true, type, flags: isEquality ? EQUALITY : 0 });
    decl.values = [value];
    scope.flags |= CONSTRAINED;
    addMember(scope, decl, WHERE);
    addMember(scope, decl, WHERE + path);
  }
}
