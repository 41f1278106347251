/** The values of Python's operations and standard functions, as frameworks read them. */
import * as E from "../../facts/expr.ts";
import { joined } from "../../common/texts.ts";
import { lookUp } from "../../evaluator/evaluate.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { Flag, HOLE, has, type Expr } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isFrom } from "../../evaluator/terms.ts";
import { opOf, settingKey } from "../vocabulary.ts";
import { entryOf, isEnum } from "./operations.ts";

/** A setting that the environment may override is taken at its default. */
const READS_ENVIRONMENT = /^(os\.(getenv|environ\.get)|decouple\.config)$/;

/** Flask fills `app.config` from constants by their names. It is known if the project has one of that name. */
function settingIn(cx: Linker, config: Expr, key: unknown): Expr | undefined {
  if (config.kind !== "member" || config.name !== "config" || typeof key !== "string") return undefined;
  const [constant, other] = cx.index.published(settingKey(key)).filter(({ file }) => !has(file.root, Flag.Test));
  return constant && !other ? E.decl(constant) : undefined;
}

export function unfold(cx: Linker, expr: Expr): Expr | undefined {
  if (expr.kind === "member") {
    const member =
      expr.name === "value" && expr.object.kind === "member" ? symbolOf(lookUp(cx, expr.object)) : undefined;
    return member?.kind === "field" && isEnum(member.parent!) ? expr.object : undefined;
  }
  if (expr.kind === "call") {
    const { callee, args } = expr;
    if (callee.kind === "member" && callee.name === "__add__") return E.tuple([callee.object, ...args].map(E.spread));
    if (callee.kind === "member" && /^r?strip$/.test(callee.name)) return callee.object;
    if (callee.kind === "member" && callee.name === "join" && args[0])
      return joined(callee.object, unfold(cx, args[0]) ?? args[0]);
    if (args.length === 1 && E.nameOf(callee) === "str") return args[0];
    if (E.nameOf(callee) === "param" && isFrom(cx, callee, /^pytest\.param$/)) {
      const values = args.filter(({ kind }) => kind !== "named");
      return values.length === 1 ? values[0] : E.tuple(values);
    }
    if (E.nameOf(callee) === "Field" && isFrom(cx, callee, /^pydantic\./))
      return args.find((arg) => arg.kind !== "named" || arg.name === "default");
    if (args.length === 2 && E.nameOf(callee) === "urljoin") return E.text(HOLE + HOLE, E.UNKNOWN, args);
    return args.length > 1 && isFrom(cx, callee, READS_ENVIRONMENT) ? args[1] : undefined;
  }
  const op = opOf(expr);
  switch (op?.name) {
    case "listed":
      return E.tuple(op.items);
    case "table":
      return E.tuple(op.values);
    case "subscript":
      return entryOf(cx, op.base, op.key) ?? settingIn(cx, op.base, op.key);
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
