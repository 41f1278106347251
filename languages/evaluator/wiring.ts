/**
 * Collects what the rules of frameworks find in a file, as rows of `wiring`.
 *
 * A route's URL is seldom written in one file: one declares `/users`, and others mount that under `/v1` and `/api`. A file
 * says only its own part, against keys that stand for routers, and the stage `frameworks` puts the parts together. So a
 * refresh links no more files for a changed prefix than it would for any edit.
 */
import type { RouteKind, WiringRow } from "../../schema/tables/frameworks.ts";
import { joinUrl, withoutSecrets } from "../../schema/urls.ts";
import type { RefKind } from "../../schema/vocabulary.ts";
import * as E from "../facts/expr.ts";
import { HOLE, enclosing, isClassLike, isFunction } from "../facts/model.ts";
import type { CallExpr, Decl, Expr, Outline, Reference } from "../facts/model.ts";
import { lookUp } from "./evaluate.ts";
import type { Framework } from "./framework.ts";
import type { OpenFile } from "./outline-index.ts";
import type { Linker } from "./policy.ts";
import { symbolOf } from "./targets.ts";
import { beside, isCall, sourcesOf, textsOf, valuesOf, type Term } from "./terms.ts";

/** A call as a rule sees it. In a loop over a list that is written out, there is one for each item. */
export interface Site extends Term<CallExpr> {
  /** As it is written. */
  readonly name: string;
  /** The enclosing symbol. */
  readonly source: Decl | undefined;
  /** The declaration that it is a decorator of. */
  readonly decorated: Decl | undefined;
}

/** A place in a router: the router's key, and the prefix that a group of it adds. */
export interface Router {
  readonly key: string;
  readonly prefix?: string;
  /** What a group runs around its handlers. */
  readonly middleware?: readonly Term[];
  /** It is a parameter without a type, and so a router only if one is passed to it. */
  readonly isGuess?: boolean;
  /** The keys that it had inside the functions that made it. Their routes are its own. */
  readonly earlier?: readonly string[];
}

/** Stands for all routers of a framework. */
export const EVERY_ROUTER: Router = { key: "*" };

/** A symbol or file; or a value, which is followed to the project's function or class. */
export type Code = Decl | Term | undefined;

export interface Route {
  readonly methods: readonly string[];
  /**
   * With `{name}` for each parameter, and `{*name}` for one that takes all the rest. `{**}` does too, and is not shown.
   * The segment of a `{name?}` may be left out.
   */
  readonly url: string;
  readonly handler: Code;
  readonly middleware?: readonly Code[];
  readonly name?: string | undefined;
  readonly protocol?: RouteKind;
}

export interface Request {
  /** Default: `ANY`. */
  readonly method?: string | undefined;
  /** A `HOLE` at its start stands for a base that is not known. */
  readonly url?: string;
  /** The name of a route, in place of the URL. */
  readonly name?: string;
  /** The router that it is handed to, wherever that is mounted. Default: the whole application. */
  readonly router?: Router;
  /** It is a request only if this function of the project sends one, itself or by a few calls. */
  readonly through?: Decl;
  /** Its client could as well be talking to another program. */
  readonly isGuess?: boolean;
  readonly protocol?: RouteKind;
}

/** A reference that a framework makes, where the language sees none or another. */
export interface FrameworkReference extends Place {
  readonly kind: RefKind;
  readonly name: string;
  readonly target: Decl;
}

interface Place {
  readonly line: number;
  readonly col: number;
  readonly source: Decl | undefined;
}

const MOST_WRAPPERS = 4;

const spelled = (url: string): string => url.replaceAll(HOLE, "{}");

export class Wiring {
  readonly rows: WiringRow[] = [];
  readonly references: FrameworkReference[] = [];
  /** The calls that have been read, and are not yet in `places`. Few files need those. */
  readonly calls: Reference[] = [];
  readonly file: Outline;
  private framework = "";
  private place: Place = { line: 1, col: 1, source: undefined };
  private readonly places = new Map<Expr, Place>();
  private readonly said = new Set<string>();

  constructor(
    readonly cx: Linker,
    private readonly open: OpenFile,
    private readonly moduleIdOf: (file: Outline) => string,
  ) {
    this.file = open.outline;
  }

  /** The file's symbols and impls. */
  get definitions(): OpenFile["bodies"]["definitions"] {
    return this.open.bodies.definitions;
  }

  /** What the file puts into members after they were declared, where its extractor records that. */
  get stores(): OpenFile["bodies"]["stores"] {
    return this.open.bodies.stores;
  }

  /** The id of the symbol or module that a declaration is, or lies in. */
  private idOf(decl: Decl | undefined): string {
    return enclosing(decl, ({ id }) => id !== undefined)?.id ?? this.moduleIdOf((decl ?? this.file.root).file);
  }

  private add(kind: WiringRow["kind"], fields: Partial<WiringRow>): void {
    const { file, framework, place } = this;
    const row: WiringRow = {
      file: file.path,
      kind,
      framework,
      path: file.path,
      line: place.line,
      col: place.col,
      source_id: this.idOf(place.source),
      target_id: null,
      protocol: null,
      router: null,
      inner: null,
      method: null,
      url: null,
      name: null,
      first_line: null,
      last_line: null,
      is_guess: false,
    };
    this.rows.push(Object.assign(row, fields));
  }

  /**
   * The functions and classes of the project that a value runs. A variable that holds what a call made, as in
   * `login = catchAsync(() => {})`, is one itself. Of a call without a name, they are the functions that it wraps; or else
   * its callee, which has made the function. A string gives the symbol or file that it names, as `"shop.views.home"` does.
   */
  codeOf(code: Code, depth: number = 0): Decl[] {
    if (!code || "file" in code) return code ? [code] : [];
    const { cx } = this;
    const plainer =
      code.expr.kind === "call" || code.expr.kind === "op" ? cx.policy.unfold?.(cx, code.expr) : undefined;
    if (plainer) return this.codeOf({ ...code, expr: plainer }, depth);
    const named = code.expr.kind === "call" ? undefined : symbolOf(lookUp(cx, code.expr));
    if (named?.id !== undefined && !named.file.isPrelude && valuesOf(named).some(({ kind }) => kind === "call"))
      return [named];
    const made = (call: Term<CallExpr>): Decl[] => {
      const args = depth < MOST_WRAPPERS ? call.expr.args.filter(({ kind }) => kind !== "named") : [];
      const wrapped = args.flatMap((arg) => this.codeOf(beside(call, arg), depth + 1)).filter(isFunctionOrClass);
      const maker = symbolOf(lookUp(cx, E.withoutArguments(call.expr.callee)));
      return [...(maker?.id !== undefined && !maker.file.isPrelude ? [maker] : []), ...wrapped];
    };
    if (isCall(code)) return made(code);
    return sourcesOf(cx, code).flatMap((source) => {
      if (isCall(source)) return made(source);
      if (source.expr.kind === "text")
        return textsOf(cx, source).flatMap((text) => cx.policy.codeNamed?.(cx, this.file, text) ?? []);
      return source.expr.kind === "decl" && isFunctionOrClass(source.expr.decl) ? [source.expr.decl] : [];
    });
  }

  /** Where a function without a name stands in this file. */
  private linesOf(fn: Decl | undefined): Pick<WiringRow, "first_line" | "last_line"> | undefined {
    const span = this.open.bodies.spans.find(({ decl }) => decl === fn);
    return span && { first_line: span.line, last_line: span.endLine };
  }

  /** Of the wrappers around a handler, the innermost is the handler, and the others are middleware. */
  route(router: Router, { methods, url, handler, middleware = [], name, protocol = "http" }: Route): void {
    const wrapped = this.codeOf(handler);
    const whole = spelled(joinUrl(router.prefix ?? "", url));
    const target_id = wrapped.length > 0 ? this.idOf(wrapped.at(-1)) : null;
    const lines = this.linesOf(wrapped.at(-1));
    const common = { router: router.key, is_guess: router.isGuess ?? false, url: whole };
    for (const method of methods)
      this.add("route", { ...common, ...lines, protocol, method: method.toUpperCase(), target_id, name: name ?? null });
    for (const each of [...(router.middleware ?? []), ...middleware, ...wrapped.slice(0, -1)])
      for (const decl of this.codeOf(each))
        this.add("middleware", { ...common, ...this.linesOf(decl), router: null, target_id: this.idOf(decl) });
  }

  /** Puts the routes of `inner` under a prefix in `outer`, and their names under a namespace and a colon, unless that ends in a dot. */
  mount(outer: Router, inner: Router, prefix: string = "", namespace?: string): void {
    const url = spelled(joinUrl(outer.prefix ?? "", prefix));
    for (const key of [inner.key, ...(inner.earlier ?? [])]) {
      if (key === outer.key) continue;
      this.add("mount", {
        router: outer.key,
        inner: key,
        url,
        name: namespace ?? null,
        is_guess: outer.isGuess ?? false,
      });
      for (const each of outer.middleware ?? []) this.middleware({ key, isGuess: outer.isGuess ?? false }, each);
    }
  }

  /** Says that `inner` is `outer` itself, as a parameter is what it is given. So its middleware is that of `outer`. */
  share(outer: Router, inner: Router): void {
    if (inner.key !== outer.key)
      this.add("share", { router: outer.key, inner: inner.key, url: "", is_guess: outer.isGuess ?? false });
  }

  /** Like `mount`, for a router that no file mounts. */
  home(outer: Router, inner: Router, prefix: string = "", namespace?: string): void {
    this.add("home", { router: outer.key, inner: inner.key, url: spelled(prefix), name: namespace ?? null });
  }

  /** Keeps the routes of a URL out of the prefixes under which `outer` mounts them. */
  unprefixed(outer: Router, url: string): void {
    this.add("unprefixed", { router: outer.key, url: spelled(url) });
  }

  /** Code that runs for all routes of a router, or for those under a prefix. */
  middleware(router: Router, code: Code, prefix: string = ""): void {
    const url = spelled(joinUrl(router.prefix ?? "", prefix));
    for (const decl of this.codeOf(code))
      this.add("middleware", {
        ...this.linesOf(decl),
        router: router.key,
        url,
        target_id: this.idOf(decl),
        is_guess: router.isGuess ?? false,
      });
  }

  /** Takes back that some middleware runs for all of a router's routes, for a later call that narrows it. */
  withdrawMiddleware({ id }: Decl): void {
    const kept = this.rows.filter(
      ({ kind, target_id, url }) => kind !== "middleware" || target_id !== id || url !== "",
    );
    this.rows.splice(0, Infinity, ...kept);
  }

  request({ method = "ANY", url, name, router, through, isGuess = false, protocol = "http" }: Request): void {
    this.add("request", {
      protocol,
      method: method.toUpperCase(),
      name: name ?? null,
      router: router?.key ?? null,
      url: url === undefined ? null : withoutSecrets(spelled(url)),
      target_id: through ? this.idOf(through) : null,
      is_guess: isGuess,
    });
  }

  /** A function handles an rpc of gRPC; or, without one, the code that is being read calls it. */
  rpc(service: string, stubs: string, name: string, handler?: Decl): void {
    this.add("rpc", { router: service, inner: stubs, name, target_id: handler ? this.idOf(handler) : null });
  }

  /** Code that is run from outside. `at` is the place that says so, if that is not the one being read. */
  entry(code: Code, reason: string, at?: { readonly path: string; readonly line: number }): void {
    for (const decl of this.codeOf(code)) this.add("entry", { target_id: this.idOf(decl), name: reason, ...at });
  }

  /** A framework loads a file, or a folder that ends in `/`, for some code. `line` is where the file names it, if it does. */
  loads(code: Decl, path: string, line?: number): void {
    this.add("loads", {
      target_id: this.idOf(code),
      path,
      line: line ?? 1,
      name: line === undefined ? null : code.name,
    });
  }

  /** The framework runs this file as it starts, though nothing imports it. */
  starts(): void {
    this.add("starts", {});
  }

  /** The code that is being read, or else `source`, may run whatever listens to an event of the framework. A guess counts as no call. */
  emit(event: string, source?: Decl, isGuess: boolean = false): void {
    this.add("emit", { name: event, is_guess: isGuess, ...(source && { source_id: this.idOf(source) }) });
  }

  /** One event sends another, as a template does that includes one. `at` is the place that says so. */
  relay(
    cause: string,
    event: string,
    at: { readonly path: string; readonly line: number },
    isGuess: boolean = false,
  ): void {
    const source_id = this.idOf(undefined);
    this.add("emit", { inner: cause, name: event, ...at, col: 1, source_id, is_guess: isGuess });
  }

  /** `isGuess`: nothing but its name makes the code a listener, so that is no use of it. */
  listen(event: string, code: Code, isGuess: boolean = false): void {
    for (const decl of this.codeOf(code))
      this.add("listen", { name: event, target_id: this.idOf(decl), is_guess: isGuess });
  }

  /** Code that may run wherever a symbol is used, as a hook does with its model. */
  runsWith(used: Decl, code: Code): void {
    const event = `use ${used.name} ${used.id}`;
    this.emit(event, used, true);
    this.listen(event, code);
  }

  /** Whether this is the first time that a rule asks with this key in this file. It spares saying the same again. */
  isFirst(key: string): boolean {
    return this.said.size < this.said.add(key).size;
  }

  /** For a rule that reads a whole file: what it says in `read` has the place of a call, if that is in this file. */
  atCall(call: Expr, read: () => void): void {
    const outer = this.place;
    for (const reference of this.calls.splice(0)) this.places.set(reference.expr, reference);
    this.place = this.places.get(call) ?? outer;
    read();
    this.place = outer;
  }

  /** A row of `refs` at the place that is being read. It replaces one there that has no target. */
  refer(kind: RefKind, target: Decl, name: string = target.name): void {
    if (target.id !== undefined && !target.file.isPrelude) this.references.push({ ...this.place, kind, name, target });
  }

  /** Gives what a rule says the place of one of the file's definitions, if `decl` is one. */
  at(decl: Decl | undefined, rule: () => void): void {
    const { place } = this;
    const line = this.definitions.find((each) => each.decl === decl)?.line;
    if (line !== undefined) this.place = { line, col: 1, source: decl };
    rule();
    this.place = place;
  }

  /** Runs a rule of a framework, and gives what it says a place. */
  apply(framework: Framework, place: Place, rule: () => void): void {
    this.framework = framework.name;
    this.place = place;
    this.cx.memo.guarded(rule);
  }
}

const isFunctionOrClass = (decl: Decl): boolean => isFunction(decl) || isClassLike(decl);
