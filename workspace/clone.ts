/** Keeps the clone of a repository that the file names by URL. The URL, which may hold a token, is never saved in it. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../project/git.ts";
import { PRIVATE_FOLDER } from "../project/state-folder.ts";
import { textAt } from "../schema/entry.ts";
import type { Member } from "./file.ts";

type Remote = Extract<Member, { url: string }>;

/** Nobody is there to type a password. */
const ONLINE = {
  GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
};

const FETCHED = "refs/brain/fetched";
/** A job that was killed may have left these. */
const LOCKS = ["index", "HEAD", "config", "shallow", "packed-refs", FETCHED].map((name) => `${name}.lock`);

const refOf = ({ branch }: Remote): string => (branch === undefined ? "HEAD" : `refs/heads/${branch}`);
const doneFile = (root: string): string => join(root, ".git", "brain-commit");

/** With the repository named, git never looks upward and finds one of the user's. */
const gitIn = (
  root: string,
  args: readonly string[],
  options: { filters?: string[] } = { filters: [] },
): Promise<string> => git(root, args, { ...options, variables: { ...ONLINE, GIT_DIR: ".git" } });

/** Undefined unless the clone is whole. */
export const clonedCommit = (root: string): string | undefined => textAt(doneFile(root));

/** The commit that the branch is at. It costs one request, and no clone. */
export async function remoteCommit(root: string, remote: Remote): Promise<string> {
  mkdirSync(root, { recursive: true, mode: PRIVATE_FOLDER });
  const listed = await gitIn(root, ["ls-remote", "--", remote.url, refOf(remote)]);
  const found = listed.split("\n").find((line) => line.endsWith(`\t${refOf(remote)}`));
  if (found) return found.split("\t")[0]!;
  throw new Error(`${remote.url} has no ${remote.branch ? `branch ${remote.branch}` : "default branch"}`);
}

/** Brings the clone to `commit`, or to a later one if the branch moves meanwhile. The caller holds the job's lock. */
export async function updateClone(root: string, remote: Remote, commit: string): Promise<void> {
  if (clonedCommit(root) === commit) return;
  for (const lock of LOCKS) rmSync(join(root, ".git", lock), { force: true });
  await gitIn(root, ["init", "--quiet", "--template=", `--object-format=${commit.length > 40 ? "sha256" : "sha1"}`]);
  // Nothing may outlive the job.
  await gitIn(root, ["config", "gc.autoDetach", "false"]);
  const only = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--update-shallow"];
  await gitIn(root, ["fetch", "--quiet", ...only, "--", remote.url, `+${refOf(remote)}:${FETCHED}`]);
  rmSync(doneFile(root), { force: true });
  await gitIn(root, ["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", FETCHED], {});
  await gitIn(root, ["clean", "--quiet", "-ffdx"], {});
  writeFileSync(doneFile(root), (await gitIn(root, ["rev-parse", "HEAD"])).trim());
}
