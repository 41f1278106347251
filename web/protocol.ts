/** What the server and the pages agree on. */
import type { Common } from "../query/core/define.ts";
import type { Freshness } from "../query/serving/outcome.ts";

/** The paths of the screens. All else about a view is in the query of its address. */
export const SCREENS = [
  "",
  "search",
  "routes",
  "code",
  "graph",
  "modules",
  "change",
  "impact",
  "generations",
  "sql",
] as const;
export type Screen = (typeof SCREENS)[number];

export interface Status extends Pick<Common, "generation" | "generated_at" | "graph_status"> {
  project: string;
  /** Of a workspace: the names of those that have a graph. */
  repositories?: string[] | undefined;
  /** Changes when the rules or their baseline are edited. */
  rules: string;
  progress: ReturnType<Freshness["progress"]>;
}
