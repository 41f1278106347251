import { expect, test } from "vitest";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { parseFiles } from "../support/memory-graph.ts";

test("a linker that holds too many outlines starts afresh, and gives the same rows", async () => {
  // An outline holds names, so long ones make it large at little cost: these come to 14 MiB.
  const heavy = Array.from({ length: 14 }, (_, n) => n);
  const { source } = await parseFiles({
    "base.py": "class Base:\n    def run(self): pass\n",
    "user.py": "from base import Base\nBase().run()\n",
    ...Object.fromEntries(heavy.map((n) => [`heavy${n}.py`, `def go(): pass\ndef ${"x".repeat(2 ** 20)}(): pass\n`])),
    ...Object.fromEntries(heavy.map((n) => [`use${n}.py`, `from heavy${n} import go\ngo()\n`])),
  });
  let loads = 0;
  const outline = (path) => ((loads += Number(path === "base.py")), source.outline(path));
  const { link } = createFileLinker({ ...source, outline });

  const first = link("user.py");
  expect(first.refs.find(({ name }) => name === "run").resolution).toBe("type");
  link("use0.py");
  expect([link("user.py"), loads]).toEqual([first, 1]);
  for (const n of heavy) expect(link(`use${n}.py`).refs.at(-1)).toMatchObject({ name: "go", resolution: "scope" });
  expect([link("user.py"), loads]).toEqual([first, 2]);
});
