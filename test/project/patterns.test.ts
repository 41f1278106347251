import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePatterns, withContents } from "../../project/patterns.ts";

test.each([
  ["vendor", ["vendor", "vendor/a.go", "x/vendor/y/a.go"], ["vendors/a.go", "x/vendor.go"]],
  ["build/", ["build/", "build/a.c", "build/x/a.c"], ["build", "src/build/a.c", "builder/a.c"]],
  ["*.py", ["a.py", "x/y/a.py", "x/.a.py"], ["a.pyi"]],
  ["*.{c,h}", ["x/a.c", "a.h"], ["a.cc"]],
  ["src/**", ["src/a.ts", "src/x/a.ts"], ["lib/src/a.ts"]],
  ["**/gen/", ["gen/a.ts", "x/gen/a.ts"], ["x/gen"]],
  ["docs/*.md", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]],
  ["./src/gen", ["src/gen/a.ts"], ["src/general.ts"]],
  ["/setup.py", ["setup.py"], ["x/setup.py"]],
  ["src\\gen\\", ["src/gen/a.ts"], ["src/a.ts"]],
  ["app/(shop)/[id]/", ["app/(shop)/[id]/page.tsx"], ["app/shop/[id]/page.tsx"]],
  ["c++/", ["c++/a.cc"], ["cc/a.cc"]],
  ["文档 一/", ["文档 一/a.md"], ["文档/a.md"]],
  [".", ["a.py", "x/a.py"], []],
  ["./", ["a.py", "x/a.py"], []],
])("%s", (pattern, matched, unmatched) => {
  expect([...matched, ...unmatched].filter(compilePatterns([pattern]))).toEqual(matched);
});

test("an empty list matches nothing", () => {
  expect(compilePatterns([])("a.py")).toBe(false);
});

test("a path matches if it or a folder above it does, in whatever order the paths come", () => {
  const parts = fc.array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 3 });
  const path = fc.tuple(parts, fc.constantFrom("", "/")).map(([names, end]) => names.join("/") + end);
  fc.assert(
    fc.property(fc.array(path, { maxLength: 4 }), fc.array(path, { minLength: 10 }), (matching, asked) => {
      const covers = (each) => matching.some((one) => one === each || (one.endsWith("/") && each.startsWith(one)));
      expect(asked.map(withContents((each) => matching.includes(each)))).toEqual(asked.map(covers));
    }),
    { seed: 1 },
  );
});
