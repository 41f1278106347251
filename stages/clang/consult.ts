/** Has Clang read every translation unit of the project, and settles the calls that it binds. */
import {
  appendFileSync,
  existsSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { allEnded } from "../../project/failures.ts";
import { isUsersOwn, mayRead } from "../../project/ownership.ts";
import { pathInside } from "../../project/root.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import type { StageResult } from "../../schema/generation.ts";
import { groupBy, memoise } from "../../schema/group.ts";
import { contentHash } from "../../schema/ids.ts";
import type { FileRow } from "../../schema/tables/code.ts";
import type { StageContext } from "../stage.ts";
import { readUnits, withoutSysroot, type Unit } from "./commands.ts";
import { cacheNameOf, clangVersion, compile, type Compiler } from "./compile.ts";
import { confinement } from "./confine.ts";
import { findCompileCommands } from "./database.ts";
import { settle } from "./settle.ts";

type CodeFile = Pick<FileRow, "path" | "family" | "hash">;

/** Gives the project's path for a file as Clang spells it, if that file is indexed. */
function pathFinder(context: StageContext, code: readonly CodeFile[]): Compiler["pathOf"] {
  const indexed = new Set(code.map(({ path }) => path));
  const root = realpathSync(context.root);
  return memoise((file) => {
    const path = existsSync(file) ? pathInside(root, realpathSync(file)) : undefined;
    return path !== undefined && indexed.has(path) ? path : undefined;
  });
}

/** What tells whether a unit's cached calls still hold. A header is any file of the units' family that is no unit itself. */
function stampsOf(
  code: readonly CodeFile[],
  units: readonly Unit[],
  pathOf: Compiler["pathOf"],
): Pick<Compiler, "stampOf" | "headersDigest"> {
  const unitPaths = new Set(units.map(({ file }) => pathOf(file)));
  const families = new Set(code.filter(({ path }) => unitPaths.has(path)).map(({ family }) => family));
  const headers = code.filter(({ path, family }) => families.has(family) && !unitPaths.has(path));
  const byName = groupBy(headers, ({ path }) => basename(path));
  const stampOf = memoise((file: string) => {
    // The project's files by content, since a fresh checkout has new times; the system's by size and time.
    const stats = statSync(file, { throwIfNoEntry: false });
    const stamp =
      stats && pathOf(file) !== undefined ? contentHash(readFileSync(file)) : `${stats?.size} ${stats?.mtimeMs}`;
    // A new header of the same name may come earlier on the include path.
    const namesakes = byName.get(basename(file))?.map(({ path }) => path) ?? [];
    return contentHash([stamp, ...namesakes].join("\0"));
  });
  return { stampOf, headersDigest: contentHash(JSON.stringify(headers)) };
}

/** Appends the calls of each unit to a file, and returns the units' failures. */
async function compileAll(
  context: StageContext,
  compiler: Compiler,
  units: readonly Unit[],
  answersFile: string,
): Promise<string[]> {
  const failures: string[] = [];
  const queue = units.values();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const unit of queue) {
      const outcome = await compile(compiler, unit);
      if ("failure" in outcome) failures.push(`${compiler.pathOf(unit.file)}: ${outcome.failure}`);
      else appendFileSync(answersFile, outcome.calls.map((call) => `${JSON.stringify(call)}\n`).join(""));
      context.progress(++done, units.length);
    }
  };
  await allEnded(Array.from({ length: context.workers }, work));
  const used = new Set(units.map((unit) => cacheNameOf(compiler, unit)));
  for (const name of readdirSync(compiler.cacheDir))
    if (!used.has(name) && /^[0-9a-f]{16,}\.json$/.test(name)) rmSync(join(compiler.cacheDir, name), { force: true });
  return failures.sort();
}

/** Returns what went wrong, if anything did. */
async function gatherAnswers(context: StageContext, answersFile: string): Promise<string | undefined> {
  const database = findCompileCommands(context.root);
  if (!database) return "there is no compile_commands.json at the project's root or in its build folder";
  const { root, cacheDir, scratchDir, signal } = context;
  if (!mayRead(root, database)) {
    return `${database} is a link out of the project that may have come with the repository`;
  }
  const version = await clangVersion(scratchDir);
  if (!version) return "clang is not on the PATH";
  const code = await context.query<CodeFile>("SELECT path, family, hash FROM files WHERE kind = 'code' ORDER BY path");
  const pathOf = pathFinder(context, code);
  let units: Unit[];
  try {
    units = readUnits(database).filter(({ file }) => pathOf(file) !== undefined);
  } catch (error) {
    return `${database} is not a compilation database (${messageOf(error)})`;
  }
  if (units.length === 0) return `${database} names no indexed file, as when it was made in another checkout`;
  const isOwn = isUsersOwn(root, database);
  const compiler = {
    version,
    confinement: isOwn ? [] : await confinement(root, scratchDir),
    cacheDir,
    scratchDir,
    signal,
    pathOf,
    ...stampsOf(code, units, pathOf),
    keepsFailures: context.previous !== undefined,
  };
  const failures = await compileAll(context, compiler, isOwn ? units : units.map(withoutSysroot), answersFile);
  if (failures.length === 0) return undefined;
  const limit = isOwn
    ? ""
    : "; it sees only the project's and the system's headers unless git shows the database to be untracked";
  return `clang failed on ${failures.length} of ${units.length} files (${failures[0]})${limit}`;
}

export async function consultClang(context: StageContext): Promise<StageResult> {
  const answersFile = join(context.scratchDir, "calls.json");
  writeFileSync(answersFile, "");
  const problem = await gatherAnswers(context, answersFile);
  if (problem && context.config.parsing.semantic_backend === "required") {
    throw new BrainError(
      "PIPELINE_FAILED",
      `parsing.semantic_backend is required, but ${problem}; mend that, or set it to auto.`,
    );
  }
  const calls = await settle(context, answersFile);
  if (problem) context.warn(`Calls are resolved without the compiler where it has no answer: ${problem}.`);
  return { status: "complete", detail: problem, counts: { calls } };
}
