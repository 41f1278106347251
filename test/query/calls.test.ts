import { beforeAll, expect, test } from "vitest";
import { HOT_LOOKUPS } from "../../query/serving/hot-lookups.ts";
import { dot, mermaid } from "../../query/core/diagram.ts";
import { openProject, queryNamed, type Ask } from "../support/ask.ts";
import { indexTree } from "../support/project.ts";
import { SHOP } from "../support/shop.ts";

const CROWD = 150;
const crowd = Array.from({ length: CROWD }, (_, n) => `def user_${n}():\n    popular()\n`).join("");

const SHAPES = `class Shape:
    def __init__(self):
        self.area

    @property
    def area(self):
        return 0

class Square(Shape): pass
class Tile(Square): pass

def lay():
    return Tile()

def later():
    return map(lay, [])
`;

let root: string;
let ask: Ask;
beforeAll(async () => {
  root = indexTree({ ...SHOP, "shapes.py": SHAPES, "crowd.py": `def popular():\n    pass\n${crowd}` });
  ({ ask } = await openProject(root));
});

const names = (entries) =>
  entries.map(({ qualified_name, via }) => (via ? `${qualified_name} via ${via}` : qualified_name));
const callersOf = async (target: string) => names((await ask("calls", { target })).callers);

test("a caller comes with the line and text of its call; code outside a function is its file", async () => {
  expect((await ask("calls", { target: "buy" })).callers).toMatchObject([
    { kind: "module", path: "main.py", depth: 1, sites: [{ line: 3, text: "buy(None)" }] },
    { name: "test_buy", sites: [{ line: 5 }] },
  ]);
});

test("an override is called through its base, but not by a sibling's super call", async () => {
  expect(await callersOf("DiskStore.save")).toEqual(["Cart.checkout via Store.save"]);
  expect(await callersOf("Store.save")).toEqual(["Cart.checkout", "LoggedStore.save"]);
  expect(names((await ask("calls", { target: "LoggedStore.save" })).callees)).toEqual(["Store.save"]);
});

test("callees include the overrides that a call may run, after the certain ones", async () => {
  const callees = names((await ask("calls", { target: "checkout" })).callees);
  expect(callees.slice(0, 2)).toEqual(["Store.save", "total"]);
  expect(callees.slice(2).sort()).toEqual(["DiskStore.save via Store.save", "LoggedStore.save via Store.save"]);
});

test("a class has its constructor's callers, and a prototype its definition's", async () => {
  expect(await callersOf("Cart")).toEqual(["buy"]);
  expect(await callersOf("sum")).toEqual(["main"]);
  expect(await callersOf("native/sum.h:1")).toEqual(["main"]);
});

test("an inherited constructor is called where an heir is made, and a property where it is read", async () => {
  expect(await callersOf("Shape.__init__")).toEqual(["lay"]);
  expect(await callersOf("area")).toEqual(["Shape.__init__"]);
  expect((await ask("trace", { name: "lay" })).call_chain).toEqual(["lay → Tile → Shape.area"]);
});

test("passing a function on is no call of it", async () => {
  expect(await ask("calls", { target: "lay" })).toMatchObject({
    callers: [],
    possible_callers: [{ name: "later", reason: "used as a value" }],
  });
});

test("an answer without callers says whether unresolved calls of the name exist", async () => {
  expect(await ask("calls", { target: "refund" })).toMatchObject({
    callers: [],
    possible_callers: [{ name: "finish", sites: [{ text: "anything.refund()" }] }],
    note: expect.stringContaining("see possible_callers"),
  });
  expect((await ask("calls", { target: "_unused" })).note).toContain("no unresolved call");
});

test("depth goes on through dispatch", async () => {
  const { callers } = await ask("calls", { target: "shop.store.write", direction: "callers", depth: 3 });
  expect(callers.map(({ name, depth }) => `${depth} ${name}`)).toEqual(["1 save", "2 checkout", "3 buy"]);
  expect(callers[2].through).toEqual([callers[1].id]);
});

test("trace ends a chain where it meets itself, and finds the shortest way", async () => {
  expect((await ask("trace", { name: "total", depth: 9 })).call_chain).toEqual(["total → countdown → countdown"]);
  expect((await ask("trace", { name: "buy", to: "shop.store.write" })).call_chain).toEqual([
    "buy → Cart.checkout → DiskStore.save (via Store.save) → write",
  ]);
  expect((await ask("trace", { name: "page" })).note).toContain("page.render");
  expect(await ask("trace", { name: "total", to: "buy" })).toMatchObject({ call_chain: [], note: expect.any(String) });
});

test("refs lists the definition first, then each use with its line", async () => {
  const { results } = await ask("refs", { name: "total" });
  expect(results.map(({ kind, line, context }) => [kind, line, context])).toEqual([
    ["definition", 4, "def total(cart):"],
    ["import", 3, "from shop.prices import total"],
    ["call", 11, "self.store.save(total(self))"],
  ]);
  expect((await ask("refs", { name: "total", kind: "call" })).results).toHaveLength(1);
});

test("pages of under 10 KB hold every caller once, and lose detail first", async () => {
  const pages = [await ask("calls", { target: "popular" })];
  while (pages.at(-1).next_cursor)
    pages.push(await ask("calls", { target: "popular", cursor: pages.at(-1).next_cursor }));
  expect(pages[0]).toMatchObject({ truncated: true, totals: { callers: CROWD }, omitted: ["text"] });
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(10_000);
  const all = await ask("calls", { target: "popular", limit: CROWD });
  expect(all.truncated).toBe(false);
  expect(pages.flatMap((page) => names(page.callers))).toEqual(names(all.callers));
  await expect(ask("calls", { target: "buy", cursor: pages[0].next_cursor })).rejects.toMatchObject({
    code: "INVALID_CURSOR",
  });
});

test("the tools of mycodemap give callers and their chains", async () => {
  expect(names((await ask("codemap_query", { symbol: "write", filePath: "shop/store.py" })).callers)).toEqual([
    "DiskStore.save",
  ]);
  expect(await ask("codemap_impact", { symbol: "total", limit: 2 })).toMatchObject({
    root_symbol: { name: "total" },
    affected_symbols: [{ chain: "Cart.checkout → total" }, { chain: "buy → Cart.checkout → total" }],
    depth: 3,
    limit: 2,
    truncated: true,
  });
});

test("tables held in memory give the same answers", async () => {
  const warm = await openProject(root);
  for (const lookup of HOT_LOOKUPS) await warm.graph.preload(lookup);
  for (const target of ["Store.save", "Cart", "sum", "refund", "checkout", "popular"]) {
    const input = { target, depth: 3 };
    expect(await warm.ask("calls", input)).toEqual(await ask("calls", input));
    expect(await warm.ask("symbol", { target })).toEqual(await ask("symbol", { target }));
    expect(await warm.ask("impact", { target })).toEqual(await ask("impact", { target }));
    const search = { query: `where is ${target} saved` };
    expect(await warm.ask("search", search)).toEqual(await ask("search", search));
  }
});

test("a diagram points from caller to callee", async () => {
  const drawn = queryNamed("calls").formats!.mermaid!(await ask("calls", { target: "total" }));
  expect(drawn).toBe(
    'flowchart LR\n  n0["total"]\n  n1["Cart.checkout"]\n  n2["countdown"]\n  n1 --> n0\n  n0 --> n2\n',
  );
});

test("a name stays text in a diagram", () => {
  const node = { id: "a", label: 'say "<b>"]\\\n__init__ my_name' };
  expect(mermaid([], [node])).toContain('n0["say #34;#60;b#62;#34;#93;#92;#10;#95;#95;init#95;#95; my_name"]');
  expect(dot([], [node])).toContain('n0 [label="say \\"<b>\\"]\\\\ __init__ my_name"];');
});
