import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { callShapesOf, madeConstructorsIn } from "../../languages/call-shapes.ts";
import { mismatchOf } from "../../query/change/fit.ts";
import { indexed } from "../history/support.ts";
import { filesOf } from "../support/link.ts";
import { commit, newFolder, writeTree } from "../support/project.ts";

// `«old|new»` is the edit. A comment `!` or `?` gives the problem of a call that is certainly or possibly wrong after it.
const FILES: Record<string, string> = filesOf(`
  #- py/mail.py
  def send(to, «body|text, *, sender»): pass
  def log(level, *parts, «**tags|tag=None»): pass
  def keep(a«|, b=1»): pass
  class Box:
      def __init__(self, size«|, colour»): pass
      def put(self, item«, twice=False|»): pass
      @classmethod
      def make(cls«|, size»): pass
  class Crate(Box): pass
  #- py/use.py
  from mail import Box, Crate, keep, log, send
  def main(rest):
      send("a", "b")  # ! lacks sender
      send("a", body="b")  # ! gives body, which is no parameter
      send("a", "b"«|, sender="c"»)
      send(*rest)
      log(1, 2, 3, colour=4)  # ! gives colour, which is no parameter
      log(1, 2, 3, tag=4)
      keep(1)
      box = Box(1)  # ! lacks colour
      Crate(1)  # ! lacks colour
      box.put(1, True)  # ! gives 2 arguments, and it takes 1
      box.put(1)
      Box.put(box, 1)
      Box.make()  # ! lacks size
  #- py/shifted.py
  def join(«|glue, »*parts): pass
  def move(«x, y|y, x»): pass
  def scale(«by|factor»): pass
  def left():
      join("a", "b")  # ? gives to glue what it gave to parts
      move(1, 2)  # ? gives to y what it gave to x
      move(x=1, y=2)
      scale(2)
  def mended():
      move(«1, 2|2, 1»)
  #- py/shapes.py
  import attr, dataclasses
  from dataclasses import dataclass, field
  from typing import NamedTuple
  from pydantic import BaseModel, Field
  @dataclass
  class Point:
      x: int
      «pass|y: int»
      tags: list = field(default_factory=list)
  class Row(NamedTuple):
      key: str
      «value: str|pass»
  @attr.s
  class Pin:
      _code = attr.ib()
      «pass|owner = attr.ib()»
  class Model(BaseModel):
      id: int
      «pass|owner: str = Field(..., min_length=1)»
      «pass|note: str = Field("")»
      «pass|kind: str = Field(alias="type")»
  class Plain:
      «pass|def __init__(self, size): pass»
  class Failure(Exception):
      «pass|def __init__(self, code, text): pass»
  «|@dataclass»
  class Turned:
      «def __init__(self, size): pass|size: int»
  class Outer:
      class Inner:
          def __init__(self, a, b=1«|, c=2»): pass
  #- py/heirs.py
  from dataclasses import dataclass
  from shapes import Failure, Model, Outer, Pin, Plain, Point, Row, Turned
  @dataclass
  class Solid(Point):
      z: int = 0
  class User(Model):
      name: str
  class Worse(Failure):
      def __init__(self):
          Failure.__init__(self, 1, "a")
  def make():
      Point(1)  # ! lacks y
      Point(1, 2)  # ? gives to y what it gave to tags
      Solid(x=1, z=2)  # ! lacks y
      Row("a", "b")  # ! gives 2 arguments, and it takes 1
      Pin(code=1)  # ! lacks owner
      User(id=1, name="a")  # ! lacks owner
      Plain()  # ! lacks size
      Failure("a")  # ! lacks text
      Failure(1, "a")
      Turned(1)
      Outer.Inner(1)
  //- cpp/a.cpp
  struct S { S(int a«|, int b») {} };
  class Bare { «|public: Bare(int size) {}» };
  struct Heir : S { Heir() : S(1) {} }; // ! lacks b
  void make() {
    S s(1); // ! lacks b
    S t{1}; // ! lacks b
    S u(1«|, 2»);
    Bare bare; // ! lacks size
    Bare *none;
  }
  //- ts/a.ts
  export class Till { «|constructor(sum: number) {}» }
  new Till(); // ! lacks sum
  export function pay(sum: number«|, currency: string») {}
  export function note(text: string«|, at?: Date») {}
  //- ts/b.ts
  import { note, pay } from "./a";
  pay(1); // ! lacks currency
  note("x");
  //- js/a.js
  function greet(name«|, title») {}
  greet("a"); // ? lacks title
  //- go/go.mod
  module example.com/m
  //- go/a.go
  package m
  type T struct{}
  func (t *T) Run(a int«, b int|») {}
  func f(t *T) {
    t.Run(1, 2) // ! gives 2 arguments, and it takes 1
  }
  //- rs/Cargo.toml
  [package]
  name = "r"
  //- rs/src/lib.rs
  mod overrides;
  pub struct S;
  impl S { pub fn go(&self«|, far: bool») {} }
  pub struct Pair(u8«|, u8»);
  impl Pair { fn new() -> Self { Self(1) } } // ! lacks argument 2
  pub enum Shape { Dot(u8«, u8|»), Line(«u8|u16») }
  pub fn f(s: S) {
    Pair(1); // ! lacks argument 2
    Pair(1«|, 2»);
    Shape::Dot(1, 2); // ! gives 2 arguments, and it takes 1
    Shape::Line(1);
    s.go(); // ! lacks far
    S::go(&s); // ! lacks far
    S::go(&s«|, true»);
  }
  //- java/A.java
  class A {
    void two(int a«|, int b») {}
    void two(int a, int b, int c) {}
    void many(«int a, int b|int... all») {}
    void «get|fetch»() {}
    void get(int key) {}
    void f() {
      get(); // ! lacks key
      get(1);
      two(1); // ! lacks b
      two(1, 2, 3);
      many(1, 2);
    }
    record Pair(int a«|, int b») {}
    static class Bare { «|Bare(int size) {}» }
    static class Freed { «Freed(int size) {}|» }
    void add(int a«|, int b») {}
    void g(java.util.List<String> names) {
      new Pair(1); // ! lacks b
      new Bare(); // ! lacks size
      new Freed(1); // ! gives 1 argument, and it takes 0
      add(1); // ! lacks b
      names.add("");
    }
  }
  //- c/a.c
  static int add(int a«|, int b») { return a; }
  int main(void) {
    return add(1); // ! lacks b
  }
  //- kt/a.kt
  fun each(«|step: Int = 1, »block: () -> Unit) {}
  fun pad(«width|size»: Int) {}
  fun String.cut(from: Int, to: Int« = 0|») {}
  fun String.fill(«width|size»: Int) {}
  data class Coin(
    val value: Int,
    «|val unit: String,»
  )
  class Purse(val size: Int«|, val coins: Int = 0»)
  fun kotlinMain() {
    Coin(1) // ! lacks unit
    Purse(1)
    "a".fill(width = 1) // ! gives width, which is no parameter
    each { }
    pad(width = 1) // ! gives width, which is no parameter
    "a".cut(1, 2)
  }
  //- cs/A.cs
  record Coin(int Value«|, string Unit»);
  class B {
    void Sum(«int a, int b|params int[] all») {}
    void Pad(int «width|size») {}
    void F() {
      Sum(1, 2);
      new Coin(1); // ! lacks Unit
      Coin coin = new(1); // ! lacks Unit
      Pad(width: 1); // ! gives width, which is no parameter
    }
  }
  //- swift/a.swift
  func each(«|step: Int = 1, »block: () -> Void) {}
  func pad(«width|size»: Int) {}
  func tag(all: String...«|, loud: Bool = false») {}
  struct Saw { func cut(_ from: Int«|, to: Int») {} }
  struct Size {
    let width: Int
    «|let height: Int»
  }
  class Drill { «init(speed: Int) {}|» }
  func swiftMain(saw: Saw) {
    _ = Drill(speed: 1) // ! gives speed, which is no parameter
    _ = Size(width: 1) // ! lacks height
    each { }
    pad(width: 1) // ! gives width, which is no parameter
    tag(all: "a", "b")
    saw.cut(1) // ! lacks to
  }
  //- java/Base.java
  abstract class Base {
    abstract void «open|start»();
    abstract void send(int a«|, int b»);
    abstract void both(int a«|, int b»);
    abstract void typed(«int|String» a);
    «void flush() {}|»
    abstract void close();
    «@Override public String toString() { return ""; }|»
  }
  //- java/Overrides.java
  class Overrides extends Base { // ? no longer implements Base.close
    «@Override void close() {}|»
    @Override void open() {} // ! overrides Base.open, which is now named start
    @Override void send(int a) {} // ! no longer fits Base.send, a call of which gives 2 arguments, and it takes 1
    @Override void both(int a«|, int b») {}
    @Override void typed(int a) {} // ? no longer overrides Base.typed
    @Override void flush() {} // ! overrides Base.flush, which is gone
    @Override public String toString() { return "a"; }
  }
  #- py/overrides.py
  from abc import abstractmethod
  class Job:
      def «begin|start»(self): pass
      def run(self«|, *, fast=False»): pass
      def stop(self): pass
      «def idle(self): pass|pass»
      def rest(self): pass
      @abstractmethod
      def size(self): pass
  class Copy(Job):  # ? no longer implements Job.size
      «def size(self): pass|»
      «def rest(self): pass|»
      def begin(self, override=False): pass  # ? overrides Job.begin, which is now named start
      def run(self): pass  # ? no longer fits Job.run, a call of which gives fast, which is no parameter
      def «stop|halt»(self):  # ? no longer overrides Job.stop
          left = 1
          return left
      def idle(self): pass
  Copy().rest()
  //- ts/overrides.ts
  class View {
    draw(«|depth: number») {}
    hide() {}
  }
  class Panel extends View {
    override draw() {}
    override hide(«|slowly: boolean») {} // ! no longer fits View.hide, a call of which lacks slowly
  }
  interface Shown { show(): void }
  class Badge implements Shown { // ? no longer implements Shown.show
    «show() {}|»
  }
  new Badge().show(); // gone: Badge.show
  export const showAny = (any: Shown) => any.show();
  //- kt/overrides.kt
  interface Feed { fun load(«|page: Int = 0») }
  class News : Feed { override fun load(«|page: Int») {} }
  //- cpp/overrides.cpp
  struct Store { virtual void «get|fetch»() = 0; };
  struct Disk : Store { void get() override; };
  void Disk::get() {} // ! overrides Store::get, which is now named fetch
  //- rs/src/overrides.rs
  trait Sink { fn put(&self«|, size: u8»); }
  struct Drain;
  impl Sink for Drain {
    fn put(&self) {} // ! no longer fits Sink::put, a call of which gives 1 argument, and it takes 0
  }
  //- go/overrides.go
  package m
  type Closer interface { Shut(«|now bool») }
  type Door struct{}
  func (Door) Shut() {} // ? no longer fits Closer.Shut, a call of which gives 1 argument, and it takes 0
  //- php/a.php
  <?php
  function tax($sum«|, $rate») {}
  tax(1); // ! lacks rate`);

const version = (side: 1 | 2) =>
  Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, text.replace(/«(.*?)\|(.*?)»/g, `$${side}`)]));

const EXPECTED = Object.entries(FILES).flatMap(([path, text]) =>
  text.split("\n").flatMap((line, index) => {
    const [, mark, problem] = /(?:#|\/\/) (!|\?) (.*)/.exec(line) ?? [];
    return mark ? [{ at: `${path}:${index + 1}`, mark, problem }] : [];
  }),
);

const isHeirs = (at: string) => /overrides\./i.test(at);
const expectedAmong = (isMeant: (at: string) => boolean) =>
  Object.fromEntries(
    EXPECTED.filter(({ at }) => isMeant(at)).map(({ at, mark, problem }) => [at, [problem, mark === "!"]]),
  );
const byLine = (found) =>
  Object.fromEntries(found.map((each) => [`${each.path}:${each.line}`, [each.problem, each.is_certain]]));

const root = newFolder();
let older: Awaited<ReturnType<typeof indexed>>;
beforeAll(async () => {
  commit(root, "Start", version(1));
  older = await indexed(root);
  writeTree(version(2), root);
});

describe.each(["older", "newer"])("with a graph that is %s than the edits", (age) => {
  test("a review names the calls and overrides that no longer fit, and no others", async () => {
    const { ask } = age === "older" ? older : await indexed(root);
    const { misfit_calls, broken_references, broken_overrides, risk } = await ask("review", { limit: 100 });
    expect(byLine(misfit_calls)).toEqual(expectedAmong((path) => !isHeirs(path)));
    expect(byLine(broken_overrides)).toEqual(expectedAmong(isHeirs));
    expect(broken_references).toMatchObject([
      { symbol: "Badge.show", text: expect.stringContaining("// gone"), is_certain: true },
    ]);
    expect(risk.level).toBe("high");
  });
});

test("a call fits just where Python binds its arguments", async () => {
  const part = (name: string) => fc.constantFrom("", name, `${name}=0`);
  const parameters = fc.tuple(
    part("a"),
    fc.constantFrom("", "/"),
    part("b"),
    fc.constantFrom("", "*", "*r"),
    part("c"),
    fc.constantFrom("", "**k"),
  );
  const args = fc.tuple(fc.nat(3), fc.subarray(["a=1", "b=1", "c=1", "r=1", "z=1"]));
  const cases = fc
    .sample(fc.tuple(parameters, args), { seed: 7, numRuns: 600 })
    .map(
      ([written, [count, names]], index) =>
        `def f${index}(${written.filter(Boolean).join(", ")}): pass\nf${index}(${[...Array(count).fill("1"), ...names].join(", ")})`,
    );
  const judge = `import json, sys
def run(code):
    try: exec(code, {})
    except SyntaxError: return None
    except TypeError: return False
    return True
print(json.dumps([run(code) for code in json.load(sys.stdin)]))`;
  const verdicts = JSON.parse(
    execFileSync("python3", ["-c", judge], { input: JSON.stringify(cases), encoding: "utf8" }),
  );
  const valid = cases.filter((_, index) => verdicts[index] !== null);
  const shapes = await callShapesOf("a.py", valid.join("\n"), "python");
  const lists = [...shapes.parameters.values()];
  expect(valid.length).toBeGreaterThan(200);
  expect(shapes.calls.map((call, index) => [valid[index], !mismatchOf(lists[index]!, call)])).toEqual(
    valid.map((code) => [code, verdicts[cases.indexOf(code)]]),
  );
});

test("a dataclass takes what Python says it does, with its base's fields", async () => {
  const written = fc.constantFrom(
    ...["int", "int = 0", "ClassVar[int] = 0", "InitVar[int]", "int = field()", "int = field(init=False)"],
    ...["int = field(kw_only=True)", "list = field(default_factory=list)", "KW_ONLY"],
  );
  const body = (names: string[]) =>
    fc.tuple(...names.map((name) => written.map((type) => `\n    ${name}: ${type}`))).map((lines) => lines.join(""));
  const marks = fc.constantFrom("@dataclass", "@dataclass(kw_only=True)", "");
  const cases = fc
    .sample(fc.tuple(body(["a", "b"]), marks, body(["c", "d"])), { seed: 7, numRuns: 200 })
    .map(
      ([base, mark, own]) =>
        "from dataclasses import KW_ONLY, InitVar, dataclass, field\nfrom typing import ClassVar\n" +
        `@dataclass\nclass A:${base}\n${mark}\nclass B(A):${own}\n`,
    );
  const judge = `import inspect, json, sys
def run(code):
    try: exec(code, globals())
    except TypeError: return None
    return [[p.name, p.default is not p.empty, p.kind == p.KEYWORD_ONLY] for p in inspect.signature(B).parameters.values()]
print(json.dumps([run(code) for code in json.load(sys.stdin)]))`;
  const signatures = JSON.parse(
    execFileSync("python3", ["-c", judge], { input: JSON.stringify(cases), encoding: "utf8" }),
  );
  expect(signatures.filter(Boolean).length).toBeGreaterThan(100);
  for (const [index, text] of cases.entries()) {
    if (!signatures[index]) continue;
    const [, heir] = await madeConstructorsIn([{ path: "a.py", text }], undefined);
    const found = heir!.parameters.map(({ name, isOptional, only }) => [name, isOptional, only === "by name"]);
    expect(
      found.sort((a, b) => Number(a[2]) - Number(b[2])),
      text,
    ).toEqual(signatures[index]);
  }
});
