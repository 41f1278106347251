import { isReassigned, signatureOnly } from "../../common/function-values.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, Space, has, isClassLike, isFunction, type Decl, type Outline } from "../../facts/model.ts";
import { resultBySignature, type Call } from "../../evaluator/calls.ts";
import { declaredOrInferred, evaluate, itemOf, typeFrom } from "../../evaluator/evaluate.ts";
import { cAbiDefinition } from "../../evaluator/foreign.ts";
import { unify, unifyByShape } from "../../evaluator/inference.ts";
import { basesOf, envOf, implMembers, isSameType, memberByLineage, memberOf, selfOf } from "../../evaluator/members.ts";
import { declaredIn, follow } from "../../evaluator/names.ts";
import type { Linker, Policy, Relation } from "../../evaluator/policy.ts";
import type { Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { declOf, external, firstOf, isTypeParameter, isTyped, one, substitute } from "../../evaluator/values.ts";
import { builtWith } from "./builds.ts";
import { replacedInBuild } from "./variants.ts";
import { implementations } from "./interfaces.ts";
import { PLAIN_IMPORTS, assignedKey, methodKey, packageKey, packageNameOf, type Op } from "../vocabulary.ts";
import { element, isContainer, operate, rangeOf, underlying } from "./operations.ts";
import { CGO, packageNames, resolveImport } from "./packages.ts";
import { publicApi } from "./public-api.ts";
import { unfold } from "./unfold.ts";

const PREDECLARED =
  /^(any|bool|byte|comparable|complex\d*|error|float\d+|u?int\d*|rune|string|uintptr|append|cap|clear|close|copy|delete|imag|len|make|max|min|new|panic|print(ln)?|real|recover|iota)$/;

/** The functions of the standard library whose result is made of their first argument's type. */
const RETURNS_ITS_ARGUMENT =
  /^(append|min|max|cmp\.Or|sync\.OnceValues?|maps\.Clone|slices\.(Clone|Concat|Compact\w*|Delete\w*|Insert|Grow|Clip|All|Backward|Sorted\w*|Collect))$/;

const isNamedType = (decl: Decl): boolean => isClassLike(decl) || decl.kind === "type";

/** What the files of `user`'s package publish under a key. Its tests are visible to tests only. */
function visibleTo(cx: Linker, user: Decl, key: string): Decl[] {
  const decls = cx.index.published(key).filter((decl) => packageNameOf(decl) === packageNameOf(user));
  const outsideTests = decls.filter((decl) => !has(decl.file.root, Flag.Test));
  return outsideTests.length > 0 && !has(user.file.root, Flag.Test) ? outsideTests : decls;
}

function global(cx: Linker, file: Outline, name: string): Meaning {
  const sibling = builtWith(file.root, visibleTo(cx, file.root, packageKey(folderOf(file.path), name)));
  if (sibling) return one(sibling);
  if (PREDECLARED.test(name)) return external(name);
  return firstOf(cx.index.members(file.root, PLAIN_IMPORTS), (each) => {
    const imported = follow(cx, each, Space.Any);
    if (imported?.kind !== "package" || !imported.file) return undefined;
    return packageNameOf(imported.file) === name ? imported : undefined;
  });
}

function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const declared = declaredIn(cx, scope, name, space);
  if (declared || !isNamedType(scope)) return declared;
  const method = builtWith(scope, visibleTo(cx, scope, methodKey(scope, name)));
  return method && implMembers(cx, method.parent!, [method], selfOf(cx, scope)!);
}

const packageMember = (cx: Linker, file: Decl, name: string): Meaning =>
  cx.memo.cachedIn(file, "package", name, () =>
    one(builtWith(undefined, visibleTo(cx, file, packageKey(folderOf(file.file.path), name)))),
  );

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind === "package" && object.name.startsWith(CGO))
    return one(cAbiDefinition(cx, name, object.name.slice(CGO.length))) ?? external(`C.${name}`);
  if (object.kind === "package") return packageMember(cx, object.file!, name);
  if (object.kind === "external") return external(`${object.name}.${name}`.slice(-200), object.args);
  const own = memberByLineage(cx, object, name, space);
  if (own || declOf(object)?.kind !== "type") return own;
  // `type B A` has the fields of A and what they promote, but not A's own methods.
  const base = underlying(cx, object);
  const isHidden = isTyped(base) && (base.decl.kind === "type" || cx.index.isPublished(methodKey(base.decl, name)));
  return isHidden ? undefined : memberOf(cx, base, name, space);
}

/** Embedded types by depth, the shallowest first. */
function byDepth(cx: Linker, type: Decl): Value[] {
  const order = [...basesOf(cx, type)];
  for (const embedded of order) {
    if (!isTyped(embedded)) continue;
    for (const base of basesOf(cx, embedded.decl)) {
      const inner = substitute(base, envOf(cx, embedded));
      if (inner && !order.some((seen) => isSameType(seen, inner) || isSameType(seen, base))) order.push(inner);
    }
  }
  return order;
}

function result(cx: Linker, call: Call): Maybe {
  const { callee, args } = call;
  if (callee?.kind !== "external") return resultBySignature(cx, call);
  if (callee.name === "new" || callee.name === "make") return typeFrom(cx, args[0]);
  if (callee.name === "slices.Values") return external("chan", [rangeOf(cx, evaluate(cx, args[0]), 1)]);
  if (RETURNS_ITS_ARGUMENT.test(callee.name)) return evaluate(cx, args[0]);
  if (/^sync\/atomic\.Pointer\.(Load|Swap)$/.test(callee.name)) return callee.args[0];
  // Only a generic function can return a type of the project, and outside the standard library any one may be generic.
  const isStandard = !/^[^/]*\.[^/]*\//.test(callee.name) && !/^(slices|maps|iter)\./.test(callee.name);
  return callee.args.length === 0 && (isStandard || args.length === 0) ? callee : undefined;
}

function typeOf(cx: Linker, decl: Decl): Maybe {
  const type = declaredOrInferred(cx, decl);
  const isAssignedAnywhere = (): boolean =>
    [assignedKey(decl.name), assignedKey(decl.name, folderOf(decl.file.path))].some((key) => cx.index.isPublished(key));
  const mayChange =
    decl.kind === "variable" ? type?.kind === "function" && isAssignedAnywhere() : isReassigned.of(decl);
  return mayChange ? signatureOnly(cx, type) : type;
}

function relations(cx: Linker, decl: Decl): Relation[] {
  const replaced = isFunction(decl) ? replacedInBuild(cx, decl) : undefined;
  if (replaced) return [{ kind: "overrides", source: decl, target: replaced }];
  if (!isNamedType(decl) || decl.type) return [];
  const embedded = basesOf(cx, decl)
    .filter(isTyped)
    .filter((base) => decl.kind === "interface" || base.decl.kind !== "interface");
  return [
    ...embedded.map((base): Relation => ({ kind: "extends", source: decl, target: base.decl })),
    ...(decl.kind === "interface" ? [] : implementations(cx, decl)),
  ];
}

export const policy: Policy<Op> = {
  module: resolveImport,
  modules: packageNames,
  operate,
  unfold,
  element,
  item: (cx, whole, index) => (whole?.kind === "external" ? whole : itemOf(cx, whole, index)),
  global,
  member,
  ownMember,
  ancestors: byDepth,
  callable(cx, value) {
    const base = underlying(cx, value);
    return base?.kind === "function" ? base : undefined;
  },
  typeOf,
  result,
  unify(cx, pattern, actual, inference) {
    const base = isContainer(pattern) ? underlying(cx, actual) : actual;
    // A type parameter that is given one function may stand for others of its signature too.
    if (isTypeParameter(pattern)) unifyByShape(cx, pattern, signatureOnly(cx, actual) ?? actual, inference);
    else if (base === actual) unifyByShape(cx, pattern, actual, inference);
    else unify(cx, pattern, base, inference);
  },
  // `T(x)` converts, where `T{…}` constructs.
  target: (_cx, target, { expr }) =>
    target.kind === "call" && isNamedType(target.decl) && !(expr.kind === "call" && expr.isConstruction)
      ? { decl: target.decl, kind: "type" }
      : target,
  relations,
  publicApi,
};
