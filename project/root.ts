import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { entryAt } from "../schema/entry.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { realPlace } from "./real-place.ts";
import { claimStateFolder, requireUnused } from "./state-folder.ts";
import { committedLinkOn } from "./tracked.ts";

/** The indexed folder, and the folder that holds its graph. Both are absolute. */
export interface Project {
  readonly root: string;
  readonly stateDir: string;
  /** The user has named the default state folder, and so vouches for a copy that lies there. */
  readonly isStateDirNamed?: true;
  /** The file of a workspace. `root` is then the folder that it lies in, and the state is that of the whole. */
  readonly workspace?: string;
}

export const STATE_FOLDER = ".brain";

/** Names the folder if it holds far more than one project. */
function describeTooWide(folder: string): string | undefined {
  if (folder === dirname(folder)) return "the root of the file system";
  return folder === realPlace(homedir()) ? "your home folder" : undefined;
}

/**
 * In a worktree `.git` is a file, so each worktree is a project of its own. The search stops short of the home
 * folder, whose `.git` belongs to dotfiles.
 */
function nearestMarked(folder: string): string | undefined {
  if (describeTooWide(folder)) return undefined;
  const marked = [STATE_FOLDER, ".git"].some((marker) => existsSync(join(folder, marker)));
  return marked ? folder : nearestMarked(dirname(folder));
}

export function requireIndexable(root: string): void {
  const description = describeTooWide(root);
  if (description) {
    throw new BrainError(
      "INVALID_ARGUMENT",
      `${root} is ${description}, not a project: run brain inside a project's folder, or pass --project DIR.`,
    );
  }
}

function namedRoot(folder: string): string {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new BrainError("INVALID_ARGUMENT", `${folder} is not a folder: pass the project's folder to --project.`);
  }
  return realPlace(folder);
}

const linkRefusal = (link: string): BrainError =>
  new BrainError(
    "INVALID_ARGUMENT",
    `${link} is a link that may have come with the project, so brain does not follow it to its state folder: delete it, or pass a real folder to --state-dir.`,
  );

/** Several workspaces may share a folder, with each other and with a project. */
function workspaceAt(given: string, { project, stateDir }: ProjectFlags): Project {
  if (project ?? stateDir)
    throw new BrainError(
      "INVALID_ARGUMENT",
      "--workspace takes the place of --project and --state-dir; leave those out.",
    );
  if (!statSync(given, { throwIfNoEntry: false })?.isFile())
    throw new BrainError("INVALID_ARGUMENT", `${given} is not a file: pass the workspace's YAML file to --workspace.`);
  const root = realPlace(dirname(given));
  const state = join(root, STATE_FOLDER, "workspaces", basename(given));
  const link = committedLinkOn(root, state);
  if (link) throw linkRefusal(link);
  return { root, stateDir: realPlace(state), workspace: join(root, basename(given)) };
}

export interface ProjectFlags {
  readonly project?: string | undefined;
  readonly stateDir?: string | undefined;
  readonly workspace?: string | undefined;
}

export function findProject(flags: ProjectFlags, cwd: string = process.cwd()): Project {
  const here = realPlace(cwd);
  if (flags.workspace) return workspaceAt(resolve(here, flags.workspace), flags);
  const root = flags.project ? namedRoot(resolve(here, flags.project)) : (nearestMarked(here) ?? here);
  const standard = join(root, STATE_FOLDER);
  if (flags.stateDir) {
    const named = resolve(here, flags.stateDir);
    const link = committedLinkOn(root, named);
    if (link) throw linkRefusal(link);
    // A state folder answers queries without its checkout, so a reader that names one may stand anywhere.
    const stateDir = realPlace(named);
    return { root, stateDir, ...(stateDir === standard && { isStateDirNamed: true }) };
  }
  requireIndexable(root);
  if (committedLinkOn(root, standard)) throw linkRefusal(standard);
  return { root, stateDir: realPlace(standard) };
}

/** Throws unless the project may be indexed into its state folder. Changes nothing. */
export function requireStateDir({ root, stateDir }: Project): void {
  requireIndexable(root);
  if (pathInside(stateDir, root) !== undefined) {
    throw new BrainError(
      "INVALID_ARGUMENT",
      `The state folder ${stateDir} holds the project itself: pass a folder of its own to --state-dir.`,
    );
  }
  // A server runs for days, in which a pull may bring a link.
  if (entryAt(stateDir)?.isSymbolicLink()) throw linkRefusal(stateDir);
  if (stateDir !== join(root, STATE_FOLDER)) requireUnused(stateDir);
}

/** Comes before any write to the state folder. */
export function prepareStateDir(project: Project): void {
  requireStateDir(project);
  try {
    claimStateFolder(project.stateDir);
  } catch (error) {
    throw new BrainError(
      "PIPELINE_FAILED",
      `Cannot write to ${project.stateDir} (${messageOf(error)}): make it writable, or pass --state-dir DIR.`,
    );
  }
}

/** The path from `folder` with `/`, or undefined if it lies outside. Links are not followed. */
export function pathInside(folder: string, absolute: string): string | undefined {
  const path = relative(folder, absolute);
  const parts = path.split(sep);
  return parts[0] === ".." || isAbsolute(path) ? undefined : parts.join("/");
}
