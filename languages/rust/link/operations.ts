/** The `op` expressions that the extractor emits. */
import { held, signatureOnly } from "../../common/function-values.ts";
import { Space, type Expr } from "../../facts/model.ts";
import { evaluate, lookUp, valueOf } from "../../evaluator/evaluate.ts";
import { envOf } from "../../evaluator/members.ts";
import { declaredIn } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstDecl, found, instanceOf, isTyped, one, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { commonType, fieldNamed, isVariant, withDefaults } from "./inference.ts";
import { opOf, type Op, type Unary } from "../vocabulary.ts";
import { associatedCallee, methodOf } from "./methods.ts";
import { importSource, imported } from "./names.ts";
import { conversion, errorOf, operatorResult } from "./operators.ts";
import { OPAQUE, UNINFERRED, argumentsOf, haveSameHead, isWhollyOutside, nameOfType } from "./shapes.ts";
import { associatedType, projectedThroughDerefs, settled, throughDerefs } from "./traits.ts";

/** The prelude's pointers, which `*` goes through. Of any other type it may just undo a reference. */
const POINTERS = ["Box", "Rc", "Arc", "Pin", "Pointer", "Guard", "Lazy"];

/** A field of a struct or a variant, with the type arguments of the value that is taken apart. */
function fieldOf(cx: Linker, shape: Expr, name: string, subject: () => Maybe): Meaning {
  const named = lookUp(cx, shape);
  const variant = firstDecl(named);
  const type = settled(cx, valueOf(cx, named));
  if (!isTyped(type)) return type?.kind === "external" && isWhollyOutside(subject()) ? OPAQUE : undefined;
  const { decl } = type;
  const field = fieldNamed(cx, isVariant(variant) ? variant! : decl, name);
  if (!field || decl.typeParams.length === 0) return one(field);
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
  const polled = isStandard(inner, "Option") ? standardInstance(cx, "Option", [tried(cx, item)]) : item;
  return standardInstance(cx, "Poll", [polled]);
}

function applyTo(cx: Linker, operation: Unary, value: Maybe): Maybe {
  switch (operation) {
    case "try":
      return tried(cx, value);
    case "ready":
      return value === OPAQUE ? value : argumentsOf(value)[0];
    case "await":
      // The prelude has one lock for the blocking and the asynchronous kinds, which gives its guard at once.
      return isStandard(value, "Guard") ? value : projectedThroughDerefs(cx, value, "Output");
    case "signature":
      return signatureOnly(cx, value);
    case "defaults":
      return withDefaults(cx, value);
    case "unwrap pointer":
      return POINTERS.some((name) => isStandard(value, name)) ? associatedType(cx, value, "Target") : value;
    case "deref":
      return associatedType(cx, value, "Target") ?? value;
  }
}

const MOST_EXPANSIONS = 4;

/** The value of an expression in a macro's rule, for some first argument. */
function expanded(cx: Linker, expr: Expr, argument: () => Maybe, depth: number): Maybe {
  const op = opOf(expr);
  if (op?.name === "macro argument") return argument();
  if (op?.name === "macro") return valueOfMacro(cx, op.macro, () => expanded(cx, op.argument, argument, depth), depth);
  if (op?.name !== "field of") return evaluate(cx, expr);
  const subject = (): Maybe => expanded(cx, op.value, argument, depth);
  return valueOf(cx, fieldOf(cx, op.shape, op.field, subject));
}

/** A macro has a value if its rules agree. */
function valueOfMacro(cx: Linker, macro: Expr, argument: () => Maybe, depth: number): Maybe {
  const rules = depth < MOST_EXPANSIONS ? (firstDecl(lookUp(cx, macro))?.values ?? []) : [];
  const results = rules.flatMap((rule) => settled(cx, expanded(cx, rule, argument, depth + 1)) ?? []);
  return results.every((result) => haveSameHead(result, results[0]!)) ? results[0] : undefined;
}

export function operate(cx: Linker, op: Op, space: number): Meaning {
  switch (op.name) {
    case "held":
      return held(cx, op);
    case "operator":
      return operatorResult(cx, op);
    case "conversion":
      return conversion(cx, evaluate(cx, op.value), evaluate(cx, op.wanted));
    case "error conversion":
      return conversion(cx, errorOf(cx, evaluate(cx, op.value)), errorOf(cx, evaluate(cx, op.wanted)));
    case "method":
      return methodOf(cx, evaluate(cx, op.callee.object), op.callee.name, op.scope);
    case "associated":
      return associatedCallee(cx, op);
    case "import":
      return imported(cx, op.alias, space);
    case "import source":
      return importSource(cx, op.alias);
    case "field of":
      return fieldOf(cx, op.shape, op.field, () => evaluate(cx, op.value));
    case "macro":
      return valueOfMacro(cx, op.macro, () => expanded(cx, op.argument, () => undefined, 0), 0);
    case "own type": {
      const own = op.owner.kind === "impl" ? declaredIn(cx, op.owner, op.member.name, Space.Type) : undefined;
      return own ?? lookUp(cx, op.member);
    }
    case "as":
      return evaluate(cx, op.type);
    case "either":
      return commonType(cx, op.branches);
    case "holding":
    case "macro argument":
      return undefined;
    default:
      return applyTo(cx, op.name, settled(cx, evaluate(cx, op.operand)));
  }
}
