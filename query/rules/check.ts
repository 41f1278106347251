import { z } from "zod";
import { baselineFile, readBaseline, writeBaseline } from "../../project/baseline.ts";
import type { Rule } from "../../project/config.ts";
import { findRepository } from "../../project/git.ts";
import { compilePatterns } from "../../project/patterns.ts";
import { pathInside } from "../../project/root.ts";
import { BrainError } from "../../schema/errors.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { counted, namesOf } from "../core/text.ts";
import { hasCheckout } from "../core/stale.ts";
import { isClone } from "../core/workspace.ts";
import { darkAmong } from "../unseen/blind-spots.ts";
import { exceptionsOf, subjectsOf } from "./patterns.ts";
import { checkBlocks, checkMarkdown, type Check } from "./report.ts";
import { checkSarif } from "./sarif.ts";
import { entryOf, sortBy } from "./violation.ts";
import { rulesOf, violationsIn } from "./violations.ts";

const NO_RULES =
  'No rules are set; add some to .brain/config.yaml, such as rules: [{ name: no-cycles, acyclic: "src/**" }].';

/** A gate that passed on an old graph would pass anything. */
async function requireCurrent(graph: Graph, host: Host): Promise<void> {
  const checkout = await host.checkout(graph);
  const differing = checkout ? [...checkout.edited, ...checkout.unreadable, ...checkout.removed] : [];
  if (differing.length === 0) return;
  throw new BrainError(
    "GRAPH_BEHIND",
    `The graph is behind the checkout in ${counted(differing.length, "file")} (${namesOf(differing)}); run \`brain pipeline run --changed\` first.`,
  );
}

function governedBy(rules: readonly Rule[]): (path: string) => boolean {
  const tests = rules.map((rule) => [compilePatterns(subjectsOf(rule)), exceptionsOf(rule)] as const);
  return (path) => tests.some(([isSubject, isExcepted]) => isSubject(path) && !isExcepted(path));
}

export const check = defineQuery({
  command: "check",
  tool: "check_rules",
  description:
    "Checks the architecture rules of the configuration: forbidden dependencies, layers, cycles and SQL. Use after changing imports.",
  input: z.object({
    rule: z.string().max(1000).optional().describe("The one rule to check."),
    all: z.boolean().default(false).describe("Also list what the baseline excuses."),
  }),
  commandInput: z.object({
    update_baseline: z.boolean().default(false).describe("Accept the violations that there are now, and no others."),
  }),
  needs: ["bodies"],
  lists: ["violations", "fixed"],
  detail: ["chain"],
  wholeAsCommand: true,
  run: async (graph, { rule: only, all, update_baseline }, host): Promise<Check> => {
    const isHere = await hasCheckout(graph);
    if (graph.peers && !isHere)
      throw new BrainError(
        "tool_unavailable",
        `The rules of ${graph.repository} lie in its checkout, which this machine lacks; list it with its path.`,
      );
    if (update_baseline && graph.peers && isClone(graph, graph.root))
      throw new BrainError(
        "INVALID_ARGUMENT",
        `The workspace's clone of ${graph.repository} keeps no edit; update the baseline in a checkout of your own.`,
      );
    const configured = await rulesOf(graph);
    // To an agent that is news. A gate without rules must not pass.
    if (configured.length === 0 && !host.tools) throw new BrainError("CONFIG_INVALID", NO_RULES);
    if (configured.length === 0)
      return { rules: [], violations: [], new_count: 0, known_count: 0, fixed: [], note: NO_RULES };
    const rules = configured.filter(({ name }) => name === (only ?? name));
    if (rules.length === 0)
      throw new BrainError(
        "INVALID_ARGUMENT",
        `There is no rule "${only}"; give one of ${configured.map(({ name }) => name).join(", ")}.`,
      );
    await requireCurrent(graph, host);
    const [violations, blind_spots, repository] = await Promise.all([
      violationsIn(graph, rules),
      darkAmong(graph, governedBy(rules)),
      isHere ? findRepository(graph.root) : undefined,
    ]);

    const isChecked = ({ rule }: { rule: string }): boolean => rule === (only ?? rule);
    if (update_baseline) {
      const others = only === undefined ? [] : readBaseline(graph).filter((entry) => !isChecked(entry));
      writeBaseline(graph, [...others, ...violations.map(entryOf)]);
    }
    const { fresh, known, fixed } = sortBy(readBaseline(graph).filter(isChecked), violations);
    const file = baselineFile(graph);
    return {
      rules: rules.map(({ name }) => name),
      violations: [...fresh, ...(all ? known.map((violation) => ({ ...violation, is_known: true as const })) : [])],
      new_count: fresh.length,
      known_count: known.length,
      fixed,
      ...(update_baseline && { baseline_written: pathInside(graph.root, file) ?? file }),
      ...(repository?.prefix && { project_folder: repository.prefix }),
      ...(blind_spots.length > 0 && { blind_spots }),
    };
  },
  fails: ({ new_count }) => new_count > 0,
  show: (answer) => checkBlocks(answer),
  shownAs: "text",
  formats: { markdown: (answer) => checkMarkdown(answer), sarif: (answer) => checkSarif(answer) },
});
