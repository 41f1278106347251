import { utimesSync } from "node:fs";
import { join } from "node:path";
import markdownIt from "markdown-it";
import { beforeAll, describe, expect, test } from "vitest";
import { indexed, projectAt } from "../history/support.ts";
import { openProject, queryNamed, type Ask } from "../support/ask.ts";
import { run } from "../support/pipeline.ts";
import { brain, commit, git, newFolder, writeTree } from "../support/project.ts";
import { CART, PRICES, STORE } from "./store.ts";

const root = newFolder();
let before: Ask;

const EDITS = {
  "store/prices.py": PRICES.replace("def discount", "def rebate").replace(
    "tax(amount)",
    "tax(amount: int | None, tag='<b>`')",
  ),
  "store/cart.py": `${CART}\n    def clear(self):\n        return 0\n`,
  "store/templates.py": null,
  "tests/test_new.py": "def test_new():\n    assert True\n",
};

beforeAll(async () => {
  commit(root, "Start", STORE);
  ({ ask: before } = await indexed(root));
});

test("a file that was only touched is no change", async () => {
  utimesSync(join(root, "store/cart.py"), 1, 1);
  expect(await before("review")).toMatchObject({ files: [], changed_symbols: [], tests: [], risk: { level: "low" } });
});

test("an unknown base is refused", () =>
  expect(before("review", { base: "--output=x" })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" }));

describe.each(["older", "newer"])("with a graph that is %s than the edits", (age) => {
  let answer: Awaited<ReturnType<Ask>>;
  beforeAll(async () => {
    writeTree(EDITS, root);
    answer = await (age === "older" ? before : (await indexed(root)).ask)("review");
  });
  const listed = (name: string, ...fields: string[]) =>
    answer[name].map((item: Record<string, string>) => fields.map((field) => item[field]).join(" ")).sort();

  test("changed, renamed and deleted symbols, without the class around a new method", () => {
    expect(listed("changed_symbols", "change", "qualified_name")).toEqual([
      "added Cart.clear",
      "added test_new",
      "deleted render",
      "modified tax",
      "renamed rebate",
    ]);
    expect(listed("api_changes", "change", "symbol")).toEqual([
      "added Cart.clear",
      "removed render",
      "renamed rebate",
      "signature tax",
    ]);
  });

  test("what still uses a name that is gone", () => {
    expect(listed("broken_references", "symbol", "path", "line")).toEqual(
      expect.arrayContaining([
        "discount store/cart.py 1",
        "discount store/cart.py 13",
        expect.stringContaining("other/test_mail.py 2"),
      ]),
    );
    expect(answer.risk.level).toBe("high");
  });

  test("a test that names what is gone is the first to run", () =>
    expect(answer.tests[0]).toMatchObject({
      path: "other/test_mail.py",
      likelihood: "likely",
      reason: expect.stringContaining("which is gone"),
    }));

  test("callers, tests, untested changes, documents and owners", () => {
    expect(listed("callers", "qualified_name")).toContain("Cart.total");
    expect(listed("tests", "path")).toEqual(
      expect.arrayContaining(["other/test_mail.py", "tests/test_new.py", "tests/test_prices.py"]),
    );
    expect(listed("untested", "qualified_name")).toEqual(["Cart.clear", "rebate"]);
    expect(listed("documents", "path", "mention")).toContain("README.md discount");
    expect(answer).toMatchObject({ owners: ["@store/team"], reviewers: ["Test"] });
    expect(answer.risk.blind_spots.join().includes("The graph is older")).toBe(age === "older");
  });

  test("in Markdown, code stays text", () => {
    const html = markdownIt({ html: true }).render(queryNamed("review").formats!.markdown!(answer));
    expect(html).toContain("<td><code>def tax(amount: int | None, tag='&lt;b&gt;`')</code></td>");
    expect(html).toContain("<code>@store/team</code>");
  });
});

test("against a branch, that branch's own later work does not count", () => {
  git(root, "switch", "--quiet", "--create", "feature");
  commit(root, "Edit");
  git(root, "switch", "--quiet", "main");
  commit(root, "Elsewhere", { "store/elsewhere.py": "X = 1\n" });
  git(root, "switch", "--quiet", "feature");
  expect(brain(root, "review", "main").files.map(({ path }: { path: string }) => path)).toEqual(
    Object.keys(EDITS).sort(),
  );
  expect(brain(root, "recommend-tests", "--base", "main").results[0].path).toBe("tests/test_new.py");
});

test("without the history stage, risk is unknown and not low", async () => {
  await run(projectAt(root));
  const { ask } = await openProject(root);
  expect((await ask("impact", { target: "tax" })).risk).toMatchObject({
    level: "unknown",
    blind_spots: [expect.stringContaining("history")],
  });
  await expect(ask("owner", { target: "tax" })).rejects.toMatchObject({ code: "tool_unavailable" });
});

test("a rename that leaves an alias breaks nothing, and settings that are code select all tests", async () => {
  const project = newFolder();
  commit(project, "Start", { ...STORE, "setup.py": "NAME = 1\n" });
  const { ask } = await indexed(project);
  writeTree(
    {
      "store/prices.py": `${PRICES.replace("def discount", "def rebate")}\n\ndiscount = rebate\n`,
      "setup.py": "NAME = 2\n",
    },
    project,
  );
  expect(await ask("review")).toMatchObject({ broken_references: [], selected_files: 4 });
});
