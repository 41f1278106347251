/** The violations of rules, as the web view marks them. A fault in the rules must not cost a screen its picture. */
import { z } from "zod";
import { readBaseline } from "../../project/baseline.ts";
import { BrainError } from "../../schema/errors.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { shortText } from "../core/shared-inputs.ts";
import { sortBy, type Violation } from "../rules/violation.ts";
import { rulesOf, violationsIn } from "../rules/violations.ts";

interface Marks {
  /** The new ones come first. */
  violations: (Violation & { is_known: boolean })[];
  note?: string;
}

/** The rules may be edited while a generation stands. */
const lastFound = (): { rules?: string; found?: Promise<Violation[]> } => ({});

export async function marksIn(graph: Graph): Promise<Marks> {
  try {
    const [rules, last] = [await rulesOf(graph), graph.memo(lastFound)];
    if (rules.length === 0) return { violations: [] };
    if (last.rules !== JSON.stringify(rules))
      Object.assign(last, { rules: JSON.stringify(rules), found: violationsIn(graph, rules) });
    const { fresh, known } = sortBy(readBaseline(graph), await last.found!);
    return {
      violations: [...fresh, ...known].map((violation, index) => ({ ...violation, is_known: index >= fresh.length })),
    };
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    return { violations: [], note: `The rules were not checked. ${error.message}` };
  }
}

export const ruleMarks = defineQuery({
  tool: "rule_marks",
  description: "Lists the violations of rules, in the project or in one file.",
  input: z.object({ path: shortText.optional() }),
  lists: ["violations"],
  run: async (graph, { path }): Promise<Marks> => {
    const marks = await marksIn(graph);
    return {
      ...marks,
      violations: marks.violations.filter((violation) => violation.path === (path ?? violation.path)),
    };
  },
});
