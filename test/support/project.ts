// Projects on disk for tests: write a tree, commit it, and run the built command on it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { commandScript } from "../../project/installation.ts";
import { cleanUps } from "./clean-ups.ts";

/** Contents by path; null deletes the file. */
export type Tree = Record<string, string | Uint8Array | null>;

const folders: string[] = [];
cleanUps.push(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** An empty folder, deleted when the test file ends. */
export function newFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "brain-test-")));
  folders.push(folder);
  return folder;
}

export function writeTree(tree: Tree, root = newFolder()): string {
  for (const [path, content] of Object.entries(tree)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file, { force: true });
    else writeFileSync(file, content);
  }
  return root;
}

const GIT_SETTINGS = [
  "user.name=Test",
  "user.email=test@example.com",
  "commit.gpgsign=false",
  "init.defaultBranch=main",
].flatMap((setting) => ["-c", setting]);

/** Gives this test file a user's configuration, the place for keys that a repository may not set. */
export function configureUser(config: object): void {
  process.env.XDG_CONFIG_HOME = writeTree({ "brain/config.yaml": JSON.stringify(config) });
}

export const git = (root: string, ...args: string[]): string =>
  execFileSync("git", [...GIT_SETTINGS, ...args], {
    cwd: root,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

/** Writes the tree and commits everything, making the repository if need be. Returns the commit's hash. */
export function commit(root: string, message: string, tree: Tree = {}, ...flags: string[]): string {
  writeTree(tree, root);
  // It costs this large process more to start another than it costs git to run.
  const script = 'git -c init.defaultBranch=main init --quiet && git add --all && git "$@" >&2 && git rev-parse HEAD';
  const args = [...GIT_SETTINGS, "commit", "--quiet", "--allow-empty", "--message", message, ...flags];
  return execFileSync("sh", ["-c", script, "sh", ...args], { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Runs the built command, whatever its exit status. */
export function runBrain(root: string, args: string[], options: { input?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [commandScript, "--project", root, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    input: options.input,
    env: { ...process.env, ...options.env },
  });
  return { status, stdout, stderr };
}

/** Runs the built command with --json and returns its answer. Throws if it fails. */
export function brain(root: string, ...args: string[]) {
  const { status, stdout, stderr } = runBrain(root, [...args, "--json"]);
  if (status !== 0) throw new Error(`brain ${args.join(" ")} exited with ${status}: ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** Writes the tree and publishes its graph, without the stages in `skip`. Returns the project's root. */
export function indexTree(tree: Tree, skip = ["embed", "history"], root = newFolder()): string {
  writeTree(tree, root);
  brain(root, "pipeline", "run", ...(skip.length > 0 ? ["--skip", skip.join(",")] : []));
  return root;
}

export const sql = (root: string, query: string) => brain(root, "sql", query).rows;

const NOBODY = 65534;

/** Permissions do not bind root. So if that is who runs the tests, the folder and the work go to another user. */
export async function withoutRoot<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  if (process.geteuid?.() !== 0) return work();
  execFileSync("chown", ["-R", String(NOBODY), folder]);
  process.seteuid(NOBODY);
  try {
    return await work();
  } finally {
    process.seteuid(0);
  }
}
