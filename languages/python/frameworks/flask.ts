/** Flask and Quart, with the resources of Flask-RESTful, Flask-RESTX and flask-smorest. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { passingRouters, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { argumentOf, beside, calledName, isCall, isFrom, itemsOf, receiverOf } from "../../evaluator/terms.ts";
import { sourcesOf, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import { EVERY_ROUTER, type Route, type Router, type Site, type Wiring } from "../../evaluator/wiring.ts";
import type { CallExpr } from "../../facts/model.ts";
import { VERBS, around, methodsIn, serve, verbsOf, wrap } from "./handlers.ts";
import { attributeIn, classAt, decorating, decoratorFrom, keyword, memberIn, registered } from "./origins.ts";
import { adding } from "./relayed.ts";

const PACKAGES = "(flask|quart|apiflask|flask_(restful|restx|restplus|smorest|openapi3))";
const from = (names: string): RegExp => new RegExp(`^${PACKAGES}\\.(\\w+\\.)*(${names})$`);
const [BLUEPRINT, API, NAMESPACE] = [from("(API)?Blueprint"), from("Api"), from("Namespace")];

const dialect: Dialect = {
  routers: from("(API)?(Flask|Blueprint)|Quart|OpenAPI|Api|Namespace"),
  made: (cx, call) => ({ prefix: prefixIn(cx, keyword(call, "prefix")) }),
  derived: (cx, call) => (calledName(call) === "namespace" ? { prefix: ownPlace(cx, call, true).prefix } : undefined),
  isUntyped: true,
};

const urlOf = (written: string): string =>
  written.replace(/<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>/g, (_, type, name) => `{${type === "path" ? "*" : ""}${name}}`);

const prefixIn = (cx: Linker, term: Term | undefined): string | undefined => textsOf(cx, term).map(urlOf)[0];

/** The prefix and the name that a blueprint or a namespace is made with. Its registration may give it others. */
interface Place {
  readonly prefix: string;
  readonly name?: string;
}

function ownPlace(cx: Linker, call: Term<CallExpr>, isNamespace: boolean): Place {
  const name = textsOf(cx, argumentOf(call, 0, "name"))[0];
  if (isNamespace) return { prefix: prefixIn(cx, argumentOf(call, 2, "path")) ?? `/${name ?? ""}` };
  const prefix = prefixIn(cx, keyword(call, "url_prefix")) ?? "";
  return name === undefined ? { prefix } : { prefix, name: `${name}.` };
}

function register(site: Site, w: Wiring): void {
  const { cx } = w;
  const isNamespace = site.name === "add_namespace";
  const given = prefixIn(cx, isNamespace ? argumentOf(site, 1, "path") : keyword(site, "url_prefix"));
  const renamed = textOf(cx, keyword(site, "name"));
  for (const source of sourcesOf(cx, argumentOf(site, 0, isNamespace ? "ns" : "blueprint"))) {
    // What `api.namespace(…)` makes is in its place already, and a parameter does not show its own prefix.
    if (isCall(source) ? calledName(source) === "namespace" : given === undefined) continue;
    const own: Place = isCall(source) ? ownPlace(cx, source, isNamespace) : { prefix: "" };
    for (const outer of routersOf(cx, dialect, receiverOf(site)))
      for (const inner of routersOf(cx, dialect, source))
        w.mount(around(outer, inner), inner, given ?? own.prefix, renamed ? `${renamed}.` : own.name);
  }
}

/** An `Api` lies in the application or the blueprint that it is given, when it is made or later. */
function attach(w: Wiring, api: Term | undefined, site: Site): void {
  const { cx } = w;
  const apis = sourcesOf(cx, api).filter((each) => isCall(each) && isFrom(cx, each.expr.callee, API));
  for (const inner of apis.flatMap((each) => routersOf(cx, dialect, each)))
    for (const outer of routersOf(cx, dialect, argumentOf(site, 0, "app"))) w.mount(around(outer, inner), inner);
}

function made(site: Site, w: Wiring): void {
  const { cx } = w;
  if (!isFrom(cx, site.expr.callee, dialect.routers)) return;
  attach(w, site, site);
  const isNamespace = isFrom(cx, site.expr.callee, NAMESPACE);
  const { prefix, name } = ownPlace(cx, site, isNamespace);
  for (const router of routersOf(cx, dialect, site)) {
    if (isNamespace || isFrom(cx, site.expr.callee, BLUEPRINT))
      w.home({ key: `before ${router.key}` }, router, prefix, name);
    for (const each of itemsOf(cx, keyword(site, "decorators"))) w.middleware({ key: router.key }, each);
  }
}

/** What a function, a class or its `as_view(…)` does with a URL. */
function routesTo(w: Wiring, site: Site, handler: Term | undefined): Omit<Route, "url">[] {
  const { cx } = w;
  const asView = sourcesOf(cx, handler)
    .filter(isCall)
    .find((call) => calledName(call) === "as_view");
  const view = classAt(cx, asView ? receiverOf(asView) : handler);
  const listed = keyword(site, "methods") ?? (view && attributeIn(cx, view, "methods"));
  const endpoint = site.name === "add_url_rule" ? argumentOf(site, 1, "endpoint") : keyword(site, "endpoint");
  const name = textOf(cx, endpoint) ?? textOf(cx, asView && argumentOf(asView, 0, "name"));
  const methods = VERBS.includes(site.name) ? [site.name] : methodsIn(cx, listed);
  if (!view) return [{ methods, handler, name: name ?? w.codeOf(handler).at(-1)?.name }];
  const dispatch = memberIn(cx, view, "dispatch_request");
  const verbs = verbsOf(cx, view, listed);
  const wrappers = ["decorators", "method_decorators"].flatMap((each) => itemsOf(cx, attributeIn(cx, view, each)));
  const middleware = [...wrappers, memberIn(cx, view, "__init__"), verbs.length > 0 ? dispatch : undefined];
  const routes = verbs.length > 0 ? verbs : dispatch ? [{ methods, handler: dispatch }] : [];
  return routes.map((route) => ({ ...route, middleware, name: name ?? view.name.toLowerCase() }));
}

/** A resource may have several URLs, which are all the arguments from `first` on. */
function declare(site: Site, handler: Term | undefined, w: Wiring, first?: number): void {
  const routers = handler ? routersOf(w.cx, dialect, receiverOf(site)) : [];
  const positional = site.expr.args.filter(({ kind }) => kind !== "named").map((arg) => beside(site, arg));
  const urls = (first === undefined ? [] : positional.slice(first)).flatMap((url) =>
    url.expr.kind === "spread" ? itemsOf(w.cx, beside(url, url.expr.value)) : [url],
  );
  for (const route of routers.length > 0 ? routesTo(w, site, handler) : [])
    for (const router of routers)
      for (const url of urls.length > 0 ? urls : [argumentOf(site, 0, "rule")]) serve(w, router, url, urlOf, route);
}

/** A blueprint's hook with `app` in its name is for the whole application. */
const reachOf = ({ name }: Site, router: Router): Router =>
  /(^|_)app_/.test(name) && !router.isGuess ? EVERY_ROUTER : router;

function aroundRequests(site: Site, w: Wiring): void {
  for (const router of routersOf(w.cx, dialect, receiverOf(site))) wrap(w, reachOf(site, router), registered(site));
}

function calledBack(site: Site, code: Term | undefined, w: Wiring): void {
  const routers = routersOf(w.cx, dialect, receiverOf(site));
  if (routers.length === 0) return;
  const isError = site.name.includes("error");
  for (const router of isError ? routers : []) wrap(w, reachOf(site, router), code);
  w.entry(
    code,
    isError ? "handles an exception" : site.name.includes("template") ? "used by templates" : "a hook of Flask",
  );
}

/** Flask-Login, Flask-HTTPAuth and Flask-JWT-Extended ask these who sends a request. */
const AUTHENTICATES =
  /^flask_\w+\.\w+\.((user|request|user_lookup|token_in_blocklist)_loader|verify_(password|token))$/;
const OF_EXTENSION = /^flask_\w+\.[A-Z]\w+\.(\w+_(loader|handler)|on|event|\w+selector|representation)$/;

export const flask: Framework = {
  name: "flask",
  signs: { imports: new RegExp(`^${PACKAGES}\\b`) },
  calls: [
    ...decorating(/^(route|resource|get|post|put|patch|delete)$/, (site, code, w) => declare(site, code, w, 0)),
    ...adding(/^add_(url_rule|resource)$/, (site, w) =>
      site.name === "add_resource"
        ? declare(site, argumentOf(site, 0, "resource"), w, 1)
        : declare(site, argumentOf(site, 2, "view_func"), w),
    ),
    [/^(register_blueprint|register_api|add_namespace)$/, register],
    [/(Blueprint|Api|API|Namespace)$/, made],
    [/^init_app$/, (site, w) => attach(w, receiverOf(site), site)],
    [
      /^((before|after|teardown)_(app_)?(first_)?request|teardown_appcontext|(app_)?(context_processor|url_value_preprocessor))$/,
      aroundRequests,
    ],
    ...decorating(/^(app_)?(errorhandler|template_(filter|global|test))$/, calledBack),
    [
      /^(add_(app_)?template_\w+|shell_context_processor|(app_)?url_defaults|record_once|(before|after|while)_serving)$/,
      (site, w) => calledBack(site, registered(site), w),
    ],
    [/^register_error_handler$/, (site, w) => calledBack(site, argumentOf(site, 1, "f"), w)],
    passingRouters(dialect),
  ],
  definition(decl, w) {
    if (decoratorFrom(w.cx, decl, AUTHENTICATES)) w.middleware(EVERY_ROUTER, decl);
    else if (decoratorFrom(w.cx, decl, OF_EXTENSION)) w.entry(decl, "registered with an extension of Flask");
  },
};
