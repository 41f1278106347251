// A small project in each language, for the tests that every language must pass. In each, `main` calls `area`.
import { filesOf } from "../support/link.ts";

export const SAMPLES = {
  python: filesOf(`
    #- shapes/__init__.py
    from .square import *
    #- shapes/base.py
    class Shape:
        """Anything flat. 形状 🟦"""
        def area(self): return 0
        def twice(self): return [self.area() for _ in range(2)]
    #- shapes/square.py
    from .base import Shape
    class Square(Shape):
        def __init__(self, side: int): self.side = side
        def area(self): return self.side * self.side
    def make(side=1):
        return Square(side)
    #- main.py
    import shapes
    def main():
        square = shapes.make()
        print(f"{square.twice()}")
        return square.area()
  `),
  typescript: filesOf(`
    //- base.ts
    /** Anything flat. 形状 🟦 */
    export abstract class Shape<T = number> {
      abstract area(): T;
      twice(): T[] { return [1, 2].map(() => this.area()); }
    }
    //- square.ts
    import { Shape } from "./base.js";
    export class Square extends Shape {
      constructor(private side: number) { super(); }
      area(): number { return this.side * this.side; }
    }
    export const make = (side = 1) => new Square(side);
    //- index.ts
    export * from "./square";
    //- main.tsx
    import * as shapes from "./index";
    export function main() {
      const square = shapes.make();
      return <b title={square.twice()}>{square.area()}</b>;
    }
  `),
  javascript: filesOf(`
    //- base.js
    /** Anything flat. 形状 🟦 */
    function Shape() {}
    Shape.prototype.twice = function () { return [this, this]; };
    module.exports = Shape;
    //- square.js
    const Shape = require("./base");
    class Square extends Shape {
      area() { return this.side ** 2; }
    }
    exports.make = () => new Square();
    //- main.js
    const { make } = require("./square");
    function main() {
      const square = make();
      square.twice();
      return square.area();
    }
  `),
  vue: filesOf(`
    //- Square.vue
    <!-- Anything flat. 形状 🟦 -->
    <template><b v-for="side in sides">{{ area(side) }}</b></template>
    <script>
    export default { data: () => ({ sides: [1] }), methods: { area() {}, main() { return this.area(); } } };
    </script>
    //- Row.svelte
    <script>import Square from "./Square.vue"; let { all } = $props();</script>
    {#each all as one, i (one.id)}<Square {one} />{/each}
    //- index.astro
    ---
    import Row from "./Row.svelte";
    ---
    {[1].map((n) => <Row all={n} />)}
  `),
  rust: filesOf(`
    //- Cargo.toml
    [package]
    name = "shapes"
    //- src/base.rs
    /// Anything flat. 形状 🟦
    pub trait Shape {
        fn area(&self) -> u32;
        fn twice(&self) -> Vec<u32> { vec![self.area(), self.area()] }
    }
    //- src/square.rs
    use crate::base::*;
    pub struct Square { side: u32 }
    impl Shape for Square {
        fn area(&self) -> u32 { self.side * self.side }
    }
    pub fn make() -> Option<Square> { Some(Square { side: 1 }) }
    //- src/main.rs
    mod base;
    mod square;
    use base::Shape;
    fn main() {
        let square = square::make().unwrap();
        println!("{:?}", square.twice());
        square.area();
    }
  `),
  c: filesOf(`
    //- square.h
    #ifndef SQUARE_H
    #define SQUARE_H
    #define TWICE(x) (2 * area(x))
    /* Anything flat. 形状 🟦 */
    typedef struct square { int side; } square;
    int area(const square *s);
    #endif
    //- square.c
    #include "square.h"
    static int times(int a, int b) { return a * b; }
    int area(const square *s) { return times(s->side, s->side); }
    //- main.c
    #include "square.h"
    int main(void) {
      square s = { .side = 1 };
      return TWICE(&s) + area(&s);
    }
  `),
  cpp: filesOf(`
    //- shapes.hpp
    #include <memory>
    namespace shapes {
    /// Anything flat. 形状 🟦
    class Shape { public: virtual int area() const = 0; int twice() const { return 2 * area(); } };
    class Square : public Shape { public: int area() const override; int side = 1; };
    std::unique_ptr<Square> make();
    }
    //- shapes.cpp
    #include "shapes.hpp"
    namespace shapes {
    int Square::area() const { return side * side; }
    std::unique_ptr<Square> make() { return std::make_unique<Square>(); }
    }
    //- main.cpp
    #include "shapes.hpp"
    int main() {
      auto square = shapes::make();
      return square->twice() + square->area();
    }
  `),
  go: filesOf(`
    //- go.mod
    module example.org/m
    //- shapes/base.go
    package shapes
    // Shape is anything flat. 形状 🟦
    type Shape interface { area() int }
    type Base struct{}
    func (Base) Twice() []int { return nil }
    //- shapes/square.go
    package shapes
    type Square struct { Base; side int }
    func (s *Square) area() int { return s.side * s.side }
    func Make() (*Square, error) { return &Square{side: 1}, nil }
    //- shapes/main.go
    package shapes
    func main() {
      square, _ := Make()
      for range square.Twice() {}
      square.area()
    }
  `),
  csharp: filesOf(`
    //- Shapes/Shapes.csproj
    <Project Sdk="Microsoft.NET.Sdk"></Project>
    //- Shapes/Shape.cs
    namespace Shapes;
    /// <summary>Anything flat. 形状 🟦</summary>
    public interface Shape<T> { T area(); }
    public static class Many {
      public static IEnumerable<T> twice<T>(this Shape<T> shape) => new[] { 1, 2 }.Select(_ => shape.area());
    }
    //- Shapes/Square.cs
    namespace Shapes {
      public partial class Square(int side = 1) : Shape<int> {
    #if NET
        public int area() => side * side;
    #endif
        public static Square make() => new();
      }
    }
    //- App/App.csproj
    <Project><ItemGroup><ProjectReference Include="../Shapes/Shapes.csproj" /></ItemGroup></Project>
    //- App/Main.cs
    using Shapes;
    class Program {
      void main() {
        var square = Square.make();
        foreach (var each in square.twice()) Console.WriteLine($"is {each}");
        square.area();
      }
    }
  `),
  java: filesOf(`
    //- shapes/Shape.java
    package shapes;
    /** Anything flat. 形状 🟦 */
    public interface Shape<T> {
      T area();
      default java.util.List<T> twice() { return java.util.List.of(area(), area()); }
    }
    //- shapes/Square.java
    package shapes;
    public class Square implements Shape<Integer> {
      int side = 1;
      public Integer area() { return side * side; }
      public static Square make() { return new Square(); }
    }
    //- Main.java
    import shapes.*;
    class Main {
      void main() {
        var square = Square.make();
        square.twice().forEach(each -> {});
        square.area();
      }
    }
  `),
  kotlin: filesOf(`
    //- shapes/Shape.kt
    package shapes
    /** Anything flat. 形状 🟦 */
    interface Shape<T> { fun area(): T }
    fun <T> Shape<T>.twice(each: (T) -> Unit = {}) = listOf(area(), area()).onEach(each)
    //- shapes/Square.kt
    package shapes
    @Suppress("unused")
    data class Square(val side: Int = 1) : Shape<Int> {
      override fun area() = side * side
      companion object { @JvmStatic fun make() = Square() }
    }
    //- Main.kt
    import shapes.*
    fun main() {
      val square = Square.make().apply { twice { println("$it of $side") } }
      square.area()
    }
  `),
  php: filesOf(`
    //- composer.json
    { "autoload": { "psr-4": { "Shapes\\\\": "src/" } } }
    //- src/Shape.php
    <?php
    namespace Shapes;
    /** Anything flat. 形状 🟦 */
    interface Shape { public function area(): int; }
    trait Twice {
      /** @return list<static> */
      public function twice(): array { return [$this, clone $this]; }
    }
    //- src/Square.php
    <?php
    namespace Shapes;
    class Square implements Shape {
      use Twice { twice as pair; }
      public function __construct(private int $side = 1) {}
      public function area(): int { return $this->side * $this->side; }
      public static function make() { return new static(); }
    }
    //- main.php
    <p><?php
    use Shapes\\{Shape, Square};
    function main() {
      foreach (Square::make()->pair() as $square) {
        if ($square instanceof Shape) echo "is {$square->area()}";
      }
    } ?></p>
  `),
  swift: filesOf(`
    //- Package.swift
    let package = Package(name: "shapes", targets: [
      .target(name: "Shapes", path: "lib"),
      .executableTarget(name: "Tool", dependencies: ["Shapes"]),
    ])
    //- lib/Shape.swift
    /// Anything flat. 形状 🟦
    public protocol Shape {
      associatedtype Unit
      func area() throws(Never) -> Unit
    }
    extension Shape where Unit: Numeric {
      public func twice() -> [Self] { [self, self] }
    }
    //- lib/Square.swift
    public struct Square<Unit: Numeric>: Shape {
      var side: Unit
      #if os(Linux)
      public func area() -> Unit { side * side }
      #endif
      public static func make(side: Unit = 1) -> Self { .init(side: side) }
    }
    //- Sources/Tool/Tool.swift
    import Shapes
    func main() {
      guard let square = Square<Int>.make().twice().first as? Square<Int> ?? nil else { return }
      [square].forEach { print(#"is"#, "\\(1 + $0.area())") }
    }
  `),
};
