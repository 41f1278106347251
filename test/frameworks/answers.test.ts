// What the queries make of routes and requests, whichever framework they come from.
import { beforeAll, describe, expect, test } from "vitest";
import { folderGraph } from "../../query/screens/folder-graph.ts";
import { openProject } from "../support/ask.ts";
import { indexed } from "../support/frameworks.ts";
import { filesOf } from "../support/link.ts";
import { newProject, refresh, run } from "../support/pipeline.ts";
import { commit, writeTree } from "../support/project.ts";

const SHOP = filesOf(`
  //- package.json
  { "name": "shop", "private": true }
  //- paths.js
  export const API = "/api";
  //- app.js
  import express from "express";
  import { API } from "./paths.js";
  import { carts } from "./carts.js";
  export function audit(request, response, next) { next(); }
  export const app = express();
  app.use(audit);
  app.use(API + "/carts", carts);
  //- carts.js
  import { Router } from "express";
  import { load, store, wipe } from "./store.js";
  export const carts = Router();
  export function showCart(request) { return load(request.params.id); }
  carts.get("/:id", showCart);
  carts.post("/", (request) => {
    store(request.body);
  });
  carts.delete("/:id", (request) => {
    wipe(request.params.id);
  });
  //- store.js
  export function load(id) {}
  export function store(cart) {}
  export function wipe(id) {}
  //- page.js
  export function onOpen(id) { return fetch(\`/api/carts/\${id}\`); }
  export function onSave() { return fetch("/api/carts", { method: "POST" }); }
  //- test/open.test.js
  import { test } from "node:test";
  test("opens", () => fetch("http://localhost:3000/api/carts/7"));
  //- test/save.test.js
  import { test } from "node:test";
  test("saves", () => fetch("http://localhost:3000/api/carts", { method: "POST" }));
`);

async function shop() {
  const project = newProject(SHOP);
  commit(project.root, "Open the shop");
  await run(project);
  return { project, ...(await openProject(project.root)) };
}

describe("a published application", () => {
  let ask;
  beforeAll(async () => ({ ask } = await shop()));

  test("routes lists handlers, middleware, requests and tests", async () => {
    const { results } = await ask("routes");
    expect(results.map(({ method, url }) => `${method} ${url}`)).toEqual([
      "POST /api/carts",
      "DELETE /api/carts/{id}",
      "GET /api/carts/{id}",
    ]);
    expect(results[2]).toMatchObject({
      handler: { qualified_name: "showCart", path: "carts.js" },
      middleware: ["audit"],
      requests: [{ within: "onOpen", path: "page.js", line: 1 }],
      tests: [{ path: "test/open.test.js", line: 2 }],
    });
    expect((await ask("routes", { pattern: "get*carts" })).results).toHaveLength(1);
    expect((await ask("routes", { pattern: "/api/carts/7" })).results).toHaveLength(2);
    expect((await ask("routes", { pattern: "orders" })).note).toBe("None of the 3 known routes matches.");
  });

  test("overview and context name the routes", async () => {
    expect((await ask("overview")).routes).toEqual([
      { prefix: "/api/carts", framework: "express", routes: 3, path: "carts.js" },
    ]);
    expect((await ask("overview", { scope: "test" })).routes).toBeUndefined();
    expect((await ask("context", { target: "load" })).routes).toMatchObject([
      { method: "GET", url: "/api/carts/{id}", relation: "runs it" },
    ]);
  });

  test("a route is a target, however its parameters are written", async () => {
    for (const target of ["GET /api/carts/{id}", "get /api/carts/:key", "GET /api/carts/7?full=1"])
      expect((await ask("calls", { target })).symbol.name).toBe("showCart");
    await expect(ask("calls", { target: "/api/carts/7" })).rejects.toThrow("matches 2 symbols");
  });

  test("a trace goes from a page through the middleware and the handler", async () => {
    expect((await ask("trace", { name: "onOpen" })).call_chain.sort()).toEqual([
      "onOpen → audit (via GET /api/carts/{id})",
      "onOpen → showCart (via GET /api/carts/{id}) → load",
    ]);
  });

  test("a handler without a name is told from the others in its file", async () => {
    expect((await ask("trace", { name: "POST /api/carts" })).call_chain).toEqual(["POST /api/carts → store"]);
    expect((await ask("code", { target: "POST /api/carts" })).content).toContain("store(request.body)");
    const testsOf = async (target) => (await ask("tests", { target })).results.map(({ name }) => name).sort();
    expect(await testsOf("store.js:2")).toEqual(["saves"]);
    expect(await testsOf("wipe")).toEqual([]);
    expect(await testsOf("audit")).toEqual(["opens", "saves"]);
  });

  test("what serves a route is public, and what an application exports is not", async () => {
    const handler = await ask("impact", { target: "showCart" });
    expect(handler.risk.reasons).toContain("Public API: it serves 1 route (GET /api/carts/{id}).");
    expect(handler.callers.map(({ name }) => name)).toContain("onOpen");
    const helper = await ask("impact", { target: "load" });
    expect(helper.risk.reasons.join()).not.toContain("Public API");
    expect(helper.routes).toMatchObject([{ method: "GET", relation: "runs it" }]);
  });
});

test.each([false, true])(
  "a changed URL is an API change, and strands its requests (refreshed: %s)",
  async (isFresh) => {
    const { project } = await shop();
    async function reviewWith(files) {
      writeTree({ ...SHOP, ...files }, project.root);
      if (isFresh) await refresh(project);
      return (await openProject(project.root)).ask("review");
    }

    const moved = await reviewWith({ "carts.js": SHOP["carts.js"].replace('get("/:id"', 'get("/by-id/:id"') });
    expect(moved.api_changes).toMatchObject([
      { change: "renamed", before: "GET /api/carts/{id}", after: "GET /api/carts/by-id/{id}", is_route: true },
    ]);
    expect(moved.broken_references.map(({ path, line }) => `${path}:${line}`)).toEqual([
      "page.js:1",
      "test/open.test.js:2",
    ]);
    expect(moved.tests.map(({ path }) => path)).toContain("test/open.test.js");
    expect(moved.risk.level).toBe("high");

    const prefixed = await reviewWith({ "paths.js": 'export const API = "/v2";\n' });
    expect(prefixed.risk.reasons).toContain("Public API: 3 routes removed or changed.");

    const harmless = await reviewWith({ "store.js": SHOP["store.js"].replace("load(id)", 'load(id, mode = "r")') });
    expect(harmless.api_changes).toEqual([]);
  },
);

test("the rows of a table and a script that is handed on are used, and a cycle needs imports that run", async () => {
  const { ask, sql } = await indexed(`
    //- serve.js
    module.exports = (app) => { for (const row of require("./rows")) app.use(row.answer); };
    //- rows.js
    module.exports = [{ answer() {} }, { answer() {} }, { answer: () => {} }];
    function idle() {}
    //- options.js
    module.exports = { before: require("./serve.js") };
    //- a.ts
    import { b } from "./b";
    export type A = typeof b;
    b();
    //- b.ts
    import type { A } from "./a";
    export function b(a?: A) {}
  `);
  expect(await sql("SELECT qualified_name FROM unused_symbols")).toEqual([["idle"]]);
  expect(await ask("deps", { target: "a.ts" })).toMatchObject({ dependents: [{ path: "b.ts" }], cycles: [] });
});

describe("what a common name must not drag in", () => {
  let ask;
  const many = Array.from({ length: 100 }, (_, n) => `def test_${n}(thing): thing.get(1).total()`).join("\n    ");
  beforeAll(async () => {
    ({ ask } = await indexed(`
    //- app.py
    from flask import Flask
    from flask.views import MethodView
    from marshmallow import Schema, pre_load
    app = Flask(__name__)
    class Hint(MethodView):
        def get(self, id): return id
    app.add_url_rule(base() + "/hints/<id>", view_func=Hint.as_view("hint"))
    def verify(): pass
    @app.before_request
    def guard(): verify()
    ${Array.from({ length: 7 }, (_, n) => `@app.get("/${n}")\n    def page${n}(): pass`).join("\n    ")}
    class Cart:
        def total(self): return 1
    class Form(Schema):
        @pre_load
        def trim(self, data): return data
    //- templates/page.html
    {{ rating.get("value") }}
    {{ Hint.get }}
    //- conftest.py
    import pytest
    //- test_cart.py
    from app import Cart
    def test_cart(): Cart().total()
    //- test_other.py
    ${many}
    `));
  });

  test("a handler that is named for its method is not every `get`, and its URL is found under an unknown prefix", async () => {
    const { target, routes, possible_callers, mentions, tests } = await ask("impact", { target: "GET /hints/7" });
    expect([target.qualified_name, routes[0].url]).toEqual(["Hint.get", "/{}/hints/{id}"]);
    expect([possible_callers, tests, mentions.map(({ line }) => line)]).toEqual([[], [], [2]]);
    await expect(ask("impact", { target: "GET /nowhere" })).rejects.toThrow(/No route .* `brain routes`/);
  });

  test("tests that only may reach it make nothing central, and stay out of the command", async () => {
    const { risk, tests } = await ask("impact", { target: "Cart.total" });
    expect(tests.map(({ relation }) => relation)).toEqual(["direct", ...Array(5).fill("possible")]);
    expect(risk.reasons).toContain("Reached by up to 1 test; 100 more may reach it.");
    const { commands } = await ask("tests", { target: "Cart.total" });
    expect(commands.map(({ command }) => command)).toEqual([expect.stringMatching(/pytest test_cart.py$/)]);
  });

  test("code that many routes run says so in its risk, though it has one caller", async () => {
    const { risk } = await ask("impact", { target: "verify" });
    expect(risk.reasons).toContain("Routes: 8 of them run it.");
  });

  test("a hook that a library calls has no all-clear", async () => {
    const { risk } = await ask("impact", { target: "Form.trim" });
    expect(risk.blind_spots.join()).toContain("may call it wherever Form is used");
  });
});

test("a route runs what its nameless middleware calls, and only may run the rest of the function that sets it up", async () => {
  const { ask } = await indexed(`
    //- app.js
    import express from "express";
    function check() {}
    function connect() {}
    function ping() {}
    export function start() {
      const app = express();
      connect();
      app.use((request, response, next) => {
        check();
      });
      app.get("/ping", ping);
    }`);
  const relations = ["check", "connect", "start"].map(async (target) => (await ask("impact", { target })).routes);
  expect((await Promise.all(relations)).flat().map(({ relation }) => relation)).toEqual([
    "runs it",
    "may run it",
    "middleware",
  ]);
});

test("the folders of a program are no entry points, and a crowded picture keeps an arrow to each that is used", async () => {
  const parts = Array.from({ length: 10 }, (_, n) => `p${n}`);
  const importing = (names) => names.map((name) => `import "../${name}/index.js";`).join("\n");
  const files = parts.map((part, n) => `//- web/${part}/index.js\n${importing(parts.slice(n + 1))}`);
  const { ask, graph } = await indexed(`${files.join("\n")}
//- package.json
{ "private": true }
//- web/main.js
#!/usr/bin/env node
import "./p0/index.js";`);
  expect((await ask("overview")).entry_points.map(({ path }) => path)).toEqual(["web/main.js"]);
  const { edges } = await folderGraph.run(graph, { open: ["web"], with_tests: false });
  expect(edges.length).toBeLessThan(30);
  expect(new Set(edges.map(({ to }) => to)).size).toBe(parts.length);
});
