// Vue, Svelte and Astro files. A marker stands in an HTML comment, behind `//`.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extractCode } from "../../languages/extract.ts";
import { componentName } from "../../languages/script/source/component-names.ts";
import { checkCalls, filesOf, link } from "../support/link.ts";
import { linkFiles } from "../support/memory-graph.ts";

const SHOP = `
    //- shop.ts
    export class Item {
      price() { return 1; }   // def: price
    }
    export function load(): Item[] { return []; }   // def: load
    export function money(cents: number) {}   // def: money`;

const VUE = `${SHOP}
    //- PriceTag.vue
    <script setup lang="ts">   // def: tag
    interface Props {
      unitPrice: number;   // def: unit
    }
    defineProps<Props>();
    function flash() {}   // def: flash
    defineExpose({ flash });
    </script>
    <template>
      {{ unitPrice }}   <!-- // uses: unit -->
    </template>
    //- Button.vue
    <template><button /></template>
    //- List.vue
    <template>
      <ul v-if="items.length > 0 &amp;&amp; open">   <!-- // uses: items, open -->
        <li v-for="(item, open) in items" :title="open">   <!-- // uses: items -->
          {{ money(item.price()) }}   <!-- // calls: money, price -->
          <price-tag :unit-price="1" />   <!-- // calls: tag, uses: unit -->
          <PriceTag ref="tag" @click="close">   <!-- // calls: tag, uses: held, close -->
            <template #default="{ close }">{{ close }}</template>   <!-- // uses: none -->
          </PriceTag>
          <button @click="close(); tag.flash()" />   <!-- // calls: close, flash -->
          <i v-focus :items />   <!-- // uses: focus, items -->
          <i v-pre>{{ close() }}</i>   <!-- // calls: none -->
          <!-- {{ close() }} // calls: none -->
        </li>
      </ul>
    </template>
    <script setup lang="ts">
    import { ref } from "vue";
    import Button from "./Button.vue";
    import PriceTag from "./PriceTag.vue";
    import { load, money } from "./shop";
    const items = ref(load());   // def: items
    const open = <boolean>true;   // def: open
    const tag = ref<InstanceType<typeof PriceTag>>();   // def: held
    const vFocus = {};   // def: focus
    function close() {   // def: close
      items.value[0].price();   // calls: price
    }
    </script>
    <style>
    ul { opacity: v-bind(open); }   /* uses: open */
    </style>
  `;

const SVELTE = `${SHOP}
    //- count.ts
    import { writable } from "svelte/store";
    import { load } from "./shop";
    export const cart = writable(load());   // def: cart
    //- Row.svelte
    <script lang="ts">   // def: row
      interface Props {
        label: string;   // def: label
      }
      let { label }: Props = $props();
    </script>
    //- List.svelte
    <script>
      import Row from "./Row.svelte";
      import { cart } from "./count";
      import { load, money } from "./shop";
      let items = $state(load());   // def: items
      let value = "";   // def: value
      $: first = $cart[0];   // def: first
      function tip() {}   // def: tip
    </script>
    {#each items as item, value (item.id)}
      <p title="it's {money(value)}">{item.price()}</p>   <!-- // calls: money, price, uses: none -->
    {:else}
      <input bind:value>   <!-- // uses: value -->
    {/each}
    {#if /}/.test(value)}
      <Row label={first.price()} />   <!-- // calls: row, price, uses: label, first -->
    {:else if $cart.length}   <!-- // uses: cart -->
      <a use:tip on:click={() => money({ a: "}" })}>a</a>   <!-- // calls: tip, money -->
    {/if}
    {#await load()}…{:then all}{all[0].price()}{/await}   <!-- // calls: load, price -->
    {#snippet line(text)}   <!-- // def: line -->
      {@const cents = money(text)}   <!-- // calls: money -->
    {/snippet}
    {@render line("a")}   <!-- // calls: line -->
    <style>p { color: red }</style>
  `;

const ASTRO = `${SHOP}
    //- Card.astro
    ---   // def: card
    import type { Item } from "./shop";
    interface Props {
      item: Item;   // def: item
    }
    const { item } = Astro.props;
    ---
    <b>{item.price()}</b>   <!-- // calls: price -->
    //- index.astro
    ---
    import Card from "./Card.astro";
    import { load, money } from "./shop";
    const items = load();   // calls: load
    ---
    {items.map((item) => (
      <h2>Don't {item.price()}<br></h2>   <!-- // calls: price -->
      <Card {item} client:load />   <!-- // calls: card, uses: item -->
    ))}
    <a href=\`/\${money(1)}\` title="{money(2)}" />   <!-- // calls: money -->
    <script>
      import { load as items } from "./shop";
      items();   // calls: load
    </script>
  `;

const details = async (snippet) => [...(await link(snippet)).code.values()].flatMap(({ detail }) => detail ?? []);

describe.each([
  ["Vue", VUE],
  ["Svelte", SVELTE],
  ["Astro", ASTRO],
])("%s", (_name, snippet) => {
  test("the template uses what the script declares", async () => {
    await checkCalls(snippet);
    expect(await details(snippet)).toEqual([]);
  });

  test("each reference stands where its name is written, with either line ending", async () => {
    const files = Object.entries(filesOf(snippet)).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]);
    const [{ refs }, plain] = [await linkFiles(Object.fromEntries(files)), await link(snippet)];
    expect(refs).toEqual(plain.refs);
    const spelled = (text) => text.replaceAll("-", "").toLowerCase();
    for (const { path, line, col, name } of refs.filter(({ kind }) => kind !== "import")) {
      const lines = filesOf(snippet)[path].split("\n");
      const rest = lines[line - 1].slice(col - 1);
      expect(spelled(rest).slice(0, name.length), `${path}:${line}`).toBe(spelled(name));
    }
  });

  test("a file that is cut anywhere still gives its component, and symbols inside the file", async () => {
    const [path, text] = Object.entries(filesOf(snippet)).at(-1);
    const cut = fc.asyncProperty(fc.nat(text.length), fc.nat(text.length), async (from, to) => {
      const broken = text.slice(0, from) + text.slice(to);
      const { symbols } = await extractCode(path, broken, path.split(".")[1]);
      expect(symbols[0].name).toBe(componentName(path));
      for (const { end_line } of symbols) expect(end_line).toBeLessThanOrEqual(broken.split("\n").length);
    });
    await fc.assert(cut, { seed: 1, numRuns: 60 });
  });
});

test("the options of a Vue component share one instance, which is all that its template sees", () =>
  checkCalls(`${SHOP}
    //- paging.js
    export default { methods: {
      next() {},   // def: next
    } };
    //- row/index.vue
    <template><tr /></template>   <!-- // def: row -->
    //- Table.vue
    <template>
      <table-row v-for="item of items" :a="item.price()" />   <!-- // calls: row, price -->
      <a @click="load" :title="total | short">{{ next() }}</a>   <!-- // uses: own, total, short, calls: next -->
      <a slot-scope="{ total }" :title="total">{{ money(1) }}</a>   <!-- // uses: none, calls: unresolved -->
    </template>
    <script>
    import Row from "./row";
    import paging from "./paging";
    import { load, money } from "./shop";
    export default {
      components: { "table-row": Row },
      mixins: [paging],
      data: () => ({ items: load() }),
      filters: {
        short() {},   // def: short
      },
      computed: {
        total() { return this.items[0]; },   // def: total
      },
      watch: { total: { handler() {   // uses: total
        this.load();   // calls: own
      } } },
      methods: {
        load() {   // def: own
          this.total.price();   // calls: price
          this.$emit("loaded");   // calls: external
          this.next();   // calls: next
        },
      },
    };
    </script>
  `));

test("a component is a symbol that holds those of its script, and makes its script's calls", async () => {
  const { symbols, refs } = await link(`${SHOP}
    //- price-list/index.vue
    <!-- Lists prices. -->
    <script>export const LIMIT = 3;</script>
    <script setup>
    import { load } from "../shop";
    function label() {}
    load();
    </script>
  `);
  const own = symbols.filter(({ language }) => language === "vue");
  expect(own.map((s) => [s.qualified_name, s.start_line, s.doc, s.parent_id === own[0].id]).sort()).toEqual([
    ["LIMIT", 2, null, false],
    ["PriceList", 1, "Lists prices.", false],
    ["PriceList.label", 5, null, true],
  ]);
  expect(refs.find(({ kind }) => kind === "call").source_id).toBe(own[0].id);
});

test("a template finds what is registered, and what Nuxt imports by itself", () =>
  checkCalls(`
    //- site/package.json
    { "devDependencies": { "nuxt": "4" } }
    //- site/app/components/base/form/FormInput.vue
    <template><input /></template>   <!-- // def: input -->
    //- site/app/composables/cart.ts
    export function useCart() {}   // def: cart
    //- site/app/pages/index.vue
    <template>
      <LazyBaseFormInput />   <!-- // calls: input -->
      <nuxt-link>{{ useCart() }}</nuxt-link>   <!-- // calls: external, cart -->
    </template>
    //- plain/package.json
    {}
    //- plain/composables/cart.ts
    export function useCart() {}
    //- plain/components/Icon.vue
    <template><i /></template>   <!-- // def: icon -->
    //- plain/main.js
    import Icon from "./components/Icon.vue";
    export const install = (app) => app.component("svg-icon", Icon);
    //- plain/App.vue
    <template>
      <SvgIcon />   <!-- // calls: icon -->
      <Icon>{{ useCart() }}</Icon>   <!-- // calls: external -->
    </template>
  `));
