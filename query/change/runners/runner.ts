/** What a test runner is, and the pieces from which runners build commands for a POSIX shell in the project's folder. */
import { posix } from "node:path";
import { groupBy } from "../../../schema/group.ts";
import { distinct, pathsIn } from "../../core/items.ts";
import { foldersAround, isBelow, type Suite, type TestFile } from "../suite.ts";

export interface Runner {
  /** As answers give it. */
  readonly name: string;
  runs(file: TestFile, suite: Suite): boolean;
  /** Together they run at least these files. */
  commands(files: readonly TestFile[], suite: Suite): string[];
}

/** A command that would be longer runs whole folders or packages instead, and so more tests than were chosen. */
const MOST_CHARACTERS = 1500;

export const fits = (words: readonly string[]): boolean => words.join(" ").length <= MOST_CHARACTERS;

export const pathsFit = (files: readonly TestFile[]): boolean => fits(pathsIn(files));

export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const commandIn = (folder: string, words: readonly string[]): string => {
  const command = words.map(shellWord).join(" ");
  return folder === "." ? command : `(cd ${shellWord(`./${folder}`)} && ${command})`;
};

/** The files, or if they are too many, the fewest levels up at which their folders fit. */
export function pathArguments(files: readonly TestFile[]): string[] {
  let paths = pathsIn(files);
  for (let depth = Math.max(...paths.map((path) => path.split("/").length)) - 1; !fits(paths); depth--) {
    paths = distinct(paths.map((path) => path.split("/").slice(0, depth).join("/") || "."));
  }
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isBelow(path, other)));
  return outermost.map((path) => (path.startsWith("-") ? `./${path}` : path));
}

/** The folders above a file that have one of these manifests, nearest first. */
export const packagesOf = ({ path }: TestFile, { manifests }: Suite, names: readonly string[]): string[] =>
  foldersAround(path).filter((folder) => names.some((name) => manifests.has(posix.join(folder, name))));

/** One command in each package, with paths relative to it. Files in no package make one in the project's folder. */
export const perPackage =
  (manifests: readonly string[], command: (files: readonly TestFile[]) => string[]): Runner["commands"] =>
  (files, suite) =>
    [...groupBy(files, (file) => packagesOf(file, suite, manifests)[0] ?? ".")].map(([folder, own]) =>
      commandIn(folder, command(own.map((file) => ({ ...file, path: posix.relative(folder, file.path) })))),
    );
