import { pathArguments, perPackage, type Runner } from "./runner.ts";

/** The package's own script, for a file that shows no framework. */
export const npm: Runner = {
  name: "npm",
  runs: ({ path }) => /(\.[cm]?[jt]sx?|(^|\/)[^./]+)$/i.test(path),
  commands: perPackage(["package.json"], (files) => ["npm", "test", "--", ...pathArguments(files)]),
};
