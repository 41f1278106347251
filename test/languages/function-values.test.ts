// Variables, lists and tables that may hold more than one function.
import { test } from "vitest";
import { checkCalls } from "../support/link.ts";

const GO = `
    //- go.mod
    module example.org/kiln
    //- steps.go
    package kiln
    type Pot struct{}
    func (Pot) Glaze() {}   // def: glaze
    func heat() Pot { return Pot{} }   // def: heat
    func cool() Pot { return Pot{} }   // def: cool
    func vent() Pot { return Pot{} }   // def: vent`;

test("Go: a call of a local goes to the functions that it may hold there", () =>
  checkCalls(`${GO}
    //- run.go
    package kiln
    func straight() {
      step := heat
      step()   // calls: heat
      step = cool
      step().Glaze()   // calls: cool, glaze
      copied := step
      copied().Glaze()   // calls: unresolved, glaze
    }
    func branches(hot bool) {
      step := heat
      if hot {
        step = cool
      } else {
        step()   // calls: heat
      }
      step()   // calls: heat, cool
      if hot { step = vent } else { step = cool }
      step()   // calls: vent, cool
      if hot { step = heat; return }
      step()   // calls: vent, cool
    }
    func cases(n int) {
      var step func() Pot
      switch n {
      case 1:
        step = heat
      default:
        step = cool
      }
      step()   // calls: heat, cool
      for range n {
        step()   // calls: heat, cool, vent
        step = vent
      }
    }
    func given(step func() Pot) {
      if step == nil { step = heat }
      step()   // calls: heat, unresolved
    }
    func swapped() {
      a, b := heat, cool
      a, b = b, a
      a()   // calls: unresolved
    }
    func closure() {
      step := func() Pot { return Pot{} }   // def: first
      step()   // calls: first
      step = cool
      step()   // calls: cool
      later := func() {
        step()   // calls: unresolved
      }
    }
  `));

test("Go: what other code may write has no known function", () =>
  checkCalls(`${GO}
    //- hooks.go
    package kiln
    var Before = heat   // def: before
    var after = heat   // def: after
    var fixed = heat
    func either[T any](a, b T) T { return b }   // def: either
    func run() {
      Before()   // calls: before
      after().Glaze()   // calls: after, glaze
      fixed()   // calls: heat
      either(heat, cool)()   // calls: either, unresolved
      lent := heat
      set(&lent)
      lent()   // calls: unresolved
      shared := heat
      defer func() { shared = cool }()
      shared()   // calls: unresolved
      for _, each := range []func() Pot{heat, cool} {
        each()   // calls: unresolved
      }
    }
    //- set.go
    package kiln
    func set(step *func() Pot) { after = cool }
    //- hooks_test.go
    package kiln
    func init() { fixed = vent }
    //- cmd/main.go
    package main
    import "example.org/kiln"
    func main() { kiln.Before = nil }
  `));

test("Rust: arrays, branches and assignments of functions", () =>
  checkCalls(`
    //- src/lib.rs
    struct Pot;
    impl Pot { fn glaze(&self) {} }   // def: glaze
    fn heat() -> Pot { Pot }   // def: heat
    fn cool() -> Pot { Pot }   // def: cool
    fn run(n: usize) {
        let steps = [heat, cool];
        steps[1]();   // calls: cool
        steps[n]().glaze();   // calls: unresolved, glaze
        for step in steps {
            step();   // calls: unresolved
        }
        let mut changing = [heat, cool];
        changing[0] = cool;
        changing[0]();   // calls: unresolved
        let listed = vec![heat, cool];
        listed[1]();   // calls: unresolved
        let named = [("heat", heat), ("cool", cool)];
        (named[n].1)();   // calls: unresolved
        let same = [heat; 3];
        same[n]();   // calls: heat
        let chosen = if n > 0 { heat } else { cool };
        chosen();   // calls: unresolved
        let mut step: fn() -> Pot = heat;
        step();   // calls: heat
        match n {
            0 => step = cool,
            _ => return,
        }
        step();   // calls: cool
    }
  `));

test("C: a pointer leads to the functions that it was given", () =>
  checkCalls(`
    //- kiln.c
    void heat(void);
    void heat(void) {}   // def: heat
    void cool(void) {}   // def: cool
    void pick(void (**step)(void));
    void run(int n) {
      void (*step)(void) = heat;
      step();   // calls: heat
      switch (n) {
        case 0: step = &cool;
        case 1: (*step)(); break;   // calls: heat, cool
        default: step();   // calls: heat
      }
      void (*lent)(void) = heat;
      pick(&lent);
      lent();   // calls: unresolved
      static void (*kept)(void) = heat;
      kept();   // calls: unresolved
      kept = cool;
    }
    void jump(void) {
      void (*step)(void) = heat;
    again:
      step();   // calls: unresolved
      step = cool;
      goto again;
    }
  `));

test("C++: a type that is deduced from a function does not make that the callee", () =>
  checkCalls(`
    //- kiln.cc
    #include <functional>
    void heat() {}   // def: heat
    void cool() {}   // def: cool
    auto hook = heat;   // def: hook
    constexpr auto fixed = heat;
    auto choose(bool hot) { if (hot) return &heat; return &cool; }   // def: choose
    template <class T> T second(T, T b) { return b; }   // def: second
    struct Job { Job(void (*)()); void operator()() {} };   // def: job
    void run() {
      auto step = heat;
      step();   // calls: heat
      step = cool;
      step();   // calls: cool
      decltype(&heat) typed = cool;
      typed();   // calls: cool
      std::function<void()> wrapped = heat;
      wrapped = cool;
      wrapped();   // calls: cool
      Job job = heat;
      job();   // calls: job
      hook();   // calls: hook
      fixed();   // calls: heat
      choose(false)();   // calls: choose, unresolved
      second(heat, cool)();   // calls: second, unresolved
      for (auto each : {heat, cool})
        each();   // calls: unresolved
    }
  `));
