import { beforeAll, expect } from "vitest";
import { barriersOn, startUi, textsOf, until, visit } from "../support/browser.ts";
import { testWith } from "../support/programs.ts";
import { commit, writeTree } from "../support/project.ts";
import { workspaceOf } from "../support/workspace.ts";
import { MONEY, TREES } from "../workspace/system.ts";

const test = testWith("chromium");

let url;
beforeAll(async () => {
  const roots = Object.fromEntries(Object.entries(TREES).map(([name, tree]) => [name, writeTree(tree)]));
  for (const root of Object.values(roots)) commit(root, "Begin");
  writeTree({ "money/core.py": MONEY.replace("* 100", "* 1000") }, roots.money);
  ({ url } = await startUi((await workspaceOf(roots)).file, ["--no-open", "--no-watch"]));
});

const link = (within, name) => within.getByRole("link", { name }).first();
const titles = (page) =>
  until(async () => (await page.locator(".box > a:not(.action) > text:first-of-type").allTextContents()).sort());
const placeOf = (page) => until(() => ["repository", "path"].map((name) => new URL(page.url()).searchParams.get(name)));

test("the map shows which repository uses which, and its lines lead from one into the next", async () => {
  const page = await visit(url);
  await titles(page).toEqual(["billing", "money", "shop"]);
  expect(await barriersOn(page)).toEqual([]);
  await link(page, "shop has 1 use of billing").press("Enter");
  await link(page.locator("aside"), "POST /invoices/drafts").click();
  await placeOf(page).toEqual(["shop", "cart.js"]);
  await page.locator("a.ref", { hasText: "fetch" }).click();
  await placeOf(page).toEqual(["billing", "billing.py"]);
  await page.locator("a.ref", { hasText: "cents" }).last().click();
  await placeOf(page).toEqual(["money", "money/core.py"]);

  // The panel stays with its symbol in another repository's file.
  await link(page.locator("aside"), "billing:billing.py:10").click();
  await placeOf(page).toEqual(["billing", "billing.py"]);
  await textsOf(page.locator("aside .subject h2")).toEqual(["cents"]);
  await link(page.locator("aside"), "money:money/core.py:8").waitFor();
});

test("search, the graph of calls, SQL and the review cross repositories", async () => {
  const page = await visit(url, "/search?repository=shop&q=main");
  await page.getByRole("option", { name: "money:money/core.py:4" }).first().click();
  await placeOf(page).toEqual(["money", "money/core.py"]);

  await visit(url, "/graph?symbol=draft");
  await titles(page).toEqual(["checkout", "draft", "total"]);
  await link(page, "Show the callees of total").click();
  await titles(page).toEqual(["cents", "checkout", "draft", "total"]);
  await link(page, "checkout to draft").press("Enter");
  await textsOf(page.locator(".cm-line.named")).toEqual([expect.stringContaining("fetch(")]);

  await visit(
    url,
    `/sql?q=${encodeURIComponent("SELECT repository, path, line FROM symbols WHERE name = 'checkout'")}`,
  );
  await link(page.locator(".grid"), "cart.js").click();
  await placeOf(page).toEqual(["shop", "cart.js"]);

  await visit(url, "/change");
  await link(page, "billing:tests/test_total.py").waitFor();
  await textsOf(page.locator(".split .pane h2")).toEqual(["money:money/core.py"]);
  await page.getByText("* 1000").waitFor();
});

test("what only one repository has asks which", async () => {
  const page = await visit(url, "/modules");
  await link(page.locator("main"), "money").click();
  await titles(page).toContain("core.py");
  await page.getByLabel("Repository").selectOption("shop");
  await titles(page).toEqual(["cart.js"]);
});
