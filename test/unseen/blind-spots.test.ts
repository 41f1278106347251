import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { HOT_LOOKUPS } from "../../query/serving/hot-lookups.ts";
import { openProject } from "../support/ask.ts";
import { ask as select, refresh, run } from "../support/pipeline.ts";
import { brain, commit, newFolder, runBrain, writeTree, type Tree } from "../support/project.ts";

afterEach(() => vi.unstubAllEnvs());

const TESTED: Tree = {
  "pkg/__init__.py": "",
  "pkg/rates.py": "def _rate():\n    return 1\n\ndef _spare():\n    return 2\n",
  "tests/test_rates.py": "from pkg.rates import _rate\n\ndef test_rate():\n    assert _rate(), 'no _rate given'\n",
};
const CALLER = "from pkg.rates import _rate, _spare\ndef use():\n    _rate(), _spare()\n";

async function indexed(tree: Tree) {
  const root = newFolder();
  commit(root, "Start", tree);
  const project = { root, stateDir: join(root, ".brain") };
  await run(project, { skip: ["embed"] });
  return { ...project, project, ...(await openProject(root)) };
}

const reviewAnew = async (root: string) => (await openProject(root)).ask("review");

const at = (mentions) => mentions.map(({ path, line }) => `${path}:${line}`);

test("all is quiet where nothing that the graph lacks could matter", async () => {
  const { ask, root, project } = await indexed({
    ...TESTED,
    "README.md": "Call `_rate` or `_spare`.\n",
    ChangeLog: "* mend _rate() and _spare()\n",
    "guide.mdx": "Call _rate:\n\n```js\nimport { _rate, _spare } from 'x'\n```\n",
    "Other.scala": "fun other() = 1\n",
    "build/other.py": "def other(): pass\n",
    "static/lib.min.js": "function _rate(){};function _spare(){}",
    "tests/data/package.json": "{",
    "pkg/notes.py": '# _rate() is the rate.\n"""See _rate and _spare()."""\n',
  });
  writeTree({ "README.md": "`_rate`\n", "pkg/unrelated.py": "def g(): pass\n", "out.json": '"_rate"' }, root);
  expect((await ask("impact", { target: "_rate" })).risk).toMatchObject({ level: "low", blind_spots: [] });
  const calls = await ask("calls", { target: "_spare" });
  expect(calls.note).toMatch(/^No call reaches it/);
  expect(calls).not.toHaveProperty("blind_spots");
  writeTree({ "pkg/unrelated.py": null, "out.json": null, "logo.png": "x", LICENSE: "x", ".gitignore": "x" }, root);
  expect((await ask("review")).risk).toMatchObject({ level: "low", blind_spots: [] });
  expect(await select(project, "SELECT qualified_name FROM unused_symbols")).toEqual([["_spare"]]);
});

describe.each<[string, Tree, RegExp]>([
  ["another language", { "Use.scala": "val a = _rate() + _spare()\n" }, /Use\.scala.*no parser reads/],
  ["an MDX page", { "page.mdx": "# Page\n\nimport { _rate,\n  _spare } from './x'\n" }, /page\.mdx/],
  ["a template", { "page.html": "{{ _rate }} {{ _spare }}" }, /page\.html/],
  ["settings", { "jobs.yaml": "a: pkg.rates._rate\nb: pkg.rates._spare\n" }, /jobs\.yaml/],
  [
    "a manifest",
    { "pyproject.toml": '[project.scripts]\na = "pkg.rates:_rate"\nb = "pkg.rates:_spare"\n' },
    /pyproject/,
  ],
  ["a string", { "pkg/jobs.py": 'JOBS = ["_rate", "lazy.rates._spare"]\nprint(JOBS)\n' }, /string.*pkg\/jobs\.py/],
  ["code that the defaults exclude", { "build/tool.py": CALLER }, /excluded.*build\/tool\.py/],
  [
    "settings as large as a dump",
    { "api.yaml": `${"# padding\n".repeat(30_000)}a: pkg.rates._rate\nb: pkg.rates._spare\n` },
    /excluded.*api\.yaml/,
  ],
  ["hidden code", { ".tools/tool.py": CALLER }, /excluded.*\.tools\/tool\.py/],
  [
    "code outside project.include",
    { "old/tool.py": CALLER, ".brain/config.yaml": "project:\n  include: [pkg/, tests/]\n" },
    /excluded.*old\/tool\.py/,
  ],
  [
    "code that is too large",
    { "pkg/big.py": CALLER + "#".repeat(500), ".brain/config.yaml": "project:\n  max_file_bytes: 400\n" },
    /skipped.*pkg\/big\.py/,
  ],
])("with a use in %s", (kind, tree, spot) => {
  test("no answer gives the all-clear", async () => {
    const { ask, graph, project } = await indexed({ ...TESTED, ...tree });
    expect((await ask("impact", { target: "_rate" })).risk).toMatchObject({
      level: "unknown",
      blind_spots: [expect.stringMatching(spot)],
    });
    const questions: [string, object][] = [
      ["calls", { target: "_spare" }],
      ["calls", { target: "_rate" }],
      ["refs", { name: "_spare" }],
      ["tests", { target: "_spare" }],
      ["trace", { name: "_rate", to: "_spare" }],
      ["symbol", { target: "_spare", include: "callers" }],
      ["context", { target: "_spare" }],
      ["codemap_impact", { symbol: "_spare" }],
      ["file-deps", { path: "pkg/rates.py" }],
      ["recommend-tests", { files: ["pkg/rates.py"] }],
    ];
    // One function finds the spots for all answers, so a case of each of its parts is put to them all.
    const asksAll = ["a template", "a string", "hidden code"].includes(kind);
    for (const [name, input] of asksAll ? questions : questions.slice(0, 1)) {
      expect((await ask(name, { ...input })).blind_spots, name).toEqual([expect.stringMatching(spot)]);
    }
    expect((await ask("calls", { target: "_spare" })).note).toMatch(/^No call is known/);
    expect(await select(project, "FROM unused_symbols WHERE path = 'pkg/rates.py'")).toEqual([]);
    if (!asksAll) return;
    for (const lookup of HOT_LOOKUPS) await graph.preload(lookup);
    expect((await ask("calls", { target: "_spare" })).blind_spots).toEqual([expect.stringMatching(spot)]);
  });
});

test("a use of a caller counts too, and a test that no parser reads", async () => {
  const { ask, project } = await indexed({
    ...TESTED,
    "pkg/total.py": "from pkg.rates import _rate\ndef net_total():\n    return _rate()\n",
    "tests/TotalTest.scala": "val a = net_total()\n",
  });
  expect((await ask("impact", { target: "_rate" })).risk.blind_spots).toEqual([
    expect.stringMatching(/depends on it.*TotalTest\.scala/),
  ]);
  expect(await select(project, "SELECT qualified_name FROM untested_symbols")).toEqual([["_spare"]]);
});

test("every answer of no test names a test that no parser reads and that uses a caller", async () => {
  const { ask } = await indexed({
    ...TESTED,
    "pkg/tax.py": "def _tax():\n    return 1\n",
    "pkg/total.py": "from pkg.tax import _tax\ndef net_total():\n    return _tax()\n",
    "tests/TotalTest.scala": "val a = net_total()\n",
  });
  for (const [tool, input] of [
    ["tests", { target: "_tax" }],
    ["context", { target: "_tax" }],
    ["symbol", { target: "_tax", include: "tests" }],
    ["recommend-tests", { files: ["pkg/tax.py"] }],
  ] as const) {
    expect((await ask(tool, input)).blind_spots, tool).toEqual([
      expect.stringMatching(/depends on it.*TotalTest\.scala/),
    ]);
  }
});

test("code that .brainignore hides is counted, and not named", async () => {
  const { ask } = await indexed({ ...TESTED, "private/tool.py": CALLER, ".brainignore": "private/\n" });
  expect((await ask("impact", { target: "_rate" })).risk.blind_spots).toEqual([
    "The name occurs in 1 file that .brainignore hides.",
  ]);
});

test("a graph behind the checkout gives no all-clear until it is refreshed", async () => {
  const { ask, root, project } = await indexed(TESTED);
  const spots = async () => (await ask("impact", { target: "_rate" })).risk.blind_spots;
  writeTree({ "tests/test_rates.py": null }, root);
  expect(await spots()).toEqual([expect.stringMatching(/older than 1 file \(tests\/test_rates\.py\)/)]);
  commit(root, "Use it", { ...TESTED, "pkg/use.py": CALLER });
  expect(await spots()).toEqual([expect.stringMatching(/older than 1 file \(pkg\/use\.py\)/)]);
  expect(runBrain(root, ["calls", "_spare"]).stdout).toMatch(/No call is known[^]*Blind spot: .*pkg\/use\.py/);
  expect(brain(root, "sql", "FROM unused_symbols").blind_spots).toEqual([expect.stringMatching(/older/)]);
  expect((await ask("run_sql", { query: "FROM untested_symbols" })).blind_spots).toHaveLength(1);

  await refresh(project, { skip: ["embed"] });
  expect(brain(root, "impact", "_rate").risk).toMatchObject({ level: "low", blind_spots: [] });
  brain(root, "generations", "rollback");
  expect(brain(root, "impact", "_rate").risk.blind_spots).toContainEqual(expect.stringMatching(/rollback/));
});

test("a broken manifest, and git refusing the folder, are blind spots", async () => {
  const { ask } = await indexed({ ...TESTED, "pyproject.toml": "[project\n" });
  expect((await ask("impact", { target: "_rate" })).risk.blind_spots).toEqual([
    expect.stringMatching(/pyproject\.toml/),
  ]);
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  expect((await ask("calls", { target: "_spare" })).blind_spots).toContainEqual(
    expect.stringMatching(/safe\.directory/),
  );
});

test("a change to a file that is not read has no low risk", async () => {
  const files = {
    "Tax.fs": "class Tax {}\n",
    "schema.sql": "SELECT 1;\n",
    "build/tool.py": "x = 1\n",
    "a <b> @c.yaml": "a: 1\n",
  };
  const { ask, root } = await indexed({ ...TESTED, ...files });
  for (const path of Object.keys(files)) {
    writeTree({ ...files, [path]: null }, root);
    expect((await ask("review")).risk).toMatchObject({
      level: "unknown",
      blind_spots: [expect.stringContaining(path)],
    });
    expect((await ask("recommend-tests", { files: [path] })).blind_spots, path).toEqual([
      expect.stringContaining(path),
    ]);
  }
  expect(runBrain(root, ["review", "--format", "markdown"]).stdout).not.toMatch(/<b>|@c/);
});

describe("mentions", () => {
  const MODELS =
    "class Check:\n    def name_then_code(self):\n        return 1\n\n    def name(self):\n        return 2\n";
  const PATCH = 'from unittest.mock import patch\n\n@patch("lazy.Check.name_then_code")\ndef test_row(_):\n    pass\n';
  const tree = {
    "models.py": MODELS,
    "templates/row.html": "<tr>\n<td>{{ check.name_then_code }}</td>\n<td>name_then_code_too {{ check.name }}</td>\n",
    "test_row.py": PATCH,
    "typed.py": 'from models import Check\ndef f(check: "Check"):\n    return "Check.name"  # name_then_code\n',
    "many.yaml": "- name: a name for it\n".repeat(300),
  };

  test("are whole words, ranked, and apart from references", async () => {
    const { ask } = await indexed(tree);
    for (const answer of [
      await ask("refs", { name: "name_then_code" }),
      await ask("impact", { target: "name_then_code" }),
    ]) {
      expect(answer.mentions.map(({ path, line, text }) => [path, line, text]).sort()).toEqual([
        ["templates/row.html", 2, "<td>{{ check.name_then_code }}</td>"],
        ["test_row.py", 3, '@patch("lazy.Check.name_then_code")'],
      ]);
    }
    const common = await ask("refs", { name: "Check.name" });
    expect(at(common.mentions.filter(({ is_likely }) => is_likely))).toEqual(["templates/row.html:3", "typed.py:3"]);
    expect([common.mentions.length, common.mention_count]).toEqual([7, 302]);
    expect((await ask("refs", { name: "Check.name", limit: 1000 })).mentions).toHaveLength(302);
    expect(at((await ask("refs", { name: "Check" })).mentions)).not.toContain("typed.py:2");
  });

  test("are what review lists as left of a rename, before a refresh and after it", async () => {
    const { ask, root, project } = await indexed(tree);
    const left = ({ mentions }) => at(mentions.filter(({ is_gone }) => is_gone)).sort();
    writeTree({ "models.py": MODELS.replace("name_then_code", "label") }, root);
    const review = await ask("review");
    expect(left(review)).toEqual(["templates/row.html:2", "test_row.py:3"]);
    expect(review.risk.reasons).toContainEqual(expect.stringMatching(/still mentioned in 2 lines/));

    writeTree({ "templates/row.html": "{{ check.label }}\n", "test_row.py": `\n${PATCH}` }, root);
    expect(left(await ask("review"))).toEqual(["test_row.py:4"]);
    await refresh(project);
    expect(left(await reviewAnew(root))).toEqual(["test_row.py:4"]);
  });

  test("give way to a reference where a string names the code, and review lists that as left too", async () => {
    const { ask, root, project } = await indexed({
      "models.py": MODELS,
      "test_row.py": PATCH.replace("lazy", "models"),
    });
    expect(at((await ask("refs", { name: "name_then_code" })).results)).toContain("test_row.py:3");
    expect(JSON.stringify(await ask("recommend-tests", { files: ["models.py"] }))).toContain("test_row.py");
    writeTree({ "models.py": MODELS.replace("name_then_code", "label") }, root);
    expect(at((await ask("review")).broken_references)).toEqual(["test_row.py:3"]);
    await refresh(project);
    expect(at((await reviewAnew(root)).mentions)).toEqual(["test_row.py:3"]);
  });

  const BESIDE = [
    ["a.ts", "export function onSave() {}\n", "b.ts", "const a = 1;\nconst b = `x ${a} onSave()`;\n"],
    ["a.go", "package a\nfunc OnSave() {}\n", "b.go", "package a\nvar b = `OnSave`\n"],
    ["A.java", "class A { void onLoad() {} }\n", "B.java", 'class B {\n  @MethodSource("onLoad") void b() {} }\n'],
    ["a.c", "void on_save(void) {}\n", "b.c", 'void b(void) {\n  dlsym(0, "on_save"); }\n'],
    ["a.rs", "pub fn on_load() {}\n", "b.rs", 'struct B {\n  #[serde(default = "on_load")]\n  b: u8 }\n'],
  ];

  test("are found in the strings of each language", async () => {
    const { ask } = await indexed(
      Object.fromEntries(
        BESIDE.flatMap(([path, code, other, text]) => [
          [path, code],
          [other, text],
        ]),
      ),
    );
    for (const [, code, other] of BESIDE)
      expect(at((await ask("refs", { name: /on_?[a-z]+(?=\()/i.exec(code)![0] })).mentions)).toEqual([`${other}:2`]);
  });
});

test("calls, refs and impact agree on the languages of a possible caller", async () => {
  const { ask } = await indexed({
    "mailer.ts": "export class Mailer { deliver() {} }\n",
    "send.js": "export function send(to) { to.deliver(); }\n",
    "send.py": "def send(to):\n    to.deliver()\n",
  });
  const target = "Mailer.deliver";
  const lists = [
    (await ask("calls", { target })).possible_callers,
    (await ask("impact", { target })).possible_callers,
    (await ask("refs", { name: target })).possible_references,
  ];
  expect(lists.map((list) => list.map(({ path }) => path))).toEqual([["send.js"], ["send.js"], ["send.js"]]);
});

describe("a file that text names", () => {
  const tree = {
    ...TESTED,
    "pkg/task.py": "print(1)\n",
    "tools/gen.py": "print(2)\n",
    "other/gen.py": "print(3)\n",
    "jobs.yaml": "a: python -m pkg.task\nb: python ./tools/gen.py\nc: other/gen.py regen.py gen.pyc\nd: gen.py\n",
    "templates/row.html": "<td>\n",
    "pkg/views.py": 'print("row.html")\n',
    "a.js": 'import "./b.js";\n',
    "b.js": "globalThis.b = 1;\n",
  };
  const likely = ({ mentions }) => at(mentions.filter(({ is_likely }) => is_likely)).sort();

  test("is not said to be unused", async () => {
    const { ask } = await indexed(tree);
    expect(likely(await ask("impact", { target: "tools/gen.py" }))).toEqual(["jobs.yaml:2"]);
    expect((await ask("file-deps", { path: "tools/gen.py" })).blind_spots).toEqual([expect.stringMatching(/jobs/)]);
    expect((await ask("deps", { target: "pkg.task" })).blind_spots).toEqual([expect.stringMatching(/jobs/)]);
    expect((await ask("impact", { target: "b.js" })).mentions).toEqual([]);
    const template = await ask("impact", { target: "templates/row.html" });
    expect(likely(template)).toEqual(["pkg/views.py:1"]);
    for (const { blind_spots } of [template.risk, await ask("tests", { target: "jobs.yaml" })]) {
      expect(blind_spots).toContainEqual(expect.stringMatching(/^No parser reads 1 file/));
    }
  });

  test("is left over once it is deleted, before a refresh and after it", async () => {
    const { ask, root, project } = await indexed(tree);
    writeTree({ "pkg/task.py": null, "tools/gen.py": null, "templates/row.html": null }, root);
    const left = ["jobs.yaml:1", "jobs.yaml:2", "pkg/views.py:1"];
    expect(likely(await ask("review"))).toEqual(left);
    await refresh(project);
    const review = await reviewAnew(root);
    expect([likely(review), review.risk.level]).toEqual([left, "medium"]);
  });
});

test("a Java accessor is mentioned by its property", async () => {
  const { ask, project } = await indexed({
    "Vet.java":
      "class Vet {\n  int getPetCount() { return 1; }\n  int getAge() { return 1; }\n  int getSize() { return 1; }\n}\n",
    "templates/vet.html": '<p th:if="${v.petCount}">\n<p th:text="${vet.age}">\nsize\n',
  });
  for (const [name, line] of Object.entries({ getPetCount: 1, getAge: 2 })) {
    expect((await ask("refs", { name })).mentions).toMatchObject([{ line, is_likely: true }]);
  }
  const unused = await select(project, "SELECT qualified_name FROM unused_symbols WHERE kind = 'method'");
  expect(unused).toEqual([["Vet.getSize"]]);
});

test("a plain word after a variable of its class comes first", async () => {
  const { ask } = await indexed({
    "models.py": "class LineItem:\n    def name(self):\n        return 2\n",
    "templates/a.html": "<h1>LineItem</h1>\n" + '<input name="name"> {{ line_item.order.name }}\n'.repeat(40),
    "templates/b.html": "{{ line_item.name }}\n",
  });
  expect(at((await ask("refs", { name: "LineItem.name" })).mentions)[0]).toBe("templates/b.html:1");
});

test.each(["--assume-unchanged", "--skip-worktree"])("review sees an edit behind %s", async (mark) => {
  const { ask, root } = await indexed(TESTED);
  execFileSync("git", ["update-index", mark, "pkg/rates.py", "tests/test_rates.py"], { cwd: root });
  writeTree({ "pkg/rates.py": "def _spare():\n    return 2\n" }, root);
  const review = await ask("review");
  expect(review.files).toEqual([{ path: "pkg/rates.py", status: "modified" }]);
  expect(review.risk.level).toBe("high");
});

test("a manifest that is broken or deleted has no low risk", async () => {
  const { ask, root } = await indexed({ ...TESTED, "package.json": '{"main":"a.js"}' });
  for (const text of ["{", null]) {
    writeTree({ "package.json": text }, root);
    expect((await ask("review")).risk).toMatchObject({
      level: "unknown",
      blind_spots: [expect.stringContaining("package.json")],
    });
  }
});

test("history and owner say that a nested repository keeps its own commits", async () => {
  const { root, project } = await indexed(TESTED);
  commit(join(root, "lib"), "Start", { "inner.py": "def inner(): pass\n" });
  await run(project, { skip: ["embed"] });
  const { ask } = await openProject(root);
  for (const query of ["history", "owner"]) {
    expect((await ask(query, { target: "inner" })).note).toMatch(/^lib is a submodule or a repository of its own/);
    expect((await ask(query, { target: "_rate" })).note).toBeUndefined();
  }
});

test("a folder with too many files to look for their names is no all-clear", async () => {
  const files = Object.fromEntries(Array.from({ length: 301 }, (_, n) => [`jobs/job${n}.py`, "pass\n"]));
  const { ask } = await indexed({ ...TESTED, ...files });
  expect((await ask("impact", { target: "jobs" })).risk.blind_spots.join()).toContain(
    "were not searched for the names of these 301 files",
  );
});
