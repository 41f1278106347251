import type { Config } from "../../project/config.ts";
import { compilePatterns, folderPrefixOf, withContents } from "../../project/patterns.ts";
import { requireIndexable, type Project } from "../../project/root.ts";
import { bisect } from "../../schema/bisect.ts";
import { baseNameOf } from "../facts/keys.ts";
import { isTestPath } from "../languages/registry.ts";
import { createIgnoreFiles } from "./ignore-files.ts";
import { PERMISSION_DENIED, inspect, readShebang, type Inspection } from "./inspect.ts";
import { byPath, listProject } from "./listing.ts";
import { compileExclusion, fileTypeOf, isHidden, type FileType } from "./selection.ts";

export type ScannedFile = {
  readonly path: string;
  readonly isTest: boolean;
  readonly bytes: number;
  readonly mtimeMs: number;
  /** Shows an edit that kept the size and put the modification time back. */
  readonly ctimeMs: number;
  /** Why the file is listed but not read. */
  readonly skipped: string | null;
} & (FileType | typeof SKIPPED_FOLDER);

export interface Scan {
  /** Sorted by path. */
  readonly files: ScannedFile[];
  /** Set if there is neither code nor a document to index: the cause and the next step. */
  readonly emptyReason: string | undefined;
}

/** A folder that cannot be entered stands in for the code that it may hold. */
const SKIPPED_FOLDER = { kind: "code", language: null } as const;

/** Why a listed file was left out, as the end of "3 files …". */
type Omission =
  | "matched by project.exclude"
  | "matched by .brainignore"
  | "outside project.include"
  | "outside project.languages"
  | "neither code in a supported language nor a document"
  | `skipped (${string})`;

/** What a file's own path and entry on disk say of it, before the ignore files are known. */
interface Examined {
  readonly path: string;
  readonly outcome: ScannedFile | Omission | undefined;
  /** Set for a symbolic link to a folder, or to a file of the project. */
  readonly link: Inspection | undefined;
}

const isContent = ({ kind }: Pick<ScannedFile, "kind">): boolean => kind === "code" || kind === "document";

function describe(path: string, type: FileType | typeof SKIPPED_FOLDER, found: Inspection, limit: number): ScannedFile {
  const { size = 0, mtimeMs = 0, ctimeMs = 0 } = found.stats ?? {};
  const oversized = size > limit;
  const skipped = oversized ? `too large: ${size} bytes, over project.max_file_bytes (${limit})` : found.problem;
  const isTest = type.kind === "code" && type.language !== null && isTestPath(path, type.language);
  const { kind, language } = type;
  return { path, kind, language, isTest, bytes: size, mtimeMs, ctimeMs, skipped: skipped ?? null } as ScannedFile;
}

/** A link to a file that is indexed anyway would give each of its symbols a twin. */
function markTwins(files: ScannedFile[], linkTargets: ReadonlyMap<string, string>): void {
  const placeOf = (path: string): number => bisect(files.length, (at) => files[at]!.path < path);
  for (const [path, target] of linkTargets) {
    const at = placeOf(path);
    if (files[placeOf(target)]?.path !== target || !isContent(files[at]!)) continue;
    files[at] = { ...files[at]!, skipped: `symbolic link to ${target}, which is indexed under that name` };
  }
}

function explainEmpty(root: string, omissions: readonly Omission[]): string {
  const counts = new Map<Omission, number>();
  for (const omission of omissions) counts.set(omission, (counts.get(omission) ?? 0) + 1);
  const causes = [...counts].map(([why, count]) => `${count} ${count === 1 ? "file is" : "files are"} ${why}`);
  const cause = causes.join(", ") || "it has no code or documents outside hidden, excluded and git-ignored places";
  return `Nothing to index in ${root}: ${cause}; check --project, the patterns and the ignore files.`;
}

/** Selects the project's files. It opens only ignore files and possible scripts, since every refresh pays for it. */
export async function scan({ root }: Project, config: Config): Promise<Scan> {
  requireIndexable(root);
  const { include, exclude, languages, max_file_bytes: limit } = config.project;
  const excluded = compileExclusion(config);
  const included = include.length > 0 ? compilePatterns(include) : () => true;
  const names = exclude.filter((pattern) => /^[\w-]+$/.test(pattern));

  function examine(path: string, mayBeLink: boolean): Examined {
    const left = (outcome: Omission | undefined): Examined => ({ path, outcome, link: undefined });
    if (excluded(path)) return left(isHidden(folderPrefixOf(path)) ? undefined : "matched by project.exclude");
    let type = fileTypeOf(path);
    const mayBeScript = !type && !baseNameOf(path).includes(".") && !isHidden(path);
    const found = type || mayBeScript || mayBeLink ? inspect(root, path) : undefined;
    if (found?.isFolder) return { path, outcome: undefined, link: found };
    if (mayBeScript && found?.stats) type = fileTypeOf(path, readShebang(root, path));

    if (!type) return left(isHidden(path) ? undefined : "neither code in a supported language nor a document");
    if (!found) return left(undefined);
    if (isContent(type) && !included(path)) return left("outside project.include");
    if (type.kind === "code" && !languages.includes(type.language)) return left("outside project.languages");
    return { path, outcome: describe(path, type, found, limit), link: found.target === undefined ? undefined : found };
  }
  const listing = await listProject(root, { skipsFolder: excluded, names, examine });

  const brainignores = createIgnoreFiles(root);
  // The root's is read even if git ignores it, as a personal one would be.
  brainignores.add(".brainignore");
  for (const { path } of listing.files) if (path.endsWith("/.brainignore")) brainignores.add(path);

  const linkTargets = new Map<string, string>();
  const skippedFolders = new Set<string>();
  // Git goes on listing the files of a tracked folder that has become a link.
  const inSkippedFolder = withContents((path) => skippedFolders.has(path));

  function selectFolder(path: string, found: Inspection): ScannedFile | undefined {
    const folder = `${path}/`;
    skippedFolders.add(folder);
    const wanted = !isHidden(path) && !excluded(folder) && !brainignores.ignores(folder) && included(folder);
    return wanted ? describe(path, SKIPPED_FOLDER, found, limit) : undefined;
  }

  function select({ path, outcome, link }: Examined): Examined["outcome"] {
    if (brainignores.ignores(path) && !excluded(path)) return "matched by .brainignore";
    if (skippedFolders.size > 0 && inSkippedFolder(path)) return undefined;
    if (link?.isFolder) return selectFolder(path, link);
    if (link) linkTargets.set(path, link.target!);
    return outcome;
  }

  const outcomes = listing.files
    .map(select)
    .concat(listing.unreadableFolders.map((path) => selectFolder(path, { problem: PERMISSION_DENIED })));
  const files = outcomes.filter((outcome) => typeof outcome === "object");
  if (listing.unreadableFolders.length > 0) files.sort(byPath);
  markTwins(files, linkTargets);
  if (files.some((file) => isContent(file) && !file.skipped)) return { files, emptyReason: undefined };

  const skips = files.filter(isContent).map(({ skipped }): Omission => `skipped (${skipped!.split(":")[0]})`);
  const omissions = outcomes.filter((outcome) => typeof outcome === "string");
  return { files, emptyReason: explainEmpty(root, [...omissions, ...skips]) };
}
