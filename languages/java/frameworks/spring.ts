/** Spring's container and web frameworks. The stubs of its types are in spring-data.ts. */
import type { Framework } from "../../evaluator/framework.ts";
import { publishEvent, readBean } from "./beans.ts";
import { controllerRoutes, declaredRequests } from "./controllers.ts";
import { filterBeans, filterRules } from "./filters.ts";
import { springRequests } from "./requests.ts";
import { functionalRoutes } from "./router-functions.ts";

export const spring: Framework = {
  name: "spring",
  signs: { imports: /^org\.springframework\b/ },
  calls: [...springRequests, ...filterRules, [/^(publishEvent|multicastEvent|registerEvent)$/, publishEvent]],
  definition(decl, w) {
    if (decl.kind !== "method" && decl.kind !== "class" && decl.kind !== "interface") return;
    for (const read of [controllerRoutes, functionalRoutes, declaredRequests, filterBeans, readBean]) read(decl, w);
  },
};
