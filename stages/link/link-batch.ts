/** Links a batch of files, and writes their rows and what each of them read. */
import type { Table } from "../../schema/table.ts";
import { openCatalog } from "../../storage/facts/catalog.ts";
import { PackReader, PackWriter } from "../../storage/facts/packs.ts";
import { RowWriter } from "../../storage/row-files.ts";
import { blameFile, type Batch, type BatchResult, type Runner } from "../job.ts";
import { LINK_TABLES, type LinkItem, type LinkOutcome, type LinkShared } from "./job.ts";
import { createFileLinker } from "./link-file.ts";

const FIELDS = Object.keys(LINK_TABLES) as (keyof typeof LINK_TABLES)[];

interface Session {
  readonly catalogId: string;
  readonly packs: PackReader;
  readonly link: ReturnType<typeof createFileLinker>;
}

/** Outlives a batch, since the outlines that one batch loaded are mostly those that the next needs. */
let session: Session | undefined;

export function linkBatch(
  { shared, items, rowPrefix }: Batch<LinkShared, LinkItem>,
  runner: Runner,
): BatchResult<LinkOutcome> {
  const { catalog, factsFolder, withPublicApi } = shared;
  if (session?.catalogId !== catalog.id) {
    const packs = new PackReader(factsFolder);
    session = { catalogId: catalog.id, packs, link: createFileLinker(openCatalog(catalog, packs), withPublicApi) };
  }
  const { packs, link } = session;
  const rows = new RowWriter(rowPrefix);
  const writer = new PackWriter(factsFolder, runner.pack);

  function linkOne({ path }: LinkItem): LinkOutcome {
    try {
      const linked = link(path);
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
