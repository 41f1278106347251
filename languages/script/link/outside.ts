/** What is known of the values that come from outside the project. */
import type { Call } from "../../evaluator/calls.ts";
import { isConstant } from "../../facts/expr.ts";

/** Begins the external name of what an installed package provides. Any other is the host's: Node's or the browser's. */
export const PACKAGE_MARK = "package:";

const ASSERTION = /(^|\.)(expect|expectTypeOf|assert)\b/;

/** The host's functions that give back what the project has given them, then or earlier. */
const HANDS_BACK = /(^|\.)(promisify|callbackify|deprecate|getStore|run\w*|once|on|eval|Function|createRequire|bind)$/;

/**
 * Whether a call stays outside the project, so that what it returns is external too.
 * A package may well give back what it was given, so its calls count only if they take constants and callbacks alone.
 */
export function staysOutside({ callee, args }: Call): boolean {
  if (callee?.kind !== "external") return false;
  if (ASSERTION.test(callee.name)) return true;
  if (callee.args.length > 0 || HANDS_BACK.test(callee.name)) return false;
  if (!callee.name.startsWith(PACKAGE_MARK)) return true;
  return args.every((arg, i) => isConstant(arg) || (i > 0 && arg.kind === "decl" && arg.decl!.context !== undefined));
}
