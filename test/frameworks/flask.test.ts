import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

test("a registration replaces a blueprint's prefix, and nested ones add up", async () => {
  const { routes, entries } = await wired(`
    #- shop/__init__.py
    from flask import Flask
    def create_app():
        app = Flask(__name__)
        from . import parts
        for each in [parts.api, parts.auth]:
            app.register_blueprint(each)
        app.register_blueprint(parts.old, url_prefix="/v0")
        extend(app)
        return app
    def extend(app):
        app.add_url_rule("/ping", "ping", ping, methods=("HEAD",))
        app.register_error_handler(404, missing)
    def ping(): ...
    def missing(error): ...
    #- shop/parts.py
    from flask import Blueprint
    api = Blueprint("api", __name__, url_prefix="/api")
    files = Blueprint("files", __name__, url_prefix="/files")
    auth = Blueprint("auth", __name__)
    old = Blueprint("old", __name__, url_prefix="/old")
    loose = Blueprint("loose", __name__, url_prefix="/loose")
    api.register_blueprint(files)
    #- shop/views.py
    from .parts import *
    cache = {}
    @files.route("/<int:user>/<path:name>", methods=["GET", "PUT"])
    def file(user, name): cache.get("/key")
    @auth.post("/login")
    def login(): ...
    @old.route("/")
    def home(): ...
    loose.get("/end")(home)
    @api.before_request
    def check(): ...
    @auth.after_app_request
    def log(response): ...
  `);
  expect(routes).toEqual([
    "GET /api/files/{user}/{name} -> file [check, log, missing]",
    "GET /loose/end -> home [log]",
    "GET /v0/ -> home [log, missing]",
    "HEAD /ping -> ping [log, missing]",
    "POST /login -> login [log, missing]",
    "PUT /api/files/{user}/{name} -> file [check, log, missing]",
  ]);
  expect(entries).toEqual(["create_app: an application that a server runs", "missing: handles an exception"]);
});

test("a class serves the verbs that it has", async () => {
  const { routes } = await wired(`
    #- app.py
    import flask_restful, flask_restx, flask_smorest
    from flask import Blueprint, Flask
    from flask.views import MethodView, View
    app = Flask(__name__)
    def guard(view): ...
    class Item(MethodView):
        def get(self): ...
    class Own(Item):
        decorators = [guard]
        def delete(self): ...
    class Page(View):
        methods = ["POST"]
        def dispatch_request(self): ...
    own = Own.as_view("own")
    app.add_url_rule("/own", view_func=own, methods=["DELETE"])
    app.add_url_rule("/page", view_func=Page.as_view("page"))
    v1 = Blueprint("v1", __name__, url_prefix="/v1")
    restful = flask_restful.Api(prefix="/rest")
    restful.add_resource(Item, "/a", "/b")
    restful.init_app(v1)
    restx = flask_restx.Api(v1)
    cats, dogs, cows = flask_restx.Namespace("cats"), flask_restx.Namespace("dogs"), restx.namespace("cows")
    restx.add_namespace(cats)
    restx.add_namespace(dogs, "/hounds")
    pets = flask_smorest.Blueprint("pets", __name__, url_prefix="/pets")
    flask_smorest.Api(app).register_blueprint(pets)
    @cats.route("/<key>")
    @dogs.route("")
    @cows.route("/")
    @pets.route("/all")
    class Pet(Item): ...
    app.register_blueprint(v1)
  `);
  expect(routes).toEqual([
    "DELETE /own -> Own.delete [guard]",
    "GET /pets/all -> Item.get",
    "GET /v1/cats/{key} -> Item.get",
    "GET /v1/cows/ -> Item.get",
    "GET /v1/hounds -> Item.get",
    "GET /v1/rest/a -> Item.get",
    "GET /v1/rest/b -> Item.get",
    "POST /page -> Page.dispatch_request",
  ]);
});

test("the test client reaches routes by URL and by name", async () => {
  const { requests } = await wired(`
    #- app.py
    from flask import Blueprint, Flask
    app, auth = Flask(__name__), Blueprint("auth", __name__, url_prefix="/auth")
    @auth.route("/login", methods=["GET", "POST"])
    def login(): ...
    app.register_blueprint(auth)
    #- conftest.py
    import pytest
    from app import app
    @pytest.fixture
    def web():
        with app.test_client() as client:
            yield client
    #- test_app.py
    from flask import url_for
    from app import app
    def test_url(web): web.open("/auth/login", method="POST")
    def test_name(web): web.get(url_for("auth.login"))
    def test_verb(web): getattr(web, "post")("/auth/login")
    def log_in(client, cache):
        client.post("/auth/login")
        cache.get("/auth/login")
    class TestLogin:
        def setUp(self): self.web = app.test_client()
        def test_field(self): self.web.get("auth/login?next=1")
  `);
  expect(requests).toEqual([
    "TestLogin.test_field -> GET /auth/login",
    "log_in ~> POST /auth/login",
    "test_name -> GET /auth/login",
    "test_url -> POST /auth/login",
    "test_verb -> POST /auth/login",
  ]);
});

test("a function of the project adds the routes that its callers give it", async () => {
  const { routes } = await wired(`
    #- tools.py
    from flask_restful import Api
    def expose(app, name, view, **options):
        app.add_url_rule(f"/{name}/<int:key>", view_func=view, **options)
        app.add_url_rule("/about", view_func=about)
    def about(): ...
    class Own(Api):
        def add(self, resource, *urls): self.add_resource(resource, *urls)
    #- app.py
    from flask import Flask
    from tools import Own, expose
    app = Flask(__name__)
    def users(key): ...
    class Pets:
        def get(self): ...
    expose(app, "users", users, methods=["PUT"])
    api = Own(app)
    api.add(Pets, "/pets")
  `);
  expect(routes).toEqual(["GET /about -> about", "GET /pets -> Pets.get", "PUT /users/{key} -> users"]);
});

test("a test asks for each URL of its cases", async () => {
  const { requests } = await wired(`
    #- test_app.py
    import pytest
    from app import app
    @pytest.mark.parametrize("url", ["/a", pytest.param("/b", id="b")])
    def test_one(url): app.test_client().get(url)
    @pytest.mark.parametrize("status, url", [(200, "/c")])
    def test_two(url, status): app.test_client().get(url)
    #- app.py
    import flask
    app = flask.Flask("app")
  `);
  expect(requests).toEqual(["test_one -> (/a)", "test_one -> (/b)", "test_two -> (/c)"]);
});

test("a plug-in registers its blueprint, and a module of settings is read whole", async () => {
  const { routes, entries } = await wired(`
    #- plugin.py
    from flask import Blueprint
    pages = Blueprint("pages", __name__)
    @pages.get("/")
    def home(): ...
    def load(host):
        host.register_blueprint(pages, url_prefix=host.config["PAGES"])
        host.config.from_object("settings")
    #- settings.py
    SECRET_KEY = base = ""
    PAGES = "/pages"
  `);
  expect(routes).toEqual(["GET /pages/ -> home"]);
  expect(entries).toEqual(["PAGES: a setting", "SECRET_KEY: a setting"]);
});

test("a prefix from the settings may be empty, and a handler of errors runs around routes", async () => {
  const { routes } = await wired(`
    #- settings.py
    class Defaults:
        SHOP_PREFIX = ""
    #- app.py
    from flask import Blueprint, Flask
    app = Flask(__name__)
    shop = Blueprint("shop", __name__)
    @shop.get("/cart")
    def cart(): ...
    @shop.errorhandler(404)
    def gone(error): ...
    @app.get("/")
    def home(): ...
    app.register_blueprint(shop, url_prefix=app.config["SHOP_PREFIX"])
  `);
  expect(routes).toEqual(["GET / -> home", "GET /cart -> cart [gone]"]);
});
