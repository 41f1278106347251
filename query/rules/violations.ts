/** The violations of a project's rules. */
import { loadConfig, type Rule } from "../../project/config.ts";
import type { Graph } from "../core/graph.ts";
import { byPlace } from "../core/items.ts";
import { selectedBy } from "./by-sql.ts";
import { cycles } from "./cycles.ts";
import { forbiddenDependencies } from "./forbidden.ts";
import { allSteps, codeFiles, type Files, type Step } from "./steps.ts";
import { entryOf, keyOf, type Violation } from "./violation.ts";

export const rulesOf = async (graph: Graph): Promise<Rule[]> => (await loadConfig(graph)).config.rules;

/** For any rule but `sql`. Several steps may have one target, as the files of a package do. */
export function brokenAmong(rule: Rule, steps: readonly Step[], files: Files): Violation[] {
  const seen = new Set<string>();
  const isFirst = (key: string): boolean => seen.size < seen.add(key).size;
  return (rule.acyclic ? cycles : forbiddenDependencies)(rule, steps, files)
    .sort(byPlace)
    .filter((violation) => isFirst(keyOf(entryOf(violation))));
}

/** In the order of the rules. */
export async function violationsIn(graph: Graph, rules: readonly Rule[]): Promise<Violation[]> {
  const found = rules.map(async (rule) =>
    rule.sql
      ? (await selectedBy(rule, graph)).sort(byPlace)
      : brokenAmong(rule, await graph.memo(allSteps), await graph.memo(codeFiles)),
  );
  return (await Promise.all(found)).flat();
}
