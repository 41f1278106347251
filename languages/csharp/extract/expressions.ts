import { givesBoolean, readAll, standardType } from "../../common/syntax.ts";
import { MOST_TEXT_CHARS, sum, template, textOf } from "../../common/texts.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, isClassLike, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { Literal, ROUTE_BUILDERS, TAKES_ANY, givesOf, membersUsed, op } from "../vocabulary.ts";
import { converted, creation, implicitCreation, indexed, initialize, invocation, targetTyped } from "./calls.ts";
import { attributesOf, flagsOf, modifiersOf, parameters } from "./heads.ts";
import { pattern, switchExpression, takeApart } from "./patterns.ts";
import { query } from "./queries.ts";
import { statement } from "./statements.ts";
import {
  arrayOf,
  declaredType,
  identifier,
  isName,
  lastWritten,
  tupleOf,
  typeExpr,
  use,
  type Written,
} from "./types.ts";
import { written } from "./types.ts";

export const STRING = E.literal("String");
const BOOLEAN = E.literal("Boolean");

/** Records the references in any node, and returns what is needed to find its type. */
export function expression(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  switch (type) {
    case "identifier":
    case "generic_name":
    case "member_access_expression":
    case "conditional_access_expression": {
      const name = accessed(b, node);
      return name ? use(b, name, Space.Value) : indexed(b, present(b, node), tree.children(node)[1]);
    }
    case "invocation_expression":
      return invocation(b, node);
    case "object_creation_expression":
      return creation(b, node);
    case "implicit_object_creation_expression":
      return implicitCreation(b, node);
    case "element_access_expression":
      return indexed(b, part(b, node, "expression"), tree.field(node, "subscript"));
    case "this":
    case "base": {
      const owner = enclosing(b.scope, isClassLike);
      return owner ? op({ name: type === "this" ? "this" : "super", owner }) : E.UNKNOWN;
    }
    case "argument":
    case "expression_element":
    case "collection_element":
      return expression(b, operand(b, node, true));
    case "parenthesized_expression":
    case "checked_expression":
    case "ref_expression":
    case "postfix_unary_expression":
      return expression(b, operand(b, node));
    case "prefix_unary_expression":
      return prefixed(tree.type(node + 1), expression(b, operand(b, node)));
    case "await_expression":
      return op({ name: "awaited", value: expression(b, operand(b, node)) });
    case "assignment_expression":
      return assignment(b, node);
    case "binary_expression":
      return binary(b, tree.text(tree.field(node, "operator")), part(b, node, "left"), part(b, node, "right"));
    case "conditional_expression":
      b.branch();
      part(b, node, "condition");
      return oneOf([part(b, node, "consequence"), part(b, node, "alternative")]);
    case "cast_expression": {
      const target = E.instance(typeExpr(b, tree.field(node, "type")));
      initialize(b, target, tree.field(node, "value"));
      return target;
    }
    case "as_expression":
      part(b, node, "left");
      return E.instance(typeExpr(b, tree.field(node, "right")));
    case "is_expression":
      part(b, node, "left");
      qualifier(b, tree.field(node, "right"));
      return BOOLEAN;
    case "is_pattern_expression":
      pattern(b, tree.field(node, "pattern"), part(b, node, "expression"));
      return BOOLEAN;
    case "switch_expression":
      return switchExpression(b, node);
    case "query_expression":
      return query(b, node);
    case "lambda_expression":
    case "anonymous_method_expression":
      return lambda(b, node);
    case "declaration_expression":
      takeApart(b, node, E.UNKNOWN);
      return E.UNKNOWN;
    case "typeof_expression":
      return E.instance(standardType("Type", typeExpr(b, tree.field(node, "type"))));
    case "default_expression":
      return tree.first(node) === undefined ? E.literal("default") : E.instance(typeExpr(b, tree.first(node)));
    case "sizeof_expression":
      typeExpr(b, tree.first(node));
      return E.literal("Int32");
    case "range_expression":
      readAll(b, node, expression);
      return E.literal("Range");
    default:
      return literal(b, node, type) ?? composite(b, node, type) ?? other(b, node, type);
  }
}

function other(b: Builder, node: Node, type: string): Expr {
  if (type.endsWith("_type") || isName(type)) return typeExpr(b, node);
  statement(b, node, type);
  return E.UNKNOWN;
}

export const part = (b: Builder, node: Node, field: string): Expr => expression(b, b.tree.field(node, field));

/** The children of a node. The grammar takes `this` for a mere keyword. */
export const operands = ({ tree }: Builder, node: Node | undefined): Node[] =>
  node === undefined
    ? []
    : tree.tokens(node).filter((token) => tree.isSignificant(token) || tree.type(token) === "this");

export const operand = (b: Builder, node: Node | undefined, isLast: boolean = false): Node | undefined =>
  operands(b, node).at(isLast ? -1 : 0);

/** The `a` of `a?.b`. */
const present = (b: Builder, node: Node): Expr => op({ name: "unwrapped", value: part(b, node, "condition") });

/** The name that a node ends in, if it is a name or a member. */
export function accessed(b: Builder, node: Node): Written | undefined {
  const { tree } = b;
  const type = tree.type(node);
  if (isName(type)) return lastWritten(b, node);
  const isPlain = type === "member_access_expression";
  const access = isPlain ? node : tree.child(node, "member_binding_expression");
  const name = tree.field(access, "name");
  if (name === undefined) return undefined;
  const left = tree.field(node, isPlain ? "expression" : "condition");
  const object = isPlain ? qualifier(b, left) : present(b, node);
  const member = written(b, name, tree.has(node, "->") ? E.element(object) : object);
  if (tree.type(left) === "identifier") noteUse(b, identifier(b, left), member.name);
  return member;
}

const MOST_USES = 8;

/** Overloads that differ only in what they hand to a lambda are told apart by what the lambda does with that. */
function noteUse(b: Builder, variable: string, member: string): void {
  const parameter = enclosing(b.scope, ({ params }) => params.some(({ name }) => name === variable))?.params.find(
    ({ name }) => name === variable,
  );
  const used = parameter && !parameter.type ? membersUsed.of(parameter) : undefined;
  if (used && used.length < MOST_USES && !used.includes(member)) membersUsed.set(parameter!, [...used, member]);
}

/** What stands before a dot may be a value, a type or a namespace. */
export function qualifier(b: Builder, node: Node | undefined): Expr {
  const type = b.tree.type(node);
  const name = isName(type) || type === "member_access_expression" ? accessed(b, node!) : undefined;
  return name
    ? use(b, name, name.arity > 0 ? Space.Type : Space.Value | Space.Type | Space.Namespace)
    : expression(b, node);
}

/** Gives a variable its first value. What a declared type makes needless is kept if a framework may want it. */
export function give(b: Builder, decl: Decl, value: Expr): void {
  b.assign(decl, b.passed(value));
  if (!decl.type) return;
  converted(value, E.instance(decl.type));
  const isAlias = E.nameOf(decl.type) === "String" && E.nameOf(value) !== "";
  if (isAlias || (decl.kind === "local" && value.kind === "call")) decl.initials = [value];
}

/** Records what a function returns. A group of routes is kept in spite of its declared type, since it has a prefix. */
export function giveBack(b: Builder, value: Expr): void {
  b.returns(b.passed(value));
  const fn = enclosing(b.scope, isFunction);
  if (fn && ROUTE_BUILDERS.test(E.nameOf(fn.type)) && fn.initials.length === 0) fn.initials = [value];
}

/** The value of whichever branch is taken. `null` tells nothing of its type. */
export function oneOf(options: readonly Expr[]): Expr {
  const branches = options.filter((each) => ![E.literal("null"), E.literal("default"), E.UNKNOWN].includes(each));
  // A lambda or a `new()` learns through a union what its place expects of it.
  return branches.length < 2 || branches.some(({ kind }) => kind === "decl" || kind === "union")
    ? E.union(branches)
    : op({ name: "either", branches: branches.slice(0, MOST_BRANCHES) });
}

const MOST_BRANCHES = 8;

function prefixed(operator: string, value: Expr): Expr {
  if (operator === "!") return BOOLEAN;
  if (operator === "^") return E.literal("Index");
  return operator === "*" ? E.element(value) : operator === "&" ? E.UNKNOWN : value;
}

function binary(b: Builder, operator: string, left: Expr, right: Expr): Expr {
  if (operator === "&&" || operator === "||" || operator === "??") b.branch();
  if (givesBoolean(operator)) return BOOLEAN;
  if (operator === "??") {
    E.expect(right, left);
    return oneOf([op({ name: "unwrapped", value: left }), right.kind === "decl" ? E.UNKNOWN : right]);
  }
  if (operator === "+" && (E.plain(left) === STRING || E.plain(right) === STRING))
    return template([left, right], STRING);
  const value = op({ name: "binary", operator, left, right });
  return operator === "+" ? sum(left, right, value) : value;
}

function assignment(b: Builder, node: Node): Expr {
  const { tree } = b;
  const [left, right] = [tree.field(node, "left"), tree.field(node, "right")];
  if (tree.type(left) === "tuple_expression" || tree.text(left) === "_") {
    const value = expression(b, right);
    if (tree.type(left) === "tuple_expression") takeApart(b, left!, value);
    return value;
  }
  const target = expression(b, left);
  initialize(b, target, right);
  return op({ name: "unwrapped", value: target });
}

const MAY_GIVE_NOTHING =
  /^(invocation|assignment|await|object_creation|throw|p\w+fix_unary|conditional_access)_expression$/;

/** What a lambda's body shows of its result, before any type is known. */
function gives(b: Builder, body: Node): "" | "value" | "nothing" {
  const { tree } = b;
  if (tree.type(body) !== "block")
    return MAY_GIVE_NOTHING.test(tree.type(body)) && tree.type(body + 1) !== "!" ? "" : "value";
  for (let node = body, end = tree.after(body); node < end; node++) {
    const type = tree.type(node);
    if (type === "return_statement") return operand(b, node) === undefined ? "nothing" : "value";
    if (/^(lambda|anonymous_method|local_function)_/.test(type)) node = tree.after(node) - 1;
  }
  return /^(throw|while|for)_/.test(tree.type(tree.children(body).at(-1))) ? "" : "nothing";
}

function lambda(b: Builder, node: Node): Expr {
  const { tree } = b;
  const list = tree.field(node, "parameters");
  const body = tree.field(node, "body") ?? tree.child(node, "block") ?? node;
  attributesOf(b, node);
  return b.lambda((fn) => {
    fn.flags |= (flagsOf(modifiersOf(b, node)) & Flag.Async) | (list === undefined ? TAKES_ANY : 0);
    fn.type = declaredType(b, tree.field(node, "type"));
    givesOf.set(fn, gives(b, body));
    if (tree.type(list) === "implicit_parameter") b.parameter(identifier(b, list));
    else parameters(b, list);
    if (body !== node) b.returns(b.passed(expression(b, body)));
  });
}

function integer(text: string): Expr {
  const [isLong, isUnsigned] = [/l.?$/i.test(text), /u.?$/i.test(text)];
  if (isLong || isUnsigned) return E.literal(`${isUnsigned ? "U" : ""}Int${isLong ? 64 : 32}`);
  const value = Number(text.replaceAll("_", ""));
  if (value >= 2 ** 31) return E.literal(value < 2 ** 32 ? "UInt32" : "Int64");
  return E.instance(E.builtin("Int32"), value === 0 ? Literal.Zero : Literal.Whole);
}

function literal(b: Builder, node: Node, type: string): Expr | undefined {
  const { tree } = b;
  switch (type) {
    case "string_literal":
    case "verbatim_string_literal":
      if (tree.has(node, "string_literal_encoding"))
        return E.instance(standardType("ReadOnlySpan`1", E.builtin("Byte")));
      if (tree.end(node) - tree.start(node) > MOST_TEXT_CHARS) return STRING;
      return textOf(tree.text(node).replace(/^@?"|"$/g, ""), STRING);
    case "raw_string_literal":
      return STRING;
    case "interpolated_string_expression": {
      const parts = tree.children(node).flatMap((child): (string | Expr)[] => {
        if (tree.type(child) === "string_content") return [tree.text(child).replace(/([{}])\1/g, "$1")];
        if (tree.type(child) !== "interpolation") return [];
        const values = tree.children(child).filter((each) => !/^interpolation_(brace|format)/.test(tree.type(each)));
        return values.map((each) => expression(b, each)).slice(0, 1);
      });
      return template(parts, E.instance(E.builtin("String"), Literal.Interpolated));
    }
    case "integer_literal":
      return integer(tree.text(node));
    case "real_literal":
      return E.literal(/f$/i.test(tree.text(node)) ? "Single" : /m$/i.test(tree.text(node)) ? "Decimal" : "Double");
    case "character_literal":
      return E.literal("Char");
    case "boolean_literal":
      return BOOLEAN;
    case "null_literal":
      return E.literal("null");
    default:
      return undefined;
  }
}

/** Reads the items of an array or a collection, each of which is expected to be an `element`. */
export function items(b: Builder, list: Node | undefined, element: Expr): Expr[] {
  const { tree } = b;
  return operands(b, list).map((node) => {
    if (tree.type(node + 1) === "spread_element") return E.element(expression(b, operand(b, node + 1)));
    const value = b.passed(expression(b, node));
    E.expect(value, element);
    return value;
  });
}

/** A value of several parts. */
function composite(b: Builder, node: Node, type: string): Expr | undefined {
  const { tree } = b;
  switch (type) {
    case "array_creation_expression":
    case "stackalloc_expression": {
      const element = typeExpr(b, tree.first(tree.field(node, "type")));
      const rank = tree.field(tree.field(node, "type"), "rank");
      expression(b, rank);
      items(b, tree.child(node, "initializer_expression"), E.instance(element));
      return E.instance(type === "stackalloc_expression" ? standardType("Span`1", element) : arrayOf(b, element, rank));
    }
    case "implicit_array_creation_expression":
    case "implicit_stackalloc_expression": {
      const values = items(b, tree.first(node), E.UNKNOWN);
      return op({ name: "array", items: values.slice(0, MOST_BRANCHES) });
    }
    case "initializer_expression":
    case "collection_expression":
      return targetTyped(b, "collection", (expected, decl) => {
        decl.values = items(b, node, E.element(expected)).slice(0, MOST_BRANCHES);
      });
    case "tuple_expression": {
      const args = tree.children(node);
      const values = args.map((arg) => expression(b, arg));
      const names = args.map((arg, i) => identifier(b, tree.field(arg, "name")) || E.nameOf(values[i]));
      return tupleOf(b, values, names);
    }
    case "anonymous_object_creation_expression": {
      const owner = b.declare("object", "");
      let name = "";
      for (const child of tree.children(node)) {
        if (tree.type(tree.next(child)) === "=") name = identifier(b, child);
        else {
          const value = expression(b, child);
          b.declare("field", name || E.nameOf(value), { owner, value, spaces: Space.Value });
          name = "";
        }
      }
      return E.decl(owner);
    }
    case "with_expression": {
      const original = expression(b, operand(b, node));
      for (const change of tree.children(node).filter((child) => tree.type(child) === "with_initializer"))
        initialize(b, b.member(original, tree.first(change)), operands(b, change)[1]);
      return op({ name: "either", branches: [original] });
    }
    default:
      return undefined;
  }
}
