import type { Answer, Block, Query } from "../query/core/define.ts";

const isRow = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function fieldBlock([name, value]: [string, unknown]): Block {
  const title = name.replaceAll("_", " ");
  if (!Array.isArray(value))
    return isRow(value) ? { title, rows: [value] } : value === null ? undefined : `${title}: ${value}`;
  if (value.length === 0) return `${title}: none`;
  return value.every(isRow) ? { title, rows: value } : [title, ...value].join("\n  ");
}

export function blocksOf(query: Query, answer: Answer, flags: Record<string, unknown> = {}): Block[] {
  const { graph_status, generation, generated_at, truncated, next_cursor, totals, stale_files, ...own } = answer;
  const { blind_spots = [], ...body } = own;
  return [
    ...(query.show?.(answer, flags) ?? Object.entries(body).map(fieldBlock)),
    blind_spots.map((spot) => `Blind spot: ${spot}`).join("\n"),
  ];
}

/** What the common fields have to say to a person. */
export function remarksOn({ graph_status, stale_files, truncated, next_cursor, omitted }: Answer): string[] {
  return [
    graph_status === "partial" && "The graph is partial; `brain info` says what is missing.",
    stale_files &&
      `Changed since the graph was built: ${stale_files.join(", ")}. Run \`brain pipeline run --changed\`.`,
    // An answer that names what it omitted has said so itself.
    truncated && !omitted && `There is more${next_cursor ? `; go on with --cursor ${next_cursor}` : ""}.`,
  ].filter((remark) => typeof remark === "string");
}
