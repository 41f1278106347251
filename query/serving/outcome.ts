/** Runs a tool for a server, whatever its protocol: waits for a refresh that is due, and says how fresh the answer is. */
import { setTimeout as delay } from "node:timers/promises";
import type { Project } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { answerQuery } from "../core/answer.ts";
import { commonFields, isQuery, type Action, type Common, type Query, type Tool } from "../core/define.ts";
import { failureOf, type Failure } from "../core/failure.ts";
import type { Host, Task } from "../core/host.ts";
import { parseInput, withoutAbsent } from "../core/input.ts";
import { BrainError } from "../../schema/errors.ts";
import type { FollowedGraph } from "./followed-graph.ts";

/** What a server knows of the process that keeps its graph fresh. */
export interface Freshness {
  /** True once no refresh is due; false if one still is after the time. */
  whenFresh(timeoutMs: number): Promise<boolean>;
  /** What the build under way is doing, why the last one failed, or that a rollback holds it off. */
  progress(): { readonly state: "building" | "failed" | "held"; readonly message: string } | undefined;
}

/** All that one server's connections share. */
export interface Serving {
  readonly project: Project;
  readonly graph: FollowedGraph;
  readonly host: Host & { readonly tools: readonly Tool[] };
  readonly freshness?: Freshness;
}

const REFRESH_WAIT_MS = 5000;

/** How long the news of an edit may take to arrive. */
const WATCHER_DELAY_MS = 150;

/** While a build is under way or has failed, the usual advice to start one would mislead. */
function explain(error: unknown, freshness: Freshness | undefined): unknown {
  const progress = freshness?.progress();
  if (!progress || progress.state === "held" || !(error instanceof BrainError)) return error;
  const { state, message } = progress;
  if (error.code === "GRAPH_NOT_FOUND") {
    const cause =
      state === "failed" ? `could not be built: ${message}` : `is being built (${message}); ask again shortly.`;
    return new BrainError(error.code, `The first graph ${cause}`);
  }
  return error.code === "tool_unavailable" && state === "building" && error.details.stage
    ? new BrainError(error.code, `The graph has no ${error.details.stage} data yet (${message}); ask again shortly.`)
    : error;
}

export function publishedFields(project: Project, generation?: number): Common {
  try {
    return commonFields(trustedManifest(project, generation));
  } catch {
    return commonFields(undefined);
  }
}

export type Outcome = Common & Partial<Failure> & { refreshing?: true; refresh_failed?: string; refresh_held?: string };

const failed = (error: unknown, { project, freshness }: Serving): Outcome => ({
  ...failureOf(explain(error, freshness)),
  ...publishedFields(project),
});

async function ask(serving: Serving, query: Query, input: Record<string, unknown>): Promise<Outcome> {
  const { graph, host, freshness } = serving;
  const isFresh = (await freshness?.whenFresh(REFRESH_WAIT_MS)) ?? true;
  const outcome = await graph
    .use((opened) => answerQuery(query, opened, host, input))
    .catch((error: unknown): Outcome => {
      const failure = failed(error, serving);
      return { ...query.failureFields?.(failure.error!.code), ...failure };
    });
  const progress = freshness?.progress();
  if (progress?.state === "failed") return { ...outcome, refresh_failed: progress.message };
  if (progress?.state === "held") return { ...outcome, refresh_held: progress.message };
  return isFresh ? outcome : { ...outcome, refreshing: true };
}

/** A query can overtake the news of an edit, so an outcome that looks out of date is worth a second try. */
async function askFresh(serving: Serving, query: Query, input: Record<string, unknown>): Promise<Outcome> {
  const outcome = await ask(serving, query, input);
  const looksOld = outcome.stale_files !== undefined || outcome.error?.code === "SYMBOL_NOT_FOUND";
  if (!serving.freshness || !looksOld || outcome.refreshing || outcome.refresh_held) return outcome;
  await delay(WATCHER_DELAY_MS);
  return ask(serving, query, input);
}

async function act(serving: Serving, action: Action, input: Record<string, unknown>, task: Task): Promise<Outcome> {
  try {
    const body = await action.act(serving.host, parseInput(action, "tool", withoutAbsent(input)), task);
    return { ...publishedFields(serving.project), ...body };
  } catch (error) {
    return failed(error, serving);
  }
}

/** Never throws: a failure is an outcome with an `error`. */
export const outcomeOf = (
  serving: Serving,
  tool: Tool,
  input: Record<string, unknown>,
  task: Task,
): Promise<Outcome> => (isQuery(tool) ? askFresh(serving, tool, input) : act(serving, tool, input, task));
