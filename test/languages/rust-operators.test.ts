// Types that the code does not spell: the results of operators, the items of iterators, and default arguments.
import { expect, test } from "vitest";
import { checkCalls } from "../support/link.ts";

const UNITS = `
    //- src/lib.rs
    use std::ops::{Add, Neg, Range, *};
    struct Length;
    struct Area;
    impl Length { fn show(&self) {} }   // def: length
    impl Area { fn show(&self) {} }   // def: area`;

test("an operator gives the Output of the impl that fits its operands", async () => {
  const { symbols } = await checkCalls(`${UNITS}
    impl Add for Length { type Output = Self; fn add(self, _: Self) -> Self { self } }
    impl Mul<f32> for Length { type Output = Length; fn mul(self, _: f32) -> Length { self } }
    impl Mul for Length { type Output = Area; fn mul(self, _: Self) -> Area { Area } }
    impl Mul<Area> for u8 { type Output = Length; fn mul(self, _: Area) -> Length { Length } }
    impl<T> Shl<T> for Area { type Output = T; fn shl(self, other: T) -> T { other } }
    impl Not for Area { type Output = Length; fn not(self) -> Length { Length } }
    impl Index<usize> for Area { type Output = Length; fn index(&self, _: usize) -> &Length { &Length } }
    impl Index<Range<usize>> for Area { type Output = Area; fn index(&self, _: Range<usize>) -> &Area { self } }
    fn run<T: Add<Output = Length> + Neg<Output = Area>>(a: Length, b: Area, t: T) {
        (a + a).show();   // calls: length
        (a * 2.0).show();   // calls: length
        (a * a).show();   // calls: area
        (a * missing).show();   // calls: unresolved
        (2 * b).show();   // calls: length
        (b << a).show();   // calls: length
        (!b).show();   // calls: length
        b[0].show();   // calls: length
        b[0..1].show();   // calls: area
        (-t).show();   // calls: area
    }
  `);
  const needed = symbols.filter(({ is_implicitly_used }) => is_implicitly_used).map(({ name }) => name);
  expect(new Set(needed)).toEqual(new Set(["Output", "add", "mul", "shl", "not", "index"]));
});

test("`into` and `?` use the From that converts their types", () =>
  checkCalls(`${UNITS}
    struct Fault;
    impl From<Length> for Fault {
        fn from(_: Length) -> Self { Fault }   // def: from-length
    }
    impl From<Area> for Fault {
        fn from(_: Area) -> Self { Fault }   // def: from-area
    }
    fn run(measured: Result<u8, Area>, own: Result<u8, Fault>, length: Length) -> Result<u8, Fault> {
        measured?;   // uses: from-area
        own?;   // uses: none
        let fault: Fault =
            length.into();   // uses: from-length
        Ok(0)
    }
  `));

test("the standard iterators keep their items where their types are written out", () =>
  checkCalls(`${UNITS}
    use std::collections::hash_map;
    use std::iter::{Enumerate, Map, Peekable, Rev, Zip};
    use std::{slice, vec};
    fn maps(keys: hash_map::Keys<Length, Area>, values: hash_map::IntoValues<Length, Area>, pairs: hash_map::Iter<Length, Area>) {
        for key in keys { key.show(); }   // calls: length
        for value in values { value.show(); }   // calls: area
        for (_, value) in pairs { value.show(); }   // calls: area
    }
    fn adapters(
        mut ahead: Peekable<Rev<vec::IntoIter<Area>>>,
        both: Enumerate<Zip<slice::Iter<Length>, slice::Iter<Area>>>,
        rows: slice::Chunks<Length>,
        mapped: Map<slice::Iter<Length>, fn(&Length) -> Area>,
    ) {
        ahead.peek().unwrap().show();   // calls: external, area
        for (_, (_, second)) in both { second.show(); }   // calls: area
        for row in rows { row[0].show(); }   // calls: length
        for each in mapped { each.show(); }   // calls: area
    }
  `));

test("a type parameter that a written type leaves out has its default", () =>
  checkCalls(`${UNITS}
    struct Pair<A = Length, B = A> { first: A, second: B }
    impl Pair {
        fn own(&self) { self.second.show(); }   // calls: length
    }
    trait Source<T = Area> { fn take(&self) -> T; }   // def: take
    fn bound<S: Source>(source: S) { source.take().show(); }   // calls: take, area
    fn make() -> Vec<Pair<Area>> { vec![] }   // def: make
    fn run() {
        make()[0].second.show();   // calls: make, area
        let plain: Pair = missing;
        plain.first.show();   // calls: length
        let inferred = Pair { first: Area, second: Area };
        inferred.first.show();   // calls: area
    }
  `));
