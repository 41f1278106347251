/** Puts the results into a Markdown page, between two marks, and their chart beside it. */
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { format, resolveConfig } from "prettier";

const [OPEN, CLOSE] = ["<!-- bench -->", "<!-- /bench -->"];

/** Reads the page at once, so that a wrong one is refused before the benchmark and not after it. */
export function openPage(file: string): (report: string, chart: string) => Promise<void> {
  const around = (): [string, string] => {
    const text = readFileSync(file, "utf8");
    const [start, end] = [text.indexOf(OPEN), text.indexOf(CLOSE)];
    if (start < 0 || end < start) throw new Error(`${file} has no place for the results: add ${OPEN} and ${CLOSE}.`);
    return [text.slice(0, start + OPEN.length), text.slice(end)];
  };
  around();
  return async (report, chart) => {
    const chartFile = `${file.replace(/\.md$/, "")}.svg`;
    const [before, after] = around();
    const text = [before, report, `![The cold times, as bars](${basename(chartFile)})`, after].join("\n\n");
    writeFileSync(file, await format(text, { ...(await resolveConfig(file)), parser: "markdown" }));
    writeFileSync(chartFile, chart);
  };
}
