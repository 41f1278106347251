/** Files, namespaces, `using` directives and types. */
import { bisect } from "../../../schema/bisect.ts";
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, WILDCARD, addMember, has, isModule, newDecl, type Decl } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { Truth, type Stretch } from "../source/directives.ts";
import * as V from "../vocabulary.ts";
import { construction } from "./calls.ts";
import { expression } from "./expressions.ts";
import { attribute, attributesOf, headOf, modifiersOf, parameters } from "./heads.ts";
import { member } from "./members.ts";
import { arrayOf, identifier, isName, lastWritten, typeExpr, typeParameters, use } from "./types.ts";

export function extract(b: Builder, stretches: readonly Stretch[]): void {
  contents(b, ROOT);
  b.scope = b.root;
  const drafts = stretches.length > 0 ? [...b.symbols.values()].sort((x, y) => x.nameAt - y.nameAt) : [];
  for (const { start, end, truth, condition } of stretches) {
    for (
      let i = bisect(drafts.length, (at) => drafts[at]!.nameAt < start);
      i < drafts.length && drafts[i]!.nameAt < end;
      i++
    ) {
      drafts[i]!.feature = condition;
      drafts[i]!.decl.flags |= truth === Truth.Never ? V.NEVER_BUILT | V.UNLIKELY : truth < 0 ? V.UNLIKELY : 0;
    }
  }
}

/** Reads what stands in a file, a namespace or a type. */
export function contents(b: Builder, list: Node | undefined): void {
  const { tree } = b;
  /** The statements at the top of a program share one scope, which its types do not see. */
  let program: Decl | undefined;
  for (const node of tree.children(list)) {
    const type = tree.type(node);
    if (type === "global_statement") b.within((program ??= programScope(b)), () => expression(b, tree.first(node)));
    else if (!declaration(b, node, type)) b.block(() => expression(b, node));
  }
}

function programScope(b: Builder): Decl {
  const scope = newDecl("block", "", b.outline, b.scope);
  b.within(scope, () => b.local("args", { type: arrayOf(b, E.builtin("String"), undefined) }));
  return scope;
}

/** Reads a node, if it declares anything that is no local. */
export function declaration(b: Builder, node: Node, type: string): boolean {
  const { tree } = b;
  const kind = TYPE_KINDS.get(type);
  if (kind) typeDeclaration(b, node, tree.has(node, "struct") ? "struct" : kind);
  else if (type === "using_directive") using(b, node);
  else if (type === "file_scoped_namespace_declaration") b.scope = namespace(b, node);
  else if (type === "namespace_declaration") b.within(namespace(b, node), () => contents(b, tree.field(node, "body")));
  else if (type === "global_attribute") for (const each of tree.children(node)) assemblyAttribute(b, each);
  else if (type === "ERROR" || type === "declaration_list") contents(b, node);
  else return member(b, node, type);
  return true;
}

function namespace(b: Builder, node: Node): Decl {
  const name = V.dotted(V.namespaceOf(b.scope), b.tree.text(b.tree.field(node, "name")).replace(/[\s@]/g, ""));
  if (V.namespaceName.of(b.root) === "") V.namespaceName.set(b.root, name);
  const publish = (key: string): void => void (b.outline.published.has(key) || b.publish(key, b.root));
  publish(V.namespaceKey(name));
  for (const { index } of `${name}.`.matchAll(/\./g)) publish(V.prefixKey(name.slice(0, index)));
  return b.declare("namespace", name, { unnamed: true });
}

function using(b: Builder, node: Node): void {
  const { tree, scope } = b;
  const [named, target] = [tree.field(node, "name"), tree.children(node).at(-1)];
  if (target === undefined || !isModule(scope)) return;
  const specifier = tree.text(target).replace(/^global::|[\s@]/g, "");
  const alias = named === undefined || named === target ? undefined : identifier(b, named);
  const bare = newDecl("namespace", scope.name, b.outline, scope);
  bare.flags = V.BARE;
  const module = b.within(bare, () => {
    if (!alias && !tree.has(node, "static")) return undefined;
    return isName(tree.type(target))
      ? use(b, lastWritten(b, target), Space.Type | Space.Namespace)
      : typeExpr(b, target);
  });
  const decl = b.declare("import", alias ?? WILDCARD, { value: module, spaces: Space.Type | Space.Namespace });
  if (!module) V.namespaceName.set(decl, specifier);
  if (tree.has(node, "global")) b.publish(V.GLOBAL_USINGS_KEY, decl);
  // A `using` only shortens names: it loads nothing, so a ring of them is no cycle.
  b.import(node, {
    ...{ specifier, name: alias ? null : WILDCARD, alias: alias ?? null, isTypeOnly: true },
    module: module ?? V.op({ name: "namespace", text: specifier, scope }),
  });
}

function assemblyAttribute(b: Builder, node: Node): void {
  if (V.attributeName(attribute(b, node)) !== "InternalsVisibleTo") return;
  const friend = /\(\s*@?"([\w.-]+)[,"]/.exec(b.tree.text(node))?.[1] ?? WILDCARD;
  b.publish(V.FRIENDS_KEY, b.declare("import", friend, { unnamed: true }));
}

const TYPE_KINDS = new Map<string, SymbolKind>([
  ["class_declaration", "class"],
  ["record_declaration", "class"],
  ["struct_declaration", "struct"],
  ["interface_declaration", "interface"],
  ["enum_declaration", "enum"],
  ["delegate_declaration", "type"],
]);

function typeDeclaration(b: Builder, node: Node, kind: SymbolKind): void {
  const { tree } = b;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (name === undefined) return;
  const head = headOf(b, node, body, Space.Type);
  const flags =
    head.flags | Flag.Lexical | (tree.has(node, "ref") || modifiersOf(b, node).includes("ref") ? V.STACK_ONLY : 0);
  const type = b.symbol(kind, name, node, { ...head, name: identifier(b, name), flags, unnamed: true });
  typeParameters(b, type, node);
  const key = V.withArity(type.name, type.typeParams.length);
  addMember(b.scope, type, key);
  if (isModule(b.scope) && !b.outline.isPrelude) b.publish(V.typeKey(key), type);
  if (has(type, V.PARTIAL)) b.publish(V.partsKey(type), type);
  // An attribute may name a constant of the type that it stands on.
  type.decorators = b.within(type, () => attributesOf(b, node));
  if (kind === "type") return b.within(type, () => delegateSignature(b, node));

  const list = tree.child(node, "parameter_list");
  const primary = list === undefined ? undefined : b.declare("constructor", V.CONSTRUCTOR, { owner: type });
  const given = b.within(type, () => (primary ? b.within(primary, () => parameters(b, list)) : []));
  bases(b, type, tree.child(node, "base_list"), primary);
  b.within(type, () => {
    contents(b, body);
    // The body can read a primary constructor's parameters. Those of a record are its properties.
    for (const { decl, name: at, node: whole } of given) {
      if (type.members?.has(decl.name)) continue;
      const options = { name: decl.name, type: decl.type, spaces: Space.Value, flags: Flag.Exported };
      if (tree.type(node) !== "record_declaration") b.declare("field", decl.name, { ...options, flags: Flag.Private });
      else
        b.symbol("field", at, whole, { ...options, signature: headLine(tree.text(whole).replace(/^\[.*\]\s+/s, "")) });
    }
  });
}

function delegateSignature(b: Builder, node: Node): void {
  const invoke = b.declare("method", V.INVOKE, { spaces: Space.Value });
  invoke.context = E.decl(b.scope);
  invoke.type = typeExpr(b, b.tree.field(node, "type"));
  b.within(invoke, () => parameters(b, b.tree.field(node, "parameters")));
}

function bases(b: Builder, type: Decl, list: Node | undefined, primary: Decl | undefined): void {
  const { tree } = b;
  for (const item of type.kind === "enum" ? [] : tree.children(list)) {
    if (tree.type(item) === "argument_list") continue;
    const isWrapped = tree.type(item) === "primary_constructor_base_type";
    const [node, next] = isWrapped ? tree.children(item) : [item, tree.following(item)];
    const base = b.header(type, () => typeExpr(b, node));
    type.bases = [...type.bases, base];
    if (node === undefined || tree.type(next) !== "argument_list") continue;
    const last = tree.field(node, "name") ?? node;
    const name = tree.type(last) === "generic_name" ? tree.first(last)! : last;
    b.within(type, () => b.within(primary ?? type, () => construction(b, E.instance(base), name, next)));
  }
}
