/** Calls, in all the ways in which they are written, and the lambdas and references that they take. */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, type Decl, type Expr } from "../../facts/model.ts";
import { METHODS, METHOD_REFERENCE } from "../../java/vocabulary.ts";
import type { Node } from "../../syntax/tree.ts";
import { IMPLICIT_IT, TRAILING, op, type Access } from "../vocabulary.ts";
import { functionBody, parameters, typesAround, variables } from "./declarations.ts";
import { expression, statements } from "./expressions.ts";
import { declaredType, nullability, receiverParameter, typeIn } from "./types.ts";
import { localsNamed, nameAt, openScope, type Walk } from "./walk.ts";

type Details = Omit<Access, "name" | "callee" | "scope" | "locals">;

/** The use of a name, with or without a receiver. */
export function access(w: Walk, receiver: Expr | undefined, name: string, details: Details): Expr {
  const scope = openScope(w);
  const isProperty = !details.args && details.how !== "referred";
  const space = isProperty ? Space.Value : METHODS;
  const callee = receiver ? E.member(receiver, name, space) : E.name(name, space, scope);
  const locals = isProperty ? [] : localsNamed(w, name).map((local) => E.decl(local));
  const isInNamesake = name === w.initialised || undefined;
  return op({
    name: "access",
    callee,
    scope,
    isInNamesake,
    locals: locals.length > 0 ? locals : undefined,
    ...details,
  });
}

/** The call that an operator stands for. It is a reference only if it turns out to run a function of the project. */
export function operator(w: Walk, receiver: Expr, name: string, args: readonly Expr[], at: Node): Expr {
  if (receiver === E.UNKNOWN) return receiver;
  const callee = access(w, receiver, name, { args, how: "operator" });
  w.b.refer("value", callee, name, w.b.tree.start(at));
  return E.call(callee, args);
}

const BUILDER = /^(build(List|Set)|sequence|flow|channelFlow)$/;

/** The items of `buildList { add(item) }` have the type of what is added. The prelude takes that for the lambda's result. */
function noteItem({ b, labels }: Walk, name: string, arg: Expr): void {
  const isAdded = /^(add|yield|emit|send)(All)?$/.test(name);
  const builder = isAdded ? enclosing(b.scope, (scope) => BUILDER.test(labels.get(scope) ?? "")) : undefined;
  if (builder) b.assign(builder, name.endsWith("All") ? E.element(arg) : arg);
}

export function namedCall(w: Walk, receiver: Expr | undefined, node: Node, details: Details): Expr {
  const { b } = w;
  const name = nameAt(w, node);
  // If it is a property that is called, the call leads to the `invoke` of its type.
  if (!receiver && w.variables.has(name)) b.use(b.lookUp(name), node, Space.Value, name);
  if (!receiver && details.args!.length === 1) noteItem(w, name, details.args![0]!);
  return b.call(b.use(access(w, receiver, name, details), node, METHODS, name), details.args!, node);
}

export function argumentsIn(w: Walk, list: Node | undefined, label?: string): Expr[] {
  const { tree } = w.b;
  return tree.children(list).map((arg) => {
    let node = tree.children(arg).at(-1);
    const isSpread = tree.has(arg, "*") || tree.type(node) === "spread_expression";
    if (tree.type(node) === "spread_expression") node = tree.first(node);
    const value = tree.type(node) === "lambda_literal" ? lambda(w, node!, label) : expression(w, node);
    return tree.has(arg, "=") ? E.named(nameAt(w, arg), value) : isSpread ? E.spread(value) : value;
  });
}

/** A call of a constructor that no expression makes. It takes over the reference that `written` has. */
export function construction(w: Walk, type: Expr | undefined, written: Expr, list: Node | undefined): void {
  if (list === undefined) return;
  const args = argumentsIn(w, list);
  const callee = op({ name: "constructor", type, scope: openScope(w), args });
  callee.use = written.use;
  w.b.call(callee, args, list);
}

function lambdaParameter(w: Walk, node: Node): void {
  const { b } = w;
  if (b.tree.type(node) === "multi_variable_declaration") return variables(w, node, E.decl(b.parameter("")));
  const type = typeIn(b.tree, node);
  b.parameter(nameAt(w, node), { type: declaredType(w, type), flags: nullability(b.tree, type) });
}

/** Every lambda may have a receiver, which only the linker can tell. */
export function lambda(w: Walk, node: Node, label: string = "", flags: number = 0): Expr {
  const { b } = w;
  const { tree } = b;
  const list = tree.child(node, "lambda_parameters");
  const [outer] = localsNamed(w, "it");
  return b.lambda((fn) => {
    fn.flags = flags | Flag.Lexical | (tree.has(node, "->") ? 0 : IMPLICIT_IT);
    w.labels.set(fn, label);
    if (fn.flags & IMPLICIT_IT) b.parameter("it", { value: outer && E.decl(outer) });
    for (const each of tree.children(list)) lambdaParameter(w, each);
    const value = b.passed(
      statements(
        w,
        tree.children(node).filter((child) => child !== list),
      ),
    );
    if (!BUILDER.test(label)) b.assign(fn, value);
  });
}

export function trailingLambda(w: Walk, node: Node, name: string): Expr {
  const { tree } = w.b;
  const literal = tree.child(node, "lambda_literal");
  return literal === undefined ? E.UNKNOWN : lambda(w, literal, nameAt(w, tree.child(node, "label")) || name, TRAILING);
}

export function anonymousFunction(w: Walk, node: Node): Expr {
  const { b } = w;
  const [receiver, result] = typesAround(w, node, b.tree.child(node, "function_value_parameters") ?? node);
  return b.lambda((fn: Decl) => {
    if (receiver !== undefined) fn.flags |= Flag.Lexical;
    receiverParameter(w, receiver);
    parameters(w, node);
    fn.type = declaredType(w, result);
    functionBody(w, fn, b.tree.child(node, "function_body"));
  });
}

/** Which overload `Type::name` means depends on where it stands, as a lambda's parameters do. */
export function callableReference(w: Walk, receiver: Expr | undefined, node: Node): Expr {
  const { b } = w;
  const name = nameAt(w, node);
  if (name === "class") return E.instance(standardType("KClass", receiver ?? E.UNKNOWN));
  const fn = b.declare("lambda", "", { flags: METHOD_REFERENCE });
  const method = access(w, receiver, name, { how: "referred", lambda: fn });
  b.refer("callback", method, name, b.tree.start(node));
  fn.values = [op({ name: "result", method })];
  return E.decl(fn);
}
