/** The items that score highest on the first test, of those the highest on the next, and so on. */
export function bestOf<Item>(
  items: readonly Item[],
  tests: readonly ((item: Item) => number | boolean)[],
): readonly Item[] {
  let best = items;
  for (let i = 0; i < tests.length && best.length > 1; i++) {
    const scores = best.map((item) => Number(tests[i]!(item)));
    const top = scores.reduce((a, b) => Math.max(a, b));
    best = best.filter((_, at) => scores[at] === top);
  }
  return best;
}
