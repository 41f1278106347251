/** `use`, `extern crate` and `mod name;`: each is a row of `imports` and declares an `import`. */
import type { ImportOptions } from "../../facts/builder.ts";
import { Flag, Space, WILDCARD, addMember, has, type Decl } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { conditionFlags, enter, headOf, valuesOf, type Head } from "./attributes.ts";
import {
  MODULE_FILE,
  RENAMED,
  RESTRICTED,
  UPWARD_MODULES,
  implKey,
  moduleFiles,
  moduleKey,
  op,
  pathAttribute,
  usedPath,
} from "../vocabulary.ts";
import { nameOf, type Walk } from "./walk.ts";

function declareImport(w: Walk, head: Head, name: string, path: string, spaces: number, flags: number = 0): Decl {
  const decl = w.b.declare("import", name, { flags: head.flags | flags, spaces, unnamed: true });
  (flags & MODULE_FILE ? pathAttribute : usedPath).set(decl, path);
  decl.values = [op({ name: "import", alias: decl })];
  return enter(w, decl, head);
}

type Written = Pick<ImportOptions, "specifier" | "name" | "alias">;

/** Records a row of `imports`. */
function record(w: Walk, head: Head, node: Node, decl: Decl, written: Written): void {
  const imported = decl.values[0]!;
  const isMember = typeof written.name === "string" && written.name !== WILDCARD;
  w.b.import(node, {
    ...written,
    isReexport: has(decl, Flag.Exported | RESTRICTED),
    feature: head.features.join() || null,
    module: isMember ? op({ name: "import source", alias: decl }) : imported,
    target: isMember ? imported : undefined,
  });
}

function importPath(w: Walk, head: Head, node: Node, written: string, alias: string | null = null): void {
  const { b } = w;
  const isModuleItself = written.endsWith("::self");
  const path = isModuleItself ? written.slice(0, -"::self".length) : written;
  const at = path.lastIndexOf("::");
  const from = at < 0 ? "" : path.slice(0, at);
  const name = at < 0 ? path : path.slice(at + 2);
  const spaces = isModuleItself ? Space.Type : Space.Any;
  const decl = declareImport(w, head, alias ?? name, name === WILDCARD ? from : path, spaces);
  if (alias && alias !== RENAMED) {
    addMember(b.scope, decl, RENAMED);
    b.publish(implKey(name), decl);
  }
  record(w, head, node, decl, { specifier: from || name, name: from ? name : null, alias });
}

const pathText = (tree: Tree, path: Node | undefined): string => tree.text(path).replace(/\s|r#/g, "");

/** `prefix` is empty, or ends with `::`. */
function useTree(w: Walk, head: Head, node: Node | undefined, prefix: string): void {
  if (node === undefined) return;
  const { tree } = w;
  const below = (path: Node | undefined): string =>
    path === undefined ? prefix : `${prefix}${pathText(tree, path)}::`;
  switch (tree.type(node)) {
    case "use_list":
      for (const child of tree.children(node)) useTree(w, head, child, prefix);
      return;
    case "scoped_use_list":
      return useTree(w, head, tree.field(node, "list"), below(tree.field(node, "path")));
    case "use_as_clause": {
      const alias = nameOf(tree, tree.field(node, "alias"));
      return importPath(w, head, node, prefix + pathText(tree, tree.field(node, "path")), alias);
    }
    case "use_wildcard":
      return importPath(w, head, node, below(tree.first(node)) + WILDCARD);
    case "ERROR":
      return;
    default:
      return importPath(w, head, node, prefix + pathText(tree, node));
  }
}

export function useDeclaration(w: Walk, node: Node): void {
  useTree(w, headOf(w, node), w.tree.field(node, "argument"), "");
}

export function externCrate(w: Walk, node: Node): void {
  const { tree } = w;
  const [name, alias] = [nameOf(tree, tree.field(node, "name")), nameOf(tree, tree.field(node, "alias"))];
  const head = headOf(w, node);
  const path = name === "self" ? "crate" : `::${name}`;
  const decl = declareImport(w, head, alias || name, path, Space.Type);
  if (head.attributes.some((attribute) => attribute.startsWith("macro_use")))
    declareImport(w, head, WILDCARD, path, Space.Macro);
  record(w, head, node, decl, { specifier: name, alias: alias || null });
}

/** With `cfg_attr`, one declaration may stand for several files. */
export function moduleFile(w: Walk, node: Node, head: Head): void {
  const { b, tree } = w;
  const name = nameOf(tree, tree.field(node, "name"));
  const paths = valuesOf(head, "path");
  const predicates = paths.map((path) => path.predicate);
  const otherwise = { value: "", predicate: paths.length > 0 ? `not(any(${predicates.join()}))` : "" };
  const choices = predicates.includes("") ? paths : [...paths, otherwise];
  for (const choice of choices) {
    const flags = MODULE_FILE | conditionFlags(choice.predicate);
    const decl = declareImport(w, head, name, choice.value.replaceAll(/\\+/g, "/"), Space.Type, flags);
    for (const key of new Set(moduleFiles(decl, false).map(moduleKey))) b.publish(key, decl);
    if (pathAttribute.of(decl).includes("../")) b.publish(UPWARD_MODULES, decl);
    if (choice !== otherwise || paths.length === 0) record(w, head, node, decl, { specifier: name });
  }
}

/** `#[project = Name]` of pin-project makes a type with the same variants and fields, which another name can stand for. */
export function projections(w: Walk, type: Decl, head: Head): void {
  for (const [, name] of head.attributes.join().matchAll(/\bproject(?:_ref|_replace)? ?= ?(\w+)/g))
    w.b.within(type.parent!, () => declareImport(w, head, name!, type.name, type.spaces));
}
