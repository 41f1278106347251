/**
 * Runs a bundle from V8's compiled code, which it keeps in a file beside the bundle. Compiling took longer than a query
 * does, and Node 20 has no such cache of its own.
 */
import { channel } from "node:diagnostics_channel";
import { accessSync, constants, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { readCacheFile, writeCacheFile } from "./cache-file.ts";

/** scripts/build.mjs wraps the bundle in such a function. */
type Wrapper<Exports> = (require: NodeJS.Require, url: string, module: { exports: Exports }) => void;

export interface Bundle<Exports> {
  readonly exports: Exports;
  /** Saves what has been compiled so far, if that is much more than was saved before. */
  readonly keepCode: () => void;
}

/** It must have a checksum: V8 trusts the code, and crashes on damage. */
interface Cache {
  /** The native libraries and the parts of the runs that made it. */
  readonly libraries: readonly string[];
  readonly code: Uint8Array;
}

/** The launcher and the bundle each have a copy of this module, so they talk over one of Node's named channels. */
const PARTS = channel("brain.parts");

/** Says that this thread is about to run a large part of the program, whose compiled code is worth keeping. */
export const enterPart = (name: string): void => PARTS.publish(name);

/** Each `purpose` has a cache of its own, so that a start loads little code that it will not run. */
export function runBundle<Exports>(filename: string, purpose: string): Bundle<Exports> {
  const tag = cachedDataVersionTag();
  const cacheFile = `${filename}.${purpose}.${tag}.cache`;
  const cache = readCacheFile<Cache>(cacheFile);
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: cache?.code });
  const require = createRequire(filename);
  const partsEntered = new Set<string>();
  PARTS.subscribe((name) => partsEntered.add(name as string));
  const loading = { exports: {} as Exports };
  (script.runInThisContext() as Wrapper<Exports>)(require, pathToFileURL(filename).href, loading);

  const keepCode = (): void => {
    // Code that was compiled under other flags is of use to no start.
    if (cachedDataVersionTag() !== tag) return;
    const known = script.cachedDataRejected === false ? cache!.libraries : undefined;
    // V8 does not tell what it has compiled. A run that loads a new library, or enters a new part, has run new code.
    const binaries = Object.keys(require.cache).flatMap((file) => (file.endsWith(".node") ? [basename(file)] : []));
    const loaded = [...binaries, ...partsEntered];
    if (known && loaded.every((library) => known.includes(library))) return;
    try {
      accessSync(dirname(filename), constants.W_OK);
      const libraries = [...new Set([...(known ?? []), ...loaded])];
      writeCacheFile(cacheFile, { libraries, code: script.createCachedData() } satisfies Cache);
    } catch {
      // The cache only saves time, and the installation may be read-only.
    }
  };
  return { exports: loading.exports, keepCode };
}
