/** Makes one stored type of all those that flow into a slot. */
import { groupBy } from "../../schema/group.ts";
import type { Location, StoredType } from "./stored-types.ts";

type Known = NonNullable<StoredType>;

/** What takes more types than this takes anything, as a function that prints does. The types seen prove nothing then. */
const MOST_OPTIONS = 24;
const MOST_SIBLINGS = 3;

/** A class, and then its ancestors in the project, nearest first. */
export type LineOf = (at: Location) => readonly Location[];

const optionsOf = (type: StoredType): Known[] =>
  type?.kind === "union" ? type.items.flatMap(optionsOf) : type ? [type] : [];

/** Types with one head differ only in their parts. All object literals count as one, and so do all tuples. */
const headOf = (type: Known): string =>
  "at" in type ? `${type.kind} ${type.at[1]}` : type.kind === "external" ? `external ${type.name}` : type.kind;

function mergeEach(lists: readonly (readonly StoredType[])[], lineOf: LineOf): StoredType[] {
  const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
  return Array.from({ length }, (_, i) =>
    mergeTypes(
      lists.map((list) => list[i] ?? null),
      lineOf,
    ),
  );
}

function mergeAlike(types: readonly Known[], lineOf: LineOf): Known {
  const first = types[0]!;
  if (types.length === 1 || first.kind === "function") return first;
  if (first.kind === "object") {
    const members = groupBy(
      types.flatMap((type) => (type.kind === "object" ? type.members : [])),
      ([name]) => name,
    );
    return {
      ...first,
      members: [...members].map(([name, all]) => [
        name,
        mergeTypes(
          all.map(([, type]) => type),
          lineOf,
        ),
      ]),
    };
  }
  const parts = mergeEach(
    types.map((type) => ("items" in type ? type.items : "args" in type ? type.args : [])),
    lineOf,
  );
  return "items" in first ? { ...first, items: parts } : { ...first, args: parts };
}

/**
 * Many instances of one hierarchy become one of the class that they share: `Add`, `Mul`, `Pow` and two more are an `Expr`.
 * That is truer, since the types seen are only a sample, and it stops a slot from changing with each new subclass.
 */
function generalised(types: readonly Known[], lineOf: LineOf): readonly Known[] {
  const lines = types.map((type) => (type.kind === "instance" && type.args.length === 0 ? lineOf(type.at) : []));
  const below = groupBy(lines.flat(), ([, address]) => address);
  const sharers = ([, address]: Location): number => below.get(address)!.length;
  return types.map((type, i) => {
    const shared = lines[i]!.reduce<Location | undefined>(
      (best, at) => (!best || sharers(at) > sharers(best) ? at : best),
      undefined,
    );
    return shared && sharers(shared) > MOST_SIBLINGS ? { kind: "instance", at: shared, args: [] } : type;
  });
}

/** The result follows the order of the types, so that must not depend on the order in which files were read. */
export function mergeTypes(types: readonly StoredType[], lineOf: LineOf): StoredType {
  const distinct = (options: readonly Known[]): Known[] =>
    [...groupBy(options, headOf).values()].map((alike) => mergeAlike(alike, lineOf));
  const seen = distinct(types.flatMap(optionsOf));
  const items = seen.length > MOST_SIBLINGS ? distinct(generalised(seen, lineOf)) : seen;
  if (items.length > MOST_OPTIONS) return null;
  return items.length > 1 ? { kind: "union", items } : (items[0] ?? null);
}
