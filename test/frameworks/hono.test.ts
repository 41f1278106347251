import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

test("chains, bases and mounts make up a URL, and both clients reach it", async () => {
  const { routes, requests } = await wired(`
    //- books.ts
    import { Hono } from "hono";
    export function show() {}
    function save() {}
    export default new Hono().get("/:id{[0-9]+}", show).put(save).on(["POST", "PURGE"], "/:id?", save);
    //- app.ts
    import { Hono } from "hono";
    import { hc } from "hono/client";
    import books, { show } from "./books";
    function auth() {}
    const app = new Hono<{ Variables: {} }>().basePath("/api");
    app.use("/books/*", auth);
    app.route("/books", books).get("/about", show);
    function probe() { app.request("/api/books", { method: "POST" }); }
    function alone() { books.request("/7"); }
    function load() { hc<typeof app>("/").api.books[":id"].$get(); }
  `);
  expect(routes).toEqual([
    "GET /api/about -> show",
    "GET /api/books/{id} -> show [auth]",
    "POST /api/books/{id} -> save [auth]",
    "PURGE /api/books/{id} -> save [auth]",
    "PUT /api/books/{id} -> save [auth]",
  ]);
  expect(requests).toEqual([
    "alone -> GET /api/books/{id}",
    "load -> GET /api/books/{id}",
    "probe -> POST /api/books/{id}",
  ]);
});

test("each router that a factory makes is its own, with the factory's middleware", async () => {
  const { routes } = await wired(`
    //- app.ts
    import { OpenAPIHono, createRoute } from "@hono/zod-openapi";
    import { createFactory } from "hono/factory";
    function log() {}
    function auth() {}
    function show() {}
    function make() {
      const router = new OpenAPIHono();
      router.use(log);
      return router;
    }
    const one = createRoute({ method: "get", path: "/{id}", middleware: [auth] });
    const tasks = make().openapi(one, show);
    const notes = make().post("/", show);
    const factory = createFactory({ initApp() {} });
    const handlers = factory.createHandlers(auth, show);
    const app = factory.createApp();
    app.route("/tasks", tasks).route("/notes", notes).get("/me", ...handlers);
  `);
  expect(routes).toEqual([
    "GET /me -> show [auth, handlers]",
    "GET /tasks/{id} -> show [auth, log]",
    "POST /notes -> show [log]",
  ]);
});
