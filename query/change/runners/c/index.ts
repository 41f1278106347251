/** In C and C++ the build system runs the tests, whatever their framework. Each command builds first, or it would run old code. */
import type { TestFile } from "../../suite.ts";
import { byWay, shellLine, type Run, type Runner } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { buildFolderOf } from "./build-folder.ts";
import { cmakeRuns } from "./cmake.ts";

type Way = Omit<Run, "files">;

function mesonWay({ path }: TestFile, around: Surroundings): Way | undefined {
  const root = around.foldersWith(path, "meson.build").at(-1);
  if (root === undefined) return undefined;
  const { folder, exists } = buildFolderOf(root, "meson-info", around);
  const steps = [
    ...(exists ? [] : [["meson", "setup", folder, root]]),
    ["meson", "test", "-C", folder, "--print-errorlogs"],
  ];
  return { runner: "meson", command: steps.map((words) => shellLine(words)).join(" && ") };
}

function makeWay({ path }: TestFile, around: Surroundings): Way | undefined {
  for (const folder of around.foldersWith(path, "Makefile").reverse()) {
    const target = ["test", "check"].find((name) =>
      new RegExp(`^${name} *:(?!=)`, "m").test(around.text(folder, "Makefile")),
    );
    if (target)
      return { runner: "make", command: shellLine(["make", ...(folder === "." ? [] : ["-C", folder]), target]) };
  }
  return undefined;
}

export const c: Runner = {
  family: "c",
  runs(chosen, around) {
    const byCmake = cmakeRuns(chosen, around);
    const covered = new Set(byCmake.flatMap(({ files }) => files));
    const others = chosen.filter((file) => !covered.has(file));
    const ways = byWay(others, (file) => mesonWay(file, around) ?? makeWay(file, around));
    return [...byCmake, ...ways.map(([way, files]) => ({ ...way, files }))];
  },
};
