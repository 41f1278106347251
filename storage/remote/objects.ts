import type { Readable } from "node:stream";

export interface Listed {
  readonly key: string;
  /** Differs for an object that was deleted and written again. */
  readonly stamp: string;
}

/** What a store needs of S3 or of a folder. An object appears whole or not at all. */
export interface Objects {
  /** All that lies below a prefix, which ends in `/`. */
  list(prefix: string): Promise<Listed[]>;
  /** Undefined if there is no such object. */
  open(key: string): Promise<Readable | undefined>;
  upload(key: string, file: string, bytes: number): Promise<void>;
  /** False if the key is taken. Of several writers, one wins. */
  create(key: string, text: string): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Whether trying again could help. */
  isPassing(error: unknown): boolean;
}
