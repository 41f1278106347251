import { hash } from "node:crypto";

export type IdPrefix = "fn" | "cls" | "var" | "mod" | "doc" | "route";

/** An id is a prefix and 64 bits of a hash of what identifies the thing. Lines play no part in it. */
export const makeId = (prefix: IdPrefix, identity: string): string =>
  `${prefix}_${hash("sha1", identity).slice(0, 16)}`;

/** The digest in `files.hash`, `symbols.hash` and `contents.hash`. */
export const contentHash = (content: string | Uint8Array): string => hash("sha1", content).slice(0, 20);
