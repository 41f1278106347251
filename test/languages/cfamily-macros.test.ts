// What macros declare and name, and the dialects of C++.
import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

test("what a macro of the same file defines is a symbol at its use", () =>
  checkCalls(`
    //- gauge.c
    static int clamp(int value) { return value; }   // def: clamp
    #define READER(name) static int read_##name(void) { return clamp(name); }   // def: reader
    #define COUNTER(name) static int name; READER(name)
    #define HANDLER(name) void on_##name(int signal)
    #define FORWARD(name, to) int name(int value) { return to(value); }   // def: forward
    COUNTER(fuel)   // def: fuel
    COUNTER(oil);   // def: oil
    FORWARD(limit, clamp)   // def: limit; calls: forward, clamp
    HANDLER(stop) {   // def: stop
      read_fuel();   // calls: fuel
      limit(oil);   // calls: limit, uses: oil
    }
    int main(void) {
      on_stop(read_oil());   // calls: stop, oil
    }
    //- other.c
    int limit(int);
    int twice(void) { return limit(2); }   // calls: limit
  `));

test("the names that macros paste together are used where they are expanded", () =>
  checkCalls(`
    //- menu.c
    void do_open(void) {}   // def: open
    void do_save(void) {}   // def: save
    void do_quit(void) {}   // def: quit
    #define ITEMS X(open) X(save)   // def: items
    #define JOIN(a, b) a##b
    #define RUN(name) JOIN(do_, name)()   // def: run
    void (*table[])(void) = {
    #define X(name) do_##name,
      ITEMS   // uses: items, open, save
    #undef X
    };
    void pick(int n) {
      RUN(quit);   // calls: run, quit
      switch (n) {
    #define X(name) case __COUNTER__: do_##name(); break;
        ITEMS   // calls: open, save
    #undef X
      }
    }
  `));

test("a name is pasted together from a header's macro, or from a header's list", () =>
  checkCalls(`
    //- keys.h
    #define KEYS(X) X(up, 1) X(down, 2)
    #define BINDING(code, name) { code, name##_pressed }
    //- keys.c
    #include "keys.h"
    static void on_up(void) {}   // def: up
    static void on_down(void) {}   // def: down
    static void on_left(void) {}
    static void fire_pressed(void) {}   // def: fire
    #define ENTRY(name, code) on_##name,   // uses: up, down
    void (*handlers[])(void) = { KEYS(ENTRY) };
    struct { int code; void (*run)(void); } bindings[] = {
      BINDING(3, fire),   // uses: fire
    };
  `));

test("macros that double their text do not hold up parsing", async () => {
  const levels = Array.from({ length: 40 }, (_, i) => `#define M${i + 1}(x) M${i}(x##a) M${i}(x##b)`).join("\n");
  const { symbols } = await link(`//- bomb.c\n#define M0(x) x\n${levels}\nM40(a)\n\nvoid after(void) {}\n`);
  expect(symbols.map(({ name }) => name)).toContain("after");
});

test("members that a macro declares are found, through its body or through their definitions", () =>
  checkCalls(`
    //- single.h
    #define SINGLETON(Type) public: static Type& get(); static int uses;
    //- clock.h
    #include "single.h"
    #define NAMED(text) static const char* name() { return #text; }
    #define SHARED(Type) static Type* shared();
    class Clock {
      SINGLETON(Clock)
     public:
      NAMED(clock)   // def: name
      SHARED(Clock)
      void tick() {}   // def: tick
      void again() { get(); }   // calls: get
    };
    //- clock.cc
    #include "clock.h"
    int Clock::uses = 0;   // def: uses
    Clock& Clock::get() { static Clock one; return one; }   // def: get
    Clock* Clock::shared() { return nullptr; }   // def: shared
    //- main.cc
    #include "clock.h"
    int main() {
      Clock::get().tick();   // calls: get, tick
      Clock::shared()->tick();   // calls: shared, tick
      Clock::name();   // calls: name
    }
  `));

test.each(["c", "cpp"])("macros that stand for statements hide no call in a .%s file", async (extension) => {
  const { code } = await checkCalls(`
    //- rounds.h
    #define ROUND_A state++;
    #define ROUND_B state--;
    //- mix.${extension}
    #include "rounds.h"
    #define bump state += 2;
    int state;
    void flush(void) {}   // def: flush
    void mix(int n) {
      bump bump flush();   // calls: flush
      if (n) bump else flush();   // calls: flush
      { ROUND_A ROUND_B ROUND_A ROUND_B }
      ROUND_A ROUND_B
      flush();   // calls: flush
      while (n--) ROUND_A
      flush();   // calls: flush
      switch (n) { case 1: ROUND_A case 2: ROUND_B break; }
    }
    void last(void) { flush(); }   // calls: flush
  `);
  expect(code.get(`mix.${extension}`).status).toBe("clean");
});

test("the sketches of a folder are one program", async () => {
  const { symbols } = await checkCalls(`
    //- fan/fan.ino
    void loop() {
      spin();   // calls: spin
      beep();   // calls: external
    }
    //- fan/motor.ino
    void spin() {}   // def: spin
    //- bell/bell.ino
    void spin() {}
    void beep() {}
  `);
  expect(symbols.filter(({ is_implicitly_used }) => is_implicitly_used).map(({ name }) => name)).toEqual(["loop"]);
});

test("the launch of a CUDA kernel is a call", () =>
  checkCalls(`
    //- math.cuh
    __host__ __device__ inline float half(float x) { return x / 2; }   // def: half
    //- scale.cu
    #include "math.cuh"
    int blocks() { return 4; }   // def: blocks
    template <class T> __global__ void scale(T* data) {   // def: scale
      __shared__ float cache[32];
      data[0] = half(data[0]);   // calls: half
    }
    void run(float* data) {
      scale<<<blocks(), 32>>>(data);   // calls: scale, blocks
      scale<float><<<1, 32>>>(data);   // calls: scale
    }
  `));

test("a module is found by its name", async () => {
  const { code, imports } = await checkCalls(`
    //- ink.cppm
    module;
    #include <string>
    export module ink;
    export import :colours;
    export namespace ink { void blot(); }
    export {
      struct Pen { void write() {} };   // def: write
    }
    //- colours.ixx
    export module ink:colours;
    export int blue() { return 1; }   // def: blue
    //- paint.ixx
    export module paint;
    export int blue() { return 2; }
    //- ink.cpp
    module ink;
    void ink::blot() { blue(); }   // def: blot; calls: blue
    //- main.cpp
    import ink;
    import <vector>;
    int main() {
      Pen pen;
      pen.write();   // calls: write
      ink::blot();   // calls: blot
      int module = blue();   // calls: blue
    }
  `);
  expect([...code.values()].map(({ status }) => status)).not.toContain("recovered");
  expect(imports.find(({ path }) => path === "main.cpp").target_path).toBe("ink.cppm");
});
