/** Call sites: calls, constructions, tagged templates, JSX tags and decorators. */
import * as E from "../../facts/expr.ts";
import { Space, type CallExpr, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { pascalCase } from "../source/translation.ts";
import { componentKey, op } from "../vocabulary.ts";
import { exactExpression, expression, unary } from "./expressions.ts";
import { publishGlobs } from "./globs.ts";
import { dynamicImport, scriptUrl } from "./imports.ts";
import { noteFilling } from "./member-assignments.ts";
import { reflectiveCall } from "./reflection.ts";
import { testCallback } from "./tests.ts";
import { typeArguments } from "./types.ts";
import { expect, stringIn, unwrap, type Walk } from "./walk.ts";

const MIDDLEWARE = /^(persist|devtools|immer|subscribeWithSelector|useShallow)$/;

/** Zustand's middleware gives back the type that it takes, so what is expected of its result is expected of its function. */
const insideMiddleware = (value: Expr | undefined): Expr | undefined =>
  value?.kind === "call" && MIDDLEWARE.test(E.nameOf(value.callee)) ? insideMiddleware(value.args[0]) : value;

function callSite(w: Walk, callee: Expr, node: Node, args: readonly Expr[], isConstruction: boolean = false): CallExpr {
  const { b, tree } = w;
  const given = tree.field(node, "type_arguments") === undefined ? callee : E.generic(callee, typeArguments(w, node));
  const site = b.call(given, args, tree.field(node, "arguments") ?? node, isConstruction);
  for (let i = 0; i < args.length; i++) if (args[i]!.kind === "tuple") expect(args[i]!, E.argument(site, i));
  const wrapped = b.importsFramework && args[0]?.kind === "call" ? insideMiddleware(args[0]) : undefined;
  if (wrapped?.kind === "decl") wrapped.decl.context = E.argument(site, 0);
  return site;
}

/** In `f.call(x)` and `f.apply(x)`, the reference to `f` is marked, to become a call if `f` is a function. */
function indirectCallee(w: Walk, node: Node): Expr | undefined {
  const { b, tree } = w;
  const property = tree.field(node, "property");
  const method = tree.text(property);
  if (method !== "call" && method !== "apply") return undefined;
  const object = tree.field(node, "object");
  const nameNode = tree.type(object) === "identifier" ? object : tree.field(object, "property");
  if (nameNode === undefined) return undefined;
  const name = tree.text(nameNode);
  const fn =
    nameNode === object ? b.lookUp(name) : E.member(expression(w, tree.field(object, "object")), name, Space.Value);
  return b.member(b.refer("value", op({ name: "invoked", callee: fn }), name, tree.start(nameNode)), property!);
}

function calleeOf(w: Walk, node: Node | undefined): Expr {
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "member_expression":
      return indirectCallee(w, node!) ?? expression(w, node);
    case "super":
      return b.refer(
        "value",
        op({ name: "super", receiver: w.receiver.value, isCalled: true }),
        "super",
        tree.start(node!),
      );
    case "parenthesized_expression": {
      // In `(f as T)()`, it is still `f` that is called.
      const inner = unwrap(tree, node);
      const isNamed = tree.type(inner) === "identifier" || tree.type(inner) === "member_expression";
      return expression(w, isNamed ? inner : node);
    }
    default:
      return expression(w, node);
  }
}

export function call(w: Walk, node: Node, head: Node | undefined): Expr {
  const { tree } = w;
  const headType = tree.type(head);
  // The grammar reads `await f<T>()` as `(await f)<T>()`, and `!f<T>()` likewise.
  if (headType === "await_expression") return op({ name: "await", value: call(w, node, tree.first(head)) });
  if (headType === "unary_expression") return unary(w, head!, call(w, node, tree.first(head)));
  const imported = headType === "member_expression" ? undefined : dynamicImport(w, node, tree.text(head));
  if (imported) return imported;
  publishGlobs(w, node, head);
  const callee = calleeOf(w, head);
  const list = tree.field(node, "arguments");
  if (tree.type(list) === "template_string") return callSite(w, callee, node, [expression(w, list)]);
  if (callee.kind === "member" && callee.name === "bind") w.b.passed(callee.object);
  const args = tree.children(list);
  const object = w.isJavaScript ? reflectiveCall(w, callee, args) : undefined;
  if (object) {
    callSite(w, callee, node, []);
    return object;
  }
  const values = new Array<Expr>(args.length);
  for (let i = 0; i < args.length; i++) values[i] = testCallback(w, node, args[i]!) ?? exactExpression(w, args[i]);
  const site = callSite(w, callee, node, values);
  if (callee.kind === "name") w.component?.calls.set(callee.name, site);
  if (callee.kind !== "member") return site;
  if (callee.name === "component") registerComponent(w, args, values);
  noteFilling(w, callee, values);
  const position =
    callee.name === "at" && /^-?\d\d?$/.test(tree.text(args[0])) ? Number(tree.text(args[0])) : undefined;
  return position === undefined ? site : E.first([E.item(callee.object, position), site]);
}

/** Vue's `app.component("price-tag", PriceTag)`. Only a tag in a Vue template looks for what this publishes. */
function registerComponent({ b, tree }: Walk, args: readonly Node[], [, value]: readonly Expr[]): void {
  const name = stringIn(tree, args[0]) ?? (/^\w+\.name$/.test(tree.text(args[0])) ? tree.text(args[1]) : undefined);
  if (name && value) b.publish(componentKey("registered", pascalCase(name)), b.declare("import", "", { value }));
}

export function construction(w: Walk, node: Node): Expr {
  const { tree } = w;
  const callee = calleeOf(w, tree.field(node, "constructor"));
  if (callee.kind === "name" && callee.name === "URL") scriptUrl(w, node);
  const args = tree.children(tree.field(node, "arguments")).map((arg) => exactExpression(w, arg));
  return callSite(w, callee, node, args, true);
}

/** A tag calls its component, with the attributes as the members of one argument. A lower-case tag is no component. */
export function jsxElement(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const tag = tree.field(node, "name");
  const isComponent = tree.type(tag) === "member_expression" || /^[^a-z][^:-]*$/.test(tree.text(tag));
  const props = isComponent ? E.argument(callSite(w, expression(w, tag), node, [E.UNKNOWN]), 0) : E.UNKNOWN;
  for (const attribute of tree.fields(node, "attribute")) {
    const [name, assigned] =
      tree.type(attribute) === "jsx_attribute" ? tree.children(attribute) : [undefined, attribute];
    const value = expression(w, assigned);
    b.passed(value);
    if (!isComponent || name === undefined) continue;
    expect(value, E.member(props, tree.text(name), Space.Value));
    b.use(op({ name: "key", expected: props, key: tree.text(name) }), name);
  }
  return E.UNKNOWN;
}

/** A decorator is called, with or without parentheses. */
export function decorate(w: Walk, decorators: readonly Node[]): Expr[] {
  return decorators.map((decorator) => {
    const value = expression(w, w.tree.first(decorator));
    if (value.kind === "name" || value.kind === "member") w.b.call(value, [E.UNKNOWN], decorator);
    return value;
  });
}
