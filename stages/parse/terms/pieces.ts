/** Cuts a file into pieces that do not overlap, each of the lines of one unit. */
import type { Lines } from "../../../languages/facts/lines.ts";

export interface LineRange {
  readonly start_line: number;
  readonly end_line: number;
}

export interface Piece<Unit> extends LineRange {
  /** The innermost unit around the lines. */
  readonly unit: Unit | undefined;
}

const LIMIT_CHARS = 2500;

/** A long unit is cut at the first blank line past `targetChars`, and at the limit if none comes. */
export function cutIntoPieces<Unit extends LineRange>(
  lines: Lines,
  units: readonly Unit[],
  targetChars: number,
): Piece<Unit>[] {
  const owners = new Array<Unit | undefined>(lines.count + 1).fill(undefined);
  const outermostFirst = units.toSorted((a, b) => a.start_line - b.start_line || b.end_line - a.end_line);
  for (const unit of outermostFirst) owners.fill(unit, unit.start_line, unit.end_line + 1);

  const pieces: Piece<Unit>[] = [];
  for (let next = 1; next < owners.length;) {
    const start = next++;
    if (isBlank(lines.textOf(start))) continue;
    const unit = owners[start];
    for (; next < owners.length && owners[next] === unit; next++) {
      const size = lines.endOf(next - 1) - lines.startOf(start);
      if (size > LIMIT_CHARS || (size > targetChars && isBlank(lines.textOf(next)))) break;
    }
    pieces.push({ unit, start_line: start, end_line: next - 1 });
  }
  return pieces;
}

const isBlank = (line: string): boolean => !/\S/.test(line);
