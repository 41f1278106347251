import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { selectInto } from "../../query/sql/formats.ts";
import { runLimited } from "../../query/sql/limits.ts";
import { selectRows } from "../../query/sql/select.ts";
import { readManifest, storedPath } from "../../schema/generation.ts";
import { openProject } from "../support/ask.ts";
import { brain, indexTree, newFolder, runBrain, writeTree } from "../support/project.ts";

let root: string;
beforeAll(() => void (root = indexTree({ "a.py": "def one():\n    pass\n", "private.csv": "a\n1\n" })));

function on(query: string) {
  const stateDir = join(root, ".brain");
  return { stateDir, manifest: readManifest(stateDir), query };
}

async function bytesOf(query: string, format: "csv" | "parquet" | "arrow") {
  const file = join(newFolder(), "result");
  await selectInto(file, on(query), format);
  return readFileSync(file);
}

test("numbers are numbers, unless that would lose digits", async () => {
  const { rows } = await selectRows(
    on("SELECT count(*) n, sum(line) s, 1.5 d, [2::BIGINT] l, 9007199254740993 big FROM symbols"),
  );
  expect(rows).toEqual([{ n: 1, s: 1, d: 1.5, l: [2], big: "9007199254740993" }]);
});

test("nothing is written, and no other file is read", async () => {
  const segments = join(root, ".brain", "segments");
  const before = readdirSync(segments);
  for (const query of [
    "CREATE TABLE t AS SELECT 1",
    "CREATE TEMP TABLE t AS SELECT 1",
    `COPY (SELECT 1) TO '${join(segments, before[0]!)}'`,
    `SELECT 1; COPY (SELECT 1) TO '${segments}/new.csv'`,
    `EXPLAIN ANALYZE COPY (SELECT 1) TO '${segments}/new.csv'`,
    `FROM enable_logging(storage = 'file', storage_path = '${segments}/log')`,
    "SET enable_external_access = true",
    `FROM read_csv('${root}/private.csv')`,
    `FROM read_text('${segments}/../../private.csv')`,
    `FROM glob('${root}/*')`,
  ]) {
    await expect(selectRows(on(query)), query).rejects.toMatchObject({ code: "QUERY_FAILED" });
  }
  await expect(bytesOf(`SELECT 1) TO '${segments}/new.csv' --`, "csv")).rejects.toMatchObject({ code: "QUERY_FAILED" });
  expect(readdirSync(segments)).toEqual(before);
  expect(runBrain(root, ["sql", "SELECT 1", "--output", join(segments, before[0]!)]).status).toBe(2);
});

test("csv, arrow and parquet keep the values", async () => {
  const query = `SELECT name, count(*) AS n, 'a,"b"' AS t, [1, NULL] AS l FROM symbols GROUP BY ALL; -- done`;
  expect(String(await bytesOf(query, "csv"))).toBe('name,n,t,l\none,1,"a,""b""","[1, NULL]"\n');
  const row = tableFromIPC(await bytesOf(query, "arrow")).get(0)!;
  expect([row.name, row.n, [...row.l]]).toEqual(["one", 1n, [1, null]]);
  expect((await bytesOf(query, "parquet")).toString("latin1")).toMatch(/^PAR1.*one.*PAR1$/s);
});

test("a query reads the segments of its own generation, and no others", async () => {
  const root = indexTree({ "a.py": 'def pub():\n    return "SECRET"\n' });
  const stateDir = join(root, ".brain");
  const old = storedPath(stateDir, readManifest(stateDir).tables.contents.base);
  brain(root, "build", "--profile", "mini", "--skip", "embed,history");
  const ask = (query: string, generation?: number) =>
    selectRows({ stateDir, manifest: readManifest(stateDir, generation), query });
  expect(JSON.stringify(await ask(`FROM '${old}'`, 1))).toContain("SECRET");
  for (const query of [
    `FROM '${old}'`,
    `FROM read_blob('${old}')`,
    `FROM parquet_metadata('${old}')`,
    `FROM read_parquet('${stateDir}/segments/*.parquet', union_by_name = true)`,
    `FROM read_blob('${old.replace(stateDir + "/", "")}')`,
    `FROM glob('${stateDir}/segments/*')`,
    `FROM read_blob('${stateDir}/generations/1/graph.duckdb')`,
  ]) {
    await expect(ask(query), query).rejects.toThrow("Permission Error");
  }
});

test("in csv, text is no formula and holds no escape, while numbers stay numbers", async () => {
  const query = `SELECT '=1+1' AS "=a", ' @x' b, '-2+3' c, chr(9) || 'x' d, '+x'::ENUM('+x') e, [chr(27) || '[2J'] f,
    -1 g, -1.5 h, '-7' i, '-inf'::DOUBLE j, NULL::VARCHAR k, 'a=b' l, '=x'::BLOB m, 1 AS g`;
  expect(String(await bytesOf(query, "csv"))).toBe(
    "'=a,b,c,d,e,f,g,h,i,j,k,l,m,g_1\n'=1+1,' @x,'-2+3,'\tx,'+x,['\uFFFD[2J'],-1,-1.5,-7,-inf,,a=b,'=x,1\n",
  );
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...'=+-@ \t\rx\x1b\x9b"') }), { seed: 1, numRuns: 300 });
  const csv = String(await bytesOf(`SELECT unnest([${texts.map((text) => `'${text}'`)}]) AS t`, "csv"));
  expect(csv.split("\n")).toHaveLength(302);
  expect(csv).not.toMatch(/^"?[ \t]*[-=+@]|[^\P{Cc}\n\t]/mu);
});

test.each(["table", "json"])("the %s format holds no escape, in a value or a heading", (format) => {
  const text = "a\x1b[2J\x9b2J";
  const { stdout } = runBrain(root, ["sql", `SELECT '${text}' AS "${text}"`, "--format", format]);
  expect(stdout).toMatch(/^[\P{Cc}\n]*2J[\P{Cc}\n]*$/u);
  if (format === "json") expect(JSON.parse(stdout).rows).toEqual([{ [text]: text }]);
});

test("the command reads a file as saved, or stdin, and a failure keeps the earlier output", () => {
  const folder = writeTree(
    { "q.sql": Buffer.from("\uFEFF-- names\r\nSELECT name FROM symbols;\r\n", "utf16le") },
    newFolder(),
  );
  const output = join(folder, "out.csv");
  expect(runBrain(root, ["sql", "--file", join(folder, "q.sql"), "--output", output]).status).toBe(0);
  expect(runBrain(root, ["sql", "--output", output], { input: "SELECT nme FROM symbols" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"nme" not found'),
  });
  expect(readFileSync(output, "utf8")).toBe("name\none\n");
  expect(brain(root, "sql", "-- a comment\nSELECT 1 AS n")).toMatchObject({ columns: ["n"], rows: [{ n: 1 }] });
});

test("run_sql stops at its limits of rows, time and memory", async () => {
  const { ask } = await openProject(root);
  expect(await ask("run_sql", { query: "FROM range(1e15::BIGINT)", limit: 2 })).toMatchObject({
    rows: [{ range: 0 }, { range: 1 }],
    truncated: true,
  });
  const limits = { mostRows: 1, mostBytes: 100 };
  await expect(runLimited({ ...on("SELECT sum(range) FROM range(1e15::BIGINT)"), ...limits }, 1)).rejects.toThrow(
    /1 seconds/,
  );
  await expect(
    runLimited({ ...on("SELECT repeat('x', 2e9::BIGINT + range) FROM range(2)"), ...limits }, 60),
  ).rejects.toThrow(/memory/i);
});
