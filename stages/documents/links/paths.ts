import { posix } from "node:path";
import { unescape } from "node:querystring";
import type { MentionRow } from "../../../schema/tables/documents.ts";
import { groupBy } from "../../../schema/group.ts";
import { PAGE_ENDING, type Destination, type Targets } from "./targets.ts";

/** Sites made from documents link to a page without its extension, or with that of the built page. */
const PAGE_ENDINGS = [".md", ".rst", ".mdx", ".adoc", "/index.md", "/index.rst", "/README.md"];

/** The stems of all paths that these mentions can lead to. `..` leads to a folder above the document. */
export function stemsOf(mentions: readonly MentionRow[]): string[] {
  const texts = new Set(mentions.flatMap(({ path, kind, text }) => [path, kind === "link" ? unescape(text) : text]));
  const parts = [...texts, ".", ...PAGE_ENDINGS].flatMap((text) => text.split("/"));
  // A part with an ending may be given another, as in `notes.md.rst`.
  return [...new Set(parts.flatMap((part) => [part, part.replace(PAGE_ENDING, "")]))];
}

/** Up to its first dot, a part of a path is the same with any ending. */
const headOf = (part: string): string => part.split(".", 1)[0]!;

/** The heads of the parts by which a mention can lead to this path: its last, and for a folder's own page, the folder. */
export function partsNaming(path: string): string[] {
  const isFolderPage = PAGE_ENDINGS.some((ending) => ending.startsWith("/") && path.endsWith(ending));
  return path
    .split("/")
    .slice(isFolderPage ? -2 : -1)
    .map(headOf);
}

/** The sections with a mention that has one of these heads ($1), or that does not spell out where it leads. */
export const REACHING_PATHS_SQL = String.raw`
  SELECT DISTINCT path, section_id
  FROM (SELECT path, section_id, text, split_part(unnest(string_split(text, '/')), '.', 1) AS head FROM doc_mentions)
  WHERE head IN (SELECT unnest($1)) OR regexp_matches(text, '%|(^|/)\.\.?(\.html)?/*$|^/*(\.html)?/*$')`;

/** Finds the file or folder that a mention names by its path. */
export function pathResolver({ files, modules }: Targets): (mention: MentionRow) => Destination | undefined {
  const byPath = new Map<string, Destination>();
  for (const { id, path } of modules) byPath.set(path, { target_kind: "module", target_id: id, target_path: path });
  for (const { id, path } of files) byPath.set(path, { target_kind: "file", target_id: id, target_path: path });
  const byName = groupBy(
    files.filter(({ is_test }) => !is_test),
    ({ path }) => posix.basename(path),
  );
  const at = (...parts: string[]): Destination | undefined => byPath.get(posix.join(...parts).replace(/^\/|\/$/g, ""));

  function followLink(folder: string, link: string): Destination | undefined {
    // A link from the root may mean the project's, or that of the site: any folder above the document.
    const parts = folder.split("/");
    const roots = link.startsWith("/") ? ["", ...parts.map((_, end) => parts.slice(0, end + 1).join("/"))] : [folder];
    const page = link.replace(/(\.html)?\/?$/, "");
    const forms = [link, ...PAGE_ENDINGS.map((ending) => page + ending)];
    return roots.flatMap((root) => forms.flatMap((form) => at(root, form) ?? []))[0];
  }

  function followName(folder: string, text: string): Destination | undefined {
    const namesakes = byName.get(posix.basename(text)) ?? [];
    if (!text.includes("/")) {
      // `app.py` or `package.json` is as likely the reader's file as the project's, unless it lies right there.
      if (namesakes.length === 0) return undefined;
      const beside = posix.join(folder, text);
      const file = namesakes.find(({ path }) => path === beside);
      const isRare = namesakes.length === 1 && /^[^.]*([a-z][A-Z]|[a-z\d][_-][a-z]).*\./.test(text);
      const found = file ?? (isRare ? namesakes[0] : undefined);
      return found && found.kind !== "manifest" ? byPath.get(found.path) : undefined;
    }
    if (/^\/|^[./]+$/.test(text)) return undefined;
    const endings = namesakes.filter(({ path }) => path.endsWith(`/${text}`));
    return at(folder, text) ?? at(text) ?? (endings.length === 1 ? byPath.get(endings[0]!.path) : undefined);
  }

  return ({ path, kind, text }) => {
    if (kind === "link") return followLink(posix.dirname(path), unescape(text));
    return kind === "reference" ? undefined : followName(posix.dirname(path), text);
  };
}
