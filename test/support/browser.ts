// A real Chromium, against `brain ui` as it is built.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { commandScript } from "../../project/installation.ts";

const FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
const WAIT_MS = 90_000;
export const WINDOW = { width: 1400, height: 850 };

const servers = [];
let launching, tab;
afterAll(async () => {
  await Promise.all(servers.map(stop));
  await (await launching)?.close();
});

export async function stop(server) {
  if (server.exitCode === null && server.kill()) await once(server, "exit");
}

/** Starts `brain ui` on a free port, for a folder or a workspace's file, and gives the address that it prints. */
export async function startUi(root: string, flags = ["--no-open"], env = {}, port = "0") {
  const args = [
    commandScript,
    root.endsWith(".yaml") ? "--workspace" : "--project",
    root,
    "ui",
    "--port",
    port,
    ...flags,
  ];
  const server = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  servers.push(server);
  const url = String((await once(server.stdout, "data"))[0]).trim();
  return { server, url, origin: new URL(url).origin, key: new URL(url).hash.replace("#key=", "") };
}

async function newTab(origin: string) {
  const executablePath =
    process.env.BRAIN_BROWSER ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim();
  const browser = await (launching ??= chromium.launch({ executablePath, args: FLAGS }));
  const page = await browser.newPage({ viewport: WINDOW, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(WAIT_MS);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
  return { origin, page, faults };
}

/**
 * Opens a view. The test fails if the page throws, breaks its security policy or asks another host for anything.
 * Loading a page costs more than most tests, so a server has one tab, which moves from view to view as Back would.
 */
export async function visit(url: string, path = "/") {
  const { origin, hash } = new URL(url);
  const isOpen = tab?.origin === origin;
  if (!isOpen) {
    await tab?.page.close();
    tab = await newTab(origin);
  }
  const { page, faults } = tab;
  onTestFinished(() => expect(faults.splice(0)).toEqual([]));
  if (!isOpen) await page.goto(origin + path + hash);
  else
    await page.evaluate((address) => {
      history.pushState(null, "", address);
      dispatchEvent(new PopStateEvent("popstate"));
      return new Promise(requestAnimationFrame);
    }, path);
  return page;
}

/** For `await until(() => …).toBe(…)`. */
export const until = (read) => expect.poll(read, { timeout: WAIT_MS });

export const textsOf = (locator) => until(() => locator.allTextContents());

/** The serious findings of axe, by some of its rules or by all. */
export async function barriersOn(page, runOnly?: string[]) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const options = { resultTypes: ["violations"], ...(runOnly && { runOnly }) };
  const violations = await page.evaluate(async (given) => (await window.axe.run(given)).violations, options);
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
