import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fromFolder, upward } from "../../languages/evaluator/paths.ts";

const pathOf = (...steps) => fc.array(fc.constantFrom(...steps), { maxLength: 6 }).map((parts) => parts.join("/"));

test("a relative path leads where the file system would take it", () =>
  fc.assert(
    fc.property(pathOf("a", "b.c", ".d"), pathOf("a", "e..", ".", "..", ""), (folder, path) => {
      const joined = posix.join(".", folder, path).replace(/\/$/, "");
      expect(fromFolder(folder, path)).toBe(joined === "." ? "" : joined);
      expect(fromFolder(folder, path.replaceAll("/", "\\"))).toBe(fromFolder(folder, path));
    }),
    { seed: 1 },
  ));

test("the folders above one end with the root", () => {
  expect(upward("a/b")).toEqual(["a/b", "a", ""]);
  expect(upward("")).toEqual([""]);
});
