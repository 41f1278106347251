import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { isQuery, type Tool } from "../query/core/define.ts";
import { schemaOf } from "../query/core/input.ts";
import { TOOLS } from "../query/list.ts";
import { forWorkspace } from "../query/workspace/list.ts";

/** A short list that covers daily work, for hosts that pay for each tool in every prompt. */
export const CORE_TOOLS: readonly string[] = [
  "keyword_search",
  "get_overview",
  "locate_symbol",
  "get_context",
  "get_content",
  "get_file_symbols",
  "get_call_graph",
  "find_references",
  "impact_analysis",
  "review_change",
];

export function chooseTools(set: "all" | "core", mayWrite: boolean, isWorkspace: boolean = false): Tool[] {
  const tools = TOOLS.filter(
    (tool) => (mayWrite || isQuery(tool)) && (set === "all" || CORE_TOOLS.includes(tool.tool)),
  );
  return isWorkspace ? forWorkspace(tools) : tools;
}

/** An agent pays for the list in every prompt, so it leaves out the bounds that no honest question meets. They still hold. */
function inBrief(key: string, value: unknown): unknown {
  // The instructions explain it once for all tools.
  if (key === "repository") return { type: "string" };
  const isFar = /^max(Length|Items|imum)$/.test(key) && Number(value) >= 1000;
  return isFar || (key === "minimum" && value === 1) || (key === "default" && value === false) ? undefined : value;
}

export const describeTool = (tool: Tool): ListedTool => ({
  name: tool.tool,
  description: tool.description,
  inputSchema: JSON.parse(JSON.stringify(schemaOf(tool, "tool"), inBrief)) as ListedTool["inputSchema"],
  annotations: isQuery(tool)
    ? { readOnlyHint: true, openWorldHint: false }
    : { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: tool.usesNetwork === true },
});

const ADVICE: Readonly<Record<string, string>> = {
  list_repositories:
    "first: this graph joins several repositories, and answers say where each thing lies. Every tool takes a repository; the default is the one that has the target, or all",
  get_overview: "to get your bearings in a repository or folder",
  keyword_search: "to find where something is done, in your own words",
  locate_symbol: "when you know a name",
  get_context: "for a symbol's code with its callers, callees, tests and documents, in one call",
  get_content: "to read one function instead of its file",
  get_call_graph: "for callers and callees",
  find_references: "for every use of a symbol",
  impact_analysis: "before you change a symbol",
  review_change: "after you have edited, for what is affected and which tests to run",
  get_history: "for why code is as it is",
  run_sql: "for counts and anything else",
};

export const instructionsFor = (tools: readonly Tool[]): string =>
  [
    "A graph of this repository's code, documents and git history. Ask it before you grep or read whole files: it " +
      "binds each call by scope and type, so it tells namesakes apart and follows interfaces, and its answers are short.",
    ...Object.entries(ADVICE)
      .filter(([name]) => tools.some(({ tool }) => tool === name))
      .map(([name, use]) => `- ${name} ${use}`),
    "A target is a name, Class.method, path:line or an id from an earlier answer. If it is ambiguous or unknown, the " +
      "error lists candidates. possible_callers are unproven. Lines of a file in stale_files may have moved. " +
      "When an answer is truncated, narrow the question or pass its next_cursor as cursor.",
  ].join("\n");
