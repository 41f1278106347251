import fc from "fast-check";
import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { callShapesOf } from "../../languages/call-shapes.ts";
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
  //- ts/a.ts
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
  pub struct S;
  impl S { pub fn go(&self«|, far: bool») {} }
  pub fn f(s: S) {
    s.go(); // ! lacks far
    S::go(&s); // ! lacks far
    S::go(&s«|, true»);
  }
  //- java/A.java
  class A {
    void two(int a«|, int b») {}
    void two(int a, int b, int c) {}
    void many(«int a, int b|int... all») {}
    void f() {
      two(1); // ! lacks b
      two(1, 2, 3);
      many(1, 2);
    }
    record Pair(int a«|, int b») {}
    void add(int a«|, int b») {}
    void g(java.util.List<String> names) {
      new Pair(1); // ! lacks b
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
  class B {
    void Sum(«int a, int b|params int[] all») {}
    void Pad(int «width|size») {}
    void F() {
      Sum(1, 2);
      Pad(width: 1); // ! gives width, which is no parameter
    }
  }
  //- swift/a.swift
  func each(«|step: Int = 1, »block: () -> Void) {}
  func pad(«width|size»: Int) {}
  func tag(all: String...«|, loud: Bool = false») {}
  struct Saw { func cut(_ from: Int«|, to: Int») {} }
  func swiftMain(saw: Saw) {
    each { }
    pad(width: 1) // ! gives width, which is no parameter
    tag(all: "a", "b")
    saw.cut(1) // ! lacks to
  }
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

const root = newFolder();
let older: Awaited<ReturnType<typeof indexed>>;
beforeAll(async () => {
  commit(root, "Start", version(1));
  older = await indexed(root);
  writeTree(version(2), root);
});

describe.each(["older", "newer"])("with a graph that is %s than the edits", (age) => {
  test("a review names the calls that no longer fit, and no others", async () => {
    const { ask } = age === "older" ? older : await indexed(root);
    const { misfit_calls, risk } = await ask("review", { limit: 100 });
    const found = Object.fromEntries(
      misfit_calls.map((call) => [`${call.path}:${call.line}`, [call.problem, call.is_certain]]),
    );
    expect(found).toEqual(Object.fromEntries(EXPECTED.map(({ at, mark, problem }) => [at, [problem, mark === "!"]])));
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
