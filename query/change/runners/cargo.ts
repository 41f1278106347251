import { distinct } from "../../core/items.ts";
import { isBelow } from "../suite.ts";
import { fits, perPackage, type Runner } from "./runner.ts";

/**
 * Cargo knows tests by name, since each manifest decides which file becomes which target. Beside the code, macros and
 * documentation make tests that have no name here, so the whole crate runs.
 */
export const cargo: Runner = {
  name: "cargo",
  runs: ({ framework }) => framework === "cargo",
  commands: perPackage(["Cargo.toml"], (files) => {
    const names = distinct(files.flatMap(({ cases }) => cases.map((name) => name.split("::").at(-1)!)));
    const canFilter = fits(names) && files.every(({ path }) => isBelow(path, "tests"));
    return ["cargo", "test", ...(canFilter ? ["--", ...names] : [])];
  }),
};
