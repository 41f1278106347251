/** The rule `acyclic`. Every import on a cycle is a violation, so that a baseline lets no cycle grow. */
import type { Rule } from "../../project/config.ts";
import { groupBy } from "../../schema/group.ts";
import { filesMatching } from "./patterns.ts";
import type { Files, Step } from "./steps.ts";
import { violationOf, type Violation } from "./violation.ts";

interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly step: Step;
}

/** As in `import_cycles`, only what runs as a file loads counts. */
const betweenModules = (steps: readonly Step[], files: Files): Arrow[] =>
  steps
    .filter(({ loads }) => loads)
    .map((step) => ({ from: files.get(step.path)!.module_id, to: files.get(step.to)!.module_id, step }));

/** A step joins two entries of one folder, the deepest that holds both files. Only those that are folders count. */
const betweenFolders = (steps: readonly Step[]): Arrow[] =>
  steps.flatMap((step) => {
    const [from, to] = [step.path, step.to].map((path) => path.split("/").slice(0, -1)) as [string[], string[]];
    const depth = from.findIndex((part, index) => part !== to[index]) + 1;
    const counts = (step.isImport || step.loads) && depth > 0 && depth <= to.length;
    return counts ? [{ from: from.slice(0, depth).join("/"), to: to.slice(0, depth).join("/"), step }] : [];
  });

/** Takes away, time and again, the arrows that nothing leads to or that lead nowhere. That leaves little of most projects. */
function withoutLooseEnds(arrows: readonly Arrow[]): readonly Arrow[] {
  for (;;) {
    const [starts, ends] = [new Set(arrows.map(({ from }) => from)), new Set(arrows.map(({ to }) => to))];
    const kept = arrows.filter(({ from, to }) => ends.has(from) && starts.has(to));
    if (kept.length === arrows.length) return kept;
    arrows = kept;
  }
}

export function cycles(rule: Rule, steps: readonly Step[], files: Files): Violation[] {
  const members = new Set(rule.acyclic!.flatMap((pattern) => [...filesMatching(rule, pattern, files)]));
  const inside = steps.filter(({ path, to }) => members.has(path) && members.has(to));
  const all = rule.between === "folders" ? betweenFolders(inside) : betweenModules(inside, files);
  const arrows = withoutLooseEnds(all.filter(({ from, to }) => from !== to));
  const arriving = groupBy(arrows, ({ to }) => to);

  return [...groupBy(arrows, ({ from }) => from)].flatMap(([start, leaving]) => {
    const back = new Map<string, Arrow | undefined>([[start, undefined]]);
    for (const node of back.keys())
      for (const arrow of arriving.get(node) ?? []) if (!back.has(arrow.from)) back.set(arrow.from, arrow);
    return leaving
      .filter(({ to }) => back.has(to))
      .map((first) => {
        const way: Step[] = [];
        for (let arrow: Arrow | undefined = first; arrow; arrow = back.get(arrow.to)) way.push(arrow.step);
        const { target, isImport } = first.step;
        return violationOf(
          rule,
          way,
          target,
          `${isImport ? "Imports" : "Uses"} ${target}, on a cycle of ${way.length} ${rule.between ?? "modules"}.`,
        );
      });
  });
}
