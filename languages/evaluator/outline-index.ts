import { decodeOutline, type DecodedOutline } from "../facts/decode.ts";
import * as keys from "../facts/keys.ts";
import { NONE, type Decl } from "../facts/model.ts";
import type { Memo } from "./memo.ts";
import type { FactSource } from "./source.ts";
import { firstOf } from "./values.ts";

const NO_MEMBERS: ReadonlyMap<string, readonly Decl[]> = new Map();

/**
 * The one way to look beyond a file. It records every key that it is asked for, found or not.
 *
 * That record decides what a refresh links again. To resolve `from a import f; f()`, the linker reads the key of the file
 * `a.py`, and that of the name `f` among its members. If an edit changes what `a.py` says of `f`, or makes a nearer `a.py`
 * appear, one of those keys has a new answer, and the file is linked again. An edit to `g` in `a.py` touches neither.
 */
export class OutlineIndex {
  private readonly loaded = new Map<string, DecodedOutline>();
  /** The outline that was loaded for its own file's sake, until a look-up finds it. */
  private borrowed: DecodedOutline | undefined;
  /** The encoded size of the outlines in memory. */
  loadedBytes = 0;

  constructor(
    private readonly source: FactSource,
    private readonly memo: Memo,
  ) {}

  private decode(path: string): DecodedOutline | undefined {
    const bytes = this.source.outline(path);
    return bytes && decodeOutline(path, bytes);
  }

  private load(path: string): DecodedOutline | undefined {
    let decoded = this.loaded.get(path);
    if (decoded) return decoded;
    decoded = this.borrowed?.outline.path === path ? this.borrowed : this.decode(path);
    if (decoded) this.loaded.set(path, decoded);
    this.loadedBytes += decoded?.bytes ?? 0;
    return decoded;
  }

  /** The outline of the file to be linked. Many files are used by no other, so it is kept only if a look-up finds it. */
  borrow(path: string): DecodedOutline | undefined {
    return (this.borrowed = this.loaded.get(path) ?? this.decode(path));
  }

  /** The root scope of a file of code. */
  file(path: string): Decl | undefined {
    this.memo.read(keys.fileKey(path));
    return this.load(path)?.outline.root;
  }

  /** A symbol of a file's outline by its id, or for an empty id, the file's root. */
  symbol(path: string, id: string): Decl | undefined {
    const root = this.file(path);
    if (!root || id === "") return root;
    this.memo.read(keys.allMembersKey(path));
    return this.memo
      .cached(root, "symbols", () => new Map(this.load(path)!.decls.map((decl) => [decl?.id, decl])))
      ?.get(id);
  }

  /** What a scope itself declares under a name. */
  members(scope: Decl, name: string): readonly Decl[] {
    this.memo.read(scope.file.membersKey);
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
    const publishedBy = (path: string): readonly Decl[] => this.load(path)?.outline.published.get(key) ?? NONE;
    for (let all = this.paths(keys.publishedKey(key)); all.length > 0;) {
      const paths = select ? select(all) : all;
      // A file that has only another key of the same hash must not be chosen in place of a publisher.
      const stranger = select && paths.find((path) => publishedBy(path).length === 0);
      if (!stranger) return paths.length === 1 ? publishedBy(paths[0]!) : paths.flatMap(publishedBy);
      all = all.filter((path) => path !== stranger);
    }
    return NONE;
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
