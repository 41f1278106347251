/** The command of `tests.command`. */
import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { pathArguments, shellLine, shellWord } from "./runner.ts";

const PLACEHOLDER = "{files}";
/** A word of a shell's command, with its quotes. */
const WORD = /(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s;&|()<>])+/g;
const QUOTED_OR_PLACEHOLDER = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{files\}/g;

/** `make` expands a `$` even between quotes, so a path that has one gives way to the folder above it. */
const withoutDollar = (path: string): string => (path.includes("$") ? withoutDollar(posix.dirname(path)) : path);

/**
 * On its own, `{files}` becomes a word for each path. As a part of a word, as in `FILES={files}` or
 * `sh -c "run {files}"`, it must stay one word, which another shell then splits: so the paths are quoted twice.
 */
export function configuredCommand(template: string, paths: readonly string[]): string {
  const list = shellWord(shellLine(pathArguments(distinct(paths.map(withoutDollar)))));
  const fill = (part: string): string => {
    const quote = /^["']/.exec(part)?.[0] ?? "";
    return part.replaceAll(PLACEHOLDER, () => `${quote}${list}${quote}`);
  };
  return template.replace(WORD, (word) =>
    word === PLACEHOLDER ? shellLine(pathArguments(paths)) : word.replace(QUOTED_OR_PLACEHOLDER, fill),
  );
}
