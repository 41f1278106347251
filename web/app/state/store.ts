import { useLayoutEffect, useReducer } from "preact/hooks";

export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  /** The value, for a component that is to be drawn again when it changes. */
  use(): Value;
}

export function store<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<(value: Value) => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener(value);
    },
    use() {
      const [, redraw] = useReducer((_: Value, value: Value) => value, current);
      useLayoutEffect(() => {
        listeners.add(redraw);
        return () => listeners.delete(redraw);
      }, []);
      return current;
    },
  };
}
