/** Methods, constructors, operators, properties, events, fields and blocks of extensions. */
import type { TestRole } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, enclosing, has, isClassLike, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import * as V from "../vocabulary.ts";
import { construction } from "./calls.ts";
import { expression, give, giveBack, operand } from "./expressions.ts";
import { attributesOf, headOf, modifiersOf, parameters, type Head } from "./heads.ts";
import { declaredType, identifier, typeExpr, typeParameters } from "./types.ts";

/** Reads a node, if it declares a member. `block` is the `extension(…)` that it stands in. */
export function member(b: Builder, node: Node, type: string, block?: Node): boolean {
  const { tree } = b;
  switch (type) {
    case "method_declaration":
    case "constructor_declaration":
    case "destructor_declaration":
    case "operator_declaration":
    case "conversion_operator_declaration":
      method(b, node, block);
      return true;
    case "property_declaration":
    case "indexer_declaration":
    case "event_declaration":
      property(b, node, block);
      return true;
    case "field_declaration":
    case "event_field_declaration":
      fields(b, node);
      return true;
    case "enum_member_declaration":
      enumMember(b, node);
      return true;
    case "extension_declaration":
      for (const each of tree.children(tree.child(node, "extension_body"))) member(b, each, tree.type(each), node);
      return true;
    default:
      return false;
  }
}

const TEST_MARKS: readonly (readonly [RegExp, TestRole, string])[] = [
  [/(Fact|Theory)$/, "case", "xunit"],
  [/^Test(Case(Source)?)?$/, "case", "nunit"],
  [/TestMethod$/, "case", "mstest"],
  [/^(OneTime)?(SetUp|TearDown)$/, "hook", "nunit"],
  [/^(Test|Class|Assembly)(Initialize|Cleanup)$/, "hook", "mstest"],
];

function markIfTest(b: Builder, fn: Decl): void {
  const mark = TEST_MARKS.find(([names]) => V.isMarked(fn, names));
  const suite = b.symbols.get(fn.parent!);
  if (!mark || !suite || fn.kind !== "method") return;
  const [, testRole, testFramework] = mark;
  fn.flags |= Flag.Test;
  Object.assign(b.symbols.get(fn)!, { testRole, testFramework });
  if (testRole === "case") Object.assign(suite, { testRole: "suite", testFramework });
}

/** The node at which a function is named, and its name. */
function nameOf(b: Builder, node: Node): readonly [Node | undefined, string] {
  const { tree } = b;
  const [name, keyword] = [tree.field(node, "name"), tree.child(node, "operator")];
  if (keyword === undefined) return [name, (tree.has(node, "~") ? "~" : "") + identifier(b, name)];
  const sign = tree.field(node, "operator");
  if (sign !== undefined) return [keyword, V.operatorName(tree.text(sign))];
  return [keyword, tree.has(node, "implicit") ? V.IMPLICIT : "explicit operator"];
}

/** A member that names its interface, as in `void IDisposable.Dispose()`, is reached through that alone. */
function declareMember(
  b: Builder,
  kind: "method" | "field" | "constructor" | "function",
  name: Node,
  node: Node,
  head: Head,
): Decl {
  const { tree } = b;
  const face = tree.first(tree.child(node, "explicit_interface_specifier"));
  const decl = b.symbol(kind, name, node, { ...head, unnamed: face !== undefined || kind === "constructor" });
  b.symbols.get(decl)!.overload = tree.text(face);
  if (face === undefined) return decl;
  decl.bases = [b.crediting(decl, () => typeExpr(b, face))];
  addMember(b.scope, decl, V.explicitName(decl.name));
  return decl;
}

/** Gives a member of `extension<T>(T receiver)` the type parameters and the receiver of that block. */
function extend(b: Builder, fn: Decl, block: Node): void {
  const { tree } = b;
  const receiver = tree.child(block, "receiver_parameter");
  typeParameters(b, fn, block);
  const type = declaredType(b, tree.field(receiver, "type"));
  b.parameter(identifier(b, tree.field(receiver, "name")), { type, flags: Flag.Receiver | (fn.flags & Flag.Static) });
}

function publishIfExtension(b: Builder, fn: Decl): void {
  const isExtension = fn.params[0] && has(fn.params[0], Flag.Receiver);
  if (isExtension && !b.outline.isPrelude) b.publish(V.extensionKey(fn.name), fn);
}

function body(b: Builder, node: Node | undefined): void {
  if (b.tree.type(node) === "arrow_expression_clause") giveBack(b, expression(b, operand(b, node)));
  else expression(b, node);
}

/** Also a local function. */
export function method(b: Builder, node: Node, block?: Node): void {
  const { tree, scope } = b;
  const [at, name] = nameOf(b, node);
  if (at === undefined) return;
  const [code, initializer] = [tree.field(node, "body"), tree.child(node, "constructor_initializer")];
  const head = { ...headOf(b, node, initializer ?? code), name };
  const isLocal = tree.type(node) === "local_function_statement";
  const kind = isLocal ? "function" : tree.type(node) === "constructor_declaration" ? "constructor" : "method";
  if (isLocal) head.flags = (head.flags & Flag.Async) | Flag.Hoisted;
  else if (code === undefined && head.flags & V.PARTIAL) head.flags |= Flag.Declaration;
  else if (code === undefined && scope.kind === "interface") head.flags |= Flag.Abstract;
  const fn = declareMember(b, kind, at, node, head);
  if (kind === "constructor" && !has(fn, Flag.Static)) addMember(scope, fn, V.CONSTRUCTOR);
  fn.decorators = b.crediting(fn, () => attributesOf(b, node));
  markIfTest(b, fn);
  V.priorityOf.set(
    fn,
    Number(/\bOverloadResolutionPriority\w*\((-?\d+)/.exec(head.decorators?.join() ?? "")?.[1] ?? 0),
  );
  b.within(fn, () => {
    if (block !== undefined) extend(b, fn, block);
    typeParameters(b, fn, node);
    const returns = tree.field(node, "returns") ?? tree.field(node, "type");
    fn.type = returns === undefined ? E.builtin("Void") : typeExpr(b, returns);
    const given = parameters(b, tree.field(node, "parameters")).map(({ spelling }) => spelling);
    b.symbols.get(fn)!.overload += `${fn.typeParams.length}(${given.join()})`;
    if (initializer !== undefined) delegation(b, initializer);
    body(b, code);
  });
  publishIfExtension(b, fn);
}

/** `: this(…)` or `: base(…)`. */
function delegation(b: Builder, node: Node): void {
  const { tree } = b;
  const [owner, base] = [enclosing(b.scope, isClassLike), tree.child(node, "base")];
  const value = owner ? V.op({ name: base === undefined ? "this" : "super", owner }) : E.UNKNOWN;
  construction(b, value, base ?? tree.child(node, "this") ?? node, tree.child(node, "argument_list"));
}

/** One that only stores a value is a field. One that runs code, or that an heir may give code to, is a method. */
function property(b: Builder, node: Node, block: Node | undefined): void {
  const { tree } = b;
  const [list, value] = [tree.field(node, "accessors"), tree.field(node, "value")];
  const indexes = tree.field(node, "parameters");
  const at = tree.field(node, "name") ?? tree.child(node, "this");
  if (at === undefined) return;
  const accessors = tree.children(list);
  const hasCode = list === undefined || accessors.some((accessor) => tree.field(accessor, "body") !== undefined);
  const isOpen = b.scope.kind === "interface" || modifiersOf(b, node).some((word) => /^(abstract|virtual)$/.test(word));
  const isMethod = hasCode || isOpen || indexes !== undefined;
  const head = { ...headOf(b, node, list ?? value), name: indexes === undefined ? identifier(b, at) : V.INDEXER };
  const offered = accessors.filter((accessor) => !modifiersOf(b, accessor).includes("private"));
  const words = list === undefined ? ["get"] : offered.map((accessor) => tree.text(tree.field(accessor, "name")));
  head.signature += ` { ${words.join("; ")}; }`;
  head.flags |= (isMethod ? Flag.Property : 0) | (b.scope.kind === "interface" && !hasCode ? Flag.Abstract : 0);
  const decl = declareMember(b, isMethod ? "method" : "field", at, node, head);
  decl.decorators = b.crediting(decl, () => attributesOf(b, node));
  b.within(decl, () => {
    if (block !== undefined) extend(b, decl, block);
    const type = (decl.type = typeExpr(b, tree.field(node, "type")));
    b.symbols.get(decl)!.overload += parameters(b, indexes)
      .map(({ spelling }) => spelling)
      .join();
    for (const accessor of accessors)
      b.block(() => {
        attributesOf(b, accessor);
        if (!tree.has(accessor, "get")) b.local("value", { type });
        body(b, tree.field(accessor, "body"));
      });
    if (list === undefined) body(b, value);
    else give(b, decl, expression(b, value));
  });
  publishIfExtension(b, decl);
}

function fields(b: Builder, node: Node): void {
  const { tree } = b;
  const [typeNode, ...declarators] = tree.children(tree.child(node, "variable_declaration"));
  const head = headOf(b, node, declarators[0]);
  const words = modifiersOf(b, node);
  const isConstant = words.includes("const") || (words.includes("static") && words.includes("readonly"));
  // In a stub, `extern string Trim, Replace;` declares methods with all their overloads.
  const isLoose = b.outline.isPrelude && words.includes("extern");
  const flags = head.flags | (isLoose ? V.TAKES_ANY : 0);
  let shared: { type: Expr; decorators: readonly Expr[] } | undefined;
  for (const declarator of declarators) {
    const at = tree.field(declarator, "name") ?? declarator;
    const options = { ...head, flags, name: identifier(b, at), signature: `${head.signature} ${tree.text(at)}` };
    const field = b.symbol(isLoose ? "method" : isConstant ? "constant" : "field", at, node, options);
    b.crediting(field, () => {
      Object.assign(field, (shared ??= { decorators: attributesOf(b, node), type: typeExpr(b, typeNode) }));
      if (tree.has(declarator, "=")) b.block(() => give(b, field, expression(b, tree.children(declarator).at(-1))));
    });
  }
}

function enumMember(b: Builder, node: Node): void {
  const at = b.tree.field(node, "name") ?? node;
  const head = headOf(b, node, undefined, Space.Value);
  const options = { ...head, name: identifier(b, at), flags: head.flags | Flag.Static, type: E.decl(b.scope) };
  const constant = b.symbol("constant", at, node, options);
  b.crediting(constant, () => {
    constant.decorators = attributesOf(b, node);
    expression(b, b.tree.field(node, "value"));
  });
}
