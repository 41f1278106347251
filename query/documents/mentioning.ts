import type { MentionKind, SectionRow } from "../../schema/tables/documents.ts";
import type { Graph } from "../core/graph.ts";
import { filesOf } from "../core/modules.ts";
import { sql, stringSet, type Sql } from "../core/sql.ts";
import { place } from "../core/symbols.ts";
import { describeTarget, type Target } from "../core/target.ts";

/** A section, at the line where it first mentions something. */
export interface Mentioning extends Pick<SectionRow, "id" | "path" | "line" | "heading" | "summary"> {
  mention: string;
  via: MentionKind;
}

export const sectionRow = (at: Mentioning): Record<string, string> => ({ at: place(at), section: at.heading });

/** A section that is about the target comes first, and release notes, which describe the past, come last. */
const sectionsWhere = (graph: Graph, condition: Sql): Promise<Mentioning[]> =>
  graph.rows<Mentioning>(sql`
    SELECT s.id, s.path, l.line, s.trail AS heading, l.text AS mention, l.kind AS via, s.summary
    FROM doc_links l JOIN sections s ON s.id = l.section_id
    WHERE ${condition}
    QUALIFY row_number() OVER (PARTITION BY s.id ORDER BY l.line, l.text, l.kind) = 1
    ORDER BY regexp_matches(s.path, '(^|/)(change|history|news|release)', 'i'), l.line > s.line + 1,
             count(*) OVER (PARTITION BY s.path) DESC, s.path, l.line`);

/** The sections that mention any of these symbols, modules or documents. */
export const sectionsMentioning = (graph: Graph, ids: readonly string[]): Promise<Mentioning[]> =>
  sectionsWhere(graph, sql`l.target_id IN (${stringSet(ids)})`);

/** The sections that mention the target or something in it. A symbol's overloads and prototypes stand for it. */
export function sectionsAbout(graph: Graph, target: Target): Promise<Mentioning[]> {
  const { id, path } = describeTarget(target);
  if (target.type === "file") return sectionsWhere(graph, sql`l.target_path = ${path}`);
  if (target.type === "module") {
    return sectionsWhere(graph, sql`l.target_id = ${id} OR l.target_path IN (${filesOf(target.module)})`);
  }
  return sectionsWhere(
    graph,
    sql`l.target_id IN (
      SELECT id FROM symbols
      WHERE path = ${path} AND (qualified_name = ${target.symbol.qualified_name} OR parent_id = ${id})
      UNION SELECT target_id FROM relations WHERE kind = 'declare' AND source_id = ${id}
      UNION SELECT source_id FROM relations WHERE kind = 'declare' AND target_id = ${id})`,
  );
}
