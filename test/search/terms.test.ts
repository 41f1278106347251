import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readQuestion } from "../../query/search/question.ts";
import { HIT_BASE } from "../../schema/tables/search.ts";
import { termsOf } from "../../search/terms.ts";
import { Lines } from "../../languages/facts/lines.ts";
import { indexCode, indexDocument } from "../../stages/parse/terms/index-file.ts";
import { cutIntoPieces } from "../../stages/parse/terms/pieces.ts";

const seeded = { seed: 5, numRuns: 200 };

describe("terms", () => {
  test.each([
    ["parseHTTPHeader", ["parsehttphead", "pars", "http", "head"]],
    ["MAX_URLs", ["maxurl", "max", "url"]],
    ["utf8Decode", ["utf8decod", "utf8", "decod"]],
    ["__init__", ["init"]],
    ["how is the x of 404 or 7", ["404"]],
    ["签名cookie，好", ["签", "签名", "名", "cooki", "好"]],
    ["Привет", ["привет"]],
    ["a1".repeat(50), []],
  ])("%s", (text, terms) => expect(termsOf(text)).toEqual(terms));

  test.each([
    ["real_ip", "RealIP"],
    ["signing cookies", "signed cookie"],
    ["logger writer buffered", "logging write buffer"],
    ["café", "cafe\u0301"],
    ["Größe", "größe"],
    ["ｆｕｌｌ", "full"],
    ["don’t “quote”", "don't quote"],
    ["세션".normalize("NFD"), "세션"],
  ])("%s is found as %s", (a, b) => expect(termsOf(a)).toEqual(termsOf(b)));

  test("an identifier has the same terms in every case style", () => {
    const words = fc.array(fc.stringMatching(/^[a-z]{2,8}$/), { minLength: 2, maxLength: 5 });
    fc.assert(
      fc.property(words, (parts) => {
        const pascal = parts.map((part) => part[0].toUpperCase() + part.slice(1)).join("");
        expect(termsOf(pascal)).toEqual(termsOf(parts.join("_")));
        expect(termsOf(parts.join("_").toUpperCase())).toEqual(termsOf(pascal));
      }),
      seeded,
    );
  });
});

describe("chunks", () => {
  test("every line that is not blank is in exactly one piece, whatever the units", () => {
    const line = fc.oneof(fc.constant(""), fc.stringMatching(/^[a-z]{1,9}$/), fc.constant("x".repeat(900)));
    const unit = fc
      .tuple(fc.nat(40), fc.nat(20))
      .map(([at, size]) => ({ start_line: at + 1, end_line: at + 1 + size }));
    fc.assert(
      fc.property(fc.array(line, { maxLength: 40 }), fc.array(unit), (lines, units) => {
        const covered = cutIntoPieces(new Lines(lines.join("\n")), units, 1200).flatMap((piece) =>
          lines.slice(piece.start_line - 1, piece.end_line),
        );
        expect(covered.filter(Boolean)).toEqual(lines.filter(Boolean));
      }),
      seeded,
    );
  });

  test("any text gives hits that name its chunks, once each and in order", () => {
    fc.assert(
      fc.property(fc.array(fc.string({ unit: "binary" })), fc.nat(150), (lines, repeats) => {
        const text = `${lines.join("\n")}\n${"again ".repeat(repeats)}`;
        const { chunks, postings } = indexDocument("notes.md", text, [], { indexBody: true });
        for (const { hits } of postings) {
          const numbers = hits.map((hit) => Math.floor(hit / HIT_BASE));
          expect(numbers).toEqual(chunks.map(({ chunk }) => chunk).filter((chunk) => numbers.includes(chunk)));
        }
      }),
      seeded,
    );
  });

  const source = ["package shop", "", "// Refund returns the money.", "func Refund() {", "\tledger.undo()", "}"];
  const refund = {
    ...{ id: "fn_1", kind: "function", name: "Refund", qualified_name: "Refund", is_test: false },
    ...{ line: 4, start_line: 4, end_line: 6, signature: "func Refund()", doc: "Refund returns the money." },
  };

  test("a symbol's chunk begins with its comment", () => {
    const { chunks } = indexCode("shop.go", source.join("\n"), [refund], { indexBody: true });
    expect(chunks.map(({ kind, start_line, line }) => [kind, start_line, line])).toEqual([
      ["file", 1, 1],
      ["function", 3, 4],
    ]);
  });

  test("without the body, the path, name and documentation are left", () => {
    const { postings } = indexCode("shop.go", source.join("\n"), [refund], { indexBody: false });
    const terms = postings.map(({ term }) => term);
    expect(terms).toEqual(expect.arrayContaining(termsOf("shop refund money")));
    expect(terms).not.toContain("ledger");
  });
});

describe("questions", () => {
  test.each([
    ['  File "/srv/app/a.py", line 3, in f\n  File "/srv/app/b.py", line 9, in g', "/srv/app/b.py", 9],
    ["    at sign (C:\\work\\src\\b.ts:9:5)\n    at run (C:\\work\\src\\a.ts:3:1)", "/work/src/b.ts", 9],
    ["\tat com.shop.Cart.add(Cart.java:42)", "Cart.java", 42],
    ["thread 'main' panicked at src/cart.rs:7:13:", "src/cart.rs", 7],
    ["\t/home/ci/shop/cart.go:12 +0x1d", "/home/ci/shop/cart.go", 12],
  ])("the innermost frame of %j", (trace, path, line) => expect(readQuestion(trace).frames[0]).toEqual({ path, line }));

  test("a name is told from a sentence", () => {
    expect(readQuestion(" Poll::new() ").name).toEqual(["Poll", "new"]);
    expect(readQuestion("new poll").name).toBeUndefined();
  });
});
