/** Reads `Cargo.toml`: which files are the roots of a package's crates, and what its dependencies' names mean. */
import { parse } from "smol-toml";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";
import { below, fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";

type Table = Readonly<Record<string, unknown>>;

interface Crate {
  readonly name: string;
  /** The path of its root file. */
  readonly root: string;
}

export interface CargoPackage {
  readonly folder: string;
  readonly library: Crate;
  /** The library, and the crates that the manifest gives a path to. */
  readonly listed: readonly Crate[];
  /** Each dependency by its key. */
  readonly dependencies: ReadonlyMap<string, Table>;
}

export const MANIFEST = "Cargo.toml";

export const TARGET_KINDS = ["bin", "test", "example", "bench"];
export const DEPENDENCY_KINDS = ["dependencies", "dev-dependencies", "build-dependencies"];

/** The crates that Cargo finds by their place. */
const DISCOVERED = /^(?:src\/main|(build)|(?:src\/bin|tests|examples|benches)\/([^/]+?)(?:\/main)?)\.rs$/;

const table = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});
const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const identifier = (name: string): string => name.replaceAll("-", "_");

/** A manifest that is not valid TOML counts as one that says nothing. */
function manifestIn(cx: Linker, folder: string): Table | undefined {
  return cx.memo.cachedIn(cx.project, "manifests", folder, () => {
    const source = cx.index.manifest(inFolder(folder, MANIFEST));
    try {
      return source === undefined ? undefined : parse(source);
    } catch {
      return { package: {} };
    }
  });
}

function readPackage(folder: string, manifest: Table): CargoPackage {
  const name = text(table(manifest.package).name) ?? baseNameOf(folder);
  const crateOf = (target: Table, path: string): Crate => ({
    name: identifier(text(target.name) ?? (name || "crate")),
    root: fromFolder(folder, path),
  });
  const library = crateOf(table(manifest.lib), text(table(manifest.lib).path) ?? "src/lib.rs");
  const targets = TARGET_KINDS.flatMap((kind) => Object.values(table(manifest[kind])).map(table));
  const lists = [manifest, ...Object.values(table(manifest.target)).map(table)].flatMap((section) =>
    DEPENDENCY_KINDS.map((kind) => table(section[kind] ?? section[identifier(kind)])),
  );
  return {
    folder,
    library,
    listed: [library, ...targets.flatMap((target) => (text(target.path) ? [crateOf(target, text(target.path)!)] : []))],
    dependencies: new Map(lists.flatMap(Object.entries).map(([key, value]) => [key, table(value)])),
  };
}

/** The nearest package in or above a folder. */
function packageAround(cx: Linker, folder: string): CargoPackage | undefined {
  return cx.memo.cachedIn(cx.project, "packages", folder, () => {
    const manifest = manifestIn(cx, folder);
    if (manifest?.package !== undefined) return readPackage(folder, manifest);
    return folder === "" ? undefined : packageAround(cx, folderOf(folder));
  });
}

export const packageOf = (cx: Linker, path: string): CargoPackage | undefined => packageAround(cx, folderOf(path));

/** The crate of which the manifest, or the library's customary place, makes a file the root. */
export const listedCrate = (cx: Linker, path: string): Crate | undefined =>
  packageOf(cx, path)?.listed.find(({ root }) => root === path);

/** The crate of which a file is the root, unless a `mod` claims it. */
export function crateAt(cx: Linker, path: string): Crate | undefined {
  const owner = packageOf(cx, path);
  const match = owner && DISCOVERED.exec(below(owner.folder, path));
  const name = match && identifier(match[1] ?? match[2] ?? owner.library.name);
  return listedCrate(cx, path) ?? (name ? { name, root: path } : undefined);
}

/** The package of the project that a dependency means: by its `path`, its workspace's entry, or a `[patch]`. */
function dependencyOf(cx: Linker, user: CargoPackage, key: string, own: Table): [string, Crate | undefined] {
  const workspace = upward(user.folder).find((folder) => manifestIn(cx, folder)?.workspace) ?? user.folder;
  const top = manifestIn(cx, workspace)!;
  const entry = own.workspace ? table(table(table(top.workspace).dependencies)[key]) : own;
  const patch = firstOf(Object.values(table(top.patch)), (patches) =>
    text(table(table(patches)[text(entry.package) ?? key]).path),
  );
  const path = text(entry.path) ?? patch;
  const base = entry === own && entry.path ? user.folder : workspace;
  const provided = cx.index.provided(user.folder, text(entry.package) ?? key);
  const folder = provided ?? (path === undefined ? undefined : fromFolder(base, path));
  const nearest = folder === undefined ? undefined : packageAround(cx, folder);
  const library = nearest?.folder === folder ? nearest?.library : undefined;
  return [entry.package || !library ? identifier(key) : library.name, library];
}

/** The crates that a package's code can name. One from outside the project is `undefined`. */
export function cratesVisibleTo(cx: Linker, user: CargoPackage): ReadonlyMap<string, Crate | undefined> {
  return cx.memo.cachedIn(cx.project, "dependencies", user.folder, () => {
    const dependencies = [...user.dependencies].map(([key, entry]) => dependencyOf(cx, user, key, entry));
    return new Map([[user.library.name, user.library], ...dependencies]);
  })!;
}
