/**
 * Tells the generations that this user built from those that came with the project, in a clone or an archive. Those
 * could say anything about the code, so they answer no query and seed no refresh.
 */
import { join } from "node:path";
import { entryAt, identityOf } from "../schema/entry.ts";
import { BrainError } from "../schema/errors.ts";
import {
  DATABASE_FILE,
  MANIFEST_FILE,
  generationFolder,
  readManifest,
  storedFiles,
  storedPath,
  type Manifest,
} from "../schema/generation.ts";
import { tryGitSync } from "./git.ts";
import { STATE_FOLDER, pathInside, type Project } from "./root.ts";
import { checkoutOf, isTracked } from "./tracked.ts";
import { workspaceError } from "./workspace-words.ts";

/** The most time between a manifest's `generated_at` and its being written. */
const WRITING_MS = 5000;
/** The most time between a copy's being written and its being given its mode. */
const COPYING_MS = 50;

const isDefault = ({ root, stateDir, workspace }: Project): boolean =>
  workspace !== undefined || stateDir === join(root, STATE_FOLDER);

/** For a manifest without a seal. Unpacking a file gives it an earlier modification time, and copying a later one. */
function isWrittenInPlace(file: string, { seal, generated_at }: Partial<Manifest>): boolean {
  const entry = entryAt(file);
  if (seal !== undefined || !entry || entry.mtimeNs !== entry.ctimeNs) return false;
  return Math.abs(Number(entry.mtimeMs) - Date.parse(generated_at ?? "")) < WRITING_MS;
}

/** Outside git: a plain copy is dated as it is made, and unpacking brings an earlier date along. */
function isPlainCopy(file: string): boolean {
  const entry = entryAt(file);
  return entry !== undefined && Math.abs(Number(entry.ctimeMs - entry.mtimeMs)) < COPYING_MS;
}

/**
 * A copy that git does not track was put there by the user, unless the project was unpacked first and a repository was
 * made around it. That repository is younger than the copy, and does not have the generation's commit.
 */
function isCopiedIntoCheckout(root: string, file: string, { commit }: Partial<Manifest>): boolean {
  const [repository, copy] = [entryAt(join(root, ".git")), entryAt(file)];
  if (repository && copy && repository.birthtimeNs < copy.birthtimeNs) return true;
  const checkout = checkoutOf(root);
  if (!checkout || !/^[0-9a-f]{40,64}$/.test(commit ?? "")) return false;
  return tryGitSync(checkout, ["rev-parse", "--quiet", "--verify", `${commit}^{commit}`]) !== undefined;
}

/** `manifest` is undefined if it is damaged. Starts git only for a generation that was copied or touched since. */
export function isOwnGeneration(project: Project, generation: number, manifest: Manifest | undefined): boolean {
  const { root, stateDir } = project;
  if (pathInside(root, stateDir) === undefined) return true;
  const folder = generationFolder(stateDir, generation);
  const [file, database] = [join(folder, MANIFEST_FILE), join(folder, DATABASE_FILE)];
  const parts = [database, ...(manifest ? storedFiles(manifest) : []).map((stored) => storedPath(stateDir, stored))];
  const isSealed = manifest?.seal !== undefined && manifest.seal === identityOf(database);
  // A pull overwrites ignored files without a word. Such a file is younger than the manifest.
  const sealedAt = entryAt(file)?.ctimeNs ?? 0n;
  if (isSealed && parts.every((part) => (entryAt(part)?.ctimeNs ?? 0n) <= sealedAt)) return true;

  const tracked = isTracked(stateDir, [folder, ...parts]);
  if (tracked) return false;
  if (isSealed || project.isStateDirNamed || !isDefault(project)) return true;
  // Nothing tells where a generation without a seal came from, and it must go on opening wherever it was taken.
  if (!checkoutOf(root)) return manifest?.seal === undefined || isPlainCopy(file);
  return (
    isWrittenInPlace(file, manifest ?? {}) || (tracked === false && isCopiedIntoCheckout(root, file, manifest ?? {}))
  );
}

function checkedManifest(project: Project, wanted: number | undefined): Manifest {
  const manifest = readManifest(project.stateDir, wanted);
  // Whoever names another folder asks for the graph in it, wherever that came from.
  if (!isDefault(project) || isOwnGeneration(project, manifest.generation, manifest)) return manifest;
  throw new BrainError(
    "GRAPH_NOT_FOUND",
    `Generation ${manifest.generation} in ${project.stateDir} came with the project and was not built here, so it is not used; run \`brain pipeline run\`, or, if you trust it, copy the folder and pass the copy to --state-dir.`,
  );
}

/** The manifest of the given generation, or of the published one, if queries may use it. */
export function trustedManifest(project: Project, wanted?: number): Manifest {
  try {
    return checkedManifest(project, wanted);
  } catch (error) {
    throw project.workspace ? workspaceError(error) : error;
  }
}

/** The published generation, if a run may build on it. */
export function ownManifest(project: Project): Manifest | undefined {
  try {
    const manifest = readManifest(project.stateDir);
    return isOwnGeneration(project, manifest.generation, manifest) ? manifest : undefined;
  } catch (error) {
    if (error instanceof BrainError) return undefined;
    throw error;
  }
}
