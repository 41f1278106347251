import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeTree } from "../support/project.ts";
import { joined, workspaceOf } from "../support/workspace.ts";

const manifest = (name, version, ...needs) =>
  `[project]\nname = "${name}"\nversion = "${version}"\ndependencies = ${JSON.stringify(needs)}\n`;
const server = (url) => `from flask import Flask\napp = Flask(__name__)\n@app.get("${url}")\ndef serve(): pass\n`;
const store = (result) => `import rows\ndef first(): return rows.${result}()\n`;
const rows = (base) =>
  `class Row:\n    def save(self): pass\nclass Cell${base}: pass\nclass Line(Row):\n    def save(self): pass\n`;
const main = (gap) =>
  `import requests, store\n${gap}def main():\n    store.first().save()\n    requests.get("/orders")\n`;

/** Each file's two texts. Whatever the others hold, most edits change the rows of a repository that was not edited. */
const TEXTS = {
  "base pyproject.toml": [manifest("rows", "1.0"), manifest("rows", "2.0")],
  "base rows.py": [rows("(Row)"), rows("(Line)")],
  "lib store.py": [store("Cell"), store("Row")],
  "lib server.py": [server("/orders"), server("/carts")],
  "app main.py": [main(""), main("\n")],
};
const FIXED = {
  base: {},
  lib: { "pyproject.toml": manifest("store", "1.0", "rows<2") },
  app: { "pyproject.toml": manifest("app", "1.0", "store") },
};
/** It comes and goes, and offers a package and a URL that others have too. */
const RIVAL = { "pyproject.toml": manifest("rows", "1.0"), "rows.py": rows(""), "server.py": server("/orders") };

const EDITS = [...Object.keys(TEXTS), "rival", "rival"];
const SEED = Number(process.env.SEED ?? 20);

test("after each edit, in a random order, a workspace has the rows of one that is joined afresh", async () => {
  const roots = Object.fromEntries(Object.entries(FIXED).map(([name, tree]) => [name, writeTree(tree)]));
  const write = (key, version) => writeFileSync(join(roots[key.split(" ")[0]], key.split(" ")[1]), TEXTS[key][version]);
  for (const key in TEXTS) write(key, 0);
  const { project, publish } = await workspaceOf(roots);
  const seen = new Set([JSON.stringify(await joined(project))]);
  const [order] = fc.sample(fc.shuffledSubarray(EDITS, { minLength: EDITS.length }), { seed: SEED, numRuns: 1 });
  for (const edit of order) {
    if (edit !== "rival") write(edit, 1);
    else if (roots.rival) delete roots.rival;
    else roots.rival = writeTree(RIVAL);
    await publish();
    const refreshed = await joined(project);
    expect(refreshed, `${edit} in ${order}`).toEqual(await joined((await workspaceOf(roots)).project));
    seen.add(JSON.stringify(refreshed));
  }
  expect(seen.size).toBeGreaterThan(4);
}, 180_000);
