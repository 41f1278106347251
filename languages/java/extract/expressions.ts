import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isTypeBody, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { givesBoolean, readAll, standardType } from "../../common/syntax.ts";
import { MOST_TEXT_CHARS, sum, template, textOf } from "../../common/texts.ts";
import { guarded } from "./conditions.ts";
import { anonymousClass, parameters } from "./declarations.ts";
import { statement } from "./statements.ts";
import { switchExpression } from "./switches.ts";
import { declaredType, typeExpr, typeList, withDimensions } from "./types.ts";
import { METHODS, METHOD_REFERENCE, op } from "../vocabulary.ts";

/** Records the references in any node, and returns what is needed to find its type. */
export function expression(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  switch (type) {
    case "identifier":
      return b.name(node);
    case "method_invocation":
      return invocation(b, node);
    case "field_access":
      return fieldAccess(b, node, Space.Value);
    case "string_literal":
      return stringLiteral(b, node);
    case "annotation":
    case "marker_annotation":
      return annotation(b, node);
    case "element_value_pair":
      return E.named(tree.text(tree.first(node)), expression(b, tree.children(node)[1]));
    case "array_initializer":
    case "element_value_array_initializer":
      return E.tuple(readAll(b, node, expression));
    case "character_literal":
      return E.literal("char");
    case "null_literal":
      return E.literal("null");
    case "true":
    case "false":
      return isOutsideMethods(b) ? E.text(type, E.literal("boolean")) : E.literal("boolean");
    case "class_literal":
      return E.instance(standardType("Class", typeExpr(b, tree.first(node))));
    case "this":
    case "super": {
      const owner = enclosing(b.scope, isTypeBody);
      return !owner ? E.UNKNOWN : type === "this" ? E.self(owner) : op({ name: "super", receiver: E.self(owner) });
    }
    case "object_creation_expression":
      return creation(b, node);
    case "array_creation_expression":
      for (const child of tree.children(node)) if (tree.fieldName(child) !== "type") expression(b, child);
      return E.instance(withDimensions(b, typeExpr(b, tree.field(node, "type")), tree.fields(node, "dimensions")));
    case "array_access": {
      const array = part(b, node, "array");
      part(b, node, "index");
      return E.element(array);
    }
    case "cast_expression": {
      const target = E.instance(E.union(tree.fields(node, "type").map((each) => typeExpr(b, each))));
      E.expect(part(b, node, "value"), target);
      return target;
    }
    case "parenthesized_expression":
    case "update_expression":
    case "unary_expression":
      return expression(b, tree.first(node));
    case "assignment_expression": {
      const target = part(b, node, "left");
      E.expect(part(b, node, "right"), target);
      return target;
    }
    case "ternary_expression":
      return oneOf([guarded(b, node, "consequence"), part(b, node, "alternative")]);
    case "binary_expression":
      return binary(b, tree.text(tree.field(node, "operator")), part(b, node, "left"), part(b, node, "right"));
    case "instanceof_expression":
      part(b, node, "left");
      part(b, node, "pattern");
      b.local(tree.text(tree.field(node, "name")), { type: declaredType(b, tree.field(node, "right")) });
      return E.literal("boolean");
    case "switch_expression":
      return switchExpression(b, node);
    case "lambda_expression":
      return lambda(b, node);
    case "method_reference":
      return methodReference(b, node);
    case "decimal_integer_literal":
    case "hex_integer_literal":
    case "octal_integer_literal":
    case "binary_integer_literal":
      return E.literal(/l$/i.test(tree.text(node)) ? "long" : "int");
    case "decimal_floating_point_literal":
    case "hex_floating_point_literal":
      return E.literal(/f$/i.test(tree.text(node)) ? "float" : "double");
    default:
      if (type.endsWith("_type") || type.endsWith("type_identifier")) return typeExpr(b, node);
      statement(b, node, type);
      return E.UNKNOWN;
  }
}

const part = (b: Builder, node: Node, field: string): Expr => expression(b, b.tree.field(node, field));

/** The value of whichever branch is taken. `null` tells nothing of its type. */
export function oneOf(options: readonly Expr[]): Expr {
  const branches = options.filter((each) => each !== E.literal("null") && each !== E.UNKNOWN);
  // A lambda learns through a union what its place expects of it.
  return branches.length < 2 || branches.some(({ kind }) => kind === "decl" || kind === "union")
    ? E.union(branches)
    : op({ name: "either", branches });
}

function binary(b: Builder, operator: string, left: Expr, right: Expr): Expr {
  if (operator === "&&" || operator === "||") b.branch();
  if (givesBoolean(operator)) return E.literal("boolean");
  if (E.plain(left) === STRING || E.plain(right) === STRING) return sum(left, right, STRING);
  const value = op({ name: "promoted", operands: /^(<<|>>>?)$/.test(operator) ? [left] : [left, right] });
  if (operator !== "+") return value;
  return isOutsideMethods(b) ? template([left, right], value) : sum(left, right, value);
}

const STRING = E.literal("String");
/** A URL has no space, but for those that JAX-RS allows in `{id : \d+}`. */
const SPACE_IN_PARAMETER = /(\{\w+) *: */g;

/** As annotations and the values of constants are. */
const isOutsideMethods = (b: Builder): boolean => b.scope === b.root || isTypeBody(b.scope);

/** In the methods of a file that imports no framework, only what may be a URL is worth keeping. */
function stringLiteral(b: Builder, node: Node): Expr {
  const { tree } = b;
  if (tree.end(node) - tree.start(node) > MOST_TEXT_CHARS) return STRING;
  const text = tree.source.slice(tree.start(node) + 1, tree.end(node) - 1);
  const isWanted = b.importsFramework || isOutsideMethods(b) || text.startsWith("/");
  return isWanted ? textOf(text.replaceAll("\\\\", "\\").replace(SPACE_IN_PARAMETER, "$1:"), STRING) : STRING;
}

/** A name, or a call of one, whose arguments are `named` but for a lone value. Its reference is that of a type. */
function annotation(b: Builder, node: Node): Expr {
  const [name, list] = b.tree.children(node);
  const type = typeExpr(b, name);
  for (const arg of b.tree.children(list)) {
    const key = b.tree.field(arg, "key");
    if (key !== undefined) b.member(type, key, METHODS);
    else b.use(E.member(type, "value", METHODS), arg, METHODS, "value");
  }
  return list === undefined ? type : E.bareCall(type, readAll(b, list, expression), false);
}

/** What stands before a dot may be a value, a type or a package. */
function qualifier(b: Builder, node: Node | undefined): Expr {
  const space = Space.Value | Space.Type;
  if (b.tree.type(node) === "identifier") return b.name(node!, space);
  return b.tree.type(node) === "field_access" ? fieldAccess(b, node!, space) : expression(b, node);
}

function fieldAccess(b: Builder, node: Node, space: number): Expr {
  const { tree } = b;
  const object = qualifier(b, tree.field(node, "object"));
  const field = tree.field(node, "field");
  return tree.type(field) === "this" ? E.instance(object) : b.member(object, field, space);
}

const argumentsOf = (b: Builder, call: Node): Expr[] => readAll(b, b.tree.field(call, "arguments"), expression);

function invocation(b: Builder, node: Node): Expr {
  const { tree } = b;
  const objectNode = tree.field(node, "object");
  const name = tree.field(node, "name") ?? node;
  let object = objectNode === undefined ? undefined : qualifier(b, objectNode);
  if (object && tree.type(tree.following(objectNode!)) === "super")
    object = op({ name: "super", receiver: E.instance(object), isQualified: true });
  const method = object ? b.member(object, name, METHODS) : b.name(name, METHODS);
  const callee = E.generic(method, typeList(b, tree.field(node, "type_arguments")));
  return b.call(callee, argumentsOf(b, node), node);
}

function creation(b: Builder, node: Node): Expr {
  const { tree } = b;
  const written = tree.field(node, "type");
  // In `outer.new Inner()` the class is a member of the first expression's type.
  const outer = tree.type(node + 1) === "new" ? undefined : expression(b, tree.first(node));
  const type =
    outer && tree.type(written) === "type_identifier" ? b.member(outer, written, Space.Type) : typeExpr(b, written);
  const call = b.call(type, argumentsOf(b, node), node, true);
  const body = tree.child(node, "class_body");
  return body === undefined ? call : E.decl(anonymousClass(b, type, body));
}

/** `this(…)` or `super(…)`. */
export function delegation(b: Builder, node: Node): void {
  const { tree } = b;
  const [owner, keyword] = [enclosing(b.scope, isTypeBody), tree.field(node, "constructor")];
  expression(b, tree.field(node, "object"));
  const args = argumentsOf(b, node);
  if (!owner || keyword === undefined) return;
  const type = tree.type(keyword) === "this" ? E.selfClass(owner) : op({ name: "superclass", receiver: E.self(owner) });
  b.call(b.use(type, keyword), args, node, true);
}

function lambda(b: Builder, node: Node): Expr {
  const { tree } = b;
  const list = tree.field(node, "parameters");
  return b.lambda(() => {
    if (tree.type(list) === "identifier") b.parameter(tree.text(list));
    else parameters(b, list);
    b.returns(expression(b, tree.field(node, "body")));
  });
}

/** Which overload `Type::method` means depends on where it stands, as a lambda's parameters do. */
function methodReference(b: Builder, node: Node): Expr {
  const { tree } = b;
  const fn = b.declare("lambda", "", { flags: METHOD_REFERENCE });
  const object = qualifier(b, tree.first(node));
  const name = tree.tokens(node).at(-1)!;
  const isConstructor = tree.type(name) === "new";
  const overloads = isConstructor ? object : E.member(object, tree.text(name), METHODS);
  const method = op({ name: "referenced", overloads, lambda: fn });
  b.refer("callback", method, tree.text(name), tree.start(name));
  fn.values = [isConstructor ? E.instance(object) : op({ name: "result", method })];
  return E.decl(fn);
}
