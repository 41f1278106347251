import { describe, expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

describe("names", () => {
  test("namespaces, aliases, using-declarations and using-directives", () =>
    checkCalls(`
      //- geo.hpp
      void draw();                       // def: global
      namespace geo {
      inline namespace v2 { void draw(); }   // def: geo
      namespace flat { void fill(); }        // def: fill
      }
      namespace art { void draw(); }         // def: art
      //- main.cpp
      #include "geo.hpp"
      namespace f = geo::flat;
      namespace geo::flat {
      void a() { draw(); }               // calls: geo
      void b() { ::draw(); }             // calls: global
      }
      void c() { geo::v2::draw(); f::fill(); }      // calls: geo, fill
      void d() { using art::draw; draw(); }         // calls: art
      void e() { using namespace f; fill(); }       // calls: fill
      void g() { fill(); }                          // calls: unresolved
    `));

  test("a function is found through the namespace of its argument", () =>
    checkCalls(`
      //- main.cpp
      namespace money {
      struct Coin {
        friend void melt(Coin) {}   // def: melt
      };
      void flip(Coin) {}            // def: flip
      }
      void flip(int) {}
      void play(money::Coin coin) { flip(coin); melt(coin); }   // calls: flip, melt
    `));

  test("a member that is defined outside its class sees the class and what surrounds it", () =>
    checkCalls(`
      //- book.h
      namespace lib {
      int shelf();   // def: shelf
      class Book {
        struct Pages;
        Pages* pages_;
       public:
        int count() const;      // declare: count
        int count(int from);
      };
      }
      //- book.cc
      #include "book.h"
      using lib::Book;
      struct Book::Pages { int size() { return 1; } };   // def: size
      int Book::count(int from) { return from; }
      int Book::count() const {   // def: count
        return pages_->size() + shelf();   // calls: size, shelf
      }
    `));

  test("a namespace that a macro opens", () =>
    checkCalls(`
      //- config.hpp
      #define ZIP_BEGIN namespace zip {
      #define ZIP_END }
      //- zip.hpp
      #include "config.hpp"
      ZIP_BEGIN
      inline void pack() {}   // def: pack
      ZIP_END
      //- main.cpp
      #include "zip.hpp"
      int main() { zip::pack(); }   // calls: pack
    `));

  test("classes of one name in two programs stay apart", () =>
    checkCalls(`
      //- a.cc
      namespace { struct Job { void run(); }; } // def: Job
      void Job::run() {}                 // def: a
      int main() { Job().run(); }        // calls: a, Job
      //- b.cc
      struct Job { void run(); };
      void Job::run() {}                 // def: b
      int main() { Job job; job.run(); } // calls: b
    `));
});

describe("receivers", () => {
  test("the standard containers and pointers carry their elements", () =>
    checkCalls(`
      //- main.cpp
      #include <map>
      struct Cell {
        void clear();   // def: clear
      };
      using Row = std::vector<std::unique_ptr<Cell>>;
      void wipe(Row& row, std::map<int, Cell>& cells, std::optional<Cell> maybe, Cell grid[]) {
        row.clear();                                  // calls: external
        row[0]->clear();                              // calls: clear
        for (auto& cell : row) cell->clear();         // calls: clear
        for (auto& [key, cell] : cells) cell.clear(); // calls: clear
        cells.find(1)->second.clear();                // calls: clear, external
        (*row.begin()).get()->clear();                // calls: clear, external
        maybe.value().clear();                        // calls: clear, external
        (grid + 1)->clear();                          // calls: clear
        static_cast<Cell*>(nullptr)->clear();         // calls: clear
        [&]() { return &grid[0]; }()->clear();        // calls: clear, unresolved
      }
    `));

  test("a project's own pointers, iterators and operators", () =>
    checkCalls(`
      //- main.cpp
      struct Leaf { void drop(); };   // def: drop
      template <class T> struct Ref { T* operator->(); };
      template <class T> struct List {
        struct Cursor { T& operator*(); };
        Cursor begin();
        T& operator[](int);           // def: index
      };
      bool operator==(const Leaf&, const Leaf&);   // def: equal
      void shed(Ref<Leaf> ref, List<Leaf> list, Leaf leaf) {
        ref->drop();                         // calls: drop
        for (auto each : list) each.drop();  // calls: drop
        list[0].drop();                      // calls: index, drop
        if (leaf == leaf) return;            // calls: equal
      }
    `));

  test("templates: deduced results, and the specialisation for the arguments", () =>
    checkCalls(`
      //- main.cpp
      struct Oak { void grow(); };   // def: grow
      template <class T> T& pick(T* items); // def: pick
      template <class T> struct Codec {          // def: codec
        static void put();                       // def: any
      };
      template <> struct Codec<Oak> {            // template_specialization: codec
        static void put();                       // def: oak
      };
      template <class T> struct Codec<T*> {
        static void put();                       // def: pointer
      };
      template <class T> void show(T) {}         // def: show
      template <> void show<Oak>(Oak) {}         // def: show-oak template_specialization: show
      void run(Oak* oaks) {
        pick(oaks).grow();     // calls: grow, pick
        Codec<int>::put();     // calls: any
        Codec<Oak>::put();     // calls: oak
        Codec<int*>::put();    // calls: pointer
        show(1);               // calls: show
        show(*oaks);           // calls: show-oak
      }
    `));
});

describe("overloads", () => {
  test("by exact type, promotion, base class and converting constructor", () =>
    checkCalls(`
      //- main.cpp
      #include <string>
      struct Animal {};
      struct Dog : Animal {};
      struct Name { Name(const char*); };
      void feed(int);             // def: int
      void feed(double);          // def: double
      void feed(const Animal&);   // def: animal
      void feed(Name);            // def: name
      void say(const char*, va_list);
      void say(const char*, ...);   // def: dots
      void run(Dog dog, short n) {
        feed(n);            // calls: int
        feed(n * 1.5f);     // calls: double
        feed(dog);          // calls: animal
        feed("Rex");        // calls: name
        feed(mystery());    // calls: external, unresolved
        say("%d", n);       // calls: dots
      }
    `));

  test("by the constness of the object, and by whether the argument is a temporary", () =>
    checkCalls(`
      //- main.cpp
      struct Box {
        int get();               // def: plain
        int get() const;         // def: const
        void put(const Box&);    // def: copy
        void put(Box&&);         // def: move
        int peek() const { return get(); }   // calls: const
      };
      void run(Box box, const Box* fixed) {
        box.get();                 // calls: plain
        fixed->get();              // calls: const
        box.put(box);              // calls: copy
        box.put(std::move(box));   // calls: move, external
      }
    `));

  test("a template that `enable_if` may rule out is not preferred on a guess", () =>
    checkCalls(`
      //- main.cpp
      template <class T, std::enable_if_t<is_small<T>, int> = 0> void save(T);
      void save(long);
      void run() { save(1); }   // calls: unresolved
    `));

  test("constructions of every form", () =>
    checkCalls(`
      //- main.cpp
      struct Lock {        // def: class
        Lock();            // def: empty
        Lock(int fd);      // def: fd
      };
      int open();          // def: open
      struct Guard : Lock {
        Guard(int other) : Lock(other) {}   // calls: fd
        Guard() : other() {}                // calls: empty
        Lock other;
      };
      void run(int fd) {
        Lock a;                      // calls: empty
        Lock b(fd);                  // calls: fd
        Lock c(open());              // calls: fd, open
        new Lock;                    // calls: empty
        Lock{1};                     // calls: fd
        std::make_unique<Lock>(2);   // calls: fd, external
        auto d = Lock(a);            // calls: class
      }
    `));
});

describe("inheritance", () => {
  test("a member hides its base's namesakes, unless a using-declaration brings them in", () =>
    checkCalls(`
      //- main.cpp
      struct Tool {
        Tool(int);
        void use(int);       // def: base
        static void mend();  // def: mend
      };
      struct Saw : virtual Tool {
        using Tool::Tool;
        using Tool::use;
        void use(const char*) {   // def: saw
          Tool::use(1);           // calls: base
        }
      };
      struct Axe : Tool { void use(double); };   // def: axe
      template <class Base = Axe> struct Kit : Base { void go() { this->use(1); } };   // calls: unresolved
      template <class T = Axe> struct Case { T tool; };
      void work(Saw saw, Axe axe, Kit<Axe> kit, Case<> box) {
        saw.use(1);        // calls: base
        saw.use("oak");    // calls: saw
        axe.use(1);        // calls: axe
        axe.Tool::use(1);  // calls: base
        Saw::mend();       // calls: mend
        kit.use(1);        // calls: axe
        box.tool.use(1);   // calls: axe
      }
    `));
});

test("forms of C++ that its grammar does not know", async () => {
  const { code } = await checkCalls(`
    //- main.cpp
    struct Lamp {
      enum : unsigned { Dim, Bright };
      int on(Options options = {});   // def: on
      operator bool();
    };
    inline Lamp::operator bool() { return on(); }   // calls: on
    extern template class Shade<Lamp>;
    template <class T, ENABLE_IF(!is_dark<T>::value)>
    auto glow(T lamp, typename T::tag* = nullptr) -> decltype(lamp.on(), true);
    void light(Lamp* lamp, int (Lamp::*press)()) {
      Lamp** row = new Lamp*[lamp->on()];           // calls: on
      if MAYBE_CONSTEXPR (unsigned(lamp->on()))     // calls: on
        (lamp->*press)();
      for (Lamp each(*lamp); each.on();) {}         // calls: on
    }
  `);
  expect(code.get("main.cpp").detail).toBeNull();
});

test("a method overrides the virtual one with its signature, and the edge joins definitions", () =>
  checkCalls(`
    //- shape.h
    typedef int Size;
    struct Shape {   // def: shape
      virtual void scale(Size by);
      virtual void scale(double by) = 0;   // def: pure
      void hide();
    };
    struct Disc : Shape {   // extends: shape
      void scale(int by);
      void scale(double by) {}   // overrides: pure
      void hide() {}             // overrides: none
    };
    //- shape.cc
    #include "shape.h"
    void Shape::scale(Size by) {}   // def: base
    void Disc::scale(int by) {}     // overrides: base
  `));

test("GoogleTest's bodies are tests that see their fixture", async () => {
  const { symbols } = await checkCalls(`
    //- cart_test.cc
    #include <gtest/gtest.h>
    struct Cart { int total(); };   // def: total
    class CartTest : public testing::Test {
     protected:
      void SetUp() override {}
      void fill();                  // def: fill
      Cart cart_;
    };
    TEST_F(CartTest, Sums) { fill(); EXPECT_EQ(3, cart_.total()); }   // calls: fill, total, external
    TEST_P(CartTest, Varies) { fill(); }   // calls: fill, external
    TEST(Cart, StartsEmpty) { fill(); }    // calls: external
    TEST_CASE("an empty cart is free", "[cart]") { Cart().total(); }   // calls: total, external
  `);
  expect(symbols.filter((s) => s.test_role).map((s) => [s.qualified_name, s.test_role, s.test_framework])).toEqual([
    ["CartTest", "suite", "gtest"],
    ["CartTest::SetUp", "hook", "gtest"],
    ["CartTest::Sums", "case", "gtest"],
    ["CartTest::Varies", "case", "gtest"],
    ["Cart::StartsEmpty", "case", "gtest"],
    ["an empty cart is free", "case", null],
  ]);
});

test("macros in a class leave its members as they are", async () => {
  const { symbols, code } = await link(`
    //- pool.h
    /// Hands out slots.
    class POOL_API LOCKABLE Pool final : public Base {
      Q_OBJECT
     public:
      POOL_INLINE explicit Pool(int size) NOEXCEPT_IF(true) : size_(size) {}
      ~Pool() POOL_OVERRIDE;
      [[nodiscard]] Slot* take() const LOCKS_EXCLUDED(lock_);
      explicit operator bool() const;
      MOCK_METHOD(int, peek, (), (const));
     protected slots:
      static constexpr int kMax = 8;
     private:
      int size_ GUARDED_BY(lock_) = 0;
      int (Pool::*step_)();
      DISALLOW_COPY(Pool)
    };
  `);
  expect(code.get("pool.h")).toMatchObject({ language: "cpp", detail: null });
  expect(symbols.map((s) => [s.qualified_name, s.kind, s.visibility, s.is_exported])).toEqual([
    ["Pool", "class", "public", true],
    ["Pool::Pool", "constructor", "public", true],
    ["Pool::~Pool", "method", "public", true],
    ["Pool::take", "method", "public", true],
    ["Pool::operator bool", "method", "public", true],
    ["Pool::kMax", "constant", "protected", true],
    ["Pool::size_", "field", "private", false],
    ["Pool::step_", "field", "private", false],
  ]);
  expect(symbols[0]).toMatchObject({
    doc: "Hands out slots.",
    signature: "class POOL_API LOCKABLE Pool final : public Base",
  });
  expect(symbols[3].decorators).toBe("[[nodiscard]]");
});

test.each([
  ["struct Kettle { int level() const; };", "cpp"],
  ["void pour(Kettle& kettle);", "cpp"],
  ["void pour(int cups = 1);", "cpp"],
  ["#include <vector>", "cpp"],
  ["/* class Kettle {}; */ struct kettle { int (*pour)(int class); enum mode mode : 2; };", "c"],
  ['#ifdef __cplusplus\nextern "C" {\n#endif\nvoid pour(void);\n#ifdef __cplusplus\n}\n#endif', "c"],
])("a header with %j is %s", async (text, language) => {
  const { code } = await link(`//- kettle.h\n${text}`);
  expect(code.get("kettle.h")).toMatchObject({ language, detail: null });
});

test("a member of a template with specialisations is known only where the arguments select one", () =>
  checkCalls(`
    //- main.cpp
    template <bool> struct Pick { using type = int; };
    template <> struct Pick<true> { using type = char*; };
    void put(int);      // def: number
    void put(char*);    // def: text
    constexpr bool kWide = sizeof(long) > 4;
    void a(Pick<true>::type x) { put(x); }                  // calls: text
    void b(Pick<false>::type x) { put(x); }                 // calls: number
    void c(Pick<(sizeof(long) > 4)>::type x) { put(x); }    // calls: unresolved
    void d(Pick<kWide>::type x) { put(x); }                 // calls: unresolved
    enum class Unit { Metre, Foot, Mile };
    template <Unit> struct Scale { static int of(); };            // def: any
    template <> struct Scale<Unit::Metre> { static int of(); };   // def: metre
    template <> struct Scale<Unit::Foot> { static int of(); };    // def: foot
    int e() { return Scale<Unit::Foot>::of(); }                   // calls: foot
    int f() { return Scale<Unit::Mile>::of(); }                   // calls: any
    template <class T> struct Box { void shut(); void open();     // def: open
    };
    template <> struct Box<int> { void open(); };
    template <class T> void Box<T>::shut() { this->open(); }      // calls: open
    template <class T> void g(Box<T> box) { box.open(); }         // calls: unresolved
  `));

test("a macro may open several namespaces", () =>
  checkCalls(`
    //- tree.cpp
    #define INNER_BEGIN namespace tree { namespace inner { namespace {
    #define INNER_END } } }
    namespace tree { struct Leaf { void fall(); }; }      // def: fall
    INNER_BEGIN

    void shake(Leaf leaf) {       // def: shake
      leaf.fall();                // calls: fall
    }
    INNER_END

    namespace tree { void storm(Leaf leaf) { inner::shake(leaf); } }    // calls: shake
  `));

test("the body of any fixture macro sees the fixture, and a member alias is that of a plain build", () =>
  checkCalls(`
    //- main.cpp
    struct Rare { static void go(); };
    struct Usual { static void go(); };     // def: go
    struct Bench {
      void prepare();                       // def: prepare
    #ifdef ODD_BOARD
      typedef Rare Clock;
    #else
      typedef Usual Clock;
    #endif
    };
    CHECK_FIXTURE_CASE(Bench, starts) { prepare(); Clock::go(); }     // calls: go, prepare, unresolved
  `));

test("each of the fields that one declaration lists has its own value", () =>
  checkCalls(`
    //- main.cpp
    int wide();                // def: wide
    int high();                // def: high
    struct Frame {
      int depth,
        width = wide(),        // calls: wide
        height{high()};        // calls: high
    };
  `));

test("`a && f(x);` is a call, and declares nothing", () =>
  checkCalls(`
    //- main.cpp
    bool start(int job);       // def: start
    struct Task { void stop(); };   // def: stop
    void run(bool isReady, int job, Task first) {
      Task&& task(first);
      task.stop();             // calls: stop
      isReady && start(job);   // calls: start
      start(job);              // calls: start
    }
  `));

test.each(["", "namespace {", "namespace shop {"])(
  "classes defined outside their owners see them, after `%s`",
  (opening) =>
    checkCalls(`
    //- till.cc
    ${opening}
    struct Till {
      static void ring() {}   // def: ring
      struct Drawer;
      Drawer* drawer;
      void open();
    };
    struct Till::Drawer {
      struct Tray;
      void slide();
      Tray* tray;
    };
    struct Till::Drawer::Tray { void lift(); Drawer* owner; };
    void Till::Drawer::slide() {   // def: slide
      tray->lift();   // calls: lift
    }
    void Till::Drawer::Tray::lift() {   // def: lift
      ring();   // calls: ring
      owner->slide();   // calls: slide
    }
    void Till::open() { drawer->slide(); }   // calls: slide
    ${opening && "}"}
  `),
);
