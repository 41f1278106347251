/**
 * Gives a local a narrower type where a test of it is known to hold. A test is an expression like any other, so it
 * can be read back from what the walk of a condition returned.
 */
import * as E from "../../facts/expr.ts";
import { addTo, type Decl, type Expr, type NameExpr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op, opOf } from "../vocabulary.ts";
import { declaredAs, type Walk } from "./walk.ts";

/** Each operand of a chain looks back at those before it, so a long chain is read only this far back. */
const MOST_DEPTH = 8;

/** For each local that a condition has tested, the types that it must have. */
type Narrowings = Map<Decl, Expr[]>;

function add(w: Walk, known: Narrowings | undefined, name: NameExpr, type: Expr): Narrowings | undefined {
  const variable = declaredAs(w, name.name);
  if (variable?.kind === "local" || variable?.kind === "parameter")
    addTo((known ??= new Map<Decl, Expr[]>()), variable, type);
  return known;
}

/** Adds what must hold for a condition to have an outcome. Most conditions tell nothing, and get no map. */
function implied(
  w: Walk,
  condition: Expr,
  outcome: boolean,
  depth: number = 0,
  known?: Narrowings,
): Narrowings | undefined {
  if (condition.kind === "call") {
    const [tested] = condition.args;
    return outcome && tested?.kind === "name" ? add(w, known, tested, op({ name: "guarded", call: condition })) : known;
  }
  const test = depth > MOST_DEPTH ? undefined : opOf(condition);
  if (test?.name === "!") return implied(w, test.operand, !outcome, depth + 1, known);
  if (test?.name === (outcome ? "&&" : "||"))
    return implied(w, test.right, outcome, depth + 1, implied(w, test.left, outcome, depth + 1, known));
  if (test?.name === "===" && test.left.kind === "member" && test.left.object.kind === "name") {
    const { object: value, name: field } = test.left;
    return add(w, known, value, op({ name: "tagged", value, field, tag: test.right, isEqual: outcome }));
  }
  if (test?.name !== "instanceof" || test.left.kind !== "name") return known;
  const type = op({ name: "instance", maker: test.right });
  return add(w, known, test.left, outcome ? type : op({ name: "except", value: test.left, type }));
}

/** From here to the end of `owner`, a variable has a value. */
export function standInFor(w: Walk, variable: Decl, value: Expr, owner?: Decl): Decl {
  const standIn = w.b.local(variable.name, { value, owner });
  if (variable.kind === "variable") standIn.context = E.decl(variable);
  w.narrowed.set(standIn, variable);
  w.standIns.push(standIn);
  return standIn;
}

/** From here to the end of the scope, a variable has the first of these values whose type is known, or else its own. */
export const declareStandIn = (w: Walk, variable: Decl, values: readonly Expr[]): Decl =>
  standInFor(w, variable, E.first([...values, w.b.lookUp(variable.name)]));

/** From here to the end of the scope, a variable that is narrowed has its own type again. */
export const widen = (w: Walk, variable: Decl): Decl =>
  standInFor(w, variable, E.decl(w.b.locals.wholes.get(variable) ?? variable));

/** Walks a `case`. It shares its scope with the next, but not what it has learnt of a variable. */
export function narrowedWithin(w: Walk, walk: () => void): void {
  const before = w.standIns.length;
  walk();
  for (const standIn of w.standIns.slice(before)) if (standIn.parent === w.b.scope) widen(w, w.narrowed.get(standIn)!);
}

/** Narrows for the rest of the current scope. */
export function narrow(w: Walk, condition: Expr, outcome: boolean): void {
  implied(w, condition, outcome)?.forEach((types, variable) => declareStandIn(w, variable, types));
}

/** Narrows for the walk of one branch. */
export function narrowed<Result>(
  w: Walk,
  condition: Expr,
  outcome: boolean,
  walk: (w: Walk, branch: Node | undefined) => Result,
  branch: Node | undefined,
): Result {
  if (!implied(w, condition, outcome)) return walk(w, branch);
  return w.b.block(() => {
    narrow(w, condition, outcome);
    return walk(w, branch);
  });
}
