/** Which paths of the past may be stored: those that the scan would not leave out today. */
import type { Config } from "../../project/config.ts";
import { git, type Repository } from "../../project/git.ts";
import { folderPrefixOf } from "../../project/patterns.ts";
import { isSecretPath } from "../../project/secrets.ts";
import { memoise } from "../../schema/group.ts";
import { contentHash } from "../../schema/ids.ts";
import { isManifest } from "../../languages/registry.ts";
import { createIgnoreFiles } from "../scan/ignore-files.ts";
import { compileExclusion, compileInclusion, fileTypeOf, isHidden, staysOutIfIgnored } from "../scan/selection.ts";
import { gitIgnoreRules, textIn } from "./rule-files.ts";

export interface PathFilter {
  readonly isWanted: (path: string) => boolean;
  /** The same, for a file that git tracks now. It has matched those against its rules, which spares a refresh the work. */
  readonly isWantedTracked: (path: string) => boolean;
  /** The folders whose rules `isWanted` has read so far, relative to the repository. */
  folders(): string[];
  /** Of the files that git tracks although its rules match them. As in the scan, most of those are not ignored. */
  readonly forcedDigest: string;
}

/** `git check-ignore` would be the judge, but it stops at a path that has since become a link or a submodule. */
export async function createPathFilter(root: string, config: Config, repository: Repository): Promise<PathFilter> {
  const { topLevel, prefix, settings } = repository;
  const forcedList = await git(root, ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
  const forced = new Set(forcedList.split("\0"));
  const { extensions } = config.project;
  const excluded = compileExclusion(config);
  const included = compileInclusion(config);
  const gitignores = createIgnoreFiles(topLevel, /^(true|yes|on|1)$/i.test(settings["core.ignorecase"] ?? ""));
  const brainignores = createIgnoreFiles(root);
  const visited = new Set<string>();

  function visit(folder: string): void {
    if (visited.has(folder)) return;
    visited.add(folder);
    visit(folderPrefixOf(folder));
    const gitRules = gitIgnoreRules(repository, folder);
    if (gitRules) gitignores.addRules(folder, gitRules);
    const ownRules = folder.startsWith(prefix) && textIn(topLevel, `${folder}.brainignore`);
    if (ownRules) brainignores.addRules(folder.slice(prefix.length), ownRules);
  }

  function decide(path: string, isTracked: boolean): boolean {
    if (isHidden(path) && fileTypeOf(path, extensions)?.kind !== "text") return false;
    if (excluded(path) || isSecretPath(path) || !(included(path) || isManifest(path))) return false;
    visit(folderPrefixOf(prefix + path));
    if (brainignores.ignores(path)) return false;
    return forced.has(path) ? !staysOutIfIgnored(path, extensions) : isTracked || !gitignores.ignores(prefix + path);
  }

  visit(prefix);
  return {
    isWanted: memoise((path) => decide(path, false)),
    isWantedTracked: (path) => decide(path, true),
    folders: () => [...visited],
    forcedDigest: contentHash(forcedList),
  };
}
