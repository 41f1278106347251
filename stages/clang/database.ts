import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessThrown } from "../../project/failures.ts";

const foldersIn = (folder: string): string[] =>
  (unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .sort();

/** Finds the compilation database at the root, in a build folder, or in that of a preset, as `build/debug/` is. */
export function findCompileCommands(root: string): string | undefined {
  const builds = readdirSync(root).filter((name) => /^(_?build|out$|cmake-build)/i.test(name));
  const folders = builds.sort().map((name) => join(root, name));
  // Visual Studio puts its presets in `out/build/`.
  const presets = [...folders, join(root, "out", "build")].flatMap(foldersIn);
  return [root, ...folders, ...presets]
    .map((folder) => join(folder, "compile_commands.json"))
    .find((file) => existsSync(file) && statSync(file).isFile());
}
