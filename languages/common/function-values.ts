/**
 * Functions as values, in languages where a variable has one type.
 *
 * The evaluator takes a variable's type from its first value, and the type of a function is that very function. So after
 * `order := ascending; order = descending`, a call of `order` would lead to `ascending`. Two things prevent that. Whatever
 * may hold several functions has only their signature as its type, which tells a call's result but not its target. And
 * the call of a local gets the functions that it may hold at that place, an edge for each.
 */
import { evaluate, lookUp } from "../evaluator/evaluate.ts";
import type { Linker } from "../evaluator/policy.ts";
import { callable, external, instanceOf, type Maybe, type Meaning } from "../evaluator/values.ts";
import type { Builder } from "../facts/builder.ts";
import * as E from "../facts/expr.ts";
import { enclosing, isFunction, newDecl, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";
import type { Node } from "../syntax/tree.ts";
import { GIVEN, MOST_ASSIGNMENTS, bitOf, reachingAssignments, type ControlFlow } from "./reaching.ts";

/** Of a local without a declared type: that it may come to hold another value than its first. */
export const isReassigned = note<boolean>("reassigned", false);

/** The operation for a variable that is called while it holds `value`. */
export type Held = { name: "held"; variable: Expr; value: Expr };

const signatureOf = (cx: Linker, fn: Decl): Decl =>
  cx.memo.cached(fn, "signature only", () => {
    const { type, values, params, typeParams } = fn;
    return Object.assign(newDecl("lambda", "", fn.file, fn.parent), { type, values, params, typeParams });
  })!;

/** A type in which no function is a particular one. */
export function signatureOnly(cx: Linker, type: Maybe): Maybe {
  if (type?.kind === "function") {
    if (type.decls[0]!.id === undefined) return type;
    return type.decls.length === 1 ? callable([signatureOf(cx, type.decls[0]!)], type.env, type.receiver) : undefined;
  }
  if (type?.kind !== "tuple" && type?.kind !== "external" && type?.kind !== "instance") return type;
  const before = "items" in type ? type.items : type.args;
  const parts = before.map((part) => signatureOnly(cx, part));
  if (parts.every((part, i) => part === before[i])) return type;
  if (type.kind === "external") return external(type.name, parts);
  return type.kind === "instance"
    ? instanceOf(type.decl, parts, type.env, type.isSelf)
    : { kind: "tuple", items: parts };
}

export function held(cx: Linker, { variable, value }: Held): Meaning {
  const [own, given] = [evaluate(cx, variable), evaluate(cx, value)];
  // An object of a class runs its own call operator, whatever it was made from.
  if (own?.kind === "instance" && !own.decl.file.isPrelude && own.decl.kind !== "type" && own.decl.kind !== "trait")
    return lookUp(cx, variable);
  if (given?.kind === "function") return given;
  // That the first value came from outside the project says nothing of the others.
  return own?.kind === "external" && given?.kind !== "external" ? undefined : signatureOnly(cx, own);
}

interface Site {
  readonly node: Node;
  readonly call: CallExpr;
  /** Records the call once more, with another callee. */
  repeat(callee: Expr): void;
}

interface Assignment {
  readonly node: Node;
  /** Absent where a variable is declared without one. */
  readonly value: Expr | undefined;
}

/** Each costs a walk over its function. The calls of further ones have no target. */
const MOST_FOLLOWED_NODES = 2_000_000;

/** Collects what one file does with its locals, and settles their calls when it is done. */
export class FunctionVariables {
  private readonly declarations = new Map<Decl, Assignment>();
  private readonly variables = new Map<Decl, { readonly assignments: Assignment[]; readonly sites: Site[] }>();
  private followedNodes = 0;

  constructor(
    private readonly b: Builder,
    private readonly flow: ControlFlow,
  ) {}

  /** `node` is the declaration or the assignment, and holds the code of the value. */
  declare(local: Decl, node: Node, value: Expr | undefined): void {
    this.declarations.set(local, { node, value });
  }

  /** Returns whether the target is a local. */
  assign(target: Node | undefined, node: Node, value: Expr): boolean {
    const local = this.localAt(target);
    if (!local) return false;
    this.usesOf(local).assignments.push({ node, value });
    if (local.values.length > 0 && local.values[0]!.kind !== "instance") isReassigned.set(local, true);
    return true;
  }

  call(head: Node | undefined, call: CallExpr): CallExpr {
    const { b } = this;
    const local = this.localAt(head);
    if (!local) return call;
    const source = enclosing(b.scope, (scope) => b.symbols.has(scope)) ?? b.root;
    const repeat = (callee: Expr): void =>
      void b.crediting(source, () => b.refer("call", { ...call, callee }, local.name, b.tree.start(head!)));
    this.usesOf(local).sites.push({ node: head!, call, repeat });
    return call;
  }

  localAt(node: Node | undefined): Decl | undefined {
    const { tree, locals, scope } = this.b;
    if (tree.type(node) !== "identifier") return undefined;
    const name = tree.text(node);
    const home = enclosing(scope, (each) => locals.find(each, name) !== undefined);
    return home && locals.find(home, name);
  }

  private usesOf(local: Decl): { readonly assignments: Assignment[]; readonly sites: Site[] } {
    if (!this.variables.has(local)) this.variables.set(local, { assignments: [], sites: [] });
    return this.variables.get(local)!;
  }

  finish(): void {
    for (const [local, { assignments, sites }] of this.variables) {
      const declaration = this.declarations.get(local);
      if (sites.length === 0 || (assignments.length === 0 && (!declaration?.value || isFunction(local)))) continue;
      const all = declaration ? [declaration, ...assignments] : assignments;
      const reached = declaration || local.kind === "parameter" ? this.follow(local, all, sites) : undefined;
      for (const { node, call, repeat } of sites) {
        const latest = reached?.get(node) ?? GIVEN;
        const values = all.flatMap(({ value }, i) => (value && latest & bitOf(i) ? value : []));
        // Of one value, the variable has the type anyway.
        if (all.length === 1 && values.length === 1 && !mayNameFunction(values[0]!)) continue;
        const named = new Map(values.filter(mayNameFunction).map((value) => [spell(value), value]));
        const hasOther = latest & GIVEN || named.size === 0 || !values.every(mayNameFunction);
        const [first, ...others] = [...named.values(), ...(hasOther ? [E.UNKNOWN] : [])].map((value) =>
          E.op({ name: "held", variable: call.callee, value } satisfies Held),
        );
        others.forEach(repeat);
        call.callee = first!;
      }
    }
  }

  private follow(local: Decl, all: readonly Assignment[], sites: readonly Site[]): Map<Node, number> | undefined {
    const { tree } = this.b;
    const [assignments, calls] = [all.map(({ node }) => node), sites.map(({ node }) => node)];
    // The function that declares it, which for a parameter may lie beyond the closures that use it.
    const holdsAll = (node: Node): boolean =>
      [...assignments, ...calls].every((each) => each > node && each < tree.after(node)) &&
      (local.kind !== "parameter" || this.declaresParameter(node, local.name));
    let fn: Node | undefined = assignments[0]!;
    while (fn !== undefined && !(this.flow.functions.test(tree.type(fn)) && holdsAll(fn))) fn = tree.parent(fn);
    if (fn === undefined || all.length > MOST_ASSIGNMENTS) return undefined;
    this.followedNodes += tree.after(fn) - fn;
    if (this.followedNodes > MOST_FOLLOWED_NODES) return undefined;
    // What a parameter is given counts as an assignment, at the function itself.
    const counted = local.kind === "parameter" ? [...assignments, fn] : assignments;
    return reachingAssignments(tree, this.flow, fn, local.name, counted, calls);
  }

  private declaresParameter(fn: Node, name: string): boolean {
    const { tree } = this.b;
    const head = tree.source.slice(tree.start(fn), tree.start(tree.field(fn, "body") ?? fn));
    return head.split(/[^\p{L}\p{N}_]+/u).includes(name);
  }
}

/** Whether a value is written as a name, perhaps with an owner, type arguments, or an operator such as `&` before it. */
function mayNameFunction(value: Expr): boolean {
  if (value.kind === "op") return E.isExpr(value.op.operand) && mayNameFunction(value.op.operand);
  return value.kind === "name" || value.kind === "member" || value.kind === "decl" || value.kind === "generic";
}

/** Two assignments of one name give one edge. */
function spell(value: Expr): string | Expr {
  const owner = value.kind === "member" ? spell(value.object) : undefined;
  return value.kind === "name" ? value.name : typeof owner === "string" ? `${owner}.${E.nameOf(value)}` : value;
}
