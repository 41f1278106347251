/**
 * What a family's tools and habits mean, beyond its syntax. Queries may not import `languages/`, so all of this reaches
 * them as data: as columns of `symbols` and `files`, and as the table `languages`. Go's runtime calls `init`, say, so
 * Go's conventions set `is_implicitly_used` on it, and `unused_symbols` leaves it out without knowing of Go.
 */
import type { Topic } from "../../schema/tables/conventions.ts";
import type { FileRole, LanguageTrait } from "../../schema/vocabulary.ts";
import type { SymbolConventions } from "../facts/symbols.ts";

/** A pattern for files matches base names. */
export interface Conventions extends SymbolConventions {
  /** The files that govern all code below them: manifests, lock files, a runner's settings. Stored without flags. */
  readonly settings: RegExp;
  /** The names, without an extension, of the files that are known by the name of their folder. */
  readonly folderStems?: readonly string[];
  readonly roles?: readonly (readonly [FileRole, RegExp])[];
  readonly traits?: readonly LanguageTrait[];
  /** How tests are written, where the language has a way of its own. It reads on after "tests use". */
  readonly builtinTests?: string;
  readonly tools: readonly ToolFile[];
  /** The words with which an import that stays in its own package starts. */
  readonly ownRoots?: readonly string[];
  /** The qualified names of bases outside the project that call none of their heirs' methods. */
  readonly inertBases?: RegExp;
}

/** A file that configures a formatter, linter, type checker or test runner. */
export interface ToolFile {
  readonly tool: string;
  readonly topic: Topic;
  readonly name: RegExp;
  /** The key under which the settings stand, in a file that several tools share. */
  readonly key?: readonly string[];
  /** The settings that say how to write, where most do not. */
  readonly only?: RegExp;
}

export const toolFile = (tool: string, topic: Topic, name: RegExp, ...key: string[]): ToolFile =>
  key.length > 0 ? { tool, topic, name, key } : { tool, topic, name };
