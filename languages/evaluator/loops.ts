/** Unrolls a loop over a list that is written out, as in `for name in ["a", "b"]: app.add(name)`. */
import * as E from "../facts/expr.ts";
import { isLocal, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import type { Linker } from "./policy.ts";
import { beside, itemsOf, termOf, type Term } from "./terms.ts";

const MOST_TURNS = 200;

/** What the variables of a loop around a call stand for in each turn, where its list is written out. */
export function turnsOf(cx: Linker, call: CallExpr): Term["bound"][] {
  const [seen, locals] = [new Set<Expr>([call]), new Array<Decl>()];
  for (const expr of seen) {
    if (seen.size > MOST_TURNS) break;
    const local = expr.kind === "decl" && (isLocal(expr.decl) || expr.decl.kind === "import") ? expr.decl : undefined;
    if (local) locals.push(local);
    for (const operand of local ? local.values : E.operandsOf(expr)) seen.add(operand);
  }
  for (const list of locals.flatMap((local) => loopedOver(cx, local) ?? [])) {
    const items = itemsOf(cx, termOf(list)).slice(0, MOST_TURNS);
    const variables = locals.filter((local) => loopedOver(cx, local) === list);
    if (items.length > 0)
      return items.map((item) => new Map(variables.map((each) => [each, takenFrom(cx, item, each)])));
  }
  return [new Map()];
}

/** What a loop's variable takes of an item: all of it, or its part, as in `for router, prefix in pairs`. */
function takenFrom(cx: Linker, item: Term, { values: [value] }: Decl): Term {
  if (keyedBy(cx, value))
    return beside(item, item.expr.kind === "named" && item.expr.name ? E.text(item.expr.name, E.UNKNOWN) : E.UNKNOWN);
  return value?.kind === "item" ? beside(item, E.item(item.expr, value.index)) : item;
}

const keyedBy = (cx: Linker, value: Expr | undefined): Expr | undefined => value && cx.policy.keyedBy?.(value);

/** The list whose items a variable takes in turn: in a `for`, or as the parameter of a callback of `forEach`. */
function loopedOver(cx: Linker, variable: Decl): Expr | undefined {
  const [value] = variable.values;
  const table = keyedBy(cx, value);
  if (table) return table;
  const whole = value?.kind === "item" ? value.whole : value;
  if (whole?.kind === "element") return whole.collection;
  const context = variable.parent?.params[0] === variable ? variable.parent.context : undefined;
  const callee = context?.kind === "argument" ? context.call.callee : undefined;
  return callee?.kind === "member" && /^(for_?each|map)$/i.test(callee.name) ? callee.object : undefined;
}
