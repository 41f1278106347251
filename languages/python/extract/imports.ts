/** `import` and `from … import`. */
import * as E from "../../facts/expr.ts";
import { baseNameOf } from "../../facts/keys.ts";
import { Flag, Space, WILDCARD, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { exportedNames } from "../vocabulary.ts";
import { timingOf } from "./running.ts";
import type { Walk } from "./walk.ts";

const dotted = ({ tree }: Walk, node: Node | undefined): string => tree.text(node).replace(/[\s\\]/g, "");

function bindImport(w: Walk, name: string, value: Expr): void {
  const { b } = w;
  const decl = b.declare("import", name, { value, flags: Flag.Hoisted });
  if (b.scope.kind === "class") b.locals.declare(b.scope, decl, name);
}

export function importModules(w: Walk, node: Node): void {
  const { b, tree } = w;
  for (const item of tree.children(node)) {
    const specifier = dotted(w, tree.field(item, "name") ?? item);
    const alias = tree.text(tree.field(item, "alias")) || null;
    const module = E.module(specifier, b.root);
    b.import(item, { specifier, module, alias, ...timingOf(w, node) });
    const top = specifier.split(".")[0]!;
    bindImport(w, alias ?? top, alias ? module : E.module(top, b.root));
  }
}

/** pytest imports each module that `pytest_plugins` lists. */
export function importPlugins({ b, tree }: Walk, variable: Decl, list: Node | undefined): void {
  for (let node = list ?? Infinity; list !== undefined && node < tree.after(list); node++) {
    const specifier = tree.type(node) === "string_content" ? tree.text(node) : "";
    if (!/^\w+(\.\w+)*$/.test(specifier)) continue;
    b.import(node, { specifier, module: E.module(specifier, b.root) });
    exportedNames.set(variable, [...(exportedNames.of(variable) ?? []), specifier]);
  }
}

export function importNames(w: Walk, node: Node): void {
  const { b, tree } = w;
  const specifier = dotted(w, tree.field(node, "module_name"));
  const module = E.module(specifier, b.root);
  const timing = timingOf(w, node);
  const offersImports = b.scope === b.root && baseNameOf(b.outline.path).startsWith("__init__.");
  const wildcard = tree.child(node, "wildcard_import");
  if (wildcard !== undefined) {
    b.import(wildcard, { specifier, module, name: WILDCARD, isReexport: offersImports, ...timing });
    b.declare("import", WILDCARD, { value: module });
    // A later import replaces the names of an earlier one.
    const wildcards = b.scope.members!.get(WILDCARD)!;
    wildcards.unshift(wildcards.pop()!);
  }
  for (const item of tree.fields(node, "name")) {
    const name = dotted(w, tree.field(item, "name") ?? item);
    const alias = tree.text(tree.field(item, "alias")) || null;
    const target = E.member(module, name, Space.Value);
    const isReexport = w.all
      ? w.all.has(alias ?? name)
      : alias === name || (offersImports && !(alias ?? name).startsWith("_"));
    b.import(item, { specifier, module, name, alias, target, isReexport, ...timing });
    bindImport(w, alias ?? name, target);
  }
}
