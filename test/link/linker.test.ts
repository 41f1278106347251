import { afterEach, expect, test, vi } from "vitest";
import { ParseTimeout, extractCode } from "../../languages/extract.ts";
import { publishedKey } from "../../languages/facts/keys.ts";
import { typeKey } from "../../languages/java/vocabulary.ts";
import { affectedBy } from "../../stages/link/affected.ts";
import { SlotTable, packSlots } from "../../stages/link/slot-table.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { checkCalls } from "../support/link.ts";
import { linkFiles, parseFiles } from "../support/memory-graph.ts";

afterEach(() => vi.unstubAllEnvs());

test("cyclic imports, bases, aliases and returns end, and cost nothing else", () =>
  checkCalls(`
    #- a.py
    from b import loop, B
    class A(B): # def: A
        def own(self): pass  # def: own
    def ping(): return pong()  # def: ping
    def pong(): return ping()
    x = y
    y = x
    loop()  # calls: unresolved
    x.own()  # calls: unresolved
    A().own()  # calls: own, A
    ping().own()  # calls: ping, unresolved
    #- b.py
    from a import loop, A
    class B(A): pass
  `));

test("a chain too long for the stack leaves its own call unresolved and the others whole", async () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => `v${i + 1} = v${i}\n`).join("");
  const { refs } = await linkFiles({
    "a.py": "from b import *\nv20000.go()\nv1.go()\n",
    "b.py": `class T:\n  def go(self): pass\nv0 = T()\n${chain}`,
  });
  expect(refs.filter((ref) => ref.name === "go").map((ref) => ref.resolution)).toEqual(["unresolved", "type"]);
});

test("extreme nesting is cut and reported, and the rest of the file is kept", async () => {
  const { status, detail, symbols } = await extractCode(
    "a.py",
    `x = ${"f(".repeat(5000)}${")".repeat(5000)}\ndef after(): pass\n`,
    "python",
  );
  expect([status, detail]).toEqual(["recovered", "nested more than 1000 levels deep at line 1"]);
  expect(symbols.map((symbol) => symbol.name)).toEqual(["x", "after"]);
});

test.each(["addon", "wasm"])("a parse past its time limit stops, and the next one works (%s)", async (backend) => {
  vi.stubEnv("BRAIN_PARSER", backend);
  vi.stubEnv("BRAIN_PARSE_TIMEOUT_MS", "0.001");
  await expect(extractCode("a.py", "f(1)\n".repeat(20_000), "python")).rejects.toThrow(ParseTimeout);
  vi.stubEnv("BRAIN_PARSE_TIMEOUT_MS", "");
  expect((await extractCode("a.py", "def g(): pass\n", "python")).symbols).toHaveLength(1);
});

test("only the readers of a changed name are relinked", async () => {
  const library = (first, second) => `class K: pass\ndef first():\n  ${first}\ndef second():\n  ${second}\n`;
  const users = {
    "one.py": "from lib import first\nfirst().x()\n",
    "two.py": "from lib import second\nsecond().x()\n",
    "miss.py": "import lib\nlib.third()\n",
  };
  const before = await parseFiles({ "lib.py": library("pass", "pass"), ...users });
  const { link } = createFileLinker(before.source);
  const affected = async (text) => {
    const after = (await extractCode("lib.py", text, "python")).facts.outline;
    const isAffected = affectedBy({
      code: [{ path: "lib.py", before: before.source.outline("lib.py"), after }],
      manifests: [],
    });
    return Object.keys(users).filter((path) => isAffected(link(path).reads));
  };
  expect(await affected(library("print(K())", "pass"))).toEqual([]);
  expect(await affected(library("return K()", "pass"))).toEqual(["one.py"]);
  expect(await affected(`${library("pass", "pass")}def third(): pass\n`)).toEqual(["miss.py"]);
});

test("whoever is handed a type, or reads what is stored in a local, depends on those and not on their whole file", async () => {
  const library = `class Wire:\n  def send(self): pass\ndef pick(flag):\n  made = None\n  made = flag.next\n  made = flag.last\n  return made\n`;
  const users = { "handed.py": "def ping(link): link.send()\n", "reader.py": "from lib import pick\npick(1).send()\n" };
  const { source } = await parseFiles({ "lib.py": library, ...users });
  const idOf = async (path, text) => (await extractCode(path, text, "python")).symbols[0].id;
  const wire = { kind: "instance", at: ["lib.py", await idOf("lib.py", library)], args: [] };
  const slots = new Map([[`${await idOf("handed.py", users["handed.py"])} 0`, [[1, wire]]]]);
  const types = new SlotTable(packSlots(slots, 1)).typesIn(1);
  const { link } = createFileLinker(source);
  expect(link("handed.py", types).refs).toMatchObject([{ name: "send", resolution: "inferred" }]);
  const affected = async (text) => {
    const after = (await extractCode("lib.py", text, "python")).facts.outline;
    const isAffected = affectedBy({
      code: [{ path: "lib.py", before: source.outline("lib.py"), after }],
      manifests: [],
    });
    return Object.keys(users).filter((path) => isAffected(link(path, types).reads));
  };
  expect(await affected(`${library}def other(): pass\n`)).toEqual([]);
  expect(await affected(library.replace("Wire:", "Wire(Base):"))).toEqual(["handed.py"]);
  expect(await affected(library.replace("Wire", "Cable"))).toEqual(["handed.py"]);
  expect(await affected(library.replace("flag.last", "flag.first"))).toEqual(["reader.py"]);
});

test("a call on a union reaches the method of each option", () =>
  checkCalls(`
    #- fields.py
    class Text:
        def render(self): ...  # def: text
    class Upload:
        def render(self): ...  # def: upload
    class Other:
        def render(self): ...  # def: other
    def encode(field: Text | Upload | None, one: Text):
        field.render()  # calls: text, upload
        one.render()  # calls: text
    //- shapes.ts
    class Circle { area() {} } // def: circle
    class Square { area() {} } // def: square
    export const size = (shape: Circle | Square) => shape.area(); // calls: circle, square
  `));

test("a nearer file whose key merely has the same hash does not hide a type", () => {
  const names = new Map();
  let [n, name, twin] = [0, "", undefined];
  while (twin === undefined) {
    name = `T${(n++).toString(36)}x${n % 97}`;
    const key = publishedKey(typeKey("p", name));
    twin = names.get(key);
    names.set(key, name);
  }
  return checkCalls(`
    //- far/p/${name}.java
    package p;
    class ${name} { static void go() {} }  // def: go
    //- near/p/${twin}.java
    package p;
    class ${twin} {}
    //- near/p/Main.java
    package p;
    class Main { void run() { ${name}.go(); } }  // calls: go
  `);
});

test.each([
  ["a target without a label", "a(); b()  # calls: a"],
  ["a line without a call", "pass  # calls: unresolved"],
  ["`external` for `unresolved`", "thing.run()  # calls: external"],
  ["`none` for a call without a target", "thing.run()  # calls: none"],
])("the markers reject %s", (_, line) =>
  expect(
    checkCalls(`
      #- main.py
      def a(): pass  # def: a
      def b(): pass
      def run(thing): ${line}
    `),
  ).rejects.toThrow(/main\.py:3 calls/),
);
