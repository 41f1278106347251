/**
 * Calls that find a class or a function by its name in a string, as plug-in systems and Django do:
 * `import_string("shop.cart.Cart")`, `get_class("shop.cart", "Cart")`, `get_classes("cart", ["A", "B"])`, and
 * `get_model("shop", "Cart")` for the `models` of an application. The strings are the evidence: they must name a module
 * of the project and one of its members. The function's own name only tells that they are meant so.
 */
import * as E from "../../facts/expr.ts";
import type { Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import { literalKey } from "./containers.ts";
import type { Walk } from "./walk.ts";

const LOADER =
  /^_?(get|load|import|resolve|locate|find)_(\w+_)?(class(es)?|models?|string|object|attribute|symbol|callable)$/;

export const loadedBy = (w: Walk, callee: Expr, list: Node | undefined): Expr | undefined =>
  LOADER.test(E.nameOf(callee)) ? loadedByName(w, E.nameOf(callee), list) : undefined;

function loadedByName(w: Walk, name: string, list: Node | undefined): Expr | undefined {
  const { b, tree } = w;
  const [first, second] = tree.children(list);
  const [path, member] = [literalKey(w, first), literalKey(w, second)];
  if (typeof path !== "string") return undefined;
  const loaded = (module: string, member: string): Expr =>
    op({ name: "loaded", module: name.includes("model") ? `${module}.models` : module, member, from: b.root });
  if (typeof member === "string") return loaded(path, member);
  if (/^(list|tuple)$/.test(tree.type(second)))
    return E.tuple(tree.children(second).map((each) => loaded(path, String(literalKey(w, each)))));
  const [, module, last] = /^(.+)[.:](\w+)$/.exec(path) ?? [];
  return module && last ? loaded(module, last) : undefined;
}
