import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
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

/** Loads an entry point that holds a large library, which is bundled apart so that no other start pays for it. */
export const loadLibrary = <Exports>(name: "s3" | "bullmq"): Exports =>
  createRequire(commandScript)(workerScript(name)) as Exports;

export const nativeFolder: string = join(packageRoot, "native");

/** What scripts/vendor.mjs has kept of a package. */
export const vendoredFolder = (name: string): string => join(nativeFolder, "vendor", name);

const USER_FOLDERS = {
  cache: { variable: "XDG_CACHE_HOME", inHome: ".cache" },
  config: { variable: "XDG_CONFIG_HOME", inHome: ".config" },
  state: { variable: "XDG_STATE_HOME", inHome: ".local/state" },
} as const;

/** Where `brain` keeps a user's files that belong in no project. A relative path would lie in one, and is ignored. */
export function userFolder(kind: keyof typeof USER_FOLDERS): string {
  const { variable, inHome } = USER_FOLDERS[kind];
  const chosen = process.env[variable] ?? "";
  return join(isAbsolute(chosen) ? chosen : join(homedir(), inHome), "brain");
}
