/** The stores of React's applications: Zustand and Redux Toolkit. */
import type { Call } from "../../evaluator/calls.ts";
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import { stub, type Framework } from "../../evaluator/framework.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstDecl, instanceOf, type Maybe } from "../../evaluator/values.ts";
import { Space } from "../../facts/model.ts";

const OF_ZUSTAND = `
type SetState<T> = (change: ((state: T) => T) | T) => void;
type StateCreator<T, In, Out, Slice> = (set: SetState<T>, get: () => T, store: StoreApi<T>) => Slice | T;
type Creator<T> = (set: SetState<T>, get: () => T, store: StoreApi<T>) => T;
interface StoreApi<T> {
  getState(): T; getInitialState(): T; setState: SetState<T>;
  subscribe(listener: (state: T, old: T) => void): Function;
}
interface BoundStore<T> extends StoreApi<T> { (): T; <U>(select: (state: T) => U, equal?: Function): U; }
declare function create<T>(): (make: Creator<T>) => BoundStore<T>;
declare function create<T>(make: Creator<T>, equal?: Function): BoundStore<T>;
declare const createStore: typeof create, createWithEqualityFn: typeof create;
declare function useStore<T>(store: StoreApi<T>): T;
declare function useStore<T, U>(store: StoreApi<T>, select: (state: T) => U): U;
declare function persist<F>(make: F): F;
declare function devtools<F>(make: F): F;
declare function immer<F>(make: F): F;
declare function subscribeWithSelector<F>(make: F): F;
declare function useShallow<F>(select: F): F;
declare function combine<A, B>(first: A, make: (set: SetState<A>, get: () => A) => B): Creator<A & B>;
`;

export const zustand: Framework = {
  name: "zustand",
  signs: { imports: /^zustand(\/|$)/ },
  stubs: { of: /^package:zustand[\w/]*\.\w+$/, file: "zustand.d.ts", text: OF_ZUSTAND },
};

const OF_REDUX = `
interface Slice<Reducers, Selectors> { actions: Reducers; caseReducers: Reducers; selectors: Selectors; }
interface PayloadAction<P> { payload: P; }
interface TypedUseSelectorHook<S> { <U>(select: (state: S) => U): U; }
`;

/** An action of a slice stands for the reducer that handles it. */
function result(cx: Linker, { callee, args }: Call): Maybe {
  if (callee?.kind !== "external" || callee.name !== "package:@reduxjs/toolkit.createSlice") return undefined;
  const slice = firstDecl(stub(cx, "redux.d.ts", "Slice"));
  const option = (name: string): Maybe => valueOf(cx, memberOf(cx, evaluate(cx, args[0]), name, Space.Value));
  return slice && instanceOf(slice, [option("reducers"), option("selectors")]);
}

export const redux: Framework = {
  name: "redux",
  signs: { imports: /^@reduxjs\/toolkit$/ },
  stubs: { of: /^package:(@reduxjs\/toolkit|react-redux)\.\w+$/, file: "redux.d.ts", text: OF_REDUX },
  result,
};
