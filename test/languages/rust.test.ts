import { describe, test } from "vitest";
import { checkCalls } from "../support/link.ts";

/** Checks the root file of a library. */
const checkCrate = (source) =>
  checkCalls(`
      //- Cargo.toml
      [package]
      name = "app"
      //- src/lib.rs${source}`);

describe("modules and imports", () => {
  test("mod finds its file in either layout, through inline modules and through #[path]", () =>
    checkCrate(`
      mod flat;
      mod nested;
      mod inline { pub mod deep; }
      #[path = "../elsewhere/moved.rs"]
      mod placed;
      fn top() {} // def: top
      fn run() {
          flat::child::f(); // calls: child
          nested::f(); // calls: nested
          inline::deep::f(); // calls: deep
          placed::beside::f(); // calls: beside
      }
      //- src/flat.rs
      pub mod child;
      //- src/child.rs
      pub fn f() {}
      //- src/flat/child.rs
      pub fn f() { super::super::top() } // def: child // calls: top
      //- src/nested/mod.rs
      pub fn f() {} // def: nested
      //- src/inline/deep.rs
      pub fn f() {} // def: deep
      //- elsewhere/moved.rs
      pub mod beside;
      //- elsewhere/beside.rs
      pub fn f() { crate::top() } // def: beside // calls: top
    `));

  test("a module does not see its parent's names, and a glob takes only what is visible", () =>
    checkCrate(`
      fn helper() {} // def: helper
      mod closed { fn run() { helper() } } // calls: unresolved
      mod open { use super::*; fn run() { helper() } } // calls: helper
      mod a { fn pick() {} }
      mod b { pub(crate) fn pick() {} } // def: visible
      use a::*;
      use b::*;
      fn run() { pick() } // calls: visible
    `));

  test("globs may depend on each other and form circles", () =>
    checkCrate(`
      pub mod a { pub use crate::b::*; pub use crate::Shape; pub mod inner { pub fn deep() {} } } // def: deep
      pub mod b { pub use crate::a::*; pub enum Shape { Dot(u8) } } // def: dot
      pub use a::*;
      pub use b::*;
      use inner::*;
      use Shape::*;
      fn run() {
          deep(); // calls: deep
          Dot(1); // calls: dot
          missing(); // calls: unresolved
      }
    `));

  test("a function, a module and a macro may share a name", () =>
    checkCrate(`
      mod parse { pub fn parse() {} } // def: function
      use parse::parse;
      macro_rules! parse { () => {} } // def: macro
      fn run() {
          parse(); // calls: function
          parse::parse(); // calls: function
          parse!(); // calls: macro
      }
    `));

  test("items and imports of a block are visible in all of it, and variables only after their let", () =>
    checkCrate(`
      fn step() {} // def: outer
      mod other { pub fn step() {} } // def: other
      fn run() {
          { step(); fn step() {} } // def: inner // calls: inner
          { step(); use other::step; } // calls: other
          let step = step(); // calls: outer
          step(); // calls: unresolved
      }
    `));

  test("dependencies are found by path, workspace entry, patch and extern crate; others are outside", () =>
    checkCalls(`
      //- Cargo.toml
      [workspace.dependencies]
      short = { package = "long-name", path = "long" }
      [patch.crates-io]
      patched = { path = "patched" }
      //- long/Cargo.toml
      package.name = "long-name"
      //- long/src/lib.rs
      pub fn f() {} // def: long
      #[macro_export]
      macro_rules! shout { () => {} } // def: shout
      //- patched/Cargo.toml
      package.name = "patched"
      //- patched/src/lib.rs
      pub fn f() {} // def: patched
      //- published/Cargo.toml
      package.name = "published"
      //- published/src/lib.rs
      pub fn f() {}
      //- app/Cargo.toml
      package.name = "app"
      bin = [{ name = "tool", path = "tool.rs" }]
      [dependencies]
      short.workspace = true
      published = "1"
      [target.'cfg(unix)'.dev-dependencies]
      patched = "1"
      //- app/tool.rs
      #[macro_use]
      extern crate short as tiny;
      mod part;
      //- app/part.rs
      fn run() {
          short::f(); // calls: long
          tiny::f(); // calls: long
          ::patched::f(); // calls: patched
          published::f(); // calls: external
          shout!(); // calls: shout
          short::shout!(); // calls: shout
      }
    `));

  test("each binary and integration test is a crate of its own, and an import of 2015 begins at the root", () =>
    checkCrate(`
      pub fn setup() {} // def: library
      mod old { use setup; fn run() { setup(); ::setup(); } } // calls: library
      //- tests/common/mod.rs
      pub fn setup() {} // def: common
      //- tests/api.rs
      mod common;
      fn run() { common::setup() } // calls: common
      //- src/bin/tool/main.rs
      mod part;
      fn setup() {} // def: tool
      //- src/bin/tool/part.rs
      fn run() {
          crate::setup(); // calls: tool
          app::setup(); // calls: library
      }
    `));

  test("a crate still links with a broken manifest, and a module that only a macro declares is found", () =>
    checkCalls(`
      //- Cargo.toml
      [package
      //- src/lib.rs
      automod::dir!("src");
      //- src/a.rs
      pub fn f() {} // def: f
      //- src/b.rs
      fn run() { crate::a::f() } // calls: f
    `));

  test("of definitions for several configurations, the caller's own is taken, or else the usual one", () =>
    checkCrate(`
      macro_rules! without_net { ($($item:item)*) => { $(#[cfg(not(feature = "net"))] $item)* } }
      without_net! { fn dial() {} }
      #[cfg(feature = "net")]
      fn dial() {} // def: dial
      #[cfg(windows)]
      fn open() {} // def: windows
      #[cfg(not(windows))]
      fn open() {} // def: unix
      cfg_if::cfg_if! {
          if #[cfg(target_os = "macos")] { mod mac; use mac::*; } else { mod linux; use linux::*; }
      }
      #[cfg_attr(windows, path = "mac.rs")]
      #[cfg_attr(unix, path = "linux.rs")]
      mod sys;
      fn run() {
          dial(); // calls: dial
          open(); // calls: unix
          poll(); // calls: linux
          sys::poll(); // calls: linux
      }
      #[cfg(windows)]
      fn run() { open() } // calls: windows
      //- src/mac.rs
      pub fn poll() {}
      //- src/linux.rs
      pub fn poll() {} // def: linux
    `));
});

describe("methods", () => {
  test("an inherent method comes first, then that of the trait in scope", () =>
    checkCrate(`
      struct Pen;
      mod traits {
          pub trait Draw { fn go(&self); fn both(&self) {} }
          pub trait Write { fn go(&self); }
      }
      impl traits::Draw for Pen { fn go(&self) {} } // def: draw
      impl traits::Write for Pen { fn go(&self) {} } // def: write
      impl Pen { fn both(&self) {} } // def: inherent
      mod user {
          use super::{traits::{self, Write as _}, Pen};
          fn run(pen: Pen) {
              pen.go(); // calls: write
              pen.both(); // calls: inherent
              traits::Draw::go(&pen); // calls: draw
              <Pen as traits::Draw>::go(&pen); // calls: draw
          }
      }
    `));

  test("an impl is found in another file, under an alias, and by its type's arguments", () =>
    checkCrate(`
      mod more;
      pub struct Door<State>(State); // def: Door
      pub struct Open;
      pub struct Shut;
      fn run() {
          Door(Open).push(); // calls: open, Door
          Door(Shut).push(); // calls: shut, Door
      }
      //- src/more.rs
      use crate::{Door as Gate, Open, Shut};
      type ShutDoor = crate::Door<Shut>;
      impl Gate<Open> { pub fn push(&self) {} } // def: open
      impl ShutDoor { pub fn push(&self) {} } // def: shut
    `));

  test("bounds, supertraits and associated types lead to a trait's method, and a known type to its impl", () =>
    checkCrate(`
      trait Named { fn name(&self); } // def: declared
      trait Source: Named { type Item: Named; fn take(&self) -> Self::Item; } // def: take
      struct Well;
      struct Water;
      impl Named for Water { fn name(&self) {} } // def: water
      impl Source for Well { type Item = Water; fn take(&self) -> Self::Item { Water } }
      fn first<S: Source>(source: S) -> S::Item { source.take() } // def: first
      fn run<S: Source, I>(source: S, items: I, boxed: Box<dyn Source<Item = Water> + Send>)
      where I: Iterator, I::Item: Named {
          source.name(); // calls: declared
          source.take().name(); // calls: declared, take
          for item in items { item.name() } // calls: declared
          boxed.take().name(); // calls: water, take
          first(Well).name(); // calls: water, first
      }
    `));

  test("a project's Deref, Index, Iterator, Add and Future carry types", () =>
    checkCrate(`
      struct Leaf;
      impl Leaf { fn fall(&self) {} } // def: fall
      struct Tree<T> { leaf: T } // def: Tree
      impl<T> std::ops::Deref for Tree<T> { type Target = T; fn deref(&self) -> &T { &self.leaf } }
      struct Wood;
      impl std::ops::Index<usize> for Wood { type Output = Leaf; }
      impl Iterator for Wood { type Item = Tree<Leaf>; }
      struct Seed;
      impl std::ops::Add for Seed { type Output = Leaf; }
      struct Spring;
      impl std::future::Future for Spring { type Output = Leaf; }
      async fn grow() -> Option<Leaf> { None } // def: grow
      async fn run(wood: Wood) {
          Tree { leaf: Leaf }.fall(); // calls: fall, Tree
          wood[0].fall(); // calls: fall
          wood.skip(1).for_each(|tree| tree.fall()); // calls: fall, external
          (Seed + Seed).fall(); // calls: fall
          Spring.await.fall(); // calls: fall
          grow().await?.fall(); // calls: fall, grow
      }
    `));

  test("a wrapper's own method hides that of what it holds, unless that takes the wrapper", () =>
    checkCrate(`
      use std::{pin::Pin, sync::Arc};
      trait Task { fn step(self: Pin<&mut Self>); } // def: declared
      impl<P> Task for Pin<P> { fn step(self: Pin<&mut Self>) {} }
      struct Job<T>(Arc<Slot<T>>);
      struct Slot<T>(T);
      impl<T> Slot<T> { fn with<R>(&self, f: impl FnOnce(Pin<&mut T>) -> R) -> R { todo!() } } // def: with
      impl<T> Clone for Job<T> { fn clone(&self) -> Self { todo!() } } // def: clone
      impl<T: Task> Job<T> {
          fn run(self: Pin<&mut Self>, shared: Arc<Self>) {
              self.0.with(|task| task.step()); // calls: declared, with
              shared.clone(); // calls: external
              (*shared).clone(); // calls: clone
          }
      }
    `));

  test("an extension trait applies to standard types, by a blanket impl within its bounds, and to outside types", () =>
    checkCrate(`
      trait Shout { fn shout(&self); fn len(&self) -> usize; }
      impl Shout for str {
          fn shout(&self) {} // def: shout
          fn len(&self) -> usize { 0 }
      }
      trait Marked {}
      trait Extra { fn extra(&self) {} } // def: extra
      impl<T: Marked> Extra for T {}
      struct Yes;
      struct No;
      impl Marked for Yes {}
      trait Quiet { fn quiet(self) -> Self; }
      impl Quiet for std::process::Command { fn quiet(self) -> Self { self } } // def: quiet
      fn run(text: String, no: No) {
          text.shout(); // calls: shout
          "text".len(); // calls: external
          Yes.extra(); // calls: extra
          no.extra(); // calls: unresolved
          std::process::Command::new("ls").arg("-l").quiet(); // calls: quiet, external
      }
    `));

  test("a blanket impl does not take a standard method's name from a type that is not seen to be within its bounds", () =>
    checkCrate(`
      trait StreamExt { fn next(&mut self) {} fn take(self) {} } // def: ours
      impl<S: futures::Stream + ?Sized> StreamExt for S {}
      struct Ticks;
      impl futures::Stream for Ticks {}
      fn run(text: &str, mut ticks: Ticks) {
          ticks.next(); // calls: ours
          text.splitn(2, ' ').next(); // calls: external, unresolved
          std::mem::take(&mut 1); // calls: external
      }
    `));

  test("an impl for a type from outside is found by its path, but not where it passes the call on", () =>
    checkCrate(`
      use std::net::TcpListener;
      trait Serve { fn accept(&self) {} fn open() {} }
      impl Serve for TcpListener {
          fn accept(&self) { let _ = Self::accept(self); } // calls: external
          fn open() {} // def: open
      }
      fn run(listener: TcpListener) {
          TcpListener::open(); // calls: open
          listener.accept(); // calls: unresolved
      }
    `));

  test("paths reach functions through Self, aliases, type parameters and trait objects", () =>
    checkCrate(`
      trait Make { fn make() -> Self; fn twice() { Self::make(); } } // def: declared // calls: declared
      trait Shape {}
      impl dyn Shape { fn area(&self) {} } // def: area
      enum Tile { Flat(u8) } // def: flat
      impl Make for Tile { fn make() -> Self { Self::Flat(0) } } // def: make // calls: flat
      impl Tile { fn r#move(self) {} } // def: move
      type Floor = Tile;
      fn build<T: Make>() -> T { T::make() } // def: build calls: declared
      fn run(shape: &dyn Shape) {
          Floor::make(); // calls: make
          <Tile>::make(); // calls: make
          Tile::r#move(Tile::Flat(1)); // calls: flat, move
          build::<Tile>().r#move(); // calls: move, build
          shape.area(); // calls: area
          let make = Tile::make;
          make().r#move(); // calls: make, move
      }
    `));

  test("the arguments choose among the impls of a generic trait, and the expected type chooses a Default", () =>
    checkCrate(`
      struct Id;
      impl From<&str> for Id { fn from(_: &str) -> Id { Id } } // def: text
      impl From<u32> for Id { fn from(_: u32) -> Id { Id } } // def: number
      impl From<Id> for String { fn from(_: Id) -> String { todo!() } } // def: string
      impl Default for Id { fn default() -> Id { Id } } // def: default
      struct User { id: Id } // def: User
      fn run(id: Id) {
          Id::from("a"); // calls: text
          Id::from(1); // calls: number
          Id::from(unknown()); // calls: unresolved
          String::from(id); // calls: string
          String::from("a"); // calls: external
          let id: Id = Default::default(); // calls: default
          User { id: Default::default() }; // calls: default, User
      }
    `));
});

describe("inference", () => {
  const CAT = `
      use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::{LazyLock, RwLock}};
      #[derive(Clone, Default)]
      struct Cat;
      impl Cat { fn new() -> Self { Cat } }
      impl Cat { fn purr(&self) {} } // def: purr`;

  test("patterns take values apart", () =>
    checkCrate(`${CAT}
      enum Home<T> { Basket(u8, T), Flat { owner: T }, Street }
      struct Pair { cats: (u8, Cat) }
      fn run(home: &Home<Cat>, Pair { cats: (_, second) }: Pair, all: &[Cat], maybe: Result<Option<Cat>, ()>) {
          match home {
              Home::Basket(_, cat) => cat.purr(), // calls: purr
              Home::Flat { owner: ref cat } if true => cat.purr(), // calls: purr
              _ => {}
          }
          second.purr(); // calls: purr
          if let [first, ..] = all { first.purr() } // calls: purr
          let Ok(Some(cat)) = maybe else { return };
          cat.purr(); // calls: purr
          let (n, cat) = (1, 2);
          cat.purr(); // calls: external
      }
    `));

  test("containers, cells, iterators and closures carry their contents", () =>
    checkCrate(`${CAT}
      static SHARED: LazyLock<RwLock<Cat>> = todo!();
      thread_local!(static OWN: Cat = Cat);
      fn visit<T, F>(value: T, f: F) where F: Fn(&T) {} // def: visit
      fn run(cats: Vec<Cat>, named: HashMap<String, Rc<RefCell<Cat>>>, make: Box<dyn Fn() -> Cat>) {
          cats.iter().enumerate().filter(|(_, cat)| true).map(|(_, cat)| cat).last().unwrap().purr(); // calls: purr, external
          named["a"].borrow_mut().purr(); // calls: purr, external
          for (_, cat) in &named { cat.borrow().purr() } // calls: purr, external
          let copies: Vec<_> = (0..3).map(|_| Cat::default().clone()).collect();
          copies[0].purr(); // calls: purr
          cats.iter().map(|cat| Some(cat)).collect::<Option<Vec<_>>>()?[0].purr(); // calls: purr, external
          SHARED.read().unwrap().purr(); // calls: purr, external
          OWN.with(|cat| cat.purr()); // calls: purr, external
          visit(Cat, |cat| cat.purr()); // calls: purr, visit
          make().purr(); // calls: purr, unresolved
          std::mem::take(&mut cats[0]).purr(); // calls: purr, external
      }
    `));

  test("a variable learns its type from branches and from later use", () =>
    checkCrate(`${CAT}
      fn run() {
          let mut cats = Vec::new();
          cats.push(Cat::new());
          cats[0].purr(); // calls: purr
          let mut best = None;
          best = Some(Cat);
          best = best.take();
          best.unwrap().purr(); // calls: purr, external
          let found = if true { None } else { Some(Cat) };
          found.unwrap().purr(); // calls: purr, external
          let last = loop { break Cat; };
          last.purr(); // calls: purr
      }
    `));
});

describe("macros", () => {
  test("arguments are read as code, with closures, labels, patterns and branches", () =>
    checkCrate(`
      struct Job;
      impl Job { fn done(&self) -> bool { true } } // def: done
      async fn next() -> Option<Job> { None }
      mod suite {
          case!(name, |job: super::Job| { let same = job; same.done(); }); // calls: done, unresolved
      }
      async fn run(job: Job, maybe: Option<Job>) {
          vec![job.done(); 3]; // calls: done, external
          info!(target: "jobs", state = ?job.done(), "{}", 1); // calls: done, unresolved
          matches!(maybe, Some(ref it) if it.done()); // calls: done, external
          select! {
              Some(ready) = next() => {
                  ready.done(); // calls: done
              }
              else => {}
          }
          stream! { for each in [Job] { each.done(); } } // calls: done, unresolved
          json!({ "done": job.done() }); // calls: done, unresolved
          bounds!(Job<Vec<u8>>::done::<u8>(_): !Send); // calls: done, unresolved
          stringify!(job.done()); // calls: external
      }
    `));

  test("items inside macros are symbols, in modules and in impls", () =>
    checkCrate(`
      pub struct Port;
      with_io! {
          pub mod io { with_net! { pub fn open() -> crate::Port { crate::Port } } } // def: open
      }
      impl Port { with_io! { pub fn close(&self) {} } } // def: close
      bitflags! { pub struct Mode: u8 { const READ = 1; } }
      impl Mode { fn check() {} } // def: check
      fn run() {
          io::open().close(); // calls: close, open
          Mode::check(); // calls: check
      }
    `));

  test("a macro's rules have calls, and give its result", () =>
    checkCrate(`
      pub struct Port;
      impl Port { pub fn open() -> Port { Port } } // def: open
      impl Port { pub fn close(&self) {} } // def: close
      #[macro_use]
      mod macros {
          macro_rules! port { () => {{ let port = $crate::Port::open(); port }} } // def: port calls: open
          macro_rules! must { ($e:expr) => { match $e { Ok(it) => it, Err(_) => panic!() } } } // def: must
      }
      fn run(result: Result<Port, ()>) {
          port!().close(); // calls: close, port
          must!(result).close(); // calls: close, must
      }
    `));

  test("a pinned projection has the fields and variants of its type", () =>
    checkCrate(`
      struct Timer;
      impl Timer { fn reset(&self) {} } // def: reset
      pin_project! {
          #[project = StateView]
          enum State { Waiting { #[pin] timer: Timer } }
      }
      #[pin_project]
      struct Delay { #[pin] state: State }
      fn run(delay: std::pin::Pin<&mut Delay>) {
          let StateView::Waiting { timer } = delay.project().state.project();
          timer.as_mut().reset(); // calls: reset, external
      }
    `));
});

test("nesting that no one would write ends, and spares the code after it", () =>
  checkCrate(`
      macro_rules! deep { () => ${"(".repeat(2000)}${")".repeat(2000)} }
      fn after() {} // def: after
      fn run() {
          let pair = 1; ${"let pair = (pair, pair);".repeat(60)}
          Some(pair).unwrap().clone(); after(); // calls: after, external
      }
    `));

describe("relations and references", () => {
  test("traits extend, types implement, methods override", () =>
    checkCrate(`
      trait Base { fn id(&self); } // def: base
      trait Derived: Base + Clone {} // extends: base
      struct Item;
      impl Base for Item { // implements: base
          fn id(&self) {} // overrides: base
      }
    `));

  test("types, constants, fields and functions as values are references", () =>
    checkCrate(`
      struct Config { // def: config
          depth: u8, // def: depth
      }
      const LIMIT: u8 = 1; // def: limit
      fn check(n: u8) {} // def: check
      fn run(config: Option<&Config>) { // uses: config
          config.map(|it| it.depth + LIMIT).map(check); // uses: depth, limit, check
          let Config { depth } = todo!(); // uses: config, depth
      }
    `));

  test("an extern block binds to the definition of its link name, and to no namesake", () =>
    checkCrate(`
      unsafe extern "C" {
          #[link_name = "tick_once"]
          pub safe fn tick(); // ffi_bind: c
      }
      #[unsafe(export_name = "on_tick")]
      pub extern "C" fn handler() { tick() } // def: handler // calls: c
      fn on_tick() {}
      //- clock.c
      void on_tick(void);
      void tick_once(void) { on_tick(); } // def: c // calls: handler
    `));
});

test("in the rules of a macro, the calls after a match are found too", () =>
  checkCrate(`
      fn before() {} // def: before
      fn after() {} // def: after
      macro_rules! steps { () => {
          match $crate::before() { _ => {} } // calls: before
          return $crate::after(); // calls: after
      }; }
  `));

describe("projects side by side", () => {
  const project = (folder) => `
      //- ${folder}/Cargo.toml
      [package]
      name = "app"
      //- ${folder}/src/lib.rs
      pub struct Id;
      impl From<u8> for String { fn from(_: u8) -> Self { todo!() } } // def: ${folder}
      fn run() { String::from(1u8); } // calls: ${folder}`;

  test("the impls of an unrelated project do not compete", () => checkCalls(project("one") + project("two")));

  test("a package sees what it takes by a path from outside any workspace", () =>
    checkCalls(`
      //- apps/cli/Cargo.toml
      [package]
      name = "cli"
      [dependencies]
      middle = { path = "../middle" }
      //- apps/cli/src/main.rs
      fn main() { middle::open().shut(); } // calls: open, shut
      //- apps/middle/Cargo.toml
      [package]
      name = "middle"
      [dependencies]
      door = { path = "../../libs/door" }
      //- apps/middle/src/lib.rs
      pub fn open() -> door::Door { todo!() } // def: open
      //- libs/door/Cargo.toml
      [package]
      name = "door"
      //- libs/door/src/lib.rs
      pub struct Door;
      impl Door { pub fn shut(&self) {} } // def: shut
      //- tool/Cargo.toml
      [package]
      name = "tool"
      //- tool/src/main.rs
      #[path = "../../shared/bell.rs"]
      mod bell;
      fn main() { bell::Bell.ring(); } // calls: ring
      //- shared/bell.rs
      pub struct Bell;
      impl Bell { pub fn ring(&self) {} } // def: ring
    `));
});
