/** What Spring adds for Kotlin: the DSLs for routes and for MockMvc, and its generic extensions. Java's rules read the rest. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, calledName, receiverOf, writtenCallee, type Term } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import type { CallExpr } from "../../facts/model.ts";
import { isA, wholeNames } from "../../java/frameworks/annotations.ts";
import { contextPath, routerOf } from "../../java/frameworks/application.ts";
import { send } from "../../java/frameworks/requests.ts";
import { VERB, both, conditionsOf, handlerOf, type Condition } from "../../java/frameworks/router-functions.ts";
import { each } from "../prelude.ts";
import { argumentsOf, callsAround, isLambda } from "./nesting.ts";

const STUBS = `
fun <T> org.springframework.data.repository.CrudRepository<T, *>.findByIdOrNull(id: Any): T
interface CoroutineCrudRepository<T, ID> : org.springframework.data.repository.Repository<T, ID> {
  fun <S : T> save(entity: S): S
  fun findById(id: ID): T
  ${each("findAll findAllById saveAll", "fun #(vararg what: Any): Flow<T>")}
}
interface CoroutineSortingRepository<T, ID> : CoroutineCrudRepository<T, ID>
${each("getBean awaitBody awaitBodyOrNull getForObject postForObject", "fun <T> Any.#(vararg how: Any): T")}
${each("getForEntity postForEntity", "fun <T> Any.#(vararg how: Any): org.springframework.http.ResponseEntity<T>")}
fun <T> Any.bodyToMono(): reactor.core.publisher.Mono<T>
`;

const isRouter = (w: Wiring, call: Term<CallExpr>): boolean =>
  /^(router|coRouter)$/.test(calledName(call)) &&
  wholeNames(w.cx, w.file, writtenCallee(call.expr)).some((name) => name.startsWith("org.springframework.web."));

/** `router { "/orders".nest { GET("/{id}", handler::show) } }` */
function route(site: Site, w: Wiring): void {
  const [args, around] = [argumentsOf(site), callsAround(site)];
  const root = around.findIndex((call) => isRouter(w, call));
  if (root < 0 || !isLambda(args.at(-1))) return;
  const nests = around.slice(0, root).filter((call) => calledName(call) === "nest");
  const own = args.length > 1 ? conditionsOf(w, args[0]) : [{ url: "" }];
  const conditions = nests.reduce(
    (inner: Condition[], nest) =>
      conditionsOf(w, receiverOf(nest)).flatMap((outer) => inner.map((each) => both(outer, each))),
    own,
  );
  const router = { ...routerOf(w.cx, w.file), prefix: contextPath(w.cx, w.file) };
  for (const { url } of conditions) w.route(router, { methods: [site.name], url, handler: handlerOf(w, args.at(-1)!) });
}

/** `mockMvc.get("/orders") { … }` */
function mockMvc(site: Site, w: Wiring): void {
  if (isA(w.cx, evaluate(w.cx, receiverOf(site)?.expr), /^MockMvc$/))
    send(w, "test", site.name === "multipart" ? "POST" : site.name, argumentOf(site, 0, "urlTemplate"));
}

export const springForKotlin: Framework = {
  name: "spring-kotlin",
  signs: { imports: /^org\.springframework\b/ },
  stubs: { of: /^org\.springframework\.([a-z\d]+\.)*\w+$/, file: "spring.kt", text: STUBS },
  calls: [
    [VERB, route],
    [/^(get|post|put|patch|delete|head|options|multipart)$/, mockMvc],
  ],
};
