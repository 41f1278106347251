import type { CallRule, Framework } from "../../../evaluator/framework.ts";
import { argumentOf, calledName, textsOf } from "../../../evaluator/terms.ts";
import { isTyped } from "../../../evaluator/values.ts";
import { FUNCTIONS, simpleName } from "../../vocabulary.ts";
import { isCalledOn, outsideFunction, reasonToRun, type Hook } from "../reading.ts";
import { methodThenUrl, testRequests, type TestClient } from "../requests.ts";
import { containerResult, facadeMember, realTimeFacadeMember } from "./container.ts";
import { FACTORY, MODEL, eloquentMember, eloquentResult, eloquentTypeOf } from "./eloquent.ts";
import { EVENT_RULES, readListeners } from "./events.ts";
import { MIDDLEWARE_RULES, readMiddleware } from "./middleware.ts";
import { ROUTE_RULES, placeRouteFile } from "./routes.ts";
import { STUBS, STUBS_FILE } from "./stubs.ts";

const HOOKS: readonly Hook[] = [
  [/^Illuminate\\Database\\Migrations\\Migration$/, /^(up|down)$/, "a migration"],
  [/^Illuminate\\Database\\Seeder$/, /^run$/, "a seeder"],
  [/^Illuminate\\Console\\Command$/, /^(handle|__invoke)$/, "a command"],
  [/^Illuminate\\Support\\ServiceProvider$/, /^(register|boot|provides|map)$/, "a service provider"],
  [/^Illuminate\\Foundation\\Console\\Kernel$/, /^(schedule|commands)$/, "the console's kernel"],
  [/^Illuminate\\(Contracts\\Queue\\ShouldQueue|Foundation\\Bus\\Dispatchable)$/, /^(handle|failed)$/, "a job"],
  [/^Illuminate\\View\\Component$/, /^render$/, "a component"],
  [MODEL, /^(boot(ed|ing)?|casts|[gs]et\w+Attribute)$/, "a hook of a model"],
  [FACTORY, /^(definition|configure)$/, "a factory"],
];

const SENDS = /^((get|post|put|patch|delete|options|head)(Json)?|json|call)$/;

const TEST_CLIENT: TestClient = {
  sent(cx, call) {
    const name = simpleName(calledName(call));
    if (!SENDS.test(name)) return undefined;
    const isClient = isCalledOn(cx, call.expr, /^Illuminate\\Foundation\\Testing\\TestCase$/);
    if (!isClient && !outsideFunction(cx, call.expr).startsWith("Pest\\Laravel\\")) return undefined;
    if (name === "json" || name === "call") return methodThenUrl(cx, call);
    return { method: name.replace("Json", ""), url: argumentOf(call, 0, "uri") };
  },
  made(cx, call) {
    const name =
      outsideFunction(cx, call.expr) ||
      (isCalledOn(cx, call.expr, /^(Illuminate\\Support\\Facades\\)?URL$/) ? calledName(call) : "");
    if (/^(route|(temporaryS|s)ignedRoute)$/.test(name)) return { routeName: argumentOf(call, 0, "name") };
    return /^(url|to)$/.test(name) ? { path: argumentOf(call, 0, "path") } : undefined;
  },
};

const HTTP_CLIENT: CallRule = [
  /^(get|post|put|patch|delete|head)$/,
  (site, w) => {
    for (const url of textsOf(w.cx, argumentOf(site, 0, "url"))) w.request({ method: site.name, url, isGuess: true });
  },
  (cx, call) => isCalledOn(cx, call, /^Illuminate\\(Support\\Facades\\Http|Http\\Client\\PendingRequest)$/),
];

export const laravel: Framework = {
  name: "laravel",
  signs: { imports: /^(Illuminate|Pest\\Laravel)\b/, paths: /(^|\/)(artisan|routes\/(web|api)\.php)$/ },
  stubs: { file: STUBS_FILE, text: STUBS },
  member(cx, object, name, space) {
    if (object.kind === "external") return space === FUNCTIONS ? realTimeFacadeMember(cx, object, name) : undefined;
    if (!isTyped(object)) return undefined;
    return (
      eloquentMember(cx, object, name, space) ?? (space === FUNCTIONS ? facadeMember(cx, object, name) : undefined)
    );
  },
  result: (cx, call) => containerResult(cx, call) ?? eloquentResult(cx, call),
  typeOf: eloquentTypeOf,
  calls: [...ROUTE_RULES, ...MIDDLEWARE_RULES, ...EVENT_RULES, ...testRequests(SENDS, TEST_CLIENT), HTTP_CLIENT],
  definition(decl, w) {
    const owner = decl.parent!;
    // A model boots each of its traits by a method that is named after that.
    const isBooted = owner.kind === "trait" && [`boot${owner.name}`, `initialize${owner.name}`].includes(decl.name);
    const reason = isBooted ? "a hook of a model" : reasonToRun(w.cx, decl, HOOKS);
    if (reason) w.entry(decl, reason);
    readMiddleware(decl, w);
    readListeners(decl, w);
  },
  file: placeRouteFile,
};
