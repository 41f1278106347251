/** The aliases of bundlers, Babel and Jest, in the form of the `paths` of a tsconfig.json. */

/** A specifier and its path. A `*` in both stands for the same text. */
export type Alias = readonly [specifier: string, path: string];

/** A double stands in for a module only in tests, and an import is read as what the program runs. */
const DOUBLE = /mock|stub/i;

/** A key that is a regular expression. It is never run: one that is more than a prefix and a rest is left out. */
export function mappedPattern(expression: string, target: string): Alias[] {
  const [, prefix, rest, end] = /^\^?((?:\\\W|[\w@~#/-])+)(\(\.[*+]\??\))?(\$)?$/.exec(expression) ?? [];
  if (prefix === undefined || DOUBLE.test(target)) return [];
  const [key, path] = [prefix.replaceAll("\\", ""), target.replace(/^<rootDir>\/*/, "./")];
  if (rest) return [[`${key}*`, path.replace(/\$1|\\+1/, "*")]];
  return [end ? [key, path] : [`${key}*`, `${path}/*`]];
}

/** A plain key stands for itself and for all below it, unless it ends in webpack's `$`. */
export function aliasPatterns(key: string, target: string): Alias[] {
  if (key.startsWith("^")) return mappedPattern(key, target);
  if (DOUBLE.test(target)) return [];
  if (/.\$$/.test(key)) return [[key.slice(0, -1), target]];
  const [name, path] = [key.replace(/\/\*?$/, ""), target.replace(/\/\*$/, "")];
  return [
    [name, path],
    [`${name}/*`, `${path}/*`],
  ];
}
