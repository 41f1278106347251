import { changesByCommit, changesByPath } from "../change/co-change.ts";
import { documentsByPath } from "../core/content-source.ts";
import {
  callsFrom,
  callsTo,
  constructionsOf,
  callNamesOf,
  bearersOf,
  possibleCallsTo,
  relationsOf,
  standInsOf,
} from "../code/lookups.ts";
import { detachedMembers } from "../code/members.ts";
import type { Lookup } from "../core/lookup.ts";
import { pagesByPath } from "../core/source.ts";
import { citedSymbolsById, filesByPath, symbolsById, symbolsByName, symbolsByPath } from "../core/symbols.ts";
import { wordsByWord } from "../unseen/mentions.ts";
import { unreadDigests } from "../unseen/unread.ts";
import { postingsByTerm } from "../search/postings.ts";
import { chunksByPath } from "../search/chunks.ts";

/** What a server keeps in memory, the most used first. */
export const HOT_LOOKUPS = [
  symbolsByName,
  filesByPath,
  relationsOf,
  standInsOf,
  constructionsOf,
  citedSymbolsById,
  symbolsById,
  symbolsByPath,
  callsTo,
  callsFrom,
  callNamesOf,
  bearersOf,
  possibleCallsTo,
  pagesByPath,
  wordsByWord,
  unreadDigests,
  postingsByTerm,
  chunksByPath,
  documentsByPath,
  detachedMembers,
  changesByCommit,
  changesByPath,
] as Lookup<Record<string, unknown>>[];
