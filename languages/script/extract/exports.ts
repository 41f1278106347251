/** What a file exports, and what it makes global. */
import type { SymbolOptions } from "../../facts/builder.ts";
import { Flag, Space, addMember, has, isModule, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { AMBIENT, MODULE, NAMED_EXPORTS, STAR_EXPORT, WHOLE_EXPORT } from "../vocabulary.ts";
import { ambientKey, exportName, isDeclarationFile, scriptKey } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { define, isDefinition } from "./functions.ts";
import { EVERYTHING, importRow, sourceAt, specifiers } from "./imports.ts";
import { statement } from "./statements.ts";
import { longValue } from "./variables.ts";
import { docOf, isName, keyOf, outerOf, unwrap, type Walk } from "./walk.ts";

/** A `.d.ts` file and a declared namespace export all that they hold. */
const isExported = ({ b, tree, isAmbient }: Walk, outer: Node): boolean =>
  tree.type(outer) === "export_statement" ||
  (b.scope === b.root ? isDeclarationFile(b.outline.path) : isAmbient && isModule(b.scope));

export const declaredFlags = (w: Walk, outer: Node): number =>
  Flag.Hoisted | (isExported(w, outer) ? Flag.Exported : 0);

/**
 * The options of a declaration's symbol, with what its surroundings say about it. Callers add to them in place: V8
 * gives each copy that is made by a spread a shape of its own, which is slow to make and to read.
 */
export function declaration(w: Walk, node: Node, flags: number, spaces: number, body?: Node): SymbolOptions {
  const outer = outerOf(w.tree, node);
  return { outer, doc: docOf(w, outer), flags: flags | declaredFlags(w, outer), spaces, body };
}

function addExport({ b }: Walk, name: string, decl: Decl): void {
  if (name !== WHOLE_EXPORT) b.scope.flags |= NAMED_EXPORTS;
  addMember(name === WHOLE_EXPORT && b.scope.kind !== "namespace" ? b.root : b.scope, decl, name);
}

/** Exports a declaration, if the statement that declares it says so. A namespace's members need no such entry. */
export function exportDeclared(w: Walk, decl: Decl, node: Node): void {
  const outer = outerOf(w.tree, node);
  if (outer !== node && w.tree.has(outer, "default")) addExport(w, exportName("default"), decl);
  else if (w.b.scope === w.b.root && isExported(w, outer)) addExport(w, exportName(decl.name), decl);
}

/** Lets an exported name stand for its type and namespace too, and marks what it names as exported. */
export function markExported(w: Walk, value: Expr): void {
  if (isName(value)) value.spaces = Space.Any;
  if (value.kind === "name") w.exportedNames.push(value);
  if (value.kind !== "decl" || value.decl.kind !== "object") return;
  for (const members of value.decl.members?.values() ?? []) {
    const [held] = members[0]!.values;
    if (members[0]!.kind === "import" && held?.kind === "name") w.exportedNames.push(held);
  }
}

/** Exports a value that has no declaration of its own. */
export function exportValue(w: Walk, name: string, value: Expr): void {
  markExported(w, value);
  addExport(w, name, w.b.declare("import", "", { value }));
}

function exportDefault(w: Walk, node: Node, value: Node): void {
  const { b, tree } = w;
  const name = tree.has(node, "=") ? WHOLE_EXPORT : exportName("default");
  const literal = unwrap(tree, value);
  if (/^(identifier|member_expression)$/.test(tree.type(literal))) return exportValue(w, name, expression(w, literal));
  const ownName = tree.field(literal, "name");
  const nameNode = ownName ?? tree.child(node, "default") ?? value;
  const options = { name: tree.text(ownName) || "default", unnamed: true, flags: Flag.Exported, doc: docOf(w, node) };
  if (isDefinition(w, value))
    return addExport(w, name, define(w, value, { kind: "function", nameNode, node }, options));
  const decl = b.symbol("constant", nameNode, node, { ...options, spaces: Space.Value, body: longValue(w, value) });
  b.assign(
    decl,
    b.within(decl, () => expression(w, value)),
  );
  addExport(w, name, decl);
}

export function exportStatement(w: Walk, node: Node): void {
  const { b, tree } = w;
  b.scope.flags |= MODULE;
  const declared = tree.field(node, "declaration");
  const value = tree.has(node, "=") ? tree.first(node) : tree.field(node, "value");
  if (declared !== undefined) return statement(w, declared);
  if (value !== undefined) return exportDefault(w, node, value);

  const source = sourceAt(w, tree.field(node, "source"));
  const reexport = (at: Node, name: string, alias: string): void =>
    addExport(w, exportName(alias), b.declare("import", "", { value: importRow(w, at, source!, name, alias, true) }));
  for (const [name, alias] of specifiers(w, tree.child(node, "export_clause"))) {
    if (source) reexport(name, keyOf(tree, name), keyOf(tree, alias));
    else exportValue(w, exportName(keyOf(tree, alias)), b.name(name));
  }
  if (!source) return;
  const alias = tree.child(node, "namespace_export");
  if (alias !== undefined) reexport(alias, EVERYTHING, keyOf(tree, tree.tokens(alias).at(-1) ?? alias));
  else if (tree.has(node, "*")) {
    importRow(w, node, source, EVERYTHING, null, true);
    addExport(w, STAR_EXPORT, b.declare("import", "", { value: source.module }));
  }
}

/** Makes the members of a scope visible to every file. */
export function publishGlobals({ b }: Walk, scope: Decl, isAmbient: boolean): void {
  for (const [name, members] of scope.members ?? []) {
    for (const decl of members.filter((each) => each.name === name && b.symbols.has(each))) {
      decl.flags |= Flag.Exported | (isAmbient ? AMBIENT : 0);
      b.publish(isAmbient ? ambientKey(name) : scriptKey(name), decl);
    }
  }
}

export function finishExports(w: Walk): void {
  const { root, outline } = w.b;
  for (const { name, local, use } of w.exportedNames) {
    const decls = root.members?.get(name) ?? [];
    for (const decl of decls) decl.flags |= Flag.Exported;
    // To export a name is to hand it on, as an import does, and no use of its value.
    if (use && !local && decls.length > 0) use.kind = "import";
  }
  const isScript = !has(root, MODULE | Flag.Test) && !outline.isPrelude && !/\.[cm][jt]s$/i.test(outline.path);
  if (isScript) publishGlobals(w, root, isDeclarationFile(outline.path));
}
