import type { Command } from "../command.ts";

/** The commands that are not queries, by their first word and in the order of the help. Only the one that is run is loaded. */
export const COMMANDS = new Map<string, () => Promise<Command>>([
  ["pipeline", async () => (await import("./pipeline.ts")).pipeline],
  ["build", async () => (await import("./pipeline.ts")).build],
  ["watch", async () => (await import("./watch.ts")).command],
  ["workspace", async () => (await import("./workspace.ts")).command],
  ["info", async () => (await import("./info.ts")).command],
  ["sql", async () => (await import("./sql.ts")).command],
  ["ui", async () => (await import("./ui.ts")).command],
  ["serve", async () => (await import("./serve.ts")).serve],
  ["mcp", async () => (await import("./serve.ts")).mcp],
  ["generations", async () => (await import("./generations.ts")).command],
  ["export", async () => (await import("./export.ts")).command],
  ["parser-audit", async () => (await import("./parser-audit.ts")).command],
  ["pull-wiki", async () => (await import("./pull-wiki.ts")).command],
]);
