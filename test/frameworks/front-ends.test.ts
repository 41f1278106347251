import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const CART = `
    //- cart.ts
    export class Cart {
      empty() {}   // def: empty
    }`;

test("React's hooks keep the types of what they are given", () =>
  checkCalls(`${CART}
    //- Chart.tsx
    export interface Props {
      cart: import("./cart").Cart;   // def: prop
    }
    export default function Chart(props: Props) {}
    //- main.tsx
    import React, { lazy, useReducer, useCallback } from "react";
    import dynamic from "next/dynamic";
    import { Cart } from "./cart";
    const Late = lazy(() => import("./Chart"));
    const Later = dynamic(() => import("./Chart"));
    function useCart() {   // def: hook
      const [cart] = useReducer((old: Cart) => old, new Cart());
      const clear = useCallback(() => {   // def: clear
        cart.empty();   // calls: empty
      }, [cart]);
      const again = React.useCallback(async () => cart, []);   // def: again
      return { clear, again };
    }
    async function Page() {
      useCart().clear();   // calls: hook, clear
      <Late cart={null} />;   // uses: prop
      <Later cart={null} />;   // uses: prop
    }
  `));

test("a Pinia store has its state, getters and actions, in either form", () =>
  checkCalls(`${CART}
    //- stores.ts
    import { defineStore } from "pinia";
    import { computed, ref } from "vue";
    import { Cart } from "./cart";
    export const useShop = defineStore("shop", {
      state: () => ({ cart: new Cart() }),
      getters: {
        current: (state) => state.cart,   // def: current
      },
      actions: {
        reset() {   // def: reset
          this.current.empty();   // calls: empty
        },
      },
    });
    export const useTill = defineStore("till", () => {
      const cart = ref(new Cart());
      function reset() {}   // def: other
      return { cart: computed(() => cart.value), reset };
    });
    //- main.ts
    import { storeToRefs } from "pinia";
    import { useShop, useTill } from "./stores";
    const [shop, till] = [useShop(), useTill()];
    shop.reset();   // calls: reset
    till.reset();   // calls: other
    till.cart.empty();   // calls: empty
    const refs = storeToRefs(shop);
    const {
      current,   // uses: current
    } = refs;
    current.value.empty();   // calls: empty
  `));

test("a string names an action of a Vuex module", () =>
  checkCalls(`
    //- store/index.js
    import Vuex from "vuex";
    export default new Vuex.Store({ mutations: {
      wait() {},   // def: wait
    } });
    //- store/modules/user.js
    const actions = {
      login({ commit }) { commit("wait"); },   // def: login, calls: wait
    };
    export default { namespaced: true, actions };
    //- views/login.js
    export function submit(store) {
      store.dispatch("user/login");   // calls: login
      store.dispatch("cart/login");   // calls: unresolved
    }
  `));

test("a Zustand store has its state in selectors and through middleware", () =>
  checkCalls(`${CART}
    //- store.ts
    import { create } from "zustand";
    import { devtools, persist } from "zustand/middleware";
    import { Cart } from "./cart";
    interface State {
      cart: Cart;   // def: cart
      clear(): void;   // def: clear
    }
    const useTyped = create<State>()(devtools(persist((set, get) => ({
      cart: null,   // uses: cart
      clear() {   // overrides: clear
        const state = get();
        state.cart.empty();   // calls: empty
        set({ cart: null });   // uses: cart
      },
    }), { name: "shop" })));
    const usePlain = create((set) => ({
      add: () => {},   // def: add
    }));
    const useKept = create(persist((set) => ({
      keep: () => {},   // def: keep
    })));
    function Page() {
      const [cart, state] = [useTyped((state) => state.cart), useTyped.getState()];
      cart.empty();   // calls: empty
      state.clear();   // calls: clear
      const [add, { keep }] = [usePlain((state) => state.add), useKept()];
      add(keep());   // calls: add, keep
    }
  `));

test("an action of a Redux slice leads to its reducer", () =>
  checkCalls(`
    //- slice.ts
    import { createSlice } from "@reduxjs/toolkit";
    const slice = createSlice({ name: "cart", reducers: {
      add(state) {},   // def: add
    } });
    export const { add } = slice.actions;
    //- main.ts
    import { add } from "./slice";
    add();   // calls: add
  `));

test("Angular injects by a class or a token, and calls hooks", async () => {
  const snippet = `${CART}
    //- page.ts
    import { Component, InjectionToken, inject, signal } from "@angular/core";
    import { Router } from "@angular/router";
    import { Cart } from "./cart";
    const CART = new InjectionToken<Cart>("cart");
    @Component({})
    export class Page {
      a = inject(Cart); b = inject(CART); c = signal(new Cart()); router = inject(Router);
      constructor(private d: Cart) {}
      ngOnInit() {
        this.a.empty();   // calls: empty
        this.b.empty();   // calls: empty
        const c = this.c();
        c.empty();   // calls: empty
        this.d.empty();   // calls: empty
        this.router.navigate();   // calls: external
      }
      transform() {}
    }
  `;
  await checkCalls(snippet);
  expect((await wired(snippet)).entries).toEqual(["Page.ngOnInit: a hook that Angular calls"]);
});

test("a key refers to the field that it sets, where the type of its object is known", () =>
  checkCalls(`
    //- types.ts
    export interface State {   // def: state
      zen: boolean;   // def: zen
      grid: Grid[];   // def: grid
    }
    export type Grid = {
      size: number;   // def: size
    };
    export type Shape = { kind: "a"; size: number } | { kind: "b"; size: number };
    //- main.tsx
    import React from "react";
    import type { Shape, State } from "./types";
    declare function patch(change: Partial<Pick<State, "zen">>, all?: { [K in keyof State]?: State[K] }): void;
    declare function Panel(props: State & { other: 1 }): null;
    const first: State = {
      zen: true,   // uses: zen
      grid: [{ size: 1 }],   // uses: grid, size
    };
    patch({ zen: false });   // uses: zen
    patch({}, { zen: false });   // uses: zen
    const data = { zen: true };   // uses: none
    const shape: Shape =
      { kind: "a", size: 1 };   // uses: none
    type Zen = Omit<State, "zen" | "other">["grid"];   // uses: state, zen, grid
    <Panel zen />;   // uses: zen
    class App extends React.Component<{}, State> {
      toggle(zen: boolean) {
        this.setState({ zen });   // uses: zen
        this.setState(() => ({ grid: [] }));   // uses: grid
      }
    }
  `));

test.each([
  [
    "vite.config.ts",
    `export default { resolve: { alias: { "@": fileURLToPath(new URL("./src", import.meta.url)) } } };`,
  ],
  [
    "vite.config.js",
    `const src = path.resolve(__dirname, "src"), alias = [{ find: "@", replacement: src }]; use({ alias });`,
  ],
  ["vite.config.mjs", "export default { resolve: { alias: [{ find: /^@\\//, replacement: `${__dirname}/src/` }] } };"],
  ["build/webpack.base.conf.js", `module.exports = { resolve: { alias: { "@": resolve("src") } } };`],
  ["config/webpack.config.js", `module.exports = { resolve: { alias: { "@": path.join(__dirname, "..", "src") } } };`],
  ["vue.config.js", `exports.chainWebpack = (c) => c.resolve.alias.set("~", resolve("a")).set("@", resolve("src"));`],
  ["rollup.config.js", `export default { plugins: [alias({ entries: [{ find: "@", replacement: "./src" }] })] };`],
  ["svelte.config.js", `export default { kit: { alias: { "@/*": "src/*" } } };`],
  ["jest.config.js", `module.exports = { moduleNameMapper: { "^@/(.*)$": "<rootDir>/src/$1" } };`],
  ["babel.config.js", `module.exports = { plugins: [["module-resolver", { alias: { "^@/(.+)": "./src/\\\\1" } }]] };`],
  [".babelrc", `{ "plugins": [["module-resolver", { "alias": { "@": "./src" } }]] }`],
  ["package.json", `{ "jest": { "moduleNameMapper": { "^@/(.*)$": "<rootDir>/src/$1" } } }`],
])("an alias in %s holds in its own package", (path, text) =>
  checkCalls(`
    //- web/package.json
    {}
    //- web/${path}
    ${text}
    //- web/src/ui/toast.js
    export function toast() {}   // def: toast
    //- web/src/main.js
    import { toast } from "@/ui/toast";
    toast();   // calls: toast
    //- other/package.json
    {}
    //- other/main.js
    import { toast } from "@/ui/toast";
    toast();   // calls: unresolved
  `),
);

test("the code that hands a callback to a dependency may run it", async () => {
  const { events } = await wired(`
    //- form.ts
    import { useMutation } from "a-library";
    function Form() { useMutation({ onSuccess() {} }); }
  `);
  expect(events).toEqual(["Form -> Form.onSuccess (form.ts)", "Form.onSuccess (form.ts) -> Form.onSuccess"]);
});

test("what a dependency or a tool runs is not unused, and the rest still is", async () => {
  const { sql } = await indexed(`
    //- package.json
    { "bin": "tools/cli.js", "scripts": { "seed": "tsx tools/seed.ts" }, "devDependencies": { "@sveltejs/kit": "2" } }
    //- tools/cli.js
    console.log(1);
    //- tools/seed.ts
    export function forgotten() {}
    //- vite.config.ts
    const plugin = () => ({ transform() {} });
    export default { plugins: [plugin()] };
    //- src/routes/login/+page.svelte
    <h1>Log in</h1>
    //- src/routes/login/+page.server.ts
    export const load = () => {};
    export const actions: import("./$types").Actions = { signIn: () => {} };
    //- src/lib/Orphan.svelte
    <h1>Nobody renders this</h1>
    //- src/Late.tsx
    export default function Late() {}
    //- src/routes.ts
    export const routes = [{ beforeEnter() {}, component: () => import("./Late") }];
    //- src/main.tsx
    import { useMutation, Table, type Options } from "a-library";
    import * as filters from "./filters";
    import { routes } from "./routes";
    useMutation({ routes, nested: [{ onSuccess() {}, Fake: class {} }] });
    <Table options={{ onSort: () => {} }} />;
    const typed: Options = { onError() {} };
    const own = Object.freeze({ neverCalled() {} });
    console.log(typed, own, function named() {}, Object.values(filters));
    function take(options: { onDone(): void }) {}
    take({ onDone() {} });
    declare module "a-library" { interface Register {} }
    import.meta.glob("./widgets/*.vue");
    export const view = (name) => import(\`@/views/\${name}.vue\`);
    view();
    function Idle() { useMutation({ onSuccess() {} }); }
    //- src/widgets/Clock.vue
    <template>12:00</template>
    //- src/views/users/All.vue
    <template>Nobody</template>
    //- src/filters.ts
    export function short() {}
    //- src/resizing.js
    export default { beforeDestroy() {} };
    //- src/Old.vue
    <template><a @click="save" /></template>
    <script>
    import resizing from "./resizing";
    export default { mixins: [resizing], mounted() {}, watch: { page() {} }, methods: { save() {}, spare() {} } };
    </script>
  `);
  const names = async (query) => (await sql(query)).map((row) => Object.values(row).join(": ")).sort();
  expect(await names("SELECT qualified_name FROM unused_symbols")).toEqual([
    "Idle",
    "Old",
    "Old.spare",
    "Orphan",
    "forgotten",
    "own.neverCalled",
  ]);
  expect(
    await names("SELECT path, reason FROM entry_points WHERE path LIKE 'tools/%' OR path LIKE '%.svelte'"),
  ).toEqual([
    "src/routes/login/+page.svelte: a page of SvelteKit",
    "src/routes/login/+page.svelte: handles GET /login",
    "tools/cli.js: a command of a package",
    'tools/seed.ts: the script "seed"',
  ]);
});
