import { isCapitalized } from "../../common/syntax.ts";
import { memberByLineage } from "../../evaluator/members.ts";
import type { Linker, Policy, Target } from "../../evaluator/policy.ts";
import { found, firstOf, isTyped, staticOf, type Meaning, type Value } from "../../evaluator/values.ts";
import { NONE, Space, isFunction, type Decl, type Reference } from "../../facts/model.ts";
import { packageNamed, packageNames } from "../../java/link/packages.ts";
import { functionalMethod, ownMember as ownMemberInJava, policy as ofJava } from "../../java/link/policy.ts";
import { METHODS, packageName } from "../../java/vocabulary.ts";
import { facadeName, opOf, topLevelKey, type Op } from "../vocabulary.ts";
import { result, typeOfDeclaration, unifyValues } from "./inference.ts";
import { nestedType, packageMember, topLevel, typeNamed } from "./names.ts";
import { element, item, operate, read } from "./operations.ts";
import { publicApi } from "./public-api.ts";
import { ancestors, relations } from "./relations.ts";
import { resolve } from "./resolve.ts";
import { unfold } from "./unfold.ts";

/** A called name is an `access`. Only frameworks ask for one alone, to learn what is imported under it. */
function name(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  if (space === METHODS) {
    const { levels, outside } = topLevel(cx, scope.file, name);
    return outside ?? firstOf(levels, (level) => level[0]);
  }
  if (!(space & Space.Value)) return typeNamed(cx, scope, name, space);
  const property = resolve(
    { cx, scope, name, kind: "property", args: undefined, types: NONE, receiver: undefined },
    undefined,
  );
  if (property && !("kind" in property)) return read(cx, property);
  // Of a property outside the project, the type is not known.
  return property && !isCapitalized(name) ? undefined : typeNamed(cx, scope, name, space);
}

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind === "package") return packageMember(cx, object, name, true);
  const nested = isTyped(object) && space === Space.Type ? nestedType(cx, object.decl, name) : undefined;
  return nested ?? memberByLineage(cx, object, name, space);
}

/** To Java, a file is a class with the top-level declarations of all the files that have its name. */
function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  if (scope.kind !== "file") return ownMemberInJava(cx, scope, name, space);
  const decls = cx.index
    .published(topLevelKey(packageName.of(scope), name))
    .filter(({ file, spaces }) => spaces & space && facadeName.of(file.root) === facadeName.of(scope));
  return decls.length > 0 ? found(decls, undefined, staticOf(scope)) : undefined;
}

/** An operator, and the use of Java's accessor as a property, call a function without naming it. */
function target(_cx: Linker, written: Target, { expr }: Reference): Target {
  const op = opOf(expr);
  const isCall = isFunction(written.decl) && (op?.name === "access" ? op.how !== "referred" : expr.kind === "name");
  return isCall ? { ...written, kind: "call" } : written;
}

export const policy: Policy<Op> = {
  module: (_cx, from) => packageNamed("", from),
  packageOf: ofJava.packageOf!,
  packageIn: ofJava.packageIn!,
  modules: packageNames,
  operate,
  element,
  item,
  name,
  member,
  ownMember,
  wildcardTakes: () => false,
  ancestors,
  typeOf: typeOfDeclaration,
  callable: functionalMethod,
  // An `access` has chosen already, and gives several overloads only if it cannot tell them apart.
  choose: (_cx, [signature]) => ({ signature: signature!, isAmbiguous: true }),
  result,
  unify: unifyValues,
  mayBeOverridden: ofJava.mayBeOverridden!,
  overrides: ofJava.overrides!,
  relations,
  target,
  unfold,
  publicApi,
};
