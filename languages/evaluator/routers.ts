/**
 * Tells which router a value is. Frameworks differ in their words, but all make a router, derive groups from it, keep
 * it in variables, return it, and pass it to functions.
 *
 * A router goes by a key that every file comes to alike: that of the variable nearest to the call that made it. A
 * function's parameter is a router of its own, on which each caller mounts what it passes. So `register(api)` is followed
 * from the caller's side, and no function has to know its callers.
 */
import { joinUrl } from "../../schema/urls.ts";
import { enclosing, isFunction, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import { resolveCall } from "./calls.ts";
import { outsideTests, type CallRule } from "./framework.ts";
import { parameterFor } from "./overloads.ts";
import type { Linker } from "./policy.ts";
import { beside, isCall, isFrom, receiverOf, sourcesOf, type Term } from "./terms.ts";
import type { Router } from "./wiring.ts";

/** What a call adds to a router. */
export interface Group {
  readonly prefix?: string | undefined;
  readonly middleware?: readonly Term[];
}

/** One framework's words for routers. */
export interface Dialect {
  /** Matches the whole names of what makes a router when it is called, and of the types that routers have. */
  readonly routers: RegExp;
  /** What a call that makes a router says of it. Default: nothing. */
  made?(cx: Linker, call: Term<CallExpr>): Group;
  /** If a method of this name gives back its router, or a group of it: what it adds. */
  derived?(cx: Linker, call: Term<CallExpr>): Group | undefined;
  /** Whether a parameter whose type does not say so may be a router, which it is if one is passed there. */
  readonly isUntyped?: boolean;
}

const MOST_LINKS = 200;

/** The key of the router that a variable holds, that a function returns, or that a parameter is given. */
export function routerKey(cx: Linker, decl: Decl): string {
  if (decl.id !== undefined || decl.kind === "file" || decl.kind === "lambda") return cx.index.addressOf(decl);
  const owner = enclosing(
    decl.parent,
    (scope) => scope.id !== undefined || scope.kind === "file" || isFunction(scope),
  )!;
  return `${cx.index.addressOf(owner)} ${decl.kind === "parameter" ? owner.params.indexOf(decl) : decl.name}`;
}

const withGroup = (router: Router, { prefix = "", middleware = [] }: Group): Router => ({
  ...router,
  prefix: joinUrl(router.prefix ?? "", prefix),
  middleware: [...(router.middleware ?? []), ...middleware],
});

function heldBy(cx: Linker, holders: readonly Decl[]): Router[] {
  const [key, ...earlier] = holders.map((holder) => routerKey(cx, holder));
  return key === undefined ? [] : [{ key, earlier }];
}

/** The routers that a value may be; none if there is no evidence that it is one. */
export function routersOf(cx: Linker, dialect: Dialect, term: Term | undefined, depth: number = 0): Router[] {
  return (depth < MOST_LINKS ? sourcesOf(cx, term) : []).flatMap((source): Router[] => {
    const { expr, holders } = source;
    if (isCall(source)) {
      const group = dialect.derived?.(cx, source);
      const outer = group ? routersOf(cx, dialect, receiverOf(source), depth + 1) : [];
      if (outer.length > 0) return outer.map((router) => withGroup(router, group!));
      if (isFrom(cx, source.expr.callee, dialect.routers))
        return heldBy(cx, holders).map((router) => withGroup(router, dialect.made?.(cx, source) ?? {}));
      const maker = isFrom(cx, expr, dialect.routers)
        ? resolveCall(cx, source.expr)?.choice?.signature.decl
        : undefined;
      return maker ? heldBy(cx, [...holders, maker]) : [];
    }
    const decl = expr.kind === "decl" && !isFunction(expr.decl) && expr.decl.kind !== "class" ? expr.decl : undefined;
    if (!decl) return [];
    if (isFrom(cx, expr, dialect.routers)) return [{ key: routerKey(cx, decl) }];
    return dialect.isUntyped && decl.kind === "parameter" ? [{ key: routerKey(cx, decl), isGuess: true }] : [];
  });
}

/** The router that a function takes as its first parameter, as the plugins and the callbacks of groups do. */
export const parameterRouter = (cx: Linker, fn: Decl): Router[] =>
  fn.params.slice(0, 1).map((parameter) => ({ key: routerKey(cx, parameter) }));

/** Any parameter without a type might be handed on as a router. Only those that are named like one are followed. */
const NAME_OF_ROUTER = /app|rout|server|api|instance|blueprint|^(r|bp|fastify)$/i;

const mayBeRouter = (arg: Expr): boolean =>
  arg.kind === "named" ? mayBeRouter(arg.value) : ["name", "decl", "member", "call"].includes(arg.kind);

/** The arguments of a call that a function of the project may take as routers, each with its parameter. */
function passedBy(cx: Linker, dialect: Dialect, call: CallExpr): [Expr, Decl][] {
  const { args } = call;
  const signature = args.some(mayBeRouter) ? resolveCall(cx, call)?.choice?.signature : undefined;
  if (!signature || signature.decl.file.isPrelude) return [];
  return args.flatMap((arg, i): [Expr, Decl][] => {
    const parameter = mayBeRouter(arg) ? parameterFor(signature.params, args, i) : undefined;
    const isTaken = parameter && (NAME_OF_ROUTER.test(parameter.name) || isFrom(cx, parameter.type, dialect.routers));
    return isTaken ? [[arg, parameter]] : [];
  });
}

/** The rule that follows routers into the project's functions. */
export const passingRouters = (dialect: Dialect): CallRule => [
  /./,
  (site, w) => {
    const { cx } = w;
    for (const [arg, parameter] of passedBy(cx, dialect, site.expr)) {
      const inner = { key: routerKey(cx, parameter) };
      for (const router of routersOf(cx, dialect, beside(site, arg))) {
        // A group gets a key of its own. To mount the parameter would mount every other router that is passed there.
        const isGroup = router.prefix || router.middleware?.length;
        const group = { key: `${router.key} ${router.prefix} ${inner.key}`, isGuess: router.isGuess ?? false };
        if (isGroup) w.mount(router, group);
        w.share(isGroup ? group : router, inner);
      }
    }
  },
  (cx, call, file) => outsideTests(cx, call, file) && passedBy(cx, dialect, call).length > 0,
];
