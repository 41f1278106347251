import { describe, expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

/** The file that each specifier of a project leads to. */
async function targetsOf(snippet) {
  const { imports } = await link(snippet);
  return Object.fromEntries(imports.map((row) => [row.specifier, row.target_path]));
}

describe("exports", () => {
  test("barrels, renamed, default and namespace exports lead to the definition", () =>
    checkCalls(`
      //- lib/saw.ts
      export default function saw() {} // def: saw
      export function file() {} // def: file
      function hidden() {}
      //- lib/drill.ts
      const drill = () => {}; // def: drill
      export { drill as bore };
      export default { spin() {} }; // def: spin
      export * from ".";
      //- lib/index.ts
      export * from "./drill";
      export * from "./saw";
      export * as saws from "./saw";
      export { default as cut } from "./saw";
      //- main.ts
      import anything, { bore, cut, saws } from "./lib";
      import * as all from "./lib";
      import machine from "./lib/drill";
      bore(); cut(); // calls: drill, saw
      saws.default(); all.file(); // calls: saw, file
      machine.spin(); // calls: spin
      anything(); // calls: unresolved
      import("./lib").then(({ bore }) => bore()); // calls: drill, external
    `));

  // Known fault: the name is taken for a global of the host.
  test("a name that a module of the project does not export is unresolved", () =>
    checkCalls(`
      //- lib.ts
      function hidden() {}
      const drill = () => {};
      export { drill as bore };
      //- index.ts
      export * from "./lib";
      //- main.ts
      import { hidden, drill } from "./index";
      hidden(); drill(); // calls: unresolved
    `));

  test("TypeScript reaches a declaration file, and JavaScript the code beside it", () =>
    checkCalls(`
      //- lib.js
      exports.run = function () {}; // def: code
      //- lib.d.ts
      declare namespace lib {
        function run(): void; // def: declared
      }
      export = lib;
      //- legacy.d.ts
      declare module "legacy" {
        function poke(): void; // def: poke
      }
      //- a.ts
      import lib = require("./lib");
      import { poke } from "legacy";
      lib.run(); poke(); // calls: declared, poke
      //- b.js
      require("./lib").run(); // calls: code
    `));

  test("a declaration file declares the functions and classes of the code beside it", () =>
    checkCalls(`
      //- gate.js
      export function open() {} // def: open
      export default class Gate { // def: gate
        lock() {} // def: lock
      }
      //- gate.d.ts
      export function open(): void; // declare: open
      export function missing(): void; // declare: none
      export default class Gate { // declare: gate
        lock(): void; // declare: lock
      }
    `));

  test("an import has a row for each name", async () => {
    const { imports } = await link(`
      //- a.ts
      import "./b";
      import x, { y as z } from "./b";
      export * from "./b";
      const { join } = require("node:path");
      //- b.ts
      export default 1;
      export const y = 2;
    `);
    expect(imports.map((row) => [row.line, row.name, row.alias, row.is_reexport, row.target_path])).toEqual([
      [1, null, null, false, "b.ts"],
      [2, "default", "x", false, "b.ts"],
      [2, "y", "z", false, "b.ts"],
      [3, "*", null, true, "b.ts"],
      [4, "join", null, false, null],
    ]);
  });
});

describe("specifiers", () => {
  test("paths come from a referenced configuration, or one that a workspace package shares", async () => {
    const targets = await targetsOf(`
      //- pnpm-workspace.yaml
      packages:
        # the configurations
        - "tools/*"
      //- tools/config/package.json
      { "name": "@shop/config" }
      //- tools/config/tsconfig.base.json
      { "compilerOptions": { "paths": { "~/*": ["\${configDir}/src/*"], "~/deep/*": ["\${configDir}/far/*"] } } }
      //- web/tsconfig.json
      { "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
      //- web/tsconfig.app.json
      { "extends": ["@shop/config/tsconfig.base"], /* nothing else */ }
      //- web/src/cart/index.tsx
      export {};
      //- web/far/till.ts
      export {};
      //- web/src/main.ts
      import "~/cart"; import "~/deep/till.js"; import "~/missing";
    `);
    expect(targets).toEqual({
      "~/cart": "web/src/cart/index.tsx",
      "~/deep/till.js": "web/far/till.ts",
      "~/missing": null,
    });
  });

  test("a package is reached by its workspace, a path or its own name, and unbuilt files by their source", async () => {
    const targets = await targetsOf(`
      //- package.json
      { "name": "shop", "workspaces": { "packages": ["libs/*"] }, "dependencies": { "local": "file:vendored/local" },
        "exports": { "./api": { "import": "./dist/esm/api.mjs" } }, "imports": { "#db/*": "./src/db/*.js" } }
      //- libs/ui/package.json
      { "name": "ui", "exports": { "./*": { "types": "./out/js/*.d.ts", "default": "./out/js/*.js" } } }
      //- libs/ui/tsconfig.json
      { "compilerOptions": { "rootDir": "code", "outDir": "out/js" } }
      //- libs/ui/code/button.tsx
      export {};
      //- vendored/local/package.json
      { "main": "entry" }
      //- vendored/local/entry.js
      //- fixtures/lodash/package.json
      { "name": "lodash" }
      //- fixtures/lodash/index.js
      //- src/api.ts
      //- src/db/pool.ts
      //- src/main.ts
      import "ui/button"; import "local"; import "lodash"; import "shop/api"; import "#db/pool"; import "shop/db/pool";
    `);
    expect(targets).toEqual({
      "ui/button": "libs/ui/code/button.tsx",
      local: "vendored/local/entry.js",
      lodash: null,
      "shop/api": "src/api.ts",
      "#db/pool": "src/db/pool.ts",
      "shop/db/pool": null,
    });
  });

  test("broken manifests, and configurations that extend each other, resolve nothing and stop nothing", async () => {
    const targets = await targetsOf(`
      //- package.json
      { "name": 7, "workspaces": [null, "", "!", "["], "exports": [3], "dependencies": [
      //- tsconfig.json
      { "extends": "./tsconfig.b.json", "compilerOptions": { "paths": { "x": 1 }, "baseUrl": {} }, "references": 2 }
      //- tsconfig.b.json
      { "extends": "./tsconfig.json" }
      //- x/package.json
      { "name": "x" }
      //- b.ts
      //- a.ts
      import "x"; import "constructor"; import "../../b"; import "./b";
    `);
    expect(targets).toEqual({ x: null, constructor: null, "../../b": null, "./b": "b.ts" });
  });
});

test("what is known to be outside is external, and what may be the project's is unresolved", async () => {
  const { refs } = await link(`
    //- a.ts
    import { join } from "node:path";
    import { copy } from "toolkit";
    export function run(name: string, thing: any) {
      join(name).normalize();
      name.trim().padEnd(2);
      copy(thing).polish();
      JSON.parse(name).revive();
      thing.poke();
    }
  `);
  const named = (resolution) =>
    refs.filter((ref) => ref.kind === "call" && ref.resolution === resolution).map((ref) => ref.name);
  expect(named("external")).toEqual(["join", "normalize", "trim", "padEnd", "copy", "parse"]);
  expect(named("unresolved")).toEqual(["polish", "revive", "poke"]);
});

describe("packages that lie side by side", () => {
  const copy = (name) => `
    //- ${name}/package.json
    { "workspaces": ["libs/*"], "dependencies": { "ui": "workspace:*" } }
    //- ${name}/libs/ui/package.json
    { "name": "ui" }
    //- ${name}/libs/ui/index.ts
    export function draw() {}   // def: draw_${name}
    //- ${name}/host.d.ts
    declare function track(): void;   // def: track_${name}
    interface Window { beep(): void }   // def: beep_${name}
    declare module "native" { export function start(): void }   // def: start_${name}
    //- ${name}/main.ts
    import { draw } from "ui";
    import { start } from "native";
    draw();   // calls: draw_${name}
    start();   // calls: start_${name}
    track();   // calls: track_${name}
    window.beep();   // calls: beep_${name}
  `;

  test("each has its own workspace and ambient declarations", () => checkCalls(copy("one") + copy("two")));

  test("what is declared outside every package is visible in each", () =>
    checkCalls(`
      //- types/host.d.ts
      declare function track(): void;   // def: track
      //- web/package.json
      {}
      //- web/main.ts
      export default track();   // calls: track
    `));

  test("a workspace dependency that no list names is the nearest package of its name", async () => {
    const targets = await targetsOf(`
      //- one/ui/package.json
      { "name": "ui" }
      //- one/ui/index.ts
      //- two/ui/package.json
      { "name": "ui" }
      //- two/ui/index.ts
      //- two/app/package.json
      { "dependencies": { "ui": "workspace:^" } }
      //- two/app/main.ts
      import "ui";
    `);
    expect(targets).toEqual({ ui: "two/ui/index.ts" });
  });
});
