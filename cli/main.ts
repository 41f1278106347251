import { parseArgs } from "node:util";
import { GLOBAL_OPTIONS } from "./command.ts";
import { COMMAND_GROUPS } from "./commands/list.ts";
import { reportFailure } from "./failure.ts";

// A text that begins with a dash, such as SQL after a comment or a pasted list, is no flag.
const args = process.argv.slice(2).map((arg) => (/^-[^=]*\s/.test(arg) ? ` ${arg}` : arg));

const { values, positionals } = parseArgs({
  args,
  options: { ...GLOBAL_OPTIONS, generation: { type: "string" } },
  strict: false,
});

/** DuckDB opens the generation on its own threads while the queries are being loaded. */
async function tryQuery(name: string): Promise<boolean> {
  const text = (flag: string): string | undefined => (typeof values[flag] === "string" ? values[flag] : undefined);
  const flags = {
    project: text("project"),
    stateDir: text("state-dir"),
    generation: text("generation"),
    json: values.json === true,
    quiet: values.quiet === true,
  };
  const opening = (await import("./open-graph.ts")).openGraph(flags);
  // The query reports this failure, once its arguments have been checked.
  opening.catch(() => undefined);
  return (await import("./query-command.ts")).runQueryCommand(name, args, flags, opening);
}

/** Left to end by itself, Node would first take DuckDB and the heap apart. */
const exitWhenWritten = (): void => void process.stdout.write("", () => process.exit());

async function main(): Promise<void> {
  if (values.version) return console.log((await import("../project/installation.ts")).version);
  const [name] = positionals;
  const group = COMMAND_GROUPS.find(({ names }) => names.includes(name ?? ""));
  const isAboutUsage = ["help", "h", "get-yargs-completions"].some((flag) => flag in values);
  if (name && !group && !isAboutUsage) {
    if (await tryQuery(name)) return exitWhenWritten();
  }
  const { runCommand } = await import("./parser.ts");
  await runCommand(args, group);
  if (name === "build" || (name === "pipeline" && positionals[1] === "run")) exitWhenWritten();
}

// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

main().catch((error: unknown) => reportFailure(error, values.json === true));
