/** What Spring runs by itself: as an application starts, on a schedule, for a message, or for an event. */
import { groupBy } from "../../../schema/group.ts";
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { receiverOf, textsOf } from "../../evaluator/terms.ts";
import type { Maybe } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { Flag, has, type Decl } from "../../facts/model.ts";
import { CONSTRUCTOR } from "../vocabulary.ts";
import {
  annotationsOf,
  classesAt,
  inheritedAnnotation,
  isA,
  itemsAt,
  ownLineage,
  qualifiedName,
} from "./annotations.ts";
import { applicationsOf, moduleOf, settingsFiles, settingsOf } from "./application.ts";

const named = (names: string): RegExp =>
  new RegExp(`^(org\\.(springframework|aspectj)|javax|jakarta)\\.[\\w.]+\\.(${names})$`);

const APPLICATION = named("SpringBootApplication");
const COMPONENT = named(
  "Component|Service|Repository|(Rest)?Controller(Advice)?|(Auto|Test)?Configuration|ConfigurationProperties",
);
const EVENT_LISTENER = named("(Transactional)?EventListener|ApplicationModuleListener");
const [BEAN, INITIALIZER] = [named("Bean"), named("PostConstruct|Autowired|Inject")];
const [WHOLE_TEST, SLICE_TEST] = [named("SpringBootTest"), named("(WebMvc|WebFlux|Data\\w+|Jdbc|Json|RestClient)Test")];
const PROFILES = named("ActiveProfiles");

const REASONS: readonly (readonly [RegExp, string])[] = [
  [APPLICATION, "a Spring application"],
  [COMPONENT, "a Spring bean"],
  [BEAN, "makes a Spring bean"],
  [named("PostConstruct|PreDestroy"), "runs as its bean starts or stops"],
  [named("Scheduled|Schedules"), "runs on a schedule"],
  [EVENT_LISTENER, "listens to an event"],
  [named("(Kafka|Rabbit|Jms|Stream|Pulsar)(Listener|Handler)|(Message|Subscribe)Mapping"), "listens to messages"],
  [named("(Query|Mutation|Subscription|Schema|Batch)Mapping"), "answers GraphQL"],
  [named("(Read|Write|Delete)Operation"), "an actuator's operation"],
  [named("(Pre|Post)(Persist|Update|Remove|Load)"), "a JPA callback"],
  [named("Around|Before|After|AfterReturning|AfterThrowing"), "an aspect's advice"],
];

/** The methods that Spring calls on a bean of some type, as the application starts. */
const STARTERS: ReadonlyMap<string, RegExp> = new Map([
  ["run", /^(CommandLine|Application)Runner$/],
  ["afterPropertiesSet", /^InitializingBean$/],
  ["start", /^(Smart)?Lifecycle$/],
]);

const OF_STARTING = /^(Application(Ready|Started)|ContextRefreshed)Event$/;

/**
 * A test that loads an application runs code that it never names. It sends two events: `load`, which the application's
 * class and settings hear, and, unless it loads only a slice, `start`, which all that makes a bean hears.
 */
const eventsOf = (w: Wiring, what: "load" | "start"): string[] =>
  applicationsOf(w.cx, w.file).map((module) => `${what} ${module || "."}`);

function testsContext(type: Decl, w: Wiring): void {
  const { cx, file } = w;
  const isWhole = inheritedAnnotation(cx, type, WHOLE_TEST);
  if (!isWhole && !inheritedAnnotation(cx, type, SLICE_TEST)) return;
  for (const event of [...eventsOf(w, "load"), ...(isWhole ? eventsOf(w, "start") : [])]) w.emit(event);
  const profiles = itemsAt(cx, inheritedAnnotation(cx, type, PROFILES), "value", "profiles").flatMap((each) =>
    textsOf(cx, each),
  );
  const module = moduleOf(file.path);
  const paths = [
    ...[undefined, ...profiles].flatMap((profile) => settingsFiles(cx, module, profile, "test")),
    ...profiles.flatMap((profile) => settingsFiles(cx, module, profile)),
  ];
  for (const path of paths) w.loads(type, path);
}

const REGISTRIES = ["spring.factories", "org.springframework.boot.autoconfigure.AutoConfiguration.imports"];

/** The dotted names in the files from which Spring Boot takes classes. */
const registered = (cx: Linker): Map<string, { name: string; path: string; line: number }[]> | undefined =>
  cx.memo.cached(cx.project, "spring registries", () => {
    const names = REGISTRIES.flatMap((name) => cx.index.manifestsNamed(name)).flatMap((path) =>
      (cx.index.manifest(path) ?? "").split("\n").flatMap((text, i) =>
        (text.replace(/#.*|^.*=/g, "").match(/[\w.$]+/g) ?? []).map((name) => ({
          name: name.replaceAll("$", "."),
          path,
          line: i + 1,
        })),
      ),
    );
    return groupBy(names, ({ name }) => name);
  });

function listen(w: Wiring, method: Decl, events: readonly Maybe[]): void {
  for (const event of events) {
    const [own] = ownLineage(w.cx, event);
    if (own) w.listen(qualifiedName(own), method);
    else if (isA(w.cx, event, OF_STARTING)) onStart(w, method);
  }
}

function readMethod(method: Decl, w: Wiring): void {
  const { cx } = w;
  const self = selfOf(cx, method.parent!);
  const taken = method.params.slice(0, 1).map((param) => typeOf(cx, param));
  for (const listener of annotationsOf(cx, method, EVENT_LISTENER)) {
    const listed = classesAt(cx, listener, "value", "classes");
    listen(w, method, listed.length > 0 ? listed : taken);
  }
  if (method.name === "onApplicationEvent" && isA(cx, self, /^ApplicationListener$/)) {
    w.entry(method, "listens to an event");
    listen(w, method, taken);
  }
  const starter = STARTERS.get(method.name);
  const isStarter = starter && isA(cx, self, starter);
  if (isStarter) w.entry(method, "runs as the application starts");
  const isConfigurer = has(method, Flag.Exported) && isA(cx, self, /^Web(Mvc|Flux|Security)Configur\w+$/);
  if (isStarter || isConfigurer || [BEAN, INITIALIZER].some((names) => annotationsOf(cx, method, names).length > 0))
    onStart(w, method);
}

/** A test's own beans are loaded only by the tests that name them. */
function onStart(w: Wiring, code: Decl): void {
  if (!has(w.file.root, Flag.Test)) for (const event of eventsOf(w, "start")) w.listen(event, code);
}

function readClass(type: Decl, w: Wiring): void {
  const { cx, file } = w;
  if (has(file.root, Flag.Test)) return testsContext(type, w);
  if (annotationsOf(cx, type, APPLICATION).length > 0) {
    for (const event of eventsOf(w, "load")) w.listen(event, type);
    const resources = `${moduleOf(file.path)}src/main/resources/`;
    for (const path of [...settingsOf(cx, file).paths, resources]) w.loads(type, path);
  }
  if (isA(cx, selfOf(cx, type), /^(SpringBootServlet|WebApplication|\w+DispatcherServlet)Initializer$/))
    w.entry(type, "a servlet container starts it");
  if (annotationsOf(cx, type, COMPONENT).length > 0)
    for (const constructor of cx.index.members(type, CONSTRUCTOR))
      // What Kotlin's primary constructor runs belongs to its class.
      if (constructor.id ?? file.language !== "java") onStart(w, constructor);
  for (const { path, line } of registered(cx)?.get(qualifiedName(type)) ?? []) {
    w.entry(type, "Spring Boot loads it by name", { path, line });
    w.loads(type, path, line);
    onStart(w, type);
  }
}

export function readBean(decl: Decl, w: Wiring): void {
  for (const [names, reason] of decl.decorators.length > 0 ? REASONS : [])
    if (annotationsOf(w.cx, decl, names).length > 0) w.entry(decl, reason);
  if (decl.kind === "method") readMethod(decl, w);
  else if (decl.kind === "class") readClass(decl, w);
}

/** A listener hears the subclasses of its event too. */
export function publishEvent(site: Site, w: Wiring): void {
  const { cx } = w;
  const publisher = receiverOf(site)?.expr;
  const owner = publisher ? evaluate(cx, publisher) : site.source?.parent && selfOf(cx, site.source.parent);
  if (!isA(cx, owner, /^(ApplicationEvent(Publisher|Multicaster)|\w*ApplicationContext|AbstractAggregateRoot)$/))
    return;
  for (const type of ownLineage(cx, evaluate(cx, site.expr.args[0]))) w.emit(qualifiedName(type));
}
