import { pathArguments, perPackage, type Runner } from "./runner.ts";

export const vitest: Runner = {
  name: "vitest",
  runs: ({ framework }) => framework === "vitest",
  commands: perPackage(["package.json"], (files) => ["npx", "vitest", "run", ...pathArguments(files)]),
};
