/** The fixed sets of words that the tables use. */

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

/** What the custom profile chooses among. Modules are kept in any case. */
export const NODE_TYPES = [...SYMBOL_KINDS, "module", "document"] as const;

const TYPE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(["class", "interface", "struct", "enum", "trait", "type"]);
const VALUE_KINDS: ReadonlySet<string> = new Set<SymbolKind>(["variable", "constant", "field"]);
export const isTypeKind = (kind: string): boolean => TYPE_KINDS.has(kind);
export const isValueKind = (kind: string): boolean => VALUE_KINDS.has(kind);

export const REF_KINDS = ["call", "ffi_call", "macro_call", "callback", "type", "value", "import"] as const;
export type RefKind = (typeof REF_KINDS)[number];

export type Resolution = "compiler" | "scope" | "type" | "inferred" | "framework" | "external" | "unresolved";

export type RelationKind = "extends" | "implements" | "overrides" | "declare" | "template_specialization" | "ffi_bind";

export type Visibility = "public" | "protected" | "internal" | "private";

export type FileStatus = "clean" | "recovered" | "failed" | "skipped";

export type FileRole = "program" | "library" | "package" | "index" | "test_setup";

/** What sets a language apart, as far as answers differ by it. */
export const LANGUAGE_TRAITS = {
  bare_interfaces: "a class inherits nothing from the interfaces that it implements",
  constructing_declarations: "declaring a variable may run a constructor of its type",
  declared_modules: "a module is a file, which its parent declares and may keep to itself",
  dotted_paths: "settings and strings name a file by its path, with dots for slashes",
  exports_by_case: "the case of a name tells whether it is exported",
  headers: "what is exported is documented where it is declared, in another file",
  named_by_package: "other packages write the last part of a package's name before each of its names",
  open_namespaces: "namespaces of one name are one, whichever files open them",
  slashed_packages: "slashes part the name of a package from what is in it, and a dot is a letter like any other",
  duck_typing: "any object that has the right members will do, whatever type it names",
  object_literals: "an object may be written out with its methods, and a pattern may take them from it by name",
  unimported_uses: "a file uses the code in other folders with no import of its own",
} as const;
export type LanguageTrait = keyof typeof LANGUAGE_TRAITS;

export type TestRole = "case" | "suite" | "fixture" | "hook";
