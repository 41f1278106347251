import { beforeAll, describe, expect, test } from "vitest";
import { queryNamed, type Ask } from "../support/ask.ts";
import { indexed } from "../history/support.ts";
import { commit, newFolder } from "../support/project.ts";
import { CART, PRICES, STORE } from "./store.ts";

const SETUP = "tests/it's here/test_setup.py";
let ask: Ask;

beforeAll(async () => {
  const root = newFolder();
  commit(root, "Start", { ...STORE, "store/old.py": "" });
  commit(root, "Fix rounding", {
    "store/prices.py": `${PRICES}# a\n`,
    "store/cart.py": `${CART}# a\n`,
    "store/old.py": null,
  });
  commit(root, "Fix it again", { "store/prices.py": PRICES, "store/cart.py": CART });
  ({ ask } = await indexed(root));
});

const field = (items: Record<string, unknown>[], name: string) => items.map((item) => item[name]);

describe("tests", () => {
  const chains = async (target: string) =>
    (await ask("tests", { target })).results.map(
      ({ relation, chain }: Record<string, string>) => `${relation}: ${chain}`,
    );

  test("direct tests come first, then those that get there by calls or by a hook", async () => {
    expect(await chains("tax")).toEqual([
      "direct: test_tax → tax",
      "indirect: test_total → Cart.total → tax",
      "indirect: test_it → SetupTest → SetupTest.setUp → Cart.total → tax",
    ]);
  });

  test("the walk goes through a fixture and an interface", async () => {
    expect(await chains("Disk.put")).toEqual(["indirect: test_fixture → saved → Cart.save → Storage.put → Disk.put"]);
  });

  test("a library's callback and an unresolved call are guesses", async () => {
    expect(await chains("Mailer.emit")).toEqual(["possible: test_send → Mailer ⇢ Mailer.emit"]);
    expect(await chains("Letter.post")).toEqual(["possible: test_send → render ⇢ Letter.post"]);
  });

  test("testing a class does not test each of its methods", async () => {
    expect(await ask("tests", { target: "Cart.sale" })).toMatchObject({
      results: [],
      note: expect.stringContaining("No test"),
    });
  });
});

describe("recommend-tests", () => {
  const chosen = async (...files: string[]) => field((await ask("recommend-tests", { files })).results, "path");

  test("it selects what can be affected and no more, with a command", async () => {
    expect(await ask("recommend-tests", { files: ["store/prices.py"] })).toMatchObject({
      results: [
        { path: "tests/test_prices.py", likelihood: "likely", reason: "runs test_tax → tax; named after it" },
        { path: "tests/test_cart.py" },
        { path: SETUP },
      ],
      suite_files: 4,
      commands: [
        {
          runner: "pytest",
          command: `python -m pytest tests/test_prices.py tests/test_cart.py 'tests/it'\\''s here/test_setup.py'`,
        },
      ],
    });
  });

  test("tests that only load the file are set apart", async () => {
    const { results, likely_commands } = await ask("recommend-tests", { files: ["store/storage.py"] });
    expect(results.at(-1)).toMatchObject({
      path: "tests/test_prices.py",
      likelihood: "reachable",
      reason: "loads store/storage.py",
    });
    expect(likely_commands[0].command).not.toContain("test_prices");
  });

  test("conftest.py, a manifest, test data, a test and a deleted file each select what they can affect", async () => {
    expect((await chosen("tests/conftest.py")).sort()).toEqual([SETUP, "tests/test_cart.py", "tests/test_prices.py"]);
    expect(await chosen("pyproject.toml")).toHaveLength(4);
    expect(await chosen("tests/it's here/rates.csv")).toEqual([SETUP]);
    expect(await chosen("other/test_mail.py")).toEqual(["other/test_mail.py"]);
    expect(await chosen("store/old.py", "README.md")).toEqual([]);
  });

  test("a mistyped path, or none, is an error and not an empty answer", async () => {
    await expect(chosen("store/price.py")).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
    await expect(chosen()).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  });
});

describe("impact", () => {
  test("callers by distance with their lines, and all else that depends on a function", async () => {
    const answer = await ask("impact", { target: "tax" });
    expect(answer).toMatchObject({
      importers: [{ path: "store/cart.py" }, { path: "tests/test_prices.py" }],
      modules: [{ name: "store.cart" }],
      documents: [{ path: "README.md", line: 5 }],
      changes_with: [{ path: "store/cart.py", commits: 3, share: 1 }],
      risk: { level: "low", blind_spots: [] },
    });
    expect(answer.callers[0]).toMatchObject({
      qualified_name: "Cart.total",
      depth: 1,
      sites: [{ line: 10, text: "return tax(1)" }],
    });
    expect(field(answer.callers, "depth")).toEqual([1, 1, 2, 2]);
    expect(field(answer.tests, "name")).toEqual(["test_tax", "test_total", "test_it"]);
  });

  test("a type has subtypes, overrides and uses", async () => {
    const answer = await ask("impact", { target: "Storage" });
    expect(field(answer.overrides, "qualified_name").sort()).toEqual(["Disk", "Disk.put"]);
    expect(field(answer.uses, "qualified_name")).toContain("Cart.__init__");
    expect(field(answer.callers, "qualified_name")).toContain("Cart.save");
    expect(queryNamed("impact").formats!.mermaid!(answer)).toContain('-->|"subtype"|');
  });

  test("each reason for a risk is stated", async () => {
    expect((await ask("impact", { target: "discount" })).risk).toMatchObject({
      level: "medium",
      reasons: [
        "No test reaches it.",
        expect.stringContaining("Public API"),
        "Reach: 1 dependent symbol in 1 file, tests aside.",
      ],
    });
    expect((await ask("impact", { target: "store/prices.py" })).risk.reasons).toContain(
      "Churn: 3 commits in the last year, with 2 fixes.",
    );
  });

  test("an unresolved caller is a blind spot", async () => {
    const { risk, possible_callers } = await ask("impact", { target: "Letter.post" });
    expect(possible_callers).toMatchObject([{ name: "render", sites: [{ text: "return anything.post()" }] }]);
    expect(risk.blind_spots).toEqual([expect.stringContaining("could not be resolved")]);
  });
});
