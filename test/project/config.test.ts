import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG, configDigest, loadConfig, withPatterns, writeConfigKey } from "../../project/config.ts";
import { findProject } from "../../project/root.ts";
import { writeTree, type Tree } from "../support/project.ts";

const FILE = ".brain/config.yaml";
const projectOf = (tree: Tree) => findProject({ project: writeTree(tree) });
const load = async (text: string | Uint8Array) => (await loadConfig(projectOf({ [FILE]: text }))).config;

test.each([{}, { [FILE]: "" }, { [FILE]: "# later\nsearch:\n" }])("%j gives the defaults", async (tree) => {
  const project = projectOf(tree);
  const { config } = await loadConfig(project);
  expect(config).toEqual({ ...DEFAULT_CONFIG, project: { ...DEFAULT_CONFIG.project, name: basename(project.root) } });
  expect(configDigest(config)).toBe(configDigest(DEFAULT_CONFIG));
});

test("values are read as people write them", async () => {
  const text = `project:
  name:\u00a02024
  include: src/  # not: *.py
  languages: [Python, C++]
  extensions: { .inc: PHP, "*.Module": php, tpl.php: php }
  max_file_bytes: 1_000_000
parsing: { semantic_backend: off }
search: { index_body: No, strategy: Keyword }
wiki: { enabled: "true" }
graph: { profile: MINI }
`;
  expect(await load(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"))).toMatchObject({
    project: {
      name: "2024",
      include: ["src/"],
      languages: ["python", "c++"],
      extensions: { ".inc": "php", ".module": "php", ".tpl.php": "php" },
      max_file_bytes: 1_000_000,
    },
    parsing: { semantic_backend: "off" },
    search: { index_body: false, strategy: "keyword", model_precision: "int8" },
    wiki: { enabled: true },
    graph: { profile: "mini" },
  });
});

test.each([
  ["search:\n  strategy: fuzzy\n", ':2: search.strategy must be one of keyword, semantic, hybrid (found "fuzzy")'],
  ["\nproject:\n  exlude: [a]\n", ":3: unknown key project.exlude: write exclude."],
  ["storage:\n  backend: json\n", ":1: unknown key storage: use one of project,"],
  ["project:\n  exclude:\n    - *.py\n", ':3: YAML needs quotes here: write "*.py".'],
  ["project:\n  exclude: [a, *_test.go]\n", ':2: YAML needs quotes here: write "*_test.go".'],
  ["project:\n  include: [../other]\n", ":2: an item of project.include must be relative to the project"],
  ["project:\n  extensions: [.inc]\n", ":2: project.extensions must give endings their languages"],
  [
    "project:\n  extensions: { src/*.inc: php }\n",
    ':2: project.extensions must have endings of names as its keys, such as .inc (found "src/*.inc")',
  ],
  ["generations:\n  keep: 0\n", ":2: generations.keep must be at least 1"],
  ["history:\n  max_commits: many\n", ":2: history.max_commits must be a whole number"],
  ["search: keyword\n", ":1: search must hold keys"],
  ["- a\n", ":1: the file must hold keys"],
  ["search:\n\tstrategy: keyword\n", ":2: not valid YAML"],
  ["graph: {}\ngraph: {}\n", ":2: not valid YAML"],
])("%j is refused with its line", async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({
    code: "CONFIG_INVALID",
    message: expect.stringContaining(`config.yaml${message}`),
  });
});

test("bot-brain's file is read when there is no other, with notes on its own keys", async () => {
  const foreign = {
    ".botbrain/config.yaml": `storage:
  backend: sqlite
project: { name: '', languages: [] }
search: { strategy: keyword+graph }
watcher: { observer_type: inotify, full_rebuild_threshold: 0.1 }
`,
  };
  const { config, notes } = await loadConfig(projectOf(foreign));
  expect(config).toMatchObject({ search: { strategy: "keyword" }, watcher: { observer_type: "native" } });
  expect(config.project.languages).toEqual([]);
  expect(notes).toEqual([
    expect.stringContaining(":2: storage.backend"),
    expect.stringContaining(":5: watcher.full_rebuild_threshold"),
  ]);
  expect((await loadConfig(projectOf({ ...foreign, [FILE]: "" }))).config.search.strategy).toBe("hybrid");
});

test("the digest follows only the keys that affect the graph", async () => {
  const standard = configDigest(DEFAULT_CONFIG);
  expect(configDigest(await load("project: { name: x }\nwatcher: { debounce_seconds: 9 }"))).toBe(standard);
  expect(configDigest(await load("graph: { profile: mini }"))).not.toBe(standard);
  expect(configDigest(withPatterns(DEFAULT_CONFIG, { include: ["src/"] }))).not.toBe(standard);
});

test("a pattern on the command line is checked too", () => {
  expect(() => withPatterns(DEFAULT_CONFIG, { exclude: ["!a"] })).toThrow("cannot be negated");
});

test.each([
  [undefined, "graph:\n  profile: mini\n"],
  ["# ours\ngraph:\n  profile: full # for now\n", "# ours\ngraph:\n  profile: mini # for now\n"],
  ["project:\n  include: [a, b] # why\n", "project:\n  include: [a, b] # why\ngraph:\n  profile: mini\n"],
  ["graph:\n", "graph:\n  profile: mini\n"],
  ["# ours\n", "# ours\n\ngraph:\n  profile: mini\n"],
])("writing a key into %j keeps the rest", async (before, after) => {
  const project = projectOf(before === undefined ? {} : { [FILE]: before });
  await writeConfigKey(project, "graph.profile", "mini");
  await expect(writeConfigKey(project, "graph.profile", "tiny")).rejects.toThrow("must be one of full, mini");
  expect(readFileSync(join(project.root, FILE), "utf8")).toBe(after);
});

test("the manual lists every key", () => {
  const keysOf = (value: object): string[] =>
    Object.entries(value).flatMap(([key, inner]) =>
      inner.constructor === Object ? keysOf(inner).map((rest) => `${key}.${rest}`) : [key],
    );
  const manual = readFileSync("docs/configuration.md", "utf8");
  expect(keysOf(DEFAULT_CONFIG).filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});
