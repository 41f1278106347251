/** The values that only frameworks want: what functions return, and what is assigned after a declaration. */
import { sum } from "../../common/texts.ts";
import { firstOf } from "../../evaluator/values.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { addMember, enclosing, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { AT_CALLERS, REGISTRATIONS, op, opOf, signatureShape } from "../vocabulary.ts";
import { isWrittenOut, variablesOf } from "./variables.ts";

/** What is returned is in the outline, so it is kept only for the results that may be part of a route or a request. */
const WANTED_RESULT = /→(string|func|[^;]*(Handle|Mux|Rout|Engine|Echo|Group|App|Request))/;
const SERVES = /Handle|Writer|Request|Context|Ctx/;
const MOST_RETURNED = 6;

/** A function that returns a handler's closure, bare or converted, is left to stand for that closure. */
const isClosure = (value: Expr): boolean =>
  value.kind === "call"
    ? value.args.some(isClosure)
    : value.kind === "decl" && SERVES.test(signatureShape.of(value.decl));

function isWanted(b: Builder, fn: Decl, value: Expr): boolean {
  const shape = signatureShape.of(fn);
  // A type that is returned as another package's is handed to that.
  if (value.kind !== "text" && isWrittenOut(value)) return /→(\w+\.|\[\]|map)/.test(shape);
  return (b.importsFramework || value.kind === "text") && WANTED_RESULT.test(shape) && !isClosure(value);
}

export function keepReturned(b: Builder, [first, second]: readonly Expr[]): void {
  // Beside an error, the first result is only a placeholder.
  const isEmpty = first === E.UNKNOWN || E.nameOf(first) === "nil" || (second && first?.kind === "text" && !first.text);
  const fn = first && !isEmpty ? enclosing(b.scope, isFunction) : undefined;
  if (fn && fn.initials.length < MOST_RETURNED && isWanted(b, fn, first!))
    fn.initials = fn.initials.concat(second ? E.tuple([first!]) : first!);
}

/** A `return` without values gives the function's named results. */
export function namedResults(b: Builder, statement: Node): Expr[] {
  const { tree } = b;
  let fn = tree.parent(statement);
  while (fn !== undefined && !/^(func_literal|(function|method)_declaration)$/.test(tree.type(fn)))
    fn = tree.parent(fn);
  const names = tree.children(tree.field(fn, "result")).flatMap((group) => tree.fields(group, "name"));
  return names.map((name) => {
    const local = b.locals.visible(b.scope, tree.text(name));
    return local ? E.decl(local) : E.UNKNOWN;
  });
}

/** `var _ pkg.Plugin = (*Own)(nil)` declares no symbol, so it is recorded as a store into the interface. */
export function keepAsserted(b: Builder, type: Expr | undefined, value: Expr | undefined): void {
  if (type?.kind === "member" && value) b.store(E.instance(type), value);
}

const STARTS_ANEW = /^(Group|Subrouter|NewRequest\w*|Sprintf|Join\w*)$/;

/**
 * A local has its first value. Where a URL, a group or a request takes the place of another, as in
 * `group = router.Group("/b")`, a new local takes the name from there on. Other targets are recorded as stores.
 */
export function keepAssigned(b: Builder, node: Node, statement: Node, target: Expr | undefined, value: Expr): void {
  if (!b.importsFramework) return;
  const local = variablesOf(b).localAt(node);
  const made = value.kind === "item" && value.index === 0 ? value.whole : value;
  if (!local) {
    if (target && !isWrittenOut(made)) b.store(target, value);
  } else if (made.kind === "text" || (made.kind === "call" && STARTS_ANEW.test(E.nameOf(made.callee)))) {
    const whole = b.tree.has(statement, "+=") ? sum(E.decl(local), value, E.plain(value)) : value;
    b.local(local.name, { value: op({ name: "again", variable: E.decl(local), value: whole }) });
  } else if (local.kind === "local" && SERVING_TYPE.test(E.nameOf(local.type))) keepLater(local, value);
}

const SERVING_TYPE = /Handle|Mux|Rout|Engine|Echo|Group|App/;

/**
 * A named result, like a `var` with only a type, gets its values after it is declared. In `h = auth(h)`, the argument is
 * what the local held before.
 */
function keepLater(local: Decl, value: Expr): void {
  if (E.nameOf(value) === "nil" || local.initials.length >= MOST_RETURNED) return;
  const earlier = local.initials;
  const withEarlier = (expr: Expr): Expr => {
    if (expr.kind !== "call") return E.nameOf(expr) === local.name && expr.kind !== "member" ? E.union(earlier) : expr;
    const args = expr.args.map(withEarlier);
    return args.every((arg, i) => arg === expr.args[i]) ? expr : E.bareCall(expr.callee, args, false);
  };
  const next = earlier.length > 0 ? withEarlier(value) : value;
  local.initials = next === value ? [...earlier, value] : [next];
}

const REGISTERS =
  /^(handle\w*|\w*routes?|methods?(func)?|mount|use|add|match|any|all|get|post|put|patch|delete|head|options)$/i;
const MAKES_URL = /^(Group|Path\w*|Sprintf|Join\w*)$/;
const MOST_DEPTH = 6;

/** The function that is given a string from which a URL, or a group, is made. */
function giverOf(b: Builder, parts: readonly Expr[], depth: number = 0): Decl | undefined {
  return firstOf(depth < MOST_DEPTH ? parts : [], (expr) => {
    if (expr.kind === "text") return giverOf(b, expr.holes, depth + 1);
    if (expr.kind === "member") return giverOf(b, [expr.object], depth + 1);
    if (expr.kind === "call")
      return giverOf(b, [expr.callee, ...(MAKES_URL.test(E.nameOf(expr.callee)) ? expr.args : [])], depth + 1);
    const name = expr.kind === "name" ? expr.name : "";
    const local = name ? b.locals.visible(b.scope, name) : undefined;
    const first = opOf(local?.values[0]);
    const variable = first?.name === "again" && first.variable.kind === "decl" ? first.variable.decl : local;
    if (variable?.kind === "parameter") return E.nameOf(variable.type) === "string" ? variable.parent : undefined;
    return local && giverOf(b, local.values, depth + 1);
  });
}

/** A call of any name may register a URL if it is handed the router that its function was given. */
function isGivenRouter(b: Builder, arg: Expr): boolean {
  const local = arg.kind === "name" ? b.locals.visible(b.scope, arg.name) : undefined;
  return local?.kind === "parameter" && /Mux$|Rout|^(Engine|Echo|Group|App)$/.test(E.nameOf(local.type));
}

/**
 * A call that may register a URL which its function is given, as in `func (s *Server) get(path string, h Handler)`. The
 * function lists it in its outline, so that it can be read at each call of that, with the arguments there.
 */
export function keepRegistration(b: Builder, call: CallExpr): void {
  const name = b.importsFramework ? E.nameOf(call.callee) : "";
  const isRelayed = name !== "" && call.args.length > 2 && isGivenRouter(b, call.args[0]!);
  if (!isRelayed && (!REGISTERS.test(name) || (call.args.length < 2 && !/^(Use|Methods)$/.test(name)))) return;
  const fn = giverOf(b, [call.callee, ...call.args.slice(0, 2)]);
  if (!fn || !b.symbols.has(fn)) return;
  call.flags |= AT_CALLERS;
  addMember(fn, b.local("", { value: call }), REGISTRATIONS);
}
