// The two tools of mycodemap, under their own names and inputs, for agents whose prompts already use them.
import { z } from "zod";
import { defineQuery } from "../core/define.ts";
import { count, namesakePath, target } from "../core/shared-inputs.ts";
import { brief } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import { keyOf, placedIn } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { calls } from "./calls.ts";
import { CALLABLE_KINDS, neighboursOf, programAmong } from "./neighbours.ts";

export const codemapQuery = defineQuery({
  tool: "codemap_query",
  description:
    "Gives a symbol's definition with its direct callers and callees. get_call_graph does the same, with more choices.",
  input: z.object({ symbol: target, filePath: namesakePath }),
  needs: calls.needs,
  lists: calls.lists,
  detail: calls.detail,
  run: (graph, { symbol, filePath }, host) =>
    calls.run(graph, { target: symbol, path: filePath, direction: "both", depth: 1 }, host),
  finish: calls.finish,
});

export const codemapImpact = defineQuery({
  tool: "codemap_impact",
  description:
    "Lists the chains of callers that lead to a symbol, nearest first. impact_analysis adds tests, importers and risk.",
  input: z.object({
    symbol: target,
    filePath: namesakePath,
    depth: count(10).default(3).describe("How many calls away to go."),
    limit: count(100_000).default(50).describe("The most callers."),
  }),
  needs: ["bodies"],
  lists: ["affected_symbols"],
  run: async (graph, { symbol, filePath, depth, limit }, host) => {
    const root = await resolveSymbol(graph, { target: symbol, path: filePath, prefer: CALLABLE_KINDS });
    const { neighbours, truncated } = await neighboursOf(graph, [root], "callers", depth);
    const start = keyOf(placedIn(graph, root));
    const chains = new Map([[start, root.qualified_name]]);
    const affected_symbols = neighbours.map(({ through = [start], sites: _, site_count: __, ...caller }) => {
      const chain = `${caller.qualified_name} → ${chains.get(through[0]!)}`;
      if (!chains.has(keyOf(caller))) chains.set(keyOf(caller), chain);
      return { ...caller, chain };
    });
    const through = await programAmong(graph, neighbours);
    const unseen = await withBlindSpots(graph, host, { symbols: [root], through, isOpenEnded: neighbours.length > 0 });
    return { root_symbol: brief(root), affected_symbols, depth, limit, truncated, ...unseen };
  },
});
