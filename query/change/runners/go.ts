import { posix } from "node:path";
import { fits, perPackage, unique, type Runner } from "./runner.ts";

export const go: Runner = {
  name: "go",
  runs: ({ framework }) => framework === "go",
  commands: perPackage(["go.mod"], (files) => {
    const packages = unique(files.map(({ path }) => posix.dirname(`./${path}`)));
    // A method of a test suite is run by a function that another file may hold.
    const names = unique(files.flatMap(({ cases }) => cases));
    const filter = fits(names) && names.every((name) => /^\w+$/.test(name)) ? ["-run", `^(${names.join("|")})$`] : [];
    return ["go", "test", ...(fits(packages) ? packages : ["./..."]), ...filter];
  }),
};
