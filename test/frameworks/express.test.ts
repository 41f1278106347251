import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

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
