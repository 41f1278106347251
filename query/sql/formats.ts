import { writeFileSync } from "node:fs";
import { sqlString } from "../../schema/sql-text.ts";
import { selectForCsv } from "./csv.ts";
import { connectFor, queryFailed, requireSelect, startSelect, type UserQuery } from "./select.ts";

export const FORMATS = ["table", "json", "csv", "parquet", "arrow"] as const;
export type Format = (typeof FORMATS)[number];

/** The query may read `file` too, so that must be a new one. */
export async function selectInto(
  file: string,
  selection: UserQuery,
  format: Exclude<Format, "table" | "json">,
): Promise<void> {
  const { query } = selection;
  const connection = await connectFor(selection, { allowedPaths: [file] });
  try {
    if (format === "arrow") {
      return writeFileSync(file, await (await import("./arrow.ts")).toArrow(await startSelect(connection, query)));
    }
    await requireSelect(connection, query);
    const source = `FROM query(${sqlString(query)})`;
    const rows = format === "csv" ? await selectForCsv(connection, source) : source;
    await connection.run(`COPY (${rows}) TO ${sqlString(file)} (FORMAT ${format})`);
  } catch (error) {
    throw queryFailed(error);
  }
}
