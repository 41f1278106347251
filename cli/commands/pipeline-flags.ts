/** The flags that `pipeline run` and `watch` share. */
import type { InferredOptionTypes } from "yargs";
import { DEFAULT_WORKERS, SKIPPABLE, type Skippable } from "../../pipeline/choices.ts";
import { BrainError } from "../../schema/errors.ts";

const MOST_WORKERS = 256;

export const repeatable = { type: "string", array: true, nargs: 1 } as const;

export const STAGE_OPTIONS = {
  skip: { ...repeatable, describe: `Stages to leave out, separated by commas: ${SKIPPABLE.join(", ")}` },
  workers: { type: "number", requiresArg: true, describe: "Threads to use. Default: one for each core, up to 16" },
  include: { ...repeatable, describe: "Index only what matches, in place of project.include. Repeatable" },
  exclude: { ...repeatable, describe: "Leave out what matches, in place of project.exclude. Repeatable" },
} as const;

export const WAIT_OPTION = {
  wait: { type: "boolean", default: true, describe: "Wait for another writer; with --no-wait, fail at once" },
} as const;

export function stageChoices(flags: Partial<InferredOptionTypes<typeof STAGE_OPTIONS>>): {
  skip: Skippable[];
  workers: number;
  patterns: { include?: string[]; exclude?: string[] };
} {
  const { workers = DEFAULT_WORKERS, include, exclude } = flags;
  if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
    throw new BrainError("INVALID_ARGUMENT", `--workers takes a whole number from 1 to ${MOST_WORKERS}.`);
  }
  const names = (flags.skip ?? []).flatMap((list) => list.split(",")).map((name) => name.trim());
  const unknown = names.find((name) => name !== "" && !SKIPPABLE.some((stage) => stage === name));
  if (unknown !== undefined) {
    const message = `"${unknown}" cannot be skipped; --skip takes ${SKIPPABLE.join(" and ")}.`;
    throw new BrainError("INVALID_ARGUMENT", message);
  }
  return { skip: SKIPPABLE.filter((stage) => names.includes(stage)), workers, patterns: { include, exclude } };
}
