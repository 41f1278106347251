import { LINE_END } from "../../../project/notebook.ts";

/** These magics run the rest of their line as Python. */
const BEFORE_CODE = /^([ \t]*)(%(?:time|timeit|prun)(?: +-\w+(?: +\d+)?)* +)(?=\S)/gm;
/** `!ls`, `%cd data`, `files = !ls` and `len?`, with the lines that a backslash adds. */
const FOR_IPYTHON = /^([ \t]*(?:[\w, ]+=[ \t]*)?)((?:!(?!=)|%%?[a-zA-Z]|\?)(?:.*\\\n)*.*|[\w.]+\?\??[ \t]*$)/gm;

/** The text of a notebook as Python's grammar can read it, with every offset as it was. */
export const asPython = (text: string): string =>
  text
    .replaceAll(LINE_END, "\n")
    .replace(BEFORE_CODE, (_, indent: string, magic: string) => indent + "0;".padEnd(magic.length))
    .replace(FOR_IPYTHON, (_, head: string, magic: string) => `${head}_${magic.slice(1).replace(/./g, " ")}`);
