/** Symfony's routes: in attributes and annotations, in YAML, and in PHP's configuration. */
import { joinUrl } from "../../../../schema/urls.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { argumentOf, calledName, oneOrMany, textOf, textsOf, type Term } from "../../../evaluator/terms.ts";
import { firstOf } from "../../../evaluator/values.ts";
import type { Router, Wiring } from "../../../evaluator/wiring.ts";
import { isWithin } from "../../../facts/keys.ts";
import { Flag, has, type Decl } from "../../../facts/model.ts";
import { fullName } from "../../vocabulary.ts";
import {
  allMethodsOf,
  attributesOf,
  chainOf,
  classNamedBy,
  endsChain,
  entryOf,
  isCalledOn,
  methodOf,
  wordsOf,
  type CallTerm,
} from "../reading.ts";
import { configurationOf, type Prefixes } from "./configuration.ts";

const ROUTE =
  /^(Symfony\\Component\\Routing\\(Annotation|Attribute)|Sensio\\Bundle\\FrameworkExtraBundle\\Configuration)\\Route$/;
const METHODS = /^Sensio\\Bundle\\FrameworkExtraBundle\\Configuration\\Method$/;
const APPLICATION: Router = { key: "symfony" };
const PARAMETER = /\{!?(\w+)(?::[\w.]+)?(<.*?>)?(\?[^}]*)?\}/g;

/** A last parameter with a default may be left out, and one whose pattern allows slashes takes all the rest. */
function spelled(url: string, patternOf: (name: string) => unknown, hasDefault: (name: string) => boolean): string {
  return url.replace(
    PARAMETER,
    (whole: string, name: string, inline: string | undefined, initial: string | undefined, at: number) => {
      const pattern = inline ?? patternOf(name);
      if (typeof pattern === "string" && /\.[*+]/.test(pattern)) return `{*${name}}`;
      const isLast = /^(\/\{[^/]*\})*$/.test(url.slice(at + whole.length)) && url[at - 1] === "/";
      return isLast && (initial !== undefined || hasDefault(name)) ? `{${name}?}` : `{${name}}`;
    },
  );
}

function pathsOf(cx: Linker, route: CallTerm | undefined): string[] {
  const paths = oneOrMany(cx, route && (argumentOf(route, 0, "path") ?? argumentOf(route, undefined, "value")));
  return paths.length > 0 ? paths.flatMap((path) => textsOf(cx, path)) : [""];
}

const defaultName = (type: Decl, method: Decl): string =>
  `${fullName.of(type)}_${method.name}`
    .replaceAll("\\", "_")
    .toLowerCase()
    .replace(/(bundle|controller)_/g, "_")
    .replace(/action$|_+invoke$/, "")
    .replaceAll("__", "_");

function addAttributeRoute(w: Wiring, type: Decl, handler: Decl, outer: Prefixes, routes: readonly CallTerm[]): void {
  const { cx } = w;
  const option = (name: string): Term[] => routes.flatMap((route) => argumentOf(route, undefined, name) ?? []);
  const valueIn = (name: string, key: string): Term | undefined =>
    firstOf(option(name).reverse(), (array) => entryOf(cx, array, key));
  const hasDefault = (name: string): boolean =>
    valueIn("defaults", name) !== undefined ||
    handler.params.some((each) => each.name === name && has(each, Flag.Optional));
  const listed = [...option("methods"), ...attributesOf(handler, METHODS).flatMap((each) => argumentOf(each, 0) ?? [])];
  const methods = [...new Set(listed.flatMap((each) => wordsOf(cx, each)))];
  const names = routes.map((route) => textOf(cx, argumentOf(route, 1, "name")));
  const name = outer.name + names.slice(0, -1).join("") + (names.at(-1) ?? defaultName(type, handler));
  const [starts, ends] = [pathsOf(cx, routes.at(-2)), pathsOf(cx, routes.at(-1))];
  // Paths for several locales pair up in their order.
  const urls =
    starts.length === ends.length
      ? ends.map((end, i) => starts[i]! + end)
      : starts.flatMap((start) => ends.map((end) => start + end));
  for (const url of urls)
    w.route(APPLICATION, {
      ...{ handler, name, methods: methods.length > 0 ? methods : ["ANY"] },
      url: spelled(joinUrl(outer.url, url), (key) => textOf(cx, valueIn("requirements", key)), hasDefault),
    });
}

function readAttributes(type: Decl, w: Wiring): void {
  const { cx } = w;
  const own = attributesOf(type, ROUTE);
  if (
    own.length === 0 &&
    type.bases.length === 0 &&
    !w.definitions.some(({ decl }) => attributesOf(decl, ROUTE).length > 0)
  )
    return;
  const pairs = allMethodsOf(cx, type).flatMap((method) =>
    attributesOf(method, ROUTE).map((route) => [method, [...own.slice(0, 1), route]] as const),
  );
  const invoked = pairs.length === 0 ? methodOf(cx, type, "__invoke") : undefined;
  const all = invoked ? own.map((route) => [invoked, [route]] as const) : pairs;
  if (all.length === 0) return;
  // Of two imports of one controller, the routes of the last replace the others, unless their names differ.
  const imports = configurationOf(cx, w.file).imports.filter(({ path }) => isWithin(w.file.path, path));
  const prefixes = imports.filter(
    (each, i) => !imports.slice(i + 1).some(({ name, path }) => name === each.name && path !== each.path),
  );
  for (const outer of prefixes.length > 0 ? prefixes : [{ url: "", name: "" }])
    for (const [method, routes] of all) w.at(method, () => addAttributeRoute(w, type, method, outer, routes));
}

/** A route of a YAML file stands at its controller, since a rule speaks for one file of code. */
export function readRoutes(type: Decl, w: Wiring): void {
  if (has(type, Flag.Abstract)) return;
  readAttributes(type, w);
  for (const { name, url, controller, methods, requirements, defaults } of configurationOf(w.cx, w.file).routes.get(
    fullName.of(type),
  ) ?? []) {
    const handler = methodOf(w.cx, type, controller.split(/::?/)[1] ?? "__invoke");
    const whole = spelled(
      url,
      (key) => requirements[key],
      (key) => Object.hasOwn(defaults, key),
    );
    w.at(handler, () =>
      w.route(APPLICATION, { methods: methods.length > 0 ? methods : ["ANY"], url: whole, handler, name }),
    );
  }
}

/** `$routes->add('home', '/')->controller([Home::class, 'show'])->methods(['GET'])`. */
export const CONFIGURED_ROUTES: CallRule = [
  /^(controller|methods|defaults|requirements|options|host|schemes|condition|locale|format|stateless)$/,
  (site, w) => {
    const { cx } = w;
    const { calls } = chainOf(site);
    const added = calls.findLastIndex((call) => calledName(call) === "add");
    if (
      added < 0 ||
      !isCalledOn(cx, calls[0]!.expr, /^Symfony\\Component\\Routing\\Loader\\Configurator\\RoutingConfigurator$/)
    )
      return;
    const given = (name: string): Term | undefined =>
      calls
        .slice(added)
        .filter((call) => calledName(call) === name)
        .map((call) => argumentOf(call, 0))[0];
    const methods = wordsOf(cx, given("methods"));
    const handler = methodOf(cx, classNamedBy(cx, w.file, given("controller")), "__invoke") ?? given("controller");
    for (const url of textsOf(cx, argumentOf(calls[added]!, 1)))
      w.route(APPLICATION, {
        methods: methods.length > 0 ? methods : ["ANY"],
        url: spelled(
          url,
          () => undefined,
          () => false,
        ),
        handler,
        name: textOf(cx, given("add")),
      });
  },
  endsChain,
];
