/**
 * The routes of NestJS, and what runs around them.
 *
 * A URL is `/global prefix/version/module's path/controller's path/method's path`, and no file knows more than two of those.
 * So each is a router of its own: a controller lies in a version, and that in the application. `home` puts each there
 * without a prefix, unless `enableVersioning` or `RouterModule` mounts it with one.
 */
import { folderOf } from "../../../facts/keys.ts";
import { Flag, HOLE, has, type Decl } from "../../../facts/model.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import { upward } from "../../../evaluator/paths.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { argumentOf, calledName, isCall, receiverOf, sourcesOf, textOf, textsOf } from "../../../evaluator/terms.ts";
import type { Term } from "../../../evaluator/terms.ts";
import { firstOf } from "../../../evaluator/values.ts";
import type { Router, Site, Wiring } from "../../../evaluator/wiring.ts";
import { joinUrl } from "../../../../schema/urls.ts";
import { packageIn } from "../../link/packages.ts";
import { MOST_DEPTH, argumentsOf, comesFrom, flattened, propertyOf, resultsOf } from "../written.ts";
import { stringsOf, urlOf, writtenName } from "../written.ts";
import { NEST, classesOf, decoratorNamed, decoratorsOf, lineage, methodsOf, moduleOption } from "./decorators.ts";
import { baseCalls, nestName, type Decorator } from "./decorators.ts";

/** The folders of the applications that a file may belong to: its own under `apps/`, and that of its package. */
const homesOf = (cx: Linker, path: string): string[] => {
  const folders = upward(folderOf(path));
  const ofPackage = folders.find((folder) => packageIn(cx, folder)) ?? "";
  const ofApp = folders.find((folder) => /(^|\/)apps\/[^/]+$/.test(folder) && folder.length > ofPackage.length);
  return ofApp === undefined ? [ofPackage] : [ofApp, ofPackage];
};

const routerOf = (home: string, part: string): Router => ({ key: `nest ${home} ${part}` });

const routersOf = ({ cx, file }: Wiring, part: string): Router[] =>
  homesOf(cx, file.path).map((home) => routerOf(home, part));

const [DEFAULT, NEUTRAL] = ["(default)", "(neutral)"];

const versionsIn = (cx: Linker, term: Term | undefined): string[] =>
  flattened(cx, term).map((each) =>
    writtenName(each.expr) === "VERSION_NEUTRAL" ? NEUTRAL : textsOf(cx, each)[0]!.replaceAll(HOLE, "{}"),
  );

function versionsOf(cx: Linker, controller: Decorator, method: Decl): string[] {
  const own = decoratorNamed(cx, method, "Version");
  const given = own ? argumentOf(own, 0) : propertyOf(cx, argumentOf(controller, 0), "version");
  return given ? versionsIn(cx, given) : [DEFAULT];
}

/** The routers of a controller, and of the version that it lies in. */
function placeOf(cx: Linker, type: Decl, version: string): { outer: Router; inner: Router } {
  const outer = routerOf(homesOf(cx, type.file.path)[0]!, `version ${version}`);
  return { outer, inner: { key: `${cx.index.addressOf(type)} ${version}` } };
}

function placesOf(cx: Linker, type: Decl): ReturnType<typeof placeOf>[] {
  const controller = decoratorNamed(cx, type, "Controller");
  const versions = controller ? methodsOf(cx, type).flatMap((method) => versionsOf(cx, controller, method)) : [];
  return [...new Set(versions)].map((version) => placeOf(cx, type, version));
}

const AROUND = /^(canActivate|handleRequest|intercept|transform|catch|use)$/;

/** The methods by which guards, interceptors, pipes, filters and middleware are run. */
export const aroundIn = (cx: Linker, list: Term | undefined): Decl[] =>
  classesOf(cx, list).flatMap((type) => [type, ...methodsOf(cx, type).filter(({ name }) => AROUND.test(name))]);

function pathsIn(cx: Linker, term: Term | undefined): string[] {
  const isOptions = sourcesOf(cx, term).some(({ expr }) => expr.kind === "decl" && expr.decl.kind === "object");
  const paths = flattened(cx, isOptions ? propertyOf(cx, term, "path") : term).flatMap((each) => textsOf(cx, each));
  return paths.length > 0 ? paths.map(urlOf) : [""];
}

/** The strategies of Passport that `AuthGuard("jwt")` names, or a class that extends it. */
const strategiesOf = (cx: Linker, guard: Term): string[] =>
  [guard, ...classesOf(cx, guard).flatMap((type) => lineage(cx, type).flatMap(baseCalls))]
    .flatMap((term) => sourcesOf(cx, term).filter(isCall))
    .flatMap((call) => (nestName(cx, call) === "AuthGuard" ? stringsOf(cx, argumentOf(call, 0)) : []));

const VERB = /^(Get|Post|Put|Patch|Delete|Head|Options|All|Search|Sse)$/;

export function controller(type: Decl, w: Wiring): void {
  const { cx } = w;
  const decorator = has(type, Flag.Abstract) ? undefined : decoratorNamed(cx, type, "Controller");
  if (!decorator) return;
  const home = homesOf(cx, w.file.path)[0]!;
  const ofClass = lineage(cx, type).flatMap((each) => decoratorsOf(cx, each));
  for (const handler of methodsOf(cx, type)) {
    const own = decoratorsOf(cx, handler);
    const verb = own.find(({ name }) => VERB.test(name));
    if (!verb) continue;
    const uses = [...ofClass, ...own].filter(({ name }) => /^Use(Guards|Interceptors|Pipes|Filters)$/.test(name));
    const used = [...uses, ...handler.params.flatMap((each) => decoratorsOf(cx, each))].flatMap(argumentsOf);
    const middleware = used.flatMap((each) => aroundIn(cx, each));
    const methods = [verb.name === "All" ? "ANY" : verb.name === "Sse" ? "GET" : verb.name];
    const urls = pathsIn(cx, argumentOf(decorator, 0)).flatMap((head) =>
      pathsIn(cx, argumentOf(verb, 0)).map((tail) => joinUrl(head, tail).replace(/\/$/, "")),
    );
    for (const version of versionsOf(cx, decorator, handler)) {
      const { outer, inner } = placeOf(cx, type, version);
      w.home(routerOf(home, "all"), outer);
      w.home(outer, inner);
      for (const stem of version === DEFAULT || version === NEUTRAL ? [] : ["v", ""])
        w.mount({ ...routerOf(home, `versions ${stem}`), isGuess: true }, outer, stem + version);
      w.at(handler, () => urls.forEach((url) => w.route(inner, { methods, url, handler, middleware })));
    }
    for (const name of used.flatMap((guard) => strategiesOf(cx, guard)))
      w.at(handler, () => w.emit(`strategy ${name}`, handler));
  }
}

/** The functions that `ConfigModule.forRoot({ load })` is given, in a module or in those that it imports. */
const loadersOf = (cx: Linker, module: Decl, depth: number = 0): Term[] =>
  flattened(cx, moduleOption(cx, module, "imports")).flatMap((entry) => [
    ...sourcesOf(cx, entry)
      .filter(isCall)
      .flatMap((call) => flattened(cx, propertyOf(cx, argumentOf(call, 0), "load"))),
    ...(depth < 1 ? classesOf(cx, entry).flatMap((inner) => loadersOf(cx, inner, depth + 1)) : []),
  ]);

/** What a loader gives for a key such as `app.prefix`. `registerAs("app", load)` puts its values under `app`. */
function loadedBy(cx: Linker, loader: Term, keys: string[]): Term | undefined {
  const named = sourcesOf(cx, loader).find(isCall);
  if (named && textOf(cx, argumentOf(named, 0)) !== keys[0]) return undefined;
  return firstOf(resultsOf(cx, named ? argumentOf(named, 1) : loader), (values) =>
    keys.slice(named ? 1 : 0).reduce<Term | undefined>((object, key) => propertyOf(cx, object, key), values),
  );
}

/** A string that is written out, or else read by `config.get("key", fallback)`. */
function settingOf(cx: Linker, app: Term | undefined, term: Term | undefined): string {
  const reads = sourcesOf(cx, term).filter((each) => isCall(each) && /^get(OrThrow)?$/.test(calledName(each)));
  const modules = sourcesOf(cx, app)
    .filter(isCall)
    .flatMap((call) => classesOf(cx, argumentOf(call, 0)));
  const values = reads.filter(isCall).flatMap((read) => {
    const keys = textOf(cx, argumentOf(read, 0))?.split(".") ?? [];
    const loaders = modules.flatMap((module) => loadersOf(cx, module));
    return [firstOf(loaders, (loader) => loadedBy(cx, loader, keys)), argumentOf(read, 1)];
  });
  return firstOf([...values, term], (value) => stringsOf(cx, value)[0]) ?? HOLE;
}

/** The names of these methods are Nest's own, and an application is often a parameter without a type. */
function globalPrefix(site: Site, w: Wiring): void {
  const { cx } = w;
  const prefix = urlOf(settingOf(cx, receiverOf(site), argumentOf(site, 0)));
  const excluded = flattened(cx, propertyOf(cx, argumentOf(site, 1), "exclude")).flatMap((each) => pathsIn(cx, each));
  for (const home of homesOf(cx, w.file.path)) {
    w.mount(routerOf(home, "application"), routerOf(home, "all"), prefix);
    for (const url of excluded) w.unprefixed(routerOf(home, "application"), url);
  }
}

function versioning(site: Site, w: Wiring): void {
  const { cx } = w;
  const option = (name: string): Term | undefined => propertyOf(cx, argumentOf(site, 0), name);
  if (option("type") && writtenName(option("type")!.expr) !== "URI") return;
  const prefix = option("prefix") ? (textOf(cx, option("prefix")) ?? "") : "v";
  const stem = prefix.slice(prefix.lastIndexOf("/") + 1);
  for (const home of homesOf(cx, w.file.path)) {
    const all = routerOf(home, "all");
    w.mount(all, routerOf(home, `versions ${stem}`), folderOf(prefix));
    for (const version of versionsIn(cx, option("defaultVersion")))
      w.mount(all, routerOf(home, `version ${DEFAULT}`), version === NEUTRAL ? "" : prefix + version);
  }
}

function modulePaths(list: Term | undefined, prefix: string, w: Wiring, depth: number = 0): void {
  const { cx } = w;
  for (const entry of depth < MOST_DEPTH ? flattened(cx, list) : []) {
    const path = joinUrl(prefix, urlOf(textsOf(cx, propertyOf(cx, entry, "path"))[0] ?? ""));
    for (const module of classesOf(cx, propertyOf(cx, entry, "module") ?? entry))
      for (const type of classesOf(cx, moduleOption(cx, module, "controllers")))
        for (const { outer, inner } of placesOf(cx, type)) w.mount(outer, inner, path);
    modulePaths(propertyOf(cx, entry, "children"), path, w, depth + 1);
  }
}

export function aroundAll(code: readonly (Decl | Term)[], w: Wiring): void {
  for (const router of routersOf(w, "all")) for (const each of code) w.middleware(router, each);
}

const codeIn = (cx: Linker, terms: Term[]): (Decl | Term)[] => terms.flatMap((each) => [each, ...aroundIn(cx, each)]);

/** `consumer.apply(Logger).exclude(…).forRoutes("cats", DogsController)`. */
function forRoutes(site: Site, w: Wiring): void {
  const { cx } = w;
  let applied = receiverOf(site);
  while (applied && isCall(applied) && calledName(applied) !== "apply") applied = receiverOf(applied);
  const code = applied && isCall(applied) ? codeIn(cx, argumentsOf(applied)) : [];
  for (const target of argumentsOf(site).flatMap((arg) => flattened(cx, arg))) {
    const places = classesOf(cx, target).flatMap((type) => placesOf(cx, type));
    const routers = [...routersOf(w, "all"), ...routersOf(w, `version ${DEFAULT}`)];
    for (const each of code)
      if (places.length > 0) for (const { inner } of places) w.middleware(inner, each);
      else for (const router of routers) w.middleware(router, each, pathsIn(cx, target)[0]);
  }
}

export const ROUTE_RULES: CallRule[] = [
  [/^setGlobalPrefix$/, globalPrefix],
  [/^enableVersioning$/, versioning],
  [/^forRoutes$/, forRoutes],
  [/^useGlobal(Guards|Interceptors|Pipes|Filters)$/, (site, w) => aroundAll(codeIn(w.cx, argumentsOf(site)), w)],
  [/^use$/, (site, w) => comesFrom(w.cx, receiverOf(site), NEST) && aroundAll(argumentsOf(site), w)],
  [
    /^register$/,
    (site, w) => comesFrom(w.cx, receiverOf(site), /\.RouterModule$/) && modulePaths(argumentOf(site, 0), "", w),
  ],
];
