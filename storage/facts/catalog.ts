/** The linker's view of all files, in shared memory: every worker reads the same few arrays. */
import { randomUUID } from "node:crypto";
import { joinTexts, splitTexts } from "../../project/cache-file.ts";
import type { FactSource } from "../../languages/evaluator/source.ts";
import { findFile, publishersOf, sliceOf, type FactIndex } from "./fact-index.ts";
import type { PackReader } from "./packs.ts";

export interface Catalog extends Pick<FactIndex, "slices" | "publishers"> {
  readonly id: string;
  readonly paths: Uint8Array;
}

export function buildCatalog({ paths, slices, publishers }: FactIndex): Catalog {
  const joined = joinTexts(paths);
  const bytes = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(joined)));
  bytes.write(joined);
  return { id: randomUUID(), paths: bytes, slices, publishers };
}

export function openCatalog(catalog: Catalog, packs: PackReader): FactSource {
  const paths = splitTexts(Buffer.from(catalog.paths.buffer).toString());

  function read(path: string, part: "outline" | "bodies", wantsManifest: boolean): Uint8Array | undefined {
    const file = findFile({ paths }, path);
    const slice = sliceOf(catalog, file, part);
    const isManifest = sliceOf(catalog, file, "bodies") === undefined;
    return slice && isManifest === wantsManifest ? packs.read(slice) : undefined;
  }

  return {
    outline: (path) => read(path, "outline", false),
    bodies: (path) => read(path, "bodies", false),
    publishers: (key) => publishersOf(catalog, key).map((file) => paths[file]!),
    manifest(path) {
      const bytes = read(path, "outline", true);
      return bytes && new TextDecoder().decode(bytes);
    },
  };
}
