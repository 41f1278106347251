// The pipeline and its generations, without the cost of a process for each step.
import { join } from "node:path";
import { runPipeline, type RunOptions } from "../../pipeline/run.ts";
import { loadConfig } from "../../project/config.ts";
import type { Project } from "../../project/root.ts";
import { openGeneration } from "../../schema/database.ts";
import { readManifest } from "../../schema/generation.ts";
import { TABLES } from "../../schema/tables/index.ts";
import { newFolder, writeTree, type Tree } from "./project.ts";

export const SHOP: Tree = {
  "shop/__init__.py": "from .cart import Cart\n",
  "shop/cart.py": "from .prices import tax\n\nclass Cart:\n    def total(self):\n        return tax(1)\n",
  "shop/prices.py": "def tax(amount):\n    return amount * 2\n",
  "main.py": "from shop import Cart\n\ndef main():\n    return Cart().total()\n",
  "README.md": "# Shop\n\nCall `Cart.total` for the sum.\n",
};

export function newProject(tree: Tree = SHOP): Project {
  const root = writeTree(tree);
  return { root, stateDir: join(root, ".brain") };
}

export const run = async (project: Project, options: Partial<RunOptions> = {}) =>
  runPipeline(project, {
    config: (await loadConfig(project)).config,
    workers: 2,
    skip: ["embed", "history"],
    ...options,
  });

export const refresh = (project: Project, options: Partial<RunOptions> = {}) =>
  run(project, { changed: true, ...options });

/** Asks the published generation, as a reader would. */
export async function ask({ stateDir }: Project, sql: string, manifest = readManifest(stateDir)) {
  const instance = await openGeneration(stateDir, manifest);
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

export const functionNames = async (project: Project) =>
  (await ask(project, "SELECT name FROM symbols WHERE kind = 'function' ORDER BY name")).flat();

const ALL_ROWS = TABLES.map(({ name }) => `SELECT '${name} ' || t::VARCHAR FROM ${name} t`).join(" UNION ALL ");

/** Every row of every table, as sorted text. */
export const allRows = async (project: Project, manifest = readManifest(project.stateDir)) =>
  (await ask(project, `${ALL_ROWS} ORDER BY 1`, manifest)).flat();

/** The rows of a cold build of the same files. */
export async function coldRows({ root }: Project, options: Partial<RunOptions> = {}) {
  const cold = { root, stateDir: newFolder() };
  await run(cold, options);
  return allRows(cold);
}
