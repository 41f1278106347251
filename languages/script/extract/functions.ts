import type { SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, has, type Decl, type Expr } from "../../facts/model.ts";
import { takesAnyArguments } from "../../facts/notes.ts";
import type { Node } from "../../syntax/tree.ts";
import { ANNOTATED, GENERATOR, IN_EXPRESSION, THIS, op } from "../vocabulary.ts";
import { decorate } from "./calls.ts";
import { classBody, parameterProperty } from "./classes.ts";
import { declaration, exportDeclared } from "./exports.ts";
import { expression } from "./expressions.ts";
import { commentSignature, commentType, type CommentSignature } from "./jsdoc.ts";
import { returns, statements } from "./statements.ts";
import { arrayOf, optionalType, typeParameters } from "./types.ts";
import { bindPattern } from "./variables.ts";
import { docOf, isFunctionLiteral, receiverAt, unwrap } from "./walk.ts";
import type { Receiver, Walk } from "./walk.ts";

/** In JavaScript a function may be a constructor, and so a type. */
const spacesOfFunction = (w: Walk): number => (w.isJavaScript ? Space.Value | Space.Type : Space.Value);

/** What tells a signature without a body from the others of its name. */
export function overloadOf({ tree }: Walk, node: Node): string | undefined {
  if (tree.field(node, "body") !== undefined) return undefined;
  const types = tree.children(tree.field(node, "parameters")).map((each) => tree.text(tree.field(each, "type")));
  return `(${types.join(",").replace(/\s+/g, "")})`;
}

function declareFunction(w: Walk, node: Node): Decl | undefined {
  const { tree } = w;
  const name = tree.field(node, "name");
  if (name === undefined) return undefined;
  const body = tree.field(node, "body");
  const options = declaration(w, node, body === undefined ? Flag.Declaration : 0, spacesOfFunction(w), body);
  options.overload = overloadOf(w, node);
  const fn = w.b.symbol("function", name, node, options);
  exportDeclared(w, fn, node);
  return fn;
}

/** Declares a function before the statements around it are walked, which may assign to its prototype. */
export function hoistFunction(w: Walk, node: Node): void {
  const fn = w.tree.type(node) === "function_declaration" ? declareFunction(w, node) : undefined;
  if (fn) w.hoisted.set(node, fn);
}

export function functionDeclaration(w: Walk, node: Node): void {
  const fn = w.hoisted.get(node) ?? declareFunction(w, node);
  if (fn) functionBody(w, fn, node);
}

export function functionExpression(w: Walk, node: Node, receiver?: Receiver): Expr {
  const { b, tree } = w;
  const name = tree.field(node, "name");
  const fn =
    name === undefined
      ? b.declare("lambda", "")
      : b.symbol("function", name, node, { unnamed: true, flags: IN_EXPRESSION, body: tree.field(node, "body") });
  functionBody(w, fn, node, receiver);
  return E.decl(fn);
}

/** A name that a function or class literal is given by a variable, a property or an assignment. */
interface Naming {
  readonly nameNode: Node;
  /** The whole definition. */
  readonly node: Node;
  readonly kind: "function" | "method";
  /** The declared type of the variable or property. */
  readonly typeNode?: Node | undefined;
  readonly receiver?: Receiver | undefined;
}

export function isDefinition({ tree }: Walk, value: Node | undefined): boolean {
  const type = tree.type(unwrap(tree, value));
  return type === "class" || isFunctionLiteral(type);
}

/** Makes one symbol of a name and a value that passes `isDefinition`. It completes the options in place. */
export function define(w: Walk, value: Node, naming: Naming, options: SymbolOptions): Decl {
  const { b, tree } = w;
  const { nameNode, node, kind, typeNode, receiver } = naming;
  const literal = unwrap(tree, value)!;
  const isClass = tree.type(literal) === "class";
  options.spaces ??= isClass ? Space.Value | Space.Type : spacesOfFunction(w);
  options.body = tree.field(literal, "body");
  const decl = b.symbol(isClass ? "class" : kind, nameNode, node, options);
  const asserted = /^(as|satisfies)_/.test(tree.type(value)) ? tree.children(value)[1] : undefined;
  const declared = b.crediting(decl, () => optionalType(w, typeNode ?? asserted) ?? commentType(w, options.doc));
  if (declared && !isClass) {
    decl.context = E.instance(declared);
    decl.flags |= ANNOTATED;
  }
  if (isClass) classBody(w, decl, literal);
  else functionBody(w, decl, literal, receiver);
  return decl;
}

/** The name that a function or class literal has for itself is visible only inside it. */
export function declareOwnName({ b, tree }: Walk, decl: Decl, literal: Node): void {
  const name = tree.text(tree.field(literal, "name"));
  if (name === "") return;
  const alias = b.declare("import", name, { unnamed: true, owner: decl });
  alias.values = [E.decl(decl)];
  b.locals.declare(decl, alias, name);
}

/** By custom, only a function whose name has a capital is called with `new`. */
function receiverIn(w: Walk, fn: Decl, node: Node, given: Receiver | undefined): Receiver {
  const mayConstruct = w.isJavaScript && w.tree.type(node) !== "method_definition" && /^_*[A-Z]/.test(fn.name);
  if (mayConstruct && !has(fn, Flag.Test)) return receiverAt({ owner: fn, spaces: Space.Value });
  if (given && given.place?.owner.kind !== "object") return given;
  return { value: op({ name: "this", fn, fallback: given?.value ?? E.UNKNOWN }), place: given?.place };
}

/** Walks all of a function, method, signature or function type but its name. */
export function functionBody(w: Walk, fn: Decl, node: Node, receiver?: Receiver): void {
  const { b, tree, receiver: outer, variadic } = w;
  const type = tree.type(node);
  if (tree.has(node, "async")) fn.flags |= Flag.Async;
  if (type !== "arrow_function") {
    if (tree.has(node, "*")) fn.flags |= GENERATOR;
    w.receiver = receiverIn(w, fn, node, receiver);
    w.variadic = fn;
    if (isFunctionLiteral(type)) declareOwnName(w, fn, node);
  }
  b.within(fn, () => {
    signature(w, fn, node);
    const body = tree.field(node, "body");
    if (tree.type(body) === "statement_block") statements(w, body);
    else if (body !== undefined) returns(w, body);
  });
  w.receiver = outer;
  w.variadic = variadic;
}

function signature(w: Walk, fn: Decl, node: Node): void {
  const { b, tree } = w;
  typeParameters(w, node);
  const comment = w.isJavaScript ? commentSignature(w, fn, b.symbols.get(fn)?.doc ?? docOf(w, node)) : undefined;
  const list = tree.field(node, "parameters");
  const only = list === undefined ? tree.field(node, "parameter") : undefined;
  if (only !== undefined) parameter(w, fn, only, comment);
  for (let each = tree.first(list); each !== undefined; each = tree.following(each)) parameter(w, fn, each, comment);
  fn.type = optionalType(w, tree.field(node, "return_type") ?? tree.field(node, "type")) ?? comment?.returns;
}

function parameter(w: Walk, fn: Decl, node: Node, comment: CommentSignature | undefined): void {
  const { b, tree } = w;
  const written = tree.field(node, "pattern") ?? tree.field(node, "left") ?? node;
  const isRest = tree.type(written) === "rest_pattern";
  const pattern = isRest ? tree.first(written) : written;
  const name = tree.type(pattern) === "identifier" ? tree.text(pattern) : "";
  const decorators = decorate(w, tree.fields(node, "decorator"));
  const type = optionalType(w, tree.field(node, "type")) ?? comment?.typeOfParameter(name, fn.params.length);
  if (tree.type(pattern) === "this") {
    w.receiver = { value: E.instance(type ?? E.UNKNOWN), place: undefined };
    addMember(fn, b.declare("field", "", { type }), THIS);
    return;
  }
  if (isRest) {
    const each = b.parameter("", { flags: Flag.Rest, type: type && E.element(E.instance(type)) });
    const declared = E.instance(type ?? arrayOf(E.decl(each)));
    if (type || !w.isJavaScript) return bindPattern(w, pattern, declared);
    takesAnyArguments.set(fn, true);
    return bindPattern(w, pattern, E.first([E.rest(E.given(fn, "*"), fn.params.length - 1), declared]));
  }
  const fallback = tree.field(node, "value") ?? tree.field(node, "right");
  const isOptional = fallback !== undefined || tree.type(node) === "optional_parameter";
  const value = expression(w, fallback);
  b.passed(value);
  const decl = b.parameter(name, { flags: isOptional ? Flag.Optional : 0, type, value });
  if (decorators.length > 0) decl.decorators = decorators;
  if (name === "") bindPattern(w, pattern, E.decl(decl));
  else if (fn.kind === "constructor") parameterProperty(w, decl, node, pattern!);
}
