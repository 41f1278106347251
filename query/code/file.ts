import { z } from "zod";
import { defineQuery } from "../core/define.ts";
import { projectPath } from "../core/shared-inputs.ts";
import { brief, summaryOf, symbolsByPath } from "../core/symbols.ts";
import { resolveFile } from "../core/target.ts";
import { outlineOf } from "../documents/sections.ts";

export const file = defineQuery({
  command: "file",
  tool: "get_file_symbols",
  description:
    "Outlines a file: its definitions or headings in order, with signatures and lines. Use before reading a long file, " +
    "then read only what matters with get_content.",
  input: z.object({ path: projectPath }),
  lists: ["symbols", "sections"],
  detail: ["summary"],
  run: async (graph, input) => {
    const { path, kind, language, lines, status, detail } = await resolveFile(graph, input.path);
    const symbols = await graph.lookup(symbolsByPath, [path]);
    const parents = new Map(symbols.map((symbol) => [symbol.id, symbol.parent_id]));
    const depthOf = (id: string | null | undefined): number => (id ? 1 + depthOf(parents.get(id)) : 0);
    return {
      path,
      language,
      lines,
      ...((status !== "clean" || detail) && { status, detail }),
      symbols: symbols.map((symbol) => ({
        ...brief(symbol),
        end_line: symbol.end_line,
        depth: depthOf(symbol.parent_id),
        ...summaryOf(symbol),
      })),
      ...(kind === "document" && { sections: await outlineOf(graph, path) }),
    };
  },
  show: ({ path, language, lines, status, detail, symbols, sections = [] }) => [
    `${path}  ${language ?? "unknown language"}, ${lines} lines${status ? `; ${status}: ${detail}` : ""}`,
    {
      rows: symbols.map(({ line, end_line, kind, depth, signature, name }) => ({
        lines: line === end_line ? String(line) : `${line}-${end_line}`,
        kind,
        symbol: "  ".repeat(depth) + (signature || name),
      })),
      empty: sections.length > 0 ? undefined : "It defines no symbols.",
    },
    {
      rows: sections.map(({ line, end_line, level, heading }) => ({
        lines: `${line}-${end_line}`,
        section: "  ".repeat(Math.max(0, level - 1)) + heading,
      })),
    },
  ],
});
