/** What the flow of control tells about locals: the narrowing of `isinstance`, and the joining of branches. */
import * as E from "../../facts/expr.ts";
import { Space, addTo, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { op } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

/** Applies one narrowing, and returns the step that ends it unless the name has been assigned to meanwhile. */
type Narrowing = () => () => void;

/** Each operand of a chain looks back at those before it, so a long chain is read only this far back. */
const MOST_DEPTH = 8;

/** What is known of local names where a condition has an outcome. */
export function narrowings(w: Walk, condition: Node | undefined, outcome: boolean, depth: number = 0): Narrowing[] {
  const { b, tree } = w;
  if (depth > MOST_DEPTH) return [];
  switch (tree.type(condition)) {
    case "parenthesized_expression":
      return narrowings(w, tree.first(condition), outcome, depth + 1);
    case "not_operator":
      return narrowings(w, tree.first(condition), !outcome, depth + 1);
    case "boolean_operator":
      return tree.has(condition, outcome ? "and" : "or")
        ? tree.children(condition).flatMap((side) => narrowings(w, side, outcome, depth + 1))
        : [];
    case "call": {
      const isInBody = b.scope.kind !== "file" && b.scope.kind !== "class";
      if (!isInBody || tree.text(tree.field(condition, "function")) !== "isinstance") return [];
      const [subject, type] = tree.children(tree.field(condition, "arguments"));
      if (tree.type(subject) !== "identifier") return [];
      const name = tree.text(subject);
      if (!outcome && !b.locals.find(b.scope, name)) return [];
      const types = (tree.type(type) === "tuple" ? tree.children(type) : [type]).map((each) => dottedName(w, each));
      return [() => narrow(w, name, E.union(types), outcome)];
    }
    default:
      return [];
  }
}

/** What is known of a `match` statement's subject in a case that begins with a class. */
export function classNarrowings(w: Walk, subject: Node | undefined, pattern: Node | undefined): Narrowing[] {
  const { b, tree } = w;
  const name = tree.first(tree.child(pattern, "class_pattern"));
  if (name === undefined || tree.type(subject) !== "identifier" || !isFunction(b.scope)) return [];
  const [first, ...rest] = tree.text(name).split(".");
  const type = rest.reduce<Expr>((object, part) => E.member(object, part, Space.Value), b.lookUp(first!));
  return [() => narrow(w, tree.text(subject), type, true)];
}

/** An expression for a name that already has its reference. */
function dottedName(w: Walk, node: Node | undefined): Expr {
  const { b, tree } = w;
  if (tree.type(node) === "identifier") return b.lookUp(tree.text(node));
  if (tree.type(node) !== "attribute") return E.UNKNOWN;
  return E.member(dottedName(w, tree.field(node, "object")), tree.text(tree.field(node, "attribute")), Space.Value);
}

function narrow(w: Walk, name: string, type: Expr, isInstance: boolean): () => void {
  const before = w.b.lookUp(name);
  const assigned = w.assigned.get(name);
  rebind(w, name, op({ name: isInstance ? "narrowed" : "excluded", value: before, type: E.instance(type) }));
  return () => {
    if (w.assigned.get(name) === assigned) rebind(w, name, before);
  };
}

/** The annotation of the latest local of a name. */
export function annotationOf({ b, annotations }: Walk, name: string): Expr | undefined {
  const latest = b.locals.find(b.scope, name);
  return latest && (latest.type ?? annotations.get(latest));
}

/** Starts a new local in the place of one of the same name, whose annotation it keeps. */
function rebind(w: Walk, name: string, value?: Expr): Decl {
  const declared = annotationOf(w, name);
  noteRebinding(w, name);
  const local = w.b.local(name, { value });
  if (declared) w.annotations.set(local, declared);
  return local;
}

export function narrowed<Result>(known: readonly Narrowing[], walk: () => Result): Result {
  if (known.length === 0) return walk();
  const ends = known.map((apply) => apply());
  const result = walk();
  for (const end of ends.reverse()) end();
  return result;
}

/** Lets the branch that the walk is in put a local back as it was. */
export function noteRebinding({ b, arms }: Walk, name: string): void {
  const arm = arms.at(-1);
  if (arm?.scope === b.scope && !arm.before.has(name)) arm.before.set(name, b.locals.find(b.scope, name));
}

/** One of several blocks of which at most one runs. */
export interface Alternative {
  walk(): void;
  readonly body: Node | undefined;
}

/** Whether a block never reaches the statement after it. */
export const leaves = ({ tree }: Walk, block: Node | undefined): boolean =>
  /^(return|raise|continue|break)_statement$/.test(tree.type(tree.children(block).at(-1)));

/** Each alternative starts from the locals as they were before them all; afterwards a local is what any of them left. */
export function alternatives(w: Walk, all: readonly Alternative[]): void {
  const { b } = w;
  const { scope } = b;
  const outer = w.arms.at(-1);
  const outcomes = new Map<string, Decl[]>();
  for (const { walk, body } of all) {
    const before = new Map<string, Decl | undefined>();
    w.arms.push({ scope, before });
    walk();
    w.arms.pop();
    if (before.size === 0) continue;
    const isLeft = leaves(w, body);
    for (const [name, previous] of before) {
      if (outer?.scope === scope && !outer.before.has(name)) outer.before.set(name, previous);
      if (!isLeft) addTo(outcomes, name, b.locals.find(scope, name)!);
      if (previous) b.locals.declare(scope, previous, name);
    }
  }
  for (const [name, assigned] of outcomes) {
    const latest = b.locals.find(scope, name)!;
    const joined = rebind(w, name);
    for (const decl of new Set([...assigned, latest])) b.assign(joined, E.decl(decl));
  }
}
