/** What inference from use must know of Python's standard library. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { InferenceRules } from "../../evaluator/policy.ts";
import type { Maybe, Typed, Value } from "../../evaluator/values.ts";
import { anyOf, instanceOf, isTyped, optionsOf } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";

const isContainer = ({ decl }: Typed): boolean =>
  decl.file.isPrelude && /^(list|set|deque|dict|Queue)$/.test(decl.name);

/** The calls that take a function and then its arguments. */
const CALLS_FIRST_ARGUMENT = /^(functools\.partial|asyncio\.to_thread|atexit\.register)$|Executor\.submit$/;

export const inference: InferenceRules = {
  filler(_cx, type) {
    const options = optionsOf(type);
    const container = options.filter(isTyped).find(isContainer);
    if (container?.kind !== "instance") return undefined;
    const args = (items: Value): Maybe[] => (container.decl.name === "dict" ? [undefined, items] : [items]);
    return (items) => anyOf([type, instanceOf(container.decl, args(items))]);
  },
  passesOn: /^(partial|to_thread|register|submit|Thread|Process)$/,
  flows(cx, { callee, args }, flows) {
    if (callee?.kind !== "external") return;
    if (CALLS_FIRST_ARGUMENT.test(callee.name)) return flows.call(evaluate(cx, args[0]), args.slice(1));
    if (!/\.(Thread|Process)$/.test(callee.name)) return;
    const [target, given] = ["target", "args"].map((name) =>
      args.find((arg) => arg.kind === "named" && arg.name === name),
    );
    if (given) flows.call(evaluate(cx, target), [E.spread(given)]);
  },
};
