/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the items that pass, unless none does. */
export function preferring<Item>(items: readonly Item[], test: (item: Item) => boolean): Item[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : [...items];
}

/** Works out the value once for each key. */
export function memoise<Input, Value>(
  compute: (input: Input) => Value,
  keyOf: (input: Input) => unknown = (input) => input,
): (input: Input) => Value {
  const values = new Map<unknown, Value>();
  return (input) => {
    const key = keyOf(input);
    if (!values.has(key)) values.set(key, compute(input));
    return values.get(key)!;
  };
}
