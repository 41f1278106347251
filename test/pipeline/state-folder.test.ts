// What lies in the state folder and is not brain's is never lost, followed or trusted.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { collect, rollBack } from "../../pipeline/generations/maintain.ts";
import { cacheFolder } from "../../project/cache-folder.ts";
import { writeConfigKey } from "../../project/config.ts";
import { packageRoot } from "../../project/installation.ts";
import { findProject, type Project } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { checkStoredFiles, listGenerations, readManifest, storedFiles } from "../../schema/generation.ts";
import { connectStdio } from "../support/mcp.ts";
import { functionNames, newProject, refresh, run } from "../support/pipeline.ts";
import { brain, commit, git, newFolder, runBrain, writeTree } from "../support/project.ts";

const CODE = { "a.py": "def real(): pass\n" };
const FIXTURE = join(packageRoot, "test/fixtures/format-1");

const projectAt = (root: string): Project => findProject({ project: root });
const pathsIn = (folder: string) => fs.readdirSync(folder, { recursive: true }).map(String).sort();
const contentsOf = (folder: string) =>
  Object.fromEntries(
    pathsIn(folder).map((path) => [
      path,
      fs.statSync(join(folder, path)).isFile() && fs.readFileSync(join(folder, path), "latin1"),
    ]),
  );

function copyOf(from: string, to = newFolder()) {
  fs.cpSync(from, to, { recursive: true });
  return to;
}

function cloneOf(root: string) {
  const clone = newFolder();
  git(clone, "clone", "--quiet", root, ".");
  return clone;
}

function commitState(root: string, folder = ".brain") {
  git(root, "add", "--force", folder);
  commit(root, "Add the state");
}

async function builtRepository(tree = CODE, folder = "") {
  const root = newFolder();
  commit(root, "Start", tree);
  await run(projectAt(join(root, folder)));
  return root;
}

const expectUntrusted = (root: string, generation?: number) =>
  expect(() => trustedManifest(projectAt(root), generation)).toThrow("was not built here");

test("files of the user's survive in every folder, even under names like brain's", async () => {
  const project = newProject(CODE);
  await run(project);
  const mine = [
    ...["notes.txt", "CURRENT.new", "scratch/build-output/a", "cache/stamps", "cache/stamps.new", "cache/facts/1.pack"],
    ...["segments/a.parquet", `segments/${"0".repeat(32)}.parquet`, "segments/old/a"],
    ...["generations/1/notes.txt", "generations/2/manifest.json", "generations/3/retired.json", "generations/007/a"],
    join(relative(project.stateDir, cacheFolder(project.stateDir)), "facts/mine.pack"),
  ];
  writeTree(Object.fromEntries(mine.map((path) => [path, "mine"])), project.stateDir);
  writeTree({ "a.py": "def other(): pass\n" }, project.root);
  await run(project);
  await collect(project, 1, 0, {});
  const contents = contentsOf(project.stateDir);
  expect(mine.filter((path) => contents[path] !== "mine")).toEqual([]);
  expect(contents).not.toHaveProperty(["generations/1/graph.duckdb"]);
  expect(await functionNames(project)).toEqual(["other"]);
});

test("a file of the user's that has one of brain's names is set aside, and git still sees their others", async () => {
  const names = ["CURRENT", "writer.lock", "writer.lock.wal", "segments", "scratch", "ROLLED_BACK", "notes.md"];
  const root = newFolder();
  commit(root, "Start", CODE);
  const stateDir = writeTree(Object.fromEntries(names.map((name) => [name, `my ${name}`])), join(root, ".brain"));
  await run(projectAt(root));
  expect(Object.values(contentsOf(stateDir))).toEqual(expect.arrayContaining(names.map((name) => `my ${name}`)));
  const seen = git(root, "status", "--porcelain", "--untracked-files=all");
  expect([seen.includes("notes.md"), seen.includes("generations")]).toEqual([true, false]);
});

describe("links", () => {
  const inCache = (name: string) => (stateDir: string) => join(cacheFolder(stateDir), name);
  const segment = (stateDir: string) => join(stateDir, "segments", storedFiles(readManifest(stateDir))[0].file);
  const named = (name: string) => [name, (stateDir: string) => join(stateDir, name)] as const;
  const READ = [
    "CURRENT",
    "segments",
    "generations",
    "generations/1",
    "generations/1/manifest.json",
    "generations/1/graph.duckdb",
  ];
  const WRITTEN = [".gitignore", "writer.lock", "ROLLED_BACK", "CURRENT.new", "scratch", "cache", "cache/CACHEDIR.TAG"];

  let original: Promise<Project> | undefined;
  async function built() {
    const project = newProject(CODE);
    await run(project);
    return project;
  }

  test.each([
    ...[...READ, ...WRITTEN].map(named),
    ["a segment", segment],
    ...["facts", "facts/index", "facts/index.new", "stamps.new"].map((name) => [name, inCache(name)] as const),
  ])("%s as a link is not followed, and the build works", async (name, pathOf) => {
    // A copy has no use for the cache of its original.
    const project = /^(facts|stamps)/.test(name)
      ? await built()
      : projectAt(copyOf((await (original ??= built())).root));
    const [link, outside] = [pathOf(project.stateDir), newFolder()];
    if (fs.existsSync(link)) fs.renameSync(link, join(outside, "target"));
    fs.symlinkSync(join(outside, "target"), link);
    const before = contentsOf(outside);
    if ([...READ, "a segment"].includes(name)) {
      expect(() => checkStoredFiles(project.stateDir, readManifest(project.stateDir))).toThrow(/is a link|is damaged/);
    }
    writeTree({ "b.py": "def second(): pass\n" }, project.root);
    await refresh(project);
    await rollBack(project, readManifest(project.stateDir).generation, {});
    await collect(project, 1, 0, {});
    expect(await functionNames(project)).toEqual(["real", "second"]);
    expect(contentsOf(outside)).toEqual(before);
  });

  test.each(["ci.yaml", "missing.yaml"])("a key is not saved through a link to %s", async (target) => {
    const project = newProject({ "ci.yaml": "{}", ".brain/.gitignore": "*" });
    fs.symlinkSync(`../${target}`, join(project.stateDir, "config.yaml"));
    await expect(writeConfigKey(project, "graph.profile", "mini")).rejects.toThrow("is a link");
    expect(fs.readFileSync(join(project.root, "ci.yaml"), "utf8")).toBe("{}");
  });

  test("the state folder is not reached through a link of the project's", () => {
    const [root, outside] = [newFolder(), newFolder()];
    for (const name of [".brain", ".graph"]) fs.symlinkSync(outside, join(root, name));
    commit(root, "Start", CODE);
    expect(() => projectAt(root)).toThrow(".brain is a link");
    expect(() => findProject({ stateDir: ".graph/state" }, root)).toThrow(".graph is a link");
    fs.symlinkSync(outside, join(root, "mine"));
    expect(findProject({ stateDir: "mine/state" }, root).stateDir).toBe(join(outside, "state"));
  });

  test.each([
    ["a segment", (manifest) => (manifest.tables.files.base.file = "../../a.py")],
    ["its own folder", (manifest) => (manifest.generation = "../../other")],
  ])("a manifest cannot name %s outside", (_, edit) => {
    const stateDir = copyOf(FIXTURE);
    const manifest = readManifest(stateDir);
    edit(manifest);
    writeTree({ "generations/2/manifest.json": JSON.stringify(manifest) }, stateDir);
    expect(() => readManifest(stateDir)).toThrow(/not a segment|not the manifest/);
  });
});

describe("state that came with the project", () => {
  test("answers no query and seeds no refresh, and a build beside it deletes none of it", async () => {
    const origin = await builtRepository();
    commitState(origin);
    const clone = cloneOf(origin);
    for (const args of [
      ["calls", "real"],
      ["sql", "FROM symbols"],
      ["export", "--output", join(clone, "g.duckdb")],
    ]) {
      expect(runBrain(clone, args)).toMatchObject({ status: 1, stderr: expect.stringContaining("not built here") });
    }
    const { call } = await connectStdio(clone, ["mcp", "start"]);
    expect(await call("run_sql", { query: "FROM symbols" })).toMatchObject({ error: { code: "GRAPH_NOT_FOUND" } });

    const project = projectAt(clone);
    expect(await refresh(project)).toMatchObject({ mode: "full", reason: expect.stringContaining("not built here") });
    await collect(project, 1, 0, {});
    expect(await call("run_sql", { query: "SELECT name FROM symbols" })).toMatchObject({ rows: [{ name: "real" }] });
    expect(git(clone, "diff", "--name-only")).toBe(".brain/CURRENT");
    expect(git(clone, "ls-files", cacheFolder(project.stateDir))).toBe("");
    expectUntrusted(clone, 1);
    await expect(rollBack(project, 1, {})).rejects.toThrow("not built here");
  });

  test("is refused in a subfolder, in an archive, and in a repository made around that", async () => {
    const origin = await builtRepository({ "pkg/a.py": CODE["a.py"] }, "pkg");
    commitState(origin, "pkg/.brain");
    expectUntrusted(join(cloneOf(origin), "pkg"));
    const unpacked = newFolder();
    execFileSync("tar", ["-x", "-C", unpacked], {
      input: execFileSync("git", ["-C", origin, "archive", "HEAD:pkg"], { maxBuffer: 1e8 }),
    });
    expectUntrusted(unpacked);
    commit(unpacked, "Import");
    expectUntrusted(unpacked);
    expect(await refresh(projectAt(unpacked))).toMatchObject({ mode: "full" });
  });

  test("is refused if a pull puts it in the place of one's own", async () => {
    const origin = await builtRepository();
    const clone = cloneOf(origin);
    await run(projectAt(clone));
    commitState(origin, ".brain/segments");
    git(clone, "pull", "--quiet");
    expectUntrusted(clone);
  });

  test("seeds no refresh in a named folder either, and its rollback holds nothing", async () => {
    const origin = newFolder();
    commit(origin, "Start", CODE);
    const named = (root: string) => findProject({ stateDir: ".graph/state" }, root);
    await run(named(origin));
    await rollBack(named(origin), 1, {});
    commitState(origin, ".graph");
    const project = named(cloneOf(origin));
    expect(await refresh(project, { automatic: true })).toMatchObject({ mode: "full" });
  });
});

describe("one's own state", () => {
  test("refreshes after the project is moved or copied, or the state is restored into a new checkout", async () => {
    const origin = await builtRepository();
    const restored = cloneOf(origin);
    copyOf(join(origin, ".brain"), join(restored, ".brain"));
    const nightly = { root: cloneOf(origin), stateDir: "" };
    nightly.stateDir = copyOf(join(origin, ".brain"), join(nightly.root, ".graph/state"));
    const copied = copyOf(origin);
    const moved = join(newFolder(), "moved");
    fs.renameSync(origin, moved);
    fs.rmSync(join(moved, ".git"), { recursive: true });
    for (const project of [nightly, ...[restored, copied, moved].map(projectAt)]) {
      writeTree({ "b.py": "def second(): pass\n" }, project.root);
      expect(await refresh(project)).toMatchObject({ mode: "changed", generation: 2 });
    }
  });

  test("of format 1 answers where it is copied, in a checkout or not", async () => {
    const root = newFolder();
    commit(root, "Start", CODE);
    const stateDir = copyOf(FIXTURE, join(root, ".brain"));
    expect(trustedManifest(projectAt(root)).generation).toBe(2);

    const bare = dirname(copyOf(FIXTURE, join(newFolder(), ".brain")));
    expect(trustedManifest(projectAt(bare)).generation).toBe(2);

    await refresh(projectAt(root));
    expect(listGenerations(stateDir)).toEqual([2, 3]);
  });
});

test("a named folder that holds other files is refused and left as it is", async () => {
  const { root } = newProject(CODE);
  for (const path of ["notes.txt", "segments/customers.csv", ".gitignore", "generations/1/a"]) {
    const stateDir = writeTree({ [path]: "mine" });
    fs.chmodSync(stateDir, 0o755);
    const before = contentsOf(stateDir);
    await expect(run({ root, stateDir })).rejects.toThrow("holds other files");
    expect([contentsOf(stateDir), fs.statSync(stateDir).mode & 0o777]).toEqual([before, 0o755]);
  }
  expect(await run({ root, stateDir: writeTree({ "config.yaml": "" }) })).toMatchObject({ generation: 1 });
});

test.skipIf(process.platform === "win32")(
  "the folder is private, and a run with nothing to do makes it so again",
  async () => {
    const project = newProject(CODE);
    const modes = () =>
      ["", "segments", "generations", "cache"].map((name) => fs.statSync(join(project.stateDir, name)).mode & 0o777);
    await run(project);
    expect(modes()).toEqual([0o700, 0o700, 0o700, 0o700]);
    execFileSync("chmod", ["-R", "a+rX", project.stateDir]);
    expect(await refresh(project)).toMatchObject({ mode: "unchanged" });
    expect(modes()).toEqual([0o700, 0o700, 0o700, 0o700]);
  },
);

test.skipIf(process.platform === "win32")("a project builds and answers below a folder of any name", async () => {
  const parent = newFolder();
  // The first is what the second would match as a pattern.
  for (const [index, name] of ["why1 a x", "why? * [x]", `it's, "a" k=v {b}`, "a\\b?"].entries()) {
    const root = writeTree({ "a.py": `def f${index}(): pass\n` }, join(parent, name));
    await run(projectAt(root));
    writeTree({ "b.py": "def g(): pass\n" }, root);
    expect(await refresh(projectAt(root))).toMatchObject({ mode: "changed" });
    expect(await functionNames(projectAt(root))).toEqual([`f${index}`, "g"]);
    expect(brain(root, "export", "--output", join(root, "graph.duckdb"))).toMatchObject({ generation: 2 });
  }
  const mini = projectAt(
    writeTree({ ...CODE, ".brain/config.yaml": "graph: { profile: mini }" }, join(parent, "mini?")),
  );
  await run(mini);
  writeTree({ "b.py": "def g(): pass\n" }, mini.root);
  expect(await refresh(mini)).toMatchObject({ mode: "changed" });
  expect(await functionNames(mini)).toEqual(["g", "real"]);
});
