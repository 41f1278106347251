/** Programs of the kind that generators write: one thing, thousands of times. A careless tool is quadratic in each. */

export type Files = Readonly<Record<string, string>>;

export interface ScalingInput {
  readonly name: string;
  /** How many times the thing is repeated at the smaller size. */
  readonly count: number;
  files(count: number): Files;
}

type Repeated = (i: number) => string;
/** A line that stands once; one that is repeated, with its number; or a list of repeated items within one line. */
type Part = string | Repeated | { before: string; each: Repeated; between: string; after: string };

function textOf(part: Part, count: number): string {
  if (typeof part === "string") return part;
  if (typeof part === "function") return textOf({ before: "", each: part, between: "\n", after: "" }, count);
  return part.before + Array.from({ length: count }, (_, i) => part.each(i)).join(part.between) + part.after;
}

/** Inputs by their names, each as the parts of its files. */
const inputs = (count: number, programs: Record<string, Record<string, Part[]>>): ScalingInput[] =>
  Object.entries(programs).map(([name, program]) => {
    const fileOf = (parts: Part[], size: number): string => parts.map((part) => `${textOf(part, size)}\n`).join("");
    const files = (size: number): Files =>
      Object.fromEntries(Object.entries(program).map(([path, parts]) => [path, fileOf(parts, size)]));
    return { name, count, files };
  });

const rust = (...parts: Part[]): Record<string, Part[]> => ({
  "Cargo.toml": ["[package]", 'name = "x"'],
  "src/lib.rs": parts,
});
const go = (...parts: Part[]): Record<string, Part[]> => ({ "go.mod": ["module x"], "a.go": ["package x", ...parts] });

/** Each `use` calls the namesake that takes, or belongs to, the type `S` of its own number. */
export const NAMESAKES = inputs(1000, {
  "Rust: impls of From": rust(
    "pub struct E;",
    (i) => `struct S${i}; impl From<S${i}> for E { fn from(s: S${i}) -> E { E } } fn use${i}(s: S${i}) { E::from(s); }`,
  ),
  "Rust: impls of a generic trait": rust(
    "struct E; trait Take<T> { fn take(&self, t: T); }",
    (i) =>
      `struct S${i}; impl Take<Vec<S${i}>> for E { fn take(&self, s: Vec<S${i}>) {} } fn use${i}(e: E, s: Vec<S${i}>) { e.take(s); }`,
  ),
  "Rust: impls for one generic type": rust(
    "struct W<T>(T); trait Run { fn run(&self); }",
    (i) => `struct S${i}; impl Run for W<S${i}> { fn run(&self) {} } fn use${i}(w: W<S${i}>) { w.run(); }`,
  ),
  "Java: overloads that override": {
    "A.java": [
      "interface Visitor {",
      (i) => `void visit(S${i} s);`,
      "}",
      (i) => `class S${i} {}`,
      "class A implements Visitor {",
      (i) => `public void visit(S${i} s) {} void use${i}(S${i} s) { visit(s); }`,
      "}",
    ],
  },
  "C++: overloads with prototypes": {
    "a.h": [(i) => `struct S${i} {}; void put(const S${i}& s);`],
    "a.cc": ['#include "a.h"', (i) => `void put(const S${i}& s) {} void use${i}(S${i} s) { put(s); }`],
  },
  "C++: virtual overloads": {
    "a.cc": [
      (i) => `struct S${i} {};`,
      "struct Visitor {",
      (i) => `virtual void visit(S${i}* s) = 0;`,
      "};",
      "struct A : Visitor {",
      (i) => `void visit(S${i}* s) override;`,
      "};",
      (i) => `void A::visit(S${i}* s) {} void use${i}(A& a, S${i}* s) { a.visit(s); }`,
    ],
  },
  "C++: specialisations": {
    "a.cc": [
      "template <class T> struct W { void run() {} };",
      (i) => `struct S${i} {}; template <> struct W<S${i}> { void run() {} }; void use${i}(W<S${i}> w) { w.run(); }`,
    ],
  },
  "Go: implementers of one interface": go(
    "type Runner interface{ Run() }",
    (i) => `type S${i} struct{}; func (s S${i}) Run() {}; func use${i}(s S${i}) { s.Run() }`,
  ),
  "Go: interfaces with one method name": go(
    (i) =>
      `type I${i} interface{ Run(S${i}) }\ntype S${i} struct{}; func (s S${i}) Run(t S${i}) {}; func use${i}(s S${i}) { s.Run(s) }`,
  ),
  "TypeScript: overloads": {
    "a.ts": [
      (i) => `declare function on(name: "e${i}", listener: (s: S${i}) => void): S${i};`,
      (i) => `class S${i} { run() {} } function use${i}() { on("e${i}", () => {}).run(); }`,
    ],
  },
  "Python: overloads": {
    "a.py": [
      "from typing import overload",
      (i) => `class S${i}:\n    def run(self): pass\n@overload\ndef same(s: S${i}) -> S${i}: ...`,
      "def same(s): return s",
      (i) => `def use${i}(s: S${i}): same(s).run()`,
    ],
  },
});

/** Each declares the symbols `a0`, `a1` and so on. */
export const LISTS = [
  ...inputs(3000, {
    "C: variables in one declaration": {
      "a.c": [{ before: "int ", each: (i) => `a${i} = ${i}`, between: ",\n", after: ";" }],
    },
    "C: prototypes in one declaration": {
      "a.c": [{ before: "int ", each: (i) => `a${i}(void)`, between: ", ", after: ";" }],
    },
    // Without the short lines the file would be skipped as minified.
    "Java: comments on one line": {
      "A.java": [
        () => "// Note.",
        "",
        { before: "class A { ", each: (i) => `/** Note. */ void a${i}() {}`, between: " ", after: " }" },
      ],
    },
  }),
  ...inputs(1000, {
    "TypeScript: cases that narrow": {
      "a.ts": [
        (i) => `class a${i} {}`,
        "function pick(x: unknown, key: number) { switch (key) {",
        (i) => `case ${i}: if (!(x instanceof a${i})) break; return x;`,
        "} }",
      ],
    },
  }),
];

/** At ten times their count, these are near the limit of a file's size. */
export const LARGE_FILES = [
  ...inputs(28_000, {
    "Python: 15 MB of functions": { "a.py": [(i) => `def f${i}(x, y):\n    return f${i >> 1}(x + ${i}, y)`] },
  }),
  ...inputs(30_000, {
    "Python: 15 MB in one table": { "a.py": ["TABLE = {", (i) => `    "key${i}": (${i}, "value ${i}", [1, 2]),`, "}"] },
  }),
  ...inputs(42_000, {
    "Python: 15 MB in one function": {
      "a.py": ["def step(x, y): return x", "def run(v0):", (i) => `    v${i + 1} = step(v${i}, ${i})`],
    },
  }),
];
