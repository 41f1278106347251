import { beforeAll, expect, test } from "vitest";
import { indexed } from "../history/support.ts";
import { filesOf } from "../support/link.ts";
import { commit, newFolder, writeTree } from "../support/project.ts";

// `«old|new»` is the edit. A comment `!` or `?` marks a line that certainly or possibly uses what is gone after it.
const FILES: Record<string, string> = filesOf(`
  #- py/lib.py
  «def _help(): pass|»
  «LIMIT = 1|»
  «def clamp(): pass|from numpy import clamp»
  class Box:
      «def get(self): pass|pass»
  def main():
      _help()  # !
      clamp()
      return LIMIT  # !
  #- py/use.py
  import lib
  lib.Box().get()  # !
  {}.get(1)
  lib.clamp()
  print(lib.LIMIT)  # !
  import rates  # !
  def untyped(values): values.get("a")
  #- py/script.py
  def show():
      text = str(1)
      print(text)
  if __name__ == "__main__":
      «text = input()|pass»
      «print(text)|pass»
  //- c/check.h
  «#define CHECK(x) x|»
  int version(void);
  //- c/a.c
  #include "check.h"
  «|#include <checks.h>»
  void a(void) { CHECK(1); } // ?
  //- c/b.c
  #include "check.h"
  #include <stdio.h>
  void b(void) { CHECK(1); } // !
  //- rs/Cargo.toml
  [package]
  name = "r"
  //- rs/src/lib.rs
  mod odd;
  pub fn main() { odd::weigh(); } // ?
  use std::mem::take;
  pub struct Scale { take: u8 }
  impl Scale { «fn take(&self) -> u8 { 0 }|» }
  fn read(scale: Scale) -> u8 { scale.take() } // !
  fn peek(scale: Scale) -> u8 { scale.take }
  //- rs/src/odd.rs
  pub fn weigh«() {}| ?? ]]»
  #- py/rates.py
  «RATE = 1|»
  //- ts/old.ts
  «console.log(1);|»
  //- ts/new.ts
  import "./old"; // !
  //- go/json.go
  «package m|»
  //- ts/a.ts
  «function tidy() {}|»
  «interface Shape {}|»
  «function notify() {}|»
  «function twin() {}|import { twin } from "../far/twin";»
  export function main(
    shape: Shape, // !
    «|notify: () => void,»
  ) {
    tidy(); // !
    notify(); // ?
    twin();
  }
  //- far/twin.ts
  export function twin(a, b) { return a + b; }
  //- go/go.mod
  module example.com/m
  //- go/a.go
  package m
  «const most = 1|»
  //- go/context.go
  «package m|»
  //- go/b.go
  package m
  import _ "context"
  import _ "encoding/json"
  func f() int { return most } // !
  //- java/A.java
  class A {
    «private void sweep() {}|»
    void f() { sweep(); } // !
    int size;
    «int size() { return size; }|»
    int g() { return size(); } // !
    int h() { return size; }
  }
  //- php/a.php
  <?php
  «function levy() {}|»
  //- php/b.php
  <?php
  levy(); // !`);

/** A file of which nothing is left is deleted. */
const edited = (text: string, side: 1 | 2) => text.replace(/«(.*?)\|(.*?)»/g, `$${side}`).replace(/^\s+$/, "") || null;
const version = (side: 1 | 2) =>
  Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, edited(text, side)]));

const marked = (marks: RegExp) =>
  Object.entries(FILES)
    .flatMap(([path, text]) => text.split("\n").flatMap((line, at) => (marks.test(line) ? `${path}:${at + 1}` : [])))
    .sort();
const places = (uses) => uses.map(({ path, line }) => `${path}:${line}`).sort();

const root = newFolder();
beforeAll(() => {
  commit(root, "Start", version(1));
  writeTree(version(2), root);
});

test("with a graph from after the edits, as in CI, a review names each use of what is gone", async () => {
  const { broken_references, risk } = await (await indexed(root)).ask("review", { limit: 100 });
  expect(places(broken_references)).toEqual(marked(/ [!?]$/));
  expect(places(broken_references.filter(({ is_certain }) => is_certain))).toEqual(marked(/ !$/));
  expect(risk.level).toBe("high");
});
