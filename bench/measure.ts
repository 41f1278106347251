import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { packageRoot } from "../project/installation.ts";

export interface Usage {
  readonly seconds: number;
  /** Of the command's Node processes, all threads included. */
  readonly cpuSeconds: number;
  /** Of the largest of them. */
  readonly peakMb: number;
  readonly stdout: string;
}

export interface Launch {
  readonly command: readonly string[];
  readonly cwd: string;
  /** A folder for the measurement's own file. */
  readonly scratch: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly samples?: boolean;
}

export const SAMPLING_MS = 100;

/** Node processes that have `env` record what they used as they exit. With `samples` also meanwhile, as one may be killed. */
export function recordUsage(
  scratch: string,
  samples: boolean = false,
): {
  env: Record<string, string>;
  read(): Pick<Usage, "cpuSeconds" | "peakMb">;
} {
  const file = join(scratch, "usage");
  writeFileSync(file, "");
  return {
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(join(packageRoot, "bench", "usage.cjs"))}`,
      BENCH_USAGE_FILE: file,
      ...(samples && { BENCH_SAMPLING_MS: String(SAMPLING_MS) }),
    },
    read() {
      const records = readFileSync(file, "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(" ").map(Number));
      const processes = [...new Map(records.map(([pid, ...figures]) => [pid, figures])).values()];
      return {
        cpuSeconds: processes.reduce((sum, [cpu]) => sum + cpu!, 0),
        peakMb: Math.max(...processes.map(([, peak = 0]) => peak)),
      };
    },
  };
}

export async function measure({ command: [program, ...args], cwd, scratch, env, samples }: Launch): Promise<Usage> {
  const usage = recordUsage(scratch, samples);
  const { durationMs, stdout } = await execa(program!, args, { cwd, stdin: "ignore", env: { ...env, ...usage.env } });
  return { seconds: durationMs / 1000, ...usage.read(), stdout };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export const typical = (samples: readonly Usage[], figure: "seconds" | "cpuSeconds" | "peakMb"): number =>
  median(samples.map((sample) => sample[figure]));

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const folderMb = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  ) /
  2 ** 20;
