import { expect, test } from "vitest";
import { link } from "../support/link.ts";

/** Each line that calls `run` is marked with whether an override may run in its place. */
test.each([
  `#- a.py
   class Base:
       def run(self): pass
       @classmethod
       def make(cls): cls.run(None)   # dispatches
   class Sub(Base):
       def run(self, other: Base):
           super().run()    # pinned
           Base.run(self)   # pinned
           other.run()      # dispatches`,
  `//- a.ts
   class Base { run() {} }
   class Sub extends Base {
     other(base: Base) {
       super.run();   // pinned
       this.run();    // dispatches
       base.run();    // dispatches
     }
   }`,
  `//- A.java
   class Base { void run() {} }
   class Sub extends Base {
     void other() {
       super.run();   // pinned
       run();         // dispatches
     }
   }`,
  `//- a.cpp
   struct Base { virtual void run() {} };
   struct Sub : Base {
     void other(Base* base) {
       Base::run();         // pinned
       this->Base::run();   // pinned
       base->run();         // dispatches
       run();               // dispatches
     }
   };`,
  `//- src/lib.rs
   trait Job { fn run(&self); }
   fn other(job: &dyn Job) {
       Job::run(job);   // dispatches
       job.run();       // dispatches
   }`,
])("a call that says whose method it means runs no override: %#", async (written) => {
  const snippet = `   ${written}`;
  const { refs } = await link(snippet);
  const expected = snippet.split("\n").flatMap((line) => /(dispatches|pinned)$/.exec(line)?.[1] ?? []);
  const calls = refs.filter(({ name, target_id }) => name === "run" && target_id);
  expect(calls.map(({ dispatches }) => (dispatches ? "dispatches" : "pinned"))).toEqual(expected);
});
