import { withPatterns, loadConfig } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import type { Manifest } from "../schema/generation.ts";
import type { FileRow } from "../schema/tables/code.ts";
import { kindOf, type FactIndex } from "../storage/facts/fact-index.ts";
import { loadFactIndex } from "../storage/facts/fact-store.ts";
import { fingerprintOf } from "../stages/parse/fingerprint.ts";
import { isPrelude } from "../stages/parse/stage.ts";
import { scan, type Scan, type ScannedFile } from "../stages/scan/scan.ts";
import { hashFiles, type Hashes } from "./hashes.ts";

export interface PendingChanges {
  readonly added: string[];
  readonly changed: string[];
  readonly removed: string[];
}

export type Indexed = Pick<FileRow, "path" | "hash" | "bytes">;

export interface Comparison extends Pick<Scan, "files" | "ignored"> {
  readonly changes: PendingChanges;
}

/** Both are sorted by path, so they are walked side by side. */
export function compareWithIndex(files: readonly ScannedFile[], hashes: Hashes, index: FactIndex): PendingChanges {
  const { paths, fingerprints } = index;
  const [added, changed, gone]: [string[], string[], string[]] = [[], [], []];
  let known = 0;
  files.forEach((file, at) => {
    while (known < paths.length && paths[known] !== file.path && paths[known]! < file.path) gone.push(paths[known++]!);
    if (paths[known] !== file.path) added.push(file.path);
    else if (fingerprints[known++] !== fingerprintOf(file, hashes[at]!)) changed.push(file.path);
  });
  return { added, changed, removed: [...gone, ...paths.slice(known)].filter((path) => !isPrelude(path)) };
}

/** How the working tree differs from a generation, given the rows of its `files` and `unread_files`. Writes nothing. */
export async function compareWithGeneration(
  project: Project,
  manifest: Manifest,
  indexed: Promise<readonly Indexed[]> | readonly Indexed[],
): Promise<Comparison> {
  const config = withPatterns((await loadConfig(project)).config, manifest.patterns);
  const { ignored, ...found } = await scan(project, {
    ...config,
    graph: { ...config.graph, profile: manifest.profile },
  });
  const files = found.files.filter(({ kind }) => kind !== "settings");
  const { hashes } = hashFiles(project, files);
  const isMini = manifest.profile === "mini";
  // The mini profile does not list private files. The cache knows them; without it, they cannot be told from new ones.
  const facts = isMini ? loadFactIndex(project.stateDir, manifest) : undefined;
  if (facts) {
    const changes = compareWithIndex(files, hashes, facts);
    const removed = changes.removed.filter((path) => kindOf(facts, path) !== "settings");
    return { files, ignored, changes: { ...changes, removed } };
  }
  const rows = new Map((await indexed).map((row) => [row.path, row]));
  const present = new Set(files.map(({ path }) => path));
  const isEdited = ({ path, bytes }: ScannedFile, at: number): boolean => {
    const row = rows.get(path);
    return row !== undefined && (row.hash !== hashes[at] || row.bytes !== bytes);
  };
  const changes = {
    added: isMini ? [] : [...present].filter((path) => !rows.has(path)),
    changed: files.filter(isEdited).map(({ path }) => path),
    removed: [...rows.keys()].filter((path) => !present.has(path)),
  };
  return { files, ignored, changes };
}
