// What every language must do.
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { languageOf, languages } from "../../languages/registry.ts";
import { affectedBy } from "../../stages/link/affected.ts";
import { createFileLinker } from "../../stages/link/link-file.ts";
import { extractCode } from "../../languages/extract.ts";
import { loadNativeGrammar } from "../../languages/syntax/addon.ts";
import { MOST_DEPTH } from "../../languages/syntax/parser.ts";
import { loadWasmGrammar } from "../../languages/syntax/wasm.ts";
import { linkFiles, parseFiles } from "../support/memory-graph.ts";
import { testWith } from "../support/programs.ts";
import { SAMPLES } from "./samples.ts";

/** One random edit: a file is removed, or a piece of it is dropped or replaced by a piece of another. */
const edit = fc.record({
  file: fc.nat(),
  donor: fc.nat(),
  at: fc.nat(),
  from: fc.nat(),
  size: fc.nat(40),
  how: fc.nat(9),
});

function applied(files, { file, donor, at, from, size, how }) {
  const paths = Object.keys(files).filter((path) => languageOf(path));
  const path = paths[file % paths.length];
  const { [path]: text, ...others } = files;
  if (how === 0 && paths.length > 1) return others;
  const unit = how < 4 ? /(?<=\n)/ : how < 8 ? /\b/ : /(?:)/u;
  const [pieces, spare] = [text.split(unit), files[paths[donor % paths.length]].split(unit)];
  const length = how < 8 ? 1 : size;
  pieces.splice(at % pieces.length, length, ...spare.slice(from % spare.length).slice(0, how % 2 ? length : 0));
  return { ...files, [path]: pieces.join("") };
}

async function linkEach(files, order = (paths) => paths) {
  const { code, source } = await parseFiles(files);
  const { link } = createFileLinker(source);
  return { code, linked: new Map(order([...code.keys()]).map((path) => [path, link(path)])) };
}

describe.each(Object.entries(SAMPLES))("%s", (_language, files) => {
  test("main calls area, and the documentation is kept without its delimiters", async () => {
    const { symbols, refs, code } = await linkFiles(files);
    const names = new Map(symbols.map((symbol) => [symbol.id, symbol.name]));
    const calls = refs
      .filter((ref) => ref.kind === "call")
      .map((ref) => `${names.get(ref.source_id)} ${names.get(ref.target_id)}`);
    expect(calls).toContain("main area");
    expect(symbols.some((symbol) => /^(Shape is a|A)nything flat\. 形状 🟦$/.test(symbol.doc))).toBe(true);
    expect([...code.values()].map((file) => file.detail).filter(Boolean)).toEqual([]);
  });

  testWith("cc")("the addon and WASM give the same trees, for broken text and under a depth limit too", async () => {
    const broken = fc.sample(edit, { seed: 1, numRuns: 12 }).map((each) => applied(files, { ...each, how: 9 }));
    for (const path of Object.keys(files).filter((path) => languageOf(path))) {
      const grammar = languages[languageOf(path)].grammar(path);
      // A WASM from another package is of another version of the grammar. The next test holds it.
      if (grammar.wasm) continue;
      // Each is loaded by itself, so neither can stand in for the other.
      const [addon, wasm] = [await loadNativeGrammar(grammar, console.error), await loadWasmGrammar(grammar)];
      expect(addon.names).toEqual(wasm.names);
      for (const text of new Set([files, ...broken].map((each) => each[path]))) {
        for (const depth of [3, MOST_DEPTH])
          expect(addon.parse(text, 60_000, depth)).toEqual(wasm.parse(text, 60_000, depth));
      }
    }
  });

  testWith("cc")("the addon and WASM give the same facts, wherever both read a file without an error", async () => {
    const edited = fc.sample(edit, { seed: 4, numRuns: 12 }).map((each) => applied(files, each));
    for (const path of Object.keys(files).filter((path) => languageOf(path))) {
      const texts = languages[languageOf(path)].grammar(path).wasm ? edited.map((each) => each[path]) : [];
      for (const text of new Set([files[path], ...texts.filter(Boolean)])) {
        const native = await extractCode(path, text, languageOf(path));
        vi.stubEnv("BRAIN_PARSER", "wasm");
        const wasm = await extractCode(path, text, languageOf(path)).finally(vi.unstubAllEnvs);
        if (text === files[path] || (native.status === "clean" && wasm.status === "clean"))
          expect(wasm).toEqual(native);
      }
    }
  });

  test("ids do not depend on lines", async () => {
    const moved = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `\n\n${text}`]));
    const [before, after] = await Promise.all([parseFiles(files), parseFiles(moved)]);
    for (const [path, { symbols, facts }] of before.code) {
      expect(after.code.get(path).symbols.map((symbol) => symbol.id)).toEqual(symbols.map((symbol) => symbol.id));
      expect(after.code.get(path).facts.outline).toEqual(facts.outline);
    }
  });

  test("after any edits, ids are unique, none dangles, and the order of linking does not matter", () =>
    fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 6 }), async (edits) => {
        const edited = edits.reduce(applied, files);
        const { code, linked } = await linkEach(edited);
        const ids = [...code.values()].flatMap((file) => file.symbols.map((symbol) => symbol.id));
        expect(new Set(ids).size).toBe(ids.length);
        const known = new Set([
          null,
          ...ids,
          ...[...linked.values()].flatMap((file) => file.modules.map((module) => module.id)),
        ]);
        const rows = [...linked.values()].flatMap((file) => [...file.refs, ...file.relations]);
        expect(rows.filter((row) => !known.has(row.source_id) || !known.has(row.target_id))).toEqual([]);
        expect((await linkEach(edited, (paths) => paths.reverse())).linked).toEqual(linked);
      }),
      { seed: 2, numRuns: 30 },
    ));

  test("a file that an edit is said not to affect links as before", async () => {
    const whole = await linkEach(files);
    await fc.assert(
      fc.asyncProperty(edit, fc.boolean(), async (each, isUndone) => {
        const edited = await linkEach(applied(files, each));
        const [before, after] = isUndone ? [edited, whole] : [whole, edited];
        const factsOf = ({ code }, path) => code.get(path)?.facts;
        const changed = [...whole.code.keys()].filter(
          (path) => JSON.stringify(factsOf(before, path)) !== JSON.stringify(factsOf(after, path)),
        );
        const code = changed.map((path) => ({
          path,
          before: factsOf(before, path)?.outline,
          after: factsOf(after, path)?.outline,
        }));
        const isAffected = affectedBy({ code, manifests: [] });
        for (const [path, rows] of before.linked) {
          if (!changed.includes(path) && !isAffected(rows.reads)) expect(after.linked.get(path)).toEqual(rows);
        }
      }),
      { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 50) },
    );
  });
});
