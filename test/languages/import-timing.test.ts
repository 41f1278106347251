import { expect, test } from "vitest";
import { filesOf, link } from "../support/link.ts";

/** Every line that imports must say when each of its rows runs: `runs: now`, `later` or `never`. */
async function checkTiming(snippet) {
  const files = filesOf(snippet);
  const [actual, expected] = [{}, {}];
  for (const { path, line, is_type_only, is_deferred } of (await link(snippet)).imports) {
    (actual[`${path}:${line}`] ??= []).push(is_type_only ? "never" : is_deferred ? "later" : "now");
  }
  for (const [path, text] of Object.entries(files)) {
    text.split("\n").forEach((line, i) => {
      const marked = /runs: ([\w, ]+)/.exec(line)?.[1];
      if (marked) expected[`${path}:${i + 1}`] = marked.trim().split(", ");
    });
  }
  expect(actual).toEqual(expected);
}

const PARTS = `
    //- parts.ts
    export class Oven {}
    export class Tray {}
    export interface Recipe {}
    export type Heat = number;
    export const Heat = 3;`;

test("TypeScript drops what is marked as a type, and what is used as nothing else", () =>
  checkTiming(`${PARTS}
    //- marked.ts
    import type { Oven } from "./parts"; // runs: never
    import { type Recipe, Tray } from "./parts"; // runs: never, now
    import "./parts"; // runs: now
    export type { Heat } from "./parts"; // runs: never
    export type * from "./parts"; // runs: never
    let late: import("./parts").Oven = new Tray(); // runs: never
    //- used.ts
    import { Oven, Tray, Heat, Recipe } from "./parts"; // runs: never, now, never, never
    import * as all from "./parts"; // runs: never
    class Pan extends Tray implements Oven, all.Recipe { heat: typeof Heat }
    export { Recipe };
    //- barrel.ts
    export { Oven, Recipe, Heat } from "./parts"; // runs: now, never, now
    export * from "./parts"; // runs: now
    //- shape.d.ts
    export { Oven } from "./parts"; // runs: never
  `));

test("the configuration can keep them", () =>
  checkTiming(`${PARTS}
    //- verbatim/tsconfig.json
    { "compilerOptions": { "verbatimModuleSyntax": true } }
    //- verbatim/a.ts
    import { Oven } from "../parts"; // runs: now
    let oven: Oven;
    //- injected/tsconfig.json
    { "compilerOptions": { "emitDecoratorMetadata": true } }
    //- injected/a.ts
    import { Oven, Tray, Recipe } from "../parts"; // runs: now, never, never
    @Service()
    export class Baker { constructor(oven: Oven, recipe: Recipe) {} fill(tray: Tray) {} }
  `));

test("JavaScript runs every import, unless a function or a worker holds it back", () =>
  checkTiming(`
    //- a.js
    import { unused } from "./b"; // runs: now
    /** @import { Shape } from "./b" */ // runs: never
    const { top } = require("./b"); // runs: now
    import("./b"); // runs: later
    function load() { const { inner } = require("./b"); } // runs: later
    (function () { require("./b"); }).call(this); // runs: now
    (function (make) { make(); })(() => require("./b")); // runs: now
    setTimeout(() => require("./b")); // runs: later
    class Lazy { static a = require("./b"); b = require("./b"); } // runs: now, later
    new Worker(new URL("./b.js", import.meta.url)); // runs: later
    new URL("./logo.png", import.meta.url);
  `));

test("Python", () =>
  checkTiming(`
    #- a.py
    import typing as t  # runs: now
    if t.TYPE_CHECKING:
        try:
            from b import B  # runs: never
        except ImportError: pass
    else:
        import c  # runs: now
    if not TYPE_CHECKING:
        import d  # runs: now
    else:
        import e  # runs: never
    if TYPE_CHECKING or DOCS:
        import f  # runs: now
    class Shop:
        import g  # runs: now
        def open(self):
            from h import *  # runs: later
    if __name__ == "__main__":
        import i  # runs: later
    #- a.pyi
    import b  # runs: never
  `));
