import { runPipeline } from "../../pipeline/run.ts";
import { loadConfig, withPatterns, writeConfigKey, type Config } from "../../project/config.ts";
import { findProject, type Project } from "../../project/root.ts";
import { NODE_TYPES } from "../../schema/vocabulary.ts";
import { defineCommand, type Command } from "../command.ts";
import { usageError } from "../failure.ts";
import { note, printResult } from "../output.ts";
import { progressDisplay, summaryBlocks } from "../pipeline-display.ts";
import { STAGE_OPTIONS, WAIT_OPTION, repeatable, stageChoices } from "./pipeline-flags.ts";

/** Checked before anything is saved. */
async function nodeTypesOf(
  { profile, nodeType }: { profile?: string | undefined; nodeType?: string[] | undefined },
  project: Project,
): Promise<Config["graph"]["node_types"] | undefined> {
  if (!nodeType && profile !== "custom") return undefined;
  const { graph } = (await loadConfig(project)).config;
  const words = nodeType?.flatMap((list) => list.toLowerCase().split(/[,\s]+/)).filter(Boolean) ?? graph.node_types;
  if ((profile ?? graph.profile) !== "custom") throw usageError("--node-type needs --profile custom", "pipeline run");
  const kinds = NODE_TYPES.filter((kind) => words.includes(kind));
  const unknown = words.find((word) => !kinds.some((kind) => kind === word));
  const cause = unknown ? `"${unknown}" is no kind; --node-type takes` : "The custom profile needs --node-type, with";
  if (unknown || kinds.length === 0) throw usageError(`${cause} any of ${NODE_TYPES.join(", ")}`, "pipeline run");
  return kinds;
}

const run = defineCommand({
  command: "run",
  describe: "Index the project and publish a generation",
  builder: (yargs) =>
    // `--node-type` takes several words, and the other lists say that they take one.
    yargs.parserConfiguration({ "greedy-arrays": true, "dot-notation": false }).options({
      changed: { type: "boolean", describe: "Do only the work that the changes since the published generation need" },
      ...STAGE_OPTIONS,
      strict: { type: "boolean", describe: "Fail, and publish nothing, if the graph would be partial" },
      ...WAIT_OPTION,
      "allow-empty": { type: "boolean", describe: "Publish even if there is nothing to index" },
      "store-doc-content": {
        ...repeatable,
        describe: "Keep matching documents whole; saved as documents.stored_content.include. Repeatable",
      },
      profile: {
        choices: ["full", "mini", "custom"] as const,
        describe: "`mini` keeps only the public API, and `custom` only some kinds; saved as graph.profile",
      },
      "node-type": {
        type: "string",
        array: true,
        describe: "For `custom`: kinds such as class, function and document; saved as graph.node_types",
      },
      "explain-profile": {
        type: "boolean",
        describe: "Print what the profile would keep and drop, and change nothing",
      },
    }),
  async handler(flags) {
    const { changed, strict, wait, allowEmpty, storeDocContent, profile } = flags;
    const choices = stageChoices(flags);
    const project = findProject(flags);
    const nodeTypes = await nodeTypesOf(flags, project);
    if (flags.explainProfile) {
      const config = withPatterns((await loadConfig(project)).config, choices.patterns);
      const graph = {
        ...config.graph,
        profile: profile ?? config.graph.profile,
        ...(nodeTypes && { node_types: nodeTypes }),
      };
      const { printExplanation } = await import("../explain-profile.ts");
      return printExplanation(flags, project, { ...choices, config: { ...config, graph } });
    }
    if (storeDocContent) await writeConfigKey(project, "documents.stored_content.include", storeDocContent);
    if (nodeTypes) await writeConfigKey(project, "graph.node_types", nodeTypes);
    if (profile) await writeConfigKey(project, "graph.profile", profile);
    const { config, notes } = await loadConfig(project);
    for (const message of notes) note(flags, message);
    const summary = await runPipeline(project, {
      ...choices,
      config: withPatterns(config, choices.patterns),
      changed,
      strict,
      wait,
      allowEmpty,
      onEvent: progressDisplay(flags),
    });
    await printResult(flags, summary, summaryBlocks(summary));
  },
});

const child = defineCommand({
  command: "child",
  describe: false,
  handler: async () => (await import("../../pipeline/watch/child.ts")).serveRuns(),
});

export const pipeline = defineCommand({
  command: "pipeline",
  describe: "Build the graph: `brain pipeline run`",
  builder: (yargs) => yargs.command([run, child]).demandCommand(1, "Name what to do: `brain pipeline run`"),
  handler: () => undefined,
});

export const build: Command = { ...run, command: "build", describe: "The same as `pipeline run`" };
