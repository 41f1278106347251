// However files change, replaying the rounds from the last run gives the slots of a cold run.
import fc from "fast-check";
import { expect, test } from "vitest";
import { slotKey } from "../../languages/facts/keys.ts";
import { LAST_ROUND, inferTypes } from "../../stages/link/rounds.ts";
import { SlotTable } from "../../stages/link/slot-table.ts";

const SLOTS = 8;
const typeNamed = (name) => ({ kind: "instance", at: ["a.py", name], args: [] });

/** A file is a list of rules. Each puts a type into a slot, copies one slot into another, or fills one while another is empty. */
const file = fc.array(fc.tuple(fc.constantFrom("put", "copy", "unless"), fc.nat(SLOTS - 1), fc.nat(SLOTS - 1)), {
  maxLength: 3,
});

const typesIn = (slots, round) => (n) => new SlotTable(slots).typesIn(round)(slotKey(`s${n}`))[0]?.type ?? null;

function answer(path, rules, typeOf) {
  const flows = rules.flatMap(([how, from, to]) => {
    const type = how === "copy" ? typeOf(from) : how === "put" || !typeOf(from) ? typeNamed(`t${from}`) : undefined;
    return type ? [[`s${to}`, JSON.stringify(type)]] : [];
  });
  const reads = Uint32Array.from(
    new Set(rules.filter(([how]) => how !== "put").map(([, from]) => slotKey(`s${from}`))),
  ).sort();
  return { path, flows: JSON.stringify(flows), reads };
}

async function run(files, earlier = { slots: new Uint8Array(), traces: new Map() }, outdated = files.keys()) {
  const asked = new Set();
  const inferred = await inferTypes({
    paths: [...files.keys()].map(String),
    outdated: new Set([...outdated].map(String)),
    hasLostFlows: false,
    earlierCount: earlier.traces.size,
    earlierSlots: earlier.slots,
    earlierTrace: (path) => earlier.traces.get(path),
    ask: async (paths, slots, round) =>
      paths.map((path) => (asked.add(path), answer(path, files[path], typesIn(slots, round)))),
  });
  return { ...inferred, traces: new Map([...earlier.traces, ...inferred.traces]), asked };
}

const lastTypes = ({ slots }) => Array.from({ length: SLOTS }, (_, n) => JSON.stringify(typesIn(slots, LAST_ROUND)(n)));

test("a refresh infers what a cold run does, and names the slots that changed", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(file, { minLength: 6, maxLength: 6 }),
      fc.array(fc.tuple(fc.nat(5), file)),
      async (files, edits) => {
        let before = await run(files);
        for (const [at, rules] of edits) {
          files = files.with(at, rules);
          const [after, cold] = [await run(files, before, [at]), await run(files)];
          expect(new SlotTable(after.slots).all()).toEqual(new SlotTable(cold.slots).all());
          const differing = lastTypes(after).flatMap((type, n) =>
            type === lastTypes(before)[n] ? [] : slotKey(`s${n}`),
          );
          expect(after.changed).toEqual(new Set(differing));
          before = after;
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  ));

test("an edit that changes no flow asks no other file", async () => {
  const files = [[["put", 0, 1]], [["copy", 1, 2]], [["copy", 2, 3]], [["copy", 3, 4]]];
  const before = await run(files);
  expect(lastTypes(before)[4]).toContain("t0");
  const after = await run(
    files.with(2, [
      ["copy", 7, 6],
      ["copy", 2, 3],
    ]),
    before,
    [2],
  );
  expect([[...after.asked], after.slots]).toEqual([["2"], before.slots]);
});
