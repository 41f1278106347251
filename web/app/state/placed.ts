/** In a workspace, a path or an id means something only with its repository. An answer states that as seldom as it can. */

type Fields = Record<string, unknown>;

/** Gives each place its repository, and makes each id one that the whole workspace takes. Rows of SQL stay as they are. */
export function withRepositories<Value>(value: Value, around?: string): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => withRepositories(item, around)) as Value;
  const { repository = around, id, path } = value as Fields & { repository?: string };
  const fields: Fields = Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, name === "rows" ? field : withRepositories(field, repository)]),
  );
  if (repository !== undefined && (path !== undefined || id !== undefined)) fields.repository = repository;
  if (repository !== undefined && typeof id === "string") fields.id = `${repository}:${id}`;
  return fields as Value;
}
