/** What a run tells its caller while it goes, and what it measures. */

/** A stage's name; or `write`, which turns the workers' rows into segments; or `publish`. */
export type Step = string;

export type RunEvent =
  | { readonly type: "progress"; readonly step: Step; readonly done: number; readonly total?: number }
  | { readonly type: "finished"; readonly report: StepReport }
  | { readonly type: "note"; readonly message: string }
  | { readonly type: "ended" };

export interface StepOutcome {
  readonly status?: string;
  readonly detail?: string;
  readonly counts?: Readonly<Record<string, number>>;
}

export interface StepReport extends StepOutcome {
  readonly stage: Step;
  readonly seconds: number;
  /** Of all threads of the process. Steps that run beside each other count each other's time too. */
  readonly cpu_seconds: number;
  /** The most that the process has used so far. */
  readonly peak_mb: number;
}

const toSeconds = (milliseconds: number): number => Math.round(milliseconds) / 1000;

export class Progress {
  /** In the order in which the steps began. One that is under way has no report yet. */
  readonly #reports: (StepReport | undefined)[] = [];

  constructor(private readonly listen: (event: RunEvent) => void = () => undefined) {}

  get reports(): StepReport[] {
    return this.#reports.filter((report) => report !== undefined);
  }

  note(message: string): void {
    this.listen({ type: "note", message });
  }

  advance(step: Step, done: number, total?: number): void {
    this.listen({ type: "progress", step, done, total });
  }

  async measure<T>(step: Step, work: () => Promise<T>, describe: (result: T) => StepOutcome = () => ({})): Promise<T> {
    const place = this.#reports.push(undefined) - 1;
    const started = performance.now();
    const cpuBefore = process.cpuUsage();
    this.advance(step, 0);
    const result = await work();
    const { user, system } = process.cpuUsage(cpuBefore);
    const { status = "complete", detail, counts } = describe(result);
    const report = {
      stage: step,
      status,
      detail,
      counts,
      seconds: toSeconds(performance.now() - started),
      cpu_seconds: toSeconds((user + system) / 1000),
      peak_mb: Math.round(process.resourceUsage().maxRSS / 1024),
    };
    this.#reports[place] = report;
    this.listen({ type: "finished", report });
    return result;
  }
}
