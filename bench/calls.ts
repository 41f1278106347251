/** Scores the call graph against what a compiler binds. docs/accuracy.md has the measures and the gold's format. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { writeConfigKey } from "../project/config.ts";
import { findProject } from "../project/root.ts";
import { sql } from "../query/core/sql.ts";
import { Snapshot, checkOut, withGraph } from "./corpus.ts";
import { runInScratch } from "./scratch.ts";

const COLUMNS = ["path", "line", "name", "target_path", "target_line"];
/** The `target_path` of a call that leaves the repository. */
const OUTSIDE = "-";

/** The values of `COLUMNS`. */
type Call = readonly string[];

const CALLS = sql`
  SELECT [r.path, r.line::VARCHAR, r.name, target.path, target.line::VARCHAR]
  FROM refs r JOIN symbols target ON target.id = r.target_id
  WHERE r.kind IN ('call', 'ffi_call')`;

const siteOf = ([path, line, name]: Call): string => `${path}:${line} ${name}`;
const edgeOf = (call: Call): string => `${siteOf(call)} -> ${call[3]}:${call[4]}`;
const percent = (part: number, whole: number): string =>
  `${whole === 0 ? "none" : `${((100 * part) / whole).toFixed(1)}%`} (${part} of ${whole})`;

function readGold(file: string): Call[] {
  const [header = [], ...rows] = (readFileSync(file, "utf8").match(/[^\r\n\ufeff]+/g) ?? []).map((row) =>
    row.split("\t"),
  );
  const absent = COLUMNS.find((name) => !header.includes(name));
  if (absent) throw new Error(`${file} has no column ${absent}; see docs/accuracy.md for its format.`);
  return rows.map((cells) => COLUMNS.map((name) => cells[header.indexOf(name)]!));
}

await runInScratch(async (scratch) => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { show: { type: "boolean" } } });
  const [clones, ...folders] = positionals;
  if (!clones || folders.length === 0) throw new Error('usage: make bench-calls CLONES=DIR GOLD="FOLDER..."');
  for (const folder of folders) {
    const snapshot = Snapshot.parse(JSON.parse(readFileSync(join(folder, "meta.json"), "utf8")));
    const gold = readGold(join(folder, "calls.tsv"));
    const root = checkOut(snapshot, clones, scratch);
    await writeConfigKey(findProject({ project: root }), "parsing.semantic_backend", "off");
    const calls = await withGraph(root, ["--skip", "embed,history"], (graph) => graph.column<Call>(CALLS));

    const [boundSites, boundEdges] = [new Set(gold.map(siteOf)), new Set(gold.map(edgeOf))];
    const judged = calls.filter((call) => boundSites.has(siteOf(call)));
    const right = judged.filter((call) => boundEdges.has(edgeOf(call)));
    const wanted = new Set(gold.filter((call) => call[3] !== OUTSIDE).map(siteOf));
    const found = new Set(right.map(siteOf));
    if (values.show) {
      for (const edge of judged.map(edgeOf)) if (!boundEdges.has(edge)) console.log(`wrong: ${edge}`);
      for (const site of wanted) if (!found.has(site)) console.log(`missed: ${site}`);
    }
    console.log(
      `${snapshot.repo}: precision ${percent(right.length, judged.length)}, recall ${percent(found.size, wanted.size)}`,
    );
  }
});
