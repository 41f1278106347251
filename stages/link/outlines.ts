import { decodeOutline, type DecodedOutline } from "../facts/decode.ts";
import * as keys from "../facts/keys.ts";
import { NONE, type Decl, type Outline } from "../facts/model.ts";
import type { Memo } from "./memo.ts";
import type { FactSource } from "./source.ts";
import { firstOf } from "./values.ts";

const NO_MEMBERS: ReadonlyMap<string, readonly Decl[]> = new Map();

/** The one way to look beyond a file. It records every key that it is asked for, found or not. */
export class Index {
  private readonly loaded = new Map<string, DecodedOutline | undefined>();
  private readonly membersKeys = new Map<Outline, number>();
  /** The encoded size of the outlines in memory. */
  loadedBytes = 0;

  constructor(
    private readonly source: FactSource,
    private readonly memo: Memo,
  ) {}

  /** Loads an outline without recording the read. */
  load(path: string): DecodedOutline | undefined {
    if (!this.loaded.has(path)) {
      const bytes = this.source.outline(path);
      const decoded = bytes && decodeOutline(path, bytes);
      this.loaded.set(path, decoded);
      if (decoded) this.membersKeys.set(decoded.outline, keys.membersKey(path));
      this.loadedBytes += bytes?.length ?? path.length;
    }
    return this.loaded.get(path);
  }

  /** The root scope of a file of code. */
  file(path: string): Decl | undefined {
    this.memo.read(keys.fileKey(path));
    return this.load(path)?.outline.root;
  }

  /** What a scope itself declares under a name. */
  members(scope: Decl, name: string): readonly Decl[] {
    this.memo.read(this.membersKeys.get(scope.file)!);
    this.memo.read(keys.nameKey(name));
    return scope.members?.get(name) ?? NONE;
  }

  /** Makes the reader depend on the whole outline of the scope's file, so prefer `members`. */
  allMembers(scope: Decl): ReadonlyMap<string, readonly Decl[]> {
    this.memo.read(keys.allMembersKey(scope.file.path));
    return scope.members ?? NO_MEMBERS;
  }

  /**
   * The declarations that were published under a key, in the order of their paths. In a large tree a common name has
   * thousands of publishers: `select` chooses by their paths which of them to load.
   */
  published(key: string, select?: (paths: readonly string[]) => readonly string[]): readonly Decl[] {
    const all = this.paths(keys.publishedKey(key));
    if (all.length === 0) return NONE;
    const paths = select ? select(all) : all;
    const publishedBy = (path: string): readonly Decl[] => this.load(path)?.outline.published.get(key) ?? NONE;
    return paths.length === 1 ? publishedBy(paths[0]!) : paths.flatMap(publishedBy);
  }

  /** Like `published`, but loads no more outlines than it must. */
  isPublished(key: string): boolean {
    return this.firstPublished(key) !== undefined;
  }

  firstPublished(key: string): Decl | undefined {
    return firstOf(this.paths(keys.publishedKey(key)), (path) => this.load(path)?.outline.published.get(key)?.[0]);
  }

  /** The paths of the code files directly in a folder. */
  filesIn(folder: string): string[] {
    return this.paths(keys.folderKey(folder)).filter((path) => keys.folderOf(path) === folder);
  }

  /** The paths of the code files that have a base name. */
  filesNamed(name: string): string[] {
    return this.paths(keys.baseNameKey(name)).filter((path) => keys.baseNameOf(path) === name);
  }

  manifest(path: string): string | undefined {
    this.memo.read(keys.manifestKey(path));
    return this.source.manifest(path);
  }

  /** The paths of the manifests that have a base name. */
  manifestsNamed(name: string): string[] {
    return this.paths(keys.manifestNameKey(name)).filter((path) => keys.baseNameOf(path) === name);
  }

  private paths(key: number): readonly string[] {
    this.memo.read(key);
    return this.source.publishers(key);
  }
}
