// What a path alone tells about a file: whether the configuration wants it, and what kind it is.
import type { Config } from "../../project/config.ts";
import { compilePatterns, folderPrefixOf } from "../../project/patterns.ts";
import { STATE_FOLDER } from "../../project/root.ts";
import { isSecretPath } from "../../project/secrets.ts";
import { documentFormat, type DocumentFormat } from "../documents/formats.ts";
import { isToolConfig } from "../documents/tool-settings.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";
import { NAMED_MANIFESTS, isManifest, languageOf } from "../../languages/registry.ts";
import { isInJobs, isInert, isSourceFormat, mayBeTemplate, textFormatOf } from "../../languages/text-files.ts";
import type { Extensions } from "../../schema/extensions.ts";
import { NO_EXTENSIONS, mappedEnding } from "../../schema/extensions.ts";

export type FileType =
  | { readonly kind: "code"; readonly language: string }
  | { readonly kind: "document"; readonly language: DocumentFormat }
  | { readonly kind: "manifest"; readonly language: string }
  | { readonly kind: "text"; readonly language: string | null }
  /** CODEOWNERS and the configuration of tools, where they are not text: read, but not a row of `files`. */
  | { readonly kind: "settings"; readonly language: null };

const NEVER_INDEXED = ["node_modules/", "__pycache__/"];
/** The hidden folders that may hold settings. */
const SETTINGS_FOLDERS = [".github/", ".gitlab/", ".claude/"];
const IGNORE_FILES = [".gitignore", ".brainignore"];

export const isHidden = (path: string): boolean => path.startsWith(".") || path.includes("/.");

export const isSettings = (path: string): boolean => baseNameOf(path) === "CODEOWNERS" || isToolConfig(path);

export const SETTINGS_FILE: FileType = { kind: "settings", language: null };

export const manifestTypeOf = (path: string): FileType => ({
  kind: "manifest",
  language: path.slice(path.lastIndexOf(".") + 1).toLowerCase(),
});

function textTypeOf(path: string, own: Extensions, firstLine: string | undefined): FileType | undefined {
  const language = languageOf(path, own, firstLine) ?? textFormatOf(path, firstLine);
  return language === undefined ? undefined : { kind: "text", language };
}

export function fileTypeOf(path: string, own: Extensions, firstLine?: string): FileType | undefined {
  const name = baseNameOf(path);
  if (isHidden(path)) {
    if (isSettings(path)) return SETTINGS_FILE;
    return isInJobs(path) && !documentFormat(name) && !isSecretPath(path)
      ? textTypeOf(path, own, firstLine)
      : undefined;
  }
  // An ending that the user has mapped makes neither a manifest nor a file of secrets code.
  const isSpared =
    mappedEnding(own, name) !== undefined && !languageOf(name) && (isManifest(name) || isSecretPath(path));
  const language = isSpared ? undefined : languageOf(name, own, firstLine);
  if (language) return { kind: "code", language };
  if (isManifest(name)) return manifestTypeOf(path);
  if (isSecretPath(path)) return undefined;
  const format = documentFormat(name);
  return format ? { kind: "document", language: format } : textTypeOf(path, own, firstLine);
}

/** Whether the file is code or a template, parsed or not, wherever it lies. */
export const isSource = (path: string, own: Extensions): boolean =>
  languageOf(path, own) !== undefined || isSourceFormat(textFormatOf(path));

/** Git goes on tracking a file after a rule ignores it. Source is tracked so on purpose; settings, often by mistake. */
export const staysOutIfIgnored = (path: string, own: Extensions): boolean =>
  fileTypeOf(path, own)?.kind === "text" && !isSource(path, own);

/** Whether a review can pass over a change to this file, though it compares no symbols of it. */
export function isHarmless(path: string, own: Extensions = NO_EXTENSIONS): boolean {
  if (mappedEnding(own, path) && !path.startsWith(`${STATE_FOLDER}/`)) return false;
  const format = documentFormat(path);
  return path.startsWith(`${STATE_FOLDER}/`) || isInert(path) || (format !== undefined && !mayBeTemplate(path, format));
}

/** Whether a file or folder (ending in `/`) is excluded, or lies in a hidden folder. */
export function compileExclusion(config: Config): (path: string) => boolean {
  const excluded = compilePatterns([...NEVER_INDEXED, ...config.project.exclude]);
  const isHiddenFolder = (folder: string): boolean =>
    isHidden(folder) && !SETTINGS_FOLDERS.includes(folder) && !isInJobs(folder);
  return (path) =>
    (isHidden(path) && isHiddenFolder(path.endsWith("/") ? path : folderPrefixOf(path))) || excluded(path);
}

export const compileInclusion = ({ project: { include } }: Config): ((path: string) => boolean) =>
  include.length > 0 ? compilePatterns(include) : () => true;

/**
 * Whether a folder (ending in `/`) or a file may hold, or be, a manifest that another names. Tools keep those in hidden
 * folders of their own too, as in `.config/tsconfig.json`.
 */
export function compileNamable(config: Config): (path: string) => boolean {
  const excluded = compilePatterns([...NEVER_INDEXED, ".git/", `${STATE_FOLDER}/`, ...config.project.exclude]);
  return (path) => {
    const isFolder = path.endsWith("/");
    if (!isFolder && (!NAMED_MANIFESTS.some(({ names }) => names.test(path)) || isSecretPath(path))) return false;
    return !isHidden((isFolder ? path : folderPrefixOf(path)).replace(/(^|\/)\.[\w-]+\/$/, "")) && !excluded(path);
  };
}

/** Names the rule that excludes a path. */
export function compileExclusionReason(config: Config): (path: string) => string {
  const rules = [...config.project.exclude, ...NEVER_INDEXED].map((pattern) => ({
    reason: `matches ${pattern} in project.exclude`,
    matches: compilePatterns([pattern]),
  }));
  return (path) => rules.find(({ matches }) => matches(path))?.reason ?? "is hidden";
}

/** Whether a change at this path could change a scan. The path may be a folder's, so its extension proves nothing. */
export function couldMatter(config: Config): (path: string) => boolean {
  const [excluded, isNamable] = [compileExclusion(config), compileNamable(config)];
  const isRead = (path: string): boolean =>
    IGNORE_FILES.includes(baseNameOf(path)) || isSettings(path) || isInJobs(path);
  return (path) => (!excluded(path) && (!isHidden(path) || isRead(path))) || isNamable(path);
}
