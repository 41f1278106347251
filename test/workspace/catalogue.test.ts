import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Graph } from "../../query/core/graph.ts";
import { sql } from "../../query/core/sql.ts";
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
