import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { givesBoolean, readAll } from "../../common/syntax.ts";
import { MOST_TEXT_CHARS, sum, textOf } from "../../common/texts.ts";
import { AT_CALLERS, CHAINED, op, opOf } from "../vocabulary.ts";
import { functionParts } from "./declarations.ts";
import { statement } from "./statements.ts";
import { typeArguments, typeExpr } from "./types.ts";
import { keepRegistration } from "./values.ts";
import { variablesOf } from "./variables.ts";

/** Records the references in any node, and returns what is needed to find its type. */
export function expression(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  switch (type) {
    case "identifier":
      return b.name(node);
    case "selector_expression":
      return selector(b, node);
    case "call_expression":
      return call(b, node);
    case "interpreted_string_literal":
    case "raw_string_literal":
      return tree.end(node) - tree.start(node) > MOST_TEXT_CHARS
        ? E.literal("string")
        : textOf(tree.text(node).slice(1, -1), E.literal("string"));
    case "int_literal":
      return E.literal("int");
    case "parenthesized_expression":
    case "literal_element":
      return expression(b, tree.first(node));
    case "variadic_argument":
      return E.spread(expression(b, tree.first(node)));
    case "unary_expression":
      return tree.has(node, "<-") ? E.element(part(b, node, "operand")) : part(b, node, "operand");
    case "binary_expression": {
      const left = part(b, node, "left");
      const right = part(b, node, "right");
      const operator = tree.type(tree.field(node, "operator"));
      if (operator === "&&" || operator === "||") b.branch();
      const value = givesBoolean(operator) ? E.UNKNOWN : E.plain(E.plain(left).kind === "instance" ? right : left);
      return operator === "+" ? sum(left, right, value) : value;
    }
    case "index_expression": {
      const container = part(b, node, "operand");
      part(b, node, "index");
      return E.element(container);
    }
    case "slice_expression":
      return readAll(b, node, expression)[0]!;
    case "type_assertion_expression":
      part(b, node, "operand");
      return E.instance(typeExpr(b, tree.field(node, "type")));
    case "type_conversion_expression": {
      // `F[T](x)` looks like a conversion, and may be a call.
      const target = typeExpr(b, tree.field(node, "type"));
      const operand = part(b, node, "operand");
      return tree.type(tree.field(node, "type")) === "generic_type"
        ? b.call(target, [operand], node)
        : E.instance(target);
    }
    case "type_instantiation_expression": {
      const [base, ...args] = readAll(b, node, typeExpr);
      return E.generic(base!, args);
    }
    case "composite_literal":
      return compositeLiteral(b, node);
    case "func_literal":
      return b.lambda((fn) => functionParts(b, fn, node));
    default:
      if (type === "type_identifier" || type.endsWith("_type")) return typeExpr(b, node);
      statement(b, node, type);
      return E.UNKNOWN;
  }
}

const part = (b: Builder, node: Node, field: string): Expr => expression(b, b.tree.field(node, field));

/** `http.MethodGet` is the text `GET`. */
function selector(b: Builder, node: Node): Expr {
  const operand = part(b, node, "operand");
  if (operand.kind === "call") operand.flags |= CHAINED;
  const member = b.member(operand, b.tree.field(node, "field"));
  const method = E.nameOf(operand) === "http" ? /^Method([A-Z][a-z]+)$/.exec(E.nameOf(member))?.[1] : undefined;
  return method ? E.text(method.toUpperCase(), member) : member;
}

/** `Map[string](x)` is a generic function's call, and `handlers[i](x)` is not; only the index's spelling tells. */
const TYPE_LIKE = /^(\*|\[\])*((\w+\.)?\p{Lu}\w*|string|bool|byte|rune|any|error|u?int\d*|float\d+)$/u;

function callee(b: Builder, node: Node | undefined): Expr {
  const { tree } = b;
  const index = tree.type(node) === "index_expression" ? tree.field(node, "index") : undefined;
  if (index === undefined || !TYPE_LIKE.test(tree.text(index))) return expression(b, node);
  return E.generic(expression(b, tree.field(node, "operand")), [typeExpr(b, index)]);
}

function call(b: Builder, node: Node): Expr {
  const { tree } = b;
  const list = tree.field(node, "arguments");
  const head = E.generic(callee(b, tree.field(node, "function")), typeArguments(b, node));
  const made = b.call(head, readAll(b, list, expression), list ?? node);
  // Equal expressions are stored as one, but each `Group("")` has middleware of its own.
  if (E.nameOf(head) === "Group") made.flags = b.lines.lineAt(tree.start(node)) * (AT_CALLERS << 1);
  keepRegistration(b, made);
  return variablesOf(b).call(tree.field(node, "function"), made);
}

const namedPart = (part: Expr): Expr[] =>
  part.kind === "tuple" ? [E.named(E.nameOf(part.items[0]), part.items[1]!)] : [];

function compositeLiteral(b: Builder, node: Node): Expr {
  const { tree } = b;
  const written = tree.field(node, "type");
  const type = typeExpr(b, written);
  const value = elements(b, tree.field(node, "body"), E.instance(type));
  if (!/^(type_identifier|qualified_type|generic_type)$/.test(tree.type(written))) return value;
  const literal = opOf(value);
  b.call(type, literal?.name === "literal" ? literal.parts.flatMap(namedPart) : [], node, true);
  return value;
}

const MOST_LISTED = 500;

/** Gives `owner`, the literal's value, with its elements where a framework may want them. */
function elements(b: Builder, literal: Node | undefined, owner: Expr): Expr {
  const { tree } = b;
  const parts: Expr[] = [];
  for (const element of tree.children(literal)) {
    if (tree.type(element) === "comment") continue;
    const isKeyed = tree.type(element) === "keyed_element";
    const key = isKeyed ? tree.first(tree.first(element)) : undefined;
    const value = tree.first(isKeyed ? tree.children(element).at(-1) : element);
    const keyed = tree.type(key) === "identifier" ? b.lookUp(tree.text(key)) : expression(b, key);
    if (tree.type(key) === "identifier") {
      const asField = E.member(owner, tree.text(key), Space.Value);
      b.use(op({ name: "key", literal: owner, asField, asVariable: keyed }), key!);
    }
    const given =
      tree.type(value) === "literal_value" ? elements(b, value, E.element(owner)) : b.passed(expression(b, value));
    if (b.importsFramework) parts.push(isKeyed ? E.tuple([keyed, given]) : given);
  }
  return parts.length > 0 && parts.length <= MOST_LISTED ? op({ name: "literal", value: owner, parts }) : owner;
}
