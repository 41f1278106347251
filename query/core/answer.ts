import { decodeCursor, encodeCursor, fitBudget, listOf, mapLists, MOST_ITEMS, sizeOf, type Body } from "./budget.ts";
import { commonFields, type Answer, type Query } from "./define.ts";
import type { Graph } from "./graph.ts";
import type { Host } from "./host.ts";
import { parseInput, SIZE_INPUTS, withoutAbsent, type Caller } from "./input.ts";
import { requireData } from "./needs.ts";
import { staleFiles } from "./stale.ts";

const MOST_STALE_FILES = 20;

export interface Asking {
  readonly caller: Caller;
  /** Lifts the default budget, for a reader who can scroll. */
  readonly whole?: boolean;
}

/** Runs a query, cuts its answer to one page, and adds what every answer has. */
export async function answerQuery(
  query: Query,
  graph: Graph,
  host: Host,
  rawInput: Record<string, unknown>,
  { caller, whole = false }: Asking = { caller: "tool" },
): Promise<Answer> {
  const given = { ...(whole && query.wholeForPeople), ...withoutAbsent(rawInput) };
  const input = parseInput(query, caller, given);
  for (const need of query.needs ?? []) requireData(graph, need);

  const lists = query.lists ?? [];
  const { cursor, limit: _, max_items: __, ...question } = input;
  const subject = [query.tool, graph.manifest.generation, question];
  const offsets = query.lists && typeof cursor === "string" ? decodeCursor(subject, cursor) : [];
  const budgeted = !whole && !SIZE_INPUTS.some((name) => name in given);
  const pageSize = Number(input.limit ?? input.max_items ?? (budgeted ? MOST_ITEMS : Infinity));

  const body = (await query.run(graph, input, host)) as Body;
  let page = mapLists(body, lists, (items, index) => items.slice(offsets[index]).slice(0, pageSize));
  if (query.finish) page = (await query.finish(graph, page)) as Body;
  const fitted = (reserved: number): Body => (budgeted ? fitBudget(page, lists, query.detail ?? [], reserved) : page);
  const roomy = fitted(0);
  const stale = (await staleFiles(graph, roomy)).slice(0, budgeted ? MOST_STALE_FILES : undefined);
  page = stale.length > 0 ? fitted(sizeOf(stale)) : roomy;

  const answer: Answer = { ...page, ...commonFields(graph.manifest), truncated: page.truncated === true };
  const ends = lists.map((name, index) => (offsets[index] ?? 0) + listOf(page, name).length);
  const cut = lists.filter((name, index) => ends[index]! < listOf(body, name).length);
  if (cut.length > 0) {
    answer.truncated = true;
    answer.totals = Object.fromEntries(cut.map((name) => [name, listOf(body, name).length]));
    answer.next_cursor = encodeCursor(subject, ends);
  }
  if (stale.length > 0) answer.stale_files = stale;
  return answer;
}
