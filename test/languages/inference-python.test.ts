// Types that no declaration gives, and that are inferred from use.
import { expect, test } from "vitest";
import { checkCalls } from "../support/link.ts";

const WIRES = `
    #- wire.py
    class Wire:
        def send(self): pass  # def: wire
    class Post:
        def send(self): pass  # def: post`;

const resolutionsOf = ({ refs }, name) => refs.filter((ref) => ref.name === name).map((ref) => ref.resolution);

test("a parameter has the types of its arguments, through attributes, keywords and further calls", async () => {
  const graph = await checkCalls(`${WIRES}
    #- client.py
    class Client:
        def __init__(self, name, link):
            self.link = link
        def ping(self):
            self.link.send()  # calls: wire
            relay(to=self.link)
    def relay(count=1, to=None):
        to.send()  # calls: wire
    def lonely(link):
        link.send()  # calls: unresolved
    #- main.py
    from client import Client
    from wire import Wire
    Client("a", Wire()).ping()
    Wire().send()
  `);
  expect(resolutionsOf(graph, "send")).toEqual(["inferred", "inferred", "unresolved", "type"]);
});

test("arguments pass through *args and **kwargs, and reach overrides", () =>
  checkCalls(`${WIRES}
    #- main.py
    from wire import Wire, Post
    class Base:
        def __init__(self, first, second=None):
            first.send()  # calls: wire
            second.send()  # calls: post
        def take(self, link): pass
    class Sub(Base):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
        def take(self, link):
            link.send()  # calls: post
    Sub(Wire(), second=Post())
    def give(base: Base):
        base.take(Post())
  `));

test("tests give no types to the code that they test, but do to their own helpers", () =>
  checkCalls(`
    #- app.py
    def ping(link):
        link.send()  # calls: unresolved
    #- test_app.py
    from app import ping
    class Double:
        def send(self): pass  # def: double
    def helper(link):
        link.send()  # calls: double
    def test_ping():
        ping(Double())
        helper(Double())
  `));

test("a function that hands back its argument gives each caller its own", () =>
  checkCalls(`${WIRES}
    #- main.py
    from wire import Wire, Post
    def same(x): return x  # def: same
    a, b = Wire(), Post()
    same(a).send()  # calls: same, wire
    same(b).send()  # calls: same, post
  `));

test("several inferred types that override one method are one edge to that", () =>
  checkCalls(`
    #- keys.py
    class Key:
        def name(self): pass  # def: key
    class Rsa(Key):
        def name(self): pass
    class Dsa(Key):
        def name(self): pass
    def show(key):
        key.name()  # calls: key
    show(Rsa())
    show(Dsa())
  `));

test("a parameter that takes anything has no type", () => {
  const classes = Array.from({ length: 40 }, (_, n) => `class C${n}:\n        def go(self): pass\n    log(C${n}())`);
  return checkCalls(`
    #- many.py
    def log(thing):
        thing.go()  # calls: unresolved
    ${classes.join("\n    ")}
  `);
});

test("a container holds what is put into it, from anywhere", () =>
  checkCalls(`${WIRES}
    #- hub.py
    from collections import defaultdict
    from wire import Wire, Post
    class Hub:
        kinds = {"wire": Wire}
        if True:
            kinds["post"] = Post
        def __init__(self):
            self.open, self.empty = [], []
            self.groups = defaultdict(list)
        def go(self, key):
            self.open[0].send()  # calls: post
            self.empty[0].send()  # calls: unresolved
            for each in self.groups[key]:
                each.send()  # calls: wire
            made = self.kinds[key]()
            made.send()  # calls: wire, post
    #- main.py
    from hub import Hub
    from wire import Wire, Post
    hub = Hub()
    hub.open.append(Post())
    hub.groups["a"].append(Wire())
  `));

test("an attribute may be set from elsewhere, whether or not its class knows it", () =>
  checkCalls(`${WIRES}
    #- main.py
    import threading
    from wire import Wire, Post
    class Job(threading.Thread):
        def __init__(self):
            self.link = None
        def run(self):
            self.link.send()  # calls: wire
            self.spare.send()  # calls: post
            self.other.send()  # calls: unresolved
    job = Job()
    job.link = Wire()
    job.spare = Post()
  `));

test("a variable that is given a member of itself keeps its types", () =>
  checkCalls(`
    #- list.py
    class Leaf:
        def show(self): pass  # def: leaf
    class Node:
        def __init__(self): self.next = Leaf()
        def show(self): pass  # def: node
    class Cursor:
        def __init__(self): self.at = Node()
        def step(self): self.at = self.at.next
        def show(self):
            self.at.show()  # calls: node, leaf
  `));

test("a mixin sees the classes that use it", () =>
  checkCalls(`
    #- mixins.py
    class Greeting:
        def greet(self):
            self.title()  # calls: title
            self.absent()  # calls: unresolved
        def save(self):  # def: mixin
            parent = super()
            parent.save()  # calls: base
    #- page.py
    from mixins import Greeting
    class Base:
        def save(self): pass  # def: base
    class Page(Greeting, Base):  # overrides: base
        def title(self): pass  # def: title
  `));

test("a class with a foreign base is not taken for one below it", () =>
  checkCalls(`
    #- errors.py
    class Base(Exception): pass  # def: base
    class Worse(Base):
        def __init__(self):
            Base.__init__(self)  # calls: unresolved
        def with_traceback(self): pass
    Base().with_traceback()  # calls: base, unresolved
  `));

test("what an object from outside holds is not known", () =>
  checkCalls(`
    #- main.py
    import os, threading
    os.path.join("a")  # calls: external
    worker = threading.Thread()
    worker.start()  # calls: external
    worker.owner.stop()  # calls: unresolved
  `));

test("a call follows the binding that is in force", () =>
  checkCalls(`${WIRES}
    #- main.py
    from wire import Wire, Post
    link = Wire()
    link.send()  # calls: wire
    link = Post()
    link.send()  # calls: post
    def later():
        link.send()  # calls: post
    def banner(): pass  # def: old
    banner()  # calls: old
    def banner(): pass  # def: new
    banner()  # calls: new
    class Editor:
        def __init__(self):
            self.link = Wire()
        def swap(self, flag):
            self.link.send()  # calls: wire, post
            self.link = Post()
            self.link.send()  # calls: post
    def choose(flag):
        if flag:
            link = Wire()
        else:
            link = Post()
        link.send()  # calls: wire, post
  `));

test("a key selects its own entry of a table, and an unknown key any", () =>
  checkCalls(`
    #- main.py
    def create(): pass  # def: create
    def remove(): pass  # def: remove
    ACTIONS = {"create": create, "remove": remove}
    STEPS = [create, remove]
    ACTIONS["remove"]()  # calls: remove
    STEPS[-1]()  # calls: remove
    def run(verb):
        ACTIONS[verb]()  # calls: create, remove
        for step in STEPS:
            step()  # calls: create, remove
  `));

test("a decorator may put an object in the place of a function", () =>
  checkCalls(`${WIRES}
    #- main.py
    from wire import Wire, Post
    class Job:
        def __call__(self) -> Post: pass
        def schedule(self): pass  # def: schedule
    def job(body): return Job()
    def plain(body): return body
    @job
    def nightly() -> Wire: pass  # def: nightly
    @plain
    def hourly() -> Wire: pass  # def: hourly
    nightly.schedule()  # calls: schedule
    nightly().send()  # calls: nightly, post
    hourly().send()  # calls: hourly, wire
  `));

test("the overload that a decorator's keywords fit says which object that is", () =>
  checkCalls(`
    #- main.py
    from typing import Callable, TypeVar, ValuesView, overload
    class Job:
        def run(self): pass  # def: job
    class Batch(Job):
        def run(self): pass  # def: batch
    J = TypeVar("J", bound=Job)
    @overload
    def job(body: Callable) -> Job: ...
    @overload
    def job(*, kind: type[J], **more) -> Callable[[Callable], J]: ...
    @overload
    def job(name: str = ..., **more) -> Callable[[Callable], Job]: ...
    def job(*args, **more): pass
    @job
    def bare(): pass
    @job("named", retries=1)
    def named(): pass
    @job(kind=Batch)
    def chosen(): pass
    bare.run()  # calls: job
    named.run()  # calls: job
    chosen.run()  # calls: batch
    def each(jobs: ValuesView[Batch]):
        for one in jobs: one.run()  # calls: batch
  `));

test("a class may be loaded by the names of its module and itself", async () => {
  const graph = await checkCalls(`
    #- src/shop/cart/models.py
    class Cart: pass  # def: cart
    #- src/shop/cart/views.py
    class Page: pass  # def: page
    #- src/shop/main.py
    from loading import get_class, get_classes, get_model, import_string, lookup
    A, B = get_class("cart.views", "Page"), get_model("cart", "cart")
    (C,) = get_classes("cart.views", ["Page"])
    D, E = import_string("shop.cart.views.Page"), get_class("order.views", "Page")
    A()  # calls: page
    B()  # calls: cart
    C()  # calls: page
    D()  # calls: page
    def other():
        get_class("order.views", "Page")()  # calls: external, unresolved
        lookup("cart.views", "Page")()  # calls: external, unresolved
  `);
  expect(resolutionsOf(graph, "A")).toEqual(["inferred"]);
});

test("a call of one of several classes sees those that a later round adds", () =>
  checkCalls(`
    #- engines.py
    class Steam:
        def start(self): ...  # def: steam
    class Diesel:
        def start(self): ...  # def: diesel
    class Electric:
        def start(self): ...  # def: electric
    KINDS = {"steam": Steam, "diesel": Diesel}
    KINDS["electric"] = Electric
    def make(kind):
        return KINDS[kind]()
    #- main.py
    from engines import make
    def use(engine): ...
    use(make(input()))
    made = make(input())
    made.start()  # calls: steam, diesel, electric
  `));

test("a test that imports no other tests still gives types to its own helpers", () =>
  checkCalls(`
    #- cart.py
    class Cart:
        def total(self): ...  # def: total
    #- test_cart.py
    from threading import Thread
    from cart import Cart
    def check(cart):
        cart.total()  # calls: total
    def work(cart):
        cart.total()  # calls: total
    class TestCart:
        def verify(self, cart):
            cart.total()  # calls: total
        def test_total(self):
            check(Cart())
            self.verify(Cart())
            Thread(target=work, args=(Cart(),))
  `));
