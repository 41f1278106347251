/** What the policies of several languages ask of the members of a type. */
import type { Need } from "../evaluator/lists.ts";
import { envOf } from "../evaluator/members.ts";
import type { Linker } from "../evaluator/policy.ts";
import type { Meaning, Typed } from "../evaluator/values.ts";
import { found } from "../evaluator/values.ts";
import type { Decl } from "../facts/model.ts";

/** A policy's `constructors`, for a language whose extractor lists them in their class under a reserved name. */
export const constructorsNamed =
  (name: string) =>
  (cx: Linker, type: Typed): Meaning => {
    const decls = cx.index.members(type.decl, name);
    return decls.length > 0 ? found(decls, envOf(cx, type), type) : undefined;
  };

export const everyMember = (cx: Linker, scope: Decl): Decl[] => [...cx.index.allMembers(scope).values()].flat();

/** A word for each of some types, such as those of a function's parameters. One that may be any type has none. */
export type Words = readonly (string | undefined)[];

/** What an item of a sieve needs if it asks for these words, each at its position. */
export const needsAt = (words: Words): Need[] =>
  words.flatMap((word, i) => (word === undefined ? [] : [[`${i} ${word}`, `${i}`]]));

/** The offer that meets `needsAt`. */
export const offerAt = (words: Words): string[] =>
  words.map((word, i) => (word === undefined ? `${i}` : `${i} ${word}`));
