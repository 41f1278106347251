import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const crate = (...dependencies) => `
    //- Cargo.toml
    [package]
    name = "app"
    [dependencies]
    ${dependencies.map((name) => `${name} = "1"`).join("\n    ")}
    //- src/lib.rs`;

test("axum: routers that are nested, merged, returned and extended, and the layers that each route has", async () => {
  const { routes } = await wired(`${crate("axum", "tower")}
    use axum::{middleware::{from_fn, from_fn_with_state}, routing::{any, get, on, MethodFilter}, Router};
    mod users;
    const BASE: &str = "/api";
    async fn auth() {}
    async fn log() {}
    async fn health() {}
    async fn file<T>() {}
    fn with_files(router: Router) -> Router { router.route("/files/*path", any(file::<u8>)) }
    fn versioned(inner: Router) -> Router { Router::new().nest("/v2", inner) }
    pub fn app(state: u8) -> Result<Router, ()> {
      let api = users::routes().route_layer(from_fn_with_state(state, auth)).route("/open", get(health));
      let mut app = Router::new().nest(&format!("{BASE}/v1"), with_files(api));
      app = app.merge(Router::new().route("/health", on(MethodFilter::HEAD, health)));
      let next = versioned(Router::new().route("/", get(|| async {})));
      Ok(app.nest(BASE, next).layer(tower::ServiceBuilder::new().layer(from_fn(log))))
    }
    struct Map;
    impl Map { fn route(&self, _: &str, _: u8) {} }
    fn other() { Map.route("/no", get(health)); }
    #[cfg(test)]
    mod tests {
      use super::*;
      fn own() -> Router { Router::new().route("/test", get(health)).nest("/test", users::routes()) }
    }
    //- src/users.rs
    use axum::routing::*;
    async fn show() {}
    async fn save() {}
    pub fn routes() -> axum::Router {
      axum::Router::new().route("/users/:id", get(show).put(save)).route("/teams/{id}", get(show))
    }`);
  expect(routes).toEqual([
    "ANY /api/v1/files/{path} -> file [log]",
    "GET /api/v1/open -> health [log]",
    "GET /api/v1/teams/{id} -> show [auth, log]",
    "GET /api/v1/users/{id} -> show [auth, log]",
    "GET /api/v2/ -> app [log]",
    "HEAD /health -> health [log]",
    "PUT /api/v1/users/{id} -> save [auth, log]",
  ]);
});

test("actix-web: attributes, scopes, resources and configurations", async () => {
  const { routes } = await wired(`${crate("actix-web")}
    use actix_web::{get, guard, middleware::from_fn, route, web, App, HttpServer, Scope};
    #[get("/users/{id:\\\\d+}")]
    async fn show() {}
    #[route("/both", method = "GET", method = "HEAD")]
    async fn both() {}
    #[get("/never")]
    async fn unregistered() {}
    async fn save() {}
    async fn auth() {}
    fn admin() -> Scope { web::scope("/admin").route("/save", web::post().to(save)) }
    fn more(cfg: &mut web::ServiceConfig) { cfg.service(web::resource("/rest/{tail:.*}").to(save)); }
    fn config(cfg: &mut web::ServiceConfig) {
      cfg.service(web::resource("/item").route(web::put().to(save)).route(web::route().guard(guard::Delete()).to(save)));
      more(cfg);
      globbed::add(cfg);
    }
    mod globbed {
      use actix_web::web::*;
      pub fn add(cfg: &mut ServiceConfig) { cfg.service(scope("/glob").route("", get().to(super::save))); }
    }
    fn main() {
      HttpServer::new(|| App::new()
        .service(both)
        .service(admin().wrap(from_fn(auth)).service(show))
        .service(web::scope("api").configure(config).configure(|cfg| { cfg.service(show); })));
    }`);
  expect(routes).toEqual([
    "ANY /api/rest/{tail} -> save",
    "DELETE /api/item -> save",
    "GET /admin/users/{id} -> show [auth]",
    "GET /api/glob -> save",
    "GET /api/users/{id} -> show",
    "GET /both -> both",
    "HEAD /both -> both",
    "POST /admin/save -> save [auth]",
    "PUT /api/item -> save",
  ]);
});

test("Rocket and utoipa: lists of handlers with attributes", async () => {
  const { routes } = await wired(`${crate("rocket", "utoipa", "utoipa-axum")}
    #[macro_use] extern crate rocket;
    use utoipa_axum::{router::OpenApiRouter, routes};
    #[get("/<id>/<rest..>?<page>", rank = 2)]
    fn show() {}
    #[utoipa::path(post, path = "/pets/{id}", responses((status = 200, description = "The pet")))]
    async fn pet() {}
    fn all() -> Vec<rocket::Route> { routes![show] }
    fn rocket() { rocket::build().mount("/items", all()); }
    fn pets() -> OpenApiRouter { OpenApiRouter::new().routes(routes!(pet)) }`);
  expect(routes).toEqual(["GET /items/{id}/{rest} -> show", "POST /pets/{id} -> pet"]);
});

test("the requests of builders, clients and the project's wrappers reach their routes", async () => {
  const { sql } = await indexed(`${crate("axum", "axum-test", "actix-web", "reqwest")}
    use axum::{routing::get, Router};
    async fn show() {}
    pub fn app() -> Router { Router::new().route("/items/{id}", get(show).post(show)) }
    //- tests/api.rs
    use axum::http::{Method, Request};
    use std::collections::HashMap;
    struct App { address: String, client: reqwest::Client }
    impl App {
      async fn post(&self, path: &str) { self.client.post(format!("{}{path}", self.address)).send().await; }
    }
    #[test] fn builder() { Request::builder().uri("/items/1").method(Method::POST).body(()); }
    #[test] fn short() { Request::get(format!("/items/{}", 1)).body(()); }
    #[test] fn actix() { actix_web::test::TestRequest::post().uri("/items/1").to_request(); }
    #[test] fn server() { let server = axum_test::TestServer::new(app::app()).unwrap(); server.get("/items/1"); }
    fn wrapped(app: App) { app.post("/items/1"); }
    fn map(cache: HashMap<&str, u8>) { cache.get("/items/1"); }`);
  expect(
    await sql(`SELECT s.name || ' ' || r.method FROM requests q JOIN routes r ON r.id = route_id
               JOIN symbols s ON s.id = source_id ORDER BY 1`),
  ).toEqual([["actix POST"], ["builder POST"], ["server GET"], ["short GET"], ["wrapped POST"]]);
});

test("an extractor holds the type that it is given", () =>
  checkCalls(`${crate("axum", "actix-web")}
    use actix_web::web;
    use axum::{extract::{Path, State}, Extension};
    use std::sync::Arc;
    struct Store;
    impl Store { fn save(&self) {} } // def: save
    fn a(State(store): State<Arc<Store>>) { store.save(); } // calls: save
    fn b(store: Extension<Store>) { store.save(); } // calls: save
    fn c(axum::Json(store): axum::Json<Store>) { store.save(); } // calls: save
    fn d(Path((_, store)): Path<(u8, Store)>) { store.save(); } // calls: save
    fn e(store: web::Data<Store>) { let own = store.get_ref();
      own.save(); } // calls: save
    fn f(store: web::Json<Store>) { let own = store.into_inner();
      own.save(); } // calls: save
    fn g(store: web::Data<Store>) { let own = store.clone();
      own.save(); } // calls: save
    mod globbed { use axum::extract::*; fn f(Query(store): Query<super::Store>) { store.save(); } } // calls: save
    fn h(store: State<Store>) { store.0.save(); } // calls: save`));

test("what an attribute names is referred to, and a foreign trait's methods are entry points", async () => {
  const { sql } = await indexed(`${crate("serde", "clap", "tower")}
    #[derive(serde::Deserialize)]
    pub struct Settings {
      #[serde(rename = "unused", default = "Settings::port", skip_serializing_if = "is_zero")]
      port: u16,
      #[serde(with = "dates")]
      #[arg(long, help = "unused", value_parser = ValueParser::new(parse_day), default_value_t = FIRST)]
      day: u8,
    }
    impl Settings { fn port() -> u16 { 0 } }
    impl tower::Layer<u8> for Settings { fn layer(&self) {} }
    mod dates { pub fn deserialize() {} }
    const FIRST: u8 = 1;
    fn is_zero() {}
    fn parse_day() {}
    fn unused() {}`);
  expect(
    await sql(`SELECT r.line || ' ' || t.name FROM refs r JOIN symbols t ON t.id = target_id
               WHERE r.line < 8 ORDER BY r.line, r.col`),
  ).toEqual([["3 port"], ["3 is_zero"], ["5 deserialize"], ["6 parse_day"], ["6 FIRST"]]);
  expect(await sql("SELECT reason FROM entry_points")).toEqual([["a method of tower::Layer"]]);
});
