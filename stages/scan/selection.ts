// What a path alone tells about a file: whether the configuration wants it, and what kind it is.
import type { Config } from "../../project/config.ts";
import { compilePatterns, folderPrefixOf } from "../../project/patterns.ts";
import type { LanguageName } from "../../schema/vocabulary.ts";
import { documentFormat, type DocumentFormat } from "../documents/formats.ts";
import { isToolConfig } from "../documents/tool-settings.ts";
import { baseNameOf } from "../facts/keys.ts";
import { isManifest, languageOf } from "../languages/registry.ts";

export type FileType =
  | { readonly kind: "code"; readonly language: LanguageName }
  | { readonly kind: "document"; readonly language: DocumentFormat }
  | { readonly kind: "manifest"; readonly language: string }
  /** CODEOWNERS and the configuration of tools: read, and watched for changes, but not a row of `files`. */
  | { readonly kind: "settings"; readonly language: null };

const NEVER_INDEXED = ["node_modules/", "__pycache__/"];
/** The hidden folders that may hold settings. */
const SETTINGS_FOLDERS = [".github/", ".gitlab/", ".claude/"];
const IGNORE_FILES = [".gitignore", ".brainignore"];

export const isHidden = (path: string): boolean => path.startsWith(".") || path.includes("/.");

const isSettings = (path: string): boolean => baseNameOf(path) === "CODEOWNERS" || isToolConfig(path);

export function fileTypeOf(path: string, firstLine?: string): FileType | undefined {
  if (!isHidden(path)) {
    const name = baseNameOf(path);
    const language = languageOf(name, firstLine);
    if (language) return { kind: "code", language };
    if (isManifest(name)) return { kind: "manifest", language: path.slice(path.lastIndexOf(".") + 1).toLowerCase() };
    const format = documentFormat(name);
    if (format) return { kind: "document", language: format };
  }
  return isSettings(path) ? { kind: "settings", language: null } : undefined;
}

/** Whether a file or folder (ending in `/`) is excluded, or lies in a hidden folder. */
export function compileExclusion(config: Config): (path: string) => boolean {
  const excluded = compilePatterns([...NEVER_INDEXED, ...config.project.exclude]);
  const isHiddenFolder = (folder: string): boolean => isHidden(folder) && !SETTINGS_FOLDERS.includes(folder);
  return (path) =>
    (isHidden(path) && isHiddenFolder(path.endsWith("/") ? path : folderPrefixOf(path))) || excluded(path);
}

/** Whether a change at this path could change a scan. The path may be a folder's, so its extension proves nothing. */
export function couldMatter(config: Config): (path: string) => boolean {
  const excluded = compileExclusion(config);
  return (path) => !excluded(path) && (!isHidden(path) || IGNORE_FILES.includes(baseNameOf(path)) || isSettings(path));
}
