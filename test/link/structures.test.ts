import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, unpack } from "../../languages/facts/bytes.ts";
import { Records } from "../../languages/facts/records.ts";
import { Memo } from "../../languages/evaluator/memo.ts";
import { CodeUnits } from "../../schema/code-units.ts";
import { Spellings } from "../../languages/syntax/spellings.ts";

const seeded = { seed: 1 };

test("integers and strings come back as they were packed", () =>
  fc.assert(
    fc.property(fc.array(fc.int32Array()), fc.array(fc.string({ unit: "binary" })), (runs, strings) => {
      const numbers = Int32Array.from(runs.flatMap((run) => [...run]));
      expect(unpack(pack(runs, strings))).toEqual({ numbers, strings });
    }),
    seeded,
  ));

test("records have one number exactly when they are equal", () =>
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(5), { maxLength: 4 }), { maxLength: 900, size: "max" }), (lists) => {
      const records = new Records();
      const numbers = lists.map((list) => records.add(Int32Array.of(9, list.length, ...list), 1, 2 + list.length));
      const distinct = [...new Set(lists.map(String))];
      expect(numbers).toEqual(lists.map((list) => distinct.indexOf(String(list)) + 1));
    }),
    { ...seeded, numRuns: 20 },
  ));

test("a spelling is described once, and rightly after the table has filled", () => {
  const described = [];
  const spellings = new Spellings((word) => (described.push(word), word));
  const text = "größe grö größe";
  const units = new CodeUnits();
  const at = (text, start, end) => spellings.at(units.of(text), start, end);
  expect([at(text, 0, 5), at(text, 6, 9), at(text, 10, 15)]).toEqual(text.split(" "));
  expect(described).toEqual(["größe", "grö"]);
  const words = Array.from({ length: 150_000 }, (_, n) => (n % 70_000).toString(36).repeat(1 + (n % 7)));
  expect(words.filter((word) => at(` ${word}`, 1, 1 + word.length) !== word)).toEqual([]);
});

test("a memoised result has the reads of all that it reaches, and none on a cycle has a value", () => {
  const graph = fc.array(fc.array(fc.nat(11), { maxLength: 2 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(graph, fc.array(fc.nat(11)), (uses, asked) => {
      const memo = new Memo();
      const owners = uses.map(() => ({ memo: undefined }));
      const valueOf = (node) =>
        memo.cached(owners[node], "value", () => (memo.read(node), uses[node].forEach(valueOf), node));
      for (const node of asked) {
        const reached = new Set(uses[node]);
        for (const each of reached) for (const next of uses[each]) reached.add(next);
        expect(valueOf(node)).toBe(reached.has(node) ? undefined : node);
        expect(memo.takeReads()).toEqual(Uint32Array.from(reached.add(node)).sort());
      }
    }),
    { ...seeded, numRuns: 300 },
  );
});
