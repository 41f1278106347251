/** The `op` expressions that the extractor emits. */
import { Space, type Expr } from "../facts/model.ts";
import { evaluate, lookUp, valueOf } from "../evaluator/evaluate.ts";
import { envOf } from "../evaluator/members.ts";
import { declaredIn } from "../evaluator/names.ts";
import type { Linker } from "../evaluator/policy.ts";
import { found, instanceOf, isTyped, type Maybe, type Meaning } from "../evaluator/values.ts";
import { isStandard } from "../common/standard.ts";
import { commonType, fieldNamed, isVariant } from "./inference.ts";
import { associatedCallee, methodOf } from "./methods.ts";
import { importSource, imported } from "./names.ts";
import {
  OPAQUE,
  UNINFERRED,
  argumentsOf,
  firstDecl,
  haveSameHead,
  isAbstract,
  isWhollyOutside,
  nameOfType,
  standardType,
} from "./shapes.ts";
import { associatedType, projected, settled, throughDerefs } from "./traits.ts";

/** The prelude's pointers, which `*` goes through. Of any other type it may just undo a reference. */
const POINTER = /^(Box|Rc|Arc|Pin|Pointer|Guard|Lazy)$/;

/** A field of a struct or a variant, with the type arguments of the value that is taken apart. */
function fieldOf(cx: Linker, member: Expr, subject: () => Maybe): Meaning {
  const named = lookUp(cx, member.operands[0]!);
  const variant = firstDecl(named);
  const type = settled(cx, valueOf(cx, named));
  if (!isTyped(type)) return type?.kind === "external" && isWhollyOutside(subject()) ? OPAQUE : undefined;
  const { decl } = type;
  const field = fieldNamed(cx, isVariant(variant) ? variant! : decl, member.text);
  if (!field || decl.typeParams.length === 0) return field && found([field]);
  const whole = settled(cx, subject());
  if (whole === OPAQUE && decl.file.isPrelude) return OPAQUE;
  const value = throughDerefs(cx, whole, (each) => (isTyped(each) && each.decl === decl ? each : undefined)) ?? type;
  const args = decl.typeParams.map((_, i) => value.args[i] ?? UNINFERRED);
  return found([field], envOf(cx, instanceOf(decl, args, value.env, value.isSelf)));
}

/** What `?` leaves of a value. Of a `Poll<Result<T>>` or a `Poll<Option<Result<T>>>` it takes the `Result` only. */
function tried(cx: Linker, value: Maybe): Maybe {
  if (!value || value === OPAQUE) return value;
  const inner = settled(cx, argumentsOf(value)[0]);
  if (!isStandard(value, "Poll")) return /(Result|Option)$/.test(nameOfType(value)) ? inner : undefined;
  const item = tried(cx, inner);
  return standardType(cx, "Poll", isStandard(inner, "Option") ? standardType(cx, "Option", tried(cx, item)) : item);
}

const projectedThroughDerefs = (cx: Linker, value: Maybe, name: string): Maybe =>
  throughDerefs(cx, value, (type) => projected(cx, type, name));

function lastTarget(cx: Linker, value: Maybe): Maybe {
  let last: Maybe;
  throughDerefs(cx, value, (type) => void (last = type));
  return last;
}

function applyTo(cx: Linker, operation: string, value: Maybe): Maybe {
  switch (operation) {
    case "try":
      return tried(cx, value);
    case "ready":
      return value === OPAQUE ? value : argumentsOf(value)[0];
    case "await":
      // The prelude has one lock for the blocking and the asynchronous kinds, which gives its guard at once.
      return isStandard(value, "Guard") ? value : projectedThroughDerefs(cx, value, "Output");
    case "element":
      return projectedThroughDerefs(cx, value, "Item");
    case "index":
      return projectedThroughDerefs(cx, value, "Output");
    case "slice":
      return lastTarget(cx, value);
    case "arithmetic":
      return isTyped(value) && !value.decl.file.isPrelude
        ? (associatedType(cx, value, "Output") ?? (isAbstract(value) ? value : undefined))
        : value;
    case "unwrap pointer":
      return isTyped(value) && value.decl.file.isPrelude && POINTER.test(value.decl.name)
        ? associatedType(cx, value, "Target")
        : value;
    case "deref":
      return associatedType(cx, value, "Target") ?? value;
    default:
      return undefined;
  }
}

const MAX_EXPANSIONS = 4;

/** The value of an expression in a macro's rule, for some first argument. A macro has one if its rules agree. */
function expanded(cx: Linker, expr: Expr, argument: () => Maybe, depth: number): Maybe {
  const first = expr.operands[0];
  const inner = (): Maybe => expanded(cx, expr.operands[1]!, argument, depth);
  switch (expr.kind === "op" ? expr.text : "") {
    case "macro argument":
      return argument();
    case "field of":
      return valueOf(cx, fieldOf(cx, first!, inner));
    case "macro": {
      const rules = depth < MAX_EXPANSIONS ? (firstDecl(lookUp(cx, first!))?.values ?? []) : [];
      const results = rules.flatMap((rule) => settled(cx, expanded(cx, rule, inner, depth + 1)) ?? []);
      return results.every((result) => haveSameHead(result, results[0]!)) ? results[0] : undefined;
    }
    default:
      return evaluate(cx, expr);
  }
}

export function operate(cx: Linker, expr: Expr, space: number): Meaning {
  const first = expr.operands[0];
  switch (expr.text) {
    case "method":
      return methodOf(cx, evaluate(cx, first!.operands[0]), first!.text, expr.decl!);
    case "associated":
      return associatedCallee(cx, expr);
    case "import":
      return imported(cx, expr.decl!, space);
    case "import source":
      return importSource(cx, expr.decl!);
    case "field of":
      return fieldOf(cx, first!, () => evaluate(cx, expr.operands[1]));
    case "macro":
      return expanded(cx, expr, () => undefined, 0);
    case "own type":
      return (
        (expr.decl!.kind === "impl" ? declaredIn(cx, expr.decl!, first!.text, Space.Type) : undefined) ??
        lookUp(cx, first!)
      );
    case "as":
      return evaluate(cx, first);
    case "either":
      return commonType(cx, expr.operands);
    default:
      return applyTo(cx, expr.text, settled(cx, evaluate(cx, first)));
  }
}
