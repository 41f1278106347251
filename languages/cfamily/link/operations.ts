/** Pointers, operators and constructions that are not written as calls. */
import { held, signatureOnly } from "../../common/function-values.ts";
import { constructorsNamed, everyMember } from "../../common/members.ts";
import { Flag, Space, has, isFunction, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { asCallable, chooseOverload, invoke, returnedBy } from "../../evaluator/calls.ts";
import { evaluate, evaluateAll, lookUp, typeFrom, typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { asAncestor, memberOf } from "../../evaluator/members.ts";
import { lookUpName } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { shortlist } from "../../evaluator/shortlist.ts";
import type { Found, Maybe, Meaning } from "../../evaluator/values.ts";
import { external, firstDecl, found, isTypeParameter, isTyped, substitute } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { CONSTRUCTORS, GAP, NAME_PARTS, POINTER, opOf, pastePatterns, type Op, type Operator } from "../vocabulary.ts";
import { arithmeticOf, isNamed, isPointer } from "./conversions.ts";
import { definitionFor } from "./definitions.ts";
import { viewOf } from "./view.ts";
import { namespaceIn, withArgumentLookUp } from "./namespaces.ts";
import { bestOverload } from "./overloads.ts";
import { returnSameType } from "./signatures.ts";
import { retyped } from "./templates.ts";

export const constructors = constructorsNamed(CONSTRUCTORS);

/** What a template from outside the project holds, if it is used as a pointer or a container: its one argument. */
const heldBy = (value: Maybe): Maybe =>
  value?.kind === "external" && (value.args.length === 1 || isPointer(value)) ? value.args[0] : undefined;

function dereference(cx: Linker, value: Maybe): Maybe {
  if (value?.kind === "function") return value;
  return isTyped(value) ? invoke(cx, value, "operator*") : heldBy(value);
}

const MOST_ARROWS = 4;

/** The object of `value->member`. A type that is only declared where the pointer is may be defined where it is used. */
function arrow(cx: Linker, pointer: Maybe, file: Outline): Maybe {
  let value = pointer;
  for (let i = 0; isTyped(value) && i < MOST_ARROWS; i++) value = invoke(cx, value, "operator->");
  const object = heldBy(value) ?? (value?.kind === "external" && !isPointer(value) ? value : undefined);
  if (!isTyped(object) || !has(object.decl, Flag.Declaration)) return object;
  return retyped(object, definitionFor(cx, object.decl, file), object.args);
}

const isOfClass = (value: Maybe): boolean => isTyped(value) && !isTypeParameter(value);

const involvesProject = (value: Maybe): boolean =>
  isTyped(value) && (value.decl.file.isPrelude ? value.args.some(involvesProject) : !isTypeParameter(value));

/** The function that an operator runs: a method of its first operand, or else a function of all. */
function overloadedOperator(cx: Linker, { function: name, left, right, scope }: Operator): Found | undefined {
  const operands = right ? [left, right] : [left];
  const values = evaluateAll(cx, operands);
  if (!values.some(isOfClass)) return undefined;
  const best = (meaning: Meaning, args: readonly Expr[]): Found | undefined => {
    if (meaning?.kind !== "found" || !isFunction(meaning.decls[0]!)) return undefined;
    const { decls, env, receiver } = meaning;
    const overloads = shortlist(cx, decls, args).map((decl) => ({ decl, params: decl.params, env }));
    const choice = bestOverload(cx, overloads, args);
    return choice && !choice.isAmbiguous ? found([choice.signature.decl], env, receiver) : undefined;
  };
  const method = isOfClass(values[0]) ? best(memberOf(cx, values[0], name, Space.Value), operands.slice(1)) : undefined;
  const mayBeFree = name !== "operator[]" && name !== "operator=" && !values.includes(undefined);
  if (method || !mayBeFree || !values.some(involvesProject)) return method;
  const named = lookUpName(cx, scope, name, Space.Value);
  const free = firstDecl(named)?.kind === "function" ? named : undefined;
  return best(withArgumentLookUp(cx, viewOf(cx, scope.file), name, free, values), operands);
}

const WIDENING = ["int", "unsigned int", "long", "unsigned long", "long long", "unsigned long long", "float", "double"];

function operatorResult(cx: Linker, expr: Expr, plain: Expr | undefined): Maybe {
  const op = opOf(expr) as Operator;
  const overloaded = lookUp(cx, expr);
  if (overloaded?.kind === "found") {
    const decl = overloaded.decls[0]!;
    const args = [op.left, op.right ?? E.UNKNOWN].slice(Number(decl.kind === "method"));
    return returnedBy(cx, { decl, params: decl.params, env: overloaded.env }, args);
  }
  if (plain) return evaluate(cx, plain);
  const [left, right] = evaluateAll(cx, [op.left, op.right!]);
  const methods = isOfClass(left) ? valueOf(cx, memberOf(cx, left, op.function, Space.Value)) : undefined;
  if (methods?.kind === "function" && returnSameType(cx, methods.decls))
    return substitute(typeOf(cx, methods.decls[0]!), methods.env);
  if (op.function === "operator[]") return heldBy(left);
  if (isPointer(left))
    return isPointer(right) ? external("long") : isTyped(right) && right.decl.kind !== "enum" ? right : left;
  const [a, b] = [arithmeticOf(left), arithmeticOf(right)];
  if (a && (b || /<<|>>/.test(op.function)))
    return external(WIDENING[Math.max(0, WIDENING.indexOf(a), WIDENING.indexOf(b ?? ""))]!);
  // Streams, strings and iterators of the standard library stay what they are.
  return (isTyped(left) && left.decl.file.isPrelude) || (left?.kind === "external" && !a) ? left : undefined;
}

/** The file's own lists have been expanded already. */
const isListedByHeader = (cx: Linker, root: Decl, word: string): boolean =>
  viewOf(cx, root.file).nameParts.has(word) && !cx.index.members(root, NAME_PARTS).some(({ name }) => name === word);

function constructed(cx: Linker, made: Maybe, args: readonly Expr[]): Meaning {
  const fn = isTyped(made) ? asCallable(cx, valueOf(cx, constructors(cx, made))) : undefined;
  const choice = fn && chooseOverload(cx, fn, args);
  return choice && !choice.isAmbiguous ? found([choice.signature.decl]) : undefined;
}

/** The nth name of `auto [a, b] = whole`. */
export function part(cx: Linker, whole: Maybe, index: number): Maybe {
  if (!isTyped(whole)) return undefined;
  if (whole.decl.file.isPrelude) return whole.args[index];
  const fields = everyMember(cx, whole.decl).filter(({ kind }) => kind === "field");
  return fields[index] && valueOf(cx, memberOf(cx, whole, fields[index].name, Space.Value));
}

export function element(cx: Linker, range: Maybe): Maybe {
  if (range?.kind === "tuple") return signatureOnly(cx, range.items[0]);
  return isTyped(range) ? dereference(cx, invoke(cx, range, "begin")) : heldBy(range);
}

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "held":
      return held(cx, op);
    case "::":
      return namespaceIn(viewOf(cx, op.file.file), "");
    case "&": {
      const value = evaluate(cx, op.operand);
      return value?.kind === "function" ? value : external(POINTER, [value]);
    }
    case "*":
      return dereference(cx, evaluate(cx, op.operand));
    case "->":
      return arrow(cx, evaluate(cx, op.operand), op.file.file);
    case "either": {
      const options = evaluateAll(cx, op.branches);
      if (options.some((option) => option?.kind === "function")) return undefined;
      const [a, b] = options.map((option) => (isPointer(option) ? option.args[0] : option));
      // Of a class and its base, the value is the base.
      if (isTyped(a) && isTyped(b) && a.decl !== b.decl && asAncestor(cx, a, b.decl)) return options[1];
      return options.find(isOfClass) ?? options.find((option) => option && !isNamed(option, "nullptr_t"));
    }
    case "callee": {
      const named = lookUp(cx, op.callee);
      const first = firstDecl(named);
      if (first ? !isFunction(first) || first.kind === "method" : named && named.kind !== "external") return named;
      return withArgumentLookUp(cx, viewOf(cx, op.file.file), E.nameOf(op.callee), named, evaluateAll(cx, op.args));
    }
    case "pasted": {
      const macro = firstDecl(lookUp(cx, op.macro));
      const pattern = macro && pastePatterns.of(macro)[op.position];
      return pattern ? lookUpName(cx, op.file, pattern.replace(GAP, op.word), Space.Value) : undefined;
    }
    case "listed":
      return isListedByHeader(cx, op.file, op.word) ? lookUp(cx, op.fn) : undefined;
    case "constructs":
      return constructed(cx, typeFrom(cx, op.type), op.args);
    case "result":
      return operatorResult(cx, op.operator, op.plain);
    case "operator":
      return overloadedOperator(cx, op);
  }
}
