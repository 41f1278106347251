import { expect, test } from "vitest";
import { loadConfig } from "../../project/config.ts";
import { openProject } from "../support/ask.ts";
import { SHOP, allRows, ask, coldRows, newProject, refresh } from "../support/pipeline.ts";
import { brain, runBrain, writeTree } from "../support/project.ts";

const project = newProject();
const column = async (query: string) => (await ask(project, `${query} ORDER BY ALL`)).flat();

test("kinds that are missing or unknown are refused, and nothing is saved", () => {
  for (const flags of [
    ["--profile", "custom"],
    ["--profile", "custom", "--node-type", "clas"],
    ["--node-type", "class"],
  ])
    expect(runBrain(project.root, ["pipeline", "run", ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--node-type"),
    });
});

test("the custom profile keeps the chosen kinds, and the edges that lead to them", async () => {
  brain(project.root, "pipeline", "run", "--skip", "embed", "--profile", "custom", "--node-type", "class", "function");
  expect(await column("SELECT qualified_name FROM symbols")).toEqual(["Cart", "main", "tax"]);
  expect(await column("SELECT path FROM documents")).toEqual([]);
  expect(await column("SELECT caller || ' ' || callee FROM calls")).toEqual(["Cart tax", "main Cart"]);
  const ids =
    "SELECT unnest([source_id, target_id]) FROM edges UNION SELECT source_id FROM chunks WHERE source_id NOT NULL";
  expect(await column(`(${ids}) EXCEPT (SELECT id FROM symbols UNION SELECT id FROM modules)`)).toEqual([]);
  const answer = await (await openProject(project.root)).ask("calls", { target: "main", direction: "callers" });
  expect(answer.blind_spots).toEqual([expect.stringContaining("custom profile")]);
});

test("a refresh under it equals a cold build, and follows the kinds", async () => {
  writeTree({ ".brain/config.yaml": "graph: { profile: custom, node_types: [method, document] }\n" }, project.root);
  await refresh(project);
  expect(await column("SELECT name FROM symbols UNION SELECT path FROM documents")).toEqual(["README.md", "total"]);
  writeTree(
    { "main.py": `${SHOP["main.py"]}\nclass Till:\n    def ring(self): Cart().total()\n`, "shop/prices.py": null },
    project.root,
  );
  await refresh(project);
  expect(await column("SELECT caller FROM calls")).toEqual(["Till.ring", "main.py"]);
  expect(await allRows(project)).toEqual(await coldRows(project, { config: (await loadConfig(project)).config }));
});
