/** Svelte: the types of its stores and runes. */
import type { Framework } from "../../evaluator/framework.ts";

const text = `
interface Readable<T> { subscribe(run: (value: T) => void): Function; }
interface Writable<T> extends Readable<T> { set(value: T): void; update(change: (old: T) => T): void; }
declare function readable<T>(value: T): Readable<T>;
declare function writable<T>(value: T): Writable<T>;
declare function derived<S, T>(source: Readable<S>, compute: (value: S) => T): Readable<T>;
declare function get<T>(store: Readable<T>): T;
declare function getContext<T>(): T;
declare function setContext<T>(key: any, value: T): T;
declare function untrack<T>(read: () => T): T;
declare function $state<T>(value: T): T;
declare namespace $state { function raw<T>(value: T): T; function snapshot<T>(value: T): T; }
declare function $derived<T>(value: T): T;
declare namespace $derived { function by<T>(compute: () => T): T; }
declare function $bindable<T>(fallback: T): T;
declare function $props(): any;
`;

export const svelte: Framework = {
  name: "svelte",
  signs: { imports: /^svelte(\/store)?$/, paths: /\.svelte(\.[jt]s)?$/ },
  stubs: { of: /^(package:svelte(\/store)?\.|\$)\w+$/, file: "svelte.d.ts", text },
};
