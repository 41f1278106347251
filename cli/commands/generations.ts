import { diffGenerations } from "../../pipeline/generations/diff.ts";
import type { GenerationDiff } from "../../schema/generation-diff.ts";
import { collect, describeGenerations, rollBack } from "../../pipeline/generations/maintain.ts";
import { verifyGeneration } from "../../pipeline/generations/verify.ts";
import type { LockOptions } from "../../pipeline/lock.ts";
import { loadConfig } from "../../project/config.ts";
import { findProject } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import type { Block } from "../../query/core/define.ts";
import { isHeld } from "../../project/hold.ts";
import { BrainError } from "../../schema/errors.ts";
import { damaged, storedFiles, withPinned } from "../../schema/generation.ts";
import { GRACE_SECONDS } from "../../storage/collect.ts";
import { GENERATION_OPTION, defineCommand, type GlobalFlags } from "../command.ts";
import { usageError } from "../failure.ts";
import { generationOf } from "../open-graph.ts";
import { note, printResult } from "../output.ts";
import { describeBytes } from "../pipeline-display.ts";
import { WAIT_OPTION } from "./pipeline-flags.ts";

const MOST_SHOWN = 50;

function wholeNumber<Value extends number | undefined>(value: Value, what: string, least: number): Value {
  if (value === undefined || (Number.isInteger(value) && value >= least)) return value;
  throw usageError(`${what} must be a whole number, ${least} or more`, "generations");
}

const lockOptions = (flags: GlobalFlags & { wait: boolean }): LockOptions => ({
  wait: flags.wait,
  onWait: () => note(flags, "Waiting for another writer."),
});

const list = defineCommand({
  command: "list",
  describe: "List the generations that are kept",
  async handler(flags) {
    const project = findProject(flags);
    const generations = describeGenerations(project);
    const held = isHeld(project.stateDir);
    const rows = generations.map(({ generation, current, generated_at, commit, bytes, ...rest }) => ({
      generation,
      published: current ? "*" : "",
      generated_at,
      commit: commit?.slice(0, 10),
      size: bytes === undefined ? "" : describeBytes(bytes),
      ...rest,
    }));
    const current = generations.find((entry) => entry.current)?.generation ?? null;
    await printResult(flags, { current, held, generations }, [
      { rows },
      held ? "A rollback holds automatic refreshes off, until `brain pipeline run`." : "",
    ]);
  },
});

function diffBlocks({ symbols, public_api, edges }: GenerationDiff): Block[] {
  const block = <T>(title: string, groups: Record<string, T[]>, show: (item: T) => object): Block => {
    const rows = Object.entries(groups).flatMap(([change, items]) => items.map((item) => ({ change, ...show(item) })));
    const counts = Object.entries(groups).map(([change, items]) => `${items.length} ${change}`);
    const cut = rows.length > MOST_SHOWN ? ` (the first ${MOST_SHOWN}; --json gives all)` : "";
    return {
      title: `${title}: ${counts.join(", ")}${cut}`,
      rows: rows.slice(0, MOST_SHOWN),
      empty: `${title}: no change`,
    };
  };
  return [
    block("Symbols", symbols, (s) => ({ kind: s.kind, symbol: s.qualified_name, at: `${s.path}:${s.line}` })),
    block("Public API", public_api, (s) => ({
      symbol: s.qualified_name,
      signature: s.signature,
      was: s.signature_before,
    })),
    block("Edges", edges, ({ kind, source, target, path }) => ({ kind, source, target, path })),
  ];
}

const diff = defineCommand({
  command: "diff <from> [to]",
  describe: "Show the symbols, public API and edges that differ between two generations",
  builder: (yargs) =>
    yargs
      .positional("from", { type: "number", demandOption: true, describe: "The earlier generation" })
      .positional("to", { type: "number", describe: "The later one. Default: the published one" }),
  async handler(flags) {
    const [from, to] = [wholeNumber(flags.from, "A generation", 1), wholeNumber(flags.to, "A generation", 1)];
    const result = await diffGenerations(findProject(flags), from, to);
    await printResult(flags, result, diffBlocks(result));
  },
});

const rollback = defineCommand({
  command: "rollback [number]",
  describe: "Publish an earlier generation again, and hold automatic refreshes off",
  builder: (yargs) =>
    yargs
      .positional("number", { type: "number", describe: "Default: the one before the published one" })
      .options(WAIT_OPTION),
  async handler(flags) {
    const wanted = wholeNumber(flags.number, "A generation", 1);
    const result = await rollBack(findProject(flags), wanted, lockOptions(flags));
    await printResult(flags, result, [
      `Generation ${result.generation} is published, and stays so until you run \`brain pipeline run\`.`,
    ]);
  },
});

const gc = defineCommand({
  command: "gc",
  describe: "Delete old generations, and the segments that only they use",
  builder: (yargs) =>
    yargs.options({
      keep: { type: "number", requiresArg: true, describe: "How many to keep. Default: generations.keep" },
      grace: { type: "number", default: GRACE_SECONDS, describe: "Seconds for which readers may go on using one" },
      ...WAIT_OPTION,
    }),
  async handler(flags) {
    const project = findProject(flags);
    const keep = wholeNumber(flags.keep, "--keep", 1) ?? (await loadConfig(project)).config.generations.keep;
    const result = await collect(project, keep, wholeNumber(flags.grace, "--grace", 0), lockOptions(flags));
    const { retired, waiting, segments_deleted, bytes_freed } = result;
    await printResult(flags, result, [
      `Retired ${retired.length} generations; deleted ${segments_deleted} segments (${describeBytes(bytes_freed)}).`,
      waiting.length > 0
        ? `Readers may still use ${waiting.join(", ")}; a later run deletes them, or --grace 0 now.`
        : "",
    ]);
  },
});

const verify = defineCommand({
  command: "verify",
  describe: "Check a generation's checksums, and that no id dangles",
  builder: (yargs) => yargs.options(GENERATION_OPTION),
  async handler(flags) {
    const project = findProject(flags);
    const manifest = trustedManifest(project, generationOf(flags));
    const { generation } = manifest;
    const problems = await verifyGeneration(project.stateDir, manifest);
    const cause = `Generation ${generation} is damaged. ${problems.join("; ")}`;
    if (problems.length > 0)
      throw project.workspace
        ? new BrainError("GRAPH_DAMAGED", `${cause}; delete ${project.stateDir}, and run \`brain workspace run\`.`)
        : damaged(cause);
    const segments = withPinned(manifest).flatMap(storedFiles).length;
    await printResult(flags, { generation, ok: true, segments }, [
      `Generation ${generation} is sound: ${segments} segments match their checksums, and no id dangles.`,
    ]);
  },
});

export const command = defineCommand({
  command: "generations",
  describe: "List, compare, roll back, collect and verify generations",
  builder: (yargs) =>
    yargs
      .command([list, diff, rollback, gc, verify])
      .demandCommand(1, "Name what to do: list, diff, rollback, gc or verify"),
  handler: () => undefined,
});
