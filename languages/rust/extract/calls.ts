/** Call sites: of functions, methods and macros, and struct literals. */
import { readAll, standardType } from "../../common/syntax.ts";
import { template } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { nameKey } from "../../facts/keys.ts";
import { Space, enclosing, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { expression, itemType, teach } from "./expressions.ts";
import { op } from "../vocabulary.ts";
import { fieldOf, pattern } from "./patterns.ts";
import { MATCHING, QUOTING } from "../source/rewrites.ts";
import { formatMacro } from "./texts.ts";
import { tokenValues } from "./token-trees.ts";
import { path, scopedMember, typeArguments } from "./types.ts";
import { nameOf, wasMacro, type Walk } from "./walk.ts";

export const methodCallee = ({ b }: Walk, receiver: Expr, name: string): Expr =>
  op({ name: "method", callee: E.member(receiver, name, Space.Value), scope: b.scope });

export const associatedCallee = (w: Walk, callee: Expr, first: Expr = E.UNKNOWN, expected: Expr = E.UNKNOWN): Expr =>
  callee.kind === "member" ? op({ name: "associated", callee, first, expected, scope: w.b.scope }) : callee;

/** The methods whose arguments show what a collection that began empty holds. */
const FILLS = /^(push(_back|_front)?|insert|entry|send)$/;

function callee(w: Walk, node: Node, args: readonly Expr[], expected: Expr | undefined): Expr {
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "field_expression": {
      const object = tree.field(node, "value");
      const last = tree.field(node, "field") ?? node;
      const name = nameOf(tree, last);
      if (FILLS.test(name)) teach(w, object, tree.next(node), op({ name: "holding", items: args }));
      const value = expression(w, object);
      if (name === "into" && expected && value !== E.UNKNOWN)
        b.refer("callback", op({ name: "conversion", value, wanted: expected }), "from", tree.start(last));
      return b.use(methodCallee(w, value, name), last, Space.Value, name);
    }
    case "scoped_identifier": {
      if (tree.field(node, "path") === undefined) return path(w, node, Space.Value);
      const last = tree.field(node, "name") ?? node;
      const associated = associatedCallee(w, scopedMember(w, node, Space.Value), args[0], expected);
      return b.use(associated, last, Space.Value, nameOf(tree, last));
    }
    case "generic_function":
      return E.generic(callee(w, tree.first(node)!, args, expected), typeArguments(w, node));
    default:
      return constructorOrValue(w, node, expression(w, node));
  }
}

/** `Self` is no reference by itself, but it is where it constructs. */
const constructorOrValue = ({ b, tree }: Walk, node: Node, named: Expr): Expr =>
  tree.text(node) === "Self" ? b.use(named, node) : named;

/**
 * Equal expressions are stored as one, but each `Router::new()` makes a router of its own. So a call is marked by its
 * function and its number there, which an edit elsewhere leaves alone.
 */
function markOf({ b, tree, calls }: Walk, head: Node): number {
  const fn = enclosing(b.scope, ({ kind }) => kind === "function" || kind === "method") ?? b.root;
  const what = `${fn.parent?.name} ${fn.name} ${tree.text(head)}`;
  calls.set(what, (calls.get(what) ?? 0) + 1);
  return nameKey(`${what} ${calls.get(what)}`);
}

export function call(w: Walk, node: Node, expected: Expr | undefined): Expr {
  const head = w.tree.first(node)!;
  const list = w.tree.field(node, "arguments");
  if (wasMacro(w, head)) return macroCall(w, head, w.tree.children(list));
  const args = readAll(w, list, expression);
  const made = w.b.call(callee(w, head, args, expected), args, node);
  if (w.b.importsFramework && w.tree.type(head) !== "field_expression") made.flags = markOf(w, head);
  return w.variables.call(head, made);
}

export function structLiteral(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const name = tree.first(node)!;
  const shape = constructorOrValue(w, name, path(w, name, Space.Type));
  const args = tree.children(tree.field(node, "body")).flatMap((initializer) => {
    const parts = tree.children(initializer);
    if (!/^(shorthand_)?field_initializer$/.test(tree.type(initializer))) {
      expression(w, parts[0], shape);
      return [];
    }
    const key = tree.field(initializer, "field") ?? parts.at(-1)!;
    const field = b.use(fieldOf(shape, nameOf(tree, key), E.UNKNOWN), key, Space.Value, nameOf(tree, key));
    const value = expression(w, parts.at(-1), field);
    E.expect(value, field);
    return [E.named(nameOf(tree, key), value)];
  });
  return b.call(shape, args, node, true);
}

/** Records the use of a macro. */
function macroNamed(w: Walk, node: Node): { macro: Expr; name: string } {
  const { b, tree } = w;
  const last = tree.field(node, "name") ?? node;
  const name = nameOf(tree, last);
  const macro = last === node ? b.lookUp(name, Space.Macro) : scopedMember(w, node, Space.Macro);
  return { macro: b.refer("macro_call", macro, name, tree.start(last)), name };
}

const awaited = (operand: Expr): Expr => op({ name: "await", operand });

/** In `name = value` the left side is a label; in a branch of `select!` it is a pattern. */
function macroArgument(w: Walk, macro: string, node: Node): Expr {
  if (w.tree.type(node) !== "assignment_expression") return expression(w, node);
  const value = expression(w, w.tree.field(node, "right"));
  if (macro.startsWith("select")) pattern(w, w.tree.field(node, "left"), awaited(value));
  return value;
}

/** What a standard macro gives. For any other the linker looks at its rules. */
export function macroResult(w: Walk, macro: Expr, name: string, args: readonly Expr[]): Expr {
  const first = args[0] ?? E.UNKNOWN;
  switch (name) {
    case "vec":
      return E.instance(standardType("Vec", itemType(args)));
    case "format":
      return formatMacro(w, args);
    case "concat":
      return template(args, E.literal("str"));
    // Rocket, actix-web and utoipa list handlers so.
    case "routes":
    case "services":
      return E.tuple(args);
    case "write":
    case "writeln":
      return E.literal("FormatResult");
    case "pin":
      return E.instance(standardType("Pin", first));
    case "dbg":
      return first;
    case "ready":
    case "try":
      return op({ name, operand: first });
    case "join":
      return E.tuple(args.map(awaited));
    case "try_join":
      return E.instance(standardType("Result", E.tuple(args.map((arg) => op({ name: "try", operand: awaited(arg) })))));
    default:
      return op({ name: "macro", macro, argument: first });
  }
}

/** A macro whose contents were parsed as code. */
export function macroCall(w: Walk, head: Node, nodes: readonly Node[]): Expr {
  const { macro, name } = macroNamed(w, head);
  const args: Expr[] = [];
  w.b.block(() => {
    for (let i = 0; i < nodes.length; i++) {
      if (i === 1 && MATCHING.test(name)) pattern(w, nodes[i], args[0]!);
      else args.push(macroArgument(w, name, nodes[i]!));
    }
  });
  return macroResult(w, macro, name, args);
}

/** A macro whose contents are left as tokens. */
export function macroInvocation(w: Walk, node: Node): Expr {
  const { macro, name } = macroNamed(w, w.tree.first(node) ?? node);
  return macroResult(w, macro, name, QUOTING.test(name) ? [] : tokenValues(w, w.tree.child(node, "token_tree")));
}
