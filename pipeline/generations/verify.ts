import { checksumOf } from "../../project/checksum.ts";
import { entryAt } from "../../schema/entry.ts";
import { messageOf } from "../../schema/errors.ts";
import { segmentsFolder, storedFiles, storedPath, type Manifest } from "../../schema/generation.ts";
import { withGenerations, type Query } from "./attach.ts";

const NODE_IDS = `
  SELECT id FROM symbols UNION ALL SELECT id FROM modules
  UNION ALL SELECT id FROM documents UNION ALL SELECT id FROM sections`;

/** The columns that hold the id of a node, by table. */
const POINTERS: Readonly<Record<string, readonly string[]>> = {
  files: ["module_id"],
  modules: ["parent_id"],
  symbols: ["parent_id", "module_id"],
  imports: ["target_id"],
  refs: ["source_id", "target_id"],
  relations: ["source_id", "target_id"],
  doc_links: ["section_id", "target_id"],
};

export async function checksumProblems(stateDir: string, manifest: Manifest): Promise<string[]> {
  if (entryAt(segmentsFolder(stateDir))?.isSymbolicLink()) return [`${segmentsFolder(stateDir)} is a link`];
  const problems: string[] = [];
  for (const stored of storedFiles(manifest)) {
    const path = storedPath(stateDir, stored);
    const found = await checksumOf(path).catch(() => undefined);
    if (found !== stored.sha256)
      problems.push(`The segment ${path} ${found ? "fails its checksum" : "cannot be read"}`);
  }
  return problems;
}

async function idProblems(query: Query): Promise<string[]> {
  await query(`USE graph; CREATE TEMPORARY TABLE nodes AS ${NODE_IDS}`);
  const dangling = Object.entries(POINTERS).flatMap(([table, columns]) =>
    columns.map(
      (column) => `
        SELECT 'dangling ids in ${table}.${column}' AS what, ${column} AS id FROM ${table} pointing
        WHERE ${column} IS NOT NULL AND NOT EXISTS (FROM nodes WHERE nodes.id = pointing.${column})`,
    ),
  );
  const repeated = `SELECT 'ids that are not unique' AS what, id FROM nodes GROUP BY id HAVING count(*) > 1`;
  const found = await query<{ problem: string }>(`
    SELECT format('{} {}, such as {}', count(*), what, min(id)) AS problem
    FROM (${[...dangling, repeated].join(" UNION ALL ")})
    GROUP BY what ORDER BY what`);
  return found.map(({ problem }) => problem);
}

/** What is wrong with the generation; nothing, if it is sound. */
export async function verifyGeneration(stateDir: string, manifest: Manifest): Promise<string[]> {
  const problems = await checksumProblems(stateDir, manifest);
  for (const { name, graph } of manifest.repositories ?? [])
    if (graph) problems.push(...(await verifyGeneration(stateDir, graph)).map((problem) => `${name}: ${problem}`));
  if (problems.length > 0 || manifest.repositories) return problems;
  return withGenerations(stateDir, { graph: manifest }, idProblems).catch((error: unknown) => [
    `Its database cannot be read (${messageOf(error)})`,
  ]);
}
