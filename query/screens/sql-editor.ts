import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { packageRoot } from "../../project/installation.ts";
import { defineQuery } from "../core/define.ts";
import { describeSchema } from "../sql/describe-schema.ts";
import { runLimited } from "../sql/limits.ts";
import { MOST_BYTES, MOST_ROWS, runSql, sourceOf } from "../sql/run-sql.ts";

export const sqlHelp = defineQuery({
  tool: "sql_help",
  description: "Gives the tables with their columns, and the recipes of docs/sql.md.",
  input: z.object({}),
  run: async (graph) => {
    const page = readFileSync(join(packageRoot, "docs", "sql.md"), "utf8");
    const recipes = [...page.matchAll(/^### (.+)\s+```sql([^`]+)```/gm)];
    return {
      tables: describeSchema(graph.peers !== undefined),
      recipes: recipes.map(([, title, query]) => ({ title: title!, query: query!.trim() })),
    };
  },
});

const cell = (value: unknown): string =>
  value === null ? "" : typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value);

export const sqlAsCsv = defineQuery({
  tool: "sql_as_csv",
  description: "Runs a query within the limits of run_sql, and gives its rows as CSV that is safe in a spreadsheet.",
  input: runSql.input.pick({ query: true }),
  run: async (graph, { query }) => {
    const limits = { mostRows: MOST_ROWS, mostBytes: MOST_BYTES };
    const { columns, rows, truncated } = await runLimited({ ...sourceOf(graph), query, isForCsv: true, ...limits });
    const lines = [columns, ...rows.map((row) => columns.map((name) => row[name]))];
    return { csv: lines.map((line) => `${line.map(cell).join(",")}\r\n`).join(""), truncated };
  },
});
