// Questions whose answers depend on how a language names, packages and dispatches its code.
import { beforeAll, expect, test } from "vitest";
import { openProject, type Ask } from "../support/ask.ts";
import { commit, indexTree, newFolder, writeTree } from "../support/project.ts";

const GATEWAY = "pay/src/main/java/com/acme/pay/Gateway.java";

const TREE = {
  "svc/go.mod": "module example.com/svc\n",
  "svc/store/store.go": "package store\ntype Store interface { Get() int }\ntype Mem struct{}\nfunc Open() {}\n",
  "svc/store/zmem.go": "package store\nfunc (m *Mem) Get() int { return 1 }\n",
  "svc/api/serve.go": 'package api\nimport "example.com/svc/store"\nfunc Serve(s store.Store) { s.Get() }\n',
  "svc/api/start.go": 'package api\nimport "example.com/svc/store"\nfunc Start() { store.Open() }\n',
  [GATEWAY]: "package com.acme.pay;\npublic interface Gateway {\n  void charge(int cents);\n}\n",
  "pay/src/main/java/com/acme/pay/Card.java": `package com.acme.pay;
    public class Card implements Gateway {
      public void charge(int cents) {}
      public void charge(java.util.Map<String, Long> items, String note) {}
      public void charge() {}
    }`,
  "pay/src/test/java/com/acme/pay/CardTest.java": "package com.acme.pay;\nclass CardTest { @Test void charges() {} }\n",
  "io/Cargo.toml": '[package]\nname = "my-io"\n',
  "io/src/lib.rs": `pub mod poll;
    mod ext;
    #[cfg(feature = "net")]
    mod net;
    #[cfg(feature = "net")]
    pub use ext::wake;
    pub trait Source { fn ready(&self); }`,
  "io/src/poll/mod.rs": `pub struct Poll<T>(T);
    extern "C" { fn buf_len() -> i32; }
    impl<T> Poll<T> { pub fn size() -> i32 { unsafe { buf_len() } } }`,
  "io/src/ext.rs":
    "use crate::{poll::Poll, Source};\nimpl<T> Source for Poll<T> { fn ready(&self) {} }\npub fn wake() {}\n",
  "io/src/net.rs": "pub mod tcp;\npub fn connect() {}\n",
  "io/src/net/tcp.rs": "pub fn listen() {}\n",
  "c/buf.h": "int buf_len(void);\n",
  "c/buf.c": '#include "buf.h"\nint buf_len(void) { return 0; }\n',
  "c/main.c": '#include "buf.h"\nint main(void) { return buf_len(); }\n',
  "c/box.cc": "struct Box {\n  int operator()(int n) { return n; }\n  int operator[](int n) { return n; }\n};\n",
  "c/safe.h": "class Safe {\n public:\n  int open(int code);\n  int spare();\n private:\n  int seal();\n};\n",
  "c/safe.cc": '#include "safe.h"\nint Safe::open(int code) { return seal(); }\nint Safe::seal() { return 0; }\n',
  "till/src/main/java/net/till/Till.java": `package net.till;
    import com.acme.pay.Gateway;
    class Till { void ring(Gateway gateway) { gateway.charge(1); } }`,
  "till/src/main/java/org/shop/Shop.java": "package org.shop;\nclass Shop {}\n",
  "c/kv.h": "namespace kv { int get(); }\n",
  "c/kv.cc": "namespace kv { int put() { return 1; } }\n",
  "web/index.ts": 'export * from "./shapes";\nexport * as all from "./units";\n',
  "web/shapes.ts":
    'export * from "./index";\nexport { cm as unit } from "./units";\nexport class Box { area() {} }\nclass Own {}\n',
  "web/units.ts": "export const cm = 1, inch = 2;\n",
  "queue.js": "function Queue() {}\nQueue.prototype.push = function () {};\n",
};

let root: string;
let ask: Ask;
beforeAll(async () => {
  commit((root = newFolder()), "Start", TREE);
  ({ ask } = await openProject(indexTree({}, ["embed"], root)));
});

const pathsOf = (items) => items.map(({ path }) => path);

test.each([
  ["(*Mem).Get", "zmem.go:2"],
  ["example.com/svc/store.(*Mem).Get", "zmem.go:2"],
  ["<Poll<T> as Source>::ready", "ext.rs:2"],
  ["my_io::poll::Poll::<Vec<u8>>::size", "mod.rs:3"],
  ["Queue.prototype.push", "queue.js:2"],
  ["Card.charge(int)", "Card.java:3"],
  ["Card#charge(Map<String, Long>, String)", "Card.java:4"],
  ["Card.charge()", "Card.java:5"],
  ["Box::operator()", "box.cc:2"],
  ["Box::operator[]", "box.cc:3"],
])("%s is at %s", async (target, place) => {
  const { symbol } = await ask("symbol", { target });
  expect(`${symbol.path.split("/").at(-1)}:${symbol.line}`).toBe(place);
});

test("parameters that no overload has choose none", () =>
  expect(ask("symbol", { target: "Card.charge(long)" })).rejects.toMatchObject({ code: "AMBIGUOUS_EDGE" }));

test.each([
  ["my-io", "io/src/lib.rs"],
  ["io", "io/src/lib.rs"],
  ["crate::poll", "io/src/poll/mod.rs"],
  ["io/src/poll", "io/src/poll/mod.rs"],
  ["com.acme", "pay/src/main/java/com/acme"],
  ["store", "svc/store"],
  ["zmem.go", "svc/store"],
])("the module %s is %s", async (target, path) => expect((await ask("module", { target })).module.path).toBe(path));

test("the history of a crate's folder is that of all its files", async () =>
  expect((await ask("history", { target: "io" })).target).toMatchObject({ kind: "folder", path: "io" }));

test.each(["till", "till/src/main/java", "./till/"])(
  "%s, which is no package, is a folder of packages",
  async (target) =>
    expect(await ask("module", { target })).toMatchObject({
      module: { kind: "folder" },
      submodules: [{ name: "net.till" }, { name: "org.shop" }],
    }),
);

test("the project's own folder lists its files' symbols and the modules of every language", async () => {
  const { symbols, submodules } = await ask("module", { target: "." });
  expect(pathsOf(symbols)).toEqual(["queue.js"]);
  expect(pathsOf(submodules)).toEqual(
    expect.arrayContaining(["io/src/lib.rs", "pay/src/main/java/com/acme/pay", "web"]),
  );
});

test("a folder has an impact, dependencies and a history", async () => {
  expect(await ask("impact", { target: "pay/src" })).toMatchObject({
    target: { kind: "folder", path: "pay/src" },
    callers: [{ qualified_name: "Till.ring" }],
    tests: [{ id: expect.stringMatching(/^fn_/), qualified_name: "CardTest.charges", signature: "void charges()" }],
  });
  expect((await ask("deps", { target: "till/src" })).dependencies).toMatchObject([{ name: "com.acme.pay" }]);
  expect((await ask("history", { target: "till/src" })).commits).toMatchObject([{ subject: "Start" }]);
});

test("a private Rust module is not exported", async () => {
  const { submodules } = await ask("module", { target: "my_io", exported_only: true });
  expect(pathsOf(submodules)).toEqual(["io/src/poll/mod.rs"]);
});

test("a Cargo feature enables the modules and re-exports that it gates, beside what needs none", async () => {
  const { symbols } = await ask("module", { target: "my_io", feature: "net" });
  expect(symbols.map(({ name, feature }) => (feature ? `${name}, by feature` : name))).toEqual([
    "wake, by feature",
    "connect, by feature",
    "listen, by feature",
    "Source",
  ]);
});

test("a barrel offers what its wildcards bring, even in a cycle", async () => {
  const { symbols } = await ask("module", { target: "web/index.ts" });
  expect(symbols.map(({ exported_as }) => exported_as)).toEqual(["Box", "unit"]);
});

test("a namespace is a module across its files", async () =>
  expect(await ask("module", { target: "kv" })).toMatchObject({
    module: { kind: "namespace" },
    symbols: [{ name: "put" }, { name: "get" }],
  }));

test("the trace of an interface's method points to its implementations", async () =>
  expect((await ask("trace", { name: "Store.Get" })).note).toContain("overrides it: Mem.Get"));

test("a type's members include the methods of other files", async () => {
  expect((await ask("symbol", { target: "Mem" })).members).toMatchObject([{ path: "svc/store/zmem.go" }]);
  expect((await ask("symbol", { target: "Poll" })).members).toContainEqual(expect.objectContaining({ name: "ready" }));
});

test.each(["buf_len", "c/buf.h:1", "poll/mod.rs:2"])("%s is called from C and from Rust", async (target) =>
  expect(pathsOf((await ask("calls", { target })).callers)).toEqual(["c/main.c", "io/src/poll/mod.rs"]),
);

test("a call through an interface is a possible reference to its implementation", async () =>
  expect(await ask("refs", { name: "Mem.Get" })).toMatchObject({
    results: [{ kind: "definition" }],
    possible_references: [{ path: "svc/api/serve.go", kind: "call" }],
  }));

test.each([
  ["store.Open", ["svc/api/start.go"]],
  ["buf_len", ["c/main.c"]],
  ["svc/store/zmem.go", ["svc/api/serve.go", "svc/api/start.go"]],
])("%s is imported with its package or header", async (target, paths) =>
  expect(pathsOf((await ask("impact", { target })).importers)).toEqual(paths),
);

test("a review lists the implementations of a changed interface method", async () => {
  writeTree({ [GATEWAY]: TREE[GATEWAY].replace("int cents", "long cents") }, root);
  expect((await ask("review")).overrides).toMatchObject([{ qualified_name: "Card.charge", line: 3 }]);
});

test("of a C++ member, the declaration alone is API", async () => {
  const edits = {
    [GATEWAY]: TREE[GATEWAY],
    "c/safe.h": "class Safe {\n public:\n  int open(long code);\n private:\n  int spare();\n  int seal();\n};\n",
    "c/safe.cc": TREE["c/safe.cc"].replace("int code", "long code").replace("return 0", "return 1"),
  };
  writeTree(edits, root);
  const expected = [
    { change: "removed", symbol: "Safe::spare", path: "c/safe.h" },
    { change: "signature", symbol: "Safe::open", path: "c/safe.h" },
  ];
  const { ask: askNewer } = await openProject(indexTree({}, ["embed"], root));
  for (const asking of [ask, askNewer]) expect((await asking("review")).api_changes).toMatchObject(expected);
});
