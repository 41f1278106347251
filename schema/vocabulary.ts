/** The fixed sets of words that the tables use. */

export const LANGUAGES = ["python", "typescript", "javascript", "rust", "c", "cpp", "go", "java"] as const;
export type LanguageName = (typeof LANGUAGES)[number];

export const isLanguage = (name: string | null): name is LanguageName => LANGUAGES.some((known) => known === name);

/** The languages of a family call each other with no declaration between them. */
const FAMILIES: Readonly<Record<LanguageName, string>> = {
  python: "python",
  typescript: "script",
  javascript: "script",
  rust: "rust",
  c: "c",
  cpp: "c",
  go: "go",
  java: "java",
};

export const areKin = (a: LanguageName, b: LanguageName): boolean => FAMILIES[a] === FAMILIES[b];

export const kinOf = (language: LanguageName): LanguageName[] => LANGUAGES.filter((other) => areKin(language, other));

export const SYMBOL_KINDS = [
  "function",
  "method",
  "constructor",
  "class",
  "interface",
  "struct",
  "enum",
  "trait",
  "type",
  "variable",
  "constant",
  "field",
  "macro",
  "namespace",
] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

const TYPE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(["class", "interface", "struct", "enum", "trait", "type"]);
const VALUE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(["variable", "constant", "field"]);
export const isTypeKind = (kind: string): boolean => TYPE_KINDS.has(kind);
export const isValueKind = (kind: string): boolean => VALUE_KINDS.has(kind);

export const REF_KINDS = ["call", "ffi_call", "macro_call", "callback", "type", "value", "import"] as const;
export type RefKind = (typeof REF_KINDS)[number];

export type Resolution = "compiler" | "scope" | "type" | "external" | "unresolved";

export type RelationKind = "extends" | "implements" | "overrides" | "declare" | "template_specialization" | "ffi_bind";

export type Visibility = "public" | "protected" | "internal" | "private";

export type FileStatus = "clean" | "recovered" | "failed" | "skipped";

export type FileRole = "program" | "library" | "package" | "index" | "test_setup";

/** What sets a language apart, as far as answers differ by it. */
export const LANGUAGE_TRAITS = {
  declared_modules: "a module is a file, which its parent declares and may keep to itself",
  dotted_paths: "settings and strings name a file by its path, with dots for slashes",
  exports_by_case: "the case of a name tells whether it is exported",
  headers: "what is exported is documented where it is declared, in another file",
  open_namespaces: "namespaces of one name are one, whichever files open them",
} as const;
export type LanguageTrait = keyof typeof LANGUAGE_TRAITS;

export type TestRole = "case" | "suite" | "fixture" | "hook";

export type TestFramework =
  "pytest" | "unittest" | "vitest" | "jest" | "node:test" | "cargo" | "go" | "junit" | "gtest";

/** Null for a language that no parser reads. */
export const familySql = (language: string): string =>
  `CASE ${language} ${Object.entries(FAMILIES)
    .map(([name, family]) => `WHEN '${name}' THEN '${family}'`)
    .join(" ")} END`;
