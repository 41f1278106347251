import { folderOf } from "../../facts/keys.ts";
import { Flag, Space, has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { callableBound, resolveCall, resultBySignature, type Call } from "../../evaluator/calls.ts";
import { evaluate, typeFrom, valueOf } from "../../evaluator/evaluate.ts";
import { unify, unifyByShape } from "../../evaluator/inference.ts";
import { fromList } from "../../evaluator/lists.ts";
import { ancestorsOf, asAncestor, inheritedMember, memberAmong } from "../../evaluator/members.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker, Policy, Relation } from "../../evaluator/policy.ts";
import { inheritance } from "../../evaluator/relations.ts";
import { asInstance, asStatic, external, instanceOf, isTyped } from "../../evaluator/values.ts";
import type { Callable, Maybe, Meaning, Typed } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { fulfilled } from "../../common/structural.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { SHARED_LIBRARY, classOf, member, methodResolutionOrder, ownMember, typeOfDecl, value } from "./members.ts";
import { choose, isProtocol, overloads, typeParameters } from "./typing.ts";
import { codeAtPath, moduleNames, resolveModule } from "./modules.ts";
import { elementOf, operate, unpacked } from "./operations.ts";
import { listedIn, publicApi } from "./public-api.ts";
import { protocols, type Op } from "../vocabulary.ts";
import { unfold } from "./unfold.ts";
import { inference } from "./inference.ts";

const LOADS_LIBRARY = /^(ctypes\.(\w*DLL|\w+\.LoadLibrary)|cffi\.FFI\.(dlopen|verify))$/;

/** `await` is transparent, so a task has the type of its coroutine's result. */
const PASSES_ON_ITS_ARGUMENT =
  /^(copy\.(deep)?copy|dataclasses\.replace|functools\.partial|asyncio\.(create_task|ensure_future|wait_for|shield|run))$/;

function constructors(cx: Linker, type: Typed): Meaning {
  const hasOwn = (name: string): boolean => cx.index.members(type.decl, name).length > 0;
  return inheritedMember(cx, type, hasOwn("__new__") && !hasOwn("__init__") ? "__new__" : "__init__", Space.Value);
}

function result(cx: Linker, call: Call): Maybe {
  const { callee, args } = call;
  if (callee?.kind === "external") {
    if (/^typing(_extensions)?\.cast$/.test(callee.name)) return classOf(typeFrom(cx, args[0]));
    if (PASSES_ON_ITS_ARGUMENT.test(callee.name)) return evaluate(cx, args[0]);
    if (LOADS_LIBRARY.test(callee.name)) return external(SHARED_LIBRARY);
    // By custom only a class is named with a capital, and what a class outside the project makes is outside too.
    return /\.[A-Z]\w*$/.test(callee.name) ? callee : undefined;
  }
  if (isStandard(callee, "type") && callee?.kind === "static")
    return args.length === 1 ? asStatic(evaluate(cx, args[0])) : undefined;
  return classOf(resultBySignature(cx, call));
}

/** The implementation that follows the `@overload` signatures of a function. */
function implementationOf(cx: Linker, decl: Decl): Decl {
  if (!has(decl, Flag.Declaration) || cx.isForeign(decl)) return decl;
  const namesakes = cx.index.members(decl.parent!, decl.name);
  const isBody = (each: Decl): boolean => isFunction(each) && !has(each, Flag.Declaration);
  return fromList(cx, namesakes, "body", () => namesakes.findLast(isBody)) ?? decl;
}

/** A call of a function that a decorator has replaced is still a call of that function. */
function decoratedCallee(cx: Linker, expr: Expr): Decl | undefined {
  const named = expr.kind === "call" ? symbolOf(resolveCall(cx, expr)?.named) : undefined;
  return named?.kind === "function" && evaluate(cx, named.context) ? named : undefined;
}

/** In `class C(Mixin, Base)`, a method of `Mixin` overrides its namesake in `Base`, though neither class knows the other. */
function mixedIn(cx: Linker, type: Decl): Relation[] {
  const order = type.bases.length > 1 ? ancestorsOf(cx, type).filter(isOwnType) : [];
  return order.slice(0, -1).flatMap(({ decl: mixin }, i) => {
    const strangers = order.slice(i + 1).filter(({ decl }) => !asAncestor(cx, instanceOf(mixin), decl));
    const methods = strangers.length > 0 ? [...cx.index.allMembers(mixin).values()].map((all) => all.at(-1)!) : [];
    return methods.flatMap((source): Relation[] => {
      const target =
        source.kind === "method" && symbolOf(memberAmong(cx, strangers, undefined, source.name, Space.Value));
      return target && target.kind === "method" ? [{ kind: "overrides", source, target }] : [];
    });
  });
}

const byShape = (cx: Linker, decl: Decl): Relation[] =>
  decl.kind === "class" && !isProtocol(decl) ? fulfilled(cx, decl, protocols) : [];

const relations = (cx: Linker, decl: Decl): Relation[] =>
  has(decl, Flag.Declaration)
    ? [{ kind: "declare", source: decl, target: implementationOf(cx, decl) }]
    : [...inheritance(cx, decl), ...mixedIn(cx, decl), ...byShape(cx, decl)];

export const policy: Policy<Op> = {
  module: resolveModule,
  packageOf: (specifier) => specifier.split(".")[0]!,
  modules: moduleNames,
  operate,
  element: elementOf,
  item: unpacked,
  global: (cx, _file, name, space) => builtin(cx, name, space) ?? (BUILTINS.test(name) ? external(name) : undefined),
  wildcardTakes(cx, _wildcard, module, name) {
    const listed = listedIn(cx, module);
    return listed ? listed.includes(name) : !name.startsWith("_");
  },
  member,
  ownMember,
  ancestors: methodResolutionOrder,
  value,
  typeOf: typeOfDecl,
  typeParameters,
  callable: (cx, instance) =>
    callableBound(cx, instance) ?? asFunction(valueOf(cx, inheritedMember(cx, instance, "__call__", Space.Value))),
  constructors,
  choose,
  overloads,
  result,
  unify(cx, pattern, actual, inference) {
    if (isStandard(pattern, "type") && actual.kind === "static")
      unify(cx, (pattern as Typed).args[0], asInstance(actual), inference);
    else if (isTyped(pattern) && pattern.args.length > 0 && actual.kind === "tuple")
      unify(cx, pattern, standardInstance(cx, "tuple", [actual.items[0]]), inference);
    else unifyByShape(cx, pattern, actual, inference);
  },
  target: (cx, { decl, kind }, { expr }) => ({ decl: decoratedCallee(cx, expr) ?? implementationOf(cx, decl), kind }),
  unfold,
  codeNamed: (cx, from, text) => codeAtPath(cx, folderOf(from.path), text),
  inference,
  relations,
  publicApi,
};

const asFunction = (each: Maybe): Callable | undefined => (each?.kind === "function" ? each : undefined);

/** The built-in names that the prelude has no need to describe. */
const BUILTINS = new RegExp(
  "^(\\w*(Error|Exception|Warning)|Stop\\w*Iteration|KeyboardInterrupt|SystemExit|GeneratorExit|NotImplemented|Ellipsis|__\\w+__|" +
    "abs|aiter|all|anext|any|ascii|bin|breakpoint|bytearray|callable|chr|classmethod|compile|complex|delattr|dir|divmod|eval|exec|exit|" +
    "format|getattr|globals|hasattr|hash|help|hex|id|input|isinstance|issubclass|locals|memoryview|object|oct|ord|pow|print|property|" +
    "quit|round|setattr|slice|staticmethod|sum|super|vars)$",
);
