// A refresh links only some documents again, and must still give the links of a cold build.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, newProject, refresh, run } from "../support/pipeline.ts";
import { newFolder, writeTree } from "../support/project.ts";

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

// One mention to a section, so that no other mention has it linked again.
const MENTIONS = [
  "[a](../guide/)",
  "[a](setup.html)",
  "[a](..)",
  "[a](/)",
  "[a](my%20page.md)",
  "`tools/run_all.py`",
  "`run_all.py`",
  "`pkg.rows`",
  "`pkg.rows.read_rows`",
  "`pkg.read_rows`",
  "`Leaf.load_all`",
  "`pkg.Tip.load_all`",
  "`read_rows`",
  "`store.OpenAll`",
  "`shop.store`",
  "[a](../store)",
];

/** The texts that each file may have. */
const VERSIONS = {
  "README.md": ["# Top\n"],
  "guide/index.md": ["# Guide\n"],
  "docs/setup.md": ["# Setup\n"],
  "docs/my page.md": ["# Page\n"],
  "tools/run_all.py": ["x = 1\n"],
  "other/run_all.py": ["x = 1\n"],
  "src/__init__.py": [""],
  "src/pkg/__init__.py": ["from .leaf import Leaf as Tip\n", ""],
  "src/pkg/rows.py": ["def read_rows(): ...\n"],
  "src/pkg/base.py": ["class Base:\n    def load_all(self): ...\n"],
  "src/pkg/middle.py": ["from .base import Base\nclass Middle(Base): ...\n", "class Middle: ...\n"],
  "src/pkg/leaf.py": ["from .middle import Middle\nclass Leaf(Middle): ...\n"],
  "go.mod": ["module shop\n", "module mall\n"],
  "store/open.go": ["package store\nfunc OpenAll() {}\n", "package depot\nfunc OpenAll() {}\n"],
  "store/close.go": ["package store\n"],
};

test("files that come, go and change leave the links of a cold build", async () => {
  const documents = { "docs/all.md": MENTIONS.map((mention, n) => `# Part ${n}\n${mention}\n`).join("") };
  const first = Object.fromEntries(Object.entries(VERSIONS).map(([path, [text]]) => [path, text]));
  const project = newProject({ ...documents, ...first });
  const linksOf = (built) => ask(built, "SELECT line // 2 - 1, target_id, target_path FROM doc_links ORDER BY ALL");
  await run(project);
  const atFirst = await linksOf(project);

  const linked = new Set();
  for (const path of Object.keys(VERSIONS)) {
    for (const text of [...VERSIONS[path].slice(1), undefined, first[path]]) {
      if (text === undefined) rmSync(join(project.root, path));
      else writeTree({ [path]: text }, project.root);
      expect((await refresh(project)).mode).toBe("changed");
      const cold = { root: project.root, stateDir: newFolder() };
      const links = await linksOf(project);
      const expected = text === first[path] ? atFirst : await run(cold).then(() => linksOf(cold));
      expect(links, `${path}: ${text}`).toEqual(expected);
      for (const [mention] of links) linked.add(mention);
    }
  }
  expect(MENTIONS.filter((_, n) => !linked.has(n))).toEqual([]);
});
