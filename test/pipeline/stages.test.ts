// What the pipeline holds every stage to. A stage is added to the list, or one of the real ones is made to fail.
import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { flowOf } from "../../pipeline/flow.ts";
import { STAGES } from "../../pipeline/stages.ts";
import { DEFAULT_CONFIG } from "../../project/config.ts";
import { readManifest, storedPath } from "../../schema/generation.ts";
import { typedColumns } from "../../schema/segments.ts";
import { files, refs, symbols } from "../../schema/tables/code.ts";
import { compilerCalls } from "../../schema/tables/compiler.ts";
import { correctionTables } from "../../schema/tables/corrections.ts";
import { calls } from "../../schema/tables/graph.ts";
import { TABLES } from "../../schema/tables/index.ts";
import { clangStage } from "../../stages/clang/stage.ts";
import { linkJob } from "../../stages/link/job.ts";
import { linkStage } from "../../stages/link/stage.ts";
import { facts } from "../../stages/parse/stage.ts";
import { defineArtifact, type Stage } from "../../stages/stage.ts";
import { SHOP, allRows, ask, coldRows, newProject, refresh, run } from "../support/pipeline.ts";
import { writeTree } from "../support/project.ts";

const REAL = [...STAGES];
afterEach(() => {
  (STAGES as Stage[]).splice(0, Infinity, ...REAL);
  vi.restoreAllMocks();
});

const stage = (name, inputs, outputs, work = async (_context): Promise<unknown> => undefined): Stage => ({
  name,
  inputs: () => inputs,
  outputs,
  profiles: ["full"],
  run: async (context) => (await work(context), { status: "complete" }),
});

function runWith(...added: Stage[]) {
  (STAGES as Stage[]).unshift(...added);
  return run(newProject());
}

describe("the order of stages", () => {
  const waits = (profile) => {
    const wanted = STAGES.filter(({ profiles }) => profiles.includes(profile));
    const { waitsFor } = flowOf(STAGES.toReversed(), wanted, DEFAULT_CONFIG);
    const sources = (each) => waitsFor.get(each)!.filter((source) => wanted.includes(source));
    return Object.fromEntries(wanted.map((each) => [each.name, sources(each).map(({ name }) => name)]));
  };

  test("follows from their inputs", () => {
    expect(waits("full")).toMatchObject({
      history: ["scan"],
      link: ["parse"],
      embed: ["parse"],
      clang: ["parse", "link"],
      documents: ["parse", "access", "link"],
    });
    expect(waits("mini")).toMatchObject({ profile: ["parse", "link"], documents: ["profile"], embed: ["profile"] });
  });

  test("gives every table exactly one writer", () => {
    const unowned = TABLES.filter((table) => STAGES.filter(({ outputs }) => outputs.includes(table)).length !== 1);
    expect(unowned.map(({ name }) => name)).toEqual([]);
  });

  const [egg, hen] = [defineArtifact("egg"), defineArtifact("hen")];
  test.each([
    [[stage("other", [], [refs])], "The stages link and other both write refs"],
    [[stage("cook", [egg], [])], "The cook stage reads egg, which no stage writes"],
    [[stage("lay", [hen], [egg]), stage("hatch", [egg], [hen])], "Stages wait for each other: lay, hatch, lay"],
  ])("cannot be found for %#", (added, message) => {
    expect(() => flowOf([...STAGES, ...added], [], DEFAULT_CONFIG)).toThrow(message);
  });
});

describe("a stage", () => {
  test("gets its inputs, wherever it stands in the list", async () => {
    const callees = defineArtifact<unknown>("callees");
    let seen;
    await runWith(
      stage("second", [callees], [], async ({ read }) => (seen = read(callees))),
      stage("first", [calls, refs, symbols], [callees], async ({ query, give }) =>
        give(callees, await query("SELECT callee FROM calls ORDER BY 1")),
      ),
    );
    expect(seen).toEqual([{ callee: "Cart" }, { callee: "Cart.total" }, { callee: "tax" }]);
  });

  test.each([
    ["query a table", (context) => context.query("FROM refs"), /Table with name refs does not exist/],
    ["join a table", (context) => context.query("FROM symbols, refs"), /Table with name refs does not exist/],
    ["query a view's table", (context) => context.query("FROM calls"), /Table with name refs does not exist/],
    ["ask for a table's changes", (context) => context.changesOf(refs), /reads refs, which is not among its inputs/],
    ["read an artifact", (context) => context.read(facts), /reads facts, which is not among its inputs/],
    ["add a row", ({ rows }) => rows.add(compilerCalls, {}), /writes compiler_calls, which is not among its outputs/],
    ["insert rows", (context) => context.insert(symbols, "FROM symbols"), /writes symbols, which is not among its/],
    ["remove rows", (context) => context.remove(symbols, "all"), /writes symbols, which is not among its outputs/],
    ["give an artifact", (context) => context.give(facts, {}), /writes facts, which is not among its outputs/],
  ])("cannot %s that it has not named", (_, work, message) =>
    expect(runWith(stage("stray", [symbols, calls], [], work))).rejects.toThrow(message),
  );
});

describe("a correction", () => {
  test("never compares every row with every other", async () => {
    const project = newProject();
    await run(project);
    const many = (table) => `(SELECT ${typedColumns(table, () => "range::VARCHAR")} FROM range(100000))`;
    const corrections = correctionTables.flatMap((table) => table.corrects!.map((each) => [table, each] as const));
    for (const [table, { table: corrected, sql }] of corrections) {
      const plan = (await ask(project, `EXPLAIN ${sql(many(corrected), many(table))}`)).join();
      expect(plan, table.name).toMatch(/HASH_JOIN|UNION/);
      expect(plan, table.name).not.toMatch(/NL_JOIN|NESTED_LOOP|CROSS_PRODUCT/);
    }
  });

  test("is gone from the corrected table when its stage fails", async () => {
    const project = newProject();
    const resolutions = async () => (await ask(project, "SELECT resolution FROM refs WHERE name = 'total'")).flat();
    vi.spyOn(clangStage, "isWanted").mockReturnValue(true);
    vi.spyOn(clangStage, "run")
      .mockImplementationOnce(async ({ replace }) => {
        const site = `SELECT path, line, col, NULL AS target_id, target_id AS linked_target_id, resolution AS linked_resolution
                      FROM refs WHERE name = 'total'`;
        return { status: "complete", counts: { calls: await replace(compilerCalls, site) } };
      })
      .mockRejectedValueOnce(new Error("crashed"));
    await run(project);
    expect(await resolutions()).toEqual(["external"]);
    writeTree({ "other.py": "" }, project.root);
    expect(await refresh(project)).toMatchObject({ mode: "changed", graph_status: "partial" });
    expect(await resolutions()).toEqual(["type"]);
  });

  test.each(["full", "mini"])("shows a file that could not be linked, until it can be (%s)", async (profile) => {
    const project = newProject({ ...SHOP, "_odd.py": "", ".brain/config.yaml": `graph: { profile: ${profile} }` });
    const linkBatch = await linkJob.load();
    vi.spyOn(linkJob, "load").mockResolvedValue(async (batch, runner) => {
      const [odd, ...items] = batch.items;
      const { outcomes, rowFiles } = await linkBatch({ ...batch, items }, runner);
      return { outcomes: [linkJob.lose(odd, "it hung", batch.shared), ...outcomes], rowFiles };
    });
    const failure = { path: "_odd.py", status: "failed", detail: "could not be linked: it hung" };
    expect(await run(project)).toMatchObject({ graph_status: "partial", skipped_files: [failure] });
    expect(await ask(project, "SELECT path FROM files WHERE status = 'failed'")).toEqual([["_odd.py"]]);
    vi.restoreAllMocks();
    expect(await refresh(project)).toMatchObject({ mode: "changed", graph_status: "complete" });
    expect(await allRows(project)).toEqual(await coldRows(project));
  });
});

test("a refresh that fails is put down to damage only if there is some", async () => {
  const project = newProject();
  await run(project);
  writeTree({ "other.py": "" }, project.root);
  const fail = () => vi.spyOn(linkStage, "run").mockRejectedValueOnce(new TypeError("x is not a function"));
  fail();
  await expect(refresh(project)).rejects.toThrow(/a fault in brain \(x is not a function\)/);

  const segment = storedPath(project.stateDir, readManifest(project.stateDir).tables[files.name]!.base!);
  writeFileSync(segment, readFileSync(segment).fill(0, 0, 1));
  fail();
  expect(await refresh(project)).toMatchObject({ mode: "full", reason: expect.stringContaining("damaged") });
});
