// What the users of bot-brain and mycodemap rely on, and answers that must read well.
import { beforeAll, expect, test } from "vitest";
import { blocksOf } from "../../cli/show-answer.ts";
import { chooseTools, describeTool } from "../../mcp/tools.ts";
import { indexed } from "../history/support.ts";
import { queryNamed, type Ask } from "../support/ask.ts";
import { filesOf } from "../support/link.ts";
import { commit, newFolder } from "../support/project.ts";

const FILES: Record<string, string> = filesOf(`
  #- README.md
  # Polls

  Runs polls for a club.

  ## Getting started

  Install it.

  ### On a server

  Use a service.

  ## Licence
  #- CONTRIBUTING.md
  # Contributing

  Some people force-push. Please don't do that. Tests must pass before a merge.

  Run the linter:

      make lint
  #- polls.py
  class Poll:
      def close(self):
          return 1

      def open(self):
          return 2

  def poll(): pass
  def only_tested(): pass
  def only_on_top(): pass
  def finish(): Poll().close()
  def main(): finish()
  only_on_top()
  #- other.py
  def Poll(): pass
  #- tests/test_polls.py
  from polls import only_tested
  def test_it(): only_tested()
  //- go.mod
  module example.com/club
  //- main.go
  package main
  import "example.com/club/store"
  func start() { load() }
  func load() { store.New(); store.Open() }
  //- store/store.go
  package store
  func New() {}
  func Open() {}`);

let ask: Ask;
beforeAll(async () => {
  const root = newFolder();
  commit(root, "🎉 Start", FILES);
  const edited = FILES["polls.py"]!.replace("return 1", "return 10");
  commit(root, "🐛 Mend both", { "polls.py": edited.replace("return 2", "return 20") });
  commit(root, ":memo: Explain");
  ({ ask } = await indexed(root));
});

const shown = async (name: string, input: object) => blocksOf(queryNamed(name), await ask(name, input)).filter(Boolean);

test("a kind chooses among namesakes, and a method is a function", async () => {
  expect(await ask("code", { target: "Poll", kind: "class" })).toMatchObject({ path: "polls.py", start_line: 1 });
  expect(await ask("code", { target: "Poll", kind: "function" })).toMatchObject({ path: "other.py" });
  expect((await ask("code", { target: "close", kind: "function" })).symbol.qualified_name).toBe("Poll.close");
  expect((await ask("locate", { name: "close", kind: "function" })).results).toHaveLength(1);
  await expect(ask("code", { target: "close", kind: "class" })).rejects.toThrow(/No indexed class matches/);
});

test("a name may be in any case, unless something has it exactly", async () => {
  expect((await ask("calls", { target: "poll.CLOSE" })).callers[0].name).toBe("finish");
  expect((await ask("locate", { name: "POLL" })).results).toHaveLength(3);
  expect((await ask("locate", { name: "poll" })).results).toHaveLength(1);
});

test("a document has an outline, and a section is read by its title, with those below it", async () => {
  const { sections } = await ask("file", { path: "README.md" });
  expect(sections.map(({ heading, line }) => `${line} ${heading}`)).toEqual([
    "1 Polls",
    "5 Getting started",
    "9 On a server",
    "13 Licence",
  ]);
  for (const target of ["Getting started", "README.md#getting-started"])
    expect(await ask("code", { target })).toMatchObject({ path: "README.md", start_line: 5, end_line: 12 });
});

test("history gives the diffs of a file, or of one symbol in it", async () => {
  const newest = async (target) => (await ask("history", { target, diffs: true })).commits[0].diff;
  expect(await newest("Poll.close")).toBe("@@ line 2\n     def close(self):\n-        return 1\n+        return 10");
  expect(await newest("polls.py")).toMatch(/\+ +return 10\n[^]*\+ +return 20/);
});

test("mycodemap's clients find their fields", async () => {
  const answer = await ask("codemap_impact", { symbol: "close", depth: 20 });
  const [finish, main] = answer.affected_symbols;
  expect(answer).toMatchObject({ status: "ok", confidence: "high" });
  expect(main).toMatchObject({ symbol: { name: "main", file_path: "polls.py" }, depth: 2 });
  expect(main.path).toEqual([answer.root_symbol.id, finish.symbol.id, main.symbol.id]);
  expect(await ask("codemap_query", { symbol: "close" })).toMatchObject({ status: "ok", confidence: "high" });
});

test("an overview opens with what the project is", async () => {
  expect((await shown("overview", {}))[0]).toMatch(
    /: Runs polls for a club\.\nIt has \d+ lines of code, mainly python and go\.$/,
  );
});

test("a trace is a tree, and names Go's packages", async () => {
  expect(await shown("trace", { name: "start" })).toEqual(["start\n  → load\n    → store.New\n    → store.Open"]);
  expect((await ask("locate", { name: "store.New" })).results).toHaveLength(1);
});

test("the reach of a change agrees with the callers below it", async () => {
  const reasons = async (target) => (await ask("impact", { target })).risk.reasons;
  expect(await reasons("only_tested")).toContain("Reach: only tests are known to depend on it.");
  expect(await reasons("only_on_top")).toContain("Reach: 1 dependent symbol in 1 file, tests aside.");
});

test("an emoji is a convention, and a sentence that needs its neighbour is none", async () => {
  const rules = (await ask("conventions")).results.map(({ rule }) => rule);
  expect(rules).toEqual(
    expect.arrayContaining([
      "Commit subjects start with an emoji",
      "Tests must pass before a merge.",
      "Run the linter: make lint",
    ]),
  );
  expect(rules).not.toContain("Please don't do that.");
});

test("the list of tools stays within 24 KB", () => {
  expect(Buffer.byteLength(JSON.stringify({ tools: chooseTools("all", true).map(describeTool) }))).toBeLessThan(24_000);
  expect(Buffer.byteLength(JSON.stringify(chooseTools("all", true, true).map(describeTool)))).toBeLessThan(24 * 1024);
});
