/** The text that a model is given. Models are trained on prose, so identifiers become words and punctuation goes. */
import { partsOf, termsOf, wordsOf } from "./terms.ts";

const MOST_PROSE_CHARS = 400;
const MOST_PASSAGE_CHARS = 600;

export interface PassageSource {
  readonly path: string;
  readonly title: string | null;
  /** Documentation, or the text of a section. */
  readonly prose: string | null;
  readonly code: string;
}

const spoken = (words: readonly string[]): string => words.flatMap(partsOf).join(" ");

export function passageOf({ path, title, prose, code }: PassageSource): string {
  const folderAndFile = path.split("/").slice(-2).join(" ");
  const place = wordsOf(folderAndFile.replace(/\.\w+$/, ""));
  const name = wordsOf(title ?? "");
  const sentences = wordsOf((prose ?? "").slice(0, code ? MOST_PROSE_CHARS : 2 * MOST_PASSAGE_CHARS));
  // Code repeats its identifiers, and the model reads only the first hundred words or so.
  const said = new Set([...name, ...sentences]);
  const rest = [...new Set(wordsOf(code.slice(0, 8 * MOST_PASSAGE_CHARS)))].filter((word) => !said.has(word));
  return [place, name, sentences, rest].map(spoken).filter(Boolean).join(". ").slice(0, MOST_PASSAGE_CHARS);
}

/** Empty for a query that says nothing. */
export const questionOf = (query: string): string => (termsOf(query).length > 0 ? spoken(wordsOf(query)) : "");
