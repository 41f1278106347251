import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { loadDuckDB } from "../../schema/database.ts";
import { insightViews } from "../../schema/tables/insight.ts";
import { indexed, projectAt } from "../history/support.ts";
import { ask } from "../support/pipeline.ts";
import { commit, newFolder } from "../support/project.ts";
import { CART, PRICES, STORE } from "./store.ts";

const root = newFolder();
const select = (query: string) => ask(projectAt(root), query);

beforeAll(async () => {
  commit(root, "Start", STORE);
  commit(root, "Fix the rate", { "store/prices.py": PRICES.replace("2", "3"), "store/cart.py": `${CART}# rate\n` });
  await indexed(root);
});

test("hotspots rank by change and complexity", async () => {
  expect(await select("SELECT path, commits, fixes, complexity FROM hotspots LIMIT 1")).toEqual([
    ["store/cart.py", 2, 1, 4],
  ]);
});

test("untested and unused symbols", async () => {
  const names = async (view: string) => (await select(`SELECT qualified_name FROM ${view} ORDER BY 1`)).flat();
  expect(await names("untested_symbols")).toEqual(["Cart.sale", "_forgotten", "discount"]);
  expect(await names("unused_symbols")).toEqual(["Cart.sale", "Letter", "_forgotten"]);
});

test("import cycles are the strongly connected components of any graph", async () => {
  const connection = await (await loadDuckDB().DuckDBInstance.create()).connect();
  const view = insightViews.find(({ name }) => name === "import_cycles")!;
  const file = fc.constantFrom(..."abcdefghij");
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(file, file), { minLength: 8, maxLength: 20 }), async (edges) => {
      const reach = (from: string) => {
        const seen = new Set([from]);
        for (const node of seen) for (const [a, b] of edges) if (a === node) seen.add(b);
        return seen;
      };
      const components = edges.map(([a]) =>
        [...reach(a)]
          .filter((b) => reach(b).has(a))
          .sort()
          .join(""),
      );
      const values = edges.map(([a, b]) => `('${a}', '${b}')`).join();
      await connection.run(`CREATE OR REPLACE TABLE imports AS
        SELECT *, false AS is_type_only, false AS is_deferred FROM (VALUES ${values}) t(path, target_path)
        UNION ALL VALUES ('a', 'b', true, false), ('b', 'a', true, false), ('c', 'd', false, true), ('d', 'c', false, true)`);
      const found = await connection.runAndReadAll(`SELECT array_to_string(paths, '') FROM (${view.sql}) ORDER BY 1`);
      expect(found.getRows().flat()).toEqual([...new Set(components)].filter(({ length }) => length > 1).sort());
    }),
    { seed: 1, numRuns: 30 },
  );
  connection.closeSync();
});

const FIRST_CELLS: Record<string, string> = {
  "The most called functions": "Cart.__init__",
  "Everything that leads to a function": "Cart.total",
  "Calls that cross a layer": "Cart.save",
  "Private code that can go": "_forgotten",
  "Untested code in the files that change most": "Cart.sale",
  "The imports that hold a cycle together": "store/mail.py",
  "The tests that call a function themselves": "test_tax",
  "Files that change together": "store/cart.py",
  "Files that one person alone has changed": "store/cart.py",
  "The commits that added or removed some text": "Fix the rate",
  "Code without an owner": "other/test_mail.py",
  "The names that most often stay unresolved": "post",
};

const page = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");
const recipes = [...page.matchAll(/^### (.+)\s+```sql([^`]+)```/gm)].map(([, title, query]) => [title!, query!]);

test("docs/sql.md has these recipes", () => expect(recipes.map(([title]) => title)).toEqual(Object.keys(FIRST_CELLS)));

test.each(recipes)("recipe: %s", async (title, query) =>
  expect((await select(query))[0]?.[0]).toBe(FIRST_CELLS[title]),
);
