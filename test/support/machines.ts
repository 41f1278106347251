// Folders that stand for machines, each with a workspace's file and a state of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";
import { commandScript } from "../../project/installation.ts";
import { findProject } from "../../project/root.ts";
import { readManifest } from "../../schema/generation.ts";
import { allRows, ask } from "./pipeline.ts";
import { commit, newFolder, writeTree } from "./project.ts";
import { until } from "./servers.ts";

export const QUICK = ["--skip", "embed,history"];

export const defining = (name: string) => ({
  "main.py": `def ${name}():\n    return helper()\n\ndef helper(): pass\n`,
});

/** A git repository that defines one function. Its folder has the name, as a clone's has. */
export function repositoryOf(name: string, defined = name, more = {}) {
  const root = join(newFolder(), name);
  commit(root, "Begin", { ...defining(defined), "other.py": "def other(): pass\n", ...more });
  return root;
}

export const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const holds = (folder: string, text: string) =>
  filesBelow(folder).some((file) => readFileSync(file).includes(text));

export function newMachine(settings: object, env: NodeJS.ProcessEnv = {}, name = "brain-workspace.yaml") {
  const folder = newFolder();
  const file = join(folder, name);
  const write = (content: object) => writeFileSync(file, JSON.stringify(content));
  write(settings);
  const project = findProject({ workspace: file });

  function start(...args: string[]) {
    const child = spawn(process.execPath, [commandScript, ...args], {
      cwd: folder,
      env: { ...process.env, HF_HUB_OFFLINE: "1", ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (output[stream] += text));
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
  }

  async function brain(...args: string[]) {
    const ended = await start(...args, "--json").ended;
    return { ...ended, answer: JSON.parse(ended.stdout) };
  }

  const repositories = () =>
    Object.fromEntries(readManifest(project.stateDir).repositories.map((each) => [each.name, each]));
  return {
    ...{ folder, file, project, write, start, brain, repositories },
    run: (...args: string[]) => brain("workspace", "run", ...QUICK, ...args),
    /** `repository:function`, of the published catalogue. */
    functions: async () => {
      const sql =
        "SELECT repository || ':' || name FROM symbols WHERE kind = 'function' AND name NOT IN ('helper', 'other')";
      return (await ask(project, `${sql} ORDER BY 1`)).flat();
    },
    rowsOf: (repository: string) => allRows(project, repositories()[repository].graph),
  };
}

/** A git that can be held, or made to fail, once for each repository when it has fetched. */
export function gatedGit() {
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const folder = writeTree({
    git: `#!/bin/sh
case "$*" in *" fetch "*) ;; *) exec "${real}" "$@" ;; esac
"${real}" "$@" || exit
gate="$(dirname "$0")/$(basename "$2")"
rm "$gate.fail" 2>/dev/null && echo "The line is down" >&2 && exit 1
rm "$gate.hold" 2>/dev/null || exit 0
echo "$$ $PPID $(ps -o ppid= -p $PPID)" >"$gate.new" && mv "$gate.new" "$gate.held"
while [ -e "$gate.held" ]; do sleep 0.2; done
`,
  });
  chmodSync(join(folder, "git"), 0o755);
  const arm = (name: string) => writeTree({ [`${name}.hold`]: "", [`${name}.held`]: null }, folder);
  /** The ids of a job's processes, once it has been held. */
  function held(name: string) {
    const file = join(folder, `${name}.held`);
    if (!existsSync(file)) return undefined;
    const [git, job, parent] = readFileSync(file, "utf8").trim().split(/\s+/).map(Number);
    return { git, job, parent };
  }
  return {
    ...{ env: { PATH: folder + delimiter + process.env.PATH }, arm, held },
    fail: (name: string) => writeTree({ [`${name}.fail`]: "" }, folder),
    release: (name: string) => writeTree({ [`${name}.held`]: null }, folder),
    hold: (name: string) => arm(name) && until(() => held(name)),
  };
}

/** A process that nobody has reaped counts as gone. */
export function isGone(pid: number) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return !new RegExp(`^\\s*${pid} +[^Z ]`, "m").test(table);
}
