/** What SQLAlchemy runs as rows are read and written: the listeners of its events, and the code that a column is given. */
import { argumentOf, beside, isCall, isFrom, termOf, valuesOf, type Term } from "../../evaluator/terms.ts";
import type { Code, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import type { Decl } from "../../facts/model.ts";
import { classAt, comesFrom, decoratorCalls } from "./origins.ts";

/** Code that uses any table sends it. It is for the listeners of sessions and engines. */
export const ANY_TABLE = "use a table";

/** The target of a listener is a model or one of its attributes, or else something that all models go through. */
export function listen(w: Wiring, target: Term | undefined, code: Code): void {
  const owner = target?.expr.kind === "member" ? beside(target, target.expr.object) : undefined;
  const model = classAt(w.cx, target) ?? classAt(w.cx, owner);
  if (model && !isFrom(w.cx, E.decl(model), /Session$/)) w.runsWith(model, code);
  else w.listen(ANY_TABLE, code);
}

/** Whether a field is a column with a type or a default of the project's own. */
const hasCode = (w: Wiring, field: Decl): boolean =>
  valuesOf(field)
    .map(termOf)
    .filter(isCall)
    .filter(({ expr }) => /^(Column|mapped_column)$/.test(E.nameOf(expr.callee)))
    .flatMap(({ expr }) => expr.args.map((arg) => (arg.kind === "named" ? arg.value : arg)))
    .some((arg) => arg.kind !== "text" && w.codeOf(termOf(arg)).length > 0);

export function readListeners(decl: Decl, w: Wiring): void {
  for (const call of decoratorCalls(decl))
    if (comesFrom(w.cx, call.expr.callee, /^(flask_)?sqlalchemy\..*\.listens_for$/))
      listen(w, argumentOf(call, 0, "target"), decl);
  if (decl.kind === "field" && decl.parent!.kind === "class" && hasCode(w, decl)) w.runsWith(decl.parent!, decl);
}
