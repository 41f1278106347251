import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

const VIEWS = `
    #- shop/__init__.py
    #- shop/views.py
    from django.views import View, generic
    def home(request): ...
    def show(request, key): ...
    class Cart(View):
        def get(self, request): ...
        def post(self, request): ...
    class Books(generic.ListView): ...`;

test("a URL is put together through each form of include", async () => {
  const { routes } = await wired(`${VIEWS}
    #- shop/lists.py
    from django.urls import path
    from shop import views
    app_name = "lists"
    urlpatterns = [path("<int:key>/", views.show)]
    extra = [path("extra/", views.home)]
    forgotten = [path("forgotten/", views.home)]
    #- shop/urls.py
    from django.urls import include, path, re_path
    from django.conf.urls.i18n import i18n_patterns
    from shop import lists, views
    prefix = ""
    if settings.ROOT:
        prefix = f"{settings.ROOT}/"
    api = [re_path(r"^books/(?P<key>\\d+)\\.json$", views.show)]
    api += [path("files/<path:rest>", views.show)]
    urlpatterns = [
        path(prefix, views.home),
        path("a/", include("shop.lists")),
        path("b/", include(lists)),
        path("c/", include(lists.extra)),
        path("d/", include([path("e/", include((api, "api")))])),
    ] + i18n_patterns(path("about/", views.home))
    urlpatterns.append(path("last/", views.home))
  `);
  expect(routes).toEqual([
    "ANY / -> home",
    "ANY /a/{key}/ -> show",
    "ANY /b/{key}/ -> show",
    "ANY /c/extra/ -> home",
    "ANY /d/e/books/{key}.json -> show",
    "ANY /d/e/files/{rest} -> show",
    "ANY /last/ -> home",
    "ANY /{language}/about/ -> home",
  ]);
});

test("a view is found behind as_view and behind wrappers", async () => {
  const { routes } = await wired(`${VIEWS}
    #- shop/urls.py
    from django.contrib.auth.decorators import login_required
    from django.contrib.auth.views import LoginView
    from django.urls import path
    from django.views.decorators.cache import cache_page
    from shop import views
    books = login_required(views.Books.as_view())
    urlpatterns = [
        path("cart/", views.Cart.as_view()),
        path("books/", books),
        path("home/", cache_page(60)(views.home)),
        path("login/", LoginView.as_view()),
    ]
  `);
  expect(routes).toEqual([
    "ANY /books/ -> Books",
    "ANY /home/ -> home",
    "ANY /login/ -> none",
    "GET /cart/ -> Cart.get",
    "POST /cart/ -> Cart.post",
  ]);
});

test("another library's path declares no route", async () => {
  const { routes } = await wired(`${VIEWS}
    #- shop/urls.py
    import django
    from maps import path
    from shop import views
    urlpatterns = [path("home/", views.home)]
  `);
  expect(routes).toEqual([]);
});

test("REST framework's routers serve the actions that a view set has", async () => {
  const { routes, requests } = await wired(`
    #- models.py
    from django.db import models
    class Book(models.Model): ...
    #- urls.py
    from django.urls import path
    from rest_framework import mixins, routers, viewsets
    from rest_framework.decorators import action, api_view
    from models import Book
    class Books(mixins.ListModelMixin, viewsets.GenericViewSet):
        queryset = Book.objects.all()
        lookup_field = "isbn"
        def retrieve(self, request, isbn): ...
        @action(detail=True, methods=["post"])
        def lend_out(self, request, isbn): ...
        @action(detail=False, url_path="new")
        def latest(self, request): ...
    class Tags(viewsets.ViewSet):
        def list(self, request): ...
    @api_view(["PUT"])
    def ping(request): ...
    class Router(routers.SimpleRouter):
        @property
        def urls(self):
            return super().urls + []
    router = Router()
    router.register("books", Books)
    other = routers.DefaultRouter(trailing_slash=False)
    other.register("tags", Tags, basename="tag")
    urlpatterns = [path("ping/", ping)] + router.urls
    urlpatterns += other.urls
    #- test_books.py
    from django.urls import reverse
    from rest_framework.test import APIClient
    def test_lend():
        APIClient().post(reverse("book-lend-out", args=[1]))
  `);
  expect(routes).toEqual([
    "GET /books/ -> Books",
    "GET /books/new/ -> Books.latest",
    "GET /books/{isbn}/ -> Books.retrieve",
    "GET /tags -> Tags.list",
    "GET /tags.{format} -> Tags.list",
    "POST /books/{isbn}/lend_out/ -> Books.lend_out",
    "PUT /ping/ -> ping",
  ]);
  expect(requests).toEqual(["test_lend -> POST /books/{isbn}/lend_out/"]);
});

test("Ninja's routers lie where their API is included", async () => {
  const { routes } = await wired(`
    #- notes.py
    from ninja import Router
    router = Router()
    @router.get("/{int:key}")
    def show(request, key): ...
    #- urls.py
    from django.urls import path
    from ninja import NinjaAPI
    api = NinjaAPI()
    api.add_router("/notes/", "notes.router")
    urlpatterns = [path("api/", api.urls)]
  `);
  expect(routes).toEqual(["GET /api/notes/{key} -> show"]);
});

test("a test client reaches a route by its URL or by its name", async () => {
  const { requests } = await wired(`${VIEWS}
    #- shop/urls.py
    from django.urls import include, path
    from shop import views
    urlpatterns = [path("", views.home, name="home"), path("books/<key>/", views.show, name="show")]
    urlpatterns = [path("shop/", include((urlpatterns, "shop")))]
    #- shop/tests.py
    from django.test import RequestFactory, TestCase
    from django.urls import reverse
    class Pages(TestCase):
        def setUp(self):
            self.url = f"/shop/books/{self.book.key}/"
        def test_field(self):
            self.client.get(self.url + "?page=2")
        def test_name(self):
            self.client.post(reverse("shop:home") + "?next=1")
        def test_redirect(self):
            self.assertRedirects(self.response, "/shop/")
        def test_factory(self):
            RequestFactory().get(reverse("shop:home"))
    def test_fixture(admin_client):
        admin_client.get("/shop/books/1/")
  `);
  expect(requests).toEqual([
    "Pages.test_field -> ANY /shop/books/{key}/",
    "Pages.test_name -> ANY /shop/",
    "Pages.test_redirect -> ANY /shop/",
    "test_fixture -> ANY /shop/books/{key}/",
  ]);
});

test("a test is chosen for all that Django runs on its behalf, and for nothing else", async () => {
  const { ask, sql } = await indexed(`
    #- shop/__init__.py
    #- shop/settings.py
    ROOT_URLCONF = "shop.urls"
    MIDDLEWARE = ["shop.code.Timer"]
    #- shop/models.py
    from django.db import models
    class Book(models.Model):
        def caption(self): ...
        def forgotten(self): ...
    #- shop/code.py
    from django import forms, template
    from django.contrib import admin
    from django.db.models.signals import post_save
    from django.dispatch import receiver
    from django.views.generic import CreateView
    from shop.models import Book
    register = template.Library()
    class Timer:
        def process_view(self, request): ...
    @register.filter(name="loud")
    def shout(text): ...
    @register.simple_tag
    def commented_out(): ...
    @receiver(post_save, sender=Book)
    def announce(**options): ...
    class Picker(forms.Select):
        def create_option(self): ...
    class Order(forms.Form):
        class Meta:
            widgets = {"title": Picker}
        def clean_title(self): ...
    class Page(CreateView):
        form_class = Order
        model = Book
    @admin.register(Book)
    class Books(admin.ModelAdmin):
        def get_queryset(self, request): ...
    #- shop/templates/shop/book_form.html
    {% include "shop/part.html" %} {# {% commented_out %} #}
    #- shop/templates/shop/part.html
    {{ book.caption|loud }}
    #- shop/management/commands/stock.py
    from django.core.management import BaseCommand
    from shop.models import Book
    class Command(BaseCommand):
        def handle(self):
            Book.objects.create()
    #- shop/urls.py
    from django.contrib import admin
    from django.urls import path
    from shop.code import Page
    urlpatterns = [path("page/", Page.as_view()), path("admin/", admin.site.urls)]
    #- tests/test_all.py
    from django.core.management import call_command
    def test_page(client):
        client.get("/page/")
    def test_admin(client):
        client.get("/admin/shop/book/")
    def test_command():
        call_command("stock")
  `);
  const testsOf = async (target) => (await ask("tests", { target })).results.map(({ name }) => name).sort();
  for (const target of ["shout", "Order.clean_title", "Picker.create_option"])
    expect(await testsOf(target), target).toEqual(["test_page"]);
  expect((await ask("tests", { target: "Book.caption" })).results[0].name).toBe("test_page");
  expect(await testsOf("Timer.process_view")).toEqual(["test_admin", "test_page"]);
  expect(await testsOf("Books.get_queryset")).toEqual(["test_admin"]);
  expect(await testsOf("announce")).toEqual(["test_admin", "test_command", "test_page"]);
  expect(await testsOf("commented_out")).toEqual([]);
  expect(await sql("SELECT qualified_name FROM unused_symbols WHERE kind IN ('class', 'method', 'function')")).toEqual(
    [],
  );
});

test("files that Django loads by itself select tests, and a redirection is followed only to where the code points", async () => {
  const { ask, sql } = await indexed(`
    #- site_urls.py
    from django.urls import include, path
    urlpatterns = [path("shop/", include("shop.urls"))]
    #- shop/__init__.py
    #- shop/migrations/0001_start.py
    from django.db import migrations
    class Migration(migrations.Migration): ...
    #- shop/views.py
    from django.shortcuts import redirect
    def pay(request):
        return redirect("thanks")
    def thanks(request): ...
    def about(request): ...
    #- shop/urls.py
    from django.urls import path
    from shop import views
    urlpatterns = [path("pay/", views.pay), path("thanks/", views.thanks, name="thanks"), path("about/", views.about)]
    #- shop/tests/test_pay.py
    def test_pay(client):
        url = "/shop/"
        url += "pay/"
        client.post(url, follow=True)
    #- shop/tests/test_sums.py
    def test_sum(): ...
  `);
  const chosen = async (file) =>
    (await ask("recommend-tests", { files: [file] })).results.map(
      (test) => `${test.path.slice(11)} ${test.likelihood}`,
    );
  expect(await chosen("shop/views.py")).toEqual(["test_pay.py likely"]);
  expect(await chosen("shop/urls.py")).toEqual(["test_pay.py likely"]);
  expect(await chosen("site_urls.py")).toEqual(["test_pay.py reachable"]);
  expect(await chosen("shop/migrations/0001_start.py")).toEqual(["test_pay.py reachable", "test_sums.py reachable"]);
  expect(await sql("SELECT qualified_name FROM untested_symbols")).toEqual([["about"]]);
});

test("an inherited helper asks for the URL that its heir sets, in a project that lies beside manage.py", async () => {
  const { sql } = await indexed(`
    #- backend/__init__.py
    #- backend/manage.py
    #- backend/shop/__init__.py
    #- backend/shop/views.py
    def home(request): ...
    #- backend/shop/urls.py
    from django.urls import path
    from shop.views import home
    urlpatterns = [path("home/", home, name="home")]
    #- backend/shop/tests.py
    from django.test import TestCase
    from django.urls import reverse
    class Base(TestCase):
        url = ""
        def fetch(self):
            self.client.get(self.url)
    class HomeTest(Base):
        def setUp(self):
            self.url = reverse("home")
        def test_home(self):
            self.fetch()
  `);
  expect(
    await sql(`SELECT s.name, handler.name FROM requests JOIN symbols s ON s.id = source_id
               JOIN routes r ON r.id = route_id JOIN symbols handler ON handler.id = handler_id`),
  ).toEqual([["HomeTest", "home"]]);
});

test("a view set's actions may be bound by hand, and an action's URL may have more methods", async () => {
  const { routes } = await wired(`
    #- settings.py
    ROOT_URLCONF = "urls"
    #- urls.py
    from django.urls import path
    from rest_framework import routers, viewsets, mixins
    from rest_framework.decorators import action
    class Books(mixins.CreateModelMixin, viewsets.GenericViewSet):
        def list(self, request): ...
    class Users(viewsets.ViewSet):
        @action(detail=True, methods=["put"])
        def password(self, request, pk): ...
        @password.mapping.delete
        def forget(self, request, pk): ...
    router = routers.SimpleRouter()
    router.register("users", Users, basename="user")
    books = Books.as_view({"get": "list", "post": "create"})
    urlpatterns = [path("books/", books), path("all/", Books.as_view(actions={"get": "list"}))] + router.urls
  `);
  expect(routes).toEqual([
    "DELETE /users/{pk}/password/ -> Users.forget",
    "GET /all/ -> Books.list",
    "GET /books/ -> Books.list",
    "POST /books/ -> Books",
    "PUT /users/{pk}/password/ -> Users.password",
  ]);
});
