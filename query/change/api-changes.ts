/** What changed symbols mean to code outside the project. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import { type SymbolChange } from "./symbol-diff.ts";

export interface ApiChange {
  change: "added" | "removed" | "renamed" | "moved" | "signature";
  symbol: string;
  path: string;
  line: number;
  before: string | undefined;
  after: string | undefined;
}

export const isPublic = (symbol: SymbolRow | undefined): symbol is SymbolRow =>
  symbol?.is_exported === true && !symbol.is_test;

function apiChangeOf({ change, before, after }: SymbolChange): ApiChange[] {
  const entry = (kind: ApiChange["change"], { qualified_name: symbol, path, line }: SymbolRow): ApiChange[] => [
    { change: kind, symbol, path, line, before: before?.signature, after: after?.signature },
  ];
  if (!isPublic(before)) return isPublic(after) ? entry("added", after) : [];
  if (!isPublic(after)) return entry("removed", before);
  if (change === "renamed" || before.module_id !== after.module_id)
    return entry(change === "renamed" ? change : "moved", after);
  return before.signature === after.signature ? [] : entry("signature", after);
}

/** Those that can break a user come first. Of a member that is defined out of line, the declaration is the API. */
export const apiChangesAmong = (changes: readonly SymbolChange[]): ApiChange[] =>
  changes
    .filter(({ before, after }) => !before?.is_out_of_line && !after?.is_out_of_line)
    .flatMap(apiChangeOf)
    .sort((a, b) => Number(a.change === "added") - Number(b.change === "added"));
