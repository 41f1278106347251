import { commandIn, pathArguments, type Runner } from "./runner.ts";

export const pytest: Runner = {
  name: "pytest",
  runs: ({ framework }, { files }) =>
    framework === "pytest" ||
    (framework === "unittest" && [...files.values()].some((other) => other.framework === "pytest")),
  commands: (files) => [commandIn(".", ["pytest", ...pathArguments(files)])],
};
