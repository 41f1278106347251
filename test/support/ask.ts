// Asks queries in this process, which is far cheaper than running the command.
import { readingHost } from "../../cli/host.ts";
import { findProject } from "../../project/root.ts";
import { answerQuery } from "../../query/core/answer.ts";
import { isQuery } from "../../query/core/define.ts";
import { Graph } from "../../query/core/graph.ts";
import { TOOLS } from "../../query/list.ts";
import { cleanUps } from "./clean-ups.ts";

const graphs: Graph[] = [];
cleanUps.push(() => graphs.splice(0).forEach((graph) => graph.close()));

export const queryNamed = (name: string) =>
  TOOLS.filter(isQuery).find(({ command, tool }) => name === command || name === tool)!;

/** Opens the project's published graph. `ask` takes a command's or a tool's name, and gives the answer as JSON has it. */
export async function openProject(root: string, stateDir?: string) {
  const graph = await Graph.open(findProject({ project: root, stateDir }));
  graphs.push(graph);
  const ask = async (name: string, input: Record<string, unknown> = {}) =>
    JSON.parse(JSON.stringify(await answerQuery(queryNamed(name), graph, readingHost, input)));
  return { graph, ask };
}

export type Ask = Awaited<ReturnType<typeof openProject>>["ask"];
