/**
 * What a family's tools and habits mean, beyond its syntax. Queries may not import `languages/`, so all of this reaches
 * them as data: as columns of `symbols` and `files`, and as the table `languages`. Go's runtime calls `init`, say, so
 * Go's conventions set `is_implicitly_called` on it, and `unused_symbols` leaves it out without knowing of Go.
 */
import type { Topic } from "../../schema/tables/conventions.ts";
import type { FileRole, LanguageTrait } from "../../schema/vocabulary.ts";
import type { SymbolDraft } from "../facts/symbols.ts";

/** A pattern for files matches base names. Those that are stored must also be valid in SQL, and so have no flags. */
export interface Conventions {
  /** The files whose change can affect all code of the family below them: manifests, lock files, a runner's settings. */
  readonly settings: RegExp;
  /** The files that are known by the name of their folder. */
  readonly folderFiles?: RegExp;
  readonly roles?: readonly (readonly [FileRole, RegExp])[];
  readonly traits?: readonly LanguageTrait[];
  /** How tests are written, where the language has a way of its own. It reads on after "tests use". */
  readonly builtinTests?: string;
  readonly tools: readonly ToolFile[];
  /** The name of the function with which a program starts. Default: `main`. */
  readonly entryName?: string;
  /** The names of the methods that the language or its standard library calls. */
  readonly protocols: RegExp;
  /** The names of other symbols that need no reference to be in use. */
  readonly selfStanding?: RegExp;
  /** Whether a method that lacks `Flag.Property` is an accessor all the same. */
  isAccessor?(method: SymbolDraft): boolean;
  /** The word by which templates and other languages know a method, where that is not its name. */
  propertyName?(method: SymbolDraft): string | undefined;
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
