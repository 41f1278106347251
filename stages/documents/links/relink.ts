import { allEnded } from "../../../project/failures.ts";
import { isAmong } from "../../../schema/sql-text.ts";
import { docLinks, type DocLinkRow, type MentionRow } from "../../../schema/tables/documents.ts";
import { readRows } from "../../read-rows.ts";
import type { StageContext } from "../../stage.ts";
import { linkMentions } from "./link-mentions.ts";
import { findOutdated } from "./outdated.ts";
import { stemsOf } from "./paths.ts";
import { STEMS, TARGETS_SQL, WORD, WORDS, type Targets } from "./targets.ts";

/** The links of the mentions that a SELECT gives. */
async function findLinks(context: StageContext, select: string): Promise<DocLinkRow[]> {
  const mentions = await readRows<MentionRow>(context, select);
  if (mentions.length === 0) return [];
  await context.query(`CREATE OR REPLACE TABLE ${WORDS} AS SELECT DISTINCT ${WORD} FROM (${select})`);
  await context.query(`CREATE OR REPLACE TABLE ${STEMS} AS SELECT unnest($1)`, [stemsOf(mentions)]);
  const reading = Object.entries(TARGETS_SQL).map(async ([name, sql]) => [name, await readRows(context, sql)]);
  return linkMentions(mentions, Object.fromEntries(await allEnded(reading)) as Targets);
}

const COLUMNS = Object.keys(docLinks.columns) as (keyof DocLinkRow)[];
const keyOf = (link: DocLinkRow): string => COLUMNS.map((column) => link[column]).join("\0");

/** The documents that have a link in `links` which `others` lacks. */
function pathsNotIn(links: readonly DocLinkRow[], others: readonly DocLinkRow[]): string[] {
  const known = new Set(others.map(keyOf));
  return links.filter((link) => !known.has(keyOf(link))).map(({ path }) => path);
}

/** The links of the documents that have an outdated section, as they were and as they are. */
async function refreshLinks(context: StageContext): Promise<[before: DocLinkRow[], after: DocLinkRow[]]> {
  const { documents, sections } = await findOutdated(context);
  if (documents.length + sections.length === 0) return [[], []];
  const inDocuments = isAmong("path", [...documents, ...sections.map(({ path }) => path)]);
  const ids = sections.map(({ section_id }) => section_id);
  const isOutdated = `(${isAmong("path", documents)} OR ${isAmong("section_id", ids)})`;
  const lost = await readRows<DocLinkRow>(context, `FROM doc_links WHERE ${inDocuments} AND ${isOutdated}`);
  const kept = await readRows<DocLinkRow>(context, `FROM doc_links WHERE ${inDocuments} AND NOT ${isOutdated}`);
  const found = await findLinks(context, `FROM doc_mentions WHERE ${inDocuments} AND ${isOutdated}`);
  return [kept.concat(lost), kept.concat(found)];
}

/** Links the sections that need it, and writes the documents whose links differ. Gives the number of all links. */
export async function relink(context: StageContext): Promise<number> {
  const { previous } = context;
  const [before, after] = previous ? await refreshLinks(context) : [[], await findLinks(context, "FROM doc_mentions")];
  const changed = new Set([...pathsNotIn(before, after), ...pathsNotIn(after, before)]);
  context.remove(docLinks, [...changed]);
  for (const link of after) if (changed.has(link.path)) context.rows.add(docLinks, link);
  return (previous?.counts?.links ?? 0) - before.length + after.length;
}
