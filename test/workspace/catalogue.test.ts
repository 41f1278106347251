import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyGeneration } from "../../pipeline/generations/verify.ts";
import { Graph } from "../../query/core/graph.ts";
import { sql } from "../../query/core/sql.ts";
import { readManifest, storedPath, withPinned } from "../../schema/generation.ts";
import { writeTree } from "../support/project.ts";
import { workspaceOf } from "../support/workspace.ts";

test("the catalogue follows repositories that change, fail and leave", async () => {
  const roots = { a: writeTree({ "a.py": "def first(): pass\n" }), b: writeTree({ "a.py": "def first(): pass\n" }) };
  const { project, publish } = await workspaceOf(roots);
  const names = async () => {
    const graph = await Graph.open(project);
    const query = sql`SELECT repository || ' ' || name FROM symbols SEMI JOIN (SELECT repository, term AS name FROM leading_postings) USING (repository, name) ORDER BY ALL`;
    return graph.column(query).finally(() => graph.close());
  };
  expect(await names()).toEqual(["a first", "b first"]);
  expect((await publish()).published).toBe(false);

  writeFileSync(join(roots.a, "a.py"), "def second(): pass\n");
  const { manifest } = await publish({ b: { name: "b", root: null, result: "missing" } });
  expect([manifest.status, ...(await names())]).toEqual(["partial", "a second", "b first"]);

  delete roots.b;
  await publish();
  expect(await names()).toEqual(["a second"]);
});

test("a run mends a workspace's missing and truncated files, and a check finds the others", async () => {
  const { project, publish } = await workspaceOf({ a: writeTree({ "a.py": "def first(): pass\n" }) });
  const problems = () => verifyGeneration(project.stateDir, readManifest(project.stateDir));
  const [own, pinned] = withPinned(readManifest(project.stateDir)).map(({ tables }) =>
    storedPath(project.stateDir, tables.symbols.base),
  );
  expect(await problems()).toEqual([]);
  rmSync(own);
  writeFileSync(pinned, "cut");
  await expect(Graph.open(project)).rejects.toThrow(/is missing; run `brain workspace run` to rebuild\.$/);
  expect((await publish()).published).toBe(true);
  expect(await problems()).toEqual([]);
  writeFileSync(pinned, Buffer.alloc(statSync(pinned).size));
  expect(await problems()).toEqual([`a: The segment ${pinned} fails its checksum`]);
  rmSync(project.stateDir, { recursive: true });
  await expect(Graph.open(project)).rejects.toThrow("run `brain workspace run`");
});
