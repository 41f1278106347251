import { callableBound, resultBySignature } from "../../evaluator/calls.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { inheritedMember } from "../../evaluator/members.ts";
import type { Policy } from "../../evaluator/policy.ts";
import { Flag, has } from "../../facts/model.ts";
import { CONSTRUCTOR, FUNCTIONS, type Op } from "../vocabulary.ts";
import { element, filled, flattened, unifyCollections } from "./arrays.ts";
import { relations, typeOfDeclaration, typeParameters } from "./inherited.ts";
import { ancestors, member, ownMember } from "./members.ts";
import { globalNamed, included, modules, namespaceIn } from "./names.ts";
import { operate } from "./operations.ts";
import { publicApi } from "./public-api.ts";
import { keyedBy, unfold } from "./unfold.ts";

export const policy: Policy<Op> = {
  module: included,
  packageIn: (_cx, name, _file, call) => namespaceIn(name, call),
  modules,
  operate,
  element,
  name: (cx, { file }, name, space) => globalNamed(cx, file, name, space),
  member,
  ownMember,
  ancestors,
  typeOf: typeOfDeclaration,
  typeParameters,
  callable(cx, value) {
    const invoked = valueOf(cx, inheritedMember(cx, value, "__invoke", FUNCTIONS));
    return invoked?.kind === "function" ? invoked : callableBound(cx, value);
  },
  constructors: (cx, type) => inheritedMember(cx, type, CONSTRUCTOR, FUNCTIONS),
  result: (cx, call) => flattened(cx, call) ?? filled(resultBySignature(cx, call)),
  unify: unifyCollections,
  unfold,
  keyedBy,
  // An array is a value, so the extractor records an added item as a new value of the whole.
  inference: { filler: () => undefined },
  overrides: (_cx, _method, inherited) => !has(inherited, Flag.Private),
  relations,
  publicApi,
};
