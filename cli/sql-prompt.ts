/** `brain sql` on a terminal: statements one after another, with history and completion. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { userFolder } from "../project/installation.ts";
import { putFile } from "../project/replace-file.ts";
import { PRIVATE_FILE } from "../project/state-folder.ts";
import type { describeSchema } from "../query/sql/describe-schema.ts";
import { textAt } from "../schema/entry.ts";
import { messageOf } from "../schema/errors.ts";
import { note, printBlocks } from "./output.ts";

const MOST_REMEMBERED = 500;
const [PROMPT, GOING_ON] = ["brain> ", "   ... "];
const HELP =
  "End a statement with `;`. Tab completes names. `.tables` and `.schema TABLE` describe the graph, and Ctrl-D leaves.";

type Tables = ReturnType<typeof describeSchema>;

const historyFile = (): string => join(userFolder("state"), "sql-history");

function save(history: readonly string[]): void {
  try {
    mkdirSync(dirname(historyFile()), { recursive: true });
    putFile(historyFile(), history.join("\n"), PRIVATE_FILE);
  } catch {
    // Without a home folder to write to, the history lasts as long as the prompt.
  }
}

const STRINGS_AND_COMMENTS = /'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\//g;

/** Whether the text ends with a semicolon that is in no string or comment. */
const isWhole = (text: string): boolean => /^[^'"]*;\s*$/.test(text.replace(STRINGS_AND_COMMENTS, " "));

async function describe(words: string, tables: Tables): Promise<void> {
  const [command, name] = words.replace(/;$/, "").split(/\s+/);
  const table = command === ".schema" && tables.find((each) => each.name === name);
  if (table) return printBlocks([{ title: `${table.name}: ${table.description}`, rows: table.columns }]);
  if (command !== ".tables" && command !== ".schema") return printBlocks([HELP]);
  await printBlocks([{ rows: tables.map(({ name, description }) => ({ name, description })) }]);
}

/** A statement that fails is reported, and the prompt goes on. */
export async function prompt(tables: Tables, run: (query: string) => Promise<void>): Promise<void> {
  const names = [
    ...new Set(tables.flatMap(({ name, columns }) => [name, ...columns.map((column) => column.name)])),
  ].sort();
  const history = textAt(historyFile())?.split("\n").filter(Boolean) ?? [];
  const reader = createInterface({
    ...{ input: process.stdin, output: process.stdout, prompt: PROMPT },
    ...{ history, historySize: MOST_REMEMBERED, removeHistoryDuplicates: true },
    completer: (line: string): [string[], string] => {
      const start = /\w*$/.exec(line)![0];
      return [start ? names.filter((name) => name.startsWith(start)) : [], start];
    },
  });
  let [lines, isRunning, isClosed] = [[] as string[], false, false];
  const ask = (): void => {
    if (isClosed) return;
    reader.setPrompt(lines.length > 0 ? GOING_ON : PROMPT);
    reader.prompt();
  };
  reader.on("history", save).on("close", () => (isClosed = true));
  reader.on("SIGINT", () => {
    if (isRunning) {
      reader.close();
      return void process.kill(process.pid, "SIGINT");
    }
    lines = [];
    reader.write(null, { ctrl: true, name: "e" });
    reader.write(null, { ctrl: true, name: "u" });
    ask();
  });

  note({ quiet: false }, HELP);
  ask();
  for await (const line of reader) {
    const opening = lines.length === 0 ? line.trim() : undefined;
    if (/^(\.?(quit|exit)|\\q);?$/i.test(opening ?? "")) break;
    if (opening?.startsWith(".")) await describe(opening, tables);
    else if (opening !== "") lines.push(line);
    if (isWhole(lines.join("\n"))) {
      isRunning = true;
      await run(lines.join("\n")).catch((error: unknown) => note({ quiet: false }, messageOf(error)));
      [lines, isRunning] = [[], false];
    }
    ask();
  }
  reader.close();
}
