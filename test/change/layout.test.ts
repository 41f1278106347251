// A review takes two texts for the same code only if they differ in layout alone.
import { expect, test } from "vitest";
import { bareLinesOf } from "../../languages/bare-lines.ts";
import { languageOf } from "../../languages/registry.ts";

async function bare(path: string, text: string): Promise<string> {
  const lines = await bareLinesOf(path, text, languageOf(path)!);
  expect(lines).toHaveLength(text.split("\n").length);
  return lines!.join("");
}

test.each([
  ["a.py", "def f(a,b):\n  return g('x',[a])\n", 'def f(\n    a,\n    b,\n):\n    return g("x", [a,])\n'],
  ["a.ts", "const f=(a)=>{return {a:'x'};};", 'const f = (a) => {\n  return {\n    a: "x",\n  };\n};\n'],
  ["b.py", "a = b + c  # d\ne = ['\\n', 'it\\'s', f]", 'a = (\n  b + c\n)  # d\ne = [\n"\\n", "it\'s", f,\n]'],
  ["b.ts", "f({ a: 1 // one\n}, '\\n')\n;[a] = b", 'f({\n  a: 1, // one\n}, "\\n");\n[a] = b;'],
  ["c.ts", "type A = { a: 1, b: 'x' | 'y' }", "type A = {\n  a: 1;\n  b:\n    | 'x'\n    | 'y';\n};"],
  ["d.ts", "f(a => a ? `${g({ b })} c` : d)", "f((a) => (a ? `${g({\n  b,\n})} c` : d));"],
  ["e.ts", "enum A { 'b' = 1 }\nf({ 'c': 1 })", "enum A {\n  b = 1,\n}\nf({ c: 1 });"],
  ["a.js", "function f() { return a => a && b }", "function f() {\n  return (\n    (a) => a && b\n  );\n}"],
  ["a.go", "package a\nfunc f() {\n  g(1,2)\n}\n", "package a\n\nfunc f() {\n\tg(\n\t\t1,\n\t\t2,\n\t)\n}\n"],
  ["a.rs", "fn f(){g(1).h()}", "fn f() {\n    g(1)\n        .h()\n}\n"],
  ["A.java", "class A{int f(){return 1+2;}}", "class A {\n\tint f() {\n\t\treturn 1 + 2;\n\t}\n}\n"],
  ["B.java", "class B {\n\t/**\n\t * One.\n\t */\n}", "class B {\n  /**\n   * One.\n   */\n}"],
  ["a.kt", "fun f(a:Int)=g(a)\n", "fun f(\n    a: Int,\n) = g(a)\n"],
  ["a.cs", "class A{int F(){return 1;}}", "class A\n{\n    int F()\n    {\n        return 1;\n    }\n}\n"],
  ["a.swift", "func f(a:Int){g(a)}\n", "func f(a: Int) {\n    g(a)\n}\n"],
  ["a.php", "<?php function f($a){return [$a];}", "<?php\nfunction f($a)\n{\n    return [$a,];\n}\n"],
  ["a.c", "int f(int*a){return *a;}", "int f(int *a)\n{\n\treturn *a;\n}\n"],
])("in %s, a reformat is the same code", async (path, one, other) =>
  expect(await bare(path, one)).toBe(await bare(path, other)),
);

test.each([
  ["a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"],
  ["a.py", 'a = "\\n \\n"', 'a = "\\n\\n"'],
  ["a.py", 'a = """x\n\ny"""', 'a = """x\ny"""'],
  ["a.py", "a = b[1,]", "a = b[1]"],
  ["a.py", "(a,) = b", "(a) = b"],
  ["a.py", 'a = ["x", "y"]', 'a = ["x" "y"]'],
  ["a.js", "function f() { return\n1 }", "function f() { return 1 }"],
  ["a.js", "a = [1,,]", "a = [1,]"],
  ["a.js", "a = `${b} ${c}`", "a = `${b}${c}`"],
  ["a.js", "// a\nb()", "// a b()"],
  ["a.js", "a = (b + c) * d", "a = b + c * d"],
  ["a.js", "(a?.b).c", "a?.b.c"],
  ["a.js", "a;\n(b)", "a\n(b)"],
  ["a.js", "if (a); b()", "if (a) b()"],
  ["a.js", "for (a;;) b()", "for (;a;) b()"],
  ["a.js", "for (;a;) b()", "for (;;a) b()"],
  ["a.js", "a = { b: 'c' }", "a = { b: c }"],
  ["a.js", "a = '\\\\n'", "a = '\\n'"],
  ["a.js", "a = `'b'`", 'a = `"b"`'],
  ["a.py", "a = not (b and c)", "a = not b and c"],
  ["a.jsx", "a = <p>{b} {c}</p>", "a = <p>{b}{c}</p>"],
  ["a.rs", "type A = (u8,);", "type A = (u8);"],
  ["a.c", "int a = f('x');", 'int a = f("x");'],
  ["a.c", "#define A(x) x\n", "#define A (x) x\n"],
  ["a.php", "<?php f('$a');", '<?php f("$a");'],
])("in %s, %j is not %j", async (path, one, other) => expect(await bare(path, one)).not.toBe(await bare(path, other)));
