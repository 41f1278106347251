import { beforeAll, expect } from "vitest";
import { barriersOn, downloaded, startUi, textsOf, until, visit } from "../support/browser.ts";
import { testWith } from "../support/programs.ts";
import { writeTree } from "../support/project.ts";
import { MARKUP, STORE, committedStore } from "./store.ts";

const test = testWith("chromium");
const CALLERS = 5000;

let url;
beforeAll(async () => {
  const callers = Array.from({ length: CALLERS }, (_, n) => `def user${n}():\n    hub()\n\n\n`).join("");
  const root = committedStore({
    "big/hub.py": `def hub(): pass\n${callers}`,
    ".brainignore": "private.py\n",
    "private.py": "a = 1\n",
  });
  const edited = STORE["billing/tax.py"].replace("amount * RATE", "amount * RATE + 1");
  ({ url } = await startUi(writeTree({ "billing/tax.py": edited, "private.py": "a = 'hidden'\n" }, root)));
});

const link = (page, name) => page.getByRole("link", { name }).first();
const boxes = (page) =>
  until(async () => (await page.locator(".box > a:not(.action) > text:first-of-type").allTextContents()).sort());

test("the map drills down, colours by a measure, and comes back", async () => {
  const page = await visit(url);
  await link(page, "POST /checkout").waitFor();
  expect(page.url()).not.toContain("token");
  await textsOf(page.locator(".about p").first()).toEqual([expect.stringContaining("A shop for the tests")]);
  await page.getByText("Dependencies, and code that a build generates.").waitFor();
  await page.goto(new URL("/?folder=shop", url).href);
  await link(page, "Owner").click();
  await link(page, /^shop\/cart.py, 12 lines, @sales/).click();
  await page.getByText("class Cart:").waitFor();
  await page.goBack();
  await link(page, "Tests").click();
  await link(page, /^shop\/cart.py, 12 lines, 67% of functions without a known test/).waitFor();
  await page.reload();
  await page.locator("[aria-current]", { hasText: "Tests" }).waitFor();
});

test("search opens by a key, and finds symbols, routes, files and documents", async () => {
  const page = await visit(url, "/sql");
  await page.getByRole("button", { name: "Search" }).waitFor();
  for (const [typed, title] of [
    ["POST /check", "POST /checkout"],
    ["rates.py", "shop/rates.py"],
    ["store", "Store"],
    ["cart tot", "Cart.total"],
  ]) {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(typed);
    await textsOf(page.locator("[aria-selected=true] .name")).toEqual([expect.stringContaining(title)]);
  }
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Cart.total" }).waitFor();
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("what adds things up?");
  await page.locator("[data-group='By words and meaning']").waitFor();
});

test("a name in the code is a link, and the panel stays with its symbol", async () => {
  const page = await visit(url, "/code?path=shop/cart.py");
  await page.locator(".ref.inferred", { hasText: "total" }).click();
  const references = page.getByRole("list", { name: "References" }).locator(".tag");
  await textsOf(references).toEqual(["definition", "call", "inferred", "call", "possible"]);
  await page.getByLabel("Filter the references").fill("call -inferred");
  await link(page, /test_total/).click();
  await page.getByRole("heading", { name: "test_cart.py" }).waitFor();
  await textsOf(references).toEqual(["call"]);
  for (const [tab, text] of [
    ["Tests", "pytest tests/test_cart.py"],
    ["History", `Open ${MARKUP}`],
    ["Owners", "@sales"],
    ["Documents", "README.md:3"],
  ]) {
    await page.getByRole("complementary").getByRole("link", { name: tab, exact: true }).click();
    await page.getByRole("complementary").getByText(text).first().waitFor();
  }
  expect(await page.evaluate(() => [window.hacked, document.querySelectorAll("img, b").length])).toEqual([
    undefined,
    0,
  ]);
});

test("thousands of references and lines are drawn only where they are seen", async () => {
  const page = await visit(url, "/code?symbol=hub");
  await textsOf(page.getByRole("complementary").getByRole("status")).toEqual(["5,001"]);
  await page
    .getByRole("complementary")
    .locator(".long")
    .evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page
    .getByRole("complementary")
    .getByRole("link", { name: /user4999/ })
    .click();
  await page.locator(".cm-line.named .ref.chosen").waitFor();
  expect(page.url()).toContain("line=19999");
  expect(await page.evaluate(() => document.querySelectorAll("*").length)).toBeLessThan(3000);
  await link(page, "Graph").waitFor();
  await page.getByRole("complementary").getByRole("link", { name: "Graph" }).click();
  await link(page, "4,992 more…").click();
  await link(page, "4,984 more…").waitFor();
});

test("the graph grows on demand, tells kinds of edge apart, and shows the lines behind one", async () => {
  const page = await visit(url, "/graph?symbol=Cart.total");
  await boxes(page).toEqual(["Cart.total", "guess", "settle", "tax", "test_total"]);
  const dashes = await page
    .locator(".arrow path:not(.hit)")
    .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).strokeDasharray));
  expect(new Set(dashes).size).toBe(3);
  await link(page, "Show the callers of settle").click();
  await boxes(page).toContain("checkout");
  await link(page, /^checkout to settle/).press("Enter");
  await page.reload();
  await textsOf(page.locator(".cm-line.named")).toEqual(["    return settle(Cart())"]);

  const view = () => page.locator(".view").getAttribute("transform");
  const before = await view();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await until(view).not.toBe(before);
  const svg = await downloaded(page, "Export SVG");
  expect(svg).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"[^]*stroke-dasharray="7px, 4px"[^]*>checkout</);
});

test("a path leads from a route to a function, and an ambiguous name offers its bearers", async () => {
  const page = await visit(url, "/graph?symbol=checkout");
  await page
    .getByRole("alert")
    .getByRole("link", { name: /api.py/ })
    .click();
  await page.getByLabel("Path to").fill("tax");
  await page.keyboard.press("Enter");
  await boxes(page).toEqual(["Cart.total", "checkout", "settle", "tax"]);
  await page.getByLabel("Path to").fill("guess");
  await page.keyboard.press("Enter");
  await page.getByText("No chain of up to 20 resolved calls reaches guess").waitFor();
});

test("folders open in place, and only a true cycle is marked", async () => {
  const page = await visit(url, "/modules?open=");
  await until(() => page.locator(".arrow.cycle").count()).toBe(2);
  await link(page, "Open shop").click();
  await boxes(page).toContain("<b>odd.py");
  expect(await page.locator(".arrow.cycle").count()).toBe(0);
  await link(page, "billing imports shop/rates.py on 1 line").press("Enter");
  await page.getByText("from shop.rates import RATE").waitFor();
});

test("the review has the risk, the diff and a command to copy, but no text of an ignored file", async () => {
  const page = await visit(url, "/change", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("heading", { name: /risk in 2 files/ }).waitFor();
  await textsOf(page.locator(".cm-changedLine")).toEqual(["    return amount * RATE + 1"]);
  await page.getByRole("button", { name: "Copy" }).click();
  await until(() => page.evaluate(() => navigator.clipboard.readText())).toContain("pytest tests/test_cart.py");
  await link(page, /private.py/).click();
  await page.getByText("The graph does not hold this file").waitFor();
  await page.getByLabel("Against").fill("no-such-branch");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("no-such-branch").waitFor();
});

test("the impact of a symbol, and the difference between generations", async () => {
  const page = await visit(url, "/impact");
  await page.getByRole("combobox").fill("tax");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: /risk to change tax/ }).waitFor();
  await link(page, /^Cart.total/).waitFor();
  await page.goto(new URL("/generations?from=1", url).href);
  await link(page, /^tax changed/).waitFor();
});

test("SQL completes from the schema, links its cells, saves harmless CSV and only reads", async () => {
  const page = await visit(url, "/sql");
  const editor = page.getByRole("textbox", { name: "SQL" });
  async function retype(text) {
    for (const key of ["ControlOrMeta+a", "Backspace"]) await editor.press(key);
    await page.keyboard.insertText(text);
  }
  await retype("FROM symbols SELECT '=1+1' AS sum, path, line, ");
  await editor.pressSequentially("qualified_n");
  await page.getByRole("option", { name: /qualified_name/ }).click();
  await editor.pressSequentially(" WHERE name = 'total' ");
  await page.keyboard.press("Control+Enter");
  await link(page, "shop/cart.py").waitFor();
  expect(await downloaded(page, "Download CSV")).toBe(
    `"sum","path","line","qualified_name"\r\n"'=1+1","shop/cart.py",4,"Cart.total"\r\n`,
  );
  await link(page, "Cart.total").click();
  await textsOf(page.locator(".cm-line.named")).toEqual(["    def total(self):"]);
  await page.goBack();
  await link(page, "The most called functions").click();
  await page.getByRole("cell", { name: "5000" }).waitFor();
  await retype("DROP VIEW symbols");
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("alert").getByText("read-only").waitFor();
});

const VIEWS = {
  "/?folder=shop": ".tile",
  "/search?q=cart": "[role=option]",
  "/routes": "td",
  "/code?path=shop/cart.py&symbol=Cart.total&line=4": ".ref.chosen, .tok-keyword",
  "/graph?symbol=Cart.total": ".tok-keyword",
  "/modules": ".box",
  "/change": ".cm-changedLine",
  "/impact?target=tax": ".risk",
  "/generations?from=1": ".listed",
  "/sql?q=FROM files": "td",
};

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 700],
]) {
  test(`no screen has a serious barrier or overflows: ${colorScheme}, ${width} pixels`, async () => {
    const page = await visit(url, "/", { colorScheme, viewport: { width, height: 800 } });
    await page.locator(".tile").first().waitFor();
    const found = [];
    for (const [path, ready] of Object.entries(VIEWS)) {
      await page.goto(new URL(path, url).href);
      await page.locator(ready).first().waitFor();
      await until(() => page.locator(".loading").count()).toBe(0);
      found.push(...(await barriersOn(page)).map((barrier) => `${path} ${barrier}`));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${path} overflows`);
    }
    expect(found).toEqual([]);
  });
}
