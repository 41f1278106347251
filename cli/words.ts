/**
 * yargs takes some of a user's text for its own: what begins with a dash for a flag, even after `--`, a last `help` for a
 * request, and `false` for the value of the switch before it. A space in front shields such a word, so that
 * `brain search --json false positives` looks for both words, and `brain locate help` for a function of that name.
 */

/** Such as SQL after a comment, or a pasted list. */
const DASHED_TEXT = /^-[^=]*\s/;
const OWN_WORD = /^(-|help|true|false)$/;

/** Only a query reads words as free text. Other commands leave yargs its own. */
export function shielded(args: readonly string[], isQuery: boolean): string[] {
  const end = args.includes("--") ? args.indexOf("--") : Infinity;
  const isText = (arg: string, at: number): boolean =>
    DASHED_TEXT.test(arg) || (at > end && arg.startsWith("-")) || (isQuery && OWN_WORD.test(arg));
  return args.flatMap((arg, at) => (at === end ? [] : isText(arg, at) ? ` ${arg}` : arg));
}

export const unshielded = (word: string): string => word.replace(/^ (?=-|(help|true|false)$)/, "");
