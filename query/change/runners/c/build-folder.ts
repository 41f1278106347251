import { posix } from "node:path";
import type { Surroundings } from "../surroundings.ts";

/** Presets and editors put builds below these, as in `out/build/debug`. */
const HOLDS_BUILDS = /^[._]?(out|builds?)$/;

/** The folder in which a project has been configured, known by a name in it; or else the one to configure it in. */
export function buildFolderOf(root: string, mark: string, around: Surroundings): { folder: string; exists: boolean } {
  const below = (folder: string, depth: number): string[] =>
    around.namesIn(folder).flatMap((name) => {
      const path = posix.join(folder, name);
      return depth > 1 && HOLDS_BUILDS.test(name) ? [path, ...below(path, depth - 1)] : path;
    });
  const usual = posix.join(root, "build");
  const found = [usual, ...below(root, 3), root].find((folder) => around.has(folder, mark));
  return { folder: (found ?? usual).replace(/^-/, "./-"), exists: found !== undefined };
}
