import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../project/config-defaults.ts";
import { readManifest } from "../../schema/generation.ts";
import { openProject } from "../support/ask.ts";
import { describeWithModel } from "../support/default-model.ts";
import { buildFaiss } from "../support/faiss.ts";
import { ask as select } from "../support/pipeline.ts";
import { testWith } from "../support/programs.ts";
import { brain, git, indexTree, newFolder, runBrain, writeTree } from "../support/project.ts";
import { staticModel } from "../support/static-model.ts";

const embedResult = (root) => readManifest(join(root, ".brain")).stages.embed;
const refresh = (root, tree) => brain(writeTree(tree, root), "pipeline", "run", "--changed", "--skip", "history");
const vectorsOf = (root) =>
  select({ root, stateDir: join(root, ".brain") }, "SELECT path, chunk, hex(vector) FROM vectors ORDER BY ALL");

const describeDefault = await describeWithModel("int8");

describeDefault.each([
  ["the default model", "", 2],
  ["a transformer", DEFAULT_MODEL, 1],
])("with %s", (_, model, embeddedAgain) => {
  const TREE = {
    ".brain/config.yaml": JSON.stringify({ search: { model } }),
    "a.py":
      "def verify_password(account, secret):\n    return account.digest == scrypt(secret)\n\n\ndef noop():\n    pass\n",
    "b.py": "def thumbnail(photo, width):\n    return photo.resize(width)\n",
    "tests/test_a.py": "def test_wrong_password_is_refused():\n    pass\n",
    "notes.md": `# Notes\n\n${"So it goes. ".repeat(20)}Invoices are paid by credit card at the end of the month.\n`,
  };
  let root, ask;
  const first = async (query, input = {}) => (await ask("search", { query, ...input })).results[0]?.path;

  beforeAll(async () => {
    root = indexTree(TREE, ["history"]);
    ({ ask } = await openProject(root));
  });

  test.each([
    ["authenticating logins", "a.py"],
    ["shrinking pictures", "b.py"],
    ["billing", "notes.md"],
  ])("%s finds %s, which has none of its words", async (query, path) => {
    expect(await first(query, { strategy: "keyword" })).toBeUndefined();
    expect(await first(query, { strategy: "semantic" })).toBe(path);
    expect(await ask("search", { query, top_k: 1 })).toMatchObject({
      strategy: "hybrid",
      note: expect.stringContaining("only the nearest"),
      results: [{ path }],
    });
  });

  test("the filters hold for meaning too", async () => {
    expect(await first("authenticating logins", { test_filter: "test" })).toBe("tests/test_a.py");
    expect(await first("pictures of logins", { scope: "b" })).toBe("b.py");
  });

  test("a refresh embeds only what changed, and equals a cold build", async () => {
    const edit = { "a.py": `\n${TREE["a.py"].replace("pass\n", "return sleep()\n")}`, "b.py": null };
    refresh(root, edit);
    expect(embedResult(root).counts).toEqual({ vectors: 4, embedded: embeddedAgain });
    expect(await vectorsOf(root)).toEqual(await vectorsOf(indexTree({ ...TREE, ...edit }, ["history"])));
  });

  const withoutModel = () => ({ env: { HF_HUB_CACHE: newFolder(), HF_HUB_OFFLINE: "1" } });
  const searchIn = (root, query, options) => JSON.parse(runBrain(root, ["search", query, "--json"], options).stdout);

  test("where the model is missing, a run publishes without vectors and says so", () => {
    const other = writeTree(TREE);
    const { status, stderr } = runBrain(other, ["pipeline", "run", "--skip", "history"], withoutModel());
    expect([status, embedResult(other).status]).toEqual([0, "skipped"]);
    expect(stderr).toMatch(/is not in .* search is by keyword alone/);
  });

  if (model) {
    test("where the model is missing, a query goes by keyword", () => {
      const answer = searchIn(root, "password", withoutModel());
      expect(answer).toMatchObject({ strategy: "keyword", note: expect.stringContaining("is not in") });
      expect(answer.results[0].path).toBe("a.py");
    });
  } else {
    test("a generation holds its model, so it answers and is refreshed on a machine that has none", () => {
      writeTree({ "c.py": "def thumbnail(photo):\n    pass\n" }, root);
      runBrain(root, ["pipeline", "run", "--changed", "--skip", "history"], withoutModel());
      const { strategy, results } = searchIn(root, "pictures", withoutModel());
      expect([strategy, results[0].path]).toEqual(["hybrid", "c.py"]);
    });
  }
});

describe("with a static model and 3,000 functions", () => {
  const words = fc.sample(fc.stringMatching(/^[a-z]{8}$/), { seed: 1, numRuns: 300, unbiased: true });
  const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 2, numRuns, unbiased: true });
  const vectors = sample(fc.int8Array({ minLength: 64, maxLength: 64 }), words.length);
  const phrases = sample(fc.shuffledSubarray(words, { minLength: 4, maxLength: 4 }), 3020);
  const file = (from) =>
    phrases
      .slice(from, from + 100)
      .map((phrase) => `def ${phrase.join("_")}(): 0\n`)
      .join("");

  function project() {
    const model = writeTree(staticModel(Object.fromEntries(words.map((word, i) => [word, vectors[i]]))));
    const sources = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`m${i}.py`, file(100 * i)]));
    const root = writeTree({ ...sources, ".brain/config.yaml": JSON.stringify({ search: { model } }) });
    git(root, "init");
    return { model, root };
  }

  test("processes give the vectors that one does, and a second run takes them from the cache", async () => {
    const { root } = project();
    const run = (workers) => brain(root, "pipeline", "run", "--skip", "history", "--workers", workers);
    run("2");
    const inParallel = await vectorsOf(root);
    run("1");
    expect(embedResult(root).counts).toEqual({ vectors: 3000, embedded: 0 });
    rmSync(join(root, ".brain", "cache"), { recursive: true });
    run("1");
    expect(await vectorsOf(root)).toEqual(inParallel);
  });

  testWith("g++", "FAISS")("FAISS finds what the exact scan finds, also after a refresh", async () => {
    const { root } = project();
    const env = { NODE_PATH: buildFaiss(), BRAIN_FAISS_MIN_VECTORS: "1000" };
    const run = (...args) => JSON.parse(runBrain(root, [...args, "--json"], { env }).stdout);
    run("pipeline", "run", "--skip", "history");
    const { index } = embedResult(root).files;
    writeTree({ "m0.py": null, "new.py": `def ${phrases[3000].join("_")}(): 0\n` }, root);
    run("pipeline", "run", "--changed", "--skip", "history");
    expect(embedResult(root).files.index).toEqual(index);

    // This process cannot load faiss-node, and so scans.
    const { ask } = await openProject(root);
    let shared = 0;
    const queries = [phrases[0], ...phrases.slice(3000, 3005)].map((phrase) => phrase.join(" "));
    for (const query of queries) {
      const exact = (await ask("search", { query, strategy: "semantic" })).results.map(({ id }) => id);
      const { results, vector_index } = run("search", query, "--strategy", "semantic");
      expect(vector_index).toBe("faiss");
      expect(results[0].id).toBe(exact[0]);
      shared += results.filter(({ id }) => exact.includes(id)).length;
    }
    expect(shared / (10 * queries.length)).toBeGreaterThanOrEqual(0.95);
  });
});
