import { z } from "zod";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { defineQuery } from "../core/define.ts";
import { nodeOf, type DiagramEdge } from "../core/diagram.ts";
import type { Graph } from "../core/graph.ts";
import { count, namesakePath, target } from "../core/shared-inputs.ts";
import { brief, heading, place } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { calledName } from "../core/names.ts";
import { entryPointsAmong } from "../core/routes.ts";
import { keyOf } from "../core/workspace.ts";
import { CALLABLE_KINDS, neighboursOf, possibleCallersOf, wayOf, type Neighbour } from "./neighbours.ts";
import { neighbourRows, withSiteText } from "./show-neighbours.ts";

async function noCallers(
  graph: Graph,
  symbol: SymbolRow,
  possible: readonly Neighbour[],
  isBlind: boolean,
): Promise<string> {
  const [entry] = await entryPointsAmong(graph, [symbol.id]);
  if (entry) return `No call is known to reach it. It is run from outside: ${entry.reason} (${place(entry)}).`;
  const name = calledName(symbol);
  if (possible.length > 0) {
    return `No call is known to reach it, but unresolved calls or uses as a value of "${name}" exist: see possible_callers.`;
  }
  if (symbol.is_implicitly_used) return "No call is known to reach it, but the language may run it without one.";
  return isBlind
    ? "No call is known to reach it, but the graph cannot see all that may: see blind_spots."
    : `No call reaches it, and there is no unresolved call of "${name}".`;
}

export const calls = defineQuery({
  command: "calls",
  tool: "get_call_graph",
  description:
    "Lists who calls a function and what it calls, with the line of each call. Use instead of grep to find callers: " +
    "calls are bound by scope and type, not by name, and followed through interfaces, overrides and HTTP requests (`via`); `inferred` marks one " +
    "that rests on types seen at call sites. " +
    "Calls that could not be bound are listed apart, as possible_callers.",
  input: z.object({
    target,
    direction: z.enum(["callers", "callees", "both"]).default("both").describe("Which side to list."),
    depth: count(10).default(1).describe("How many calls away to go."),
    path: namesakePath,
  }),
  needs: ["bodies"],
  lists: ["callers", "callees", "possible_callers"],
  detail: ["text"],
  run: async (graph, { direction, depth, ...named }, host) => {
    const symbol = await resolveSymbol(graph, { ...named, prefer: CALLABLE_KINDS });
    const walking = direction === "callees" ? undefined : neighboursOf(graph, [symbol], "callers", depth);
    const isOpenEnded = walking?.then(({ neighbours }) => neighbours.length > 0).catch(() => true);
    const [up, down, possible, unseen] = await Promise.all([
      walking,
      direction === "callers" ? undefined : neighboursOf(graph, [symbol], "callees", depth),
      direction === "callees" ? [] : possibleCallersOf(graph, [symbol]),
      walking && withBlindSpots(graph, host, { symbols: [symbol], isOpenEnded }),
    ]);
    const isUncalled = up?.neighbours.length === 0;
    return {
      symbol: brief(symbol),
      callers: up?.neighbours ?? [],
      callees: down?.neighbours ?? [],
      possible_callers: possible,
      ...(isUncalled && { note: await noCallers(graph, symbol, possible, unseen?.blind_spots !== undefined) }),
      ...unseen,
      truncated: up?.truncated || down?.truncated,
    };
  },
  finish: (graph, page) => withSiteText(graph, page),
  show: ({ symbol, note, callers, callees, possible_callers }) => [
    heading(symbol),
    { title: `Callers (${callers.length})`, rows: neighbourRows(callers), empty: note },
    { title: `Possible callers (${possible_callers.length})`, rows: neighbourRows(possible_callers) },
    { title: `Callees (${callees.length})`, rows: neighbourRows(callees) },
  ],
  diagram: ({ symbol, callers, callees }) => {
    const nodes = new Map([symbol, ...callers, ...callees].map((node) => [keyOf(node), nodeOf(node)]));
    const edgesOf = (entry: Neighbour): DiagramEdge[] =>
      (entry.through ?? [keyOf(symbol)])
        .filter((id) => nodes.has(id))
        .map((id) => ({ from: nodes.get(id)!, to: nodeOf(entry), label: wayOf(entry) }));
    const inward = callers.flatMap(edgesOf).map((edge) => ({ ...edge, from: edge.to, to: edge.from }));
    return [[...inward, ...callees.flatMap(edgesOf)], [nodeOf(symbol)]];
  },
});
