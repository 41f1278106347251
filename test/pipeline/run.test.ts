import { cpSync, readFileSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { compareWithGeneration } from "../../pipeline/changes.ts";
import { asWriter } from "../../pipeline/lock.ts";
import { readManifest, storedPath } from "../../schema/generation.ts";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import { SHOP, allRows, ask, coldRows, functionNames, newProject, refresh, run } from "../support/pipeline.ts";
import { commit, newFolder, runBrain, writeTree } from "../support/project.ts";

const counts = (summary, stage) => summary.stages.find((report) => report.stage === stage).counts;

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("a full run", () => {
  test("prints its stages and the files that it left out", () => {
    const { root } = newProject({ ...SHOP, "blob.py": new Uint8Array([0, 1, 2, 0, 0, 0, 9]) });
    const { status, stdout, stderr } = runBrain(root, ["build", "--skip", "embed", "--skip", "history"]);
    expect(status).toBe(0);
    expect(stderr).toMatch(/^parse: 6 files/m);
    expect(stdout).toMatch(/^link +complete .* 4 files/m);
    expect(stdout).toMatch(/blob\.py +skipped +binary/);
    expect(stdout).toContain("Published generation 1");
  });

  test.each([
    [["--skip", "parse"], /"parse" cannot be skipped/],
    [["--workers", "0"], /--workers takes a whole number/],
  ])("refuses %j", (flags, message) => {
    const { status, stderr } = runBrain(newFolder(), ["pipeline", "run", ...flags]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });

  test("gives the same rows in the pool as on its own thread", async () => {
    const project = newProject();
    await run(project);
    const alone = await allRows(project);
    // A file that needs a converter sends the whole run to the pool.
    writeTree({ "page.html": "<p></p>" }, project.root);
    const pooled = await coldRows(project, { workers: 3 });
    expect(pooled.filter((row) => !String(row).includes("page.html"))).toEqual(alone);
  });

  test("turns to the pool for what needs a deep stack", async () => {
    const aliases = Array.from({ length: 3000 }, (_, n) => `a${n + 1} = a${n}\n`).join("");
    const project = newProject({
      "a.py": "from chain import a3000\na3000.m()\n",
      "chain.py": `class A:\n    def m(self): pass\na0 = A()\n${aliases}`,
    });
    await run(project, { workers: 1 });
    expect(await ask(project, "SELECT callee FROM calls WHERE path = 'a.py'")).toEqual([["A.m"]]);
  });

  test("does not replace a graph with an empty one unasked", async () => {
    const project = newProject({ "a.py": "def a(): pass\n" });
    await run(project);
    writeTree({ "a.py": null }, project.root);
    await expect(refresh(project)).rejects.toThrow(/Nothing to index/);
    expect(await functionNames(project)).toEqual(["a"]);
    await refresh(project, { allowEmpty: true });
    expect(await functionNames(project)).toEqual([]);
  });

  test("works in, and moves between, folders whose names mean something to SQL or a glob", async () => {
    const project = { ...newProject(), stateDir: join(newFolder(), "it's [a], b=c 图") };
    await run(project);
    const moved = { root: newFolder(), stateDir: join(newFolder(), "moved") };
    renameSync(project.stateDir, moved.stateDir);
    expect(await functionNames(moved)).toEqual(["main", "tax"]);
  });

  test("waits for another writer, or with --no-wait says that it is busy", async () => {
    const project = newProject();
    await run(project);
    let second;
    await asWriter(project.stateDir, {}, async () => {
      const { status, stdout } = runBrain(project.root, ["build", "--no-wait", "--json"]);
      expect([status, JSON.parse(stdout).error.code]).toEqual([1, "PIPELINE_BUSY"]);
      await new Promise((resolve) => (second = run(project, { onEvent: ({ type }) => type === "note" && resolve(0) })));
      writeTree({ "late.py": "def late(): pass\n" }, project.root);
    });
    expect(await second).toMatchObject({ generation: 2 });
    expect(await functionNames(project)).toContain("late");
  });

  test("lists a file whose parse hangs, which --strict refuses and the next run tries again", async () => {
    const project = newProject({ "a.py": "def a(): pass\n" });
    await run(project);
    writeTree({ "slow.py": "x = [1, (2, 3)]\n".repeat(15_000) }, project.root);
    vi.stubEnv("BRAIN_PARSE_TIMEOUT_MS", "1");
    await expect(refresh(project, { strict: true })).rejects.toThrow(/would be partial .*slow\.py: parsing took/);
    expect(readManifest(project.stateDir).generation).toBe(1);

    const partial = await refresh(project);
    expect(partial.graph_status).toBe("partial");
    expect(partial.skipped_files).toContainEqual({ path: "slow.py", status: "failed", detail: expect.any(String) });
    vi.unstubAllEnvs();
    expect(await refresh(project, { automatic: true })).toMatchObject({ published: false });
    expect(await refresh(project)).toMatchObject({ mode: "changed", graph_status: "complete" });
  });
});

describe("--changed", () => {
  test("parses only what changed, relinks only what it affects, and keeps the base segments", async () => {
    const project = newProject();
    expect(await refresh(project)).toMatchObject({ mode: "full", reason: "no generation is published" });
    expect(await refresh(project)).toMatchObject({ mode: "unchanged", generation: 1 });

    writeTree({ "shop/prices.py": "def tax(amount):\n\n    return amount * 2\n" }, project.root);
    const inBody = await refresh(project);
    expect([counts(inBody, "parse").files, counts(inBody, "link").files]).toEqual([1, 1]);
    const [before, after] = [1, 2].map((generation) => readManifest(project.stateDir, generation).tables.symbols);
    expect(after).toEqual({
      base: before.base,
      delta: expect.objectContaining({ rows: 1 }),
      replaced: ["shop/prices.py"],
    });

    writeTree({ "shop/prices.py": "def duty(amount):\n    return amount * 2\n" }, project.root);
    const inOutline = await refresh(project);
    expect(counts(inOutline, "link").files).toBeGreaterThan(1);
    expect(await ask(project, "SELECT count(*)::INT FROM calls WHERE callee = 'tax'")).toEqual([[0]]);
    expect(await allRows(project)).toEqual(await coldRows(project));
  });

  test("sees an edit that keeps the size and the modification time, and not a mere touch", async () => {
    const project = newProject({ "a.py": "def aa(): pass\n" });
    const file = join(project.root, "a.py");
    utimesSync(file, 1000, 1000);
    // Late enough for the file's times to be trusted.
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    await run(project);
    writeFileSync(file, "def bb(): pass\n");
    utimesSync(file, 1000, 1000);
    await refresh(project);
    expect(await functionNames(project)).toEqual(["bb"]);
    utimesSync(file, 2000, 2000);
    expect(await refresh(project)).toMatchObject({ published: false });
  });

  test("makes a full run when the configuration differs, and says why", async () => {
    const project = newProject();
    await run(project);
    writeTree({ ".brain/config.yaml": "generations: { keep: 3 }\n" }, project.root);
    expect(await refresh(project)).toMatchObject({ mode: "unchanged" });
    writeTree({ ".brain/config.yaml": "project: { exclude: [main.py] }\n" }, project.root);
    expect(await refresh(project)).toMatchObject({ mode: "full", reason: "the configuration has changed" });
    expect(await functionNames(project)).toEqual(["tax"]);
  });

  const scramble = (file: string) =>
    writeFileSync(
      file,
      readFileSync(file).map((byte) => byte ^ 0x55),
    );
  const inFacts = (stateDir: string, ending: string) =>
    readdirSync(factsFolder(stateDir))
      .filter((name) => name.endsWith(ending))
      .map((name) => join(factsFolder(stateDir), name));

  test.each<[string, (stateDir: string) => void]>([
    ["a deleted cache", (stateDir) => rmSync(join(stateDir, "cache"), { recursive: true })],
    ["a damaged index", (stateDir) => inFacts(stateDir, "index").forEach(scramble)],
    ["damaged facts", (stateDir) => inFacts(stateDir, ".pack").forEach(scramble)],
    ["missing facts", (stateDir) => inFacts(stateDir, ".pack").forEach((file) => rmSync(file))],
    ["a missing database", (stateDir) => rmSync(join(stateDir, "generations/1/graph.duckdb"))],
    [
      "a lock file that was never finished",
      (stateDir) =>
        [join(stateDir, "writer.lock"), ...inFacts(stateDir, "index")].forEach((file) => writeFileSync(file, "")),
    ],
    ["a missing segment", (stateDir) => rmSync(storedPath(stateDir, readManifest(stateDir).tables.refs.base))],
    ["a damaged segment", (stateDir) => scramble(storedPath(stateDir, readManifest(stateDir).tables.refs.base))],
    ["a damaged database", (stateDir) => scramble(join(stateDir, "generations/1/graph.duckdb"))],
    [
      "a damaged pointer and lock",
      (stateDir) => ["CURRENT", "writer.lock"].forEach((name) => scramble(join(stateDir, name))),
    ],
  ])("recovers from %s", async (_, damage) => {
    const project = newProject();
    await run(project);
    damage(project.stateDir);
    writeTree({ "main.py": `${SHOP["main.py"]}\ndef again():\n    return main()\n` }, project.root);
    expect(await refresh(project)).toMatchObject({ mode: "full", generation: 2 });
    expect(await ask(project, "SELECT callee FROM calls WHERE caller = 'again'")).toEqual([["main"]]);
  });

  test("compares with the published generation, not with the cache", async () => {
    const project = newProject();
    await run(project);
    const oldCache = newFolder();
    cpSync(join(project.stateDir, "cache"), oldCache, { recursive: true });
    writeTree({ "extra.py": "def extra(): pass\n" }, project.root);
    await refresh(project);
    cpSync(oldCache, join(project.stateDir, "cache"), { recursive: true });
    expect(await refresh(project)).toMatchObject({ published: false });
    writeTree({ "extra.py": null }, project.root);
    await refresh(project);
    expect(await functionNames(project)).toEqual(["main", "tax"]);
  });

  test("counts a missing stage and a new commit as changes, and carries a skipped stage's rows", async () => {
    const project = newProject();
    const commits = async () => (await ask(project, "SELECT count(*)::INT FROM commits"))[0][0];
    commit(project.root, "One");
    await run(project);
    await refresh(project, { skip: ["embed"] });
    expect(await commits()).toBe(1);
    commit(project.root, "Two");
    expect(await refresh(project)).toMatchObject({ published: true });
    expect([await commits(), readManifest(project.stateDir).stages.history.status]).toEqual([1, "carried"]);
    await refresh(project, { skip: ["embed"] });
    expect(await commits()).toBe(2);
  });

  test("keeps the stored facts in proportion to the project", async () => {
    const source = (round: number) =>
      Array.from({ length: 300 }, (_, n) => `def f${round}_${n}_${"x".repeat(1000)}(): pass\n`).join("");
    const project = newProject({ ...SHOP, "big.py": source(0) });
    const packed = () => inFacts(project.stateDir, ".pack").reduce((sum, file) => sum + statSync(file).size, 0);
    await run(project);
    const sizes = [packed()];
    for (let round = 1; sizes.at(-1) >= (sizes.at(-2) ?? 0); round++) {
      expect(round).toBeLessThan(10);
      writeTree({ "big.py": source(round) }, project.root);
      await refresh(project);
      sizes.push(packed());
    }
    writeTree({ "main.py": "from shop import Cart\nCart().total()\n" }, project.root);
    expect(await refresh(project)).toMatchObject({ mode: "changed" });
  });
});

test("the pending changes are those of content", async () => {
  const project = newProject();
  await run(project);
  const indexed = (await ask(project, "SELECT path, hash, bytes FROM files")).map(([path, hash, bytes]) => ({
    path,
    hash,
    bytes,
  }));
  writeTree(
    { "new.py": "", "main.py": "pass\n", "README.md": null, "shop/cart.py": SHOP["shop/cart.py"] },
    project.root,
  );
  expect((await compareWithGeneration(project, readManifest(project.stateDir), indexed)).changes).toEqual({
    added: ["new.py"],
    changed: ["main.py"],
    removed: ["README.md"],
  });
});
