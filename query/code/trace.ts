import { dirname } from "node:path/posix";
import { z } from "zod";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { hasTraitSql } from "../../schema/tables/languages.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { withSymbolAnywhere } from "../core/homes.ts";
import { distinct, idsIn } from "../core/items.ts";
import { count, namesakePath, shortText, target } from "../core/shared-inputs.ts";
import { rawSql, sql } from "../core/sql.ts";
import { brief, symbolsById, type BriefSymbol } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import { inRepository, isAtHome, keyOf, placedIn } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import type { Step } from "./call-steps.ts";
import { walkCalls } from "./call-walk.ts";
import { membersOf } from "./members.ts";
import { CALLABLE_KINDS, wayOf } from "./neighbours.ts";
import { runBy, withConstructors } from "./stand-ins.ts";

const DEFAULT_DEPTH = 3;
const MOST_DEPTH = 20;
const MOST_CHAINS = 2000;
const MOST_SUGGESTIONS = 10;

type Chain = readonly Step[];

/** Every way onward from the root, each ending at the depth, at a leaf, or where it meets itself. */
function* chainsFrom(root: string, onward: Map<string, Step[]>, depth: number, chain: Chain = []): Generator<Chain> {
  const id = chain.length > 0 ? keyOf(chain.at(-1)!.node) : root;
  const next = chain.length < depth && !chain.some((step) => step.from === id) ? (onward.get(id) ?? []) : [];
  if (next.length === 0 && chain.length > 0) yield chain;
  for (const step of next) yield* chainsFrom(root, onward, depth, [...chain, step]);
}

/** Every shortest way that ends with this step. */
function* chainsEndingIn(last: Step, arrivals: Map<string, Step[]>): Generator<Chain> {
  if (last.depth === 1) return yield [last];
  for (const before of arrivals.get(last.from)!.filter((step) => step.depth === last.depth - 1)) {
    for (const chain of chainsEndingIn(before, arrivals)) yield [...chain, last];
  }
}

function firstChains(...sources: Iterable<Chain>[]): Chain[] {
  const chains: Chain[] = [];
  for (const source of sources) {
    for (const chain of source) if (chains.push(chain) >= MOST_CHAINS) return chains;
  }
  return chains;
}

async function chainsBetween(
  graph: Graph,
  root: SymbolRow,
  goals: ReadonlySet<string>,
  depth: number,
): Promise<Chain[]> {
  const { steps } = await walkCalls(graph, [root], "callees", depth, (node) => goals.has(keyOf(node)));
  const arrivals = groupBy(steps, (step) => keyOf(step.node));
  const dispatches = (chain: Chain): number => chain.filter((step) => step.via || step.isInferred).length;
  const lasts = steps.filter((step) => goals.has(keyOf(step.node)));
  const chains = firstChains(...lasts.map((last) => chainsEndingIn(last, arrivals)));
  return chains.sort((a, b) => dispatches(a) - dispatches(b));
}

const ARROW = " → ";

/** For each file of a language that names code by its package, that name. */
async function packageNames(graph: Graph): Promise<Map<string, string>> {
  const rows = await graph.rows<{ path: string; name: string }>(sql`
    SELECT f.path, regexp_extract(m.name, '([^/]+?)(/v\\d+)?$', 1) AS name
    FROM files f JOIN file_modules m ON m.file = f.path AND m.id = f.module_id
    WHERE ${rawSql(hasTraitSql("f.language", "named_by_package"))}`);
  return new Map(rows.map(({ path, name }) => [path, name]));
}

async function spell(graph: Graph, root: SymbolRow, chains: readonly Chain[]): Promise<string[]> {
  const packages = await graph.memo(packageNames);
  const link = ({ node, via, isInferred, sites }: Step): string => {
    const own =
      isAtHome(graph, node) && dirname(node.path) !== dirname(root.path) ? packages.get(node.path) : undefined;
    const place = node.repository !== sites[0]!.repository ? `${node.repository}:` : own ? `${own}.` : "";
    const way = wayOf({ via, inferred: isInferred || undefined });
    return `${place}${node.qualified_name}${way ? ` (${way})` : ""}`;
  };
  return [...new Set(chains.map((chain) => [root.qualified_name, ...chain.map(link)].join(ARROW)))];
}

/** Each chain shows only where it parts from the one before. */
function asTree(chains: readonly string[]): string {
  const links = chains.map((chain) => chain.split(ARROW));
  const lines = links.flatMap((own, index) => {
    const shared = own.findIndex((name, depth) => name !== links[index - 1]?.[depth]);
    return own
      .map((name, depth) => `${"  ".repeat(depth)}${depth > 0 ? "→ " : ""}${name}`)
      .slice(shared < 0 ? own.length : shared);
  });
  return lines.join("\n");
}

async function noCalls(graph: Graph, root: SymbolRow): Promise<string> {
  const inner = (await membersOf(graph, root)).filter(({ kind }) => kind === "function" || kind === "method");
  const standing = (await runBy(graph, [root.id])).filter((standIn) => standIn.isDynamic);
  const overrides = await graph.lookup(symbolsById, idsIn(standing));
  const [what, others] = overrides.length > 0 ? ["overrides it", overrides] : ["it defines", inner];
  const names = distinct(others.map((other) => other.qualified_name)).slice(0, MOST_SUGGESTIONS);
  return `It makes no resolved call within the project${names.length > 0 ? `; trace what ${what}: ${names.join(", ")}` : ""}.`;
}

interface Trace {
  symbol: BriefSymbol;
  call_chain: string[];
  /** The first chain, with the place of each call. */
  steps?: (BriefSymbol<string> & { called_at: { path: string; line: number }; via?: string; inferred?: true })[];
  note?: string;
  truncated?: boolean;
}

export const trace = defineQuery({
  command: "trace",
  tool: "trace_calls",
  description:
    "Follows the calls that a function makes, as chains such as `a → b → c`. Use to learn a flow from its entry point, " +
    "or, with `to`, to find how one function reaches another. `(via X)` marks a call that goes through the interface or route X.",
  input: z.object({
    name: target,
    depth: count(MOST_DEPTH)
      .optional()
      .describe(`The longest chain. Default: ${DEFAULT_DEPTH}; with \`to\`, ${MOST_DEPTH}.`),
    to: shortText.optional().describe("Give only the shortest chains that reach this symbol."),
    path: namesakePath,
  }),
  needs: ["bodies"],
  lists: ["call_chain"],
  run: async (graph, { name, to, path, depth = to ? MOST_DEPTH : DEFAULT_DEPTH }, host): Promise<Trace> => {
    const root = await resolveSymbol(graph, { target: name, path, prefer: CALLABLE_KINDS });
    if (to === undefined) {
      const { steps: all, truncated } = await walkCalls(graph, [root], "callees", depth);
      // The doubles that tests put in are no part of the program's flow.
      const steps = all.filter(({ via, node }) => root.is_test || !(via && node.is_test));
      const onward = groupBy(steps, (step) => step.from);
      const chains = firstChains(chainsFrom(keyOf(placedIn(graph, root)), onward, depth));
      return {
        symbol: brief(root),
        call_chain: await spell(graph, root, chains),
        ...(chains.length === 0 && { note: await noCalls(graph, root) }),
        truncated: truncated || chains.length === MOST_CHAINS,
      };
    }
    const { goal, keys } = await withSymbolAnywhere(
      graph,
      { target: to, prefer: CALLABLE_KINDS },
      async (there, goal) => ({
        goal,
        keys: (await withConstructors(there, [goal])).map((each) => keyOf(placedIn(there, each))),
      }),
    );
    const chains = await chainsBetween(graph, root, new Set(keys), depth);
    const steps = chains[0]?.map(({ node, sites, via, isInferred }) => ({
      ...brief(node),
      ...(via && { via }),
      ...(isInferred && { inferred: isInferred }),
      called_at: placedIn(sites[0]!, { path: sites[0]!.path, line: sites[0]!.line }),
    }));
    const note = `No chain of up to ${depth} resolved calls reaches ${goal.qualified_name}; its possible_callers may show a way.`;
    const unseen =
      !steps &&
      (await inRepository(graph, goal, (there) => withBlindSpots(there, host, { symbols: [goal], through: [root] })));
    return {
      symbol: brief(root),
      call_chain: await spell(graph, root, chains),
      ...(steps ? { steps } : { note }),
      ...unseen,
    };
  },
  show: ({ call_chain, note }) => [call_chain.length > 1 ? asTree(call_chain) : call_chain[0], note],
});
