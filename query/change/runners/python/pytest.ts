import { posix } from "node:path";
import { foldersAround, type TestFile } from "../../suite.ts";
import { byWay, commandIn, fits, pathArguments, pathsFrom, type Environment, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { importRootOf, pythonIn, topNameOf } from "./packages.ts";

const SECTIONS = {
  "pyproject.toml": /^\[tool\.pytest\b/m,
  "tox.ini": /^\[pytest\]/m,
  "setup.cfg": /^\[tool:pytest\]/m,
};
const OWN_FILES = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"];

/** The nearest file above a path that configures pytest. */
export const pytestSettingsOf = (path: string, around: Surroundings): string | undefined =>
  foldersAround(path).flatMap((folder) => {
    const shared = Object.entries(SECTIONS).find(([name, section]) => section.test(around.text(folder, name)));
    const name = OWN_FILES.find((own) => around.has(folder, own)) ?? shared?.[0];
    return name === undefined ? [] : posix.join(folder, name);
  })[0];

/**
 * `a/tests/test_x.py` and `b/tests/test_x.py` are both the module `test_x`, or both in the package `tests`, and pytest
 * refuses the second. So the files are dealt into rounds, in each of which a name has one meaning.
 */
function roundsOf(files: readonly TestFile[], around: Surroundings): TestFile[][] {
  const rounds: { names: Set<string>; files: TestFile[] }[] = [];
  for (const [, own] of byWay(files, ({ path }) => importRootOf(path, around))) {
    const names = own.map(({ path }) => topNameOf(path, around));
    let round = rounds.find((other) => !names.some((name) => other.names.has(name)));
    if (!round) rounds.push((round = { names: new Set(), files: [] }));
    for (const name of names) round.names.add(name);
    round.files.push(...own);
  }
  return rounds.map((round) => files.filter((file) => round.files.includes(file)));
}

/** Run as a module, pytest also finds the code in the current folder, where that is not installed. */
export function pytestRuns(folder: string, environment: Environment, all: TestFile[], around: Surroundings): Run[] {
  const rounds = roundsOf(all, around);
  return rounds.map((files) => {
    const paths = pathsFrom(folder, files);
    // A folder above the files may hold those of another round too.
    const chosen = rounds.length > 1 && !fits(paths) ? byWay(paths, posix.dirname).map(([own]) => own) : paths;
    const words = [...pythonIn(folder, around), "-m", "pytest", ...pathArguments(chosen)];
    return { runner: "pytest", command: commandIn(folder, words, environment), files };
  });
}
