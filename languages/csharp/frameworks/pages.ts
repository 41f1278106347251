/** Razor Pages, whose URLs follow from their paths and their `@page` directives. */
import type { Wiring } from "../../evaluator/wiring.ts";
import type { Decl } from "../../facts/model.ts";
import { thisOf } from "../link/types.ts";
import { FILTER_METHODS, filtersOn, isConcrete } from "./controllers.ts";
import { attributesOf, isA, methodsNamed } from "./reading.ts";
import { applicationOf, isAbsolute, serve } from "./templates.ts";

const PAGE = /(?:^|\/)(?:Areas\/([^/]+)\/)?Pages\/(.+)\.cshtml\.cs$/;
const DIRECTIVE = /^[^\S\n]*@page\b[ \t]*(?:"(.*)")?/m;
const HANDLER = /^On(Get|Post|Put|Patch|Delete|Head)(\w*?)(?:Async)?$/;

export function pageRoutes(model: Decl, w: Wiring): void {
  const { cx, file } = w;
  const [, area = "", page] = PAGE.exec(file.path) ?? [];
  if (page === undefined || !isConcrete(cx, model) || !isA(cx, thisOf(cx, model), /PageModel$/)) return;
  const view = file.path.slice(0, -".cs".length);
  const directive = DIRECTIVE.exec(cx.index.manifest(view) ?? "");
  if (!directive) return;
  w.loads(model, view);
  const own = directive[1] ?? "";
  const paths = new Set([page, page.replace(/(^|\/)Index$/, "")]);
  const templates = isAbsolute(own) ? [own] : [...paths].map((path) => `${area}/${path}/${own}`);
  const middleware = [...methodsNamed(cx, thisOf(cx, model), FILTER_METHODS), ...filtersOn(cx, model)];
  const add = (handler: Decl, method: string, name: string): void => {
    // Unless the template has a place for it, the name of a handler is in the query.
    for (const url of templates.map((template) => template.replace(/\{handler\??\}/, name)))
      w.at(handler, () => serve(w, applicationOf(cx, file), { methods: [method], url, handler, middleware }));
  };
  const handlers = methodsNamed(cx, thisOf(cx, model), HANDLER).filter(
    (method) => attributesOf(cx, method, /^NonHandler$/).length === 0,
  );
  for (const handler of handlers) {
    const [, method, name] = HANDLER.exec(handler.name)!;
    add(handler, method!, name!);
  }
  if (!handlers.some(({ name }) => /^OnGet(Async)?$/.test(name))) add(model, "GET", "");
}
