import { readAll } from "../../common/syntax.ts";
import { MOST_TEXT_CHARS, template } from "../../common/texts.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { needsContext, op } from "../vocabulary.ts";
import { argument, call, chain, identifier, selfValue } from "./chains.ts";
import { closure } from "./closures.ts";
import { expect } from "./context.ts";
import { folded, isCompound } from "./operators.ts";
import { statement } from "./statements.ts";
import { nameAt, tupleOf, typeExpr } from "./types.ts";

const STRING = E.literal("String");
export const NIL = E.literal("nil");

/** Records the references in any node, and returns what is needed to find its type. An operand is not regrouped again. */
export function expression(b: Builder, node: Node | undefined, isOperand: boolean = false): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  switch (type) {
    case "simple_identifier":
      return identifier(b, node);
    case "self_expression":
      return selfValue(b);
    case "super_expression":
      return op({ name: "super", receiver: selfValue(b) });
    case "lambda_literal":
      return closure(b, node);
    case "line_string_literal":
    case "multi_line_string_literal":
    case "raw_string_literal":
      return stringLiteral(b, node);
    case "interpolated_expression":
    case "value_argument":
      return argument(b, node);
    case "integer_literal":
    case "hex_literal":
    case "oct_literal":
    case "bin_literal":
      return E.literal("Int");
    case "real_literal":
      return E.literal("Double");
    case "boolean_literal":
    case "availability_condition":
      return E.literal("Bool");
    case "nil":
      return NIL;
    case "special_literal":
      return /line|column/.test(tree.text(node)) ? E.literal("Int") : STRING;
    case "array_literal":
      return op({ name: "array", items: valuesIn(b, node, "element") });
    case "dictionary_literal":
      return op({ name: "dictionary", keys: valuesIn(b, node, "key"), items: valuesIn(b, node, "value") });
    case "tuple_expression":
      return tuple(b, node);
    case "key_path_expression":
      return chain(b, node);
    case "constructor_expression":
      return call(b, typeExpr(b, tree.first(node)), tree.children(node).slice(1));
    case "macro_invocation":
      return macro(b, node);
    case "selector_expression":
      b.passed(expression(b, tree.first(node)));
      return E.literal("Selector");
    default:
      if (!isOperand && isCompound(type)) return folded(b, node);
      return type.endsWith("_type") || type === "metatype" ? typeExpr(b, node) : statement(b, node, type);
  }
}

/** The values that fill a field. `nil` is a keyword to the grammar, and so no significant child. */
const nodesIn = ({ tree }: Builder, node: Node, field: string): Node[] =>
  tree.tokens(node).filter((each) => tree.fieldName(each) === field && tree.type(each) !== "?");

const valuesIn = (b: Builder, node: Node, field: string): Expr[] =>
  nodesIn(b, node, field).map((each) => b.passed(expression(b, each)));

function tuple(b: Builder, node: Node): Expr {
  const { tree } = b;
  const labels = nodesIn(b, node, "value").map((item) => {
    const before = tree.previous(item);
    return tree.type(before) === ":" ? nameAt(b, tree.previous(before!)) : "";
  });
  return tupleOf(labels, valuesIn(b, node, "value"));
}

/** The value of whichever branch is taken. One that has a type gives it to those that need one. */
export function oneOf(b: Builder, options: readonly Expr[]): Expr {
  const branches = options.filter((each) => each !== E.UNKNOWN && each !== NIL);
  const model = branches.find((each) => !needsContext(each));
  if (model) for (const each of branches) if (needsContext(each)) expect(b, each, model);
  if (branches.length === 0) return E.UNKNOWN;
  return op({
    name: "either",
    branches: options.includes(NIL) && model ? [op({ name: "optional", value: model })] : branches,
  });
}

/** In a function of a file that imports no framework, only what may be a URL is worth keeping. */
function stringLiteral(b: Builder, node: Node): Expr {
  const { tree } = b;
  const parts = readAll(b, node, (_, part) =>
    tree.type(part).includes("interpolat") ? expression(b, part) : b.text.slice(tree.start(part), tree.end(part)),
  );
  if (tree.type(node) !== "line_string_literal" || tree.end(node) - tree.start(node) > MOST_TEXT_CHARS) return STRING;
  return b.importsFramework || /^"(\/|https?:)/.test(tree.text(node)) ? template(parts, STRING) : STRING;
}

/** `#name(…)` calls the macro that is declared as `name`. */
function macro(b: Builder, node: Node): Expr {
  const { tree } = b;
  const name = tree.child(node, "simple_identifier");
  const callee = name === undefined ? E.UNKNOWN : b.use(b.lookUp(nameAt(b, name), Space.Macro), name);
  return call(b, callee, tree.children(node).slice(-1));
}
