import { evaluate, lookUp, typeFrom, typeOf, valueOf, withTypeArguments } from "../../evaluator/evaluate.ts";
import { basesOf, lineageOf, memberAmong, memberOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  anyOf,
  asInstance,
  asStatic,
  declOf,
  firstDecl,
  firstOf,
  isTyped,
  one,
  optionsOf,
} from "../../evaluator/values.ts";
import type { Maybe, Meaning } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { isWithin } from "../../facts/keys.ts";
import { Space, has, type Decl, type Expr } from "../../facts/model.ts";
import { FUNCTIONS, PARENT, TEST_CASES_KEY, VIRTUAL, testedPaths, variableKey, type Op } from "../vocabulary.ts";
import { arrayLiteral, itemAt, keyOf } from "./arrays.ts";
import { namedMethod } from "./members.ts";
import { declared, globalNamed, namespaceNamed } from "./names.ts";
import { classOf, isArray, isSubtype, narrowed } from "./types.ts";

function parentOf(cx: Linker, type: Decl): Maybe {
  const parent = cx.index.members(type, PARENT)[0];
  return parent && typeOf(cx, parent);
}

function inherited(cx: Linker, owner: Decl, name: string): Meaning {
  const parent = parentOf(cx, owner);
  const method = parent && memberAmong(cx, lineageOf(cx, parent), selfOf(cx, owner), name, FUNCTIONS);
  return method && !has(firstDecl(method) ?? owner, VIRTUAL) ? method : memberOf(cx, parent, name, FUNCTIONS);
}

/** A comment counts unless it names nothing that is known, or something wider than the code does. */
function documented(cx: Linker, inComment: Maybe, inCode: Maybe): Maybe {
  const [told, declared] = [optionsOf(inComment), optionsOf(inCode)];
  if (told.length === 0) return inCode;
  if (declared.length === 0) return inComment;
  const fits = told.some((type) => declared.some((each) => isSubtype(cx, type, each)));
  if (fits) return inComment;
  const isWider = told.some((type) => declared.some((each) => isSubtype(cx, each, type)));
  return isWider ? inCode : anyOf([inCode, inComment]);
}

/** `Collection<User>` gives the type of the items, even where a template for the keys comes first. */
function withItem(cx: Linker, type: Expr, item: Maybe): Maybe {
  const named = lookUp(cx, type);
  const [first, second] = declOf(valueOf(cx, named))?.typeParams ?? [];
  return withTypeArguments(cx, named, second && /^T?K(ey)?$/i.test(first!.name) ? [undefined, item] : [item]);
}

const MOST_GLOBALS = 16;

/** A global variable has a type if all scripts that give it an object agree on it. */
function globalVariable(cx: Linker, name: string): Maybe {
  const all = cx.index.published(variableKey(name), (paths) => (paths.length > MOST_GLOBALS ? [] : paths));
  const type = anyOf(all.map((variable) => typeOf(cx, variable)));
  return type?.kind === "union" ? undefined : type;
}

function testCase(cx: Linker, { file: { path } }: Decl): Maybe {
  const isNear = (other: string): boolean => other === path || !other.endsWith("Test.php");
  const all = cx.index.published(TEST_CASES_KEY, (paths) => paths.filter(isNear));
  const own = all.filter((each) => testedPaths.of(each)?.some((place) => isWithin(path, place)));
  const types = own.flatMap((each) => basesOf(cx, each));
  if (all.length === 0) return undefined;
  const isClass = types.some((type) => declOf(type)?.kind === "class");
  return anyOf([...types, isClass ? undefined : typeFrom(cx, E.name(TEST_CASE, Space.Type, all[0]!.file.root))]);
}

const TEST_CASE = "PHPUnit\\Framework\\TestCase";

export function pairedMethod(cx: Linker, owner: Expr, method: string): Meaning {
  return firstOf(optionsOf(asInstance(classOf(evaluate(cx, owner)))), (type) => namedMethod(cx, type, method));
}

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "nearest": {
      const own = declared(cx, op.from.file, `${op.namespace}\\${op.simple}`, op.spaces);
      return own === undefined ? globalNamed(cx, op.from.file, op.simple, op.spaces) : one(own ?? undefined);
    }
    case "imported": {
      const named = lookUp(cx, op.type);
      if (named?.kind === "found" || op.type.kind !== "name") return named;
      return namespaceNamed(cx, op.type.scope.file, op.type.name) ?? named;
    }
    case "super":
      return asStatic(parentOf(cx, op.owner));
    case "inherited":
      return inherited(cx, op.owner, E.nameOf(op.callee));
    case "class":
      return classOf(evaluate(cx, op.of));
    case "array":
      return arrayLiteral(cx, op.keys, op.values);
    case "pair":
      return pairedMethod(cx, op.owner, op.method) ?? evaluate(cx, op.array);
    case "at":
      return itemAt(cx, evaluate(cx, op.collection), op.key);
    case "key":
      return keyOf(cx, evaluate(cx, op.collection));
    case "narrowed":
      return narrowed(cx, evaluate(cx, op.value), typeFrom(cx, op.type), op.outcome);
    case "assigned": {
      const value = evaluate(cx, op.value);
      const isObject = optionsOf(value).some((type) => isTyped(type) && !isArray(type));
      const property = evaluate(cx, op.property);
      // What the property declares may have type arguments that a new object lacks.
      return isObject && declOf(value) !== declOf(property) ? value : (property ?? value);
    }
    case "documented":
      return documented(cx, typeFrom(cx, op.inComment), typeFrom(cx, op.inCode));
    case "of":
      return withItem(cx, op.type, typeFrom(cx, op.item));
    case "global":
      return globalVariable(cx, op.variable);
    case "test case":
      return testCase(cx, op.from);
  }
}
