import { setTimeout as sleep } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { expect, test, vi } from "vitest";
import { trimWhenQuiet } from "../../query/serving/memory.ts";

test("a server that has gone quiet gives back the heap that its work took", async () => {
  const heapMb = () => getHeapStatistics().total_physical_size / 2 ** 20;
  const work = { rows: Array.from({ length: 3_000_000 }, (_, id) => ({ id })) };
  const atWork = heapMb();
  work.rows = [];
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  trimWhenQuiet(() => false)();
  vi.runAllTimers().useRealTimers();
  // Left alone, V8 would wait some eight seconds before it collects an idle heap.
  for (let turn = 0; turn < 100 && heapMb() >= atWork - 60; turn++) await sleep(20);
  expect(heapMb()).toBeLessThan(atWork - 60);
});
