import * as E from "../../facts/expr.ts";
import { enclosing, isFunction, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { namespaceKey, namespaceName, op } from "../vocabulary.ts";
import { assignTo } from "./assignments.ts";
import { CLASS_KINDS, classDeclaration, constants } from "./classes.ts";
import { tagsOf } from "./doc-comments.ts";
import { typedVariable } from "./doc-types.ts";
import { assumeAny, expression, part } from "./expressions.ts";
import { functionDeclaration } from "./functions.ts";
import { useDeclaration } from "./imports.ts";
import { assume, variableName } from "./places.ts";
import { pestStatement } from "./tests.ts";
import { typeExpr } from "./types.ts";
import type { Arm } from "./variables.ts";
import { give, type Walk } from "./walk.ts";

/** `@var Type $name` says what a variable holds, from here on and after the next statement has assigned to it. */
function pin(w: Walk, comment: Node, pinned: Map<string, Expr>): void {
  for (const tag of tagsOf(w, comment).filter(({ name }) => name === "var")) {
    const [name, type] = typedVariable(w, tag);
    if (!type) continue;
    pinned.set(name, E.instance(type));
    if (name !== "") w.variables.set(name, E.instance(type));
  }
}

/** Walks the children of a node, with the comments among them. */
export function statements(w: Walk, node: Node, from: Node = node + 1): void {
  const { tree } = w;
  let pinned: Map<string, Expr> | undefined;
  for (let child = from, end = tree.after(node); child < end; child = tree.after(child)) {
    if (tree.type(child) === "comment") pin(w, child, (pinned ??= new Map<string, Expr>()));
    if (!tree.isSignificant(child)) continue;
    [w.pinned, pinned] = [pinned, undefined];
    expression(w, child);
    w.pinned = undefined;
  }
}

export function statement(w: Walk, node: Node, type: string): void {
  const { b, tree, variables } = w;
  switch (type) {
    case "expression_statement":
      return void (pestStatement(w, node) || expression(w, tree.first(node)));
    case "return_statement": {
      const written = b.passed(expression(w, tree.first(node)));
      const fn = enclosing(b.scope, isFunction) ?? b.root;
      give(w, fn, w.pinned?.get("") ?? written);
      return variables.leave();
    }
    case "throw_expression":
    case "exit_statement":
      expression(w, tree.first(node));
      return variables.leave();
    case "break_statement":
    case "continue_statement":
      return variables.leaveLoop();
    case "if_statement":
      return ifStatement(w, node);
    case "foreach_statement":
      return foreach(w, node);
    case "while_statement":
    case "for_statement":
    case "do_statement":
      return loop(w, node);
    case "switch_statement":
      return switchStatement(w, node);
    case "try_statement":
      return tryStatement(w, node);
    case "namespace_definition":
      return namespace(w, node);
    case "namespace_use_declaration":
      return useDeclaration(w, node);
    case "function_definition":
      return functionDeclaration(w, node);
    case "method_declaration":
      return b.scope === w.owner ? functionDeclaration(w, node) : statements(w, node);
    case "const_declaration":
      return constants(w, node);
    case "static_variable_declaration":
      return assignTo(w, tree.first(node), part(w, node, "value"));
    case "global_declaration":
      for (const each of tree.children(node))
        assignTo(w, each, op({ name: "global", variable: variableName(w, each), from: b.root }));
      return;
    case "named_label_statement":
    case "goto_statement":
    case "declare_directive":
      return;
    default:
      return Object.hasOwn(CLASS_KINDS, type) ? classDeclaration(w, node) : statements(w, node);
  }
}

function namespace(w: Walk, node: Node): void {
  const { b, tree } = w;
  w.namespace = tree.text(tree.field(node, "name"));
  w.aliases.clear();
  if (namespaceName.of(b.root) === "") namespaceName.set(b.root, w.namespace);
  if (!b.outline.isPrelude) b.publish(namespaceKey(w.namespace), b.root);
  part(w, node, "body");
}

/** A longer chain of `elseif` is walked without narrowing, so that it needs no deep stack. */
const MOST_NESTED_CLAUSES = 32;

function ifStatement(w: Walk, node: Node): void {
  const { b, tree, variables } = w;
  const clauses = [node, ...tree.fields(node, "alternative")];
  const walkFrom = (at: number): void => {
    const clause = clauses[at];
    if (clause === undefined) return;
    if (at === MOST_NESTED_CLAUSES)
      return clauses.slice(at).forEach((each) => variables.maybe(() => statements(w, each)));
    const condition = tree.field(clause, "condition");
    if (condition === undefined) return statements(w, clause);
    expression(w, condition);
    b.branch();
    const taken = variables.branch(() => {
      assume(w, condition, true);
      for (const child of tree.children(clause).slice(1))
        if (tree.fieldName(child) !== "alternative") expression(w, child);
    });
    const other = variables.branch(() => {
      assume(w, condition, false);
      walkFrom(at + 1);
    });
    variables.join([taken, other]);
  };
  walkFrom(0);
}

function foreach(w: Walk, node: Node): void {
  const { b, tree, variables } = w;
  const [subject, target] = tree.children(node);
  const collection = expression(w, subject);
  if (target === undefined) return;
  b.branch();
  const [key, item] = tree.type(target) === "pair" ? tree.children(target) : [undefined, target];
  const body = (): void => {
    if (key !== undefined) assignTo(w, key, op({ name: "key", collection }));
    assignTo(w, item, w.pinned?.get("") ?? E.element(collection));
    statements(w, node, tree.after(target));
  };
  variables.loop(() => [variables.branch(body), new Map()]);
}

function loop(w: Walk, node: Node): void {
  const { b, tree, variables } = w;
  b.branch();
  if (tree.type(node) === "do_statement") return variables.loop(() => [variables.branch(() => statements(w, node))]);
  const condition = tree.field(node, "condition");
  part(w, node, "initialize");
  expression(w, condition);
  const body = (): void => {
    assume(w, condition, true);
    for (const child of tree.children(node))
      if (!/^(initialize|condition|update)$/.test(tree.fieldName(child))) expression(w, child);
    part(w, node, "update");
  };
  variables.loop(() => [variables.branch(body), new Map()]);
}

function switchStatement(w: Walk, node: Node): void {
  const { b, tree, variables } = w;
  part(w, node, "condition");
  variables.loop(() => {
    const cases = tree.children(tree.field(node, "body"));
    const arms: Arm[] = cases.some((each) => tree.type(each) === "default_statement") ? [] : [new Map()];
    let labels: Node[] = [];
    for (const each of cases) {
      const label = tree.field(each, "value");
      if (label !== undefined) {
        b.branch();
        expression(w, label);
        labels.push(label);
        if (tree.following(label) === undefined && each !== cases.at(-1)) continue;
      }
      const body = (): void => {
        assumeAny(w, tree.field(node, "condition"), label === undefined ? [] : labels);
        statements(w, each, label === undefined ? each + 1 : tree.after(label));
      };
      arms.push(variables.branch(body));
      labels = [];
    }
    return arms;
  });
}

function tryStatement(w: Walk, node: Node): void {
  const { b, tree, variables } = w;
  const tried = variables.branch(() => part(w, node, "body"));
  const clauses = tree.children(node).filter((clause) => tree.type(clause) === "catch_clause");
  const caught = clauses.map((clause) =>
    variables.branch(() => {
      b.branch();
      variables.join([tried, new Map()]);
      assignTo(w, tree.field(clause, "name"), E.instance(typeExpr(w, tree.field(clause, "type"))));
      part(w, clause, "body");
    }),
  );
  variables.join([tried, ...caught]);
  expression(w, tree.child(node, "finally_clause"));
}
