import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { languageRows } from "../../languages/registry.ts";
import { openGeneration } from "../../schema/database.ts";
import { FORMAT_VERSION, readManifest } from "../../schema/generation.ts";
import { allRows, ask, coldRows, newProject, refresh, run } from "../support/pipeline.ts";
import { writeTree } from "../support/project.ts";

const project = newProject({
  "shop/__init__.py": "",
  "shop/__main__.py": "def main(): pass\n",
  "tests/conftest.py": "",
  "shop/views.py": `from abc import ABC
from flask import Flask, View
app = Flask()

@app.get("/")
def home(): pass

class Plain(ABC):
    @property
    def size(self): pass
    @size.setter
    def size(self, value): pass
    def __len__(self): pass

class Page(View):
    def render(self): pass
`,
  "web/index.ts": "export class Box {\n  get width() { return 1; }\n  get(key) {}\n  toJSON() {}\n}\n",
  "go.mod": "module shop\n",
  "store/store.go": "package store\n\ntype Store struct{}\n\nfunc init() {}\n",
  "store/print.go": 'package store\n\nfunc (s *Store) String() string { return "" }\n',
  "src/lib.rs": "pub struct Id;\nimpl Drop for Id {\n    fn drop(&mut self) {}\n}\n",
  "Owner.java":
    "class Owner {\n  void getFirstName() {}\n  void getURL() {}\n  private void getKey() {}\n  void settle() {}\n}\n",
  "safe.hpp": "class Safe {\n  ~Safe();\n  void lock() {}\n};\n",
  "safe.cpp": '#include "safe.hpp"\nSafe::~Safe() {}\n',
});

beforeAll(() => run(project));

describe.each([FORMAT_VERSION, 1])("a generation that is read as format %i", (format) => {
  let instance, connection;
  beforeAll(async () => {
    instance = await openGeneration(project.stateDir, { ...readManifest(project.stateDir), format });
    connection = await instance.connect();
  });
  afterAll(() => [connection, instance].forEach((open) => open.closeSync()));
  const texts = async (sql: string) =>
    (await connection.runAndReadAll(sql))
      .getRowsJson()
      .map((row) => row.join(" "))
      .sort();

  test.each([
    ["is_accessor", ["Box.width", "Plain.size", "Plain.size"]],
    ["is_entry_point", ["main"]],
    ["is_out_of_line", ["Safe::~Safe"]],
    [
      "is_implicitly_used",
      ["Box.toJSON", "Id::drop", "Plain.__len__", "Safe::~Safe", "Safe::~Safe", "Store.String", "init", "main"],
    ],
    ["registrars = 'app'", ["home"]],
    ["kind = 'class' AND id IN (SELECT id FROM type_links WHERE kind = 'foreign_base')", ["Page"]],
  ])("has the symbols with %s", async (condition, names) => {
    expect(await texts(`SELECT qualified_name FROM symbols WHERE ${condition}`)).toEqual(names);
  });

  test("has properties, roles, and the types of members that lie apart", async () => {
    expect(await texts("SELECT property_name FROM symbols WHERE property_name NOT NULL")).toEqual(["URL", "firstName"]);
    expect(await texts("SELECT path, role FROM files WHERE role NOT NULL")).toEqual([
      "shop/__init__.py package",
      "shop/__main__.py program",
      "src/lib.rs library",
      "tests/conftest.py test_setup",
      "web/index.ts index",
    ]);
    expect(await texts("SELECT l.path, t.path FROM type_links l JOIN symbols t ON t.id = type_id")).toEqual([
      "safe.cpp safe.hpp",
      "store/print.go store/store.go",
    ]);
  });

  test("describes each language that the project has", async () => {
    const used = await texts("SELECT DISTINCT language FROM symbols");
    const rows = languageRows().filter(({ name }) => used.includes(name));
    expect(rows).toHaveLength(6);
    expect(
      await texts(
        "SELECT name, family, folder_stems, traits FROM languages WHERE name IN (SELECT language FROM symbols)",
      ),
    ).toEqual(
      rows.map(({ name, family, folder_stems, traits }) => [name, family, folder_stems, traits].join(" ")).sort(),
    );
  });
});

test("the linker knows of foreign bases what no signature shows", async () => {
  const other = newProject({
    "a.ts": "class Box<T extends object> {}\nclass Own {}\nclass Both extends Own implements Iterable<number> {}\n",
    "a.rs":
      "struct Id;\ntrait Own { fn own(); }\nimpl Own for Id { fn own() {} }\nimpl serde::Serialize for Id { fn serialize() {} }\n",
  });
  await run(other);
  expect(await ask(other, "SELECT name FROM type_links JOIN symbols USING (id) ORDER BY name")).toEqual([
    ["Both"],
    ["serialize"],
  ]);
});

test("what runs with no reference is not called unused", async () => {
  const other = newProject({
    "a.ts": `const KEY = Symbol();
export class Box {
  get size() { return 1; }
  set size(value) {}
  get spare() { return 1; }
  [KEY]() {}
  poll() {}
}
new Box().size = 2;
`,
  });
  await run(other);
  expect((await ask(other, "SELECT qualified_name FROM unused_symbols ORDER BY 1")).flat()).toEqual([
    "Box.poll",
    "Box.spare",
  ]);
});

test("a member follows its type to another file in a refresh", async () => {
  writeTree({ "store/store.go": null, "store/types.go": "package store\n\ntype Store struct{}\n" }, project.root);
  await refresh(project);
  expect(await allRows(project)).toEqual(await coldRows(project));
});

test("a mini graph has its languages", async () => {
  const mini = newProject({ ".brain/config.yaml": "graph: { profile: mini }\n", "a.py": "def a(): pass\n" });
  await run(mini);
  expect(await ask(mini, "FROM languages")).toHaveLength(languageRows().length);
});
