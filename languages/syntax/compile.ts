/**
 * Compiles or unpacks a binary for Node on its first use, since an installation may run no script. It is kept in the installation,
 * or in the user's cache where that is read-only.
 */
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { accessSync, constants, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { nativeFolder, userFolder, vendoredFolder } from "../../project/installation.ts";
import { temporaryPath, withTemporaryFolder } from "../../project/temporary.ts";
import { messageOf } from "../../schema/errors.ts";

export interface Recipe {
  readonly name: string;
  /** C files, which may be gzipped. */
  readonly sources: readonly string[];
  readonly flags: readonly string[];
}

export type Note = (message: string) => void;

const FLAGS = [
  // tree-sitter's arrays are grown through a pointer of another type.
  "-fno-strict-aliasing",
  "-std=gnu11",
  "-DNDEBUG",
  "-DTREE_SITTER_HIDE_SYMBOLS",
  "-fPIC",
  "-shared",
  "-fvisibility=hidden",
  `-I${join(vendoredFolder("node-api-headers"), "include")}`,
  ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
];

function canWriteIn(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function unpacked(source: string, scratch: string, index: number): string {
  if (!source.endsWith(".gz")) return source;
  const file = join(scratch, `${index}.c`);
  writeFileSync(file, gunzipSync(readFileSync(source)));
  return file;
}

/** Several processes may do this at once: each renames a whole file into place. */
async function keep(places: readonly string[], write: (draft: string) => Promise<void> | void): Promise<string> {
  const target = places.find((file) => canWriteIn(dirname(file)));
  if (!target) throw new Error(`${userFolder("cache")} is not writable; set XDG_CACHE_HOME`);
  const draft = `${target}.${randomUUID()}`;
  try {
    await write(draft);
    renameSync(draft, target);
    return target;
  } finally {
    rmSync(draft, { force: true });
  }
}

const compile = ({ sources, flags }: Recipe, draft: string): Promise<void> =>
  withTemporaryFolder(temporaryPath(tmpdir()), async (scratch) => {
    const files = sources.map((source, index) => unpacked(source, scratch, index));
    await runCompiler([...FLAGS, ...flags, ...files, "-o", "binary"], scratch);
    copyFileSync(join(scratch, "binary"), draft);
  });

/** Never in the indexed project, where a `.` on the PATH would find the project's own `cc`. */
const runCompiler = (args: readonly string[], cwd: string): Promise<unknown> =>
  promisify(execFile)(process.env.CC || "cc", args, { cwd });

const hasCompiler = (): Promise<boolean> =>
  runCompiler(["--version"], nativeFolder).then(
    () => true,
    () => false,
  );

function placesOf(name: string): string[] {
  const edition = `${readFileSync(join(nativeFolder, "vendor", "DIGEST"), "utf8")}-${process.platform}-${process.arch}`;
  return [nativeFolder, userFolder("cache")].map((folder) => join(folder, "compiled", edition, `${name}.node`));
}

/** The path of the binary that a grammar's package brought; undefined if it has none, or there is no place for it. */
export async function prebuilt(name: string): Promise<string | undefined> {
  const [places, zipped] = [placesOf(basename(name)), join(vendoredFolder(name), "prebuilt.node.gz")];
  const unzip = (draft: string): void => writeFileSync(draft, gunzipSync(readFileSync(zipped)));
  return places.find(existsSync) ?? keep(places, unzip).catch(() => undefined);
}

/** The path of the binary; undefined without a C compiler, or if it fails. */
export async function compiled(recipe: Recipe, note: Note): Promise<string | undefined> {
  if (process.platform === "win32") return undefined;
  const places = placesOf(recipe.name);
  const found = places.find(existsSync);
  if (found || !(await hasCompiler())) return found;
  try {
    return await keep(places, (draft) => {
      note(`Compiling the parser (${recipe.name}). This is done once.`);
      return compile(recipe, draft);
    });
  } catch (error) {
    const cause = /^.*\berror\b.*$/m.exec(messageOf(error))?.[0] ?? messageOf(error);
    note(`Parsing through WASM, which is slower, because ${recipe.name} did not compile: ${cause}`);
    return undefined;
  }
}
