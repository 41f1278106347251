import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openProject, type Ask } from "../support/ask.ts";
import { indexTree, writeTree } from "../support/project.ts";
import { SHOP } from "../support/shop.ts";

let root: string;
let ask: Ask;
beforeAll(async () => ({ ask } = await openProject((root = indexTree(SHOP)))));

const placeOf = async (target: string, path?: string) => {
  const { symbol } = await ask("symbol", { target, path });
  return `${symbol.path}:${symbol.line}`;
};

test.each([
  "checkout",
  "checkout()",
  "Cart.checkout",
  "Cart::checkout",
  "cart.Cart.checkout",
  "shop.cart.Cart.checkout",
  "shop.Cart.checkout",
  "shop/cart.py::Cart.checkout",
  "shop/cart.py:10",
  "cart.py:11",
  "./shop/cart.py:11:9",
  "shop\\cart.py:11",
])("%s names the method", async (target) => expect(await placeOf(target)).toBe("shop/cart.py:10"));

test("an id and an absolute path are targets", async () => {
  const [{ id }] = (await ask("locate", { name: "checkout" })).results;
  expect(await placeOf(id)).toBe("shop/cart.py:10");
  expect(await placeOf(`${join(root, "shop/cart.py")}:10`)).toBe("shop/cart.py:10");
});

test("a stack frame from another machine is offered its symbol here", () =>
  expect(placeOf("/srv/site-packages/shop/cart.py:11")).rejects.toMatchObject({
    code: "SYMBOL_NOT_FOUND",
    details: { candidates: [{ qualified_name: "Cart.checkout" }] },
  }));

test("namesakes are an error that lists them, until a path chooses", async () => {
  await expect(placeOf("write")).rejects.toMatchObject({
    code: "AMBIGUOUS_EDGE",
    details: { candidates: [{ path: "shop/prices.py" }, { path: "shop/store.py" }] },
  });
  expect(await placeOf("write", "store.py")).toBe("shop/store.py:18");
  await expect(placeOf("write", "native")).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
});

test("neither a test's title nor a function's local competes for a name", async () => {
  expect(await placeOf("page")).toBe("web/page.ts:1");
  expect(await placeOf("Cart")).toBe("shop/cart.py:6");
  expect((await ask("locate", { name: "Cart" })).results).toHaveLength(2);
});

test("a near name is offered and never substituted", async () => {
  const failure = await placeOf("chekout").catch((error) => error);
  expect(failure.code).toBe("SYMBOL_NOT_FOUND");
  expect(failure.details.candidates[0].qualified_name).toBe("Cart.checkout");
  await expect(placeOf("Store.checkout")).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
  await expect(placeOf("x'; DROP TABLE symbols; --")).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
});

test("a definition is preferred to its prototype, and locate lists both", async () => {
  expect(await placeOf("sum")).toBe("native/sum.c:2");
  expect((await ask("symbol", { target: "sum" })).symbol.doc).toBe("Adds.");
  expect((await ask("locate", { name: "sum" })).results).toMatchObject([
    { path: "native/sum.c" },
    { path: "native/sum.h", is_declaration: true },
  ]);
});

test("locate finds modules, and keeps to a kind", async () => {
  expect((await ask("locate", { name: "shop.store", kind: "module" })).results).toMatchObject([
    { path: "shop/store.py" },
  ]);
  await expect(ask("locate", { name: "Cart", kind: "function" })).rejects.toMatchObject({ code: "SYMBOL_NOT_FOUND" });
});

test("inputs are read as hosts send them, and a wrong one is named", async () => {
  const { callers } = await ask("calls", { target: "buy", path: "", direction: "null", depth: "1" });
  expect(callers).toHaveLength(2);
  await expect(ask("calls", { target: "buy", depth: 0 })).rejects.toThrow(/"depth" is wrong/);
  await expect(ask("calls", { name: "buy" })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("a module's name is its file to get_content, and a file is no symbol", async () => {
  expect((await ask("code", { target: "shop.prices" })).content).toBe(SHOP["shop/prices.py"]);
  await expect(placeOf("shop/cart.py")).rejects.toThrow(/is a file.*get_file_symbols/);
});

test("symbol gives members, bases and implementations", async () => {
  expect(await ask("symbol", { target: "Store" })).toMatchObject({
    symbol: { doc: "Keeps orders. Each has an id." },
    members: [{ name: "save" }],
    implementations: [{ name: "DiskStore" }, { name: "LoggedStore" }],
  });
  expect((await ask("symbol", { target: "DiskStore.save" })).bases).toMatchObject([
    { qualified_name: "Store.save", relation: "overrides" },
  ]);
});

test("symbol includes the parts asked for, and names one that the graph lacks", async () => {
  const answer = await ask("symbol", { target: "checkout", include: "callers/tests,docs, history" });
  expect(answer).toMatchObject({
    callers: [{ name: "buy" }],
    tests: [{ path: "tests/test_cart.py" }],
    docs: [{ path: "README.md" }],
    unavailable: [{ part: "history", code: "tool_unavailable" }],
  });
  expect(answer).not.toHaveProperty("history");
  await expect(ask("symbol", { target: "checkout", include: "owners" })).rejects.toThrow(/no part "owners"/);
});

test("file outlines, and module lists symbols, re-exports and submodules", async () => {
  const { symbols } = await ask("file", { path: "shop/store.py" });
  expect(symbols.slice(0, 2)).toMatchObject([
    { name: "Store", depth: 0, end_line: 5, summary: "Keeps orders." },
    { name: "save", depth: 1 },
  ]);
  const exported = await ask("module", { target: "shop.store", exported_only: true });
  expect(exported.symbols.map(({ name }) => name)).toEqual(["Store", "DiskStore", "LoggedStore", "write"]);
  const shop = await ask("module", { target: "shop" });
  expect(shop.symbols).toContainEqual(expect.objectContaining({ exported_as: "Cart", path: "shop/cart.py" }));
  expect(shop.submodules.map(({ name }) => name)).toEqual(["shop.cart", "shop.prices", "shop.store"]);
});

test("a Cargo feature lists what it gates throughout the crate", async () => {
  expect((await ask("module", { target: "till", feature: "json" })).symbols).toMatchObject([{ name: "to_json" }]);
  expect(await placeOf("crate::coin::Coin::to_json")).toBe("till/src/coin.rs:4");
});

test("deps counts imports and finds the cycle; file-deps lists both sides", async () => {
  expect(await ask("deps", { target: "shop.cart", direction: "down" })).toMatchObject({
    dependents: [],
    dependencies: [{ name: "shop.prices", count: 1, in_cycle: true }, { name: "shop.store" }],
    external: [{ name: "json" }],
    cycles: [{ size: 2, modules: ["shop.cart", "shop.prices"] }],
  });
  const { dependents } = await ask("deps", { target: "shop", direction: "up" });
  expect(dependents.map(({ path }) => path)).toEqual(["main.py", "tests/test_cart.py"]);
  expect((await ask("deps", { target: "shop" })).dependencies).toMatchObject([{ name: "shop.cart" }]);
  expect(await ask("file-deps", { path: "shop/store.py" })).toMatchObject({
    imports_from: [],
    imported_by: ["shop/cart.py"],
  });
});

test("an answer lists the changed files that it cites, and no others", async () => {
  expect(await ask("locate", { name: "write" })).not.toHaveProperty("stale_files");
  writeTree({ "shop/store.py": SHOP["shop/store.py"].replace("Keeps", "Holds"), "main.py": null }, root);
  expect((await ask("locate", { name: "write" })).stale_files).toEqual(["shop/store.py"]);
  expect((await ask("calls", { target: "buy" })).stale_files).toEqual(["main.py"]);
});

test("a state folder that is read without its checkout has no stale files", async () => {
  const staleIn = async (folder) =>
    (await (await openProject(folder, join(root, ".brain"))).ask("locate", { name: "write" })).stale_files;
  expect(await staleIn(writeTree({ "other.py": "" }))).toBeUndefined();
  expect(await staleIn(writeTree({ ...SHOP, "shop/store.py": null }))).toEqual(["shop/store.py"]);
});
