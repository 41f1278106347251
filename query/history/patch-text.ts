/** Stored hunks as a unified patch, or as code before and after. */
import type { FileChangeRow, HunkRow } from "../../schema/tables/history.ts";
import { sizeOf } from "../core/budget.ts";
import { clip } from "../core/text.ts";

export type Hunk = Omit<HunkRow, "commit_hash">;
export type PatchedFile = Omit<FileChangeRow, "commit_hash" | "edits">;

export type Pair = Pick<Hunk, "path" | "heading" | "old_start" | "new_start"> & { before: string; after: string };

const side = (lines: readonly string[], mark: "-" | "+"): string[] =>
  lines.filter((line) => line[0] === " " || line[0] === mark).map((line) => line.slice(1).replace(/\r$/, ""));

export function pairOf({ path, heading, old_start, new_start, text }: Hunk): Pair {
  const textOf = (mark: "-" | "+"): string => side(text.split("\n"), mark).join("\n");
  return { path, heading, old_start, new_start, before: textOf("-"), after: textOf("+") };
}

/** Cuts a hunk into consecutive hunks of at most about `bytes` each. A longer line is clipped. */
export function splitHunk(hunk: Hunk, bytes: number): Hunk[] {
  if (sizeOf(hunk.text) <= bytes) return [hunk];
  const groups: string[][] = [];
  let room = 0;
  for (const whole of hunk.text.split("\n")) {
    const line = sizeOf(whole) > bytes ? clip(whole, Math.floor(bytes / 6)) : whole;
    room -= sizeOf(line);
    if (room < 0) {
      groups.push([]);
      room = bytes - sizeOf(line);
    }
    groups.at(-1)!.push(line);
  }
  // As in a header, a side without lines is placed at the line before.
  let oldLine = hunk.old_start + Number(hunk.old_lines === 0);
  let newLine = hunk.new_start + Number(hunk.new_lines === 0);
  return groups.map((lines) => {
    const [old_lines, new_lines] = [side(lines, "-").length, side(lines, "+").length];
    const starts = { old_start: oldLine - Number(old_lines === 0), new_start: newLine - Number(new_lines === 0) };
    oldLine += old_lines;
    newLine += new_lines;
    return { ...hunk, ...starts, old_lines, new_lines, text: lines.join("\n") };
  });
}

const quoted = (path: string): string => (/["\\\t\n\r]/.test(path) ? JSON.stringify(path) : path);

/** In the form that `git apply` reads, but without file modes, which are not stored. */
export function unifiedPatch({ path, old_path, status }: PatchedFile, hunks: readonly Hunk[]): string {
  const [before, after] = [quoted(`a/${old_path ?? path}`), quoted(`b/${path}`)];
  const lines = [`diff --git ${before} ${after}`];
  if (old_path !== null) lines.push(`rename from ${quoted(old_path)}`, `rename to ${quoted(path)}`);
  if (status === "added") lines.push("new file mode 100644");
  if (status === "deleted") lines.push("deleted file mode 100644");
  if (hunks.length > 0) {
    lines.push(`--- ${status === "added" ? "/dev/null" : before}`, `+++ ${status === "deleted" ? "/dev/null" : after}`);
  }
  for (const { old_start, old_lines, new_start, new_lines, heading, text } of hunks) {
    lines.push(`@@ -${old_start},${old_lines} +${new_start},${new_lines} @@ ${heading}`.trimEnd(), text);
  }
  return `${lines.join("\n")}\n`;
}
