/** Parse and link, for the files that need them. A full run is a refresh of an empty index. */
import { join } from "node:path";
import type { StageResult } from "../schema/generation.ts";
import type { Table } from "../schema/table.ts";
import { files as filesTable, type FileRow } from "../schema/tables/code.ts";
import type { BatchResult, RunJob } from "../stages/job.ts";
import { LINK_TABLES, chooseFilesToLink, linkFiles, type LinkOutcome } from "../stages/link/stage.ts";
import { findFile, kindOf, updateIndex, type FactIndex } from "../stages/link/state/fact-index.ts";
import { factsFolder } from "../stages/link/state/fact-store.ts";
import { PARSE_TABLES, isPrelude, parseJob, preludesFor, type ParseOutcome } from "../stages/parse/stage.ts";
import type { Draft } from "../stages/publish/draft.ts";
import { RowWriter } from "../stages/publish/row-files.ts";
import type { Build } from "./build.ts";
import { inheritMemberAccess, mayDefineMembersApart } from "./member-access.ts";
import { applyProfile, type Profiled } from "./profile.ts";
import { queryOnce } from "./stage-sql.ts";

export interface Structure {
  readonly index: FactIndex;
  /** Of the files that were parsed, as they were when they were read. */
  readonly hashes: ReadonlyMap<string, string | null>;
  readonly retry: string[];
  readonly parse: StageResult;
  readonly link: StageResult;
  readonly profiled?: Profiled;
  /** The tables may still be on their way to disk, so that a stage which needs only some of them can start. */
  readonly writing?: Promise<void>;
}

const sum = <T>(list: readonly T[], valueOf: (element: T) => number): number =>
  list.reduce((total, element) => total + valueOf(element), 0);

/** Which owners lose their earlier rows, table by table. */
function removals(paths: readonly string[], tablesOf: (path: string) => readonly Table[]): Map<Table, string[]> {
  const removed = new Map<Table, string[]>();
  for (const path of paths) {
    for (const table of tablesOf(path)) (removed.get(table) ?? removed.set(table, []).get(table)!).push(path);
  }
  return removed;
}

/** The rows of `files` for what was parsed, and for what could not be linked. */
async function fileRows(
  draft: Draft,
  parsed: readonly ParseOutcome[],
  linked: readonly LinkOutcome[],
): Promise<FileRow[]> {
  const rows = new Map(parsed.filter(({ facts }) => facts.kind !== "settings").map(({ row }) => [row.path, row]));
  for (const { path, failure } of linked) {
    if (failure === undefined) continue;
    const row =
      rows.get(path) ??
      (await queryOnce<FileRow>(draft, [filesTable], "SELECT * FROM files WHERE path = $1", [path]))[0];
    if (!row) throw new Error(`${path} could not be linked, and the published generation has no row for it`);
    rows.set(path, { ...row, status: "failed", detail: `could not be linked: ${failure}` });
  }
  return [...rows.values()];
}

const describeParse = ({ outcomes }: BatchResult<ParseOutcome>): StageResult => ({
  status: outcomes.some(({ row }) => row.status === "failed") ? "partial" : "complete",
  counts: {
    files: outcomes.length,
    lines: sum(outcomes, ({ row }) => row.lines),
    symbols: sum(outcomes, ({ symbols }) => symbols),
  },
});

const describeLink = ({ outcomes }: BatchResult<LinkOutcome>): StageResult => ({
  status: outcomes.some(({ failure }) => failure !== undefined) ? "partial" : "complete",
  counts: { files: outcomes.length, references: sum(outcomes, ({ refs }) => refs) },
});

export async function buildStructure(build: Build, before: FactIndex): Promise<Structure> {
  const { project, options, survey, changed, pool, draft, progress } = build;
  const folder = factsFolder(project.stateDir);
  const runJob: RunJob = (job, shared, items) =>
    pool.run(job, { shared, items, folder: build.scratchDir }, (done, total) =>
      progress.advance(job.name, done, total),
    );
  const isChanged = new Set(changed);
  const toParse = survey.files.filter(({ path }) => isChanged.has(path));
  const wasIndexed = (path: string): boolean => findFile(before, path) !== undefined;

  const parse = async (): Promise<BatchResult<ParseOutcome> & { index: FactIndex }> => {
    const shared = { root: project.root, factsFolder: folder, indexBody: options.config.search.index_body };
    const { outcomes, rowFiles } = await runJob(parseJob, shared, [
      ...toParse,
      ...preludesFor(toParse).filter(({ path }) => !wasIndexed(path)),
    ]);
    const index = updateIndex(
      before,
      changed,
      outcomes.map(({ facts }) => facts),
    );
    return { outcomes: outcomes.filter(({ row }) => !isPrelude(row.path)), rowFiles, index };
  };
  const parsed = await progress.measure("parse", parse, describeParse);
  const { index } = parsed;

  const earlier = changed.filter(wasIndexed);
  const ofParse = {
    removed: removals(earlier, (path) => PARSE_TABLES[kindOf(before, path)!]),
    rowFiles: parsed.rowFiles,
    isInPathOrder: true,
  };
  const isMini = options.config.graph.profile === "mini";
  // These tables are written while the files are linked, unless the linker must first tell what is public.
  if (!isMini) draft.begin(ofParse);

  const link = async (): Promise<BatchResult<LinkOutcome>> =>
    linkFiles(
      runJob,
      { factsFolder: folder, withPublicApi: isMini },
      index,
      await chooseFilesToLink(folder, before, index, changed),
    );
  const linked = await progress.measure("link", link, describeLink);

  const described = await fileRows(draft, parsed.outcomes, linked.outcomes);
  const rows = new RowWriter(join(build.scratchDir, "structure"));
  rows.addAll(filesTable, described);
  const relinked = [...new Set([...earlier, ...linked.outcomes.map(({ path }) => path)])];
  const redescribed = [...earlier, ...described.map(({ path }) => path)];
  const ofLink = {
    removed: new Map([
      ...removals(relinked, (path) => (kindOf(before, path) === "code" ? LINK_TABLES : [])),
      ...removals(redescribed, (path) => (wasIndexed(path) ? [filesTable] : [])),
    ]),
    rowFiles: [...linked.rowFiles, ...rows.finish()],
    isInPathOrder: true,
  };

  async function write(): Promise<Pick<Structure, "profiled" | "writing">> {
    if (isMini) {
      await pool.close();
      const found = {
        removed: new Map([...ofParse.removed, ...ofLink.removed]),
        rowFiles: [...ofParse.rowFiles, ...ofLink.rowFiles],
      };
      const profiled = await progress.measure(
        "profile",
        () => applyProfile(build, found),
        ({ result }) => result,
      );
      return { profiled };
    }
    draft.begin(ofLink);
    const writing = progress.measure("write", () => draft.written());
    writing.catch(() => undefined);
    await pool.close();
    if (linked.outcomes.some(({ path }) => mayDefineMembersApart(path))) await inheritMemberAccess(draft);
    return { writing };
  }

  return {
    index,
    hashes: new Map(parsed.outcomes.map(({ row }) => [row.path, row.hash])),
    retry: [
      ...(build.previous?.retry ?? []).filter((path) => !isChanged.has(path)),
      ...parsed.outcomes.filter(({ isTransient }) => isTransient).map(({ row }) => row.path),
      ...linked.outcomes.filter(({ failure }) => failure !== undefined).map(({ path }) => path),
    ].sort(),
    parse: describeParse(parsed),
    link: describeLink(linked),
    ...(await write()),
  };
}
