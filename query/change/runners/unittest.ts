import { commandIn, pathArguments, pathsFit, type Runner } from "./runner.ts";

export const unittest: Runner = {
  name: "unittest",
  runs: ({ framework }) => framework === "unittest",
  commands: (files) => [
    commandIn(".", ["python", "-m", "unittest", ...(pathsFit(files) ? pathArguments(files) : ["discover"])]),
  ],
};
