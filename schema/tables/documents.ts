import { defineTable, flag, integer, nullable, text, type Row } from "../table.ts";

export const documents = defineTable({
  name: "documents",
  doc: "Every document. For one that could not be read, `files.detail` gives the reason.",
  owner: "path",
  sort: ["path"],
  columns: {
    id: text("Stable while the document keeps its path."),
    path: text("The file."),
    format: text("`markdown`, `rst`, `asciidoc`, `text`, `html`, `pdf`, `docx`, `pptx` or `xlsx`."),
    title: text("Its stated title, else its first heading, else the file's name."),
    summary: text("The start of its first paragraph."),
    is_converted: flag("Whether its text and lines are those of a conversion to Markdown."),
    text_bytes: nullable(integer("The size of its text in UTF-8; null if it could not be read.")),
  },
});

export const sections = defineTable({
  name: "sections",
  doc: "A heading and the lines up to the next heading. Sections do not overlap.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    id: text("Stable while the section keeps its file and the headings down to it."),
    document_id: text("The document."),
    path: text("The file."),
    heading: text("The heading as plain text; the document's title for what precedes the first heading."),
    trail: text("The headings from the top down to this one, joined by ` > `."),
    level: integer("1 for a top heading; 0 for what precedes the first heading."),
    line: integer("The first line."),
    end_line: integer("The last line."),
    parent_id: nullable(text("The section above it.")),
    summary: text("The start of its first paragraph."),
  },
});

export const concepts = defineTable({
  name: "concepts",
  doc: "The terms that a document defines, stresses or devotes a section to, each once.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    name: text("The term."),
    kind: text<"definition" | "heading" | "emphasis">("`definition`, `heading` or `emphasis`."),
    definition: nullable(text("What the document says that it is.")),
    path: text("The document."),
    line: integer("The line of the term."),
    section_id: text("The section."),
  },
});

/** How a mention is written, which decides how much evidence it is. */
export type MentionKind = "link" | "reference" | "code" | "prose";

const mentionColumns = {
  path: text("The document."),
  line: integer("The line of the mention."),
  section_id: text("The section that it stands in."),
  kind: text<MentionKind>("`link`, `reference` (a Sphinx role or directive), `code` (a code span) or `prose`."),
  text: text("The name or path as written, with `()` in place of any arguments."),
};

export const docMentions = defineTable({
  name: "doc_mentions",
  doc: "What looks like a name or a path in a document, whether or not the project has it. Query `doc_links` instead.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    ...mentionColumns,
    role: nullable(text("What a `reference` says that it names, such as `class` or `meth`.")),
    scope: nullable(text("The module that a Sphinx directive has made current.")),
  },
});

export const docLinks = defineTable({
  name: "doc_links",
  doc: "For each section, the symbols, modules and files that it mentions, each at its first mention.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    ...mentionColumns,
    target_kind: text<"symbol" | "module" | "file">("`symbol`, `module` or `file`."),
    target_id: nullable(text("The symbol or module; for a file, its module or document, and null for a manifest.")),
    target_path: text("The file or folder of the target."),
  },
});

export type DocumentRow = Row<typeof documents>;
export type SectionRow = Row<typeof sections>;
export type ConceptRow = Row<typeof concepts>;
export type MentionRow = Row<typeof docMentions>;
export type DocLinkRow = Row<typeof docLinks>;
