import type { SymbolKind } from "../../../schema/vocabulary.ts";
import { standardType } from "../../common/syntax.ts";
import { template } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, has, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import { testRoleOf } from "../../java/extract/declarations.ts";
import { arrayOf } from "../../java/extract/types.ts";
import { ABSTRACT_CLASS, CONSTRUCTOR, METHODS } from "../../java/vocabulary.ts";
import { annotatedKey, annotationName, packageName, typeKey } from "../../java/vocabulary.ts";
import type { Node } from "../../syntax/tree.ts";
import { OBJECT, companionName } from "../vocabulary.ts";
import { construction, operator } from "./calls.ts";
import { expression, statements } from "./expressions.ts";
import { addGeneratedMembers, exposeFunction, exposeProperty, publish } from "./jvm.ts";
import { annotationTexts, annotationsOf, hasModifier, symbol } from "./leads.ts";
import { markSuite, specOf } from "./tests.ts";
import {
  declaredType,
  isType,
  nullability,
  receiverParameter,
  typeExpr,
  typeIn,
  typeParameters,
  variance,
} from "./types.ts";
import { inAside, nameAt, type Walk } from "./walk.ts";

const UNIT = E.builtin("Unit");

function publishType({ b }: Walk, type: Decl): void {
  if (b.outline.isPrelude) return;
  if (type.parent === b.root) b.publish(typeKey(packageName.of(b.root), type.name), type);
  if (b.importsFramework) for (const each of type.decorators) b.publish(annotatedKey(annotationName(each)), type);
}

export function typeAlias(w: Walk, node: Node): void {
  const { b } = w;
  const name = b.tree.field(node, "type");
  if (name === undefined) return;
  const alias = symbol(w, "type", name, node, { spaces: Space.Type });
  publishType(w, alias);
  typeParameters(w, alias, node);
  alias.type = b.header(alias, () => typeExpr(w, typeIn(b.tree, node)));
}

/** Declares a parameter of the current function. `value` is its default. */
function parameter(w: Walk, node: Node, value: Node | undefined): Decl {
  const { b } = w;
  const { tree } = b;
  const [name, written] = [nameAt(w, tree.child(node, "identifier")), typeIn(tree, node)];
  const [type, isRest] = [typeExpr(w, written), hasModifier(w, node, "vararg")];
  const flags = nullability(tree, written) | (isRest ? Flag.Rest : 0) | (value === undefined ? 0 : Flag.Optional);
  E.expect(b.passed(expression(w, value)), E.instance(type));
  const decl = b.parameter(name, { type, flags: flags | variance(tree, written) });
  if (isRest) b.local(name, { type: arrayOf(type) });
  return decl;
}

/** Declares the parameters of the current function, and returns their types as written. */
export function parameters(w: Walk, owner: Node): string {
  const { tree } = w.b;
  const parts = tree.children(tree.child(owner, "function_value_parameters"));
  const written: string[] = [];
  parts.forEach((node, i) => {
    if (tree.type(node) !== "parameter") return;
    const value = tree.type(parts[i + 1]) === "parameter" ? undefined : parts[i + 1];
    parameter(w, node, value).decorators = annotationsOf(w, node);
    written.push(tree.text(typeIn(tree, node)));
  });
  return written.join();
}

function primaryParameter(w: Walk, type: Decl, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const [name, written] = [tree.child(node, "identifier"), typeIn(tree, node)];
  const value = written === undefined ? undefined : tree.following(written);
  if (name === undefined || !(tree.has(node, "val") || tree.has(node, "var")))
    return void (parameter(w, node, value).decorators = annotationsOf(w, node));
  const flags = nullability(tree, written);
  const property = symbol(w, "field", name, node, { owner: type, body: value, flags, spaces: Space.Value });
  const decl = b.crediting(property, () => parameter(w, node, value));
  property.type = has(decl, Flag.Rest) ? arrayOf(decl.type!) : decl.type;
  // A use of the parameter in an initialiser is one of the property.
  if (!has(decl, Flag.Rest)) b.local(decl.name, { type: decl.type, flags }).context = E.decl(property);
  publish(w, property);
  exposeProperty(w, property, tree.has(node, "var"), annotationTexts(w, node));
}

/** Reads the supertypes, and returns what reads their arguments and delegates. */
function supertypes(w: Walk, type: Decl, node: Node): () => void {
  const { b } = w;
  const { tree } = b;
  const entries = tree.children(tree.child(node, "delegation_specifiers")).map((entry) => {
    const call = tree.child(entry, "constructor_invocation");
    return { entry, call, base: b.header(type, () => typeExpr(w, typeIn(tree, call ?? entry))) };
  });
  type.bases = entries.map(({ base }) => base);
  return () => {
    for (const { entry, call, base } of entries) {
      if (call !== undefined) construction(w, base, E.withoutArguments(base), tree.child(call, "value_arguments"));
      inAside(w, w.source.delegates.get(tree.end(entry)), (delegate) => expression(w, delegate));
    }
  };
}

/** `primary` is the scope of initialisers, which see the parameters of the primary constructor. */
function members(w: Walk, body: Node | undefined, primary: Decl): void {
  const { b } = w;
  for (const node of b.tree.children(body)) {
    const type = b.tree.type(node);
    if (type === "property_declaration") property(w, node, primary);
    else if (type === "anonymous_initializer") b.within(primary, () => expression(w, b.tree.first(node)));
    else expression(w, node);
  }
}

function kindOfClass(w: Walk, node: Node): SymbolKind {
  if (w.b.tree.has(node, "interface") || hasModifier(w, node, "annotation")) return "interface";
  return hasModifier(w, node, "enum") ? "enum" : "class";
}

export function classDeclaration(w: Walk, node: Node): void {
  const { b, spec } = w;
  const { tree } = b;
  const [name, keyword] = [tree.field(node, "name"), tree.child(node, "object")];
  if ((name ?? keyword) === undefined) return;
  const body = tree.child(node, "class_body") ?? tree.child(node, "enum_class_body");
  const isAbstract = hasModifier(w, node, "abstract") || hasModifier(w, node, "sealed");
  const type = symbol(w, kindOfClass(w, node), (name ?? keyword)!, node, {
    ...(name === undefined && { name: "Companion" }),
    body: body ?? lambdaAmongSupertypes(w, node),
    spaces: Space.Type,
    flags: Flag.Lexical | (keyword === undefined ? 0 : OBJECT) | (isAbstract ? ABSTRACT_CLASS : 0),
  });
  if (tree.type(node) === "companion_object") companionName.set(type.parent!, type.name);
  publishType(w, type);
  typeParameters(w, type, node);
  const readArguments = supertypes(w, type, node);
  w.spec = specOf(w, type.bases);
  if (w.spec) markSuite(w, type, w.spec);
  if (type.kind === "enum") type.bases = [standardType("Enum", E.decl(type)), ...type.bases];
  b.within(type, () => {
    const list = tree.child(tree.child(node, "primary_constructor"), "class_parameters");
    const isImplied = !tree.has(node, "interface") && !tree.has(body, "secondary_constructor");
    const primary = b.declare("constructor", CONSTRUCTOR, {
      spaces: METHODS,
      unnamed: list === undefined && !isImplied,
    });
    b.within(primary, () => {
      if (list !== undefined) primary.decorators = annotationsOf(w, list);
      for (const each of tree.children(list)) primaryParameter(w, type, each);
      readArguments();
    });
    members(w, body, primary);
    addGeneratedMembers(w, type, primary);
  });
  w.spec = spec;
}

/** The body of a class such as `StringSpec({ … })`, which is no part of its signature. */
function lambdaAmongSupertypes({ b: { tree } }: Walk, node: Node): Node | undefined {
  const call = tree.child(tree.first(tree.child(node, "delegation_specifiers")), "constructor_invocation");
  const list = tree.child(call, "value_arguments");
  return tree.has(tree.first(list), "lambda_literal") ? list : undefined;
}

function anonymousBody(w: Walk, type: Decl, body: Node | undefined): void {
  const { b } = w;
  b.within(type, () => members(w, body, b.declare("block", "")));
}

export function objectLiteral(w: Walk, node: Node): Expr {
  const type = w.b.declare("object", "", { flags: Flag.Lexical });
  supertypes(w, type, node)();
  anonymousBody(w, type, w.b.tree.child(node, "class_body"));
  return E.decl(type);
}

export function enumEntry(w: Walk, node: Node): void {
  const { b } = w;
  const [name, list, body] = ["identifier", "value_arguments", "class_body"].map((type) => b.tree.child(node, type));
  if (name === undefined) return;
  const type = E.decl(b.scope);
  const entry = symbol(w, "constant", name, node, { body, type, flags: Flag.Static, spaces: Space.Value });
  b.within(entry, () => {
    if (list !== undefined) construction(w, type, b.use(E.decl(entry.parent!), name), list);
    if (body === undefined) return;
    const own = b.declare("object", "", { flags: Flag.Lexical });
    own.bases = [type];
    anonymousBody(w, own, body);
  });
}

/** Reads `{ … }` or `= …` as the body of a function or a getter. */
export function functionBody(w: Walk, fn: Decl, body: Node | undefined): void {
  const { b } = w;
  const content = b.tree.first(body);
  if (b.tree.type(content) === "block") statements(w, b.tree.children(content));
  else if (content !== undefined) b.assign(fn, b.passed(expression(w, content)));
}

/** The types before and after the name or the parameters of a declaration: its receiver and its result. */
export function typesAround({ b: { tree } }: Walk, node: Node, middle: Node): (Node | undefined)[] {
  const types = tree.children(node).filter((child) => isType(tree, child));
  return [types.find((type) => type < middle), types.find((type) => type > middle)];
}

export function functionDeclaration(w: Walk, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const [name, body] = [tree.field(node, "name"), tree.child(node, "function_body")];
  if (name === undefined) return;
  const [owner, annotations] = [b.scope, annotationTexts(w, node)];
  const [receiver, result] = typesAround(w, node, name);
  const testRole = testRoleOf(b, nameAt(w, name), annotations);
  const isAbstract = body === undefined && isTypeBody(owner);
  const fn = symbol(w, isTypeBody(owner) ? "method" : "function", name, node, {
    ...{ body, spaces: METHODS, testRole, testFramework: testRole && (w.spec ?? "junit") },
    flags:
      nullability(tree, result) |
      (receiver === undefined ? 0 : Flag.Lexical) |
      (isAbstract ? Flag.Abstract : 0) |
      (testRole ? Flag.Test : 0),
  });
  if (testRole === "case") markSuite(w, owner, "junit");
  typeParameters(w, fn, node);
  b.within(fn, () => {
    receiverParameter(w, receiver);
    b.symbols.get(fn)!.overload = `${tree.text(receiver)}(${parameters(w, node)}`.replace(/\s/g, "");
    fn.type = declaredType(w, result) ?? (tree.has(body, "=") ? undefined : UNIT);
    functionBody(w, fn, body);
  });
  publish(w, fn);
  exposeFunction(w, fn, annotations);
}

export function secondaryConstructor(w: Walk, node: Node): void {
  const { b } = w;
  const { tree } = b;
  const [owner, call, body] = [b.scope, tree.child(node, "constructor_delegation_call"), tree.child(node, "block")];
  const options = { name: owner.name, body: call ?? body, unnamed: true, spaces: METHODS };
  const fn = symbol(w, "constructor", node + 1, node, options);
  addMember(owner, fn, CONSTRUCTOR);
  b.within(fn, () => {
    b.symbols.get(fn)!.overload = parameters(w, node).replace(/\s/g, "");
    if (call !== undefined) {
      const type = tree.has(call, "this") ? E.decl(owner) : undefined;
      construction(w, type, b.use(E.decl(owner), call + 1), tree.child(call, "value_arguments"));
    }
    expression(w, body);
  });
}

/** What a property or a variable is given, by `=` or by a delegate. */
function initialValue(w: Walk, node: Node): Expr {
  const { tree } = w.b;
  const [sign, delegate] = [tree.child(node, "="), tree.child(node, "property_delegate")];
  if (delegate === undefined) return sign === undefined ? E.UNKNOWN : w.b.passed(expression(w, tree.following(sign)));
  const holder = expression(w, tree.first(delegate));
  const provided = E.first([operator(w, holder, "provideDelegate", [E.UNKNOWN, E.UNKNOWN], delegate), holder]);
  if (tree.has(node, "var")) operator(w, provided, "setValue", [E.UNKNOWN, E.UNKNOWN, E.UNKNOWN], delegate);
  return operator(w, provided, "getValue", [E.UNKNOWN, E.UNKNOWN], delegate);
}

/** Declares a variable, or each of those in `(a, b)`. */
export function variables(w: Walk, node: Node | undefined, value: Expr): void {
  const { b } = w;
  const { tree } = b;
  if (tree.type(node) === "multi_variable_declaration")
    return tree.children(node).forEach((each, i) => variables(w, each, E.item(value, i)));
  const type = typeIn(tree, node);
  b.local(nameAt(w, node), { type: declaredType(w, type), value, flags: nullability(tree, type) });
}

export function property(w: Walk, node: Node, primary?: Decl): void {
  const { b } = w;
  const { tree } = b;
  const variable = tree.child(node, "variable_declaration");
  if (variable === undefined || !(primary ?? b.scope === b.root))
    return variables(w, variable ?? tree.child(node, "multi_variable_declaration"), initialValue(w, node));
  const [[receiver], written] = [typesAround(w, node, variable), typeIn(tree, variable)];
  const kind = hasModifier(w, node, "const") ? "constant" : primary ? "field" : "variable";
  const decl = symbol(w, kind, variable, node, {
    body: tree.next(variable),
    spaces: Space.Value,
    flags: nullability(tree, written) | (receiver === undefined ? 0 : Flag.Lexical),
  });
  typeParameters(w, decl, node);
  b.within(decl, () => {
    receiverParameter(w, receiver);
    if (receiver !== undefined) b.symbols.get(decl)!.overload = tree.text(receiver);
    decl.type = declaredType(w, written ?? typeIn(tree, tree.child(node, "getter")));
  });
  const { initialised } = w;
  w.initialised = decl.name;
  const value = b.within(decl, () => b.within(primary ?? b.declare("block", ""), () => initialValue(w, node)));
  w.initialised = initialised;
  // A constant may be another's second name, in a file that knows of no framework.
  b.assign(decl, kind === "constant" && decl.type && E.nameOf(value) !== "" ? template([value], value) : value);
  for (const accessor of [tree.child(node, "getter"), tree.child(node, "setter")])
    if (accessor !== undefined) b.within(decl, () => b.block(() => accessorBody(w, decl, accessor)));
  publish(w, decl);
  exposeProperty(w, decl, tree.has(node, "var"), annotationTexts(w, node));
}

function accessorBody(w: Walk, decl: Decl, node: Node): void {
  const { b } = w;
  const [body, name] = [b.tree.child(node, "function_body"), b.tree.child(node, "identifier")];
  annotationsOf(w, node);
  for (const each of ["field", nameAt(w, name)]) b.local(each, { value: E.decl(decl) });
  if (name === undefined && decl.values.length === 0) functionBody(w, decl, body);
  else expression(w, b.tree.first(body));
}
