/** The values of Go's operations and standard functions, as frameworks read them. */
import { everyMember } from "../../common/members.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { termOf, textOf } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { HOLE, type CallExpr, type Expr } from "../../facts/model.ts";
import { op, opOf } from "../vocabulary.ts";
import { isContainer, underlying } from "./operations.ts";

const PASSES_ON = /^(string|strings\.Trim(Suffix|Right|Space)|path\.Clean|net\/http\.HandlerFunc)$/;
const KNOWN = /^(Sprintf|Join|JoinPath|Or|append|string|Trim\w+|Clean|HandlerFunc)$/;

function unfoldCall(cx: Linker, call: CallExpr): Expr | undefined {
  const { args } = call;
  const callee = KNOWN.test(E.nameOf(call.callee)) ? evaluate(cx, call.callee) : undefined;
  if (callee?.kind !== "external" || !args[0]) return undefined;
  switch (callee.name) {
    case "fmt.Sprintf": {
      const format = textOf(cx, termOf(args[0]));
      return format === undefined ? undefined : E.text(format.replace(/%[\d.]*[a-z]/g, HOLE), call, args.slice(1));
    }
    case "path.Join":
    case "net/url.JoinPath": {
      const joined = E.text(args.map(() => HOLE).join("/"), call, args);
      return callee.name === "path.Join" ? joined : E.tuple([joined]);
    }
    case "cmp.Or":
      return args.at(-1);
    case "append":
      return E.tuple([E.spread(args[0]), ...args.slice(1)]);
    default:
      return PASSES_ON.test(callee.name) ? args[0] : undefined;
  }
}

/** A struct is a construction with named arguments, a slice a list of its items, and a map a list of pairs. */
function unfoldLiteral(cx: Linker, value: Expr, parts: readonly Expr[]): Expr {
  const type = underlying(cx, evaluate(cx, value));
  if (isContainer(type)) return E.tuple(parts);
  const struct = declOf(type);
  const fields = struct ? everyMember(cx, struct) : [];
  const args = parts.map((part, i) =>
    part.kind === "tuple" ? E.named(E.nameOf(part.items[0]), part.items[1]!) : E.named(fields[i]?.name ?? "", part),
  );
  return E.bareCall(op({ name: "type", value }), args, true);
}

export function unfold(cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "call") return unfoldCall(cx, expr);
  const operation = opOf(expr);
  switch (operation?.name) {
    case "literal":
      return cx.memo.cached(expr, "unfolded", () => unfoldLiteral(cx, operation.value, operation.parts));
    case "again":
      return operation.value;
    case "range": {
      const { over, position, turn } = operation;
      const type = turn && underlying(cx, evaluate(cx, over));
      if (type?.kind === "external" && type.name === "map") return E.item(turn!, position);
      return position === 1 ? turn : undefined;
    }
    default:
      return undefined;
  }
}
