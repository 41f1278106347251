/** The values of the operations and standard functions of scripts, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import { HOLE, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { joined } from "../../common/texts.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf } from "../../evaluator/values.ts";
import { LITERAL_MARK, WHOLE_EXPORT, exportName, opOf } from "../vocabulary.ts";

/** For a URL or a handler, these give back their receiver. `replace` fills in parameters, or drops a slash. */
const KEEPS_RECEIVER = /^(bind|toString|trim|replace|replaceAll)$/;

function unfoldCall({ callee, args, isConstruction }: CallExpr): Expr | undefined {
  const [first, second] = args;
  if (callee.kind === "name" && callee.name === "URL" && isConstruction && first)
    return second ? E.text(HOLE + HOLE, E.UNKNOWN, [second, first]) : first;
  if (callee.kind !== "member") return undefined;
  if (callee.name === "freeze" && E.nameOf(callee.object) === "Object") return first;
  if (callee.name === "join" && callee.object.kind === "tuple") return joined(first, callee.object);
  if (callee.name === "concat" && first?.kind === "text")
    return joined(E.text("", E.UNKNOWN), E.tuple([callee.object, ...args]));
  return KEEPS_RECEIVER.test(callee.name) ? callee.object : undefined;
}

export function unfold(_cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "builtin")
    return expr.name.startsWith(LITERAL_MARK) ? E.text(expr.name.slice(LITERAL_MARK.length), expr) : undefined;
  if (expr.kind === "call") return unfoldCall(expr);
  const op = opOf(expr);
  switch (op?.name) {
    case "await":
    case "promise":
    case "except":
    case "tagged":
    case "written":
      return op.value;
    case "||":
      return E.union([op.left, op.right]);
    case "&&":
      return op.right;
    default:
      return undefined;
  }
}

const aliasIn = (cx: Linker, file: Decl | undefined, name: string): Decl | undefined =>
  file && cx.index.members(file, name).find(({ kind }) => kind === "import");

/** In `const app = (module.exports = express())`, it is the variable that holds the value. */
function wholeOf(cx: Linker, file: Decl | undefined): Decl | undefined {
  const alias = aliasIn(cx, file, WHOLE_EXPORT);
  const [value] = alias?.values ?? [];
  if (value?.kind !== "call") return alias;
  const members = [...cx.index.allMembers(file!).values()].flat();
  return members.find(({ id, values }) => id !== undefined && values.includes(value)) ?? alias;
}

export function aliasOf(cx: Linker, expr: Expr): Decl | undefined {
  const fileOf = (module: Expr): Decl | undefined =>
    module.kind === "module" || module.kind === "decl" ? declOf(evaluate(cx, module)) : undefined;
  if (expr.kind === "decl") return expr.decl.kind === "import" ? expr.decl : undefined;
  if (expr.kind === "name") return aliasIn(cx, expr.scope.file.root, expr.name);
  if (expr.kind === "member") {
    const file = fileOf(expr.object);
    return aliasIn(cx, file, exportName(expr.name)) ?? (expr.name === "default" ? wholeOf(cx, file) : undefined);
  }
  const op = opOf(expr);
  return op?.name === "whole" ? wholeOf(cx, fileOf(op.module)) : undefined;
}
