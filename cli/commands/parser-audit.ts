import { readFileSync, writeFileSync } from "node:fs";
import { auditFiles, totalsByLanguage, totalsOf } from "../../pipeline/audit/audit.ts";
import { readExpectations, recallOf } from "../../pipeline/audit/expectations.ts";
import { loadConfig } from "../../project/config.ts";
import { writeOutput } from "../../project/output-file.ts";
import { findProject, type Project } from "../../project/root.ts";
import { languageOf, languages } from "../../languages/registry.ts";
import { defineCommand } from "../command.ts";
import { usageError } from "../failure.ts";
import { formatJson, note, printResult } from "../output.ts";
import { repeatable } from "./pipeline-flags.ts";

const SHOWN = 20;

const percent = (share: number): string => `${(Math.floor(share * 10_000) / 100).toFixed(2)}%`;

function thresholdOf(value: number | undefined): number {
  if (value === undefined) return 0;
  if (!(value >= 0 && value <= 100)) throw usageError("--fail-under takes a share, such as 0.98 or 98", "parser-audit");
  return value > 1 ? value / 100 : value;
}

const REPORT_START = /^\{\s*"passed": (true|false),\s*"total": \{/;

const save = (project: Project, file: string, report: unknown): Promise<void> =>
  writeOutput(project, file, {
    write: (draft) => writeFileSync(draft, `${formatJson(report, 2)}\n`),
    isEarlier: (existing) => REPORT_START.test(readFileSync(existing, "utf8")),
  });

export const command = defineCommand({
  command: "parser-audit",
  describe: "Report how much of the code the parsers read, without touching the graph",
  builder: (yargs) =>
    yargs.options({
      language: {
        ...repeatable,
        choices: Object.keys(languages),
        describe: "Report on this language only. Repeatable",
      },
      expectations: {
        type: "string",
        requiresArg: true,
        describe: "Symbols that should be found: path, name and kind, as JSON or TSV",
      },
      "fail-under": {
        type: "number",
        requiresArg: true,
        describe: "Exit with 1 if coverage, or symbol recall, is below this share",
      },
      output: { type: "string", requiresArg: true, describe: "Also write the whole report to this file, as JSON" },
    }),
  async handler(flags) {
    const threshold = thresholdOf(flags.failUnder);
    const listed = flags.expectations === undefined ? undefined : readExpectations(flags.expectations);
    const project = findProject(flags);
    const { config } = await loadConfig(project);
    const all = await auditFiles(project, config);
    const isChosen = (language: string | undefined): boolean =>
      flags.language?.some((each) => each === language) ?? true;
    const files = all.filter(({ language }) => isChosen(language));
    if (files.length === 0)
      throw usageError(`The project has no ${flags.language?.join(" or ") ?? "code"} file to audit`, "parser-audit");

    const languageByPath = new Map(all.map(({ path, language }) => [path, language]));
    const expected = listed?.filter(({ path }) =>
      isChosen(languageByPath.get(path) ?? languageOf(path, config.project.extensions)),
    );
    const expectations = expected && recallOf(expected, files);
    const [total, totals] = [totalsOf(files), totalsByLanguage(files)];
    const problems = files
      .filter(({ status }) => status !== "clean")
      .sort((a, b) => b.bytes * (1 - b.coverage) - a.bytes * (1 - a.coverage))
      .map(({ path, status, coverage, detail }) => ({ path, status, coverage, detail }));
    const lowest = Math.min(total.coverage, expectations?.recall ?? 1);
    const report = { passed: lowest >= threshold, total, languages: totals, problems, expectations };

    if (flags.output !== undefined) await save(project, flags.output, report);
    const readable = <Row extends { coverage: number }>(row: Row): Record<string, unknown> => ({
      ...row,
      coverage: percent(row.coverage),
    });
    await printResult(flags, report, [
      { rows: [...totals, ...(totals.length > 1 ? [{ language: "all", ...total }] : [])].map(readable) },
      {
        title: `Not read cleanly (${problems.length}), the largest losses first:`,
        rows: problems.slice(0, SHOWN).map(readable),
      },
      expectations &&
        `Symbol recall ${percent(expectations.recall)}: ${expectations.found} of ${expectations.expected} expected.`,
      { title: "Missing:", rows: expectations?.missing.slice(0, SHOWN) ?? [] },
    ]);
    if (report.passed) return;
    const measure = lowest === total.coverage ? "Coverage" : "Symbol recall";
    note({ quiet: false }, `${measure} is ${percent(lowest)}, under ${percent(threshold)}.`);
    process.exitCode = 1;
  },
});
