import { standardInstance } from "../../common/standard.ts";
import { evaluate, evaluateAll, lookUp, typeFrom, typeOf, typesFrom } from "../../evaluator/evaluate.ts";
import { basesOf, selfOf, typeParametersOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, asStatic, callable, firstOf, instanceOf, isTyped } from "../../evaluator/values.ts";
import type { Callable, Maybe, Meaning } from "../../evaluator/values.ts";
import { has, type Decl, type Expr } from "../../facts/model.ts";
import { CASE, KEY_PATH, needsContext, type Op } from "../vocabulary.ts";
import { literalKind } from "./arguments.ts";
import { resolve } from "./callees.ts";
import { isStaticScope, memberSeen } from "./members.ts";
import {
  argumentsOf,
  elementOf,
  envFor,
  inScope,
  isKnown,
  isOptional,
  isProtocol,
  isSameHead,
  lineage,
} from "./types.ts";
import { listedIn, nameOfType, optional, partOf, unwrapped } from "./types.ts";

/** The function type that a closure's place expects. */
function expectedOf(cx: Linker, closure: Decl): Maybe {
  return cx.memo.cached(closure, "expected", () => unwrapped(evaluate(cx, closure.context)));
}

/** The type of a closure's parameter. Several may take one tuple apart, and one may take several as a tuple. */
export function expectedOfParameter(cx: Linker, parameter: Decl): Maybe {
  const closure = parameter.parent!;
  const expected = expectedOf(cx, closure);
  if (has(closure, KEY_PATH) && nameOfType(expected).endsWith("KeyPath")) return argumentsOf(expected)[0];
  if (expected?.kind !== "function") return undefined;
  const [types, at] = [parameterTypes(cx, expected), closure.params.indexOf(parameter)];
  if (types.length === closure.params.length) return types[at];
  return types.length > 1
    ? { kind: "tuple", items: types }
    : types[0]?.kind === "tuple"
      ? types[0].items[at]
      : undefined;
}

const parameterTypes = (cx: Linker, fn: Callable): Maybe[] => fn.decls[0]!.params.map((each) => partOf(cx, fn, each));

const MOST_ITEMS = 8;

/** The type of some values that stand side by side: that of the first, or the superclass that they share. */
function commonType(cx: Linker, exprs: readonly Expr[]): Maybe {
  const typed = exprs.slice(0, MOST_ITEMS).filter((each) => !needsContext(each) && literalKind(each) !== "nil");
  const written = typed.filter((each) => !literalKind(each));
  const types = evaluateAll(cx, written.length > 0 ? written : typed).filter(isKnown);
  const [first] = types;
  if (!first || types.every((type) => !isTyped(type) || isSameHead(unwrapped(type), unwrapped(first))))
    return types.find(isOptional) ?? first;
  return lineage(cx, first).find(
    (each) => !isProtocol(each) && types.every((type) => lineage(cx, type).some((other) => isSameHead(other, each))),
  );
}

function payload(cx: Linker, member: Expr): Maybe {
  const meaning = lookUp(cx, member);
  const decl = meaning?.kind === "found" ? meaning.decls.find((each) => has(each, CASE)) : undefined;
  if (!decl || meaning?.kind !== "found") return undefined;
  const items = parameterTypes(cx, callable([decl], envFor(cx, decl, meaning.receiver)));
  return items.length === 1 ? items[0] : { kind: "tuple", items, labels: decl.params.map(({ name }) => name) };
}

function superclassOf(cx: Linker, self: Maybe): Maybe {
  const base = isTyped(self) ? basesOf(cx, self.decl).find((each) => !isProtocol(each)) : undefined;
  return self?.kind === "static" ? asStatic(base) : base;
}

export function operate(cx: Linker, op: Op, space: number): Meaning {
  switch (op.name) {
    case "applied":
      return resolve(cx, op).meaning;
    case "seen":
      if (op.callee.kind !== "member") return undefined;
      return memberSeen(cx, evaluate(cx, op.callee.object), op.callee.name, op.callee.spaces & space, op.scope);
    case "implied":
      return asStatic(inScope(cx, evaluate(cx, op.place.context), op.place.parent));
    case "self":
      return op.scope !== op.owner && isStaticScope(op.scope) ? asStatic(selfOf(cx, op.owner)) : selfOf(cx, op.owner);
    case "super":
      return superclassOf(cx, evaluate(cx, op.receiver));
    case "extended": {
      const type = evaluate(cx, op.type);
      const isWhole =
        isTyped(type) &&
        (type.args.length === 0 || type.decl.typeParams.length === 0) &&
        !(isProtocol(type) && type.args.length > 0);
      return isWhole ? selfOf(cx, type.decl) : type;
    }
    case "wrapper": {
      const type = typeFrom(cx, op.type);
      const isOpen = isTyped(type) && type.args.length === 0 && typeParametersOf(cx, type.decl).length > 0;
      return isOpen ? instanceOf(type.decl, [typeOf(cx, op.property)]) : type;
    }
    case "unwrapped":
      return unwrapped(evaluate(cx, op.value));
    case "optional":
      return optional(cx, evaluate(cx, op.value));
    case "coalesced": {
      const fallback = needsContext(op.fallback) ? undefined : evaluate(cx, op.fallback);
      const value = unwrapped(evaluate(cx, op.value)) ?? (literalKind(op.fallback) ? undefined : fallback);
      return isOptional(fallback) ? optional(cx, value) : value;
    }
    case "either":
      return commonType(cx, op.branches) ?? firstOf(op.branches.filter(needsContext), (each) => evaluate(cx, each));
    case "array":
      return standardInstance(cx, "Array", [asInstance(commonType(cx, op.items))]);
    case "dictionary":
      return standardInstance(cx, "Dictionary", [commonType(cx, op.keys), commonType(cx, op.items)].map(asInstance));
    case "labelled":
      return { kind: "tuple", items: typesFrom(cx, op.items), labels: op.labels.split(",") };
    case "payload":
      return payload(cx, op.member);
    case "looped":
      return elementOf(cx, evaluate(cx, op.sequence), op.scope);
    case "listed":
      return listedIn(cx, evaluate(cx, op.type), op.literal, op.scope);
    case "yielded": {
      const expected = expectedOf(cx, op.closure);
      return expected?.kind === "function" ? partOf(cx, expected, expected.decls[0]) : undefined;
    }
  }
}
