import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, vi } from "vitest";
import { commandScript } from "../../project/installation.ts";
import { SHOP } from "../support/pipeline.ts";
import { testWith } from "../support/programs.ts";
import { indexTree, newFolder } from "../support/project.ts";

const test = testWith("python");

/** Runs the command on a terminal of its own. */
function onTerminal(root: string, state: string) {
  const command = [process.execPath, commandScript, "--project", root, "sql"];
  const child = spawn("python", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...command], {
    env: { ...process.env, XDG_STATE_HOME: state, TERM: "xterm" },
  });
  let screen = "";
  child.stdout.on("data", (data) => (screen += stripVTControlCharacters(String(data))));
  const shows = (pattern: RegExp) => vi.waitFor(() => expect(screen).toMatch(pattern), { timeout: 100_000 });
  return {
    async type(keys: string, pattern: RegExp) {
      screen = "";
      child.stdin.write(keys);
      await shows(pattern);
    },
    shows,
    leave: () => (child.stdin.write("\x04"), once(child, "exit")),
  };
}

test("on a terminal, sql is a prompt that outlives errors, and remembers", async () => {
  const [root, state] = [indexTree(SHOP), newFolder()];
  const first = onTerminal(root, state);
  await first.shows(/brain> /);
  await first.type("FROM nowhere;\r", /nowhere does not exist[^]*brain> /);
  await first.type("SELECT ';\r", /\.\.\. /);
  await first.type("' || upper(name) FROM symbols WHERE kind = 'class';\r", /CART[^]*brain> /);
  await first.type(".schema symbols\r", /qualified_name[^]*brain> /);
  await first.type("SELECT 6 * 7;\r", /42[^]*brain> /);
  await first.leave();
  expect(statSync(join(state, "brain/sql-history")).mode & 0o077).toBe(0);

  const second = onTerminal(root, state);
  await second.shows(/brain> /);
  await second.type("\x1b[A\r", /42[^]*brain> /);
  await second.leave();
});
