import { describe, test } from "vitest";
import { checkCalls } from "../support/link.ts";

describe("CommonJS", () => {
  test("each way to export meets each way to require", () =>
    checkCalls(`
      //- named.js
      exports.sow = function () {}; // def: sow
      module.exports.reap = () => exports.sow(); // def: reap; calls: sow
      function rake() {} // def: rake
      Object.defineProperty(exports, "__esModule", { value: true });
      Object.assign(module.exports, { rake });
      //- whole.js
      module.exports = plough;
      module.exports.sharpen = function () {}; // def: sharpen
      function plough() {} // def: plough
      //- barrel.js
      module.exports = { ...require("./named"), tools: { plough: require("./whole") } };
      //- main.js
      const { sow, rake: gather, tools: { plough } } = require("./barrel");
      const reap = require("./named").reap;
      sow(); gather(); reap(); // calls: sow, rake, reap
      plough(); // calls: plough
      require("./whole").sharpen(); // calls: sharpen
      //- main.mjs
      import plough, { sharpen } from "./whole.js";
      import named from "./named.js";
      plough(); sharpen(); named.sow(); // calls: plough, sharpen, sow
    `));

  test("an exported object gets the members that are assigned to any of its names", () =>
    checkCalls(`
      //- app.js
      var app = (exports = module.exports = {});
      app.init = function () {
        this.listen(); // calls: listen
      };
      app.listen = function listen() {}; // def: listen
      //- main.js
      require("./app").listen(); // calls: listen
    `));
});

describe("prototypes", () => {
  test("a constructor function has instance members, static members and a base", () =>
    checkCalls(`
      //- a.js
      const util = require("util");
      Animal.prototype.eat = function () {}; // def: eat
      function Animal() { // def: animal
        if (!(this instanceof Animal)) return new Animal();
        this.blink = () => {}; // def: blink
      }
      Animal.eat = function () {}; // def: static
      function Goat() { // extends: animal
        Animal.call(this); // calls: animal, external
      }
      util.inherits(Goat, Animal);
      const proto = Goat.prototype;
      proto.climb = function () {
        this.eat(); this.blink(); // calls: eat, blink
      };
      function Hen() {} // def: Hen
      Hen.prototype = Object.create(Animal.prototype);
      Object.assign(Hen.prototype, {
        eat() {}, // def: peck; overrides: eat
      });
      for (const verb of ["hop"])
        Hen.prototype[verb] = function () { this.eat(); }; // calls: peck
      new Hen().eat(); // calls: peck, Hen
      new Hen().blink(); // calls: blink, Hen
      Animal().eat(); // calls: animal, eat
      Animal.eat(); // calls: static
    `));

  test("a field has the type that is assigned to it, and binding a method changes nothing", () =>
    checkCalls(`
      //- a.js
      class Pump { start() {} } // def: start
      const kSpare = Symbol();
      class Well {
        constructor(pump) {
          this.main = null;
          this.draw = this.draw.bind(this);
          this[kSpare] = new Pump();
          this.given = pump;
        }
        draw() { // def: draw
          this.main = this.main || new Pump();
          this.main.start(); // calls: start
          this[kSpare].start(); // calls: start
          this.given.start(); // calls: unresolved
          this.draw(); // calls: draw
        }
      }
    `));

  test("a constant that a factory makes is called as itself, and an alias or a bound function as the original", () =>
    checkCalls(`
      //- a.js
      function debounce(fn) { return function debounced() {}; }
      function write() {} // def: write
      const save = debounce(write); // def: save
      const alias = write;
      const bound = write.bind(null);
      save(); // calls: save
      alias(); // calls: write
      bound(); // calls: write
    `));

  test("scripts share their globals, unless two of them declare a name", () =>
    checkCalls(`
      //- site/menu.js
      function openMenu() {} // def: open
      //- one/init.js
      function init() {}
      //- two/init.js
      function init() {}
      //- site/page.js
      openMenu(); // calls: open
      init(); // calls: unresolved
    `));

  // Known fault: a module does not look at the globals of scripts, and takes the name for one of the host.
  test("a script's global is not outside the project for a module", () =>
    checkCalls(`
      //- site/menu.js
      function openMenu() {}
      //- site/module.js
      export const run = () => openMenu(); // calls: unresolved
    `));
});

describe("JSDoc", () => {
  test("comments give types to parameters, results, variables, fields and casts", () =>
    checkCalls(`
      //- lamp.js
      class Lamp { light() {} } // def: light
      module.exports = Lamp;
      //- types.js
      /**
       * @typedef {Object} Room
       * @property {import("./lamp")[]} lamps
       */
      /**
       * @callback Visitor
       * @param {import("./lamp")} lamp
       */
      module.exports = {};
      //- a.js
      /** @typedef {import("./lamp")} Lamp */
      /** @import { Room, Visitor } from "./types" */
      /**
       * @template T
       * @param {Array.<T>} items
       * @returns {?T}
       */
      function first(items) {} // def: first
      /**
       * @param {Room} room
       * @param {Object} options
       * @param {Map<string, Lamp>} [options.spares]
       * @param {function(Lamp): void} visit
       */
      function tour(room, { spares }, visit, unknown) { // def: tour
        first(room.lamps).light(); // calls: light, first
        spares.get("a").light(); // calls: light, external
        /** @type {Lamp} */ (unknown).light(); // calls: light
        /** @type {{ lamp: Lamp | undefined }} */
        const held = unknown;
        held.lamp.light(); // calls: light
        unknown.light(); // calls: unresolved
      }
      tour(null, {}, (lamp) => lamp.light()); // calls: light, tour
      /** @type {Visitor} */
      const visitor = (lamp) => lamp.light(); // calls: light
    `));

  test("Flow's annotations are read as TypeScript's", () =>
    checkCalls(`
      //- a.js
      // @flow
      class Lamp { light(): void {} } // def: light
      function use(lamp: ?Lamp) {
        lamp.light(); // calls: light
      }
    `));
});
