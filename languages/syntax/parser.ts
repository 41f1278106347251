import { enterPart } from "../../project/bundle.ts";
import { loadAddon, loadNativeGrammar } from "./addon.ts";
import type { Grammar, LoadedGrammar } from "./backend.ts";
import type { Note } from "./compile.ts";
import { Tree, vocabularyOf, type Vocabulary } from "./tree.ts";

export type Backend = "addon" | "wasm";

/** Extractors recurse over the tree, so what lies deeper than this is left out. */
export const MOST_DEPTH = 1000;

/** About fifty times what real code needs, so that a busy machine does not trip it. */
const timeoutFor = (text: string): number => Number(process.env.BRAIN_PARSE_TIMEOUT_MS) || 10_000 + text.length / 100;

export class ParseTimeout extends Error {}

/**
 * `addon` only if that parses with every one of these grammars. What they need is compiled now, if it has not been.
 * `BRAIN_PARSER=wasm` selects the fallback in any case.
 */
export async function parserBackend(used: Iterable<Grammar>, note: Note = () => undefined): Promise<Backend> {
  if (process.env.BRAIN_PARSER === "wasm" || !(await loadAddon(note))) return "wasm";
  const loaded = await Promise.all([...used].map((grammar) => loadNativeGrammar(grammar, note)));
  return loaded.every(Boolean) ? "addon" : "wasm";
}

interface Ready {
  readonly loaded: LoadedGrammar;
  readonly vocabulary: Vocabulary;
}

const grammars = new Map<string, Promise<Ready>>();

let hasFallenBack = false;

/** Whether this thread has parsed through WASM. A file's text may call for a grammar that its name did not foretell. */
export const hasUsedWasm = (): boolean => hasFallenBack;

async function load(grammar: Grammar): Promise<Ready> {
  enterPart(grammar.name);
  const native = process.env.BRAIN_PARSER === "wasm" ? undefined : await loadNativeGrammar(grammar, () => undefined);
  hasFallenBack ||= !native;
  const loaded = native ?? (await (await import("./wasm.ts")).loadWasmGrammar(grammar));
  return { loaded, vocabulary: vocabularyOf(grammar.name, loaded.names) };
}

/** `maxDepth` 0 gives the root alone, at the cost of tree-sitter's bare parse: the floor for benchmarks. */
export async function parseSyntax(grammar: Grammar, text: string, maxDepth: number = MOST_DEPTH): Promise<Tree> {
  const key = `${grammar.name} ${process.env.BRAIN_PARSER}`;
  if (!grammars.has(key)) grammars.set(key, load(grammar));
  const { loaded, vocabulary } = await grammars.get(key)!;
  const timeoutMs = timeoutFor(text);
  const words = loaded.parse(text, timeoutMs, maxDepth);
  if (!words) throw new ParseTimeout(`parsing took more than ${Math.ceil(timeoutMs / 1000)} s`);
  return new Tree(words, text, vocabulary);
}
