/** The lists that queries pass around: the keys of their items, and their usual orders. */

export const distinct = (words: readonly string[]): string[] => [...new Set(words)];

export const idsIn = (items: readonly { readonly id: string }[]): string[] => distinct(items.map(({ id }) => id));

export const pathsIn = (items: readonly { readonly path: string }[]): string[] =>
  distinct(items.map(({ path }) => path));

export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

export const byPlace = (a: { path: string; line: number }, b: typeof a): number =>
  a.path === b.path ? a.line - b.line : byPath(a, b);

export const testsLast = (a: { is_test?: boolean }, b: typeof a): number =>
  Number(a.is_test ?? false) - Number(b.is_test ?? false);
