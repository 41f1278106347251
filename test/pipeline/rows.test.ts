import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { queryRows } from "../../pipeline/stage-sql.ts";
import { openInMemory } from "../../schema/database.ts";
import { blob, defineTable, flag, integer, list, nullable, real, text } from "../../schema/table.ts";
import { contents } from "../../schema/tables/code.ts";
import { RowWriter, selectRowFiles } from "../../storage/row-files.ts";
import { copyToSegment } from "../../storage/table-sql.ts";
import { newFolder } from "../support/project.ts";

const folder = newFolder();
const instance = await openInMemory(folder);
const connection = await instance.connect();
afterAll(() => connection.closeSync());
let written = 0;

async function throughSegment(table, rows) {
  const prefix = join(folder, String(written++));
  const writer = new RowWriter(prefix);
  writer.addAll(table, rows);
  await connection.run(
    copyToSegment(table, [{ sql: selectRowFiles(table, writer.finish()), rows: rows.length }], `${prefix}.parquet`),
  );
  return `'${prefix}.parquet'`;
}

test("any value comes back as it was written", async () => {
  const table = defineTable({
    name: "sample",
    doc: "",
    owner: "position",
    sort: ["position"],
    columns: {
      words: nullable(text("")),
      position: integer(""),
      share: real(""),
      yes: flag(""),
      bytes: blob(""),
      names: list(text("")),
      numbers: list(integer("")),
    },
  });
  const words = fc.string({ unit: fc.constantFrom(...`"',\\\n\r\t\0 #a[]图😀`, "NULL"), maxLength: 6 });
  const row = fc.record({
    words: fc.option(words),
    share: fc.double({ noNaN: true, min: 1e-300, max: 1e300 }),
    yes: fc.boolean(),
    bytes: fc.uint8Array(),
    names: fc.array(words),
    numbers: fc.array(fc.integer()),
  });
  const comesBack = async (some) => {
    const rows = some.map((values, position) => ({ ...values, position }));
    const found = await queryRows(connection, `FROM ${await throughSegment(table, rows)}`);
    expect(found.map((values) => ({ ...values, bytes: new Uint8Array(values.bytes) }))).toEqual(rows);
  };
  await fc.assert(fc.asyncProperty(fc.array(row, { minLength: 1, size: "medium" }), comesBack), {
    seed: 1,
    numRuns: 20,
  });
});

test("large rows are stored whole, in small groups", async () => {
  const rows = Array.from({ length: 300 }, (_, n) => ({
    hash: "",
    path: `${1000 + n}`,
    text: `"图"\n`.repeat(n === 7 ? 1e6 : n),
  }));
  const file = await throughSegment(contents, rows.toReversed());
  expect(await queryRows(connection, `FROM ${file}`)).toEqual(rows);
  expect(await queryRows(connection, `SELECT num_row_groups FROM parquet_file_metadata(${file})`)).toEqual([
    { num_row_groups: 5 },
  ]);
});
