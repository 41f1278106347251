import yargs, { type Argv } from "yargs";
import { version } from "../project/installation.ts";
import { GLOBAL_OPTIONS, type Command, type GlobalFlags } from "./command.ts";
import { COMMANDS } from "./commands/list.ts";
import { usageError } from "./failure.ts";

const HELP_WIDTH = 110;

export async function allCommands(): Promise<Command[]> {
  const commands = await Promise.all([...COMMANDS.values()].map((load) => load()));
  const { QUERIES, commandOf } = await import("./query-command.ts");
  return [...commands, ...QUERIES.map((query) => commandOf(query))];
}

export function createParser(commands: readonly Command[], name?: string): Argv<GlobalFlags> {
  const parser = yargs()
    .scriptName("brain")
    .usage("A knowledge graph of a repository's code, documents and history.\n\nbrain <command> [options]")
    .locale("en")
    .parserConfiguration({ "greedy-arrays": false, "dot-notation": false })
    .options(GLOBAL_OPTIONS)
    .version(version)
    .alias("help", "h")
    .group([...Object.keys(GLOBAL_OPTIONS), "help", "version"], "Global options:") as unknown as Argv<GlobalFlags>;
  return parser
    .command([...commands])
    .completion("completion", "Print a script for shell completion")
    .demandCommand(1, "Name a command")
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .wrap(Math.min(HELP_WIDTH, process.stdout.columns || HELP_WIDTH))
    .fail((message: string | null, error: Error | undefined) => {
      if (error && error.name !== "YError") throw error;
      throw usageError((message ?? error!.message).replace(/\s*\n\s*/g, " "), name);
    });
}
