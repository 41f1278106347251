/** Under the mini profile, what parse and link found is filtered before any of it reaches a segment. */
import { join } from "node:path";
import { withWritableDatabase } from "../project/writable-database.ts";
import type { StageResult } from "../schema/generation.ts";
import { factsFolder } from "../storage/facts/fact-store.ts";
import { filterEdits } from "../stages/profile/filter.ts";
import { tally } from "../stages/profile/tally.ts";
import { attachUnfiltered, updateUnfiltered, type Query } from "../stages/profile/unfiltered.ts";
import type { Edits } from "../storage/draft.ts";
import { RowWriter } from "../storage/row-files.ts";
import type { Build } from "./build.ts";
import { queryRows } from "./stage-sql.ts";

export interface Profiled {
  readonly result: StageResult;
  /** The files whose rows have changed, which are more than those that were edited. */
  readonly changed: readonly string[];
}

const NOTHING_PUBLIC = "No public symbol was found; `--explain-profile` says what counts as one.";

export const applyProfile = (build: Build, found: Edits): Promise<Profiled> =>
  withWritableDatabase(join(factsFolder(build.project.stateDir), "unfiltered.duckdb"), (file) =>
    filter(build, found, file),
  );

async function filter(build: Build, found: Edits, unfilteredFile: string): Promise<Profiled> {
  const { options, previous, draft, progress } = build;
  const settings = options.config.graph.public_api;
  const connection = await draft.connect();
  const query: Query = (sql, parameters) => queryRows(connection, sql, parameters);
  try {
    await attachUnfiltered(query, unfilteredFile, previous?.stages.profile?.metadata?.stamp);
    const stamp = await updateUnfiltered(query, found);
    const { edits, changed } = await filterEdits(
      query,
      found,
      settings,
      new RowWriter(join(build.scratchDir, "profile")),
    );
    await draft.apply(edits);
    const languages = await tally(query);
    const symbols = languages.reduce((sum, { symbols_kept }) => sum + symbols_kept, 0);
    if (symbols === 0) progress.note(NOTHING_PUBLIC);
    return {
      result: { status: "complete", counts: { symbols }, metadata: { stamp, settings, languages } },
      changed: [...new Set([...build.changed, ...changed])],
    };
  } finally {
    await query("ROLLBACK").catch(() => undefined);
    await query("DETACH DATABASE IF EXISTS unfiltered").finally(() => connection.closeSync());
  }
}
