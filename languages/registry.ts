import { BrainError } from "../schema/errors.ts";
import { NO_EXTENSIONS, mappedEnding, type Extensions } from "../schema/extensions.ts";
import type { LanguageRow } from "../schema/tables/languages.ts";
import type { FileRole } from "../schema/vocabulary.ts";
import { stubPath, type Framework } from "./evaluator/framework.ts";
import { baseNameOf, frameworkKey } from "./facts/keys.ts";
import { c, cpp } from "./cfamily/index.ts";
import { csharp } from "./csharp/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { kotlin } from "./kotlin/index.ts";
import type { Language } from "./common/language.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { rust } from "./rust/index.ts";
import { componentLanguages, javascript, typescript } from "./script/index.ts";
import { swift } from "./swift/index.ts";

const ALL: readonly Language[] = [
  python,
  typescript,
  javascript,
  ...componentLanguages,
  rust,
  c,
  cpp,
  go,
  java,
  kotlin,
  csharp,
  php,
  swift,
];

/** By name. */
export const languages: Readonly<Record<string, Language>> = Object.fromEntries(ALL.map((each) => [each.name, each]));

const BY_EXTENSION = new Map(ALL.flatMap(({ name, extensions }) => extensions.map((extension) => [extension, name])));

/** A language is known by its name, its alias or an extension. */
const languageNamed = (word: string): string | undefined =>
  ALL.find(({ name, alias }) => word === name || word === alias)?.name ?? BY_EXTENSION.get(word);

/** By the extension, in any case, where the user's come first; for a file without one, by its `#!` line. */
export function languageOf(path: string, own: Extensions = NO_EXTENSIONS, firstLine?: string): string | undefined {
  const ending = mappedEnding(own, path);
  if (ending) return languageNamed(own[ending]!);
  const name = baseNameOf(path);
  const dot = name.lastIndexOf(".");
  if (dot > 0) {
    const language = BY_EXTENSION.get(name.slice(dot + 1).toLowerCase());
    return language && languages[language]!.except?.test(name) ? undefined : language;
  }
  return firstLine?.startsWith("#!") ? ALL.find(({ shebang }) => shebang?.test(firstLine))?.name : undefined;
}

function requireLanguage(key: string, word: string): string {
  const name = languageNamed(word);
  if (name) return name;
  const names = Object.keys(languages).join(", ");
  throw new BrainError("CONFIG_INVALID", `${key} in config.yaml has "${word}": use one of ${names}.`);
}

export function checkExtensions(own: Extensions): void {
  for (const word of Object.values(own)) requireLanguage("project.extensions", word);
}

/** The languages that `project.languages` means by its words. None means all. */
export function chosenLanguages(words: readonly string[]): string[] {
  return words.length === 0 ? Object.keys(languages) : words.map((word) => requireLanguage("project.languages", word));
}

/** One for each family. */
export const CONVENTIONS = [...new Set(ALL.map(({ conventions }) => conventions))];

export const languageRows = (own: Extensions = NO_EXTENSIONS): LanguageRow[] =>
  ALL.map(({ name, family, extensions, conventions }) => ({
    name,
    family,
    extensions: [
      ...extensions.filter((extension) => !Object.hasOwn(own, `.${extension}`)),
      ...Object.keys(own).flatMap((ending) => (languageNamed(own[ending]!) === name ? ending.slice(1) : [])),
    ],
    settings: conventions.settings.source,
    folder_stems: conventions.folderStems ?? [],
    builtin_tests: conventions.builtinTests ?? null,
    traits: conventions.traits ?? [],
  }));

export const roleOf = (path: string, { conventions }: Language): FileRole | null =>
  conventions.roles?.find(([, name]) => name.test(baseNameOf(path)))?.[0] ?? null;

export const isTestPath = (path: string, language: string): boolean => languages[language]!.isTestPath(path);

function languageByManifestName(path: string): Language | undefined {
  const name = baseNameOf(path);
  return ALL.find(({ manifests }) => manifests?.test(name));
}

/** By its name alone. */
export const isManifest = (path: string): boolean => languageByManifestName(path) !== undefined;

/** Of a file that is known to be a manifest. */
export const languageOfManifest = (path: string): Language | undefined =>
  languageByManifestName(path) ?? ALL.find(({ namedManifests }) => namedManifests?.names.test(path));

export const NAMED_MANIFESTS = ALL.flatMap(({ namedManifests }) => namedManifests ?? []);

/** The source of the stubs of each standard library and framework, by path. They are parsed like files, but have no rows. */
export const PRELUDES: ReadonlyMap<string, string> = new Map(
  ALL.flatMap(({ prelude, frameworks = [] }) => [
    ...(prelude ? [[prelude.path, prelude.text] as const] : []),
    ...frameworks.flatMap(({ stubs }) => (stubs ? [[stubPath(stubs.file), stubs.text] as const] : [])),
  ]),
);

/** What `frameworkKey` takes. Two families may each have a framework of one name. */
export const frameworkName = ({ family }: Language, { name }: Framework): string => `${family} ${name}`;

export const FRAMEWORK_KEYS: readonly number[] = ALL.flatMap((language) =>
  (language.frameworks ?? []).map((framework) => frameworkKey(frameworkName(language, framework))),
);
