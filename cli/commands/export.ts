import { resolve } from "node:path";
import { exportGeneration } from "../../pipeline/generations/export.ts";
import { findProject } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { GENERATION_OPTION, defineCommand } from "../command.ts";
import { generationOf } from "../open-graph.ts";
import { printResult } from "../output.ts";
import { describeBytes } from "../pipeline-display.ts";

export const command = defineCommand({
  command: "export",
  describe: "Write the generation as one self-contained DuckDB file",
  builder: (yargs) =>
    yargs.options({
      output: {
        type: "string",
        demandOption: true,
        requiresArg: true,
        describe: "The file to write, such as graph.duckdb",
      },
      ...GENERATION_OPTION,
    }),
  async handler(flags) {
    const project = findProject(flags);
    const manifest = trustedManifest(project, generationOf(flags));
    const output = resolve(flags.output);
    const bytes = await exportGeneration(project, manifest, output);
    const { generation } = manifest;
    await printResult(flags, { generation, output, bytes }, [
      `Wrote generation ${generation} to ${output} (${describeBytes(bytes)}).`,
    ]);
  },
});
