/** Compares the symbols of files before and after a change. */
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";

export interface Version {
  readonly path: string;
  readonly text: string;
  readonly symbols: readonly SymbolRow[];
}

export interface VersionPair {
  readonly before: Version | undefined;
  readonly after: Version | undefined;
}

export type SymbolChange =
  | { change: "added"; before?: undefined; after: SymbolRow }
  | { change: "deleted"; before: SymbolRow; after?: undefined }
  | { change: "modified" | "renamed" | "moved"; before: SymbolRow; after: SymbolRow };

export interface SymbolDiff {
  readonly changes: SymbolChange[];
  /** The files in which something outside every symbol changed, such as an import. */
  readonly changedTops: string[];
}

/** The share of their lines that a deleted and an added symbol must have in common to be one, renamed. */
const LEAST_SIMILARITY = 0.6;
/** Looking for renames compares every deleted symbol with every added one. */
const MOST_COMPARISONS = 250_000;

/** Picks some of a file's lines. */
type Part = (lines: readonly string[]) => string[];
type BareLines = (version: Version) => Promise<string[] | undefined>;

interface Placed {
  readonly symbol: SymbolRow;
  /** Its lines that are not blank and belong to none of its members: a class does not change with its methods. */
  readonly own: Part;
  readonly all: readonly string[];
}

function linesBetween(lines: readonly string[], first: number, last: number, holes: readonly SymbolRow[]): string[] {
  const kept = lines.slice(first - 1, last);
  for (const hole of holes) kept.fill("", Math.max(0, hole.start_line - first), Math.max(0, hole.end_line - first + 1));
  return kept.map((line) => line.trimEnd()).filter(Boolean);
}

interface PlacedFile {
  readonly version: Version | undefined;
  readonly lines: readonly string[];
  readonly symbols: Placed[];
  readonly top: Part;
}

function place(version: Version | undefined): PlacedFile {
  const lines = version?.text.split("\n") ?? [];
  const members = groupBy(version?.symbols ?? [], (symbol) => symbol.parent_id);
  const symbols = (version?.symbols ?? []).map((symbol): Placed => {
    const { id, line, start_line, end_line } = symbol;
    const holes = (members.get(id) ?? []).filter((member) => member.start_line > line && id.startsWith("cls_"));
    return {
      symbol,
      own: (given) => linesBetween(given, start_line, end_line, holes),
      all: linesBetween(lines, start_line, end_line, []),
    };
  });
  return { version, lines, symbols, top: (given) => linesBetween(given, 1, lines.length, members.get(null) ?? []) };
}

/** Tells whether a part of a file differs in more than layout. The files are parsed only if their text leaves that open. */
function differenceTest(
  old: PlacedFile,
  current: PlacedFile,
  bareLines: BareLines,
): (was: Part, is: Part) => Promise<boolean> {
  let bare: Promise<(string[] | undefined)[]> | undefined;
  const loosely = (lines: readonly string[]): string => lines.join("").replace(/[\s,;'"\\()|]/g, "");
  async function isAlike(was: Part, is: Part): Promise<boolean> {
    if (loosely(was(old.lines)) !== loosely(is(current.lines))) return false;
    bare ??= Promise.all(
      [old, current].map(async ({ version }) => version && bareLines(version).catch(() => undefined)),
    );
    const [before, after] = await bare;
    return before !== undefined && after !== undefined && was(before).join("") === is(after).join("");
  }
  // Symbols that shared a line may now have their own, which only the whole file shows to be the same.
  const whole: Part = (lines) => [...lines];
  let isFileAlike: Promise<boolean> | undefined;
  return async (was, is) =>
    was(old.lines).join("\n") !== is(current.lines).join("\n") &&
    !(await (isFileAlike ??= isAlike(whole, whole))) &&
    !(await isAlike(was, is));
}

/** Takes the pairs with equal keys out of the two sets. */
function pairOff(before: Set<Placed>, after: Set<Placed>, keyOf: (placed: Placed) => string): [Placed, Placed][] {
  const waiting = groupBy(after, keyOf);
  return [...before].flatMap((old): [Placed, Placed][] => {
    const current = waiting.get(keyOf(old))?.shift();
    return current && before.delete(old) && after.delete(current) ? [[old, current]] : [];
  });
}

const nameless = ({ symbol, all }: Placed): string[] => all.map((line) => line.replaceAll(symbol.name, "").trim());

function pairOffSimilar(deleted: Set<Placed>, added: Set<Placed>): [Placed, Placed][] {
  if (deleted.size * added.size > MOST_COMPARISONS) return [];
  const linesOf = new Map([...added].map((placed) => [placed, new Set(nameless(placed))]));
  return [...deleted].flatMap((old): [Placed, Placed][] => {
    const lines = [...new Set(nameless(old))];
    const similarity = (other: Placed): number => {
      const others = linesOf.get(other)!;
      return lines.filter((line) => others.has(line)).length / Math.max(lines.length, others.size);
    };
    // One line, such as a field, says too little to be recognised in another file.
    const [best] = [...added]
      .filter(({ symbol }) => symbol.kind === old.symbol.kind && (lines.length > 1 || symbol.path === old.symbol.path))
      .filter((other) => similarity(other) >= LEAST_SIMILARITY)
      .sort((a, b) => similarity(b) - similarity(a));
    return best && deleted.delete(old) && added.delete(best) ? [[old, best]] : [];
  });
}

/**
 * A symbol also changes with an export list or an access label that stands elsewhere in its file. Of a member that is
 * defined out of line, parsing its file does not tell who may use it.
 */
const differInAccess = (old: Placed, current: Placed): boolean =>
  old.symbol.is_exported !== current.symbol.is_exported && !current.symbol.is_out_of_line;

const nameKey = ({ symbol }: Placed): string => `${symbol.kind} ${symbol.qualified_name}`;

export async function diffSymbols(pairs: readonly VersionPair[], bareLines: BareLines): Promise<SymbolDiff> {
  const [deleted, added] = [new Set<Placed>(), new Set<Placed>()];
  const changes: SymbolChange[] = [];
  const changedTops: string[] = [];
  const record = (change: "modified" | "renamed" | "moved", [old, current]: [Placed, Placed]): number =>
    changes.push({ change, before: old.symbol, after: current.symbol });

  for (const pair of pairs) {
    const [old, current] = [place(pair.before), place(pair.after)];
    const differ = differenceTest(old, current, bareLines);
    if (pair.after && (await differ(old.top, current.top))) changedTops.push(pair.after.path);
    const [before, after] = [new Set(old.symbols), new Set(current.symbols)];
    // Overloads pair off by signature first, so that adding one does not seem to change the others.
    const kept = [
      ...pairOff(before, after, (placed) => nameKey(placed) + placed.symbol.signature),
      ...pairOff(before, after, nameKey),
    ];
    for (const both of kept) {
      if (differInAccess(...both) || (await differ(both[0].own, both[1].own))) record("modified", both);
      else if (pair.before?.path !== pair.after?.path && both[1].symbol.parent_id === null) record("moved", both);
    }
    before.forEach((placed) => deleted.add(placed));
    after.forEach((placed) => added.add(placed));
  }
  for (const both of pairOffSimilar(deleted, added)) {
    record(both[0].symbol.qualified_name === both[1].symbol.qualified_name ? "moved" : "renamed", both);
  }
  for (const { symbol } of deleted) changes.push({ change: "deleted", before: symbol });
  for (const { symbol } of added) changes.push({ change: "added", after: symbol });
  return { changes, changedTops };
}

export const latest = ({ before, after }: SymbolChange): SymbolRow => (after ?? before)!;
