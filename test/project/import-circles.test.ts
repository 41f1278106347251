import { expect, test } from "vitest";
import { importCircles } from "../../scripts/lint/import-circles.ts";

const circles = (sources: Record<string, string>) => importCircles(new Map(Object.entries(sources)));
const folders = (sources: Record<string, string>) => circles(sources).map(({ folder }) => folder);

test("two folders may not import each other, even by different files and at different depths", () => {
  expect(
    circles({
      "top/a/one.ts": 'import { x } from "../b/one.ts";',
      "top/b/deep/two.ts": 'export { y } from "../../a/two.ts";',
    })[0],
  ).toEqual({
    folder: "top/a/",
    imports: ["top/a/one.ts imports top/b/one.ts", "top/b/deep/two.ts imports top/a/two.ts"],
  });
});

test.each(['import type { T } from "../base.ts";', 'await import("../base.ts");', 'type T = import("../base.ts").T;'])(
  "a folder may not lie on a circle with the files beside it: %s",
  (text) =>
    expect(
      folders({ "a/b/x.ts": text, "a/base.ts": 'import "./middle.ts";', "a/middle.ts": 'import "./b/y.ts";' }),
    ).toEqual(["a/b/"]),
);

test("a list may import folders that import an interface beside it, and files may import each other", () => {
  expect(
    folders({
      "a/list.ts": 'import "./b/x.ts"; import "./other.ts";',
      "a/other.ts": 'import "./list.ts";',
      "a/b/x.ts": 'import "../interface.ts"; import "./y.ts"; // import "../list.ts";',
      "a/b/y.ts": 'import "./x.ts";',
    }),
  ).toEqual([]);
});
