import { posix } from "node:path";
import filenamify from "filenamify";
import type { Crawl, CrawledPage } from "./crawl.ts";
import type { Skipped } from "./errors.ts";
import { escapeText } from "./html.ts";
import { rewriteLinks } from "./links.ts";
import { type PullRecord, fingerprint, inspect, readRecord, writeFiles } from "./output.ts";
import type { Attachment, WikiSource } from "./source.ts";

/** Hidden, so that an attached script is not taken for the project's code. */
const ASSETS = ".assets";
/** At four bytes a character, a name with its additions still fits the 255 bytes of a file system. */
const MOST_NAME = 56;
const MOST_DEPTH = 8;
/** How `render` begins a page. */
const PAGE_HEAD = /^\ufeff?# [^\r\n]*(\r?\n){2}Source: <https?:/;

export interface Saved {
  /** The file of each page, relative to the output folder. */
  pages: string[];
  /** Those of them that this pull added or changed. */
  changed: string[];
  skipped: Skipped[];
}

/** Writes a crawl into the folder. Synchronous, so that two pulls of one server cannot undo each other's record. */
export function save(source: WikiSource, crawl: Crawl, folder: string): Saved {
  const record = readRecord(folder);
  const saved: Saved = { pages: [], changed: [], skipped: [] };
  const files = new Map<string, Uint8Array>();

  /** Says whether the path will hold the content. */
  function stage(url: string, path: string, content: Uint8Array): boolean {
    const found = inspect(folder, path);
    const wanted = fingerprint(content);
    const onDisk = typeof found === "object" ? fingerprint(found) : undefined;
    // Anyone can commit a record, so it alone does not show that a pull wrote the file.
    const isAsPulled = onDisk === record.files[path] && PAGE_HEAD.test(found.toString());
    if (found === "blocked" || (onDisk && onDisk !== wanted && !isAsPulled)) {
      saved.skipped.push({ url, reason: `${path} is not as a pull left it; delete it to get the wiki's version` });
      return false;
    }
    if (onDisk !== wanted) files.set(path, content);
    record.files[path] = wanted;
    return true;
  }

  const assets = new Map<string, string>();
  for (const [url, attachment] of crawl.attachments) {
    const path = assetPath(attachment);
    if (stage(url, path, attachment.bytes)) assets.set(url, path);
  }
  const localPath = (url: URL): string | undefined => {
    const target = source.target(url);
    return target?.kind === "page" ? record.pages[target.key] : assets.get(url.href);
  };

  placePages(crawl.pages, record, folder);
  for (const page of crawl.pages) {
    const path = record.pages[page.keys[0]]!;
    if (!stage(page.url.href, path, Buffer.from(render(page, path, localPath)))) continue;
    saved.pages.push(path);
    if (files.has(path)) saved.changed.push(path);
  }
  writeFiles(folder, files, record);
  return saved;
}

/** A page keeps the file that it got at its first pull, so that links to it outlast a new title or parent. */
function placePages(pages: readonly CrawledPage[], record: PullRecord, folder: string): void {
  const folded = (path: string): string => path.toLowerCase();
  // A page owns its name both as a file and as the folder of its children, on any kind of file system.
  const taken = new Set(Object.values(record.pages).flatMap((path) => [path, stemOf(path)].map(folded)));

  function freePath({ title, parent }: CrawledPage): string {
    const above = parent ? stemOf(record.pages[parent.keys[0]]!).split("/").slice(0, MOST_DEPTH).join("/") : "";
    const within = inspect(folder, posix.join(above, ASSETS)) === "blocked" ? "" : above;
    for (let number = 1; ; number++) {
      const stem = posix.join(within, fileName(title) + (number > 1 ? ` ${number}` : ""));
      const names = [stem, `${stem}.md`].map(folded);
      if (names.some((name) => taken.has(name)) || inspect(folder, `${stem}.md`) !== "free") continue;
      for (const name of names) taken.add(name);
      return `${stem}.md`;
    }
  }

  for (const page of pages) {
    const path = record.pages[page.keys[0]] ?? freePath(page);
    for (const key of page.keys) record.pages[key] = path;
  }
}

const stemOf = (path: string): string => path.replace(/\.md$/, "");

/** A name that is valid and not hidden on Linux, macOS and Windows. */
function fileName(title: string): string {
  const short = [...title.normalize().replace(/\s+/g, " ")].slice(0, MOST_NAME).join("");
  // The round trip replaces half of a surrogate pair as the file system would.
  const safe = filenamify(Buffer.from(short).toString(), { replacement: "-", maxLength: Infinity });
  return safe.replace(/^[.\s-]+|[.\s]+$/g, "") || "Untitled";
}

/** Named after its content too, so that namesakes stay apart and a file used by many pages is kept once. */
function assetPath({ name, bytes }: Attachment): string {
  const extension = /\.\w{1,8}$/.exec(name)?.[0] ?? "";
  const stem = fileName(name.slice(0, name.length - extension.length));
  return `${ASSETS}/${stem}-${fingerprint(bytes).slice(0, 8)}${extension}`;
}

function render(page: CrawledPage, path: string, localPath: (url: URL) => string | undefined): string {
  const body = rewriteLinks(page.markdown, page.url, (url) => {
    const target = localPath(url);
    if (target === undefined) return undefined;
    // Only what would break the link is encoded, so that a title in any script stays readable.
    return posix.relative(posix.dirname(`/${path}`), `/${target}`).replace(/[\s%#&]/g, encodeURIComponent) + url.hash;
  });
  return `${`# ${escapeText(page.title)}\n\nSource: <${page.url.href}>\n\n${body}`.trimEnd()}\n`;
}
