import { once } from "node:events";
import { createServer } from "node:net";
import { defineCommand } from "../command.ts";
import { note, printResult } from "../output.ts";
import { loopbackOptions } from "../server-flags.ts";

/** Bookmarks keep working while the port stays the same. */
const USUAL_PORT = 7426;

async function usualPortOrAny(): Promise<number> {
  const probe = createServer().listen(USUAL_PORT, "127.0.0.1");
  try {
    await once(probe, "listening");
    await once(probe.close(), "close");
    return USUAL_PORT;
  } catch {
    return 0;
  }
}

export const command = defineCommand({
  command: "ui",
  describe: "Show the graph in a browser, building it and keeping it fresh",
  builder: (parser) =>
    parser.options({
      port: { type: "number", describe: `The port, or 0 for any free one. Default: ${USUAL_PORT} if it is free` },
      open: { type: "boolean", default: true, describe: "Open a browser; --no-open: only print the address" },
      watch: { type: "boolean", default: true, describe: "Refresh when files change; --no-watch: only at the start" },
    }),
  handler: async (flags) => {
    const http = loopbackOptions(flags.port ?? (await usualPortOrAny()), "ui");
    const { runServer } = await import("../run-server.ts");
    async function announce(url: string, forBrowser: () => string): Promise<void> {
      await printResult(flags, { url }, [url]);
      note(flags, "The address holds a key, so share it as you would the code. Stop with Ctrl-C.");
      if (!flags.open) return;
      const failed = (): void => note(flags, "No browser could be opened; paste the address into one.");
      await (await import("open")).default(forBrowser()).then((child) => child.on("error", failed), failed);
    }
    await runServer(flags, { tools: "all", http, announce, writes: true });
  },
});
