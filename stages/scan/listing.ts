import { existsSync, readFileSync, readdirSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../project/failures.ts";
import { forEachField, gitBytes, unlessGitFails } from "../../project/git.ts";
import { createIgnoreFiles } from "./ignore-files.ts";

/** All that `.gitignore` leaves in, sorted by project path. */
export interface Listing<Entry> {
  readonly files: Entry[];
  readonly unreadableFolders: string[];
}

export interface Listed {
  readonly path: string;
  readonly mayBeLink: boolean;
  /** Outside git, every file counts as tracked. */
  readonly isTracked: boolean;
}

export interface ListingOptions<Entry> {
  /** Whether nothing in this folder, whose path ends in `/`, can be selected. */
  readonly skipsFolder: (folder: string) => boolean;
  /** Whether such a folder, or a file directly in it, is to be listed all the same. */
  readonly spares: (path: string) => boolean;
  /** Names that are excluded at any depth, so that git need not walk them either. */
  readonly names: readonly string[];
  /** Is given the tracked files while git still looks for the others, which in a large tree takes a second. */
  readonly examine: (listed: Listed) => Entry;
}

/** An entry of `ls-files --stage` is "mode hash stage\tpath". The mode's second digit tells what it is. */
const [PLAIN_FILE, SUBMODULE, TAB] = [0x30, 0x36, 0x09];

export const byPath = (a: { readonly path: string }, b: { readonly path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path);

const isLinkedWorktree = (folder: string): boolean =>
  /[\\/]worktrees[\\/][^\\/]+$/.test(unlessThrown(() => readFileSync(join(folder, ".git"), "utf8")) ?? "");

/** Undefined where git cannot answer. */
const listFiles = (
  folder: string,
  flags: readonly string[],
  onWarnings?: (text: string) => void,
): Promise<Buffer | undefined> => unlessGitFails(gitBytes(folder, ["ls-files", "-z", ...flags], { onWarnings }));

/** Asks git where it can, since git knows every source of ignore rules and which ignored files are tracked. */
export async function listProject<Entry extends { readonly path: string }>(
  root: string,
  { skipsFolder, spares, names, examine }: ListingOptions<Entry>,
): Promise<Listing<Entry>> {
  const files: Entry[] = [];
  const unreadableFolders: string[] = [];
  const gitignores = createIgnoreFiles(root);

  async function askGit(folder: string): Promise<boolean> {
    const excludes = ["--exclude-standard", ...names.map((name) => `--exclude=${name}`)];
    const staging = listFiles(join(root, folder), ["--stage"]);
    const searching = listFiles(join(root, folder), ["--others", ...excludes], (warnings) => {
      for (const [, path] of warnings.matchAll(/could not open directory '(.+)\/'/g)) {
        if (existsSync(join(root, folder, path!))) unreadableFolders.push(folder + path);
      }
    });
    // If git refuses the folder, the first answer says so.
    searching.catch(() => undefined);
    const found: Entry[] = [];
    const repositories = new Set<string>();
    const add = (path: string, mode?: number): void => {
      if (path.endsWith("/")) repositories.add(path);
      else if (mode === SUBMODULE) repositories.add(`${path}/`);
      else found.push(examine({ path, mayBeLink: mode !== PLAIN_FILE, isTracked: mode !== undefined }));
    };
    const staged = await staging;
    if (staged) {
      const pathAt = staged.indexOf(TAB) + 1;
      forEachField(staged, (start, end) =>
        add(folder + staged.toString("utf8", start + pathAt, end), staged[start + 1]),
      );
    }
    const untracked = await searching;
    // No output also means that an enclosing repository ignores this whole folder.
    if (!staged || !untracked || staged.length + untracked.length === 0) return false;
    forEachField(untracked, (start, end) => add(folder + untracked.toString("utf8", start, end)));
    // Git names the folder itself if it is a submodule without a repository.
    if (repositories.has(`${folder}./`)) return false;
    for (const entry of found) files.push(entry);
    for (const nested of repositories) {
      if (!skipsFolder(nested) && !isLinkedWorktree(join(root, nested))) await walk(nested);
    }
    return true;
  }

  function entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") unreadableFolders.push(folder.slice(0, -1));
      return [];
    }
  }

  async function walk(folder: string, isSkipped: boolean = false): Promise<void> {
    const entries = entriesOf(folder);
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    if (isSkipped && has(".git")) return;
    if ((folder === "" || has(".git")) && (await askGit(folder))) return;
    if (has(".gitignore")) gitignores.add(`${folder}.gitignore`);
    for (const entry of entries) {
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if ((isSkipped && !spares(path)) || gitignores.ignores(path)) continue;
      if (!entry.isDirectory()) files.push(examine({ path, mayBeLink: !entry.isFile(), isTracked: true }));
      else if (!skipsFolder(path)) await walk(path);
      else if (spares(path)) await walk(path, true);
    }
  }

  await walk("");
  files.sort(byPath);
  // Git lists a file once for each side of a merge conflict.
  return { files: files.filter(({ path }, index) => path !== files[index - 1]?.path), unreadableFolders };
}
