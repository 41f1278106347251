/** Loops, `await`, indexers, operators, tuples and what takes its type from its place. */
import { isStandard } from "../../common/standard.ts";
import { evaluate, evaluateAll, lookUp, typeFrom, typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Found, Maybe, Meaning } from "../../evaluator/values.ts";
import { asStatic, declOf, firstOf, found, instanceOf, isTyped, substitute } from "../../evaluator/values.ts";
import { Flag, NONE, Space, has, type Decl, type Expr } from "../../facts/model.ts";
import { CONSTRUCTOR, INDEXER, operatorName, type Op } from "../vocabulary.ts";
import { argumentFrom, methodsFor, type Argument } from "./arguments.ts";
import { delegateFor, methodsOf, parameterType } from "./calls.ts";
import { WIDER, commonType, shapeOf, standardName } from "./conversions.ts";
import { declaredMembers, memberOfType } from "./members.ts";
import { usedNamespace } from "./names.ts";
import { applicable, best, type Candidate } from "./overloads.ts";
import { argumentsAs, envFor, formIn, isAllOutside, isInterface, isVague, isValueType, known, plain } from "./types.ts";
import { standard, thisOf, unwrapped, vague } from "./types.ts";

function choose(
  cx: Linker,
  candidates: readonly Candidate[],
  args: readonly Argument[],
  receiver: Maybe,
): Found | undefined {
  const attempt = { args, typeArguments: NONE, bodiesBefore: 0 };
  const matches = applicable(cx, candidates, attempt);
  const choice = matches.length > 0 ? best(cx, matches, attempt) : undefined;
  const isSure = choice && (!choice.isAmbiguous || choice.winner.decl.file.isPrelude);
  return isSure ? found([choice.winner.decl], choice.winner.env, receiver) : undefined;
}

const resultOf = (cx: Linker, method: Found | undefined): Maybe =>
  method && known(substitute(typeOf(cx, method.decls[0]!), method.env));

/** What a method gives that the language calls without arguments. */
const invoke = (cx: Linker, object: Maybe, name: string): Maybe =>
  isTyped(object) ? resultOf(cx, choose(cx, methodsOf(cx, object, name, NONE), NONE, object)) : undefined;

/** A part of something outside the project. */
const partOf = (whole: Maybe): Maybe =>
  whole?.kind === "external" && isAllOutside(whole) ? vague(whole.name) : undefined;

/** With `isDeclared`, the collection is a parameter's type, whose item may be a type parameter of the prelude. */
export function element(cx: Linker, written: Maybe, isDeclared: boolean = false): Maybe {
  const collection = known(written);
  if (!isTyped(collection)) return partOf(collection);
  const item = firstOf(["IEnumerable", "IAsyncEnumerable", "Span", "ReadOnlySpan", "Pointer"], (name) =>
    argumentsAs(cx, collection, name),
  )?.[0];
  if (item) return isDeclared || collection.decl.file.isPrelude ? item : known(item);
  const enumerator = invoke(cx, collection, "GetEnumerator") ?? invoke(cx, collection, "GetAsyncEnumerator");
  return isTyped(enumerator) ? valueOf(cx, memberOfType(cx, enumerator, "Current", Space.Value)) : undefined;
}

export function item(cx: Linker, written: Maybe, index: number): Maybe {
  const whole = unwrapped(known(written));
  if (!isTyped(whole)) return partOf(whole);
  const parts = firstOf(["ValueTuple", "Tuple", "KeyValuePair"], (name) => argumentsAs(cx, plain(cx, whole), name));
  if (parts) return known(parts[index]);
  const [own, other] = methodsOf(cx, whole, "Deconstruct", NONE);
  const primary = declaredMembers(cx, whole.decl, CONSTRUCTOR).find(({ id }) => id === undefined);
  const source = other ? undefined : (own ?? (primary && { decl: primary, env: envFor(cx, primary.parent!, whole) }));
  const param = source?.decl.params[index];
  return param && known(substitute(typeOf(cx, param), source.env));
}

export function awaited(cx: Linker, written: Maybe): Maybe {
  const task = known(written);
  if (!isTyped(task)) return partOf(task);
  if (standardName(task).endsWith("Task")) return task.args.length > 0 ? known(task.args[0]) : standard(cx, "Void");
  return invoke(cx, invoke(cx, task, "GetAwaiter"), "GetResult");
}

function indexed(cx: Linker, object: Maybe, args: readonly Expr[]): Meaning {
  if (!isTyped(object)) return partOf(object);
  const given = args.map((arg) => argumentFrom(cx, arg));
  const indexer = choose(cx, methodsOf(cx, object, INDEXER, args), given, object);
  if (indexer || !/^(Range|Index)$/.test(standardName(given[0]?.type)))
    return indexer ?? (isAllOutside(object) ? vague("this[]") : undefined);
  return isStandard(given[0]!.type, "Range") ? object : element(cx, object);
}

function binary(cx: Linker, operator: string, operands: readonly Expr[]): Maybe {
  const args = operands.map((operand) => argumentFrom(cx, operand));
  const types = args.map(({ type }) => unwrapped(type));
  const candidates = types.filter(isTyped).flatMap((type) => methodsOf(cx, type, operatorName(operator), operands));
  const distinct = [...new Map(candidates.map((each) => [each.decl, each])).values()];
  const own = resultOf(
    cx,
    choose(
      cx,
      distinct,
      args.map((arg, i) => ({ ...arg, type: types[i] })),
      undefined,
    ),
  );
  const names = types.map(standardName).slice(0, /^(<<|>>>?)$/.test(operator) ? 1 : 2);
  if (own || names.includes("String")) return own ?? standard(cx, "String");
  if (!names.every((name) => WIDER.has(name))) {
    const kept = types.find((type) => declOf(type)?.kind === "enum" || isStandard(type, "Boolean"));
    return kept ?? (types.every(isAllOutside) ? (types.find(isVague) ?? vague(operator)) : undefined);
  }
  // A constant takes the type of the other operand.
  const decisive = names.filter((_, i) => !args[i]!.literal);
  const takes = (wide: string): boolean => decisive.every((name) => name === wide || WIDER.get(name)!.includes(wide));
  const widest = ["Int32", "UInt32", "Int64", "UInt64", ...decisive].find(takes);
  return widest === undefined ? undefined : standard(cx, widest);
}

/** The type that its place expects of a lambda, or of `new()` or a collection expression. */
export function expected(cx: Linker, decl: Decl): Maybe {
  const { context } = decl;
  return cx.memo.cached(decl, "expected type", () => {
    if (context?.kind === "argument")
      return (decl.kind === "lambda" ? delegateFor : parameterType)(cx, context.call, context.index);
    if (context?.kind !== "returned") return known(evaluate(cx, context));
    const { fn } = context;
    const type = fn.type ? typeFrom(cx, fn.type) : shapeOf(cx, expected(cx, fn))?.output;
    return has(fn, Flag.Async) ? awaited(cx, type) : known(type);
  });
}

/** The one type of a value that may come from several places. */
export function either(cx: Linker, values: readonly Maybe[]): Maybe {
  const options = values.flatMap((value) => (value?.kind === "union" ? value.items : [value]));
  return commonType(
    cx,
    options.filter((value) => !formIn(value)),
  );
}

function group(cx: Linker, callee: Expr, wanted: Expr): Meaning {
  const meaning = lookUp(cx, callee);
  const fn = meaning?.kind === "found" && meaning.decls.length > 1 ? valueOf(cx, meaning) : undefined;
  if (fn?.kind !== "function") return meaning;
  const shape = shapeOf(cx, evaluate(cx, wanted));
  const methods = shape ? methodsFor(cx, fn, shape) : NONE;
  return methods.length === 1 ? found(methods, fn.env, fn.receiver) : undefined;
}

function selected(cx: Linker, source: Maybe, item: Maybe): Maybe {
  const sequence = ["IQueryable", "IEnumerable"].find((name) => argumentsAs(cx, source, name));
  if (sequence || !isTyped(source)) return standard(cx, sequence ?? "IEnumerable", item);
  return source.args.length > 0 && item ? instanceOf(source.decl, source.args.with(-1, item)) : undefined;
}

export function operate(cx: Linker, op: Op, space: number): Meaning {
  const valueFrom = (expr: Expr): Maybe => known(evaluate(cx, expr));
  switch (op.name) {
    case "called":
      return lookUp(cx, op.callee, space);
    case "this":
      return thisOf(cx, op.owner);
    case "super":
      return ancestorsOf(cx, op.owner).find((base) => !isInterface(base));
    case "typeOf":
      return asStatic(unwrapped(valueFrom(op.value)));
    case "expected":
      return unwrapped(expected(cx, op.of));
    case "parameter":
      return op.call.kind === "call" ? parameterType(cx, op.call, op.index) : undefined;
    case "group":
      return group(cx, op.callee, op.wanted);
    case "byReference":
      return valueFrom(op.value);
    case "nullable": {
      const type = typeFrom(cx, op.type);
      return isValueType(type) ? standard(cx, "Nullable", type) : type;
    }
    case "unwrapped":
      return unwrapped(valueFrom(op.value));
    case "awaited":
      return awaited(cx, valueFrom(op.value));
    case "indexed":
      return indexed(cx, valueFrom(op.object), op.args);
    case "binary":
      return binary(cx, op.operator, [op.left, op.right]);
    case "either":
      return either(cx, evaluateAll(cx, op.branches));
    case "array":
      return standard(cx, "Array", either(cx, evaluateAll(cx, op.items)));
    case "ranged": {
      // The project's own `Select` makes a source of any type that wraps a value.
      const source = valueFrom(op.source);
      return element(cx, source) ?? (isTyped(source) ? known(source.args.at(-1)) : undefined);
    }
    case "selected":
      return selected(cx, valueFrom(op.source), valueFrom(op.item));
    case "attribute": {
      const [whole, written] = [lookUp(cx, op.whole), lookUp(cx, op.written)];
      const isOwn = (meaning: Meaning): boolean => meaning?.kind === "found" && !meaning.decls[0]!.file.isPrelude;
      // A class without `Attribute` in its name, and without a base, merely shares the name of a library's attribute.
      const isAttribute = written?.kind === "found" && isOwn(written) && /Attribute$/.test(written.decls[0]!.name);
      const derived =
        isOwn(written) &&
        ancestorsOf(cx, (written as Found).decls[0]!).some((base) =>
          base.kind === "external" ? base.name.endsWith("Attribute") : isStandard(base, "Attribute"),
        );
      return !isOwn(whole) && (isAttribute || derived) ? written : whole;
    }
    case "namespace":
      return usedNamespace(cx, op.text, op.scope);
  }
}
