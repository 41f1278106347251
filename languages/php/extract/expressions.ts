import { template } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isFunction, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTANTS, classNameOf, op } from "../vocabulary.ts";
import { assignment } from "./assignments.ts";
import { asPair, creation, functionCall, methodCall, scopeOf } from "./calls.ts";
import { generatorOf } from "./doc-types.ts";
import { closure } from "./functions.ts";
import { inclusion } from "./imports.ts";
import { assume, keyOf, variable, variableName } from "./places.ts";
import { statement } from "./statements.ts";
import { constantKey, ownPath, stringLiteral, text } from "./strings.ts";
import type { Arm } from "./variables.ts";
import { classAt, className, give, globalName, isName, referTo, type Walk } from "./walk.ts";

/** Records the references in any node, and returns what is needed to find its type. That of a scalar is `UNKNOWN`. */
export function expression(w: Walk, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { b, tree } = w;
  const type = tree.type(node);
  switch (type) {
    case "variable_name":
      return variable(w, variableName(w, node));
    case "member_call_expression":
    case "nullsafe_member_call_expression":
    case "scoped_call_expression":
      return methodCall(w, node);
    case "function_call_expression":
      return functionCall(w, node);
    case "object_creation_expression":
      return creation(w, node);
    case "member_access_expression":
    case "nullsafe_member_access_expression": {
      const [object, name] = [part(w, node, "object"), tree.field(node, "name")];
      if (tree.type(name) === "name") return narrowed(w, node, b.member(object, name));
      expression(w, name);
      return E.UNKNOWN;
    }
    case "scoped_property_access_expression": {
      const [object, name] = [scopeOf(w, tree.first(node)), tree.field(node, "name") ?? node];
      return b.use(E.member(object, variableName(w, name), Space.Value), name, Space.Value, variableName(w, name));
    }
    case "class_constant_access_expression": {
      const [scope, name] = tree.children(node);
      const owner = scopeOf(w, scope);
      return /^class$/i.test(tree.text(name)) ? E.instance(classNameOf(owner)) : b.member(owner, name, CONSTANTS);
    }
    case "subscript_expression": {
      const [whole, index] = tree.children(node);
      const collection = expression(w, whole);
      expression(w, index);
      const item = collection === E.UNKNOWN ? collection : op({ name: "at", collection, key: constantKey(w, index) });
      return narrowed(w, node, item);
    }
    case "name":
    case "qualified_name":
    case "relative_name":
      return constant(w, node);
    case "string":
    case "encapsed_string":
      return stringLiteral(w, node);
    case "integer":
      return tree.end(node) - tree.start(node) === 1 ? text(tree.text(node)) : E.UNKNOWN;
    case "array_creation_expression":
      return arrayLiteral(w, node);
    case "assignment_expression":
    case "reference_assignment_expression":
    case "augmented_assignment_expression":
      return assignment(w, node);
    case "binary_expression":
      return binary(w, node);
    case "conditional_expression":
      return conditional(w, node);
    case "match_expression":
      return match(w, node);
    case "anonymous_function":
    case "arrow_function":
      return closure(w, node);
    case "parenthesized_expression":
    case "clone_expression":
    case "error_suppression_expression":
    case "by_ref":
      return expression(w, tree.first(node));
    case "cast_expression": {
      const value = part(w, node, "value");
      return /^(array|string)$/i.test(tree.text(tree.first(node))) && value.kind === "text" ? value : E.UNKNOWN;
    }
    case "variadic_unpacking":
      return E.spread(expression(w, tree.first(node)));
    case "yield_expression":
      return yielded(w, node);
    case "require_expression":
    case "require_once_expression":
    case "include_expression":
    case "include_once_expression":
      return inclusion(w, node);
    default:
      statement(w, node, type);
      return E.UNKNOWN;
  }
}

export const part = (w: Walk, node: Node, field: string): Expr => expression(w, w.tree.field(node, field));

function narrowed(w: Walk, node: Node, plain: Expr): Expr {
  const key = keyOf(w, node);
  return (key !== undefined && w.variables.get(key)) || plain;
}

function constant(w: Walk, node: Node): Expr {
  const written = w.tree.text(node);
  if (written === "__DIR__" || written === "__FILE__") return ownPath(w, written);
  if (written === "__CLASS__") return E.instance(classNameOf(className(w, "self")));
  if (written === "DIRECTORY_SEPARATOR") return text("/");
  if (written === "die") w.variables.leave();
  return referTo(w, globalName(w, written, CONSTANTS), written, w.tree.start(node), false);
}

/** A longer list of constants is data, which no framework reads. */
const MOST_CONSTANTS = 32;
const MOST_ITEMS = 256;

function arrayLiteral(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const items = tree.children(node);
  const [keys, values] = [new Array<Expr>(), new Array<Expr>()];
  for (const item of items) {
    const [first, second] = tree.children(item);
    const key = second === undefined ? undefined : constantKey(w, first);
    keys.push(second === undefined ? E.UNKNOWN : key === undefined ? E.first([expression(w, first)]) : text(key));
    values.push(b.passed(expression(w, second ?? first)));
  }
  const isData = values.length > MOST_CONSTANTS && [...keys, ...values].every(E.isConstant);
  if (values.length === 0 || isData) return E.UNKNOWN;
  const array = op({ name: "array", keys: keys.slice(0, MOST_ITEMS), values: values.slice(0, MOST_ITEMS) });
  return values.length === 2 && keys[1] === E.UNKNOWN ? asPair(w, array, values, items[1]!) : array;
}

function binary(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const [leftNode, rightNode] = [tree.field(node, "left"), tree.field(node, "right")];
  const operator = tree.text(tree.field(node, "operator")).toLowerCase();
  const left = expression(w, leftNode);
  if (operator === "instanceof" && isName(tree.type(rightNode))) {
    classAt(w, rightNode!);
    return E.UNKNOWN;
  }
  if (!/^(&&|\|\||and|or|\?\?)$/.test(operator)) {
    const right = expression(w, rightNode);
    const isText = operator === "." && (left.kind === "text" || right.kind === "text");
    return isText ? template([left, right], E.UNKNOWN) : E.UNKNOWN;
  }
  b.branch();
  const isAnd = operator === "&&" || operator === "and";
  const [right] = either(w, operator === "??" ? undefined : leftNode, isAnd, rightNode, undefined);
  return operator === "??" ? E.union([left, right!]) : E.UNKNOWN;
}

/** Walks one node for an outcome of a condition and one for the other, and gives their values. */
function either(w: Walk, condition: Node | undefined, outcome: boolean, ...nodes: (Node | undefined)[]): Expr[] {
  const values: Expr[] = [];
  const arms = nodes.map((node, i) =>
    w.variables.branch(() => {
      assume(w, condition, outcome === (i === 0));
      values.push(expression(w, node));
    }),
  );
  w.variables.join(arms);
  return values;
}

function conditional(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const [condition, body, alternative] = ["condition", "body", "alternative"].map((name) => tree.field(node, name));
  const tested = expression(w, condition);
  b.branch();
  const values = either(w, condition, true, body, alternative);
  return E.union(body === undefined ? [tested, ...values] : values);
}

/** In `match (true)` and `switch (true)`, an arm is taken if any of its conditions holds. */
export function assumeAny(w: Walk, subject: Node | undefined, conditions: readonly Node[]): void {
  const { tree, variables } = w;
  if (conditions.length > 0 && /^true$/i.test(tree.text(tree.first(subject))))
    variables.join(conditions.map((condition) => variables.branch(() => assume(w, condition, true))));
}

function match(w: Walk, node: Node): Expr {
  const { b, tree, variables } = w;
  part(w, node, "condition");
  const values: Expr[] = [];
  const arms = tree.children(tree.field(node, "body")).map((arm): Arm => {
    const conditions = tree.children(tree.field(arm, "conditional_expressions"));
    for (const condition of conditions) expression(w, condition);
    if (conditions.length > 0) b.branch();
    return variables.branch(() => {
      assumeAny(w, tree.field(node, "condition"), conditions);
      values.push(part(w, arm, "return_expression"));
    });
  });
  variables.join(arms);
  return E.union(values.slice(0, MOST_CONSTANTS));
}

function yielded(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const operand = tree.first(node);
  const isItem = tree.type(operand) === "array_element_initializer";
  const value = (isItem ? tree.children(operand) : [operand]).map((each) => b.passed(expression(w, each))).at(-1);
  const fn = enclosing(b.scope, isFunction);
  if (fn && value && !E.isConstant(value)) give(w, fn, generatorOf(isItem ? value : E.element(value)));
  return E.UNKNOWN;
}
