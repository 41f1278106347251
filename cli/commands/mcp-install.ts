import { HOSTS, type HostName } from "../../mcp/install/hosts.ts";
import { findProject } from "../../project/root.ts";
import { defineCommand } from "../command.ts";
import { usageError } from "../failure.ts";
import { note, printResult } from "../output.ts";
import { DEFAULT_PORT, SERVER_OPTIONS } from "../server-flags.ts";

const DONE = { create: "Created", update: "Updated", keep: "Already up to date:" };
const PLANNED = { ...DONE, create: "Would create", update: "Would update" };

/** Undefined for stdio. */
function urlOf(flags: { transport: string; port: number | undefined; url: string | undefined }): string | undefined {
  if (flags.transport === "stdio" && flags.port === undefined && flags.url === undefined) return undefined;
  const { port = DEFAULT_PORT } = flags;
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw usageError("--port takes 1 to 65535", "mcp install");
  const url = URL.parse(flags.url ?? `http://127.0.0.1:${port}/mcp`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw usageError("--url takes an address such as https://brain.example/mcp, with no secret in it", "mcp install");
  }
  return url.href;
}

export const command = defineCommand({
  command: "install",
  describe: "Add the MCP server to an agent's configuration in this project",
  builder: (yargs) =>
    yargs.options({
      host: { choices: Object.keys(HOSTS) as HostName[], default: "claude" as HostName, describe: "The agent" },
      "read-only": { type: "boolean", describe: "Run `mcp start`, which never builds, instead of `serve`" },
      transport: { ...SERVER_OPTIONS.transport, describe: "streamable-http: connect to a server that runs already" },
      port: { type: "number", describe: `HTTP: that server's port on this machine. Default: ${DEFAULT_PORT}` },
      url: { type: "string", conflicts: "port", describe: "HTTP: that server's whole address" },
      skill: { type: "boolean", describe: "Also write a skill that teaches the usual workflows" },
      "dry-run": { type: "boolean", describe: "Print the entry and write nothing" },
    }),
  handler: async (flags) => {
    const { install } = await import("../../mcp/install/install.ts");
    // The entry goes into the project in which the agent works, wherever the workspace's file lies.
    const workspace = flags.workspace && findProject({ ...flags, project: undefined }).workspace;
    const result = install(findProject({ ...flags, workspace: undefined }), { ...flags, workspace, url: urlOf(flags) });
    const changes = result.files.map(({ path, action }) => `${(flags.dryRun ? PLANNED : DONE)[action]} ${path}`);
    // A printed entry has stdout to itself, so that it can be piped.
    const printsEntry = result.manual || flags.dryRun;
    await printResult(flags, { host: flags.host, dry_run: flags.dryRun ?? false, ...result }, [
      printsEntry ? result.snippet : changes.join("\n"),
    ]);
    if (printsEntry) changes.forEach((change) => note(flags, change));
    if (result.manual || !flags.dryRun) note(flags, result.next_step);
  },
});
