/** `use`, `require` and `include`. */
import { posix } from "node:path";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { HOLE, Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTANTS, FUNCTIONS, PROJECT_FOLDER, SOME_FOLDER, globalKey, op, simpleName } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import type { Walk } from "./walk.ts";

export function useDeclaration(w: Walk, node: Node): void {
  const { b, tree } = w;
  const group = tree.field(node, "body");
  const prefix = group === undefined ? "" : `${tree.text(tree.child(node, "namespace_name"))}\\`;
  const clauses = tree.children(group ?? node);
  const shared = tree.field(node, "type") ?? (group === undefined ? tree.field(clauses[0], "type") : undefined);
  for (const clause of clauses) {
    const whole = (prefix + tree.text(tree.first(clause))).replace(/^\\|\s/g, "");
    const word = tree.text(tree.field(clause, "type") ?? shared).toLowerCase();
    const space = word === "function" ? FUNCTIONS : word === "const" ? CONSTANTS : Space.Type;
    const name = simpleName(whole);
    const alias = tree.text(tree.field(clause, "alias")) || name;
    w.aliases.set(globalKey(alias, space), whole);
    const named = E.name(whole, space, b.root);
    const target = space === Space.Type ? op({ name: "imported", type: named }) : named;
    b.import(clause, { specifier: whole.slice(0, -name.length - 1) || name, module: target, name, alias, target });
  }
}

/** A path as the specifier of an import. One from `__DIR__` starts with a dot. */
export function specifierOf(from: string, path: string): string | undefined {
  if (path.startsWith(PROJECT_FOLDER) && !path.includes(HOLE))
    return posix.relative(`/${folderOf(from)}`, `/${path.slice(1)}`).replace(/^(?!\.\.\/)/, "./");
  const rest = path.slice(path.lastIndexOf(HOLE) + 1);
  if (rest === path) return path || undefined;
  return path.lastIndexOf(HOLE) === 0 && /^\/?\w.*\./.test(rest)
    ? `${SOME_FOLDER}/${rest.replace(/^\//, "")}`
    : undefined;
}

export function inclusion(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const path = expression(w, tree.first(node));
  const specifier = path.kind === "text" ? specifierOf(b.outline.path, path.text) : undefined;
  w.seen.includes = true;
  if (specifier) b.import(node, { specifier, module: E.module(specifier, b.root), isDeferred: b.scope !== b.root });
  // Frameworks learn from this call where a file of routes is loaded.
  return path === E.UNKNOWN
    ? path
    : b.call(b.refer("value", E.name("require", FUNCTIONS, b.scope), "require", tree.start(node)), [path], node);
}
