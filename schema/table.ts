/** One declaration of a table gives its row type, its SQL and its documentation. */

export interface Column<Value> {
  readonly sqlType: string;
  readonly doc: string;
  /** Carries the type of the column's values; never set. */
  readonly value?: Value;
}

export type Columns = Readonly<Record<string, Column<unknown>>>;

export const text = <Value extends string = string>(doc: string): Column<Value> => ({ sqlType: "VARCHAR", doc });
export const integer = (doc: string): Column<number> => ({ sqlType: "INTEGER", doc });
export const real = (doc: string): Column<number> => ({ sqlType: "DOUBLE", doc });
export const flag = (doc: string): Column<boolean> => ({ sqlType: "BOOLEAN", doc });
/** Written as an ISO 8601 string in UTC. */
export const timestamp = (doc: string): Column<string> => ({ sqlType: "TIMESTAMP", doc });
export const blob = (doc: string): Column<Uint8Array> => ({ sqlType: "BLOB", doc });
export const list = <Value extends string | number>(element: Column<Value>): Column<readonly Value[]> => ({
  sqlType: `${element.sqlType}[]`,
  doc: element.doc,
});
export const nullable = <Value>(column: Column<Value>): Column<Value | null> => column;

/** A table with rows of its own, stored as Parquet segments. */
export interface Table<C extends Columns = Columns> {
  readonly name: string;
  readonly doc: string;
  readonly columns: C;
  /** The column that names who owns a row. A refresh replaces all rows of an owner, and no others. */
  readonly owner: string;
  /** The order of rows in a segment, chosen for the most frequent look-up. Only its first column is always kept to. */
  readonly sort: readonly string[];
  /** A look-up decompresses a whole group of rows, so a table of large rows asks for small groups: more than 64. */
  readonly rowsPerGroup?: number;
  readonly corrects?: readonly Correction[];
}

/**
 * A table has one writer, so a stage that knows better than an earlier one cannot change its rows. It writes a table of
 * its own, and readers are shown the two together under the first one's name. For example, the linker writes `refs` and
 * Clang `compiler_calls`; if Clang fails, its table is emptied, and `refs` is the linker's again.
 */
export interface Correction {
  readonly table: Table;
  /** A SELECT of the corrected table, given its rows and the correction's as subqueries. */
  sql(rows: string, corrections: string): string;
}

/** A table that is computed from others whenever it is read. */
export interface View {
  readonly name: string;
  readonly doc: string;
  readonly columns: Columns;
  readonly sql: string;
}

export type Row<T extends { readonly columns: Columns }> = {
  -readonly [Name in keyof T["columns"]]: T["columns"][Name] extends Column<infer Value> ? Value : never;
};

export const defineTable = <C extends Columns>(
  table: Table<C> & { owner: keyof C; sort: readonly (keyof C)[] },
): Table<C> => table;

export const defineView = <V extends View>(view: V): V => view;
