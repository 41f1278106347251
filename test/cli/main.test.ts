import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { formatTable } from "../../cli/output.ts";
import { version } from "../../project/installation.ts";
import { referenceFolder, referencePages } from "../../scripts/reference/pages.ts";
import { brain, indexTree, newFolder, runBrain, writeTree } from "../support/project.ts";

let root: string;
beforeAll(() => {
  root = indexTree({ "a.py": "def help():\n    unknown.thing()\n\ndef main():\n    help()\n", "data.py": "\0\0\0" });
});

test("a query prints a table, and takes global flags on either side", () => {
  expect(runBrain(root, ["locate", "help"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^symbol +kind +at +signature\nhelp +function +a\.py:1 +def help\(\)/),
  });
  expect(JSON.parse(runBrain(root, ["--json", "calls", "help", "--generation", "1"]).stdout)).toMatchObject({
    callers: [{ name: "main" }],
    graph_status: "complete",
    generation: 1,
    truncated: false,
  });
});

test("a failure goes to stderr, or with --json to stdout, with status 1", () => {
  expect(runBrain(root, ["symbol", "mian"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/"mian".*main/s),
  });
  const { status, stdout } = runBrain(newFolder(), ["locate", "x", "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).error).toEqual({
    code: "GRAPH_NOT_FOUND",
    message: expect.stringContaining("brain pipeline run"),
  });
});

test.each([
  [["locate"], "<name> is missing"],
  [["locate", "a", "--knid", "x"], "knid"],
  [["locate", "a", "b"], "Unknown argument: b"],
  [["calls", "a", "--depth"], "depth"],
  [["calls", "a", "--depth", "deep"], "expected number"],
  [["calls", "a", "--format", "png"], "mermaid"],
  [["locat"], "Did you mean locate? See"],
  [["info", "--wrong"], "wrong"],
  [["serve", "--port", "1"], "--transport streamable-http"],
])("%j is wrong usage, even without a graph", (args, cause) =>
  expect(runBrain(newFolder(), args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) }),
);

test.each(["completion", "false", "-", "- a list", "007", "1e3", '"x"', "a=b"])(
  "the word %j reaches a query as it was typed",
  (word) => expect(JSON.parse(runBrain(root, ["locate", "--json", word]).stdout).error.message).toContain(`"${word}"`),
);

test("words need no quotes, may follow --, and the last of a repeated flag counts", () => {
  const paths = (...args) =>
    JSON.parse(runBrain(root, ["search", "--json", ...args]).stdout).results.map((hit) => hit.path);
  expect(paths("false", "unknown", "thing")).toContain("a.py");
  expect(paths("--", "--unknown")).toContain("a.py");
  expect(paths("unknown", "--scope", "elsewhere/", "--scope", "a.py")).toContain("a.py");
});

test("the built command lays out its help as yargs does unpatched", () =>
  expect(readFileSync(join(referenceFolder, "commands.md"), "utf8")).toContain(runBrain(root, ["--help"]).stdout));

test("version and completion", () => {
  expect(runBrain(root, ["--version"]).stdout.trim()).toBe(version);
  expect(runBrain(root, ["--get-yargs-completions", "brain", "calls", "x", "--dir"]).stdout).toContain("--direction");
});

test("info gives counts, skipped files and what has changed since", () => {
  writeTree({ "b.py": "" }, root);
  expect(brain(root, "info")).toMatchObject({
    profile: "full",
    search_strategy: "keyword",
    symbols_by_kind: { function: 2 },
    calls: { total: 2, in_project: 1 },
    files_changed: { added: ["b.py"], changed: [], removed: [] },
    skipped_files: [{ path: "data.py", reason: expect.stringMatching(/binary/i) }],
  });
});

test("a table aligns wide characters, and passes no control character to the terminal", async () => {
  expect(
    await formatTable([
      { name: "汉字", n: 1 },
      { name: "a\u001b[", n: 20 },
    ]),
  ).toBe("name   n\n汉字   1\na\uFFFD[   20");
});

test("docs/reference is current; `make reference` writes it", async () => {
  for (const [file, text] of Object.entries(await referencePages())) {
    expect(readFileSync(join(referenceFolder, file), "utf8"), file).toBe(text);
  }
});
