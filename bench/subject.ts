/** What to edit and to ask about in a repository, chosen from its own graph. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProject } from "../project/root.ts";
import { Graph } from "../query/core/graph.ts";
import { sql } from "../query/core/sql.ts";
import { bareParse } from "../languages/extract.ts";

const SAMPLE_SIZE = 100;

export interface Place {
  readonly name: string;
  readonly path: string;
  readonly line: number;
}

export interface Subject {
  readonly lines: number;
  /** The CPU time of tree-sitter's parse of all the code, with nothing read from the trees. */
  readonly floorSeconds: number;
  /** A function in a file of median size, whose name is unique. */
  readonly typical: Place;
  /** The function that the most files use. */
  readonly popular: Place;
  /** Other functions from all over the project, so that no question is asked twice. */
  readonly sample: readonly Place[];
}

async function parseBare(graph: Graph): Promise<number> {
  const code = await graph.rows<{ path: string; language: string }>(
    sql`SELECT path, language FROM files WHERE kind = 'code' AND status IN ('clean', 'recovered')`,
  );
  let microseconds = 0;
  for (const { path, language } of code) {
    const text = readFileSync(join(graph.root, path), "utf8");
    const before = process.cpuUsage();
    await bareParse(path, text, language);
    const { user, system } = process.cpuUsage(before);
    microseconds += user + system;
  }
  return microseconds / 1e6;
}

export async function studySubject(root: string): Promise<Subject> {
  const graph = await Graph.open(findProject({ project: root }));
  const functions = sql`
    SELECT s.name, s.path, s.line, s.end_line, f.bytes, (SELECT count(DISTINCT path) FROM refs WHERE target_id = s.id) AS users
    FROM symbols s JOIN files f USING (path)
    WHERE s.kind IN ('function', 'method') AND NOT s.is_test AND s.end_line > s.line
      AND s.name IN (SELECT name FROM symbols GROUP BY name HAVING count(*) = 1)`;
  const typical = await graph.row<Place>(sql`
    SELECT name, path, end_line AS line FROM (${functions})
    QUALIFY row_number() OVER (ORDER BY bytes, path, line) = (count(*) OVER () + 1) // 2`);
  const popular = await graph.row<Place>(
    sql`SELECT name, path, line FROM (${functions}) ORDER BY users DESC, name LIMIT 1`,
  );
  if (!typical || !popular) throw new Error(`${root} has no function to edit and to ask about.`);
  const sample = await graph.rows<Place>(
    sql`SELECT name, path, line FROM (${functions}) WHERE name <> ${popular.name} ORDER BY md5(name) LIMIT ${SAMPLE_SIZE}`,
  );
  const size = await graph.row<Pick<Subject, "lines">>(
    sql`SELECT sum(lines)::BIGINT AS lines FROM files WHERE kind = 'code'`,
  );
  const floorSeconds = await parseBare(graph);
  graph.close();
  return { ...size!, floorSeconds, typical, popular, sample };
}

function editLine(root: string, { path, line }: Place, edit: (text: string) => string): void {
  const lines = readFileSync(join(root, path), "utf8").split("\n");
  writeFileSync(join(root, path), lines.with(line - 1, edit(lines[line - 1]!)).join("\n"));
}

/** A line added within a function moves all that follows, in any language. */
export const editBody = (root: string, { typical }: Subject): void => editLine(root, typical, (text) => `\n${text}`);

/** Renames the function, or gives it its name back. All its users are linked again. */
export function editOutline(root: string, { popular }: Subject): void {
  const [name, renamed] = [popular.name, `${popular.name}Renamed`];
  editLine(root, popular, (text) =>
    text.includes(renamed) ? text.replace(renamed, name) : text.replace(name, renamed),
  );
}
