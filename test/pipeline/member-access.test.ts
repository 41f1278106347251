import { join } from "node:path";
import { expect, test } from "vitest";
import { readManifest } from "../../schema/generation.ts";
import { brain, indexTree, sql, writeTree } from "../support/project.ts";

const header = (access) => `class Safe {\n public:\n  void open();\n ${access}:\n  void spin();\n};\n`;
const refresh = (root, edit) => brain(writeTree(edit, root), "build", "--changed", "--skip", "embed,history");
const definitions = (root) =>
  sql(root, "SELECT name, visibility, is_exported FROM symbols WHERE path = 'safe.cc' ORDER BY line");

test("a C++ method that is defined outside its class has the access of its declaration, also after that changes", () => {
  const root = indexTree({
    "safe.h": header("private"),
    "safe.cc": '#include "safe.h"\nvoid Safe::open() {}\nvoid Safe::spin() {}\n',
  });
  const open = { name: "open", visibility: "public", is_exported: true };
  expect(definitions(root)).toEqual([open, { name: "spin", visibility: "private", is_exported: false }]);
  expect(readManifest(join(root, ".brain")).tables.symbols.delta).toBeUndefined();

  expect(refresh(root, { "other.cc": "" }).mode).toBe("changed");
  expect(definitions(root)).toEqual([open, { name: "spin", visibility: "private", is_exported: false }]);

  refresh(root, { "safe.h": header("protected") });
  expect(definitions(root)).toEqual([open, { name: "spin", visibility: "protected", is_exported: true }]);
});

test("a definition loses the access of a declaration that is gone, as in a cold build", () => {
  const files = {
    "safe.h": "class Safe {\n protected:\n  static int count;\n  void spin();\n};\ntypedef int Turns;\n",
    "safe.cc": `class Safe;\n#include "safe.h"\nint Safe::count = 0;\nvoid Safe::spin() {}
      class Dial {\n protected:\n  void turn(Turns);\n  void turn(char);\n};\nvoid Dial::turn(int) {}\n`,
  };
  const access = (root) =>
    sql(
      root,
      "SELECT name, visibility, is_exported FROM symbols WHERE path = 'safe.cc' AND line IN (3, 4, 10) ORDER BY line",
    );
  const root = indexTree(files);
  expect(access(root).map(({ visibility }) => visibility)).toEqual(["protected", "protected", "protected"]);

  const edit = { "safe.h": "class Safe {};\ntypedef long Turns;\n" };
  refresh(root, edit);
  expect(access(root).map(({ visibility }) => visibility)).toEqual(["public", "private", "private"]);
  expect(access(root)).toEqual(access(indexTree({ ...files, ...edit })));
});
