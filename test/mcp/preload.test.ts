import { expect, onTestFinished, test } from "vitest";
import { sql } from "../../query/core/sql.ts";
import { symbolsById, symbolsByPath } from "../../query/core/symbols.ts";
import { FollowedGraph } from "../../query/serving/followed-graph.ts";
import { HOT_LOOKUPS } from "../../query/serving/hot-lookups.ts";
import { newProject, run } from "../support/pipeline.ts";

const project = newProject();
await run(project);

test.each([
  [2_000_000, true],
  [2_000_001, false],
])("whether a server holds the look-ups of a graph with %i references: %s", async (rows, isHeld) => {
  const followed = new FollowedGraph(project);
  onTestFinished(() => followed.close());
  // The server goes by the manifest's count, which spares the test a graph of that size.
  await followed.use(async ({ manifest }) => Object.assign(manifest.tables.refs.base, { rows }));
  await followed.preload();
  const held = await followed.use(async (graph) => HOT_LOOKUPS.map((lookup) => graph.holds(lookup)));
  expect(new Set(held)).toEqual(new Set([isHeld]));
});

test("a handler without a name is found by its id alone, whether or not the symbols are held", async () => {
  const app = newProject({
    "package.json": '{ "dependencies": { "express": "4" } }',
    "app.js": 'const app = require("express")();\nfunction load() {}\napp.get("/a", (req, res) => load());\n',
  });
  await run(app);
  const followed = new FollowedGraph(app);
  onTestFinished(() => followed.close());
  const ask = () =>
    followed.use(async (graph) => {
      const ids = (await graph.rows(sql`SELECT id FROM routes UNION SELECT id FROM symbols ORDER BY id`)).map(
        ({ id }) => id,
      );
      return { byId: await graph.lookup(symbolsById, ids), byPath: await graph.lookup(symbolsByPath, ["app.js"]) };
    });
  const fetched = await ask();
  expect(fetched.byId.map(({ name }) => name)).toContain("GET /a");
  expect(fetched.byPath.map(({ name }) => name)).not.toContain("GET /a");
  await followed.preload();
  expect(await ask()).toEqual(fetched);
});
