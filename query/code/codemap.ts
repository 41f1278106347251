// The two tools of mycodemap, under their own names and inputs, for agents whose prompts already use them.
import { z } from "zod";
import type { ErrorCode } from "../../schema/errors.ts";
import { defineQuery } from "../core/define.ts";
import { count, namesakePath, target } from "../core/shared-inputs.ts";
import { brief } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import { keyOf, placedIn } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { calls } from "./calls.ts";
import { CALLABLE_KINDS, neighboursOf, programAmong } from "./neighbours.ts";

const STATUSES: Readonly<Partial<Record<ErrorCode, string>>> = {
  SYMBOL_NOT_FOUND: "not_found",
  AMBIGUOUS_EDGE: "ambiguous",
};

const failureFields = (code: ErrorCode): object => ({
  status: STATUSES[code] ?? "unavailable",
  confidence: code === "AMBIGUOUS_EDGE" ? "ambiguous" : "unavailable",
});

const verdict = (isSure: boolean): { status: string; confidence: string } => ({
  status: "ok",
  confidence: isSure ? "high" : "reduced",
});

export const codemapQuery = defineQuery({
  tool: "codemap_query",
  description:
    "Gives a symbol's definition with its direct callers and callees. get_call_graph does the same, with more choices.",
  input: z.object({ symbol: target, filePath: namesakePath }),
  needs: calls.needs,
  lists: calls.lists,
  detail: calls.detail,
  run: async (graph, { symbol, filePath }, host) => {
    const found = await calls.run(graph, { target: symbol, path: filePath, direction: "both", depth: 1 }, host);
    return { ...verdict(!("blind_spots" in found) && !found.possible_callers?.length), ...found };
  },
  finish: calls.finish,
  failureFields,
});

export const codemapImpact = defineQuery({
  tool: "codemap_impact",
  description:
    "Lists the chains of callers that lead to a symbol, nearest first. impact_analysis adds tests, importers and risk.",
  input: z.object({
    symbol: target,
    filePath: namesakePath,
    depth: count(20).default(3).describe("How many calls away to go."),
    limit: count(100_000).default(50).describe("The most callers."),
  }),
  needs: ["bodies"],
  lists: ["affected_symbols"],
  detail: ["signature"],
  run: async (graph, { symbol, filePath, depth, limit }, host) => {
    const root = await resolveSymbol(graph, { target: symbol, path: filePath, prefer: CALLABLE_KINDS });
    const { neighbours, truncated } = await neighboursOf(graph, [root], "callers", depth);
    const start = keyOf(placedIn(graph, root));
    const ways = new Map([[start, { path: [root.id], chain: root.qualified_name }]]);
    const affected_symbols = neighbours.map(({ through = [start], sites: _, site_count: __, depth = 1, ...caller }) => {
      const [nearer, { id, name, kind, path: file_path, line }] = [ways.get(through[0]!)!, caller];
      const way = { path: [...nearer.path, id], chain: `${caller.qualified_name} → ${nearer.chain}` };
      if (!ways.has(keyOf(caller))) ways.set(keyOf(caller), way);
      return { ...caller, symbol: { id, name, kind, file_path, line }, depth, ...way };
    });
    const through = await programAmong(graph, neighbours);
    const unseen = await withBlindSpots(graph, host, { symbols: [root], through, isOpenEnded: neighbours.length > 0 });
    const isSure = !unseen.blind_spots && !truncated && !neighbours.some(({ inferred }) => inferred);
    return { ...verdict(isSure), root_symbol: brief(root), affected_symbols, depth, limit, truncated, ...unseen };
  },
  failureFields,
});
