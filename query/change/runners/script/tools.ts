/** The programs that run tests of TypeScript and JavaScript. */
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { distinct } from "../../../core/items.ts";
import { isBelow } from "../../suite.ts";
import { escapeRegExp, fits, pathArguments } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";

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
  /** Its own flags that would watch, rewrite snapshots or leave out files. */
  readonly unwanted?: RegExp;
  /** The arguments for the part of the project that a file belongs to. `folder` is where the command runs. */
  kindOf?(path: string, folder: string, around: Surroundings): string[];
  /** The arguments for these files: one list for each command. */
  choose(paths: readonly string[]): string[][];
}

const GLOB_CHARACTER = /[*?[\]{}()!]/g;
const isGlob = (path: string): boolean => path.search(GLOB_CHARACTER) >= 0;

/** For a program that takes globs. A `?` stands for the character itself in every dialect, which no escape does. */
const globs = (paths: readonly string[]): string[] =>
  fits(paths) ? pathArguments(paths).map((path) => path.replace(GLOB_CHARACTER, "?")) : foldersAsGlobs(paths);

const foldersAsGlobs = (paths: readonly string[]): string[] =>
  pathArguments(paths).flatMap((path) => {
    const glob = path.replace(GLOB_CHARACTER, "?");
    const below = paths.filter((own) => isBelow(own, path));
    const endings = distinct(below.map((own) => /([._-](test|spec|cy))?\.\w+$|$/.exec(own)![0]));
    return below.length === 0 ? glob : `${glob}/**/*${endings.length > 1 ? `{${endings.join()}}` : endings[0]}`;
  });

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

const workspaceSchema = z.object({ projects: z.record(z.string(), z.object({ root: z.string() })) });

/** Unless it is given a project, `ng test` runs each, and fails in those that have none of the files. */
function angularProjectOf(path: string, folder: string, around: Surroundings): string[] {
  const projects = Object.entries(
    workspaceSchema.safeParse(parse(around.text(folder, "angular.json"))).data?.projects ?? {},
  );
  const holding = projects.filter(([, { root }]) => isBelow(path, posix.join(folder, root).replace(/\/$/, "")));
  const [nearest] = holding.toSorted(([, a], [, b]) => b.root.length - a.root.length);
  return nearest && projects.length > 1 ? [nearest[0]] : [];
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
    if (!fits(paths)) return [["--test"], ...alone];
    return [...(plain.length > 0 ? [["--test", ...pathArguments(plain)]] : []), ...alone];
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
    unwanted: /^(-u|--ui|--project)(=|$)/,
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
    unwanted: /^(-u|--selectProjects)(=|$)/,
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
    kindOf: angularProjectOf,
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
    unwanted: /^-u$/,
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
    unwanted: /^(-u|--ui|--debug)(=|$)/,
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
    unwanted: /^--(component|e2e|record)$/,
    kindOf: (path) =>
      /(^|\/)(e2e|integration)\//.test(path) || !/(^|\/)(src|app|components?)\//.test(path) ? [] : ["--component"],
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
    call: /^bun test(?= |$)/,
    settings: /^bunfig\.toml$/,
    frameworks: ["bun", "node:test", "jest", "vitest", null],
    compiles: true,
    // Without the `./`, an argument is a filter.
    choose: (paths) => [pathArguments(paths).map((path) => path.replace(/^(?!\.\/)/, "./"))],
  },
  {
    name: "deno",
    start: ["deno", "test"],
    call: /^deno test(?= |$)/,
    settings: /^deno\.jsonc?$/,
    frameworks: ["deno", "node:test"],
    compiles: true,
    choose: (paths) => [pathArguments(paths)],
  },
  NODE,
];
