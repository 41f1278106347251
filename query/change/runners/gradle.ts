import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { fits, packagesOf, perPackage, type Runner } from "./runner.ts";

const BUILD_FILES = ["build.gradle", "build.gradle.kts"];

export const gradle: Runner = {
  name: "junit",
  runs: (file, suite) => file.framework === "junit" && packagesOf(file, suite, BUILD_FILES).length > 0,
  commands: perPackage(BUILD_FILES, (files) => {
    const filters = distinct(files.map(({ path }) => posix.parse(path).name)).flatMap((name) => ["--tests", name]);
    return ["gradle", "test", ...(fits(filters) ? filters : [])];
  }),
};
