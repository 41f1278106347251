/** The rule `sql`: each row of a SELECT is a violation. It may come with a repository, so it runs as an agent's SQL does. */
import type { Rule } from "../../project/config.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Graph } from "../core/graph.ts";
import { sourceOf } from "../sql/run-sql.ts";
import { exceptionsOf } from "./patterns.ts";
import type { Violation } from "./violation.ts";

const LIMITS = { mostRows: 100_000, mostBytes: 64 * 2 ** 20 };
const MOST_SECONDS = 60;

export async function selectedBy(rule: Rule, graph: Graph): Promise<Violation[]> {
  const invalid = (problem: string): BrainError =>
    new BrainError("CONFIG_INVALID", `In the rule "${rule.name}": ${problem}`);
  const { runLimited } = await import("../sql/limits.ts");
  const { columns, rows, truncated } = await runLimited(
    { ...sourceOf(graph), query: rule.sql!, ...LIMITS },
    MOST_SECONDS,
  ).catch((error: unknown) => Promise.reject(error instanceof BrainError ? invalid(error.message) : error));
  if (!columns.includes("path")) throw invalid("the query has no column path; select path, line and message.");
  if (truncated) throw invalid(`the query gives more than ${LIMITS.mostRows} rows, or 64 MB; narrow it.`);

  const isExcepted = exceptionsOf(rule);
  return rows
    .map(({ path, line, message, target }): Violation => {
      if (typeof path !== "string") throw invalid("a row has no text in path; give each row its file.");
      const said = [message, rule.message].filter((part) => part !== null && part !== undefined).join(" ") || rule.name;
      const at = Math.max(1, Math.trunc(Number(line)) || 1);
      return { rule: rule.name, path, line: at, message: said, target: String(target ?? message ?? "") };
    })
    .filter(({ path }) => !isExcepted(path));
}
