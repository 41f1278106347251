import { expect, test } from "vitest";
import { isTestPath } from "../../languages/registry.ts";
import { link } from "../support/link.ts";

async function symbolsOf(snippet, ...columns) {
  const { symbols } = await link(snippet);
  return symbols.toSorted((a, b) => a.line - b.line).map((symbol) => columns.map((column) => symbol[column]));
}

test("TypeScript's definitions have their kind, signature and reach", async () => {
  const snippet = `
    //- a.ts
    export const LIMIT = 3;
    export const tally = async <T>(items: T[]): Promise<number> => {
      const local = 1;
      function step() {}
    };
    let state = {
      reset() {},
      size: 0,
    };
    export enum Side { Left }
    export type Pair = { left: number };
    export default class Scale<T> extends Base {
      #zero = 0;
      constructor(protected unit: string, plain: number) {}
      get weight(): number { return 0; }
    }
    function late() {}
    export { late };
  `;
  expect(await symbolsOf(snippet, "qualified_name", "kind", "signature", "is_exported")).toEqual([
    ["LIMIT", "constant", "const LIMIT = 3", true],
    ["tally", "function", "const tally = async <T>(items: T[]): Promise<number> =>", true],
    ["tally.step", "function", "function step()", false],
    ["state", "variable", "let state", false],
    ["state.reset", "method", "reset()", false],
    ["Side", "enum", "enum Side", true],
    ["Side.Left", "constant", "Left", true],
    ["Pair", "type", "type Pair = { left: number }", true],
    ["Pair.left", "field", "left: number", true],
    ["Scale", "class", "class Scale<T> extends Base", true],
    ["Scale.#zero", "field", "#zero = 0", false],
    ["Scale.constructor", "constructor", "constructor(protected unit: string, plain: number)", true],
    ["Scale.unit", "field", "protected unit: string", true],
    ["Scale.weight", "method", "get weight(): number", true],
    ["late", "function", "function late()", true],
  ]);
});

test("JavaScript's assignments define symbols under the names that they spell", async () => {
  const snippet = `
    //- a.js
    function Bell() {
      this.tone = 1;
    }
    Bell.prototype.ring = function () {};
    function helper() { this.notAField = 1; }
    /** @typedef {number} Pitch */
    exports.silence = () => {};
    exports.Bell = Bell;
  `;
  expect(await symbolsOf(snippet, "qualified_name", "kind", "line", "is_exported")).toEqual([
    ["Bell", "function", 1, true],
    ["Bell.tone", "field", 2, false],
    ["Bell.ring", "method", 4, true],
    ["helper", "function", 5, false],
    ["Pitch", "type", 6, true],
    ["silence", "function", 7, true],
  ]);
});

test("documentation, decorators, visibility and complexity are kept", async () => {
  const snippet = `
    //- a.ts
    /** Serves tea. */
    @Controller("tea")
    export class Tea {
      /**
       * Pours a cup.
       */
      // eslint-disable-next-line
      @Get() @Cached
      protected pour(cups?: number) {
        for (const cup of []) if (cup && cups) return cups ?? 1;
      }
    }
  `;
  expect(await symbolsOf(snippet, "doc", "decorators", "visibility", "complexity", "start_line", "line")).toEqual([
    ["Serves tea.", '@Controller("tea")', "public", 0, 2, 3],
    ["Pours a cup.", "@Get()\n@Cached", "protected", 5, 8, 9],
  ]);
});

test("the callbacks of suites, tests and hooks are symbols, and own the calls in them", async () => {
  const { symbols, refs } = await link(`
    //- a.test.ts
    import { describe, it } from "vitest";
    function check() {}
    describe.skip("a cart", () => {
      beforeEach(() => {});
      it.each([1])('isn\\'t %i', async () => { check(); });
      it("waits", fakeAsync(() => {}));
      [1].forEach(() => /x/.test("x"));
    });
    //- b.js
    const { test } = require("node:test");
    test("outer", { timeout: 1 }, (t) => t.test(\`inner\`, () => {}));
    //- c.js
    test("not in a test file", () => {});
  `);
  const tests = symbols.filter((symbol) => symbol.test_role);
  expect(tests.map((each) => [each.qualified_name, each.test_role, each.test_framework, each.is_test])).toEqual([
    ["a cart", "suite", "vitest", true],
    ["a cart.beforeEach", "hook", "vitest", true],
    ["a cart.isn't %i", "case", "vitest", true],
    ["a cart.waits", "case", "vitest", true],
    ["outer", "case", "node:test", true],
    ["outer.inner", "case", "node:test", true],
  ]);
  expect(refs.find((ref) => ref.name === "check").source_id).toBe(tests[2].id);
});

test("test files are known by their names and folders", () => {
  const tests = ["a.test.ts", "src/a.spec.jsx", "src/__tests__/a.js", "e2e/login.ts", "a.test-d.ts"];
  tests.push("src/Button.stories.tsx", "src/test-support/db.ts", "src/test-utils/render.tsx");
  tests.push("app/api/route.test.ts", "app/api/__tests__/route.ts", "test/site/app/page.tsx", "pages/api/a.test.ts");
  const others = ["src/latest.ts", "src/contest/a.ts", "src/spec.ts", "src/stories.ts", "packages/test-utils/a.ts"];
  others.push(
    "app/api/smtp/test/route.ts",
    "src/app/tests/[id]/page.tsx",
    "pages/api/test.ts",
    "src/routes/test/+server.ts",
  );
  expect([...tests, ...others].filter((path) => isTestPath(path, "typescript"))).toEqual(tests);
});

test("an expression that nests to the parser's limit is extracted", async () => {
  const deep = [
    "(() => ".repeat(900) + ")".repeat(900),
    "f({ a: ".repeat(900) + "1" + "})".repeat(900),
    "a" + ".b()".repeat(2000),
    `a => ${Array(900).fill("f(a)").join(" && ")}`,
  ];
  const { symbols } = await link(`//- a.js\n${deep.join(";\n")};\nfunction last() {}\n`);
  expect(symbols.map((symbol) => symbol.name)).toEqual(["last"]);
});
