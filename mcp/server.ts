import { ProtocolError, ProtocolErrorCode, Server, type CallToolResult } from "@modelcontextprotocol/server";
import { version } from "../project/installation.ts";
import { outcomeOf, type Outcome, type Serving } from "../query/serving/outcome.ts";
import { asTask } from "./progress.ts";
import { describeTool, instructionsFor } from "./tools.ts";

export interface Servers {
  /** A protocol server for one connection. */
  create(): Server;
  /** Resolves when the calls that are now running have been answered. */
  drain(): Promise<unknown>;
}

const asResult = (outcome: Outcome): CallToolResult => ({
  content: [{ type: "text", text: JSON.stringify(outcome) }],
  structuredContent: { ...outcome },
  ...(outcome.error && { isError: true }),
});

/** The low-level `Server`, because `McpServer` checks inputs itself and would report a wrong one without our code. */
export function serversFor(serving: Serving): Servers {
  const { tools } = serving.host;
  const listed = tools.map(describeTool);
  const options = { capabilities: { tools: {} }, instructions: instructionsFor(tools) };
  const running = new Set<Promise<unknown>>();

  function create(): Server {
    const server = new Server({ name: "brain", version }, options);
    server.setRequestHandler("tools/list", () => ({ tools: listed }));
    server.setRequestHandler("tools/call", ({ params }, context) => {
      const tool = tools.find((offered) => offered.tool === params.name);
      if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This server has no tool ${params.name}.`);
      const call = asTask(context, (task) =>
        outcomeOf(serving, tool, params.arguments ?? {}, task).then(asResult),
      ).finally(() => running.delete(call));
      running.add(call);
      return call;
    });
    return server;
  }
  return { create, drain: () => Promise.all(running) };
}
