// Every refresh starts git, and loading execa would take longer than git runs: hence node:child_process.
import { spawn, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { delimiter, resolve } from "node:path";
import { BrainError } from "../schema/errors.ts";

export class GitError extends Error {
  constructor(
    message: string,
    /** Null if git could not be started, or was killed. */
    readonly exitCode: number | null,
  ) {
    super(message);
  }
}

export interface GitOptions {
  readonly input?: string;
  readonly signal?: AbortSignal | undefined;
  /** A folder of further objects for git to read. */
  readonly objects?: string;
  /** The repository's `filters`, which saves asking git for them. */
  readonly filters?: readonly string[];
  /** Variables that replace the usual ones, which allow no transport. */
  readonly variables?: NodeJS.ProcessEnv;
  /** Receives what git wrote to stderr, if it succeeded all the same. */
  readonly onWarnings?: (text: string) => void;
}

export interface Repository {
  readonly topLevel: string;
  /** Holds this worktree's HEAD and index. */
  readonly gitDir: string;
  /** Holds the refs that all worktrees share. */
  readonly commonDir: string;
  /** The project's place in the repository: empty, or ending in `/`. */
  readonly prefix: string;
  /** Undefined before the first commit. */
  readonly head: string | undefined;
  readonly shallow: boolean;
  /** The objects that `git replace` puts in the place of others. */
  readonly replacements: readonly string[];
  /** What git's configuration says of mail maps, ignore files and attributes, by key in lower case. */
  readonly settings: Readonly<Record<string, string>>;
  /** The keys that define content filters. */
  readonly filters: readonly string[];
}

/** These beat every configuration file. The first group would run programs; the second would change what we parse. */
const SETTINGS = [
  "core.fsmonitor=",
  `core.hooksPath=${devNull}`,
  "log.showSignature=false",
  "gpg.program=",
  "gpg.ssh.program=",
  "gpg.x509.program=",
  "diff.submodule=short",
  "safe.bareRepository=explicit",

  "core.quotePath=false",
  "color.ui=false",
  "i18n.logOutputEncoding=UTF-8",
  "log.showRoot=true",
  "log.follow=false",
  "log.decorate=false",
  "diff.algorithm=myers",
  "diff.context=3",
  "diff.interHunkContext=0",
  "diff.relative=false",
  "diff.renames=true",
  "diff.suppressBlankEmpty=false",
  "diff.autoRefreshIndex=true",
].flatMap((setting) => ["-c", setting]);

// Looking into a submodule's working tree would run git under the submodule's own configuration.
const NO_SUBMODULE_STATUS = "--ignore-submodules=dirty";
const PLAIN_DIFF = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  NO_SUBMODULE_STATUS,
];

const FLAGS: Readonly<Record<string, readonly string[]>> = {
  diff: PLAIN_DIFF,
  "diff-tree": PLAIN_DIFF,
  "diff-index": PLAIN_DIFF,
  log: PLAIN_DIFF,
  show: PLAIN_DIFF,
  blame: ["--no-textconv"],
  status: [NO_SUBMODULE_STATUS],
};

/** Any other command may pass files of the working tree through the repository's clean filters. */
const NEVER_FILTERING = "config rev-parse rev-list merge-base log show diff-tree check-attr".split(" ");

/** With no flags but these, `ls-files` and `cat-file` filter nothing either, which saves starting git twice. */
const PLAIN_FLAG = /^(-z|-t|--stage|--cached|--ignored|--others|--exclude-standard|--exclude=.*|--batch)$/;

const mayFilter = (command: string, flags: readonly string[]): boolean =>
  ["ls-files", "cat-file"].includes(command)
    ? !flags.every((flag) => PLAIN_FLAG.test(flag))
    : !NEVER_FILTERING.includes(command);

/** A hook that starts brain exports these, and they would point git at another repository or index. */
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|DIFF_OPTS|CONFIG|\w+_PATHSPECS)$/;

function environment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    // Into a pipe, git would write each commit by itself.
    GIT_FLUSH: "0",
    // With glibc, git would hand its memory back to the system after each file that it compares, and ask for it again.
    MALLOC_TOP_PAD_: String(16 * 2 ** 20),
    GIT_LITERAL_PATHSPECS: "1",
    // A partial clone would otherwise fetch what it lacks, through whatever command its remote names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "none",
    NoDefaultCurrentDirectoryInExePath: "1",
  };
}

/** In quotes, a folder's name may hold the list's delimiter. */
function alsoReading(objects: string): NodeJS.ProcessEnv {
  const folders = [`"${resolve(objects).replace(/["\\]/g, "\\$&")}"`, process.env.GIT_ALTERNATE_OBJECT_DIRECTORIES];
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.filter(Boolean).join(delimiter) };
}

/** The keys that define content filters, such as `filter.lfs.clean`. */
export const filterKeys = async (cwd: string): Promise<readonly string[]> => (await readSettings(cwd)).filters;

/** Git has no switch for all filters, so each is emptied by name; `--config-env` takes names that hold `=`. */
const withoutFilters = (keys: readonly string[]): string[] =>
  keys.flatMap((key) => (key.includes("=") ? [`--config-env=${key}=BRAIN_EMPTY`] : ["-c", `${key}=`]));

const OTHER_OWNER = /^fatal: (?:detected dubious ownership in repository at|unsafe repository) \(?'(.*)'/m;
const UNUSABLE =
  /^fatal: (bad (\w+ )?config |.*index file|Expected git repo version|unknown repository extension|cannot use .* as an exclude file).*/m;

/**
 * A repository that git will not open is not the same as none: only git knows which of its files are ignored. So this
 * is no GitError, which callers may take for an answer.
 */
function refusalOf(cwd: string, complaint: string): BrainError | undefined {
  const folder = OTHER_OWNER.exec(complaint)?.[1];
  if (folder !== undefined) {
    const command = `git config --global --add safe.directory '${folder.replaceAll("'", "'\\''")}'`;
    const cause = `Git refuses the repository in ${folder}, since another user owns it (dubious ownership)`;
    return new BrainError("tool_unavailable", `${cause}; if you trust it, run \`${command}\`.`);
  }
  const cause = UNUSABLE.exec(complaint)?.[0].slice("fatal: ".length);
  if (cause === undefined) return undefined;
  return new BrainError(
    "tool_unavailable",
    `Git refuses the repository in ${cwd} (${cause}); mend that, so that \`git status\` works there.`,
  );
}

/** Yields git's output as it comes. `args` begins with the subcommand. Leaving the loop early stops git. */
export async function* gitStream(
  cwd: string,
  args: readonly string[],
  { input, signal, objects, filters, variables, onWarnings }: GitOptions = {},
): AsyncGenerator<Buffer> {
  const [command = "", ...rest] = args;
  const emptied = mayFilter(command, rest) ? withoutFilters(filters ?? (await filterKeys(cwd))) : [];
  const env = { ...environment(), ...(objects && alsoReading(objects)), ...variables };
  // `-C` and not `cwd`, because Windows looks for the program in the working folder first.
  const child = spawn(
    "git",
    ["-C", cwd, "--no-pager", ...SETTINGS, ...emptied, command, ...(FLAGS[command] ?? []), ...rest],
    { env: { ...env, BRAIN_EMPTY: "" }, signal, windowsHide: true },
  );
  let complaint = "";
  child.stderr.on("data", (chunk: Buffer) => (complaint += chunk.toString()));
  const ended = new Promise<number | null>((done) => {
    child.on("close", done).on("error", (error) => {
      complaint = error.message;
      done(null);
    });
  });
  // If git exits before it has read its input, its exit status tells why.
  child.stdin.on("error", () => undefined).end(input);
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    const exitCode = await ended;
    signal?.throwIfAborted();
    if (exitCode !== 0) {
      const message = `git ${command} failed: ${complaint.trim().slice(-2000)}`;
      throw refusalOf(cwd, complaint) ?? new GitError(message, exitCode);
    }
    onWarnings?.(complaint);
  } finally {
    child.kill();
  }
}

export async function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of gitStream(cwd, args, options)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export const git = async (cwd: string, args: readonly string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(cwd, args, options)).toString();

/**
 * The fields of output that `-z` ended with zero bytes, each to be decoded by itself. Pieces of one string would keep all
 * of it alive, take two bytes a character if any piece does, and be slow as keys.
 */
export function forEachField(output: Buffer, visit: (start: number, end: number) => void): void {
  for (let start = 0, end; (end = output.indexOf(0, start)) >= 0; start = end + 1) visit(start, end);
}

/** For questions to which "no repository", "no such revision" and "no git" are all ordinary answers. */
export const unlessGitFails = <Answer>(asking: Promise<Answer>): Promise<Answer | undefined> =>
  asking.catch((error: unknown) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });

export const tryGit = (cwd: string, args: readonly string[], options?: GitOptions): Promise<string | undefined> =>
  unlessGitFails(git(cwd, args, options));

/** For a short question that filters no file, where the caller cannot wait. Undefined if git fails. */
export function tryGitSync(cwd: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync("git", ["-C", cwd, ...SETTINGS, ...args], {
    env: environment(),
    encoding: "utf8",
    maxBuffer: Infinity,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}

async function readSettings(root: string): Promise<Pick<Repository, "settings" | "filters">> {
  const keys =
    "^(filter\\.|mailmap\\.|diff\\..*\\.(x?funcname|binary)$|core\\.(excludesfile|attributesfile|ignorecase|usereplacerefs)$)";
  const entries = (await tryGit(root, ["config", "-z", "--get-regexp", keys]))?.matchAll(
    /([^\0\n]+)(?:\n([^\0]*))?\0/g,
  );
  const all = [...(entries ?? [])].map(([, key, value = "true"]) => [key!, value] as const);
  const filters = all.map(([key]) => key).filter((key) => key.startsWith("filter."));
  return { settings: Object.fromEntries(all.filter(([key]) => !filters.includes(key))), filters };
}

/** Whether git lists a path among its tracked files (`--cached`), or among the rest, ignored or not (`--others`). */
export const gitLists = (cwd: string, among: "--cached" | "--others", path: string): boolean =>
  tryGitSync(cwd, ["ls-files", among, "--error-unmatch", "--", path]) !== undefined;

export async function findRepository(root: string): Promise<Repository | undefined> {
  const questions = ["--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix", "--is-shallow-repository"];
  const [answer, configured] = await Promise.all([
    // With `--not`, each replacement is printed after a `^`, which tells it from the head.
    tryGit(root, ["rev-parse", ...questions, "--not", "--glob=refs/replace/*", "--not", "--revs-only", "HEAD"]),
    readSettings(root),
  ]);
  if (answer === undefined) return undefined;
  const [topLevel = "", gitDir = "", commonDir = "", prefix = "", shallow, ...revisions] = answer.split("\n");
  return {
    topLevel: resolve(topLevel),
    gitDir: resolve(root, gitDir),
    commonDir: resolve(root, commonDir),
    prefix,
    head: revisions.find((line) => /^\w/.test(line)),
    shallow: shallow === "true",
    replacements: revisions.flatMap((line) => (line.startsWith("^") ? [line.slice(1)] : [])),
    ...configured,
  };
}

/** The content of each object that the clone has. */
export async function readObjects(cwd: string, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (ids.length === 0) return contents;
  const input = `${ids.join("\n")}\n`;
  const output = (await unlessGitFails(gitBytes(cwd, ["cat-file", "--batch"], { input }))) ?? Buffer.alloc(0);
  for (let at = 0; at < output.length;) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start).split(" ");
    if (size !== undefined) contents.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return contents;
}

/** The trees and blobs of these commits that the clone lacks. Only `rev-list` can tell without trying to fetch them. */
export async function missingObjects(
  cwd: string,
  commits: readonly string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  const args = ["rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", "--stdin"];
  return new Set((await git(cwd, args, { input: `${commits.join("\n")}\n`, signal })).match(/(?<=^\?)\w+/gm));
}
