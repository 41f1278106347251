import { test } from "vitest";
import { checkCalls } from "../support/link.ts";

test("a template parameter stands for one type in all the arguments", () =>
  checkCalls(`
    //- main.cpp
    enum Colour { Red, Blue };
    template <class T> void compare(T a, T b);    // def: same
    void compare(bool a, bool b);                 // def: flags
    void a(Colour c) { compare(1, c); }           // calls: flags
    void b(int n) { compare(0, n); }              // calls: same
    void c() { compare(Red, Blue); }              // calls: same
  `));

test("0 is a null pointer too, and a cast by a keyword has that type", () =>
  checkCalls(`
    //- main.cpp
    void skip(char* text, int* line);             // def: plain
    void skip(const char* text, int* line);       // def: fixed
    void put(int);                                // def: int
    void put(unsigned);                           // def: unsigned
    void put(char*);
    void a(const char* text) { skip(text, 0); }   // calls: fixed
    void b() { put(0); }                          // calls: int
    void c() { put(unsigned(7)); }                // calls: unsigned
  `));

test("const comes through an alias and through a template argument", () =>
  checkCalls(`
    //- main.cpp
    struct Cell {
      int& value();               // def: plain
      int value() const;          // def: fixed
    };
    typedef const Cell* Reader;
    using Cursor = Reader;
    void a(Cursor at) { at->value(); }                        // calls: fixed
    template <class To> To widen(To x); // def: widen
    void b(Cell* at) { widen<const Cell*>(at)->value(); }     // calls: fixed, widen
    void c(Cell* at) { widen<Cell*>(at)->value(); }           // calls: plain, widen
  `));

test("a conversion operator leads to the overload that takes its result as it is", () =>
  checkCalls(`
    //- main.cpp
    struct Gauge { operator double() const; };
    void show(long);
    void show(double);                    // def: double
    void a(Gauge g) { show(g); }          // calls: double
  `));

test("an argument of a type from outside chooses no overload", () =>
  checkCalls(`
    //- main.cpp
    #include <vendor.h>
    void take(int);
    void take(char*);
    void a(vendor_handle h) { take(h); }      // calls: unresolved
  `));

test("no constructor runs for a fresh object, and each of several variables has its type", () =>
  checkCalls(`
    //- main.cpp
    struct Pipe {                 // def: class
      Pipe(int size); // def: Pipe
      Pipe(Pipe&& other);
      void drain();               // def: drain
    };
    Pipe open(); // def: open
    void a() { new Pipe(open()); }                                  // calls: class, open
    void b(int size) { Pipe in(size), out(size); out.drain(); }     // calls: drain, Pipe
  `));

test("a template whose value cannot be deduced needs it written", () =>
  checkCalls(`
    //- main.cpp
    int width(long n);                                  // def: plain
    template <int Base, class N> int width(N n);        // def: based
    int a(int n) { return width(n); }                   // calls: plain
    int b(int n) { return width<2>(n); }                // calls: based
  `));

test("std::ref makes a wrapper, which converts back", () =>
  checkCalls(`
    //- main.cpp
    #include <functional>
    struct Job {};
    void keep(Job job);
    void keep(std::reference_wrapper<Job> job);     // def: wrapped
    void run(Job& job);                             // def: run
    void run(int id);
    void a(Job job) { keep(std::ref(job)); }        // calls: wrapped, external
    void b(Job job) { run(std::ref(job)); }         // calls: run, external
  `));

test("a cast by an alias and a variable of a tagged type have their types", () =>
  checkCalls(`
    //- main.cpp
    #include <time.h>
    typedef long Wide;
    void put(int);
    void put(long);                           // def: long
    void put(struct timeval const& at);
    void put(struct timespec const& at);      // def: spec
    void a(int n) { put(Wide(n)); }           // calls: long
    void b() {
      struct timespec now {};
      put(now);                               // calls: spec
    }
  `));

test("under a condition, a specialisation stays itself and a rival overload gives way", () =>
  checkCalls(`
    //- main.cpp
    template <class T> bool fits();
    #ifdef HAVE_WIDE
    template <> bool fits<long>() { return true; }
    template <> bool fits<double>() { return true; }      // def: double
    #endif
    void put(long);                                       // def: plain
    #ifdef ODD_BOARD
    void put(short);
    #endif
    void a() { fits<double>(); put(1); }                  // calls: double, plain
  `));

test("the template arguments that a call writes choose among overloads", () =>
  checkCalls(`
    //- row.cc
    struct Cell {};
    struct Row {
      int at(int) { return 0; }   // def: plain
      template <class T> T at(int) { return T(); }   // def: typed
      template <class T, class U> T at(int) { return T(); }   // def: twice
      template <int N> int get() { return N; }   // def: by-number
      template <class T> int get() { return 0; }   // def: by-type
    };
    template <class T> void put(T) {}   // def: any
    template <> void put(bool) {}   // def: flag
    template <> void put<Cell>(Cell) {}   // def: cell
    template <> void put<const char*>(const char*) {}   // def: text
    void run(Row row, Cell cell, bool flag) {
      row.at(0);   // calls: plain
      row.at<Cell>(0);   // calls: typed
      row.at<Cell, int>(0);   // calls: twice
      row.get<1>();   // calls: by-number
      row.get<Cell>();   // calls: by-type
      put(flag);   // calls: flag
      put(cell);   // calls: cell
      put("a");   // calls: text
      put<bool>(1);   // calls: flag
      put<long>(flag);   // calls: any
      put(1);   // calls: any
    }
  `));

test("an operator gives what its overload returns", () =>
  checkCalls(`
    //- query.cc
    struct Test { void print() {} };   // def: test
    struct Column {
      void print() {}   // def: column
      Test operator!() const { return {}; }   // def: not
      Test operator==(int) const { return {}; }   // def: equal
      Column operator-(int) const { return {}; }   // def: minus
      Test operator-() const { return {}; }   // def: negated
      Column& operator++() { return *this; }   // def: before
      Test operator++(int) { return {}; }   // def: after
    };
    Test operator~(Column) { return {}; }   // def: flipped
    struct Key : Column { void print() {} };
    void run(Column column, Key key, bool either) {
      (!column).print();   // calls: not, test
      (column == 1).print();   // calls: equal, test
      (column - 1).print();   // calls: minus, column
      (-column).print();   // calls: negated, test
      (++column).print();   // calls: before, column
      (column++).print();   // calls: after, test
      auto flipped = ~column; flipped.print();   // calls: flipped, test
      (either ? &key : &column)->print();   // calls: column
    }
  `));
