import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_FACTS, findFile, publishersOf, sliceOf, updateIndex } from "../../storage/facts/fact-index.ts";
import { PackReader, PackWriter } from "../../storage/facts/packs.ts";
import { newFolder } from "../support/project.ts";

const KEYS = [0, 1, 2, 2 ** 32 - 1];
const edit = fc.tuple(fc.stringMatching(/^[a-c]{1,2}$/), fc.option(fc.subarray(KEYS)));

test("an index that is updated step by step holds the files as they are now", () => {
  const steps = fc.array(fc.uniqueArray(edit, { selector: ([path]) => path }));
  const property = fc.property(steps, (steps) => {
    let index = NO_FACTS;
    const files = new Map();
    steps.forEach((edits, step) => {
      const entries = edits.flatMap(([path, keys], at) =>
        keys
          ? [{ path, kind: "code", fingerprint: `${step}`, keys: Uint32Array.from(keys), outline: [step, at, 1, 2] }]
          : [],
      );
      const paths = edits.map(([path]) => path);
      index = updateIndex(index, paths, entries);
      for (const path of paths) files.delete(path);
      for (const entry of entries) files.set(entry.path, entry);
    });
    expect(index.paths).toEqual([...files.keys()].sort());
    for (const { path, fingerprint, outline } of files.values()) {
      const file = findFile(index, path);
      const found = [index.fingerprints[file], sliceOf(index, file, "outline"), sliceOf(index, file, "bodies")];
      expect(found).toEqual([fingerprint, outline, undefined]);
    }
    for (const key of KEYS) {
      const publishers = publishersOf(index, key).map((file) => index.paths[file]);
      expect(publishers).toEqual(index.paths.filter((path) => files.get(path).keys.includes(key)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("slices are read in turn whatever their size, alignment and order", () => {
  const folder = newFolder();
  const writer = new PackWriter(folder, 0);
  const sets = [3, 0, 50_000, 7, 20_000, 1].map((length) => Uint32Array.from({ length }, (_, at) => at + length));
  const slices = sets.map((set) => (writer.append(Uint8Array.of(1)), writer.append(set)));
  writer.close();
  const reader = new PackReader(folder);
  for (const at of [0, 1, 2, 3, 4, 5, 3, 0]) expect(reader.readNext(slices[at]).join()).toBe(sets[at].join());
  reader.close();
});
