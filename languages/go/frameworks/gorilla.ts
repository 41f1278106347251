/** gorilla/mux, where a route is a chain of calls in any order: `r.HandleFunc("/users", list).Methods("GET")`. */
import { joinUrl } from "../../../schema/urls.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, calledName, isCall, receiverOf, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import type { CallExpr } from "../../facts/model.ts";
import { CHAINED } from "../vocabulary.ts";
import { ROUTERS, argumentsFrom, routersOf, urlOf } from "./routers.ts";
import { alsoAtCallers, methodsIn, register, using } from "./routes.ts";

const LINK = /^(Handler?(Func)?|Path(Prefix)?|Methods|Name|Queries|Host|Schemes|Headers(Regexp)?|MatcherFunc)$/;

function route(site: Site, w: Wiring): void {
  const { cx } = w;
  const links: Term<CallExpr>[] = [];
  let base: Term | undefined = site;
  for (; base && isCall(base) && LINK.test(calledName(base)); base = receiverOf(base)) links.unshift(base);
  const named = (names: RegExp): Term<CallExpr>[] => links.filter((link) => names.test(calledName(link)));
  const [handled] = named(/^Handle/);
  for (const router of handled ? routersOf(w, ROUTERS.gorilla, base) : []) {
    const parts = named(/^(Path|Handle(Func)?$)/);
    const path = parts.reduce((head, part) => joinUrl(head, urlOf(textsOf(cx, argumentOf(part, 0))[0] ?? "")), "");
    const methods = named(/^Methods$/).flatMap((link) => methodsIn(cx, argumentsFrom(cx, link, 0)));
    register(w, router, {
      methods: methods.length > 0 ? methods : ["ANY"],
      url: parts.length > 0 && calledName(parts.at(-1)!) === "PathPrefix" && path !== "/" ? `${path}{**}` : path,
      handler: argumentOf(handled!, -1),
      name: named(/^Name$/).map((link) => textOf(cx, argumentOf(link, 0)))[0],
    });
  }
}

export const gorilla: Framework = {
  name: "gorilla/mux",
  signs: { imports: /^github\.com\/gorilla\/mux$/ },
  calls: alsoAtCallers([LINK, route, (_cx, call) => !(call.flags & CHAINED)], using(ROUTERS.gorilla)),
};
