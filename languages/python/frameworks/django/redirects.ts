/**
 * A test that follows redirections may end on any page to which the project's code points. Which one depends on the branch
 * that the view takes, so it sends one event for all of them. A page goes by the name of its route, or by the end of its URL.
 */
import { segmentsOf } from "../../../../schema/urls.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import { argumentOf, isFrom, termOf, textsOf, type Term } from "../../../evaluator/terms.ts";
import type { Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { HOLE, type Decl } from "../../../facts/model.ts";
import { isInTests } from "./classes.ts";

export const FOLLOW = "follow";

const endOf = (url: string): string => `page /${segmentsOf(url.replace(/\?.*/, "")).at(-1) ?? ""}`;

export function addPage(w: Wiring, handler: Decl | undefined, url: string, name: string | undefined): void {
  w.listen(endOf(url), handler, true);
  if (name !== undefined) w.listen(`page ${name}`, handler, true);
}

function pointTo(w: Wiring, target: Term | undefined): void {
  for (const text of isInTests(w.file.root) ? [] : textsOf(w.cx, target)) {
    const page = text.includes("/") ? endOf(text) : `page ${text.split(":").at(-1)}`;
    if (!page.includes(HOLE)) w.relay(FOLLOW, page, { path: w.file.path, line: 1 }, true);
  }
}

export function readRedirectOption(decl: Decl, w: Wiring): void {
  if (/^((success|login|logout)(_redirect)?_url|pattern_name)$/i.test(decl.name)) pointTo(w, termOf(E.decl(decl)));
}

export const redirectRule: CallRule = [
  /^(redirect|reverse(_lazy)?|HttpResponse\w*Redirect)$/,
  (site, w) => {
    if (isFrom(w.cx, site.expr.callee, /^django\./)) pointTo(w, argumentOf(site, 0));
  },
];
