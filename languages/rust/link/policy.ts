import { Flag, Space, has, isModule, type Decl, type Reference } from "../../facts/model.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { cAbiDefinition } from "../../evaluator/foreign.ts";
import { envOf } from "../../evaluator/members.ts";
import type { Linker, Policy, Relation, Target } from "../../evaluator/policy.ts";
import { inheritance } from "../../evaluator/relations.ts";
import { asInstance, found, isTyped, type Maybe, type Meaning, type Value } from "../../evaluator/values.ts";
import { builtWith, byBuild } from "./builds.ts";
import { chooseImpl, fieldNamed, overloadRules, resultOfCall, typeOfDecl, unifyTypes } from "./inference.ts";
import { FIELD, HAS_NAMESAKES, linkName, type Op } from "../vocabulary.ts";
import { associatedItem } from "./methods.ts";
import { crateRootOf, isTestOnly, moduleNames } from "./modules.ts";
import { externCrate, inModule, nameFrom, outsideMember } from "./names.ts";
import { operate } from "./operations.ts";
import { publicApi } from "./public-api.ts";
import { regionOf } from "./region.ts";
import { OPAQUE, isAbstract, isWhollyOutside } from "./shapes.ts";
import { callableOf, projectedThroughDerefs, projection, settled, throughDerefs, traitOf } from "./traits.ts";
import { unfold } from "./unfold.ts";

function field(cx: Linker, type: Maybe, name: string): Meaning {
  if (type?.kind === "tuple") return type.items[Number(name)];
  if (!isTyped(type)) return isWhollyOutside(type) ? OPAQUE : undefined;
  const decl = fieldNamed(cx, type.decl, name);
  return decl && found([decl], envOf(cx, type), type);
}

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (space === FIELD) return throughDerefs(cx, object, (type) => field(cx, type, name));
  if (isTyped(object) && isModule(object.decl)) return inModule(cx, object.decl, name, space);
  if (object.kind === "external" && !isAbstract(object)) return outsideMember(cx, object, name, space);
  const variants = isTyped(object) && object.decl.kind === "enum" ? cx.index.members(object.decl, name) : [];
  if (variants.length > 0) return found(byBuild(cx, variants));
  // Looking at the bounds here would make a cycle of `T: Iterator + Sum<T::Item>`.
  if (space === Space.Type) return projection(object.kind === "static" ? asInstance(object)! : object, name);
  const type = settled(cx, object);
  return type && associatedItem(cx, type, { name });
}

/** What a declaration in an `extern` block stands for. */
const foreignDefinition = (cx: Linker, decl: Decl): Decl | undefined =>
  has(decl, Flag.Declaration) && !cx.isForeign(decl)
    ? cAbiDefinition(cx, linkName.of(decl), decl.file.path)
    : undefined;

function target(cx: Linker, first: Target, { source }: Reference): Target {
  if (!has(first.decl, HAS_NAMESAKES | Flag.Declaration)) return first;
  const own = source ? builtWith(cx, first.decl, source) : first.decl;
  return { decl: foreignDefinition(cx, own) ?? own, kind: first.kind };
}

function relations(cx: Linker, decl: Decl): Relation[] {
  const owner = decl.parent!;
  if (decl.kind === "method") {
    const trait = owner.kind === "impl" ? traitOf(cx, owner) : undefined;
    const declared = isTyped(trait) ? cx.index.members(trait.decl, decl.name) : [];
    return declared.map((target) => ({ kind: "overrides", source: decl, target }));
  }
  const definition = foreignDefinition(cx, decl);
  if (definition) return [{ kind: "ffi_bind", source: decl, target: definition }];
  if (decl.kind === "type" || decl.bases.length === 0) return [];
  return inheritance(cx, decl).filter((relation) => relation.target.kind === "trait");
}

export const policy: Policy<Op> = {
  // `::name` is a crate, or before the edition of 2018 an item at the root.
  module(cx, from, name) {
    const meaning = externCrate(cx, from.root, name) ?? inModule(cx, crateRootOf(cx, from.root), name, Space.Any);
    return valueOf(cx, meaning);
  },
  packageOf: (specifier) => specifier.replace(/^::/, "").split("::")[0]!,
  packageIn(cx, name, { root }) {
    const [crate] = name.split(".", 1);
    return crate !== name && externCrate(cx, root, crate!)?.kind === "external" ? crate : undefined;
  },
  modules: moduleNames,
  isTestOnly,
  region: regionOf,
  operate,
  unfold,
  element: (cx, collection) => projectedThroughDerefs(cx, settled(cx, collection), "Item"),
  name: nameFrom,
  member,
  typeOf: typeOfDecl,
  callable: callableOf,
  choose: chooseImpl,
  overloads: overloadRules,
  checksLoneOverload: true,
  result: resultOfCall,
  unify: unifyTypes,
  target,
  targetsBySource: true,
  relations,
  publicApi,
};
