/** Assignments to variables that may hold functions. */
import { FunctionVariables } from "../../common/function-values.ts";
import type { ControlFlow } from "../../common/reaching.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { assignedKey, opOf } from "../vocabulary.ts";

const FLOW: ControlFlow = {
  functions: /^(function_declaration|method_declaration|func_literal)$/,
  loops: /^for_statement$/,
  switches: /(switch|select)_statement$/,
  cases: /_case$/,
  jumps: /^(labeled|fallthrough)_statement$/,
  lends: (tree, parent) => tree.type(parent) === "unary_expression" && tree.has(parent, "&"),
};

const ofFiles = new WeakMap<Builder, FunctionVariables>();

export function variablesOf(b: Builder): FunctionVariables {
  if (!ofFiles.has(b)) ofFiles.set(b, new FunctionVariables(b, FLOW));
  return ofFiles.get(b)!;
}

export const isWrittenOut = (value: Expr): boolean =>
  E.plain(value).kind === "instance" || opOf(value)?.name === "literal";

/** A package's variable may be assigned in any file, so that is published. What a test puts there is no callee. */
export function assign(b: Builder, target: Node, statement: Node, value: Expr): void {
  const { tree } = b;
  if (variablesOf(b).assign(target, statement, value) || has(b.root, Flag.Test) || isWrittenOut(value)) return;
  if (tree.type(target) === "identifier" && tree.text(target) !== "_")
    return b.publish(assignedKey(tree.text(target), folderOf(b.outline.path)), b.root);
  const owner = tree.type(target) === "selector_expression" ? tree.field(target, "operand") : undefined;
  if (tree.type(owner) === "identifier" && !variablesOf(b).localAt(owner))
    b.publish(assignedKey(tree.text(tree.field(target, "field"))), b.root);
}
