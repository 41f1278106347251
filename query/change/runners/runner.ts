/** What a test runner is, and the pieces from which runners build commands for a POSIX shell in the project's folder. */
import { posix } from "node:path";
import { groupBy } from "../../../schema/group.ts";
import { distinct, pathsIn } from "../../core/items.ts";
import { isBelow, type TestFile } from "../suite.ts";
import type { Surroundings } from "./surroundings.ts";

export interface Run {
  /** As answers give it. */
  readonly runner: string;
  readonly command: string;
  /** It runs at least these. */
  readonly files: readonly TestFile[];
}

export interface Runner {
  /** Of languages, as in `symbols`. */
  readonly family: string;
  /** Leaves out the files for which the project shows no way to run them. */
  runs(files: readonly TestFile[], around: Surroundings): Run[] | Promise<Run[]>;
  /** For tests that lie in no test file: what else to run, beside `others`, for these changed files of code. */
  runsForCode?(paths: readonly string[], others: readonly Run[], around: Surroundings): Promise<Run[]>;
}

/** A command that would be longer runs whole folders or packages instead, and so more tests than were chosen. */
const MOST_CHARACTERS = 1500;

export const fits = (words: readonly string[]): boolean => words.join(" ").length <= MOST_CHARACTERS;

export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export type Environment = Readonly<Record<string, string>>;

export const shellLine = (words: readonly string[], environment: Environment = {}): string =>
  [...Object.entries(environment).map(([name, value]) => `${name}=${shellWord(value)}`), ...words.map(shellWord)].join(
    " ",
  );

export function commandIn(folder: string, words: readonly string[], environment?: Environment): string {
  const line = shellLine(words, environment);
  return folder === "." ? line : `(cd ${shellWord(`./${folder}`)} && ${line})`;
}

/** A path of the project as it is written in a folder. */
export const pathFrom = (folder: string, path: string): string => posix.relative(`/${folder}`, `/${path}`) || ".";

export const pathsFrom = (folder: string, files: readonly TestFile[]): string[] =>
  pathsIn(files).map((path) => pathFrom(folder, path));

/** The program at a path, as a command in a folder names it. */
export const programFrom = (folder: string, path: string): string =>
  pathFrom(folder, path).replace(/^(?!\.\.\/)/, "./");

/** The paths, or if they are too many, the fewest levels up at which their folders fit. */
export function pathArguments(given: readonly string[]): string[] {
  let paths = given;
  for (let depth = Math.max(...paths.map((path) => path.split("/").length)) - 1; !fits(paths); depth--) {
    paths = distinct(paths.map((path) => path.split("/").slice(0, depth).join("/") || "."));
  }
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isBelow(path, other)));
  return outermost.map((path) => (path.startsWith("-") ? `./${path}` : path));
}

/** The items that are run in the same way, for each way. A way is plain data; an item without one is left out. */
export function byWay<Item, Way>(items: readonly Item[], wayOf: (item: Item) => Way | undefined): [Way, Item[]][] {
  const known = items.flatMap((item) => {
    const way = wayOf(item);
    return way === undefined ? [] : [{ item, way }];
  });
  const groups = groupBy(known, ({ way }) => JSON.stringify(way));
  return [...groups.values()].map((own) => [own[0]!.way, own.map(({ item }) => item)]);
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
