/** A workspace's run, as people see it: a line for each repository on stderr, and the conclusion. */
import type { Block } from "../query/core/define.ts";
import type { Report, RunReport, WorkspaceEvent } from "../workspace/run.ts";
import type { GlobalFlags } from "./command.ts";
import { note } from "./output.ts";

const CLEAR_LINE = "\r\u001B[K";

export const hasFailed = ({ result }: Report): boolean => result === "failed" || result === "missing";

export function describeReport(report: Report): string {
  const { name, result, detail, changed, seconds } = report;
  if (hasFailed(report)) return `${name}: ${result}. ${detail}`;
  return `${name}: ${changed ? "indexed" : "unchanged"}${result === "partial" ? " (partial)" : ""}, ${seconds.toFixed(2)} s`;
}

/** On a terminal, the last line shows what the jobs under way are doing. */
export function workspaceDisplay(flags: GlobalFlags): (event: WorkspaceEvent) => void {
  const { stderr } = process;
  const active = new Map<string, string>();
  const draw = (text: string): void => {
    if (stderr.isTTY && !flags.quiet) stderr.write(CLEAR_LINE + text.slice(0, (stderr.columns || 80) - 1));
  };
  return (event) => {
    draw("");
    if (event.type === "step") active.set(event.name, `${event.name}: ${event.step}`);
    else if (event.type === "note") note(flags, event.message);
    else {
      active.delete(event.report.name);
      note(flags, `[${event.done}/${event.total}] ${describeReport(event.report)}`);
    }
    if (active.size > 0) draw([...active.values()].join("   "));
  };
}

export const clearDisplay = (flags: GlobalFlags): void =>
  void (process.stderr.isTTY && !flags.quiet && process.stderr.write(CLEAR_LINE));

export function conclusionOf({ published, generation, seconds, repositories }: RunReport): string {
  if (!published) return `Nothing changed; generation ${generation} is the latest.`;
  const changed = repositories.filter((each) => each.changed).length;
  return `Published generation ${generation} in ${seconds.toFixed(2)} s; ${changed} of ${repositories.length} repositories changed.`;
}

export function reportBlocks(report: RunReport): Block[] {
  const failed = report.repositories.filter(hasFailed).map(({ name, result, detail }) => ({ name, result, detail }));
  return [{ title: "These keep their last graph, if they have one:", rows: failed }, conclusionOf(report)];
}
