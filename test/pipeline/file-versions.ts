// The states that each file of a project can be in, the first being the one it starts in. They differ in ways that reach
// other files, which do not change themselves.
const DELETED = null;

export const VERSIONS_BY_LANGUAGE = {
  python: {
    "py/shapes.py": [
      "class Round:\n    def area(self): pass\nclass Square:\n    def area(self): pass\n",
      "class Square:\n    def area(self): pass\n\n\nclass Round(Square): pass\n",
      "from .solids import *\n",
      "class Round(:\n    def area(self",
      DELETED,
    ],
    "py/solids.py": [DELETED, "class Round:\n    def area(self): pass\n", "from .shapes import Round\n"],
    "py/shapes/__init__.py": [DELETED, "class Round:\n    def area(self): pass\n"],
    "py/__init__.py": ["", "from .make import make\n", DELETED],
    "py/make.py": [
      "from . import shapes\ndef make():\n    return shapes.Round()\n",
      "from . import shapes\ndef make():\n    return shapes.Square()\n",
    ],
    "rpc/cart.proto": [
      "service Cart { rpc Get(A) returns (B); }\n",
      "package shop;\nservice Cart { rpc Put(A) returns (B); rpc Get(A) returns (B);\n",
      DELETED,
    ],
    "rpc/cart_pb2_grpc.py": [
      DELETED,
      "import grpc\nclass CartServicer: pass\nclass CartStub:\n    def __init__(self, c): self.Get = c.unary_unary('/Cart/Get')\n",
    ],
    "rpc/server.py": [
      "import cart_pb2_grpc as g\nclass Carts(g.CartServicer):\n    def Get(self, a, b): g.CartStub(a).Put(g.CartStub(a).Get(b))\n",
      DELETED,
    ],
    "web/pages.py": [
      'from flask import Blueprint\npages = Blueprint("pages", __name__, url_prefix="/a")\n@pages.get("/b")\ndef home(): pass\n',
      'from fastapi import APIRouter\npages = APIRouter(prefix="/c")\ndef home(): pass\ndef expose(app, url): app.add_url_rule(url, view_func=home)\n',
      DELETED,
    ],
    "web/site.py": [
      'import flask, pytest\nfrom pages import *\napp = flask.Flask("web.pages.home")\napp.register_blueprint(pages)\nexpose(app, "/c/b")\n' +
        "@pytest.fixture\ndef client(): return app.test_client()\n",
    ],
    "dj/settings.py": [
      'ROOT_URLCONF = "urls"\nAUTH_USER_MODEL = "dj.Pen"\n',
      'INSTALLED_APPS = []\nMIDDLEWARE = ["models.Pen"]\n',
      DELETED,
    ],
    "dj/models.py": [
      'from django.db import models\nclass Pen(models.Model):\n    cap = models.ForeignKey("self")\n    def ink(self): pass\n',
      'from django.db import models\nclass Pen(models.Model): pass\nclass Cap(models.Model):\n    pen = models.ForeignKey(Pen, related_name="pen_set")\n    def ink(self): pass\n',
      DELETED,
    ],
    "dj/urls.py": [
      'from django.urls import path\nfrom django.shortcuts import render\ndef page(request, x):\n    request.user.pen_set.get().ink()\n    render(request, f"p{x}.html")\nurlpatterns = [path("p/", page)]\n',
    ],
    "dj/templates/page.html": ['{% include "inner.txt" %}\n', "\n{{ pen.ink }}\n", DELETED],
    "dj/templates/inner.txt": [DELETED, "{{ pen.ink|loud }}\n", "No tag, and so a document.\n"],
    "web/conftest.py": ['pytest_plugins = ["web.site"]\n', ""],
    "web/test_site.py": ['def test_home(client): client.get("/a/b"); client.get("/c/b")\n'],
    "web/pyproject.toml": [
      DELETED,
      '[project.entry-points.pytest11]\nweb = "web.site"\n[project.scripts]\nweb = "pages:home"\n',
    ],
    "web/look.ipynb": ['{"cells": [{"source": ["from pages import home\\n", "home()"]}]}', '{"cells": [', DELETED],
    "pytest.ini": [DELETED, "[pytest]\npythonpath = py\n"],
    "setup.py": ['setup(package_dir={"forms": "py"})\n', 'setup(package_dir={"": "py"})\n', DELETED],
    "tools/random.py": ["def pick(): pass\n"],
    "tools/draw.py": ["from random import pick\n", "from random import pick\npick()\n"],
    "tools/run.py": [DELETED, 'if __name__ == "__main__": pass\n'],
    "test_forms.py": [
      "from forms.shapes import Round\nfrom shapes import Square\nfrom tools.draw import pick\nRound(); Square(); pick()\n",
    ],
    // Types that only inference finds, several rounds away from the file that changes.
    "py/feed.py": [
      "from .relay import Relay\nfrom .make import make\nRelay(make()).start()\n",
      "from .relay import Relay\nfrom .shapes import Square\nRelay(Square()).start()\n",
      "from .relay import Relay\nfrom .make import make\n\nRelay(make()).start()\nprint(1)\n",
      "from .relay import Relay\nclass Own(Relay):\n    def finish(self): pass\n",
      DELETED,
    ],
    "py/relay.py": [
      "from .sink import Sink\nclass Relay:\n    def __init__(self, shape): self.shape = shape\n    def start(self):\n        Sink().take(self.shape)\n        self.finish()\n",
    ],
    "py/sink.py": [
      "class Sink:\n    held = []\n    def take(self, shape): self.held.append(shape)\n    def drain(self): self.held.pop().area()\n",
    ],
    "app.py": ["import py\nfrom py.make import make\nmake().area()\npy.make().area()\n"],
  },
  typescript: {
    "tsconfig.json": [
      '{"compilerOptions":{"paths":{"@/*":["./ts/*"]}}}',
      '{"compilerOptions":{"paths":{"@/*":["./alt/*"]}}}',
      '{"extends":"./base"}',
      '{"extends":"./.tool/tsconfig.json","compilerOptions":{"verbatimModuleSyntax":true}}',
      DELETED,
    ],
    "base.json": ['{"compilerOptions":{"paths":{"@/*":["./alt/*"]}}}', '{"extends":"./.tool/tsconfig.json"}', "[]"],
    ".tool/tsconfig.json": ['{"compilerOptions":{"paths":{"@/*":["../ts/*"]}}}', '{"compilerOptions":{}}', DELETED],
    "deno.json": [DELETED, '{"imports":{"@/":"./alt/"}}', '{"imports":{"@/store":"./ts/store.ts"}}'],
    "typed.ts": ["import { Store } from '@/store';\nexport let store: Store;"],
    "ts/store.ts": [
      "export class Store { save() {} }",
      "export { Store } from '../alt/store';",
      "class Store {}",
      DELETED,
    ],
    "alt/store.ts": ["export class Store { load() {}\n save() {} }", DELETED],
    "api/cats.ts": [
      "import { Controller, Get } from '@nestjs/common';\n@Controller('cats') export class Cats { @Get() list() {} }",
      "import { Controller, Get } from '@nestjs/common';\n@Controller({ version: '2' }) export class Cats { @Get(':id') list() {} }",
      DELETED,
    ],
    "api/prefix.ts": ["export const PREFIX = '/api';", "export const PREFIX = '/v0';", DELETED],
    "api/main.ts": [
      "import { RouterModule } from '@nestjs/core';\nimport { Module } from '@nestjs/common';\n" +
        "import { Cats } from './cats';\nimport { PREFIX } from './prefix';\n@Module({ controllers: [Cats] }) class Zoo {}\n" +
        "RouterModule.register([{ path: 'zoo', module: Zoo }]);\napp.setGlobalPrefix(PREFIX);\napp.enableVersioning();",
    ],
    "api/client.ts": [
      "import { PREFIX } from './prefix';\nexport function ask(path: string) { fetch(PREFIX + path); }",
      "export function ask(path: string) {}",
    ],
    "api/page.ts": ["import { ask } from './client';\nask('/zoo/cats');"],
    "use.ts": ["import { Store } from '@/store';\nclass Mine extends Store { save() {} }\nnew Store().save();"],
  },
  javascript: {
    "js/guarded.js": [
      'const app = require("express")();\nfunction guard() {}\nfunction door() {}\napp.get("/door", guard, door);\n',
      'const app = require("express")();\nfunction door() {}\napp.get("/door", door);\n',
    ],
    "js/pump.js": [
      "function Pump() {}\nPump.prototype.run = function () {};\nmodule.exports = Pump;\n",
      "module.exports = class Pump {\n  stop() {}\n  run() {}\n};\n",
      'module.exports = require("./spare");\n',
      DELETED,
    ],
    "js/spare/package.json": ['{ "main": "old.js" }', '{ "main": "new.js" }', DELETED],
    "js/spare/old.js": ["module.exports = class { run() {} };\n"],
    "js/spare/new.js": ["module.exports = class {\n  run() {}\n};\n", DELETED],
    "js/pump.d.ts": [DELETED, "declare class Pump { run(): void }\nexport = Pump;\n"],
    "js/global.js": ["function prime() {}\n", DELETED],
    "js/drive.js": [
      'const { use } = require("./use"), Pump = require("./pump");\nfunction go() { use({ pump: new Pump() }, (p) => p.run()); }\n',
      'const { use } = require("./use");\nfunction go() { use({ pump: { run() {} } }, () => {}); }\n',
      DELETED,
    ],
    "js/use.js": ["exports.use = function (options, done) { options.pump.run(); done(options.pump); };\n"],
    "js/page.js": ["prime();\n"],
    "js/start.js": ['const Pump = require("./pump");\nnew Pump().run();\nnew (require("./spare"))().run();\n'],
  },
  vue: {
    "site/package.json": ['{ "devDependencies": { "nuxt": "4" } }', "{}"],
    "site/vite.config.js": [
      'export default { resolve: { alias: { parts: "./components" } } };\n',
      'export default { resolve: { alias: { parts: "./composables" } } };\n',
      DELETED,
    ],
    "site/composables/area.ts": ["export function useArea() {}\n", "export function useSide() {}\n", DELETED],
    "site/components/Round.vue": [
      '<script setup lang="ts">\ninterface Props { size: number }\ndefineProps<Props>();\n</script>\n',
      "<script>\nexport default { mounted() { this.area(); }, methods: { area() {} } };\n</script>\n",
      DELETED,
    ],
    "site/pages/index.vue": [
      '<template><Round :size="useArea()" /></template>\n',
      '<script setup>\nimport Ring from "parts/Round.vue";\n</script>\n<template><ring /></template>\n',
    ],
  },
  svelte: {
    "site/Square.svelte": [
      '<script>\nimport { useArea } from "parts/area";\n</script>\n{#if useArea()}a{/if}\n',
      "{#if useArea(}\n",
      DELETED,
    ],
  },
  astro: {
    "site/index.astro": ['---\nimport Square from "./Square.svelte";\n---\n<Square />\n', "<Square />\n"],
  },
  go: {
    "go.mod": ["module example.com/m\n", "module example.com/other\n"],
    "pkg/closer.go": [
      "package pkg\ntype Closer interface { Close() }\n",
      "package pkg\ntype Closer interface { Close(); Flush() }\n",
    ],
    "pkg/file.go": ["package pkg\ntype File struct{}\nfunc Open() *File { return nil }\n"],
    "pkg/close.go": ["package pkg\nfunc (f *File) Close() {}\n", "package pkg\n", DELETED],
    "pkg/hook.go": ["package pkg\nvar hook = Open\nfunc Run() { hook() }\n"],
    "web/routes.go": [
      'package web\nimport "github.com/go-chi/chi/v5"\nfunc Serve() { r := chi.NewRouter(); r.Mount(base, users()); get(r, "/own", show) }\n',
      "package web\n",
    ],
    "web/base.go": ['package web\nconst base = "/v1"\n', 'package web\nconst base = "/v2"\n', DELETED],
    "web/users.go": [
      'package web\nimport "github.com/go-chi/chi/v5"\nfunc show() {}\nfunc users() chi.Router { r := chi.NewRouter(); r.Get("/users", show); return r }\nfunc get(r chi.Router, path string, h any) { r.Get(path, h) }\n',
      'package web\nimport "github.com/go-chi/chi/v5"\nfunc show() {}\nfunc users() chi.Router { return nil }\nfunc get(r chi.Router, path string, h any) { r.Put("/x"+path, h) }\n',
    ],
    "pkg/set.go": [DELETED, "package pkg\nfunc Unset() { hook = nil }\n"],
    "main.go": ['package main\nimport "example.com/m/pkg"\nfunc main() { pkg.Open().Close() }\n'],
  },
  csharp: {
    "cs/Core/Core.csproj": ["<Project />", DELETED],
    "cs/Core/Cart.cs": [
      "namespace Shop; public partial class Cart { public void Put(object o) {} }",
      "namespace Shop; public partial class Cart { public void Put(object o) {} public void Empty() {} }",
      "namespace Mall; public class Cart {}",
    ],
    "cs/Core/Cart.More.cs": [DELETED, "namespace Shop; partial class Cart { public void Put(string s) {} }"],
    "cs/Core/Carts.cs": [
      "namespace Shop; public static class Carts { public static void Empty(this Cart c) {} }",
      DELETED,
    ],
    "cs/Directory.Build.props": [DELETED, '<Project><ItemGroup><Using Include="Mall" /></ItemGroup></Project>'],
    "cs/Web/Web.csproj": [
      '<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><ProjectReference Include="../Core/Core.csproj" /></ItemGroup></Project>',
      "<Project />",
    ],
    "cs/Web/Program.cs": [
      "app.MapDefaultControllerRoute();",
      'app.MapControllerRoute("a", "a/{controller}/{action}");',
    ],
    "cs/Web/Home.cs": [
      "using Microsoft.AspNetCore.Mvc; public class HomeController : Controller { public void Index() {} }",
    ],
    "cs/Web/Pages/Pay.cshtml": ["@page", '@page "/till"', DELETED],
    "cs/Web/Pages/Pay.cshtml.cs": ["public class Pay : PageModel { public void OnPost() {} }"],
    "cs/Web/Usings.cs": ["global using Shop;", DELETED],
    "cs/Web/Till.cs": ['class Till { void Ring(Cart cart) { cart.Put("a"); cart.Empty(); } }'],
  },
  java: {
    "j/Base.java": [
      "package j; class Base { void put(Object o) {} }",
      "package j; class Base { void put(Object o) {} void put(String s) {} }",
      "package k; class Base {}",
    ],
    "j/Box.java": ['package j; class Box extends Base { void fill() { put("a"); } }'],
    "j/pom.xml": ["<project>spring mybatis</project>", "<project></project>"],
    "j/src/main/resources/application.yml": ["server.servlet.context-path: /shop\n", "boxes: /crates\n", DELETED],
    "j/src/main/resources/BoxMapper.xml": ['<mapper namespace="j.BoxMapper"><select id="count"/></mapper>', DELETED],
    "j/src/main/java/BoxMapper.java": ["package j; interface BoxMapper { Crate count(); }"],
    "j/src/test/java/BoxesTest.java": [
      'import org.springframework.test.web.reactive.server.*; class BoxesTest { void lists(WebTestClient web) { web.get().uri("/boxes"); } }',
    ],
    "j/src/main/java/Crate.java": [
      "package j; @lombok.Data class Crate { Box box; }",
      "package j; import org.springframework.web.bind.annotation.*; @ControllerAdvice class Crate { @InitBinder Box getBox() {} }",
    ],
    "j/src/main/java/Boxes.java": [
      'package j; import org.springframework.web.bind.annotation.*; @RestController class Boxes { @GetMapping("${boxes:/boxes}") void list(Crate crate) { crate.getBox().fill(); } }',
      DELETED,
    ],
  },
  kotlin: {
    "k/Tin.kt": [
      "package k\nopen class Tin { fun fill(any: Any) {} }\nfun tin(make: Tin.() -> Unit) = Tin()\n",
      "package k\nopen class Tin { var lid = Tin() }\nfun tin(make: () -> Unit) = Tin()\n",
      DELETED,
    ],
    "k/More.kt": ["package k\nfun Tin.fill(text: String) {}\n", "package k\nfun fill(text: String) {}\n", DELETED],
    "k/Use.kt": ['package k\nfun use() = tin { fill("a") }.lid.fill("b")\n'],
    "k/FromJava.java": ['package k; class FromJava { void use() { MoreKt.fill("a"); new Tin().getLid(); } }'],
    "k/Routes.kt": [
      'package k\nimport io.ktor.server.routing.*\nfun Route.tins() { get("/tins") { use() } }\n',
      'package k\nimport io.ktor.server.routing.*\nfun Route.tins() { route("/cans") { post { use() } } }\n',
    ],
    "k/Server.kt": [
      'package k\nimport io.ktor.server.routing.*\nfun Application.shop() { routing { route("/v1") { tins() } } }\n',
      DELETED,
    ],
  },
  rust: {
    "Cargo.toml": ['[package]\nname = "crate"\n', DELETED],
    "src/lib.rs": [
      "mod pump;\n#[cfg(test)]\nmod props;\nfn start() { pump::Pump::new().run(); }\n",
      "fn start() { pump::Pump::new(); }\n",
      "#[cfg(test)]\nmod pump;\n",
    ],
    "site/Cargo.toml": ['[package]\nname = "site"\n[dependencies]\naxum = "0.8"\n', '[package]\nname = "site"\n'],
    "site/src/lib.rs": [
      'mod users;\nuse axum::Router;\nfn app() -> Router { users::add(Router::new().nest("/v1", users::all())) }\n',
    ],
    "site/src/users.rs": [
      'use axum::{Router, routing::get};\nfn show() {}\npub fn all() -> Router { Router::new().route("/users", get(show)) }\npub fn add(r: Router) -> Router { r.route("/", get(show)) }\n',
      'use axum::Router;\npub fn all() -> u8 { 0 }\npub fn add(r: Router) -> Router { Router::new().nest("/v2", r) }\n',
    ],
    "src/props.rs": ["pub fn sample() {}\n"],
    "src/pump/valve.rs": ["pub fn open() {}\n", DELETED],
    "src/pump.rs": [
      "pub struct Pump;\nimpl Pump { pub fn new() -> Self { Pump } pub fn run(&self) {} }\n",
      "pub struct Pump;\n",
      "mod valve;\npub struct Pump;\n",
      DELETED,
    ],
  },
  c: {
    "c/api.h": ["int twice(int);\n", "#define twice(x) (2 * (x))\n", DELETED],
    "c/api.c": ["int twice(int x) { return 2 * x; }\n", "static int twice(int x) { return 2 * x; }\n", DELETED],
    "c/main.c": ['#include "api.h"\nint main(void) { return twice(1); }\n'],
  },
  cpp: {
    "cpp/safe.h": [
      "class Safe {\n protected:\n  static int count;\n  void spin(Turns);\n};\n",
      "class Safe {};\n",
      "class Safe {\n  static int count;\n public:\n  void spin(int);\n  void spin(long);\n};\n",
      DELETED,
    ],
    "cpp/turns.h": ["typedef int Turns;\n", "typedef long Turns;\n"],
    "cpp/safe.cc": [
      '#include "turns.h"\n#include "safe.h"\nint Safe::count = 0;\nvoid Safe::spin(int) {}\n',
      'class Safe;\n#include "safe.h"\nint Safe::count = 0;\nvoid Safe::spin(int) {}\n',
    ],
    "cpp/lock.cppm": [
      "export module lock;\nexport void shut() {}\n",
      "export module bolt;\nexport void shut() {}\n",
      DELETED,
    ],
    "cpp/door.cc": ['#include "safe.h"\nimport lock;\nvoid leave(Safe safe) { shut(); safe.spin(1); }\n'],
    "cpp/dial.cc": [
      '#include "turns.h"\nclass Dial {\n protected:\n  void turn(Turns);\n  void turn(char);\n};\nvoid Dial::turn(int) {}\n',
    ],
  },
  php: {
    "php/composer.json": [
      '{"autoload": {"psr-4": {"Post\\\\": "src/"}}}\n',
      '{"autoload": {"psr-4": {"Post\\\\": "old/"}}}\n',
      DELETED,
    ],
    "php/src/Parcel.php": [
      "<?php namespace Post;\nclass Parcel { use Stamps; /** @return static[] */ function split() {} function Weigh() {} }\n",
      "<?php namespace Post;\nclass Parcel { function weigh() {} }\n",
      DELETED,
    ],
    "php/old/Parcel.php": ["<?php namespace Post;\nclass Parcel { function weigh() {} }\n", DELETED],
    "php/src/Stamps.php": ["<?php namespace Post;\ntrait Stamps { function stamp() { $this->weigh(); } }\n"],
    "php/send.php": [
      "<?php require __DIR__ . '/src/Stamps.php';\nfunction send($p) { $p->split()[0]->weigh(); }\nsend(new Post\\Parcel);\n",
      "<?php use Post\\Parcel;\n(new Parcel)->stamp();\n",
    ],
  },
  swift: {
    "swift/Package.swift": [
      'let package = Package(targets: [.target(name: "Post", path: "post"), .target(name: "App", path: "app")])\n',
      'let package = Package(targets: [.target(name: "Post", path: ".")])\n',
      DELETED,
    ],
    "swift/post/Letter.swift": [
      "public struct Letter { public func seal() -> Self { self }; func weigh() {} }\n",
      "public protocol Sealed {}\nextension Sealed { public func seal() -> Self { self } }\npublic struct Letter: Sealed {}\n",
      DELETED,
    ],
    "swift/post/Stamps.swift": [
      "extension Letter { public func stamp(_ cents: Int) {} }\n",
      "public typealias Mail = Letter\nextension Mail { public func stamp(_ cents: Double) {}; public func weigh() {} }\n",
      DELETED,
    ],
    "swift/app/Send.swift": [
      "import Post\nfunc send(letter: Letter) { letter.seal().stamp(1); letter.weigh() }\n",
      "@testable import Post\nfunc send(letters: [Letter]) { letters.forEach { $0.weigh() } }\n",
    ],
  },
};

export const OTHER_VERSIONS = {
  "README.md": [
    "# Shapes\n\nSee `Round.area` and `Store`.\n",
    "# Shapes\n\n## Files\n\nSee [it](py/solids.py).\n",
    DELETED,
  ],
  "docs/guide.md": [
    "# Guide\n\nCallers must call `Open` before `Close`. See [the shapes](../README.md#files).\n",
    "# Guide\n\n**Pump**: what `start` runs. Never call `twice` from `Box.fill`.\n",
    DELETED,
  ],
  "CONTRIBUTING.md": [
    "# Style\n\n- You must give every function a docstring.\n",
    "# Style\n\n- Never use tabs for indentation.\n- Always run the tests before you commit.\n",
    DELETED,
  ],
  "deploy.yaml": ["entry: py.make.make\n", "entry: Store.save\n", DELETED],
  CODEOWNERS: ["* @all\n", "py/ @shapes\n", DELETED],
  ".mailmap": [DELETED, "Tess <tess@example.com> <test@example.com>\n"],
  "vendor/kept.py": ["def area(): pass\n", DELETED],
  ".brainignore": [DELETED, "alt/\n", "solids.py\napi.c\n"],
};
