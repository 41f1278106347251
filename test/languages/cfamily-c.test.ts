import { describe, expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

const isClean = (graph) => expect([...graph.code.values()].flatMap((file) => file.detail ?? [])).toEqual([]);

describe("linkage", () => {
  test("a prototype declares the definitions of its own copy of a library, for every platform", async () => {
    const copy = (folder) => `
      //- ${folder}/include/oven.h
      int preheat(void);
      //- ${folder}/unix/heat.c
      int preheat(void) { return 1; }
      //- ${folder}/win32/heat.c
      int preheat(void) { return 2; }`;
    const { symbols, relations } = await link(copy("ours") + copy("deps/theirs"));
    const pathOf = (id) => symbols.find((symbol) => symbol.id === id).path;
    expect(relations.map(({ path, target_id }) => `${path} ${pathOf(target_id)}`)).toEqual([
      "ours/include/oven.h ours/unix/heat.c",
      "ours/include/oven.h ours/win32/heat.c",
      "deps/theirs/include/oven.h deps/theirs/unix/heat.c",
      "deps/theirs/include/oven.h deps/theirs/win32/heat.c",
    ]);
  });

  test("of very many programs that define a name, each finds its own definition, and no other file finds any", () => {
    const programs = Array.from(
      { length: 70 },
      (_, i) => `
      //- demos/demo${i}.c
      #include "../board.h"
      void setup(void) {}                   // def: setup${i}
      void restart(void) { setup(); }       // calls: setup${i}`,
    );
    return checkCalls(`
      //- board.h
      void setup(void);                     // def: prototype
      //- start.c
      #include "board.h"
      void start(void) { setup(); }         // calls: prototype${programs.join("")}
    `);
  });

  test("a call passes through the prototype to the definition, and `static` stays in its file", () =>
    checkCalls(`
      //- include/oven/oven.h
      int preheat(int degrees);   // declare: preheat
      int unfinished(void);       // def: unfinished
      //- lib/heat.c
      #include "oven/oven.h"
      static int fan(void);       // declare: fan
      int preheat(int degrees) {  // def: preheat
        return fan();             // calls: fan
      }
      static int fan(void) { return 1; }   // def: fan
      //- lib/light.c
      static int preheat(int lux) { return lux; }
      //- app/main.c
      #include <oven/oven.h>
      #include <stdio.h>
      int main(void) {
        preheat(200);   // calls: preheat
        unfinished();   // calls: unfinished
        fan();          // calls: external
      }
    `));

  test("each of several programs gets its own definition", () =>
    checkCalls(`
      //- common/hooks.h
      void usage(void);
      //- tools/pack/main.c
      #include "../../common/hooks.h"
      int main(void) { usage(); }   // calls: pack
      //- tools/pack/help.c
      #include "../../common/hooks.h"
      void usage(void) {}           // def: pack
      //- tools/pack/selftest.c
      void usage(void) {}
      int main(void) { return 0; }
      //- tools/list/main.c
      #include "../../common/hooks.h"
      int main(void) { usage(); }   // calls: list
      //- tools/list/help.c
      void usage(void) {}           // def: list
    `));

  test("where nothing tells two definitions apart, the call stops at the prototype", () =>
    checkCalls(`
      //- digest.h
      void digest(void);   // def: prototype declare: fast, small
      //- fast.c
      #include "digest.h"
      void digest(void) {}   // def: fast
      //- small.c
      #include "digest.h"
      void digest(void) {}   // def: small
      //- main.c
      #include "digest.h"
      int main(void) { digest(); }   // calls: prototype
    `));

  test("code for one platform calls that platform's definition", () =>
    checkCalls(`
      //- src/clock.h
      long now(void);
      //- src/clock_win32.c
      long now(void) { return 1; }   // def: windows
      //- src/clock_stub.c
      long now(void) { return 0; }
      //- src/clock_posix.c
      long now(void) { return 2; }   // def: posix
      //- src/timer.c
      #include "clock.h"
      #ifdef _WIN32
      static void nap(void) {}       // def: nap-windows
      void tick(void) { nap(); now(); }   // calls: nap-windows, windows
      #else
      static void nap(void) {}       // def: nap
      #endif
      void run(void) { nap(); now(); }    // calls: nap, posix
    `));

  test("a replacement for a function of the system is not what a plain build calls", async () => {
    const { refs } = await checkCalls(`
      //- port.h
      #ifdef NEEDS_STRDUP
      char *strdup(const char *text);
      #endif
      #ifdef __MVS__
      int epoll_wait(int fd);
      #endif
      //- port.c
      char *strdup(const char *text) { return 0; }
      int epoll_wait(int fd) { return fd; }   // def: shim
      //- main.c
      #include <string.h>
      #include "port.h"
      int main(void) {
        strdup("a");     // calls: external
        epoll_wait(1);   // calls: unresolved
      #ifdef __MVS__
        epoll_wait(2);   // calls: shim
      #endif
      }
    `);
    expect(refs.find((ref) => ref.name === "strdup").resolution).toBe("external");
  });

  test("a forward declaration and an extern variable lead to their definitions", () =>
    checkCalls(`
      //- queue.h
      struct queue;              // declare: queue
      typedef struct queue queue_t;
      extern int queue_count;    // declare: count
      //- queue.c
      #include "queue.h"
      struct queue {             // def: queue
        int size;                // def: size
      };
      int queue_count;           // def: count
      int size_of(queue_t *q) {
        return q->size;          // uses: size
      }
      //- main.c
      #include "queue.h"
      int main(void) { return queue_count; }   // uses: count
    `));

  test("includes resolve beside the file, then by the end of the path", async () => {
    const { imports } = await link(`
      //- a/util.h
      //- b/util.h
      //- b/time.h
      //- include/net/socket.h
      //- a/main.c
      #include "util.h"
      #  include <net/socket.h> // sockets
      #include <time.h>
      #include "generated.h"
    `);
    expect(imports.map((row) => [row.line, row.specifier, row.target_path])).toEqual([
      [1, "util.h", "a/util.h"],
      [2, "net/socket.h", "include/net/socket.h"],
      [3, "time.h", null],
      [4, "generated.h", null],
    ]);
  });

  test('`extern "C"` joins C++ and C', async () => {
    const { refs } = await checkCalls(`
      //- codec.c
      void on_frame(int n);                      // ffi_bind: frame
      int decode(int n) { on_frame(n); }         // def: decode calls: frame
      //- player.cpp
      extern "C" int decode(int);                // ffi_bind: decode
      extern "C" void on_frame(int n) {}         // def: frame
      void play() { decode(1); }                 // calls: decode
    `);
    expect(refs.filter((ref) => ref.kind === "ffi_call").map((ref) => ref.name)).toEqual(["on_frame", "decode"]);
  });
});

describe("pointers to functions", () => {
  test("a function that is stored or passed is a callback, and a call through a pointer is not its call", async () => {
    const { refs } = await checkCalls(`
      //- io.c
      struct driver { // def: driver
        int (*flush)(void);   // def: slot
      };
      int flush(void) { return 0; }
      int drain(void) { return 0; } // def: drain
      int stop(void) { return 0; }
      static struct driver disk = { .flush = drain };   // uses: slot, driver, drain
      void each(int (*flush)(void)) {
        flush();           // calls: unresolved
        disk.flush();      // calls: slot
        (*disk.flush)();   // calls: slot
        each(&stop);
      }
    `);
    expect(refs.filter((ref) => ref.kind === "callback").map((ref) => ref.name)).toEqual(["drain", "stop"]);
  });
});

describe("macros", () => {
  test("calls lead into macros, between them and out of them", async () => {
    const { refs, symbols } = await checkCalls(`
      //- log.h
      void write_line(const char *text);
      #define EMIT(text) write_line(text)   // def: emit calls: write
      #define WARN(write_line) do { \\
          EMIT(#write_line); /* calls: emit */ \\
          write_line(); /* calls: none */ \\
        } while (0)
      //- log.c
      #include "log.h"
      void write_line(const char *text) {}   // def: write
      void fail(void) { EMIT("x"); }         // calls: emit
    `);
    const names = new Map(symbols.map((symbol) => [symbol.id, symbol.name]));
    expect(
      refs.filter((ref) => ref.kind === "macro_call").map((ref) => `${names.get(ref.source_id)} ${ref.name}`),
    ).toEqual(["WARN EMIT", "fail EMIT"]);
  });

  test("a macro that stands in for a function under a condition does not hide it", () =>
    checkCalls(`
      //- trace.c
      #ifdef NO_TRACE
      #define trace(x)
      #else
      void trace(int x) {}   // def: trace
      #endif
      void step(void) { trace(1); }   // calls: trace
    `));

  test("macros around a definition do not hide it or rename it", async () => {
    const graph = await link(`
      //- lib.c
      BEGIN_DECLS
      LIB_API result_t LIB_CALL first(void *data _U_, int IN size) WARN_UNUSED { return 0; }
      LIB_EXPORT(const char *)
      second(void) { return 0; }
      static av_cold int third OF((int a));
      DEFINE_LIST(job, struct job)
      static __init int fourth(int a, int b) { char buffer[8] UNUSED; return 0; }
      struct PACKED_ATTR header { int size ALIGNED(4); COMMON_FIELDS };
      int PREFIXED(fifth)(int a) { return a; }
      int sixth(a, b) int a; char *b; { return a; }
      void (WINAPI *seventh)(int);
      enum { EIGHTH DEPRECATED_VALUE = 1, MORE_VALUES(X) NINTH };
      LIB_WRAP(struct job *tenth(int a)) { return 0; }
      END_DECLS
    `);
    isClean(graph);
    expect(graph.symbols.map((symbol) => symbol.name).join(" ")).toBe(
      "first second third fourth header size fifth sixth seventh EIGHTH NINTH tenth",
    );
  });

  test("macros that are shaped like statements keep the calls around them", async () =>
    isClean(
      await checkCalls(`
        //- walk.c
        int head(void) { return 0; }   // def: head
        void visit(int n) {}           // def: visit
        void walk(void) {
          for_each(item, head()) {     // calls: head, unresolved
            visit(va_arg(args, unsigned int));   // calls: visit, external
          }
          BEGIN_UNLOCKED
          visit(container_of(p, struct node, link));   // calls: visit, unresolved
          END_UNLOCKED
          log("%" WIDTH(2) "d" NEWLINE, head());       // calls: head, unresolved
        }
        COMMAND(quit) { visit(0); }    // calls: visit, unresolved
      `),
    ));
});

test("an initialiser that the grammar cannot read does not take the rest of the file with it", () =>
  checkCalls(`
    //- table.c
    int first(void) { return 0; }   // def: first
    struct id zero = MAKE_ID(KIND, { 1, 2 });
    struct id odd = { MAKE_ID(kind, { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }) };
    ${Array.from({ length: 60 }, (_, i) => `static int filler${i}(void) { return ${i}; }`).join(" ")}
    int last(void) { return first(); }   // def: last calls: first
    int main(void) { return last(); }    // calls: last
  `));

describe("conditions", () => {
  test("branches that split a brace, a signature or an expression all keep their calls", async () =>
    isClean(
      await checkCalls(`
        //- split.c
        int old_way(void) { return 0; }   // def: old
        int new_way(void) { return 1; }   // def: new
        #ifdef WIDE
        int pick(long n) {
        #else
        int pick(int n) {                 // def: pick
        #endif
        #if defined(LEGACY) && LEVEL > 1
          if (old_way()) {                // calls: old
        #else
          if (new_way()) {                // calls: new
        #endif
            n++;
          }
          return
        #ifdef LEGACY
            old_way()                     // calls: old
        #else
            new_way()                     // calls: new
        #endif
            ;
        }
        #if 0
        It's gone: { old_way();           // calls: none
        #endif
        int last(void) { return pick(1); }   // calls: pick
      `),
    ));
});

test("the columns of symbols", async () => {
  const { symbols } = await link(`
    //- ring.h
    /** How many slots a ring has. */
    #define RING_SLOTS 16
    /* A queue of fixed size. */
    typedef struct {
      int head; ///< The next to read.
      union { int count; long wide; };
    } ring_t;
    enum state { EMPTY, FULL };
    typedef void (*ring_cb)(ring_t *);
    // Adds an item.
    // Fails if there is no room.
    RING_API
    int ring_push(ring_t *ring, /* owned */ int item);
    //- ring.c
    static const int limit = 4;
    static int full(int n) {
      if (n > 1 && n < 9) return n ? 1 : 0;
      switch (n) { case 0: case 1: break; default: break; }
    }
  `);
  expect(symbols.map((s) => [s.qualified_name, s.kind, s.signature, s.doc, s.is_exported])).toEqual([
    ["RING_SLOTS", "macro", "#define RING_SLOTS 16", "How many slots a ring has.", true],
    ["ring_t", "struct", "typedef struct", "A queue of fixed size.", true],
    ["ring_t::head", "field", "int head", "The next to read.", true],
    ["ring_t::count", "field", "int count", null, true],
    ["ring_t::wide", "field", "long wide", null, true],
    ["state", "enum", "enum state", null, true],
    ["state::EMPTY", "constant", "EMPTY", null, true],
    ["state::FULL", "constant", "FULL", null, true],
    ["ring_cb", "type", "typedef void (*ring_cb)(ring_t *)", null, true],
    [
      "ring_push",
      "function",
      "RING_API int ring_push(ring_t *ring, int item)",
      "Adds an item.\nFails if there is no room.",
      true,
    ],
    ["limit", "constant", "static const int limit = 4", null, false],
    ["full", "function", "static int full(int n)", null, false],
  ]);
  expect(symbols.find((s) => s.name === "ring_push")).toMatchObject({ is_declaration: true, start_line: 12, line: 13 });
  expect(symbols.at(-1).complexity).toBe(6);
});

test("a name that a macro may generate is unresolved, and not external", async () => {
  const { refs } = await link(`
    //- makers.h
    #include <curses.h>
    #define STACK_OF(name) static void name##_push(int item) {}
    #define COUNTER static int next_ticket(void) { return 0; }
    #define getter(field) int get_##field(void)
    //- stack.h
    #include "makers.h"
    STACK_OF(jobs)
    STACK_OF(idle_workers);
    getter(width);
    COUNTER
    //- main.c
    #include "stack.h"
    void run(void) { jobs_push(1); idle_workers_push(2); next_ticket(); get_width(); initscr(); }
  `);
  const calls = refs.filter(({ path, kind }) => path === "main.c" && kind === "call");
  expect(calls.map(({ name, resolution }) => [name, resolution])).toEqual([
    ["jobs_push", "unresolved"],
    ["idle_workers_push", "unresolved"],
    ["next_ticket", "unresolved"],
    ["get_width", "unresolved"],
    ["initscr", "external"],
  ]);
});

test("conditions choose among definitions by the file's own numbers, and not where only the build can tell", () =>
  checkCalls(`
    //- main.c
    #define LEVEL 1
    #if LEVEL == 2
    static void pack(void) {}
    #elif LEVEL >= 1
    static void pack(void) {}     // def: pack
    #else
    static void pack(void) {}
    #endif
    #ifdef APP_NO_THREADS
    static void lock(void) {}
    #else
    static void lock(void) {}     // def: lock
    #endif
    #ifdef CLOCK_MONOTONIC
    static void tick(void) {}     // def: tick
    #else
    static void tick(void) {}
    #endif
    #if defined(ENGINE_A)
    static void match(void) {}
    #elif defined(ENGINE_B)
    static void match(void) {}
    #endif
    void a(void) { pack(); lock(); tick(); }    // calls: pack, lock, tick
    void b(void) { match(); }                   // calls: unresolved
  `));

test("a macro that a header sets chooses among definitions", () =>
  checkCalls(`
    //- config.h
    #ifndef LOUD
    #define LOUD 1
    #endif
    #define FAST 0
    void fail(void);
    void copy(void);
    //- impl.c
    #include "config.h"
    #if LOUD
    void fail(void) {}      // def: loud
    #else
    void fail(void) {}
    #endif
    #if FAST
    void copy(void) {}
    #else
    void copy(void) {}      // def: slow
    #endif
    //- main.c
    #include "config.h"
    int main(void) { fail(); copy(); }      // calls: loud, slow
  `));
