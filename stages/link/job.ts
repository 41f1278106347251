/** What the link stage asks of a batch of files, and what it gets back. */
import { apiLinks } from "../../schema/tables/api-links.ts";
import { fileModules, imports, refs, relations } from "../../schema/tables/code.ts";
import { testOnlyFiles } from "../../schema/tables/corrections.ts";
import { applicationFiles, wiring } from "../../schema/tables/frameworks.ts";
import { typeLinks } from "../../schema/tables/languages.ts";
import type { Catalog } from "../../storage/facts/catalog.ts";
import type { Slice } from "../../storage/facts/packs.ts";
import type { Job } from "../job.ts";
import type { Answer } from "./rounds.ts";
import { NO_FLOWS } from "./rounds.ts";

/** The tables in which a linked file owns rows, each under the field of `LinkedFile` that holds them. */
export const LINK_TABLES = {
  modules: fileModules,
  imports,
  refs,
  relations,
  typeLinks,
  testOnlyFiles,
  wiring,
  applicationFiles,
  apiLinks,
};

export interface LinkShared {
  readonly catalog: Catalog;
  readonly factsFolder: string;
  readonly withPublicApi: boolean;
  /** The types from use, as `slot-table.ts` packs them, and the round whose types count. */
  readonly slots: Uint8Array;
  readonly round: number;
  /** Differs whenever `slots` or `round` does. */
  readonly slotsId: number;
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

/** A file that fails has no flows. Its linking fails too, which is reported. */
export const flowsJob: Job<LinkShared, LinkItem, Answer> = {
  name: "flows",
  load: async () => (await import("./link-batch.ts")).flowsBatch,
  weigh: ({ factBytes }) => factBytes,
  lose: ({ path }) => ({ path, flows: NO_FLOWS, reads: new Uint32Array() }),
};

export const linkJob: Job<LinkShared, LinkItem, LinkOutcome> = {
  name: "link",
  load: async () => (await import("./link-batch.ts")).linkBatch,
  weigh: ({ factBytes }) => factBytes,
  lose: ({ path }, failure) => ({ path, failure, refs: 0 }),
};
