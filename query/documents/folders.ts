import { groupBy } from "../../schema/group.ts";
import type { FileRow } from "../../schema/tables/code.ts";

export type Sized = Pick<FileRow, "path" | "lines">;
export type Folder = Sized & { files: number };

/** A folder with more than this share of the code is shown as its parts. */
const LARGEST_SHARE = 0.3;

const linesIn = (files: readonly Sized[]): number => files.reduce((sum, file) => sum + file.lines, 0);

/** Divides the code into folders of a size worth naming, largest first. Each file counts in exactly one. */
export function mainFolders(files: readonly Sized[]): Folder[] {
  const largest = linesIn(files) * LARGEST_SHARE;
  const divide = (folder: string, inside: readonly Sized[]): Folder[] => {
    const parts = groupBy(inside, ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1) || folder);
    return [...parts].flatMap(([path, part]) =>
      path !== folder && linesIn(part) > largest
        ? divide(path, part)
        : { path: path || "./", files: part.length, lines: linesIn(part) },
    );
  };
  return divide("", files).sort((a, b) => b.lines - a.lines);
}
