/** What the generation says of its languages, for paths that may be deleted, new or never indexed. */
import { posix } from "node:path";
import type { LanguageRow } from "../../schema/tables/languages.ts";
import type { LanguageTrait } from "../../schema/vocabulary.ts";
import type { Graph } from "./graph.ts";
import { sql } from "./sql.ts";

export type Languages = readonly LanguageRow[];

const loadLanguages = (graph: Graph): Promise<Languages> => graph.rows(sql`FROM languages ORDER BY name`);

export const languagesIn = (graph: Graph): Promise<Languages> => graph.memo(loadLanguages);

export const hasTrait = (languages: Languages, language: string | undefined, trait: LanguageTrait): boolean =>
  languages.some(({ name, traits }) => name === language && traits.includes(trait));

export function languageOfPath(languages: Languages, path: string): LanguageRow | undefined {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return languages.find(({ extensions }) => extensions.includes(extension));
}

export const standsForFolder = (languages: Languages, path: string): boolean =>
  languageOfPath(languages, path)?.folder_stems.includes(posix.parse(path).name) ?? false;

/** The path by which other code knows a file: without its extension, or that of its folder if it stands for that. */
export const knownAs = (languages: Languages, path: string): string =>
  standsForFolder(languages, path) ? posix.dirname(path) : path.replace(/\.\w+$/, "");
