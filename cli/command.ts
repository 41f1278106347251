import type { CommandModule } from "yargs";

/** The flags of every command, accepted before or after it. */
export interface GlobalFlags {
  project: string | undefined;
  stateDir: string | undefined;
  workspace: string | undefined;
  json: boolean | undefined;
  quiet: boolean | undefined;
}

export type Command = CommandModule<GlobalFlags, GlobalFlags>;

/** Infers the handler's flags from the builder. A handler fails by throwing, or by setting `process.exitCode`. */
export const defineCommand = <Flags extends GlobalFlags>(command: CommandModule<GlobalFlags, Flags>): Command =>
  command as unknown as Command;

/** Of a folder that is given twice, as by an alias and then by its user, the last counts. */
const FOLDER = {
  type: "string",
  requiresArg: true,
  coerce: (given: string | string[]) => [given].flat().at(-1),
} as const;

export const GLOBAL_OPTIONS = {
  project: { ...FOLDER, describe: "The project's folder. Default: the nearest one upward with .brain or .git" },
  "state-dir": { ...FOLDER, describe: "Where the graph is kept. Default: <project>/.brain" },
  workspace: {
    ...FOLDER,
    describe: "The file of a workspace, to ask all of its repositories. Queries then take --repository",
  },
  json: { type: "boolean", describe: "Print JSON" },
  quiet: { type: "boolean", describe: "Print no progress or notes" },
} as const;

/** For the commands that read a generation. */
export const GENERATION_OPTION = {
  generation: { type: "number", describe: "Read this generation instead of the published one" },
} as const;

export const REPOSITORY_OPTION = {
  repository: { type: "string", implies: "workspace", describe: "With --workspace: only this repository" },
} as const;
