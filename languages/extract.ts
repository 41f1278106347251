import { memoise } from "../schema/group.ts";
import { makeId } from "../schema/ids.ts";
import type { SymbolRow } from "../schema/tables/code.ts";
import type { Language } from "./common/language.ts";
import type { Framework } from "./evaluator/framework.ts";
import { mayHoldStubs } from "./machine-made.ts";
import { frameworkName, languages } from "./registry.ts";
import { stringsOf, type StringRange } from "./common/strings.ts";
import type { Damage } from "./syntax/tree.ts";
import { MOST_DEPTH, ParseTimeout, parseSyntax } from "./syntax/parser.ts";
import { Builder } from "./facts/builder.ts";
import { encodeFacts } from "./facts/encode.ts";
import { FLOWS_KEY, frameworkKey, pathKeys, publishedKey } from "./facts/keys.ts";
import type { Lines } from "./facts/lines.ts";
import { Flag, newOutline, type Bodies } from "./facts/model.ts";
import { holdsStubs, isUntyped } from "./facts/notes.ts";
import { symbolRows } from "./facts/symbols.ts";

export { ParseTimeout };

export interface Facts {
  readonly outline: Uint8Array;
  readonly bodies: Uint8Array;
  /** The keys under which the linker can find the file. */
  readonly keys: Uint32Array;
}

export interface ExtractedCode {
  readonly language: string;
  readonly status: "clean" | "recovered";
  readonly detail: string | null;
  /** How much of the text the grammar could not read. */
  readonly errorChars: number;
  readonly moduleId: string;
  readonly symbols: SymbolRow[];
  readonly strings: StringRange[];
  readonly facts: Facts;
}

export const moduleIdOf = ({ family }: Language, modulePath: string): string =>
  makeId("mod", `${family}\0${modulePath}`);

export const modulePathOf = (language: Language, path: string): string => language.modulePath?.(path) ?? path;

function describeDamage(damage: readonly Damage[], lines: Lines): string | null {
  if (damage.length === 0) return null;
  const first = damage.find(({ tooDeep }) => tooDeep) ?? damage[0]!;
  const cause = first.tooDeep ? `nested more than ${MOST_DEPTH} levels deep` : "syntax that the grammar does not know";
  const others = damage.length > 1 ? `, and ${damage.length - 1} more` : "";
  return `${cause} at line ${lines.lineAt(first.start)}${others}`;
}

const frameworkImports = memoise(({ frameworks = [] }: Language): RegExp | undefined => {
  const patterns = frameworks.flatMap(({ signs }) => signs.imports?.source ?? []);
  return patterns.length > 0 ? new RegExp(patterns.join("|")) : undefined;
});

/** The keys of the frameworks that a file shows to be in use. */
function frameworkKeys(language: Language, path: string, { imports, references }: Bodies): number[] {
  const shows = ({ signs }: Framework): boolean =>
    signs.paths?.test(path) === true ||
    imports.some(({ specifier }) => signs.imports?.test(specifier)) ||
    (signs.calls !== undefined && references.some(({ kind, name }) => kind === "call" && signs.calls!.test(name)));
  return (language.frameworks ?? []).filter(shows).map((framework) => frameworkKey(frameworkName(language, framework)));
}

export const languageFor = (path: string, text: string, assumed: string): Language =>
  languages[languages[assumed]!.refine?.(path, text) ?? assumed]!;

/** All that parsing learns of one file of code, from its path and text alone. */
export const extractCode = (path: string, text: string, assumed: string): Promise<ExtractedCode> =>
  extractAs(languageFor(path, text, assumed), path, text);

export async function extractAs(language: Language, path: string, text: string): Promise<ExtractedCode> {
  const parts = await language.parse(path, text);
  const trees = parts.map(({ tree }) => tree);
  const outline = newOutline(path, language.name);
  if (language.isTestPath(path)) outline.root.flags |= Flag.Test;
  holdsStubs.set(outline.root, mayHoldStubs(path, text));

  const builder = new Builder(outline, trees[0]!, text, frameworkImports(language));
  for (const { tree, extract } of parts) {
    builder.tree = tree;
    extract(builder);
  }
  const bodies = builder.finish();

  const { lines } = builder;
  const moduleId = moduleIdOf(language, modulePathOf(language, path));
  const symbols = symbolRows([...builder.symbols.values()], { ...language, text, lines, moduleId });
  const keys = pathKeys(path);
  for (const key of outline.published.keys()) keys.push(publishedKey(key));
  if (isUntyped.of(outline.root) || (bodies.stores.length > 0 && language.policy.inference)) keys.push(FLOWS_KEY);
  if (!outline.isPrelude) keys.push(...frameworkKeys(language, path, bodies));
  const encoded = encodeFacts(outline, bodies, lines);
  const damage = trees.flatMap((tree) => tree.damage());
  return {
    language: language.name,
    status: damage.length > 0 ? "recovered" : "clean",
    detail: describeDamage(damage, lines),
    errorChars: damage.reduce((sum, { start, end }) => sum + end - start, 0),
    moduleId,
    symbols,
    strings: stringsOf(language, trees, text),
    facts: { outline: encoded.outline, bodies: encoded.bodies, keys: new Uint32Array(keys) },
  };
}

/** Runs tree-sitter on a file and reads nothing of the result: the floor that benchmarks compare parsing with. */
export async function bareParse(path: string, text: string, assumed: string): Promise<void> {
  await parseSyntax(languageFor(path, text, assumed).grammar(path), text, 0);
}
