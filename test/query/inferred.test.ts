import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../support/ask.ts";
import { ask as select, run } from "../support/pipeline.ts";
import { commit, newFolder } from "../support/project.ts";

test("answers mark inferred calls, which stay possible callers of other symbols of the name", async () => {
  const root = newFolder();
  commit(root, "Start", {
    "wire.py": "class Wire:\n    def send(self): pass\nclass Post:\n    def send(self): pass\n",
    "client.py": "def ping(link):\n    link.send()\ndef blind(other):\n    other.send()\n",
    "main.py": "from client import ping\nfrom wire import Wire\ndef main():\n    ping(Wire())\n    Wire().send()\n",
  });
  const project = { root, stateDir: join(root, ".brain") };
  await run(project, { skip: ["embed"] });
  const { ask } = await openProject(root);
  const possible = (answer) => answer.possible_callers.map(({ name, reason, namesakes }) => [name, reason, namesakes]);

  const wire = await ask("calls", { target: "Wire.send" });
  expect(Object.fromEntries(wire.callers.map(({ name, inferred }) => [name, inferred ?? false]))).toEqual({
    ping: true,
    main: false,
  });
  expect(possible(wire)).toEqual([["blind", "unresolved call", 2]]);

  const post = await ask("calls", { target: "Post.send" });
  expect(post.callers).toEqual([]);
  expect(possible(post)).toEqual([
    ["blind", "unresolved call", 2],
    ["ping", "inferred as another", 2],
  ]);
  expect(
    await select(
      project,
      "SELECT qualified_name, p.line FROM possible_callers p JOIN symbols ON id = target_id ORDER BY ALL",
    ),
  ).toEqual([
    ["Post.send", 2],
    ["Post.send", 4],
    ["Wire.send", 4],
  ]);

  expect((await ask("trace", { name: "ping" })).call_chain).toEqual(["ping → Wire.send (inferred)"]);
  const { results, possible_references } = await ask("refs", { name: "Wire.send" });
  expect(results.filter(({ inferred }) => inferred).map(({ path, line }) => [path, line])).toEqual([["client.py", 2]]);
  expect(possible_references.map(({ line }) => line)).toEqual([4]);
});
