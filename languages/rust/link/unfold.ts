/** The values of Rust's operations and standard functions, as frameworks read them. */
import type { Linker } from "../../evaluator/policy.ts";
import * as E from "../../facts/expr.ts";
import type { CallExpr, Expr } from "../../facts/model.ts";
import { opOf } from "../vocabulary.ts";

const GIVES_ITS_RECEIVER = /^(clone|into|to_string|to_owned|as_str|as_ref|unwrap|expect|iter|into_iter)$/;
const GIVES_ITS_ARGUMENT = /^(Ok|Some|String::from|(Arc|Box|Rc)::new)$/;

function unfoldCall({ callee, args }: CallExpr): Expr | undefined {
  const op = opOf(callee);
  if (op?.name === "method") return GIVES_ITS_RECEIVER.test(op.callee.name) ? op.callee.object : undefined;
  const path = op?.name === "associated" ? `${E.nameOf(op.callee.object)}::${op.callee.name}` : E.nameOf(callee);
  return GIVES_ITS_ARGUMENT.test(path) ? args[0] : undefined;
}

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "call") return unfoldCall(expr);
  const op = opOf(expr);
  switch (op?.name) {
    case "try":
    case "await":
    case "unwrap pointer":
    case "deref":
      return op.operand;
    case "either":
      return E.union(op.branches.filter((branch) => opOf(branch)?.name !== "defaults"));
    default:
      return undefined;
  }
}
