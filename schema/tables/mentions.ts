/** What the graph keeps of the text that no parser understood, so that an answer can say where it may be wrong. */
import { hash } from "node:crypto";
import { defineTable, flag, integer, list, nullable, text, type Row } from "../table.ts";

export type WordOrigin = "source" | "settings" | "string" | "prose";

export const textWords = defineTable({
  name: "text_words",
  doc: "The whole words of text files, manifests and the strings in code. `mentions` in answers come from here.",
  owner: "path",
  sort: ["word", "path"],
  columns: {
    word: text("Letters, digits and `_`, as written."),
    path: text("The file."),
    origin: text<WordOrigin>(
      "`source` (a template, or code that no parser reads), `settings`, `string`, or `prose` (a docstring, or plain text).",
    ),
    is_use: flag("Whether it is written as code is: called, qualified, in a template's tag, or a whole string."),
    lines: list(integer("The lines that hold it.")),
  },
});

export const unreadFiles = defineTable({
  name: "unread_files",
  doc: "Files whose text the graph does not hold: excluded code, skipped code, and what turned out to be data.",
  owner: "path",
  sort: ["path"],
  columns: {
    path: text("The file."),
    language: nullable(text("Its language or format, where the name tells.")),
    reason: text("Why it is not read."),
    is_excluded: flag("Whether it is code that the configuration, or its default, leaves out."),
    is_test: flag("Whether it holds tests or their support."),
    bytes: integer("The size on disk."),
    hash: nullable(text("As in `files`.")),
    is_searched: flag("False if it could not be opened, and so may hold any name."),
    words: list(integer("For each of its words, the first seven hexadecimal digits of the SHA-256, as a number.")),
  },
});

/** Tells whether a file holds a given word, and gives none of its text away. */
export const wordDigest = (word: string): number => parseInt(hash("sha256", word).slice(0, 7), 16);
const wordDigestSql = (word: string): string => `('0x' || left(sha256(${word}), 7))::INTEGER`;

/** An underscore, an inner capital or a digit: a word like this is an identifier, wherever it stands. */
const IDENTIFIER_SHAPE = String.raw`_[^_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[a-z]{3}[0-9]`;
const identifierShape = new RegExp(IDENTIFIER_SHAPE);
export const isDistinctive = (word: string): boolean => identifierShape.test(word);

/** A SELECT of `id`: the symbols that something unparsed may use, by the loosest reading of the evidence. */
export const selectMentioned = (where: "anywhere" | "in tests"): string => {
  const isThere = where === "anywhere" ? "true" : "is_test";
  return `
    SELECT s.id
    FROM symbols s JOIN text_words w ON w.word = s.name JOIN (SELECT path FROM files WHERE ${isThere}) f ON f.path = w.path
    WHERE ${where === "anywhere" ? "w.origin <> 'prose'" : "w.origin = 'source'"}
      AND (w.is_use OR (w.origin <> 'string' AND regexp_matches(w.word, '${IDENTIFIER_SHAPE}')))
      AND (w.path <> s.path OR w.lines[1] < s.start_line OR w.lines[-1] > s.end_line)
    UNION ALL
    SELECT s.id
    FROM symbols s JOIN text_words w ON lower(w.word) = lower(s.property_name)
    JOIN (SELECT path FROM files WHERE ${isThere}) f ON f.path = w.path
    WHERE w.origin = 'source' AND w.is_use
    UNION ALL
    SELECT s.id
    FROM symbols s JOIN (SELECT DISTINCT language, unnest(words) AS digest FROM unread_files WHERE ${isThere}) u
      ON u.digest = ${wordDigestSql("s.name")}
    LEFT JOIN languages l ON l.name = u.language
    WHERE coalesce(l.family = s.family, true)`;
};

export type TextWordRow = Row<typeof textWords>;
export type UnreadFileRow = Row<typeof unreadFiles>;
