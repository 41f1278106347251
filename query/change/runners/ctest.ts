import type { Runner } from "./runner.ts";

/** All test programs of the build, for C and C++ in a framework that has no runner here. */
export const ctest: Runner = {
  name: "ctest",
  runs: ({ path }) => /\.[ch](c|h|pp|xx|\+\+)?$/i.test(path),
  commands: () => ["ctest --test-dir build"],
};
