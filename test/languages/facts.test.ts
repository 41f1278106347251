import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluate } from "../../languages/evaluator/evaluate.ts";
import { loadType, storeType } from "../../languages/evaluator/stored-types.ts";
import { extractAs } from "../../languages/extract.ts";
import { decodeOutline } from "../../languages/facts/decode.ts";
import { encodeFacts } from "../../languages/facts/encode.ts";
import * as E from "../../languages/facts/expr.ts";
import { Lines } from "../../languages/facts/lines.ts";
import { Flag, newOutline, ownFlags } from "../../languages/facts/model.ts";
import { note } from "../../languages/facts/notes.ts";
import { languages } from "../../languages/registry.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { filesOf } from "../support/link.ts";
import { parseFiles } from "../support/memory-graph.ts";

function stored(fill) {
  const outline = newOutline("a.py", "python");
  fill(outline.root);
  const bytes = encodeFacts(
    outline,
    { definitions: [], imports: [], stores: [], spans: [], references: [] },
    new Lines(""),
  ).outline;
  return decodeOutline("a.py", bytes).outline.root;
}

const spelled = (field) =>
  Array.isArray(field) ? field.map(spelled) : E.isExpr(field) ? E.fieldsOf(field).map(spelled) : (field?.kind ?? field);

test("every kind of expression comes back as it was stored", () => {
  const [text, number] = [fc.string({ unit: "binary" }), fc.integer({ min: -5, max: 1 << 20 })];
  const { expr } = fc.letrec((tie) => {
    const [one, many] = [tie("expr"), fc.array(tie("expr"), { maxLength: 3 })];
    // Each gives a function of the scope. An arbitrary among the parts is one too.
    const make = (build, ...parts) =>
      fc.tuple(...parts).map((values) => (scope) => {
        const built = (value) =>
          Array.isArray(value) ? value.map(built) : value instanceof Function ? value(scope) : value;
        return build(...values.map(built), scope);
      });
    return {
      expr: fc.oneof(
        { depthSize: "small" },
        make(E.builtin, text),
        make(() => E.UNKNOWN),
        make(() => E.literal("int")),
        make(E.name, text, number),
        make((spaces, scope) => E.decl(scope, spaces), number),
        make(E.member, one, text, number),
        make(
          (callee, args, isNew, flags) => ({ ...E.call(callee, args, isNew), flags }),
          one,
          many,
          fc.boolean(),
          number,
        ),
        make(E.named, text, one),
        make(E.spread, one),
        make(E.generic, one, many, number),
        make(E.instance, one, number),
        make(E.module, text),
        make((isClass, scope) => E.self(scope, isClass), fc.boolean()),
        make(E.tuple, many),
        make(E.union, many),
        make(E.item, one, number),
        make(E.element, one),
        make(E.rest, one, number),
        make((callee, index) => E.argument(E.call(callee, []), index), one, number),
        make(E.returned),
        make((scope) => E.given(scope, "**")),
        make(E.first, many),
        make((name, a, b, c, d, e) => E.op({ name, a, b, c, d, e }), text, one, many, number, fc.boolean()),
      ),
    };
  });
  fc.assert(
    fc.property(fc.array(expr, { maxLength: 5 }), (makers) => {
      let written;
      const read = stored((root) => (written = root.values = makers.map((maker) => maker(root))));
      expect(spelled(read.values)).toEqual(spelled(written));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("notes come back with their types, and do not mix", () => {
  const [names, count] = [note("names", undefined), note("count", 7)];
  const root = stored((decl) => names.set(decl, ["a b", ""]));
  expect([names.of(root), count.of(root)]).toEqual([["a b", ""], 7]);
});

test("a family's flags are apart from the shared ones, and cannot run out unnoticed", () => {
  const next = ownFlags();
  const all = [...Object.values(Flag)];
  while (all.length < 32) all.push(next());
  expect(all.reduce((sum, flag) => sum ^ flag)).toBe(-1);
  expect(next).toThrow("all its flags");
});

test("a file may have several trees", async () => {
  const text = "function first() {}\n<<<\nfunction second() { first() }\n";
  const only = (line) =>
    text
      .split("\n")
      .map((each, i) => (i === line ? each : " ".repeat(each.length)))
      .join("\n");
  const parse = async (path) =>
    (await Promise.all([0, 2].map((line) => languages.javascript.parse(path, only(line))))).flat();
  const { symbols, status } = await extractAs({ ...languages.javascript, parse }, "a.js", text);
  expect([status, ...symbols.map(({ name, line }) => `${name}:${line}`)]).toEqual(["clean", "first:1", "second:3"]);
});

test("a declaration is evaluated by the policy of its own language, whoever uses it", async () => {
  const { source } = await parseFiles(
    filesOf(`
      //- door.ts
      export class Door { shut() {} }
      export const front = new Door();
      //- main.js
      import { front } from "./door";
      front.shut();
    `),
  );
  const resolutionWhenBlind = (name) => {
    const blind = { ...languages[name], policy: { ...languages[name].policy, typeOf: () => undefined } };
    const { refs } = createFileLinker(source, false, { ...languages, [name]: blind }).link("main.js");
    return refs.find((ref) => ref.name === "shut").resolution;
  };
  expect(["javascript", "typescript"].map(resolutionWhenBlind)).toEqual(["type", "unresolved"]);
});

test("a stored type means the same to another linker, after the lines have moved", async () => {
  const shop = "class Item: pass\nclass Cart:\n    def add(self): pass\n";
  const main = "import shop, os\nvalue = ([shop.Item()], shop.Cart, shop.Cart().add, os.sep, shop, lambda: 1)\n";
  /** Runs `read` with the linker of a fresh session. */
  const inLinker = async (files, read) => {
    let result;
    const policy = { ...languages.python.policy, modules: (cx) => ((result = read(cx)), []) };
    const { source } = await parseFiles(files);
    createFileLinker(source, false, { ...languages, python: { ...languages.python, policy } }).link("main.py");
    return result;
  };
  const typeOfValue = (cx) =>
    storeType(cx, evaluate(cx, cx.index.members(cx.index.file("main.py"), "value")[0].values[0]));
  const type = JSON.parse(JSON.stringify(await inLinker({ "shop.py": shop, "main.py": main }, typeOfValue)));
  const names = (cx) =>
    loadType(cx, type).items.map(
      (item) => item?.args?.[0]?.decl.name ?? item?.decls?.[0].name ?? item?.name ?? item?.decl.kind,
    );
  expect(await inLinker({ "shop.py": `\n\n${shop}`, "main.py": "" }, names)).toEqual([
    "Item",
    "class",
    "add",
    "os.sep",
    "file",
    undefined,
  ]);
  const isGone = (cx) => loadType(cx, type.items[1]) === undefined;
  expect(await inLinker({ "shop.py": "", "main.py": "" }, isGone)).toBe(true);
});

test("every family's folder, and that of a language which builds on another, has the same layout", () => {
  const required = ["index.ts", "vocabulary.ts", "conventions.ts", "extract", "link"];
  const optional = ["source", "frameworks", "prelude.ts", "manifest-fault.ts", "packaging.ts", "packaging"];
  const folders = readdirSync("languages", { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const families = folders
    .map(({ name }) => name)
    .filter((name) => !["common", "evaluator", "facts", "syntax", "protobuf"].includes(name));
  expect(families).toHaveLength(
    new Set(Object.values(languages).map(({ name, family, buildsOn }) => (buildsOn ? name : family))).size,
  );
  for (const family of families) {
    const entries = readdirSync(`languages/${family}`).filter((name) => !optional.includes(name));
    expect([family, ...entries.sort()]).toEqual([family, ...required.toSorted()]);
    expect(readdirSync(`languages/${family}/link`)).toEqual(
      expect.arrayContaining(["policy.ts", "operations.ts", "public-api.ts"]),
    );
  }
});
