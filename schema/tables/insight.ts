/** Views that answer common questions about the whole graph. */
import { defineView, flag, integer, list, real, text, timestamp, type View } from "../table.ts";
import { symbols } from "./code.ts";
import { EXPORTS } from "./dependencies.ts";
import { selectMentioned } from "./mentions.ts";
import { TAKEN_WITH_OWNER, USED_ALIASES, selectReadUnbound } from "./unbound.ts";

const { id, qualified_name, kind, path, line, complexity, is_exported } = symbols.columns;

const hotspots = defineView({
  name: "hotspots",
  doc: "Code files that are both complex and often changed, the highest score first. Tests and generated files are left out.",
  columns: {
    path,
    commits: integer("The commits that changed it under this path, without merges, bots and ignored revisions."),
    fixes: integer("Those of them that are fixes."),
    authors: integer("Their distinct authors."),
    last_changed: timestamp("The date of the newest."),
    complexity: integer("The sum of its functions' cyclomatic complexity."),
    score: real("Complexity times commits, where a commit's weight halves with each year before the newest commit."),
  },
  sql: `
    WITH churn AS (
      SELECT change.path, count(*)::INTEGER AS commits, count(*) FILTER (c.is_fix)::INTEGER AS fixes,
             count(DISTINCT c.author)::INTEGER AS authors, max(c.date) AS last_changed,
             sum(pow(0.5, date_diff('day', c.committed_at, (SELECT max(committed_at) FROM commits)) / 365)) AS weight
      FROM file_changes change JOIN commits c ON c.hash = change.commit_hash
      WHERE NOT (c.is_merge OR c.is_bot OR c.is_ignored)
      GROUP BY change.path
    ), measured AS (
      SELECT path, sum(complexity)::INTEGER AS complexity FROM symbols WHERE NOT is_test GROUP BY path
    )
    SELECT path, commits, fixes, authors, last_changed, complexity, round(weight * complexity, 1) AS score
    FROM churn JOIN measured USING (path) JOIN files USING (path)
    WHERE NOT files.is_generated
    ORDER BY score DESC, path`,
});

/** A mini graph has neither the text of code nor its references, and so no evidence that something is not used. */
const WITH_BODIES = "SEMI JOIN contents USING (path)";

const untestedSymbols = defineView({
  name: "untested_symbols",
  doc: "Functions and methods that no test code reaches by `dependencies`, imports aside, nor from a name in a test that no parser reads.",
  columns: { id, qualified_name, kind, path, line, complexity, is_exported },
  // A stored view forgets `MATERIALIZED`. `steps` is computed once, and not in every round, because it is named twice.
  sql: `
    WITH RECURSIVE steps AS (
      SELECT DISTINCT dependent, dependency, link = 'dispatch' AS is_dispatch, dispatches
      FROM dependencies WHERE link <> 'import'
    ), reached(id, dispatches) AS (
      SELECT id, true FROM (SELECT id FROM symbols WHERE is_test UNION ALL (${selectMentioned("in tests")}))
      UNION SELECT dependency, dispatches FROM steps WHERE dependent IN (SELECT path FROM files WHERE is_test)
      UNION
      SELECT dependency, steps.dispatches FROM reached JOIN steps ON dependent = id
      WHERE reached.dispatches OR NOT is_dispatch
    )
    SELECT s.id, s.qualified_name, s.kind, s.path, s.line, s.complexity, s.is_exported
    FROM symbols s JOIN files f USING (path) ${WITH_BODIES} ANTI JOIN reached ON reached.id = s.id
    WHERE s.kind IN ('function', 'method', 'constructor') AND NOT s.is_declaration AND NOT f.is_generated`,
});

const unusedSymbols = defineView({
  name: "unused_symbols",
  doc:
    "Symbols that nothing else refers to. Left out is all that may be used unseen: overrides, constructors, decorated " +
    "symbols, entry points, fields, the members of enums, and names that an unresolved call or read, a string, a text " +
    "file or unread code mentions.",
  columns: {
    id,
    qualified_name,
    kind,
    path,
    line,
    lines: integer("Its length."),
    is_exported: flag("Whether code outside the project could use it."),
  },
  sql: `
    WITH steps AS (
      SELECT dependent, dependency, link FROM dependencies WHERE dependency <> dependent
    ), used AS (
      SELECT dependency AS id FROM steps WHERE link IN ('call', 'callback', 'value', 'type')
      UNION SELECT target_id FROM imports
      UNION SELECT target_id FROM (${EXPORTS})
      UNION SELECT symbol_id FROM entry_points
      UNION SELECT target_id FROM wiring WHERE kind = 'middleware' OR (kind = 'listen' AND NOT is_guess)
      UNION (${selectMentioned("anywhere")})
      UNION (${USED_ALIASES})
      UNION SELECT target_id FROM relations WHERE kind <> 'declare'
      UNION SELECT source_id FROM relations WHERE source_id LIKE 'fn%' AND kind <> 'declare'
    ), unreferenced AS (
      SELECT s.id, s.qualified_name, s.kind, s.path, s.line, s.end_line - s.start_line + 1 AS lines, s.is_exported
      FROM symbols s
      JOIN files f USING (path) ${WITH_BODIES}
      ANTI JOIN used ON used.id = s.id
      ANTI JOIN (SELECT parent_id FROM symbols SEMI JOIN used USING (id)) member
        ON member.parent_id = s.id AND s.kind <> 'function'
      ANTI JOIN (SELECT target_id FROM relations SEMI JOIN used ON used.id = source_id WHERE kind = 'declare') declared
        ON declared.target_id = s.id
      ANTI JOIN (
        SELECT dependency FROM steps
        WHERE link = 'implicit' OR (link = 'namesake' AND dependent IN (SELECT dependency FROM steps))
      ) guessed ON guessed.dependency = s.id
      WHERE s.kind NOT IN ('field', 'namespace', 'constructor') AND s.decorators IS NULL
        AND NOT (s.is_test OR s.is_declaration OR s.is_implicitly_used OR f.is_generated)
        AND s.id NOT IN (SELECT source_id FROM relations WHERE kind = 'declare')
        AND s.id NOT IN (${TAKEN_WITH_OWNER})
    )
    FROM unreferenced ANTI JOIN (${selectReadUnbound("unreferenced")}) USING (id)`,
});

const importCycles = defineView({
  name: "import_cycles",
  doc: "Groups of files that all import each other as they load, directly or not: one row a group, however many cycles run through it.",
  columns: {
    size: integer("The number of files."),
    paths: list(text("The files, sorted.")),
  },
  // The closure of a large group is quadratic. So each file first learns the most imported file that it reaches, and
  // the one that reaches it: where the two are the same, that file names its group. The rest takes a small closure.
  sql: `
    WITH RECURSIVE loads AS MATERIALIZED (
      SELECT DISTINCT path, target_path FROM imports WHERE target_path <> path AND NOT is_type_only AND NOT is_deferred
    ), direct AS MATERIALIZED (
      FROM loads WHERE path IN (SELECT target_path FROM loads) AND target_path IN (SELECT path FROM loads)
    ), ranked AS MATERIALIZED (
      SELECT target_path AS path, row_number() OVER (ORDER BY count(*) DESC, target_path) AS rank FROM direct GROUP BY 1
    ), below(path, rank) USING KEY (path) AS (
      FROM ranked
      UNION ALL
      SELECT direct.path, min(below.rank)
      FROM below JOIN direct ON direct.target_path = below.path JOIN recurring.below known ON known.path = direct.path
      WHERE below.rank < known.rank GROUP BY direct.path
    ), above(path, rank) USING KEY (path) AS (
      FROM ranked
      UNION ALL
      SELECT direct.target_path, min(above.rank)
      FROM above JOIN direct USING (path) JOIN recurring.above known ON known.path = direct.target_path
      WHERE above.rank < known.rank GROUP BY direct.target_path
    ), labelled AS MATERIALIZED (
      SELECT path, below.rank AS low, above.rank AS high FROM below JOIN above USING (path)
    ), undecided AS MATERIALIZED (
      SELECT direct.* FROM direct JOIN labelled a USING (path) JOIN labelled b ON b.path = direct.target_path
      WHERE a.low <> a.high AND a.low = b.low AND a.high = b.high
    ), reaches(path, target_path) AS (
      FROM undecided
      UNION SELECT reaches.path, undecided.target_path FROM reaches JOIN undecided ON undecided.path = reaches.target_path
    ), grouped AS (
      SELECT path, low::VARCHAR AS label FROM labelled WHERE low = high
      UNION ALL
      SELECT there.path, '/' || min(there.target_path)
      FROM reaches there JOIN reaches back ON back.path = there.target_path AND back.target_path = there.path
      GROUP BY there.path
    )
    SELECT count(*)::INTEGER AS size, list(path ORDER BY path) AS paths
    FROM grouped
    GROUP BY label HAVING size > 1
    ORDER BY size DESC, paths`,
});

export const insightViews: readonly View[] = [hotspots, untestedSymbols, unusedSymbols, importCycles];
