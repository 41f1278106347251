/**
 * Matches the types of arguments against those of parameters, and learns type arguments on the way.
 *
 * A match has a cost, in the order in which Swift ranks conversions, or `Infinity` where it is known to fail. What is not
 * known costs nothing, but counts as a *doubt*, and a choice that rests on a doubt is not made.
 */
import { isStandard, standardInstance } from "../../common/standard.ts";
import { evaluate, typeOf } from "../../evaluator/evaluate.ts";
import { basesOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, declOf, isTyped } from "../../evaluator/values.ts";
import type { Callable, Env, Maybe, Value } from "../../evaluator/values.ts";
import { NONE, has, type Decl } from "../../facts/model.ts";
import { CONSTRAINED, EQUALITY, METATYPE, WHERE, primaryTypes } from "../vocabulary.ts";
import {
  HOLE,
  argumentsOf,
  envFor,
  inScope,
  isAbstract,
  isKnown,
  isOptional,
  isOutside,
  isProjection,
} from "./types.ts";
import { isProtocol, isSameHead, lineage, memberType, nameOfType, partOf, specialised, unwrapped } from "./types.ts";

export const Cost = {
  Unlikely: 1 / 64,
  ToAny: 1,
  ToOptional: 10,
  Literal: 100,
  Unwrapping: 1000,
  Never: Infinity,
} as const;

export const VOID: Value = { kind: "tuple", items: NONE };

const MOST_DEPTH = 8;

/** What types conform to without saying so. */
const IMPLICIT = /^(Sendable\w*|AnyObject|Copyable|Escapable|BitwiseCopyable|AnyActor|Actor)$/;
const IMPLICIT_FOR_ENUMS = /^(Equatable|Hashable)$/;

const COVARIANT = /^(Optional|Array|Set|Dictionary|Metatype)$/;

const isValueType = (type: Maybe): boolean => declOf(type)?.kind === "struct" || declOf(type)?.kind === "enum";

export class Matching {
  doubts = 0;
  readonly learned: Maybe[];
  private depth = 0;

  constructor(
    readonly cx: Linker,
    readonly scope: Decl,
    /** The type parameters whose arguments are to be learned. */
    readonly variables: readonly Decl[] = NONE,
    /** How many calls lie between its arguments and the call that is being decided. */
    readonly nesting: number = 0,
  ) {
    this.learned = variables.map(() => undefined);
  }

  doubt(cost: number = 0): number {
    this.doubts++;
    return cost;
  }

  variableAt(type: Maybe): number {
    return isTyped(type) ? this.variables.indexOf(type.decl) : -1;
  }

  /** What has been learned. A variable that has not is not known. */
  env(): Env | undefined {
    const { variables, learned } = this;
    return variables.length > 0 ? { params: variables, args: learned.map((each) => each ?? HOLE) } : undefined;
  }

  /** The cost of passing a value where a type is expected. */
  pass(pattern: Maybe, given: Maybe): number {
    if (this.depth > MOST_DEPTH) return this.doubt();
    this.depth++;
    const actual = inScope(this.cx, given, this.scope);
    const cost = this.costOf(
      pattern,
      actual?.kind === "static" ? standardInstance(this.cx, METATYPE, [asInstance(actual)]) : actual,
    );
    this.depth--;
    return cost;
  }

  all(patterns: readonly Maybe[], actuals: readonly Maybe[]): number {
    return patterns.reduce((sum, pattern, i) => sum + this.pass(pattern, actuals[i]), 0);
  }

  /** Like `pass`, where no conversion is allowed, as between type arguments. */
  private same(written: Maybe, given: Maybe): number {
    const [pattern, actual] = [written, given].map((type) => inScope(this.cx, type, this.scope));
    if (isSameHead(pattern, actual) && argumentsOf(pattern).length === 0 && this.variableAt(pattern) < 0) return 0;
    const isNamed = isTyped(pattern) && isTyped(actual) && (!isAbstract(pattern) || isProtocol(pattern));
    if (!isNamed || isSameHead(pattern, actual)) return this.pass(pattern, actual);
    // An abstract type may be equal to another by a constraint that is only implied.
    return isAbstract(actual) && !isProtocol(actual) ? this.doubt(Cost.Unwrapping) : Cost.Never;
  }

  private costOf(written: Maybe, actual: Maybe): number {
    const at = this.variableAt(written);
    if (at >= 0) return this.learn(at, actual);
    const pattern = inScope(
      this.cx,
      isProjection(written) ? specialised(this.cx, written, this.env()) : written,
      this.scope,
    );
    if (isStandard(pattern, "Any") as boolean) return Cost.ToAny;
    if (!isKnown(pattern) || !isKnown(actual)) return this.doubt();
    if (isOptional(pattern) && !isOptional(actual)) return Cost.ToOptional + this.pass(unwrapped(pattern), actual);
    if (pattern.kind === "union")
      return pattern.items.reduce((sum, each) => sum + (isStandard(each, "Any") ? 0 : this.pass(each, actual)), 0);
    if (isOptional(actual) && !isOptional(pattern)) {
      const direct = isProtocol(pattern) ? this.conforms(pattern, actual) : Cost.Never;
      return direct < Cost.Never ? direct : Cost.Unwrapping + this.pass(pattern, unwrapped(actual));
    }
    // A type from outside may be another name for a function type or a tuple.
    const mismatch = (): number => (actual.kind === "external" ? this.doubt(Cost.Unwrapping) : Cost.Never);
    if (pattern.kind === "function") return actual.kind === "function" ? this.functions(pattern, actual) : mismatch();
    if (pattern.kind === "tuple")
      return actual.kind === "tuple" && actual.items.length === pattern.items.length
        ? this.all(pattern.items, actual.items)
        : mismatch();
    return nameOfType(pattern) === "AnyHashable" ? Cost.ToAny : this.conforms(pattern, actual);
  }

  private learn(at: number, actual: Maybe): number {
    const known = this.learned[at];
    if (!isKnown(actual)) return known || this.variables[at]!.bases.length > 0 ? this.doubt() : 0;
    this.learned[at] ??= actual;
    if (!known) return 0;
    const other = new Matching(this.cx, this.scope);
    const cost = other.pass(known, actual);
    this.doubts += other.doubts;
    if (cost < Cost.Unwrapping) return cost;
    // The second of two arguments may have the wider type, or they may have a common superclass.
    if (other.pass(actual, known) >= Cost.Unwrapping)
      return declOf(known)?.kind === "class" && declOf(actual)?.kind === "class"
        ? this.doubt(Cost.Unlikely)
        : Cost.Never;
    this.learned[at] = actual;
    return Cost.ToOptional;
  }

  private functions(pattern: Callable, actual: Callable): number {
    const { cx } = this;
    const [model, fn] = [pattern.decls[0]!, actual.decls[0]!];
    if (fn.typeParams.length > 0) return this.doubt();
    const result =
      fn.type || fn.kind === "lambda"
        ? partOf(cx, actual, fn)
        : fn.kind === "constructor"
          ? asInstance(actual.receiver)
          : VOID;
    const ofResult = this.pass(partOf(cx, pattern, model), result);
    if (model.params.length !== fn.params.length)
      return model.params.length === 1 || fn.params.length === 1 ? this.doubt(ofResult + Cost.Unlikely) : Cost.Never;
    return model.params.reduce((sum, parameter, i) => {
      const [wanted, offered] = [
        partOf(cx, pattern, parameter),
        fn.params[i]!.type && partOf(cx, actual, fn.params[i]),
      ];
      const cost = this.pass(wanted, offered);
      // A function may take more than it is asked to.
      return (
        sum +
        (cost < Cost.Unwrapping
          ? cost
          : new Matching(cx, this.scope).pass(offered, specialised(cx, wanted, this.env())))
      );
    }, ofResult);
  }

  /** The cost of a value as an instance of a named type: its own, a superclass or a protocol. */
  private conforms(pattern: Value, actual: Value): number {
    const { cx } = this;
    const types = lineage(cx, actual, this.scope);
    const name = nameOfType(pattern);
    if (isProjection(pattern) && isProjection(actual) && name === nameOfType(actual))
      return this.pass(argumentsOf(pattern)[0], argumentsOf(actual)[0]) < Cost.Never ? 0 : this.doubt(Cost.Unwrapping);
    const ancestor = types.find((each) => isSameHead(each, pattern));
    if (ancestor && isTyped(pattern) && isProtocol(pattern))
      return this.all(
        pattern.args,
        pattern.args.map((_, i) => memberType(cx, actual, primaryTypes.of(pattern.decl)[i] ?? "")),
      );
    if (ancestor && isOutside(pattern) && COVARIANT.test(name))
      return this.all(argumentsOf(pattern), argumentsOf(ancestor));
    if (ancestor)
      return argumentsOf(pattern).reduce((sum, each, i) => sum + this.same(each, argumentsOf(ancestor)[i]), 0);
    if (IMPLICIT.test(name)) return name === "AnyObject" && isValueType(actual) ? Cost.Never : 0;
    if (declOf(actual)?.kind === "enum" && IMPLICIT_FOR_ENUMS.test(name)) return 0;
    if (/^Unsafe\w*Pointer$/.test(name) || [name, nameOfType(actual)].sort().join() === "CGFloat,Double")
      return this.doubt(Cost.ToOptional);
    // `Foo.self` of a type from outside cannot be told from an instance.
    if (name === METATYPE) return actual.kind === "external" ? this.pass(argumentsOf(pattern)[0], actual) : Cost.Never;
    // Not all the ancestors of what lies outside are known, nor all that `where` clauses imply.
    const isOpen = (type: Value): boolean =>
      type.kind === "external" || (declOf(type)?.kind === "class" && isOutside(type));
    const mayBeAbove = isProtocol(pattern) || (isOutside(pattern) && !isValueType(pattern));
    if (mayBeAbove && types.some(isOpen)) return this.doubt(Cost.Unlikely);
    const isParameter = (type: Value): boolean => isAbstract(type) && !isProtocol(type);
    const mayBeSame =
      (pattern.kind === "external" && isOutside(actual)) || (isParameter(pattern) && isParameter(actual));
    return mayBeSame ? this.doubt(Cost.Unwrapping) : Cost.Never;
  }

  /** The cost of the bounds and the `where` clause of a declaration, once the arguments have been matched. */
  constraints(decl: Decl, env: Env | undefined): number {
    const { cx } = this;
    let cost = 0;
    const demand = (type: Maybe, subject: Maybe, isEquality: boolean): void => {
      const wanted = specialised(cx, type, env);
      const paid = !isKnown(subject)
        ? this.doubt()
        : isEquality
          ? this.same(wanted, subject)
          : this.pass(wanted, subject);
      // Meeting a constraint is no conversion.
      cost += paid < Cost.Unwrapping ? paid % 1 : isOptional(subject) && !isEquality ? Cost.Never : paid;
    };
    const learnedFor = (parameter: Decl): Maybe => this.learned[this.variables.indexOf(parameter)];
    const bounded = (parameter: Decl): void =>
      basesOf(cx, parameter).forEach((bound) => demand(bound, learnedFor(parameter), false));
    const early = decl.typeParams.filter(learnedFor);
    early.forEach(bounded);
    for (const each of has(decl, CONSTRAINED) ? cx.index.members(decl, WHERE) : NONE) {
      const root = specialised(cx, asInstance(evaluate(cx, each.values[0])), env);
      const path = each.name.split(".").slice(1);
      const subject = path.reduce(
        (base, name) => memberType(cx, base, name),
        decl.kind === "impl" ? root : specialised(cx, root, this.env()),
      );
      const at = path.length > 0 || subject ? -1 : this.variableAt(root);
      if (at >= 0 && has(each, EQUALITY)) this.learned[at] = specialised(cx, partOf(cx, { env }, each), this.env());
      else demand(typeOf(cx, each), subject, has(each, EQUALITY));
    }
    decl.typeParams.filter((parameter) => !early.includes(parameter)).forEach(bounded);
    return cost;
  }

  /** The cost of what the extension around a member demands of a receiver. */
  extensionCost(member: Decl, self: Maybe): number {
    const impl = member.parent!;
    if (impl.kind !== "impl" || !self) return 0;
    const extended = selfOf(this.cx, impl);
    const isNarrow = isTyped(extended) && !extended.isSelf && extended.args.length > 0;
    const cost = isNarrow && this.pass(extended, self) >= Cost.ToAny ? Cost.Never : 0;
    return cost + (has(impl, CONSTRAINED) ? this.constraints(impl, envFor(this.cx, member, self, this.scope)) : 0);
  }

  extensionApplies(member: Decl, self: Maybe): boolean {
    return this.extensionCost(member, self) < Cost.Unwrapping;
  }
}
