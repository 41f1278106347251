/** Runs Clang on one translation unit, or takes its calls from the cache while nothing that it read has changed. */
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { contentHash } from "../../schema/ids.ts";
import { CallCollector, type CompilerCall } from "./ast.ts";
import type { Unit } from "./commands.ts";

export type Outcome = { readonly calls: readonly CompilerCall[] } | { readonly failure: string };

export interface Compiler {
  readonly version: string;
  readonly cacheDir: string;
  /** Where Clang runs, so that nothing is looked up relative to the repository. */
  readonly scratchDir: string;
  /** The flags that limit what it can open. None if the database is the user's own. */
  readonly confinement: readonly string[];
  readonly signal: AbortSignal;
  /** Whether a cached failure stands. A full run tries again, since a missing header may have been installed. */
  readonly keepsFailures: boolean;
  pathOf(file: string): string | undefined;
  /** A digest of all indexed headers. */
  readonly headersDigest: string;
  /** Changes when Clang might read something else under the file's name. It is taken once a run. */
  stampOf(file: string): string;
}

interface Cached {
  readonly stamps: Readonly<Record<string, string>>;
  /** Set if Clang missed a header. It then names no file that it read, so a change in any header may mend that. */
  readonly headersDigest?: string;
  readonly outcome: Outcome;
}

const timeoutMs = (): number => Number(process.env.BRAIN_CLANG_TIMEOUT_MS) || 180_000;

export async function clangVersion(cwd: string): Promise<string | undefined> {
  const { failed, stdout } = await execa("clang", ["--version"], { cwd, reject: false, timeout: 30_000 });
  return failed ? undefined : stdout;
}

function readCached(compiler: Compiler, cacheFile: string): Outcome | undefined {
  try {
    const { stamps, headersDigest, outcome } = JSON.parse(readFileSync(cacheFile, "utf8")) as Cached;
    if (headersDigest && headersDigest !== compiler.headersDigest) return undefined;
    const isCurrent = Object.entries(stamps).every(([file, stamp]) => compiler.stampOf(file) === stamp);
    return isCurrent && ("calls" in outcome || compiler.keepsFailures) ? outcome : undefined;
  } catch {
    return undefined;
  }
}

/** The files in a Makefile rule that `-MD` wrote. Clang writes none when a header is missing. */
function filesRead(ruleFile: string): string[] {
  if (!statSync(ruleFile, { throwIfNoEntry: false })) return [];
  const words =
    readFileSync(ruleFile, "utf8")
      .replace(/\\\r?\n/g, " ")
      .match(/(\\ |\S)+/g) ?? [];
  return words.slice(1).map((word) => word.replace(/\\([ #])|\$(\$)/g, "$1$2"));
}

/** Most messages quote the code, which may be that of any file that was included, so only their place is given. */
function firstError(stderr: string): string | undefined {
  const [, place, message] = /^(?:(.*:\d+):\d+|[^\s:]*): (?:fatal )?error: (.*)/m.exec(stderr) ?? [];
  return place && !/^'.*' file not found/.test(message!) ? `there is an error at ${place}` : message;
}

export const cacheNameOf = (compiler: Compiler, { file, flags }: Unit): string =>
  `${contentHash(JSON.stringify([compiler.version, compiler.confinement.length, file, flags]))}.json`;

export async function compile(compiler: Compiler, unit: Unit): Promise<Outcome> {
  const name = cacheNameOf(compiler, unit);
  const cacheFile = join(compiler.cacheDir, name);
  const cached = readCached(compiler, cacheFile);
  if (cached) return cached;

  const ruleFile = join(compiler.scratchDir, `${name}.d`);
  const printAst = ["-fsyntax-only", "-Xclang", "-ast-dump=json"];
  const quietly = ["-w", "-fno-color-diagnostics", "-fno-crash-diagnostics"];
  const own = [...printAst, ...quietly, "-MD", "-MT", "unit", "-MF", ruleFile];
  // Stamped before Clang reads it, so that an edit meanwhile shows next time.
  compiler.stampOf(unit.file);
  const run = execa("clang", [...unit.flags, ...compiler.confinement, ...own, unit.file], {
    cwd: compiler.scratchDir,
    stdin: "ignore",
    buffer: { stdout: false },
    reject: false,
    timeout: timeoutMs(),
    cancelSignal: compiler.signal,
  });
  const collector = new CallCollector(compiler.pathOf);
  for await (const chunk of run.stdout) collector.write(chunk as Buffer);
  const { failed, timedOut, isTerminated, stderr, shortMessage } = await run;
  compiler.signal.throwIfAborted();
  if (timedOut) return { failure: `it took more than ${timeoutMs() / 1000} s` };

  const outcome = failed
    ? { failure: firstError(stderr) ?? shortMessage ?? "it failed" }
    : { calls: collector.calls() };
  const read = filesRead(ruleFile);
  const stamps = Object.fromEntries([unit.file, ...read].map((file) => [file, compiler.stampOf(file)]));
  const headersDigest = read.length === 0 ? compiler.headersDigest : undefined;
  if (!isTerminated) writeFileSync(cacheFile, JSON.stringify({ stamps, headersDigest, outcome } satisfies Cached));
  return outcome;
}
