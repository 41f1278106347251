/** Lists of routes that are written in steps: `urlpatterns = […]`, and then `urlpatterns += […]` or `urlpatterns.append(…)`. */
import * as E from "../../facts/expr.ts";
import { standsFor, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

/** The words only keep other lists out of the outline. */
const MAY_HOLD_ROUTES = /url|path|rout|pattern/i;

/** Adds an item, which may be a `spread`, to the latest value of the variable that `name` spells. It leaves the type as it is. */
export function addToList({ b, tree }: Walk, name: Node | undefined, item: Expr, statement: Node): void {
  if (!b.importsFramework || tree.type(name) !== "identifier" || !MAY_HOLD_ROUTES.test(tree.text(statement))) return;
  const latest = b.locals.find(b.scope, tree.text(name)) ?? b.scope.members?.get(tree.text(name))?.at(-1);
  if (!latest || latest.kind === "import" || latest.kind === "parameter") return;
  const added = op({ name: "listed", items: [item], value: E.UNKNOWN });
  for (const decl of new Set([latest, standsFor(latest)])) {
    const key = decl.type ? "initials" : "values";
    const last = decl[key].at(-1) ?? E.UNKNOWN;
    decl[key] = [...decl[key].slice(0, -1), E.union([...(last.kind === "union" ? last.options : [last]), added])];
  }
}

/** Reads a call of `append`, `insert` or `extend`. */
export function noteGrowth(w: Walk, call: Node, callee: Expr, args: readonly Expr[]): void {
  const [name, item] = [E.nameOf(callee), args.at(-1)];
  if (item && (name === "append" || name === "insert" || name === "extend"))
    addToList(
      w,
      w.tree.field(w.tree.field(call, "function"), "object"),
      name === "extend" ? E.spread(item) : item,
      call,
    );
}
