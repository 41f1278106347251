import type { Facts } from "../../languages/extract.ts";
import { addTo } from "../../languages/facts/model.ts";
import { manifestKeys, type FactSource } from "../../languages/evaluator/source.ts";

/** Facts that are held in memory, for linking without a state folder. Both maps are by path. */
export function memorySource(code: ReadonlyMap<string, Facts>, manifests: ReadonlyMap<string, string>): FactSource {
  const publishers = new Map<number, string[]>();
  for (const path of [...code.keys(), ...manifests.keys()].sort()) {
    for (const key of code.get(path)?.keys ?? manifestKeys(path)) addTo(publishers, key, path);
  }
  return {
    outline: (path) => code.get(path)?.outline,
    bodies: (path) => code.get(path)?.bodies,
    publishers: (key) => publishers.get(key) ?? [],
    manifest: (path) => manifests.get(path),
  };
}
