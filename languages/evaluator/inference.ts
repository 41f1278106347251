/** Learns the arguments of type parameters by matching declared types against actual ones. */
import { NONE, type Decl } from "../facts/model.ts";
import { asCallable, parametersOf } from "./calls.ts";
import { typeOf } from "./evaluate.ts";
import { asAncestor, basesOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { asInstance, isTyped, substitute, type Callable, type Maybe, type Value } from "./values.ts";

export interface Inference {
  readonly params: readonly Decl[];
  /** What is known so far; the first match of a parameter stands. */
  readonly args: Maybe[];
  depth: number;
}

const MOST_DEPTH = 6;

export const newInference = (params: readonly Decl[]): Inference => ({
  params,
  args: new Array<Maybe>(params.length).fill(undefined),
  depth: 0,
});

/** The arguments for `params` that make each pattern match the actual type beside it. */
export function inferArguments(cx: Linker, params: readonly Decl[], pairs: Iterable<readonly [Maybe, Maybe]>): Maybe[] {
  const inference = newInference(params);
  for (const [pattern, actual] of pairs) unify(cx, pattern, actual, inference);
  return inference.args;
}

/** Whether a type may mention a parameter that has no argument yet. Matching any other teaches nothing. */
export function isOpen(type: Maybe, inference: Inference): boolean {
  if (!type || type.kind === "package") return false;
  if (type.kind === "function") return inference.args.includes(undefined);
  if (type.kind === "instance" || type.kind === "static") {
    if (type.decl.kind === "object") return inference.args.includes(undefined);
    const index = type.decl.kind === "type_parameter" ? inference.params.indexOf(type.decl) : -1;
    if (index >= 0 && !inference.args[index]) return true;
  }
  const parts = "items" in type ? type.items : type.args;
  for (let i = 0; i < parts.length; i++) if (isOpen(parts[i], inference)) return true;
  return false;
}

export function unify(cx: Linker, pattern: Maybe, actual: Maybe, inference: Inference): void {
  if (!actual || inference.depth > MOST_DEPTH || !isOpen(pattern, inference)) return;
  inference.depth++;
  (cx.policy.unify ?? unifyByShape)(cx, pattern!, actual, inference);
  inference.depth--;
}

function unifyPairs(cx: Linker, patterns: readonly Maybe[], actuals: readonly Maybe[], inference: Inference): void {
  for (let i = 0; i < patterns.length; i++) unify(cx, patterns[i], actuals[i], inference);
}

const indexOf = (value: Maybe, { params }: Inference): number => (isTyped(value) ? params.indexOf(value.decl) : -1);

function unifyFunctions(cx: Linker, expected: Callable, actual: Callable, inference: Inference): void {
  const model = expected.decls[0]!;
  const fn = actual.decls[0]!;
  if (!model.type) return;
  const models = parametersOf(model, expected.receiver);
  const params = parametersOf(fn, actual.receiver);
  const learn = (modelPart: Decl, part: Decl): void => {
    const pattern = substitute(typeOf(cx, modelPart), expected.env);
    if (isOpen(pattern, inference)) unify(cx, pattern, substitute(typeOf(cx, part), actual.env), inference);
  };
  for (let i = 0; i < models.length; i++) if (models[i]!.type && params[i]?.type) learn(models[i]!, params[i]!);
  learn(model, fn);
}

export function unifyByShape(cx: Linker, pattern: Value, actual: Value, inference: Inference): void {
  const index = indexOf(pattern, inference);
  if (index >= 0) {
    if (inference.args[index] || (pattern.kind === "static" && actual.kind !== "static")) return;
    inference.args[index] = pattern.kind === "static" ? asInstance(actual) : actual;
    for (const bound of basesOf(cx, inference.params[index]!)) unify(cx, bound, actual, inference);
  } else if (pattern.kind === "union") {
    // Against `T | Promise<T>`, a promise must match the second option.
    for (const option of pattern.items) if (indexOf(option, inference) < 0) unify(cx, option, actual, inference);
    for (const option of pattern.items) if (indexOf(option, inference) >= 0) unify(cx, option, actual, inference);
  } else if (actual.kind === "function") {
    const expected = asCallable(cx, pattern);
    if (expected) unifyFunctions(cx, expected, actual, inference);
  } else if (isTyped(pattern) && pattern.args.length > 0) {
    unifyPairs(cx, pattern.args, asAncestor(cx, actual, pattern.decl)?.args ?? NONE, inference);
  } else if (pattern.kind === "tuple" && actual.kind === "tuple") {
    unifyPairs(cx, pattern.items, actual.items, inference);
  } else if (pattern.kind === "external" && actual.kind === "external" && pattern.name === actual.name) {
    unifyPairs(cx, pattern.args, actual.args, inference);
  }
}
