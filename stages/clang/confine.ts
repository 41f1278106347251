/**
 * Limits what Clang can open. A database that came with the repository would otherwise have it read any file of the
 * machine, through a flag or through an `#include` in the code that it names.
 */
import { existsSync, readdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { unlessThrown } from "../../project/failures.ts";
import { realPathInside } from "../../project/ownership.ts";

/** The folders in which Clang looks for system headers by itself, with either C++ library. */
async function systemFolders(cwd: string): Promise<string[]> {
  const lists = await Promise.all(
    [[], ["-stdlib=libc++"]].map(async (flags) => {
      const options = { cwd, input: "", reject: false, timeout: 30_000 };
      const { stderr } = await execa("clang", ["-E", "-v", "-xc++", ...flags, "-"], options);
      return /<\.\.\.> search starts here:(.*)End of search list/s.exec(stderr)?.[1]?.split("\n") ?? [];
    }),
  );
  return [...new Set(lists.flat().map((line) => line.replace("(framework directory)", "").trim()))].filter(existsSync);
}

/** Listed one by one, since a folder that Clang sees whole could hold a link that leads out. */
function projectFiles(root: string, folder: string): string[] {
  // What brain may not list, Clang need not see.
  const entries = unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (entry.isDirectory()) return projectFiles(root, path);
    const isLinkInside = entry.isSymbolicLink() && existsSync(path) && realPathInside(root, path) !== undefined;
    return entry.isFile() || (isLinkInside && statSync(path).isFile()) ? [path] : [];
  });
}

/** Writes a virtual file system of the project's files and the system's headers, and gives the flags to use it alone. */
export async function confinement(root: string, scratchDir: string): Promise<string[]> {
  const entry = (type: string, path: string, real: string): object => ({
    type,
    name: resolve(path),
    "external-contents": real,
  });
  const roots = [
    ...projectFiles(root, root).map((file) => entry("file", file, file)),
    ...(await systemFolders(scratchDir)).map((folder) => entry("directory-remap", folder, realpathSync.native(folder))),
  ];
  const overlay = join(scratchDir, "overlay.json");
  writeFileSync(overlay, JSON.stringify({ version: 0, fallthrough: false, roots }));
  return ["-ivfsoverlay", overlay];
}
