import { expect } from "vitest";
import { startUi, stop, textsOf, visit } from "../support/browser.ts";
import { startHttp } from "../support/mcp.ts";
import { testWith } from "../support/programs.ts";
import { brain, writeTree } from "../support/project.ts";
import { STORE } from "./store.ts";

const inBrowser = testWith("chromium");

inBrowser("it says why there is no graph, opens the first one, and follows edits from the same place", async () => {
  const long = Array.from({ length: 300 }, (_, n) => `def step${n}(): pass\n`).join("");
  const root = writeTree({ "long.py": long, ".brain/config.yaml": "project: [" });
  const { url, origin, key, server } = await startUi(root);
  const page = await visit(url, "/code?path=long.py&symbol=step5");
  await page.getByRole("heading", { name: "The graph could not be built" }).waitFor();
  await page.getByText("config.yaml").waitFor();
  expect(page.url()).not.toContain("key");

  writeTree({ ".brain/config.yaml": "" }, root);
  await page.locator(".ref.chosen").waitFor();
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 4000));
  const line = page.locator(".cm-line", { hasText: "step210()" });
  await line.locator(".ref").waitFor();
  writeTree({ "long.py": long.replace("step210(): pass", "step210(): step5()") }, root);
  await line.locator(".ref.chosen").waitFor();
  expect((await line.boundingBox()).y).toBeLessThan(500);
  await textsOf(page.getByRole("list", { name: "References" }).locator(".tag")).toEqual(["definition", "call"]);

  await line.locator(".ref.chosen").click();
  await textsOf(page.locator(".cm-line.named")).toEqual(["def step5(): pass"]);
  await page.goBack();
  await textsOf(page.locator(".cm-line.named")).toEqual(["def step210(): step5()"]);

  await stop(server);
  await page.getByText("this page goes on from here").waitFor();
  await line.waitFor();

  // What the tab goes on sending to the port opens no later server.
  const next = await startUi(root, ["--no-open"], {}, new URL(origin).port);
  await page.getByRole("heading", { name: "This needs a key" }).waitFor();
  expect(await page.evaluate(() => Object.values(localStorage))).toEqual([key]);
  await page.evaluate((hash) => (location.hash = hash), new URL(next.url).hash);
  await page.locator(".cm-line.named").waitFor();
});

inBrowser("the MCP server offers the same pages, which say what is stale and what a mini graph lacks", async () => {
  const root = writeTree({ ...STORE, "shop/__init__.py": "" });
  brain(root, "pipeline", "run", "--profile", "mini", "--skip", "embed");
  const { url, token } = await startHttp(root);
  const page = await visit(url, "/graph?symbol=Cart.total");
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("brain pipeline run --profile full").waitFor();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token);
  writeTree({ "shop/cart.py": `# edited\n${STORE["shop/cart.py"]}` }, root);
  await visit(url, "/code?path=shop/cart.py");
  await page.getByText("# edited").waitFor();
  await page.getByText("changed after the graph was built").waitFor();
});
