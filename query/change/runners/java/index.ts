import { posix } from "node:path";
import { groupBy } from "../../../../schema/group.ts";
import type { Graph } from "../../../core/graph.ts";
import type { TestFile } from "../../suite.ts";
import { heirsOf } from "../heirs.ts";
import type { Runner } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { GRADLE_FILES, gradleRuns } from "./gradle.ts";
import { mavenRuns } from "./maven.ts";
import type { TestClass } from "./test-class.ts";

/** The tests of a class also run in each class that inherits them, and in no other way if it is abstract. */
async function classesRunning(graph: Graph, files: readonly TestFile[]): Promise<TestClass[]> {
  const byOrigin = groupBy(await heirsOf(graph, files), ({ origin }) => origin);
  return files.flatMap((file) => {
    const { path } = file;
    // The graph lacks a file that is new.
    const own = byOrigin.get(path) ?? [{ path, qualified_name: posix.parse(path).name, kind: "class", signature: "" }];
    return own
      .filter(({ kind, signature }) => kind !== "interface" && !(kind === "class" && /\babstract\b/.test(signature)))
      .map(({ path, qualified_name }) => {
        const [name, ...inner] = qualified_name.split(".");
        return { file, path, name: name!, isNested: inner.length > 0 || file.cases.some((own) => /\..*\./.test(own)) };
      });
  });
}

/** The nearest build decides. Of a project that has both, the one with a wrapper does, since that needs no installing. */
function usesMaven(path: string, around: Surroundings): boolean {
  const [folder] = around.foldersWith(path, "pom.xml", ...GRADLE_FILES);
  if (folder === undefined || !around.has(folder, "pom.xml")) return false;
  const hasWrapper = (name: string): boolean => around.foldersWith(path, name).length > 0;
  return !GRADLE_FILES.some((name) => around.has(folder, name)) || !hasWrapper("gradlew");
}

export const java: Runner = {
  family: "java",
  async runs(files, around) {
    const classes = groupBy(await classesRunning(around.graph, files), ({ path }) => usesMaven(path, around));
    return [...mavenRuns(classes.get(true) ?? [], around), ...gradleRuns(classes.get(false) ?? [], around)];
  },
};
