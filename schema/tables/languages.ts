/** What only `languages/` knows, as rows, so that queries and views can be written for no language in particular. */
import { defineTable, list, nullable, text, type Row } from "../table.ts";
import { LANGUAGE_TRAITS, type LanguageTrait } from "../vocabulary.ts";

const TRAITS = Object.entries(LANGUAGE_TRAITS).map(([trait, meaning]) => `\`${trait}\` (${meaning})`);

export const languages = defineTable({
  name: "languages",
  doc: "Every language that has a parser, in the project or not. Its rules also hold for paths that `files` lacks.",
  owner: "name",
  sort: ["name"],
  columns: {
    name: text("As in `files.language`."),
    family: text("As in `files`."),
    extensions: list(text("In lower case, without the dot.")),
    settings: text("A regular expression for the names of the files that govern all its code below them."),
    folder_stems: list(text("The names, without an extension, of the files that are known by their folder's name.")),
    builtin_tests: nullable(text("How tests are written, where the language has a way of its own.")),
    traits: list(text<LanguageTrait>(`Any of ${TRAITS.join(", ")}.`)),
  },
});

/** Whether the language in a column has a trait. */
export const hasTraitSql = (column: string, trait: LanguageTrait): string =>
  `${column} IN (SELECT name FROM languages WHERE list_contains(traits, '${trait}'))`;

export const typeLinks = defineTable({
  name: "type_links",
  doc: "The ties of symbols to types that neither `parent_id` nor `relations` can show.",
  owner: "path",
  sort: ["path"],
  columns: {
    path: text("The file of the symbol."),
    id: text("The symbol."),
    kind: text<"member" | "foreign_base">(
      "`member` of a type in another file; or `foreign_base`: a class extends, or a method implements, a type outside the project or unknown.",
    ),
    type_id: nullable(text("The type of a `member`.")),
  },
});

export type LanguageRow = Row<typeof languages>;
export type TypeLinkRow = Row<typeof typeLinks>;
