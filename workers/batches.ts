/** Dividing work, and handing it out. */

const BATCH_WEIGHT = { least: 50_000, most: 1_000_000 };
/** Enough that the workers finish close together. */
const BATCHES_PER_WORKER = 12;

export interface Portion<Item> {
  readonly items: Item[];
  weight: number;
}

/** Runs of neighbours, of about equal weight. */
export function intoBatches<Item>(
  items: readonly Item[],
  weigh: (item: Item) => number,
  workers: number,
): Portion<Item>[] {
  const share = items.reduce((sum, item) => sum + weigh(item), 0) / (BATCHES_PER_WORKER * workers);
  const full = Math.min(BATCH_WEIGHT.most, Math.max(BATCH_WEIGHT.least, share));
  const batches: Portion<Item>[] = [];
  for (const item of items) {
    if ((batches.at(-1)?.weight ?? full) >= full) batches.push({ items: [], weight: 0 });
    const batch = batches.at(-1)!;
    batch.items.push(item);
    batch.weight += weigh(item);
  }
  return batches;
}

/**
 * Each lane works through a range of its own, since neighbours need much the same loaded, and then helps at the far end
 * of the longest range left. After an error, waits for what is under way and throws it.
 */
export async function inLanes<Batch extends { readonly weight: number }>(
  batches: readonly Batch[],
  lanes: number,
  work: (batch: Batch) => Promise<void>,
): Promise<void> {
  // These go first, so that no lane is left alone with a big file at the end.
  const mean = batches.reduce((sum, { weight }) => sum + weight, 0) / batches.length;
  const outsized = batches.filter(({ weight }) => weight > 2 * mean).sort((a, b) => a.weight - b.weight);
  const usual = batches.filter(({ weight }) => weight <= 2 * mean);
  const boundary = (lane: number): number => Math.ceil((lane * usual.length) / lanes);
  const ranges = Array.from({ length: lanes }, (_, lane) => usual.slice(boundary(lane), boundary(lane + 1)));
  const longest = (): Batch[] => ranges.reduce((best, range) => (range.length > best.length ? range : best));
  const errors: unknown[] = [];
  const walk = async (range: Batch[]): Promise<void> => {
    while (errors.length === 0) {
      const batch = outsized.pop() ?? range.shift() ?? longest().pop();
      if (!batch) return;
      await work(batch).catch((error: unknown) => errors.push(error));
    }
  };
  await Promise.all(ranges.map(walk));
  if (errors.length > 0) throw errors[0];
}
