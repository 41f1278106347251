import { readFileSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { sendOutput, writeOutput } from "../../project/output-file.ts";
import { findProject } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { commonFields, type Common } from "../../query/core/define.ts";
import { isEarlierResult } from "../../query/sql/earlier-result.ts";
import { FORMATS, selectInto, type Format } from "../../query/sql/formats.ts";
import { selectRows, type UserQuery } from "../../query/sql/select.ts";
import { blindSpotsOfViews, readsAllClear } from "../../query/unseen/blind-spots.ts";
import { messageOf } from "../../schema/errors.ts";
import { defineCommand, GENERATION_OPTION, REPOSITORY_OPTION, type GlobalFlags } from "../command.ts";
import { usageError } from "../failure.ts";
import { readingHost } from "../host.ts";
import { generationOf, openGraph, type ReaderFlags } from "../open-graph.ts";
import { formatJson, formatTable, note, printBlocks, printResult } from "../output.ts";

async function printSchema(flags: GlobalFlags): Promise<void> {
  const tables = (await import("../../query/sql/describe-schema.ts")).describeSchema(flags.workspace !== undefined);
  const blocks = tables.map(({ name, kind, description, columns }) => ({
    title: `${name} (${kind}): ${description}`,
    rows: columns.map(({ name: column, ...rest }) => ({ column, ...rest })),
  }));
  await printResult(flags, { tables }, blocks);
}

async function readQuery(query: string | undefined, file: string | undefined): Promise<string> {
  if (query && file) throw usageError("Give a query or --file, not both", "sql");
  if (query) return query;
  const { decodeText } = await import("../../project/decode.ts");
  let text = "";
  try {
    if (file) text = decodeText(readFileSync(file));
    else if (!process.stdin.isTTY) text = decodeText(Buffer.concat(await process.stdin.toArray()));
  } catch (error) {
    throw usageError(`The query cannot be read (${messageOf(error)})`, "sql");
  }
  if (text.trim() === "") throw usageError("Give a query as an argument, with --file, or on stdin", "sql");
  return text;
}

type Unseen = Pick<Common, "blind_spots">;

async function blindSpotsOfSql(flags: ReaderFlags, query: string): Promise<Unseen> {
  if (!readsAllClear(query)) return {};
  const graph = await openGraph(flags);
  return blindSpotsOfViews(graph, readingHost, query).finally(() => graph.close());
}

async function formatRows(selection: UserQuery, format: "table" | "json", unseen: Unseen): Promise<string> {
  const { columns, rows } = await selectRows(selection);
  if (format === "table") return `${await formatTable(rows, columns)}\n`;
  return `${formatJson({ columns, rows, ...unseen, ...commonFields(selection.manifest) })}\n`;
}

const isText = (format: Format): format is "table" | "json" => format === "table" || format === "json";

const PROMPT_LIMITS = { mostRows: 1000, mostBytes: 2 ** 24 };

function selectionOf(flags: ReaderFlags & { repository?: string | undefined }, query: string): UserQuery {
  const project = findProject(flags);
  const manifest = trustedManifest(project, generationOf(flags));
  return { stateDir: project.stateDir, manifest, query, repository: flags.repository };
}

/** Each statement reads the generation that is published by then. */
async function converse(flags: Parameters<typeof selectionOf>[0]): Promise<void> {
  const { repositories } = selectionOf(flags, "").manifest;
  const { describeSchema } = await import("../../query/sql/describe-schema.ts");
  await (
    await import("../sql-prompt.ts")
  ).prompt(describeSchema(repositories !== undefined), async (query) => {
    const { columns, rows, truncated } = await selectRows(selectionOf(flags, query), PROMPT_LIMITS);
    await printBlocks([await formatTable(rows, columns)]);
    if (truncated) note(flags, `These are the first ${rows.length} rows; give the statement as an argument for all.`);
    for (const spot of (await blindSpotsOfSql(flags, query)).blind_spots ?? []) note(flags, `Blind spot: ${spot}`);
  });
}

export const command = defineCommand({
  command: "sql [query]",
  describe: "Run one read-only SELECT on the graph",
  builder: (parser) =>
    parser
      .positional("query", {
        type: "string",
        describe: "The statement. Default: read from stdin, or prompt on a terminal",
      })
      .options({
        file: { type: "string", describe: "Read the statement from this file" },
        format: { choices: FORMATS, describe: "Default: by the extension of --output, else table" },
        output: { type: "string", describe: "Write the result to this file" },
        schema: { type: "boolean", describe: "List the tables and columns, with their meanings" },
        ...GENERATION_OPTION,
        ...REPOSITORY_OPTION,
      }),
  handler: async (flags) => {
    if (flags.schema) return printSchema(flags);
    const { output } = flags;
    const named = FORMATS.find((format) => `.${format}` === extname(output ?? "").toLowerCase());
    const format = flags.format ?? named ?? (flags.json ? "json" : "table");
    if (!output && process.stdout.isTTY && (format === "parquet" || format === "arrow")) {
      throw usageError(`The ${format} format is binary, so it needs --output`, "sql");
    }
    if (!flags.query && !flags.file && !output && format === "table" && process.stdin.isTTY) return converse(flags);
    const query = await readQuery(flags.query, flags.file);
    const project = findProject(flags);
    const selection = selectionOf(flags, query);
    const unseen = await blindSpotsOfSql(flags, query);
    const write = async (file: string): Promise<void> =>
      isText(format)
        ? writeFileSync(file, await formatRows(selection, format, unseen))
        : selectInto(file, selection, format);
    if (output) {
      await writeOutput(project, output, { write, isEarlier: (old, draft) => isEarlierResult(old, draft, format) });
    } else if (isText(format)) process.stdout.write(await formatRows(selection, format, unseen));
    else await sendOutput(write, () => process.stdout);
    if (format !== "json") for (const spot of unseen.blind_spots ?? []) note(flags, `Blind spot: ${spot}`);
  },
});
