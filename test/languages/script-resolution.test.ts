import { dirname } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { checkCalls, filesOf, link } from "../support/link.ts";
import { writeTree } from "../support/project.ts";

/** Checks that each import with `// finds: path` after it leads there, or for `nothing`, to no file of the project. */
async function checkImports(snippet) {
  const { imports } = await link(snippet);
  const marked = Object.entries(filesOf(snippet)).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, i) => {
      const wanted = /\/\/ finds: (\S+)/.exec(line)?.[1];
      return wanted ? [{ row: imports.find((row) => row.path === path && row.line === i + 1), wanted }] : [];
    }),
  );
  expect(marked.length).toBeGreaterThan(0);
  const label = (row, target) => `${row.path}:${row.line} ${target ?? "nothing"}`;
  expect(marked.map(({ row }) => label(row, row.target_path))).toEqual(marked.map((m) => label(m.row, m.wanted)));
  return marked;
}

/** The same, and the compiler must agree, given the nearest tsconfig.json. */
async function checkWithCompiler(snippet) {
  const root = writeTree(filesOf(snippet));
  for (const { row, wanted } of await checkImports(snippet)) {
    const file = `${root}/${row.path}`;
    const config = ts.findConfigFile(dirname(file), ts.sys.fileExists);
    const { options } = ts.getParsedCommandLineOfConfigFile(
      config,
      {},
      { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} },
    );
    const mode = ts.getImpliedNodeFormatForFile(file, undefined, ts.sys, options);
    const found = ts.resolveModuleName(row.specifier, file, options, ts.sys, undefined, undefined, mode).resolvedModule;
    expect(found?.resolvedFileName.slice(root.length + 1) ?? "nothing", `${row.path}:${row.line}`).toBe(wanted);
  }
}

describe("conditions", () => {
  test("the first that holds counts, at any depth, and `null` bars a path", () =>
    checkImports(`
      //- package.json
      { "name": "kiln", "exports": {
        ".": { "browser": "./web.js", "node": { "worker": "./web.js", "require": "./old.cjs" }, "default": "./new.js" },
        "./early": { "default": "./new.js", "require": "./old.cjs" },
        "./modern": { "import": "./new.js" },
        "./client": { "node": null, "default": "./web.js" },
        "./view": { "svelte": "./web.js" },
        "./parts/*": "./parts/*.js", "./parts/*.js": "./parts/*.js", "./parts/own/*": null } }
      //- web.js
      //- old.cjs
      //- new.js
      //- parts/door.js
      //- parts/own/fuse.js
      //- use.js
      import "kiln"; // finds: new.js
      require("kiln"); // finds: old.cjs
      import("kiln"); // finds: new.js
      require("kiln/early"); // finds: new.js
      require("kiln/modern"); // finds: nothing
      import "kiln/client"; // finds: nothing
      import "kiln/view"; // finds: web.js
      import "kiln/parts/door.js"; // finds: parts/door.js
      import "kiln/parts/own/fuse"; // finds: nothing
    `));

  test("TypeScript's follow from the file's format and the configuration", () =>
    checkWithCompiler(`
      //- package.json
      { "name": "kiln", "imports": { "#heat": { "gas": "./gas.ts", "node": { "import": "./new.mts", "require": "./old.cts" }, "default": "./web.ts" } } }
      //- tsconfig.json
      { "compilerOptions": { "module": "NodeNext" } }
      //- gas.ts
      //- new.mts
      //- old.cts
      //- web.ts
      //- plain.ts
      import "#heat"; // finds: old.cts
      //- module.mts
      import "#heat"; // finds: new.mts
      //- site/tsconfig.json
      { "compilerOptions": { "module": "esnext", "moduleResolution": "bundler" } }
      //- site/page.ts
      import "#heat"; // finds: web.ts
      //- forge/tsconfig.json
      { "extends": "../site/tsconfig.json", "compilerOptions": { "customConditions": ["gas"] } }
      //- forge/main.ts
      import "#heat"; // finds: gas.ts
    `));

  test("the source of a target that is not built comes before what another condition offers", () =>
    checkImports(`
      //- package.json
      { "name": "kiln", "exports": {
        ".": { "deno": "./other.js", "import": "./dist/index.js", "default": "./other.js" },
        "./glaze": { "@kiln/source": "./src/coats/glaze.ts", "import": "./dist/glaze.js" } } }
      //- other.js
      //- src/index.ts
      //- src/coats/glaze.ts
      //- use.ts
      import "kiln"; // finds: src/index.ts
      import "kiln/glaze"; // finds: src/coats/glaze.ts
    `));
});

describe("configurations", () => {
  test("suffixes, merged folders, and paths that do not fall back on baseUrl", () =>
    checkWithCompiler(`
      //- tsconfig.json
      { "extends": "./settings/phone" }
      //- settings/phone.json
      { "compilerOptions": { "module": "esnext", "moduleResolution": "bundler", "moduleSuffixes": [".native", ""],
        "rootDirs": ["../app", "../made"], "baseUrl": "..", "paths": { "made/*": ["none/*"] } } }
      //- app/pad.ts
      //- app/pad.native.ts
      //- app/bar/index.native.tsx
      //- app/pen.web.ts
      //- made/routes.ts
      //- app/main.ts
      import "./pad.js"; // finds: app/pad.native.ts
      import "app/bar"; // finds: app/bar/index.native.tsx
      import "./pen"; // finds: nothing
      import "./routes"; // finds: made/routes.ts
      import "made/routes"; // finds: nothing
    `));

  test("a file follows the referenced configuration that includes it, wherever that lies", () =>
    checkImports(`
      //- tsconfig.json
      { "files": [], "references": [{ "path": "conf/server.json" }, { "path": "conf/all.json" }] }
      //- conf/all.json
      { "files": [], "references": [{ "path": "client.json" }] }
      //- conf/lists.json
      { "include": ["../(app)/**/*.ts"], "exclude": ["../**/*.client.ts"], "files": ["../(app)/odd.client.ts"] }
      //- conf/server.json
      { "extends": "./lists.json", "compilerOptions": { "paths": { "io": ["../disk.ts"] } } }
      //- conf/client.json
      { "include": ["../(app)"], "compilerOptions": { "paths": { "io": ["../net.ts"] } } }
      //- disk.ts
      //- net.ts
      //- (app)/deep/save.ts
      import "io"; // finds: disk.ts
      //- (app)/deep/save.client.ts
      import "io"; // finds: net.ts
      //- (app)/odd.client.ts
      import "io"; // finds: disk.ts
    `));

  test("a file that none includes has the aliases on which they agree", () =>
    checkImports(`
      //- tsconfig.json
      { "files": [], "references": [{ "path": "tsconfig.a.json" }, { "path": "tsconfig.b.json" }] }
      //- tsconfig.a.json
      { "include": ["a"], "compilerOptions": { "paths": { "own": ["./a/x.ts"], "first": ["./a/x.ts"] } } }
      //- tsconfig.b.json
      { "include": ["b"], "compilerOptions": { "paths": { "own": ["./b/x.ts"] } } }
      //- a/x.ts
      //- b/x.ts
      import "first"; // finds: nothing
      //- loose.ts
      import "own"; // finds: nothing
      import "first"; // finds: a/x.ts
    `));

  test("a base may be exported by a package, or be generated and absent", () =>
    checkImports(`
      //- package.json
      { "workspaces": ["conf"] }
      //- conf/package.json
      { "name": "conf", "exports": { "./lib": "./bases/lib.json" } }
      //- conf/bases/lib.json
      { "compilerOptions": { "baseUrl": "\${configDir}/src" } }
      //- lib/tsconfig.json
      { "extends": "conf/lib" }
      //- lib/src/oven.ts
      //- lib/src/main.ts
      import "oven"; // finds: lib/src/oven.ts
      //- site/tsconfig.json
      { "extends": "./.svelte-kit/tsconfig.json" }
      //- site/src/lib/cart.ts
      //- site/src/page.ts
      import "$lib/cart"; // finds: site/src/lib/cart.ts
    `));
});

test("a package may go by an alias, or by a private name", async () => {
  const snippet = `
    //- pnpm-workspace.yaml
    packages: ["libs/*"]
    //- libs/clay/package.json
    { "name": "@pots/clay", "main": "old.js", "module": "new.js" }
    //- libs/clay/old.js
    //- libs/clay/new.js
    //- libs/sand/package.json
    { "name": "sand" }
    //- libs/sand/index.js
    //- app/package.json
    { "dependencies": { "mud": "workspace:@pots/clay@*", "grit": "workspace:../libs/sand", "sand": "npm:dust@1" },
      "imports": { "#clay": "@pots/clay", "#disk": { "node": "fs", "default": "./main.js" } } }
    //- app/main.js
    import "mud"; // finds: libs/clay/old.js
    import "grit"; // finds: libs/sand/index.js
    import "sand"; // finds: nothing
    import "#clay"; // finds: libs/clay/old.js
    import { open } from "#disk"; // finds: nothing
    open(); // calls: external
  `;
  await checkImports(snippet);
  await checkCalls(snippet);
});

test("Deno's import maps and workspaces", () =>
  checkImports(`
    //- deno.jsonc
    { "workspace": ["./clay", "./app"], "imports": { "@/": "./shared/", "log": "./shared/log.ts", "mud": "jsr:@pots/clay@^1" },
      "scopes": { "./clay/": { "log": "./clay/wet.ts" } } }
    //- shared/log.ts
    //- clay/deno.json
    { "name": "@pots/clay", "exports": { ".": "./mod.ts", "./wet": "./wet.ts" } }
    //- clay/wet.ts
    //- clay/mod.ts
    import "log"; // finds: clay/wet.ts
    //- app/deno.json
    { "importMap": "./maps/all.json" }
    //- app/maps/all.json
    { "imports": { "log": "../log.ts" } }
    //- app/log.ts
    //- app/main.ts
    import "log"; // finds: app/log.ts
    import "@/log.ts"; // finds: shared/log.ts
    import "@pots/clay"; // finds: clay/mod.ts
    import "mud/wet"; // finds: clay/wet.ts
    import "jsr:@std/path"; // finds: nothing
  `));

test("a worker's script is imported", () =>
  checkImports(`
    //- job.ts
    //- main.ts
    new Worker(new URL("./job", import.meta.url), { type: "module" }); // finds: job.ts
    const address = new URL("job.js", import.meta.url); // finds: job.ts
  `));

test("a declaration leads on to the code in whatever way it is exported", () =>
  checkCalls(`
    //- package.json
    { "main": "lib/kiln.js", "types": "types/index.d.ts" }
    //- lib/kiln.js
    function Kiln() {} // def: kiln
    Kiln.prototype.fire = function () {}; // def: fire
    const cool = () => {}; // def: cool
    function vent() {} // def: vent
    module.exports = { Kiln, cool, air: vent, size: 3,
      door: { open() {} }, // def: open
      racks: { load() {} }, // def: load
    };
    //- types/index.d.ts
    export class Kiln { // declare: kiln
      fire(): void; // declare: fire
    }
    export const cool: () => void; // declare: cool
    export const size: number; // declare: none
    declare function blow(): void; // declare: vent
    export { blow as air };
    export const door: {
      open(): void; // declare: open
    };
    export namespace racks {
      function load(): void; // declare: load
    }
  `));

test("a method of a nested literal is named by every key on the way", async () => {
  const { symbols } = await link(`
    //- a.ts
    export const shop = { open() {}, till: { drawer: { count: () => 0 } as Drawer, ring() {} } };
    //- b.js
    function Safe() {}
    Object.defineProperties(Safe.prototype, { code: { get() {} } });
  `);
  expect(symbols.map((symbol) => symbol.qualified_name)).toEqual([
    "shop",
    "shop.open",
    "shop.till.drawer.count",
    "shop.till.ring",
    "Safe",
    "Safe.code",
    "Safe.code.get",
  ]);
});
