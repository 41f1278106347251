/** The values of Python's operations and standard functions, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import { lookUp } from "../../evaluator/evaluate.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { HOLE, type Expr } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isFrom } from "../../evaluator/terms.ts";
import { opOf } from "../vocabulary.ts";

/** A setting that the environment may override is taken at its default. */
const READS_ENVIRONMENT = /^(os\.(getenv|environ\.get)|decouple\.config)$/;

export function unfold(cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "call") {
    const { callee, args } = expr;
    if (callee.kind === "member" && callee.name === "__add__") return E.tuple([callee.object, ...args].map(E.spread));
    if (callee.kind === "member" && /^r?strip$/.test(callee.name)) return callee.object;
    if (args.length === 1 && E.nameOf(callee) === "str") return args[0];
    if (E.nameOf(callee) === "param" && isFrom(cx, callee, /^pytest\.param$/)) {
      const values = args.filter(({ kind }) => kind !== "named");
      return values.length === 1 ? values[0] : E.tuple(values);
    }
    if (args.length === 2 && E.nameOf(callee) === "urljoin") return E.text(HOLE + HOLE, E.UNKNOWN, args);
    return args.length > 1 && isFrom(cx, callee, READS_ENVIRONMENT) ? args[1] : undefined;
  }
  const op = opOf(expr);
  switch (op?.name) {
    case "listed":
      return E.tuple(op.items);
    case "table":
      return E.tuple(op.values);
    case "assigned":
    case "narrowed":
    case "excluded":
      return op.value;
    case "enter":
      return op.manager;
    case "latest":
      return op.attribute;
    // What a generator yields is what its `with` binds, or what it gives as a fixture.
    case "container":
      return op.type === "Iterator" ? op.items[0] : undefined;
    case "provided": {
      const fixture = symbolOf(lookUp(cx, op.fixture));
      return fixture && E.bareCall(E.decl(fixture), [], false);
    }
    default:
      return undefined;
  }
}
