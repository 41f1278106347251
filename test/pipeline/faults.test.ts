// Whatever stops a run, the last generation answers, and the next run succeeds and cleans up.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs, { cpSync, existsSync, readdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { commandScript } from "../../project/installation.ts";
import type { Project } from "../../project/root.ts";
import { listGenerations, readManifest, storedFiles, storedPath } from "../../schema/generation.ts";
import { ask, newProject, refresh, run } from "../support/pipeline.ts";
import { commit, newFolder, writeTree } from "../support/project.ts";

const source = (name: string) => `def ${name}(): pass\n${name}()\n`;
const original = newProject({ "a.py": source("before") });

beforeAll(async () => {
  await run(original);
  writeTree({ "a.py": source("after") }, original.root);
});

function copyOfOriginal(): Project {
  const stateDir = newFolder();
  cpSync(original.stateDir, stateDir, { recursive: true });
  return { root: original.root, stateDir };
}

/** Joins two tables, so that a mixture of generations would give no row. */
const callee = async (project: Project) => (await ask(project, "SELECT callee FROM calls")).join();

async function expectRecovery(project: Project) {
  const { stateDir } = project;
  expect(["before", "after"]).toContain(await callee(project));
  await refresh(project);
  expect(await callee(project)).toBe("after");
  const needed = listGenerations(stateDir).flatMap((generation) => storedFiles(readManifest(stateDir, generation)));
  expect(new Set(readdirSync(join(stateDir, "segments")))).toEqual(new Set(needed.map(({ file }) => file)));
  expect(existsSync(join(stateDir, "scratch"))).toBe(false);
}

/** Runs a refresh in which the nth write, rename or fsync fails. Returns false if there were fewer. */
async function refreshWithFault(project: Project, nth: number) {
  const handle = await fs.promises.open(commandScript);
  await handle.close();
  const operations = [
    [fs, ["writeFileSync", "copyFileSync", "renameSync"], false],
    [fs.promises, ["writeFile", "rename"], true],
    [Object.getPrototypeOf(handle), ["sync"], true],
  ] as const;
  let count = 0;
  for (const [owner, names, isAsync] of operations) {
    for (const syscall of names) {
      const real = owner[syscall];
      vi.spyOn(owner, syscall).mockImplementation(function (...args) {
        if (++count !== nth) return real.apply(this, args);
        const error = Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall });
        if (isAsync) return Promise.reject(error);
        throw error;
      });
    }
  }
  syncBuiltinESMExports();
  const failure = await refresh(project).then(
    () => undefined,
    (error) => error,
  );
  vi.restoreAllMocks();
  syncBuiltinESMExports();
  if (failure) expect(failure).toMatchObject({ code: "PIPELINE_FAILED", message: expect.stringContaining("no space") });
  return count >= nth;
}

test("a failure of the nth write, rename or fsync, for every n", async () => {
  let nth = 1;
  for (let project; await refreshWithFault((project = copyOfOriginal()), nth); nth++) await expectRecovery(project);
  expect(nth).toBeGreaterThan(25);
});

const command = ({ root, stateDir }: Project) => [
  commandScript,
  "build",
  "--project",
  root,
  "--state-dir",
  stateDir,
  "--skip",
  "embed,history",
];

test.skipIf(process.platform === "win32").each([1, 64])(
  "a disk that takes only %i blocks of a file, DuckDB's too",
  async (blocks) => {
    const project = copyOfOriginal();
    const script = `ulimit -f ${blocks}; exec "$@"`;
    const { status, stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, ...command(project)], {
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/Cannot write to .* the published graph still answers/),
    ]);
    await expectRecovery(project);
  },
);

test.each([
  ["parse", "SIGKILL"],
  ["write", "SIGKILL"],
  ["documents", "SIGKILL"],
  ["link", "SIGINT"],
] as const)("a writer that is stopped after %s by %s", async (stage, signal) => {
  const project = copyOfOriginal();
  const writer = spawn(process.execPath, command(project));
  writer.stderr.on("data", (text) => String(text).includes(`${stage}:`) && writer.kill(signal));
  await once(writer, "exit");
  await expectRecovery(project);
});

test("a history that cannot be written fails its stage alone, and the next run mends it", async () => {
  const project = newProject({ "a.py": source("first") });
  const options = { skip: ["embed"] };
  const commitAs = (name) => commit(writeTree({ "a.py": source(name) }, project.root), name);
  commitAs("first");
  await run(project, options);
  commitAs("second");
  await refresh(project, options);
  const segment = storedPath(project.stateDir, readManifest(project.stateDir).tables.hunks.delta);
  // Parquet's reader does not look at the opening bytes, so the damage shows only when the rows are carried over.
  fs.writeFileSync(segment, fs.readFileSync(segment).fill(0, 0, 1));

  commitAs("third");
  expect(await refresh(project, options)).toMatchObject({ mode: "changed", graph_status: "partial" });
  expect(readManifest(project.stateDir).stages.history.detail).toContain("fails its checksum");
  expect(await ask(project, "SELECT name FROM symbols")).toEqual([["third"]]);
  expect(await refresh(project, options)).toMatchObject({ graph_status: "complete" });
  expect(await ask(project, "SELECT count(*)::INTEGER FROM commits")).toEqual([[3]]);
});
