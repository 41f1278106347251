import { expect, test } from "vitest";
import { fitTable, formatTable } from "../../cli/output.ts";

const rows = [{ at: "src/cart.py:12", text: "total = ".repeat(20) }];

test("on a terminal, the last column ends at the edge", async () => {
  const [, row] = fitTable(await formatTable(rows), 60).split("\n");
  expect(row).toBe("src/cart.py:12  total = total = total = total = total = tot…");
});

test("where little of that column would be left, rows stay whole", async () => {
  const table = await formatTable(rows);
  expect(fitTable(table, 30)).toBe(table);
});
