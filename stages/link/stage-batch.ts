/** The part of the link stage that runs in a worker. */
import { isMainThread } from "node:worker_threads";
import { fileModules, imports, refs, relations } from "../../schema/tables/code.ts";
import { blameFile, type Batch, type BatchResult } from "../job.ts";
import { apiLinks } from "../../schema/tables/api-links.ts";
import { RowWriter } from "../../storage/row-files.ts";
import { createFileLinker } from "./link-file.ts";
import type { LinkItem, LinkOutcome, LinkShared } from "./stage.ts";
import { openCatalog } from "../../storage/facts/catalog.ts";
import { CacheDamaged, PackReader, PackWriter } from "../../storage/facts/packs.ts";

interface Session {
  readonly catalogId: string;
  readonly packs: PackReader;
  readonly link: ReturnType<typeof createFileLinker>;
}

/** Outlives a batch, since the outlines that one batch loaded are mostly those that the next needs. */
let session: Session | undefined;

export function linkBatch({ shared, items, rowPrefix }: Batch<LinkShared, LinkItem>): BatchResult<LinkOutcome> {
  const { catalog, factsFolder, withPublicApi } = shared;
  if (session?.catalogId !== catalog.id) {
    const packs = new PackReader(factsFolder);
    session = { catalogId: catalog.id, packs, link: createFileLinker(openCatalog(catalog, packs), withPublicApi) };
  }
  const { packs, link } = session;
  const rows = new RowWriter(rowPrefix);
  const writer = new PackWriter(factsFolder);

  function linkOne({ path }: LinkItem): LinkOutcome {
    try {
      const linked = link(path);
      if (linked.overflowed && isMainThread) throw new RangeError("This needs the deeper stack of a worker.");
      rows.addAll(fileModules, linked.modules);
      rows.addAll(imports, linked.imports);
      rows.addAll(refs, linked.refs);
      rows.addAll(relations, linked.relations);
      rows.addAll(apiLinks, linked.apiLinks);
      return { path, reads: writer.append(linked.reads), refs: linked.refs.length };
    } catch (error) {
      if (error instanceof CacheDamaged) throw error;
      return { path, failure: blameFile(error), refs: 0 };
    }
  }

  try {
    return { outcomes: items.map(linkOne), rowFiles: rows.finish() };
  } finally {
    packs.close();
    writer.close();
  }
}
