/** What the checks of manifests share: how a fault is told, and the test of the values that the linker reads. */

export interface ManifestFault {
  readonly line: number;
  /** As in "not valid JSON". */
  readonly cause: string;
}

export interface Kind {
  /** As in "a string". */
  readonly name: string;
  test(value: unknown): boolean;
}

/** The kind of value under each path of keys, where there is one. The keys are joined by `.`, and `*` is any key. */
export type Shape = Readonly<Record<string, Kind>>;

export const isTable = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isString = (value: unknown): boolean => typeof value === "string";

export const STRING: Kind = { name: "a string", test: isString };
export const STRINGS: Kind = { name: "a string or a list of strings", test: (value) => [value].flat().every(isString) };
export const TABLE: Kind = { name: "a set of keys and values", test: isTable };
export const TABLES: Kind = {
  name: "a list of sets of keys and values",
  test: (value) => Array.isArray(value) && value.every(isTable),
};

export const either = (a: Kind, b: Kind): Kind => ({
  name: `${a.name}, or ${b.name}`,
  test: (value) => a.test(value) || b.test(value),
});

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** Tools write these for "none", as in `"main": false`, so nothing is lost with them. */
const isNothing = (value: unknown): boolean =>
  value === undefined || value === null || value === false || (Array.isArray(value) && value.length === 0);

/** The keys that lead to the first value at a path that is not of a kind. */
function misfit(value: unknown, [key, ...rest]: readonly string[], kind: Kind): string[] | undefined {
  if (key === undefined) return isNothing(value) || kind.test(value) ? undefined : [];
  if (!isTable(value)) return undefined;
  for (const each of key === "*" ? Object.keys(value) : [key]) {
    const below = misfit(value[each], rest, kind);
    if (below) return [each, ...below];
  }
  return undefined;
}

/** Where some keys stand, each after the one before, in a format whose parser keeps no positions. */
export function lineOfKeys(text: string, keys: readonly string[]): number {
  let offset = 0;
  for (const key of keys) {
    const name = key.replace(/[^\w-]/g, ".");
    const pattern = new RegExp(`(?<=^[^#\\n]*)(?<![\\w-])${name}["']?\\s*[=:.\\]]`, "gm");
    pattern.lastIndex = offset;
    offset = pattern.exec(text)?.index ?? offset;
  }
  return lineAt(text, offset);
}

export function shapeFault(
  value: unknown,
  shape: Shape,
  lineOf: (keys: string[]) => number,
): ManifestFault | undefined {
  if (!isTable(value)) return { line: lineOf([]), cause: `not ${TABLE.name}` };
  for (const [path, kind] of Object.entries(shape)) {
    const keys = misfit(value, path.split("."), kind);
    if (keys) return { line: lineOf(keys), cause: `\`${keys.join(".")}\` is not ${kind.name}` };
  }
  return undefined;
}
