/** The first row is the header. No cell may hold a line end. */
export function markdownTable(rows: readonly (readonly string[])[], rule?: readonly string[]): string {
  const [header = [], ...body] = rows;
  return [header, rule ?? header.map(() => "---"), ...body]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
