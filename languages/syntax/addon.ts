import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { nativeFolder, vendoredFolder } from "../../project/installation.ts";
import type { Grammar, LoadedGrammar } from "./backend.ts";
import { compiled, prebuilt, type Note, type Recipe } from "./compile.ts";
import type { GrammarNames } from "./tree.ts";

interface Addon {
  describe(grammar: unknown): GrammarNames;
  parse(grammar: unknown, text: string, timeoutMs: number, maxDepth: number, scannerBytes?: number): Uint32Array | null;
}

interface GrammarBinary {
  readonly language: unknown;
}

const LIBRARY = join(vendoredFolder("tree-sitter-runtime"), "vendor", "tree-sitter", "lib");

export const ADDON: Recipe = {
  name: "flat-tree",
  sources: [join(nativeFolder, "flat-tree.c")],
  flags: ["-O3", `-I${join(LIBRARY, "src")}`, `-I${join(LIBRARY, "include")}`],
};

function recipeOf(grammar: Grammar): Recipe {
  const folder = join(vendoredFolder(grammar.package), grammar.export ?? "", "src");
  const sources = [join(nativeFolder, "grammar.c"), join(folder, "parser.c.gz"), join(folder, "scanner.c")];
  return {
    name: grammar.name,
    sources: sources.filter(existsSync),
    flags: ["-O2", `-I${folder}`, `-DLANGUAGE=tree_sitter_${grammar.name}`],
  };
}

/** Undefined if the file is missing, or is for another processor or C library. */
function loadBinary<Exports>(file: string | undefined): Exports | undefined {
  try {
    return file === undefined ? undefined : (createRequire(file)(file) as Exports);
  } catch {
    return undefined;
  }
}

/** The grammar in the form that the addon takes. */
async function loadLanguage(grammar: Grammar, note: Note): Promise<unknown> {
  const binary = loadBinary<GrammarBinary & Record<string, GrammarBinary>>(await prebuilt(grammar.package));
  if (binary) return (grammar.export ? binary[grammar.export] : binary)?.language;
  return loadBinary<GrammarBinary>(await compiled(recipeOf(grammar), note))?.language;
}

const addons = new Map<Recipe, Promise<Addon | undefined>>();

/** The flat-tree addon; undefined where it cannot be compiled. */
export function loadAddon(note: Note, recipe: Recipe = ADDON): Promise<Addon | undefined> {
  if (!addons.has(recipe)) addons.set(recipe, compiled(recipe, note).then(loadBinary<Addon>));
  return addons.get(recipe)!;
}

const languages = new Map<string, Promise<unknown>>();

/** Undefined without the addon, or where the grammar has no binary that loads and none can be compiled. */
export async function loadNativeGrammar(
  grammar: Grammar,
  note: Note,
  recipe: Recipe = ADDON,
): Promise<LoadedGrammar | undefined> {
  const addon = await loadAddon(note, recipe);
  if (!addon) return undefined;
  if (!languages.has(grammar.name)) languages.set(grammar.name, loadLanguage(grammar, note));
  const language = await languages.get(grammar.name);
  if (!language) return undefined;
  return {
    names: addon.describe(language),
    parse: (...input) => addon.parse(language, ...input, grammar.scannerBytes),
  };
}
