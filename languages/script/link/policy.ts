import { standardInstance } from "../../common/standard.ts";
import { Flag, Space, has, isFunction, type Decl, type Expr, type Reference } from "../../facts/model.ts";
import { asCallable, resolveCall } from "../../evaluator/calls.ts";
import { declaredOrInferred, expectedOf, restOf, valueOf, valueOfFirst } from "../../evaluator/evaluate.ts";
import { ancestorsOf, memberAmong, selfOf } from "../../evaluator/members.ts";
import type { Linker, Policy, Target } from "../../evaluator/policy.ts";
import { staticOf, substitute, unionOf, type Found, type Maybe } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { publicApi } from "./public-api.ts";
import { ANNOTATED, GENERATOR, computedType, opOf, type Op } from "../vocabulary.ts";
import { ancestors } from "./ancestors.ts";
import { settle } from "./computed-types.ts";
import { globalName } from "./globals.ts";
import { aliasOf, unfold } from "./unfold.ts";
import { inference } from "./inference.ts";
import { member, ownMember } from "./members.ts";
import { isErased } from "./erasure.ts";
import { resolveModule } from "./modules.ts";
import { operate } from "./operations.ts";
import { splitSpecifier } from "./packages.ts";
import { relations } from "./relations.ts";
import {
  callable,
  choose,
  constructors,
  implementationOf,
  overloads,
  result,
  unifyStructurally,
} from "./signatures.ts";
import { awaited, elementOf, itemAt } from "./standard-types.ts";

function value(cx: Linker, what: Found): Maybe {
  const decl = what.decls[0]!;
  if (decl.kind === "namespace") return unionOf(what.decls.map((part) => staticOf(part)));
  const plain = valueOfFirst(cx, what);
  if (has(decl, ANNOTATED)) {
    // Callers see the declared signatures. Being no symbols, these leave the function as the target of the call.
    const declared = substitute(expectedOf(cx, decl), what.env);
    return asCallable(cx, declared)?.decls[0]!.kind === "lambda" ? unionOf([declared, plain]) : plain;
  }
  const holdsTypeOf = decl.kind !== "object" && plain?.kind === "instance" && computedType.of(plain.decl) === "typeof";
  return holdsTypeOf ? settle(cx, plain) : plain;
}

/** A field that a subclass assigns to keeps the type that it inherits. */
function inheritedType(cx: Linker, { parent, name }: Decl): Maybe {
  if (parent!.bases.length === 0) return undefined;
  return valueOf(cx, memberAmong(cx, ancestorsOf(cx, parent!), selfOf(cx, parent!), name, Space.Value));
}

function typeOf(cx: Linker, decl: Decl): Maybe {
  const type = declaredOrInferred(cx, decl);
  if (decl.type) return type;
  if (isFunction(decl) && has(decl, GENERATOR))
    return standardInstance(cx, has(decl, Flag.Async) ? "AsyncIterable" : "Iterable", [type]);
  if (has(decl, Flag.Async)) return standardInstance(cx, "Promise", [awaited(cx, type)]);
  return decl.kind === "field" ? (type ?? inheritedType(cx, decl)) : type;
}

/** The symbol `save` of `const save = debounce(write)`. Its callers mean it, not the closure that all such symbols share. */
function madeByFactory(cx: Linker, site: Expr): Decl | undefined {
  const named = site.kind === "call" ? resolveCall(cx, site)?.named : undefined;
  const holder = named?.kind === "found" ? named.decls[0]! : undefined;
  if (holder?.id === undefined || isFunction(holder)) return undefined;
  const made = holder.values[0];
  return made?.kind === "call" && E.nameOf(made.callee) !== "bind" ? holder : undefined;
}

function target(cx: Linker, { decl, kind }: Target, { expr }: Reference): Target {
  const isInvoked = opOf(expr)?.name === "invoked" && (isFunction(decl) || decl.kind === "class");
  return { decl: madeByFactory(cx, expr) ?? implementationOf(cx, decl), kind: isInvoked ? "call" : kind };
}

export const policy: Policy<Op> = {
  module: resolveModule,
  packageOf: (specifier) => splitSpecifier(specifier).name,
  isErased,
  operate,
  element: elementOf,
  item: itemAt,
  rest: (cx, whole, dropped) => restOf(cx, settle(cx, whole), dropped),
  global: globalName,
  member,
  ownMember,
  ancestors,
  value,
  typeOf,
  callable,
  constructors,
  choose,
  overloads,
  result,
  unify: unifyStructurally,
  target,
  unfold,
  aliasOf,
  inference,
  relations,
  publicApi,
};
