/** What a server or a worker reads from a project by name: its application, and the variables of its settings. */
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, isFrom, valuesOf } from "../../evaluator/terms.ts";
import { declOf } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf } from "../../facts/keys.ts";
import { Flag, has, type Decl } from "../../facts/model.ts";

const APPLICATION = /^(flask|quart|fastapi|starlette|celery)\.(\w+\.)*(Flask|Quart|FastAPI|Starlette|Celery)$/;
const GUNICORN = /^gunicorn([._]\w+)?\.py$/;

/** `app.config.from_object("settings")` reads all the variables of a module. */
function configured(site: Site, w: Wiring): void {
  const { cx } = w;
  const given = argumentOf(site, 0, "obj");
  for (const module of [declOf(evaluate(cx, given?.expr)), ...w.codeOf(given)])
    for (const decl of module?.kind === "file" ? [...cx.index.allMembers(module).values()].flat() : [])
      if (decl.kind === "constant" || (decl.kind === "variable" && site.name !== "from_object"))
        w.entry(decl, "a setting");
}

function reasonFor(decl: Decl, { cx, file }: Wiring): string | undefined {
  if (decl.parent !== file.root || has(file.root, Flag.Test)) return undefined;
  if (GUNICORN.test(baseNameOf(file.path)) && decl.kind !== "constant") return "read by Gunicorn";
  const isNamedSo = /^(app|application)$/.test(decl.name) && /^[aw]sgi\.py$/.test(baseNameOf(file.path));
  const isFactory = /^(create|make)_app$/.test(decl.name);
  const isMade = (isFactory || decl.kind === "variable") && valuesOf(decl).length > 0;
  const value = isFactory ? E.bareCall(E.decl(decl), [], false) : E.decl(decl);
  return isNamedSo || (isMade && isFrom(cx, value, APPLICATION)) ? "an application that a server runs" : undefined;
}

export const servers: Framework = {
  name: "servers",
  signs: { imports: /^(flask|quart|fastapi|starlette|celery)\b/ },
  calls: [[/^(config_)?from_object$/, configured]],
  definition(decl, w) {
    const reason = reasonFor(decl, w);
    if (reason) w.entry(decl, reason);
  },
};
