import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compareWithGeneration } from "../../pipeline/changes.ts";
import { Refresher } from "../../pipeline/refresher.ts";
import { loadConfig } from "../../project/config.ts";
import { readManifest } from "../../schema/generation.ts";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import { allRows, ask, coldRows, functionNames, newProject, refresh, run } from "../support/pipeline.ts";
import { configureUser, writeTree } from "../support/project.ts";
import { staticModel } from "../support/static-model.ts";

configureUser({ search: { model: writeTree(staticModel({ pour: [1, 0], stir: [0, 1], cup: [1, 1] })) } });
const config = (public_api = {}) => ({
  ".brain/config.yaml": JSON.stringify({ graph: { profile: "mini", public_api } }),
});

const TEA = {
  "tea/__init__.py": "from ._pot import pour\n",
  "tea/_pot.py": "from ._cup import Cup\ndef pour() -> Cup: ...\ndef stir(): ...\n",
  "tea/_cup.py": "class Cup:\n    def sip(self): ...\n",
  "tests/test_tea.py": "def test_pour(): assert 'steeped'\n",
  "README.md": "# Tea\n\nCall `pour()` and `stir()`.\n",
};

/** Each changes what is public in a file other than the edited one, or takes that back. */
const EDITS = [
  { "tea/__init__.py": "from ._pot import *\n" },
  { "tea/__init__.py": "from ._pot import stir\n" },
  { "tea/_pot.py": "__all__ = ['stir']\ndef pour(): ...\ndef stir(): ...\n" },
  { "tea/_pot.py": TEA["tea/_pot.py"] },
  { "tea/_cup.py": null },
  { "tea/_cup.py": TEA["tea/_cup.py"], "README.md": "# Tea\n\nSee `Cup.sip`.\n" },
];

test("after any edits, a refresh equals a cold build, vectors included", async () => {
  const project = newProject({ ...TEA, ...config() });
  const options = { skip: [], workers: 1, config: (await loadConfig(project)).config };
  await run(project, options);
  const [order] = fc.sample(fc.shuffledSubarray(EDITS, { minLength: EDITS.length }), { seed: 7, numRuns: 1 });
  for (const edit of order) {
    writeTree(edit, project.root);
    expect((await refresh(project, options)).mode).not.toBe("full");
    expect(await allRows(project)).toEqual(await coldRows(project, options));
  }
});

test("a private file counts as changed only if it has; without the unfiltered rows, a run is a full one", async () => {
  const project = newProject({ ...TEA, ...config() });
  await run(project);
  writeTree({ "tests/test_tea.py": "", "tea/_new.py": "" }, project.root);
  const indexed = (await ask(project, "SELECT path, hash, bytes FROM files")).map(([path, hash, bytes]) => ({
    path,
    hash,
    bytes,
  }));
  expect((await compareWithGeneration(project, readManifest(project.stateDir), indexed as never)).changes).toEqual({
    added: ["tea/_new.py"],
    changed: ["tests/test_tea.py"],
    removed: [],
  });
  rmSync(join(factsFolder(project.stateDir), "unfiltered.duckdb"));
  expect(await refresh(project)).toMatchObject({ mode: "full" });
  expect(await functionNames(project)).toEqual(["pour"]);
});

test("a watcher publishes what an edit makes public", async () => {
  const project = newProject({ ...TEA, ...config() });
  const refresher = new Refresher({ ...project, watch: true, skip: ["embed"] });
  try {
    await refresher.whenFresh(60_000);
    writeTree(EDITS[0], project.root);
    await expect.poll(() => functionNames(project), { timeout: 60_000, interval: 150 }).toEqual(["pour", "stir"]);
  } finally {
    await refresher.close();
  }
});

test.each([
  [{}, ["Cup", "pour", "sip"], 2],
  [{ include_public_methods: false }, ["Cup", "pour"], 2],
  [{ include_support_types: false }, ["pour"], 1],
  [{ include_module_dependencies: false }, ["Cup", "pour", "sip"], 0],
  [{ include_tests: true }, ["Cup", "pour", "sip", "test_pour"], 2],
])("graph.public_api: %j", async (settings, names, imports) => {
  const project = newProject({ ...TEA, ...config(settings) });
  await run(project, { workers: 1 });
  expect((await ask(project, "SELECT name FROM symbols ORDER BY 1")).flat()).toEqual(names);
  expect(await ask(project, "SELECT count(*)::INT FROM imports")).toEqual([[imports]]);
  expect((await allRows(project)).join()).not.toMatch(/steep/);
});
