/** `pipeline run --explain-profile`. */
import { explainProfile, type Explanation } from "../pipeline/explain-profile.ts";
import type { RunOptions } from "../pipeline/run.ts";
import type { Project } from "../project/root.ts";
import type { Block } from "../query/core/define.ts";
import type { GlobalFlags } from "./command.ts";
import { printResult } from "./output.ts";

const MOST_LISTED = 40;

const bullets = (title: string, items: readonly string[]): Block =>
  items.length > 0 ? [title, ...items.map((item) => `  - ${item}`)].join("\n") : undefined;

function blocksOf({ profile, kept, dropped, languages = [], files = [] }: Explanation): Block[] {
  const rules = languages.map(({ language, public: rule }) => `in ${language}, ${rule ?? "nothing"}`);
  const more = files.length - MOST_LISTED;
  return [
    bullets(`The ${profile} profile keeps:`, kept),
    bullets("It drops:", dropped),
    bullets("Public is:", rules),
    { rows: languages.map(({ public: _, ...counts }) => counts) },
    { title: "Files of code that are kept, with their symbols:", rows: files.slice(0, MOST_LISTED) },
    more > 0 ? `${more} more; --json lists them all.` : undefined,
    "Nothing was published or saved.",
  ];
}

export async function printExplanation(flags: GlobalFlags, project: Project, options: RunOptions): Promise<void> {
  const explanation = await explainProfile(project, options);
  await printResult(flags, explanation, blocksOf(explanation));
}
