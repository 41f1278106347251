import { z } from "zod";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { namesakePath, shortText } from "../core/shared-inputs.ts";
import { sql, type Sql } from "../core/sql.ts";
import { place, type BriefSymbol, type CitedTarget } from "../core/symbols.ts";
import { describeTarget, resolveTarget } from "../core/target.ts";
import { sectionRow, sectionsAbout, type Mentioning } from "./mentioning.ts";

/** A symbol, module or file that a document mentions. */
interface Mentioned extends Omit<BriefSymbol<string>, "id"> {
  id: string | null;
  /** The lines of the document. */
  mentioned_at: number[];
}

interface Links {
  target: CitedTarget;
  direction: "mentions" | "mentioned_in";
  results: (Mentioned | Mentioning)[];
  /** Of a document: the sections of others that link to it. */
  linked_from?: Mentioning[];
}

const mentionedIn = (graph: Graph, condition: Sql): Promise<Mentioned[]> =>
  graph.rows<Mentioned>(sql`
    SELECT l.target_id AS id, coalesce(s.name, m.name, parse_filename(l.target_path)) AS name,
           coalesce(s.qualified_name, m.name, l.target_path) AS qualified_name, coalesce(s.kind, l.target_kind) AS kind,
           l.target_path AS path, coalesce(s.line, 1) AS line, coalesce(s.signature, '') AS signature,
           list(l.line ORDER BY l.line) AS mentioned_at
    FROM (SELECT * FROM doc_links WHERE ${condition}) l
    LEFT JOIN symbols s ON s.id = l.target_id
    LEFT JOIN modules m ON m.id = l.target_id AND l.target_kind = 'module'
    GROUP BY ALL
    ORDER BY mentioned_at[1], qualified_name, path`);

/** The document or section with this id, if it is the id of one. */
const documentPart = (graph: Graph, id: string): Promise<CitedTarget | undefined> =>
  graph.row(sql`
    SELECT id, title AS name, 'document' AS kind, path FROM documents WHERE id = ${id}
    UNION ALL SELECT id, trail, 'section', path FROM sections WHERE id = ${id}`);

const linkRow = (link: Mentioned | Mentioning): Record<string, unknown> =>
  "heading" in link
    ? { ...sectionRow(link), mention: link.mention }
    : { lines: link.mentioned_at.join(", "), mentions: link.qualified_name, kind: link.kind, at: place(link) };

export const docLinks = defineQuery({
  command: "doc-links",
  tool: "get_doc_links",
  description:
    "Lists the sections of documents that mention a symbol, module or file, or the code that a document mentions. Use to find the documents that a change makes stale.",
  input: z.object({
    target: shortText.describe("A symbol, module or file; or a document's path, or a section's id."),
    path: namesakePath,
  }),
  lists: ["results", "linked_from"],
  detail: ["summary", "signature"],
  run: async (graph, input): Promise<Links> => {
    const part = input.target.startsWith("doc_") ? await documentPart(graph, input.target) : undefined;
    if (part?.kind === "section") {
      return { target: part, direction: "mentions", results: await mentionedIn(graph, sql`section_id = ${part.id}`) };
    }
    const found = await resolveTarget(graph, part ? { target: part.path } : input, ["symbol", "file", "module"]);
    const target = describeTarget(found);
    const sections = await sectionsAbout(graph, found);
    if (found.type !== "file" || found.file.kind !== "document") {
      return { target, direction: "mentioned_in", results: sections };
    }
    const results = await mentionedIn(graph, sql`path = ${target.path}`);
    return { target, direction: "mentions", results, linked_from: sections };
  },
  show: ({ target, direction, results, linked_from = [] }) => [
    {
      rows: results.map(linkRow),
      empty: direction === "mentions" ? `${target.name} mentions no code.` : `No document mentions ${target.name}.`,
    },
    { title: "Linked from", rows: linked_from.map(linkRow) },
  ],
});
