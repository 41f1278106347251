import { z } from "zod";
import type { DocumentRow } from "../../schema/tables/documents.ts";
import { defineQuery } from "../core/define.ts";
import { shortText } from "../core/shared-inputs.ts";
import { atOrBelow } from "../core/paths.ts";
import { sql } from "../core/sql.ts";
import { resolveScope, scopeInput } from "./scope.ts";

interface Listed extends Pick<DocumentRow, "id" | "path" | "title" | "summary" | "format"> {
  lines: number;
  stored: boolean;
  topics: string[];
  unreadable: string | null;
}

const MOST_TOPICS = 5;

async function matcher(pattern: string): Promise<(document: Listed) => boolean> {
  if (/[*?[{]/.test(pattern)) {
    const matches = (await import("../../project/patterns.ts")).compilePatterns([pattern.toLowerCase()]);
    return ({ path }) => matches(path.toLowerCase());
  }
  return ({ path, title, summary, topics }) =>
    [path, title, summary, ...topics].some((text) => text.toLowerCase().includes(pattern.toLowerCase()));
}

export const docs = defineQuery({
  command: "docs",
  tool: "list_documents",
  description:
    "Lists the project's documents with their titles, summaries and topics. Use to learn what is written down; keyword_search looks inside them.",
  input: z.object({
    scope: scopeInput,
    pattern: shortText.optional().describe("A glob for the path, or words in the path, title, summary or topics."),
  }),
  lists: ["results"],
  detail: ["topics", "id", "lines"],
  run: async (graph, { scope, pattern }) => {
    const all = await graph.rows<Listed>(sql`
      SELECT d.id, path, d.title, d.summary, d.format, f.lines, path IN (SELECT path FROM contents) AS stored,
             coalesce(c.topics, []) AS topics, if(d.text_bytes IS NULL, f.detail, NULL) AS unreadable
      FROM documents d
      JOIN files f USING (path)
      LEFT JOIN (SELECT path, list(name ORDER BY kind = 'emphasis', line, name) AS topics FROM concepts GROUP BY path) c
        USING (path)
      WHERE ${atOrBelow(await resolveScope(graph, scope))}
      ORDER BY f.is_test, len(string_split(path, '/')), path`);
    const matching = pattern === undefined ? all : all.filter(await matcher(pattern));
    return {
      results: matching.map(({ topics, unreadable, ...document }) => ({
        ...document,
        topics: topics.filter((topic) => topic !== document.title).slice(0, MOST_TOPICS),
        ...(unreadable !== null && { unreadable }),
      })),
    };
  },
  show: ({ results }) => [
    {
      rows: results.map(({ path, title, summary, unreadable }) => ({
        path,
        title,
        summary: unreadable ? `(${unreadable})` : summary,
      })),
      empty: "No documents.",
    },
  ],
});
