import { join } from "node:path";
import { expect, test } from "vitest";
import { inLanes } from "../../workers/batches.ts";
import { Pool } from "../../workers/pool.ts";
import { indexTree, sql, writeTree } from "../support/project.ts";

const WORKER = `
  export function runBatch({ batch: { items } }) {
    if (items.includes("exits")) process.exit(3);
    if (items.includes("hangs")) for (;;);
    if (items.includes("disk")) return { error: new Error("no room"), fields: { code: "ENOSPC" } };
    return { result: { outcomes: items.map((item) => item + " done"), rowFiles: [] } };
  }`;

async function runAll(items: string[]) {
  const folder = writeTree({ "worker.mjs": WORKER });
  // Only a batch with the item that hangs is heavy, and so only its time runs out.
  const timeoutMs = (weight: number) => (weight >= 1e6 ? 500 : 60_000);
  const pool = new Pool({ workers: 2, script: join(folder, "worker.mjs"), timeoutMs });
  const job = {
    name: "parse" as const,
    load: () => Promise.reject(new Error("not on this thread")),
    weigh: (item: string) => (item === "hangs" ? 1e6 : 0),
    mayHang: () => true,
    lose: (item: string, reason: string) => `${item}: ${reason}`,
  };
  const { outcomes } = await pool.run(job, { shared: {}, items, folder }, () => {}).finally(() => pool.close());
  return outcomes.sort();
}

test("a worker that dies or hangs costs that item alone", async () => {
  expect(await runAll(["a", "hangs", "b", "exits", "c"])).toEqual([
    "a done",
    "b done",
    "c done",
    expect.stringMatching(/^exits: the worker died: .*3/),
    "hangs: stopped after 1 s",
  ]);
});

test("an error that is no item's fault ends the job", async () => {
  await expect(runAll(["a", "disk"])).rejects.toMatchObject({ message: "no room", code: "ENOSPC" });
});

test("a lane keeps to its own range, after the outsized batches and until it has to help", async () => {
  const started: number[] = [];
  const batches = [1, 1, 1, 1, 1, 1, 9].map((weight, number) => ({ weight, number }));
  let resolve;
  const helped = new Promise((done) => (resolve = done));
  await inLanes(batches, 2, async ({ number }) => {
    if (started.push(number) === batches.length) resolve();
    if (number === 6) await helped;
  });
  expect(started).toEqual([6, 3, 4, 5, 2, 1, 0]);
});

test("the workers' bundle reads every syntax of settings", () => {
  const root = indexTree({
    "page.html": "<p>Only a worker converts this, and so all files go to the workers.</p>",
    ".clang-format": "IndentWidth: 4\n",
    ".prettierrc.json": '{ "printWidth": 100 }',
    "rustfmt.toml": "max_width = 90\n",
  });
  const rows = sql(root, "SELECT DISTINCT path FROM stated_conventions ORDER BY path");
  expect(rows.map(({ path }) => path)).toEqual([".clang-format", ".prettierrc.json", "rustfmt.toml"]);
});
