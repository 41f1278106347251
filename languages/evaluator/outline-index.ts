import { byStem, hasAddress, joinAddress, splitAddress } from "../facts/addresses.ts";
import { decodeBodies, decodeOutline, type DecodedBodies, type DecodedOutline } from "../facts/decode.ts";
import * as keys from "../facts/keys.ts";
import { NONE, type Decl, type Outline } from "../facts/model.ts";
import type { Memo } from "./memo.ts";
import { Debt } from "./memo.ts";
import type { FactSource, FilledSlot, SlotTypes } from "./source.ts";
import { firstOf } from "./values.ts";

export interface OpenFile {
  readonly outline: Outline;
  readonly bodies: DecodedBodies;
}

type Decls = DecodedOutline["decls"];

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
  private opened: OpenFile | undefined;
  /** Each with the key that it depends on. */
  private readonly addresses = new WeakMap<Decl, { readonly address: string; readonly key: number }>();
  private slotTypes: SlotTypes = () => NONE;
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

  /** The facts of the file to be linked. Many files are used by no other, so its outline is kept only if a look-up finds it. */
  open(path: string): OpenFile {
    const decoded = (this.borrowed = this.loaded.get(path) ?? this.decode(path));
    const bytes = this.source.bodies(path);
    if (!decoded || !bytes) throw new Error(`no facts are stored for ${path}`);
    return (this.opened = { outline: decoded.outline, bodies: decodeBodies(decoded, bytes) });
  }

  /** The root scope of a file of code. */
  file(path: string): Decl | undefined {
    this.memo.read(keys.fileKey(path));
    return this.load(path)?.outline.root;
  }

  /** It is empty for a declaration that has none. */
  addressOf(decl: Decl): string {
    if (decl.id !== undefined || decl.kind === "file") return decl.id ?? decl.file.path;
    if (!this.addresses.has(decl) && hasAddress(decl)) this.assignAddresses(this.declsOf(decl.file.path));
    const known = this.addresses.get(decl);
    if (known) this.memo.read(known.key);
    return known?.address ?? "";
  }

  /** Gives a stand-in for a declaration that cannot be loaded the address of that. */
  standIn(decl: Decl, address: string): void {
    this.addresses.set(decl, { address, key: keys.fileKey(decl.file.path) });
  }

  private assignAddresses(decls: Decls): void {
    for (const [stem, namesakes] of byStem(decls.filter((decl) => decl?.id === undefined))) {
      const key = keys.stemKey(stem);
      namesakes.forEach((decl, count) => this.addresses.set(decl, { address: joinAddress(stem, count), key }));
    }
  }

  private declsOf(path: string): Decls {
    return path === this.opened?.outline.path ? this.opened.bodies.decls : this.load(path)!.decls;
  }

  /** Whether other files can load a declaration. */
  isInOutline({ file, place }: Decl): boolean {
    const decoded = this.borrowed?.outline === file ? this.borrowed : this.load(file.path)!;
    return place > 0 && place < decoded.decls.length;
  }

  /** The declaration that has an address in a file's outline. */
  declarationAt(path: string, address: string): Decl | undefined {
    const root = this.file(path);
    if (!root || address === path) return root;
    const [stem, count = -1] = splitAddress(address);
    this.memo.read(keys.stemKey(stem));
    const table = this.memo.cached(root, "stems", () => byStem(this.load(path)!.decls));
    return table?.get(stem)?.at(count);
  }

  /** What inference has found for a slot. */
  slot(address: string, part: string): FilledSlot | undefined {
    const key = keys.slotKeyAt(address, part);
    this.memo.read(key);
    this.memo.debt = Math.max(this.memo.debt, Debt.Asked);
    for (const filled of this.slotTypes(key)) {
      const { slot } = filled;
      if (slot.length === address.length + 1 + part.length && slot.startsWith(address) && slot.endsWith(part))
        return filled;
    }
    return undefined;
  }

  /** From here on, these are the types of the slots. */
  useSlotTypes(types: SlotTypes): void {
    if (types !== this.slotTypes) this.memo.forgetInferred();
    this.slotTypes = types;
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

  usesFramework(name: string): boolean {
    return this.paths(keys.frameworkKey(name)).length > 0;
  }

  manifest(path: string): string | undefined {
    this.memo.read(keys.manifestKey(path));
    return this.source.manifest(path);
  }

  /** See `FactSource`. It has no key, since a workspace links a repository whole. */
  provided(from: string, name: string): string | undefined {
    return this.source.provided?.(from, name);
  }

  /** The paths of the manifests that have a base name. */
  manifestsNamed(name: string): string[] {
    return this.paths(keys.manifestNameKey(name)).filter((path) => keys.baseNameOf(path) === name);
  }

  /** The paths of the manifests directly in a folder, for those whose names are their authors' choice. */
  manifestsIn(folder: string): string[] {
    return this.paths(keys.manifestFolderKey(folder)).filter((path) => keys.folderOf(path) === folder);
  }

  /** The paths of all templates. It makes the reader depend on each, so prefer `manifestsNamed`. */
  templates(): string[] {
    return this.paths(keys.TEMPLATES_KEY).filter(keys.isInTemplates);
  }

  private paths(key: number): readonly string[] {
    this.memo.read(key);
    return this.source.publishers(key);
  }
}
