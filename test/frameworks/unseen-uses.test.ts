/** Code that an application runs though no reference names it must be neither unused nor untested. */
import { beforeAll, expect, test } from "vitest";
import { indexed } from "../support/frameworks.ts";

let listed;
beforeAll(async () => {
  const { sql } = await indexed(`
    //- shop/hashing.py
    from typing import Protocol
    class Hasher(Protocol):
        def digest(self, text): ...
        def verify(self, text, digest): ...
    class Salted:
        def digest(self, text): return text
        def verify(self, text, digest): return True
    class Partial:
        def verify(self, text, digest): return True
    class Unlike:
        def digest(self): return ""
        def verify(self, text, digest): return True
    def hasher() -> Hasher: return [Salted, Partial, Unlike][0]()
    def log_in(): return hasher().verify("a", hasher().digest("a"))
    //- shop/models.py
    import httpx
    from dataclasses import dataclass, field
    from sqlalchemy import Column, Date, event
    from sqlalchemy.orm import DeclarativeBase, Session
    def today(): ...
    def new_key(): ...
    class Base(DeclarativeBase): ...
    class Order(Base):
        __tablename__ = "orders"
        placed = Column(Date, default=today)
    class Refund(Base):
        __tablename__ = "refunds"
    @event.listens_for(Order.placed, "set")
    def on_placed(*args): ...
    @event.listens_for(Refund, "before_insert")
    def on_refund(*args): ...
    def on_flush(*args): ...
    event.listen(Session, "after_flush", on_flush)
    @dataclass
    class Token:
        key: str = field(default_factory=new_key)
    class Guard(httpx.BaseTransport):
        def handle_request(self, request): ...
    def place(): return Order(), Token(), Guard()
    //- tests/test_shop.py
    from unittest.mock import patch
    from shop.hashing import log_in
    from shop.models import place
    def test_all():
        patch("shop.models.Guard.handle_request")
        log_in(), place()
    //- config/settings/__init__.py
    import django
    ROOT_URLCONF = "config.urls"
    USE_TZ = True
    spare = 1
    //- config/urls.py
    urlpatterns = []
    //- docs/conf.py
    html_theme = "plain"
    //- web/store.ts
    export interface Store { size: number; load(key: string): string; drop?(): void }
    class Disk { size = 0; load(key: string) { return key } }
    class Sizeless { load(key: string) { return key } }
    enum Zoom { Half, Full }
    function open(): Store { return new Sizeless() && new Disk() }
    export function show() { return open().load(Object.values(Zoom).join()) }
    //- web/store.test.ts
    import { test } from "vitest";
    import { show } from "./store";
    test("shows", () => { show() });
    //- ui/api.js
    export function saveAll() {}
    export function dropAll() {}
    export class Source { refresh() {} forget() {} }
    //- ui/page.jsx
    import { Source } from "./api";
    import * as errors from "./errors";
    const Failure = errors.Failure;
    function Page({ refresh }) {
      const events = { onMouseEnter() {} };
      // Once this was this.$api.dropAll
      const chosen = this.$api.saveAll;
      return <p {...events} title={[refresh, chosen, new Failure(), new Source()]} />;
    }
    Page(window.props);
    require(path.join(__dirname, "jobs", "mail.js"))();
    //- ui/errors.js
    export class Failure {}
    //- ui/jobs/mail.js
    module.exports = function () {};
    //- svc/go.mod
    module example.com/svc
    //- svc/main.go
    package main
    import "gorm.io/gorm"
    type User struct{}
    func (User) TableName() string { return "people" }
    func (u *User) BeforeSave(tx *gorm.DB) error { return nil }
    func (u *User) BeforeLunch() {}
    func main() { lock(User{}, mode) }
    //- svc/lock_linux.go
    package main
    const mode = 1
    func lock(u User, m int) {}
    //- svc/lock_windows.go
    package main
    const mode = 2
    func lock(u User, m int) {}
    func idle() {}
    //- svc/main_test.go
    package main
    import "testing"
    func TestRuns(t *testing.T) { main() }
  `);
  listed = async (view, folders) =>
    (await sql(`SELECT qualified_name FROM ${view} WHERE regexp_matches(path, '^(${folders})/') ORDER BY 1`)).flat();
});

test("Python: protocols, listeners, defaults, patched hooks and settings", async () => {
  const unfit = ["Partial.verify", "Unlike.digest", "Unlike.verify"];
  expect(await listed("untested_symbols", "shop")).toEqual([...unfit, "on_refund"]);
  expect(await listed("unused_symbols", "shop|config|docs")).toEqual([...unfit, "spare"]);
});

test("TypeScript: a class that fits an interface, and the members of an enum", async () => {
  expect(await listed("untested_symbols", "web")).toEqual(["Sizeless.load", "Store.drop"]);
  expect(await listed("unused_symbols", "web")).toEqual(["Sizeless.load", "Store.drop"]);
});

test("JavaScript: reads of unknown objects, aliases, spread objects and joined paths", async () => {
  expect(await listed("unused_symbols", "ui")).toEqual(["Source.forget", "dropAll"]);
});

test("Go: the hooks of an ORM, and the files of other platforms", async () => {
  expect(await listed("untested_symbols", "svc")).toEqual(["User.BeforeLunch", "idle"]);
  expect(await listed("unused_symbols", "svc")).toEqual(["User.BeforeLunch", "idle"]);
});
