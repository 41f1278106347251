import { join } from "node:path";
import { format } from "prettier";
import { allCommands, createParser } from "../../cli/parser.ts";
import { CORE_TOOLS } from "../../mcp/tools.ts";
import { packageRoot } from "../../project/installation.ts";
import { markdownTable } from "../../project/markdown-table.ts";
import { isQuery, type Tool } from "../../query/core/define.ts";
import { schemaOf } from "../../query/core/input.ts";
import { TOOLS } from "../../query/list.ts";
import { describeSchema } from "../../query/sql/describe-schema.ts";

export const referenceFolder = join(packageRoot, "docs", "reference");

const HELP_WIDTH = 110;

const code = (text: unknown): string => `\`${text}\``;

async function helpOf(words: string[]): Promise<string> {
  let help = "";
  const parser = createParser(await allCommands()).wrap(HELP_WIDTH);
  await parser.parseAsync([...words, "--help"], {}, (_error, _flags, output) => void (help = output));
  return help;
}

/** The help of a command, then that of each command which the help lists. */
async function commandSections(words: string[]): Promise<string[]> {
  const help = await helpOf(words);
  const name = ["brain", ...words].join(" ");
  const shown = words.length === 0 ? help : help.replace(/\nGlobal options:\n(?: .*(?:\n|$))+/, "");
  const sections = [`## ${name}`, `\`\`\`text\n${shown.trim()}\n\`\`\``];
  for (const [, word] of help.matchAll(new RegExp(`^  ${name} ([a-z][\\w-]*)`, "gm"))) {
    if (word !== "completion") sections.push(...(await commandSections([...words, word!])));
  }
  return sections;
}

function toolSections(tool: Tool): string[] {
  const { properties, required = [] } = schemaOf(tool, "tool");
  const inputs = Object.entries(properties).map(([name, input]) => [
    code(name),
    input.enum?.map(code).join(", ") ?? (input.items ? `list of ${input.items.type}s` : input.type),
    required.includes(name) ? "required" : input.default === undefined ? "" : code(input.default),
    input.description ?? "",
  ]);
  const facts = [
    tool.command && `Command: ${code(`brain ${tool.command}`)}.`,
    CORE_TOOLS.includes(tool.tool) && "In `--tools core`.",
    !isQuery(tool) && "Offered by `brain serve` only.",
  ];
  return [
    `## ${code(tool.tool)}`,
    [tool.description, ...facts.filter(Boolean)].join(" "),
    inputs.length > 0 ? markdownTable([["Input", "Type", "Default", "Meaning"], ...inputs]) : "",
  ];
}

const tableSections = (): string[] =>
  describeSchema().flatMap(({ name, kind, description, columns }) => [
    `## ${code(name)}${kind === "view" ? " (view)" : ""}`,
    description,
    markdownTable([
      ["Column", "Type", "Meaning"],
      ...columns.map((column) => [code(column.name), column.type, column.description]),
    ]),
  ]);

const page = (title: string, sections: string[]): Promise<string> =>
  format([`# ${title}`, "Generated from the definitions by `make reference`.", ...sections].join("\n\n"), {
    parser: "markdown",
  });

export const referencePages = async (): Promise<Record<string, string>> => ({
  "commands.md": await page("Commands", await commandSections([])),
  "tools.md": await page("MCP tools", TOOLS.flatMap(toolSections)),
  "tables.md": await page("Tables", tableSections()),
});
