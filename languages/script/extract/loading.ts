/** Whether an import runs when its file is loaded, later, or never. */
import { Space } from "../../facts/model.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { METADATA_SPACE } from "../vocabulary.ts";
import { isFunctionLiteral, type Walk } from "./walk.ts";

/** For a part of an `import` or `export` statement: whether it, or the statement, is marked with `type`. */
export function isTypeOnly({ b, tree, isAmbient }: Walk, part: Node): boolean {
  if (isAmbient) return true;
  for (let node: Node | undefined = part; node !== undefined; node = tree.parent(node)) {
    if (tree.has(node, "type") || tree.has(node, "typeof")) return true;
    // The grammar does not know `export type *`, so the tree lacks that word.
    if (tree.type(node).endsWith("_statement"))
      return /^export\s+type\b/.test(b.text.slice(tree.start(node), tree.start(node) + 20));
  }
  return false;
}

/** `(function () {})()` and `(function () {}).call(this)`, and the factory that a universal module hands to such a one. */
function runsAtOnce(tree: Tree, fn: Node): boolean {
  let node = fn;
  const wraps = (outer: Node | undefined): boolean =>
    tree.type(outer) === "parenthesized_expression" || /^(call|apply)$/.test(tree.text(tree.field(outer, "property")));
  while (wraps(tree.parent(node))) node = tree.parent(node)!;
  const parent = tree.parent(node)!;
  if (tree.type(parent) !== "arguments") return tree.field(parent, "function") === node;
  const callee = tree.field(tree.parent(parent), "function");
  return isFunctionLiteral(tree.type(tree.type(callee) === "parenthesized_expression" ? tree.first(callee) : callee));
}

/** Whether an expression waits for a function to be called, or for a class to get an instance. */
export function isDeferred({ tree }: Walk, expression: Node): boolean {
  for (let node = tree.parent(expression); node !== undefined; node = tree.parent(node)) {
    const type = tree.type(node);
    if (isFunctionLiteral(type) ? !runsAtOnce(tree, node) : /function_declaration$|^method_definition$/.test(type))
      return true;
    if (type.endsWith("field_definition") && !tree.has(node, "static")) return true;
  }
  return false;
}

/** The parts of a file that the compiler leaves out, and so all the names in them. */
const ERASED = new Set([
  ...["import_statement", "interface_declaration", "type_alias_declaration", "ambient_declaration"],
  ...["type_annotation", "type_arguments", "type_parameters", "type_query", "nested_type_identifier"],
  ...["implements_clause", "function_type", "function_signature", "method_signature", "abstract_method_signature"],
]);

/** Whether an annotation is of a decorated member, or of a constructor's parameter in a class with decorators. */
function isInMetadata(tree: Tree, annotation: Node): boolean {
  const isDecorated = (node: Node | undefined): boolean =>
    node !== undefined && (tree.has(node, "decorator") || tree.type(tree.previous(node)) === "decorator");
  const holder = tree.parent(annotation)!;
  if (isDecorated(holder)) return true;
  if (!tree.type(holder).endsWith("_parameter")) return false;
  const method = tree.parent(tree.parent(holder)!)!;
  const type = tree.text(tree.field(method, "name")) === "constructor" ? tree.parent(tree.parent(method)!) : undefined;
  return (
    isDecorated(method) ||
    tree.children(tree.parent(holder)).some(isDecorated) ||
    (type !== undefined && (isDecorated(type) || isDecorated(tree.parent(type))))
  );
}

/** A local that hides an import counts as a use of it, which at worst keeps a cycle that is none. */
export function usedNames(tree: Tree): Map<string, number> {
  const names = new Map<string, number>();
  const add = (name: string, space: number): unknown => names.set(name, (names.get(name) ?? 0) | space);
  const mayHaveMetadata = /^[^\S\n]*@\w/m.test(tree.source);
  for (let node = ROOT, end = tree.after(ROOT); node < end;) {
    const type = tree.type(node);
    if (type === "identifier" || type === "shorthand_property_identifier") add(tree.text(node), Space.Value);
    else if (type === "jsx_opening_element" || type === "jsx_self_closing_element")
      for (const factory of ["React", "h"]) add(factory, Space.Value);
    else if (type === "type_annotation" && mayHaveMetadata && isInMetadata(tree, node))
      add(/[\w$]+/.exec(tree.text(node))?.[0] ?? "", METADATA_SPACE);
    const isExport = type === "export_specifier";
    const statement = isExport ? tree.parent(tree.parent(node)!) : undefined;
    if (isExport && !tree.has(node, "type") && !tree.has(statement, "type") && !tree.has(statement, "from"))
      add(tree.text(tree.field(node, "name")), Space.Value);
    node = isExport || ERASED.has(type) ? tree.after(node) : node + 1;
  }
  return names;
}

/** The spaces in which the compiled file still uses an imported name. JavaScript keeps every import. */
export const usedIn = (w: Walk, name: string): number =>
  w.isJavaScript ? Space.Any : ((w.usedNames ??= usedNames(w.tree)).get(name) ?? 0);
