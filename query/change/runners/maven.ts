import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { commandIn, fits, packagesOf, type Runner } from "./runner.ts";

export const maven: Runner = {
  name: "junit",
  runs: ({ framework }) => framework === "junit",
  commands: (files, suite) => {
    const classes = distinct(files.map(({ path }) => posix.parse(path).name));
    const filters = [`-Dtest=${classes.join(",")}`, "-Dsurefire.failIfNoSpecifiedTests=false"];
    // Only from the outermost project does Maven also build the modules that a test needs.
    const projects = distinct(files.map((file) => packagesOf(file, suite, ["pom.xml"]).at(-1) ?? "."));
    return projects.map((folder) => commandIn(folder, ["mvn", "test", ...(fits(filters) ? filters : [])]));
  },
};
