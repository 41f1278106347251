import { Ajv } from "ajv";
import fc from "fast-check";
import markdownIt from "markdown-it";
import { readFileSync, symlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readingHost } from "../../cli/host.ts";
import { answerQuery } from "../../query/core/answer.ts";
import { brokenAmong } from "../../query/rules/violations.ts";
import { indexed } from "../history/support.ts";
import { queryNamed } from "../support/ask.ts";
import { filesOf } from "../support/link.ts";
import { commit, git, newFolder, runBrain, writeTree } from "../support/project.ts";

const FILES = filesOf(`
  #- src/__init__.py
  #- src/web/__init__.py
  from .views import page
  #- src/web/views.py
  from src.service.orders import place
  class Screen:
      def show(self): pass
  def page(): place(Screen())
  #- src/service/orders.py
  from src.domain.cart import total
  def place(screen):
      screen.show()
      total()
  #- src/domain/cart.py
  from src.util.net import fetch
  def total(): pass
  #- src/domain/tax.py
  import os.path
  from src.web import page
  def rate(): page()
  #- src/util/net.py
  import json
  import requests.adapters
  def fetch(): pass
  #- conf/settings.py
  PAGES = ["src.web.views.page"]
  #- loop/a.py
  import loop.b
  #- loop/b.py
  import loop.a
  def late():
      import loop.c
  #- loop/c.py
  import loop.b
  //- cs/Shop.csproj
  <Project Sdk="Microsoft.NET.Sdk"></Project>
  //- cs/Usings.cs
  global using Shop.Orders;
  class Clock {}
  //- cs/Orders/Order.cs
  using Shop.Stock;
  namespace Shop.Orders;
  class Order { Item item; Clock clock; }
  //- cs/Stock/Item.cs
  namespace Shop.Stock;
  class Item { Order order; }
  //- swift/Package.swift
  let package = Package(name: "Shop", targets: [.target(name: "Shop")])
  //- swift/Sources/Shop/Orders/Order.swift
  class Order { var item: Item? }
  //- swift/Sources/Shop/Stock/Item.swift
  class Item { var order: Order? }
  //- go/go.mod
  module example.com/m
  //- go/domain/d.go
  package domain
  import "example.com/m/web"
  func F() { web.A(); web.B() }
  //- go/domain/quiet.go
  package domain
  type Shower interface { Show() }
  //- go/web/a.go
  package web
  func A() {}
  type Page struct{}
  func (Page) Show() {}
  //- go/web/b.go
  package web
  func B() {}
  //- java/shop/domain/D.java
  package shop.domain;
  class D { void f() { shop.web.W.go(); } }
  //- java/shop/web/W.java
  package shop.web;
  public class W { public static void go() {} }
  //- rs/Cargo.toml
  [package]
  name = "r"
  //- rs/src/lib.rs
  mod domain;
  mod web;
  pub struct Error;
  //- rs/src/domain.rs
  use crate::Error;
  pub fn f() -> Error { Error }
  //- rs/src/web.rs
  pub fn page() { crate::domain::f(); }
  //- c/domain/port.h
  void write_port(void);
  //- c/domain/core.c
  #include "port.h"
  void run(void) { write_port(); }
  //- c/web/port.c
  #include "../domain/port.h"
  void write_port(void) {}
  //- ts/index.ts
  export * from "./money";
  export * from "./web/page";
  export * from "./http";
  //- ts/http.ts
  export { default as client } from "axios";
  //- ts/domain/remote.ts
  import { client } from "../index";
  //- ts/tools/merge.ts
  import merge from "lodash.merge";
  import pick from "lodash/pick.js";
  import { merge as whole } from "lodash";
  //- ts/money.ts
  export const cents = 1;
  //- ts/web/page.ts
  export interface Page { title: string }
  //- ts/domain/clean.ts
  import { cents } from "../index";
  export const x = cents;
  //- ts/domain/<b>@team[1].ts
  import { readFileSync } from "node:fs";
  import type { Page } from "../index";
  export let page: Page;
  //- ts/domain/templates/plain.html
  {% load prices %}{{ cart.total }}
  //- ts/domain/templates/live.html
  <script type="module">import { page } from "../../web/page"; page.show();</script>
  //- ts/domain/old.rb
  Page.render(total)`);

const root = newFolder();
let project: Awaited<ReturnType<typeof indexed>>;
beforeAll(async () => {
  commit(root, "Start", FILES);
  project = await indexed(root);
});

const setRules = (...rules: object[]) => writeTree({ ".brain/config.yaml": JSON.stringify({ rules }) }, root);
const check = (input = {}) =>
  answerQuery(queryNamed("check"), project.graph, readingHost, input, {
    caller: "command",
    whole: true,
  });
const brief = ({ violations }) => violations.map(({ path, line, target }) => `${path}:${line} ${target}`);
async function broken(rule: object) {
  setRules({ name: "r", ...rule });
  return brief(await check());
}

const PURE = { name: "pure", forbid: { from: "src/domain/**", to: ["src/web/**", "package:requests"] } };

test("a name in a string is no dependency, though it is a reference", async () => {
  expect(await project.ask("refs", { name: "src.web.views.page" })).toSatisfy((answer) =>
    JSON.stringify(answer).includes("conf/settings.py"),
  );
  expect(await broken({ forbid: { from: "conf/", to: "src/" } })).toEqual([]);
});

test("a forbidden dependency has its line, and its chain where it is indirect", async () => {
  setRules(PURE);
  expect((await check()).violations).toEqual([
    {
      ...{ rule: "pure", path: "src/domain/cart.py", line: 1, target: "package:requests" },
      message: "Depends on package:requests.adapters, through src/util/net.py.",
      chain: [
        { path: "src/domain/cart.py", line: 1, target: "src/util/net.py" },
        { path: "src/util/net.py", line: 2, target: "package:requests.adapters" },
      ],
    },
    {
      rule: "pure",
      path: "src/domain/tax.py",
      line: 2,
      target: "src/web/__init__.py",
      message: "Depends on src/web/__init__.py.",
    },
  ]);
  expect(await broken({ ...PURE, direct: true })).toEqual(["src/domain/tax.py:2 src/web/__init__.py"]);
  expect(await broken({ ...PURE, except: ["src/util", "tax.py"] })).toEqual([]);
});

test.each([
  ["go/domain", "go/web", ["go/domain/d.go:2 go/web"]],
  ["java/shop/domain", "java/shop/web", ["java/shop/domain/D.java:2 java/shop/web/W.java"]],
  ["rs/src/domain.rs", "rs/src/web.rs", []],
  ["rs/src/web.rs", "rs/src/domain.rs", ["rs/src/web.rs:1 rs/src/domain.rs"]],
  ["c/domain", "c/web", []],
  ["ts/domain", "ts/web", ["ts/domain/<b>@team[1].ts:2 ts/web/page.ts"]],
  ["ts/domain", "package:fs", ["ts/domain/<b>@team[1].ts:1 package:node:fs"]],
  ["ts/domain", "package:axios", ["ts/domain/remote.ts:1 package:axios"]],
  ["src/domain/tax.py", "package:os.path", ["src/domain/tax.py:1 package:os.path"]],
  ["src/domain/tax.py", "package:o", []],
  ["src/domain/tax.py", "package:os", ["src/domain/tax.py:1 package:os.path"]],
  ["ts/tools", "package:lodash", ["ts/tools/merge.ts:2 package:lodash/pick.js", "ts/tools/merge.ts:3 package:lodash"]],
  ["ts/tools", "package:lodash.merge", ["ts/tools/merge.ts:1 package:lodash.merge"]],
  ["ts/tools", "package:lodash/pick", ["ts/tools/merge.ts:2 package:lodash/pick.js"]],
  ["ts/tools", "package:lodash/merge", ["ts/tools/merge.ts:3 package:lodash"]],
  ["src/util", "package:req*", ["src/util/net.py:2 package:requests.adapters"]],
  // What a function is handed is not its dependency.
  ["src/service", "src/web", []],
])("from %s to %s, only what the text proves counts", async (from, to, expected) => {
  expect(await broken({ forbid: { from, to } })).toEqual(expected);
});

test("a layer may use those after it, and no others", async () => {
  expect(await broken({ layers: ["src/web/**", "src/service/**", ["src/domain/**", "src/util/**"]] })).toEqual([
    "src/domain/tax.py:2 src/web/__init__.py",
  ]);
  expect(await broken({ layers: ["src/util/**", "src/service/**"] })).toEqual(["src/service/orders.py:1 src/util/**"]);
});

test("every import on a cycle is named, but none that runs later", async () => {
  expect(await broken({ acyclic: ["loop/**", "rs/**"] })).toEqual(["loop/a.py:1 loop/b.py", "loop/b.py:1 loop/a.py"]);
  expect(await broken({ acyclic: "src/**" })).toEqual([]);
  expect(await broken({ acyclic: "src/**", between: "folders" })).toEqual([
    "src/domain/tax.py:2 src/web/__init__.py",
    "src/service/orders.py:1 src/domain/cart.py",
    "src/web/views.py:1 src/service/orders.py",
  ]);
});

test.each(["modules", "folders"])("where a use needs no import, uses make a cycle of %s", async (between) =>
  expect(await broken({ acyclic: ["cs/**", "swift/**"], between })).toEqual([
    "cs/Orders/Order.cs:1 cs/Stock",
    "cs/Stock/Item.cs:2 cs/Orders/Order.cs",
    "swift/Sources/Shop/Orders/Order.swift:1 swift/Sources/Shop/Stock/Item.swift",
    "swift/Sources/Shop/Stock/Item.swift:1 swift/Sources/Shop/Orders/Order.swift",
  ]),
);

test("a rule in SQL reads the graph, and nothing else", async () => {
  expect(await broken({ sql: "SELECT path, line, name AS message FROM symbols WHERE name = 'rate'" })).toEqual([
    "src/domain/tax.py:3 rate",
  ]);
  const file = join(root, "loop/a.py");
  await expect(broken({ sql: `SELECT content AS path FROM read_text('${file}')` })).rejects.toThrow(
    /rule "r".*(Permission|disabled)/,
  );
});

test.each([
  [[], /No rules are set/],
  [[{ name: "r", forbid: { from: "src/domian/**", to: "src/web" } }], /"src\/domian\/\*\*" matches no file/],
  [[{ name: "r", forbid: { from: "src/domain", to: "src/wbe" } }], /"src\/wbe" matches no file/],
  [[{ name: "r", layers: ["src", "src/web"] }], /that no earlier layer has/],
  [[{ name: "r", acyclic: "lib" }], /matches no file/],
  [[{ name: "r", forbids: {} }], /config.yaml:1: .* has no key forbids, only name/],
  [[{ name: "r" }], /must have one of forbid, layers, acyclic, sql/],
  [[PURE, PURE], /must have a name of its own/],
])("rules that could not fail, or make no sense, are refused: %j", async (rules, message) => {
  setRules(...rules);
  await expect(check()).rejects.toMatchObject({ code: "CONFIG_INVALID", message: expect.stringMatching(message) });
});

test("code that no parser reads is a blind spot, unlike a plain template, and names stay text in Markdown and SARIF", async () => {
  setRules(PURE, { name: "web {0}", message: "Ask <i>@all</i>.", forbid: { from: "ts/domain", to: "ts/web" } });
  const answer = await check();
  expect(answer.blind_spots).toEqual([expect.stringContaining("(ts/domain/old.rb, ts/domain/templates/live.html)")]);
  const { markdown, sarif } = queryNamed("check").formats!;
  const html = markdownIt({ html: true }).render(markdown!(answer));
  expect(html).toContain("<code>ts/domain/&lt;b&gt;@team[1].ts:2</code>");
  expect(html).not.toMatch(/<[bi]>/);

  const log = JSON.parse(sarif!(answer));
  const schema = JSON.parse(
    readFileSync("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json", "utf8"),
  );
  const ajv = new Ajv({ validateSchema: false, strict: false, validateFormats: false, unicodeRegExp: false });
  delete schema.id;
  expect([ajv.validate(schema, log), ajv.errors]).toEqual([true, null]);
  expect(ajv.validate(schema, { ...log, runs: [{}] })).toBe(false);
  expect(log.runs[0].results.at(-1).locations[0].physicalLocation.artifactLocation.uri).toBe(
    "ts/domain/%3Cb%3E%40team%5B1%5D.ts",
  );
});

test("SARIF has paths from the top of the repository, where the project lies below it", async () => {
  const top = newFolder();
  const rules = [{ name: "r", forbid: { from: "a.py", to: "package:os" } }];
  commit(top, "Start", { "my app/a.py": "import os\n", "my app/.brain/config.yaml": JSON.stringify({ rules }) });
  const answer = await (await indexed(join(top, "my app"))).ask("check");
  expect(queryNamed("check").formats!.sarif!(answer)).toContain('"uri": "my%20app/a.py"');
});

describe("with a baseline", () => {
  const file = join(root, ".brain/baseline.json");

  test("the command passes, and git sees the file", () => {
    setRules(PURE);
    expect(runBrain(root, ["check"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("src/domain/tax.py:2: [pure]"),
    });
    expect(runBrain(root, ["check", "--update-baseline"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("of the rule pure;"),
    });
    expect(git(root, "status", "--porcelain", "--untracked-files=all")).toContain(".brain/baseline.json");
    commit(root, "Accept");
  });

  const EDITS = {
    "src/domain/tax.py": `# moved down\n${FILES["src/domain/tax.py"]}`,
    "src/domain/cart.py": "def total(): pass\n",
    "src/domain/rebate.py": "def f():\n    from src.web.views import page\n",
  };

  test("a graph that is behind is refused, and a review still shows what the edits add", async () => {
    writeTree(EDITS, root);
    await expect(check()).rejects.toMatchObject({ code: "GRAPH_BEHIND" });
    expect(brief(await project.ask("review"))).toEqual(["src/domain/rebate.py:2 src/web/views.py"]);
  });

  test("moved lines stay excused, and what is fixed is reported", async () => {
    project = await indexed(root);
    const answer = await check();
    expect(brief(answer)).toEqual(["src/domain/rebate.py:2 src/web/views.py"]);
    expect(answer).toMatchObject({
      known_count: 1,
      fixed: [{ rule: "pure", source: "src/domain/cart.py", target: "package:requests" }],
    });
  });

  test("a review leaves out old violations even without one, and fails on the new", async () => {
    rmSync(file);
    expect(brief(await project.ask("review"))).toEqual(["src/domain/rebate.py:2 src/web/views.py"]);
    const { status, stdout } = runBrain(root, ["review", "--fail-on", "high", "--format", "markdown"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^## Review: high risk\n[^<]*To mend \(1\)[^<]*breaks the rule `pure`/);
  });

  test("one that is damaged, or leads out of the project, is named and left as it is", async () => {
    writeTree({ ".brain/baseline.json": "<<<<<<< HEAD\n" }, root);
    await expect(check()).rejects.toThrow(/baseline.json is not a JSON list/);
    const outside = join(writeTree({ "a.json": "[]" }), "a.json");
    rmSync(file);
    symlinkSync(outside, file);
    await expect(check({ update_baseline: true })).rejects.toThrow(/is a link/);
    expect(readFileSync(outside, "utf8")).toBe("[]");
  });
});

test("on any graph, the violations are those that its closure shows, and each chain is a way through it", () => {
  const names = ["a/0", "a/1", "b/0", "b/1", "c/0", "c/1", "c/2"];
  const files = new Map(names.map((path) => [path, { path, module_id: path, folder: null }]));
  const pairs = names.flatMap((path) => names.filter((to) => to !== path).map((to) => ({ path, to })));
  fc.assert(
    fc.property(fc.subarray(pairs, { maxLength: 12 }), (chosen) => {
      const steps = chosen.map((pair, line) => ({
        ...pair,
        line,
        target: pair.to,
        isImport: true,
        loads: true,
        isOffered: false,
      }));
      const reached = (start: string, mayPass: (path: string) => boolean) => {
        const found = new Set(steps.filter(({ path }) => path === start).map(({ to }) => to));
        for (const node of found) for (const step of steps) if (step.path === node && mayPass(node)) found.add(step.to);
        return [...found];
      };
      const forbidden = brokenAmong({ name: "r", forbid: { from: ["a/**"], to: ["b/**"] } }, steps, files);
      const guilty = ["a/0", "a/1"].filter((path) =>
        reached(path, (node) => node < "d" && node > "c").some((to) => to[0] === "b"),
      );
      expect([...new Set(forbidden.map(({ path }) => path))]).toEqual(guilty);
      const cyclic = brokenAmong({ name: "r", acyclic: ["**"] }, steps, files);
      expect(cyclic.map(({ line }) => line)).toEqual(
        steps.filter(({ path, to }) => reached(to, () => true).includes(path)).map(({ line }) => line),
      );
      for (const { chain = [] } of [...forbidden, ...cyclic])
        chain.slice(1).forEach(({ path }, index) => expect(path).toBe(chain[index]!.target));
    }),
    { seed: 11, numRuns: 200 },
  );
});
