/** What is known of the values that come from outside the project. */
import type { Expr } from "../../facts/model.ts";
import type { Call } from "../../evaluator/calls.ts";

/** Begins the external name of what an installed package provides. Any other is the host's: Node's or the browser's. */
export const PACKAGE_MARK = "package:";

const ASSERTION = /(^|\.)(expect|expectTypeOf|assert)\b/;

const isConstant = (arg: Expr): boolean =>
  arg.kind === "builtin" || (arg.kind === "instance" && arg.type.kind === "builtin");

/**
 * Whether a call stays outside the project: what it returns, and what it hands to a callback, are external too.
 * A package may well give back what it was given, so its calls count only if they take constants and callbacks alone.
 */
export function staysOutside({ callee, args }: Call): boolean {
  if (callee?.kind !== "external") return false;
  if (ASSERTION.test(callee.name)) return true;
  if (callee.args.length > 0) return false;
  if (!callee.name.startsWith(PACKAGE_MARK)) return true;
  return args.every((arg, i) => isConstant(arg) || (i > 0 && arg.kind === "decl" && arg.decl!.context !== undefined));
}
