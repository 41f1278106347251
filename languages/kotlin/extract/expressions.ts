import { sum } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { NONE, Space, enclosing, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { SAFE_CAST, op } from "../vocabulary.ts";
import { access, anonymousFunction, callableReference, lambda, namedCall, operator } from "./calls.ts";
import { ifExpression, labelled, loop, oneOf, returnExpression } from "./control.ts";
import { testedType, tryExpression, whenExpression } from "./control.ts";
import { classDeclaration, enumEntry, functionDeclaration, objectLiteral } from "./declarations.ts";
import { property, secondaryConstructor, typeAlias } from "./declarations.ts";
import { isPostfix, isString, withSuffixes } from "./postfix.ts";
import { NULL, assume, assuming, factsOf, forget, leaves, narrowedAt, pathOf } from "./smart-casts.ts";
import { STRING, stringLiteral } from "./strings.ts";
import { inTest, roleOfCall } from "./tests.ts";
import { isType, typeExpr, typeIn } from "./types.ts";
import { localsNamed, nameAt, openScope, type Walk } from "./walk.ts";

const BOOLEAN = E.literal("Boolean");

/** Reads some statements in the current scope, and gives the value of the last. */
export function statements(w: Walk, nodes: readonly Node[]): Expr {
  let value = E.UNKNOWN;
  for (const node of nodes) value = expression(w, node);
  return value;
}

/**
 * Records the references in any node, and returns what is needed to find its type. The grammar takes `!a.b()` for a call
 * on `!a`, so the suffixes of an operation without parentheses are handed on, as `outer`, to its last operand.
 */
export function expression(w: Walk, whole: Node | undefined, outer: readonly Node[] = NONE, assigned?: Expr): Expr {
  if (whole === undefined) return E.UNKNOWN;
  const { tree } = w.b;
  const inner: Node[] = [];
  let node = whole;
  for (; isPostfix(tree, node) && tree.first(node) !== undefined; node = tree.first(node)!) inner.push(node);
  const suffixes = inner.length > 0 ? [...inner.reverse(), ...outer] : outer;
  switch (tree.type(node)) {
    case "unary_expression":
      return prefixed(w, node, suffixes);
    case "binary_expression":
    case "range_expression":
    case "in_expression":
      return binary(w, node, suffixes);
    case "infix_expression":
      return infix(w, node, suffixes);
    case "identifier":
      if (tree.type(suffixes[0]) === "call_expression") return withSuffixes(w, node, suffixes, assigned);
  }
  const value = primary(w, node);
  return suffixes.length > 0 ? withSuffixes(w, value, suffixes, assigned) : value;
}

function identifier(w: Walk, node: Node): Expr {
  const { b } = w;
  const name = nameAt(w, node);
  if (name === "null") return NULL;
  if (name === "true" || name === "false") return b.importsFramework ? E.text(name, BOOLEAN) : BOOLEAN;
  if (name === "break" || name === "continue") return E.UNKNOWN;
  const captured = capturedLocal(w, name);
  const value = captured ? E.decl(captured) : b.lookUp(name, Space.Value | Space.Type);
  return narrowedAt(w, node, captured ? value : b.use(value, node, Space.Value, name));
}

/** A variable comes before the members of an object in its scope, as in `object : Named { override val name = name }`. */
function capturedLocal({ b }: Walk, name: string): Decl | undefined {
  const holder = enclosing(b.scope, (scope) => b.locals.find(scope, name) !== undefined);
  const local = holder && b.locals.find(holder, name);
  const isVariable = local?.spaces === Space.Value && !(local.context && local.kind === "local");
  return isVariable && enclosing(b.scope, (scope) => scope === holder || isTypeBody(scope)) !== holder
    ? local
    : undefined;
}

function numberType(text: string): string {
  if (/ul?$/i.test(text)) return /l$/i.test(text) ? "ULong" : "UInt";
  return /l$/i.test(text) ? "Long" : "Int";
}

function primary(w: Walk, node: Node): Expr {
  const { b } = w;
  const { tree } = b;
  switch (tree.type(node)) {
    case "identifier":
      return identifier(w, node);
    case "string_literal":
    case "multiline_string_literal":
      return stringLiteral(w, node);
    case "number_literal":
      return E.literal(numberType(tree.text(node)));
    case "float_literal":
      return E.literal(/f$/i.test(tree.text(node)) ? "Float" : "Double");
    case "character_literal":
      return E.literal("Char");
    case "collection_literal":
      return E.tuple(tree.children(node).map((item) => expression(w, item)));
    case "parenthesized_expression":
      return expression(w, tree.first(node));
    case "labeled_expression": {
      const [label, body] = tree.children(node);
      if (leaves(w, node)) return E.UNKNOWN;
      return tree.type(body) === "lambda_literal" ? lambda(w, body!, nameAt(w, label)) : expression(w, body);
    }
    case "this_expression": {
      const label = nameAt(w, tree.first(node));
      return narrowedAt(w, node, op({ name: "this", scope: (label && labelled(w, label)) || openScope(w) }));
    }
    case "super_expression": {
      const [label, base] = [nameAt(w, tree.child(node, "identifier")), typeIn(tree, node)];
      const owner = label ? labelled(w, label) : enclosing(b.scope, isTypeBody);
      return owner ? op({ name: "super", owner, base: base === undefined ? undefined : typeExpr(w, base) }) : E.UNKNOWN;
    }
    case "is_expression":
      expression(w, tree.field(node, "left"));
      testedType(w, tree.field(node, "right"));
      return BOOLEAN;
    case "as_expression":
      return cast(w, node);
    case "callable_reference": {
      const type = typeIn(tree, node);
      return callableReference(
        w,
        type === undefined ? undefined : receiverOfReference(w, type),
        tree.tokens(node).at(-1)!,
      );
    }
    case "lambda_literal":
      return lambda(w, node);
    case "anonymous_function":
      return anonymousFunction(w, node);
    case "object_literal":
      return objectLiteral(w, node);
    case "if_expression":
      return ifExpression(w, node);
    case "when_expression":
      return whenExpression(w, node);
    case "try_expression":
      return tryExpression(w, node);
    case "block":
      return b.block(() => statements(w, tree.children(node)));
    default:
      statement(w, node);
      return E.UNKNOWN;
  }
}

/** The grammar may take the value before a `::` for a type. */
function receiverOfReference(w: Walk, type: Node): Expr {
  const { tree } = w.b;
  const [first, ...others] = tree.children(type);
  if (tree.type(type) !== "user_type" || tree.has(type, "type_arguments")) return typeExpr(w, type);
  return others.reduce((outer, part) => w.b.use(access(w, outer, nameAt(w, part), {}), part), identifier(w, first!));
}

function statement(w: Walk, node: Node): void {
  const { tree } = w.b;
  switch (tree.type(node)) {
    case "class_declaration":
    case "object_declaration":
    case "companion_object":
      return classDeclaration(w, node);
    case "function_declaration":
      return functionDeclaration(w, node);
    case "secondary_constructor":
      return secondaryConstructor(w, node);
    case "property_declaration":
      return property(w, node);
    case "type_alias":
      return typeAlias(w, node);
    case "enum_entry":
      return enumEntry(w, node);
    case "assignment":
      return assignment(w, node);
    case "for_statement":
    case "while_statement":
    case "do_while_statement":
      return loop(w, node);
    case "return_expression":
      return returnExpression(w, node);
    default:
      if (isType(tree, node)) typeExpr(w, node);
      else statements(w, tree.children(node));
  }
}

function cast(w: Walk, node: Node): Expr {
  const { tree } = w.b;
  const [left, right] = [tree.field(node, "left"), tree.field(node, "right")];
  const [value, type] = [expression(w, left), testedType(w, right)];
  const isSafe = tree.has(node, "as?") || tree.type(right) === "nullable_type";
  const target = E.instance(type, isSafe ? SAFE_CAST : 0);
  E.expect(value, target);
  if (!isSafe) assume(w, [{ path: pathOf(tree, left), type }]);
  return target;
}

const OPERATORS: Readonly<Record<string, string>> = {
  ...{ "+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo", "..<": "rangeUntil" },
  ...{ "<": "compareTo", ">": "compareTo", "<=": "compareTo", ">=": "compareTo" },
};
const PREFIXES: Readonly<Record<string, string>> = {
  "+": "unaryPlus",
  "-": "unaryMinus",
  "!": "not",
  "++": "inc",
  "--": "dec",
};

function prefixed(w: Walk, node: Node, suffixes: readonly Node[]): Expr {
  const { tree } = w.b;
  const [sign, operand] = [tree.type(node + 1), expression(w, tree.first(node), suffixes)];
  if (operand.kind === "instance" && E.isConstant(operand) && operand !== STRING) return operand;
  const value = operator(w, operand, PREFIXES[sign] ?? "not", [], node);
  return sign === "!" ? E.first([value, BOOLEAN]) : value;
}

function binary(w: Walk, node: Node, suffixes: readonly Node[]): Expr {
  const { b } = w;
  const { tree } = b;
  const [first, second] = tree.children(node);
  const at = (first === undefined ? undefined : tree.next(first)) ?? node;
  const [sign, left] = [tree.type(at), expression(w, first)];
  if (sign === "&&" || sign === "||" || sign === "?:") b.branch();
  const facts = sign === "&&" || sign === "||" ? factsOf(w, first, sign === "&&") : [];
  const read = (): Expr => assuming(w, facts, () => expression(w, second, suffixes));
  const isGroup = w.spec && sign === "-" && isString(tree, first) && tree.type(second) === "lambda_literal";
  const right = isGroup ? inTest(w, "suite", first!, node, second!, read) : read();
  if (sign === "?:") {
    const type = tree.field(tree.type(first) === "as_expression" ? first : undefined, "right");
    const path = pathOf(tree, type === undefined ? first : tree.first(first));
    if (leaves(w, second)) assume(w, [{ path, type: type === undefined ? undefined : w.tested.get(tree.start(type)) }]);
    return oneOf([op({ name: "narrowed", value: left, types: [] }), right]);
  }
  if (tree.type(node) === "in_expression") operator(w, right, "contains", [left], at);
  const name = OPERATORS[sign];
  if (!name) return BOOLEAN;
  if (E.plain(left) === STRING && sign === "+") return sum(left, right, STRING);
  const value = operator(w, left, name, [right], at);
  return name === "compareTo" ? BOOLEAN : sign === "+" ? sum(left, right, value) : value;
}

function infix(w: Walk, node: Node, suffixes: readonly Node[]): Expr {
  const { tree } = w.b;
  const [first, name, second] = tree.children(node);
  if (second === undefined) return statements(w, tree.children(node));
  const [left, word] = [expression(w, first), nameAt(w, name)];
  const isLambda = tree.type(second) === "lambda_literal" && suffixes.length === 0;
  const read = (): Expr => (isLambda ? lambda(w, second, word) : expression(w, second, suffixes));
  const role = w.spec && isLambda && isString(tree, first) && roleOfCall(word, true, true);
  return namedCall(w, left, name!, { args: [role ? inTest(w, role, first!, node, second, read) : read()] });
}

function assignment(w: Walk, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const [left, at] = [tree.field(node, "left"), tree.field(node, "operator") ?? node];
  const value = b.passed(expression(w, tree.field(node, "right")));
  const name = OPERATORS[tree.type(at).slice(0, -1)];
  if (name) {
    const target = expression(w, left);
    for (const each of [`${name}Assign`, name]) operator(w, target, each, [value], at);
    return;
  }
  forget(w, left);
  const word = tree.type(left) === "identifier" ? nameAt(w, left) : "";
  const isProperty = word !== "" && localsNamed(w, word).length === 0;
  const target = isProperty
    ? b.use(access(w, undefined, word, { how: "assigned" }), left!, Space.Value, word)
    : expression(w, left, NONE, value);
  E.expect(value, target);
}
