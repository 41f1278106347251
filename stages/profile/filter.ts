/** Writes what the mini profile keeps. A table that is not named here or in tables.ts gets no rows. */
import type { StageResult } from "../../schema/generation.ts";
import { groupBy } from "../../schema/group.ts";
import { symbols, type SymbolRow } from "../../schema/tables/code.ts";
import { chunks, postings } from "../../schema/tables/search.ts";
import { addTerms } from "../parse/terms/index-file.ts";
import type { StageContext } from "../stage.ts";
import { chooseSymbols } from "./symbols.ts";
import { PASSING, markKept, wholeTables } from "./tables.ts";
import { tally } from "./tally.ts";
import { indexSignatures } from "./terms.ts";
import { withUnfiltered } from "./unfiltered.ts";

const NOTHING_PUBLIC = "No public symbol was found; `--explain-profile` says what counts as one.";

const byPath = (rows: readonly SymbolRow[]): Map<string, SymbolRow[]> => groupBy(rows, ({ path }) => path);

const asText = (rows: readonly SymbolRow[] = []): string => JSON.stringify(rows, Object.keys(symbols.columns));

/** Writes the symbols and search terms of the files that were edited, and of others whose public symbols differ. */
async function writeSymbols(context: StageContext, kept: readonly SymbolRow[]): Promise<void> {
  const { query, rows, changed: edited = [] } = context;
  const [before, after] = [byPath(await query<SymbolRow>("FROM symbols ORDER BY path, line, id")), byPath(kept)];
  const paths = new Set([...before.keys(), ...after.keys()]);
  const changed = new Set([
    ...edited,
    ...[...paths].filter((path) => asText(before.get(path)) !== asText(after.get(path))),
  ]);
  for (const table of [symbols, chunks, postings]) context.remove(table, [...changed]);
  for (const [path, own] of after) {
    if (!changed.has(path)) continue;
    rows.addAll(symbols, own);
    addTerms(rows, indexSignatures(path, own));
  }
}

export const filter = (context: StageContext): Promise<StageResult> =>
  withUnfiltered(context, async (stamp) => {
    const settings = context.config.graph.public_api;
    const choice = await chooseSymbols(context.query, settings);
    await markKept(context.query, choice, settings);
    for (const [table, select] of wholeTables(settings)) {
      context.remove(table, "all");
      await context.insert(table, select);
    }
    for (const [table, condition] of PASSING) {
      const { removed, added } = context.unfiltered(table);
      context.remove(table, removed);
      for (const { sql } of added) await context.insert(table, `FROM (${sql}) WHERE ${condition}`);
    }
    await writeSymbols(context, choice.symbols);

    const languages = await tally(context.query);
    const kept = languages.reduce((sum, { symbols_kept }) => sum + symbols_kept, 0);
    if (kept === 0) context.warn(NOTHING_PUBLIC);
    return { status: "complete", counts: { symbols: kept }, metadata: { stamp, settings, languages } };
  });
