/**
 * Searches in lists of namesakes. Generated code may give one name thousands of meanings and as many uses, so a long list
 * is indexed once, where a short one is simply read. The index is kept with the list, which must therefore be the very
 * same array each time: one that an outline or a memoised result holds.
 */
import { addTo } from "../facts/model.ts";
import type { Linker } from "./policy.ts";

/** Up to this length, reading a list costs less than indexing it. */
export const SHORT_LIST = 32;

/** Works something out from a list: each time if it is short, and once if it is long. */
export function fromList<Result>(cx: Linker, list: readonly unknown[], key: string, compute: () => Result): Result {
  if (list.length <= SHORT_LIST) return compute();
  // On a cycle the memo keeps nothing.
  return (cx.memo.cachedFor(list, key, () => ({ result: compute() })) ?? { result: compute() }).result;
}

/** The items of two lists, each once. The same two long lists give the very same result. */
export function joined<Item>(cx: Linker, first: readonly Item[], second: readonly Item[]): readonly Item[] {
  const join = (): Item[] => [...new Set([...first, ...second])];
  return first.length + second.length <= SHORT_LIST ? join() : cx.memo.cachedFor(first, second, join)!;
}

/** A condition that any one of these words meets. The first is the usual one; the others stand for what is not known. */
export type Need = readonly string[];

export interface Sieve<Item> {
  /** Tells it from the other sieves of the same list. */
  readonly name: string;
  /** What must all be met for an item to be of interest. It may depend on the item and the index alone. */
  needs(cx: Linker, item: Item): readonly Need[];
}

/** A word for each of some types, such as those of a function's parameters. One that may be any type has none. */
type Words = readonly (string | undefined)[];

/** What an item of a sieve needs if it asks for these words, each at its position. */
export const needsAt = (words: Words): Need[] =>
  words.flatMap((word, i) => (word === undefined ? [] : [[`${i} ${word}`, `${i}`]]));

/** The offer that meets `needsAt`. */
export const offerAt = (words: Words): string[] =>
  words.map((word, i) => (word === undefined ? `${i}` : `${i} ${word}`));

/** Offered by every search, so that it finds the items that need nothing. */
const ALWAYS = "";

/** The places of the items, each under the words of the need that the fewest others share. */
function placesByWord(needsOfItems: readonly (readonly Need[])[]): Map<string, number[]> {
  const counts = new Map<string | undefined, number>();
  for (const [word] of needsOfItems.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
  const rarer = (a: Need, b: Need): Need => (counts.get(b[0])! < counts.get(a[0])! ? b : a);
  const places = new Map<string, number[]>();
  needsOfItems.forEach((needs, place) => {
    for (const word of needs.length > 0 ? needs.reduce(rarer) : [ALWAYS]) addTo(places, word, place);
  });
  return places;
}

export const itemsAt = <Item>(list: readonly Item[], places: readonly number[]): Item[] =>
  [...new Set(places)].sort((a, b) => a - b).map((place) => list[place]!);

/**
 * A part of a list, in its order, with every item whose needs the offered words meet. It may hold others too, so the
 * caller still tests each. An offer of `undefined` gives the whole list.
 */
export function sift<Item>(
  cx: Linker,
  list: readonly Item[],
  sieve: Sieve<Item>,
  offer: () => readonly string[] | undefined,
): readonly Item[] {
  const words = list.length > SHORT_LIST ? offer() : undefined;
  if (!words) return list;
  const places = cx.memo.cachedFor(list, sieve.name, () => placesByWord(list.map((item) => sieve.needs(cx, item))));
  if (!places) return list;
  return itemsAt(
    list,
    [ALWAYS, ...words].flatMap((word) => places.get(word) ?? []),
  );
}
