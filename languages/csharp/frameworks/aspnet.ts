/** ASP.NET Core: its routes, its middleware, and what it calls by name. */
import { outsideTests, type Framework } from "../../evaluator/framework.ts";
import { receiverOf } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, isFunction, type Decl } from "../../facts/model.ts";
import { thisOf } from "../link/types.ts";
import { FILTER_METHODS, controllerRoutes } from "./controllers.ts";
import { endpointRules, placeBuilders } from "./endpoints.ts";
import { pageRoutes } from "./pages.ts";
import { isA, isPublicMethod, methodsNamed, typeGivenTo } from "./reading.ts";
import { applicationOf } from "./templates.ts";

const INVOKE = /^Invoke(Async)?$/;

function useMiddleware(site: Site, w: Wiring): void {
  for (const method of methodsNamed(w.cx, typeGivenTo(w.cx, site.expr), INVOKE))
    w.middleware(applicationOf(w.cx, w.file), method);
}

/** `options.Filters.Add<Audit>()` */
function addFilter(site: Site, w: Wiring): void {
  if (E.nameOf(receiverOf(site)?.expr) !== "Filters") return;
  for (const method of methodsNamed(w.cx, typeGivenTo(w.cx, site.expr), FILTER_METHODS))
    w.entry(method, "a filter of all actions");
}

/** Why the framework calls a method that overrides nothing. */
function reasonFor(w: Wiring, { name, params, parent }: Decl): string | undefined {
  if (/^Configure(Services|Container)?$/.test(name) && parent!.name.includes("Startup"))
    return "starts the application";
  if (!INVOKE.test(name)) return undefined;
  if (E.nameOf(params[0]?.type) === "HttpContext") return "middleware";
  return isA(w.cx, thisOf(w.cx, parent!), /^ViewComponent$/) ? "a view component" : undefined;
}

export const aspNetCore: Framework = {
  name: "aspnetcore",
  // A web project has the usual namespaces without any `using`.
  signs: {
    imports: /^Microsoft\.AspNetCore\b/,
    calls: /^(Map(Get|Post|Put|Patch|Delete|Methods|Group|Controllers|RazorPages|Hub|HealthChecks)|UseMiddleware)$/,
  },
  calls: [...endpointRules, [/^UseMiddleware$/, useMiddleware, outsideTests], [/^Add(Service)?$/, addFilter]],
  definition(decl, w) {
    const reason = isPublicMethod(decl) ? reasonFor(w, decl) : undefined;
    if (reason) w.entry(decl, reason);
    if (has(w.file.root, Flag.Test)) return;
    controllerRoutes(decl, w);
    if (isFunction(decl)) placeBuilders(decl, w);
    else pageRoutes(decl, w);
  },
};
