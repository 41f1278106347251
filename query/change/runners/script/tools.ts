/** The programs that run tests of TypeScript and JavaScript. */
import { distinct } from "../../../core/items.ts";
import { escapeRegExp, fits, pathArguments } from "../runner.ts";

export interface Tool {
  /** As answers give it. */
  readonly name: string;
  /** The program, and its subcommand. */
  readonly start: readonly [string, ...string[]];
  /** Matches the words from the program on, in a script that runs tests with it. */
  readonly call: RegExp;
  /** The package that brings the program. None for a runtime, which is installed apart. */
  readonly dependency?: string;
  /** Matches the names of the files that configure it. */
  readonly settings?: RegExp;
  /** The values of `test_framework` that it runs. `null` is that of a file which takes `it` from the globals. */
  readonly frameworks: readonly (string | null)[];
  /** Whether it reads TypeScript with no loader. */
  readonly compiles: boolean;
  /** The arguments for these files: one list for each command. */
  choose(paths: readonly string[]): string[][];
}

const GLOB_CHARACTER = /[*?[\]{}()!]/g;
const isGlob = (path: string): boolean => path.search(GLOB_CHARACTER) >= 0;

/** For a program that takes globs. A `?` stands for the character itself in every dialect, which no escape does. */
const globs = (paths: readonly string[]): string[] =>
  fits(paths) ? pathArguments(paths).map((path) => path.replace(GLOB_CHARACTER, "?")) : foldersAsGlobs(paths);

function foldersAsGlobs(paths: readonly string[]): string[] {
  const endings = distinct(paths.map((path) => /([._-](test|spec|cy))?\.\w+$|$/.exec(path)![0]));
  return pathArguments(paths).flatMap((path) => {
    const glob = path.replace(GLOB_CHARACTER, "?");
    return paths.includes(path) ? glob : endings.map((ending) => `${glob}/**/*${ending}`);
  });
}

/** Jest reads an argument as a pattern, unless it is told that all are files. */
const jestPaths = (paths: readonly string[]): string[] =>
  fits(paths) ? ["--runTestsByPath", ...pathArguments(paths)] : ["--", ...pathArguments(paths).map(escapeRegExp)];

const aroundJest = (program: string, dependency: string): Tool => ({
  name: "jest",
  start: [program, "test"],
  call: new RegExp(`^${program} test`),
  dependency,
  frameworks: ["jest", null],
  compiles: true,
  choose: (paths) => [["--watchAll=false", ...jestPaths(paths)]],
});

/** Halves a list until each part fits in a command. */
function batchesOf(paths: readonly string[]): (readonly string[])[] {
  if (paths.length < 2 || fits(paths)) return paths.length > 0 ? [paths] : [];
  const half = paths.length >> 1;
  return [...batchesOf(paths.slice(0, half)), ...batchesOf(paths.slice(half))];
}

export const NODE: Tool = {
  name: "node:test",
  start: ["node"],
  call: /^(node|tsx)(?= (.* )?--test( |$))/,
  frameworks: ["node:test"],
  compiles: false,
  choose(paths) {
    // Since version 22, `--test` takes globs and no folders; before, it took no globs. Without it, a file runs as it is.
    const plain = paths.filter((path) => !isGlob(path));
    const alone = paths.filter(isGlob).map((path) => pathArguments([path]));
    return [...batchesOf(plain).map((batch) => ["--test", ...pathArguments(batch)]), ...alone];
  },
};

/** Where a project has several and nothing else decides, the first is taken. */
export const TOOLS: readonly Tool[] = [
  {
    name: "vitest",
    start: ["vitest", "run"],
    call: /^vitest(?! (bench|list|init|typecheck|related)\b)( run| watch| dev)?(?= |$)/,
    dependency: "vitest",
    settings: /^vitest\.(config|workspace|projects)\./,
    frameworks: ["vitest", null],
    compiles: true,
    choose: (paths) => [pathArguments(paths)],
  },
  aroundJest("craco", "@craco/craco"),
  aroundJest("react-app-rewired", "react-app-rewired"),
  aroundJest("react-scripts", "react-scripts"),
  {
    name: "jest",
    start: ["jest"],
    call: /^jest(?= |$)/,
    dependency: "jest",
    settings: /^jest\.config\./,
    frameworks: ["jest", null],
    compiles: true,
    choose: (paths) => [jestPaths(paths)],
  },
  {
    name: "angular",
    start: ["ng", "test"],
    call: /^ng test/,
    dependency: "@angular/cli",
    settings: /^angular\.json$/,
    frameworks: ["vitest", "jest", null],
    compiles: true,
    choose: (paths) => [["--watch=false", ...globs(paths).map((glob) => `--include=${glob}`)]],
  },
  {
    name: "mocha",
    start: ["mocha"],
    call: /^(_|ts-)?mocha(?= |$)/,
    dependency: "mocha",
    settings: /^\.mocharc\./,
    frameworks: ["mocha", null],
    compiles: false,
    choose: (paths) => [fits(paths) ? pathArguments(paths) : globs(paths)],
  },
  {
    name: "jasmine",
    start: ["jasmine"],
    call: /^jasmine(?= |$)/,
    dependency: "jasmine",
    frameworks: [null],
    compiles: false,
    choose: (paths) => [globs(paths)],
  },
  {
    name: "ava",
    start: ["ava"],
    call: /^ava(?= |$)/,
    dependency: "ava",
    settings: /^ava\.config\./,
    frameworks: ["ava"],
    compiles: false,
    choose: (paths) => [globs(paths)],
  },
  {
    name: "playwright",
    start: ["playwright", "test"],
    call: /^playwright test/,
    dependency: "@playwright/test",
    settings: /^playwright\.config\./,
    frameworks: ["playwright"],
    compiles: true,
    // An argument is a regular expression, in which a dot matches itself too.
    choose: (paths) => [pathArguments(paths).map((path) => path.split(".").map(escapeRegExp).join("."))],
  },
  {
    name: "cypress",
    start: ["cypress", "run"],
    call: /^cypress run/,
    dependency: "cypress",
    settings: /^cypress\.(config\.|json$)/,
    frameworks: ["cypress"],
    compiles: true,
    choose: (paths) => [
      [
        "--spec",
        globs(paths)
          .map((glob) => glob.replaceAll(",", "?"))
          .join(),
      ],
    ],
  },
  {
    name: "bun",
    start: ["bun", "test"],
    call: /^bun test/,
    settings: /^bunfig\.toml$/,
    frameworks: ["bun", "node:test", "jest", "vitest", null],
    compiles: true,
    // Without the `./`, an argument is a filter.
    choose: (paths) => [pathArguments(paths).map((path) => path.replace(/^(?!\.\/)/, "./"))],
  },
  {
    name: "deno",
    start: ["deno", "test"],
    call: /^deno test/,
    settings: /^deno\.jsonc?$/,
    frameworks: ["deno", "node:test"],
    compiles: true,
    choose: (paths) => [pathArguments(paths)],
  },
  NODE,
];
