/** Where Python finds a test file, and which Python it is. */
import { posix } from "node:path";
import { foldersAround } from "../../suite.ts";
import { pathFrom, programFrom } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";

export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

export const projectOf = (path: string, around: Surroundings): string =>
  around
    .foldersWith(path, ...MANIFESTS, "manage.py", "requirements.txt")
    .find((folder) => !around.has(folder, "__init__.py") && !/(^|\/)tests?$/.test(folder)) ?? ".";

/** The first folder above a file that is no package: it must be on the search path for the file to be imported. */
export const importRootOf = (path: string, around: Surroundings): string =>
  foldersAround(path).find((folder) => !around.has(folder, "__init__.py")) ?? ".";

export const moduleName = (path: string): string => path.replace(/\.py$/, "").replaceAll("/", ".");

/** By their lock files. */
const MANAGERS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv" };

/** The words that start the project's own Python in a folder. */
export function pythonIn(folder: string, around: Surroundings): string[] {
  for (const above of foldersAround(posix.join(folder, "_"))) {
    const environment = [".venv", "venv"].find((name) => around.has(above, name, "bin/python"));
    if (environment) return [programFrom(folder, `${above}/${environment}/bin/python`)];
    const manager = Object.entries(MANAGERS).find(([lock]) => around.has(above, lock))?.[1];
    if (manager) return [manager, "run", "python"];
  }
  return ["python"];
}

/** The name under which a file, or its outermost package, is imported. One process can import each name once. */
export const topNameOf = (path: string, around: Surroundings): string =>
  pathFrom(importRootOf(path, around), path).split("/")[0]!;
