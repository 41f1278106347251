/** The violations of rules that a team has chosen to live with. The file lies beside the configuration, and is committed. */
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { entryAt } from "../schema/entry.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { configFiles } from "./config.ts";
import { readText } from "./decode.ts";
import { realPathInside } from "./ownership.ts";
import { putFile } from "./replace-file.ts";
import { STATE_FOLDER, type Project } from "./root.ts";
import { BASELINE_FILE, showBaseline } from "./state-folder.ts";

const entries = z.array(z.object({ rule: z.string(), source: z.string(), target: z.string() }));

/** It has no line, so that it outlives edits. */
export type BaselineEntry = z.output<typeof entries>[number];

export function baselineFile(project: Project): string {
  const config = configFiles(project).find(existsSync);
  return join(config ? dirname(config) : join(project.root, STATE_FOLDER), BASELINE_FILE);
}

function requireOwn({ root, stateDir }: Project, file: string): void {
  const folder = dirname(file);
  const link = [file, ...(folder === stateDir ? [] : [folder])].find((path) => entryAt(path)?.isSymbolicLink());
  if (link && !realPathInside(root, file)?.endsWith(".json"))
    throw new BrainError("CONFIG_INVALID", `${link} is a link that leads to no baseline in the project; remove it.`);
}

export function readBaseline(project: Project): BaselineEntry[] {
  const file = baselineFile(project);
  if (!entryAt(file)) return [];
  requireOwn(project, file);
  try {
    return entries.parse(JSON.parse(readText(file)));
  } catch {
    throw new BrainError(
      "CONFIG_INVALID",
      `${file} is not a JSON list of entries with rule, source and target; mend it, as after a merge, or write it anew with \`brain check --update-baseline\`.`,
    );
  }
}

/** An entry has a line to itself, in a fixed order, so that a change to the file is easy to review. */
export function writeBaseline(project: Project, all: readonly BaselineEntry[]): void {
  const file = baselineFile(project);
  requireOwn(project, file);
  const lines = all.map(({ rule, source, target }) => `  ${JSON.stringify({ rule, source, target })}`).sort();
  try {
    mkdirSync(dirname(file), { recursive: true });
    putFile(file, lines.length === 0 ? "[]\n" : `[\n${lines.join(",\n")}\n]\n`, 0o666);
    showBaseline(dirname(file));
  } catch (error) {
    throw new BrainError("CONFIG_INVALID", `Cannot write ${file} (${messageOf(error)}): check its permissions.`);
  }
}
