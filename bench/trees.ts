/**
 * `make check-trees`: compares the addon's whole trees with those of tree-sitter's own WASM build, for every file of code
 * in some folders. The addon is compiled under AddressSanitizer. Each file is also parsed with a few pieces moved about,
 * since the addon's parse loop hands over to the library's at each error. A WASM from another package is of another
 * version of its grammar, so there only the accesses to memory are checked.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import fc from "fast-check";
import { languageOf, languages } from "../languages/registry.ts";
import { ADDON, loadNativeGrammar } from "../languages/syntax/addon.ts";
import type { Grammar } from "../languages/syntax/backend.ts";
import { MOST_DEPTH } from "../languages/syntax/parser.ts";
import { loadWasmGrammar } from "../languages/syntax/wasm.ts";
import { groupBy } from "../schema/group.ts";

const SANITIZED = { ...ADDON, name: "flat-tree-asan", flags: [...ADDON.flags, "-O1", "-g1", "-fsanitize=address"] };
const TIMEOUT_MS = 600_000;

const { values, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: { mutations: { type: "string", default: "1" } },
});

/** Each splice replaces up to 40 characters with as many from elsewhere in the text. */
const SPLICES = fc.array(fc.tuple(fc.nat(), fc.nat(40), fc.nat(), fc.nat(40)), { minLength: 1, maxLength: 5 });

/** The same text always gives the same mutations. */
const mutationsOf = (text: string): string[] =>
  fc.sample(fc.noBias(SPLICES), { seed: text.length, numRuns: Number(values.mutations) }).map((splices) =>
    splices.reduce((edited, [place, cut, source, pasted]) => {
      const [at, from] = [place % (edited.length + 1), source % (text.length + 1)];
      return edited.slice(0, at) + text.slice(from, from + pasted) + edited.slice(at + cut);
    }, text),
  );

async function compare(grammar: Grammar, files: readonly { path: string }[]): Promise<void> {
  const [addon, wasm] = [await loadNativeGrammar(grammar, console.error, SANITIZED), await loadWasmGrammar(grammar)];
  if (!addon) throw new Error(`The addon cannot parse ${grammar.name}; run this through make, with gcc on Linux.`);
  let [trees, differing] = [0, 0];
  for (const { path } of files) {
    const original = readFileSync(path, "utf8");
    for (const [mutation, text] of [original, ...mutationsOf(original)].entries()) {
      const ours = addon.parse(text, TIMEOUT_MS, MOST_DEPTH);
      trees++;
      if (ours && (grammar.wasm || isDeepStrictEqual(ours, wasm.parse(text, TIMEOUT_MS, MOST_DEPTH)))) continue;
      console.log(`${path}${mutation > 0 ? `, mutation ${mutation}` : ""}: the trees differ`);
      differing++;
      process.exitCode = 1;
    }
  }
  console.log(`${grammar.name}: ${trees} trees, ${grammar.wasm ? "not compared" : `${differing} differ`}`);
}

const files = folders
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .flatMap((entry) => {
    const [path, language] = [join(entry.parentPath, entry.name), entry.isFile() && languageOf(entry.name)];
    return language && !path.includes("node_modules") ? { path, grammar: languages[language]!.grammar(path) } : [];
  });
if (files.length === 0) throw new Error(`There is no code in ${folders.join(", ")}; name a repository with REPO=.`);
for (const some of groupBy(files, ({ grammar }) => grammar.name).values()) await compare(some[0]!.grammar, some);
