import { BrainError } from "../schema/errors.ts";
import { pastedImage } from "./attachment.ts";
import { LoginNeeded, type Skipped, Unavailable } from "./errors.ts";
import { linksIn } from "./links.ts";
import type { Attachment, Page, WikiSource } from "./source.ts";

/** A pull is held in memory until it is whole. */
const MOST_ATTACHMENTS_MIB = 512;

export interface CrawledPage extends Page {
  parent?: CrawledPage;
  links: URL[];
}

export interface Crawl {
  /** A parent comes before its children. */
  pages: CrawledPage[];
  /** By the address that the pages link to. */
  attachments: Map<string, Attachment>;
  skipped: Skipped[];
}

export interface CrawlOptions {
  children: boolean;
  refs: boolean;
  progress: (message: string) => void;
}

/**
 * Reads the page at `start`, or the top pages of the space there, with their descendants and the pages that those
 * link to if asked. Links are followed one step only, since a few more would reach the whole wiki.
 */
export async function crawl(source: WikiSource, start: URL, options: CrawlOptions): Promise<Crawl> {
  const pages: CrawledPage[] = [];
  const skipped: Skipped[] = [];
  const seen = new Set<string>();

  async function orSkip<T>(url: URL, work: () => Promise<T>, subject = ""): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      skipped.push({ url: url.href, reason: subject + error.message });
      return undefined;
    }
  }

  async function visit(url: URL, parent?: CrawledPage): Promise<void> {
    const target = source.target(url);
    if (target?.kind !== "page" || seen.has(target.key)) return;
    seen.add(target.key);
    const page = await source.page(url);
    const isNew = page.keys[0] === target.key || !seen.has(page.keys[0]);
    for (const key of page.keys) seen.add(key);
    if (!isNew) return;
    pages.push({ ...page, keys: [...page.keys, target.key], parent, links: linksIn(page.markdown, page.url) });
    options.progress(`Read page ${pages.length}: ${page.title.replace(/\p{Cc}/gu, " ")}`);
  }

  if (source.target(start)?.kind === "page") await visit(start);
  else for (const url of await source.topPages(start)) await orSkip(url, () => visit(url));
  if (pages.length === 0) throw new Unavailable("it has no page that this login may see");

  // The loop also reaches the pages that it adds.
  for (const parent of options.children ? pages : []) {
    const children = await orSkip(parent.url, () => source.children(parent), "the list of its children: ");
    for (const url of children ?? []) await orSkip(url, () => visit(url, parent));
  }
  for (const url of options.refs ? pages.flatMap((page) => page.links) : []) await orSkip(url, () => visit(url));

  const attachments = await readAttachments(source, pages, skipped, options.progress);
  if (skipped.length > 0) await confirmLogin(source, pages[0]!);
  return { pages, attachments, skipped };
}

/** An attachment that cannot be had, for whatever reason, stays a link: it is not worth the pages. */
async function readAttachments(
  source: WikiSource,
  pages: CrawledPage[],
  skipped: Skipped[],
  progress: CrawlOptions["progress"],
): Promise<Map<string, Attachment>> {
  const attachments = new Map<string, Attachment>();
  const links = pages
    .flatMap((page) => page.links)
    .filter((url) => url.protocol === "data:" || source.target(url)?.kind === "attachment");
  const marked = pages.flatMap((page) => page.attachments ?? []);
  const urls = [...new Set([...links, ...marked].map(({ href }) => href))];
  let room = MOST_ATTACHMENTS_MIB * 2 ** 20;
  for (const [done, url] of urls.entries()) {
    progress(`Reading attachment ${done + 1} of ${urls.length}`);
    try {
      if (room <= 0) throw new Unavailable(`this pull already has ${MOST_ATTACHMENTS_MIB} MiB of attachments`);
      const attachment = url.startsWith("data:") ? pastedImage(url) : await source.attachment(new URL(url));
      room -= attachment.bytes.length;
      attachments.set(url, attachment);
    } catch (error) {
      if (!(error instanceof Unavailable || error instanceof BrainError || error instanceof LoginNeeded)) throw error;
      skipped.push({
        url: url.replace(/^(data:[^,]*).*/, "$1"),
        reason: error.message || "this login may not read it",
      });
    }
  }
  return attachments;
}

/** A login that runs out midway looks like a row of forbidden pages, but then the first page is forbidden too. */
async function confirmLogin(source: WikiSource, first: Page): Promise<void> {
  try {
    await source.page(first.url);
  } catch (error) {
    throw error instanceof Unavailable ? new LoginNeeded() : error;
  }
}
