/** Takes a batch of files through a round of inference; or links them, and writes their rows and what each of them read. */
import type { SlotTypes } from "../../languages/evaluator/source.ts";
import type { Table } from "../../schema/table.ts";
import { openCatalog } from "../../storage/facts/catalog.ts";
import { PackReader, PackWriter } from "../../storage/facts/packs.ts";
import { RowWriter } from "../../storage/row-files.ts";
import { blameFile, type Batch, type BatchResult, type Runner } from "../job.ts";
import { LINK_TABLES, flowsJob, type LinkItem, type LinkOutcome, type LinkShared } from "./job.ts";
import { createFileLinker, type FileLinker } from "./link-file.ts";
import type { Answer } from "./rounds.ts";
import { SlotTable } from "./slot-table.ts";

const FIELDS = Object.keys(LINK_TABLES) as (keyof typeof LINK_TABLES)[];

interface Session {
  readonly catalogId: string;
  readonly packs: PackReader;
  readonly linker: FileLinker;
  slots?: { readonly id: number; readonly types: SlotTypes };
}

/** Outlives a batch and a round, since the outlines that one batch loaded are mostly those that the next needs. */
let session: Session | undefined;

function sessionFor({ catalog, factsFolder, withPublicApi, slots, round, slotsId }: LinkShared): Required<Session> {
  if (session?.catalogId !== catalog.id) {
    const packs = new PackReader(factsFolder);
    session = { catalogId: catalog.id, packs, linker: createFileLinker(openCatalog(catalog, packs), withPublicApi) };
  }
  if (session.slots?.id !== slotsId) session.slots = { id: slotsId, types: new SlotTable(slots).typesIn(round) };
  return { ...session, slots: session.slots };
}

export function flowsBatch({ shared, items }: Batch<LinkShared, LinkItem>, runner: Runner): BatchResult<Answer> {
  const { packs, linker, slots } = sessionFor(shared);
  function ask(item: LinkItem): Answer {
    try {
      const { flows, reads, overflowed } = linker.flows(item.path, slots.types);
      if (overflowed) runner.outOfStack();
      return { path: item.path, flows: JSON.stringify(flows), reads };
    } catch (error) {
      return flowsJob.lose(item, blameFile(error, runner), shared);
    }
  }

  try {
    return { outcomes: items.map(ask), rowFiles: [] };
  } finally {
    packs.close();
  }
}

export function linkBatch(
  { shared, items, rowPrefix }: Batch<LinkShared, LinkItem>,
  runner: Runner,
): BatchResult<LinkOutcome> {
  const { packs, linker, slots } = sessionFor(shared);
  const rows = new RowWriter(rowPrefix);
  const writer = new PackWriter(shared.factsFolder, runner.pack);

  function linkOne({ path }: LinkItem): LinkOutcome {
    try {
      const linked = linker.link(path, slots.types);
      if (linked.overflowed) runner.outOfStack();
      for (const field of FIELDS) rows.addAll<Table>(LINK_TABLES[field], linked[field]);
      return { path, reads: writer.append(linked.reads), refs: linked.refs.length };
    } catch (error) {
      return { path, failure: blameFile(error, runner), refs: 0 };
    }
  }

  try {
    return { outcomes: items.map(linkOne), rowFiles: rows.finish() };
  } finally {
    packs.close();
    writer.close();
  }
}
