/** What the link stage asks of a batch of files, and what it gets back. */
import { apiLinks } from "../../schema/tables/api-links.ts";
import { fileModules, imports, refs, relations } from "../../schema/tables/code.ts";
import { testOnlyFiles } from "../../schema/tables/corrections.ts";
import { typeLinks } from "../../schema/tables/languages.ts";
import type { Catalog } from "../../storage/facts/catalog.ts";
import type { Slice } from "../../storage/facts/packs.ts";
import type { Job } from "../job.ts";

/** The tables in which a linked file owns rows, each under the field of `LinkedFile` that holds them. */
export const LINK_TABLES = { modules: fileModules, imports, refs, relations, typeLinks, testOnlyFiles, apiLinks };

export interface LinkShared {
  readonly catalog: Catalog;
  readonly factsFolder: string;
  readonly withPublicApi: boolean;
}

export interface LinkItem {
  readonly path: string;
  readonly factBytes: number;
}

export interface LinkOutcome {
  readonly path: string;
  readonly refs: number;
  readonly reads?: Slice;
  readonly failure?: string;
}

export const linkJob: Job<LinkShared, LinkItem, LinkOutcome> = {
  name: "link",
  load: async () => (await import("./link-batch.ts")).linkBatch,
  weigh: ({ factBytes }) => factBytes,
  lose: ({ path }, failure) => ({ path, failure, refs: 0 }),
};
