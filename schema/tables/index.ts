import type { Table, View } from "../table.ts";
import { contents, fileModules, files, imports, refs, relations, symbols } from "./code.ts";
import { correctionTables } from "./corrections.ts";
import { dependencies, possibleCallers } from "./dependencies.ts";
import { documentTables, documentViews } from "./documents.ts";
import { calls, edges, modules } from "./graph.ts";
import { historyTables, historyViews } from "./history.ts";
import { insightViews } from "./insight.ts";
import { languages, typeLinks } from "./languages.ts";
import { mentionTables } from "./mentions.ts";
import { searchTables, searchViews } from "./search.ts";

/** Every generation has all of these; those of a skipped stage are empty. */
export const TABLES: readonly Table[] = [
  files,
  symbols,
  contents,
  fileModules,
  imports,
  refs,
  relations,
  ...correctionTables,
  typeLinks,
  languages,
  ...mentionTables,
  ...searchTables,
  ...documentTables,
  ...historyTables,
];

/** A view comes after the views that it reads. */
export const VIEWS: readonly View[] = [
  modules,
  edges,
  calls,
  dependencies,
  possibleCallers,
  ...searchViews,
  ...documentViews,
  ...historyViews,
  ...insightViews,
];
