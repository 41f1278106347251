/**
 * Reads the output of `git diff-tree` and `git diff-index` as it arrives, holding one file at a time. Each file has
 * an encoding of its own, so the text and heading of a hunk are left as one character a byte.
 */
import { asBuffer } from "../../project/decode.ts";
import type { ChangeStatus, HunkRow, Omission } from "../../schema/tables/history.ts";

/** Past this size the text of a patch is left out; its line numbers are always kept. */
const MOST_FILE_PATCH_BYTES = 128 * 1024;

/** `git log -L` does not use the indent heuristic either, and line ranges should travel as they do there. */
export const PATCH = ["--patch", "--no-indent-heuristic"];

export type Hunk = Omit<HunkRow, "commit_hash" | "path">;

export interface FilePatch {
  path: string;
  oldPath: string | null;
  status: ChangeStatus;
  additions: number;
  deletions: number;
  /** As in `file_changes.edits`. */
  edits: string[];
  hunks: Hunk[];
  omitted: Omission | null;
}

export interface ParsedPatch extends FilePatch {
  oldBlob: string;
  newBlob: string;
  /** Of the hunks' lines. */
  bytes: number;
}

const BLOBS = /^index (\w+)\.\.(\w+)/;
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
/** Symbolic links and submodules have patches too, but are no files of the project. */
const NOT_A_FILE = /^(?:new file mode|deleted file mode|index \S+) 1[26]0000$/;
const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

function unquote(path: string): string {
  if (!/["\x80-\xff]/.test(path)) return path;
  const unescape = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code);
  const bytes = path.startsWith('"') ? path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescape) : path;
  return Buffer.from(bytes, "latin1").toString();
}

/** Unless the file is renamed, which later lines say, the header holds one path twice, so spaces in it do no harm. */
const pathOfHeader = (paths: string): string => unquote(paths.slice((paths.length + 1) / 2)).slice("b/".length);

export const emptyPatch = (
  path: string,
  status: ChangeStatus = "modified",
  oldPath: string | null = null,
): FilePatch => ({
  path,
  oldPath,
  status,
  additions: 0,
  deletions: 0,
  edits: [],
  hunks: [],
  omitted: null,
});

export const parsedPatch = (path: string): ParsedPatch =>
  Object.assign(emptyPatch(path), { oldBlob: "", newBlob: "", bytes: 0 });

export const withoutText = (patch: ParsedPatch): ParsedPatch => ({
  ...patch,
  hunks: [],
  bytes: 0,
  omitted: "too_large",
});

/** The hunk being read: where the next line falls, and the run of changed lines that it would extend. */
interface OpenHunk {
  hunk: Hunk;
  text: string;
  oldLine: number;
  newLine: number;
  removed: number;
  added: number;
}

class PatchReader {
  readonly finished: ParsedPatch[] = [];
  private file: ParsedPatch | undefined;
  private open: OpenHunk | undefined;

  /** Takes whole lines, each with its line end. */
  read(lines: string, start = 0, end = lines.length): void {
    for (let at = start; at < end;) {
      if (this.open) at = this.readHunkLines(this.open, lines, at, end);
      if (at < end) this.readLine(lines.slice(at, (at = lines.indexOf("\n", at) + 1) - 1));
    }
  }

  private readLine(line: string): void {
    this.closeHunk();
    if (line.startsWith("diff --git ")) {
      this.closeFile();
      this.file = parsedPatch(pathOfHeader(line.slice("diff --git ".length)));
    } else if (this.file) this.readHeaderLine(this.file, line);
  }

  private readHeaderLine(file: ParsedPatch, line: string): void {
    const header = HUNK_HEADER.exec(line);
    if (header) this.openHunk(header);
    else if (NOT_A_FILE.test(line)) this.file = undefined;
    else if (line.startsWith("index ")) [, file.oldBlob = "", file.newBlob = ""] = BLOBS.exec(line) ?? [];
    else if (line.startsWith("new file mode")) file.status = "added";
    else if (line.startsWith("deleted file mode")) file.status = "deleted";
    else if (line.startsWith("Binary files ")) file.omitted = "binary";
    else if (line.startsWith("rename from ")) file.oldPath = unquote(line.slice("rename from ".length));
    else if (line.startsWith("rename to ")) {
      file.path = unquote(line.slice("rename to ".length));
      file.status = "renamed";
    }
  }

  private openHunk(header: RegExpExecArray): void {
    const hunk: Hunk = {
      old_start: Number(header[1]),
      old_lines: Number(header[2] ?? 1),
      new_start: Number(header[3]),
      new_lines: Number(header[4] ?? 1),
      heading: header[5]!,
      text: "",
    };
    // An empty side names the line before the change, not the line at it.
    const oldLine = hunk.old_start + Number(hunk.old_lines === 0);
    const newLine = hunk.new_start + Number(hunk.new_lines === 0);
    this.open = { hunk, text: "", oldLine, newLine, removed: 0, added: 0 };
  }

  /** Returns where the hunk's lines end. They are nearly all of the output, so they are not cut apart. */
  private readHunkLines(open: OpenHunk, lines: string, start: number, end: number): number {
    let at = start;
    for (; at < end; at = lines.indexOf("\n", at) + 1) {
      const mark = lines[at];
      if (mark === "+") open.added++;
      else if (mark === "-") open.removed++;
      else if (mark === " ") {
        this.closeRun(open);
        open.oldLine++;
        open.newLine++;
      } else if (mark !== "\\") break;
    }
    if ((this.file!.bytes += at - start) <= MOST_FILE_PATCH_BYTES) open.text += lines.slice(start, at);
    return at;
  }

  private closeRun(open: OpenHunk): void {
    if (open.removed + open.added === 0) return;
    const file = this.file!;
    file.edits.push(`${open.oldLine},${open.removed},${open.newLine},${open.added}`);
    file.deletions += open.removed;
    file.additions += open.added;
    open.oldLine += open.removed;
    open.newLine += open.added;
    open.removed = open.added = 0;
  }

  private closeHunk(): void {
    if (!this.open) return;
    this.closeRun(this.open);
    this.open.hunk.text = this.open.text.slice(0, -1);
    this.file!.hunks.push(this.open.hunk);
    this.open = undefined;
  }

  closeFile(): void {
    this.closeHunk();
    const { file } = this;
    this.file = undefined;
    if (file) this.finished.push(file.bytes > MOST_FILE_PATCH_BYTES ? withoutText(file) : file);
  }
}

/** Yields the files that have been read whole; if the stream fails, the file that it was in is not yielded. */
export async function* parsePatches(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<ParsedPatch[]> {
  const reader = new PatchReader();
  let unfinishedLine = "";
  for await (const chunk of chunks) {
    const text = asBuffer(chunk).toString("latin1");
    const [start, end] = [text.indexOf("\n") + 1, text.lastIndexOf("\n") + 1];
    // Joining the whole chunk to the unfinished line would copy it.
    if (end > 0) reader.read(unfinishedLine + text.slice(0, start));
    reader.read(text, start, end);
    unfinishedLine = (end > 0 ? "" : unfinishedLine) + text.slice(end);
    yield reader.finished.splice(0);
  }
  reader.closeFile();
  yield reader.finished;
}
