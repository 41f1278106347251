/** Signals of blinker, and those that Flask and Celery send. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { routerKey } from "../../evaluator/routers.ts";
import { argumentOf, calledName, isCall, isFrom, receiverOf, sourcesOf, textOf } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { comesFrom, registered } from "./origins.ts";

const MAKES_SIGNAL = /^(blinker|flask\.signals)\.(base\.)?(Namespace\.signal|signal|(Named)?Signal)$/;
const SENT_FROM_OUTSIDE = /^(celery\.(signals|Celery\.on_\w+)|flask\w*\.(signals\.)?[a-z]\w+)\.(\w+\.)?connect(_via)?$/;

/** Signals of one name are one. A signal without a name goes by the variable that holds it. */
function signalsAt(cx: Linker, site: Site): string[] {
  return sourcesOf(cx, receiverOf(site))
    .filter(isCall)
    .filter(({ expr }) => isFrom(cx, expr.callee, MAKES_SIGNAL))
    .flatMap((call) => {
      const name = calledName(call) === "Signal" ? undefined : textOf(cx, argumentOf(call, 0, "name"));
      return name ?? call.holders.slice(0, 1).map((holder) => routerKey(cx, holder));
    });
}

function connected(site: Site, w: Wiring): void {
  const [signals, receiver] = [signalsAt(w.cx, site), registered(site, 0, "receiver")];
  for (const signal of signals) w.listen(signal, receiver);
  if (signals.length > 0 || comesFrom(w.cx, site.expr.callee, SENT_FROM_OUTSIDE))
    w.entry(receiver, "receives a signal");
}

export const blinker: Framework = {
  name: "blinker",
  signs: { imports: /^(blinker|flask|celery)\b/ },
  calls: [
    [/^connect(_via|ed_to)?$/, connected],
    [/^send(_async)?$/, (site, w) => signalsAt(w.cx, site).forEach((signal) => w.emit(signal))],
  ],
};
