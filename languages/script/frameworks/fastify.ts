/** Fastify: routes, hooks, and the plugins that `register` and @fastify/autoload put under prefixes. */
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { HOLE, isFunction, type Decl } from "../../facts/model.ts";
import { outsideTests, type Framework } from "../../evaluator/framework.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { parameterRouter, passingRouters, routersOf, type Dialect } from "../../evaluator/routers.ts";
import { argumentOf, calledName, isCall, isFrom, receiverOf, sourcesOf } from "../../evaluator/terms.ts";
import { textOf, type Term } from "../../evaluator/terms.ts";
import { type Router, type Site, type Wiring } from "../../evaluator/wiring.ts";
import { ANY_BASE, joinUrl } from "../../../schema/urls.ts";
import { loads } from "./file-routes.ts";
import { methodIn, send } from "./requests.ts";
import { VERB, addRoutes, prefixOf, receiversOf, urlsOf } from "./verbs.ts";
import { MOST_DEPTH, argumentsOf, comesFrom, exportOf, flattened, propertyOf, stringsOf } from "./written.ts";

const CHAINED = /^(route|register|addHook|withTypeProvider|after|decorate\w*|set\w+(Handler|Compiler)|addSchema)$/;

const dialect: Dialect = {
  routers: /^package:fastify(\.default)?(\.(fastify|FastifyInstance))?$/,
  derived: (_, call) => (VERB.test(calledName(call)) || CHAINED.test(calledName(call)) ? {} : undefined),
  isUntyped: true,
};

const WRAPPER = /^package:fastify-plugin\b/;
const PLUGIN_TYPE = /^package:(fastify|@fastify\/type-provider.*|fastify-type-provider.*)\.FastifyPlugin/;
const AUTOLOAD = /^package:(@fastify\/|fastify-)autoload\b/;

interface Plugin {
  readonly fn: Decl;
  /** fastify-plugin gives it the instance on which it is registered, and so no prefix and no hooks of its own. */
  readonly isShared: boolean;
}

function pluginsOf(cx: Linker, term: Term | undefined, depth: number = 0): Plugin[] {
  return (depth < MOST_DEPTH ? sourcesOf(cx, term) : []).flatMap((source): Plugin[] => {
    const { expr } = source;
    if (isCall(source) && isFrom(cx, source.expr.callee, WRAPPER)) {
      const isShared = !propertyOf(cx, argumentOf(source, 1), "encapsulate");
      return pluginsOf(cx, argumentOf(source, 0), depth + 1).map(({ fn }) => ({ fn, isShared }));
    }
    if (expr.kind !== "decl") return [];
    if (expr.decl.kind === "file") return pluginsOf(cx, exportOf(cx, expr.decl, "default"), depth + 1);
    return isFunction(expr.decl) ? [{ fn: expr.decl, isShared: false }] : [];
  });
}

/** Whether a function says that it is a plugin, by its type or by its wrapper. */
const isPlugin = (cx: Linker, { context }: Decl): boolean =>
  context?.kind === "argument" ? isFrom(cx, context.call.callee, WRAPPER) : isFrom(cx, context, PLUGIN_TYPE);

function instancesOf(site: Site, w: Wiring): Router[] {
  const routers = receiversOf(dialect, site, w);
  const isKnown = ({ expr }: Term): boolean =>
    expr.kind === "decl" && expr.decl.parent?.params[0] === expr.decl && isPlugin(w.cx, expr.decl.parent);
  const isSure = routers.some(({ isGuess }) => isGuess) && sourcesOf(w.cx, receiverOf(site)).some(isKnown);
  return isSure ? routers.map((router) => ({ ...router, isGuess: false })) : routers;
}

const HOOKS = [
  ...["onRequest", "preParsing", "preValidation", "preHandler", "preSerialization"],
  ...["onSend", "onResponse", "onError", "onTimeout", "errorHandler"],
];

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  const args = argumentsOf(site);
  const isWhole = site.name === "route";
  for (const router of isWhole || args.length > 1 ? instancesOf(site, w) : []) {
    const option = (name: string): Term | undefined => propertyOf(cx, args[isWhole ? 0 : 1], name);
    const handler = args[2] ?? option("handler") ?? args[1];
    const hooks = HOOKS.flatMap((hook) => flattened(cx, option(hook)));
    const urls = urlsOf(cx, isWhole ? (option("url") ?? option("path")) : args[0]);
    if (!handler || urls.length === 0) continue;
    addRoutes(router, isWhole ? stringsOf(cx, option("method")) : [site.name], urls, [...hooks, handler], w);
    // `onRequest: fastify.authenticate` is what some plugin has given to `decorate`.
    for (const { expr } of hooks)
      if (expr.kind === "member") w.emit(`decorator ${expr.name}`, w.codeOf(handler).at(-1));
  }
}

function decorate(site: Site, w: Wiring): void {
  const name = textOf(w.cx, argumentOf(site, 0));
  if (name && instancesOf(site, w).length > 0) w.listen(`decorator ${name}`, argumentOf(site, 1));
}

function attach(outer: Router, { fn, isShared }: Plugin, prefix: string, w: Wiring): void {
  for (const inner of parameterRouter(w.cx, fn))
    if (isShared) w.share(outer, inner);
    else w.mount(outer, inner, prefix);
}

/** The strings that a path is joined from. What is not known is taken for the file's own folder. */
const partsOfPath = (cx: Linker, term: Term | undefined, depth: number = 0): string[] =>
  (depth < MOST_DEPTH ? sourcesOf(cx, term).slice(0, 1) : []).flatMap((source) => {
    if (isCall(source)) return argumentsOf(source).flatMap((arg) => partsOfPath(cx, arg, depth + 1));
    return stringsOf(cx, source).map((text) => text.replaceAll(HOLE, "."));
  });

/** Stands for a folder that autoload may be given. With `isFlat`, the folders below it add no prefixes. */
const folderRouter = (folder: string, isFlat: boolean): Router => ({
  key: `autoload ${isFlat ? "flat" : "nested"} ${folder}`,
  isGuess: true,
});

function register(site: Site, w: Wiring): void {
  const { cx } = w;
  const [plugin, options] = argumentsOf(site);
  const prefix = prefixOf(cx, propertyOf(cx, options, "prefix"));
  if (!comesFrom(cx, plugin, AUTOLOAD)) {
    for (const outer of instancesOf(site, w)) for (const each of pluginsOf(cx, plugin)) attach(outer, each, prefix, w);
    return;
  }
  const parts = partsOfPath(cx, propertyOf(cx, options, "dir"));
  const folder = fromFolder(folderOf(w.file.path), parts.join("/"));
  // Of the booleans no value is kept, but `true` is the default, and so is seldom written.
  const isFlat = propertyOf(cx, options, "dirNameRoutePrefix") !== undefined;
  const given = prefixOf(cx, propertyOf(cx, propertyOf(cx, options, "options"), "prefix"));
  for (const outer of parts.length > 0 ? routersOf(cx, dialect, receiverOf(site)) : [])
    w.mount({ ...outer, isGuess: false }, folderRouter(folder, isFlat), joinUrl(prefix, given));
}

function hook(site: Site, w: Wiring): void {
  const isOfLifecycle = /^on(Ready|Listen|Close|Route|Register)|^preClose/.test(
    textOf(w.cx, argumentOf(site, 0)) ?? "",
  );
  for (const router of instancesOf(site, w)) if (!isOfLifecycle) w.middleware(router, argumentsOf(site).at(-1));
}

/** Tests get their instance from helpers without types, so the shape of the call is the evidence. */
function inject(site: Site, w: Wiring): void {
  const { cx } = w;
  for (const arg of receiverOf(site) ? argumentsOf(site) : []) {
    const url = propertyOf(cx, arg, "url") ?? propertyOf(cx, arg, "path");
    if (url) send(w, [ANY_BASE], url, methodIn(cx, arg));
    else if (stringsOf(cx, arg)[0]?.startsWith("/")) send(w, [ANY_BASE], arg, ["GET"]);
  }
}

/** `app.inject().post("/login")`. */
function injectByChain(site: Site, w: Wiring): void {
  const before = receiverOf(site);
  if (before && isCall(before) && calledName(before) === "inject" && before.expr.args.length === 0)
    send(w, [ANY_BASE], argumentOf(site, 0), [site.name]);
}

export const fastify: Framework = {
  name: "fastify",
  signs: { imports: /^(fastify(-plugin|-autoload|-cli\/.*)?|@fastify\/autoload|@nestjs\/platform-fastify)$/ },
  calls: [
    [VERB, route, outsideTests],
    [/^route$/, route, outsideTests],
    [/^register$/, register],
    [/^decorate$/, decorate],
    [/^(addHook|setErrorHandler|setNotFoundHandler)$/, hook],
    [/^inject([A-Z]|$)/, inject],
    [VERB, injectByChain],
    passingRouters(dialect),
  ],
};

const SETTING = "a setting of a Fastify plugin";
const INDEX = /^index\.[cm]?[jt]s$/;
const AUTOHOOKS = /^[_.]?auto_?hooks\.[cm]?[jt]s$/i;

/**
 * No file names a plugin that autoload finds, so each offers itself: to its folder, and that to the folders above. These are
 * guesses, of which those count that lie below a folder that `register` has given to autoload.
 */
function offerPlugin(w: Wiring): void {
  const { cx, file } = w;
  const [folder, name] = [folderOf(file.path), baseNameOf(file.path)];
  const exported = exportOf(cx, file.root, "default");
  const plugins = pluginsOf(cx, exported).filter(({ fn }) => fn.params.length > 0);
  if (exported) loads(w, "autoConfig autoPrefix prefixOverride", SETTING);
  if (plugins.length === 0) return;
  const hasIndex = cx.index.filesIn(folder).some((path) => INDEX.test(baseNameOf(path)));
  if (hasIndex && !INDEX.test(name) && !AUTOHOOKS.test(name)) return;
  const setting = (key: string): Term | undefined => exportOf(cx, file.root, key);
  const override = setting("prefixOverride");
  const own = prefixOf(cx, override ?? setting("autoPrefix") ?? propertyOf(cx, setting("autoConfig"), "prefix"));
  for (const isFlat of [false, true]) {
    for (const home of override ? upward(folder) : [folder])
      for (const { fn, isShared } of plugins)
        attach(folderRouter(home, isFlat), { fn, isShared: isShared || AUTOHOOKS.test(name) }, own, w);
    for (const inner of upward(folder).slice(0, -1)) {
      const segment = isFlat ? "" : baseNameOf(inner).replace(/^_(\w+)$/, "{$1}");
      w.mount(folderRouter(folderOf(inner), isFlat), folderRouter(inner, isFlat), segment);
    }
  }
  const isInstance = ({ name, type }: Decl): boolean =>
    type ? isFrom(cx, type, dialect.routers) : /^(fastify|app|instance|server)$/.test(name);
  if (!plugins.some(({ fn, isShared }) => isShared || isPlugin(cx, fn) || isInstance(fn.params[0]!))) return;
  w.entry(exported, "a Fastify plugin");
  loads(w, "autoload options", SETTING);
}

export const autoload: Framework = {
  name: "fastify-autoload",
  signs: { imports: /^(@fastify\/|fastify-)autoload$/ },
  file: offerPlugin,
};
