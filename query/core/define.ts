import type { z } from "zod";
import type { ErrorCode } from "../../schema/errors.ts";
import type { Manifest } from "../../schema/generation.ts";
import { dot, mermaid, type Diagram } from "./diagram.ts";
import type { Graph } from "./graph.ts";
import type { Host, Task } from "./host.ts";

/** The fields that every answer has. */
export interface Common {
  graph_status: "complete" | "partial" | "missing";
  generation: number | null;
  generated_at: string | null;
  truncated: boolean;
  next_cursor?: string;
  /** The full length of each list that was cut. */
  totals?: Record<string, number>;
  stale_files?: string[];
  /** What the graph cannot see, where that could change the answer. */
  blind_spots?: string[];
}

export const commonFields = (manifest: Manifest | undefined): Common => ({
  graph_status: manifest?.status ?? "missing",
  generation: manifest?.generation ?? null,
  generated_at: manifest?.generated_at ?? null,
  truncated: false,
});

export type Answer<Body = Record<string, unknown>> = Body & Common;

/** What people see: text as it is, or rows as a table. An empty table shows its `empty` text, or nothing. */
export type Block = string | undefined | { title?: string; rows: readonly Record<string, unknown>[]; empty?: string };

type Inputs = z.ZodObject<z.ZodRawShape>;

interface Definition<Input extends Inputs> {
  /** Absent for a tool that is no command. */
  readonly command?: string;
  readonly tool: string;
  /** What it answers, then when to use it. The first sentence is the command's help. */
  readonly description: string;
  /** Flat, and each field described. The first is the command's positional argument. */
  readonly input: Input;
}

export interface Query<
  Input extends Inputs = Inputs,
  Body extends object = object,
  Flags extends Inputs = Inputs,
> extends Definition<Input> {
  /** Inputs of the command alone. `run` receives them with the others. */
  readonly commandInput?: Flags;
  /** The stages whose tables it reads. Without one of them the answer is `tool_unavailable`. */
  readonly needs?: readonly Need[];
  /** The lists of the answer that may be cut to fit the budget. Naming any adds the inputs `limit` and `cursor`. */
  readonly lists?: readonly string[];
  /** Fields of those lists' items that are dropped, in this order, before any item is. */
  readonly detail?: readonly string[];
  /** As a command it lists everything, even with `--json`. */
  readonly wholeAsCommand?: boolean;
  /** For a query that does its own paging: the inputs that lift its budget, where a person reads the answer. */
  readonly wholeForPeople?: Readonly<Record<string, number>>;
  /** Returns the answer's own fields. It may set `truncated` and `next_cursor` where it does its own paging. */
  run(graph: Graph, input: z.output<Input> & Partial<z.output<Flags>>, host: Host): Promise<Body>;
  /** Adds what is too costly to find for every item, once the lists are cut to what one answer could hold. */
  finish?(graph: Graph, page: NoInfer<Body>): Promise<object>;
  /** The answer for people. Without it, each list is a table and each other field a line. */
  show?(answer: Answer<NoInfer<Body>>, flags: Partial<z.output<Flags>>): Block[];
  /** The value of `--format` that stands for `show`. Default: `table`. */
  readonly shownAs?: string;
  /** Whether the command ends with the exit status 1, though it has an answer. */
  fails?(answer: NoInfer<Body>, flags: Partial<z.output<Flags>>): boolean;
  /** Further fields of a server's answer where the query fails. */
  failureFields?(code: ErrorCode): object;
  /** The answer as a picture, which gives the command the formats `mermaid` and `dot`. */
  diagram?(answer: NoInfer<Body>): Diagram;
  /** Further values of the command's `--format`. */
  readonly formats?: Readonly<Record<string, Format<NoInfer<Body>>>>;
}

/** Written as a method, so that a list may hold queries with different answers. */
type Format<Body> = { print(answer: Answer<Body>): string }["print"];

/** A tool that changes something, and works before any graph exists. `mcp start` does not offer it. */
export interface Action<Input extends Inputs = Inputs> extends Definition<Input> {
  readonly usesNetwork?: boolean;
  act(host: Host, input: z.output<Input>, task: Task): Promise<object>;
}

export type Tool = Query | Action;

/** A stage of the pipeline, or what the mini profile may lack. `bodies` stands for private symbols, calls and tests too. */
export type Need = "history" | "embed" | "bodies" | "imports";

export function defineQuery<Input extends Inputs, Body extends object, Flags extends Inputs = Input>(
  query: Query<Input, Body, Flags>,
): Query<Input, Body, Flags> {
  const { diagram } = query;
  if (!diagram) return query;
  return { ...query, formats: { mermaid: (body) => mermaid(...diagram(body)), dot: (body) => dot(...diagram(body)) } };
}

export const defineAction = <Input extends Inputs>(action: Action<Input>): Action<Input> => action;

export const isQuery = (tool: Tool): tool is Query => "run" in tool;
