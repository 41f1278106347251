/** From what a route is given to its handlers: functions, classes, and the view sets of REST framework. */
import { joinUrl } from "../../../../schema/urls.ts";
import { evaluate, lookUp } from "../../../evaluator/evaluate.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { routersOf, type Dialect } from "../../../evaluator/routers.ts";
import { isOwnType } from "../../../evaluator/slots.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import { argumentOf, beside, calledName, decoratorsOf, isCall, isFrom, itemsOf } from "../../../evaluator/terms.ts";
import { receiverOf, sourcesOf, textOf, textsOf, valuesOf, type Term } from "../../../evaluator/terms.ts";
import { declOf, optionsOf } from "../../../evaluator/values.ts";
import type { Router, Site, Wiring } from "../../../evaluator/wiring.ts";
import { isFunction, type CallExpr, type Decl } from "../../../facts/model.ts";
import { entryOf } from "../../link/operations.ts";
import { memberNamed, outsideBases, ownMembers, textOfOption } from "./classes.ts";
import { modelOfClass } from "./models.ts";
import { urlOfRegex } from "./patterns.ts";
import { addPage } from "./redirects.ts";

const VERBS = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];
/** The bases that answer no method themselves. */
const BARE_VIEW = /\.(View|APIView|GenericAPIView)$|Mixin$|^object$/;
const MOST_WRAPPERS = 8;

/** The project's function or class, behind `as_view()` and behind wrappers such as `login_required(…)`. */
function viewOf(cx: Linker, term: Term, depth: number = 0): Decl | undefined {
  if (depth > MOST_WRAPPERS) return undefined;
  const among = (terms: readonly Term[]): Decl | undefined =>
    terms.map((each) => viewOf(cx, each, depth + 1)).find(Boolean);
  if (isCall(term)) {
    if (calledName(term) === "as_view") return among([receiverOf(term)!]);
    const maker = symbolOf(lookUp(cx, term.expr.callee));
    const wrapped = term.expr.args.filter(({ kind }) => kind !== "named" && kind !== "text");
    return among(wrapped.map((arg) => beside(term, arg))) ?? (maker?.id && !maker.file.isPrelude ? maker : undefined);
  }
  if (term.expr.kind === "named") return among([beside(term, term.expr.value)]);
  const named = symbolOf(lookUp(cx, term.expr));
  if (named?.file.isPrelude) return undefined;
  if (named && (isFunction(named) || named.kind === "class")) return named;
  const values = named && !term.bound.has(named) ? valuesOf(named).filter(({ kind }) => kind === "call") : [];
  const onward = values.length > 0 ? values.map((value) => beside(term, value)) : sourcesOf(cx, term);
  return (
    among(onward.filter(({ expr }) => expr !== term.expr)) ??
    optionsOf(evaluate(cx, term.expr))
      .filter(isOwnType)
      .find(({ decl }) => decl.kind === "class")?.decl
  );
}

const methodsIn = (cx: Linker, list: Term | undefined): string[] => {
  const methods = itemsOf(cx, list).flatMap((method) => textOf(cx, method) ?? []);
  return methods.length > 0 ? methods : ["GET"];
};

/** The action for each method, in `ViewSet.as_view({"get": "list"})`. */
function boundActions(cx: Linker, given: Term | undefined, depth: number = 0): [verb: string, action: string][] {
  return (depth < MOST_WRAPPERS ? sourcesOf(cx, given) : []).filter(isCall).flatMap((call) => {
    const table = argumentOf(call, 0, "actions");
    if (calledName(call) !== "as_view") return boundActions(cx, table, depth + 1);
    return VERBS.flatMap((verb): [string, string][] => {
      const entry = table && entryOf(cx, table.expr.kind === "named" ? table.expr.value : table.expr, verb);
      return entry ? [[verb, textOf(cx, beside(call, entry)) ?? ""]] : [];
    });
  });
}

/** A method that the class writes itself is a handler. For all that it inherits, the class is. */
export function addView(w: Wiring, router: Router, url: string, given: Term | undefined, name?: string): void {
  const { cx } = w;
  const view = given && viewOf(cx, given);
  addPage(w, view, joinUrl(router.prefix ?? "", url), name);
  if (view?.kind !== "class") {
    const [apiView] = view ? decoratorsOf(cx, view, /^rest_framework\.decorators\.api_view$/) : [];
    const methods = apiView ? methodsIn(cx, argumentOf(apiView, 0, "http_method_names")) : ["ANY"];
    return w.route(router, { methods, url, handler: view, name });
  }
  const actions = boundActions(cx, given);
  for (const [verb, action] of actions) {
    const method = memberNamed(cx, view, action);
    w.route(router, { methods: [verb], url, handler: method?.parent === view ? method : view, name });
  }
  if (actions.length > 0) return;
  const verbs = VERBS.flatMap((verb) => memberNamed(cx, view, verb) ?? []);
  const own = verbs.filter((method) => method.parent === view && isFunction(method));
  for (const handler of own) w.route(router, { methods: [handler.name], url, handler, name });
  const isBare = verbs.length > 0 && outsideBases(cx, view).every((base) => BARE_VIEW.test(base));
  const methods = isBare ? verbs.filter((verb) => !own.includes(verb)).map((verb) => verb.name) : ["ANY"];
  w.route(router, { methods, url, handler: view, name });
}

export const viewSetRouters: Dialect = {
  routers: /^rest_framework\w*\.routers\.\w*Router$/,
  made(cx, call) {
    if (!isFrom(cx, call.expr.callee, /\.Nested\w+$/)) return {};
    const lookup = textOf(cx, argumentOf(call, undefined, "lookup")) ?? "nested_1";
    const [parent] = routersOf(cx, viewSetRouters, argumentOf(call, 0, "parent_router"));
    const [prefix] = textsOf(cx, argumentOf(call, 1, "parent_prefix"));
    return { prefix: `${parent?.prefix ?? ""}${urlOfRegex(prefix ?? "")}/{${lookup}_pk}/` };
  },
};

/** Each action of a view set: its method, whether its URL has a key, and the bases that provide it. */
const ACTIONS: readonly [action: string, method: string, isDetail: boolean, bases: RegExp][] = [
  ["list", "GET", false, /List\w*Mixin$|ModelViewSet$/],
  ["create", "POST", false, /Create\w*Mixin$|(?<!ReadOnly)ModelViewSet$/],
  ["retrieve", "GET", true, /Retrieve\w*Mixin$|ModelViewSet$/],
  ["update", "PUT", true, /Update\w*Mixin$|(?<!ReadOnly)ModelViewSet$/],
  ["partial_update", "PATCH", true, /Update\w*Mixin$|(?<!ReadOnly)ModelViewSet$/],
  ["destroy", "DELETE", true, /Destroy\w*Mixin$|(?<!ReadOnly)ModelViewSet$/],
];

export const ACTION = /^rest_framework\.decorators\.action$/;

interface Action {
  readonly methods: readonly string[];
  readonly isDetail: boolean;
  readonly tail?: string;
  readonly name: string;
  readonly method: Decl | undefined;
}

function actionsOf(cx: Linker, viewSet: Decl): Action[] {
  const bases = outsideBases(cx, viewSet);
  const standard = ACTIONS.flatMap(([action, verb, isDetail, providers]): Action[] => {
    const method = memberNamed(cx, viewSet, action);
    const isThere = method !== undefined || bases.some((base) => providers.test(base));
    return isThere ? [{ methods: [verb], isDetail, name: isDetail ? "detail" : "list", method }] : [];
  });
  const extra = ownMembers(cx, viewSet).flatMap((method) =>
    decoratorsOf(cx, method, ACTION).map((call): Action => {
      const option = (name: string): string | undefined => textOf(cx, argumentOf(call, undefined, name));
      return {
        methods: methodsIn(cx, argumentOf(call, 0, "methods")),
        isDetail: option("detail") === "True",
        tail: urlOfRegex(option("url_path") ?? method.name),
        name: option("url_name") ?? method.name.replaceAll("_", "-"),
        method,
      };
    }),
  );
  // `@password.mapping.delete` gives the URL of an action another method.
  const mapped = ownMembers(cx, viewSet).flatMap((method) =>
    method.decorators.flatMap((verb): Action[] => {
      if (verb.kind !== "member" || verb.object.kind !== "member" || verb.object.name !== "mapping") return [];
      const named = symbolOf(lookUp(cx, verb.object.object));
      return extra
        .filter((action) => action.method === named)
        .map((action) => ({ ...action, methods: [verb.name], method }));
    }),
  );
  return [...standard, ...extra, ...mapped];
}

/** `router.register("books", BookViewSet)`. A `DefaultRouter` serves each URL once more with a format, as `books.json`. */
export function registerViewSet(site: Site, w: Wiring): void {
  const { cx } = w;
  const receiver = receiverOf(site);
  const routers = routersOf(cx, viewSetRouters, receiver);
  const given = argumentOf(site, 1, "viewset");
  const viewSet = routers.length > 0 && given ? viewOf(cx, given) : undefined;
  if (viewSet?.kind !== "class") return;
  const prefix = urlOfRegex(textsOf(cx, argumentOf(site, 0, "prefix"))[0] ?? "");
  const base = textOf(cx, argumentOf(site, 2, "basename")) ?? declOf(modelOfClass(cx, viewSet))?.name.toLowerCase();
  const key = textOfOption(cx, viewSet, "lookup_url_kwarg") ?? textOfOption(cx, viewSet, "lookup_field") ?? "pk";
  const isSlashless = (made: Term<CallExpr>): boolean =>
    textOf(cx, argumentOf(made, undefined, "trailing_slash")) === "False";
  const slash = sourcesOf(cx, receiver).filter(isCall).some(isSlashless) ? "" : "/";
  const hasFormats = isFrom(cx, receiver!.expr, /DefaultRouter$/);
  for (const { methods, isDetail, tail, name, method } of actionsOf(cx, viewSet)) {
    const url = [prefix, isDetail && `{${key}}`, tail].filter(Boolean).join("/");
    const handler = method?.parent === viewSet && isFunction(method) ? method : viewSet;
    for (const router of routers) {
      w.route(router, { methods, url: url && url + slash, handler, name: base && `${base}-${name}` });
      if (hasFormats) w.route(router, { methods, url: `${url}.{format}`, handler });
    }
  }
}
