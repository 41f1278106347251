/**
 * Infers types from use, in rounds.
 *
 * Round 0 asks every file for its flows while all slots are empty. The flows into each slot are merged, and give its type
 * in round 1, where a file that read that slot is asked again: now that `link` is known to be a `Wire`, `link.send(m)` has
 * a callee, and puts `m` into a further slot. This goes on until no slot changes, or the rounds run out.
 *
 * A round sees only the one before it. So the result follows from the files alone, and a refresh can reach the very same
 * by replaying the rounds, taking the flows of each file from the last run unless it read something that differs.
 */
import type { Flow } from "../../languages/evaluator/flows.ts";
import { mergeTypes } from "../../languages/evaluator/merge-types.ts";
import type { Location, StoredType } from "../../languages/evaluator/stored-types.ts";
import { FIRST_SLOT_KEY, slotKey } from "../../languages/facts/keys.ts";
import { bisect } from "../../schema/bisect.ts";
import { memoise } from "../../schema/group.ts";
import { SlotTable, inRound, packSlots, type History, type SlotEntry } from "./slot-table.ts";

/** A type passes one parameter, field or container in each round. Few chains that begin with a known type are longer. */
export const LAST_ROUND = 12;

/**
 * The rounds also end once slots have changed this often. An application settles long before. In a large library where
 * everything is passed to everything they would not, and each further round would cost nearly as much as linking.
 * The limit grows in steps, so that a new file seldom moves it.
 */
const mostChanges = (files: number): number => 5000 + 4 * 2 ** Math.floor(Math.log2(files + 1));

/** A type that is longer than this, as JSON, is a heap of all sorts, and says nothing. */
const MOST_TYPE_CHARS = 4000;

/** What the rounds learnt of a file. */
export interface Trace {
  /** Its flows as JSON. */
  readonly flows: History<string>;
  /** The keys that it read in any round, sorted. */
  readonly reads: Uint32Array;
}

export interface Answer {
  readonly path: string;
  readonly flows: string;
  readonly reads: Uint32Array;
}

export interface Rounds {
  /** The files that may have flows. */
  readonly paths: readonly string[];
  /** Those of them whose earlier trace does not hold, since they or an outline that they read have changed. */
  readonly outdated: ReadonlySet<string>;
  /** Whether a file that had flows is gone. */
  readonly hasLostFlows: boolean;
  readonly earlierCount: number;
  readonly earlierSlots: Uint8Array;
  earlierTrace(path: string): Trace | undefined;
  ask(paths: readonly string[], slots: Uint8Array, round: number): Promise<readonly Answer[]>;
}

export interface Inferred {
  readonly slots: Uint8Array;
  /** Those that may differ from the earlier ones. */
  readonly traces: ReadonlyMap<string, Trace>;
  /** The keys of the slots whose last type is not what it was. */
  readonly changed: ReadonlySet<number>;
}

export const NO_FLOWS = "[]";
const NO_READS = new Uint32Array();

/** Of two sorted lists. */
function union(a: Uint32Array, b: Uint32Array): Uint32Array {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const all = new Uint32Array(a.length + b.length);
  all.set(a);
  all.set(b, a.length);
  return all.sort().filter((key, at) => key !== all[at - 1]);
}

const slotKeysAmong = (reads: Uint32Array): Uint32Array =>
  reads.subarray(bisect(reads.length, (at) => reads[at]! < FIRST_SLOT_KEY));

export const readsAny = (reads: Uint32Array, slots: ReadonlySet<number>): boolean =>
  slots.size > 0 && slotKeysAmong(reads).some((key) => slots.has(key));

function extended(trace: Trace | undefined, round: number, flows: string, reads: Uint32Array = NO_READS): Trace {
  const history = trace?.flows ?? [];
  const isSame = flows === (history.at(-1)?.[1] ?? NO_FLOWS);
  return {
    flows: isSame ? history : [...history, [round, flows]],
    reads: union(trace?.reads ?? NO_READS, reads),
  };
}

/** Most edits change no flow. That can be told from the edited files alone, asked against the slots as they were. */
async function confirm(rounds: Rounds): Promise<Inferred | undefined> {
  const table = new SlotTable(rounds.earlierSlots);
  const traces = new Map<string, Trace>();
  const dueIn = new Map<string, Set<number>>();
  for (let round = 0; round < table.rounds; round++) {
    const due = [...rounds.outdated].filter((path) => round === 0 || dueIn.get(path)!.has(round));
    for (const { path, flows, reads } of due.length > 0 ? await rounds.ask(due, rounds.earlierSlots, round) : []) {
      traces.set(path, extended(traces.get(path), round, flows, reads));
      const histories = [...slotKeysAmong(traces.get(path)!.reads)].flatMap((key) => table.withKey(key));
      dueIn.set(path, new Set(histories.flatMap(([, history]) => history.map(([from]) => from))));
    }
    for (const [path, { flows }] of traces)
      if (inRound(flows, round) !== inRound(rounds.earlierTrace(path)?.flows, round)) return undefined;
  }
  return { slots: rounds.earlierSlots, traces, changed: new Set() };
}

/** The flows of all files in one round. */
class Inflow {
  /** For each slot, how many files put each type into it. */
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly touched = new Set<string>();
  private readonly parse = memoise((type: string) => JSON.parse(type) as StoredType);

  count(flows: string, times: 1 | -1): void {
    for (const [slot, type] of JSON.parse(flows) as Flow[]) {
      if (!this.counts.has(slot)) this.counts.set(slot, new Map());
      const types = this.counts.get(slot)!;
      const count = (types.get(type) ?? 0) + times;
      if (count === 0) types.delete(type);
      else types.set(type, count);
      this.touched.add(slot);
    }
  }

  private typesIn(slot: string): StoredType[] {
    return [...(this.counts.get(slot)?.keys() ?? [])].sort().map(this.parse);
  }

  /** The types of the slots whose flows have been counted since the last call. */
  *takeTypes(): Iterable<[slot: string, type: StoredType]> {
    const lineOf = memoise(
      (at: Location): Location[] => {
        const line = new Map([[at[1], at]]);
        for (const address of line.keys())
          for (const base of this.typesIn(`${address} bases`))
            if (base?.kind === "static") line.set(base.at[1], base.at);
        return [...line.values()];
      },
      ([, address]) => address,
    );
    for (const slot of this.touched) if (!slot.endsWith(" bases")) yield [slot, mergeTypes(this.typesIn(slot), lineOf)];
    this.touched.clear();
  }
}

type Slots = Map<string, SlotEntry[1]>;

const spelled = (slots: Slots, slot: string, round: number): string =>
  JSON.stringify(inRound(slots.get(slot), round) ?? null);

function differing(a: Slots, b: Slots, round: number): Set<number> {
  const all = [...new Set([...a.keys(), ...b.keys()])];
  const differs = (slot: string): boolean =>
    a.has(slot) && b.has(slot)
      ? spelled(a, slot, round) !== spelled(b, slot, round)
      : Boolean(inRound(a.get(slot) ?? b.get(slot), round));
  return new Set(all.filter(differs).map(slotKey));
}

async function replay(rounds: Rounds): Promise<Inferred> {
  const [earlier, slots]: [Slots, Slots] = [new Map(new SlotTable(rounds.earlierSlots).all()), new Map()];
  const earlierRounds = new SlotTable(rounds.earlierSlots).rounds;
  const [traces, inflow] = [new Map<string, Trace>(), new Inflow()];
  let changed = new Set<number>();
  let changes = 0;
  let round = 0;
  for (
    ;
    round < LAST_ROUND && (round === 0 || changed.size > 0) && changes < mostChanges(rounds.paths.length);
    round++
  ) {
    const unlikeEarlier =
      earlier.size > 0 || rounds.outdated.size < rounds.paths.length ? differing(earlier, slots, round) : changed;
    const take = (path: string, flows: string, reads?: Uint32Array): void => {
      const before = traces.get(path)?.flows.at(-1)?.[1] ?? NO_FLOWS;
      traces.set(path, extended(traces.get(path), round, flows, reads));
      if (flows === before) return;
      inflow.count(before, -1);
      inflow.count(flows, 1);
    };
    const due: string[] = [];
    for (const path of rounds.paths) {
      const old = rounds.outdated.has(path) ? undefined : rounds.earlierTrace(path);
      if (old && round < earlierRounds && !readsAny(old.reads, unlikeEarlier))
        take(path, inRound(old.flows, round) ?? NO_FLOWS, round === 0 ? old.reads : undefined);
      else if (round === 0 || readsAny(traces.get(path)!.reads, changed)) due.push(path);
    }
    const answers = due.length > 0 ? await rounds.ask(due, packSlots(slots, round), round) : [];
    for (const { path, flows, reads } of answers) take(path, flows, reads);
    changed = new Set();
    for (const [slot, merged] of inflow.takeTypes()) {
      const text = JSON.stringify(merged);
      const type = text.length > MOST_TYPE_CHARS && !slot.endsWith(" heirs") ? null : merged;
      if ((type ? text : "null") === spelled(slots, slot, round)) continue;
      slots.set(slot, [...(slots.get(slot) ?? []), [round + 1, type]]);
      changed.add(slotKey(slot));
      changes++;
    }
  }
  return { slots: packSlots(slots, round), traces, changed: differing(earlier, slots, LAST_ROUND) };
}

export async function inferTypes(rounds: Rounds): Promise<Inferred> {
  const { paths, outdated, hasLostFlows, earlierCount } = rounds;
  const isSmall =
    earlierCount > 0 &&
    !hasLostFlows &&
    outdated.size < paths.length / 2 &&
    mostChanges(paths.length) === mostChanges(earlierCount);
  return (isSmall ? await confirm(rounds) : undefined) ?? replay(rounds);
}
