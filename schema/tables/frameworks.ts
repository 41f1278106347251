/** What frameworks make of the code: routes, the requests that reach them, and what is run from outside. */
import { defineTable, defineView, flag, integer, nullable, text, type Row } from "../table.ts";

export type RouteKind = "http" | "websocket" | "grpc";

const WIRING_KINDS = {
  route: "`router` hands `method` and `url` to the target, under a `name`",
  mount: "the routes of `inner` lie under `url` in `router`, and their names under `name`",
  share: "`inner` is another key for `router`",
  home: "the routes of `inner` lie under `url` in `router`, unless `inner` is mounted",
  unprefixed: "a route of `url` takes no prefix from a mount in `router`",
  middleware: "the target runs for the routes under `url` in `router`; with no router, for those of this place",
  request: "the source asks for `method` and `url`, or for a route's `name`; with a target, if that sends requests",
  entry: "the target is run from outside, for the reason `name`",
  loads: "the file or folder `path` is loaded for the target, and calls it `name` if it names it",
  starts: "the file is run as the application starts, and so before any test",
  emit: "the source, or else the event `inner`, sends the event `name`",
  listen: "the target receives the event `name`",
  rpc: "the target handles the rpc `name` of the service `router`, whose stubs are `inner`; with no target, the source calls it, or passes a client to the parameter `@name`",
};

/** The `name` of an rpc in `wiring`, from a language that changes its case. */
export const foldedName = (name: string): string => `~${name.replaceAll("_", "").toLowerCase()}`;

export const wiring = defineTable({
  name: "wiring",
  doc: "What each file tells a framework. Query `routes`, `requests` and `entry_points`, which are put together from it.",
  owner: "file",
  sort: ["kind", "file", "line"],
  columns: {
    file: text("The file of code that these rows come from."),
    kind: text<keyof typeof WIRING_KINDS>(
      `${Object.entries(WIRING_KINDS)
        .map(([kind, meaning]) => `\`${kind}\`: ${meaning}`)
        .join("; ")}.`,
    ),
    framework: text("The framework."),
    path: text("The file that says so, which may be a manifest."),
    line: integer("Its line."),
    col: integer("Its column."),
    source_id: text("The enclosing symbol, or else the module."),
    target_id: nullable(text("A symbol or module.")),
    protocol: nullable(text<RouteKind>("`http`, `websocket` or `grpc`.")),
    router: nullable(text("A key that all files give one router; `*` for all of the framework's.")),
    inner: nullable(text("The key of another.")),
    method: nullable(text("In upper case, or `ANY`.")),
    url: nullable(
      text("With `{name}` for a parameter, `{*name}` for all the rest, and `{}` for a part that is not known."),
    ),
    name: nullable(text("See `kind`.")),
    first_line: nullable(integer("As in `routes`.")),
    last_line: nullable(integer("As in `routes`.")),
    is_guess: flag(
      "For a router: it is one only if a router is passed there. For a request: it may go to another program. For an event: it may not be sent or received.",
    ),
  },
});

export const protos = defineTable({
  name: "protos",
  doc: "What each `.proto` file declares and imports, and the rpcs that generated code repeats. `routes` has each rpc once.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    path: text("The file."),
    line: integer("The line."),
    kind: text<"rpc" | "import">("`rpc` or `import`."),
    name: text("`/package.Service/Method`, or the path that is imported."),
    packages: text("The packages that the file's options name for its generated code, with spaces between them."),
  },
});

/** The files that implement or call the services of a `.proto`, or of those that import it. Columns: proto, path. */
export const USERS_OF_PROTOS = String.raw`
  WITH RECURSIVE reached(proto, path) AS (
    SELECT path, path FROM files WHERE language = 'protobuf'
    UNION SELECT proto, p.path FROM reached r JOIN protos p ON p.kind = 'import' AND ends_with('/' || r.path, '/' || p.name)
  ), services AS (
    SELECT DISTINCT proto, replace(lower(regexp_extract(name, '(\w+)/', 1)), '_', '') AS service
    FROM reached JOIN protos USING (path) WHERE kind = 'rpc'
  )
  SELECT DISTINCT proto, coalesce(handler.path, w.path) AS path
  FROM services JOIN wiring w ON w.kind = 'rpc' AND replace(lower(w.router), '_', '') = service
  LEFT JOIN symbols handler ON handler.id = w.target_id`;

export const routes = defineTable({
  name: "routes",
  doc: "Every route that the project serves, with its whole URL.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    id: text("Stable while the route keeps its method, URL, file and handler."),
    kind: text<RouteKind>("`http`, `websocket` or `grpc`."),
    method: text("In upper case, or `ANY`."),
    url: text("With `{name}` for each parameter, and `{}` for a part that is not known."),
    handler_id: nullable(
      text(
        "The function or class; for one without a name, the symbol or module around it. Null if it is a dependency's.",
      ),
    ),
    framework: text("The framework."),
    path: text("The file that declares the route."),
    line: integer("Its line."),
    name: nullable(text("The name by which code can ask for its URL.")),
    first_line: nullable(
      integer("For a handler without a name that is written here: the line of its first reference."),
    ),
    last_line: nullable(integer("That of its last. In `dependencies`, what lies between belongs to the route's id.")),
  },
});

export const routeMiddleware = defineTable({
  name: "route_middleware",
  doc: "The project's code that a framework runs around a route's handler.",
  owner: "path",
  sort: ["path"],
  columns: {
    path: text("The file that declares the route."),
    route_id: text("The route."),
    symbol_id: text("A function or class, or the module around one without a name."),
  },
});

export const requests = defineTable({
  name: "requests",
  doc: "Every request that code sends, once for each route that it may reach.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    kind: text<RouteKind>("`http`, `websocket` or `grpc`."),
    method: text("In upper case, or `ANY` if it is not known."),
    url: text("With `{}` for each part that is not known."),
    route_id: nullable(text("Null if no route of the project matches.")),
    source_id: text("The enclosing symbol, or else the module."),
    path: text("The file of the request."),
    line: integer("Its line."),
    col: integer("Its column."),
    is_certain: flag("False if too little of the URL is known to be sure of the route, or to rule any out."),
  },
});

export const entryPoints = defineView({
  name: "entry_points",
  doc: "What is run from outside the project's code: by a user, a framework or a tool. One row for each symbol and reason.",
  columns: {
    symbol_id: text("The symbol, or a module that is run as a whole."),
    reason: text("Why, in a few words."),
    path: text("The first file that says so."),
    line: integer("Its line."),
  },
  sql: `
    FROM (
      SELECT target_id AS symbol_id, if(kind = 'entry', name, framework || ' middleware') AS reason, path, line
      FROM wiring WHERE kind = 'entry' OR (kind = 'middleware' AND NOT is_guess AND NOT starts_with(target_id, 'mod_'))
      UNION ALL SELECT handler_id, concat_ws(' ', 'handles', method, url), path, line FROM routes WHERE handler_id IS NOT NULL
      UNION ALL SELECT id, 'starts a program', path, line FROM symbols WHERE is_entry_point
    ) QUALIFY row_number() OVER (PARTITION BY symbol_id, reason ORDER BY path, line) = 1`,
});

export const applicationFiles = defineTable({
  name: "application_files",
  doc: "The files of code that are run and not published. What they export is no API to anyone outside the project.",
  owner: "path",
  sort: ["path"],
  columns: { path: text("The file.") },
});

export type WiringRow = Row<typeof wiring>;
export type ProtoRow = Row<typeof protos>;
export type RouteRow = Row<typeof routes>;
export type RouteMiddlewareRow = Row<typeof routeMiddleware>;
export type RequestRow = Row<typeof requests>;
