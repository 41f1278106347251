import { posix } from "node:path";
import { distinct } from "../../../core/items.ts";
import type { TestFile } from "../../suite.ts";
import { byWay, commandIn, fits, pathFrom, pathsFrom, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { MANIFESTS, importRootOf, moduleName, pythonIn } from "./packages.ts";

/**
 * A folder without `__init__.py` goes on the search path, as `discover -s` would put it. Its files can then import
 * their neighbours, and a folder named `test` is not taken for the standard library's package.
 */
export function unittestRuns(folder: string, all: TestFile[], around: Surroundings): Run[] {
  const rootOf = ({ path }: TestFile): string => {
    const root = importRootOf(path, around);
    const isInNamespace = root === posix.dirname(path) && /^from \./m.test(around.text(path));
    return isInNamespace || pathFrom(folder, root).startsWith("..") ? folder : root;
  };
  // Without a manifest, what lies in `src/` cannot have been installed.
  const sources = around.has(folder, "src") && !MANIFESTS.some((name) => around.has(folder, name)) ? ["src"] : [];
  return byWay(all, rootOf).map(([root, files]) => {
    const start = pathFrom(folder, root);
    const modules = pathsFrom(root, files).map(moduleName);
    const pattern = files.every(({ path }) => posix.basename(path).startsWith("test")) ? [] : ["-p", "*test*.py"];
    const chosen = fits(modules) ? modules : ["discover", "-s", start, ...pattern];
    const separator = modules.some((name) => name.startsWith("-")) && fits(modules) ? ["--"] : [];
    const searched = distinct([start, ...sources]).filter((own) => own !== ".");
    const words = [...pythonIn(folder, around), "-m", "unittest", ...separator, ...chosen];
    const command = commandIn(folder, words, searched.length > 0 ? { PYTHONPATH: searched.join(":") } : {});
    return { runner: "unittest", command, files };
  });
}
