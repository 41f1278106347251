/** The commands that run chosen test files. */
import { loadTestCommand } from "../../project/config.ts";
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "../core/graph.ts";
import { pathsIn } from "../core/items.ts";
import { fileOf, filesByPath } from "../core/symbols.ts";
import { counted } from "../core/text.ts";
import type { Placed } from "../core/workspace.ts";
import { placedIn } from "../core/workspace.ts";
import { c } from "./runners/c/index.ts";
import { cargo } from "./runners/cargo.ts";
import { configuredCommand } from "./runners/configured.ts";
import { dotnet } from "./runners/dotnet.ts";
import { go } from "./runners/go.ts";
import { java } from "./runners/java/index.ts";
import { php } from "./runners/php.ts";
import { python } from "./runners/python/index.ts";
import type { Run } from "./runners/runner.ts";
import { script } from "./runners/script/index.ts";
import { surroundingsOf } from "./runners/surroundings.ts";
import { swift } from "./runners/swift.ts";
import type { Suite } from "./suite.ts";

const RUNNERS = [python, script, go, cargo, java, c, php, swift, dotnet];

const MOST_NAMED_FILES = 3;

/** It is to be run in the root of its repository. */
export interface RunCommand extends Placed {
  runner: string;
  command: string;
  /** For `tests.command`: the file that sets it, which may have come with the repository. */
  source?: string;
}

export interface RunCommands {
  /** Each stands alone, so that one failure hides no other. */
  commands: RunCommand[];
  /** Set if the commands leave out some of the files. */
  commands_note?: string;
}

function noteOn(paths: readonly string[]): string {
  const others =
    paths.length > MOST_NAMED_FILES ? ` and ${counted(paths.length - MOST_NAMED_FILES, "other file")}` : "";
  const named = `${paths.slice(0, MOST_NAMED_FILES).join(", ")}${others}`;
  return `The test runner is not known for ${named}, so no command is given; set tests.command in .brain/config.yaml.`;
}

/** `changed` are the files for whose sake the tests were chosen. */
export async function runCommands(
  graph: Graph,
  suite: Suite,
  chosen: readonly { path: string }[],
  changed: readonly string[] = [],
): Promise<RunCommands> {
  const files = pathsIn(chosen).flatMap((path) => suite.files.get(path) ?? []);
  const configured = await loadTestCommand(graph);
  if (configured) {
    const command = files.length > 0 && configuredCommand(configured.command, pathsIn(files));
    return {
      commands: command ? [placedIn(graph, { runner: "tests.command", command, source: configured.source })] : [],
    };
  }
  const code = (await graph.lookup(filesByPath, changed)).filter(({ is_test }) => !is_test);
  const around = await surroundingsOf(graph, suite, pathsIn([...files, ...code]));
  const [testsOf, codeOf] = [groupBy(files, ({ family }) => family), groupBy(code, ({ family }) => family)];
  const runs: Run[] = [];
  for (const runner of RUNNERS) {
    const [tests, ownCode] = [testsOf.get(runner.family), codeOf.get(runner.family)];
    const own = tests ? await runner.runs(tests, around) : [];
    runs.push(...own, ...((ownCode && (await runner.runsForCode?.(pathsIn(ownCode), own, around))) ?? []));
  }
  const covered = new Set(runs.flatMap((run) => run.files));
  const left = pathsIn(files.filter((file) => !covered.has(file)));
  const commands = [
    ...new Map(runs.map(({ runner, command }) => [command, placedIn(graph, { runner, command })])).values(),
  ];
  return {
    commands,
    ...(left.length > 0 && { commands_note: noteOn(left.map((path) => fileOf(placedIn(graph, { path })))) }),
  };
}

/** Those of several repositories as one. */
export function joinCommands(all: readonly RunCommands[]): RunCommands {
  const notes = all.flatMap(({ commands_note }) => commands_note ?? []);
  return {
    commands: all.flatMap(({ commands }) => commands),
    ...(notes.length > 0 && { commands_note: notes.join(" ") }),
  };
}

/** As lines for a shell, which is to take the names of a repository and a source as comments. */
export const commandLines = (commands: readonly RunCommand[]): string =>
  commands
    .flatMap(({ command, source, repository }, index) => [
      repository !== commands[index - 1]?.repository && `# in ${repository}`,
      source && `# tests.command in ${source.replace(/\s+/g, " ")}`,
      command,
    ])
    .filter(Boolean)
    .join("\n");
