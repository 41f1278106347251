import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { factsFolder } from "../../storage/facts/fact-store.ts";
import { SHOP, allRows, coldRows, newProject, refresh, run } from "../support/pipeline.ts";
import { writeTree } from "../support/project.ts";

test("packs that are mostly garbage are compacted, and the next refresh links against what they kept", async () => {
  const names = Array.from({ length: 4000 }, (_, n) => `def f${n}_${"x".repeat(300)}(): pass\n`);
  const project = newProject({ ...SHOP, "large.py": names.join("") });
  const packedBytes = () => {
    const folder = factsFolder(project.stateDir);
    const packs = readdirSync(folder).filter((name) => name.endsWith(".pack"));
    return packs.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  };
  await run(project);
  const before = packedBytes();

  writeTree({ "large.py": null }, project.root);
  expect((await refresh(project)).mode).toBe("changed");
  expect(packedBytes()).toBeLessThan(before / 4);

  // `cart.py` is linked again, from the facts and the read set that were moved.
  writeTree({ "shop/prices.py": "def levy(amount): pass\n" }, project.root);
  expect((await refresh(project)).mode).toBe("changed");
  expect(await allRows(project)).toEqual(await coldRows(project));
});
