/** Which paths of the past may be stored: those that the scan would not exclude today. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../../project/config.ts";
import { compilePatterns, folderPrefixOf } from "../../project/patterns.ts";
import { contentHash } from "../../schema/ids.ts";
import { isManifest } from "../languages/registry.ts";
import { createIgnoreFiles } from "../scan/ignore-files.ts";
import { compileExclusion, isHidden } from "../scan/selection.ts";

export interface PathFilter {
  readonly isWanted: (path: string) => boolean;
  /** The `.brainignore` files found so far, above the paths that `isWanted` was asked about. */
  ignoreFiles(): string[];
  ignoreDigest(): string;
}

export function createPathFilter(root: string, config: Config): PathFilter {
  const excluded = compileExclusion(config);
  const included = config.project.include.length > 0 ? compilePatterns(config.project.include) : () => true;
  const brainignores = createIgnoreFiles(root);
  const visited = new Set<string>();
  const found = new Map<string, string>();

  function visit(folder: string): void {
    if (visited.has(folder)) return;
    visited.add(folder);
    visit(folderPrefixOf(folder));
    const path = `${folder}.brainignore`;
    if (!existsSync(join(root, path))) return;
    found.set(path, readFileSync(join(root, path), "utf8"));
    brainignores.add(path);
  }

  const ignoreFiles = (): string[] => [...found.keys()].sort();
  visit("");
  return {
    isWanted(path) {
      visit(folderPrefixOf(path));
      return !isHidden(path) && !excluded(path) && !brainignores.ignores(path) && (included(path) || isManifest(path));
    },
    ignoreFiles,
    ignoreDigest: () => contentHash(JSON.stringify(ignoreFiles().map((path) => [path, found.get(path)]))),
  };
}
