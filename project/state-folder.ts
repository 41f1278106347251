/** Making a folder fit to hold the state, without losing anything that lies in it. */
import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, entryAt, textAt } from "../schema/entry.ts";
import { BrainError } from "../schema/errors.ts";
import { DATABASE_FILE, generationFolder, generationNumbers } from "../schema/generation.ts";

const FOLDERS = ["generations", "segments", "cache", "scratch", "workspaces"];
const LOCKS = ["writer.lock", "watcher.lock"];
const FILES = [".gitignore", "CURRENT", "ROLLED_BACK", ...LOCKS];

export const BASELINE_FILE = "baseline.json";

/** What may lie in a folder before its first run: what a team commits, and what systems leave everywhere. */
const HARMLESS = ["config.yaml", BASELINE_FILE, "lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"];

const IGNORE_ALL = "# Everything here but the configuration is rebuilt from the project.\n*\n!/config.yaml\n";
const IGNORE_BUT_BASELINE = `${IGNORE_ALL}!/${BASELINE_FILE}\n`;
/** For a `.brain` that also holds files of the user's, which git must go on seeing. */
const IGNORE_OURS = [
  "# These are rebuilt from the project.",
  ...[...FILES, ...FOLDERS].map((name) => `/${name}`),
  "",
].join("\n");

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

/** Renames what stands where brain must write. Of a link, the link moves, and what it leads to is never touched. */
export function setAside(path: string): void {
  try {
    renameSync(path, `${path}.set-aside-${randomBytes(4).toString("hex")}`);
  } catch (error) {
    // Another process was first.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds files of the user's.
  }
}

export const holdsGenerations = (folder: string): boolean =>
  generationNumbers(folder).some((number) => entryAt(join(generationFolder(folder, number), DATABASE_FILE)));

/** Closes the folder to other users. One that is somebody else's, such as a mounted volume, has its folders closed. */
export function makePrivate(stateDir: string): void {
  for (const folder of [stateDir, ...FOLDERS.map((name) => join(stateDir, name))]) {
    const entry = entryAt(folder);
    if (!entry?.isDirectory() || (Number(entry.mode) & 0o077) === 0) continue;
    try {
      chmodSync(folder, Number(entry.mode) & PRIVATE_FOLDER);
    } catch {
      // Only its owner may, and not on every file system.
    }
  }
}

/** Throws if the folder holds files, and is not a state folder already. */
export function requireUnused(stateDir: string): void {
  const gitignore = textAt(join(stateDir, ".gitignore"));
  const names = entriesOf(stateDir).map(({ name }) => name);
  const other = names.find((name) => !HARMLESS.includes(name) && !(name === ".gitignore" && gitignore === ""));
  // The .gitignore is written first, so it is read again: another process may be making the folder just now.
  const isOurs = (): boolean =>
    [IGNORE_ALL, IGNORE_BUT_BASELINE, IGNORE_OURS].includes(textAt(join(stateDir, ".gitignore")) ?? "");
  if (other === undefined || isOurs() || holdsGenerations(stateDir)) return;
  throw new BrainError(
    "INVALID_ARGUMENT",
    `${stateDir} is not a state folder, and holds other files (${other}): pass a new or empty folder to --state-dir.`,
  );
}

/** After this, each of brain's names in the folder is free, or is the kind of thing that brain puts there. */
function clearTheWay(stateDir: string): void {
  for (const entry of entriesOf(stateDir)) {
    const path = join(stateDir, entry.name);
    const isInTheWay =
      (FOLDERS.includes(entry.name) && !entry.isDirectory()) ||
      (FILES.includes(entry.name) && !entry.isFile()) ||
      (entry.name === "CURRENT" && !/^\d*\s*$/.test(textAt(path) ?? "")) ||
      // DuckDB would replay and delete such a log. Brain writes nothing to its locks, so they have none.
      LOCKS.some(
        (lock) => entry.name === `${lock}.wal` || /^\.wal\.(checkpoint|recovery)$/.test(entry.name.replace(lock, "")),
      );
    if (isInTheWay) setAside(path);
  }
}

/** Makes the folder, keeps it out of git without touching the project's own ignore files, and makes it private. */
export function claimStateFolder(stateDir: string): void {
  mkdirSync(stateDir, { recursive: true });
  makePrivate(stateDir);
  const isShared = entriesOf(stateDir).some(({ name }) => ![...FILES, ...FOLDERS, ...HARMLESS].includes(name));
  clearTheWay(stateDir);
  const gitignore = join(stateDir, ".gitignore");
  // An empty file is what a killed run leaves.
  if (!entryAt(gitignore)?.size) writeFileSync(gitignore, isShared ? IGNORE_OURS : IGNORE_ALL);
}

/** Lets git see a baseline in a folder that hides all else. */
export function showBaseline(folder: string): void {
  const gitignore = join(folder, ".gitignore");
  if (entryAt(gitignore)?.isFile() && textAt(gitignore) === IGNORE_ALL) writeFileSync(gitignore, IGNORE_BUT_BASELINE);
}
