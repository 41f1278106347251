/** Which files a change of outlines or manifests can affect: those that read a key whose answer has changed. */
import { hash } from "node:crypto";
import { bisect } from "../../schema/bisect.ts";
import { manifestKeys } from "../../languages/evaluator/source.ts";
import { byStem } from "../../languages/facts/addresses.ts";
import { decodeOutline } from "../../languages/facts/decode.ts";
import { fieldsOf } from "../../languages/facts/expr.ts";
import * as keys from "../../languages/facts/keys.ts";
import { addTo, type Decl, type Expr } from "../../languages/facts/model.ts";

export interface Changes {
  /** The outlines of each file that was added, changed or removed. */
  readonly code: readonly { path: string; before?: Uint8Array | undefined; after?: Uint8Array | undefined }[];
  /** The manifests that were added, changed or removed. */
  readonly manifests: readonly string[];
  /** The keys of the frameworks that have come into use, or gone out of it. */
  readonly frameworks?: readonly number[];
}

/** A scope without an id cannot be told from its like, so its members count as a part of it. */
const ownsMembers = (decl: Decl): boolean => decl.id === undefined && decl.kind !== "file";

/** A digest of all that can be reached from some declarations without asking the index. */
function digestOf(roots: readonly Decl[]): string {
  const numbers = new Map<Decl | Expr, number>();
  const pending: (Decl | Expr)[] = [];
  const refer = (item: Decl | Expr | undefined): number => {
    if (item && !numbers.has(item)) numbers.set(item, pending.push(item));
    return item ? numbers.get(item)! : 0;
  };
  const parts: unknown[] = [roots.map(refer)];
  for (const item of pending) {
    if (!("file" in item)) {
      const fields = fieldsOf(item).map((field) => (typeof field === "object" ? [field].flat().map(refer) : field));
      parts.push(fields);
      continue;
    }
    parts.push(
      item.kind,
      item.name,
      item.id,
      item.notes,
      item.flags,
      item.spaces,
      [item.parent, item.type, item.context].map(refer),
    );
    for (const list of [item.values, item.initials, item.decorators, item.bases, item.params, item.typeParams])
      parts.push(list.map(refer));
    if (ownsMembers(item)) for (const [name, members] of item.members ?? []) parts.push(name, members.map(refer));
  }
  return hash("sha1", JSON.stringify(parts));
}

interface Digests {
  readonly root: string | undefined;
  readonly names: ReadonlyMap<string, string>;
  readonly published: ReadonlyMap<string, string>;
  readonly stems: ReadonlyMap<string, string>;
}

function digestsOf(path: string, bytes: Uint8Array | undefined): Digests {
  if (!bytes) return { root: undefined, names: new Map(), published: new Map(), stems: new Map() };
  const { outline, decls } = decodeOutline(path, bytes);
  const byName = new Map<string, Decl[]>();
  for (const scope of decls) {
    if (!scope || ownsMembers(scope)) continue;
    for (const [name, members] of scope.members ?? [])
      for (const decl of [scope, ...members]) addTo(byName, name, decl);
  }
  const digestEach = (table: Map<string, Decl[]>): Map<string, string> =>
    new Map([...table].map(([name, members]) => [name, digestOf(members)]));
  const whole = hash("sha1", bytes);
  function digestOfStem(namesakes: readonly Decl[]): string {
    const digests = namesakes.map((decl) => digestOf([decl]));
    // Those that are alike could swap their counts unseen, so they change with every edit.
    return new Set(digests).size < digests.length ? whole : digests.join();
  }
  return {
    root: outline.language + digestOf([outline.root]),
    names: digestEach(byName),
    published: digestEach(outline.published),
    stems: new Map([...byStem(decls)].map(([stem, all]) => [stem, digestOfStem(all)])),
  };
}

const differing = (before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((name) => before.get(name) !== after.get(name));

const includes = (sorted: Uint32Array, key: number): boolean =>
  sorted[bisect(sorted.length, (at) => sorted[at]! < key)] === key;

/** Returns a test of whether a file that read these keys must be linked again. A changed file always must. */
export function affectedBy({ code, manifests, frameworks = [] }: Changes): (reads: Uint32Array) => boolean {
  const changed = new Set([
    ...manifests.flatMap((path) => [keys.manifestKey(path), ...manifestKeys(path)]),
    ...frameworks,
  ]);
  // A read of a member is recorded as two keys, its file's and its name's, which keeps the record small.
  const changedNames: { file: number; names: number[] }[] = [];

  for (const { path, before, after } of code) {
    if (before && after && Buffer.compare(before, after) === 0) continue;
    const [old, now] = [digestsOf(path, before), digestsOf(path, after)];
    if (!before || !after) for (const key of keys.pathKeys(path)) changed.add(key);
    if (old.root !== now.root) changed.add(keys.fileKey(path)).add(keys.membersKey(path));
    for (const key of differing(old.published, now.published)) changed.add(keys.publishedKey(key));
    for (const stem of differing(old.stems, now.stems)) changed.add(keys.stemKey(stem));
    changed.add(keys.allMembersKey(path));
    changedNames.push({ file: keys.membersKey(path), names: differing(old.names, now.names).map(keys.nameKey) });
  }

  const changedKeys = [...changed];
  return (reads) =>
    (changedKeys.length < reads.length / 8
      ? changedKeys.some((key) => includes(reads, key))
      : reads.some((key) => changed.has(key))) ||
    changedNames.some(({ file, names }) => includes(reads, file) && names.some((name) => includes(reads, name)));
}
