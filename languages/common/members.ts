/** What the policies of several languages ask of the members of a type. */

import { envOf, lineageOf } from "../evaluator/members.ts";
import type { Linker } from "../evaluator/policy.ts";
import { isOwnType } from "../evaluator/slots.ts";
import { found, instanceOf, type Meaning, type Typed } from "../evaluator/values.ts";
import type { Decl } from "../facts/model.ts";

/** A policy's `constructors`, for a language whose extractor lists them in their class under a reserved name. */
export const constructorsNamed =
  (name: string) =>
  (cx: Linker, type: Typed): Meaning => {
    const decls = cx.index.members(type.decl, name);
    return decls.length > 0 ? found(decls, envOf(cx, type), type) : undefined;
  };

/** A type, and then those of its ancestors that the project declares. */
export const ownLineage = (cx: Linker, type: Decl): Decl[] =>
  lineageOf(cx, instanceOf(type))
    .filter(isOwnType)
    .map(({ decl }) => decl);

export const everyMember = (cx: Linker, scope: Decl): Decl[] => [...cx.index.allMembers(scope).values()].flat();
