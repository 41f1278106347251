/**
 * What depends on what, in memory. A walk to the tests crosses dozens of levels, each of which would be a scan in SQL.
 */
import type { SymbolRow } from "../../schema/tables/code.ts";
import { IMPLICIT_LOADS, SELF_CALLED_MEMBERS } from "../../schema/tables/implicit.ts";
import { familySql } from "../../schema/vocabulary.ts";
import type { Graph } from "../core/graph.ts";
import type { PackedRows } from "../core/packed-rows.ts";
import { rawSql, sql, type Sql } from "../core/sql.ts";
import type { BriefSymbol } from "../core/symbols.ts";
import { WITH_ROLES } from "./suite.ts";

/**
 * How running one node may run another, and how much less likely each such step makes it: four points about halve
 * the chance.
 */
const LINK_COSTS = {
  call: 1,
  callback: 2,
  value: 2,
  type: 12,
  /** A prototype and its definition, or a constructor and its class. */
  same: 0,
  /** From a base method to one of its overrides. */
  dispatch: 0,
  subtype: 3,
  /** From a function to one defined in it. */
  closure: 3,
  /** From a class to a method that the language or a library calls by itself. */
  implicit: 4,
  /** From a test to its fixtures, hooks, suite and file. */
  setup: 1,
  /** From an unresolved call, by way of a `name` node, to each function of that name. */
  namesake: 4,
  /** From a file to those it imports, and to what runs as it loads. */
  import: 24,
};
export type Link = keyof typeof LINK_COSTS;
export const LINKS = Object.keys(LINK_COSTS) as Link[];

/** A symbol; the top of a file, whose id is its path; or a name that unresolved calls use. Only tests keep their signature. */
export interface Node extends BriefSymbol<SymbolRow["kind"] | "file" | "name"> {
  readonly complexity: number;
  readonly is_test: boolean;
  readonly test_role: SymbolRow["test_role"];
}

export interface Dependencies {
  readonly nodes: PackedRows<Node>;
  /** The edges into node `n` are those from `firstEdge[n]` up to `firstEdge[n + 1]`. */
  readonly firstEdge: Uint32Array;
  readonly dependent: Uint32Array;
  /** An index into `LINKS`. */
  readonly link: Uint8Array;
  readonly cost: Uint8Array;
}

const FAMILY = rawSql(familySql("language"));

const NAMESAKES = sql`
  SELECT id, ${FAMILY} || ' ' || name AS name_id, name
  FROM symbols
  WHERE (kind = 'method' OR (kind = 'function' AND is_exported)) AND test_role IS NULL`;

const NODES = sql`
  SELECT id, name, qualified_name, kind, path, line, if(test_role = 'case', signature, '') AS signature,
         complexity, is_test, test_role
  FROM (${WITH_ROLES})
  UNION ALL SELECT path, path, path, 'file', path, 1, '', 0, is_test, NULL FROM files WHERE kind = 'code'
  UNION ALL SELECT DISTINCT name_id, name, name, 'name', '', 0, '', 0, false, NULL FROM (${NAMESAKES})`;

const linkIndex = (name: string): Sql =>
  rawSql(`(list_position([${LINKS.map((link) => `'${link}'`).join(", ")}], ${name}) - 1)`);

const USES = sql`
  SELECT DISTINCT hash(if(starts_with(source_id, 'mod_'), path, source_id)) AS dependent,
         hash(coalesce(target_id, ${FAMILY} || ' ' || name)) AS dependency, hash(kind) AS kind,
         ${linkIndex("if(ends_with(kind, '_call'), 'call', kind)")} AS link
  FROM refs JOIN (SELECT path, language FROM files) USING (path)
  WHERE kind <> 'import' AND resolution <> 'external'`;

const STRUCTURE = sql`
  WITH members AS (
    ${rawSql(SELF_CALLED_MEMBERS)}
  ), nested AS (
    SELECT child.id, child.kind, child.test_role, coalesce(child.parent_id, child.path) AS parent_id,
           parent.kind AS parent_kind
    FROM symbols child LEFT JOIN symbols parent ON parent.id = child.parent_id
  )
  SELECT name_id AS dependent, id AS dependency, 'namesake' AS link FROM (${NAMESAKES})
  UNION ALL SELECT target_id, source_id, 'dispatch' FROM relations
    WHERE kind IN ('overrides', 'implements') AND starts_with(source_id, 'fn_')
  UNION ALL SELECT source_id, target_id, 'subtype' FROM relations WHERE starts_with(source_id, 'cls_')
  UNION ALL SELECT source_id, target_id, 'same' FROM relations WHERE kind IN ('declare', 'ffi_bind')
  UNION ALL SELECT target_id, source_id, 'type' FROM relations WHERE kind = 'declare'
  UNION ALL SELECT id, owner_id, 'same' FROM members WHERE kind = 'constructor'
  UNION ALL SELECT owner_id, id, if(kind = 'constructor', 'value', 'implicit') FROM members
  UNION ALL SELECT id, parent_id, 'setup' FROM nested WHERE test_role IN ('case', 'suite')
  UNION ALL SELECT parent_id, id, 'setup' FROM nested WHERE test_role = 'hook'
  UNION ALL SELECT parent_id, id, 'closure' FROM nested
    WHERE test_role IS NULL AND parent_kind IN ('function', 'method', 'constructor', 'variable', 'constant')
  UNION ALL SELECT parent_id, id, 'import' FROM nested
    WHERE test_role IS NULL AND kind IN ('variable', 'constant', 'field')
  UNION ALL SELECT DISTINCT path, target_path, 'import' FROM imports
  UNION ALL SELECT path, loaded_path, if(is_setup, 'setup', 'import') FROM (${rawSql(IMPLICIT_LOADS)})`;

/** Nodes go by the 64-bit hashes of their ids here, which halves the memory that DuckDB needs. */
const EDGES = sql`
  SELECT dependent, dependency, link FROM (${USES})
  UNION ALL SELECT hash(dependent), hash(dependency), ${linkIndex("link")} FROM (${STRUCTURE})`;

const isChoice = (link: Link): boolean => link === "dispatch" || link === "namesake";

/** `choices` is the number of overrides or namesakes that the dependent chooses among. */
function costOf(link: Link, dependent: Pick<Node, "is_test" | "complexity">, choices: number): number {
  if (isChoice(link)) return LINK_COSTS[link] + Math.round(2 * Math.log2(1 + choices));
  // A test means to run what it calls; elsewhere, the more branches a function has, the less of it a run covers.
  const branches = dependent.is_test || link === "same" ? 1 : Math.max(1, dependent.complexity);
  return LINK_COSTS[link] + Math.round(Math.log2(branches));
}

/**
 * Each edge as one number, whose digits are its dependency, its dependent and its link, so that the numbers sort as the
 * edges must. That is exact for up to 27 million nodes.
 */
const NUMBERED_EDGES = sql`
  WITH numbered AS MATERIALIZED (
    SELECT hash(id) AS digest, row_number() OVER (ORDER BY id) - 1 AS n FROM (${NODES})
  )
  SELECT ((b.n * (SELECT count(*) FROM numbered) + a.n) * ${LINKS.length} + link)::DOUBLE
  FROM (${EDGES}) JOIN numbered a ON a.digest = dependent JOIN numbered b ON b.digest = dependency
  WHERE dependent <> dependency`;

/** Pass it to `graph.memo`. */
export async function loadDependencies(graph: Graph): Promise<Dependencies> {
  const [nodes, edges] = await Promise.all([
    graph.packed<Node>(sql`FROM (${NODES}) ORDER BY id`),
    graph.numbers(NUMBERED_EDGES),
  ]);

  const firstEdge = new Uint32Array(nodes.length + 1);
  const dependent = new Uint32Array(edges.length);
  const link = new Uint8Array(edges.length);
  const choices = new Uint32Array(nodes.length);
  edges.sort().forEach((number, edge) => {
    const ends = Math.floor(number / LINKS.length);
    firstEdge[Math.floor(ends / nodes.length) + 1]!++;
    dependent[edge] = ends % nodes.length;
    link[edge] = number % LINKS.length;
    if (isChoice(LINKS[link[edge]]!)) choices[dependent[edge]]!++;
  });
  for (let node = 0; node < nodes.length; node++) firstEdge[node + 1]! += firstEdge[node]!;
  const cost = link.map((kind, edge) => {
    const from = dependent[edge]!;
    const node = { is_test: nodes.valueAt(from, "is_test"), complexity: nodes.valueAt(from, "complexity") };
    return costOf(LINKS[kind]!, node, choices[from]!);
  });
  return { nodes, firstEdge, dependent, link, cost };
}
