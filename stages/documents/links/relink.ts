import { sqlString } from "../../../schema/sql-text.ts";
import { docLinks, type DocLinkRow, type MentionRow } from "../../../schema/tables/documents.ts";
import type { StageContext } from "../../stage.ts";
import { linkMentions } from "./link-mentions.ts";
import { outdatedDocuments } from "./outdated.ts";
import { stemsOf } from "./paths.ts";
import { TARGETS_SQL, WORD, type Targets } from "./targets.ts";

/** In a fixed order. DuckDB's client hands over a row as JSON several times faster than column by column. */
async function readRows<Row>(context: StageContext, sql: string): Promise<Row[]> {
  const rows = await context.query<{ json: string }>(
    `SELECT to_json(entry) AS json FROM (${sql}) entry ORDER BY entry`,
  );
  return rows.map(({ json }) => JSON.parse(json) as Row);
}

/** The links of the mentions in the table `mentions`. */
async function findLinks(context: StageContext): Promise<DocLinkRow[]> {
  const mentions = await readRows<MentionRow>(context, "FROM mentions");
  if (mentions.length === 0) return [];
  await context.query(`CREATE TEMPORARY TABLE words AS SELECT DISTINCT ${WORD} AS word FROM mentions`);
  await context.query("CREATE TEMPORARY TABLE stems AS SELECT unnest($1) AS stem", [stemsOf(mentions)]);
  const targets: Record<string, unknown[]> = {};
  for (const [name, sql] of Object.entries(TARGETS_SQL)) targets[name] = await readRows(context, sql);
  return linkMentions(mentions, targets as unknown as Targets);
}

const COLUMNS = Object.keys(docLinks.columns) as (keyof DocLinkRow)[];
const keyOf = (link: DocLinkRow): string => COLUMNS.map((column) => link[column]).join("\0");

/** The documents that have a link in `links` which `others` lacks. */
function pathsNotIn(links: readonly DocLinkRow[], others: readonly DocLinkRow[]): string[] {
  const known = new Set(others.map(keyOf));
  return links.filter((link) => !known.has(keyOf(link))).map(({ path }) => path);
}

/** Links the documents that need it, and writes those whose links differ. Gives the number of all links. */
export async function relink(context: StageContext): Promise<number> {
  const linksBefore = context.previous?.counts?.links ?? 0;
  const outdated = await outdatedDocuments(context);
  if (outdated !== "all" && outdated.length === 0) return linksBefore;
  const filter = outdated === "all" ? "true" : `path IN (${outdated.map(sqlString).join(", ")})`;
  await context.query(`CREATE TEMPORARY TABLE mentions AS FROM doc_mentions WHERE ${filter}`);
  const after = await findLinks(context);
  const before = context.previous ? await readRows<DocLinkRow>(context, `FROM doc_links WHERE ${filter}`) : [];
  const changed = new Set([...pathsNotIn(before, after), ...pathsNotIn(after, before)]);
  context.remove(docLinks, [...changed]);
  for (const link of after) if (changed.has(link.path)) context.rows.add(docLinks, link);
  return linksBefore - before.length + after.length;
}
