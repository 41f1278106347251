/** Parse and link, for the files that need them. A full run is a refresh of an empty index. */
import type { StageResult } from "../schema/generation.ts";
import type { Table } from "../schema/table.ts";
import type { BatchResult, RunJob } from "../stages/job.ts";
import { chooseFilesToLink, linkFiles, type LinkOutcome } from "../stages/link/stage.ts";
import { findFile, updateIndex, type FactIndex } from "../storage/facts/fact-index.ts";
import { factsFolder } from "../storage/facts/fact-store.ts";
import { isPrelude, parseJob, preludesFor, type ParseOutcome } from "../stages/parse/stage.ts";
import type { Build } from "./build.ts";
import { linkEdits, listingEdits, parseEdits, type FileEdits } from "./edits.ts";
import { inheritMemberAccess, mayDefineMembersApart } from "./member-access.ts";
import { applyProfile, type Profiled } from "./profile.ts";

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

type Parsed = BatchResult<ParseOutcome> & Pick<Structure, "index">;
type Linked = BatchResult<LinkOutcome>;

const sum = <T>(list: readonly T[], valueOf: (element: T) => number): number =>
  list.reduce((total, element) => total + valueOf(element), 0);

const describeParse = ({ outcomes }: Parsed): StageResult => ({
  status: outcomes.some(({ row }) => row.status === "failed") ? "partial" : "complete",
  counts: {
    files: outcomes.length,
    lines: sum(outcomes, ({ row }) => row.lines),
    symbols: sum(outcomes, ({ symbols }) => symbols),
  },
});

const describeLink = ({ outcomes }: Linked): StageResult => ({
  status: outcomes.some(({ failure }) => failure !== undefined) ? "partial" : "complete",
  counts: { files: outcomes.length, references: sum(outcomes, ({ refs }) => refs) },
});

const isMini = ({ options }: Build): boolean => options.config.graph.profile === "mini";

const jobRunner =
  ({ pool, scratchDir, progress }: Build): RunJob =>
  (job, shared, items) =>
    pool.run(job, { shared, items, folder: scratchDir }, (done, total) => progress.advance(job.name, done, total));

async function parse(build: Build, before: FactIndex): Promise<Parsed> {
  const { project, options, survey, changed } = build;
  const isChanged = new Set(changed);
  const files = survey.files.filter(({ path }) => isChanged.has(path));
  const preludes = preludesFor(files).filter(({ path }) => findFile(before, path) === undefined);
  const shared = {
    root: project.root,
    factsFolder: factsFolder(project.stateDir),
    indexBody: options.config.search.index_body,
    keepsUnparsed: !isMini(build),
    encoding: options.config.project.encoding,
  };
  const { outcomes, rowFiles } = await jobRunner(build)(parseJob, shared, [...files, ...preludes]);
  const entries = outcomes.map(({ facts }) => facts);
  return {
    outcomes: outcomes.filter(({ row }) => !isPrelude(row.path)),
    rowFiles,
    index: updateIndex(before, changed, entries),
  };
}

async function link(build: Build, before: FactIndex, index: FactIndex): Promise<Linked> {
  const folder = factsFolder(build.project.stateDir);
  const items = await chooseFilesToLink(folder, before, index, build.changed);
  return linkFiles(jobRunner(build), { factsFolder: folder, withPublicApi: isMini(build) }, index, items);
}

async function writeAll(
  build: Build,
  begun: readonly Table[],
  edits: readonly FileEdits[],
  { outcomes }: Linked,
): Promise<Pick<Structure, "writing">> {
  const { draft, pool, progress } = build;
  const tables = [...begun, ...edits.flatMap((each) => draft.begin(each))];
  const writing = progress.measure("write", () => draft.written(tables));
  writing.catch(() => undefined);
  // The later stages need no worker, and start while these stop.
  pool.close().catch(() => undefined);
  const touched = [...build.changed, ...outcomes.map(({ path }) => path)];
  if (touched.some(mayDefineMembersApart)) await inheritMemberAccess(draft);
  return { writing };
}

async function writePublic(build: Build, edits: readonly FileEdits[]): Promise<Pick<Structure, "profiled">> {
  // The workers' memory is given back before DuckDB asks for its own.
  await build.pool.close();
  const found = {
    removed: new Map(edits.flatMap(({ removed }) => [...removed])),
    rowFiles: edits.flatMap(({ rowFiles }) => rowFiles),
  };
  const filter = (): Promise<Profiled> => applyProfile(build, found);
  return { profiled: await build.progress.measure("profile", filter, ({ result }) => result) };
}

/** `onParsed` is called once `files` and the tables of parse are on their way to disk, unless a profile filters them. */
export async function buildStructure(build: Build, before: FactIndex, onParsed: () => void): Promise<Structure> {
  const { draft, previous, progress } = build;
  const parsed = await progress.measure("parse", () => parse(build, before), describeParse);
  const ofParse = parseEdits(build, before, parsed);
  // These tables are written while the files are linked, unless the linker must first tell what is public.
  const early = isMini(build) ? [] : [await listingEdits(build, before, { parsed }), ofParse];
  const begun = early.flatMap((edits) => draft.begin(edits, { inTurn: !previous }));
  if (!isMini(build)) onParsed();
  const linked = await progress.measure("link", () => link(build, before, parsed.index), describeLink);
  const ofLink = [
    linkEdits(build, before, linked),
    await listingEdits(build, before, isMini(build) ? { parsed, linked } : { linked }),
  ];
  const isChanged = new Set(build.changed);
  return {
    ...(await (isMini(build) ? writePublic(build, [ofParse, ...ofLink]) : writeAll(build, begun, ofLink, linked))),
    index: parsed.index,
    hashes: new Map(parsed.outcomes.map(({ row }) => [row.path, row.hash])),
    retry: [
      ...(previous?.retry ?? []).filter((path) => !isChanged.has(path)),
      ...parsed.outcomes.filter(({ isTransient }) => isTransient).map(({ row }) => row.path),
      ...linked.outcomes.filter(({ failure }) => failure !== undefined).map(({ path }) => path),
    ].sort(),
    parse: describeParse(parsed),
    link: describeLink(linked),
  };
}
