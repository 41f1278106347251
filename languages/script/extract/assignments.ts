/** Assignments to variables and to `module.exports`. */
import * as E from "../../facts/expr.ts";
import { Flag, addMember, enclosing, has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { MODULE, UNINITIALISED, WHOLE_EXPORT } from "../vocabulary.ts";
import { exportValue } from "./exports.ts";
import { expression } from "./expressions.ts";
import { define, isDefinition } from "./functions.ts";
import { commentType } from "./jsdoc.ts";
import { memberAssignment } from "./member-assignments.ts";
import { declareStandIn, standInFor, widen } from "./narrowing.ts";
import { isModuleExports } from "./places.ts";
import { bindPattern, initialise } from "./variables.ts";
import { declaredAs, docOf, expect, outerOf, unwrap, visibleAs, type Walk } from "./walk.ts";

export function assignment(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const left = unwrap(tree, tree.field(node, "left"));
  const right = tree.field(node, "right");
  const operator = tree.type(tree.field(node, "operator"));
  const isLogical = operator === "||=" || operator === "&&=" || operator === "??=";
  if (isLogical) b.branch();
  if (left === undefined || (operator !== "" && !isLogical)) {
    expression(w, left);
    expression(w, right);
    return E.UNKNOWN;
  }
  if (isModuleExports(w, left))
    return tree.type(left) === "identifier" ? expression(w, right) : wholeExport(w, node, left, right);
  if (tree.field(left, "object") !== undefined) return memberAssignment(w, node, left, right);

  const value = assignedValue(w, left, right);
  bindPattern(w, left, value, (nameNode, part) => {
    // The grammar reads `using x = y` as an assignment.
    const variable = tree.has(node, "using") ? b.local(tree.text(nameNode)) : declaredAs(w, tree.text(nameNode));
    b.name(nameNode);
    if (variable) reassign(w, variable, part, isLogical || keepsOld(w, left, right) || !isSure(w, node));
  });
  return value;
}

/** Whether an assignment runs whenever the rest of its block does. One in `if (a) b = c;` or in `a && (b = c)` need not. */
const isSure = ({ tree }: Walk, node: Node): boolean =>
  tree.type(tree.parent(node)) === "expression_statement" &&
  /^(statement_block|program|switch_case|switch_default)$/.test(tree.type(tree.parent(tree.parent(node)!)));

const keepsOld = ({ tree }: Walk, left: Node, right: Node | undefined): boolean =>
  tree.type(right) === "binary_expression" && tree.text(tree.first(right)) === tree.text(left);

/** The value of the right side, less the left side itself, as in `a = a || b`, which would put `a` on a cycle. */
export function assignedValue(w: Walk, left: Node, right: Node | undefined): Expr {
  const whole = expression(w, right);
  const value = keepsOld(w, left, right) ? (E.operandsOf(whole).at(-1) ?? E.UNKNOWN) : whole;
  w.b.passed(value);
  return value;
}

function reassign(w: Walk, variable: Decl, value: Expr, mayKeep: boolean): void {
  if (variable.kind !== "local" && variable.kind !== "variable" && variable.kind !== "parameter") return;
  const isFirst = variable.values.length === 0 && !(w.isJavaScript && variable.kind === "parameter");
  if (w.isJavaScript && !variable.type && !isFirst) return succeed(w, variable, value, mayKeep);
  if (!has(variable, UNINITIALISED) && visibleAs(w, variable.name) !== variable) widen(w, variable);
  if (isFirst) initialise(w, variable, undefined, value);
  // In TypeScript, a local that was declared bare has the type of its latest value, and any other keeps its first type.
  if (!has(variable, UNINITIALISED) || w.isJavaScript) return expect(value, E.decl(variable));
  if (value !== E.UNKNOWN) declareStandIn(w, variable, [value]);
  if (!isFirst) w.b.assign(variable, value);
}

/**
 * Gives an untyped variable its next value. The rest of the block sees just that, and what follows the block sees that or
 * the one before. Closures and other files may run at any time, and see every value.
 */
function succeed(w: Walk, variable: Decl, value: Expr, mayKeep: boolean): void {
  const { b } = w;
  const { name, parent: home } = variable;
  expect(value, E.decl(variable));
  const whole =
    b.locals.wholes.get(variable) ??
    (variable.kind === "variable" ? variable : b.local(name, { owner: home, value: E.decl(variable), unnamed: true }));
  b.assign(whole, value);
  b.locals.wholes.set(variable, whole);
  const before = E.decl(visibleAs(w, name)!);
  const isInClosure = enclosing(b.scope, (scope) => scope === home || isFunction(scope)) !== home;
  if (b.scope !== home && variable.kind !== "variable" && !isInClosure) {
    const joined = standInFor(w, variable, E.decl(b.locals.find(home!, name) ?? variable), home);
    b.assign(joined, value);
    b.locals.wholes.set(joined, whole);
  } else if (isInClosure && variable.kind !== "variable") standInFor(w, variable, E.decl(whole), home);
  const next = standInFor(w, variable, mayKeep ? E.union([before, value]) : value);
  b.locals.wholes.set(next, whole);
}

/** `module.exports = x`. */
function wholeExport(w: Walk, node: Node, left: Node, right: Node | undefined): Expr {
  const { b, tree } = w;
  b.root.flags |= MODULE;
  const doc = docOf(w, outerOf(tree, node));
  if (isDefinition(w, right)) {
    const nameNode = tree.field(unwrap(tree, right), "name") ?? left;
    const decl = define(w, right!, { kind: "function", nameNode, node }, { doc, unnamed: true, flags: Flag.Exported });
    addMember(b.root, decl, WHOLE_EXPORT);
    return E.decl(decl);
  }
  const [value, type] = [expression(w, right), commentType(w, doc)];
  if (type) expect(value, E.instance(type));
  exportValue(w, WHOLE_EXPORT, value);
  return value;
}
