// What the frameworks make of a snippet, spelled so that a test can compare it with a list of strings.
import { composeRoutes } from "../../stages/frameworks/compose.ts";
import { RouteMatcher } from "../../stages/frameworks/match.ts";
import { throughWrappers } from "../../stages/frameworks/wrappers.ts";
import { openProject } from "./ask.ts";
import { filesOf, link } from "./link.ts";
import { ask, newProject, run } from "./pipeline.ts";

/**
 * In memory, and so without the requests whose wrappers only `refs` can tell. Each list is sorted:
 *
 * - `routes`: `GET /users/{id} -> show [auth, log]`, with the middleware in brackets;
 * - `requests`: `test_show -> GET /users/{id}`, with `~>` if that is not certain, and `(url)` for one without a route;
 * - `entries`: `migrate: a migration`;
 * - `events`: `save -> saved` and `saved -> notify`.
 */
export async function wired(snippet) {
  const { symbols, modules, wiring } = await link(snippet);
  const names = new Map([
    ...modules.map(({ id, path }) => [id, path]),
    ...symbols.map((s) => [s.id, s.qualified_name]),
  ]);
  const ofKind = (kind) => wiring.filter((row) => row.kind === kind);
  const routes = composeRoutes(wiring);
  const titles = new Map(routes.map(({ row }) => [row.id, `${row.method} ${row.url}`]));
  const matcher = new RouteMatcher(routes);
  const around = (ids) =>
    ids.length > 0
      ? ` [${ids
          .map((id) => names.get(id))
          .sort()
          .join(", ")}]`
      : "";
  return {
    routes: routes
      .map(
        ({ row, middleware }) => `${titles.get(row.id)} -> ${names.get(row.handler_id) ?? "none"}${around(middleware)}`,
      )
      .sort(),
    requests: throughWrappers(ofKind("request"), new Set())
      .flatMap((row) => matcher.rowsOf(row))
      .map(
        (row) =>
          `${names.get(row.source_id)} ${row.is_certain ? "->" : "~>"} ${titles.get(row.route_id) ?? `(${row.url})`}`,
      )
      .sort(),
    entries: ofKind("entry")
      .map((row) => `${names.get(row.target_id)}: ${row.name}`)
      .sort(),
    events: [
      ...ofKind("emit").map((row) => `${names.get(row.source_id)} -> ${row.name}`),
      ...ofKind("listen").map((row) => `${row.name} -> ${names.get(row.target_id)}`),
    ].sort(),
  };
}

/** Through the whole pipeline, which takes a second. `ask` takes a query's name and input, and `sql` gives rows. */
export async function indexed(snippet) {
  const project = newProject(filesOf(snippet));
  await run(project);
  return { ...(await openProject(project.root)), project, sql: (query) => ask(project, query) };
}
