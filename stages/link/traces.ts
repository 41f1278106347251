/** Runs the rounds of inference on the facts in the cache, and keeps there what each file contributed. */
import { FLOWS_KEY } from "../../languages/facts/keys.ts";
import { memoise } from "../../schema/group.ts";
import type { FactIndex } from "../../storage/facts/fact-index.ts";
import { findFile, publishersOf, sliceOf, withSlices } from "../../storage/facts/fact-index.ts";
import { PackReader, PackWriter, STAGE_PACK } from "../../storage/facts/packs.ts";
import { isPrelude } from "../parse/stage.ts";
import type { AffectedTest } from "./choose.ts";
import { chooseFiles } from "./choose.ts";
import type { Rounds, Trace } from "./rounds.ts";
import { inferTypes } from "./rounds.ts";

export interface Change {
  readonly folder: string;
  readonly packs: PackReader;
  readonly before: FactIndex;
  readonly index: FactIndex;
  readonly changed: readonly string[];
  readonly isAffected: AffectedTest | undefined;
}

function readTrace({ packs, before }: Change, path: string): Trace | undefined {
  const [flows, reads] = (["flows", "flowReads"] as const).map((part) => sliceOf(before, findFile(before, path), part));
  if (!flows || !reads) return undefined;
  const text = new TextDecoder().decode(packs.read(flows));
  return { flows: JSON.parse(text) as Trace["flows"], reads: new Uint32Array(packs.read(reads).buffer) };
}

/** Gives the index with the new slots and traces, and the keys of the slots that have changed. */
export async function infer(
  change: Change,
  ask: Rounds["ask"],
): Promise<{ index: FactIndex; changed: ReadonlySet<number> }> {
  const { folder, packs, before, index, isAffected } = change;
  const paths = publishersOf(index, FLOWS_KEY)
    .map((file) => index.paths[file]!)
    .filter((path) => !isPrelude(path));
  const mayHaveFlows = new Set(paths);
  const earlierTrace = memoise((path: string) => readTrace(change, path));
  const outdated = chooseFiles(packs, index, change.changed, "flowReads", isAffected);
  const { slots, traces, changed } = await inferTypes({
    paths,
    outdated: new Set(outdated.filter((path) => mayHaveFlows.has(path))),
    hasLostFlows: change.changed.some((path) => !mayHaveFlows.has(path) && earlierTrace(path)?.flows.length),
    earlierCount: publishersOf(before, FLOWS_KEY).filter((file) => !isPrelude(before.paths[file]!)).length,
    earlierSlots: before.slots,
    earlierTrace,
    ask,
  });

  const writer = new PackWriter(folder, STAGE_PACK);
  try {
    const written = [...traces].flatMap(([path, { flows, reads }]) => {
      const [earlier, text] = [earlierTrace(path), JSON.stringify(flows)];
      if (earlier?.reads === reads && JSON.stringify(earlier.flows) === text) return [];
      return [
        [path, "flows", writer.append(Buffer.from(text))],
        [path, "flowReads", writer.append(reads)],
      ] as const;
    });
    return { index: { ...withSlices(index, written), slots }, changed };
  } finally {
    writer.close();
  }
}
