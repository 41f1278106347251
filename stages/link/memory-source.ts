import type { Facts } from "../../languages/extract.ts";
import { addTo } from "../../languages/facts/model.ts";
import { manifestKeys, type FactSource, type SlotTypes } from "../../languages/evaluator/source.ts";
import type { FileLinker } from "./link-file.ts";
import { LAST_ROUND, inferTypes } from "./rounds.ts";
import { SlotTable } from "./slot-table.ts";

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

/** The types that a cold run infers from the flows of these files. */
export async function inferInMemory(linker: FileLinker, paths: readonly string[]): Promise<SlotTypes> {
  const { slots } = await inferTypes({
    paths,
    outdated: new Set(paths),
    hasLostFlows: false,
    earlierCount: 0,
    earlierSlots: new Uint8Array(),
    earlierTrace: () => undefined,
    async ask(due, bytes, round) {
      const slotTypes = new SlotTable(bytes).typesIn(round);
      return due.map((path) => {
        const { flows, reads } = linker.flows(path, slotTypes);
        return { path, flows: JSON.stringify(flows), reads };
      });
    },
  });
  return new SlotTable(slots).typesIn(LAST_ROUND);
}
