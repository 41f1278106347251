/** The route templates of ASP.NET Core, and the application that serves them. */
import { ANY_CASE } from "../../../schema/urls.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Route, Router, Wiring } from "../../evaluator/wiring.ts";
import type { Outline } from "../../facts/model.ts";
import { projectOf } from "../link/projects.ts";

export const applicationOf = (cx: Linker, { path }: Outline): Router => ({
  key: `aspnet ${projectOf(cx, path).folder ?? ""}`,
});

/** Captures the stars, the name, and the constraints with the default. In those, a brace is doubled. */
export const PARAMETER = /\{(\*{0,2})(\w+)((?:\{\{|\}\}|[^{}])*)\}/g;

export const defaultIn = (constraints: string): string | undefined => /=([^():]*)$/.exec(constraints)?.[1];

const plainParameter = (_whole: string, stars: string, name: string, rest: string): string =>
  stars ? `{*${name}}` : `{${name}${rest.endsWith("?") || defaultIn(rest) !== undefined ? "?" : ""}}`;

/** Parts of a template as one URL, without constraints. A slash at the end means nothing. */
export const urlOf = (...parts: string[]): string =>
  parts
    .flatMap((part) => part.replace(PARAMETER, plainParameter).replace(/^~/, "").split("/"))
    .filter(Boolean)
    .join("/");

/** A template that starts so ignores that of its controller or page. */
export const isAbsolute = (template: string): boolean => /^~?\//.test(template);

export function serve(w: Wiring, router: Router, route: Route): void {
  const methods = route.methods.length > 0 ? route.methods : ["ANY"];
  w.route({ ...router, prefix: "" }, { ...route, methods, url: urlOf(router.prefix ?? "", route.url) + ANY_CASE });
}
