/** What the outcomes of parse and link do to the tables. */
import { join } from "node:path";
import type { Table } from "../schema/table.ts";
import { files, type FileRow } from "../schema/tables/code.ts";
import type { BatchResult } from "../stages/job.ts";
import { LINK_TABLES, type LinkOutcome } from "../stages/link/stage.ts";
import { kindOf, type FactIndex, type StoredFacts } from "../storage/facts/fact-index.ts";
import { PARSE_TABLES, type ParseOutcome } from "../stages/parse/stage.ts";
import type { Draft, Edits } from "../storage/draft.ts";
import { RowWriter } from "../storage/row-files.ts";
import type { Build } from "./build.ts";
import { queryOnce } from "./stage-sql.ts";

export type FileEdits = Required<Omit<Edits, "selects">>;

/** Which of the files lose their earlier rows, table by table. */
function removals(
  before: FactIndex,
  paths: readonly string[],
  tablesOf: (kind: StoredFacts["kind"]) => readonly Table[],
): Map<Table, string[]> {
  const removed = new Map<Table, string[]>();
  for (const path of new Set(paths)) {
    const kind = kindOf(before, path);
    for (const table of kind ? tablesOf(kind) : [])
      (removed.get(table) ?? removed.set(table, []).get(table)!).push(path);
  }
  return removed;
}

/** The rows of `files` for what was parsed, and for what could not be linked. */
async function fileRows(
  draft: Draft,
  parsed: readonly ParseOutcome[],
  linked: readonly LinkOutcome[],
): Promise<FileRow[]> {
  const rows = new Map(parsed.filter(({ isUnlisted }) => !isUnlisted).map(({ row }) => [row.path, row]));
  for (const { path, failure } of linked) {
    if (failure === undefined) continue;
    const row =
      rows.get(path) ?? (await queryOnce<FileRow>(draft, [files], "SELECT * FROM files WHERE path = $1", [path]))[0];
    if (!row) throw new Error(`${path} could not be linked, and the published generation has no row for it`);
    rows.set(path, { ...row, status: "failed", detail: `could not be linked: ${failure}` });
  }
  return [...rows.values()];
}

export const parseEdits = ({ changed }: Build, before: FactIndex, parsed: BatchResult<ParseOutcome>): FileEdits => ({
  removed: removals(before, changed, (kind) => PARSE_TABLES[kind]),
  rowFiles: parsed.rowFiles,
  isInPathOrder: true,
});

export function linkEdits({ changed }: Build, before: FactIndex, linked: BatchResult<LinkOutcome>): FileEdits {
  const paths = [...changed, ...linked.outcomes.map(({ path }) => path)];
  const removed = removals(before, paths, (kind) => (kind === "code" ? LINK_TABLES : []));
  return { removed, rowFiles: linked.rowFiles, isInPathOrder: true };
}

/** The edits of `files`, in which a file may fail in either stage. Given only `linked`, they correct earlier ones. */
export async function listingEdits(
  { changed, draft, scratchDir }: Build,
  before: FactIndex,
  { parsed, linked }: { parsed?: BatchResult<ParseOutcome>; linked?: BatchResult<LinkOutcome> },
): Promise<FileEdits> {
  const described = await fileRows(draft, parsed?.outcomes ?? [], linked?.outcomes ?? []);
  const rows = new RowWriter(join(scratchDir, parsed ? "listed" : "corrected"));
  rows.addAll(files, described);
  const paths = described.map(({ path }) => path);
  const corrected = new Map<Table, string[]>(paths.length > 0 ? [[files, paths]] : []);
  const removed = parsed ? removals(before, [...changed, ...paths], () => [files]) : corrected;
  return { removed, rowFiles: rows.finish(), isInPathOrder: true };
}
