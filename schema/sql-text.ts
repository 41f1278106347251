/** Quoting for the places where DuckDB takes no parameter: views, COPY, ATTACH and SET. */

export const sqlString = (value: string): string => `'${value.replaceAll("'", "''")}'`;

export const sqlName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The condition that a column has one of the values. */
export const isAmong = (column: string, values: readonly string[]): string =>
  values.length > 0 ? `${column} IN (${[...new Set(values)].map(sqlString).join(", ")})` : "false";
