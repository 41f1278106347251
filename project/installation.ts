import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findPackageRoot(folder: string): string {
  // The package.json of dist/ only says that its files are CommonJS.
  const isRoot = existsSync(join(folder, "package.json")) && existsSync(join(folder, "native"));
  return isRoot || folder === dirname(folder) ? folder : findPackageRoot(dirname(folder));
}

/** The folder of `brain` itself, whether this code runs from its source or from a bundle. */
export const packageRoot: string = findPackageRoot(dirname(fileURLToPath(import.meta.url)));

export const version: string = (
  JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as { version: string }
).version;

/** The built script of the command, for starting it as a child process. */
export const commandScript: string = join(packageRoot, "dist", "brain.js");

/** The built form of `workers/<name>.entry.ts`. */
export const workerScript = (name: string): string => join(packageRoot, "dist", `${name}.entry.js`);
