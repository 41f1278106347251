import { existsSync, readFileSync, readdirSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { gitBytes, unlessGitFails } from "../../project/git.ts";
import { createIgnoreFiles } from "./ignore-files.ts";

/** All that `.gitignore` leaves in, by project path. */
export interface Listing {
  readonly files: string[];
  /** Entries that may be symbolic links, to files or to folders. */
  readonly possibleLinks: Set<string>;
  readonly unreadableFolders: string[];
}

export interface ListingOptions {
  /** Whether nothing in this folder, whose path ends in `/`, can be selected. */
  readonly skipsFolder: (folder: string) => boolean;
  /** Names that are excluded at any depth, so that git need not walk them either. */
  readonly names: readonly string[];
  /** Hears of each tracked file while git still looks for the others, which in a large tree takes a second. */
  readonly onTracked: (path: string) => void;
}

function isLinkedWorktree(folder: string): boolean {
  try {
    return /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(join(folder, ".git"), "utf8"));
  } catch {
    return false;
  }
}

/** Undefined where git cannot answer. */
async function listFiles(
  folder: string,
  flags: readonly string[],
  onWarnings?: (text: string) => void,
): Promise<string[] | undefined> {
  const output = await unlessGitFails(gitBytes(folder, ["ls-files", "-z", ...flags], { onWarnings }));
  if (!output) return undefined;
  // Decoded as a whole, a single name outside ASCII would make all of them two-byte strings, which are slower to use.
  const entries: string[] = [];
  for (let start = 0, end; (end = output.indexOf(0, start)) >= 0; start = end + 1) {
    entries.push(output.toString("utf8", start, end));
  }
  return entries;
}

/** Asks git where it can, since git knows every source of ignore rules and which ignored files are tracked. */
export async function listProject(root: string, { skipsFolder, names, onTracked }: ListingOptions): Promise<Listing> {
  const listing: Listing = { files: [], possibleLinks: new Set(), unreadableFolders: [] };
  const gitignores = createIgnoreFiles(root);

  function add(path: string, isPlainFile: boolean): void {
    listing.files.push(path);
    if (!isPlainFile) listing.possibleLinks.add(path);
  }

  async function askGit(folder: string): Promise<boolean> {
    const excludes = ["--exclude-standard", ...names.map((name) => `--exclude=${name}`)];
    const staging = listFiles(join(root, folder), ["--stage"]);
    const searching = listFiles(join(root, folder), ["--others", ...excludes], (warnings) => {
      for (const [, path] of warnings.matchAll(/could not open directory '(.+)\/'/g)) {
        if (existsSync(join(root, folder, path!))) listing.unreadableFolders.push(folder + path);
      }
    });
    // An entry is "mode hash stage\tpath".
    const staged = await staging;
    const entries = staged ?? [];
    const tracked = entries.map((entry) => folder + entry.slice(entry.indexOf("\t") + 1));
    tracked.forEach(onTracked);
    const untracked = await searching;
    // No output also means that an enclosing repository ignores this whole folder.
    if (!staged || !untracked || tracked.length + untracked.length === 0) return false;

    const repositories = new Set<string>();
    tracked.forEach((path, at) => {
      if (path.endsWith("/")) repositories.add(path);
      else if (entries[at]!.startsWith("160")) repositories.add(`${path}/`);
      else add(path, entries[at]!.startsWith("100"));
    });
    for (const path of untracked) {
      if (path.endsWith("/")) repositories.add(folder + path);
      else add(folder + path, false);
    }
    // Git names the folder itself if it is a submodule without a repository.
    if (repositories.has(`${folder}./`)) return false;
    for (const nested of repositories) {
      if (!skipsFolder(nested) && !isLinkedWorktree(join(root, nested))) await walk(nested);
    }
    return true;
  }

  function entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") listing.unreadableFolders.push(folder.slice(0, -1));
      return [];
    }
  }

  async function walk(folder: string): Promise<void> {
    const entries = entriesOf(folder);
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    if ((folder === "" || has(".git")) && (await askGit(folder))) return;
    if (has(".gitignore")) gitignores.add(`${folder}.gitignore`);
    for (const entry of entries) {
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (gitignores.ignores(path)) continue;
      if (!entry.isDirectory()) add(path, entry.isFile());
      else if (!skipsFolder(path)) await walk(path);
    }
  }

  await walk("");
  // Git lists a file once for each side of a merge conflict.
  return { ...listing, files: listing.files.sort().filter((path, index, all) => path !== all[index - 1]) };
}
