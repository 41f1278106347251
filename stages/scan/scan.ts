import type { Config } from "../../project/config.ts";
import { withContents } from "../../project/patterns.ts";
import { requireIndexable, type Project } from "../../project/root.ts";
import { bisect } from "../../schema/bisect.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";
import { groupBy } from "../../schema/group.ts";
import { SKIPPED_FOLDER, createExaminer, describe, type Examined, type Omission, type ScannedFile } from "./examine.ts";
import { createIgnoreFiles } from "./ignore-files.ts";
import { PERMISSION_DENIED, inspect, type Inspection } from "./inspect.ts";
import { byPath, listProject } from "./listing.ts";
import { addNamedManifests } from "./named-manifests.ts";
import { compileExclusion, compileInclusion, compileNamable, isHidden, isSource } from "./selection.ts";
import { manifestTypeOf, staysOutIfIgnored } from "./selection.ts";

export type { ScannedFile };

export interface Scan {
  /** Sorted by path. */
  readonly files: ScannedFile[];
  /** The source that `.brainignore` hides. No table may say anything of it. */
  readonly ignored: string[];
  /** Set if there is nothing to index: the cause and the next step. */
  readonly emptyReason: string | undefined;
}

const isContent = ({ kind, language }: ScannedFile): boolean =>
  kind === "code" || kind === "document" || (kind === "text" && language !== null);

/** A link must not show what its target's own name would hide, nor give each of its target's symbols a twin. */
function linkProblem(link: ScannedFile, path: string, target: Examined | undefined): string | undefined {
  const areSettings = link.kind === "settings" && target?.file?.kind === "settings";
  if (!target || (target.isBarred && !areSettings))
    return "symbolic link to a file that is hidden, ignored or excluded";
  const isRead = link.kind === "manifest" || link.kind === "settings";
  const isTwin = target.file && !isRead && (link.kind === "text" || target.file.kind !== "text");
  return isTwin ? `symbolic link to ${path}, which is indexed under that name` : undefined;
}

function explainEmpty(root: string, omissions: readonly Omission[]): string {
  const groups = [...groupBy(omissions, (why) => why)];
  const causes = groups.map(([why, { length }]) => `${length} ${length === 1 ? "file is" : "files are"} ${why}`);
  const cause = causes.join(", ") || "it has no code or documents outside hidden, excluded and git-ignored places";
  return `Nothing to index in ${root}: ${cause}; check --project, the patterns and the ignore files.`;
}

/** Selects the project's files. Every refresh pays for it, so it opens only ignore files, scripts and some manifests. */
export async function scan({ root }: Project, config: Config): Promise<Scan> {
  requireIndexable(root);
  const { exclude, extensions, max_file_bytes: limit } = config.project;
  const excluded = compileExclusion(config);
  const included = compileInclusion(config);
  const names = exclude.filter((pattern) => /^[\w-]+$/.test(pattern));
  const isNamable = compileNamable(config);
  const listing = await listProject(root, {
    skipsFolder: excluded,
    spares: isNamable,
    names,
    examine: createExaminer(root, config),
  });

  const brainignores = createIgnoreFiles(root);
  // The root's is read even if git ignores it, as a personal one would be.
  brainignores.add(".brainignore");
  const gitignores = createIgnoreFiles(root);
  for (const { path } of listing.files) {
    if (path.endsWith("/.brainignore")) brainignores.add(path);
    else if (baseNameOf(path) === ".gitignore") gitignores.add(path);
  }

  const ignored: string[] = [];
  const skippedFolders = new Set<string>();
  // Git goes on listing the files of a tracked folder that has become a link.
  const inSkippedFolder = withContents((path) => skippedFolders.has(path));

  function selectFolder(path: string, found: Inspection): Examined {
    const folder = `${path}/`;
    skippedFolders.add(folder);
    const wanted = !isHidden(path) && !excluded(folder) && !brainignores.ignores(folder) && included(folder);
    return { path, file: wanted ? describe(path, SKIPPED_FOLDER, found, limit) : undefined };
  }

  function select(examined: Examined): Examined {
    const { path, file, link } = examined;
    if (skippedFolders.size > 0 && inSkippedFolder(path)) return { path };
    if (link?.isFolder) return selectFolder(path, link);
    const isUnparsed = file?.kind === "text" || file?.kind === "excluded";
    if (isUnparsed && staysOutIfIgnored(path, extensions) && gitignores.ignores(path)) return { path, isBarred: true };
    if (!brainignores.ignores(path)) return examined;
    if (file && file.kind !== "excluded" && !file.skipped && !link && isSource(path, extensions)) ignored.push(path);
    return { path, isBarred: true, omission: excluded(path) ? examined.omission : "matched by .brainignore" };
  }

  function asManifest(path: string): ScannedFile | undefined {
    if (!isNamable(path) || inSkippedFolder(path) || brainignores.ignores(path) || gitignores.ignores(path))
      return undefined;
    const found = inspect(root, path);
    return found?.stats && found.target === undefined ? describe(path, manifestTypeOf(path), found, limit) : undefined;
  }

  const selected = listing.files.map(select);
  addNamedManifests(root, selected, asManifest);
  const files: ScannedFile[] = [];
  for (const { file, link } of selected) {
    const path = link?.target;
    const target =
      path === undefined ? undefined : selected[bisect(selected.length, (at) => selected[at]!.path < path)];
    const skipped = file && path !== undefined && linkProblem(file, path, target?.path === path ? target : undefined);
    if (file) files.push(skipped ? { ...file, skipped, bytes: 0 } : file);
  }
  for (const path of listing.unreadableFolders) {
    const { file } = selectFolder(path, { problem: PERMISSION_DENIED });
    if (file) files.push(file);
  }
  if (listing.unreadableFolders.length > 0) files.sort(byPath);
  if (files.some((file) => isContent(file) && !file.skipped)) return { files, ignored, emptyReason: undefined };

  const skips = files.filter(isContent).map(({ skipped }): Omission => `skipped (${skipped!.split(":")[0]})`);
  const omissions = selected.flatMap(({ omission }) => omission ?? []);
  return { files, ignored, emptyReason: explainEmpty(root, [...omissions, ...skips]) };
}
