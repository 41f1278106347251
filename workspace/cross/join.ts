/**
 * Writes `cross_refs` and `repository_links`, as a function of the pinned generations alone.
 *
 * A night's time must follow what changed. So `join_notes` keeps what was read of each repository, and a key of all
 * that its uses of packages were made from: the packages that it sees, and a digest of the outline of each. An edit inside
 * a library's function changes no outline, and so none of its 200 consumers is linked again.
 */
import { hash, randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Declared } from "../../languages/common/packages.ts";
import { DEFAULT_WORKERS } from "../../pipeline/choices.ts";
import type { Writer } from "../../pipeline/lock.ts";
import { queryOnce } from "../../pipeline/stage-sql.ts";
import { cacheFolder, claimCache } from "../../project/cache-folder.ts";
import type { Project } from "../../project/root.ts";
import { messageOf } from "../../schema/errors.ts";
import type { Manifest } from "../../schema/generation.ts";
import { memoise } from "../../schema/group.ts";
import { selectTable } from "../../schema/segments.ts";
import type { Table } from "../../schema/table.ts";
import { joinNotes } from "../../schema/tables/workspace.ts";
import { crossJob, type Consumer } from "../../stages/link/mounted/job.ts";
import type { Edit } from "../../storage/draft.ts";
import { Pool } from "../../workers/pool.ts";
import type { Indexed } from "../catalogue.ts";
import { JoinEdits } from "./edits.ts";
import { cacheFileOf, keepMounts, mount, type Mount, type RunJob } from "./mounts.ts";
import { loadPackagings, readPackages, sights, type Packagings, type Sight } from "./packages.ts";
import { selectFrom, type Select } from "./pinned.ts";
import { readTraffic, requestJoiner, type Traffic } from "./requests.ts";
import { mountedFolder, providersOf, rowsOfUses } from "./uses.ts";

/** What a generation remembers of a repository. */
interface Note {
  /** By family. */
  readonly declared: Readonly<Record<string, Declared>>;
  readonly traffic: Traffic;
  /** By family, once another repository has seen its packages. */
  readonly outlines: Record<string, Mount["outlines"]>;
  /** Digests of what its rows were made from. */
  usesKey?: string;
  servedKey?: string;
  /** A digest of the rows of its requests. */
  requestsKey?: string;
  /** A repository with one is read afresh by the next run. */
  failure?: string;
}

interface Member {
  readonly repository: Indexed;
  readonly select: Select;
  readonly note: Note;
}

interface Joining {
  readonly members: ReadonlyMap<string, Member>;
  readonly packagings: Packagings;
  /** In the cache. */
  readonly folder: string;
  readonly run: RunJob;
  readonly edits: JoinEdits;
}

/** The rows of so many consumers are in memory at once. */
const MOST_CONSUMERS_AT_ONCE = 16;

const digestOf = (value: unknown): string => hash("sha1", JSON.stringify(value));

async function readNote(select: Select, packagings: Packagings): Promise<Note> {
  try {
    return { declared: await readPackages(select, packagings), traffic: await readTraffic(select), outlines: {} };
  } catch (error) {
    const traffic = { routes: [], requests: [], rpcs: [], rpcParts: [] };
    return { declared: {}, traffic, outlines: {}, failure: messageOf(error) };
  }
}

function joinRequests({ members, edits }: Joining): void {
  const traffic = new Map(Array.from(members, ([name, { note }]) => [name, note.traffic]));
  const servedKey = digestOf(Array.from(traffic, ([name, { requests, ...served }]) => [name, digestOf(served)]));
  const joiner = memoise(requestJoiner);
  for (const [name, { note }] of members) {
    if (note.servedKey === servedKey) continue;
    const joined = joiner(traffic)(name);
    if (note.requestsKey !== digestOf(joined)) edits.add("requests", name, joined);
    Object.assign(note, { servedKey, requestsKey: digestOf(joined) });
  }
}

/** Brings a repository's file of the cache up to date, once in a run. Undefined if that fails. */
function mounter({
  members,
  packagings,
  folder,
  run,
}: Joining): (name: string, family: string) => Promise<Mount | undefined> {
  const mounted = memoise(
    async ([name, family]: readonly [string, string]) => {
      const { repository, select, note } = members.get(name)!;
      const [declared, packaging] = [note.declared[family]!, packagings.get(family)!];
      const cacheFile = cacheFileOf(folder, name, family);
      const result = await mount({ repository, family, declared, packaging, cacheFile, select, run }).catch(
        (error: unknown) => void (note.failure ??= messageOf(error)),
      );
      note.failure ??= result?.failure;
      note.outlines[family] = result?.outlines ?? {};
      return result;
    },
    (key) => key.join("\0"),
  );
  return (name, family) => mounted([name, family]);
}

async function joinPackages(joining: Joining): Promise<void> {
  const { members, packagings, folder, run, edits } = joining;
  const mounted = mounter(joining);
  const sightsByFamily = Array.from(packagings, ([family, packaging]) => {
    const declared = [...members].flatMap(([name, { note }]) =>
      note.declared[family] ? [[name, note.declared[family]] as const] : [],
    );
    return [family, sights(new Map(declared), packaging)] as const;
  });
  const due: { name: string; family: string; sight: Sight }[] = [];
  for (const [name, { note }] of members) {
    const own = sightsByFamily.map(([family, sightOf]) => ({ name, family, sight: sightOf(name) }));
    const inputs: unknown[] = own.map(({ sight }) => sight.links);
    for (const { family, sight } of own)
      for (const [offer, names] of sight.seen) {
        const { outlines } = members.get(offer.repository)!.note;
        if (!outlines[family]) await mounted(offer.repository, family);
        inputs.push([offer, [...names], outlines[family]![mountedFolder(offer)]]);
      }
    if (note.usesKey === digestOf(inputs)) continue;
    note.usesKey = digestOf(inputs);
    edits.add("packages", name, { refs: [], links: own.flatMap(({ sight }) => sight.links) });
    due.push(...own.filter(({ sight }) => sight.seen.size > 0));
  }

  const runId = randomUUID();
  for (let start = 0; start < due.length; start += MOST_CONSUMERS_AT_ONCE) {
    const some = due.slice(start, start + MOST_CONSUMERS_AT_ONCE);
    const consumers: Consumer[] = [];
    for (const [place, { name, family, sight }] of some.entries()) {
      const { providers: wanted, provided } = providersOf(folder, family, sight);
      const [own, providers] = [await mounted(name, family), [] as (typeof wanted)[number][]];
      for (const provider of wanted) if (await mounted(provider.repository, family)) providers.push(provider);
      if (providers.length < wanted.length) members.get(name)!.note.usesKey = undefined;
      const cacheFile = cacheFileOf(folder, name, family);
      if (own) consumers.push({ place, family, cacheFile, bytes: own.bytes, providers, provided });
    }
    for (const { place, uses, failure } of await run(crossJob, runId, consumers)) {
      const { name, sight } = some[place]!;
      const { note, select } = members.get(name)!;
      note.failure ??= failure;
      await rowsOfUses(name, sight, uses, select).then(
        (joined) => edits.add("packages", name, joined),
        (error: unknown) => (note.failure ??= messageOf(error)),
      );
    }
  }
}

export interface Join {
  readonly edits: ReadonlyMap<Table, Edit>;
  /** For each repository whose rows may be incomplete, why. */
  readonly failures: ReadonlyMap<string, string>;
}

/** `changed` are those of `indexed` whose graph is not the one that `previous` pins. */
export async function joinRepositories(
  project: Project,
  { instance, scratchDir }: Writer,
  { indexed, changed, previous }: { indexed: readonly Indexed[]; changed: readonly Indexed[]; previous?: Manifest },
): Promise<Join> {
  const packagings = await loadPackagings();
  const stored = previous
    ? await queryOnce<{ repository: string; note: string }>(
        instance,
        selectTable(joinNotes, previous.tables[joinNotes.name]!),
      )
    : [];
  const earlier = new Map(stored.map(({ repository, note }) => [repository, note]));
  const members = new Map<string, Member>();
  for (const repository of indexed.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const select = selectFrom(instance, repository);
    const text = changed.includes(repository) ? undefined : earlier.get(repository.name);
    const kept = text === undefined ? undefined : (JSON.parse(text) as Note);
    const note = kept && !kept.failure ? kept : await readNote(select, packagings);
    members.set(repository.name, { repository, select, note });
  }

  claimCache(project);
  const folder = join(cacheFolder(project.stateDir), "mounts");
  keepMounts(folder, [...members.keys()]);
  const edits = new JoinEdits(join(scratchDir, "join"), previous);
  const pool = new Pool({ workers: DEFAULT_WORKERS });
  const run: RunJob = async (job, shared, items) =>
    (await pool.run(job, { shared, items, folder: scratchDir }, () => undefined)).outcomes;
  const joining = { members, packagings, folder, run, edits };
  joinRequests(joining);
  await joinPackages(joining).finally(() => pool.close());

  const failures = new Map<string, string>();
  for (const [name, { note }] of members) {
    if (JSON.stringify(note) !== earlier.get(name)) edits.note(name, JSON.stringify(note));
    if (note.failure) failures.set(name, note.failure);
  }
  return { edits: edits.finish([...earlier.keys()].filter((name) => !members.has(name))), failures };
}
