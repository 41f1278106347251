import { tokenFor } from "../../mcp/token.ts";
import { findProject } from "../../project/root.ts";
import { defineCommand, GENERATION_OPTION } from "../command.ts";
import { printResult } from "../output.ts";
import { httpOptionsOf, SERVER_OPTIONS } from "../server-flags.ts";
import { command as install } from "./mcp-install.ts";

export const serve = defineCommand({
  command: "serve",
  describe: "Serve the graph over MCP, building it and keeping it fresh",
  builder: (parser) =>
    parser.options({
      watch: { type: "boolean", default: true, describe: "Refresh when files change; --no-watch: only at the start" },
      ...SERVER_OPTIONS,
    }),
  handler: async (flags) => {
    const http = httpOptionsOf(flags);
    const { runServer } = await import("../run-server.ts");
    await runServer(flags, { tools: flags.tools, http, writes: true });
  },
});

const start = defineCommand({
  command: "start",
  describe: "Serve the published graph over MCP, strictly read-only",
  builder: (parser) => parser.options({ ...SERVER_OPTIONS, ...GENERATION_OPTION }),
  handler: async (flags) => {
    const { runServer } = await import("../run-server.ts");
    await runServer(flags, { tools: flags.tools, http: httpOptionsOf(flags), writes: false });
  },
});

const token = defineCommand({
  command: "token",
  describe: "Print the bearer token that this project's HTTP server takes",
  builder: (parser) => parser,
  handler: async (flags) => {
    const { value, file } = tokenFor(findProject(flags));
    await printResult(flags, { token: value, file: file ?? null }, [value]);
  },
});

export const mcp = defineCommand({
  command: "mcp",
  describe: "Run the read-only MCP server, or register the server with a host",
  builder: (parser) => parser.command([start, install, token]).demandCommand(1, "Name start, install or token"),
  handler: () => undefined,
});
