import { posix } from "node:path";
import { distinct } from "../../../core/items.ts";
import type { TestFile } from "../../suite.ts";
import { byWay, fits, pathFrom, programFrom, shellLine, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { buildFolderOf } from "./build-folder.ts";

const LISTS = "CMakeLists.txt";
const ENABLES_TESTS = /\benable_testing\s*\(|\binclude\s*\(\s*CTest\s*\)/i;
const ADDS_PROGRAMS = /\badd_test\s*\(/i;
const ADDS_CASES = /\bgtest_(discover|add)_tests\s*\(/i;
const TEST_OPTION =
  /\boption\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?|[A-Z0-9]+_TESTS?)\s+"[^"]*"\s*(?:OFF\s*)?\)/gi;

const listsIn = (folder: string, around: Surroundings): string =>
  around.text(folder, LISTS).replace(/^[^\S\n]*#.*/gm, "");

interface Way {
  /** The commands that come before the build. */
  readonly configure: readonly string[][];
  readonly build: string;
  /** Where CTest finds the tests, or else the program that holds them. */
  readonly tests: { readonly folder: string } | { readonly program: string };
}

function programOf(path: string, folders: readonly string[], around: Surroundings): string | undefined {
  for (const folder of folders) {
    const lists = listsIn(folder, around);
    for (const [, name, sources] of lists.matchAll(/\badd_executable\s*\(\s*([\w.+-]+)\s([^()]*)\)/gi)) {
      if (sources!.split(/[\s"]+/).includes(pathFrom(folder, path))) return posix.join(folder, name!);
    }
  }
  return undefined;
}

/** The folders with lists above a file, nearest first, up to the first project that no outer one includes. */
function foldersOfBuild(path: string, around: Surroundings): string[] {
  const folders = around.foldersWith(path, LISTS);
  const adds = (outer: string, folder: string): boolean =>
    [...listsIn(outer, around).matchAll(/\badd_subdirectory\s*\(\s*"?([^\s")]+)/gi)].some(
      ([, added]) => added!.includes("$") || posix.join(outer, added!).replace(/\/$/, "") === folder,
    );
  const last = folders.findIndex(
    (folder, index) =>
      /^[^\S\n]*project\s*\(/im.test(listsIn(folder, around)) &&
      !folders.slice(index + 1).some((outer) => adds(outer, folder)),
  );
  return last < 0 ? folders : folders.slice(0, last + 1);
}

function wayOf({ path }: TestFile, around: Surroundings): Way | undefined {
  const folders = foldersOfBuild(path, around);
  const root = folders.at(-1);
  if (root === undefined) return undefined;
  const { folder: build, exists } = buildFolderOf(root, "CMakeCache.txt", around);
  const lists = folders.map((folder) => listsIn(folder, around));
  const all = lists.join("\n");
  const isOn = (option: string): boolean =>
    new RegExp(`^${option}:BOOL=(ON|TRUE|YES|1)$`, "im").test(around.text(build, "CMakeCache.txt"));
  const options = distinct([...all.matchAll(TEST_OPTION)].map(([, name]) => name!)).filter((name) => !isOn(name));
  const flags = options.map((name) => `-D${name}=ON`);
  const configure = exists && flags.length === 0 ? [] : [["cmake", "-S", root, "-B", build, ...flags]];
  const built = (source: string): string => posix.join(build, pathFrom(root, source));

  // CTest sees only the tests below the folder that enables them.
  const enabling = folders.findLast((_, index) => ENABLES_TESTS.test(lists[index]!));
  if (enabling !== undefined && /test\w*\s*\(/i.test(all.replaceAll(/enable_testing/gi, ""))) {
    return { configure, build, tests: { folder: built(enabling) } };
  }
  const program = /RUNTIME_OUTPUT_DIRECTORY|EXECUTABLE_OUTPUT_PATH/.test(all)
    ? undefined
    : programOf(path, folders, around);
  if (program !== undefined) return { configure, build, tests: { program: built(program) } };
  const mayHaveTests = enabling !== undefined || around.has(build, "CTestTestfile.cmake");
  return mayHaveTests ? { configure, build, tests: { folder: built(enabling ?? root) } } : undefined;
}

/**
 * GoogleTest's suites are chosen in one of two ways. Where CTest knows each case, it chooses by their names. Where it
 * knows only programs, those inherit a filter from its environment. Where a file's kind is not plain, all tests run.
 */
function ctestLine(folder: string, files: readonly TestFile[], around: Surroundings): string {
  const words = ["ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error"];
  const suites = distinct(files.flatMap(({ cases }) => cases.map((name) => name.split(/::|\./).at(-2) ?? name)));
  if (!fits(suites) || files.some(({ framework }) => framework !== "gtest")) return shellLine(words);
  const lists = files.map(({ path }) =>
    around
      .foldersWith(path, LISTS)
      .map((own) => listsIn(own, around))
      .join("\n"),
  );
  const only = (kind: RegExp, other: RegExp): boolean => lists.every((text) => kind.test(text) && !other.test(text));
  if (only(ADDS_CASES, ADDS_PROGRAMS)) return shellLine([...words, "-R", suites.join("|")]);
  // The leading `*` admits parameterised suites.
  const filter = { GTEST_FILTER: suites.map((suite) => `*${suite}*`).join(":") };
  return shellLine(words, only(ADDS_PROGRAMS, ADDS_CASES) ? filter : {});
}

export const cmakeRuns = (chosen: readonly TestFile[], around: Surroundings): Run[] =>
  byWay(chosen, (file) => wayOf(file, around)).map(([{ configure, build, tests }, files]) => {
    const steps = [...configure, ["cmake", "--build", build]].map((words) => shellLine(words));
    const run =
      "folder" in tests ? ctestLine(tests.folder, files, around) : shellLine([programFrom(".", tests.program)]);
    const runner = files.every(({ framework }) => framework === "gtest")
      ? "gtest"
      : "folder" in tests
        ? "ctest"
        : "cmake";
    return { runner, command: [...steps, run].join(" && "), files };
  });
