import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { startUi, stop, textsOf, until, visit } from "../support/browser.ts";
import { startHttp } from "../support/mcp.ts";
import { testWith } from "../support/programs.ts";
import { brain, runBrain, writeTree } from "../support/project.ts";
import { STORE, committedStore } from "./store.ts";

const inBrowser = testWith("chromium");

inBrowser("it says why there is no graph, opens the first one, and follows edits from the same place", async () => {
  const long = Array.from({ length: 300 }, (_, n) => `def step${n}(): pass\n`).join("");
  const root = writeTree({ "long.py": long, ".brain/config.yaml": "project: [" });
  const { url, server } = await startUi(root);
  const page = await visit(url, "/code?path=long.py&symbol=step5");
  await page.getByRole("heading", { name: "The graph could not be built" }).waitFor();
  await page.getByText("config.yaml").waitFor();

  writeTree({ ".brain/config.yaml": "" }, root);
  await page.locator(".ref.chosen").waitFor();
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 4000));
  const line = page.locator(".cm-line", { hasText: "step210()" });
  await line.locator(".ref").waitFor();
  writeTree({ "long.py": long.replace("step210(): pass", "step210(): step5()") }, root);
  await line.locator(".ref.chosen").waitFor();
  expect((await line.boundingBox()).y).toBeLessThan(500);
  await textsOf(page.getByRole("list", { name: "References" }).locator(".tag")).toEqual(["definition", "call"]);

  await stop(server);
  await page.getByText("this page goes on from here").waitFor();
  await line.waitFor();
});

inBrowser("the MCP server offers the same pages, which say what is stale and what a mini graph lacks", async () => {
  const root = writeTree({ ...STORE, "shop/__init__.py": "" });
  brain(root, "pipeline", "run", "--profile", "mini", "--skip", "embed");
  const { url, token } = await startHttp(root);
  const page = await visit(url, "/graph?symbol=Cart.total");
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("brain pipeline run --profile full").waitFor();
  writeTree({ "shop/cart.py": `# edited\n${STORE["shop/cart.py"]}` }, root);
  await page.goto(new URL("/code?path=shop/cart.py", url).href);
  await page.getByText("# edited").waitFor();
  await page.getByText("changed after the graph was built").waitFor();
});

inBrowser("a browser is started with a ticket that works once, and the first screen is light", async () => {
  const bin = writeTree({ "xdg-open": '#!/bin/sh\necho "$1" > "$(dirname "$0")/opened"\n' });
  chmodSync(join(bin, "xdg-open"), 0o755);
  const { origin, token } = await startUi(committedStore(), ["--no-watch"], { PATH: `${bin}:${process.env.PATH}` });
  const opened = () => (existsSync(join(bin, "opened")) ? readFileSync(join(bin, "opened"), "utf8").trim() : "");
  await until(opened).toContain("#ticket=");
  expect(opened()).not.toContain(token);

  const page = await visit(opened());
  await page.locator(".tile").first().waitFor();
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
  const again = await fetch(`${origin}/api/ticket`, { method: "POST", body: opened().split("=")[1] });
  expect(again.status).toBe(401);
});

test("answers need the token and this origin, and only the view's own files are served", async () => {
  const { origin, token } = await startUi(committedStore(), ["--no-open", "--no-watch"]);
  const authorization = `Bearer ${token}`;
  const ask = (name, headers, body = '{"name":"tax"}') =>
    fetch(`${origin}/api/${name}`, { method: "POST", headers, body });
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await (await ask("locate", { authorization })).json()).results).toMatchObject([{ path: "billing/tax.py" }]);
  const refused = [
    ask("locate", {}),
    fetch(`${origin}/api/status`),
    ask("locate", { authorization, origin: "http://localhost:1" }),
    ask("locate", { authorization }, "[1"),
    ask("constructor", { authorization }),
    fetch(`${origin}/assets/..%2Fbrain.js`),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 401, 403, 400, 404, 404]);
  const page = await fetch(`${origin}/code?path=billing/tax.py`);
  expect(page.headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");
  expect(await page.text()).not.toContain("tax");

  const busy = runBrain(committedStore(), ["ui", "--no-open", "--port", new URL(origin).port]);
  expect(busy).toMatchObject({ status: 1, stderr: expect.stringContaining("choose another --port") });
});
