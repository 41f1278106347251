// A real Chromium, against `brain ui` as it is built.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { serverCommand } from "./mcp.ts";

const FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
const WAIT_MS = 90_000;

const servers = [];
let launching;
afterAll(async () => {
  await Promise.all(servers.map(stop));
  await (await launching)?.close();
});

export async function stop(server) {
  if (server.exitCode === null && server.kill()) await once(server, "exit");
}

/** Starts `brain ui` on a free port, and gives the address that it prints. */
export async function startUi(root: string, flags = ["--no-open"], env = {}) {
  const { command, args } = serverCommand(root, ["ui", ...(flags.includes("--port") ? [] : ["--port", "0"]), ...flags]);
  const server = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "ignore"] });
  servers.push(server);
  const url = String((await once(server.stdout, "data"))[0]).trim();
  return { server, url, origin: new URL(url).origin, token: new URL(url).hash.replace("#token=", "") };
}

/** Opens a view. The test fails if the page throws, breaks its security policy or asks another host for anything. */
export async function visit(url: string, path = "/", options = {}) {
  const executablePath =
    process.env.BRAIN_BROWSER ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim();
  const browser = await (launching ??= chromium.launch({ executablePath, args: FLAGS }));
  const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, ...options });
  context.setDefaultTimeout(WAIT_MS);
  const page = await context.newPage();
  const { origin, hash } = new URL(url);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(origin + path + hash);
  return page;
}

/** For `await until(() => …).toBe(…)`. */
export const until = (read) => expect.poll(read, { timeout: WAIT_MS });

export const textsOf = (locator) => until(() => locator.allTextContents());

/** The serious findings of axe. */
export async function barriersOn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
}

export async function downloaded(page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
