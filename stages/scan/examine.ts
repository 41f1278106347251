/** What a listed file's own path and entry on disk say of it, before the ignore files are known. */
import type { Config } from "../../project/config.ts";
import { folderPrefixOf } from "../../project/patterns.ts";
import { isSecretPath } from "../../project/secrets.ts";
import { FIXTURE_FOLDER } from "../../schema/folders.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";
import { inTestFolder } from "../../languages/common/language.ts";
import { checkExtensions, isTestPath, languageOf, chosenLanguages } from "../../languages/registry.ts";
import { inspect, readShebang, type Inspection } from "./inspect.ts";
import type { Listed } from "./listing.ts";
import { SETTINGS_FILE, compileExclusion, compileExclusionReason, compileInclusion } from "./selection.ts";
import { fileTypeOf, isHidden, isSettings, isSource, type FileType } from "./selection.ts";
import { isDataDump, isSourceFormat, mayWireCode } from "../../languages/text-files.ts";

/** A folder that cannot be entered stands in for the code that it may hold. */
export const SKIPPED_FOLDER = { kind: "code", language: null } as const;

/** Tracked source that a rule leaves out. Only digests of its words are kept. */
interface Excluded {
  readonly kind: "excluded";
  readonly language: null;
  readonly rule: string;
}

const LARGE: Excluded = { kind: "excluded", language: null, rule: "is as large as a data dump" };

type Type = FileType | Excluded | typeof SKIPPED_FOLDER;

export type ScannedFile = {
  readonly path: string;
  readonly isTest: boolean;
  readonly bytes: number;
  readonly mtimeMs: number;
  /** Shows an edit that kept the size and put the modification time back. */
  readonly ctimeMs: number;
  /** Why the file is listed but not read. */
  readonly skipped: string | null;
} & Type;

/** Why a listed file was left out, as the end of "3 files …". */
export type Omission =
  | "matched by project.exclude"
  | "matched by .brainignore"
  | "outside project.include"
  | "outside graph.node_types"
  | "outside project.languages"
  | "not code, a document or tracked text"
  | `skipped (${string})`;

export interface Examined {
  readonly path: string;
  readonly file?: ScannedFile | undefined;
  readonly omission?: Omission | undefined;
  /** Whether a rule keeps its text out, under whatever name it is reached. */
  readonly isBarred?: boolean;
  /** Set for a symbolic link to a folder, or to a file of the project. */
  readonly link?: Inspection | undefined;
}

const TOO_LARGE = "too large";

export const isOversized = ({ skipped }: ScannedFile): boolean => skipped?.startsWith(TOO_LARGE) ?? false;

const TEST_NAME = /(^|\/)(test_[^/]*|[^/]*([._-](test|spec)|[a-z](Tests?|Spec))\.\w+)$|\.Tests?\//;

function holdsTests(path: string, type: Type): boolean {
  if (type.kind === "code") return type.language !== null && isTestPath(path, type.language);
  if (type.kind === "manifest") return inTestFolder(path) || FIXTURE_FOLDER.test(path);
  if (type.kind !== "text" && type.kind !== "excluded") return false;
  const language = languageOf(path);
  return language ? isTestPath(path, language) : inTestFolder(path) || TEST_NAME.test(path);
}

export function describe(path: string, type: Type, found: Inspection, limit: number): ScannedFile {
  const { size = 0, mtimeMs = 0, ctimeMs = 0 } = found.stats ?? {};
  const skipped = size > limit ? `${TOO_LARGE}: ${size} bytes, over project.max_file_bytes (${limit})` : found.problem;
  return { path, ...type, isTest: holdsTests(path, type), bytes: size, mtimeMs, ctimeMs, skipped: skipped ?? null };
}

export function createExaminer(root: string, config: Config): (listed: Listed) => Examined {
  const limit = config.project.max_file_bytes;
  const languages = chosenLanguages(config.project.languages);
  const { extensions } = config.project;
  checkExtensions(extensions);
  const [excluded, reasonFor] = [compileExclusion(config), compileExclusionReason(config)];
  const included = compileInclusion(config);
  // The mini profile keeps a public API, and no parser has told what of these files is public.
  const keepsUnparsed = config.graph.profile !== "mini";
  const keepsDocuments = config.graph.profile !== "custom" || config.graph.node_types.includes("document");

  function bar({ path, isTracked }: Listed, omission: Omission | undefined, rule?: string): Examined {
    const isNamed = keepsUnparsed && isTracked && isSource(path, extensions) && !isSecretPath(path);
    const found = isNamed ? inspect(root, path) : undefined;
    if (!found?.stats || found.target !== undefined) return { path, omission, isBarred: true };
    const type = { kind: "excluded", language: null, rule: rule ?? reasonFor(path) } as const;
    return { path, omission, isBarred: true, file: describe(path, type, found, limit) };
  }

  /** An untracked file that is not source is more likely a log or somebody's notes than a part of the project. */
  const isWantedText = (language: string | null, { isTracked }: Listed, { stats }: Inspection): boolean =>
    keepsUnparsed && (isTracked || isSourceFormat(language)) && !isDataDump(language, stats?.size ?? 0);

  return (listed) => {
    const { path, mayBeLink } = listed;
    if (excluded(path)) return bar(listed, isHidden(folderPrefixOf(path)) ? undefined : "matched by project.exclude");
    let type = fileTypeOf(path, extensions);
    const found = type || mayBeLink ? inspect(root, path) : undefined;
    if (found?.isFolder) return { path, link: found };
    if (type?.kind === "text" && found?.stats && !baseNameOf(path).includes(".")) {
      type = fileTypeOf(path, extensions, readShebang(root, path));
    }
    if (type?.kind === "text" && found && !(isWantedText(type.language, listed, found) && included(path))) {
      const isSearched = keepsUnparsed && listed.isTracked && mayWireCode(type.language) && found.target === undefined;
      if (isSettings(path)) type = SETTINGS_FILE;
      else if (included(path) && isSearched) return { path, isBarred: true, file: describe(path, LARGE, found, limit) };
      else if (included(path)) type = undefined;
    }

    if (!type && isHidden(path)) return bar(listed, undefined);
    if (!type) return { path, omission: "not code, a document or tracked text", isBarred: isSecretPath(path) };
    if (!found) return { path };
    if (type.kind === "document" && !keepsDocuments) return { path, omission: "outside graph.node_types" };
    if (type.kind !== "manifest" && type.kind !== "settings" && !included(path)) {
      return bar(listed, "outside project.include", "is outside project.include");
    }
    if (type.kind === "code" && !languages.includes(type.language)) {
      return bar(listed, "outside project.languages", "is outside project.languages");
    }
    const link = found.target === undefined ? undefined : found;
    return {
      path,
      file: describe(path, type, found, limit),
      link,
      isBarred: type.kind === "settings" && isHidden(path),
    };
  };
}
