/** Tells when the files, git's own state or the configuration may have changed. A false alarm costs only a scan. */
import { readdirSync, unwatchFile, watchFile } from "node:fs";
import { basename, join, resolve } from "node:path";
import { configFiles, userConfigFile, type Config } from "../../project/config.ts";
import { findRepository, tryGit } from "../../project/git.ts";
import { pathInside, type Project } from "../../project/root.ts";
import { messageOf } from "../../schema/errors.ts";
import { holdFile } from "../../project/hold.ts";
import { compileExclusion, compileNamable, couldMatter } from "../../stages/scan/selection.ts";
import { watchTree } from "./tree.ts";

export interface Listener {
  onChange(): void;
  /** There are no events, so it is time to look. */
  onPoll(): void;
  onNote(message: string): void;
}

export type StopObserving = () => Promise<void>;

const POLL_MS = 2000;
const SINGLE_FILE_POLL_MS = 400;

/** A worktree's own head, and its index, which says what is tracked. */
const IN_GIT_DIR = ["HEAD", "logs/HEAD", "reftable/tables.list", "index"];
/** What else changes which files are ignored, or how the history reads. */
const IN_COMMON_DIR = [
  "config",
  "info/exclude",
  "info/attributes",
  "info/grafts",
  "refs/replace",
  "packed-refs",
  "shallow",
];
const IN_TREE = [".gitattributes", ".gitmodules", ".mailmap"];

/** These lie outside the watched tree, and may not exist yet. */
async function observeSingleFiles(project: Project, onChange: () => void): Promise<() => void> {
  const [repository, mailmap] = await Promise.all([
    findRepository(project.root),
    tryGit(project.root, ["config", "--path", "mailmap.file"]),
  ]);
  const { gitDir = join(project.root, ".git"), commonDir = gitDir } = repository ?? {};
  const files = [
    ...configFiles(project),
    userConfigFile(),
    holdFile(project.stateDir),
    ...IN_GIT_DIR.map((name) => join(gitDir, name)),
    ...IN_COMMON_DIR.map((name) => join(commonDir, name)),
    ...(mailmap ? [resolve(project.root, mailmap.trim())] : []),
  ];
  const listener = (now: { mtimeMs: number }, before: { mtimeMs: number }): void => {
    if (now.mtimeMs !== 0 || before.mtimeMs !== 0) onChange();
  };
  for (const file of files) watchFile(file, { interval: SINGLE_FILE_POLL_MS }, listener);
  return () => files.forEach((file) => unwatchFile(file, listener));
}

async function observeTree(
  project: Project,
  config: Config,
  { onChange, onPoll, onNote }: Listener,
): Promise<StopObserving> {
  let poller: NodeJS.Timeout | undefined;
  const poll = (cause?: unknown): undefined => {
    if (poller) return;
    if (cause) onNote(`Cannot watch for changes (${messageOf(cause)}); polling every ${POLL_MS / 1000} s instead.`);
    poller = setInterval(onPoll, POLL_MS);
  };
  const [matters, isExcluded, isNamable] = [couldMatter(config), compileExclusion(config), compileNamable(config)];
  const stateFolder = pathInside(project.root, project.stateDir);
  const shouldEnter = (folder: string): boolean =>
    folder !== stateFolder && (!isExcluded(`${folder}/`) || isNamable(`${folder}/`));
  /** A hidden folder that comes matters only for a manifest in it. One that has gone may have held one. */
  const mayHoldManifest = (folder: string): boolean => {
    try {
      return readdirSync(join(project.root, folder)).some((name) => isNamable(`${folder}/${name}`));
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ENOENT";
    }
  };
  const onPath = (path: string): void => {
    if (path === stateFolder) return;
    const isWatched = shouldEnter(path) && (!isExcluded(`${path}/`) || mayHoldManifest(path));
    if (matters(path) || isWatched || IN_TREE.includes(basename(path))) onChange();
  };
  const stop =
    config.watcher.observer_type === "polling"
      ? poll()
      : await watchTree(project, { shouldEnter, onPath, onGap: onChange, onFailure: poll }).catch(poll);
  return async () => {
    clearInterval(poller);
    await stop?.();
  };
}

export async function observe(project: Project, config: Config, listener: Listener): Promise<StopObserving> {
  const [stopFiles, stopTree] = await Promise.all([
    observeSingleFiles(project, listener.onChange),
    observeTree(project, config, listener),
  ]);
  return () => {
    stopFiles();
    return stopTree();
  };
}
