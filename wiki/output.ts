import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { z } from "zod";
import { readUtf8 } from "../project/decode.ts";
import { unlessThrown } from "../project/failures.ts";
import { pathInside } from "../project/root.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { wikiFailed } from "./errors.ts";

const RECORD_FILE = ".brain-wiki.json";

const innerPath = z.string().refine((path) => !isAbsolute(path) && !path.split(/[/\\]/).includes(".."));
/** The record is committed, so it may name any path. A page is never hidden, as the files of `.git` are. */
const pagePath = innerPath.refine((path) => path.endsWith(".md") && !/(^|[/\\])\./.test(path));
const pullRecord = z.object({
  /** The file of each page, by each of its keys. */
  pages: z.record(z.string(), pagePath),
  /** The fingerprint of each file as a pull wrote it. */
  files: z.record(innerPath, z.string()),
});

/** What earlier pulls wrote into a folder. Paths are relative to it. */
export type PullRecord = z.infer<typeof pullRecord>;

/** The real path of the output folder, which need not exist yet. */
export function outputFolder(projectRoot: string, output: string): string {
  const refuse = (problem: string): BrainError =>
    new BrainError("INVALID_ARGUMENT", `The output folder ${output} ${problem}; choose one such as docs/wiki.`);
  const wanted = resolve(projectRoot, output);
  const existing = nearestExisting(wanted);
  if (!fs.existsSync(existing) || !fs.statSync(existing).isDirectory()) throw refuse("is not a folder");
  const folder = join(fs.realpathSync(existing), relative(existing, wanted));
  const inProject = pathInside(projectRoot, folder);
  if (inProject === undefined) throw refuse("is outside the project");
  if (/(^|\/)\./.test(inProject)) throw refuse("is hidden, so it would not be indexed");
  return folder;
}

const nearestExisting = (path: string): string =>
  path === dirname(path) || unlessThrown(() => fs.lstatSync(path)) ? path : nearestExisting(dirname(path));

export function readRecord(folder: string): PullRecord {
  const file = join(folder, RECORD_FILE);
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return { pages: {}, files: {} };
  if (!stats.isFile()) throw wikiFailed(`${file} is not a plain file; delete it, or pull into another folder.`);
  try {
    return pullRecord.parse(JSON.parse(readUtf8(file)));
  } catch {
    throw wikiFailed(`${file} is damaged; restore it from version control, or pull into another folder.`);
  }
}

/** Blind to the line endings and byte order marks that git and editors change. */
export function fingerprint(content: Uint8Array): string {
  const text = Buffer.from(content).toString("latin1");
  const plain = text.replace(/^\xef\xbb\xbf/, "").replaceAll("\r\n", "\n");
  return createHash("sha256").update(plain, "latin1").digest("hex").slice(0, 32);
}

/** What is at a path: nothing, a file with this content, or an obstacle such as a symbolic link on the way. */
export function inspect(folder: string, path: string): "free" | "blocked" | Buffer {
  const file = join(folder, path);
  const existing = nearestExisting(file);
  const stats = fs.lstatSync(existing);
  if (stats.isSymbolicLink() || fs.realpathSync(existing) !== existing) return "blocked";
  if (existing !== file) return stats.isDirectory() ? "free" : "blocked";
  return stats.isFile() ? fs.readFileSync(file) : "blocked";
}

/** Writes everything aside first and then renames it, so that a full disk or a crash leaves no half of a file. */
export function writeFiles(folder: string, files: ReadonlyMap<string, Uint8Array>, record: PullRecord): void {
  const all = [...files, [RECORD_FILE, `${JSON.stringify(record, null, 2)}\n`] as const];
  let drafts: string | undefined;
  try {
    fs.mkdirSync(folder, { recursive: true });
    drafts = fs.mkdtempSync(join(folder, ".pull-"));
    for (const [index, [path, content]] of all.entries()) {
      fs.writeFileSync(join(drafts, String(index)), content);
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    }
    for (const [index, [path]] of all.entries()) fs.renameSync(join(drafts, String(index)), join(folder, path));
  } catch (error) {
    throw wikiFailed(`Cannot write to ${folder} (${messageOf(error)}); mend that and pull again.`);
  } finally {
    if (drafts) fs.rmSync(drafts, { recursive: true, force: true });
  }
}
