/** What changed symbols mean to code outside the project. */
import { posix } from "node:path";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { isValueKind } from "../../schema/vocabulary.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";
import { type SymbolChange } from "./symbol-diff.ts";

export interface ApiChange {
  change: "added" | "removed" | "renamed" | "moved" | "signature";
  symbol: string;
  /** The `symbol` is a route, such as `POST /login`. */
  is_route?: true;
  path: string;
  line: number;
  before: string | undefined;
  after: string | undefined;
}

export const isPublic = (symbol: SymbolRow | undefined): symbol is SymbolRow =>
  symbol?.is_exported === true && !symbol.is_test;

/** Tells whether code outside the project may use a symbol. A file that the graph lacks is like its neighbours. */
export async function apiTest(graph: Graph): Promise<ApiTest> {
  const files = await graph.rows<{ path: string; is_application: boolean }>(sql`
    SELECT path, path IN (FROM application_files) AS is_application FROM files WHERE kind = 'code' ORDER BY path`);
  const kinOf = (path: string): string => `${posix.dirname(path)}/*${posix.extname(path)}`;
  const known = new Map(
    files.flatMap(({ path, is_application: is }) => [[path, is] as const, [kinOf(path), is] as const]),
  );
  return (symbol): symbol is SymbolRow =>
    isPublic(symbol) && !(known.get(symbol.path) ?? known.get(kinOf(symbol.path)));
}

type ApiTest = (symbol: SymbolRow | undefined) => symbol is SymbolRow;

/** A signature without its layout, and without the value that a variable starts with. */
const promiseOf = ({ kind, signature }: SymbolRow): string =>
  (isValueKind(kind) ? signature.replace(/\s*=(?!>).*/s, "") : signature)
    .replace(/\s+|,(?=\s*[)\]}>])/g, "")
    .replaceAll("'", '"');

function apiChangeOf({ change, before, after }: SymbolChange, isApi: ApiTest): ApiChange[] {
  const entry = (kind: ApiChange["change"], { qualified_name: symbol, path, line }: SymbolRow): ApiChange[] => [
    { change: kind, symbol, path, line, before: before?.signature, after: after?.signature },
  ];
  if (!isApi(before)) return isApi(after) ? entry("added", after) : [];
  if (!isApi(after)) return entry("removed", before);
  if (change === "renamed" || before.module_id !== after.module_id)
    return entry(change === "renamed" ? change : "moved", after);
  return promiseOf(before) === promiseOf(after) ? [] : entry("signature", after);
}

/** Of a member that is defined out of line, the declaration is the API. */
export const apiChangesAmong = (changes: readonly SymbolChange[], isApi: ApiTest): ApiChange[] =>
  changes
    .filter(({ before, after }) => !before?.is_out_of_line && !after?.is_out_of_line)
    .flatMap((change) => apiChangeOf(change, isApi));
