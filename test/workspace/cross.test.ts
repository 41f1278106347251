import { beforeAll, describe, expect, test } from "vitest";
import { filesOf } from "../support/link.ts";
import { writeTree } from "../support/project.ts";
import { joined, workspaceOf } from "../support/workspace.ts";

const REPOSITORIES = {
  base: `
    #- pyproject.toml
    [project]
    name = "Acme_Base"
    version = "1.4.0"
    #- src/acme_base/__init__.py
    class Row:
        def save(self): pass
    #- package.json
    { "name": "twice", "version": "1.0.0", "main": "twice.js" }
    #- twice.js
    export function twice() {}
    #- examples/shown/package.json
    { "name": "shown", "main": "index.js" }
    #- examples/shown/index.js
    export function shown() {}
    #- unasked/pyproject.toml
    [project]
    name = "unasked"
    #- unasked/unasked.py
    def unasked(): pass
    #- cart.proto
    syntax = "proto3";
    package shop;
    service Cart { rpc GetItem(Key) returns (Item); }
    #- server.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/orders")
    def orders(): pass
    #- tests/test_server.py
    import os, requests
    def test_own(): requests.get(os.environ["API"] + "/api/users/1")
    def test_other(): requests.get("http://users/cart/clear")`,
  lib: `
    #- py/pyproject.toml
    [project]
    name = "acme-store"
    version = "2.0.0"
    dependencies = ["acme.base>=1"]
    #- py/acme_store/__init__.py
    from .store import Store as Store, open_store
    #- py/acme_store/store.py
    from acme_base import Row
    class Store:
        def first(self) -> Row: ...
        def close(self): pass
    def open_store(): return Store()
    def a(): pass
    def b(): pass
    def c(): pass
    HOOKS = {"a": a, "b": b, "c": c, "open": open_store}
    #- ui/package.json
    { "name": "@acme/ui", "version": "3.1.0", "exports": { ".": "./dist/index.js" } }
    #- ui/src/index.ts
    export * from "./button";
    #- ui/src/button.ts
    export interface Clickable { click(): void }
    export class Button { label = ""; click() {} }
    export const button = () => new Button();
    #- twice/package.json
    { "name": "twice", "version": "2.0.0" }
    #- twice/index.js
    export function twice() {}
    #- config/package.json
    { "name": "config", "private": true }
    #- config/index.js
    export function get() {}
    #- go.mod
    module example.com/lib
    #- doors/door.go
    package doors
    type Shutter interface{ Shut() }
    type Door struct{}
    func (Door) Shut() {}
    func Front() Door { return Door{} }
    #- Cargo.toml
    [workspace]
    members = ["wire"]
    package.version = "0.3.1"
    #- wire/Cargo.toml
    [package]
    name = "acme-wire"
    version.workspace = true
    #- wire/src/lib.rs
    mod inner;
    pub use inner::Wire;
    #- wire/src/inner.rs
    pub struct Wire;
    impl Wire { pub fn new() -> Self { Wire } pub fn send(&self) {} }
    #- money/pom.xml
    <project><groupId>com.acme</groupId><artifactId>money</artifactId><version>1.0</version></project>
    #- money/src/main/java/com/acme/Money.java
    package com.acme;
    public class Money { public static Money of(int n) { return null; } public static Money of(String s) { return null; } }
    #- money/src/main/kotlin/com/acme/Taxes.kt
    package com.acme
    fun Money.taxed(): Money = this
    #- Directory.Build.props
    <Project><PropertyGroup><Major>2</Major><Version>$(Major).1.0</Version></PropertyGroup></Project>
    #- net/Log/Log.csproj
    <Project><PropertyGroup><PackageId>Acme.Log</PackageId></PropertyGroup>
    <ItemGroup><ProjectReference Include="..\\Sinks\\Sinks.csproj" /></ItemGroup></Project>
    #- net/Log/Log.cs
    namespace Acme; public static class Log { public static Sink Open() => new(); }
    #- net/Sinks/Sinks.csproj
    <Project />
    #- net/Sinks/Sink.cs
    namespace Acme; public class Sink { public void Write(string text) {} }
    #- composer.json
    { "name": "acme/mail", "autoload": { "psr-4": { "Acme\\\\": "php/" } } }
    #- php/Mail.php
    <?php namespace Acme;
    class Mail { public static function send() {} }
    #- demo/server.py
    from flask import Flask
    app = Flask(__name__)
    @app.get("/api/users/<id>")
    def shown_user(id): pass
    #- swift/Package.swift
    let package = Package(name: "AcmeBell", targets: [.target(name: "Bell")])
    #- swift/Sources/Bell/Bell.swift
    public struct Bell { public static func ring(times: Int) {} }
    #- server.py
    import cart_pb2_grpc
    from flask import Flask
    app = Flask(__name__)
    @app.get("/api/users/<id>")
    def user(id): pass
    @app.get("/orders")
    def orders(): pass
    @app.get("/health")
    def health(): pass
    @app.get("/files/<path:rest>")
    def file(rest): pass
    @app.get("/cart/clear")
    def clear(): pass
    @app.get("/<page>")
    def page(page): pass
    class Carts(cart_pb2_grpc.CartServicer):
        def GetItem(self, request, context): pass`,
  app: `
    #- requirements.txt
    Acme_Store>=1,<2  # too old
    #- main.py
    from acme_store import Store
    from compat import open_store
    from unasked import unasked
    class Mine(Store):
        def close(self): self.first()
    def use(store): store.close()
    def main():
        open_store().first().save()
        use(Store())
        unasked()
    #- hooks.py
    from acme_store.store import HOOKS
    HOOKS["mine"]()
    #- compat.py
    from acme_store import open_store
    #- client.py
    import os, requests, cart_pb2_grpc
    def by_host(id): requests.get(f"http://users:8000/api/users/{id}")
    def by_base(id): requests.get(os.environ["API"] + f"/users/{id}")
    def by_rest(): requests.get("http://localhost/files/a/b")
    def public(id): requests.get(f"https://example.com/api/users/{id}")
    def commonplace(): requests.get("http://users/health")
    def any_page(): requests.get("http://users/about")
    def other_method(id): requests.delete(f"http://users/api/users/{id}")
    def either(): requests.get("http://shop/orders")
    def rpc(channel): cart_pb2_grpc.CartStub(channel).GetItem(None)
    def last_word(): requests.get(os.environ["API"] + "/clear")
    #- tests/test_pages.py
    def test_page(client): client.get("/api/users/1")
    #- tests/users.spec.ts
    import { test } from "@playwright/test";
    test("lists", ({ request }) => request.get("/api/users/1"));
    #- examples/requirements.txt
    acme-store==0.1
    #- package.json
    { "dependencies": { "kit": "npm:@acme/ui@^3", "twice": "^1", "shown": "1", "config": "^3" } }
    #- deno.json
    { "imports": { "kit": "jsr:@acme/kit@^3" } }
    #- page.ts
    import { button, type Clickable } from "kit";
    import { twice } from "twice";
    import { shown } from "shown";
    import { get } from "config";
    class Link implements Clickable { click() {} }
    function show() { button().click(); twice(); shown(); get(); return button().label; }
    #- go.mod
    module example.com/app
    require example.com/lib v1.2.0
    replace example.com/lib => ../lib
    #- main.go
    package main
    import "example.com/lib/doors"
    type Gate struct{}
    func (Gate) Shut() {}
    func main() { doors.Front().Shut() }
    #- Cargo.toml
    [package]
    name = "app"
    [dependencies]
    cable = { package = "acme-wire", version = "0.3" }
    #- src/main.rs
    fn main() { cable::Wire::new().send(); }
    #- build.gradle
    dependencies { implementation 'com.acme:money:1.0' }
    #- src/main/java/Till.java
    import com.acme.Money;
    class Till { void ring() { Money.of("1"); } }
    #- src/main/kotlin/Shop.kt
    import com.acme.*
    fun sell() = Money.of(1).taxed()
    #- Directory.Packages.props
    <Project><ItemGroup><PackageVersion Include="acme.log"><Version>[1.0,2.0)</Version></PackageVersion></ItemGroup></Project>
    #- Web/Web.csproj
    <Project><ItemGroup><PackageReference Include="Acme.Log" /></ItemGroup></Project>
    #- Web/Page.cs
    using Acme; class Page { void Show() { Log.Open().Write(""); } }
    #- Tool/Tool.csproj
    <Project />
    #- Tool/Tool.cs
    using Acme; class Tool { void Run() { Log.Open(); } }
    #- composer.json
    { "require": { "acme/mail": "^1" } }
    #- Package.swift
    let package = Package(name: "app", dependencies: [
      // .package(url: "https://example.com/acme/app-kit", from: "1.0.0"),
      .package(url: "https://example.com/acme/acme-bell.git", .upToNextMajor(from: "1.2.0")),
    ], targets: [.target(name: "App", dependencies: [.product(name: "Bell", package: "acme-bell")])])
    #- Sources/App/Wake.swift
    import Bell
    func wake() { Bell.ring(times: 2) }
    #- notify.php
    <?php function notify() { \\Acme\\Mail::send(); }`,
};

describe("a workspace of an application and two libraries", () => {
  let rows;
  const from = (path) =>
    rows.refs.filter((row) => row.startsWith(`app ${path} `)).map((row) => row.slice(path.length + 5));

  beforeAll(async () => {
    const roots = Object.entries(REPOSITORIES).map(([name, snippet]) => [name, writeTree(filesOf(snippet))]);
    rows = await joined((await workspaceOf(Object.fromEntries(roots))).project);
  }, 60_000);

  test("uses are followed through re-exports, inheritance, results and a package that another requires", () =>
    expect(from("main.py")).toEqual([
      "1 import module lib Store",
      "2 import module lib open_store",
      "4 extends Mine lib Store",
      "4 type Mine lib Store",
      "5 call Mine.close lib Store.first",
      "5 overrides Mine.close lib Store.close",
      "6 call use lib Store.close",
      "8 call main base Row.save",
      "8 call main lib Store.first",
      "8 call main lib open_store",
      "9 call main lib Store",
    ]));

  test("a look-up in a library's table calls none of its functions in particular", () =>
    expect(from("hooks.py")).toEqual(["1 import module lib HOOKS", "2 value module lib HOOKS"]));

  test("an alias is followed; a package that two offer, an example and a private namesake are not", () =>
    expect(from("page.ts")).toEqual([
      "1 import module lib Clickable",
      "1 import module lib button",
      "5 implements Link lib Clickable",
      "5 overrides Link.click lib Clickable.click",
      "5 type Link lib Clickable",
      "6 call show lib Button.click",
      "6 call show lib button",
      "6 call show lib button",
      "6 value show lib Button.label",
    ]));

  test.each([
    ["main.go", ["3 implements Gate lib Shutter", "5 call main lib Door.Shut"]],
    ["src/main.rs", ["1 call main lib Wire::send"]],
    ["src/main/java/Till.java", ["2 call Till.ring lib Money.of"]],
    ["src/main/kotlin/Shop.kt", ["2 call sell lib Money.of", "2 call sell lib taxed"]],
    ["Web/Page.cs", ["1 call Page.Show lib Log.Open", "1 call Page.Show lib Sink.Write"]],
    ["Sources/App/Wake.swift", ["2 call wake lib Bell.ring"]],
    ["notify.php", ["1 call notify lib Mail::send"]],
  ])("%s reaches its library", (path, expected) => expect(from(path)).toEqual(expect.arrayContaining(expected)));

  test("a project of .NET sees only the packages that it requires itself", () =>
    expect(from("Tool/Tool.cs")).toEqual([]));

  test("a request reaches another repository only by a distinctive URL that one of them serves", () =>
    expect(from("client.py")).toEqual([
      "10 request rpc lib Carts.GetItem",
      "2 request by_host lib user",
      "3 request by_base lib user",
      "4 request by_rest lib file",
    ]));

  test("a test's bare path stays at home, and one with a base may leave", () =>
    expect([from("tests/test_pages.py"), from("tests/users.spec.ts")]).toEqual([[], ["2 request lists lib user"]]));

  test("the links say what is ambiguous, and which version is not the one required", () =>
    expect(rows.links).toEqual([
      "app base http GET /orders ambiguous",
      "app base package acme-base 1.4.0",
      "app base package twice ^1 1.0.0 ambiguous",
      "app lib grpc POST /shop.Cart/GetItem",
      "app lib http GET /api/users/{id}",
      "app lib http GET /files/{rest}",
      "app lib http GET /orders ambiguous",
      "app lib package @acme/ui ^3 3.1.0",
      "app lib package acme-bell .upToNextMajor(from: 1.2.0)",
      "app lib package acme-store >=1,<2 2.0.0 version",
      "app lib package acme-wire 0.3 0.3.1",
      "app lib package acme.log [1.0,2.0) 2.1.0 version",
      "app lib package acme/mail ^1",
      "app lib package com.acme:money 1.0 1.0",
      "app lib package example.com/lib v1.2.0",
      "app lib package sinks 2.1.0",
      "app lib package twice ^1 2.0.0 ambiguous",
      "base lib http GET /cart/clear",
      "lib base package acme-base >=1 1.4.0",
    ]));
});
