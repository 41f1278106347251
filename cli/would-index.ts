import { loadConfig } from "../project/config.ts";
import { findRepository } from "../project/git.ts";
import type { Project } from "../project/root.ts";
import { createPathFilter } from "../stages/history/path-filter.ts";

/** By the rules that decide which files of the past may be stored. */
export async function wouldIndex(project: Project, path: string): Promise<boolean> {
  const [{ config }, repository] = await Promise.all([loadConfig(project), findRepository(project.root)]);
  return repository !== undefined && (await createPathFilter(project.root, config, repository)).isWanted(path);
}
