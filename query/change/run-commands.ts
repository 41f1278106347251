/** The commands that run chosen test files. */
import { groupBy } from "../../schema/group.ts";
import { pathsIn } from "../core/items.ts";
import { cargo } from "./runners/cargo.ts";
import { ctest } from "./runners/ctest.ts";
import { go } from "./runners/go.ts";
import { gradle } from "./runners/gradle.ts";
import { gtest } from "./runners/gtest.ts";
import { jest } from "./runners/jest.ts";
import { maven } from "./runners/maven.ts";
import { nodeTest } from "./runners/node-test.ts";
import { npm } from "./runners/npm.ts";
import { pytest } from "./runners/pytest.ts";
import { unittest } from "./runners/unittest.ts";
import { vitest } from "./runners/vitest.ts";
import type { Suite } from "./suite.ts";

/** A file goes to the first that runs it. */
const RUNNERS = [pytest, unittest, vitest, jest, nodeTest, go, cargo, gradle, maven, gtest, ctest, npm];

export interface RunCommand {
  runner: string;
  command: string;
}

export function runCommands(suite: Suite, chosen: readonly { path: string }[]): RunCommand[] {
  const files = pathsIn(chosen).flatMap((path) => suite.files.get(path) ?? []);
  return [...groupBy(files, (file) => RUNNERS.find((runner) => runner.runs(file, suite)))].flatMap(([runner, own]) =>
    runner ? { runner: runner.name, command: runner.commands(own, suite).join(" && ") } : [],
  );
}
