/** Assignments to variables and to `module.exports`. */
import * as E from "../../facts/expr.ts";
import { Flag, addMember, has, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { MODULE, UNINITIALISED, WHOLE_EXPORT } from "../vocabulary.ts";
import { exportValue } from "./exports.ts";
import { expression } from "./expressions.ts";
import { define, isDefinition } from "./functions.ts";
import { commentType } from "./jsdoc.ts";
import { memberAssignment } from "./member-assignments.ts";
import { declareStandIn, widen } from "./narrowing.ts";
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
    if (variable) reassign(w, variable, part);
  });
  return value;
}

/** The value of the right side, less the left side itself, as in `a = a || b`, which would put `a` on a cycle. */
export function assignedValue(w: Walk, left: Node, right: Node | undefined): Expr {
  const { tree } = w;
  const whole = expression(w, right);
  const keepsOld = tree.type(right) === "binary_expression" && tree.text(tree.first(right)) === tree.text(left);
  const value = keepsOld ? (E.operandsOf(whole).at(-1) ?? E.UNKNOWN) : whole;
  w.b.passed(value);
  return value;
}

function reassign(w: Walk, variable: Decl, value: Expr): void {
  if (variable.kind !== "local" && variable.kind !== "variable" && variable.kind !== "parameter") return;
  if (!has(variable, UNINITIALISED) && visibleAs(w, variable.name) !== variable) widen(w, variable);
  if (variable.values.length === 0) return initialise(w, variable, undefined, value);
  // A local that was declared bare has the type of its latest value; any other variable keeps that of its first.
  if (has(variable, UNINITIALISED) && value !== E.UNKNOWN) declareStandIn(w, variable, [value]);
  else expect(value, E.decl(variable));
  w.b.assign(variable, value);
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
