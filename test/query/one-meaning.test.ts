// The answers that follow `dependencies` are compared with each other here, so that none can drift.
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { openGeneration } from "../../schema/database.ts";
import { dependenciesBy, LINKS } from "../../schema/tables/dependencies.ts";
import { rawSql, sql } from "../../query/core/sql.ts";
import { indexed } from "../history/support.ts";
import { commit, newFolder, writeTree, type Tree } from "../support/project.ts";
import { SHOP } from "../support/shop.ts";

type Opened = Awaited<ReturnType<typeof indexed>>;

/** The tests are committed and the code is not, so that `review` weighs every function. */
function open(tests: Tree, code: Tree): Promise<Opened> {
  const root = newFolder();
  commit(root, "Start", tests);
  return indexed(writeTree(code, root));
}

const sorted = (texts: string[]) => [...new Set(texts)].sort();
const names = (symbols) => sorted(symbols.map(({ qualified_name }) => qualified_name));
const places = (callers) =>
  sorted(callers.flatMap(({ path, reason, sites }) => sites.map(({ line }) => `${path}:${line} ${reason}`)));

async function untested({ graph, ask }: Opened) {
  const inView = names(await graph.rows(sql`FROM untested_symbols`));
  expect(names((await ask("review", { limit: 1000 })).untested)).toEqual(inView);
  return inView;
}

async function possibleCallers({ graph, ask }: Opened, target: string) {
  const { symbol, possible_callers } = await ask("calls", { target, limit: 1000 });
  const inView = await graph.column<string>(
    sql`SELECT path || ':' || line || ' ' || reason FROM possible_callers WHERE target_id = ${symbol.id}`,
  );
  expect(places(possible_callers)).toEqual(sorted(inView));
  // `impact` leaves out what lies in the target itself.
  const others = possible_callers.filter(({ id }) => id !== symbol.id);
  expect(places((await ask("impact", { target, limit: 1000 })).possible_callers)).toEqual(places(others));
  return places(possible_callers);
}

describe("in a project of several languages", () => {
  let project: Opened;
  beforeAll(async () => {
    project = await open(
      {
        "send.test.js": `import { test } from "node:test";\nimport { send } from "./send.js";\ntest("sends", () => send());\n`,
        "test_pets.py": "from pets import Dog, outer\n\ndef test_dog():\n    Dog().speak()\n    outer()\n",
        "tests/pets_test.rb": "walk_the_dog()\n",
      },
      {
        "mailer.ts": "export class Mailer { deliver() {} }\n",
        "send.js": "export function send(to) { to.deliver(); }\n",
        "post.hpp": "struct Post { void deliver() {} };\n",
        "round.c": "void go_round(void) { deliver(); }\n",
        "van.go": "package van\n\nfunc deliver() {}\n",
        "pets.py": `class Pet:
    def speak(self): pass

class Dog(Pet):
    def speak(self): super().speak()

class Cat(Pet):
    def speak(self): pass

def outer():
    def inner(): pass

def walk_the_dog(): leash()
def leash(): pass
def courier(anyone): anyone.deliver()
`,
      },
    );
  });

  test.each([
    ["Mailer.deliver", ["send.js:1"]],
    ["Post.deliver", ["round.c:1"]],
    ["van.go::deliver", []],
  ])("the possible callers of %s are those of its family", async (target, expected) => {
    expect(await possibleCallers(project, target)).toEqual(expected.map((place) => `${place} unresolved call`));
    const { possible_references } = await project.ask("refs", { name: target });
    expect(possible_references.map(({ path, line }) => `${path}:${line}`)).toEqual(expected);
  });

  test("a test reaches closures, namesakes and what it names unparsed, but no override by a super call", async () => {
    expect(await untested(project)).toEqual(["Cat.speak", "Post::deliver", "courier", "deliver", "go_round"]);
    const relations = async (target) => (await project.ask("tests", { target })).results.map((test) => test.relation);
    expect(await relations("Pet.speak")).toEqual(["indirect"]);
    expect(await relations("Mailer.deliver")).toEqual(["possible"]);
    expect(await relations("Cat.speak")).toEqual([]);
  });

  test("a call in another family does not make a symbol used", async () => {
    const unused = names(await project.graph.rows(sql`FROM unused_symbols WHERE qualified_name LIKE '%deliver'`));
    expect(unused).toEqual(["deliver"]);
  });
});

describe("the view", () => {
  let project: Opened;
  beforeAll(async () => {
    project = await open({}, SHOP);
  });

  test("gives for each link the rows that queries read", async () => {
    const all = await project.graph.rows<{ link: string }>(sql`FROM dependencies ORDER BY ALL`);
    expect(all.filter(({ link }) => !LINKS.some((known) => known === link))).toEqual([]);
    for (const link of LINKS) {
      const chosen = await project.graph.rows(rawSql(`FROM ${dependenciesBy(link)} ORDER BY ALL`));
      expect(chosen).toEqual(all.filter((row) => row.link === link));
    }
  });

  // The race that loses rows is rare, so this looks at its condition: a scan that takes a filter from the last round.
  test("can be followed by a user's recursive query, in which no join filters a scan", async () => {
    const instance = await openGeneration(project.graph.stateDir, project.graph.manifest);
    const connection = await instance.connect();
    const plan = await connection.runAndReadAll(`
      EXPLAIN (ANALYZE, FORMAT json)
      WITH RECURSIVE reached(id) AS (
        SELECT id FROM symbols WHERE name = 'buy' UNION SELECT target_id FROM reached JOIN refs ON source_id = id
      ) FROM reached`);
    instance.closeSync();
    expect(plan.getRows().join()).toContain("REC_CTE");
    expect(plan.getRows().join()).not.toContain("Dynamic Filters");
  });
});

const FUNCTIONS = ["f0", "f1", "f2", "f3"];
const BASES = { Root: "", Left: "Root", Leaf: "Left", Right: "Root" };

const statement = fc.oneof(
  fc.constantFrom(...FUNCTIONS).chain((name) => fc.constantFrom(`${name}()`, `print(${name})`, `anyone.${name}()`)),
  fc.constantFrom(...Object.keys(BASES)).map((name) => `it: ${name} = anyone; it.run()`),
);
const body = fc.array(statement, { maxLength: 2 }).map((statements) => [...statements, "pass"].join("; "));
const program = fc.record({
  functions: fc.tuple(...FUNCTIONS.map(() => body)),
  methods: fc.tuple(...Object.keys(BASES).map(() => fc.tuple(fc.boolean(), body))),
  first: statement,
});

test("in any program, the answers agree", async () => {
  const seen = { tested: 0, untested: 0, calls: 0, possible: 0 };
  await fc.assert(
    fc.asyncProperty(program, async ({ functions, methods, first }) => {
      const code = [
        ...Object.entries(BASES).map(([name, base], at) => {
          const [callsSuper, rest] = methods[at]!;
          return `class ${name}(${base}):\n    def run(self, anyone): ${callsSuper && base ? "super().run(); " : ""}${rest}`;
        }),
        ...FUNCTIONS.map((name, at) => `def ${name}(anyone): ${functions[at]}`),
      ];
      const project = await open(
        { "test_it.py": `from code_ import *\n\ndef test_it(anyone): ${first}\n` },
        { "code_.py": `${code.join("\n\n")}\n` },
      );
      const unreached = await untested(project);
      const [inward, outward]: string[][] = [[], []];
      for (const target of [...FUNCTIONS, ...Object.keys(BASES).map((name) => `${name}.run`)]) {
        const isTested = !unreached.includes(target);
        expect((await project.ask("tests", { target })).test_count).toBe(Number(isTested));
        const { callers, callees } = await project.ask("calls", { target });
        const others = names(callers).filter((name) => name !== target);
        expect(names((await project.ask("impact", { target, depth: 1 })).callers)).toEqual(others);
        if (others.includes("test_it")) expect(isTested).toBe(true);
        inward.push(...names(callers).flatMap((name) => (name === "test_it" ? [] : `${name} ${target}`)));
        outward.push(...names(callees).map((name) => `${target} ${name}`));
        seen[isTested ? "tested" : "untested"]++;
        seen.possible += (await possibleCallers(project, target)).length;
      }
      expect(sorted(inward)).toEqual(sorted(outward));
      seen.calls += inward.length;
    }),
    { seed: 1, numRuns: 3, endOnFailure: true },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(2);
});
