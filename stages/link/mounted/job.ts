/**
 * Linking one repository's files to another's.
 *
 * There is no second resolver. Each repository is parsed as if it lay in a folder of its own, its mount, and a consumer
 * is linked with the packages that it sees beside it, as in a monorepo. Ids follow from paths, so a mounted file also
 * keeps what each of its ids is in the repository's own graph.
 */
import type { Facts } from "../../../languages/extract.ts";
import type { SymbolRow } from "../../../schema/tables/code.ts";
import type { CrossRefRow } from "../../../schema/tables/workspace.ts";
import type { Job } from "../../job.ts";

export type KnownSymbol = Pick<SymbolRow, "id" | "line" | "kind" | "hash" | "qualified_name">;

export interface Unparsed {
  /** With its mount. */
  readonly path: string;
  readonly language: string;
  readonly text: string;
  readonly module_id: string;
  readonly symbols: readonly KnownSymbol[];
}

export interface MountedFile {
  /** Of its text. */
  readonly hash: string;
  readonly facts: Facts;
  /** For its module and each symbol, the id in the repository's own graph. */
  readonly ids: ReadonlyMap<string, string>;
}

export type Parsed = { readonly path: string } & (Omit<MountedFile, "hash"> | { readonly failure: string });

/** What a file of the cache holds: one family's files of one repository, by their mounted paths. */
export interface Mounted {
  /** Changes with whatever else than its text a file's facts and ids follow from. */
  readonly stamp: string;
  readonly code: ReadonlyMap<string, MountedFile>;
  readonly manifests: ReadonlyMap<string, string>;
  /** For the folder of each package, the files that its users get. */
  readonly shipped: ReadonlyMap<string, readonly string[]>;
}

export interface Provider {
  readonly repository: string;
  readonly cacheFile: string;
  /** Of the packages that are seen, mounted. */
  readonly folders: readonly string[];
}

/** One family's files of one repository, and what they see. */
export interface Consumer {
  /** By this its outcome is known. */
  readonly place: number;
  readonly family: string;
  readonly cacheFile: string;
  readonly bytes: number;
  readonly providers: readonly Provider[];
  /** The folders that each name of a package may mean. */
  readonly provided: ReadonlyMap<string, readonly string[]>;
}

/** Its `path` is still mounted. */
export interface Use extends Omit<CrossRefRow, "repository" | "route_id"> {
  /** That of the target's package. */
  readonly folder: string;
  /** Whether the same reference also has a target in the consumer. */
  readonly isShared: boolean;
}

export interface Linked {
  readonly place: number;
  readonly uses: readonly Use[];
  /** The first, if any file could not be linked. */
  readonly failure?: string;
}

export const mountJob: Job<null, Unparsed, Parsed> = {
  name: "mount",
  load: async () => (await import("./batch.ts")).mountBatch,
  weigh: ({ text }) => text.length,
  lose: ({ path }, failure) => ({ path, failure }),
};

/** What is shared is an id that differs whenever a file of the cache may have changed. */
export const crossJob: Job<string, Consumer, Linked> = {
  name: "cross",
  load: async () => (await import("./batch.ts")).crossBatch,
  weigh: ({ bytes }) => bytes,
  lose: ({ place }, failure) => ({ place, uses: [], failure }),
};
