import { expect, onTestFinished, test } from "vitest";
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
