/** What manifests say of packages: those that a repository has, and those that it requires. A workspace joins by them. */
import { parse } from "smol-toml";
import { unlessThrown } from "../../project/failures.ts";
import { isTable } from "./manifest-shape.ts";

export interface OwnPackage {
  /** In the one spelling by which requirements are compared with it. */
  readonly name: string;
  readonly version: string | undefined;
  readonly folder: string;
  /** No registry has it, so only a requirement that `namesSource` can mean it. */
  readonly isPrivate?: boolean;
}

export interface Requirement {
  readonly name: string;
  /** The versions that it takes, as written. */
  readonly range: string | undefined;
  /** That of the package or program which requires it. */
  readonly folder: string;
  /** Only tests and tools need it, so the users of the package do not get it. */
  readonly isDev?: boolean;
  /** It gives a path or a repository, and is not taken from a registry. */
  readonly namesSource?: boolean;
  /** The name by which the policy asks for it, where that is another. */
  readonly alias?: string;
}

export interface Declared {
  readonly packages: readonly OwnPackage[];
  readonly requirements: readonly Requirement[];
}

/** The texts of a repository's manifests, by path. */
export type ManifestTexts = ReadonlyMap<string, string>;

export interface Packaging {
  /** Matches the paths of the files that `read` takes. It also serves in SQL. */
  readonly manifests: RegExp;
  /** A manifest that is broken says nothing. */
  read(texts: ManifestTexts): Declared;
  /** True only if that is certain. */
  excludes(range: string, version: string): boolean;
  /** Whether the users of a package get a file, by its path in the package. Default: unless it is a test's. */
  ships?(path: string): boolean;
}

export const merged = (all: readonly Declared[]): Declared => ({
  packages: all.flatMap(({ packages }) => packages),
  requirements: all.flatMap(({ requirements }) => requirements),
});

export type Fields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Fields => (isTable(value) ? value : {});

export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const tomlOf = (text: string): Fields => unlessThrown(() => parse(text)) ?? {};
