/**
 * What runs through a trait without being named: operators, and the conversions of `?` and `into`.
 *
 * A type may have several impls of one operator, each with its own `Output`. With `Mul<f64>` and `Mul<Vector>` for
 * `Vector`, `a * 2.0` is a vector and `a * b` a number. So the right operand chooses, and where it is not known, the
 * result is known only if all the impls agree.
 */
import { isStandard } from "../../common/standard.ts";
import { evaluate, typeFrom, typeOf } from "../../evaluator/evaluate.ts";
import { inferArguments } from "../../evaluator/inference.ts";
import { sift, type Sieve } from "../../evaluator/lists.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isTyped, one, substitute, type Maybe, type Meaning, type Value } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { NONE, type Decl, type Expr } from "../../facts/model.ts";
import { preferring } from "../../../schema/group.ts";
import { INTEGER, traitImplKey, type Operator } from "../vocabulary.ts";
import { publishedInRegion } from "./region.ts";
import {
  OPAQUE,
  argumentsOf,
  boundName,
  haveSameHead,
  isAbstract,
  isInteger,
  isOutsideType,
  mayMatch,
  memoOwner,
  nameOfType,
  patternNeeds,
  typeWords,
} from "./shapes.ts";
import { applied, associatedType, boundsOf, implsOf, projected, settled, throughDerefs } from "./traits.ts";

const isOfProject = (type: Maybe): boolean => isTyped(type) && !type.decl.file.isPrelude && !isAbstract(type);

/** An impl's trait as it is written. After `use std::ops::*`, that is all that is known of it. */
const writtenTrait = ({ bases }: Decl): Expr => bases[0] ?? E.UNKNOWN;

const implsNamed = (cx: Linker, type: Value, trait: string): readonly Decl[] =>
  cx.memo.cachedIn(memoOwner(cx, type), "impls of", trait, () =>
    implsOf(cx, type).filter((impl) => E.nameOf(E.withoutArguments(writtenTrait(impl))) === trait),
  ) ?? NONE;

/** The type that an impl of a trait such as `Mul<T>` or `From<T>` takes. Without an argument that is the impl's own. */
function takenBy(cx: Linker, impl: Decl): Maybe {
  const trait = writtenTrait(impl);
  return trait.kind === "generic" ? typeFrom(cx, trait.args[0]) : selfOf(cx, impl);
}

const isFloat = (type: Maybe): boolean => type?.kind === "external" && /^f(32|64)$/.test(type.name);

/** A literal with a point is taken for an `f64`, but becomes whichever is asked for. */
const mayBe = (pattern: Maybe, actual: Maybe): boolean =>
  mayMatch(pattern, actual) || (isFloat(pattern) && isFloat(actual));

const BY_TAKEN: Sieve<Decl> = {
  name: "taken",
  needs: (cx, impl) => (isFloat(takenBy(cx, impl)) ? [] : patternNeeds(takenBy(cx, impl))),
};

/** Of some impls, those that may take a value. One that names its type comes before one that takes any. */
function taking(cx: Linker, impls: readonly Decl[], given: Maybe): Decl[] {
  const likely = sift(cx, impls, BY_TAKEN, () => typeWords(given));
  const fitting = likely.filter((impl) => mayBe(takenBy(cx, impl), given));
  return given && given !== OPAQUE ? preferring(fitting, (impl) => !isAbstract(takenBy(cx, impl))) : fitting;
}

function commonOutput(cx: Linker, impls: readonly Decl[], left: Value, right: Maybe): Maybe {
  const outputs = taking(cx, impls, right).flatMap((impl) => {
    const [output] = cx.index.members(impl, "Output");
    if (!output || !mayBe(selfOf(cx, impl), left)) return [];
    const params = impl.typeParams;
    const type = substitute(typeOf(cx, output), applied(cx, impl, left));
    return [settled(cx, substitute(type, { params, args: inferArguments(cx, params, [[takenBy(cx, impl), right]]) }))];
  });
  return outputs.every((output) => output && haveSameHead(output, outputs[0]!)) ? outputs[0] : undefined;
}

/** What a bound such as `T: Mul<Output = U>` says. */
function boundOutput(cx: Linker, type: Value, trait: string): Maybe {
  const bound = boundsOf(cx, type).find((each) => nameOfType(each) === trait);
  return settled(cx, argumentsOf(argumentsOf(bound).find((arg) => boundName(arg) === "Output"))[0]);
}

function indexed(cx: Linker, container: Value, { right, isRange }: Operator): Maybe {
  let last: Maybe;
  const output = throughDerefs(cx, container, (type) => {
    last = type;
    const impls = isOfProject(type) ? implsNamed(cx, type!, "Index") : NONE;
    if (impls.length > 0) return { type: commonOutput(cx, impls, type!, settled(cx, evaluate(cx, right))) };
    const element = isRange || isOfProject(type) ? undefined : projected(cx, type, "Output");
    return element && { type: element };
  });
  return output ? output.type : isRange ? last : undefined;
}

export function operatorResult(cx: Linker, operator: Operator): Maybe {
  const { trait } = operator;
  const left = settled(cx, evaluate(cx, operator.left));
  if (!left) return undefined;
  if (trait === "Index") return indexed(cx, left, operator);
  if (isAbstract(left)) return boundOutput(cx, left, trait) ?? associatedType(cx, left, "Output") ?? left;
  const right = settled(cx, evaluate(cx, operator.right));
  if (isOfProject(left)) return commonOutput(cx, implsNamed(cx, left, trait), left, right);
  if (!isOfProject(right)) return left;
  // As in `2 * vector`, where the literal may be of any type of number.
  const name = nameOfType(left);
  const isNumber = name === INTEGER || isInteger(name) || isFloat(left);
  const impls = isNumber ? publishedInRegion(cx, traitImplKey(trait)) : implsNamed(cx, left, trait);
  return commonOutput(cx, impls, left, right);
}

/** The error of a `Result`, also of the one that an `async fn` gives. */
export function errorOf(cx: Linker, written: Maybe): Maybe {
  const type = settled(cx, written);
  if (isStandard(type, "Async")) return errorOf(cx, argumentsOf(type)[0]);
  return isStandard(type, "Result") ? argumentsOf(type)[1] : undefined;
}

/** The project's `From::from` that makes one type of another, if both are known. */
export function conversion(cx: Linker, given: Maybe, wanted: Maybe): Meaning {
  const [from, to] = [settled(cx, given), settled(cx, wanted)];
  if (!from || !to || from === OPAQUE || isAbstract(from) || haveSameHead(to, from)) return undefined;
  if (isOutsideType(from) && isOutsideType(to)) return undefined;
  const impls = taking(cx, implsNamed(cx, to, "From"), from).filter((impl) => applied(cx, impl, to));
  // Outside the project, `io::Error` and `fmt::Error` differ in their paths alone.
  const isSamePath = (taken: Maybe): boolean =>
    taken?.kind !== "external" || from.kind !== "external" || from.name === INTEGER || taken.name === from.name;
  const [impl, rival] = impls.filter((each) => !each.file.isPrelude && isSamePath(takenBy(cx, each)));
  return impl && !rival ? one(cx.index.members(impl, "from")[0]) : undefined;
}
