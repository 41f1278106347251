import { Parser } from "yargs/helpers";
import type { Command } from "./command.ts";
import { COMMANDS } from "./commands/list.ts";
import { reportFailure, usageError } from "./failure.ts";
import type { ReaderFlags } from "./open-graph.ts";
import { allCommands, createParser } from "./parser.ts";
import { shielded } from "./words.ts";

const args = process.argv.slice(2);

/** A first look at the global flags and the command's name, so that no other command need be loaded. */
const early = Parser(shielded(args, false), {
  string: ["project", "state-dir", "workspace", "generation"],
  boolean: ["json", "quiet", "help", "h", "version", "get-yargs-completions"],
  configuration: { "duplicate-arguments-array": false },
});
const [name = "", subcommand] = early._.map(String);

/** The commands besides the queries that read a generation once. */
const READERS = ["sql", "info"];

/** DuckDB opens the generation on its own threads while the queries are being loaded. */
async function queryCommand(): Promise<Command | undefined> {
  const opening = (await import("./open-graph.ts")).openGraph(early as unknown as ReaderFlags);
  // The query reports this failure, once its arguments have been checked.
  opening.catch(() => undefined);
  const { QUERIES, commandOf } = await import("./query-command.ts");
  const query = QUERIES.find(({ command }) => command === name);
  const adapt = query && early.workspace ? (await import("../query/workspace/adapt.ts")).inWorkspace : undefined;
  return query && commandOf(adapt?.(query) ?? query, opening);
}

const FOR_ONE_PROJECT = [
  "pipeline",
  "build",
  "watch",
  "export",
  "parser-audit",
  "pull-wiki",
  "generations diff",
  "generations rollback",
];

async function main(): Promise<void> {
  const misplaced =
    early.workspace && FOR_ONE_PROJECT.find((words) => words === name || words === `${name} ${subcommand}`);
  if (misplaced) throw usageError(`\`brain ${misplaced}\` is for one project, and takes no --workspace`, "workspace");
  const named = await COMMANDS.get(name)?.();
  const isAboutUsage = ["help", "h", "version", "get-yargs-completions"].some((flag) => early[flag]);
  if (early.workspace && name && !isAboutUsage && (!named || READERS.includes(name)))
    await (await import("./follow-store.ts")).followOnce(early as unknown as ReaderFlags);
  const query = name && !named && !isAboutUsage ? await queryCommand() : undefined;
  const command = query ?? named;
  // Help, completion and "did you mean" need all the commands.
  const commands = command ? [command] : await allCommands();
  await createParser(commands, command && name).parseAsync(shielded(args, query !== undefined));
  // Left to end by itself, Node would first take DuckDB and the heap apart.
  if (query || name === "build" || (name === "pipeline" && subcommand === "run")) {
    process.stdout.write("", () => process.exit());
  }
}

// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

main().catch((error: unknown) => reportFailure(error, shielded(args, false).includes("--json")));
