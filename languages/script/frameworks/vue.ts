/** Vue and Pinia: the types of their reactive values and stores. extract/options.ts reads their options objects. */
import { asCallable, returnedBy, type Call } from "../../evaluator/calls.ts";
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import { stub, stubPath, type Framework } from "../../evaluator/framework.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, firstDecl, found, instanceOf, isTyped } from "../../evaluator/values.ts";
import type { Maybe, Meaning, Value } from "../../evaluator/values.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { NONE, Space, type Decl, type Expr } from "../../facts/model.ts";
import { NOT_KNOWN } from "../link/standard-types.ts";
import { THIS } from "../vocabulary.ts";
import { methodsIn } from "./callbacks.ts";

const FILE = "vue.d.ts";

const text = `
interface Ref<T> { value: T; [Symbol.iterator](): T; [index: number]: T[number]; }
type ShallowRef<T> = Ref<T>; type ComputedRef<T> = Ref<T>; type WritableComputedRef<T> = Ref<T>; type ModelRef<T> = Ref<T>;
type MaybeRef<T> = Ref<T> | T; type MaybeRefOrGetter<T> = Ref<T> | (() => T) | T;
type Reactive<T> = T; type UnwrapRef<T> = T; type DeepReadonly<T> = T;
interface ToRefs<T> {}
interface InjectionKey<T> {}
interface StoreDefinition<S> { (): S; }
declare function ref<T>(value: T): Ref<T>;
declare function shallowRef<T>(value: T): Ref<T>;
declare function useTemplateRef<T>(): Ref<T>;
declare function computed<T>(get: (() => T) | { get(): T }): Ref<T>;
declare function reactive<T>(object: T): T;
declare function shallowReactive<T>(object: T): T;
declare function readonly<T>(object: T): T;
declare function markRaw<T>(object: T): T;
declare function toRaw<T>(object: T): T;
declare function unref<T>(value: MaybeRef<T>): T;
declare function toValue<T>(value: MaybeRefOrGetter<T>): T;
declare function toRefs<T>(object: T): ToRefs<T>;
declare function storeToRefs<T>(store: T): ToRefs<T>;
declare function watch<T>(source: MaybeRefOrGetter<T>, run: (value: T, old: T) => void): Function;
declare function provide<T>(key: InjectionKey<T>, value: T): void;
declare function inject<T>(key: InjectionKey<T>, fallback?: T): T;
declare function defineComponent<T>(options: T): T;
declare function defineNuxtComponent<T>(options: T): T;
declare function defineAsyncComponent<M>(load: () => Promise<M>): M["default"];
declare function defineProps<T>(): T;
declare function withDefaults<T>(props: T): T;
declare function defineModel<T>(): Ref<T>;
declare function defineExpose<T>(members: T): void;
`;

const isStub = (value: Maybe, name: string): boolean =>
  isTyped(value) && value.decl.name === name && value.decl.file.path === stubPath(FILE);

const stubOf = (cx: Linker, name: string, argument: Maybe): Maybe => {
  const decl = firstDecl(stub(cx, FILE, name));
  return decl && instanceOf(decl, [argument]);
};

const OF_EVERY_INSTANCE =
  /^\$(emit|nextTick|watch|forceUpdate|on|off|once|set|delete|router|route|patch|reset|subscribe|onAction)$/;

function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind !== "instance") return undefined;
  if (object.decl.kind === "object")
    return OF_EVERY_INSTANCE.test(name) && cx.index.members(object.decl, name).length === 0
      ? external(name)
      : undefined;
  // A template, a store and a reactive object all unwrap a ref, so it is given the members of its value.
  if (isStub(object, "Ref") && name !== "value" && name[0] !== "[")
    return memberOf(cx, object.args[0], name, space) ?? NOT_KNOWN;
  if (!isStub(object, "ToRefs")) return undefined;
  const original = memberOf(cx, object.args[0], name, space);
  if (original?.kind !== "found") return NOT_KNOWN;
  const value = valueOf(cx, original);
  return found(
    original.decls,
    original.env,
    original.receiver,
    isStub(value, "Ref") ? value : stubOf(cx, "Ref", value),
  );
}

/** A store is what its setup function returns, or the instance of its options. `Vue.extend` keeps its options too. */
function result(cx: Linker, { callee, args }: Call): Maybe {
  if (callee?.kind !== "external") return undefined;
  if (callee.name === "package:vue.default.extend") return evaluate(cx, args[0]);
  if (!/^(package:pinia\.)?defineStore$/.test(callee.name)) return undefined;
  const given = evaluate(cx, args[1] ?? args[0]);
  const setup = asCallable(cx, given);
  const store = setup
    ? returnedBy(cx, { decl: setup.decls[0]!, params: NONE, env: setup.env }, NONE)
    : valueOf(cx, memberOf(cx, given, THIS, Space.Value));
  return stubOf(cx, "StoreDefinition", store);
}

function enterHooks(w: Wiring, values: readonly Expr[]): void {
  for (const method of values.flatMap((value) => methodsIn(w.cx, value)))
    w.entry(method, "in a mixin or a directive of Vue");
}

/** A component runs the hooks of its mixins, and those of a directive such as `vFocus`. */
function definition(decl: Decl, w: Wiring): void {
  if (!w.file.path.endsWith(".vue") || decl.parent !== w.file.root) return;
  if (/^v[A-Z]/.test(decl.name)) enterHooks(w, decl.values);
  const [self] = decl.kind === "function" ? decl.values : NONE;
  if (self?.kind !== "member" || self.name !== THIS) return;
  enterHooks(
    w,
    ["mixins", "extends", "directives"].map((option) => E.member(self.object, option, Space.Value)),
  );
}

export const vue: Framework = {
  name: "vue",
  signs: { imports: /^(vue|pinia)$/, paths: /\.vue$/ },
  // The compiler's macros need no import, and with Nuxt nothing does.
  stubs: { of: /^(package:(vue|pinia|vue-demi|@vue\/[\w-]+)\.)?\w+$/, file: FILE, text },
  member,
  result,
  calls: [[/^(directive|mixin)$/, ({ expr }, w) => enterHooks(w, expr.args)]],
  definition,
};
