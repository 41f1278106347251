// Each scorer, on a repository so small that its figures can be worked out by hand.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, newFolder, writeTree } from "../support/project.ts";

const clones = newFolder();
const clone = join(clones, "team/shop");
const snapshot = {
  repo: "team/shop",
  commit: commit(clone, "Start", {
    "src/tax.py": "def tax(): pass\ndef rebate(): pass\n",
    "src/cart.py":
      "from tax import *\ndef total(item):\n    tax()\n    rebate()\n    item.weigh()\n    tax()\n    len(item)\n",
    "src/post.py": "def weigh(): pass\ndef parcel(): pass\n",
    "other/parcel.py": "def parcel(): pass\n",
  }),
};
commit(clone, "Come after the gold", { "src/cart.py": null, "src/post.py": null });

const bench = (script, ...args) =>
  spawnSync(process.execPath, ["scripts/run.mjs", `bench/${script}.ts`, ...args], { encoding: "utf8" });

const callGold = (...rows) =>
  writeTree({ "meta.json": JSON.stringify(snapshot), "calls.tsv": rows.join("\r\n").replaceAll(" ", "\t") });

test("calls are judged only at the sites that the gold has", () => {
  const gold = callGold(
    "name path line target_path target_line",
    "tax src/cart.py 3 src/tax.py 1",
    "tax src/cart.py 3 src/post.py 2",
    "rebate src/cart.py 4 src/post.py 2",
    "weigh src/cart.py 5 src/post.py 1",
    "len src/cart.py 7 - 0",
  );
  expect(bench("calls", "--show", clones, gold).stdout.trim().split("\n")).toEqual([
    "wrong: src/cart.py:4 rebate -> src/tax.py:2",
    "missed: src/cart.py:4 rebate",
    "missed: src/cart.py:5 weigh",
    "team/shop: precision 50.0% (1 of 2), recall 33.3% (1 of 3)",
  ]);
});

test("gold without a column or without its clone is refused", () => {
  const failure = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
  expect(bench("calls", clones, callGold("path line name"))).toMatchObject(failure("no column target_path"));
  const gold = callGold("path line name target_path target_line");
  expect(bench("calls", newFolder(), gold)).toMatchObject(failure("no clone of team/shop"));
});

test("questions are scored by the ranks of their files, within the source folder", () => {
  const queries = [
    { query: "parcel", files: ["src/post.py"] },
    { query: "rebate", files: ["src/cart.py"] },
    { query: "parcel", files: ["src/post.py", "other/parcel.py"] },
  ];
  const folder = writeTree({ "shop.json": JSON.stringify({ ...snapshot, root: "src", queries }) });
  const second = 1 / Math.log2(3);
  const mean = ((1 + second + 1 / (1 + second)) / 3).toFixed(3);
  expect(bench("questions", "--keyword", clones, join(folder, "shop.json")).stdout).toBe(
    `team/shop: ${mean}\nkeyword: mean NDCG@10 ${mean}\n`,
  );
});
