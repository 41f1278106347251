import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

test("a plugin has its prefix and its own hooks, unless fastify-plugin wraps it", async () => {
  const { routes, requests, events } = await wired(`
    //- app.js
    const app = require("fastify")({ logger: true });
    app.register(require("./logging"));
    app.register(import("./users.js"), { prefix: "/users" });
    app.register(async (api) => { api.get("/ping", ping); }, { prefix: "/api" });
    function ping() {}
    function probe() {
      app.inject({ method: "PUT", url: "/users/7" });
      app.inject("/api/ping");
      app.inject().post("/users");
    }
    //- logging.js
    const fp = require("fastify-plugin");
    function log() {}
    module.exports = fp(async (fastify) => { fastify.addHook("onRequest", log).decorate("verify", function verify() {}); });
    //- users.js
    function auth() {}
    function check() {}
    function save() {}
    module.exports = async function (fastify) {
      fastify.addHook("preHandler", auth);
      fastify.post("/", { preValidation: [check] }, save);
      fastify.get("/:id", { handler: save, onRequest: fastify.verify });
      fastify.route({ method: ["PUT", "PATCH"], url: "/:id", handler: save });
    };
    function lookUp(cache) { cache.get("/key", save); }
  `);
  expect(routes).toEqual([
    "GET /api/ping -> ping [log]",
    "GET /users/{id} -> save [auth, log]",
    "PATCH /users/{id} -> save [auth, log]",
    "POST /users -> save [auth, check, log]",
    "PUT /users/{id} -> save [auth, log]",
  ]);
  expect(events).toEqual(["decorator verify -> verify", "save -> decorator verify"]);
  expect(requests).toEqual(["probe -> GET /api/ping", "probe -> POST /users", "probe -> PUT /users/{id}"]);
});

test("autoload takes prefixes from the folders below the one that it is given", async () => {
  const { routes, entries } = await wired(`
    //- src/app.js
    const path = require("node:path");
    const AutoLoad = require("@fastify/autoload");
    module.exports = async function (app) {
      app.register(AutoLoad, { dir: path.join(__dirname, "routes"), options: { prefix: "/v1" } });
    };
    //- src/routes/root.js
    export const autoPrefix = "/about";
    export default async function root(fastify) { fastify.get("/", () => {}); }
    //- src/routes/users/autohooks.js
    function auth() {}
    export default async function hooks(fastify) { fastify.addHook("onRequest", auth); }
    //- src/routes/users/_id/index.js
    export default async function user(fastify) { fastify.get("/", () => {}); }
    //- src/routes/users/_id/helper.js
    export default async function helper(fastify) { fastify.get("/ignored", () => {}); }
    //- src/other/cache.js
    export default async function cached(store) { store.get("/key", () => {}); }
  `);
  expect(routes).toEqual(["GET /v1/about -> root", "GET /v1/users/{id} -> user [auth]"]);
  expect(entries).toContain("autoPrefix: a setting of a Fastify plugin");
  expect(entries).toContain("hooks: a Fastify plugin");
  expect(entries.join()).not.toMatch(/cached|helper/);
});

test("a plugin's route is not also read as that of another framework in the project", async () => {
  const { routes } = await wired(`
    //- site.js
    require("express")();
    //- api.js
    function list() {}
    require("fastify")().register(async (app) => { app.get("/books", { handler: list }); });
  `);
  expect(routes).toEqual(["GET /books -> list"]);
});
