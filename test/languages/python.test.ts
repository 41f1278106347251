import { describe, expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

describe("imports", () => {
  test("relative, aliased and re-exported names lead to their definitions", () =>
    checkCalls(`
      #- shop/__init__.py
      from .cart import Cart as Basket
      from . import tax
      #- shop/cart.py
      class Cart: pass  # def: cart
      #- shop/tax.py
      def rate(): pass  # def: rate
      #- shop/web/views.py
      from .. import Basket, tax
      import shop.tax as t
      import shop.cart
      Basket()  # calls: cart
      tax.rate()  # calls: rate
      t.rate()  # calls: rate
      shop.cart.Cart()  # calls: cart
    `));

  test("a star import takes what __all__ lists, and the later import wins", () =>
    checkCalls(`
      #- first.py
      __all__ = ["shown", "both"]
      def shown(): pass  # def: shown
      def hidden(): pass
      def both(): pass
      #- second.py
      from main import *
      def both(): pass  # def: second
      def _private(): pass
      #- main.py
      from first import *
      from second import *
      shown()  # calls: shown
      hidden()  # calls: unresolved
      both()  # calls: second
      _private()  # calls: unresolved
    `));

  test("a function replaces the submodule of its name", () =>
    checkCalls(`
      #- maths/__init__.py
      from .solve import *
      #- maths/solve.py
      def solve(): pass  # def: solve
      #- main.py
      from maths import solve
      solve()  # calls: solve
    `));

  test("source roots come from the manifest", () =>
    checkCalls(`
      #- pyproject.toml
      [tool.setuptools.packages.find]
      where = ["code"]
      #- code/geo/area.py
      def area(): pass  # def: area
      #- tests/test_area.py
      from geo.area import area
      area()  # calls: area
    `));

  test("of two distributions with one package name, the importer's own is meant", () =>
    checkCalls(`
      #- api/pyproject.toml
      tool.setuptools.packages.find.where = ["code"]
      #- api/code/app/run.py
      def start(): pass
      #- jobs/pyproject.toml
      tool.setuptools.packages.find.where = ["code"]
      #- jobs/code/app/run.py
      def start(): pass  # def: start
      #- jobs/tests/test_run.py
      from app.run import start
      start()  # calls: start
    `));

  test("a module inside a package does not hide the standard one of its name", async () => {
    const { refs } = await checkCalls(`
      #- app/__init__.py
      #- app/json.py
      def loads(): pass
      #- app/main.py
      import json
      json.loads()  # calls: external
    `);
    expect(refs.find((ref) => ref.name === "loads").resolution).toBe("external");
  });

  test("an import outlasts the None that stands in for it", () =>
    checkCalls(`
      #- fast.py
      def speed(): pass  # def: speed
      #- main.py
      try:
          from fast import speed
      except ImportError:
          speed = None
      speed()  # calls: speed
    `));

  test("modules are named from their source root", async () => {
    const { modules } = await link(`
      #- src/app/__init__.py
      #- src/app/web/views.py
    `);
    expect([...new Set(modules.map((module) => module.name))].sort()).toEqual(["app", "app.web", "app.web.views"]);
  });
});

describe("receivers", () => {
  const TYPES = `
      #- kinds.py
      class Door: # def: Door
          def open(self): pass  # def: door
          def __enter__(self): return self
      class Jar:
          def open(self): pass  # def: jar
      #- main.py
      from typing import *
      from kinds import Door, Jar`;

  test("the order of methods is C3, and super() follows it", () =>
    checkCalls(`
      #- main.py
      class Base:
          def run(self): pass  # def: base
      class Left(Base): pass
      class Right(Base):
          def run(self): pass  # def: right overrides: base
      class Both(Left, Right):
          def run(self):  # overrides: right
              super().run()  # calls: right, external
    `));

  test("fields take their types from annotations, assignments and properties", () =>
    checkCalls(`${TYPES}
      class House:
          jar: "Optional[Jar]"
          def use(self):
              self.door.open()  # calls: door
              self.jar.open()  # calls: jar
              self.spare.open()  # calls: jar
          def __init__(self):
              self.door = None
              self.door = Door()
          @property
          def spare(self): return self.jar
    `));

  test("each assignment to a local has its own type", () =>
    checkCalls(`${TYPES}
      def main(anything):
          thing = Door()
          thing.open()  # calls: door
          thing = Jar()
          thing.open()  # calls: jar
          thing = anything
          thing.open()  # calls: unresolved
    `));

  test("a branch sees no assignment of another branch, and one that returns leaves none behind", () =>
    checkCalls(`${TYPES}
      def main(flag, thing: Door, other):
          if flag:
              thing = Jar()
              return
          elif other:
              thing.open()  # calls: door
              found = Jar()
          thing.open()  # calls: door
          found.open()  # calls: jar
          if isinstance(thing, Jar): thing = other
          else: thing.open()  # calls: door
          match other:
              case Jar(): other.open()  # calls: jar
              case _: other.open()  # calls: unresolved
      item = Door()
      item = Jar()
      item.open()  # calls: jar
    `));

  test("loops, comprehensions, with and unpacking look inside containers", () =>
    checkCalls(`${TYPES}
      def main(jars: list[Jar], by_name: Dict[str, Door], pair: tuple[Door, Jar]):
          for i, jar in enumerate(jars): jar.open()  # calls: jar, external
          [door.open() for name, door in by_name.items()]  # calls: door, external
          with Door() as entered: entered.open()  # calls: door, Door
          first, second = pair
          second.open()  # calls: jar
          sorted(jars, key=lambda each: each.open())  # calls: jar, external
    `));

  test("an alias may quote its types, and a named tuple unpacks into its fields", () =>
    checkCalls(`${TYPES}
      Openable = Union[str, "Jar"]
      class Pair(NamedTuple):
          door: Door
          jar: Openable
      def main(pair: Pair):
          door, jar = pair
          jar.open()  # calls: jar
    `));

  test("isinstance narrows a name only where it holds", () =>
    checkCalls(`${TYPES}
      def main(thing):
          if isinstance(thing, Jar):
              thing.open()  # calls: jar
          thing.open()  # calls: unresolved
          if not isinstance(thing, Door):
              raise TypeError
          thing.open()  # calls: door
    `));

  test("type variables carry a type through generic classes and functions", () =>
    checkCalls(`${TYPES}
      T = TypeVar("T")
      class Box(Generic[T]):
          def __init__(self, item: T): self.item = item # def: Box
      class JarBox(Box[Jar]): pass # def: JarBox
      def make(kind: type[T]) -> T: ... # def: make
      Box(Door()).item.open()  # calls: door, Box, Door
      JarBox(None).item.open()  # calls: jar, JarBox
      make(Jar).open()  # calls: jar, make
    `));

  test("a method that returns self, or cls(), returns the subclass", () =>
    checkCalls(`
      #- main.py
      class Query:
          def where(self): return self # def: where
          @classmethod
          def new(cls): return cls() # def: new
      class Users(Query):
          def admins(self): pass  # def: admins
      Users.new().where().admins()  # calls: admins, new, where
    `));

  test("an overload gives the result, and the implementation is the target", () =>
    checkCalls(`${TYPES}
      @overload
      def find(key: int) -> Door: ...  # declare: find
      @overload
      def find(key: str) -> Jar: ...
      def find(key): pass  # def: find
      find("a").open()  # calls: find, jar
    `));

  test("a parameter hides the function of its name, and a class's names are hidden from its methods", () =>
    checkCalls(`
      #- main.py
      def load(): pass  # def: outer
      def run(load): load()  # calls: unresolved
      class Store:
          def load(self):
              load()  # calls: outer
    `));
});

test("a test takes the types of its fixtures, from the nearest conftest", () =>
  checkCalls(`
    #- app.py
    class App:
        def start(self): pass  # def: start
    #- tests/conftest.py
    import pytest
    from app import App
    @pytest.fixture(name="server")
    def make_server():  # def: fixture
        yield App()
    #- tests/unit/test_app.py
    def test_start(server):  # uses: fixture
        server.start()  # calls: start
  `));

test("symbols have their kinds, documentation and marks", async () => {
  const { symbols } = await link(`
    #- test_store.py
    LIMIT = 3
    class TestStore:
        """Keeps things.

        For later.
        """
        def __init__(self): self._size = 0
        @slow(2)
        async def test_put(self, key: str,
                           value=None) -> bool:
            def inner(): pass
            if key or value: return True
  `);
  expect(symbols.map((symbol) => [symbol.qualified_name, symbol.kind, symbol.is_exported])).toEqual([
    ["LIMIT", "constant", true],
    ["TestStore", "class", true],
    ["TestStore.__init__", "constructor", true],
    ["TestStore.test_put", "method", true],
    ["TestStore.test_put.inner", "function", false],
    ["TestStore._size", "field", false],
  ]);
  expect(symbols[1].doc).toBe("Keeps things.\n\nFor later.");
  expect(symbols[3]).toMatchObject({
    signature: "async def test_put(self, key: str, value=None) -> bool",
    decorators: "@slow(2)",
    start_line: 8,
    line: 9,
    end_line: 12,
    complexity: 3,
    test_role: "case",
    test_framework: "pytest",
  });
});

test("no name of a folder is mistaken for another of the linker's questions", () =>
  checkCalls(`
    #- around/main.py
    import tools
    tools.go()  # calls: go
    #- tools/__init__.py
    import os
    def go(): pass  # def: go
    #- tools/more.py
    import tools
    tools.go()  # calls: go
  `));

describe("variables", () => {
  const checkPets = (source) =>
    checkCalls(`
      #- main.py
      class Cat:
          def feed(self): pass  # def: cat
      class Dog:
          def feed(self): pass  # def: dog
      ${source}`);

  test("in a class, a field's annotation and value see the outer name that it takes", () =>
    checkPets(`
      def label(text): pass  # def: label
      class Home:
          Cat: Cat = None
          label = label("home")  # calls: label
          first = Dog()
          second = first
          def visit(self):
              self.Cat.feed()  # calls: cat
              self.second.feed()  # calls: dog
    `));

  test("`nonlocal` assigns to the enclosing function's variable, and `global` to the module's", () =>
    checkPets(`
      pet = None
      def foster():
          pet = None
          def adopt():
              nonlocal pet
              pet = Dog()
          pet.feed()  # calls: dog
      def settle():
          global pet
          pet = Cat()
      def visit():
          pet.feed()  # calls: cat
    `));

  test("a handler that clears a variable does not hide what the body of the `try` gave it", () =>
    checkPets(`
      def visit():
          try:
              pet = Cat()
          except KeyError:
              pet = Dog()
              return
          except OSError:
              pet.feed()  # calls: cat
              pet = None
          else:
              pet.feed()  # calls: cat
          pet.feed()  # calls: cat
    `));

  test("where `isinstance` has failed, a union is left with its other options", () =>
    checkPets(`
      def visit(pet: Cat | Dog):
          if isinstance(pet, Cat):
              pet.feed()  # calls: cat
          else:
              pet.feed()  # calls: dog
          pet.feed()  # calls: cat, dog
          None if isinstance(pet, Cat) else pet.feed()  # calls: dog, external
          if isinstance(pet, Dog):
              return
          pet.feed()  # calls: cat
      def replace(pet: Cat, find):
          if isinstance(pet, str):
              return
          pet = find()
          pet.feed()  # calls: cat
    `));

  test("a narrowing ends with its branch, whatever was narrowed inside it", () =>
    checkPets(`
      class Kitten(Cat): pass
      def visit(pet, other: object):
          if isinstance(pet, Cat):
              if isinstance(pet, Kitten):
                  return
              pet.feed()  # calls: cat
          pet.feed()  # calls: unresolved
          if not isinstance(other, Dog):
              other = Dog()
          other.feed()  # calls: dog
    `));

  test("the type of a cast may be quoted", () =>
    checkPets(`
      from typing import cast
      def visit(pet):
          cast("list[Cat]", pet)[0].feed()  # calls: cat, external
    `));

  test("a very long condition is narrowed by its latest tests", () =>
    checkPets(`
      def visit(pet):
          return ${"isinstance(pet, Dog) and ".repeat(400)}isinstance(pet, Cat) and pet.feed()  # calls: cat, external
    `));

  test("the right side of `or` knows that the left has failed, and a star in a pattern captures", () =>
    checkPets(`
      def rest(): pass
      def visit(pet):
          not isinstance(pet, Cat) or pet.feed()  # calls: cat, external
          match pet:
              case [_, *rest]: rest()  # calls: unresolved
    `));

  test("a negative index counts from the end of a tuple", () =>
    checkPets(`
      def visit(pets: tuple[Cat, Dog]):
          pets[0].feed()  # calls: cat
          pets[-1].feed()  # calls: dog
          pets[-2].feed()  # calls: cat
    `));

  test("one item of a `with` may stand in parentheses", () =>
    checkPets(`
      class Basket:
          def __enter__(self) -> Cat: pass
      def visit():
          with (Basket() as pet):
              pet.feed()  # calls: cat
    `));
});

test("a slice of a tuple lacks its first items", () =>
  checkCalls(`
    //- a.py
    class Gear:
        def oil(self): ...  # def: gear
    class Part:
        def oil(self): ...  # def: part
    def service(pair: tuple[Gear, Part], gears: list[Gear], start: int):
        pair[1:][0].oil()  # calls: part
        pair[:1][0].oil()  # calls: gear
        pair[start:][0].oil()  # calls: unresolved
        gears[start:][0].oil()  # calls: gear
  `));
