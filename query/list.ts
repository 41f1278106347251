import { impact } from "./change/impact.ts";
import { recommendTests } from "./change/recommend-tests.ts";
import { review } from "./change/review.ts";
import { tests } from "./change/tests.ts";
import { calls } from "./code/calls.ts";
import { codemapImpact, codemapQuery } from "./code/codemap.ts";
import { content } from "./code/content.ts";
import { deps } from "./code/deps.ts";
import { fileDeps } from "./code/file-deps.ts";
import { file } from "./code/file.ts";
import { locate } from "./code/locate.ts";
import { moduleContents } from "./code/module.ts";
import { refs } from "./code/refs.ts";
import { symbolInfo } from "./context/symbol.ts";
import { routes } from "./code/routes.ts";
import { trace } from "./code/trace.ts";
import type { Tool } from "./core/define.ts";
import { context } from "./context/context.ts";
import { conventions } from "./documents/conventions.ts";
import { docLinks } from "./documents/doc-links.ts";
import { docs } from "./documents/docs.ts";
import { overview } from "./documents/overview.ts";
import { capabilitiesOf } from "./graph/capabilities.ts";
import { refreshGraph } from "./graph/refresh.ts";
import { diff } from "./history/diff.ts";
import { history } from "./history/history.ts";
import { owner } from "./history/owner.ts";
import { check } from "./rules/check.ts";
import { search } from "./search/search.ts";
import { runSql } from "./sql/run-sql.ts";
import { pullWiki } from "./wiki/pull-wiki.ts";

/** The one list from which the commands, the MCP tools and the reference are made. */
export const TOOLS: readonly Tool[] = [
  search,
  locate,
  symbolInfo,
  content,
  calls,
  trace,
  refs,
  routes,
  file,
  moduleContents,
  deps,
  fileDeps,
  codemapQuery,
  codemapImpact,
  overview,
  context,
  docs,
  docLinks,
  conventions,
  history,
  owner,
  diff,
  tests,
  recommendTests,
  impact,
  review,
  check,
  runSql,
  capabilitiesOf(() => TOOLS),
  refreshGraph,
  pullWiki,
];
