import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const swift = String.raw;

test("routes lie under their groups and collections, with their middleware, and tests reach them", async () => {
  const { routes, requests } = await wired(swift`
    //- Sources/App/routes.swift
    import Vapor
    struct Log: AsyncMiddleware { func respond(to: Request, chainingTo: AsyncResponder) {} }
    struct Token: AsyncBearerAuthenticator { func authenticate(bearer: BearerAuthorization, for: Request) {} }
    let idPart = PathComponent(":id")
    func routes(_ app: Application, cache: Cache) throws {
      app.middleware.use(Log())
      app.get { req in "home" }
      cache.get("key") { _ in }
      let api = app.grouped("api", "v1")
      try api.register(collection: Orders())
      api.group(Token(), User.guardMiddleware()) { $0.on(.PUT, ["files", "**"], body: .stream, use: upload) }
      app.routes.webSocket("chat", .parameter("room")) { req, socket in }
      admin(api.secured(under: "admin"))
      api.secured().health()
    }
    func upload(_ name: String) {}
    func upload(req: Request) async { try await req.client.get("http://localhost/api/v1/health") }
    func admin(_ routes: some RoutesBuilder) { routes.delete("users", idPart, "*") { _ in } }
    extension RoutesBuilder {
      func secured(under name: PathComponent...) -> RoutesBuilder { grouped(Token()).grouped(name) }
      func health() { get("health") { _ in } }
    }
    //- Sources/App/Orders.swift
    import Vapor
    struct Orders: RouteCollection {
      func boot(routes: any RoutesBuilder) throws {
        let orders = routes.grouped("orders")
        orders.get(use: index)
        orders.group(":orderID") { order in order.post("pay", use: self.pay) }
      }
      func index(req: Request) {}
      func pay(req: Request) {}
    }
    //- Tests/AppTests/OrderTests.swift
    import VaporTesting
    func lists(app: Application) { app.test(.GET, "api/v1/orders?page=1") { _ in } }
    func pays(id: Int) { withApp { try await $0.testing().test(.POST, "/api/v1/orders/\(id)/pay") } }
    func own(app: Application) { app.get("only", "here") { _ in } }
  `);
  expect(routes).toEqual([
    "DELETE /api/v1/admin/users/{id}/{} -> admin [Log.respond, Token.authenticate]",
    "GET / -> routes [Log.respond]",
    "GET /api/v1/health -> RoutesBuilder.health [Log.respond, Token.authenticate]",
    "GET /api/v1/orders -> Orders.index [Log.respond]",
    "GET /chat/{room} -> routes [Log.respond]",
    "POST /api/v1/orders/{orderID}/pay -> Orders.pay [Log.respond]",
    "PUT /api/v1/files/{path} -> upload [Log.respond, Token.authenticate]",
  ]);
  expect(requests).toEqual([
    "lists -> GET /api/v1/orders",
    "pays -> POST /api/v1/orders/{orderID}/pay",
    "upload -> GET /api/v1/health",
  ]);
});

test("requests and queries hand the project's types back", () =>
  checkCalls(swift`
    //- App.swift
    import Vapor
    final class User: Model { func greet() {} }   // def: greet
    extension Request { func audit() {} }         // def: audit
    func routes(_ app: Application) {
      app.grouped("a").get("b") { req in
        req.audit()                                        // calls: audit
        try req.content.decode(User.self).greet()          // calls: external, greet
        try req.auth.require(User.self).greet()            // calls: external, greet
        try await User.find(1, on: req.db)?.greet()        // calls: external, greet
        for user in try await User.query(on: req.db).filter(\.$age > 1).all() { user.greet() }   // calls: external, greet
      }
    }
  `));
