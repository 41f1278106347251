import type { Framework } from "../../../evaluator/framework.ts";
import { PROVIDER_RULES, injected, method, provided } from "./providers.ts";
import { ROUTE_RULES, controller } from "./routes.ts";

export const nest: Framework = {
  name: "nestjs",
  signs: { imports: /^@nestjs\// },
  result: provided,
  calls: [...ROUTE_RULES, ...PROVIDER_RULES],
  definition(decl, w) {
    if (decl.kind === "class") controller(decl, w);
    else if (decl.kind === "method" && decl.parent?.kind === "class") method(decl, w);
    else if (decl.kind === "constructor" || decl.kind === "field") injected(decl, w);
  },
};
