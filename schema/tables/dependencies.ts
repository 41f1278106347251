/**
 * What may run what. A call is only one way: a test also runs its fixtures, a call of a base method runs an override,
 * and a library runs the methods of a class that it is handed. Answers agree only if they share these rules, so each
 * rule stands here once, as a kind of *link*, and a query chooses the links that it follows by their names.
 *
 * A row is one step. `Cart.checkout` calls `Store.save`, and `Store.save` dispatches to `DiskStore.save`: that is two
 * rows, and none joins the ends, since a hundred calls of a method with a hundred overrides would make ten thousand.
 * For the same reason an unresolved call leads to its name, and the name to each symbol that bears it.
 */
import { defineView, flag, integer, nullable, text, type Row } from "../table.ts";
import type { RefKind } from "../vocabulary.ts";
import { IMPLICIT_LOADS, SELF_CALLED_MEMBERS } from "./implicit.ts";

const MEANINGS = {
  call: "calls it, or uses it as a property",
  callback: "passes it to a call",
  value: "uses it as a value",
  type: "names it as a type",
  namesake: "is its name",
  dispatch: "is a method that it overrides",
  declaration: "is its prototype or foreign declaration",
  definition: "defines this prototype",
  subtype: "is derived from it",
  constructor: "has it as a constructor",
  inherited: "has no constructor, and inherits this one",
  class: "is its constructor",
  implicit: "has it as a member that the language or a library calls",
  closure: "holds its definition in its body",
  setup: "is a test or a suite that runs with it, or a route that it declares",
  import: "loads it, or hands it to a router",
  request: "sends a request that it handles",
  middleware: "sends a request that passes through it",
  event: "sends this event, or is an event that it receives",
};
export type Link = keyof typeof MEANINGS;
export const LINKS = Object.keys(MEANINGS) as Link[];

const quoted = (links: readonly Link[]): string => links.map((link) => `'${link}'`).join(", ");

/** Some of the view's rows: a SELECT of all its columns, and the links that it may yield. */
interface Rule {
  readonly links: readonly Link[];
  readonly sql: string;
}

const DEPENDENT = "if(starts_with(source_id, 'mod_'), path, source_id) AS dependent";
const SITE =
  "dispatches, path, line, col, kind, source_id, resolution = 'inferred' AS is_inferred, NULL::VARCHAR AS route";

/**
 * The references that may mean any symbol of their name, in their family of languages: those that could not be bound, and
 * inferred calls. Inference knows some of the types that reach a call, and cannot rule out others.
 */
export const UNRESOLVED = `
  SELECT ${DEPENDENT}, family || ' ' || name AS dependency, if(kind = 'import', 'import', 'call') AS link,
         false AS is_certain, ${SITE}
  FROM (
    SELECT * EXCLUDE (target_id) FROM refs WHERE resolution = 'unresolved'
    UNION ALL SELECT DISTINCT * EXCLUDE (target_id) FROM refs WHERE resolution = 'inferred' AND kind = 'call'
  ) JOIN (SELECT path, family FROM files) USING (path)`;

/**
 * The code that declares a route does not run its handler. So what a handler without a name refers to belongs to its route,
 * and naming a handler or a middleware there is no more than loading it. A test's own routes are left as they are.
 */
const RESOLVED = `
  SELECT ${DEPENDENT}, target_id AS dependency,
         CASE WHEN ends_with(kind, 'call') OR (kind = 'value' AND target_id IN (SELECT id FROM symbols WHERE is_accessor))
              THEN 'call' WHEN is_registered THEN 'import' ELSE kind END AS link,
         kind <> 'type' AS is_certain, ${SITE}
  FROM (
    SELECT r.* REPLACE (coalesce(h.id, r.source_id) AS source_id), w.path IS NOT NULL AS is_registered
    FROM refs r
    LEFT JOIN (FROM routes WHERE first_line IS NOT NULL) h
      ON h.path = r.path AND h.handler_id = r.source_id AND r.line BETWEEN h.first_line AND h.last_line
    LEFT JOIN (
      SELECT DISTINCT path, source_id, target_id FROM wiring
      WHERE kind IN ('route', 'middleware') AND NOT is_guess AND path NOT IN (SELECT path FROM files WHERE is_test)
    ) w ON w.path = r.path AND w.source_id = r.source_id AND w.target_id = r.target_id
  )
  WHERE target_id IS NOT NULL AND kind <> 'import'`;

/** The references by which a file exports what it declares elsewhere. Whoever loads it may take that by a computed name. */
export const EXPORTS = `
  SELECT r.path, target_id FROM refs r JOIN symbols s ON s.id = r.target_id AND s.path = r.path
  WHERE r.kind = 'import' AND r.resolution = 'scope' AND (r.path, r.line) NOT IN (SELECT (path, line) FROM imports)`;

/** The code at the top of a file goes by its path. */
const withPaths = (select: string): string =>
  `SELECT t.* REPLACE (coalesce(f.path, dependency) AS dependency)
   FROM (${select}) t LEFT JOIN files f ON f.module_id = dependency`;

/** Middleware without a name goes by the code that registers it, which often sets up a whole application besides. */
const INLINE_MIDDLEWARE = `
  SELECT DISTINCT target_id AS symbol_id, path, first_line, last_line FROM wiring
  WHERE kind = 'middleware' AND first_line IS NOT NULL AND target_id = source_id`;

/**
 * Columns: route_id, route, dependency, link, part. The `part` says whether the dependency is the handler or middleware
 * `itself`, the `holder` of middleware without a name, or a `callee` of such middleware.
 */
export const RUN_BY_ROUTES = withPaths(`
  SELECT id AS route_id, method || ' ' || url AS route, dependency, link, part
  FROM routes JOIN (
    SELECT id, if(first_line IS NULL, handler_id, id) AS dependency, 'request' AS link, 'itself' AS part
    FROM routes WHERE handler_id IS NOT NULL
    UNION ALL
    SELECT route_id, symbol_id, 'middleware', if(symbol_id IN (SELECT symbol_id FROM (${INLINE_MIDDLEWARE})), 'holder', 'itself')
    FROM route_middleware
    UNION ALL
    SELECT DISTINCT route_id, r.target_id, 'middleware', 'callee'
    FROM route_middleware JOIN (${INLINE_MIDDLEWARE}) m USING (symbol_id)
    JOIN refs r ON r.path = m.path AND r.source_id = m.symbol_id AND r.line BETWEEN m.first_line AND m.last_line
    WHERE r.target_id IS NOT NULL AND contains(r.kind, 'call')
  ) USING (id)`);

/**
 * The methods that are named for the HTTP method which they handle. A request runs them, and the `get` or `delete` of some
 * unknown object is no sign of that.
 */
export const VERB_HANDLERS = `
  SELECT s.id FROM symbols s JOIN routes r ON r.handler_id = s.id AND r.method = upper(s.name)
  WHERE s.kind = 'method' AND r.first_line IS NULL`;

const FRAMEWORK_SITE = "true AS dispatches, path, line, col, 'call' AS kind, source_id, false AS is_inferred";

const REQUESTS = `
  SELECT ${DEPENDENT}, dependency, link, is_certain AND part <> 'holder' AS is_certain, ${FRAMEWORK_SITE}, route
  FROM requests JOIN (${RUN_BY_ROUTES}) USING (route_id)`;

/** The event that a test sends if it asks for a URL that is not known. Every route receives it. */
export const ANY_REQUEST = "a request";

export const SENT_EVENTS = `
  SELECT coalesce(framework || ' event ' || "inner", dependent) AS dependent, framework || ' event ' || name AS dependency,
         'event' AS link, NOT is_guess AS is_certain, ${FRAMEWORK_SITE}, NULL AS route
  FROM (SELECT *, ${DEPENDENT} FROM wiring WHERE kind = 'emit')
  UNION ALL
  SELECT ${DEPENDENT}, '${ANY_REQUEST}', 'event', false, ${FRAMEWORK_SITE}, NULL
  FROM requests WHERE route_id IS NULL AND NOT is_certain AND path IN (SELECT path FROM files WHERE is_test)`;

/** Columns: the event, and what receives it. */
export const RECEIVED_EVENTS = `
  SELECT framework || ' event ' || name, if(starts_with(target_id, 'mod_'), path, target_id) FROM wiring WHERE kind = 'listen'`;

/** A rule that follows from declarations, and so has no site. `select` gives the dependent, the dependency and the link. */
const declared = (links: readonly Link[], select: string): Rule => ({
  links,
  sql: `
    SELECT *, link NOT IN (${quoted(["namesake", "implicit", "definition"])}) AS is_certain, true AS dispatches,
           NULL::VARCHAR AS path, NULL::INTEGER AS line, NULL::INTEGER AS col, NULL::VARCHAR AS kind,
           NULL::VARCHAR AS source_id, false AS is_inferred, NULL::VARCHAR AS route
    FROM (${select}) AS step(dependent, dependency, link)
    WHERE dependent IS NOT NULL AND dependency IS NOT NULL`,
});

const RULES: readonly Rule[] = [
  { links: ["call", "callback", "value", "type", "import"], sql: RESOLVED },
  { links: ["call", "import"], sql: UNRESOLVED },
  declared(
    ["namesake"],
    // A constructor is called by the name of its class.
    `SELECT s.family || ' ' || coalesce(class.name, s.name), s.id, 'namesake'
     FROM symbols s LEFT JOIN (SELECT id, name FROM symbols WHERE starts_with(id, 'cls_')) class
       ON class.id = if(s.kind = 'constructor', s.parent_id, NULL)
     WHERE s.test_role IS NULL AND s.id NOT IN (${VERB_HANDLERS})`,
  ),
  declared(
    ["dispatch"],
    `SELECT target_id, source_id, 'dispatch' FROM relations
     WHERE kind IN ('overrides', 'implements') AND starts_with(source_id, 'fn_')`,
  ),
  declared(
    ["declaration"],
    `SELECT source_id, target_id, 'declaration' FROM relations WHERE kind IN ('declare', 'ffi_bind')`,
  ),
  declared(["definition"], `SELECT target_id, source_id, 'definition' FROM relations WHERE kind = 'declare'`),
  declared(["subtype"], `SELECT source_id, target_id, 'subtype' FROM relations WHERE starts_with(source_id, 'cls_')`),
  declared(["constructor"], `SELECT parent_id, id, 'constructor' FROM symbols WHERE kind = 'constructor'`),
  declared(
    ["inherited"],
    `WITH RECURSIVE own AS (
       SELECT id, parent_id FROM symbols WHERE kind = 'constructor' AND parent_id IS NOT NULL
     ), heirs AS (
       SELECT source_id, target_id FROM relations WHERE kind = 'extends' AND source_id NOT IN (SELECT parent_id FROM own)
     ), inherited(heir_id, id) AS (
       SELECT source_id, id FROM heirs JOIN own ON parent_id = target_id
       UNION SELECT source_id, id FROM heirs JOIN inherited ON heir_id = target_id
     )
     SELECT heir_id, id, 'inherited' FROM inherited`,
  ),
  declared(
    ["class", "implicit"],
    `SELECT if(is_constructor, id, owner_id), if(is_constructor, owner_id, id), if(is_constructor, 'class', 'implicit')
     FROM (SELECT *, kind = 'constructor' AS is_constructor FROM (${SELF_CALLED_MEMBERS}))`,
  ),
  declared(
    ["closure"],
    `SELECT parent_id, id, 'closure' FROM symbols
     WHERE test_role IS NULL AND parent_id IN (
       SELECT id FROM symbols WHERE kind IN ('function', 'method', 'constructor', 'variable', 'constant'))`,
  ),
  declared(
    ["setup", "import"],
    // A test runs with its suite or file, and those with their hooks. Loading a file or a class sets its variables.
    `SELECT if(is_inner, id, outer_id), if(is_inner, outer_id, id), if(test_role IS NULL, 'import', 'setup')
     FROM (SELECT *, coalesce(parent_id, path) AS outer_id, test_role IN ('case', 'suite') AS is_inner FROM symbols)
     WHERE test_role IN ('case', 'suite', 'hook') OR (test_role IS NULL AND kind IN ('variable', 'constant', 'field'))
     UNION ALL SELECT path, loaded_path, if(is_setup, 'setup', 'import') FROM (${IMPLICIT_LOADS})`,
  ),
  declared(
    ["import"],
    // A string may have a framework load a symbol's file, as that of a test's patch does.
    `SELECT path, target_path, 'import' FROM imports
     UNION SELECT r.path, s.path, 'import' FROM refs r JOIN symbols s ON s.id = r.target_id
     WHERE r.kind = 'import' AND r.resolution = 'framework'
     UNION SELECT path, target_id, 'import' FROM (${EXPORTS})`,
  ),
  { links: ["request", "middleware"], sql: REQUESTS },
  declared(
    ["setup"],
    `SELECT id, if(starts_with(handler_id, 'mod_'), path, handler_id), 'setup' FROM routes WHERE first_line IS NOT NULL`,
  ),
  { links: ["event"], sql: SENT_EVENTS },
  declared(
    ["event"],
    `SELECT *, 'event' FROM (${RECEIVED_EVENTS} UNION SELECT '${ANY_REQUEST}', dependency FROM (${RUN_BY_ROUTES}))`,
  ),
];

const unionOf = (rules: readonly Rule[]): string => rules.map(({ sql }) => `(${sql})`).join("\nUNION ALL\n");

/**
 * The same rows as `FROM dependencies WHERE link IN (…)`, from only the rules that yield them. DuckDB plans all of a
 * view before it drops any part, which takes longer than most look-ups do.
 */
export const dependenciesBy = (...links: Link[]): string =>
  `(FROM (${unionOf(RULES.filter((rule) => rule.links.some((link) => links.includes(link))))})
    WHERE link IN (${quoted(links)}))`;

export const dependencies = defineView({
  name: "dependencies",
  doc: "What may run what, a step a row. Every answer about callers, impact and tests follows these steps.",
  columns: {
    dependent: text(
      "A symbol's id; a path, for the code at the top of a file; a name after its family, as in `python save`; an event; or a route whose handler has no name.",
    ),
    dependency: text("What it may run, in the same forms. An unresolved reference leads to its name."),
    link: text<Link>(
      `What the dependent does with it. ${LINKS.map((link) => `\`${link}\`: ${MEANINGS[link]}`).join("; ")}.`,
    ),
    is_certain: flag("False where the step is a guess, or shows no more than that the code could run."),
    dispatches: flag("Whether a `dispatch` step may come next: false for `super.run()`."),
    path: nullable(text("The file of the reference, if the step is one.")),
    line: nullable(integer("Its line.")),
    col: nullable(integer("Its column.")),
    kind: nullable(text<RefKind>("Its kind, as in `refs`.")),
    source_id: nullable(text("The symbol or module that holds it, as in `refs`.")),
    is_inferred: flag("Whether the reference has the resolution `inferred`."),
    route: nullable(text("For a request, the method and URL of its route.")),
  },
  sql: unionOf(RULES),
});

export type DependencyRow = Row<typeof dependencies>;

/** The places that may call a symbol, though no call is known to. The `dependency` of each is the symbol or its name. */
export const POSSIBLE_CALLS = `
  SELECT dependency,
         CASE WHEN link = 'request' THEN 'request that may match' WHEN link <> 'call' THEN 'used as a value' WHEN is_inferred THEN 'inferred as another' ELSE 'unresolved call' END AS reason,
         source_id, path, line, col
  FROM ${dependenciesBy("call", "callback", "value", "request")}
  WHERE if(link IN ('call', 'request'), NOT is_certain, starts_with(dependency, 'fn_'))`;

export const possibleCallers = defineView({
  name: "possible_callers",
  doc: "The places that may call a symbol, though no call is known to. Answers list them under the same name.",
  columns: {
    target_id: text("The symbol."),
    reason: text<"unresolved call" | "inferred as another" | "request that may match" | "used as a value">(
      "`unresolved call` of its name, in its family of languages; a call of its name that is `inferred as another` " +
        "symbol's; a `request that may match` its route; or, for a function, `used as a value`.",
    ),
    source_id: text("The symbol or module that holds the place."),
    path: text("The file."),
    line: integer("The line."),
    col: integer("The column."),
  },
  sql: `
    SELECT target_id, reason, source_id, path, line, col
    FROM (${POSSIBLE_CALLS})
    JOIN (
      SELECT dependent AS dependency, dependency AS target_id FROM ${dependenciesBy("namesake")}
      UNION ALL SELECT id, id FROM symbols
    ) USING (dependency)
    ANTI JOIN (FROM refs WHERE resolution = 'inferred' AND kind = 'call') USING (target_id, path, line, col)`,
});

export type PossibleCallerRow = Row<typeof possibleCallers>;
