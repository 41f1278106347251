import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

test("a route has the prefixes of all its mounts, and the middleware on the way", async () => {
  const { routes } = await wired(`
    //- app.js
    const express = require("express");
    const { log } = require("./parts");
    const app = express();
    app.use(log);
    for (const { path, router } of [{ path: "/users", router: require("./users") }]) app.use("/v1" + path, router);
    require("./status")(app);
    //- users.js
    const { auth, show, guarded } = require("./parts");
    const router = require("express").Router();
    router.route("/:id").get(auth, show).delete(guarded(show));
    module.exports = router;
    //- status.js
    module.exports = function status(app) {
      app.get("/status", (request, response) => response.end());
    };
    //- parts.js
    exports.log = function log() {};
    exports.auth = function auth() {};
    exports.show = function show() {};
    exports.guarded = function guarded(handler) { return (...args) => handler(...args); };
    function lookUp(cache) { cache.get("/key", exports.show); }
  `);
  expect(routes).toEqual([
    "DELETE /v1/users/{id} -> show [guarded, log]",
    "GET /status -> status [log]",
    "GET /v1/users/{id} -> show [auth, log]",
  ]);
});

test("parameters, lists of URLs and lists of functions are read, and a setting is no route", async () => {
  const { routes } = await wired(String.raw`
    //- app.js
    const app = require("express")();
    function a() {}
    function b() {}
    function show() {}
    const guards = [a, [b]];
    app.get("/items/:id(\\d+)/:part?", guards, show).post(["/one", "/two"], ...guards, show);
    app.all("/files/*", show);
    app.get("/docs{/:page}", show);
    app.get("/assets/{*rest}", show);
    app.put(/^\/old/, show);
    app.get("env");
    app.get("cache").get("/key", show);
  `);
  expect(routes).toEqual([
    "ANY /files/{} -> show",
    "GET /assets/{rest} -> show",
    "GET /docs/{page} -> show",
    "GET /items/{id}/{part} -> show [a, b]",
    "POST /one -> show [a, b]",
    "POST /two -> show [a, b]",
    "PUT /{} -> show",
  ]);
});

test("classes hold routers, and are mounted through the interface that they share", async () => {
  const { routes } = await wired(`
    //- route.ts
    import { Router } from "express";
    export interface Routes { router: Router }
    //- users.ts
    import { Router, type RequestHandler } from "express";
    import type { Routes } from "./route";
    class Users { list() {} remove = async () => {}; }
    export class UserRoutes implements Routes {
      public path = "/users";
      public router: Router;
      private users = new Users();
      constructor() {
        this.router = Router();
        this.router.get(this.path, this.users.list.bind(this.users));
        this.router.delete(\`\${this.path}/:id\`, this.users.remove as RequestHandler);
      }
    }
    //- app.ts
    import express from "express";
    import type { Routes } from "./route";
    export class App {
      public app: express.Application;
      constructor(all: Routes[]) {
        this.app = express();
        all.forEach((each) => this.app.use("/api", each.router));
      }
    }
  `);
  expect(routes).toEqual(["DELETE /api/users/{id} -> Users.remove", "GET /api/users -> Users.list"]);
});

test("a router is followed out of the function that makes it, and into those that set it up or mount it", async () => {
  const { routes } = await wired(`
    //- app.ts
    import express, { Router, type Express } from "express";
    function log() {}
    function load() {}
    function list() {}
    function books(): Router {
      const router = Router();
      router.param("id", load);
      router.get("/", list);
      return router;
    }
    function setUp(app: Express, api: Router) {
      app.use(log);
      app.use("/api", api);
    }
    const app = express();
    const api = Router();
    api.use("/books", books());
    app.get("/health", list);
    setUp(app, api);
  `);
  expect(routes).toEqual(["GET /api/books -> list [load, log]", "GET /health -> list [log]"]);
});

test("Koa's routers take a prefix in three ways, and a route may have a name", async () => {
  const { routes } = await wired(`
    //- app.js
    const Router = require("@koa/router");
    function show() {}
    const users = new Router();
    users.prefix("/users");
    users.get("user", "/:id", show).del("/:id", show);
    const api = new Router({ prefix: "/api" });
    api.use("/v1", users.routes(), users.allowedMethods());
  `);
  expect(routes).toEqual(["DELETE /api/v1/users/{id} -> show", "GET /api/v1/users/{id} -> show"]);
});

test("a router may be exported as it is made, and passed under any type", async () => {
  const { routes } = await wired(`
    //- app.ts
    import express from "express";
    function configure(app: ReturnType<typeof express>) {
      app.use("/a", require("./a")).use("/b", require("./b"));
    }
    function lookUp(app: Map<string, unknown>) { app.get("/key", () => {}); }
    configure(express());
    const server = express();
    configure(server);
    //- a.js
    const router = (module.exports = require("express").Router());
    const listAll = (model) => () => {};
    const list = listAll("tours");
    router.route("/").get(list);
    //- b.js
    module.exports = require("express").Router().post("/", function save() {});
  `);
  expect(routes).toEqual(["GET /a -> listAll [list]", "POST /b -> save"]);
});

test("of two programs that serve a URL, a test reaches its own", async () => {
  const server = (name) => `
    //- services/${name}/app.js
    const app = require("express")();
    app.get("/health", function ${name}() {});`;
  const { sql } = await indexed(`${server("orders")}${server("users")}
    //- services/users/app.test.js
    require("supertest")(require("./app")).get("/health");
  `);
  expect(await sql("SELECT r.path FROM requests JOIN routes r ON id = route_id")).toEqual([["services/users/app.js"]]);
});

test("an export that wraps a function without a name is the handler, and makes that function's calls", async () => {
  const { sql } = await indexed(`
    //- app.js
    require("express")().get("/tours", require("./tours").list);
    //- tours.js
    function load() {}
    exports.list = require("express-async-handler")(async () => load());
  `);
  const calls =
    "SELECT s.name, refs.name FROM routes JOIN symbols s ON s.id = handler_id JOIN refs ON source_id = s.id";
  expect(await sql(`${calls} WHERE refs.name = 'load'`)).toEqual([["list", "load"]]);
});

test("a table may give the verb, and a URL may be joined from parts", async () => {
  const { routes, requests } = await wired(`
    //- app.js
    const app = require("express")();
    function show() {}
    function add() {}
    const table = [{ method: "get", url: "/pets/:id", action: show }, { method: "post", url: "/pets", action: add }];
    table.forEach((row) => { app[row.method](row.url, row.action); });
    function other(cache) { for (const row of table) cache[row.method](row.url, row.action); }
    function open(id) { fetch(["/pets", id].join("/")); }
    function reopen(id) { fetch("/pets".concat("/", id)); }
  `);
  expect(routes).toEqual(["GET /pets/{id} -> show", "POST /pets -> add"]);
  expect(requests).toEqual(["open -> GET /pets/{id}", "reopen -> GET /pets/{id}"]);
});
