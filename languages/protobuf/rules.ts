/** The rules of gRPC that all families share. Each takes the names that its generators give, as `Stubs`. */
import { foldedName } from "../../schema/tables/frameworks.ts";
import { resolveCall } from "../evaluator/calls.ts";
import { evaluate, lookUp } from "../evaluator/evaluate.ts";
import type { CallRule } from "../evaluator/framework.ts";
import { lineageOf, memberOf, selfOf } from "../evaluator/members.ts";
import { parameterFor } from "../evaluator/overloads.ts";
import type { Linker } from "../evaluator/policy.ts";
import { symbolOf } from "../evaluator/targets.ts";
import { beside, sourcesOf, termOf, writtenCallee, type Term } from "../evaluator/terms.ts";
import { isTyped, optionsOf, type Maybe } from "../evaluator/values.ts";
import type { Wiring } from "../evaluator/wiring.ts";
import * as E from "../facts/expr.ts";
import { Flag, Space, has, isFunction } from "../facts/model.ts";
import type { CallExpr, Decl, MemberExpr } from "../facts/model.ts";
import {
  PARAMETER,
  isInStubs,
  mayBeGivenClient,
  parameterName,
  servicesOf,
  type Service,
  type Stubs,
} from "./stubs.ts";

const spelled = (stubs: Stubs, name: string): string => (stubs.keepsNames ? name : foldedName(name));

/** Says that a function handles the rpc of a name, should the service have one. */
export function handle(w: Wiring, stubs: Stubs, { name, trail }: Service, method: string, handler: Decl): void {
  if (!isInStubs(handler) && !handler.file.isPrelude)
    w.rpc(name, trail, spelled(stubs, method), stubs.defined?.(w.cx, handler) ?? handler);
}

/** The same for each method that a type has, itself or from the project's own ancestors. */
function serveType(w: Wiring, stubs: Stubs, service: Service, type: Maybe): void {
  const { cx } = w;
  for (const option of optionsOf(type)) {
    const seen = new Set<string>();
    for (const { decl } of lineageOf(cx, option).filter(isTyped)) {
      if (isInStubs(decl) || decl.file.isPrelude || decl.kind === "interface" || decl.kind === "trait") continue;
      const named = stubs.methods?.(cx, decl).map((method) => [method.name, [method]] as const);
      for (const [name, members] of named ?? cx.index.allMembers(decl)) {
        const fitting = seen.has(name) ? [] : members.filter((member) => stubs.mayHandle?.(member) ?? true);
        if (fitting.length > 0) seen.add(name);
        for (const member of fitting) {
          const held = (): Decl | undefined => symbolOf(memberOf(cx, option, name, Space.Value));
          const handler = isFunction(member) ? member : w.codeOf(termOf(E.decl(held() ?? member))).at(-1);
          if (handler && !has(handler, Flag.Abstract)) handle(w, stubs, service, name, handler);
        }
      }
    }
  }
}

/** Says that a value, which is handed to a server, implements a service. */
export function serve(w: Wiring, stubs: Stubs, service: Service, value: Term | undefined): void {
  if (!value || isInStubs(w.file.root)) return;
  // Its declared type may be the generated interface, and then only what it was given tells.
  for (const { expr } of [value, ...sourcesOf(w.cx, value)]) serveType(w, stubs, service, evaluate(w.cx, expr));
}

/** The rule for the types that derive from a generated base. */
export const servers =
  (stubs: Stubs) =>
  (defined: Decl, w: Wiring): void => {
    // A class without a name is no definition, but its methods are.
    const decl = defined.kind === "method" && defined.parent!.kind === "object" ? defined.parent! : defined;
    if (decl.bases.length === 0 || decl.kind === "interface" || isInStubs(decl)) return;
    const { cx } = w;
    for (const service of decl.bases.flatMap((base) => servicesOf(cx, stubs, termOf(base), stubs.base))) {
      if (decl.kind !== "impl") serveType(w, stubs, service, selfOf(cx, decl));
      else
        for (const method of [...cx.index.allMembers(decl).values()].flat().filter(isFunction))
          handle(w, stubs, service, method.name, method);
    }
  };

/** The method that a call runs, unless that is one which the project has written. */
function foreignMethod(cx: Linker, stubs: Stubs, call: CallExpr): MemberExpr | undefined {
  const written = writtenCallee(call);
  if (written.kind !== "member") return undefined;
  const callee = stubs.invokers?.test(written.name) && written.object.kind === "member" ? written.object : written;
  const method = symbolOf(lookUp(cx, callee));
  return !method || isInStubs(method) || method.parent?.kind === "interface" ? callee : undefined;
}

/** The rule for the calls of a client's methods. */
export const clients = (stubs: Stubs, names: RegExp = /./): CallRule => [
  names,
  (site, w) => {
    const { object, name: method } = foreignMethod(w.cx, stubs, site.expr)!;
    if (isInStubs(w.file.root)) return;
    for (const { name, trail } of servicesOf(w.cx, stubs, beside(site, object), stubs.client, PARAMETER))
      for (const rpc of new Set([method, method.replace(stubs.suffix ?? "", "")]))
        w.rpc(name, trail, spelled(stubs, rpc));
  },
  (cx, call) => foreignMethod(cx, stubs, call) !== undefined,
];

const parametersOf = (cx: Linker, call: CallExpr): readonly Decl[] =>
  resolveCall(cx, call)?.choice?.signature.params ?? [];

/** The rule that follows clients into the project's functions, in a language that need not declare types. */
export const passingClients = (stubs: Stubs): CallRule => [
  /./,
  (site, w) => {
    const { cx } = w;
    site.expr.args.forEach((arg, i, args) => {
      const parameter = parameterFor(parametersOf(cx, site.expr), args, i);
      if (!parameter || !mayBeGivenClient(parameter)) return;
      for (const { name, trail } of servicesOf(cx, stubs, beside(site, arg), stubs.client, PARAMETER))
        w.rpc(name, trail, parameterName(cx, parameter));
    });
  },
  (cx, call) => call.args.length > 0 && parametersOf(cx, call).some(mayBeGivenClient),
];

/** The rule for a generated function that hands an implementation to a server. `names` captures the service. */
export const registrars = (
  stubs: Stubs,
  names: RegExp,
  given: (call: Term<CallExpr>) => Term | undefined,
): CallRule => [
  names,
  (site, w) => {
    const pattern = new RegExp(names.source.replace("^", "(?:^|\\.)"));
    for (const service of servicesOf(w.cx, stubs, beside(site, writtenCallee(site.expr)), pattern))
      serve(w, stubs, service, given(site));
  },
];
