import { describe, test } from "vitest";
import { checkCalls } from "../support/link.ts";

describe("scopes", () => {
  test("the nearest declaration wins, and a closure sees one that comes later", () =>
    checkCalls(`
      //- a.ts
      function brew() {} // def: outer
      function morning(pour: () => void) {
        const later = () => brew(); // calls: inner
        const brew = () => {}; // def: inner
        pour(); // calls: unresolved
      }
      function pour() {}
      { brew(); } // calls: outer
      const spin = function again() { // def: spin
        again(); // calls: spin
      };
      again(); // calls: external
    `));

  test("a type and a value of one name do not hide each other", () =>
    checkCalls(`
      //- a.ts
      export interface Kettle { boil(): void } // def: boil
      export const Kettle = {
        make(): Kettle { return null!; }, // def: make
      };
      Kettle.make().boil(); // calls: make, boil
    `));

  test("static and instance members are apart, and both are inherited", () =>
    checkCalls(`
      //- a.ts
      class Oven {
        constructor(heat: number) {} // def: new
        static open() { return new Oven(1); } // def: static
        open() {} // def: instance
      }
      class Kiln extends Oven { // def: kiln
        open() {
          super.open(); // calls: instance
        }
      }
      class Forge extends Oven {
        constructor() { // def: forge
          super(2); // calls: new
          new this.constructor(); // calls: forge
          this.constructor.open(); // calls: static
        }
      }
      Kiln.open(); // calls: static
      new Kiln(3); // calls: kiln
    `));

  test("namespaces merge with each other and with a function or class", () =>
    checkCalls(`
      //- a.ts
      export function tint() {} // def: tint
      export namespace tint { export function mix() {} } // def: mix
      export class Brush {}
      export namespace Brush { export class Tip { wash() {} } } // def: wash
      export namespace Tools.Dry { export function sand() {} } // def: sand
      export namespace Tools { export function glue() {} } // def: glue
      //- b.ts
      import { tint, Brush, Tools } from "./a";
      tint(); // calls: tint
      tint.mix(); // calls: mix
      Tools.Dry.sand(); Tools.glue(); // calls: sand, glue
      (tip: Brush.Tip) => tip.wash(); // calls: wash
    `));

  test("interfaces merge in a file, through declare module and through declare global", () =>
    checkCalls(`
      //- core.ts
      export interface Host { start(): void } // def: start
      export interface Host { stop(): void } // def: stop
      //- plugin.ts
      export {};
      declare module "./core" {
        interface Host { reload(): void } // def: reload
      }
      declare global {
        function track(): void; // def: track
      }
      //- other.ts
      export interface Host {}
      (host: Host) => host.reload(); // calls: unresolved
      //- main.ts
      import type { Host } from "./core";
      (host: Host) => [host.start(), host.stop(), host.reload()]; // calls: start, stop, reload
      track(); // calls: track
    `));
});

describe("types", () => {
  const PART = `
      //- part.ts
      export class Part { // def: Part
        oil() {} // def: oil
      }`;

  test("standard containers, promises and their callbacks carry a type", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      async function load() { return new Part(); } // def: load
      function* each() { yield new Part(); } // def: each
      async function run(list: readonly Part[], byName: Map<string, Part>, table: Record<string, Part>) {
        list.filter(Boolean).map((part) => ({ part }))[0].part.oil(); // calls: oil, external
        for (const [, part] of byName) part.oil(); // calls: oil
        [...byName.values()].at(0)?.oil(); // calls: oil, external
        table.any.oil(); // calls: oil
        Object.entries(table).forEach(([, part]) => part.oil()); // calls: oil, external
        load().then((part) => part.oil()); // calls: oil, load, external
        const [, second] = await Promise.all([1, load()]);
        second.oil(); // calls: oil
        for (const part of each()) part.oil(); // calls: oil, each
        const pending = load();
        pending.oil(); // calls: external
      }
    `));

  test("type arguments are inferred from values, classes, callbacks and properties", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Crate<T> { constructor(readonly item: T) {} } // def: Crate
      declare function make<T>(type: new () => T): T; // def: make
      declare function lazily<T>(options: { create(): T }): Promise<T>; // def: lazily
      new Crate(new Part()).item.oil(); // calls: oil, Crate, Part
      make(Part).oil(); // calls: oil, make
      (await lazily({ create: () => new Part() })).oil(); // calls: oil, lazily, Part
      (await lazily<Part>(null!)).oil(); // calls: oil, lazily
      function bounded<T extends Part>(part: T) {
        part.oil(); // calls: oil
      }
    `));

  test("computed types are worked out where they are used", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      interface Stock { part: Part; count: number }
      declare function take<K extends keyof Stock>(key: K): Stock[K]; // def: take
      const build = () => new Part();
      type Unboxed<T> = T extends Array<infer U> ? U : never;
      type Getters<T> = { [K in keyof T]: () => T[K] };
      take("part").oil(); // calls: oil, take
      const count = take("count");
      count.oil(); // calls: external
      (a: ReturnType<typeof build>) => a.oil(); // calls: oil
      (a: InstanceType<typeof Part>) => a.oil(); // calls: oil
      (a: Unboxed<Part[]>) => a.oil(); // calls: oil
      (a: Getters<Stock>) => a.part().oil(); // calls: oil, unresolved
      (a: Partial<Pick<Stock, "part">>) => a.part?.oil(); // calls: oil
    `));

  test("a callback takes its parameters from a call, a variable, a property, an array or an attribute", () =>
    checkCalls(`${PART}
      //- a.tsx
      import { Part } from "./part";
      type Step = (part: Part) => void;
      interface Plan { steps: Step[]; inner: { last: Step } }
      declare function follow(plan: Plan): void;
      function Panel(props: { onPick: Step }) {}
      const first: Step = (part) => part.oil(); // calls: oil
      follow({
        steps: [(part) => part.oil()], // calls: oil
        inner: { last(part) { part.oil(); } }, // calls: oil
      });
      <Panel
        onPick={(part) => part.oil()} // calls: oil
      />;
    `));

  test("an overload gives its own result, and the call reaches the implementation", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Bolt { oil() {} } // def: bolt
      function order(kind: "bolt"): Bolt; // declare: order
      function order(count: number): Part;
      function order(what: unknown): unknown { return null; } // def: order
      order("bolt").oil(); // calls: order, bolt
      order(2).oil(); // calls: order, oil
    `));

  test("instanceof and type guards narrow a local", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Gear extends Part { oil() {} } // def: gear
      declare function isGear(x: unknown): x is Gear;
      function service(a: Part, b: unknown) {
        if (a instanceof Gear) {
          a.oil(); // calls: gear
        }
        a.oil(); // calls: oil
        isGear(b) &&
          b.oil(); // calls: gear
        b.oil(); // calls: unresolved
        if (!(b instanceof Part)) return;
        b.oil(); // calls: oil
      }
    `));

  test("a failed test narrows a union, and a bare local has the type of its latest value", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Gear { oil() {} } // def: gear
      function service(either: Gear | Part, result: { part?: never } | { part: Part }) {
        if (either instanceof Gear) return;
        either.oil(); // calls: oil
        result.part?.oil(); // calls: oil
        let held;
        held = new Part();
        held.oil(); // calls: oil
        held = new Gear();
        held.oil(); // calls: gear
      }
    `));

  test("a narrowing ends with an assignment, and with its case", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Gear extends Part { oil() {} } // def: gear
      function service(a: Part, b: Part, step: number) {
        if (a instanceof Gear) {
          a = new Part();
          a.oil(); // calls: oil
        }
        switch (step) {
          case 1:
            if (!(b instanceof Gear)) break;
            b.oil(); // calls: gear
            break;
          case 2:
            b.oil(); // calls: oil
        }
      }
    `));

  test("the rest of a tuple lacks its first items", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Gear { oil() {} } // def: gear
      function service(pair: [Gear, Part], gears: Gear[]) {
        const [, ...rest] = pair;
        rest[0].oil(); // calls: oil
        const [, ...others] = gears;
        others[0].oil(); // calls: gear
      }
    `));

  test("a callback learns from the result that its call must have, and from the expected this", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      interface Rule<T> { item: T }
      declare function rule<T>(check: (item: T) => void): Rule<T>; // def: rule
      declare function each(run: (this: Part) => void): void; // def: each
      const strict: Rule<Part> =
        rule((part) => part.oil()); // calls: oil, rule
      each(function () { this.oil(); }); // calls: oil, each
    `));

  test("a project adds to Window and to the standard types", () =>
    checkCalls(`${PART}
      //- globals.d.ts
      interface Window { spare: import("./part").Part }
      interface Array<T> { last(): T } // def: last
      //- a.ts
      export const { spare } = window;
      [spare].last().oil(); // calls: last, oil
    `));

  test("a chain through this keeps the subclass, and a mixin keeps its base", () =>
    checkCalls(`${PART}
      //- a.ts
      import { Part } from "./part";
      class Query { where(): this { return this; } } // def: where
      class Select extends Query { run() {} } // def: run
      new Select().where().run(); // calls: run, where
      const Tagged = <T extends new () => object>(Base: T) => class extends Base {
        tag() {} // def: tag
      };
      class Special extends Tagged(Part) {}
      (s: Special) => [s.tag(), s.oil()]; // calls: tag, oil
    `));

  test("React's hooks carry a type", () =>
    checkCalls(`${PART}
      //- a.tsx
      import React, { useContext, useRef } from "react";
      import { Part } from "./part";
      const Current = React.createContext<Part | null>(null);
      const View: React.FC<{ part: Part }> = ({ part }) => {
        const [held] = React.useState(() => new Part());
        held.oil(); // calls: oil
        useRef<Part>(null).current?.oil(); // calls: oil, external
        useContext(Current)!.oil(); // calls: oil, external
        part.oil(); // calls: oil
      };
    `));

  test("types that refer to themselves end", () =>
    checkCalls(`
      //- a.ts
      type Loop<T> = T extends string ? Loop<[T]> : Loop<T[]>["next"];
      type A = B; type B = A;
      class C extends D {} class D extends C {}
      interface E<T extends T> extends E<E<T>> {}
      (a: Loop<string>, b: A, c: C, e: E<C>) => [a.x(), b.x(), c.x(), e.x()]; // calls: unresolved
    `));
});

describe("references and relations", () => {
  test("decorators and tagged templates are calls; types and passed functions are other references", () =>
    checkCalls(`
      //- a.ts
      function logged(target: unknown) {} // def: logged
      function sql(parts: unknown) {} // def: sql
      enum Mode { // def: mode
        Fast, // def: fast
      }
      class Repo {
        @logged // calls: logged
        find(mode: Mode) { // uses: mode
          [Mode.Fast].map(logged); // uses: mode, fast, logged
          return sql\`select 1\`; // calls: sql
        }
      }
    `));

  test("classes, interfaces and object literals state what they extend, implement and override", () =>
    checkCalls(`
      //- a.ts
      interface Sink { // def: sink
        write(): void; // def: write
        close: () => void; // def: close
      }
      type Named = { name(): string }; // def: named
      interface Buffered extends Sink {} // extends: sink
      abstract class Base { // def: base
        abstract flush(): void; // def: flush
      }
      class File
        extends Base implements Sink, Named {
        write() {} // overrides: write
        close() {} // overrides: close
        flush() {} // overrides: flush
        name() { return ""; } // overrides: named
      }
      class Pipe extends Base implements Sink, Named {} // extends: base; implements: sink, named
      const silent: Sink = {
        write() {}, // overrides: write
        close: () => {}, // overrides: close
      };
    `));

  test("syntax that the grammar does not know hides nothing", () =>
    checkCalls(`
      //- a.ts
      export interface Cell<in out T> {
        read(): T // def: read
        <U>(other: U): Cell<U>
      }
      //- b.ts
      export type * from "./a";
      //- c.ts
      import type { Cell } from "./b";
      (cell: Cell<number>) => cell("x").read(); // calls: read, unresolved
      declare function has<T>(): boolean; // def: has
      declare const cells: import("./a").Cell<number>[];
      !has<string>(); // calls: has
      1 === cells[0]!.read(); // calls: read
    `));
});
