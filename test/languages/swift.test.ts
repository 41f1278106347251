import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

const swift = String.raw;

test("a file sees its own target, and what is public in those that it imports", () =>
  checkCalls(swift`
    //- Package.swift
    let package = Package(name: "p", targets: [
      .target(name: "Kit", path: "lib"), .target(name: "Other"),
      .executableTarget(name: "App", dependencies: ["Kit"]), .testTarget(name: "KitTests", dependencies: ["Kit"]),
    ])
    //- lib/Kit.swift
    public func start() {}   // def: start
    func inner() {}          // def: inner
    private func own() {}
    //- lib/More.swift
    func more() {
      inner()   // calls: inner
      own()     // calls: external
    }
    //- Sources/Other/Other.swift
    public func start() {}
    //- Sources/App/main.swift
    import Kit
    start(); Kit.start()   // calls: start
    inner()                // calls: external
    //- Tests/KitTests/KitTests.swift
    @testable import Kit
    func check() { inner() }   // calls: inner
  `));

test("overloads are chosen by labels, types, trailing closures, results and await", () =>
  checkCalls(swift`
    //- a.swift
    func put(_ n: Int) {}                                        // def: int
    func put(_ s: String) {}                                     // def: text
    func put(at n: Int, loud: Bool = false) {}                   // def: at
    func put(_ n: Int, then: () -> Void, or: () -> Void) {}      // def: closures
    func make() -> Int {}                                        // def: number
    func make() -> String {}                                     // def: word
    func load() {}                                               // def: now
    func load() async {}                                         // def: later
    func main() async {
      put(1)                   // calls: int
      put("a")                 // calls: text
      put(at: 1)               // calls: at
      put(1) {} or: {}         // calls: closures
      let a: String = make()   // calls: word
      await load()             // calls: later
      put(elsewhere())         // calls: external, unresolved
    }
  `));

test("a protocol's default serves a type without its own, and an extension holds only where its clause does", () =>
  checkCalls(swift`
    //- a.swift
    protocol Shape { func area() }         // def: required
    extension Shape { func area() {} }     // def: default
    struct Dot: Shape {}
    struct Box {}
    extension Box: Shape {
      func area() {}                       // def: own, overrides: required
    }
    extension Array where Element: Shape { func sum() {} }   // def: shapes
    extension Array where Element == Int { func sum() {} }   // def: numbers
    func main<T: Shape>(dot: Dot, box: Box, shape: any Shape, some: T) {
      dot.area()                  // calls: default
      box.area()                  // calls: own
      shape.area(); some.area()   // calls: required
      [dot, dot].sum()            // calls: shapes
      [box].sum()                 // calls: shapes
      [1, 2].sum()                // calls: numbers
    }
  `));

test("initialisers, and members whose type is left out", () =>
  checkCalls(swift`
    //- a.swift
    struct Size { var width = 0 }   // def: size
    class View {
      init(size: Size) {}                           // def: sized
      convenience init() { self.init(size: .init(width: 1)) }   // calls: sized, size
      static func plain() -> View {}                // def: plain
      func hidden() -> View {}                      // def: hidden
    }
    class Label: View {
      init?(text: String) {                         // def: label
        super.init(size: Size())                    // calls: sized, size
      }
    }
    func show(_ views: [View]) {}                   // def: show
    func main() {
      Label(text: "")?.hidden()                     // calls: label, hidden
      show([.plain().hidden()])                     // calls: show, plain, hidden
    }
  `));

test("the items of a literal, and the result of a closure, have the types that their place declares", () =>
  checkCalls(swift`
    //- a.swift
    struct Reply { static func ok() -> Reply {} }                    // def: ok
    struct Note { init(text: String) {} }                            // def: note
    struct Table<K, V>: ExpressibleByDictionaryLiteral { init(dictionaryLiteral: (K, V)...) {} }
    struct Replies: ExpressibleByArrayLiteral { init(arrayLiteral: Reply...) {} }
    enum API { typealias Answer = Reply }
    extension API.Answer { static func gone() -> Self {} }           // def: gone
    func send(_ reply: Reply) {}
    func send(_ note: Note) {}                                       // def: send
    func || <T>(a: Table<T, T>, b: T) {}
    func main(codes: [Int]) {
      let table: Table<Int, Reply> = [200: .ok()]                    // calls: ok
      let replies: Replies = [.gone()]                               // calls: gone
      let all: [Reply] = codes.map { _ in .ok() }                    // calls: external, ok
      send(.init(text: ""))                                          // calls: send, note
    }
  `));

test("types pass through optionals, patterns, closures and operators", () =>
  checkCalls(swift`
    //- a.swift
    struct Door { func shut() -> Bool {} }   // def: shut
    enum Way { case through(Door), none }
    func main(maybe: Door?, way: Way, doors: [String: Door], door: Door) {
      if let maybe { maybe.shut() }                       // calls: shut
      (maybe ?? door).shut()                              // calls: shut
      if case .through(let one) = way { one.shut() }      // calls: shut
      for (_, each) in doors { each.shut() }              // calls: shut
      doors.values.map { $0 }.first?.shut()               // calls: external, shut
      [door].forEach { $0.shut() }                        // calls: external, shut
      let isOpen = !door.shut() && 1 + 2 > 2              // calls: shut
    }
  `));

test("of the branches of #if, a call takes the one that is built with it, and else that of Linux", () =>
  checkCalls(swift`
    //- a.swift
    #if os(Windows)
    func home() {}            // def: windows
    func a() { home() }       // calls: windows
    #else
    func home() {}            // def: other
    #endif
    func b() { home() }       // calls: other
    #if swift(<5.8)
    extension String { func trimmed() {} }
    #endif
    func c(text: String) { text.trimmed() }   // calls: unresolved
  `));

test("a file with the line ends of Windows and a no-break space reads as any other", () =>
  checkCalls(
    swift`
    //- a.swift
    #if os(Linux) &&
      !DEBUG
    func home() {}
    #else
    func${"\u00a0"}home() {}  // def: other
    #endif
    func main() { home() }    // calls: other
  `.replace(/(?<!^|\.swift)\n/g, "\r\n"),
  ));

test("symbols have signatures, documentation, visibility and the roles of both test frameworks", async () => {
  const { symbols } = await link(swift`
    //- Tests/CartTests/CartTests.swift
    import XCTest
    import Testing
    /// Adds up.
    @discardableResult public func sum(of items: [Int]) throws -> Int { 0 }
    class CartTests: XCTestCase { override func setUp() {}; func testAdds() {}; func testWith(n: Int) {} }
    struct Totals { init() {}; @Test("rounds") func rounds() {} }
  `);
  expect(symbols.find(({ name }) => name === "sum")).toMatchObject({
    signature: "public func sum(of items: [Int]) throws -> Int",
    doc: "Adds up.",
    visibility: "public",
  });
  expect(symbols.flatMap((s) => (s.test_role ? `${s.qualified_name} ${s.test_role} ${s.test_framework}` : []))).toEqual(
    [
      "CartTests suite xctest",
      "CartTests.setUp hook xctest",
      "CartTests.testAdds case xctest",
      "Totals suite swift-testing",
      "Totals.init hook swift-testing",
      "Totals.rounds case swift-testing",
    ],
  );
});

test("a macro may be the default value of a parameter", () =>
  checkCalls(swift`
    //- a.swift
    func check<A>(
      _ type: A.Type, line: UInt = #line,
      at: SourceLocation = #_sourceLocation,
      body: (A) throws -> Void
    ) where A: Equatable {}
    func check(name: String, at: SourceLocation = #_sourceLocation) {} // def: named
    func main() { check(name: "a") } // calls: named
  `));
