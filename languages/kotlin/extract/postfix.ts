/** What follows a value: `.name`, `(…)`, `[…]` and `!!`. */
import { Space, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { access, argumentsIn, callableReference, namedCall, operator, trailingLambda } from "./calls.ts";
import { expression } from "./expressions.ts";
import { assume, narrowedAt, promisedBy } from "./smart-casts.ts";
import { inTest, roleOfCall } from "./tests.ts";
import { typeArguments } from "./types.ts";
import { nameAt, type Walk } from "./walk.ts";

export function isPostfix(tree: Tree, node: Node): boolean {
  const type = tree.type(node);
  if (type === "unary_expression") return tree.fieldName(node + 1) !== "operator";
  return type === "call_expression" || type === "navigation_expression" || type === "index_expression";
}

export const isString = (tree: Tree, node: Node | undefined): boolean => tree.type(node).endsWith("string_literal");

/** The grammar takes `f(a) {}` for two calls. */
function callsAt(tree: Tree, suffixes: readonly Node[], at: number): Node[] {
  const [call, next] = [suffixes[at], suffixes[at + 1]];
  if (tree.type(call) !== "call_expression") return [];
  const isOne = !tree.has(call, "annotated_lambda") && tree.type(tree.children(next)[1]) === "annotated_lambda";
  return isOne ? [call!, next!] : [call!];
}

/** `name` is the node of the function's name. Without one, it is the receiver itself that is called. */
function call(
  w: Walk,
  receiver: Expr | undefined,
  name: Node | undefined,
  nodes: readonly Node[],
  isSafe: boolean,
): Expr {
  const { tree } = w.b;
  const [first, last] = [nodes[0]!, nodes.at(-1)!];
  const [word, list, body] = [
    nameAt(w, name),
    tree.child(first, "value_arguments"),
    tree.child(last, "annotated_lambda"),
  ];
  const types = typeArguments(w, tree.child(first, "type_arguments"));
  const args = argumentsIn(w, list, word);
  if (body !== undefined) {
    const read = (): Expr => trailingLambda(w, body, word);
    const title = w.spec ? titleOf(w, first) : undefined;
    const role = w.spec && title && roleOfCall(title.word, isString(tree, title.node), false);
    args.push(role ? inTest(w, role, title.node, last, body, read) : read());
  }
  if (name === undefined) return operator(w, receiver!, "invoke", args, list ?? body ?? first);
  const details = { args, types: types.length > 0 ? types : undefined, how: isSafe ? ("safe" as const) : undefined };
  const value = namedCall(w, receiver, name, details);
  if (!receiver) assume(w, promisedBy(w, word, tree.first(list), types));
  return value;
}

/** Of `test("title")`, `"title"` or `beforeEach`, each of which `.config(…)` may follow. */
function titleOf(w: Walk, node: Node): { word: string; node: Node } | undefined {
  const { tree } = w.b;
  const callee = tree.first(node)!;
  const isConfigured = nameAt(w, tree.children(callee)[1]) === "config";
  const head = isConfigured ? tree.first(callee)! : callee;
  if (isString(tree, head)) return { word: "", node: head };
  if (isConfigured) return tree.type(head) === "call_expression" ? titleOf(w, head) : undefined;
  const title = tree.first(tree.first(tree.child(node, "value_arguments")));
  return tree.type(head) === "identifier" ? { word: nameAt(w, head), node: title ?? head } : undefined;
}

function property(w: Walk, receiver: Expr, node: Node, isAssigned: boolean): Expr {
  const { b } = w;
  const name = b.tree.children(node).at(-1)!;
  const how = isAssigned ? "assigned" : b.tree.has(node, "?.") ? "safe" : undefined;
  const value = b.use(access(w, receiver, nameAt(w, name), { how }), name, Space.Value, nameAt(w, name));
  return isAssigned ? value : narrowedAt(w, node, value);
}

/**
 * Applies some suffixes, the innermost first, to a value, or else to the name that they start with.
 * `assigned` is what the whole is given, if it is the left of an `=`.
 */
export function withSuffixes(w: Walk, start: Expr | Node, suffixes: readonly Node[], assigned?: Expr): Expr {
  const { tree } = w.b;
  const opening = typeof start === "number" ? callsAt(tree, suffixes, 0) : [];
  let value = typeof start === "number" ? call(w, undefined, start, opening, false) : start;
  for (let at = opening.length; at < suffixes.length; at++) {
    const node = suffixes[at]!;
    const given = at === suffixes.length - 1 ? assigned : undefined;
    const parts = tree.children(node);
    switch (tree.type(node)) {
      case "navigation_expression": {
        const calls = tree.has(node, "::") ? [] : callsAt(tree, suffixes, at + 1);
        if (tree.has(node, "::")) value = callableReference(w, value, tree.tokens(node).at(-1)!);
        else if (calls.length === 0) value = property(w, value, node, given !== undefined);
        else value = call(w, value, parts.at(-1), calls, tree.has(node, "?."));
        at += calls.length;
        break;
      }
      case "call_expression": {
        const calls = callsAt(tree, suffixes, at);
        value = call(w, value, undefined, calls, false);
        at += calls.length - 1;
        break;
      }
      case "index_expression": {
        const indices = parts.slice(1).map((index) => expression(w, index));
        value = operator(
          w,
          value,
          given ? "set" : "get",
          given ? [...indices, given] : indices,
          tree.child(node, "[") ?? node,
        );
        break;
      }
      default:
        if (tree.has(node, "!!")) value = op({ name: "narrowed", value, types: [] });
        else operator(w, value, tree.has(node, "++") ? "inc" : "dec", [], node);
    }
  }
  return value;
}
