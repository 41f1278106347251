import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { readingHost } from "../../cli/host.ts";
import { blocksOf } from "../../cli/show-answer.ts";
import { commandScript } from "../../project/installation.ts";
import { joinReviews } from "../../query/change/joined-reviews.ts";
import { answerQuery } from "../../query/core/answer.ts";
import { Graph } from "../../query/core/graph.ts";
import { Workspace } from "../../query/core/workspace.ts";
import { TOOLS } from "../../query/list.ts";
import { forWorkspace } from "../../query/workspace/list.ts";
import { commit, git, writeTree } from "../support/project.ts";
import { workspaceOf } from "../support/workspace.ts";
import { BILLING, MONEY, TREES } from "./system.ts";

let roots, workspace;
beforeAll(async () => {
  roots = Object.fromEntries(Object.entries(TREES).map(([name, tree]) => [name, writeTree(tree)]));
  for (const root of Object.values(roots)) commit(root, "Begin");
  workspace = await workspaceOf(roots);
});

const tools = forWorkspace(TOOLS);
const toolOf = (name) => tools.find(({ command, tool }) => name === command || name === tool);

async function ask(name, input = {}) {
  const graph = await Graph.open(workspace.project);
  return answerQuery(toolOf(name), graph, readingHost, input).finally(() => graph.close());
}

const named = (items) => items.map(({ repository, qualified_name }) => `${repository}:${qualified_name}`);
const placed = (items) => items.map(({ repository, path, line }) => `${repository}:${path}:${line}`);

test("a target finds its repository, and is not guessed among several", async () => {
  expect(named((await ask("locate", { name: "main" })).results)).toEqual(["billing:main", "money:main"]);
  expect(named((await ask("locate", { name: "main", repository: "money" })).results)).toEqual(["money:main"]);
  await expect(ask("calls", { target: "main" })).rejects.toMatchObject({
    code: "AMBIGUOUS_EDGE",
    details: { candidates: [{ repository: "billing" }, { repository: "money" }] },
  });
  const homes = {
    "money:main": "money",
    "billing.py:9": "billing",
    "POST /invoices/drafts": "billing",
    "cart.js": "shop",
  };
  for (const [target, home] of Object.entries({ ...homes, [join(roots.shop, "cart.js")]: "shop" }))
    expect((await ask("impact", { target })).repository, target).toBe(home);
  await expect(ask("calls", { target: "centz" })).rejects.toMatchObject({
    details: { candidates: [{ repository: "money", name: "cents" }] },
  });
  await expect(ask("overview")).rejects.toThrow("give one of money, billing, shop as repository");
  await expect(ask("overview", { repository: "bank" })).rejects.toThrow('no repository "bank"');
});

test("calls and traces go through packages, overrides and requests", async () => {
  const { callers } = await ask("calls", { target: "cents", direction: "callers", depth: 3 });
  expect(named(callers)).toEqual([
    "money:Ledger.post",
    "billing:total",
    "billing:draft",
    "billing:test_total",
    "shop:checkout",
  ]);
  expect(callers.at(-1)).toMatchObject({
    via: "POST /invoices/drafts",
    sites: [{ text: expect.stringContaining("fetch(") }],
  });
  expect((await ask("calls", { target: "Strict.check" })).callers).toMatchObject([
    { repository: "money", name: "post", via: "Ledger.check" },
  ]);
  expect(named((await ask("calls", { target: "Ledger.post" })).possible_callers)).toEqual(["billing:pay"]);
  expect((await ask("calls", { target: "total" })).callees).toMatchObject([
    {
      repository: "money",
      name: "cents",
      sites: [{ repository: "billing", path: "billing.py", text: "return cents(amount)" }],
    },
  ]);
  expect((await ask("trace", { name: "checkout", to: "cents" })).call_chain).toEqual([
    "checkout → billing:draft (via POST /invoices/drafts) → total → money:cents",
  ]);
});

test("a call may run the overrides on either side, unless it names its class", async () => {
  const ends = async (target, direction) => named((await ask("calls", { target, direction }))[direction]).sort();
  expect(await ends("Ledger.post", "callees")).toEqual(["billing:Strict.check", "money:Ledger.check", "money:cents"]);
  expect(await ends("tidy", "callees")).toEqual(["billing:Album.shut", "money:Book.shut", "money:Diary.shut"]);
  expect(await ends("Album.shut", "callees")).toEqual(["money:Book.shut"]);
  expect(await ends("Album.shut", "callers")).toEqual(["billing:tidy"]);
});

test("a constructor is called where another repository makes a type that inherits it", async () =>
  expect(named((await ask("calls", { target: "Book.__init__" })).callers)).toEqual(["billing:begin"]));

test("a call into a package of the workspace that is not bound is a possible caller", async () => {
  const { callers, possible_callers } = await ask("calls", { target: "hidden" });
  expect([callers, named(possible_callers)]).toEqual([[], ["billing:near"]]);
});

test("references, routes and search name their repositories", async () => {
  expect(placed((await ask("refs", { name: "cents" })).results).slice(-2)).toEqual([
    "billing:billing.py:2",
    "billing:billing.py:10",
  ]);
  expect((await ask("routes")).results).toMatchObject([
    { repository: "billing", requests: [{ repository: "shop", within: "checkout" }] },
  ]);
  expect((await ask("search", { query: "checkout cart" })).results[0]).toMatchObject({
    repository: "shop",
    path: "cart.js",
    score: 1,
  });
  const { results: all } = await ask("search", { query: "checkout total cents", top_k: 100 });
  expect(new Set(all.map(({ repository }) => repository)).size).toBe(3);
  for (const top_k of [1, 2, 4])
    expect((await ask("search", { query: "checkout total cents", top_k })).results).toEqual(all.slice(0, top_k));
  expect((await ask("search", { query: "checkout cart", repository: "money" })).results).toEqual([]);
  expect((await ask("list_repositories")).results).toMatchObject([
    { name: "money", used_by: ["billing"], depends_on: [] },
    { name: "billing", used_by: ["shop"], depends_on: [{ repository: "money", packages: ["money"] }] },
    { name: "shop", depends_on: [{ repository: "billing", routes: 1, uses: 1 }] },
  ]);
});

test("a change reaches the tests of other repositories, each with its own command", async () => {
  const answer = await ask("tests", { target: "cents" });
  expect(answer.results.map(({ chain }) => chain)).toEqual([
    "test_total → total → money:cents",
    "pays → checkout → billing:draft → total → money:cents",
  ]);
  expect(blocksOf(toolOf("tests"), answer)[1]).toMatch(/^# in billing\n.*pytest.*\n# in shop\nnode --test/);
  const { risk, overrides, importers } = await ask("impact", { target: "Ledger" });
  expect(risk.reasons).toContain("Other repositories: 2 dependent symbols in billing.");
  expect(named(overrides)).toEqual(["billing:Strict", "billing:Strict.check"]);
  expect(placed(importers)).toContain("billing:billing.py:2");
});

test("a review finds what other repositories still use, in every checkout that changed", async () => {
  writeFileSync(join(roots.money, "money/core.py"), MONEY.replaceAll("cents", "pennies"));
  writeFileSync(join(roots.billing, "billing.py"), BILLING.replace("/drafts", "/new"));
  try {
    const one = await ask("review", { repository: "money" });
    expect(placed(one.broken_references)).toEqual(
      expect.arrayContaining(["billing:billing.py:2", "billing:billing.py:10"]),
    );
    expect([one.risk.level, ...one.tests.map(({ repository }) => repository)]).toEqual(["high", "billing", "shop"]);
    const both = await ask("review", { limit: 50 });
    expect(both.files.map(({ repository }) => repository)).toEqual(["money", "billing"]);
    expect(both.broken_references).toContainEqual(
      expect.objectContaining({ repository: "shop", symbol: "POST /invoices/drafts" }),
    );
  } finally {
    writeFileSync(join(roots.money, "money/core.py"), MONEY);
    writeFileSync(join(roots.billing, "billing.py"), BILLING);
  }
});

test("a review of checkouts that did not change names the commit of each", async () => {
  const commits = Object.entries(roots).map(
    ([name, root]) => `${git(root, "rev-parse", "HEAD").slice(0, 10)} in ${name}`,
  );
  expect(toolOf("review").show!(await ask("review"), {})).toEqual([`Nothing differs from ${commits.join(", ")}.`]);
});

test("a function that only another repository's tests reach is not untested", async () => {
  writeFileSync(
    join(roots.money, "money/core.py"),
    MONEY.replace("* 100", "* 1e2").replace("forgotten(): pass", "forgotten(): 1"),
  );
  try {
    expect(named((await ask("review")).untested)).toEqual(["money:forgotten"]);
  } finally {
    writeFileSync(join(roots.money, "money/core.py"), MONEY);
  }
});

test("a check holds each repository to its own rules", async () => {
  await expect(ask("check")).rejects.toThrow("No repository has rules");
  const rules = {
    billing: { name: "plain", forbid: { from: "billing.py", to: "package:fastapi" } },
    shop: { name: "untested", forbid: { from: "cart.test.js", to: "cart.js" } },
  };
  const configure = (text) =>
    Object.entries(rules).map(([name, rule]) => writeTree({ ".brain/config.yaml": text(rule) }, roots[name]));
  configure((rule) => JSON.stringify({ rules: [rule] }));
  try {
    const all = await ask("check");
    expect([all.new_count, ...placed(all.violations)]).toEqual([2, "billing:billing.py:1", "shop:cart.test.js:2"]);
    expect(toolOf("check").formats.sarif(all)).toContain('"uriBaseId": "shop"');
    expect(placed((await ask("check", { rule: "plain" })).violations)).toEqual(["billing:billing.py:1"]);
  } finally {
    configure(() => null);
  }
});

test("a review of several repositories fails a gate if that of one would", () => {
  const reviewOf = (level) => ({ risk: { level, reasons: [], blind_spots: [] }, commands: [] });
  const levelOf = (...levels) => joinReviews(levels.map(reviewOf), []).risk.level;
  expect([levelOf("medium", "unknown"), levelOf("unknown", "high"), levelOf("low", "medium")]).toEqual([
    "unknown",
    "high",
    "medium",
  ]);
});

test("SQL reads all repositories as one, and nothing else", async () => {
  const rows = async (query, more) =>
    (await ask("run_sql", { query, ...more })).rows.map((row) => Object.values(row).join(" "));
  const joined =
    "SELECT DISTINCT x.repository, s.name FROM cross_refs x JOIN symbols s ON (s.repository, s.id) = (target_repository, target_id) WHERE x.kind IN ('call', 'request') ORDER BY ALL";
  expect(await rows(joined)).toEqual(["billing cents", "billing shut", "shop draft"]);
  expect(await rows("SELECT DISTINCT repository FROM unused_symbols WHERE qualified_name = 'cents'")).toEqual([]);
  expect(await rows("SELECT repository FROM untested_symbols WHERE qualified_name = 'cents'")).toEqual(["money"]);
  expect(await rows("SELECT qualified_name FROM unused_symbols", { repository: "money" })).toEqual(
    expect.not.arrayContaining(["Ledger"]),
  );
  expect(await rows("SELECT DISTINCT repository FROM calls", { repository: "money" })).toEqual(["money"]);
  expect(await rows("SHOW TABLES")).toEqual(expect.arrayContaining(["repositories", "cross_refs", "hotspots"]));
  await expect(rows("FROM query_table('sym' || 'bols')")).rejects.toThrow("write the name of the table");
  await expect(rows(`FROM read_text('${workspace.file}')`)).rejects.toThrow("Permission");
});

test("the commands take the workspace, and those for one project refuse it", () => {
  const run = (...args) =>
    spawnSync(process.execPath, [commandScript, ...args, "--workspace", workspace.file], { encoding: "utf8" });
  expect(run("calls", "cents").stdout).toContain("billing:billing.py:10");
  expect(run("sql", "SELECT count(*) AS n FROM repositories", "--format", "csv").stdout).toBe("n\n3\n");
  expect(run("build").stderr).toContain("takes no --workspace");
});

test("no all-clear is given while a consumer is ahead of its graph, or a repository failed", async () => {
  expect((await ask("calls", { target: "forgotten" })).blind_spots).toBeUndefined();
  writeFileSync(join(roots.billing, "new.py"), "from money.core import forgotten\nforgotten()\n");
  expect((await ask("calls", { target: "forgotten" })).blind_spots).toEqual([
    expect.stringMatching(/^In billing: .*new\.py.*`brain workspace run`/),
  ]);
  await workspace.publish({ shop: { name: "shop", root: null, result: "missing", detail: "It is gone." } });
  const { callers, blind_spots } = await ask("calls", { target: "draft" });
  expect([named(callers), blind_spots]).toEqual([["shop:checkout"], [expect.stringContaining("could not index shop")]]);
});

test("only a few graphs stay open, and none is closed while it is used", async () => {
  const [open, repositories] = [new Set(), Array.from({ length: 50 }, (_, i) => ({ name: `r${i}`, graph: {} }))];
  const peers = new Workspace(
    undefined,
    repositories,
    async ({ name }) => (open.add(name), { close: () => open.delete(name) }),
  );
  await peers.use("r0", async () => {
    for (const { name } of repositories)
      await peers.use(name, async () => expect([open.has(name), open.has("r0")]).toEqual([true, true]));
  });
  expect(open.size).toBe(20);
});
