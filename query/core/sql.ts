export type SqlValue = string | number | boolean | null;

/** A statement, or a part of one, with its values apart from its text. */
export class Sql {
  constructor(
    readonly text: string,
    readonly values: readonly SqlValue[] = [],
  ) {}
}

/** For DuckDB's client. A statement that is given a list of values, even an empty one, is planned twice. */
export const boundBy = ({ values }: Sql): SqlValue[] | undefined => (values.length > 0 ? [...values] : undefined);

type Part = Sql | SqlValue | undefined | readonly (Sql | SqlValue)[];

function toSql(part: Part): Sql {
  if (part instanceof Sql) return part;
  if (part === undefined || part === null) return new Sql("NULL");
  if (typeof part !== "object") return new Sql("?", [part]);
  // Neither IN nor NOT IN accepts an empty list, but both accept a query without rows.
  return part.length === 0 ? new Sql("SELECT NULL WHERE false") : joinSql(part.map(toSql), ", ");
}

/** Binds each value. A nested `sql` is spliced in, and an array becomes a list, as in `IN (${ids})`. */
export function sql(strings: TemplateStringsArray, ...parts: Part[]): Sql {
  const fragments = parts.map(toSql);
  return new Sql(
    strings.map((text, index) => text + (fragments[index]?.text ?? "")).join(""),
    fragments.flatMap((fragment) => fragment.values),
  );
}

const joinSql = (fragments: readonly Sql[], separator: string): Sql =>
  new Sql(
    fragments.map((fragment) => fragment.text).join(separator),
    fragments.flatMap((fragment) => fragment.values),
  );

/** Text of the program's own, such as a column's name. Never a user's. */
export const rawSql = (text: string): Sql => new Sql(text);

/** Any number of strings as one bound value, for `IN (…)` and `FROM (…)`. Its column is `value`. */
export const stringSet = (values: Iterable<string>): Sql =>
  sql`SELECT unnest(from_json(${JSON.stringify([...values])}, '["VARCHAR"]')) AS value`;

/** A SELECT of the given rows, which are bound as one value. `types` has the SQL type of each column. */
export const jsonRows = <Row>(rows: readonly Row[], types: Record<keyof Row, string>): Sql =>
  sql`SELECT unnest(from_json(${JSON.stringify(rows)}, '[${rawSql(JSON.stringify(types))}]'), recursive := true)`;

const MOST_LISTED_VALUES = 64;
const SORT_COLUMNS = ["path", "term", "word"];

/**
 * `column IN (…)`, in the form that reads least. On the column that a segment is sorted by, `IN` skips whole row
 * groups. On others it skips none, and only `list_contains` is applied before the rest of a row is decoded.
 */
export function isOneOf(column: string, values: readonly string[]): Sql {
  const name = rawSql(column);
  if (values.length > MOST_LISTED_VALUES) return sql`${name} IN (${stringSet(values)})`;
  const skips = SORT_COLUMNS.includes(column) || values.length < 2;
  return skips ? sql`${name} IN (${values})` : sql`list_contains([${values}], ${name})`;
}
