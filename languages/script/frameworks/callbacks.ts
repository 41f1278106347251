/**
 * The functions in an object that is handed to a dependency, as `onSuccess` is in `useMutation({ onSuccess() {} })`.
 * Nothing in the project names them, and yet they run.
 */
import { parameterType, resolveCall } from "../../evaluator/calls.ts";
import { evaluate, expectedOf, lookUp } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { throughImport } from "../../evaluator/public-api.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { valuesOf } from "../../evaluator/terms.ts";
import type { Meaning } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import {
  Flag,
  NONE,
  Space,
  enclosing,
  has,
  isFunction,
  type CallExpr,
  type Decl,
  type Expr,
} from "../../facts/model.ts";
import { PACKAGE_MARK } from "../link/outside.ts";
import { INSTANCE_MEMBERS, ROW, THIS, exportName, opOf } from "../vocabulary.ts";

const MOST_STEPS = 2000;

/** The methods of the literals that a value is or holds, at any depth, or that the project's functions return for it. */
export function methodsIn(cx: Linker, value: Expr): Decl[] {
  const methods: Decl[] = [];
  const seen = new Set<Decl | Expr>([value]);
  const follow = (next: readonly (Decl | Expr)[]): void => next.forEach((each) => seen.add(each));
  for (const each of seen) {
    if (seen.size > MOST_STEPS) break;
    if (!("file" in each)) follow(partsOf(cx, each));
    else if (each.kind === "method") methods.push(each);
    else if (each.kind === "object" && !has(each, INSTANCE_MEMBERS))
      follow([
        ...each.values,
        ...[...cx.index.allMembers(each)].flatMap(([name, all]) => (name === THIS ? NONE : all)),
      ]);
    else if (!isFunction(each) && each.kind !== "object") follow(valuesOf(each));
  }
  return methods.filter(({ parent }) => parent?.kind === "object");
}

function partsOf(cx: Linker, expr: Expr): readonly (Decl | Expr)[] {
  if (expr.kind === "decl") return [expr.decl];
  if (expr.kind === "tuple" || expr.kind === "union" || expr.kind === "spread") return E.operandsOf(expr);
  const isCall = expr.kind === "call";
  if (!isCall && expr.kind !== "name" && expr.kind !== "member") return NONE;
  const decl = isCall ? resolveCall(cx, expr)?.choice?.signature.decl : symbolOf(lookUp(cx, expr));
  return !decl || decl.file.isPrelude ? NONE : isCall ? decl.values : [decl];
}

/** Whether an argument leaves what is known. A stub that has a type for it tells where it goes. */
function leaves(cx: Linker, site: CallExpr, index: number): boolean {
  const call = resolveCall(cx, site);
  const signature = call?.choice?.signature;
  if (!signature) return !call?.constructed || call.constructed.decl.bases.length > 0;
  return signature.decl.file.isPrelude && !parameterType(cx, signature, site.args, index);
}

const isUnknown = (cx: Linker, type: Expr): boolean => (evaluate(cx, type)?.kind ?? "external") === "external";

/** Follows what is expected of a literal or a function outward, to a call or a type that lies outside. */
function leadsOutside(cx: Linker, context: Expr | undefined): boolean {
  const op = opOf(context);
  if (op?.name === "argument") return leaves(cx, op.call, op.index);
  if (op?.name === "expected") return isHandedOut(cx, op.member);
  switch (context?.kind) {
    case "argument":
      return leaves(cx, context.call, context.index);
    case "item":
      return leadsOutside(cx, context.whole);
    case "member":
      return leadsOutside(cx, context.object) || isUnknown(cx, context);
    case "instance":
      return isUnknown(cx, context);
    case "returned":
      return context.fn.type ? isUnknown(cx, context) : isHandedOut(cx, context.fn);
    default:
      return false;
  }
}

const filledBy = (cx: Linker, { parent, name }: Decl): Meaning =>
  parent?.kind === "object" ? memberOf(cx, expectedOf(cx, parent), name, Space.Value) : undefined;

function isHandedOut(cx: Linker, decl: Decl): boolean {
  const { parent, context } = decl;
  if (parent?.kind !== "object" && decl.kind === "method") return evaluate(cx, context)?.kind === "external";
  if (parent?.kind !== "object" || decl.name === "") return leadsOutside(cx, context);
  if (has(parent, INSTANCE_MEMBERS)) return false;
  const filled = filledBy(cx, decl);
  const isForeign = filled?.kind === "external" || symbolOf(filled)?.file.isPrelude === true;
  return isForeign || isHandedOut(cx, parent);
}

/** Whether it lies in the options of a component or a store, and is no member of the instance. */
function isHook(cx: Linker, { parent }: Decl): boolean {
  const isOptions = (scope: Decl): boolean => cx.index.members(scope, THIS).length > 0;
  const outer = enclosing(parent, (scope) => (scope.kind === "object" ? isOptions(scope) : scope.name !== "data"));
  return outer?.kind === "object" && !has(parent!, INSTANCE_MEMBERS);
}

const REASON = "a callback that is handed to a dependency";

/** A member of a type that has no name is no symbol, so no relation leads from the calls of it to what fills it. */
function fillsNamelessMember(cx: Linker, method: Decl): boolean {
  const filled = filledBy(cx, method);
  return filled !== undefined && symbolOf(filled)?.id === undefined;
}

/** The code that hands a callback over is what makes it run. */
function definition(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const isInLiteral = decl.parent!.kind === "object" && (decl.kind === "method" || decl.kind === "class");
  if (!isInLiteral && (decl.kind !== "method" || !decl.context)) return;
  const reason = isHook(cx, decl) ? "a hook that Vue calls" : isHandedOut(cx, decl) ? REASON : undefined;
  // A loop over a table has the type of its first row, and runs the functions of all.
  if (reason === undefined && !has(decl.parent!, ROW) && !fillsNamelessMember(cx, decl)) return;
  if (reason !== undefined && !has(w.file.root, Flag.Test)) w.entry(decl, reason);
  const holder = enclosing(decl.parent, ({ id }) => id !== undefined);
  const event = `${holder ? `${holder.name}.` : ""}${decl.name} (${w.file.path})`;
  w.emit(event, decl.parent);
  w.listen(event, decl);
}

/** `Object.keys(filters)`, after `import * as filters`, may reach every export. */
function enumerate({ expr }: Site, w: Wiring): void {
  const module = evaluate(w.cx, expr.args[0]);
  if (module?.kind !== "static" || module.decl.kind !== "file") return;
  const exported = [...w.cx.index.allMembers(module.decl)].filter(([name]) => name.startsWith(exportName("")));
  for (const decl of exported.flatMap(([, members]) => members.flatMap((each) => throughImport(w.cx, each))))
    if (decl.id !== undefined && !decl.file.isPrelude) w.entry(decl, "an export of a module that is gone through");
}

function takesObjects(cx: Linker, call: CallExpr): boolean {
  const callee = call.args.some((arg) => !E.isConstant(arg)) ? resolveCall(cx, call)?.callee : undefined;
  return callee?.kind === "external" && callee.name.startsWith(PACKAGE_MARK);
}

/** For the objects that are written elsewhere, as `routes` is in `createRouter({ routes })`. */
function handOver({ expr }: Site, w: Wiring): void {
  for (const arg of has(w.file.root, Flag.Test) ? NONE : expr.args)
    for (const method of methodsIn(w.cx, arg))
      if (method.file !== w.file || !(isHook(w.cx, method) || isHandedOut(w.cx, method))) w.entry(method, REASON);
}

export const callbacks: Framework = {
  name: "callback",
  signs: { paths: /^/ },
  calls: [
    [/^/, handOver, takesObjects],
    [/^(keys|values|entries)$/, enumerate, (_cx, { args }) => args[0]?.kind === "name" && !args[0].local],
  ],
  definition,
};
