import type { Table, View } from "../table.ts";
import { contents, fileModules, files, imports, refs, relations, symbols } from "./code.ts";
import { conventions, statedConventions } from "./conventions.ts";
import { correctionTables } from "./corrections.ts";
import { dependencies, possibleCallers } from "./dependencies.ts";
import { concepts, docLinks, docMentions, documents, sections } from "./documents.ts";
import { applicationFiles, entryPoints, protos, requests, routeMiddleware, routes, wiring } from "./frameworks.ts";
import { calls, edges, modules } from "./graph.ts";
import { fileOwners, historyTables } from "./history.ts";
import { insightViews } from "./insight.ts";
import { languages, typeLinks } from "./languages.ts";
import { textWords, unreadFiles } from "./mentions.ts";
import { chunks, fileVectors, postings, vectors } from "./search.ts";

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
  wiring,
  protos,
  routes,
  routeMiddleware,
  requests,
  applicationFiles,
  languages,
  textWords,
  unreadFiles,
  chunks,
  postings,
  vectors,
  fileVectors,
  documents,
  sections,
  concepts,
  docMentions,
  docLinks,
  statedConventions,
  ...historyTables,
];

/** A view comes after the views that it reads. */
export const VIEWS: readonly View[] = [
  modules,
  edges,
  calls,
  entryPoints,
  dependencies,
  possibleCallers,
  conventions,
  fileOwners,
  ...insightViews,
];
