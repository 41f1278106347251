/** The view `dependencies`, in memory. A walk to the tests crosses dozens of levels, each of which would be a scan in SQL. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import { ANY_REQUEST, LINKS, SENT_EVENTS, UNRESOLVED, type Link } from "../../schema/tables/dependencies.ts";
import type { Graph } from "../core/graph.ts";
import type { PackedRows } from "../core/packed-rows.ts";
import { rawSql, sql } from "../core/sql.ts";
import { INLINE_HANDLERS, type BriefSymbol } from "../core/symbols.ts";
import { WITH_ROLES } from "./suite.ts";

/** How much less likely each step makes it that the dependency runs: four points about halve the chance. */
const LINK_COSTS: Readonly<Record<Link, number>> = {
  call: 1,
  callback: 2,
  value: 2,
  type: 12,
  namesake: 4,
  dispatch: 0,
  declaration: 0,
  definition: 12,
  subtype: 3,
  constructor: 2,
  inherited: 5,
  class: 0,
  implicit: 4,
  closure: 3,
  setup: 1,
  import: 24,
  request: 1,
  middleware: 6,
  event: 1,
};

/** A symbol; the top of a file, whose id is its path; a name that unresolved calls use; or an event. Only tests keep their signature. */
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
  /** Read it with `linkOf`, `isCertain` and `dispatches`. */
  readonly label: Uint8Array;
  readonly cost: Uint8Array;
}

/** An edge's label is four times the index of its link, plus these. */
const [CERTAIN, DISPATCHES] = [1, 2];
const LABELS = 4 * LINKS.length;

export const linkOf = (label: number): Link => LINKS[label >> 2]!;
export const isCertain = (label: number): boolean => (label & CERTAIN) !== 0;
export const dispatches = (label: number): boolean => (label & DISPATCHES) !== 0;

/** A constructor and its class, or a prototype and its definition, are one thing to a reader. */
export const joinsTwins = (link: Link): boolean => link === "class" || link === "declaration";

const NODES = sql`
  SELECT id, name, qualified_name, kind, path, line, if(test_role = 'case', signature, '') AS signature,
         complexity, is_test, test_role
  FROM (${WITH_ROLES})
  UNION ALL SELECT id, name, name, 'function', path, line, '', 1, false, NULL FROM (${INLINE_HANDLERS})
  UNION ALL SELECT path, path, path, 'file', path, 1, '', 0, is_test, NULL FROM files WHERE kind = 'code'
  UNION ALL SELECT DISTINCT dependency, '', '', 'name', '', 0, '', 0, false, NULL FROM (${rawSql(`${UNRESOLVED} UNION ALL ${SENT_EVENTS}`)})`;

/** Nodes go by the 64-bit hashes of their ids here, which halves the memory that DuckDB needs. */
const EDGES = `
  SELECT DISTINCT hash(dependent) AS dependent, hash(dependency) AS dependency,
         4 * (list_position(['${LINKS.join("', '")}'], link) - 1)
           + if(is_certain, ${CERTAIN}, 0) + if(dispatches, ${DISPATCHES}, 0) AS label
  FROM dependencies`;

/** `choices` is the number of overrides, namesakes or routes that the dependent chooses among, if this edge is one of them. */
function costOf(label: number, dependent: Pick<Node, "is_test" | "complexity">, choices: number): number {
  const link = linkOf(label);
  if (choices > 0) return LINK_COSTS[link] + Math.round(2 * Math.log2(1 + choices));
  if (link === "event" && !isCertain(label)) return LINK_COSTS.implicit;
  // A test means to run what it calls; elsewhere, the more branches a function has, the less of it a run covers.
  const branches = dependent.is_test || joinsTwins(link) ? 1 : Math.max(1, dependent.complexity);
  return LINK_COSTS[link] + Math.round(Math.log2(branches));
}

/**
 * Each edge as one number, whose digits are its dependency, its dependent and its label, so that the numbers sort as the
 * edges must. That is exact for up to 11 million nodes.
 */
const NUMBERED_EDGES = rawSql(`
  WITH numbered AS MATERIALIZED (
    SELECT hash(id) AS digest, row_number() OVER (ORDER BY id) - 1 AS n FROM (${NODES.text})
  )
  SELECT ((b.n * (SELECT count(*) FROM numbered) + a.n) * ${LABELS} + label)::DOUBLE
  FROM (${EDGES}) JOIN numbered a ON a.digest = dependent JOIN numbered b ON b.digest = dependency
  WHERE dependent <> dependency`);

/** Pass it to `graph.memo`. */
export async function loadDependencies(graph: Graph): Promise<Dependencies> {
  const [nodes, edges] = await Promise.all([
    graph.packed<Node>(sql`FROM (${NODES}) ORDER BY id`),
    graph.numbers(NUMBERED_EDGES),
  ]);

  const firstEdge = new Uint32Array(nodes.length + 1);
  const dependent = new Uint32Array(edges.length);
  const label = new Uint8Array(edges.length);
  const choices = new Uint32Array(nodes.length);
  const [anyRequest] = nodes.indexesOf("id", ANY_REQUEST);
  // All that listens to an event runs, but of all routes only one does.
  const isChoice = (edge: number): boolean =>
    dependent[edge] === anyRequest || linkOf(label[edge]!) === "dispatch" || linkOf(label[edge]!) === "namesake";
  edges.sort().forEach((number, edge) => {
    const ends = Math.floor(number / LABELS);
    firstEdge[Math.floor(ends / nodes.length) + 1]!++;
    dependent[edge] = ends % nodes.length;
    label[edge] = number % LABELS;
    if (isChoice(edge)) choices[dependent[edge]]!++;
  });
  for (let node = 0; node < nodes.length; node++) firstEdge[node + 1]! += firstEdge[node]!;
  const cost = label.map((own, edge) => {
    const from = dependent[edge]!;
    const node = { is_test: nodes.valueAt(from, "is_test"), complexity: nodes.valueAt(from, "complexity") };
    return costOf(own, node, isChoice(edge) ? choices[from]! : 0);
  });
  return { nodes, firstEdge, dependent, label, cost };
}
