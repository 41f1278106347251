/** The actions of controllers: their routes by attributes or by convention, and their filters. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, beside, textOf, textsOf, type Term } from "../../evaluator/terms.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { Flag, has, isModule, type CallExpr, type Decl } from "../../facts/model.ts";
import { partsOf, thisOf, wholeOf } from "../link/types.ts";
import { attributeName } from "../vocabulary.ts";
import { conventionalTemplates, withTokens, type Tokens } from "./conventional.ts";
import { attributeLayers, attributesOf, classesOf, isA, methodsNamed } from "./reading.ts";
import { publicMethods, typeGivenTo, verbsIn } from "./reading.ts";
import { applicationOf, isAbsolute, serve } from "./templates.ts";

const ROUTING = /^(Route|AcceptVerbs|Http(Get|Post|Put|Patch|Delete|Head|Options))$/;
export const FILTER_METHODS =
  /^On((Action|Result|Resource|PageHandler)(Execut(ing|ed|ionAsync))|(Authorization|Exception)(Async)?)$/;

/** A class that a framework may make: one that is neither abstract nor generic, in any of its parts. */
export const isConcrete = (cx: Linker, type: Decl): boolean =>
  type.kind === "class" &&
  type.typeParams.length === 0 &&
  !partsOf(cx, type).some((part) => has(part, Flag.Abstract | Flag.Static));

const hasControllerBase = (cx: Linker, type: Decl): boolean =>
  isA(cx, thisOf(cx, type), /^(Abp|OData)?Controller(Base)?$/) ||
  attributesOf(cx, type, /^(Api)?Controller$/).length > 0;

/** Any class may be named `…Controller`, and a library's base may be one under any name. Then its attributes must show it. */
function isController(cx: Linker, type: Decl): boolean {
  if (!isConcrete(cx, type) || !isModule(type.parent!)) return false;
  if (!partsOf(cx, type).some((part) => has(part, Flag.Exported))) return false;
  if (attributesOf(cx, type, /^NonController$/).length > 0) return false;
  if (hasControllerBase(cx, type)) return true;
  const isNamed = type.name.endsWith("Controller");
  if (!isNamed && classesOf(cx, type).every(({ bases }) => bases.length === 0)) return false;
  const marks = isNamed ? ROUTING : /^Http(Get|Post|Put|Patch|Delete)$/;
  return [type, ...publicMethods(cx, type)].some((each) => attributesOf(cx, each, marks).length > 0);
}

interface Selector {
  readonly methods: readonly string[];
  readonly template: string | undefined;
  readonly name?: string | undefined;
}

function selectorOf(cx: Linker, attribute: Term<CallExpr>): Selector {
  const kind = attributeName(attribute.expr);
  const name = textOf(cx, argumentOf(attribute, undefined, "Name"));
  if (kind !== "AcceptVerbs") {
    const [template] = textsOf(cx, argumentOf(attribute, 0, "template"));
    return { methods: kind === "Route" ? [] : [kind.slice("Http".length)], template, name };
  }
  const methods = attribute.expr.args.flatMap((arg) => verbsIn(cx, beside(attribute, arg)));
  return { methods, template: textsOf(cx, argumentOf(attribute, undefined, "Route"))[0], name };
}

/** A verb without a template narrows each `[Route]` beside it. Where there is none, it is a route itself. */
function selectorsOf(cx: Linker, action: Decl): Selector[] {
  const all = attributesOf(cx, action, ROUTING).map((attribute) => selectorOf(cx, attribute));
  const own = all.filter(({ template }) => template !== undefined);
  const bare = all.filter(({ template }) => template === undefined);
  const methods = bare.flatMap((each) => each.methods);
  if (own.some((each) => each.methods.length === 0))
    return own.map((each) => (each.methods.length > 0 ? each : { ...each, methods }));
  return bare.length > 0 || own.length === 0 ? [...own, { methods, template: undefined, name: bare[0]?.name }] : own;
}

/** The methods of the project's filters that the attributes of a class or a method bring in. */
export const filtersOn = (cx: Linker, decl: Decl): Decl[] =>
  attributeLayers(cx, decl)
    .flat()
    .flatMap(({ expr }) => {
      const isIndirect = /^(Service|Type)Filter$/.test(attributeName(expr));
      return methodsNamed(cx, isIndirect ? typeGivenTo(cx, expr) : evaluate(cx, expr.callee), FILTER_METHODS);
    });

function serveAction(w: Wiring, controller: Decl, action: Decl): void {
  const { cx, file } = w;
  const said = (decl: Decl, names: RegExp): string[] =>
    attributesOf(cx, decl, names).flatMap((attribute) => textsOf(cx, argumentOf(attribute, 0, "template"))[0] ?? []);
  const tokens: Tokens = {
    area: said(controller, /^Area$/)[0] ?? "",
    controller: controller.name.replace(/Controller$/, ""),
    action: said(action, /^ActionName$/)[0] ?? action.name.replace(/(?<=.)Async$/, ""),
  };
  const prefixes = said(controller, /^Route(Prefix)?$/);
  const own = methodsNamed(cx, thisOf(cx, controller), FILTER_METHODS);
  const middleware = [...own, ...filtersOn(cx, controller), ...filtersOn(cx, action)];
  for (const { methods, template, name } of selectorsOf(cx, action)) {
    const isWhole = template !== undefined && (isAbsolute(template) || prefixes.length === 0);
    const written = isWhole ? [template] : prefixes.map((prefix) => `${prefix}/${template ?? ""}`);
    const urls = written.map((each) => withTokens(cx, file, each, tokens));
    for (const url of urls.length > 0 ? urls : conventionalTemplates(cx, file, tokens))
      serve(w, applicationOf(cx, file), { methods, url, handler: action, middleware, name });
  }
  w.entry(action, "an action of a controller");
}

function actionsOf(cx: Linker, type: Decl): Decl[] {
  if (!isController(cx, type)) return [];
  const isEveryMethod = hasControllerBase(cx, type) || type.name.endsWith("Controller");
  return publicMethods(cx, type).filter(
    (method) =>
      method.typeParams.length === 0 &&
      !FILTER_METHODS.test(method.name) &&
      !/^(Dispose|ToString|Equals|GetHashCode)$/.test(method.name) &&
      attributesOf(cx, method, /^NonAction$/).length === 0 &&
      (isEveryMethod || attributesOf(cx, method, ROUTING).length > 0),
  );
}

/** An action is read at its own line, and an inherited one at that of the class. */
export function controllerRoutes(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const part = decl.kind === "method" ? decl.parent! : decl;
  if (part.kind !== "class") return;
  const type = wholeOf(cx, part);
  const isHere = (action: Decl): boolean => (decl === type ? wholeOf(cx, action.parent!) !== type : action === decl);
  for (const action of cx.memo.cached(type, "actions", () => actionsOf(cx, type)) ?? [])
    if (isHere(action)) serveAction(w, type, action);
}
