import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

test("a project sees those that it refers to, and their internals only as a friend", () =>
  checkCalls(`
    //- Kit/Kit.csproj
    <Project><InternalsVisibleTo Include="Checks"/></Project>
    //- Kit/Text.cs
    namespace Kit;
    public static class Text { public static void Shout(this string s) {} }   // def: shout
    static class Inner { public static void Hush(this string s) {} }          // def: hush
    //- Other/Other.csproj
    <Project/>
    //- Other/Text.cs
    namespace Kit;
    public static class Text { public static void Shout(this string s) {} }
    //- App/App.csproj
    <Project><ProjectReference Include="../Kit/Kit.csproj"/><Using Include="Kit"/></Project>
    //- App/Program.cs
    args[0].Shout();   // calls: shout
    "a".Hush();        // calls: external
    //- Checks/Checks.csproj
    <Project><ProjectReference Include="../Kit/Kit.csproj"/></Project>
    //- Checks/Usings.cs
    global using static Kit.Text;
    global using Quiet = Kit.Inner;
    //- Checks/Check.cs
    class Check { void Run() {
      Shout("a");        // calls: shout
      Quiet.Hush("a");   // calls: hush
    } }
  `));

test("one part of a partial type makes all its parts public", () =>
  checkCalls(`
    //- Kit/Kit.csproj
    <Project/>
    //- Kit/More.cs
    public static partial class More {}
    //- Kit/Twice.cs
    static partial class More { public static int Twice(this int n) => n; }   // def: twice
    //- App/App.csproj
    <Project><ProjectReference Include="../Kit/Kit.csproj"/></Project>
    //- App/Program.cs
    2.Twice();   // calls: twice
  `));

test("overloads are chosen by types, names and lambdas", () =>
  checkCalls(`
    //- a.cs
    class Log {
      void Put(long n) {}                      // def: long
      void Put(string s, int width = 0) {}     // def: text
      void Put<T>(List<T> all) {}              // def: list
      void Put(params object[] all) {}         // def: rest
      void Put(Func<int, Task> work) {}        // def: work
      void Same<T>(T a, T b) {}                // def: same
      void Name(object o) {}                   // def: object
      void Name(Type type) {}
      class Pay : IRequest {}
      void Send(Pay pay) => Name(pay);         // calls: object
      void Same(int a, int b) {}
      void Run() {
        Same(new { A = 1 }, new { A = 2 });    // calls: same
        Put(1);                                // calls: long
        Put(width: 2, s: "a");                 // calls: text
        Put(new List<int>());                  // calls: list, external
        Put(1, 2);                             // calls: rest
        Put(async n => { await Task.CompletedTask; });   // calls: work
      }
    }
  `));

test("types pass through await, LINQ, records, patterns and generic extensions", () =>
  checkCalls(`
    //- a.cs
    class Item { public void Ship() {} }   // def: ship
    record Order(List<Item> Items, Item First);
    static class Pipes { public static R Pipe<T, R>(this T value, Func<T, R> f) => f(value); }   // def: pipe
    class Shop { async Task Run(Task<Order[]> pending, object any) {
      var orders = await pending;
      var items = orders.SelectMany(o => o.Items).ToList();
      items[0].Ship();                                   // calls: ship
      foreach (var item in from o in orders select o.First) item.Ship();   // calls: ship
      var (_, first) = orders[0];
      first?.Ship();                                     // calls: ship
      if (any is Order { First: var one }) one.Ship();   // calls: ship
      orders[0].Pipe(o => o.First).Ship();               // calls: pipe, ship
    } }
  `));

test("an extension of an outside interface takes an outside class", () =>
  checkCalls(`
    //- a.cs
    static class Sql { public static void Query(this IDbConnection db, string text) {} }   // def: query
    class Store { void Load(DbConnection db) => db.Query("a"); }                           // calls: query
  `));

test("the branch of a current .NET wins, and a file that is all in an #if is read", () =>
  checkCalls(`
    //- a.cs
    partial class Door {
    #if NETFRAMEWORK
      void Open() {}
    #else
      void Open() {}   // def: open
    #endif
      void Put(Action work) {}
      void Run() { Open(); Later(); }   // calls: open, later
    }
    //- b.cs
    #if TASKS
    using System;
    partial class\u00a0Door { void Later() {}     // def: later
      void Put(Func<Task> work) {}           // def: work
      void Go() => Put(() => Task.Delay(1));          // calls: work, external
    }
    #endif
  `));

test("members override and implement by their signatures", () =>
  checkCalls(`
    //- a.cs
    interface IStore<T> {        // def: face
      void Save(T item);         // def: save
      void Save(T item, int n);  // def: many
    }
    class Disk : IStore<string> {                   // implements: face
      public void Save(string item) {}              // overrides: save
      void IStore<string>.Save(string s, int n) {}  // overrides: many
    }
  `));

test("symbols have signatures, plain documentation and their roles in tests", async () => {
  const { symbols } = await link(`
    //- CartTests.cs
    class CartTests {
      /// <summary>Adds an <see cref="Item"/>.</summary>
      [Theory] public async Task Adds(int n = 1) {}
      [SetUp] void Start() {}
    }
  `);
  expect(symbols.map(({ name, test_role }) => `${name} ${test_role}`)).toEqual([
    "CartTests suite",
    "Adds case",
    "Start hook",
  ]);
  expect(symbols[1]).toMatchObject({ signature: "public async Task Adds(int n = 1)", doc: "Adds an Item." });
});
