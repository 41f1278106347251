/** Expressions and statements. */
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { givesBoolean, readAll, standardType } from "../../common/syntax.ts";
import { call, macroCall, macroInvocation, structLiteral } from "./calls.ts";
import { items } from "./items.ts";
import { FIELD, INTEGER, op, type Unary } from "../vocabulary.ts";
import { parameter, pattern } from "./patterns.ts";
import { stringLiteral } from "./texts.ts";
import { optionalType, path, type, typeArguments, visibleLocal } from "./types.ts";
import { nameOf, wasMacro, type Walk } from "./walk.ts";

/** The value of whichever branch is taken. Each may know a part of the type, as `None` and `Some(x)` do. */
function either(branches: readonly Expr[]): Expr {
  const known = branches.filter((branch) => branch !== E.UNKNOWN);
  return known.length > 1 ? op({ name: "either", branches: known.slice(0, MOST_BRANCHES) }) : (known[0] ?? E.UNKNOWN);
}

const MOST_BRANCHES = 6;

const unary = (name: Unary, operand: Expr): Expr => (operand === E.UNKNOWN ? operand : op({ name, operand }));

const BINARY_TRAITS: Readonly<Record<string, string>> = {
  "+": "Add",
  "-": "Sub",
  "*": "Mul",
  "/": "Div",
  "%": "Rem",
  "&": "BitAnd",
  "|": "BitOr",
  "^": "BitXor",
  "<<": "Shl",
  ">>": "Shr",
};

const overloadable = (trait: string, left: Expr, right?: Expr, isRange?: boolean): Expr =>
  left === E.UNKNOWN ? left : op({ name: "operator", trait, left, right, isRange });

/** `value?` hands its error to `From::from`, to make the one that the function returns. */
function tried(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  b.branch();
  const value = expression(w, tree.first(node));
  const wanted = enclosing(b.scope, isFunction)?.type;
  if (wanted && value !== E.UNKNOWN)
    b.refer("callback", op({ name: "error conversion", value, wanted }), "from", tree.end(node) - 1);
  return unary("try", value);
}

function letBinding(w: Walk, node: Node): void {
  const { tree } = w;
  const declared = optionalType(w, tree.field(node, "type"));
  const value = expression(w, tree.field(node, "value"), declared);
  expression(w, tree.field(node, "alternative"));
  if (declared) E.expect(value, E.instance(declared));
  const binding = tree.field(node, "pattern");
  pattern(w, binding, declared ? either([unary("defaults", E.instance(declared)), value]) : value);
  const local = w.variables.localAt(binding);
  if (local?.kind !== "local") return;
  w.variables.declare(local, node, tree.has(node, "=") ? value : undefined);
  if (w.arrays.has(value) && !tree.has(node, "mutable_specifier")) w.arrays.set(local, w.arrays.get(value)!);
}

function closure(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  return b.lambda((lambda) => {
    for (const each of tree.tokens(tree.field(node, "parameters") ?? node)) {
      if (tree.isSignificant(each) || tree.type(each) === "_") parameter(w, each);
    }
    lambda.type = optionalType(w, tree.field(node, "return_type"));
    b.assign(lambda, expression(w, tree.field(node, "body"), lambda.type));
  });
}

function match(w: Walk, node: Node, expected: Expr | undefined): Expr {
  const { b, tree } = w;
  const subject = expression(w, tree.field(node, "value"));
  const arms = tree.children(tree.field(node, "body")).map((arm, i) =>
    b.block(() => {
      if (i > 0) b.branch();
      if (tree.type(arm) !== "match_arm") return expression(w, arm);
      const head = tree.field(arm, "pattern");
      const guard = tree.field(head, "condition");
      if (tree.first(head) !== guard) pattern(w, tree.first(head), subject);
      expression(w, guard);
      return expression(w, tree.field(arm, "value"), expected);
    }),
  );
  return either(arms);
}

function binary(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const left = tree.first(node)!;
  const right = tree.field(node, "right");
  if (right !== undefined && wasMacro(w, left)) return macroCall(w, left, [right]);
  const operator = tree.type(tree.field(node, "operator"));
  const operands = [expression(w, left), expression(w, right)] as const;
  if (operator === "&&" || operator === "||") b.branch();
  return givesBoolean(operator) ? E.literal("bool") : overloadable(BINARY_TRAITS[operator] ?? "", ...operands);
}

/** The items of an array have one type, so of a function among several only the signature is left. */
export function itemType(items: readonly Expr[]): Expr {
  const [first = E.UNKNOWN] = items;
  return items.length > 1 && E.plain(first).kind !== "instance" ? unary("signature", first) : E.plain(first);
}

function array(w: Walk, node: Node): Expr {
  const items = readAll(w, node, expression).map((item) => w.b.passed(item));
  const listed = w.tree.has(node, ";") ? items.slice(0, 1) : items;
  const value = E.instance(standardType("Slice", itemType(listed)));
  if (listed.every(({ kind }) => kind === "name" || kind === "member")) w.arrays.set(value, listed);
  return value;
}

function index(w: Walk, node: Node): Expr {
  const { tree } = w;
  const [container, position] = tree.children(node);
  const [left, right] = [expression(w, container), expression(w, position)];
  const item = w.arrays.get(w.variables.localAt(container) ?? left)?.[Number(tree.text(position))];
  // A copy, since the item's own reference must not become that of a call.
  if (item) return op({ name: "either", branches: [item] });
  return overloadable("Index", left, right, tree.type(position) === "range_expression");
}

const mentions = (code: string, name: string): boolean => code.includes(name) && code.split(/\W+/).includes(name);

/** Lets a variable learn its type from a later value, unless the code of that mentions the variable. */
export function teach(w: Walk, variable: Node | undefined, code: Node | undefined, value: Expr): void {
  const { b, tree } = w;
  const local = tree.type(variable) === "identifier" ? visibleLocal(w, nameOf(tree, variable)) : undefined;
  if (local?.kind === "local" && !mentions(tree.text(code), local.name)) b.assign(local, value);
}

function assignment(w: Walk, node: Node): void {
  const { b, tree } = w;
  const left = tree.field(node, "left");
  const right = tree.field(node, "right");
  const value = b.passed(expression(w, right, expression(w, left)));
  teach(w, left, right, value);
  w.variables.assign(left, node, value);
}

/** `*self` only undoes a reference, and on a variable `*` mostly does; elsewhere it goes through `Deref`. */
function dereference(w: Walk, operand: Node | undefined): Expr {
  const value = expression(w, operand);
  if (w.tree.type(operand) === "self") return value;
  return unary(w.tree.type(operand) === "identifier" ? "unwrap pointer" : "deref", value);
}

function rangeType(tree: Tree, node: Node): string {
  const hasStart = tree.isSignificant(node + 1);
  const hasEnd = tree.children(node).length > Number(hasStart);
  const bounds = hasStart ? (hasEnd ? "" : "From") : hasEnd ? "To" : "Full";
  return `Range${bounds}${tree.has(node, "..=") ? "Inclusive" : ""}`;
}

/** Records the references in an expression, and returns its value. `expected` is the type that its place asks for. */
export function expression(w: Walk, node: Node | undefined, expected?: Expr): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "identifier":
    case "self":
    case "scoped_identifier":
      return path(w, node, Space.Value);
    case "call_expression":
      return call(w, node, expected);
    case "generic_function":
      return E.generic(expression(w, tree.first(node)), typeArguments(w, node));
    case "field_expression": {
      const name = tree.field(node, "field") ?? node;
      const field = E.member(expression(w, tree.first(node)), nameOf(tree, name), FIELD);
      return b.use(field, name, FIELD, field.name);
    }
    case "struct_expression":
      return structLiteral(w, node);
    case "macro_invocation":
      return macroInvocation(w, node);
    case "closure_expression":
      return closure(w, node);
    case "block":
      return b.block(() => items(w, node, expected));
    case "ERROR":
      return items(w, node);
    case "expression_statement": {
      const isTail = !tree.has(node, ";");
      const value = expression(w, tree.first(node), isTail ? expected : undefined);
      return isTail ? value : E.UNKNOWN;
    }
    case "let_declaration":
    case "let_condition":
      letBinding(w, node);
      return E.UNKNOWN;
    case "assignment_expression":
      assignment(w, node);
      return E.UNKNOWN;
    case "parenthesized_expression":
    case "reference_expression":
    case "unsafe_block":
    case "const_block":
    case "else_clause":
      return expression(w, tree.children(node).at(-1), expected);
    case "async_block":
      return E.instance(standardType("Async", expression(w, tree.first(node))));
    case "await_expression":
      return unary("await", expression(w, tree.first(node)));
    case "try_expression":
      return tried(w, node);
    case "unary_expression":
      if (tree.has(node, "*")) return dereference(w, tree.first(node));
      return overloadable(tree.has(node, "-") ? "Neg" : "Not", expression(w, tree.first(node)));
    case "binary_expression":
      return binary(w, node);
    case "type_cast_expression":
      expression(w, tree.first(node));
      return E.instance(type(w, tree.field(node, "type")));
    case "index_expression":
      return index(w, node);
    case "tuple_expression":
    case "unit_expression":
      return E.tuple(readAll(w, node, expression));
    case "array_expression":
      return array(w, node);
    case "range_expression":
      return E.instance(standardType(rangeType(tree, node), either(readAll(w, node, expression))));
    case "if_expression": {
      b.branch();
      const then = b.block(() => {
        expression(w, tree.field(node, "condition"));
        return expression(w, tree.field(node, "consequence"), expected);
      });
      return either([then, expression(w, tree.field(node, "alternative"), expected)]);
    }
    case "match_expression":
      return match(w, node, expected);
    case "for_expression":
      b.branch();
      b.block(() => {
        pattern(w, tree.field(node, "pattern"), E.element(expression(w, tree.field(node, "value"))));
        expression(w, tree.field(node, "body"));
      });
      return E.UNKNOWN;
    case "while_expression":
      b.branch();
      b.block(() => readAll(w, node, expression));
      return E.UNKNOWN;
    case "loop_expression": {
      b.branch();
      const outerBreaks = w.breaks.length;
      expression(w, tree.field(node, "body"));
      return either(w.breaks.splice(outerBreaks));
    }
    case "break_expression":
      w.breaks.push(readAll(w, node, expression).at(-1) ?? E.UNKNOWN);
      return E.UNKNOWN;
    case "return_expression": {
      const fn = enclosing(b.scope, isFunction);
      const value = expression(w, tree.first(node), fn?.type);
      if (fn?.kind === "lambda") b.assign(fn, value);
      return E.UNKNOWN;
    }
    case "string_literal":
    case "raw_string_literal":
      if (tree.source[tree.start(node)] !== "b") return stringLiteral(w, node);
      return E.instance(standardType("Slice", E.builtin("u8")));
    case "char_literal":
      return E.literal(tree.source[tree.start(node)] === "b" ? "u8" : "char");
    case "integer_literal":
      return E.literal(/[iu](\d+|size)$/.exec(tree.text(node))?.[0] ?? INTEGER);
    case "float_literal":
      return E.literal(tree.text(node).endsWith("f32") ? "f32" : "f64");
    case "boolean_literal":
      return E.literal("bool");
    case "label":
    case "lifetime":
      return E.UNKNOWN;
    default:
      readAll(w, node, expression);
      return E.UNKNOWN;
  }
}
