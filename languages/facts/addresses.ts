/**
 * An **address** is a name for a declaration that no other in the project has, and that moving its lines does not change:
 * the id of a symbol, or the path of a file. Any other is counted among its namesakes in the nearest symbol, as in
 * `fn_1a2b/cb#0`. What stands before the count is its **stem**.
 */
import { addTo, enclosing, isLocal, type Decl } from "./model.ts";
import { isStoredIn } from "./notes.ts";

export const hasAddress = (decl: Decl): boolean => (isLocal(decl) ? isStoredIn.of(decl) : decl.kind !== "block");

const stemOf = (decl: Decl): string =>
  decl.id ?? `${enclosing(decl, ({ id }) => id !== undefined)?.id ?? decl.file.path}/${decl.name || decl.kind}`;

/** The declarations that have each stem, in the order of their counts. */
export function byStem(decls: readonly (Decl | undefined)[]): Map<string, Decl[]> {
  const table = new Map<string, Decl[]>();
  for (const decl of decls) if (decl && decl.kind !== "file" && hasAddress(decl)) addTo(table, stemOf(decl), decl);
  return table;
}

export const joinAddress = (stem: string, count: number): string => `${stem}#${count}`;

/** The id of a symbol has no count. */
export function splitAddress(address: string): [stem: string, count: number | undefined] {
  const mark = address.lastIndexOf("#");
  return mark < 0 ? [address, undefined] : [address.slice(0, mark), Number(address.slice(mark + 1))];
}
