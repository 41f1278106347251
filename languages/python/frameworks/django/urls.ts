/**
 * Lists of URL patterns. A call of `path` does not say which list it ends up in, so these rules start from the other end:
 * at each variable of a module, from which they walk down through sums of lists and through `include`. A variable is a
 * router, which a list that names it mounts. Only `urlpatterns` is known to be served; any other is if it is mounted.
 */
import { joinUrl } from "../../../../schema/urls.ts";
import { evaluate, lookUp } from "../../../evaluator/evaluate.ts";
import { moduleMember } from "../../../evaluator/names.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { routerKey, routersOf } from "../../../evaluator/routers.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  isFrom,
  itemsOf,
  sourcesOf,
  termOf,
} from "../../../evaluator/terms.ts";
import { textOf, textsOf, valuesOf, type Term } from "../../../evaluator/terms.ts";
import { declOf } from "../../../evaluator/values.ts";
import type { Router, Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { HOLE, Space, type CallExpr, type Decl } from "../../../facts/model.ts";
import { ADMIN, ADMIN_SITE } from "./admin.ts";
import { derivesFrom } from "./classes.ts";
import { ninjaRouters } from "./ninja.ts";
import { urlOfPath, urlOfRegex } from "./patterns.ts";
import { textsOfSetting } from "./settings.ts";
import { addView, viewSetRouters } from "./views.ts";

const PATTERN = /^django\.(urls|conf\.urls)\.(conf\.)?(path|re_path|url)$/;
const INCLUDE = /^django\.(urls|conf\.urls)\.(conf\.)?include$/;
const MOST_DEPTH = 16;

const variableIn = (cx: Linker, module: Decl, name: string): Decl | undefined =>
  symbolOf(moduleMember(cx, module, name, Space.Value));

const isVariableOfModule = (decl: Decl | undefined): decl is Decl =>
  (decl?.kind === "variable" || decl?.kind === "constant") && decl.parent?.kind === "file";

/** A prefix from the settings or the environment is taken at its default. */
const writtenUrl = (cx: Linker, term: Term | undefined): string => {
  const [translated] = sourcesOf(cx, term)
    .filter(isCall)
    .filter(({ expr }) => isFrom(cx, expr.callee, /^django\.utils\.translation\./));
  return textOf(cx, translated ? argumentOf(translated, 0) : term) ?? textsOf(cx, term)[0] ?? HOLE;
};

class Walk {
  private depth = 0;
  private namespaces = 0;

  constructor(private readonly w: Wiring) {}

  /** Adds to a router all the patterns that a value holds. */
  add(router: Router, term: Term): void {
    if (this.depth > MOST_DEPTH || this.mountOwner(router, term)) return;
    this.depth++;
    const { cx } = this.w;
    const { expr } = term;
    const named = expr.kind === "name" || expr.kind === "member" || expr.kind === "decl";
    const variable = named ? symbolOf(lookUp(cx, expr)) : undefined;
    if (expr.kind === "union") for (const option of expr.options) this.add(router, beside(term, option));
    else if (expr.kind === "spread" || expr.kind === "named") this.add(router, beside(term, expr.value));
    else if (isVariableOfModule(variable) && !textOf(cx, term)) this.w.mount(router, { key: routerKey(cx, variable) });
    else for (const source of sourcesOf(cx, term)) this.addSource(router, source);
    this.depth--;
  }

  private addSource(router: Router, source: Term): void {
    const { cx } = this.w;
    const { expr } = source;
    if (isCall(source)) return this.w.atCall(expr, () => this.addCall(router, source));
    if (this.mountOwner(router, source)) return;
    // A sum of lists, one of which is named like a URL, is kept as a text of holes.
    const parts = expr.kind === "tuple" ? expr.items : expr.kind === "text" ? expr.holes : [];
    const application =
      expr.kind === "tuple" && parts[1]?.kind === "text" ? textOf(cx, beside(source, parts[1])) : undefined;
    if (application !== undefined) return this.include(router, beside(source, parts[0]!), application);
    for (const part of parts) this.add(router, beside(source, part));
  }

  /** Mounts what has the `urls` of `router.urls`. False if that is no router, API or admin site. */
  private mountOwner(router: Router, urls: Term): boolean {
    const { w } = this;
    if (urls.expr.kind !== "member" || urls.expr.name !== "urls") return false;
    const owner = beside(urls, urls.expr.object);
    if (isFrom(w.cx, owner.expr, ADMIN_SITE)) {
      w.route(ADMIN, { methods: ["ANY"], url: "{**}", handler: undefined, name: "index" });
      w.mount(router, ADMIN, "", "admin");
      return true;
    }
    const inner = [viewSetRouters, ninjaRouters].flatMap((dialect) => routersOf(w.cx, dialect, owner));
    for (const each of inner) w.mount(router, each);
    return inner.length > 0;
  }

  private addCall(router: Router, call: Term<CallExpr>): void {
    const { cx } = this.w;
    const { callee, args } = call.expr;
    if (isFrom(cx, callee, PATTERN)) return this.addPattern(router, call);
    if (isFrom(cx, callee, INCLUDE))
      return this.include(router, argumentOf(call, 0, "arg"), textOf(cx, argumentOf(call, 1, "namespace")));
    // What wraps patterns, as `format_suffix_patterns` does, is taken to keep them.
    const isTranslated =
      calledName(call) === "i18n_patterns" &&
      textOf(cx, argumentOf(call, undefined, "prefix_default_language")) !== "False";
    const inner = isTranslated ? { ...router, prefix: joinUrl(router.prefix ?? "", "{language}/") } : router;
    for (const arg of args) if (arg.kind !== "named") this.add(inner, beside(call, arg));
  }

  private addPattern(router: Router, call: Term<CallExpr>): void {
    const { cx } = this.w;
    const written = writtenUrl(cx, argumentOf(call, 0, "route"));
    const url = isFrom(cx, call.expr.callee, /\.path$/) ? urlOfPath(written) : urlOfRegex(written);
    const view = argumentOf(call, 1, "view");
    const isNested = (source: Term): boolean =>
      source.expr.kind === "tuple" ||
      E.nameOf(source.expr) === "urls" ||
      (isCall(source) && isFrom(cx, source.expr.callee, INCLUDE));
    if (view && [view, ...sourcesOf(cx, view)].some(isNested))
      this.add({ ...router, prefix: joinUrl(router.prefix ?? "", url) }, view);
    else addView(this.w, router, url, view, textOf(cx, argumentOf(call, 3, "name")));
  }

  /** `included` is a module, its name, a list, or one of these paired with the name of its application. */
  private include(router: Router, included: Term | undefined, namespace: string | undefined): void {
    if (!included) return;
    const { w } = this;
    const { cx } = w;
    const [first, application, ...others] = itemsOf(cx, included);
    const name = others.length === 0 ? textOf(cx, application) : undefined;
    if (name !== undefined) return this.include(router, first, namespace ?? name);
    const dotted = textsOf(cx, included).flatMap((text) => cx.policy.codeNamed!(cx, w.file, `${text}:`) ?? []);
    const modules = [...dotted, declOf(evaluate(cx, included.expr))].filter((each) => each?.kind === "file");
    for (const module of modules) {
      const [patterns, own] = ["urlpatterns", "app_name"].map((each) => variableIn(cx, module!, each));
      if (patterns)
        w.mount(router, { key: routerKey(cx, patterns) }, "", namespace ?? (own && textOf(cx, termOf(E.decl(own)))));
    }
    if (modules.length > 0) return;
    const inner = namespace === undefined ? router : { key: `${router.key} ${this.namespaces++}`, isGuess: true };
    w.mount(router, inner, "", namespace);
    this.add(inner, included);
  }
}

const importsPatterns = (cx: Linker, module: Decl): boolean =>
  ["path", "re_path", "url", "urls"].some((name) => cx.index.members(module, name)[0]?.kind === "import");

const UNKNOWN_PREFIX: Router = { key: "django" };

/** Reads a variable of a module, or the `get_urls` by which an admin or an application adds its own. */
export function readPatterns(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const isMethod = decl.name === "get_urls" && derivesFrom(cx, decl.parent!, /^django\./);
  if (!isMethod && !(isVariableOfModule(decl) && (decl.name === "urlpatterns" || importsPatterns(cx, decl.parent!))))
    return;
  const router = { key: routerKey(cx, decl), isGuess: !isMethod && decl.name !== "urlpatterns" };
  const walk = new Walk(w);
  for (const value of valuesOf(decl)) walk.add(router, termOf(value));
  if (router.isGuess) return;
  if (isMethod && derivesFrom(cx, decl.parent!, ADMIN_SITE)) return w.mount(ADMIN, router);
  // Patterns that are neither the root's nor seen to be included may lie anywhere.
  const roots = textsOfSetting(cx, "ROOT_URLCONF").flatMap(
    (name) => cx.policy.codeNamed!(cx, w.file, `${name}:`) ?? [],
  );
  if (isMethod || (roots.length > 0 && !roots.some((root) => variableIn(cx, root, "urlpatterns") === decl)))
    w.home(UNKNOWN_PREFIX, router, HOLE);
}
