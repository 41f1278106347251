import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

test("a package is found through go.mod, under the name in its clause", () =>
  checkCalls(`
    //- go.mod
    module example.org/depot
    //- go-crates/pack.go
    package boxes
    func Pack() {}   // def: pack
    //- other/pack.go
    package other
    func Pack() {}   // def: other
    //- main.go
    package main
    import ("example.org/depot/go-crates"; . "example.org/depot/other")
    func main() {
      boxes.Pack()   // calls: pack
      Pack()   // calls: other
    }
  `));

test("a replace directive leads to a module's folder", () =>
  checkCalls(`
    //- app/go.mod
    module app
    replace example.org/lib v1.0.0 => ../third/lib
    //- third/lib/lib.go
    package lib
    func Do() {}   // def: do
    //- app/main.go
    package main
    import "example.org/lib"
    func main() { lib.Do() }   // calls: do
  `));

const TYPES = `
    //- types.go
    package p
    type Lamp struct{}
    func (l *Lamp) Off() {}   // def: lamp
    type Oven struct{}
    func (o Oven) Off() {}   // def: oven
    //- main.go
    package p`;

test("results, ranges, channels and type switches carry types", () =>
  checkCalls(`${TYPES}
    type Lamps []*Lamp
    func find() (*Oven, error) { return nil, nil }
    func f(lamps Lamps, ovens map[string]Oven, next chan *Lamp, thing any) {
      oven, _ := find()
      oven.Off()   // calls: oven
      for _, each := range lamps { each.Off() }   // calls: lamp
      ovens["a"].Off()   // calls: oven
      (<-next).Off()   // calls: lamp
      switch it := thing.(type) {
      case *Lamp: it.Off()   // calls: lamp
      case Oven: it.Off()   // calls: oven
      }
      new(Lamp).Off()   // calls: lamp, external
    }
  `));

test("the shallowest embedded method is promoted, and a new type has none of its base's methods", () =>
  checkCalls(`${TYPES}
    type Corner struct{ *Lamp }
    type Kitchen struct { Corner; Oven }
    type Stove Oven
    func f(k Kitchen, s Stove) {
      k.Off()   // calls: oven
      k.Corner.Off()   // calls: lamp
      s.Off()   // calls: unresolved
    }
  `));

test("type arguments pass through generic types, functions and iterators", () =>
  checkCalls(`${TYPES}
    import "sync"
    type Stack[T any] struct{ items []T }
    func (s *Stack[E]) Top() E { return s.items[0] } // def: Top
    func First[T any](items []T) T { return items[0] } // def: First
    func All() func(func(int, Oven) bool) { return nil } // def: All
    var shared = sync.OnceValue(func() *Lamp { return nil }) // def: shared
    func f(s Stack[Oven], lamps []Lamp) {
      s.Top().Off()   // calls: oven, Top
      First(lamps).Off()   // calls: lamp, First
      for _, each := range All() { each.Off() }   // calls: oven, All
      shared().Off()   // calls: lamp, shared
    }
  `));

test("a file calls the namesake that is built with it", () =>
  checkCalls(`
    //- lock_unix.go
    //go:build unix
    package p
    func lock() {}   // def: unix
    //- lock_windows.go
    package p
    func lock() {}   // def: windows
    //- open.go
    package p
    func open() { lock() }   // calls: unix
    //- service.go
    //go:build windows && !arm
    package p
    func serve() { lock() }   // calls: windows
  `));

test("of files for different releases of Go, the newest counts", () =>
  checkCalls(`
    //- old.go
    //go:build go1.20 && !go1.21
    package p
    func size() {}
    //- new.go
    //go:build go1.21 && !go1.22
    package p
    func size() {}   // def: new
    //- use.go
    package p
    func use() { size() }   // calls: new
  `));

test("a type implements the interfaces whose whole method set it has", () =>
  checkCalls(`
    //- faces.go
    package p
    import "io"
    type Getter interface {   // def: getter
      Get(key string) []byte   // def: get
    }
    type Putter interface { Put(string) }   // def: putter
    type Store interface { Getter; Putter }   // def: store
    type Handle interface { io.Closer; Getter }   // def: handle
    func use(s Store) { s.Get("") }   // calls: get
    //- kinds.go
    package p
    type Cache struct{}   // implements: getter, overrides: get
    func (Cache) Get(name string) []byte { return nil }
    func (Cache) Put(n int) {}
    type Disk struct{ Cache }   // implements: getter, putter, store, handle
    func (*Disk) Put(key string) {}
    func (*Disk) Close() error { return nil }
  `));

test("a named closure is a function, a conversion is no call, and a field's key is a use", () =>
  checkCalls(`
    //- main.go
    package p
    type ID int   // def: id
    type Row struct {   // def: row
      Key ID   // def: key
    }
    func f() {
      twice := func() {}   // def: twice
      twice()   // calls: twice
      _ = ID(1)   // calls: none
      _ = []Row{{Key: 1}}   // uses: row, key
      _ = Row{}   // calls: row
    }
  `));

test("symbols have their kinds, documentation and marks", async () => {
  const { symbols, modules } = await link(`
    //- go.mod
    module example.org/m
    //- db/db_test.go
    package db
    // Mode is how to open.
    type Mode int
    const ( Read Mode = iota; write )
    // String names it.
    //go:noinline
    func (m Mode) String() string { if m == Read { return "r" }; return "w" }
    func TestMode(t *testing.T) {}
  `);
  expect(
    symbols.map((symbol) => [symbol.qualified_name, symbol.kind, symbol.is_exported, symbol.doc, symbol.test_role]),
  ).toEqual([
    ["Mode", "type", true, "Mode is how to open.", null],
    ["Read", "constant", true, null, null],
    ["write", "constant", false, null, null],
    ["Mode.String", "method", true, "String names it.", null],
    ["TestMode", "function", true, null, "case"],
  ]);
  expect(symbols[3]).toMatchObject({
    signature: "func (m Mode) String() string",
    parent_id: symbols[0].id,
    complexity: 2,
  });
  expect(modules.map((module) => module.name)).toEqual(["example.org/m/db", "example.org/m"]);
});

test("of two copies of a module, an import leads to the nearest", () =>
  checkCalls(`
    //- one/lib/go.mod
    module example.org/lib
    //- one/lib/lib.go
    package lib
    func Do() {}
    //- two/lib/go.mod
    module example.org/lib
    //- two/lib/lib.go
    package lib
    func Do() {}   // def: near
    //- two/app/go.mod
    module example.org/app
    //- two/app/main.go
    package main
    import "example.org/lib"
    func main() { lib.Do() }   // calls: near
  `));

test("a type implements interfaces of another module only if one of the two depends on the other", () =>
  checkCalls(`
    //- app/go.mod
    module example.org/app
    require (
      example.org/lib v1.2.0 // indirect
    )
    //- app/app.go
    package app
    type Runner interface { Run() }   // def: app
    type Job struct{}   // implements: app, lib
    //- app/job.go
    package app
    func (Job) Run() {}
    //- lib/go.mod
    module example.org/lib
    //- lib/lib.go
    package lib
    type Runner interface { Run() }   // def: lib
    type Task struct{}   // implements: app, lib
    func (Task) Run() {}
    //- other/go.mod
    module example.org/other
    //- other/other.go
    package other
    type Runner interface { Run() }   // def: other
    type Race struct{}   // implements: other
    func (Race) Run() {}
  `));

test("`:=` in a body assigns to a parameter or a named result, which keeps its declared type", () =>
  checkCalls(`
    //- main.go
    package main
    type Shutter interface {
      Shut()   // def: any
    }
    type Door struct{}
    func (Door) Shut() {}   // def: door
    func front() (Door, error) { return Door{}, nil } // def: front
    func leave(given Shutter) (named Shutter) {
      given, first := front()
      given.Shut()   // calls: any
      named, second := front()
      named.Shut()   // calls: any
      if given, err := front(); err == nil { given.Shut() }   // calls: door, front
      return
    }
  `));

test("a constant without a value repeats the one before it", () =>
  checkCalls(`
    //- main.go
    package main
    type Day int
    func (Day) Print() {}   // def: print
    const (
      Monday Day = iota
      _
      Wednesday
      Thursday = Day(iota)
      Friday
      Count = 5
      Total
    )
    func main() {
      const (
        First Day = iota
        Second
      )
      Wednesday.Print()   // calls: print
      Friday.Print()   // calls: print
      Second.Print()   // calls: print
      Total.Print()   // calls: external
    }
  `));

test("signatures are compared by their types, whatever these are called", () =>
  checkCalls(`
    //- go.mod
    module example.org/post
    //- mail/mail.go
    package mail
    type Letter struct{}
    type Bag = []*Letter
    type Sorter interface {   // def: sorter
      Sort(bag Bag, code []byte, done chan Mark) rune
    }
    type Mark = Stamp
    type Stamp = int
    //- main.go
    package main
    import post "example.org/post/mail"
    type Note = post.Letter
    type Letter struct{}
    type ByHand struct{}   // implements: sorter
    func (ByHand) Sort(bag []*Note, code []uint8, done chan int) int32 { return 0 }
    type Namesake struct{}   // implements: none
    func (Namesake) Sort(bag []*Letter, code []byte, done chan int) rune { return 0 }
  `));

test("go.mod may name its module in a block", () =>
  checkCalls(`
    //- go.mod
    module ( // since 2019
      "example.org/dock"
    )
    //- crane/crane.go
    package crane
    func Lift() {}   // def: lift
    //- main.go
    package main
    import "example.org/dock/crane"
    func main() { crane.Lift() }   // calls: lift
  `));
