/** Fits ranked lists into a number of tokens, and names what did not fit. */
import { z } from "zod";
import { ANSWER_BYTES, sizeOf } from "../core/budget.ts";

/** No tokenizer is common to all models; this is the usual estimate. */
const BYTES_PER_TOKEN = 4;

/** Kept for the fields that are added to every answer. */
const ADDED_BYTES = 160;

const MOST_NAMED = 5;

export const maxTokens = z
  .number()
  .int()
  .min(200)
  .max(200_000)
  .default((ANSWER_BYTES * 0.96) / BYTES_PER_TOKEN)
  .describe(`The size of the answer, at ${BYTES_PER_TOKEN} bytes a token.`);

export const bytesFor = (tokens: number): number => tokens * BYTES_PER_TOKEN - ADDED_BYTES;

export interface Ranked<Item> {
  /** Best first. */
  readonly items: readonly Item[];
  /** How many there are, if `items` has only the best. */
  readonly total?: number;
  /** Its share of the items that are kept. */
  readonly weight: number;
  nameOf(item: Item): string;
}

export const ranked = <Item>(items: readonly Item[], weight: number, nameOf: (item: Item) => string): Ranked<Item> => ({
  items,
  weight,
  nameOf,
});

/** For each list that was cut, how many items it lost, and the first of them. */
export type Omitted = Record<string, { count: number; next?: string[] }>;

type Lists = Readonly<Record<string, Ranked<unknown> | undefined>>;
type Kept<L extends Lists> = { [Name in keyof L]?: NonNullable<L[Name]>["items"] };

/** The largest count up to `most` that fits, or 0. */
export function mostThatFit(most: number, fits: (count: number) => boolean): number {
  if (fits(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

export function fitLists<Head extends object, L extends Lists>(
  head: Head,
  lists: L,
  bytes: number,
): Head & Kept<L> & { omitted: Omitted; truncated: boolean } {
  const present = Object.entries(lists).flatMap(([name, list]) => (list ? [{ name, list }] : []));
  // The lists take turns, as often as their weights say, so that a long one starves no other.
  const turns = present
    .flatMap(({ name, list }) => list.items.map((_, rank) => ({ name, due: (rank + 0.5) / list.weight })))
    .sort((a, b) => a.due - b.due);

  const answer = (count: number, named: number): ReturnType<typeof fitLists<Head, L>> => {
    const kept: Record<string, readonly unknown[]> = {};
    const omitted: Omitted = {};
    for (const { name, list } of present) {
      const length = turns.slice(0, count).filter((turn) => turn.name === name).length;
      kept[name] = list.items.slice(0, length);
      const next = list.items.slice(length, length + named).map(list.nameOf);
      const lost = (list.total ?? list.items.length) - length;
      if (lost > 0) omitted[name] = { count: lost, ...(next.length > 0 && { next }) };
    }
    return { ...head, ...(kept as Kept<L>), omitted, truncated: Object.keys(omitted).length > 0 };
  };
  // Names of what is left out may take a fifth of the room.
  const bare = sizeOf(answer(0, 0));
  const named = mostThatFit(MOST_NAMED, (most) => sizeOf(answer(0, most)) - bare <= (bytes - bare) / 5);
  const kept = mostThatFit(turns.length, (count) => sizeOf(answer(count, named)) <= bytes);
  return answer(kept, named);
}

export function showOmitted(omitted: Omitted): string | undefined {
  const parts = Object.entries(omitted).map(
    ([name, { count, next }]) =>
      `${count} ${name.replace("_", " ")}${next ? ` (${next.join(", ")}${count > next.length ? ", …" : ""})` : ""}`,
  );
  return parts.length > 0 ? `Left out: ${parts.join("; ")}. Raise --max-tokens to see more.` : undefined;
}
