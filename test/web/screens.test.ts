import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, test as plainTest, vi } from "vitest";
import { SCREENS } from "../../web/protocol.ts";
import { WINDOW, barriersOn, downloaded, startUi, textsOf, until, visit } from "../support/browser.ts";
import { testWith } from "../support/programs.ts";
import { commit, indexTree, runBrain, writeTree } from "../support/project.ts";
import { MARKUP, STORE } from "./store.ts";

const test = testWith("chromium");
const CALLERS = 5000;

let root, url, origin, key, bin;
beforeAll(async () => {
  const callers = Array.from({ length: CALLERS }, (_, n) => `def user${n}():\n    hub()\n\n\n`).join("");
  root = writeTree({});
  commit(root, `Open ${MARKUP}`, {
    ...STORE,
    "big/hub.py": `def hub(): pass\n${callers}`,
    ".brainignore": "private.py\n",
    "private.py": "a = 1\n",
  });
  const edited = STORE["billing/tax.py"].replace("amount * RATE", "amount * RATE + 1");
  indexTree({}, ["embed"], root);
  writeTree({ "billing/tax.py": edited, "private.py": "a = 'hidden'\n" }, root);
  bin = writeTree({ "xdg-open": '#!/bin/sh\necho "$1" > "$(dirname "$0")/opened"\n' });
  chmodSync(join(bin, "xdg-open"), 0o755);
  ({ url, origin, key } = await startUi(root, ["--no-watch"], { PATH: `${bin}:${process.env.PATH}` }));
  // No generation is to arrive in the middle of a test.
  const status = async () =>
    (await fetch(`${origin}/api/status`, { headers: { authorization: `Bearer ${key}` } })).json();
  await vi.waitUntil(() => status().then(({ generation, progress }) => generation > 1 && !progress), {
    timeout: 200_000,
    interval: 200,
  });
});

const link = (page, name) => page.getByRole("link", { name }).first();
const boxes = (page) =>
  until(async () => (await page.locator(".box > a:not(.action) > text:first-of-type").allTextContents()).sort());

// This comes first, since it needs a tab that has no key yet.
test("a browser is started with a ticket that works once, and the first screen is light", async () => {
  const opened = () => (existsSync(join(bin, "opened")) ? readFileSync(join(bin, "opened"), "utf8").trim() : "");
  await until(opened).toContain("#ticket=");
  expect(opened()).not.toContain(key);

  const page = await visit(opened());
  await page.locator(".tile").first().waitFor();
  expect(page.url()).not.toContain("ticket");
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .filter((name) => name.endsWith(".js")),
  );
  const sizes = await Promise.all(
    scripts.map(async (script) => gzipSync(await (await fetch(script)).arrayBuffer()).length),
  );
  expect(scripts.length).toBeGreaterThan(1);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100_000);
  const again = await fetch(`${origin}/api/key`, {
    method: "POST",
    headers: { authorization: `Bearer ${opened().split("=")[1]}` },
  });
  expect(again.status).toBe(401);
});

plainTest("answers need the key and this origin, and only the view's own files are served", async () => {
  const authorization = `Bearer ${key}`;
  const ask = (name, headers, body = '{"name":"tax"}') =>
    fetch(`${origin}/api/${name}`, { method: "POST", headers, body });
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await (await ask("locate", { authorization })).json()).results).toMatchObject([{ path: "billing/tax.py" }]);
  const refused = [
    ask("locate", {}),
    fetch(`${origin}/api/status`),
    ask("key", {}),
    fetch(`${origin}/mcp`, { method: "POST", headers: { authorization } }),
    ask("locate", { authorization, origin: "http://localhost:1" }),
    ask("locate", { authorization }, "[1"),
    ask("constructor", { authorization }),
    fetch(`${origin}/assets/..%2Fbrain.js`),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 401, 401, 401, 403, 400, 404, 404]);
  for (const screen of SCREENS) {
    const page = await fetch(`${origin}/${screen}?path=billing/tax.py`);
    expect(page.headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");
    expect(await page.text()).not.toContain("tax");
  }

  const busy = runBrain(writeTree({}), ["ui", "--no-open", "--port", new URL(origin).port]);
  expect(busy).toMatchObject({ status: 1, stderr: expect.stringContaining("choose another --port") });
});

test("the map drills down, colours by a measure, and comes back", async () => {
  const page = await visit(url);
  await link(page, "POST /checkout").waitFor();
  await textsOf(page.locator(".about p").first()).toEqual([expect.stringContaining("A shop for the tests")]);
  await page.getByText("Dependencies, and code that a build generates.").waitFor();
  await link(page, /^README.md$/).waitFor();
  await visit(url, "/?folder=shop");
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
  const page = await visit(url, "/code?path=shop/cart.py&line=-1");
  await page.locator(".ref.inferred", { hasText: "total" }).click();
  const references = page.getByRole("list", { name: "References" }).locator(".tag");
  await textsOf(references).toEqual(["definition", "call", "inferred", "call", "possible"]);
  await page.getByLabel("Filter the references").fill("call -inferred");
  await link(page, /test_total/).click();
  await page.getByRole("heading", { name: "test_cart.py" }).waitFor();
  await textsOf(references).toEqual(["call"]);
  expect(new URL(page.url()).searchParams.get("filter")).toBe("call -inferred");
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
  const heights = await page.locator(".arrow.cycle .hit").evaluateAll((paths) => paths.map((path) => path.getBBox().y));
  expect(heights[0]).not.toBe(heights[1]);
  await link(page, "Open shop").click();
  await boxes(page).toContain("<b>odd.py");
  expect(await page.locator(".arrow.cycle").count()).toBe(0);
  const [frame, title, ...inside] = await page
    .locator(".frame, .caption")
    .evaluateAll((own) =>
      [...own, ...document.querySelectorAll("[data-box^='shop/']")].map((each) =>
        each.getBoundingClientRect().toJSON(),
      ),
    );
  expect(title.top).toBeGreaterThan(frame.top);
  expect(Math.min(...inside.map(({ top }) => top))).toBeGreaterThan(title.bottom);
  expect(Math.max(...inside.map(({ bottom }) => bottom))).toBeLessThan(frame.bottom);
  await link(page, "billing imports shop/rates.py on 1 line").press("Enter");
  await page.getByText("from shop.rates import RATE").waitFor();
});

test("a rule that is written while the page is open is marked on its arrow, and leads to its line", async () => {
  const page = await visit(url, "/modules?open=");
  await link(page, "billing imports shop on 1 line").waitFor({ state: "attached" });
  writeTree({ ".brain/config.yaml": "rules: [{ name: <b>pure, forbid: { from: billing, to: shop } }]\n" }, root);
  await link(page, "billing imports shop on 1 line, against <b>pure").waitFor({ state: "attached" });
  expect(await page.locator(".arrow.broken").count()).toBe(1);
  expect(await barriersOn(page)).toEqual([]);
  await link(page.locator("aside"), "Depends on shop/rates.py").click();
  await page.getByText("breaks the rule <b>pure").waitFor();
  await textsOf(page.locator(".cm-line.named")).toEqual(["from shop.rates import RATE"]);
  writeTree({ ".brain/config.yaml": null }, root);
});

test("the review has the risk, the diff and a command to copy, but no text of an ignored file", async () => {
  const page = await visit(url, "/change");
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
  await visit(url, "/generations?from=1");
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

/** The rules of axe that a theme or a width can break. */
const OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"];

for (const [colorScheme, width, rules] of [
  ["light", WINDOW.width],
  ["dark", 700, OF_LOOKS],
]) {
  test(`no screen has a serious barrier or overflows: ${colorScheme}, ${width} pixels`, async () => {
    const page = await visit(url);
    await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ ...WINDOW, width })]);
    const found = [];
    for (const [path, ready] of Object.entries(VIEWS)) {
      await visit(url, path);
      await page.locator(ready).first().waitFor();
      await until(() => page.locator(".loading").count()).toBe(0);
      found.push(...(await barriersOn(page, rules)).map((barrier) => `${path} ${barrier}`));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${path} overflows`);
    }
    expect(found).toEqual([]);
  });
}
