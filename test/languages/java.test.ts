import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

test("a single import comes before the package, and the package before a wildcard", () =>
  checkCalls(`
    //- a/Tool.java
    package a;
    public class Tool { public static void use() {} }   // def: a
    //- a/Part.java
    package a;
    public class Part { public static void fit() {} }
    //- a/Kit.java
    package a;
    public class Kit { public static void open() {} }   // def: kit
    //- b/Tool.java
    package b;
    class Tool { static void use() {} }   // def: b
    //- b/Part.java
    package b;
    class Part { static void fit() {} }   // def: part
    //- b/Main.java
    package b;
    import java.util.*;
    import a.*;
    import a.Tool;
    import static a.Kit.*;
    class Main { void f() {
      Tool.use();   // calls: a
      Part.fit();   // calls: part
      b.Tool.use();   // calls: b
      open();   // calls: kit
    } }
  `));

test("overloads are chosen by subtyping, then boxing, then variable arity", () =>
  checkCalls(`
    //- Main.java
    class Base { void put(CharSequence text) {} }   // def: text
    class Main extends Base {
      void put(long n) {}   // def: long
      void put(Integer n) {}   // def: boxed
      void put(Object any) {}   // def: object
      void put(int first, int... more) {}   // def: many
      void f(Integer boxed, String name, Main self) {
        put(1);   // calls: long
        put(boxed);   // calls: boxed
        put(name + 1);   // calls: text
        put(self);   // calls: object
        put(1, 2, 3);   // calls: many
        put(1.5);   // calls: object
      }
    }
  `));

test("an argument of unknown type leaves the call unresolved", () =>
  checkCalls(`
    //- Main.java
    import org.lib.*;
    class Main extends Widget {
      void log(int n) {}
      void log(String s) {}
      void draw(int x, int y) {}
      void f() {
        log(Clock.now());   // calls: external, unresolved
        draw(1);   // calls: unresolved
      }
    }
  `));

const TYPES = `
    //- Main.java
    import java.util.*;
    class Cat { Dog friend() { return null; }
      void feed() {} }   // def: cat
    class Dog { void feed() {} }   // def: dog`;

test("generics, var, loops, lambdas and patterns carry types", () =>
  checkCalls(`${TYPES}
    class Pen<T> { T get() { return null; } } // def: get
    class DogPen extends Pen<Dog> {} // def: DogPen
    class Main {
      <T extends Cat> void f(List<Cat> cats, Map<String, Dog> dogs, T bounded, Object any, Cat... more) {
        new DogPen().get().feed();   // calls: dog, DogPen, get
        for (var entry : dogs.entrySet()) entry.getValue().feed();   // calls: dog, external
        cats.stream().map(Cat::friend).forEach(each -> each.feed());   // calls: dog, external
        cats.stream().collect(Collectors.toList()).get(0).feed();   // calls: cat, external
        var chosen = switch (more.length) { case 0 -> null; default -> new Dog(); };
        chosen.feed();   // calls: dog
        bounded.feed();   // calls: cat
        more[0].feed();   // calls: cat
        if (any instanceof Dog found) found.feed();   // calls: dog
      }
    }
  `));

test("a record's components are its accessors, and an enum has its values", () =>
  checkCalls(`${TYPES}
    record Pair(Cat left,   // def: left
                Dog right) {}
    enum Size { BIG;
      void grow() {} }   // def: grow
    class Main { void f(Pair pair) {
      pair.left().feed();   // calls: left, cat
      for (Size size : Size.values()) size.grow();   // calls: grow, external
      Size.valueOf("BIG").grow();   // calls: grow, external
    } }
  `));

test("constructors, inner and anonymous classes", () =>
  checkCalls(`
    //- Main.java
    abstract class Task {
      Task() { this(0); }   // def: plain calls: timed
      Task(int delay) {}   // def: timed
      abstract void run();   // def: run
      void log() {}   // def: inherited
    }
    class Main {
      void log() {}
      void note() {}   // def: outer
      class Job extends Task {
        Job() { super(); }   // calls: plain
        void run() {}   // overrides: run
        void run(int times) {}   // overrides: none
      }
      Task task = new Task(1) {   // calls: timed
        void run() { log(); note(); }   // calls: inherited, outer
      };
    }
  `));

test("an override matches after the base's type arguments are put in", () =>
  checkCalls(`
    //- Main.java
    interface Sink<T> {   // def: sink
      void take(T item);   // def: take
    }
    class Names implements Sink<String> {   // implements: sink
      public void take(String name) {}   // def: names overrides: take
      void take(Integer n) {}   // overrides: none
      void f(Sink<String> sink) {
        take("a");   // calls: names
        sink.take("a");   // calls: take
      }
    }
  `));

test("symbols have their kinds, documentation and marks", async () => {
  const { symbols } = await link(`
    //- src/test/java/p/StoreTest.java
    package p;
    public class StoreTest {
      private static final int LIMIT = 3;
      /**
       * Puts {@code one}.
       */
      @Test
      public void puts(int a) throws Exception { while (a > 0 && true) {} }
      void puts(String a) {}
    }
  `);
  expect(symbols.map((symbol) => [symbol.qualified_name, symbol.kind, symbol.visibility, symbol.test_role])).toEqual([
    ["StoreTest", "class", "public", "suite"],
    ["StoreTest.LIMIT", "constant", "private", null],
    ["StoreTest.puts", "method", "public", "case"],
    ["StoreTest.puts", "method", "internal", null],
  ]);
  expect(symbols[2]).toMatchObject({
    signature: "public void puts(int a) throws Exception",
    doc: "Puts {@code one}.",
    decorators: "@Test",
    line: 8,
    complexity: 3,
  });
  expect(symbols[2].id).not.toBe(symbols[3].id);
});

test("of two copies of a package, named and wildcard imports lead to the nearest", () =>
  checkCalls(`
    //- one/src/main/java/lib/Lamp.java
    package lib;
    public class Lamp { public static void light() {} }
    //- two/src/main/java/lib/Lamp.java
    package lib;
    public class Lamp { public static void light() {} }   // def: near
    //- two/src/main/java/app/Named.java
    package app;
    import lib.Lamp;
    class Named { void run() { Lamp.light(); } }   // calls: near
    //- two/src/test/java/app/Starred.java
    package app;
    import lib.*;
    class Starred { void run() { Lamp.light(); } }   // calls: near
  `));

test("the variable of a pattern hides a field only where the pattern has matched", () =>
  checkCalls(`
    //- Home.java
    class Cat { void feed() {} }   // def: cat
    class Dog { void feed() {} }   // def: dog
    class Home {
      Dog pet;
      void branches(Object guest) {
        if (guest instanceof Cat pet) pet.feed();   // calls: cat
        else pet.feed();   // calls: dog
        while (guest instanceof Cat pet) pet.feed();   // calls: cat
        int size = guest instanceof Cat pet ? 1 : 2;
        switch (guest) {
          case Cat pet -> pet.feed();   // calls: cat
          default -> pet.feed();   // calls: dog
        }
        pet.feed();   // calls: dog
      }
      void negated(Object guest) {
        if (guest == null || !(guest instanceof Cat pet)) return;
        pet.feed();   // calls: cat
      }
      void otherwiseLeaves(Object guest) {
        if (guest instanceof Cat pet) {} else { return; }
        pet.feed();   // calls: cat
      }
    }
  `));

test("a switch has the type of what it yields, and not of its statements", () =>
  checkCalls(`
    //- Home.java
    class Cat { void feed() {} }   // def: cat
    class Dog { void feed() {} }
    class Home {
      void choose(int day) {
        var first = switch (day) { case 1: new Dog(); yield new Cat(); default: yield null; };
        first.feed();   // calls: cat
        var second = switch (day) {
          default -> { switch (day) { case 1 -> new Dog(); default -> { yield new Cat(); } } throw new Error(); }
        };
        second.feed();   // calls: cat
      }
    }
  `));

test("values of several classes have the type that those share, and not that of the first", () =>
  checkCalls(`
    //- Zoo.java
    import java.util.*;
    interface Animal { void feed(); }   // def: animal
    class Owl implements Animal { public void feed() {} }   // def: owl
    class Barn extends Owl { public void feed() {} }
    class Fox implements Animal { public void feed() {} }
    class Zoo {
      void round(boolean night, int n, Owl owl, Barn barn, Fox fox) {
        (night ? owl : fox).feed();   // calls: animal
        (night ? barn : owl).feed();   // calls: owl
        var chosen = switch (n) { case 0 -> fox; default -> barn; };
        chosen.feed();   // calls: animal
        for (var each : List.of(owl, fox))
          each.feed();   // calls: animal
        Map.of("a", owl, "b", fox).get("b").feed();   // calls: external, animal
        List.of(owl, owl).get(0).feed();   // calls: external, owl
      }
    }
  `));
