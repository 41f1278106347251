import { describe, expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

const MODULE = `
    //- go.mod
    module example.com/app`;

const wiredGo = (source) => wired(MODULE + source);

describe("net/http", () => {
  test("patterns, handlers of every form, and muxes inside muxes", async () => {
    const { routes } = await wiredGo(`
    //- main.go
    package main
    import ("fmt"; "net/http")
    const version = "/v1"
    type Store struct{}
    type Files struct{}
    type checked func(http.ResponseWriter, *http.Request) error
    func (Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
    func (c checked) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
    func (s *Store) show(w http.ResponseWriter, r *http.Request) {}
    func newStore() *Store { return &Store{} }
    func list(s *Store) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
    func save(w http.ResponseWriter, r *http.Request) error { return nil }
    func home(w http.ResponseWriter, r *http.Request) {}
    func auth(next http.Handler) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
    func logged(next http.Handler) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
    func api(s *Store) (http.Handler, error) {
      mux := http.NewServeMux()
      mux.Handle("GET /items", list(newStore()))
      guarded := auth(http.HandlerFunc(s.show))
      mux.Handle(http.MethodGet+" "+version+"/items/{id}", guarded)
      mux.Handle(fmt.Sprintf("POST %s/items/{id}", version), checked(save))
      return logged(mux), nil
    }
    func main() {
      inner, _ := api(newStore())
      http.Handle("/api/", http.StripPrefix("/api", inner))
      http.HandleFunc("example.com/{$}", home)
      http.Handle("/files/{path...}", &Files{})
      own := &http.ServeMux{}
      own.HandleFunc("/static/", home)
    }`);
    expect(routes).toEqual([
      "ANY / -> home",
      "ANY /files/{path} -> Files.ServeHTTP",
      "ANY /static/ -> home",
      "GET /api/items -> list [logged]",
      "GET /api/v1/items/{id} -> Store.show [auth, logged]",
      "POST /api/v1/items/{id} -> save [checked.ServeHTTP, logged]",
    ]);
  });

  test("an adapter that keeps its closure in a variable is middleware, and a wrapped closure has its variable's name", async () => {
    const { routes } = await wiredGo(`
    //- main.go
    package main
    import "net/http"
    func main() {
      adapt := func(fn action) http.Handler { return handle(fn, "/api") }
      http.Handle("GET /plain", adapt(plain))
      http.Handle("GET /wrapped", adapt(wrapped))
      http.Handle("GET /made", adapt(made(1)))
      http.Handle("GET /direct", handle(plain, ""))
    }
    //- adapter.go
    package main
    import "net/http"
    type action func(w http.ResponseWriter, r *http.Request) error
    func strip(prefix string, h http.Handler) http.Handler { return h }
    func handle(fn action, prefix string) http.Handler {
      handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fn(w, r) })
      return strip(prefix, handler)
    }
    func auth(fn action) action { return func(w http.ResponseWriter, r *http.Request) error { return fn(w, r) } }
    //- actions.go
    package main
    import "net/http"
    var plain = func(w http.ResponseWriter, r *http.Request) error { return nil }
    var wrapped = auth(func(w http.ResponseWriter, r *http.Request) error { return nil })
    func made(n int) action { return auth(func(w http.ResponseWriter, r *http.Request) error { return nil }) }`);
    expect(routes).toEqual([
      "GET /direct -> plain [handle]",
      "GET /made -> made [handle]",
      "GET /plain -> plain [handle]",
      "GET /wrapped -> wrapped [auth, handle]",
    ]);
  });

  test("a table of routes gives one for each row, and a namesake of the mux none", async () => {
    const { routes } = await wiredGo(`
    //- main.go
    package main
    import "net/http"
    type route struct { method, path string; handler http.HandlerFunc }
    type Bus struct{}
    func (Bus) HandleFunc(topic string, h http.HandlerFunc) {}
    func a(w http.ResponseWriter, r *http.Request) {}
    func b(w http.ResponseWriter, r *http.Request) {}
    var table = []route{{"GET", "/a", a}, {path: "/b", method: http.MethodPut, handler: b}}
    func add(mux *http.ServeMux) {
      for _, each := range table { mux.HandleFunc(each.method+" "+each.path, each.handler) }
      for path, h := range map[string]http.HandlerFunc{"/c": a, "/d": b} { mux.HandleFunc(path, h) }
      Bus{}.HandleFunc("/topic", a)
    }`);
    expect(routes).toEqual(["ANY /c -> a", "ANY /d -> b", "GET /a -> a", "PUT /b -> b"]);
  });

  test("a function that registers what it is given declares a route for each call", async () => {
    const { routes } = await wiredGo(`
    //- main.go
    package main
    import "net/http"
    type Server struct { mux *http.ServeMux }
    func a(w http.ResponseWriter, r *http.Request) {}
    func (s *Server) handle(pattern string, h http.HandlerFunc) { s.mux.Handle(pattern, h) }
    func (s *Server) get(path string, h http.HandlerFunc) { s.handle("GET "+path, h) }
    func health(mux *http.ServeMux, prefix string) {
      mux.HandleFunc(prefix+"/live", a)
      mux.HandleFunc("/ready", a)
    }
    func (s *Server) routes() {
      s.get("/a", a)
      health(s.mux, "/health")
      add := func(pattern string, h http.HandlerFunc) { s.mux.HandleFunc(pattern, h) }
      add("PUT /b", a)
    }`);
    expect(routes).toEqual(["ANY /health/live -> a", "ANY /ready -> a", "GET /a -> a", "PUT /b -> a"]);
  });

  const SERVER = `
    //- main.go
    package main
    import "net/http"
    func show(w http.ResponseWriter, r *http.Request) {}
    func save(w http.ResponseWriter, r *http.Request) {}
    func router() http.Handler {
      mux := http.NewServeMux()
      mux.HandleFunc("GET /items/{id}", show)
      mux.HandleFunc("POST /items", save)
      return mux
    }`;

  test("a test's request counts once a router or a client gets it", async () => {
    const { requests } = await wiredGo(`${SERVER}
    //- main_test.go
    package main
    import ("net/http"; "net/http/httptest"; "testing")
    func TestRouter(t *testing.T) {
      req := httptest.NewRequest("GET", "/items/1", nil)
      router().ServeHTTP(nil, req)
      req, _ = http.NewRequest(http.MethodPost, "/items", nil)
      router().ServeHTTP(nil, req)
    }
    func TestServer(t *testing.T) {
      server := httptest.NewServer(router())
      for _, each := range []struct{ path string }{{"/items/2"}} { server.Client().Get(server.URL + each.path) }
    }
    func TestFunction(t *testing.T) {
      req := httptest.NewRequest("GET", "/items/1", nil)
      http.HandlerFunc(save).ServeHTTP(nil, req)
    }`);
    expect(requests).toEqual([
      "TestRouter -> GET /items/{id}",
      "TestRouter -> POST /items",
      "TestServer -> GET /items/{id}",
    ]);
  });

  test("a request is followed through the project's own wrappers", async () => {
    const { sql } = await indexed(`${MODULE}${SERVER}
    //- main_test.go
    package main
    import ("net/http"; "net/http/httptest"; "testing")
    func serve(req *http.Request) { router().ServeHTTP(nil, req) }
    func ask(method, path string) { serve(httptest.NewRequest(method, path, nil)) }
    func read(path string) {}
    func TestAsk(t *testing.T) { ask("POST", "/items"); read("/items/1") }
    func TestServe(t *testing.T) { serve(httptest.NewRequest("GET", "/items/1", nil)) }`);
    expect(
      await sql(`SELECT s.name, r.url FROM requests q JOIN routes r ON r.id = route_id
                 JOIN symbols s ON s.id = source_id ORDER BY 1`),
    ).toEqual([
      ["TestAsk", "/items"],
      ["TestServe", "/items/{id}"],
    ]);
  });
});

test("gin: groups in variables, fields and the parameters of an interface", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import "github.com/gin-gonic/gin"
    type Part interface { Register(group *gin.RouterGroup) }
    type Users struct{}
    type App struct { engine *gin.Engine; admin *gin.RouterGroup }
    func (u Users) Register(group *gin.RouterGroup) { group.GET("/users/:id", auth, show) }
    func show(c *gin.Context) {}
    func auth(c *gin.Context) {}
    func limit(n int) gin.HandlerFunc { return func(c *gin.Context) {} }
    func (a *App) setUp(parts []Part) {
      a.engine = gin.New()
      a.admin = a.engine.Group("admin", auth)
      group := a.engine.Group("/v1")
      for _, part := range parts { part.Register(group) }
      limited := group.Group("")
      limited.Use(limit(5))
      limited.Any("/files/*path", show)
      open := group.Group("")
      open.GET("/open", show)
      group = a.engine.Group("/v2")
      group.Match([]string{"GET", "HEAD"}, "", show)
    }
    func (a *App) more() { a.admin.Handle("DELETE", "/all", show) }`);
  expect(routes).toEqual([
    "ANY /v1/files/{path} -> show [limit]",
    "DELETE /admin/all -> show [auth]",
    "GET /v1/open -> show",
    "GET /v1/users/{id} -> show [auth]",
    "GET /v2 -> show",
    "HEAD /v2 -> show",
  ]);
});

test("chi: Route, Group, With and Mount, of a router that is returned, embedded or behind a handler", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import ("net/http"; "path"; "github.com/go-chi/chi/v5")
    type Admin struct { *chi.Mux }
    type Shop struct { router chi.Router }
    func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }
    func show(w http.ResponseWriter, r *http.Request) {}
    func auth(next http.Handler) http.Handler { return next }
    func paged(next http.Handler) http.Handler { return next }
    func users() chi.Router { r := chi.NewRouter(); r.With(paged).Get("/", show); return r }
    func posts(r chi.Router) { r.Method("PUT", "/{id:[0-9]{1,3}}", http.HandlerFunc(show)) }
    func newAdmin() *Admin { a := &Admin{chi.NewRouter()}; a.Get("/stats", show); return a }
    func newShop() *Shop { r := chi.NewRouter(); r.Get("/cart", show); return &Shop{router: r} }
    type Blog struct { http.Handler }
    func newBlog() *Blog { b := &Blog{}; r := chi.NewRouter(); r.Get("/feed", show); b.Handler = r; return b }
    func add(outer chi.Router, at string, h http.Handler) {
      at = path.Join("/v2", at)
      outer.Group(func(r chi.Router) { r.Mount(at, h) })
    }
    func main() {
      r := chi.NewRouter()
      add(r, "/blog", newBlog())
      r.Route("/api", func(r chi.Router) {
        r.Group(func(r chi.Router) { r.Use(auth); r.Mount("/users", users()) })
        r.Route("/posts", posts)
      })
      r.Mount("/admin", newAdmin())
      r.Mount("/shop", newShop())
    }`);
  expect(routes).toEqual([
    "ANY /shop/{} -> Shop.ServeHTTP",
    "ANY /v2/blog/{} -> none",
    "GET /admin/stats -> show",
    "GET /api/users/ -> show [auth, paged]",
    "GET /shop/cart -> show",
    "GET /v2/blog/feed -> show",
    "PUT /api/posts/{id} -> show",
  ]);
});

test("echo, gorilla/mux, Fiber and httprouter each have their order of arguments", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import (
      "net/http"
      "github.com/gofiber/fiber/v2"
      "github.com/gorilla/mux"
      "github.com/julienschmidt/httprouter"
      "github.com/labstack/echo/v4"
    )
    func e(c echo.Context) error { return nil }
    func f(c *fiber.Ctx) error { return nil }
    func h(w http.ResponseWriter, r *http.Request) {}
    func auth(next echo.HandlerFunc) echo.HandlerFunc { return next }
    func main() {
      echo.New().Group("/echo").GET("/:id", e, auth)
      app := fiber.New(fiber.Config{})
      app.Route("/fiber", func(r fiber.Router) { r.Post("/:id?", f) })
      r := mux.NewRouter().StrictSlash(true)
      sub := r.PathPrefix("/mux").Subrouter()
      sub.HandleFunc("/{id:[0-9]+}", h).Methods("GET", http.MethodPut).Name("item")
      sub.Methods("POST").Path("/new").HandlerFunc(h)
      httprouter.New().HandlerFunc("GET", "/plain/:id", h)
    }`);
  expect(routes).toEqual([
    "GET /echo/{id} -> e [auth]",
    "GET /mux/{id} -> h",
    "GET /plain/{id} -> h",
    "POST /fiber/{id} -> f",
    "POST /mux/new -> h",
    "PUT /mux/{id} -> h",
  ]);
});

test("commands, and the methods that an interface outside the project asks for, are entry points", async () => {
  const { entries } = await wiredGo(`
    //- main.go
    package main
    import ("github.com/robfig/cron/v3"; "github.com/spf13/cobra"; "example.org/plugins")
    type byAge []int
    func (s byAge) Len() int { return 0 }
    func (s byAge) Less(i, j int) bool { return true }
    func (s byAge) Swap(i, j int) {}
    func (s byAge) Oldest() int { return 0 }
    type Bag struct{}
    func (Bag) Len() int { return 0 }
    func (*Bag) Scan(value interface{}) error { return nil }
    type Job struct{}
    func (Job) Run() {}
    func (Job) private() {}
    type Asserted struct{}
    func (*Asserted) Start() {}
    var _ plugins.Plugin = (*Asserted)(nil)
    type Returned struct{}
    func (*Returned) Start() {}
    func plugin() plugins.Plugin { return &Returned{} }
    func serve(cmd *cobra.Command, args []string) error { cron.New().AddJob("@daily", Job{}); return nil }
    var serveCmd = &cobra.Command{Use: "serve", RunE: serve}
    var stopCmd = &cobra.Command{Use: "stop", Run: func(cmd *cobra.Command, args []string) {}}`);
  expect(entries).toEqual([
    "Asserted.Start: its type is handed to plugins.Plugin",
    "Bag.Scan: a method of sql.Scanner",
    "Job.Run: its type is handed to cron.New.AddJob",
    "Returned.Start: its type is handed to plugins.Plugin",
    "byAge.Len: a method of sort.Interface",
    "byAge.Less: a method of sort.Interface",
    "byAge.Swap: a method of sort.Interface",
    "serve: a command",
    "stopCmd: a command",
  ]);
});

test("an interface in the image of echo's routers is one, and a URL may be joined", async () => {
  const { routes, requests } = await wiredGo(`
    //- main.go
    package main
    import ("net/http"; "net/url"; "github.com/labstack/echo/v4")
    type EchoRouter interface { GET(path string, h echo.HandlerFunc, m ...echo.MiddlewareFunc) *echo.Route }
    type Cache interface { GET(key string, fill func()) }
    func list(c echo.Context) error { return nil }
    func register(router EchoRouter, base string) { router.GET(base+"/pets", list) }
    func warm(cache Cache) { cache.GET("/key", main) }
    func main() { e := echo.New(); register(e.Group("/v1"), "") }
    func load() { address, _ := url.JoinPath("http://localhost", "v1", "pets"); http.Get(address) }
  `);
  expect(routes).toEqual(["GET /v1/pets -> list"]);
  expect(requests).toEqual(["load -> GET /v1/pets"]);
});

test("a switch over a table's methods gives each row its own", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import ("net/http"; "github.com/gin-gonic/gin")
    type Route struct { Method, Pattern string; Handler gin.HandlerFunc }
    func show(c *gin.Context) {}
    func add(c *gin.Context) {}
    var table = []Route{{http.MethodGet, "/pets/:id", show}, {http.MethodPost, "/pets", add}}
    func main() {
      r := gin.New()
      for _, row := range table {
        switch row.Method {
        case http.MethodGet: r.GET(row.Pattern, row.Handler)
        case http.MethodPost: r.POST(row.Pattern, row.Handler)
        }
      }
    }
  `);
  expect(routes).toEqual(["GET /pets/{id} -> show", "POST /pets -> add"]);
});

test("handlers and routers that are returned through a named result, or a variable that is declared first", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import "net/http"
    func list(w http.ResponseWriter, r *http.Request) {}
    func show(w http.ResponseWriter, r *http.Request) {}
    func auth(next http.Handler) http.Handler { return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}) }
    func guarded() (h http.Handler) { h = http.HandlerFunc(list); h = auth(h); return }
    func plain() (h http.HandlerFunc, err error) { h = show; return h, nil }
    func closure() (h http.HandlerFunc) { h = func(w http.ResponseWriter, r *http.Request) {}; return }
    func converted() (h http.Handler) { h = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {}); return }
    func declared() http.Handler { var h http.Handler; h = http.HandlerFunc(show); return h }
    func api() (mux *http.ServeMux, err error) { mux = http.NewServeMux(); mux.HandleFunc("GET /items", list); return }
    func main() {
      second, _ := plain()
      inner, _ := api()
      http.Handle("/a", guarded())
      http.Handle("/b", second)
      http.Handle("/c", closure())
      http.Handle("/d", converted())
      http.Handle("/e", declared())
      http.Handle("/api/", http.StripPrefix("/api", inner))
    }`);
  expect(routes).toEqual([
    "ANY /a -> list [auth]",
    "ANY /b -> show",
    "ANY /c -> closure",
    "ANY /d -> converted",
    "ANY /e -> show",
    "GET /api/items -> list",
  ]);
});

test("a route that goes through several functions, which are given both routers and groups", async () => {
  const { routes } = await wiredGo(`
    //- main.go
    package main
    import ("net/http"; "github.com/go-chi/chi/v5")
    func ping(r *http.Request) error { return nil }
    func scan(r *http.Request) error { return nil }
    func admin(next http.Handler) http.Handler { return next }
    func serve(r chi.Router, path string, f func(r *http.Request) error) {
      handle := func(w http.ResponseWriter, r *http.Request) { f(r) }
      attach(r, path, handle)
    }
    func attach(r chi.Router, path string, handle http.HandlerFunc) { r.Get("/"+path, handle) }
    func main() {
      root := chi.NewRouter()
      root.Route("/rest", func(r chi.Router) {
        serve(r, "ping", ping)
        r.Group(func(r chi.Router) { serve(r.With(admin), "scan", scan) })
      })
    }`);
  expect(routes).toEqual(["GET /rest/ping -> ping [serve]", "GET /rest/scan -> scan [admin, serve]"]);
});
