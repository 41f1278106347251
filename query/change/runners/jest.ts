import { pathArguments, pathsFit, perPackage, type Runner } from "./runner.ts";

export const jest: Runner = {
  name: "jest",
  runs: ({ framework }) => framework === "jest",
  commands: perPackage(["package.json"], (files) => {
    // Jest reads an argument as a pattern, unless it is told that all are files.
    return ["npx", "jest", ...(pathsFit(files) ? ["--runTestsByPath"] : []), ...pathArguments(files)];
  }),
};
