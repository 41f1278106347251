import type { GrammarNames } from "./tree.ts";

/** Where a grammar comes from: a development dependency, which the build copies into native/vendor/. */
export interface Grammar {
  readonly name: string;
  readonly package: string;
  /** The export to take, and the folder of its source, where a package holds several grammars. */
  readonly export?: string;
  /** The path of its WASM, from the name of another package on, where its own has none. */
  readonly wasm?: string;
  /** The size of its scanner's state, where the scanner itself allocates too little. The addon then allocates it. */
  readonly scannerBytes?: number;
}

/** One grammar, loaded by the addon or by WASM. */
export interface LoadedGrammar {
  readonly names: GrammarNames;
  /** The words of the flat tree, or null after the timeout. */
  parse(text: string, timeoutMs: number, maxDepth: number): Uint32Array | null;
}
