import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { collect, describeGenerations, rollBack } from "../../pipeline/generations/maintain.ts";
import { verifyGeneration } from "../../pipeline/generations/verify.ts";
import { packageRoot } from "../../project/installation.ts";
import { loadDuckDB, openGeneration } from "../../schema/database.ts";
import { listGenerations, readManifest, storedFiles, storedPath } from "../../schema/generation.ts";
import { TABLES, VIEWS } from "../../schema/tables/index.ts";
import { ask, functionNames, newProject, refresh, run } from "../support/pipeline.ts";
import { brain, newFolder, runBrain, writeTree } from "../support/project.ts";

const project = newProject();

function copyOf(stateDir: string) {
  const copy = { root: project.root, stateDir: newFolder() };
  cpSync(stateDir, copy.stateDir, { recursive: true });
  return copy;
}

beforeAll(async () => {
  await run(project);
  const edits = {
    "shop/prices.py": "def tax(amount, rate):\n    return _round(amount)\n\ndef _round(amount):\n    return amount\n",
    "main.py": null,
  };
  writeTree(edits, project.root);
  await refresh(project);
});

test("list shows the newest first", () => {
  expect(brain(project.root, "generations", "list")).toMatchObject({
    current: 2,
    generations: [
      { generation: 2, current: true, status: "complete" },
      { generation: 1, current: false },
    ],
  });
});

test("diff lists symbols, the public API and edges", () => {
  const { symbols, public_api, edges } = brain(project.root, "generations", "diff", "1", "2");
  const names = (groups) => Object.values(groups).map((group) => group.map(({ name }) => name));
  expect(names(symbols)).toEqual([["_round"], ["main"], ["tax"]]);
  expect(names(public_api)).toEqual([[], ["main"], ["tax"]]);
  expect(public_api.changed[0].signature_before).toBe("def tax(amount)");
  expect(edges.added).toMatchObject([{ kind: "call", source: "tax", target: "_round" }]);
  expect(edges.removed).toContainEqual(expect.objectContaining({ kind: "call", source: "main", target: "Cart.total" }));
});

test("a rollback holds against automatic refreshes until a run by hand, and no number is used twice", async () => {
  const copy = copyOf(project.stateDir);
  expect(brain(copy.root, "generations", "rollback", "--state-dir", copy.stateDir)).toEqual({
    generation: 1,
    previous: 2,
  });
  await expect(rollBack(copy, undefined, {})).rejects.toThrow(/No generation before 1/);
  await expect(rollBack(copy, 7, {})).rejects.toThrow(/There is no generation 7/);
  expect(await refresh(copy, { automatic: true })).toMatchObject({ mode: "held", generation: 1 });
  await collect(copy, 1, 0, {});
  expect(await functionNames(copy)).toEqual(["main", "tax"]);
  expect(await refresh(copy)).toMatchObject({ generation: 3 });
  expect(await run(copy, { automatic: true })).toMatchObject({ generation: 4 });
});

test("gc leaves a reader its generation for the grace period, and then only what is needed", async () => {
  const copy = copyOf(project.stateDir);
  const reader = await (await openGeneration(copy.stateDir, readManifest(copy.stateDir))).connect();
  await run(copy);
  expect(await collect(copy, 1, 60, {})).toMatchObject({
    retired: [1, 2],
    waiting: [1, 2],
    segments_deleted: 0,
  });
  expect(listGenerations(copy.stateDir)).toEqual([3]);
  expect((await reader.runAndReadAll("SELECT callee FROM calls ORDER BY 1")).getRows()).toEqual([["_round"], ["tax"]]);
  reader.closeSync();

  const collected = brain(copy.root, "generations", "gc", "--grace", "0", "--state-dir", copy.stateDir);
  expect(collected.bytes_freed).toBeGreaterThan(0);
  expect(readdirSync(join(copy.stateDir, "generations"))).toEqual(["3"]);
  const needed = storedFiles(readManifest(copy.stateDir)).map(({ file }) => file);
  expect(readdirSync(join(copy.stateDir, "segments")).sort()).toEqual(needed.sort());
});

describe("verify", () => {
  test("passes a sound generation, and names a damaged segment with the way out", async () => {
    const copy = copyOf(project.stateDir);
    expect(await verifyGeneration(copy.stateDir, readManifest(copy.stateDir))).toEqual([]);
    const segment = storedPath(copy.stateDir, readManifest(copy.stateDir).tables.symbols.base);
    writeFileSync(segment, readFileSync(segment).fill(0, 40, 44));
    const { status, stderr } = runBrain(copy.root, ["generations", "verify", "--state-dir", copy.stateDir]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining(`${segment} fails its checksum; run \`brain pipeline run\``),
    ]);
  });

  test("finds ids that dangle", async () => {
    const { stateDir } = copyOf(project.stateDir);
    const database = await loadDuckDB().DuckDBInstance.create(join(stateDir, "generations/2/graph.duckdb"));
    const connection = await database.connect();
    await connection.run(
      "CREATE OR REPLACE VIEW relations AS SELECT 'fn_gone' AS source_id, NULL::VARCHAR AS target_id; CHECKPOINT",
    );
    connection.closeSync();
    database.closeSync();
    expect(await verifyGeneration(stateDir, readManifest(stateDir))).toEqual([
      "1 dangling ids in relations.source_id, such as fn_gone",
    ]);
  });
});

test("a generation of a newer format is refused, and its segments are left alone", async () => {
  const copy = copyOf(project.stateDir);
  const segments = readdirSync(join(copy.stateDir, "segments"));
  writeFileSync(join(copy.stateDir, "generations/2/manifest.json"), JSON.stringify({ format: 99 }));
  await expect(functionNames(copy)).rejects.toMatchObject({ code: "FORMAT_UNSUPPORTED" });
  expect(describeGenerations(copy)[0]).toMatchObject({ status: "unreadable" });
  expect(await refresh(copy)).toMatchObject({ reason: "the published generation has a newer format" });
  expect(readdirSync(join(copy.stateDir, "segments"))).toEqual(expect.arrayContaining(segments));
});

test("a state folder that is read-only answers", async () => {
  const copy = copyOf(project.stateDir);
  const paths = ["", ...readdirSync(copy.stateDir, { recursive: true })].map((path) =>
    join(copy.stateDir, String(path)),
  );
  for (const path of paths) chmodSync(path, 0o555);
  const names = await functionNames(copy).finally(() => paths.forEach((path) => chmodSync(path, 0o755)));
  expect(names).toEqual(["_round", "tax"]);
});

test("export writes one file with every table and view", async () => {
  const output = join(newFolder(), "it's.duckdb");
  brain(project.root, "export", "--output", output, "--generation", "1");
  const database = await loadDuckDB().DuckDBInstance.create(output, { enable_external_access: "false" });
  const connection = await database.connect();
  const rows = async (sql: string) => (await connection.runAndReadAll(sql)).getRows();
  for (const { name } of [...TABLES, ...VIEWS]) await rows(`FROM ${name}`);
  expect(await rows("SELECT callee FROM calls WHERE caller = 'main' ORDER BY 1")).toEqual([["Cart"], ["Cart.total"]]);
  expect(await rows("SELECT value FROM generation WHERE key = 'generation'")).toEqual([["1"]]);
  connection.closeSync();
});

test("every table and view of the export gives the same rows in DuckDB 1.2", async () => {
  const output = join(newFolder(), "graph.duckdb");
  brain(project.root, "export", "--output", output);
  const query = `${[...TABLES, ...VIEWS].map(({ name }) => `SELECT '${name}' AS name, to_json(t) AS row FROM ${name} t`).join(" UNION ALL ")} ORDER BY ALL`;
  // Two releases of DuckDB's library cannot share a process.
  const script = `
    const [file, query] = process.argv.slice(1);
    const connection = await (await require("duckdb-oldest").DuckDBInstance.create(file)).connect();
    const rows = async (sql) => (await connection.runAndReadAll(sql)).getRows();
    console.log(JSON.stringify([await rows("SELECT version()"), await rows(query)]));`;
  const printed = execFileSync(process.execPath, ["-e", `(async () => {${script}})()`, output, query], {
    cwd: packageRoot,
  });
  expect(JSON.parse(String(printed))).toEqual([[["v1.2.1"]], await ask(project, query)]);
});

test("the generation of format 1 that is kept as a fixture still answers", async () => {
  const old = copyOf(join(packageRoot, "test/fixtures/format-1"));
  expect(await verifyGeneration(old.stateDir, readManifest(old.stateDir))).toEqual([]);
  const connection = await (await openGeneration(old.stateDir, readManifest(old.stateDir))).connect();
  const rows = async (sql: string) => (await connection.runAndReadAll(sql)).getRowsJson();
  for (const { name, columns } of [...TABLES, ...VIEWS]) {
    await rows(`SELECT ${Object.keys(columns).map((column) => `"${column}"`)} FROM ${name}`);
  }
  for (const [name, { base, delta }] of Object.entries(readManifest(old.stateDir).tables)) {
    expect([name, (await rows(`FROM ${name}`)).length > 0]).toEqual([name, Boolean(base ?? delta)]);
  }
  expect(await rows("SELECT DISTINCT family FROM symbols")).toEqual([["python"]]);
  expect(await rows("FROM imports WHERE (is_type_only OR is_deferred) IS NOT false")).toEqual([]);
  expect(await rows("SELECT DISTINCT package, external_name FROM refs")).toEqual([[null, null]]);
  connection.closeSync();
  const exported = join(newFolder(), "old.duckdb");
  expect(brain(newFolder(), "export", "--output", exported, "--state-dir", old.stateDir)).toMatchObject({
    generation: 2,
  });
  const { callers } = brain(newFolder(), "calls", "greet", "--state-dir", old.stateDir);
  expect(callers.map(({ name }) => name)).toEqual(["main"]);
});
