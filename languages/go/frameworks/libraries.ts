/** gin, chi, echo, Fiber and httprouter, which differ only in their words. */
import type { Framework } from "../../evaluator/framework.ts";
import { ROUTERS } from "./routers.ts";
import { alsoAtCallers, nesting, routeRules, using } from "./routes.ts";

const UPPER = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|TRACE|Any)$/;
const TITLE = "Get|Post|Put|Patch|Delete|Head|Options|Connect|Trace";

export const gin: Framework = {
  name: "gin",
  signs: { imports: /^github\.com\/gin-gonic\/gin$/ },
  calls: alsoAtCallers(
    ...routeRules({ routers: ROUTERS.gin, verbs: UPPER, withMethod: /^(Handle|Match)$/ }),
    using(ROUTERS.gin),
  ),
};

export const echo: Framework = {
  name: "echo",
  signs: { imports: /^github\.com\/labstack\/echo(\/v\d+)?$/ },
  calls: alsoAtCallers(
    ...routeRules({ routers: ROUTERS.echo, verbs: UPPER, withMethod: /^(Add|Match)$/, isHandlerFirst: true }),
    using(ROUTERS.echo),
  ),
};

export const chi: Framework = {
  name: "chi",
  signs: { imports: /^github\.com\/go-chi\/chi(\/v\d+)?$/ },
  calls: alsoAtCallers(
    ...routeRules({ routers: ROUTERS.chi, verbs: RegExp(`^(${TITLE}|Handle(Func)?)$`), withMethod: /^Method(Func)?$/ }),
    using(ROUTERS.chi),
    nesting(ROUTERS.chi),
  ),
};

export const fiber: Framework = {
  name: "fiber",
  signs: { imports: /^github\.com\/gofiber\/fiber(\/v\d+)?$/ },
  calls: alsoAtCallers(
    ...routeRules({ routers: ROUTERS.fiber, verbs: RegExp(`^(${TITLE}|All)$`), withMethod: /^Add$/ }),
    using(ROUTERS.fiber),
    nesting(ROUTERS.fiber),
  ),
};

export const httprouter: Framework = {
  name: "httprouter",
  signs: { imports: /^github\.com\/julienschmidt\/httprouter$/ },
  calls: alsoAtCallers(
    ...routeRules({ routers: ROUTERS.httprouter, verbs: UPPER, withMethod: /^(Handle|Handler|HandlerFunc)$/ }),
  ),
};
