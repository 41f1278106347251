import type { SymbolKind, TestRole } from "../../../schema/vocabulary.ts";
import { readAll } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { WILDCARD, addMember, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import { cAbiKey } from "../../evaluator/foreign.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import {
  PLAIN_IMPORTS,
  buildConstraint,
  methodKey,
  op,
  packageClause,
  packageKey,
  requirementKey,
  signatureShape,
} from "../vocabulary.ts";
import { valuesFor } from "./statements.ts";
import { described, lastName, members, signature, typeExpr, typeParameters, writtenShape } from "./types.ts";
import { keepAsserted } from "./values.ts";
import { variablesOf } from "./variables.ts";

export function extract(b: Builder): void {
  const { tree } = b;
  const clause = tree.child(ROOT, "package_clause");
  const header = clause === undefined ? "" : tree.source.slice(0, tree.start(clause));
  packageClause.set(b.root, tree.text(tree.first(clause)));
  buildConstraint.set(b.root, /^\/\/go:build (.*)/m.exec(header)?.[1]!.trim() ?? "");
  expression(b, ROOT);
  variablesOf(b).finish();
  for (const [name, decls] of b.root.members ?? []) {
    if (name === "_" || name === "init") continue;
    for (const decl of decls) if (decl.kind !== "import") b.publish(packageKey(folderOf(b.outline.path), name), decl);
  }
}

/** The name that a package most likely has: `yaml` for `gopkg.in/yaml.v3`, `chi` for `…/chi/v5`. */
const likelyName = (path: string): string => /([^/]*?)([./]v\d+)?$/.exec(path)![1]!.replace(/^go-|[-.]go$/, "");

export function importSpec(b: Builder, node: Node): void {
  const { tree } = b;
  const specifier = tree.text(tree.field(node, "path")).slice(1, -1);
  const alias = tree.text(tree.field(node, "name")) || null;
  const module = E.module(specifier, b.root);
  const name = alias === "." ? WILDCARD : (alias ?? likelyName(specifier));
  b.import(node, name === WILDCARD ? { specifier, module, name } : { specifier, module, alias });
  const decl = b.declare("import", name, { value: module, owner: b.root });
  if (!alias) addMember(b.root, decl, PLAIN_IMPORTS);
}

function testRoleOf(b: Builder, name: string): TestRole | undefined {
  if (!/_test\.go$/i.test(b.outline.path)) return undefined;
  return name === "TestMain" ? "hook" : /^(Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u.test(name) ? "case" : undefined;
}

const SUITE_HOOK = /^(Set[uU]p|TearDown)(Suite|Test|SubTest)$|^(Before|After)Test$/;

/** testify and gocheck run the methods of a suite by their names. One that returns something belongs to a double. */
function suiteRoleOf(b: Builder, name: string, method: Node): TestRole | undefined {
  if (!/_test\.go$/i.test(b.outline.path) || b.tree.field(method, "result") !== undefined) return undefined;
  if (SUITE_HOOK.test(name)) return "hook";
  return name.startsWith("Test") && /^\((\w+ \*(\w+\.)?C)?\)$/.test(b.tree.text(b.tree.field(method, "parameters")))
    ? "case"
    : undefined;
}

/** A body has the scope of the parameters, so `:=` assigns to a parameter or a named result and keeps its type. */
export function functionParts(b: Builder, fn: Decl, node: Node): void {
  typeParameters(b, fn, node);
  signature(b, fn, node);
  b.within(fn, () => readAll(b, b.tree.field(node, "body"), expression));
}

export function functionDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const name = tree.field(node, "name");
  if (name === undefined) return;
  const options = described(b, name, node, b.root);
  options.testRole = testRoleOf(b, tree.text(name));
  options.testFramework = options.testRole && "go";
  const fn = b.symbol("function", name, node, options);
  for (let above = tree.previous(node); tree.type(above) === "comment"; above = tree.previous(above!)) {
    if (tree.text(above).trim() === `//export ${fn.name}`) b.publish(cAbiKey(fn.name), fn);
  }
  functionParts(b, fn, node);
}

/** A method is the one member of an impl, which holds the type parameters that its receiver names. */
export function methodDeclaration(b: Builder, node: Node): void {
  const { tree } = b;
  const [name, receiver] = [tree.field(node, "name"), tree.first(tree.field(node, "receiver"))];
  const typeNode = tree.field(receiver, "type");
  if (name === undefined || typeNode === undefined) return;
  const impl = b.declare("impl", tree.text(lastName(b, typeNode)), { owner: b.root, unnamed: true });
  const generic = tree.type(typeNode) === "pointer_type" ? tree.first(typeNode) : typeNode;
  for (const parameter of tree.children(tree.field(generic, "type_arguments")))
    b.typeParameter(tree.text(parameter), { owner: impl });
  // Such a parameter has the bounds of the type's own parameter at its position.
  for (const [position, parameter] of impl.typeParams.entries())
    parameter.bases = [op({ name: "bound", type: b.lookUp(impl.name), position })];

  const options = described(b, name, node, impl);
  options.testRole = suiteRoleOf(b, tree.text(name), node);
  options.testFramework = options.testRole && "go";
  const method = b.symbol("method", name, node, options);
  impl.type = b.within(method, () => typeExpr(b, typeNode));
  b.local(tree.text(tree.field(receiver, "name")), { owner: method, type: impl.type });
  b.publish(methodKey(impl, method.name), method);
  b.publish(methodKey(impl, WILDCARD), method);
  functionParts(b, method, node);
}

/** The symbol for a name in a specification. A lone specification begins, and is documented, at its keyword. */
function specSymbol(b: Builder, kind: SymbolKind, name: Node, spec: Node, head: string): Decl {
  const parent = b.tree.parent(spec)!;
  const outer = b.tree.has(parent, "(") ? spec : parent;
  return b.symbol(kind, name, spec, { ...described(b, name, outer, b.scope), outer, signature: headLine(head) });
}

export function typeSpec(b: Builder, node: Node): void {
  const { tree } = b;
  const [name, definition] = [tree.field(node, "name"), tree.field(node, "type")];
  if (name === undefined || definition === undefined) return;
  const form = tree.type(node) === "type_alias" ? "" : tree.type(definition);
  const kind = form === "struct_type" ? "struct" : form === "interface_type" ? "interface" : "type";
  const head = kind === "type" ? tree.text(node) : tree.source.slice(tree.start(node), tree.start(definition)) + kind;
  const type = specSymbol(b, kind, name, node, `type ${head}`);
  typeParameters(b, type, node);

  if (kind !== "type") members(b, type, definition);
  else if (form === "") type.type = b.within(type, () => typeExpr(b, definition));
  else type.values = [E.instance(b.within(type, () => typeExpr(b, definition)))];
  if (form === "") signatureShape.set(type, writtenShape(b, definition));

  if (kind !== "interface") return;
  const requirement =
    [...(type.members?.keys() ?? [])].sort().at(-1) ??
    E.nameOf(type.bases.find((base) => base.kind === "name") ?? type.bases[0]);
  if (requirement) b.publish(requirementKey(requirement), type);
}

const MOST_VALUE_CHARACTERS = 120;

/** What a specification gives to its names. */
interface Initialiser {
  readonly type: Expr | undefined;
  readonly values: readonly Expr[];
}

function initialiser(b: Builder, spec: Node, count: number): Initialiser {
  const typeNode = b.tree.field(spec, "type");
  const type = typeNode === undefined ? undefined : typeExpr(b, typeNode);
  return { type, values: valuesFor(b, b.tree.field(spec, "value"), count) };
}

/** `repeated` counts if the specification has no values of its own. */
export function valueSpec(b: Builder, node: Node, repeated?: Initialiser): Initialiser {
  const { tree } = b;
  const isConstant = tree.type(node) === "const_spec";
  const names = tree.fields(node, "name");
  const head = `${isConstant ? "const" : "var"} ${tree.text(node).slice(0, MOST_VALUE_CHARACTERS).split("\n")[0]}`;
  const symbols = names.map((name) =>
    b.scope === b.root && tree.text(name) !== "_"
      ? specSymbol(b, isConstant ? "constant" : "variable", name, node, head)
      : undefined,
  );
  const given =
    repeated && tree.field(node, "value") === undefined
      ? repeated
      : b.crediting(symbols[0] ?? b.scope, () => initialiser(b, node, names.length));
  names.forEach((name, i) => {
    const decl = symbols[i] ?? (b.scope === b.root ? undefined : b.local(tree.text(name)));
    if (!decl) return keepAsserted(b, given.type, given.values[i]);
    decl.type = given.type;
    b.assign(decl, given.values[i] ?? E.UNKNOWN);
    if (!symbols[i]) variablesOf(b).declare(decl, node, tree.has(node, "=") ? given.values[i] : undefined);
  });
  return given;
}

/** A constant without a value repeats the type and the value of the one before it, as after `iota`. */
export function constants(b: Builder, node: Node): void {
  let previous: Initialiser | undefined;
  for (const spec of b.tree.children(node)) {
    if (b.tree.type(spec) === "const_spec") previous = valueSpec(b, spec, previous);
    else expression(b, spec);
  }
}
