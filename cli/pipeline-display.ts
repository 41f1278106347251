/** A run, as people see it: progress on stderr, and the closing table. */
import type { RunEvent, Step, StepReport } from "../pipeline/progress.ts";
import type { RunSummary } from "../pipeline/run.ts";
import type { Block } from "../query/core/define.ts";
import type { GlobalFlags } from "./command.ts";
import { note } from "./output.ts";

const BAR_WIDTH = 20;
const REDRAW_MS = 80;
const CLEAR_LINE = "\r\u001B[K";
const MOST_LISTED = 20;

const describeCounts = ({ counts = {} }: StepReport): string =>
  Object.entries(counts)
    .map(
      ([name, count]) =>
        `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? name.replace(/s$/, "") : name}`,
    )
    .join(", ");

function bar(step: Step, done: number, total: number | undefined): string {
  if (!total) return done > 0 ? `${step} ${done}` : step;
  const filled = Math.round((BAR_WIDTH * Math.min(done, total)) / total);
  return `${step} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total}`;
}

/** Bars on a terminal, and otherwise one line a stage. */
export function progressDisplay(flags: GlobalFlags): (event: RunEvent) => void {
  const { stderr } = process;
  const drawsBars = stderr.isTTY && !flags.quiet;
  const active = new Map<Step, string>();
  let drawnAt = 0;
  const draw = (): void => {
    drawnAt = performance.now();
    stderr.write(CLEAR_LINE + [...active.values()].join("   ").slice(0, (stderr.columns || 80) - 1));
  };
  return (event) => {
    if (event.type === "note") {
      if (drawsBars) stderr.write(CLEAR_LINE);
      note(flags, event.message);
    } else if (event.type === "progress") {
      active.set(event.step, bar(event.step, event.done, event.total));
      if (drawsBars && (event.done === 0 || performance.now() - drawnAt > REDRAW_MS)) draw();
    } else if (event.type === "ended") {
      active.clear();
      if (drawsBars) draw();
    } else {
      const { report } = event;
      active.delete(report.stage);
      const facts = [
        report.status !== "complete" && report.status,
        describeCounts(report),
        report.detail,
        `${report.seconds.toFixed(2)} s`,
      ].filter(Boolean);
      if (drawsBars) draw();
      else note(flags, `${report.stage}: ${facts.join(", ")}`);
    }
  };
}

export function conclusion({ mode, generation, graph_status, seconds }: RunSummary): string {
  if (mode === "held")
    return `Generation ${generation} is held by a rollback, so edits are not indexed; run \`brain pipeline run\` to go on.`;
  if (mode === "unchanged") return `Nothing changed; generation ${generation} is up to date.`;
  return `Published generation ${generation}${graph_status === "partial" ? " (partial)" : ""} in ${seconds.toFixed(2)} s.`;
}

export function summaryBlocks(summary: RunSummary): Block[] {
  if (!summary.published) return [conclusion(summary)];
  const stages = summary.stages.map((report) => ({
    stage: report.stage,
    status: report.status,
    time: `${report.seconds.toFixed(2)} s`,
    counts: describeCounts(report),
    detail: report.detail,
  }));
  const skipped = summary.skipped_files;
  const more = skipped.length - MOST_LISTED;
  return [
    { rows: stages },
    { title: "Files that were not indexed:", rows: skipped.slice(0, MOST_LISTED) },
    more > 0 ? `${more} more: brain sql "SELECT path, detail FROM files WHERE status IN ('skipped', 'failed')"` : "",
    conclusion(summary),
  ];
}

export const describeBytes = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
