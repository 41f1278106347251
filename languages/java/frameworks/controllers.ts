/** Routes that annotations declare, in Spring MVC, WebFlux and JAX-RS, and the clients that are declared alike. */
import { joinUrl } from "../../../schema/urls.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { textsOf } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { Flag, HOLE, has, type Decl } from "../../facts/model.ts";
import { ABSTRACT_CLASS, annotatedKey, annotationName, packageName } from "../vocabulary.ts";
import {
  allMethods,
  annotationsOf,
  classesAt,
  inheritedAnnotation,
  itemsAt,
  ownLineage,
  writtenName,
  type Annotation,
} from "./annotations.ts";
import { applicationsOf, contextPath, moduleOf, routerOf, urlsOf, withSettings } from "./application.ts";
import { generatedMapping, type Mapping } from "./openapi.ts";
import { exposeProperties, typesOf } from "./properties.ts";

const MAPPING =
  /^org\.springframework\.web\.(bind|service)\.annotation\.(Request|Http|Get|Post|Put|Patch|Delete)(Mapping|Exchange)$/;
const CONTROLLER =
  /^org\.springframework\.(stereotype\.|web\.bind\.annotation\.Rest|data\.rest\.webmvc\.(RepositoryRest|BasePathAware))Controller$/;
const COMPONENT = /^org\.springframework\.stereotype\.(Component|Service)$/;
const ADVICE = /^org\.springframework\.web\.bind\.annotation\.(Rest)?ControllerAdvice$/;
const AROUND_HANDLERS = /^org\.springframework\.web\.bind\.annotation\.(ModelAttribute|InitBinder|ExceptionHandler)$/;
const FEIGN_CLIENT = /^org\.springframework\.cloud\.[\w.]+\.FeignClient$/;

function mappingOf(w: Wiring, decl: Decl): Mapping | undefined {
  const { cx } = w;
  const annotation = inheritedAnnotation(cx, decl, MAPPING);
  if (!annotation) return undefined;
  const verb = /^(Get|Post|Put|Patch|Delete)/.exec(annotation.name)?.[0];
  const listed = itemsAt(cx, annotation, "method").map(({ expr }) =>
    expr.kind === "text" ? expr.text : writtenName(expr),
  );
  return { methods: verb ? [verb] : listed, urls: urlsOf(cx, w.file, itemsAt(cx, annotation, "value", "path", "url")) };
}

/** Each URL of a method under each of its class, for the methods of both. */
function combined(outer: Mapping | undefined, inner: Mapping): Mapping {
  const methods = [...(outer?.methods ?? []), ...inner.methods];
  const urls = (outer?.urls ?? [""]).flatMap((prefix) => inner.urls.map((url) => joinUrl(prefix, url)));
  return { methods: methods.length > 0 ? methods : ["ANY"], urls };
}

const isConcrete = (type: Decl): boolean => type.kind === "class" && !has(type, ABSTRACT_CLASS);

/** The class that a definition serves for, and its methods: a method is read at its own line, an inherited one at the class's. */
function handlersAt(cx: Linker, decl: Decl, role: string, serves: (type: Decl) => boolean): [Decl, Decl[]] {
  const type = decl.kind === "method" ? decl.parent! : decl;
  if (!isConcrete(type) || !cx.memo.cached(type, role, () => serves(type))) return [type, []];
  return [type, decl === type ? allMethods(cx, type).filter(({ parent }) => parent !== type) : [decl]];
}

function advises(cx: Linker, advice: Annotation, controller: Decl): boolean {
  const lineage = ownLineage(cx, selfOf(cx, controller));
  const packages = [
    ...itemsAt(cx, advice, "value", "basePackages").flatMap((name) => textsOf(cx, name)),
    ...classesAt(cx, advice, "basePackageClasses")
      .flatMap((type) => declOf(type) ?? [])
      .map(({ file }) => packageName.of(file.root)),
  ];
  const tests = [
    ...packages.map((name) => `${packageName.of(controller.file.root)}.`.startsWith(`${name}.`)),
    ...classesAt(cx, advice, "assignableTypes").map((type) => lineage.includes(declOf(type)!)),
    ...classesAt(cx, advice, "annotations").map((type) => {
      const name = declOf(type)?.name ?? (type?.kind === "external" ? type.name.replace(/.*\./, "") : "");
      return name === "Controller" || controller.decorators.some((each) => annotationName(each) === name);
    }),
  ];
  return tests.length === 0 || tests.includes(true);
}

/** The methods that prepare a controller's model, bind its arguments or handle its exceptions. */
function middlewareOf(cx: Linker, controller: Decl): Decl[] {
  const [application] = applicationsOf(cx, controller.file);
  const advices = ["ControllerAdvice", "RestControllerAdvice"]
    .flatMap((name) => cx.index.published(annotatedKey(name)))
    .filter((type) => !has(type.file.root, Flag.Test) && applicationsOf(cx, type.file).includes(application!))
    .filter((type) => annotationsOf(cx, type, ADVICE).some((advice) => advises(cx, advice, controller)));
  return [controller, ...advices]
    .flatMap((type) => allMethods(cx, type))
    .filter((method) => inheritedAnnotation(cx, method, AROUND_HANDLERS) && !inheritedAnnotation(cx, method, MAPPING));
}

const exposeHandled = (w: Wiring, type: Decl, isHandler: (method: Decl) => boolean): void =>
  exposeProperties(w, typesOf(w.cx, allMethods(w.cx, type).filter(isHandler)), "a property of a request or a response");

export function controllerRoutes(decl: Decl, w: Wiring): void {
  const { cx, file } = w;
  const isController = (type: Decl): boolean =>
    !!inheritedAnnotation(cx, type, CONTROLLER) ||
    (annotationsOf(cx, type, COMPONENT).length > 0 && !!mappingOf(w, type));
  const [type, handlers] = handlersAt(cx, decl, "controller", isController);
  if (decl === type && isConcrete(type) && isController(type))
    exposeHandled(w, type, (method) => !!(mappingOf(w, method) ?? inheritedAnnotation(cx, method, AROUND_HANDLERS)));
  for (const handler of handlers) {
    const own = mappingOf(w, handler) ?? generatedMapping(cx, handler);
    if (!own) continue;
    const { methods, urls } = combined(mappingOf(w, type), own);
    const middleware = cx.memo.cached(type, "middleware", () => middlewareOf(cx, type)) ?? [];
    const prefix = joinUrl(
      contextPath(cx, file),
      withSettings(cx, file, "${spring.mvc.servlet.path:}").replace(/\/$/, ""),
    );
    for (const url of urls)
      w.route({ ...routerOf(cx, file), prefix }, { methods, url: url || "/", handler, middleware });
  }
}

/** A method of a Feign client, or of an interface with `@GetExchange` and the like, sends the request that it describes. */
export function declaredRequests(decl: Decl, w: Wiring): void {
  const { cx, file } = w;
  const type = decl.parent!;
  if (decl.kind !== "method" || type.kind !== "interface") return;
  const [client] = annotationsOf(cx, type, FEIGN_CLIENT);
  const isSent = client ?? annotationsOf(cx, decl, MAPPING).find(({ name }) => name.endsWith("Exchange"));
  const own = isSent && mappingOf(w, decl);
  if (!own) return;
  const { methods, urls } = combined(mappingOf(w, type), own);
  const [host, path] = ["url", "path"].map((name) => urlsOf(cx, file, itemsAt(cx, client, name))[0]!);
  const base = joinUrl(client ? host!.replace(/^(?!$|\w+:\/\/)(?=\w)/, "http://") || "/" : HOLE, path!);
  for (const url of urls.map((url) => (url.includes("://") ? url : joinUrl(base, url))))
    w.request({ method: methods[0]!.replace("ANY", "GET"), url, isGuess: url.startsWith(HOLE) });
}

const jaxRsNames = (names: string): RegExp => new RegExp(`^(javax|jakarta)\\.ws\\.rs\\.(${names})$`);
const [PATH, APPLICATION_PATH] = [jaxRsNames("Path"), jaxRsNames("ApplicationPath")];
const VERB = jaxRsNames("GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS");

function resourceRoutes(decl: Decl, w: Wiring): void {
  const { cx, file } = w;
  const pathOf = (annotation: Annotation | undefined): string => urlsOf(cx, file, itemsAt(cx, annotation, "value"))[0]!;
  const [type, handlers] = handlersAt(cx, decl, "resource", (each) => !!inheritedAnnotation(cx, each, PATH));
  if (decl === type && isConcrete(type) && inheritedAnnotation(cx, type, PATH))
    exposeHandled(w, type, (method) => !!inheritedAnnotation(cx, method, VERB));
  for (const handler of handlers) {
    const verb = inheritedAnnotation(cx, handler, VERB);
    if (!verb) continue;
    const isNear = (path: string): boolean => moduleOf(path) === moduleOf(file.path);
    const [application] = cx.index.published(annotatedKey("ApplicationPath"), (paths) => paths.filter(isNear));
    const root = pathOf(application && annotationsOf(cx, application, APPLICATION_PATH)[0]);
    const parts = [type, handler].map((each) => pathOf(inheritedAnnotation(cx, each, PATH)));
    const url = [contextPath(cx, file), root, ...parts].reduce(joinUrl);
    w.route(routerOf(cx, file), { methods: [verb.name], url, handler });
  }
}

export const jaxRs: Framework = {
  name: "jax-rs",
  signs: { imports: /^(javax|jakarta)\.ws\.rs\b/ },
  definition: resourceRoutes,
};
