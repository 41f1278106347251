/** Evaluates the operations that extraction records. */
import { Space, enclosing, has, isFunction, isModule, type Decl, type Expr } from "../../facts/model.ts";
import { asCallable } from "../../evaluator/calls.ts";
import { evaluate, expectedOf, lookUp, typeFrom, typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { asAncestor, envOf, memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  asInstance,
  asStatic,
  external,
  found,
  instanceOf,
  isSameValue,
  isTyped,
  optionsOf,
  substitute,
  unionOf,
} from "../../evaluator/values.ts";
import type { Callable, Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { adding, givenTo } from "../../evaluator/slots.ts";
import { CONSTRUCTS, THIS, type Op } from "../vocabulary.ts";
import { globalComponent } from "./auto-imports.ts";
import { indexed, settle } from "./computed-types.ts";
import { wholeExport } from "./exports.ts";
import { fieldSet } from "./keys.ts";
import { expectedGivenResult } from "./signatures.ts";
import { NOT_KNOWN, awaited, eachOption, isLiteral } from "./standard-types.ts";

/** What a class, a constructor function or a value of a constructor type makes. */
function constructedBy(cx: Linker, maker: Maybe): Maybe {
  return eachOption(cx, maker, (option) => {
    const fn = option?.kind === "static" ? undefined : asCallable(cx, option);
    if (!fn) return asInstance(option);
    const decl = fn.decls[0]!;
    if (decl.kind !== "lambda") return instanceOf(decl);
    return has(decl, CONSTRUCTS) ? substitute(typeOf(cx, decl), fn.env) : option;
  });
}

/** A class that a function makes, as in `extends Mixin(Base)`, extends the class that it was given. */
function instanceMadeBy(cx: Linker, maker: Expr): Maybe {
  const instance = constructedBy(cx, evaluate(cx, maker));
  const isMixin = maker.kind === "call" && isTyped(instance) && enclosing(instance.decl, isFunction) !== undefined;
  const base = isMixin && instance.decl.bases.length > 0 ? maker.args[0] : undefined;
  return base ? unionOf([instance, instanceMadeBy(cx, base)]) : instance;
}

function superOf(cx: Linker, receiver: Maybe, isCalled: boolean): Maybe {
  if (!isTyped(receiver)) return undefined;
  const base = substitute(typeFrom(cx, receiver.decl.bases[0]), envOf(cx, receiver));
  return isCalled || receiver.kind === "static" ? asStatic(base) : base;
}

/** The `this` parameter of the signature that a function is expected to have. */
function expectedReceiver(cx: Linker, fn: Decl): Maybe {
  const expected = asCallable(cx, expectedOf(cx, fn));
  const receiver = expected && cx.index.members(expected.decls[0]!, THIS)[0];
  return receiver && substitute(typeOf(cx, receiver), expected.env);
}

/** The options of a union that are not of a class. */
function except(cx: Linker, value: Maybe, type: Maybe): Maybe {
  if (value?.kind !== "union" || !isTyped(type)) return undefined;
  return unionOf(value.items.filter((option) => !asAncestor(cx, option, type.decl)));
}

/** The options of a union whose field may have a value, or may have another. */
function withTag(cx: Linker, unsettled: Maybe, field: string, tag: Maybe, isEqual: boolean): Maybe {
  const value = settle(cx, unsettled);
  if (value?.kind !== "union" || tag?.kind !== "external" || !isLiteral(tag)) return undefined;
  const mayHold = (option: Value): boolean => {
    const tags = optionsOf(valueOf(cx, memberOf(cx, option, field, Space.Value)));
    const isKnown = tags.length > 0 && tags.every((each) => each.kind === "external" && isLiteral(each));
    return !isKnown || tags.some((each) => isSameValue(each, tag) === isEqual);
  };
  return unionOf(optionsOf(value).filter(mayHold));
}

/** A store's variable, with the type of what the store passes to its subscribers. */
function stored(cx: Linker, store: Meaning): Meaning {
  const subscribe = asCallable(cx, valueOf(cx, memberOf(cx, valueOf(cx, store), "subscribe", Space.Value)));
  const firstTaken = (fn: Callable | undefined): Maybe =>
    fn?.decls[0]!.params[0] && substitute(typeOf(cx, fn.decls[0]!.params[0]), fn.env);
  const value = firstTaken(asCallable(cx, firstTaken(subscribe)));
  return store?.kind === "found" ? found(store.decls, store.env, store.receiver, value ?? NOT_KNOWN) : store;
}

export function operate(cx: Linker, op: Op, space: number): Meaning {
  switch (op.name) {
    case "whole": {
      const module = evaluate(cx, op.module);
      return isTyped(module) && isModule(module.decl) ? wholeExport(cx, module.decl, space) : module;
    }
    case "invoked":
      return lookUp(cx, op.callee, Space.Value);
    case "await":
      return awaited(cx, evaluate(cx, op.value));
    case "promise":
      return standardInstance(cx, "Promise", [evaluate(cx, op.value)]);
    case "written":
      return evaluate(cx, op.typed);
    case "index":
      return indexed(cx, settle(cx, evaluate(cx, op.object)), evaluate(cx, op.key));
    case "instance":
      return instanceMadeBy(cx, op.maker);
    case "implements":
      return typeFrom(cx, op.type);
    case "super":
      return superOf(cx, evaluate(cx, op.receiver), op.isCalled === true);
    case "this":
      return (
        expectedReceiver(cx, op.fn) ?? evaluate(cx, op.fallback) ?? adding(cx, undefined, givenTo(cx, op.fn, "this"))
      );
    case "argument":
      return expectedGivenResult(cx, op.call, op.index, evaluate(cx, op.wanted));
    case "expected":
      return expectedOf(cx, op.member);
    case "key":
      return fieldSet(cx, evaluate(cx, op.expected), op.key);
    case "scoped":
      return memberOf(cx, evaluate(cx, op.object), op.member, Space.Value) ?? lookUp(cx, op.fallback, space);
    case "component":
      return globalComponent(cx, op.scope.file, op.tag) ?? external(op.tag);
    case "stored":
      return stored(cx, lookUp(cx, op.store, space));
    case "guarded": {
      const result = evaluate(cx, op.call);
      return isStandard(result, "Guard") ? result.args[0] : undefined;
    }
    case "except":
      return except(cx, evaluate(cx, op.value), evaluate(cx, op.type));
    case "tagged":
      return withTag(cx, evaluate(cx, op.value), op.field, evaluate(cx, op.tag), op.isEqual);
    case "||":
      return unionOf([evaluate(cx, op.left), evaluate(cx, op.right)]);
    case "&&":
      return evaluate(cx, op.right);
    case "instanceof":
    case "===":
    case "!":
      return undefined;
  }
}
