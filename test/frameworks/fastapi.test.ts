import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

test("a route has the prefixes of its router and of each inclusion", async () => {
  const { routes } = await wired(`
    #- settings.py
    class Settings:
        API: str = "/api"
    settings = Settings()
    #- notes.py
    from fastapi import APIRouter
    router: APIRouter = APIRouter(prefix="/notes")
    @router.get("/{key}")
    def show(key): ...
    #- main.py
    from fastapi import FastAPI
    import notes
    from settings import settings
    def create():
        app = FastAPI()
        app.include_router(notes.router, prefix=f"{settings.API}/v1")
        return app
  `);
  expect(routes).toEqual(["GET /api/v1/notes/{key} -> show"]);
});

test("dependencies of every level run for a route, with their own", async () => {
  const { routes } = await wired(`
    #- deps.py
    from typing import Annotated
    from fastapi import Depends
    def db(): ...
    def user(session: Annotated[int, Depends(db)]): ...
    User = Annotated[int, Depends(user)]
    class Paging: ...
    class Role:
        def __call__(self): ...
    def of_app(): ...
    def of_router(): ...
    def of_inclusion(): ...
    #- main.py
    from fastapi import APIRouter, Depends, FastAPI, Security
    from deps import *
    app = FastAPI(dependencies=[Depends(of_app)])
    router = APIRouter(dependencies=[Depends(of_router)])
    @router.get("/a")
    def a(me: User): ...
    @app.post("/b", dependencies=[Security(Role())])
    def b(page: Paging = Depends()): ...
    app.include_router(router, dependencies=[Depends(of_inclusion)])
  `);
  expect(routes).toEqual([
    "GET /a -> a [db, of_app, of_inclusion, of_router, user]",
    "POST /b -> b [Paging, Role.__call__, of_app]",
  ]);
});

test("a parameter holds what its provider returns or yields", () =>
  checkCalls(`
    #- api.py
    from fastapi import Depends
    class Store:
        def titles(self): ...  # def: titles
    def opened():
        yield Store()
    def show(one=Depends(opened), other=Depends(Store)):
        one.titles()  # calls: titles
        other.titles()  # calls: titles
  `));

test("routes are added by calls, lists, mounts and classes", async () => {
  const { routes, entries } = await wired(`
    #- main.py
    from fastapi import APIRouter, FastAPI
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.routing import Mount, Route, WebSocketRoute
    def home(): ...
    def start(): ...
    class Timing: ...
    class Users:
        def get(self): ...
        def put(self): ...
    class Notes:
        def __init__(self):
            self.router = APIRouter()
            self.router.add_api_route("/{key:path}", self.edit, methods=["PATCH"])
        def edit(self): ...
    api = FastAPI(lifespan=start)
    api.include_router(Notes().router, prefix="/notes")
    @api.middleware("http")
    def log(request, call_next): ...
    @api.exception_handler(KeyError)
    def missing(request, error): ...
    routes = [Route("/", home), WebSocketRoute("/live", home), Mount("/users", routes=[Route("/{id:int}", Users)])]
    app = Starlette(routes=routes, middleware=[Middleware(Timing)])
    app.mount("/api", api)
  `);
  expect(routes).toEqual([
    "GET / -> home [Timing]",
    "GET /live -> home [Timing]",
    "GET /users/{id} -> Users.get [Timing]",
    "PATCH /api/notes/{key} -> Notes.edit [Timing, log, missing]",
    "PUT /users/{id} -> Users.put [Timing]",
  ]);
  expect(entries).toEqual([
    "api: an application that a server runs",
    "app: an application that a server runs",
    "missing: handles an exception",
    "start: runs as the application starts or stops",
  ]);
});

const NOTES = `
    #- main.py
    from fastapi import FastAPI
    app = FastAPI()
    @app.post("/api/notes/{key}")
    def save(key): ...
    @app.websocket("/live")
    def live(socket): ...`;

test("clients send their requests from their base", async () => {
  const { requests } = await wired(`${NOTES}
    #- conftest.py
    import httpx, pytest
    from main import app
    @pytest.fixture
    async def web():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="https://example.com/api") as client:
            yield client
    #- test_notes.py
    from fastapi.testclient import TestClient
    async def test_fixture(web): await web.post("/notes/1")
    def test_typed(client: TestClient): client.websocket_connect("/live")
    def test_no_socket(client: TestClient): client.get("/live")
    def test_name(client: TestClient, app): client.post(app.url_path_for("save", key=1))
    #- tool.py
    import aiohttp, requests
    from urllib.request import Request, urlopen
    def elsewhere(): requests.post("https://example.com/api/notes/1")
    def anywhere(base): requests.Session().request("POST", base + "/api/notes/1")
    def local(): urlopen(Request("http://localhost:8000/api/notes/1", data=b""))
    def session(): aiohttp.ClientSession("http://notes").post("/api/notes/1")
  `);
  expect(requests).toEqual([
    "anywhere ~> POST /api/notes/{key}",
    "elsewhere -> (https://example.com/api/notes/1)",
    "local -> POST /api/notes/{key}",
    "session -> POST /api/notes/{key}",
    "test_fixture -> POST /api/notes/{key}",
    "test_name -> POST /api/notes/{key}",
    "test_no_socket -> (/live)",
    "test_typed -> GET /live",
  ]);
});

test("a call of the project's own wrapper is a request", async () => {
  const { sql } = await indexed(`${NOTES}
    #- tool.py
    import requests
    def call(method, path): requests.request(method, "http://localhost/api" + path)
    def get_file(path): open(path)
    def use():
        call("POST", "/notes/1")
        get_file("/notes/2")
  `);
  expect(await sql("SELECT method, url, line FROM requests WHERE route_id IS NOT NULL AND line > 2")).toEqual([
    ["POST", "http://localhost/api/notes/1", 5],
  ]);
});

test("routers that are passed to one function stay apart", async () => {
  const { routes } = await wired(`
    #- main.py
    from fastapi import APIRouter
    def controller(router: APIRouter): ...
    plain, admin = APIRouter(), APIRouter(prefix="/admin")
    controller(plain)
    controller(admin)
    @plain.get("/a")
    def a(): ...
  `);
  expect(routes).toEqual(["GET /a -> a"]);
});

test("the empty default of a model's field is no part of a URL", async () => {
  const { requests } = await wired(`${NOTES}
    #- test_notes.py
    from fastapi.testclient import TestClient
    class Note:
        key: str = ""
    def test_save(client: TestClient, note: Note): client.post(f"/api/notes/{note.key}")
  `);
  expect(requests).toEqual(["test_save -> POST /api/notes/{key}"]);
});

test("prefixes come from factories, loops, tables, enums and settings", async () => {
  const { routes } = await wired(`
    #- main.py
    import enum, pydantic
    from fastapi import APIRouter, FastAPI
    class Settings(pydantic.BaseModel):
        api: str = pydantic.Field(default="/api")
    class Part(str, enum.Enum):
        users = "/users"
    URLS = {"one": "/1", "two": "/2"}
    def make(prefix="/default"):
        router = APIRouter(prefix=prefix)
        @router.get(URLS["two"])
        def made(): ...
        return router
    app, other = FastAPI(), APIRouter()
    @other.get(Part.users.value)
    def users(): ...
    for prefix in ("/v1", "/v2"):
        app.include_router(other, prefix=prefix)
    for router, prefix in [(make("/given"), Settings().api), (other, "/v3")]:
        app.include_router(router, prefix=prefix)
  `);
  expect(routes).toEqual(["GET /api/given/2 -> make.made", ...[1, 2, 3].map((n) => `GET /v${n}/users -> users`)]);
});

test("a prefix may be joined from parts", async () => {
  const { routes } = await wired(`
    #- main.py
    from fastapi import APIRouter
    VERSION = "v2"
    router = APIRouter(prefix="/".join(["", "api", VERSION]))
    @router.get("/pets")
    def pets(): ...
  `);
  expect(routes).toEqual(["GET /api/v2/pets -> pets"]);
});
