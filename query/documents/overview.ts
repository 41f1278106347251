import { z } from "zod";
import { ASIDE_FOLDER } from "../../schema/folders.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { atOrBelow } from "../core/paths.ts";
import { rawSql, sql, type Sql } from "../core/sql.ts";
import { briefColumns, place, type BriefSymbol } from "../core/symbols.ts";
import { counted, namesOf } from "../core/text.ts";
import { mainFolders, type Sized } from "./folders.ts";
import { resolveScope, scopeInput } from "./scope.ts";
import { bytesFor, fitLists, maxTokens, ranked, showOmitted } from "./token-budget.ts";

const DEPTH = rawSql("len(string_split(path, '/'))");
const IS_ASIDE = rawSql(`regexp_matches(path, '${ASIDE_FOLDER.source}', 'i')`);

/** The code that a newcomer should see: neither generated nor tests, unless the scope holds nothing else. */
const shownFiles = (scope: string): Sql => sql`
  SELECT * FROM files WHERE kind = 'code' AND ${atOrBelow(scope)}
  QUALIFY (is_test OR is_generated) = min(is_test OR is_generated) OVER ()`;

/** Each use of a symbol or module from another file, tests aside. */
const USES = sql`
  SELECT DISTINCT target_id, path AS user_path
  FROM (SELECT target_id, path FROM refs UNION ALL SELECT target_id, path FROM imports)
  WHERE target_id IS NOT NULL AND path NOT IN (SELECT path FROM files WHERE is_test)`;

const centralModules = (graph: Graph, scope: string): Promise<{ name: string; path: string; used_by: number }[]> =>
  graph.rows(sql`
    WITH users AS (
      SELECT coalesce(s.module_id, u.target_id) AS id, count(DISTINCT u.user_path) AS used_by
      FROM (${USES}) u LEFT JOIN symbols s ON s.id = u.target_id JOIN files f ON f.path = u.user_path
      WHERE f.module_id <> coalesce(s.module_id, u.target_id)
      GROUP BY ALL
    )
    SELECT name, path, coalesce(used_by, 0) AS used_by
    FROM modules LEFT JOIN users USING (id)
    WHERE id IN (SELECT module_id FROM (${shownFiles(scope)}))
    ORDER BY ${IS_ASIDE}, 3 DESC, ${DEPTH}, path`);

/** A type is used wherever its members are. Mentions in documents show what users of the project meet. */
const centralSymbols = (graph: Graph, scope: string): Promise<(BriefSymbol & { used_by: number })[]> =>
  graph.rows(sql`
    WITH users AS (
      SELECT id, count(DISTINCT user_path) FILTER (user_path <> path) AS used_by
      FROM (SELECT unnest([s.id, s.parent_id]) AS id, s.path, u.user_path FROM (${USES}) u JOIN symbols s ON s.id = u.target_id)
      GROUP BY id
    ),
    mentions AS (SELECT target_id AS id, count(DISTINCT path) AS documents FROM doc_links GROUP BY ALL)
    SELECT ${briefColumns("s")}, coalesce(used_by, 0) AS used_by
    FROM symbols s SEMI JOIN (${shownFiles(scope)}) USING (path) LEFT JOIN users USING (id) LEFT JOIN mentions USING (id)
    WHERE kind NOT IN ('field', 'constructor', 'namespace') AND NOT is_declaration
      AND (used_by > 0 OR (is_exported AND parent_id IS NULL))
    -- Small helpers and constants are used everywhere and explain little, so size counts too.
    ORDER BY ${IS_ASIDE}, (coalesce(used_by, 0) + coalesce(documents, 0)) * ln(2 + end_line - start_line)
               * if(kind = 'method', 0.5, 1) * if(is_exported, 1, 0.3) DESC, path, line, id`);

const entryPoints = (graph: Graph, scope: string): Promise<{ path: string; line: number; reason: string }[]> =>
  graph.rows(sql`
    WITH shown AS (${shownFiles(scope)})
    SELECT path, line, reason FROM (
      SELECT path, line, 'main function' AS reason
      FROM symbols SEMI JOIN shown USING (path)
      WHERE is_entry_point AND NOT is_declaration
      UNION ALL
      SELECT path, 1, 'program' FROM shown WHERE role = 'program'
      UNION ALL
      (SELECT path, 1, 'root of a package' FROM shown WHERE role IN ('library', 'package', 'index')
       QUALIFY role = 'library' OR ${DEPTH} = min(${DEPTH}) OVER (PARTITION BY ${IS_ASIDE})
         -- The folders beside a program's main file are its parts.
         AND (role = 'package' OR parse_dirpath(parse_dirpath(path)) NOT IN (
           SELECT parse_dirpath(path) FROM shown WHERE role = 'program' AND contains(path, '/'))))
    )
    QUALIFY row_number() OVER (PARTITION BY path ORDER BY reason, line) = 1
    -- The kinds take turns, or a folder of scripts would hide the root of the library.
    ORDER BY ${IS_ASIDE}, rank() OVER (PARTITION BY reason ORDER BY ${IS_ASIDE}, ${DEPTH}, path), ${DEPTH}, path`);

type RouteGroup = {
  /** What all of their URLs begin with. */
  prefix: string;
  framework: string;
  routes: number;
  /** The file of their handlers. */
  path: string;
};

/** An application has hundreds of routes, so those whose handlers share a file take one row. */
async function routeGroups(graph: Graph, scope: string): Promise<RouteGroup[]> {
  const groups = await graph.rows<Omit<RouteGroup, "prefix"> & { urls: string[] }>(sql`
    SELECT framework, count(*) AS routes, path, list(DISTINCT url) AS urls
    FROM (SELECT url, framework, coalesce(s.path, r.path) AS path FROM routes r LEFT JOIN symbols s ON s.id = handler_id)
    WHERE ${atOrBelow(scope)}
    GROUP BY framework, path ORDER BY ${IS_ASIDE}, routes DESC, path, framework`);
  return groups.map(({ urls, ...group }) => {
    const [first, ...others] = urls.map((url) => url.split("/"));
    const parting = first!.findIndex((segment, at) => others.some((other) => other[at] !== segment));
    return { prefix: first!.slice(0, parting < 0 ? undefined : parting).join("/") || "/", ...group };
  });
}

/** The top README, then the documents that explain a design, then those that others link to or that name much code. */
const mainDocuments = (graph: Graph, scope: string): Promise<{ path: string; title: string; summary: string }[]> =>
  graph.rows(sql`
    SELECT path, title, summary
    FROM documents SEMI JOIN (SELECT path FROM files WHERE NOT is_test) USING (path)
    LEFT JOIN (SELECT target_path AS path, count(DISTINCT path) AS inward FROM doc_links GROUP BY target_path) USING (path)
    LEFT JOIN (SELECT path, count(*) AS outward FROM doc_links GROUP BY path) USING (path)
    WHERE ${atOrBelow(scope)} AND text_bytes > 0
    ORDER BY regexp_matches(path, '(^|/)readme(\\.\\w+)?$', 'i') AND ${DEPTH} = min(${DEPTH}) OVER () DESC,
             regexp_matches(path, '(^|/)(architecture|design|overview|agents|contributing)\\.\\w+$', 'i') DESC,
             regexp_matches(path, '(^|/)(change|history|news|release|licen)', 'i'),
             coalesce(inward, 0) + ln(1 + coalesce(outward, 0)) - ${DEPTH} DESC, path`);

const languagesOf = (graph: Graph, scope: string): Promise<{ language: string; files: number; lines: number }[]> =>
  graph.rows(sql`
    SELECT language, count(*) AS files, sum(lines) AS lines
    FROM files WHERE kind = 'code' AND ${atOrBelow(scope)}
    GROUP BY language ORDER BY 3 DESC, language`);

/** What the scope is: in its README's own words, and then by what its code shows. */
async function aboutOf(
  graph: Graph,
  scope: string,
  languages: readonly { language: string; lines: number }[],
  routes: readonly RouteGroup[],
): Promise<string | undefined> {
  const [readme] = await graph.column<string>(sql`
    SELECT summary FROM documents
    WHERE summary <> '' AND regexp_full_match(path, regexp_escape(${scope && `${scope}/`}) || '(\\.github/|docs/)?readme(\\.\\w+)?', 'i')
    ORDER BY ${DEPTH}, path`);
  const lines = languages.reduce((sum, each) => sum + each.lines, 0);
  const main = languages.filter((each) => each.lines >= lines / 10).map(({ language }) => language);
  const served = routes.filter(({ path }) => !new RegExp(ASIDE_FOLDER.source, "i").test(path));
  const count = served.reduce((sum, group) => sum + group.routes, 0);
  const serving =
    count > 0
      ? ` It serves ${counted(count, "route")} with ${namesOf(distinct(served.map(({ framework }) => framework)))}.`
      : "";
  const code =
    lines > 0 && `It has ${lines.toLocaleString("en")} lines of code, mainly ${main.join(" and ")}.${serving}`;
  return [readme, code].filter(Boolean).join("\n") || undefined;
}

export const overview = defineQuery({
  command: "overview",
  tool: "get_overview",
  description:
    "Maps the project or a folder: what it is, languages, folders, entry points, routes, the most used modules and symbols, and the main documents. Use first in unfamiliar code.",
  input: z.object({ scope: scopeInput, max_tokens: maxTokens }),
  run: async (graph, input) => {
    const scope = await resolveScope(graph, input.scope);
    const [languages, files, entries, routes, modules, symbols, documents] = await Promise.all([
      languagesOf(graph, scope),
      graph.rows<Sized>(sql`SELECT path, lines FROM (${shownFiles(scope)}) ORDER BY path`),
      entryPoints(graph, scope),
      routeGroups(graph, scope),
      centralModules(graph, scope),
      centralSymbols(graph, scope),
      mainDocuments(graph, scope),
    ]);
    return fitLists(
      {
        project: graph.manifest.project,
        ...(scope !== "" && { scope }),
        about: await aboutOf(graph, scope, languages, routes),
      },
      {
        languages: ranked(languages, 8, ({ language }) => language),
        folders: ranked(mainFolders(files), 4, ({ path }) => path),
        entry_points: ranked(entries, 1.5, ({ path }) => path),
        routes: routes.length > 0 ? ranked(routes, 2.5, ({ path }) => path) : undefined,
        modules: ranked(modules, 3, ({ name }) => name),
        symbols: ranked(symbols, 4, ({ qualified_name }) => qualified_name),
        documents: ranked(documents, 1.2, ({ path }) => path),
      },
      bytesFor(input.max_tokens),
    );
  },
  show: ({
    project,
    scope,
    about,
    languages = [],
    folders = [],
    entry_points = [],
    routes = [],
    modules = [],
    symbols = [],
    documents = [],
    omitted,
  }) => [
    [scope ?? project, about].filter(Boolean).join(": "),
    { rows: languages, empty: "No code." },
    { title: "Folders", rows: folders },
    { title: "Entry points", rows: entry_points.map((entry) => ({ at: place(entry), reason: entry.reason })) },
    { title: "Routes", rows: routes },
    { title: "Most used modules", rows: modules },
    {
      title: "Central symbols",
      rows: symbols.map(({ qualified_name, kind, used_by, ...at }) => ({
        symbol: qualified_name,
        kind,
        used_by,
        at: place(at),
      })),
    },
    { title: "Documents", rows: documents },
    showOmitted(omitted),
  ],
});
