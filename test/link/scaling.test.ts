// Long lists of namesakes are indexed, where short ones are read. Both ways must give the same, right, answers.
import fc from "fast-check";
import { expect, test } from "vitest";
import { LISTS, NAMESAKES } from "../../bench/scaling-inputs.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { Memo } from "../../languages/evaluator/memo.ts";
import { SHORT_LIST } from "../../languages/evaluator/lists.ts";
import { inferAll, linkFiles, parseFiles } from "../support/memory-graph.ts";

const COUNT = 3 * SHORT_LIST;

test.each(NAMESAKES)("$name: each call finds its own namesake", async ({ files }) => {
  const project = files(COUNT);
  const { symbols, refs } = await linkFiles(project);
  const byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  const reached = refs
    .filter(({ kind, name }) => kind === "call" && !/^(on|same|overload)$/.test(name))
    .map(({ source_id, target_id }) => {
      const target = byId.get(target_id);
      const text = `${target.qualified_name} ${project[target.path].split("\n")[target.line - 1]}`;
      return [byId.get(source_id).name, /\bS(\d+)/.exec(text)[1], target.is_declaration];
    });
  expect(reached).toEqual(Array.from({ length: COUNT }, (_, i) => [`use${i}`, `${i}`, false]));
});

test.each(NAMESAKES.filter(({ name }) => /override|virtual|Go/.test(name)))(
  "$name: each method overrides one",
  async ({ files }) => {
    const { symbols, relations } = await linkFiles(files(COUNT));
    const numberIn = (id) => /\bS(\d+)/.exec(symbols.find((symbol) => symbol.id === id).signature)?.[1];
    const overrides = relations.filter(({ kind }) => kind === "overrides");
    expect(overrides.map(({ source_id }) => numberIn(source_id))).toEqual([...Array(COUNT).keys()].map(String));
    for (const { source_id, target_id } of overrides)
      expect([numberIn(source_id), undefined]).toContain(numberIn(target_id));
  },
);

/** How often the linker asks for a memoised result, as it does for each type of each overload that it weighs. */
async function workFor(files) {
  const { code, source } = await parseFiles(files);
  const { cached } = Memo.prototype;
  let work = 0;
  Memo.prototype.cached = function (...args) {
    work++;
    return cached.apply(this, args);
  };
  try {
    const linker = createFileLinker(source);
    const slotTypes = await inferAll(source, linker);
    for (const path of code.keys()) linker.link(path, slotTypes);
  } finally {
    Memo.prototype.cached = cached;
  }
  return work;
}

test.each(NAMESAKES)("$name: four times the size is not much more than four times the work", async ({ files }) => {
  expect(await workFor(files(4 * COUNT))).toBeLessThan(5 * (await workFor(files(COUNT))));
});

test.each(LISTS)("$name: every name is a symbol", async ({ files }) => {
  const { symbols } = await linkFiles(files(COUNT));
  const names = symbols.map(({ name }) => name).filter((name) => /^a\d/.test(name));
  expect(names).toEqual(Array.from({ length: COUNT }, (_, i) => `a${i}`));
});

const list = (types, spell) => types.map(spell).join(", ");
const lines = (items, spell) => items.map(spell).join("\n");

/** Overloads of `f` come first, one to a line, then the calls. The padding of the types `P0`, `P1`… comes last. */
const DIALECTS = {
  java: {
    types: [
      "A",
      "B",
      "Face",
      "int",
      "long",
      "Integer",
      "String",
      "Object",
      "Far",
      "Away",
      "A[]",
      "Box<A>",
      "Missing.X",
    ],
    files: (overloads, calls, padding) => ({
      "Main.java": `import x.Far; import x.Away; class Main {
${lines(overloads, (types) => `void f(${list(types, (type, i) => `${type} p${i}`)}) {}`)}
${lines(calls, (types, n) => `void u${n}(${list(types, (type, i) => `${type} p${i}`)}) { f(${list(types, (type, i) => (type === "Missing.X" ? "null" : `p${i}`))}); }`)}
${lines(padding, (i) => `void f(P${i} p) {} void f(int n, P${i} p) {} class P${i} {}`)}
} interface Face { void run(); } class A {} class B extends A implements Face {} class Box<T> {}`,
    }),
  },
  cpp: {
    types: [
      "A",
      "B",
      "const A&",
      "A*",
      "B*",
      "void*",
      "int",
      "bool",
      "double",
      "FromA",
      "ToA",
      "Far",
      "Box<A>",
      "Box<B>",
      "Later*",
      "Hue",
    ],
    files: (overloads, calls, padding) => ({
      "a.h": `#include <far>
struct A {}; struct B : A {}; struct FromA { FromA(A); }; struct ToA { operator A(); }; struct Later; enum Hue { Red };
template <class T> struct Box {}; ${lines(padding, (i) => `struct P${i} {};`)}`,
      "main.cc": `#include "a.h"
${lines(overloads, (types) => `void f(${types.join(", ")}) {}`)}
${lines(calls, (types, n) => `void u${n}(${list(types, (type, i) => `${type} p${i}`)}) { f(${list(types, (_, i) => `p${i}`)}); }`)}
${lines(padding, (i) => `void f(P${i}) {} void f(int, P${i}*) {}`)}`,
    }),
  },
  rust: {
    types: ["A", "B", "Alias", "u8", "i32", "String", "Vec<A>", "Vec<B>", "Vec<_>", "far::Far", "(A, B)", "_"],
    files: (overloads, calls, padding) => ({
      "lib.rs": `struct E; struct A; struct B; type Alias = A;
${lines(overloads, ([type]) => `impl From<${type}> for E { fn from(p: ${type}) -> E { E } }`)}
${lines(calls, ([type], n) => `fn u${n}(p: ${type}) { E::from(${type === "i32" ? "1" : "p"}); }`)}
${lines(padding, (i) => `struct P${i}; impl From<P${i}> for E { fn from(p: P${i}) -> E { E } }`)}`,
    }),
  },
};

test.each(Object.entries(DIALECTS))("%s: more unrelated overloads change no call", async (_, { types, files }) => {
  const signatures = fc.uniqueArray(fc.array(fc.constantFrom(...types), { minLength: 1, maxLength: 2 }), {
    selector: String,
    minLength: 6,
    maxLength: 12,
  });
  const targets = async (overloads, calls, count) => {
    const { symbols, refs } = await linkFiles(files(overloads, calls, [...Array(count).keys()]));
    const lineOf = (id) => symbols.find((symbol) => symbol.id === id)?.line;
    return refs.filter(({ kind }) => kind === "call").map(({ line, target_id }) => [line, lineOf(target_id)]);
  };
  const staysTheSame = async (overloads, calls) => {
    const amongFew = await targets(overloads, calls, 3);
    expect(amongFew).toHaveLength(calls.length);
    expect(await targets(overloads, calls, SHORT_LIST + 1)).toEqual(amongFew);
  };
  const { FUZZ_SEED = 1, FUZZ_RUNS = 25 } = process.env;
  await fc.assert(fc.asyncProperty(signatures, signatures, staysTheSame), {
    seed: Number(FUZZ_SEED),
    numRuns: Number(FUZZ_RUNS),
  });
});
