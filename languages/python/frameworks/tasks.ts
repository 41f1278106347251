/** Queues of tasks: Celery, Dramatiq, Huey and RQ. To send a task is to call its function. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, receiverOf, sourcesOf, textOf } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { isFunction } from "../../facts/model.ts";
import { comesFrom, decoratorFrom, keyword } from "./origins.ts";

const TASK = /^(celery|dramatiq|huey|rq|django_rq|flask_rq2)\.(\w+\.)*((shared_|db_)?(periodic_)?task|actor|job)$/;

/** `send_mail.delay(…)` */
function sent(site: Site, w: Wiring): void {
  for (const { expr } of sourcesOf(w.cx, receiverOf(site)))
    if (expr.kind === "decl" && isFunction(expr.decl) && decoratorFrom(w.cx, expr.decl, TASK))
      w.refer("call", expr.decl, site.name);
}

/** `queue.enqueue(send_mail, …)`. Some forms take a time first. */
function enqueued(site: Site, w: Wiring): void {
  if (!comesFrom(w.cx, site.expr.callee, /^(django_)?rq(_scheduler)?\./)) return;
  const given = argumentOf(site, /_(at|in)$/.test(site.name) ? 1 : 0, "func");
  for (const task of w.codeOf(given).filter(isFunction)) {
    w.refer("call", task, site.name);
    w.entry(task, "a task");
  }
}

/** `app.send_task("mail.send")`. A task that is given no name has its dotted path. */
function sentByName(site: Site, w: Wiring): void {
  const written = argumentOf(site, 0, "name");
  const name = comesFrom(w.cx, site.expr.callee, /^celery\./) ? textOf(w.cx, written) : undefined;
  if (name === undefined) return;
  const [task] = w.codeOf(written).filter(isFunction);
  if (task) w.refer("call", task, site.name);
  else w.emit(name);
}

export const tasks: Framework = {
  name: "tasks",
  signs: { imports: /^(celery|dramatiq|huey|rq|django_rq|flask_rq2)\b/ },
  calls: [
    [
      /^(delay(_on_commit)?|apply(_async)?|si?|signature|subtask|(star)?map|chunks|run|send(_with_options)?|message|schedule|call_local|queue)$/,
      sent,
    ],
    [/^enqueue(_(call|at|in))?$/, enqueued],
    [/^(send_task|signature)$/, sentByName],
  ],
  definition(decl, w) {
    const decorator = decoratorFrom(w.cx, decl, TASK);
    const name = decorator && textOf(w.cx, keyword(decorator, "name"));
    if (decorator) w.entry(decl, "a task");
    if (name !== undefined) w.listen(name, decl);
  },
};
