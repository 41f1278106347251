import { impact } from "../change/impact.ts";
import { review } from "../change/review.ts";
import { tests } from "../change/tests.ts";
import { calls } from "../code/calls.ts";
import { content } from "../code/content.ts";
import { file } from "../code/file.ts";
import { locate } from "../code/locate.ts";
import { refs } from "../code/refs.ts";
import { routes } from "../code/routes.ts";
import { trace } from "../code/trace.ts";
import { docLinks } from "../documents/doc-links.ts";
import { overview } from "../documents/overview.ts";
import { diff } from "../history/diff.ts";
import { history } from "../history/history.ts";
import { owner } from "../history/owner.ts";
import { search } from "../search/search.ts";
import { runSql } from "../sql/run-sql.ts";
import { compareGenerations, fileVersions, listGenerations } from "./changes.ts";
import { fileLinks } from "./file-links.ts";
import { folderGraph, importsBetween } from "./folder-graph.ts";
import { folderMap } from "./folder-map.ts";
import { folderNotes, unreadSummary } from "./folder-notes.ts";
import { listFolder } from "./folders.ts";
import { kept } from "./kept.ts";
import { ruleMarks } from "./marks.ts";
import { repositoryGraph, usesBetween } from "./repository-graph.ts";
import { sqlAsCsv, sqlHelp } from "./sql-editor.ts";
import { suggest } from "./suggest.ts";

/**
 * What the web view asks, by the names from which its requests and answers get their types. Those of this folder shape
 * rows for a screen, which is of no use to a command or an agent.
 */
export const SCREEN_QUERIES = {
  ...{ calls, content, diff, docLinks, file, history, impact, locate, owner, refs, review, routes },
  ...{ runSql, search, tests, trace },
  ...{ fileLinks, fileVersions, folderGraph, folderMap, importsBetween },
  ...{ compareGenerations: kept(compareGenerations), folderNotes: kept(folderNotes), overview: kept(overview) },
  ...{ listFolder, listGenerations, sqlAsCsv, sqlHelp, suggest, unreadSummary },
  ...{ repositoryGraph, ruleMarks, usesBetween },
};
