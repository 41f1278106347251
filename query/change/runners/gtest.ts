import { distinct } from "../../core/items.ts";
import { fits, shellWord, type Runner } from "./runner.ts";

/** Test programs inherit the filter from ctest's environment. The leading `*` admits parameterised suites. */
export const gtest: Runner = {
  name: "gtest",
  runs: ({ framework }) => framework === "gtest",
  commands: (files) => {
    const suites = distinct(
      files.flatMap(({ cases }) => cases.map((name) => `*${name.split(/::|\./).at(-2) ?? name}*`)),
    );
    return [`${fits(suites) ? `GTEST_FILTER=${shellWord(suites.join(":"))} ` : ""}ctest --test-dir build`];
  },
};
