/** The admin site. Its views are Django's own, so its routes have no handler, and a `ModelAdmin` runs around them. */
import { evaluate } from "../../../evaluator/evaluate.ts";
import { argumentOf, isFrom, oneOrMany, receiverOf, termOf } from "../../../evaluator/terms.ts";
import { declOf, lastName } from "../../../evaluator/values.ts";
import type { Router, Site, Wiring } from "../../../evaluator/wiring.ts";
import { routerKey } from "../../../evaluator/routers.ts";
import { memberNamed, ownMembers } from "./classes.ts";
import { labelOf, modelIn } from "./models.ts";

export const ADMIN_SITE = /^django\.contrib\.admin\.(sites\.)?(site|AdminSite)$/;

/** It is served only if a list of patterns includes it. */
export const ADMIN: Router = { key: "django admin", isGuess: true };

const PAGES = { changelist: "", add: "add/", change: "{object_id}/change/", delete: "{object_id}/delete/" };

/** `admin.site.register(Book, BookAdmin)`, or `@admin.register(Book)`. */
export function registerAdmin(site: Site, w: Wiring): void {
  const { cx } = w;
  const { callee, args } = site.expr;
  const isDecorator = site.decorated && isFrom(cx, callee, /^django\.contrib\.admin\.(decorators\.)?register$/);
  if (!isDecorator && !isFrom(cx, receiverOf(site)?.expr, ADMIN_SITE)) return;
  const [admin] = w.codeOf(isDecorator ? site.decorated : argumentOf(site, 1, "admin_class"));
  if (!admin) return;
  w.entry(admin, "a page of the admin site");
  // Each page of the site lists the models that its user may see.
  for (const method of ownMembers(cx, admin)) if (/^has_\w+_permission$/.test(method.name)) w.middleware(ADMIN, method);
  for (const { expr } of isDecorator ? args.map(termOf) : oneOrMany(cx, argumentOf(site, 0))) {
    const model = modelIn(cx, evaluate(cx, expr));
    const own = declOf(model);
    const outside = model?.kind === "external" ? [model.name.split(".")[2]!, lastName(model.name)] : undefined;
    const parts = (own ? [labelOf(own), own.name] : outside)?.map((part) => part.toLowerCase());
    if (!parts) continue;
    const prefix = `${parts.join("/")}/`;
    for (const [page, url] of Object.entries(PAGES))
      w.route(ADMIN, { methods: ["ANY"], url: prefix + url, handler: undefined, name: [...parts, page].join("_") });
    w.middleware(ADMIN, admin, prefix);
    const urls = memberNamed(cx, admin, "get_urls");
    if (urls) w.mount(ADMIN, { key: routerKey(cx, urls) }, prefix);
  }
}
