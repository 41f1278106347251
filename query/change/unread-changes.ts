/**
 * The changed files that no parser reads, but whose kind of risk is known: versions of dependencies, minified code, and
 * templates that known code renders. Such a change is never `low`, and needs no `unknown`.
 */
import { posix } from "node:path";
import { decodeText } from "../../project/decode.ts";
import { maskFile } from "../../project/mask-settings.ts";
import { TEST_FOLDER } from "../../schema/folders.ts";
import type { Graph } from "../core/graph.ts";
import { languagesIn } from "../core/languages.ts";
import { filesByPath } from "../core/symbols.ts";
import { isMinified, readBlobs } from "./changed-code.ts";
import { linesNow } from "./leftovers.ts";
import { isRendered, isSettings } from "./outside-code.ts";
import type { ChangedFile } from "./working-diff.ts";

const LOCK_FILE = /[.-](lockb?|sum|resolved)(\.\w+)?$/;
/** What pins the version of a build's tools, or fetches that version. */
const TOOL_PIN = /-wrapper\.(jar|properties)$|^(gradlew|mvnw)(\.\w+)?$|^\.(\w+-versions?|nvmrc|sdkmanrc)$/;
/** A version, or the punctuation around a list of them. */
const OF_DEPENDENCY = /\d\.\d|["'=^~<>]\d+["',\]]*$|^\W*$/;
/** A whole number that its key shows to be the version of a language or a platform. */
const OF_PLATFORM =
  /(version|compatibility|toolchain|sdk|\b(jvm)?(release|source|target))\w*[\W_]+(of\()?\d+\W*(<\/[\w.-]+>)?$/i;
/** The tag or digest of a container's image, and a version that is handed to its build. Captures what stands before. */
const IMAGE_VERSION =
  /^(\s*(?:FROM\s+(?:--\S+\s+)*|(?:- )?image:\s*["']?)[\w./-]+(?::\d+\/[\w./-]+)?[:@]|\s*(?:ARG|ENV)\s+\w*VERSION[= ]["']?)[\w.:@+${}-]+/gim;
const OWN_VERSION = /^"?version"? *[:=]/;
const MOST_TEMPLATES = 20;

export interface UnreadChanges {
  readonly dependencies: string[];
  readonly templates: string[];
  readonly minified: string[];
  /** The data of tests, and manifests in which only the project's own version changed, or the sections of linters. */
  readonly harmless: string[];
}

const LINTER_SECTION =
  /^\[+((tool|workspace)\.)?(ruff|black|isort|flake8|mypy|pyright|pylint|codespell|coverage|lints)\b/;

function withoutLinters(lines: readonly string[]): string[] {
  let isLinters = false;
  return lines.filter((line) => !(isLinters = /^\[+[a-z]/.test(line) ? LINTER_SECTION.test(line) : isLinters));
}

/** Undefined unless the two differ in versions alone, linters aside. */
function versionsIn(before: readonly string[], after: readonly string[]): "harmless" | "dependencies" | undefined {
  const [old, now] = [before, after].map((lines) =>
    withoutLinters(lines).map((line) => line.trim().replace(/,$/, "")),
  ) as [string[], string[]];
  if (old.join("\n") === now.join("\n")) return before.join("\n") === after.join("\n") ? undefined : "harmless";
  const [inOld, inNow] = [new Set(old), new Set(now)];
  const edited = [...old.filter((line) => !inNow.has(line)), ...now.filter((line) => !inOld.has(line))];
  if (edited.length === 0 || !edited.every((line) => OF_DEPENDENCY.test(line) || OF_PLATFORM.test(line)))
    return undefined;
  const own = [old, now].map((lines) => lines.find((line) => OWN_VERSION.test(line)));
  return edited.every((line) => own.includes(line)) ? "harmless" : "dependencies";
}

function differInImagesAlone(before: readonly string[], after: readonly string[]): boolean {
  const [old, now] = [before.join("\n"), after.join("\n")];
  return old !== now && old.replace(IMAGE_VERSION, "$1") === now.replace(IMAGE_VERSION, "$1");
}

/** Masked as the present lines are, or each secret would seem to have changed. */
async function linesBefore(graph: Graph, file: ChangedFile): Promise<string[] | undefined> {
  const { path } = file;
  const [old] = (await readBlobs(graph.root, [file])).values();
  return old && maskFile(path, decodeText(old, { path, encoding: graph.manifest.encoding })).split("\n");
}

export async function sortUnread(
  graph: Graph,
  files: readonly ChangedFile[],
  paths: readonly string[],
): Promise<UnreadChanges> {
  const sorted: UnreadChanges = { dependencies: [], templates: [], minified: [], harmless: [] };
  const languages = await languagesIn(graph);
  const modified = new Map(files.filter(({ status }) => status === "modified").map((file) => [file.path, file]));

  async function kindOf(path: string): Promise<keyof UnreadChanges | undefined> {
    const [file, [known]] = [modified.get(path), await graph.lookup(filesByPath, [path])];
    if (known && isMinified(known)) return "minified";
    if (TOOL_PIN.test(posix.basename(path))) return "dependencies";
    if (TEST_FOLDER.test(path) && !isSettings(languages, path)) return "harmless";
    if (!file) return undefined;
    if (isSettings(languages, path)) {
      if (LOCK_FILE.test(posix.basename(path))) return "dependencies";
      const old = known && (await linesBefore(graph, file));
      return old && versionsIn(old, await linesNow(graph, path));
    }
    if (sorted.templates.length < MOST_TEMPLATES && (await isRendered(graph, path))) return "templates";
    const now = known?.kind === "text" ? await linesNow(graph, path) : [];
    const old = now.join("\n").search(IMAGE_VERSION) >= 0 && (await linesBefore(graph, file));
    return old && differInImagesAlone(old, now) ? "dependencies" : undefined;
  }
  for (const path of paths) {
    const kind = await kindOf(path);
    if (kind) sorted[kind].push(path);
  }
  return sorted;
}
