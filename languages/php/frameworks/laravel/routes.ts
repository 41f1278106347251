/** The routes that `Route` declares, and the files that hold them. */
import { preferring } from "../../../../schema/group.ts";
import { joinUrl } from "../../../../schema/urls.ts";
import { resolveCall } from "../../../evaluator/calls.ts";
import { nearestPaths } from "../../../evaluator/foreign.ts";
import { outsideTests, type CallRule } from "../../../evaluator/framework.ts";
import { routerKey } from "../../../evaluator/routers.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  oneOrMany,
  sourcesOf,
  textOf,
  textsOf,
  type Term,
} from "../../../evaluator/terms.ts";
import { declOf } from "../../../evaluator/values.ts";
import type { Code, Router, Site, Wiring } from "../../../evaluator/wiring.ts";
import { HOLE, isFunction, type Decl } from "../../../facts/model.ts";
import { specifierOf } from "../../extract/imports.ts";
import { included } from "../../link/names.ts";
import { controllerKey, fullName, simpleName } from "../../vocabulary.ts";
import {
  argumentsOf,
  chainOf,
  classCalled,
  classNamedBy,
  endsChain,
  entriesOf,
  entryOf,
  isCalledOn,
} from "../reading.ts";
import { methodOf, outsideFunction, wordsOf, type CallTerm } from "../reading.ts";
import {
  fileRouter,
  groupAround,
  inside,
  isRouter,
  routerFor,
  scopeOf,
  withArray,
  withCalls,
  type Group,
} from "./groups.ts";
import { handlerRouter } from "./middleware.ts";
import { resourceRoutes } from "./resources.ts";

/** A string may leave out the namespace that a provider adds in another file, so the end of the full name decides. */
function controllerNamed(w: Wiring, group: Group, term: Term | undefined, written?: string): Decl | undefined {
  const { cx, file } = w;
  const name = written ?? textOf(cx, term);
  if (name === undefined) return classNamedBy(cx, file, term);
  const ending = name.startsWith("\\") ? name : `${group.namespace}\\${name}`;
  const whole = classCalled(cx, file, ending) ?? classCalled(cx, file, name);
  if (whole) return whole;
  const namesakes = cx.index
    .published(controllerKey(simpleName(name)))
    .filter((each) => fullName.of(each).endsWith(ending));
  const usual = preferring(namesakes, (each) => fullName.of(each).endsWith(`\\Controllers${ending}`));
  const [path, other] = nearestPaths(
    file.path,
    usual.map((each) => each.file.path),
  );
  return other ? undefined : usual.find((each) => each.file.path === path);
}

/** A closure, `[Class::class, 'method']`, `'Class@method'`, a method of the group's controller, or a class with `__invoke`. */
function handlerOf(w: Wiring, group: Group, action: Term | undefined): Code {
  const { cx } = w;
  const items = entriesOf(cx, action);
  if (items.length > 0) {
    const plain = items.filter(({ key }) => !key).map(({ value }) => value);
    const inner = entryOf(cx, action, "uses") ?? (plain.length === 1 ? plain[0] : undefined);
    return inner && entriesOf(cx, inner).length === 0 ? handlerOf(w, group, inner) : undefined;
  }
  const { expr } = action ?? {};
  if (expr?.kind === "text" && expr.text.startsWith(`${HOLE}@`))
    return methodOf(cx, classNamedBy(cx, w.file, beside(action!, expr.holes[0]!)), expr.text.slice(2));
  const [name, method] = textOf(cx, action)?.split("@") ?? [];
  const ofGroup =
    name && !method && group.controller && methodOf(cx, controllerNamed(w, group, group.controller), name);
  if (ofGroup) return ofGroup;
  const controller = controllerNamed(w, group, action, name);
  if (controller) return methodOf(cx, controller, method ?? "__invoke");
  return sourcesOf(cx, action).flatMap((source): Code[] => {
    const fn = source.expr.kind === "decl" && isFunction(source.expr.decl) ? source.expr.decl : undefined;
    return fn ? [fn.kind === "lambda" ? source : fn] : [];
  })[0];
}

/** `{post:slug}` is the parameter `post`, and one whose pattern allows slashes takes all the rest. */
function spelled(w: Wiring, url: string, calls: readonly CallTerm[]): string {
  const patterns = calls
    .filter((call) => calledName(call) === "where")
    .flatMap((call) => {
      const [key, value] = argumentsOf(call);
      return value ? [{ key, value }] : entriesOf(w.cx, key);
    });
  const open = patterns
    .filter(({ value }) => /\.[*+]/.test(textOf(w.cx, value) ?? ""))
    .map(({ key }) => textOf(w.cx, key));
  return url
    .replace(/\{(\w+)(?::\w+)?(\??)\}/g, (_, name: string, optional: string) =>
      open.includes(name) ? `{*${name}}` : `{${name}${optional}}`,
    )
    .replace(/^\/+|\/+$/g, "");
}

function addRoute(
  w: Wiring,
  group: Group,
  methods: readonly string[],
  url: string,
  handler: Code,
  name: string | undefined,
): void {
  const own = handler && "file" in handler ? handlerRouter(handler) : undefined;
  w.route(routerFor(w, group, own), { methods, url, handler, name });
}

const VERB = /^(get|post|put|patch|delete|options|any|match|view|redirect|permanentRedirect|fallback)$/;
const RESOURCE = /^(resources?|apiResources?|singleton|apiSingleton)$/;

function readVerb(w: Wiring, outer: Group, call: CallTerm, after: readonly CallTerm[]): void {
  const { cx } = w;
  const verb = calledName(call);
  const first = verb === "match" ? 1 : verb === "fallback" ? -1 : 0;
  const action = /view|redirect/i.test(verb) ? undefined : argumentOf(call, first + 1, "action");
  const group = withCalls(w, withArray(w, outer, action), after);
  const methods =
    verb === "match"
      ? wordsOf(cx, argumentOf(call, 0, "methods"))
      : /any|redirect/i.test(verb)
        ? ["ANY"]
        : /view|fallback/.test(verb)
          ? ["GET"]
          : [verb];
  const uses = after.find((each) => calledName(each) === "uses");
  const handler = handlerOf(w, group, uses ? argumentOf(uses, 0) : action);
  for (const url of first < 0 ? ["{*fallbackPlaceholder}"] : textsOf(cx, argumentOf(call, first, "uri")))
    addRoute(
      w,
      group,
      methods,
      spelled(w, joinUrl(group.prefix, url), after),
      handler,
      group.name === outer.name ? undefined : group.name,
    );
}

/** A resource has routes only for the methods that its controller has. */
function readResource(w: Wiring, outer: Group, call: CallTerm, after: readonly CallTerm[]): void {
  const { cx } = w;
  const [first, second, options] = argumentsOf(call);
  const isList = calledName(call).endsWith("s");
  const group = withCalls(
    w,
    withArray(w, outer, isList ? second : options),
    after.filter((each) => /middleware/i.test(calledName(each))),
  );
  for (const { key, value } of isList ? entriesOf(cx, first) : [{ key: first, value: second }]) {
    const controller = controllerNamed(w, group, value);
    for (const { action, methods, url, name } of resourceRoutes(
      cx,
      calledName(call),
      key,
      isList ? second : options,
      after,
    )) {
      const handler = methodOf(cx, controller, action);
      // The option `as` is joined with a dot, where the name of a group is not.
      const start = group.name === outer.name ? outer.name : `${group.name}.`;
      if (handler || !controller)
        addRoute(w, group, methods, spelled(w, joinUrl(group.prefix, url), []), handler, start + name);
    }
  }
}

/** The files that paths such as `base_path('routes/web.php')` and `__DIR__ . '/api.php'` name. */
function filesAt(w: Wiring, paths: Term | undefined): Decl[] {
  const { cx, file } = w;
  const spell = (source: Term): string[] =>
    isCall(source) && /^(base|app)_path$/.test(outsideFunction(cx, source.expr))
      ? textsOf(cx, argumentOf(source, 0)).map(
          (text) => `${outsideFunction(cx, source.expr) === "app_path" ? "app/" : ""}${text.replace(/^\//, "")}`,
        )
      : textsOf(cx, source);
  return oneOrMany(cx, paths)
    .flatMap((path) => sourcesOf(cx, path).flatMap(spell))
    .flatMap((text) => specifierOf(file.path, text) ?? [])
    .flatMap((specifier) => declOf(included(cx, file, specifier)) ?? []);
}

function mount(w: Wiring, group: Group | undefined, inner: Router): void {
  if (group) w.mount(routerFor(w, group), inner, spelled(w, group.prefix, []), group.name || undefined);
}

function mountFiles(w: Wiring, group: Group | undefined, paths: Term | undefined): void {
  for (const root of filesAt(w, paths)) mount(w, group, fileRouter(root.file.path));
}

function readChain(site: Site, w: Wiring): void {
  const { start, calls } = chainOf(site);
  const at = calls.findIndex(
    (call) => calledName(call) === "group" || VERB.test(calledName(call)) || RESOURCE.test(calledName(call)),
  );
  const call = calls[at];
  if (!call || !isRouter(w, start)) return;
  if (calledName(call) === "group") return mountFiles(w, inside(w, call), argumentOf(call, -1));
  const around = groupAround(w, scopeOf(start));
  if (!around || call.expr.args.length === 0) return;
  const before = withCalls(
    w,
    around,
    calls.slice(0, at).filter((each) => !/^(name|as)$/.test(calledName(each)) || !VERB.test(calledName(call))),
  );
  // A name before the verb is that of the route, as one after it is.
  const names = VERB.test(calledName(call))
    ? calls.slice(0, at).filter((each) => /^(name|as)$/.test(calledName(each)))
    : [];
  const read = VERB.test(calledName(call)) ? readVerb : readResource;
  w.atCall(call.expr, () => read(w, before, call, [...names, ...calls.slice(at + 1)]));
}

function readRouting(site: Site, w: Wiring): void {
  const root = groupAround(w, undefined)!;
  const prefix = textsOf(w.cx, argumentOf(site, undefined, "apiPrefix"))[0] ?? "api";
  mountFiles(w, { ...root, middleware: ["web"] }, argumentOf(site, 1, "web"));
  mountFiles(w, { ...root, middleware: ["api"], prefix }, argumentOf(site, 2, "api"));
}

export const ROUTE_RULES: readonly CallRule[] = [
  [
    /./,
    readChain,
    (cx, call, file) => endsChain(cx, call) && outsideTests(cx, call, file) && call.callee.kind === "member",
  ],
  [
    /^withRouting$/,
    readRouting,
    (cx, call) => isCalledOn(cx, call, /^Illuminate\\Foundation\\Configuration\\ApplicationBuilder$/),
  ],
  [
    /^loadRoutesFrom$/,
    (site, w) => mountFiles(w, groupAround(w, scopeOf(site.expr)), argumentOf(site, 0)),
    (cx, call) => isCalledOn(cx, call, /^Illuminate\\Support\\ServiceProvider$/),
  ],
  [
    /^require$/,
    (site, w) => {
      const scope = scopeOf(site.expr);
      if (scope?.kind === "lambda" || /(^|\/)routes\//i.test(w.file.path))
        mountFiles(w, groupAround(w, scope), argumentOf(site, 0));
    },
    outsideTests,
  ],
  [
    /routes?$/i,
    (site, w) => {
      const fn = resolveCall(w.cx, site.expr)?.choice?.signature.decl;
      const scope = scopeOf(chainOf(site).start);
      if (fn?.id !== undefined && !fn.file.isPrelude && scope?.kind === "lambda")
        mount(w, groupAround(w, scope), { key: routerKey(w.cx, fn) });
    },
    outsideTests,
  ],
];

/** Where Laravel puts its two usual files of routes, unless some code is seen to load them. */
export function placeRouteFile(w: Wiring): void {
  const { path } = w.file;
  const name = /(?:^|\/)routes\/(web|api)\.php$/.exec(path)?.[1];
  if (!name) return;
  const router = routerFor(w, { ...groupAround(w, undefined)!, key: "laravel", middleware: [name] });
  w.home(router, fileRouter(path), name === "api" ? "api" : "");
}
