import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runBundle } from "../../project/bundle.ts";
import { newFolder } from "../support/project.ts";

test("a bundle's compiled code is saved once, and again if it is damaged", () => {
  const folder = newFolder();
  let starts = 0;
  const start = () => {
    // V8 would not look at the cache for a text that this process has compiled already.
    writeFileSync(join(folder, "a.js"), `(function () { globalThis.answer = "größe"; }) // ${starts++}`);
    const { keepCode } = runBundle(join(folder, "a.js"), "test");
    expect(globalThis.answer).toBe("größe");
    delete globalThis.answer;
    keepCode();
    return join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".cache")),
    );
  };
  const cache = start();
  const { ino } = statSync(cache);
  expect(statSync(start()).ino).toBe(ino);

  const damaged = readFileSync(cache).fill(0, 200, 260);
  writeFileSync(cache, damaged);
  expect(readFileSync(start())).not.toEqual(damaged);
  writeFileSync(cache, "damaged");
  expect(readFileSync(start()).length).toBeGreaterThan(100);
});
