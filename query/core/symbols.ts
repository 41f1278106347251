import type { FileRow, RefRow, SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import type { Lookup } from "./lookup.ts";
import { rawSql, sql, type Sql } from "./sql.ts";
import { clip } from "./text.ts";
import { keyOf, placedIn, type Placed } from "./workspace.ts";

const BRIEF_COLUMNS = ["id", "name", "qualified_name", "kind", "path", "line", "signature"] as const;

const MOST_SIGNATURE_CHARACTERS = 240;

/** A symbol as answers cite it. */
export type BriefSymbol<Kind extends string = SymbolRow["kind"]> = Pick<
  SymbolRow,
  Exclude<(typeof BRIEF_COLUMNS)[number], "kind">
> & { kind: Kind } & Placed;

/** A symbol, a file, a module or a folder as answers cite it. */
export type CitedTarget = Pick<BriefSymbol<string>, "kind" | "path" | "name"> & Partial<BriefSymbol<string>>;

export function brief<Kind extends string>(symbol: BriefSymbol<Kind>): BriefSymbol<Kind> {
  const { id, name, qualified_name, kind, path, line, signature } = symbol;
  return placedIn(symbol, {
    id,
    name,
    qualified_name,
    kind,
    path,
    line,
    signature: clip(signature, MOST_SIGNATURE_CHARACTERS),
  });
}

/** The columns of a `BriefSymbol`, from `symbols` under the given alias. */
export const briefColumns = (alias: string): Sql =>
  rawSql(BRIEF_COLUMNS.map((column) => `${alias}.${column}`).join(", "));

export const isTypeId = (id: string): boolean => id.startsWith("cls_");

/** Stands for the code at the top of a file, around a site that lies in no symbol. */
export const topOfFile = ({
  source_id,
  path,
  line,
}: Pick<RefRow, "source_id" | "path" | "line">): BriefSymbol<string> & { is_test?: boolean } => ({
  ...{ id: source_id, name: path, qualified_name: path, kind: "module", path, line, signature: "" },
});

export const fileOf = ({ repository, path }: Placed & { path: string }): string => keyOf({ repository, id: path });

export const place = (at: Placed & { path: string; line: number }): string => `${fileOf(at)}:${at.line}`;

/** A symbol as a row of a table for people. */
export const symbolRow = (symbol: BriefSymbol<string>): Record<string, unknown> => ({
  symbol: symbol.qualified_name,
  kind: symbol.kind,
  at: place(symbol),
  signature: symbol.signature,
});

const symbolsBy = (key: keyof SymbolRow): Lookup<SymbolRow> => ({
  rows: sql`SELECT * FROM symbols`,
  key,
  order: "path, line, id",
});

/** A handler without a name is no symbol, but is asked about like one. It goes by its route. */
export const INLINE_HANDLERS = sql`
  SELECT r.id, method || ' ' || url AS name, method || ' ' || url AS qualified_name, 'function' AS kind, path, line,
         least(line, first_line) AS start_line, least(last_line + 1, f.lines) AS end_line, module_id, '' AS signature,
         false AS is_exported, is_test, 1 AS complexity, language, 'private' AS visibility, false AS is_declaration, family
  FROM routes r JOIN files f USING (path)
  WHERE first_line IS NOT NULL`;

export const symbolsById: Lookup<SymbolRow> = { ...symbolsBy("id"), more: INLINE_HANDLERS };
export const symbolsByName = symbolsBy("name");
export const symbolsByPath = symbolsBy("path");

export type CitedSymbol = BriefSymbol & Pick<SymbolRow, "is_test" | "is_declaration" | "family">;

/** Half as costly to fetch as `symbolsById`, for the symbols that an answer only cites. */
export const citedSymbolsById: Lookup<CitedSymbol> = {
  ...symbolsById,
  key: "id",
  columns: [...BRIEF_COLUMNS, "is_test", "is_declaration", "family"],
};

export const filesByPath: Lookup<FileRow> = { rows: sql`SELECT * FROM files`, key: "path", order: "path" };

export const testFilesAmong = async (graph: Graph, paths: readonly string[]): Promise<Set<string>> =>
  new Set((await graph.lookup(filesByPath, paths)).filter(({ is_test }) => is_test).map(({ path }) => path));

/** The line that heads an answer about a symbol, for people. */
export const heading = (symbol: BriefSymbol<string>): string =>
  `${symbol.kind} ${symbol.qualified_name}  ${place(symbol)}`;

/** The first sentence or line of a documentation comment, as a field to spread into an item. */
export function summaryOf({ doc }: Pick<SymbolRow, "doc">): { summary?: string } {
  const sentence = doc
    ?.trim()
    .split(/(?<=[.。])\s|\n\s*\n/)[0]
    ?.replace(/\s+/g, " ");
  return sentence ? { summary: clip(sentence, 160) } : {};
}
