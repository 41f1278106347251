import { z } from "zod";
import type { Manifest } from "../../schema/generation.ts";
import { defineQuery, isQuery, type Tool } from "../core/define.ts";
import type { Host } from "../core/host.ts";
import { whyUnavailable } from "../core/needs.ts";
import { sql } from "../core/sql.ts";
import { countsByKind } from "./summary.ts";

function obstacle(tool: Tool, manifest: Manifest, host: Host): string | undefined {
  if (host.tools && !host.tools.some((offered) => offered.tool === tool.tool))
    return "This server does not offer it; `brain serve` offers every tool.";
  return isQuery(tool) ? tool.needs?.map((need) => whyUnavailable(manifest, need)).find(Boolean) : undefined;
}

/** What the tools that do answer under the mini profile cannot give. */
const LIMITS_OF_MINI = [
  { tool: "get_content", limit: "Of code, only what source=file reads from the working tree." },
  { tool: "get_symbol_info", limit: "No callers, callees, tests or history." },
  { tool: "get_context", limit: "No code, callers, callees, tests or history." },
  { tool: "keyword_search", limit: "Of code, only public names, signatures and documentation." },
  { tool: "run_sql", limit: "refs, the tables of history and the views over them are empty." },
];

/** It describes the list of tools, and is on that list itself. */
export const capabilitiesOf = (allTools: () => readonly Tool[]): Tool =>
  defineQuery({
    command: "capabilities",
    tool: "get_graph_capabilities",
    description:
      "Says what this graph holds and which tools can answer from it. Use after a tool_unavailable error, or to check " +
      "that a language, the history or semantic search is covered.",
    input: z.object({}),
    run: async (graph, _, host) => {
      const { manifest } = graph;
      const [node_kinds, edge_kinds, languages] = await Promise.all([
        countsByKind(graph, "symbols"),
        countsByKind(graph, "edges"),
        graph.column<string>(
          sql`SELECT language FROM files WHERE kind = 'code' GROUP BY ALL ORDER BY sum(lines) DESC, 1`,
        ),
      ]);
      const tools = allTools().map((tool) => ({ tool: tool.tool, reason: obstacle(tool, manifest, host) }));
      const noVectors = whyUnavailable(manifest, "embed");
      return {
        profile: manifest.profile,
        languages,
        node_kinds,
        edge_kinds,
        semantic_search: noVectors
          ? { available: false, reason: noVectors }
          : { available: true, model: manifest.stages.embed?.metadata?.model },
        available_tools: tools.filter(({ reason }) => !reason).map(({ tool }) => tool),
        ...(manifest.profile === "mini" && {
          public_api: manifest.stages.profile?.metadata?.settings,
          limited_tools: LIMITS_OF_MINI,
        }),
        unavailable_tools: tools.filter(({ reason }) => reason),
      };
    },
  });
