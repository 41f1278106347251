import { pathArguments, pathsFit, perPackage, type Runner } from "./runner.ts";

export const nodeTest: Runner = {
  name: "node:test",
  runs: ({ framework }) => framework === "node:test",
  // Since version 22, Node takes a folder for a module to run.
  commands: perPackage(["package.json"], (files) => [
    "node",
    "--test",
    ...(pathsFit(files) ? pathArguments(files) : []),
  ]),
};
