/** The files, in the checkout and beside it, that decide what git's history says and what of it may be stored. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Config } from "../../project/config.ts";
import { decodeText } from "../../project/decode.ts";
import { unlessThrown } from "../../project/failures.ts";
import type { Repository } from "../../project/git.ts";
import { mayRead } from "../../project/ownership.ts";
import { contentHash } from "../../schema/ids.ts";

export const IGNORED_REVISIONS = ".git-blame-ignore-revs";

/** Undefined unless it is a readable file, as git passes over any other. */
const bytesOf = (file: string, folder?: string): Buffer | undefined =>
  unlessThrown(() => {
    const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
    return isFile && (!folder || mayRead(folder, file)) ? readFileSync(file) : undefined;
  });

/** A file of the checkout. One that links out of it counts as absent, unless the link is the user's own. */
export function bytesIn(folder: string, path: string): Buffer | undefined {
  // A refresh asks this of every folder that there has ever been, and nearly always in vain.
  return existsSync(`${folder}/${path}`) ? bytesOf(join(folder, path), folder) : undefined;
}

const asText = (bytes: Buffer | undefined): string => (bytes ? decodeText(bytes) : "");

export const textIn = (folder: string, path: string): string => asText(bytesIn(folder, path));

/** The file that a setting names, or else the one of that name in the user's own folder for git. */
function configuredText({ settings, topLevel }: Repository, key: string, usualName?: string): string {
  const usual = usualName && join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", usualName);
  const file = settings[key]?.replace(/^~(?=\/)/, homedir) ?? usual;
  return file ? asText(bytesOf(resolve(topLevel, file))) : "";
}

const infoText = ({ commonDir }: Repository, name: string): string => asText(bytesOf(join(commonDir, "info", name)));

/** Git's ignore rules for a folder of the repository. Those that no `.gitignore` holds come first, and so yield. */
export function gitIgnoreRules(repository: Repository, folder: string): string {
  const own = textIn(repository.topLevel, `${folder}.gitignore`);
  if (folder !== "") return own;
  return [configuredText(repository, "core.excludesfile", "ignore"), infoText(repository, "exclude"), own].join("\n");
}

export const digestOf = (...parts: unknown[]): string => contentHash(JSON.stringify(parts));

/** Folders without rules are left out, so that meeting a new one changes no digest. */
const rulesIn = (folders: readonly string[], read: (folder: string) => string): string[][] =>
  folders.map((folder) => [folder, read(folder)]).filter(([, text]) => text !== "");

/** `folders` are relative to the repository. */
export const ignoreDigest = (repository: Repository, folders: readonly string[]): string =>
  digestOf(
    repository.settings["core.ignorecase"],
    rulesIn(folders, (folder) => gitIgnoreRules(repository, folder)),
    rulesIn(folders, (folder) => textIn(repository.topLevel, `${folder}.brainignore`)),
  );

/** Of what, besides a commit and its parent, its patch depends on. */
export const patchesDigest = (repository: Repository, folders: readonly string[]): string =>
  digestOf(
    repository.replacements,
    Object.entries(repository.settings).filter(([key]) => /^diff|replace/.test(key)),
    configuredText(repository, "core.attributesfile", "attributes"),
    infoText(repository, "attributes"),
    rulesIn(folders, (folder) => textIn(repository.topLevel, `${folder}.gitattributes`)),
  );

/** Of all that the table `commits` depends on. */
export function commitsDigest(repository: Repository, { history }: Config): string {
  const { head, topLevel, commonDir, replacements, settings } = repository;
  return digestOf(
    [head, history.max_commits, replacements, settings],
    [IGNORED_REVISIONS, ".mailmap"].map((name) => textIn(topLevel, name)),
    [configuredText(repository, "mailmap.file"), infoText(repository, "grafts"), textIn(commonDir, "shallow")],
  );
}
