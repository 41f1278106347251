/** Calls, constructions and their initialisers. */
import { isCapitalized } from "../../common/syntax.ts";
import { textOf } from "../../common/texts.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isClassLike, isModule, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { OUT, REF, ROUTING_CALLS, ROUTING_KEY, formOf, op, opOf } from "../vocabulary.ts";
import { STRING, accessed, expression, operand, operands, qualifier } from "./expressions.ts";
import { declaredType, identifier, isName, lastWritten, typeExpr, use } from "./types.ts";

const called = (b: Builder, callee: Expr): Expr =>
  op({ name: "called", callee, scope: enclosing(b.scope, (scope) => isClassLike(scope) || isModule(scope))! });

/** Has a name that may be a method's stand for the overload that fits the delegate which is wanted in its place. */
export function converted(value: Expr, wanted: Expr): void {
  const callee = E.withoutArguments(value.kind === "named" ? value.value : value);
  if (callee.use && isCapitalized(E.nameOf(callee))) callee.use.expr = op({ name: "group", callee, wanted });
}

function finish(b: Builder, callee: Expr, args: readonly Expr[], at: Node, isConstruction: boolean): CallExpr {
  const call = b.call(callee, args, at, isConstruction);
  args.forEach((arg, index) => converted(arg, op({ name: "parameter", call, index })));
  return call;
}

/** A controller's file needs these calls, and sees only the outlines of other files. */
function publishIfRouting(b: Builder, call: CallExpr): void {
  const callee = opOf(E.withoutArguments(call.callee));
  const name = callee?.name === "called" ? E.nameOf(callee.callee) : "";
  if (!ROUTING_CALLS.test(name)) return;
  const setting = b.within(b.root, () => b.declare("object", name, { unnamed: true }));
  setting.values = call.args;
  b.publish(ROUTING_KEY, setting);
}

function callWith(b: Builder, callee: Expr, list: Node | undefined, at: Node, isConstruction: boolean): CallExpr {
  const { tree } = b;
  /** Each `out var`, with its place among the arguments. */
  const outputs: [Decl, number][] = [];
  const args = tree.children(list).map((node, index) => {
    const [label, last] = [tree.field(node, "name"), operand(b, node, true)];
    const mode = tree.has(node, "out") ? OUT : tree.has(node, "ref") ? REF : 0;
    let value = E.UNKNOWN;
    if (tree.type(last) === "declaration_expression") {
      const type = declaredType(b, tree.field(last, "type"));
      const local = b.local(identifier(b, tree.field(last, "name")), { type });
      if (type) value = E.instance(type);
      else outputs.push([local, index]);
    } else if (mode === 0 || tree.text(last) !== "_") value = expression(b, last);
    if (mode !== 0) value = op({ name: "byReference", value, mode });
    return label === undefined ? value : E.named(identifier(b, label), value);
  });
  const call = finish(b, callee, args, at, isConstruction);
  publishIfRouting(b, call);
  for (const [local, index] of outputs) local.values = [op({ name: "parameter", call, index })];
  return call;
}

export function invocation(b: Builder, node: Node): Expr {
  const { tree } = b;
  const [head, list] = [tree.field(node, "function"), tree.field(node, "arguments")];
  if (tree.type(head) === "identifier" && tree.text(head) === "nameof") {
    const named = tree.first(tree.first(list));
    qualifier(b, named);
    return textOf(/\w*$/.exec(tree.text(named))![0], STRING);
  }
  // The grammar takes the pattern in `p is Point(var x, _)` for a call.
  if (tree.type(head) === "is_pattern_expression") {
    for (const arg of tree.children(list)) expression(b, arg);
    return expression(b, head);
  }
  const name = head === undefined ? undefined : accessed(b, head);
  const callee = name ? use(b, name, Space.Value, (found) => called(b, found)) : called(b, expression(b, head));
  return callWith(b, callee, list, list ?? node, false);
}

/** Runs a constructor of the type that a value has. Its reference is the word at `name`. */
export function construction(b: Builder, value: Expr, name: Node, list: Node | undefined): CallExpr {
  return callWith(b, b.use(called(b, op({ name: "typeOf", value })), name), list, name, true);
}

export function creation(b: Builder, node: Node): Expr {
  const { tree } = b;
  const type = tree.field(node, "type") ?? node;
  const callee = isName(tree.type(type))
    ? use(b, lastWritten(b, type), Space.Type, (found) => called(b, found))
    : b.use(called(b, typeExpr(b, type)), type);
  const call = callWith(b, callee, tree.field(node, "arguments"), node, true);
  initializer(b, E.instance(callee), tree.field(node, "initializer"));
  return call;
}

/** Something whose type its place decides. `read` gets that type. */
export function targetTyped(b: Builder, form: "new" | "collection", read: (type: Expr, decl: Decl) => void): Expr {
  const decl = b.declare("object", "");
  formOf.set(decl, form);
  read(op({ name: "expected", of: decl }), decl);
  return E.decl(decl);
}

export const implicitCreation = (b: Builder, node: Node): Expr =>
  targetTyped(b, "new", (type) => {
    construction(b, type, b.tree.child(node, "new") ?? node, b.tree.child(node, "argument_list"));
    initializer(b, type, b.tree.child(node, "initializer_expression"));
  });

/** Puts what a node says into a member of an object, or into one of its items. */
export function initialize(b: Builder, target: Expr, node: Node | undefined): void {
  if (b.tree.type(node) === "initializer_expression") return initializer(b, target, node);
  const value = b.passed(expression(b, node));
  E.expect(value, target);
  converted(value, target);
}

const MOST_ITEMS = 100;

/** `{ Name = 1, [key] = 2 }` sets members, and `{ 1, { key, 2 } }` calls `Add`. */
function initializer(b: Builder, object: Expr, list: Node | undefined): void {
  const { tree } = b;
  operands(b, list).forEach((item, i) => {
    const left = tree.type(item) === "assignment_expression" ? tree.field(item, "left") : undefined;
    if (left === undefined) {
      const parts = tree.type(item) === "initializer_expression" ? operands(b, item) : [item];
      const args = parts.map((part) => expression(b, part));
      // A table of constants would only repeat one reference.
      if (i >= MOST_ITEMS && args.every(E.isConstant)) return;
      finish(b, b.use(called(b, E.member(object, "Add", Space.Value)), item, Space.Value, "Add"), args, item, false);
    } else {
      const target = tree.type(left) === "identifier" ? b.member(object, left) : indexed(b, object, left);
      initialize(b, target, tree.field(item, "right"));
    }
  });
}

export function indexed(b: Builder, object: Expr, list: Node | undefined): Expr {
  const args = b.tree.children(list).map((arg) => expression(b, arg));
  return list === undefined ? E.UNKNOWN : b.use(op({ name: "indexed", object, args }), list, Space.Value, "this[]");
}
