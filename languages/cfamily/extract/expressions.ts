import { givesBoolean, readAll, standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isTypeBody, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { ELSEWHERE, POINTER, ZERO, op } from "../vocabulary.ts";
import { Macro, macroLikeness } from "../source/words.ts";
import { readHidden } from "./directives.ts";
import { pastedAt } from "./expansions.ts";
import { lambda } from "./functions.ts";
import { writtenName } from "./owners.ts";
import { givenWords } from "./pasted.ts";
import { statement, statements } from "./statements.ts";
import {
  ANY_NAME,
  declaratorOf,
  typeFlags,
  reference,
  templateArguments,
  typeDescriptor,
  typeSpecifier,
} from "./types.ts";
import { conditionFlags, type Walk } from "./walk.ts";

const CASTS = /^(static|dynamic|const|reinterpret)_cast$/;
const MAKERS = /^make_(unique|shared|optional)$/;

/** Only C++ chooses functions by the types of literals. */
const literal = (w: Walk, type: string): Expr => (w.isCpp ? E.builtin(type) : E.UNKNOWN);

function numberType(text: string): string {
  if (text === "0") return ZERO;
  if (/^-?0x/i.test(text) ? /p/i.test(text) : /[.e]/i.test(text)) return /f$/i.test(text) ? "float" : "double";
  const suffix = /[ul]*$/i.exec(text)![0].toLowerCase();
  const size = suffix.includes("ll") ? "long long" : suffix.includes("l") ? "long" : "int";
  return suffix.includes("u") ? `unsigned ${size}` : size;
}

export function expression(w: Walk, node: Node | undefined): Expr {
  const { b, tree } = w;
  if (node === undefined) return E.UNKNOWN;
  switch (tree.type(node)) {
    case "identifier":
      pastedAt(w, node);
      return reference(w, node, ANY_NAME);
    case "qualified_identifier":
    case "template_function":
      return reference(w, node, ANY_NAME);
    case "this": {
      const owner = enclosing(b.scope, isTypeBody);
      return owner ? operation("&", E.self(owner)) : E.UNKNOWN;
    }
    case "number_literal":
      return w.isCpp ? E.builtin(numberType(tree.text(node))) : E.UNKNOWN;
    case "char_literal":
      return literal(w, "char");
    case "true":
    case "false":
      return literal(w, "bool");
    case "null":
      return literal(w, "nullptr_t");
    case "string_literal":
    case "raw_string_literal":
    case "concatenated_string":
      if (!w.isCpp) return E.UNKNOWN;
      return standardType(POINTER, E.builtin(tree.text(node).startsWith("L") ? "wchar_t" : "char"));
    case "call_expression":
      return call(w, node);
    case "field_expression": {
      const object = expression(w, tree.field(node, "argument"));
      const isArrow = w.isCpp && tree.has(node, "->") && object !== E.UNKNOWN;
      const field = tree.field(node, "field");
      // In `object.Base::name` the qualifier is looked up by itself.
      if (tree.type(field) === "qualified_identifier") return reference(w, field, Space.Value);
      return reference(w, field, Space.Value, isArrow ? op({ name: "->", operand: object, file: b.root }) : object);
    }
    case "pointer_expression": {
      const operand = expression(w, tree.field(node, "argument"));
      return tree.has(node, "&") ? operation("&", b.passed(operand)) : operation("*", operand);
    }
    case "subscript_expression": {
      const object = expression(w, tree.field(node, "argument"));
      const index = tree.field(node, "index") ?? tree.first(tree.field(node, "indices"));
      return operator(w, "[]", object, expression(w, index), index ?? node);
    }
    case "binary_expression":
      return binary(w, node);
    case "assignment_expression": {
      const target = expression(w, tree.field(node, "left"));
      const value = initializer(w, tree.field(node, "right"));
      const sign = tree.field(node, "operator");
      // Which of the branches of an `#if` is compiled, the order of statements does not tell.
      const isSure = tree.type(sign) === "=" && conditionFlags(w, tree.start(node)) === 0;
      w.variables.assign(tree.field(node, "left"), node, isSure ? value : E.UNKNOWN);
      if (w.isCpp && sign !== undefined) operator(w, tree.type(sign), target, value, sign);
      return target;
    }
    case "unary_expression":
    case "update_expression": {
      const operand = expression(w, tree.field(node, "argument"));
      const sign = tree.field(node, "operator") ?? node;
      const plain = tree.has(node, "!") ? literal(w, "bool") : operand;
      if (!w.isCpp || operand === E.UNKNOWN || operand.kind === "builtin") return plain;
      // The form after the operand takes an `int`, which tells it from the form before.
      return operator(w, tree.type(sign), operand, sign === node + 1 ? undefined : E.builtin("int"), sign, plain);
    }
    case "conditional_expression": {
      b.branch();
      expression(w, tree.field(node, "condition"));
      const branches = ["consequence", "alternative"].map((field) => initializer(w, tree.field(node, field)));
      return op({ name: "either", branches });
    }
    case "parenthesized_expression":
    case "comma_expression":
    case "parameter_pack_expansion":
    case "extension_expression":
      return readAll(w, node, expression).at(-1) ?? E.UNKNOWN;
    case "cast_expression": {
      const type = typeDescriptor(w, tree.field(node, "type"));
      b.passed(expression(w, tree.field(node, "value")));
      return cast(tree, type, tree.field(node, "type"));
    }
    case "type_descriptor":
      return typeDescriptor(w, node, ANY_NAME);
    case "sizeof_expression":
      statements(w, node);
      return literal(w, "size_t");
    case "compound_literal_expression":
    case "new_expression":
      return creation(w, node);
    case "initializer_list":
      return initializer(w, node);
    case "lambda_expression":
      return lambda(w, node);
    case "compound_statement":
      statement(w, node);
      return E.UNKNOWN;
    default:
      statements(w, node);
      return E.UNKNOWN;
  }
}

const operation = (name: "&" | "*", operand: Expr): Expr => (operand === E.UNKNOWN ? operand : op({ name, operand }));

/** In C++ an operator is a call where it turns out to be overloaded. Elsewhere it gives `plain`, if that is stated. */
function operator(
  { b, tree, isCpp }: Walk,
  sign: string,
  left: Expr,
  right: Expr | undefined,
  at: Node,
  plain?: Expr,
): Expr {
  if (left === E.UNKNOWN || !isCpp)
    return plain ?? (sign === "[]" ? operation("*", left) : sign === "+" || sign === "-" ? left : E.UNKNOWN);
  const expr = op({ name: "operator", function: `operator${sign}`, left, right, scope: b.scope });
  if (left.kind !== "builtin") b.refer("value", expr, `operator${sign}`, tree.start(at));
  return op({ name: "result", operator: expr, plain });
}

function binary(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const left = expression(w, tree.field(node, "left"));
  const right = expression(w, tree.field(node, "right"));
  const at = tree.field(node, "operator") ?? node;
  const sign = tree.type(at);
  const isLogical = sign === "&&" || sign === "||" || sign === "and" || sign === "or";
  if (isLogical) b.branch();
  const plain = isLogical || givesBoolean(sign) ? literal(w, "bool") : undefined;
  return isLogical ? plain! : operator(w, sign, left, right, at, plain);
}

export const argumentsOf = (w: Walk, list: Node | undefined): Expr[] => readAll(w, list, initializer);

/** The first template argument of a name. */
const firstTypeArgument = (tree: Tree, name: Node): Node | undefined =>
  tree.first(tree.field(writtenName(tree, name).specialized, "arguments"));

/** The value of a cast to the type that a descriptor names. */
function cast(tree: Tree, type: Expr, descriptor: Node | undefined): Expr {
  if (type === E.UNKNOWN || descriptor === undefined) return E.instance(type);
  return E.instance(type, typeFlags(tree, descriptor, declaratorOf(tree, tree.field(descriptor, "declarator"))));
}

function call(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const head = tree.field(node, "function") ?? node + 1;
  const list = tree.field(node, "arguments");
  const isCast = tree.type(head) === "template_function" && CASTS.test(tree.text(tree.field(head, "name")));
  if (isCast || tree.type(head) === "primitive_type") {
    const type = isCast ? templateArguments(w, head)[0] : typeSpecifier(w, head);
    argumentsOf(w, list);
    return cast(tree, type ?? E.UNKNOWN, firstTypeArgument(tree, head));
  }
  // `(*pointer)(…)` is a call of the pointer.
  const inner = tree.type(head) === "parenthesized_expression" ? tree.first(head) : undefined;
  const callee = expression(w, !w.isCpp || tree.has(inner, "*") ? (tree.field(inner, "argument") ?? head) : head);
  const args = argumentsOf(w, list);
  if (callee.kind === "name" && macroLikeness(callee.name) !== Macro.No) {
    const isWord = (node: Node): boolean => tree.type(node) === "identifier" && !w.variables.localAt(node);
    givenWords(
      w,
      callee.name,
      tree
        .children(list)
        .map((node) => (isWord(node) ? { text: tree.text(node), start: tree.start(node) } : undefined)),
    );
  }

  if (callee.kind === "generic" && MAKERS.test(E.nameOf(callee.base)))
    construction(w, callee.args[0]!, args, tree.field(firstTypeArgument(tree, head), "type") ?? head);
  const result = b.call(callee, args, list ?? node);
  if (w.isCpp && callee.kind === "name" && args.length > 0)
    result.callee = op({ name: "callee", callee, args, file: b.root });
  result.flags = conditionFlags(w, tree.start(node)) & ELSEWHERE;
  return w.variables.call(tree.field(inner, "argument") ?? head, result);
}

/** `new T(…)`, `T{…}` and C's `(T){…}`. */
function creation(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const typeNode = tree.field(node, "type");
  const values = tree.field(node, "arguments") ?? tree.field(node, "value");
  argumentsOf(w, tree.field(node, "placement"));
  statements(w, tree.field(node, "declarator"));
  const isCast = tree.type(typeNode) === "type_descriptor";
  const type = (isCast ? typeDescriptor(w, typeNode) : typeSpecifier(w, typeNode)) ?? E.UNKNOWN;
  let made = E.instance(type);
  if (isCast || type.kind === "builtin" || tree.field(node, "declarator") !== undefined) initializer(w, values, type);
  else made = b.call(type, argumentsOf(w, values), typeNode ?? node, true);
  return tree.type(node) === "new_expression" ? operation("&", made) : made;
}

/** A construction that is not written as a call. It is recorded as one if a constructor of the project runs. */
export function construction({ b, tree }: Walk, type: Expr, args: readonly Expr[], at: Node): void {
  const { name } = writtenName(tree, at);
  b.refer("value", op({ name: "constructs", type, args }), tree.text(name), tree.start(name));
}

/** A value that is stored or passed on. A list's designators name the fields of `type`. */
export function initializer(w: Walk, node: Node | undefined, type?: Expr): Expr {
  const { b, tree } = w;
  const kind = tree.type(node);
  if (kind === "argument_list") return argumentsOf(w, node)[0] ?? E.UNKNOWN;
  if (kind === "initializer_list") {
    // A list may define a macro for the entries that follow.
    const items = tree.children(node).map((each) => {
      readHidden(w, tree.start(each));
      return initializer(w, each, type);
    });
    readHidden(w, tree.end(node!));
    return w.isCpp && items.length <= MOST_ITEMS ? E.tuple(items) : E.UNKNOWN;
  }
  if (kind !== "initializer_pair") return b.passed(expression(w, node));
  let part = type && E.instance(type);
  for (const designator of tree.fields(node, "designator")) {
    if (tree.type(designator) === "field_designator") part &&= reference(w, tree.first(designator), Space.Value, part);
    else if (tree.type(designator) !== "field_identifier") statements(w, designator);
  }
  initializer(w, tree.field(node, "value"), part);
  return E.UNKNOWN;
}

/** A longer list is data, and not the arguments of a constructor. */
const MOST_ITEMS = 8;
