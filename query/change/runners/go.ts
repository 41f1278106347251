import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { fits, perPackage, type Runner } from "./runner.ts";

export const go: Runner = {
  name: "go",
  runs: ({ framework }) => framework === "go",
  commands: perPackage(["go.mod"], (files) => {
    const packages = distinct(files.map(({ path }) => posix.dirname(`./${path}`)));
    // A method of a test suite is run by a function that another file may hold.
    const names = distinct(files.flatMap(({ cases }) => cases));
    const filter = fits(names) && names.every((name) => /^\w+$/.test(name)) ? ["-run", `^(${names.join("|")})$`] : [];
    return ["go", "test", ...(fits(packages) ? packages : ["./..."]), ...filter];
  }),
};
