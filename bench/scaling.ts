/** Prints the CPU time and the peak memory of a cold run on each generated input, at one and at ten times its size. */
import { mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { commandScript } from "../project/installation.ts";
import { replaceFile } from "../project/replace-file.ts";
import { measure } from "./measure.ts";
import { megabytes, seconds, table } from "./report.ts";
import { summaryOf } from "./repository.ts";
import { LARGE_FILES, LISTS, NAMESAKES, type Files } from "./scaling-inputs.ts";
import { runInScratch } from "./scratch.ts";

const FACTORS = [1, 10];

/** `--only` is a pattern for the names of inputs, and `--script` another build of `brain` to measure. */
const { values: options } = parseArgs({
  options: { only: { type: "string", default: "" }, script: { type: "string", default: commandScript } },
});

async function figuresFor(files: Files, scratch: string): Promise<string[]> {
  const cwd = mkdtempSync(join(scratch, "project-"));
  for (const [path, text] of Object.entries(files)) replaceFile(join(cwd, path), text);
  const flags = ["--json", "--project", ".", "--skip", "embed,history", "--workers", "1"];
  const command = [process.execPath, resolve(options.script), "build", ...flags];
  const usage = await measure({ command, cwd, scratch });
  // A file that was given up on would look fast.
  const isIndexed = summaryOf(usage).skipped_files.length === 0;
  return isIndexed ? [seconds(usage.cpuSeconds), megabytes(usage.peakMb)] : ["not indexed", ""];
}

await runInScratch(async (scratch) => {
  const rows: string[][] = [];
  for (const input of [...NAMESAKES, ...LISTS, ...LARGE_FILES]) {
    if (!new RegExp(options.only).test(input.name)) continue;
    const row = [input.name, input.count.toLocaleString("en")];
    for (const factor of FACTORS) row.push(...(await figuresFor(input.files(factor * input.count), scratch)));
    console.error(row.join(", "));
    rows.push(row);
  }
  console.log(table(["input", "count", ...FACTORS.flatMap((factor) => [`CPU at ${factor}×`, "memory"])], rows));
});
