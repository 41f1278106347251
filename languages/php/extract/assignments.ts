/** What an assignment does to variables, properties and the items of arrays. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, has, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { arrayOf, op, variableKey } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { heldIn, isAccess, keyOf, variableName } from "./places.ts";
import { constantKey, text } from "./strings.ts";
import type { Walk } from "./walk.ts";

function assignVariable(w: Walk, name: string, value: Expr): void {
  const { b } = w;
  w.variables.set(name, w.pinned?.get(name) ?? value);
  if (b.scope === b.root && value.kind === "call" && value.isConstruction && !has(b.root, Flag.Test))
    b.publish(variableKey(name), b.local(name, { value, unnamed: true }));
}

/** `[$a, 'key' => $b] = $whole`. */
function takeApart(w: Walk, list: Node, whole: Expr): void {
  const { tree } = w;
  let position = 0;
  let key: Node | undefined;
  for (const token of tree.tokens(list)) {
    if (tree.type(token) === ",") [position, key] = [position + 1, undefined];
    if (!tree.isSignificant(token)) continue;
    if (tree.type(tree.next(token)) === "=>") expression(w, (key = token));
    else assignTo(w, token, op({ name: "at", collection: whole, key: key ? constantKey(w, key) : `${position}` }));
  }
}

/** Notes what a variable or property holds from here on. `isPart` says that it also keeps what it held. */
function update(w: Walk, target: Node | undefined, value: Expr, isPart: boolean): void {
  const { tree, variables } = w;
  const type = tree.type(target);
  const key = keyOf(w, target);
  const [whole, part] = tree.children(target);
  if (type === "variable_name") {
    return assignVariable(w, key!, isPart ? E.union([value, heldIn(w, target!)]) : value);
  } else if (type === "subscript_expression") {
    if (key !== undefined && variables.get(key)) variables.set(key, value);
    if (E.isConstant(value)) return;
    const item = constantKey(w, part);
    const array =
      item === undefined ? E.instance(arrayOf(value)) : op({ name: "array", keys: [text(item)], values: [value] });
    return update(w, whole, array, true);
  }
  const isStatic = type === "scoped_property_access_expression";
  if (!isStatic && !isAccess(type)) return;
  const name = isStatic ? variableName(w, part) : tree.text(part);
  if (!E.isConstant(value)) {
    if (w.owner && /^(\$this|self|static)$/.test(tree.text(whole))) w.assigned.push([name, value]);
    else if (key !== undefined) w.stores.push({ target: E.member(heldIn(w, whole!), name, Space.Value), value });
  }
  if (key === undefined || isPart) return;
  variables.set(key, op({ name: "assigned", property: E.member(heldIn(w, whole!), name, Space.Value), value }));
}

export function assignTo(w: Walk, target: Node | undefined, value: Expr): void {
  const { tree } = w;
  const type = tree.type(target);
  if (type === "by_ref") return assignTo(w, tree.first(target), value);
  if (type === "list_literal") return takeApart(w, target!, value);
  expression(w, target);
  update(w, target, value, false);
}

export function assignment(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const target = tree.field(node, "left");
  const operator = tree.text(tree.field(node, "operator"));
  if (operator === "") {
    const written = b.passed(expression(w, tree.field(node, "right")));
    const isWhole = tree.type(tree.parent(node)) === "expression_statement";
    const value = (isWhole ? w.pinned?.get("") : undefined) ?? written;
    assignTo(w, target, value);
    return value;
  }
  const [before, added] = [expression(w, target), expression(w, tree.field(node, "right"))];
  if (operator !== "??=" && operator !== "+=") {
    update(w, target, E.UNKNOWN, false);
    return E.UNKNOWN;
  }
  update(w, target, added, true);
  return E.union([before, added]);
}
