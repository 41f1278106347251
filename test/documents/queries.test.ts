import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readingHost } from "../../cli/host.ts";
import { findProject } from "../../project/root.ts";
import { answerQuery } from "../../query/core/answer.ts";
import { Graph } from "../../query/core/graph.ts";
import { sql } from "../../query/core/sql.ts";
import { queryNamed } from "../support/ask.ts";
import { commit, indexTree, newFolder, runBrain } from "../support/project.ts";

const fixture = (name: string) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
const numbered = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("");

/** Each mention, and the qualified name or path that it must lead to. */
const LINKS: [string, string | null][] = [
  ["`Ledger.post`", "Ledger.post"],
  ["In prose, Ledger.post too.", "Ledger.post"],
  ["`ledger.post(entry)`", "Ledger.post"],
  ["`books.Ledger`", "Ledger"],
  ["`books.Ledger.close`", "Book.close"],
  ["`read_entries`", "read_entries"],
  ["`reconcile`", "reconcile"],
  ["`books.reports`", "books/reports.py"],
  ["`books/ledger.py`", "books/ledger.py"],
  ["[the guide](../guide.docx)", "guide.docx"],
  ["{func}`run`", "run"],
  ["`open_period`", "Year.open_period"],
  ["`currency()`", "currency"],
  ["`Journal`", "Journal"],
  ["`rates::Journal::append_line`", "Journal::append_line"],
  ["`flush_pages`", "disk::Store::flush_pages"],
  ["`disk::FileStore::flush_pages()`", "disk::FileStore::flush_pages"],
  ["`currency`", null],
  ["We reconcile the Ledger daily.", null],
  ["`run`", null],
  ["`to_text`", null],
  ["`to_json`", null],
  ["`_last_id`", null],
  ["`Ledger.tally`", null],
  ["`json.loads`", null],
  ["`Other.post`", null],
  ["`make_ledger`", null],
  ["`ledger.py`", null],
  ["[`Ledger`](https://example.com/ledger)", null],
  ["```\nLedger.post\n```", null],
  ["`sum_up`\n```python\ndef sum_up(): ...\n```", null],
];

const TREE = {
  "books/__init__.py": "from .ledger import Ledger\n__all__ = ['Ledger']\n",
  "books/json.py": "def loads(text): ...\nclass Writer:\n    def to_json(self): ...\n_last_id = 0\n",
  "books/ledger.py": `import json
class Book:
    def close(self): ...
    def to_text(self): ...
class Ledger(Book):
    def post(self, entry):
        check_entry(entry)
def check_entry(entry): ...
def read_entries(): ...
def reconcile(): ...
def sum_up(): ...
def run(): ...
`,
  "books/reports.py": `from .ledger import Ledger\nclass Report:\n    def to_text(self): ...\n${numbered(40, (n) => `def report_${n}():\n    Ledger().post(${n})\n`)}`,
  "books/cli.py": `from .reports import report_7\ndef main():\n    report_7()\n${numbered(200, (n) => `    print("第 ${n} 行")\n`)}`,
  "tests/test_ledger.py": `from books.ledger import Ledger\ndef make_ledger():\n    class Ledger:\n        def tally(self): ...\n${numbered(3, (n) => `def test_post_${n}():\n    Ledger().post(1)\n`)}`,
  "books/years.py": `class Year:
    def open_period(self, currency=None): ...
class LeapYear(Year):
    def open_period(self, currency=None): ...
def currency(): ...
`,
  "rates/Cargo.toml": '[package]\nname = "rates"\n',
  "rates/src/lib.rs":
    "pub struct Journal;\nimpl Journal { pub fn append_line(&self) {} }\npub enum Source { Journal }\n",
  "disk/store.h": `namespace disk {
class Store { public: virtual void flush_pages() = 0; };
class FileStore : public Store { public: void flush_pages() override; };
}\n`,
  "disk/store.cc": '#include "store.h"\nnamespace disk { void FileStore::flush_pages() {} }\n',
  "README.md": "# Books\n\nKeeps the accounts.\n",
  "AGENTS.md": "# Rules\n\n- Never round an amount.\n",
  "tests/AGENTS.md": "- One assertion in each test\n",
  ".editorconfig": "[*]\nindent_size = 4\n",
  "docs/links.md": LINKS.map(([text], n) => `# Case ${n}\n\n${text}\n\n`).join(""),
  "guide.docx": fixture("guide.docx"),
  "locked.pdf": fixture("encrypted.pdf"),
};

let root: string;
let graph: Graph;
const ask = (command: string, input = {}) => answerQuery(queryNamed(command), graph, readingHost, input);
const names = (symbols) => symbols.map(({ qualified_name }) => qualified_name);

beforeAll(async () => {
  root = newFolder();
  commit(root, "feat: keep books", TREE);
  commit(root, "chore: nothing");
  commit(root, "fix(ledger): check twice", {
    "books/ledger.py": TREE["books/ledger.py"].replace("(entry)\n", "(entry or 0)\n"),
  });
  graph = await Graph.open(findProject({ project: indexTree({}, ["embed"], root) }));
});
afterAll(() => graph.close());

describe("links", () => {
  test.each(LINKS.map((link, n) => [...link, n]))("%j leads to %s", async (_, expected, n) => {
    const found = await graph.column(sql`
      SELECT coalesce(s.qualified_name, l.target_path)
      FROM doc_links l JOIN sections ON sections.id = l.section_id LEFT JOIN symbols s ON s.id = l.target_id
      WHERE heading = ${`Case ${n}`}`);
    expect(found).toEqual(expected ? [expected] : []);
  });

  test("are asked for from either end, and are edges", async () => {
    const { results } = await ask("doc-links", { target: "read_entries" });
    const section = results.find(({ path }) => path === "guide.docx");
    expect(section).toMatchObject({ heading: "Ledger guide > Posting", line: 7, mention: "read_entries()" });
    const document = await ask("doc-links", { target: "guide.docx" });
    expect(names(document.results)).toEqual(["Ledger.post", "read_entries"]);
    expect(document.linked_from).toMatchObject([{ path: "docs/links.md" }]);
    expect((await ask("doc-links", { target: section.id })).results).toEqual(document.results);
    expect(await graph.column(sql`SELECT kind FROM edges WHERE source_id = ${section.id}`)).toEqual([
      "doc_link",
      "doc_link",
    ]);
  });
});

test("docs filters by scope and pattern, and says why a document is unreadable", async () => {
  const paths = async (input) => (await ask("docs", input)).results.map(({ path }) => path);
  expect(await paths({ scope: "docs/" })).toEqual(["docs/links.md"]);
  expect(await paths({ pattern: "退款" })).toEqual(["guide.docx"]);
  expect((await ask("docs", { pattern: "*.PDF" })).results).toMatchObject([
    { unreadable: expect.stringContaining("encrypted") },
  ]);
  await expect(ask("docs", { scope: "doc" })).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
});

test("conventions come with evidence, and a scope has only its own", async () => {
  const evidence = async (input) =>
    Object.fromEntries((await ask("conventions", input)).results.map((row) => [row.rule, row.evidence]));
  expect(await evidence({})).toMatchObject({
    "Never round an amount.": "AGENTS.md:3",
    "One assertion in each test": "tests/AGENTS.md:1",
    "EditorConfig for *: indent_size = 4": ".editorconfig:1",
    "python functions and methods are named in snake_case": "48 of 48 cases, such as to_json",
    "python tests use pytest": "3 of 3 cases, such as test_post_0",
    'Commit subjects follow Conventional Commits, as in "fix(scope): …"': "3 of 3 cases, such as chore: nothing",
  });
  const rules = Object.keys(await evidence({ scope: "books" }));
  expect(rules).toContain("Never round an amount.");
  expect(rules.filter((rule) => rule.includes("test"))).toEqual([]);
});

describe("context", () => {
  test("gives the code and what surrounds it, the most used caller first", async () => {
    const answer = await ask("context", { target: "Ledger.post" });
    expect(answer.code.content).toBe("    def post(self, entry):\n        check_entry(entry or 0)");
    expect(answer.callers[0]).toMatchObject({ name: "report_7", sites: [{ text: "Ledger().post(7)" }] });
    expect(names(answer.callees)).toEqual(["check_entry"]);
    expect(answer.tests[0].path).toBe("tests/test_ledger.py");
    expect(answer.docs.map(({ path }) => path)).toContain("guide.docx");
    expect(answer.history.map(({ subject }) => subject)).toEqual(["fix(ledger): check twice", "feat: keep books"]);
  });

  test("keeps to one scope, at the depth asked for", async () => {
    const answer = await ask("context", { target: "Ledger.post", scope: "callers", depth: 2, max_tokens: 9000 });
    expect(answer.callers.at(-1)).toMatchObject({ name: "main", depth: 2 });
    expect([answer.callees, answer.docs, answer.history, answer.truncated]).toEqual([
      undefined,
      undefined,
      undefined,
      false,
    ]);
  });

  test("names what it left out", async () => {
    const { callers, omitted, truncated } = await ask("context", {
      target: "Ledger.post",
      scope: "callers",
      max_tokens: 600,
    });
    const all = await ask("context", { target: "Ledger.post", scope: "callers", max_tokens: 9000 });
    expect(truncated).toBe(true);
    expect(omitted.callers.count).toBe(all.callers.length - callers.length);
    expect(omitted.callers.next[0]).toBe(all.callers[callers.length].qualified_name);
    const { code } = await ask("context", { target: "main", max_tokens: 600 });
    expect(code.omitted_lines).toBe(`${code.end_line + 1}-203`);
  });
});

test("the overview leads with what the rest depends on", async () => {
  const answer = await ask("overview");
  expect([answer.modules[0].path, answer.symbols[0].name, answer.documents[0].path]).toEqual([
    "books/ledger.py",
    "Ledger",
    "README.md",
  ]);
  expect(answer.entry_points).toContainEqual({ path: "books/cli.py", line: 2, reason: "main function" });
  expect(names((await ask("overview", { scope: "tests" })).symbols)).toContain("make_ledger");
});

test.each([200, 333, 800, 2400])("answers keep to %i tokens", async (max_tokens) => {
  const targets = ["Ledger.post", "Book", "main", "books/reports.py", "books", "docs/links.md"];
  const answers = [ask("overview", { max_tokens }), ...targets.map((target) => ask("context", { target, max_tokens }))];
  for (const answer of await Promise.all(answers)) {
    expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThanOrEqual(max_tokens * 4);
  }
});

test("the command shows numbered code", () => {
  expect(runBrain(root, ["context", "Ledger.post"]).stdout).toContain("6      def post(self, entry):");
});
