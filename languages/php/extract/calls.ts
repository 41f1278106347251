/** Calls and constructions, and the strings and arrays that stand for functions. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CALLS_BY_NAME, CONSTANTS, FUNCTIONS, IS_RECEIVER, bindingKey, op, opOf, simpleName } from "../vocabulary.ts";
import { anonymousClass } from "./classes.ts";
import { expression, part } from "./expressions.ts";
import { assume, narrow, testCase } from "./places.ts";
import { folderAbove, wholeText } from "./strings.ts";
import { classAt, className, give, globalName, isName, publish, referTo, type Walk } from "./walk.ts";

const argumentNodes = ({ tree }: Walk, call: Node): Node[] =>
  tree.children(tree.child(call, "arguments")).map((argument) => tree.children(argument).at(-1) ?? argument);

export function argumentsOf(w: Walk, call: Node): Expr[] {
  const { tree } = w;
  return argumentNodes(w, call).map((node) => {
    const name = tree.field(tree.parent(node), "name");
    return name === undefined ? expression(w, node) : E.named(tree.text(name), expression(w, node));
  });
}

/** `f(...)` is the function itself. */
function callOf(w: Walk, callee: Expr, node: Node): Expr {
  const { b, tree } = w;
  return tree.has(tree.field(node, "arguments"), "variadic_placeholder")
    ? b.passed(callee)
    : b.call(callee, argumentsOf(w, node), node);
}

/** What stands before `::`. */
export function scopeOf(w: Walk, node: Node | undefined): Expr {
  return isName(w.tree.type(node)) ? classAt(w, node!) : op({ name: "class", of: expression(w, node) });
}

const BINDS = /^(bind|singleton|scoped|instance|alias)$/;

function publishBinding({ b }: Walk, method: string, args: readonly Expr[]): void {
  const [name, value] = method === "alias" ? args.toReversed() : args;
  const word = wholeText(name);
  if (word && value && !E.isConstant(value) && b.importsFramework && !has(b.root, Flag.Test))
    b.publish(bindingKey(word), b.local(word, { value, unnamed: true }));
}

export function methodCall(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const name = tree.field(node, "name");
  const isStatic = tree.type(node) === "scoped_call_expression";
  const object = isStatic ? scopeOf(w, tree.first(node)) : part(w, node, "object");
  if (name === undefined || tree.type(name) !== "name") {
    if (w.owner && /^(\$this|self|static)$/.test(tree.text(tree.first(node)))) w.owner.flags |= CALLS_BY_NAME;
    expression(w, name);
    return callOf(w, E.UNKNOWN, node);
  }
  // The routes of a framework depend on the chain and on the closure in which a call stands.
  if (object.kind === "call") object.flags |= IS_RECEIVER;
  if (object.kind === "name") object.scope = b.scope;
  const written = tree.text(name);
  const method = E.member(object, written, FUNCTIONS);
  const above = opOf(object);
  const callee = above?.name === "super" ? op({ name: "inherited", callee: method, owner: above.owner }) : method;
  const call = callOf(w, b.use(callee, name, FUNCTIONS, written), node);
  if (call.kind === "call" && BINDS.test(written)) publishBinding(w, written, call.args);
  if (written === "assertInstanceOf" || written === "isInstanceOf") {
    const nodes = argumentNodes(w, node);
    if (written.startsWith("assert")) narrow(w, nodes[1], nodes[0], true);
    else narrow(w, nodes[0], nodes[1], true);
  }
  return call;
}

/** The functions of PHP and WordPress that take the name of a function, and where they take it. */
const CALLBACK_POSITIONS: readonly (readonly [names: RegExp, position: number])[] = [
  [/^(array_map|call_user_func(_array)?|set_(error|exception)_handler|register_shutdown_function)$/, 0],
  [/^(spl_autoload_register|ob_start)$/, 0],
  [/^(array_(filter|reduce|walk(_recursive)?)|u[ak]?sort|preg_replace_callback)$/, 1],
  [/^(add_(action|filter|shortcode)|register_(de)?activation_hook)$/, 1],
];

function referToCallback(w: Walk, callee: string, args: readonly Expr[], call: Node): void {
  if (!args.some(({ kind }) => kind === "text")) return;
  const position = CALLBACK_POSITIONS.find(([names]) => names.test(callee))?.[1] ?? -1;
  const [, owner, name] = /^\\?(?:([\w\\]+)::)?([\w\\]+)$/.exec(wholeText(args[position]) ?? "") ?? [];
  if (!name) return;
  const type = owner && className(w, /^(self|static)$/.test(owner) ? owner : `\\${owner}`);
  const target = type ? E.member(type, name, FUNCTIONS) : globalName(w, `\\${name}`, FUNCTIONS);
  w.b.refer("callback", target, simpleName(name), w.tree.start(argumentNodes(w, call)[position]!) + 1);
}

function define(w: Walk, [name, value]: readonly Expr[], call: Node): void {
  const written = wholeText(name);
  if (!written || !value) return;
  const options = { name: simpleName(written), spaces: CONSTANTS, flags: Flag.Exported, owner: w.b.root };
  const constant = w.b.symbol("constant", argumentNodes(w, call)[0]!, call, {
    ...{ ...options, unnamed: true },
    signature: `define('${written}')`,
  });
  publish(w, constant, written);
  give(w, constant, value);
}

/** These look like calls, but are a part of the language. */
const CONSTRUCTS = /^(isset|empty|eval|die|exit|list|array)$/;

export function functionCall(w: Walk, node: Node): Expr {
  const { tree } = w;
  const head = tree.first(node);
  if (!isName(tree.type(head))) {
    const value = expression(w, head);
    // The reference to a property must not become that of the call.
    return callOf(w, value === E.UNKNOWN ? value : E.first([value]), node);
  }
  const written = tree.text(head);
  const name = written.replace(/^\\/, "").toLowerCase();
  if (CONSTRUCTS.test(name)) {
    argumentsOf(w, node);
    if (name === "die" || name === "exit") w.variables.leave();
    return E.UNKNOWN;
  }
  const call = callOf(w, referTo(w, globalName(w, written, FUNCTIONS), written, tree.start(head!), false), node);
  if (call.kind !== "call") return call;
  referToCallback(w, name, call.args, node);
  if (name === "define") define(w, call.args, node);
  if (name === "assert") assume(w, argumentNodes(w, node)[0], true);
  if (name === "test" && call.args.length === 0 && !w.owner) return E.first([testCase(w), call]);
  return (name === "dirname" && folderAbove(call.args)) || call;
}

export function creation(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const head = tree.first(node);
  if (tree.type(head) === "anonymous_class") return anonymousClass(w, head!);
  const written = tree.text(head);
  const type = isName(tree.type(head))
    ? referTo(w, className(w, written), written, tree.start(head!))
    : scopeOf(w, head);
  return b.call(type, argumentsOf(w, node), node, true);
}

/** An array of an object or class and a word, as in `[$this, 'compare']`, stands for that method if there is one. */
export function asPair(w: Walk, array: Expr, [owner, name]: readonly Expr[], nameNode: Node): Expr {
  const method = wholeText(name);
  if (!method || !/^[a-z_]\w*$/i.test(method) || owner === E.UNKNOWN) return array;
  const named = wholeText(owner);
  if (owner!.kind === "text" && !/^\\?[A-Z][\w\\]*$/.test(named ?? "")) return array;
  const holder = named ? globalName(w, named.replace(/^\\?/, "\\"), Space.Type) : owner!;
  return w.b.refer("callback", op({ name: "pair", owner: holder, method, array }), method, w.tree.start(nameNode) + 1);
}
