import type { SymbolKind, TestRole, Visibility } from "../../../schema/vocabulary.ts";
import { readAll, standardType } from "../../common/syntax.ts";
import { template } from "../../common/texts.ts";
import type { Builder, SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, NONE, Space, WILDCARD, addMember, has, type Decl, type Expr } from "../../facts/model.ts";
import { docBefore, headLine, type CommentRules } from "../../facts/text.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { arrayOf, declaredType, isAnnotation, typeExpr, typeList, typeParameters, withDimensions } from "./types.ts";
import { addGeneratedMembers } from "./lombok.ts";
import { ABSTRACT_CLASS, CONSTRUCTOR, FINAL, INITIALIZED, METHODS, USES_LOMBOK } from "../vocabulary.ts";
import { annotatedKey, annotationName, exportKey, op, packageName, typeKey } from "../vocabulary.ts";

/** Reads a `module-info.java`. */
function publishExports(b: Builder): void {
  const { tree } = b;
  for (const directive of tree.children(tree.field(tree.child(ROOT, "module_declaration"), "body"))) {
    if (tree.type(directive) !== "exports_module_directive" || tree.has(directive, "to")) continue;
    b.publish(exportKey(folderOf(b.outline.path), tree.text(tree.field(directive, "package"))), b.root);
  }
}

export function extract(b: Builder): void {
  const { tree } = b;
  packageName.set(b.root, tree.text(tree.children(tree.child(ROOT, "package_declaration")).at(-1)).replace(/\s/g, ""));
  if (!b.outline.isPrelude) b.publish(typeKey(packageName.of(b.root), ""), b.root);
  if (b.text.includes("lombok.")) b.root.flags |= USES_LOMBOK;
  publishExports(b);
  expression(b, ROOT);
}

export function importDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const parts = tree.text(tree.first(node)).replace(/\s/g, "").split(".");
  const name = tree.has(node, "asterisk") ? WILDCARD : parts.pop()!;
  const container = parts.reduce((outer, part) => E.member(outer, part, Space.Type), E.module("", b.root));
  const spaces = tree.has(node, "static") ? Space.Any : Space.Type;
  const target = name === WILDCARD ? undefined : E.member(container, name, spaces);
  const module = name === WILDCARD ? op({ name: "contents", container }) : spaces === Space.Type ? target! : container;
  b.import(node, { specifier: parts.join("."), module, name, target });
  b.declare("import", name, { value: target ?? module, spaces, owner: b.root });
}

export function testRoleOf(b: Builder, name: string, annotations: readonly string[]): TestRole | undefined {
  const isMarked = (pattern: RegExp): boolean => annotations.some((text) => pattern.test(text));
  if (isMarked(/^@([\w.]+\.)?((Parameterized|Repeated)?Test|TestFactory|TestTemplate)\b(?!\.)/)) return "case";
  if (isMarked(/^@([\w.]+\.)?(Before|After)(Each|All|Class|Test)?$/) && has(b.root, Flag.Test)) return "hook";
  if (!b.scope.bases.some((base) => E.nameOf(base).endsWith("TestCase"))) return undefined;
  return name.startsWith("test") ? "case" : name === "setUp" || name === "tearDown" ? "hook" : undefined;
}

const JAVADOC: CommentRules = { isDoc: (comment) => comment.startsWith("/**") || comment.startsWith("///") };

/** The options of a symbol, with what its modifiers and Javadoc say. The signature runs from after the annotations to `end`. */
function described(b: Builder, node: Node, end: Node | undefined, spaces: number): SymbolOptions & { flags: number } {
  const { tree } = b;
  const list = tree.child(node, "modifiers");
  let visibility: Visibility =
    b.scope.kind === "interface" || tree.type(node) === "enum_constant" ? "public" : "internal";
  let words = "";
  const decorators: string[] = [];
  for (const modifier of list === undefined ? [] : tree.tokens(list)) {
    const type = tree.type(modifier);
    if (type === "public" || type === "protected" || type === "private") visibility = type;
    if (isAnnotation(type)) decorators.push(headLine(tree.text(modifier)));
    else if (!tree.isSignificant(modifier) && !type.endsWith("comment")) words += `${type} `;
  }
  const from = list === undefined ? tree.start(node) : tree.end(list);
  const head = tree.source.slice(from, end === undefined ? tree.end(node) : tree.start(end));
  const flags =
    (visibility === "public" || visibility === "protected" ? Flag.Exported : 0) |
    (visibility === "private" ? Flag.Private : 0) |
    (words.includes("final") ? FINAL : 0) |
    (tree.has(list, "static") ? Flag.Static : 0);
  const signature = headLine(words + head.trim());
  return { visibility, signature, doc: docBefore(tree, node, JAVADOC), decorators, flags, spaces };
}

function annotationsOf(b: Builder, node: Node): readonly Expr[] {
  const modifiers = b.tree.child(node, "modifiers");
  return modifiers === undefined ? NONE : readAll(b, modifiers, expression);
}

function annotate(b: Builder, decl: Decl, node: Node): void {
  decl.decorators = b.crediting(decl, () => annotationsOf(b, node));
}

export const TYPE_KINDS: Readonly<Record<string, SymbolKind>> = {
  class_declaration: "class",
  record_declaration: "class",
  interface_declaration: "interface",
  annotation_type_declaration: "interface",
  enum_declaration: "enum",
};

const BASE_CLAUSES = ["superclass", "super_interfaces", "extends_interfaces"];

export function typeDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (name === undefined) return;
  const options = described(b, node, body, Space.Type);
  options.flags |= Flag.Lexical | (tree.has(tree.child(node, "modifiers"), "abstract") ? ABSTRACT_CLASS : 0);
  const type = b.symbol(TYPE_KINDS[tree.type(node)]!, name, node, options);
  if (b.scope === b.root && !b.outline.isPrelude) b.publish(typeKey(packageName.of(b.root), type.name), type);
  annotate(b, type, node);
  if (b.importsFramework) for (const each of type.decorators) b.publish(annotatedKey(annotationName(each)), type);
  typeParameters(b, type, node);
  const bases = b.header(type, () => BASE_CLAUSES.flatMap((clause) => typeList(b, tree.child(node, clause))));
  type.bases = type.kind === "enum" ? [standardType("Enum", E.decl(type)), ...bases] : bases;
  b.within(type, () => {
    typeList(b, tree.child(node, "permits"));
    if (tree.type(node) === "record_declaration") recordComponents(b, node);
    expression(b, body);
  });
  if (has(b.root, USES_LOMBOK)) addGeneratedMembers(b, type);
}

/** A component is a field, and its own accessor. */
function recordComponents(b: Builder, node: Node): void {
  const { tree } = b;
  const components = tree.field(node, "parameters");
  const canonical = b.declare("constructor", CONSTRUCTOR, { spaces: METHODS });
  b.within(canonical, () => parameters(b, components));
  tree.children(components).forEach((component, i) => {
    const parameter = canonical.params[i];
    if (!parameter?.type) return;
    const type = has(parameter, Flag.Rest) ? arrayOf(parameter.type) : parameter.type;
    const name = tree.field(tree.child(component, "variable_declarator") ?? component, "name") ?? component;
    b.symbol("field", name, component, { type, spaces: Space.Value | METHODS, flags: Flag.Exported });
  });
}

/** Declares the parameters of the current function, and returns their types as written. */
export function parameters(b: Builder, list: Node | undefined): string {
  const { tree } = b;
  const written: string[] = [];
  for (const node of tree.children(list)) {
    if (tree.type(node) === "identifier") b.parameter(tree.text(node));
    if (tree.type(node) !== "formal_parameter" && tree.type(node) !== "spread_parameter") continue;
    const annotations = annotationsOf(b, node);
    const declarator = tree.child(node, "variable_declarator");
    const typeNode = tree.children(node).find((child) => tree.type(child) !== "modifiers");
    const element = declaredType(b, typeNode);
    const type = element && withDimensions(b, element, tree.fields(node, "dimensions"));
    const name = tree.text(tree.field(declarator ?? node, "name"));
    b.parameter(name, { type, flags: declarator === undefined ? 0 : Flag.Rest }).decorators = annotations;
    if (declarator !== undefined && type) b.local(name, { type: arrayOf(type) });
    written.push(tree.text(typeNode).replace(/\s/g, "") + (declarator === undefined ? "" : "..."));
  }
  return written.join();
}

export function methodDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (name === undefined) return;
  const owner = b.scope;
  const isConstructor = tree.type(node).endsWith("constructor_declaration");
  const options = described(b, node, body, METHODS);
  const testRole = testRoleOf(b, tree.text(name), options.decorators!);
  options.flags |= (body === undefined ? Flag.Abstract : 0) | (testRole ? Flag.Test : 0);
  options.unnamed = isConstructor;
  options.testRole = testRole;
  options.testFramework = testRole && "junit";
  const method = b.symbol(isConstructor ? "constructor" : "method", name, node, options);
  const suite = b.symbols.get(owner);
  if (testRole === "case" && suite) Object.assign(suite, { testRole: "suite", testFramework: "junit" });

  annotate(b, method, node);
  typeParameters(b, method, node);
  b.within(method, () => {
    b.symbols.get(method)!.overload = parameters(b, tree.field(node, "parameters"));
    if (tree.type(node) === "compact_constructor_declaration")
      method.params = owner.members?.get(CONSTRUCTOR)?.[0]?.params ?? [];
    method.type = withDimensions(b, typeExpr(b, tree.field(node, "type")), tree.fields(node, "dimensions"));
    typeList(b, tree.child(node, "throws"));
    expression(b, body ?? tree.field(node, "value"));
  });
  if (!isConstructor) return;
  // A record's own canonical constructor replaces the implicit one.
  const constructors = owner.members?.get(CONSTRUCTOR);
  if (constructors && !b.symbols.has(constructors[0]!) && constructors[0]!.params.length === method.params.length)
    constructors.shift();
  addMember(owner, method, CONSTRUCTOR);
}

export function fieldDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const declarators = tree.fields(node, "declarator");
  const options = described(b, node, declarators[0], Space.Value);
  const head = options.signature!;
  const isConstant = b.scope.kind === "interface" || (/\bstatic\b/.test(head) && /\bfinal\b/.test(head));
  let type: Expr | undefined;
  let annotations: readonly Expr[] | undefined;
  for (const declarator of declarators) {
    const name = tree.field(declarator, "name") ?? declarator;
    options.signature = `${head} ${tree.text(name)}`;
    const field = b.symbol(isConstant ? "constant" : "field", name, node, options);
    b.crediting(field, () => {
      field.decorators = annotations ??= annotationsOf(b, node);
      type ??= typeExpr(b, tree.field(node, "type"));
      field.type = withDimensions(b, type, tree.fields(declarator, "dimensions"));
      if (tree.field(declarator, "value") !== undefined) field.flags |= INITIALIZED;
      const value = expression(b, tree.field(declarator, "value"));
      // A constant may be another's second name, in a file that knows of no framework.
      const isAlias = isConstant && E.nameOf(type) === "String" && E.nameOf(value) !== "";
      b.assign(field, isAlias ? template([value], value) : value);
    });
  }
}

export function enumConstant(b: Builder, node: Node): void {
  const { tree } = b;
  const [name, list, body] = ["name", "arguments", "body"].map((field) => tree.field(node, field));
  if (name === undefined) return;
  const type = E.decl(b.scope);
  const constant = b.symbol("constant", name, node, described(b, node, body, Space.Value));
  constant.type = type;
  annotate(b, constant, node);
  b.within(constant, () => {
    if (list !== undefined) b.call(b.use(E.decl(constant.parent!), name), readAll(b, list, expression), list, true);
    if (body !== undefined) anonymousClass(b, type, body);
  });
}

export function anonymousClass(b: Builder, base: Expr, body: Node): Decl {
  const type = b.declare("object", "", { flags: Flag.Lexical });
  type.bases = [base];
  b.within(type, () => expression(b, body));
  return type;
}
