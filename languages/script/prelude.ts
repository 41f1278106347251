import { PRELUDE_FOLDER } from "../facts/model.ts";

/**
 * The standard library, React and the test runners, as far as they carry the project's types from one place to another.
 * A member that is left out is external, and so is its result; one that returns `any` has a result that is not known.
 */
const text = `
declare class String { split(): string[]; }
declare class Number {}
declare class Boolean {}
declare class RegExp {}
/** What a function returns whose type is \`x is T\`. */
interface Guard<T> {}

interface IteratorResult<T> { value: T; }
interface Iterable<T> {
  next(): IteratorResult<T>;
  values(): Iterable<T>;
  forEach(f: (item: T, index: number) => void): void;
  map<U>(f: (item: T, index: number) => U): U[];
  flatMap<U>(f: (item: T, index: number) => U[] | U): U[];
  filter(f: (item: T, index: number) => any): T[];
  find(f: (item: T, index: number) => any): T;
  some(f: (item: T, index: number) => any): boolean;
  every(f: (item: T, index: number) => any): boolean;
  reduce(f: (sum: T, item: T, index: number) => T): T;
  reduce<U>(f: (sum: U, item: T, index: number) => U, first: U): U;
  toArray(): T[];
}
type Iterator<T> = Iterable<T>; type IterableIterator<T> = Iterable<T>; type Generator<T> = Iterable<T>;
interface AsyncIterable<T> extends Iterable<T> { next(): Promise<IteratorResult<T>>; }
type AsyncIterator<T> = AsyncIterable<T>; type AsyncIterableIterator<T> = AsyncIterable<T>;
type AsyncGenerator<T> = AsyncIterable<T>;

declare class Array<T> implements Iterable<T> {
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, f: (item: T, index: number) => U): U[];
  static of<T>(...items: T[]): T[];
  [index: number]: T;
  push(...items: T[]): number; unshift(...items: T[]): number;
  at(): T; pop(): T; shift(): T;
  slice(): T[]; splice(): T[]; concat(): T[]; reverse(): T[]; toReversed(): T[]; toSpliced(): T[]; with(): T[];
  fill<U>(item: U): (T | U)[];
  flat(): (T extends (infer U)[] ? U : T)[];
  sort(f: (a: T, b: T) => number): T[]; toSorted(f: (a: T, b: T) => number): T[];
  findLast(f: (item: T) => any): T; findIndex(f: (item: T) => any): number; findLastIndex(f: (item: T) => any): number;
  reduceRight<U>(f: (sum: U, item: T) => U, first: U): U;
  entries(): Iterable<[number, T]>;
}
type ReadonlyArray<T> = T[]; type ArrayLike<T> = T[];
declare class Set<T> implements Iterable<T> { constructor(items?: Iterable<T>); add(item: T): this; keys(): Iterable<T>; }
type ReadonlySet<T> = Set<T>;
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(): V; set(key: K, value: V): this;
  keys(): Iterable<K>; values(): Iterable<V>; entries(): Iterable<[K, V]>;
  forEach(f: (value: V, key: K) => void): void;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakRef<T> { constructor(target: T); deref(): T; }
declare function Proxy<T>(target: T): T;

declare class Promise<T> {
  constructor(run: (resolve: Function, reject: Function) => void);
  static resolve<T>(value: T): Promise<Awaited<T>>;
  static all<T>(values: T): Promise<{ [K in keyof T]: Awaited<T[K]> }>;
  static allSettled<T>(values: Iterable<T>): Promise<{ value: Awaited<T> }[]>;
  static race<T>(values: Iterable<T>): Promise<Awaited<T>>;
  static any<T>(values: Iterable<T>): Promise<Awaited<T>>;
  then<U>(f: (value: T) => Promise<U> | U): Promise<U>;
  catch(): Promise<T>; finally(): Promise<T>;
}
type PromiseLike<T> = Promise<T>;
type Awaited<T> = T extends Promise<infer U> ? U : T;

type Partial<T> = T; type Required<T> = T; type Readonly<T> = T; type NonNullable<T> = T; type NoInfer<T> = T;
type Pick<T, K> = T; type Omit<T, K> = T; type Exclude<T, U> = T; type Extract<T, U> = T;
type Record<K, V> = { [key: string]: V };
interface Dictionary<V> { [key: string]: V }
type ReturnType<F> = F extends () => infer R ? R : never;
type InstanceType<C> = C extends new () => infer R ? R : never;
type Parameters<F> = F extends (a: infer A, b: infer B, c: infer C) => any ? [A, B, C] : never;

declare class Object {
  static assign<T, A, B>(target: T, a: A, b?: B): T & A & B;
  static freeze<T>(object: T): T; static seal<T>(object: T): T; static preventExtensions<T>(object: T): T;
  static defineProperty<T>(object: T): T; static defineProperties<T>(object: T): T; static setPrototypeOf<T>(object: T): T;
  static keys(): string[];
  static values<T>(object: Record<string, T>): T[];
  static entries<T>(object: Record<string, T>): [string, T][];
  static fromEntries<T>(entries: Iterable<[any, T]>): Record<string, T>;
  static create(): any; static getPrototypeOf(): any;
}
declare namespace JSON { function parse(): any; }
declare namespace Reflect { function get(): any; function apply(): any; function construct(): any; }
declare function structuredClone<T>(value: T): T;
declare function require(): any;
declare const arguments: any;

declare module "react" {
  type FC<P> = (props: P) => any;
  type FunctionComponent<P> = FC<P>; type ComponentType<P> = FC<P>; type PropsWithChildren<P> = P;
  interface RefObject<T> { current: T; }
  type MutableRefObject<T> = RefObject<T>;
  type Dispatch<A> = (action: A) => void; type SetStateAction<T> = ((old: T) => T) | T;
  type ComponentProps<C> = C extends (props: infer P) => any ? P : never;
  interface Context<T> { Provider: FC<{ value: T }>; }
  class Component<P, S> {
    constructor(props: P); props: P; state: S;
    setState(change: ((old: S, props: P) => S) | S): void;
  }
  class PureComponent<P, S> extends Component<P, S> {}
  function createContext<T>(value: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function useState<T>(first: (() => T) | T): [T, Dispatch<SetStateAction<T>>];
  function useReducer<S, A>(reducer: (state: S, action: A) => S, first: S): [S, Dispatch<A>];
  function use<T>(source: Context<T> | Promise<T>): T;
  function useDeferredValue<T>(value: T): T;
  function useSyncExternalStore<T>(subscribe: Function, read: () => T): T;
  function useEffectEvent<F>(f: F): F;
  function useRef<T>(first: T): RefObject<T>;
  function createRef<T>(): RefObject<T>;
  function useMemo<T>(make: () => T): T;
  function useCallback<F>(f: F): F;
  function lazy<M>(load: () => Promise<M>): M["default"];
  function memo<F>(component: F): F;
  function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => any): FC<P>;
}
declare module "next/dynamic" { export default function dynamic<M>(load: () => Promise<M>): M["default"] | M; }
declare module "vitest" {
  type Mocked<T> = T;
  namespace vi { function mocked<T>(item: T): T; function importActual<T>(): Promise<T>; function hoisted<T>(f: () => T): T; }
}
declare namespace jest { type Mocked<T> = T; function mocked<T>(item: T): T; }
`;

export const prelude = { path: `${PRELUDE_FOLDER}script.d.ts`, text };
