// Types that no declaration gives, and that are inferred from use.
import { test } from "vitest";
import { checkCalls } from "../support/link.ts";

const TOOLS = `
    //- tools.js
    export class Pen {
      draw() {} // def: pen
    }
    export class Brush {
      draw() {} // def: brush
    }`;

test("a parameter has the types of its arguments, through arguments, rests, call and apply", () =>
  checkCalls(`${TOOLS}
    //- main.js
    import { Pen, Brush } from "./tools.js";
    class Base {
      constructor(owner, tool) {
        tool.draw(); // calls: pen
      }
    }
    class Sub extends Base {
      constructor(...args) { super(...args); }
    }
    function make() { return new Sub(null, ...arguments); }
    make(new Pen());
    function paint(tool) {
      tool.draw(); // calls: pen
      this.draw(); // calls: brush
    }
    paint.call(new Brush(), new Pen());
    function shade(tool) {
      tool.draw(); // calls: brush
    }
    shade.apply(null, [new Brush()]);
  `));

test("options and callbacks that are written inside a function reach other files", () =>
  checkCalls(`${TOOLS}
    //- studio.js
    import { Brush } from "./tools.js";
    export function open({ tool, hooks }, done) {
      tool.draw(); // calls: pen
      hooks.ready(); // calls: ready
      done(new Brush());
    }
    //- main.js
    import { Pen } from "./tools.js";
    import { open } from "./studio.js";
    function main() {
      const hooks = {
        ready() {}, // def: ready
      };
      open({ tool: new Pen(), hooks }, (given) => {
        given.draw(); // calls: brush
      });
    }
  `));

test("a listener takes what its emitter emits under its event, and nothing else", () =>
  checkCalls(`${TOOLS}
    //- main.js
    import { EventEmitter } from "node:events";
    import { Pen, Brush } from "./tools.js";
    class Runner extends EventEmitter {
      run() { this.emit("pass", new Pen()); this.emit("fail", new Brush()); }
    }
    const other = new EventEmitter();
    new Runner().on("pass", (tool) => {
      tool.draw(); // calls: pen
    });
    other.on("pass", (tool) => {
      tool.draw(); // calls: unresolved
    });
  `));

test("containers hold what is put into them, and tables give any entry", () =>
  checkCalls(`${TOOLS}
    //- main.js
    import { Pen, Brush } from "./tools.js";
    const queue = [], empty = [], byName = {}, cache = new Map();
    function fill(key) { queue.push(new Pen()); byName[key] = new Brush(); cache.set(key, new Pen()); }
    function use(key) {
      queue[key].draw(); // calls: pen
      empty[key].draw(); // calls: unresolved
      byName[key].draw(); // calls: brush
      cache.get(key).draw(); // calls: external, pen
      ({ a: new Pen(), b: new Brush() })[key]
        .draw(); // calls: pen, brush
    }
    function first() {} // def: first
    function last() {} // def: last
    const steps = [first, last];
    for (const step of steps) step(); // calls: first, last
    steps.at(-1)(); // calls: external, last
    //- typed.ts
    import { Pen } from "./tools.js";
    const pens = [];
    pens.push(new Pen());
    pens[0].draw(); // calls: pen
  `));

test("members may be added from other files, to instances and to prototypes", () =>
  checkCalls(`${TOOLS}
    //- extend.js
    export function addWash(Target) {
      Target.prototype.wash = function () {}; // def: wash
    }
    //- main.js
    import { Pen, Brush } from "./tools.js";
    import { addWash } from "./extend.js";
    addWash(Brush);
    const brush = new Brush();
    brush.spare = new Pen();
    brush.wash(); // calls: wash
    brush.spare.draw(); // calls: pen
  `));

test("a variable holds its latest value; after a branch, and in a closure, any", () =>
  checkCalls(`${TOOLS}
    //- main.js
    import { Pen, Brush } from "./tools.js";
    function straight() {
      let tool = new Pen();
      const later = () => tool.draw(); // calls: pen, brush
      tool.draw(); // calls: pen
      tool = new Brush();
      tool.draw(); // calls: brush
      tool = somethingElse;
      tool.draw(); // calls: external
    }
    function branching(flag) {
      let tool = new Pen();
      if (flag) {
        tool = new Brush();
        tool.draw(); // calls: brush
      }
      tool.draw(); // calls: pen, brush
    }
    function braceless(flag) {
      let tool = new Pen();
      if (flag) tool = new Brush();
      tool.draw(); // calls: pen, brush
    }
    let shared = new Pen();
    function swap() { shared = new Brush(); }
    function use() {
      shared.draw(); // calls: pen, brush
    }
  `));

test("of merged objects, the last that has a method supplies it", () =>
  checkCalls(`
    //- main.js
    const defaults = {
      format() {},
      flush() {}, // def: flush
    };
    const custom = {
      format() {}, // def: format
    };
    const logger = Object.assign({}, defaults, custom);
    logger.format(); // calls: format
    logger.flush(); // calls: flush
  `));

test("a discriminant narrows a union", () =>
  checkCalls(`
    //- main.ts
    class Card { readonly kind = "card"; charge() {} } // def: card
    class Cash { readonly kind = "cash"; charge() {} } // def: cash
    function pay(method: Card | Cash) {
      switch (method.kind) {
        case "card":
          method.charge(); // calls: card
        case "cash":
          method.charge(); // calls: card, cash
      }
      if (method.kind !== "cash") return method.charge(); // calls: card
      method.charge(); // calls: cash
    }
  `));
