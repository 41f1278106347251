/** A YAML file that a person wrote, whose errors name the line. */
import { closest, distance } from "fastest-levenshtein";
import { LineCounter, isMap, isNode, isScalar, parseDocument, visit, type Document } from "yaml";
import { BrainError, messageOf } from "../schema/errors.ts";

export type Path = readonly PropertyKey[];

/** A parsed file, with the means to name a place in it. */
export interface Source {
  readonly file: string;
  readonly document: Document;
  readonly lines: LineCounter;
}

export const invalid = (message: string): BrainError => new BrainError("CONFIG_INVALID", message);

export const keyName = (path: Path): string => path.filter((step) => typeof step === "string").join(".");

export function parseYaml(file: string, text: string): Source {
  const lines = new LineCounter();
  // Text pasted from a web page has no-break spaces, which YAML takes for letters.
  const document = parseDocument(text.replaceAll("\u00a0", " "), {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
  });
  const [error] = document.errors;
  // An unquoted `*.py` is an alias to YAML, and the commonest slip in a list of patterns.
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const { line } = lines.linePos(alias.range![0]);
      throw invalid(`${file}:${line}: YAML needs quotes here: write "*${alias.source}".`);
    },
  });
  if (error) {
    throw invalid(`${file}:${lines.linePos(error.pos[0]).line}: not valid YAML (${error.message}): correct the line.`);
  }
  return { file, document, lines };
}

/** `file:line` of a key or list item, or of the nearest one around it. */
export function place(source: Source, path: Path): string {
  if (path.length === 0) return `${source.file}:1`;
  const parent = source.document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : source.document.getIn(path, true);
  return isNode(node) && node.range
    ? `${source.file}:${source.lines.linePos(node.range[0]).line}`
    : place(source, path.slice(0, -1));
}

export function unknownKey(source: Source, path: Path, known: string[]): BrainError {
  const key = String(path.at(-1));
  const near = closest(key, known);
  const advice = distance(key.toLowerCase(), near) <= 2 ? `write ${near}` : `use one of ${known.join(", ")}`;
  return invalid(`${place(source, path)}: unknown key ${keyName(path)}: ${advice}.`);
}

export function valuesOf({ file, document }: Source): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw invalid(`${file}: not valid YAML (${messageOf(error)}): write the values out without aliases.`);
  }
}
