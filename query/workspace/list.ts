import { isQuery, type Tool } from "../core/define.ts";
import { inWorkspace } from "./adapt.ts";
import { repositories } from "./repositories.ts";

/** The tools as a workspace offers them. What is saved from the network would belong to no repository. */
export const forWorkspace = (tools: readonly Tool[]): Tool[] => [
  repositories,
  ...tools
    .filter((tool) => isQuery(tool) || !tool.usesNetwork)
    .map((tool) => (isQuery(tool) ? inWorkspace(tool) : tool)),
];
