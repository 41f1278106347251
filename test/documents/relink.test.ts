// A refresh links only some documents again, and must still give the links of a cold build.
import { expect, test } from "vitest";
import { ask, newProject, refresh, run } from "../support/pipeline.ts";
import { writeTree } from "../support/project.ts";

const LIBRARY = "class Base:\n    def load_all(self): ...\nclass Middle(Base): ...\nclass Leaf(Middle): ...\n";

test("each kind of change reaches the documents that it concerns", async () => {
  const project = newProject({
    "alias.md": "`pkg.fetch_rows`\n",
    "inherited.md": "`Leaf.load_all`\n",
    "name.md": "`write_all`\n",
    "word.md": "`render`\n",
    "pkg/__init__.py": "from .rows import read_rows as fetch_rows\n",
    "pkg/rows.py": "def read_rows(): ...\ndef render(): ...\n",
    "pkg/types.py": LIBRARY,
    "pkg/other.py": "def draw(): ...\n",
  });
  await run(project);
  const linked = async () => (await ask(project, "SELECT path FROM doc_links ORDER BY path")).join(" ");
  expect(await linked()).toBe("alias.md inherited.md word.md");

  const steps = [
    ["pkg/other.py", "def draw(): ...\ndef write_all(): ...\n", "alias.md inherited.md name.md word.md"],
    ["pkg/other.py", "def draw(render): ...\ndef write_all(): ...\n", "alias.md inherited.md name.md"],
    ["pkg/other.py", "from far import write_all\n", "alias.md inherited.md word.md"],
    ["pkg/__init__.py", "from .rows import read_rows as get_rows\n", "inherited.md word.md"],
    ["alias.md", "`pkg.get_rows`\n", "alias.md inherited.md word.md"],
    ["pkg/types.py", LIBRARY.replace("Middle(Base)", "Middle"), "alias.md word.md"],
  ];
  for (const [path, text, expected] of steps) {
    writeTree({ [path]: text }, project.root);
    const { mode, stages } = await refresh(project);
    const { links } = stages.find(({ stage }) => stage === "documents").counts;
    expect([mode, await linked(), links], text).toEqual(["changed", expected, expected.split(" ").length]);
  }
});

test("an edit that is undone gives its links back, though the table is folded into the base that it had", async () => {
  const rest = Array.from({ length: 200 }, (_, n) => `def fun_${n}(): ...\n`).join("");
  const whole = `${rest}def write_all(): ...\n`;
  const project = newProject({ "name.md": "`write_all`\n", "rows.py": whole });
  await run(project);
  const linksAfter = async (text) => {
    writeTree({ "rows.py": text }, project.root);
    await refresh(project);
    return ask(project, "SELECT path FROM doc_links");
  };
  expect(await linksAfter(rest)).toEqual([]);
  expect(await linksAfter(whole)).toEqual([["name.md"]]);
});
