import { beforeAll, expect, test } from "vitest";
import { link } from "../support/link.ts";

let graph;
const symbol = (name) => graph.symbols.find((each) => each.qualified_name === name);

beforeAll(async () => {
  graph = await link(`
    //- Cargo.toml
    [package]
    name = "tool-box"
    [dependencies]
    serde = "1"
    //- src/lib.rs
    pub mod store { pub mod disk; }
    pub use store::disk::{self, Disk as Drive};
    use serde::*;

    /// A place for things.
    ///
    /// It has a size.
    #[derive(Debug,
             Clone)]
    pub struct Shelf<T> where T: Copy {
        pub(crate) size: T,
    }
    pub enum Side { Left, Right(u8) }
    pub trait Holds { type Thing; fn holds(&self) -> bool; }
    pub const MAX: usize = 3;
    static mut COUNT: u8 = 0;
    #[macro_export]
    macro_rules! shelf { () => { fn invented() {} } }

    #[cfg(all(feature = "sort", not(feature = "tiny")))]
    impl<T> Shelf<T> {
        #[cfg(feature = "fast")]
        pub async fn sort(&mut self, twice: bool) -> Option<u8> {
            fn swap() {}
            if twice && self.size > 0 { swap(); }
            match twice { true => None?, false => std::process::exit(mystery.code()) }
        }
    }
    impl<T> std::fmt::Display for Shelf<T> { fn fmt(&self) {} }
    impl<T> std::fmt::Debug for Shelf<T> { fn fmt(&self) {} }

    #[cfg(not(test))]
    fn real() {}
    #[cfg(test)]
    mod tests {
        fn helper() {}
        #[tokio::test(flavor = "multi_thread")]
        async fn sorts() { assert!(helper()); }
    }
    //- src/store/disk.rs
    pub struct Disk;
    //- src/bin/my-tool.rs
    fn main() {}
  `);
});

test("every kind of definition is a symbol, and what a macro's rules hold is not", () => {
  const kinds = graph.symbols.filter(({ path }) => path === "src/lib.rs").map((s) => `${s.kind} ${s.qualified_name}`);
  expect(kinds).toEqual([
    "namespace store",
    "struct Shelf",
    "field Shelf::size",
    "enum Side",
    "constant Side::Left",
    "constant Side::Right",
    "trait Holds",
    "type Holds::Thing",
    "method Holds::holds",
    "constant MAX",
    "variable COUNT",
    "macro shelf",
    "method Shelf::sort",
    "function Shelf::sort::swap",
    "method Shelf::fmt",
    "method Shelf::fmt",
    "function real",
    "namespace tests",
    "function tests::helper",
    "function tests::sorts",
  ]);
  expect(new Set(graph.symbols.map(({ id }) => id)).size).toBe(graph.symbols.length);
});

test("a symbol has its signature, documentation, attributes and lines", () => {
  expect(symbol("Shelf")).toMatchObject({
    signature: "pub struct Shelf<T> where T: Copy",
    doc: "A place for things.\n\nIt has a size.",
    decorators: "#[derive(Debug, Clone)]",
    start_line: 8,
    line: 10,
    end_line: 12,
  });
  expect(symbol("Shelf::sort")).toMatchObject({
    signature: "pub async fn sort(&mut self, twice: bool) -> Option<u8>",
    parent_id: symbol("Shelf").id,
    complexity: 5,
    feature: "sort,fast",
  });
  expect(symbol("MAX").signature).toBe("pub const MAX: usize");
  expect(symbol("tests")).toMatchObject({ signature: "mod tests", line: 35, end_line: 39 });
});

test.each([
  ["Shelf", "public", true],
  ["Shelf::size", "internal", false],
  ["Side::Left", "public", true],
  ["Holds::holds", "public", true],
  ["shelf", "public", true],
  ["COUNT", "private", false],
])("%s is %s", (name, visibility, is_exported) => expect(symbol(name)).toMatchObject({ visibility, is_exported }));

test("tests are told by their attributes", () => {
  expect(symbol("tests::sorts")).toMatchObject({ is_test: true, test_role: "case", test_framework: "cargo" });
  expect(symbol("tests::helper")).toMatchObject({ is_test: true, test_role: null });
  expect(symbol("real").is_test).toBe(false);
});

test("modules are named by their paths in the crate", () => {
  expect(Object.fromEntries(graph.modules.map(({ path, name }) => [path, name]))).toEqual({
    "src/lib.rs": "tool_box",
    "src/store/disk.rs": "tool_box::store::disk",
    "src/bin/my-tool.rs": "my_tool",
  });
});

test("mod and use are imports", () => {
  expect(graph.imports.map((row) => [row.specifier, row.name, row.alias, row.is_reexport, row.target_path])).toEqual([
    ["disk", null, null, true, "src/store/disk.rs"],
    ["store", "disk", null, true, "src/store/disk.rs"],
    ["store::disk", "Disk", "Drive", true, "src/store/disk.rs"],
    ["serde", "*", null, false, null],
  ]);
});

test("a call belongs to the symbol around it, and one that leaves the project is told from an unknown one", () => {
  const call = (name) => graph.refs.find((ref) => ref.name === name && ref.kind.endsWith("call"));
  expect(call("helper")).toMatchObject({ source_id: symbol("tests::sorts").id, resolution: "scope" });
  expect(call("assert")).toMatchObject({ kind: "macro_call", resolution: "external" });
  expect(call("exit").resolution).toBe("external");
  expect(call("code").resolution).toBe("unresolved");
});

test("items take the cfg of the macro call around them, and the export that its macro gives them", async () => {
  const { symbols } = await link(`
    //- src/lib.rs
    macro_rules! documented { ($item:item) => {
        /// Races its branches.
        #[macro_export]
        $item
    }; }
    macro_rules! plain { ($item:item) => { $item }; }
    #[cfg(feature = "macros")]
    documented! {macro_rules! race { () => {}; }}
    plain! {macro_rules! inner { () => {}; }}
  `);
  expect(symbols.slice(2).map(({ name, is_exported, feature }) => [name, is_exported, feature])).toEqual([
    ["race", true, "macros"],
    ["inner", false, null],
  ]);
});

test("documentation is found among attributes and other comments, and not inside strings", async () => {
  const { symbols } = await link(`
    //- src/lib.rs
    const URL: &str = "/// no doc"; // nor this
    /// First.  
    // An aside.
    #[cfg(any(
        // Why.
        feature = "a",
    ))]
    //// A rule.
    /** Second. */
    # [doc = include_str!("more.md")]
    fn described() {}
    fn bare() {}
  `);
  expect(symbols.slice(1).map(({ doc, feature, start_line }) => [doc, feature, start_line])).toEqual([
    ["First.\nSecond.", "a", 4],
    [null, null, 12],
  ]);
});
