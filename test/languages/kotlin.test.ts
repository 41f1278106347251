import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { extractCode } from "../../languages/extract.ts";
import { plainSource } from "../../languages/kotlin/source/plain.ts";
import { languageOf } from "../../languages/registry.ts";
import { checkCalls, link } from "../support/link.ts";

describe("names", () => {
  test("an import comes before the package, and that before a wildcard", () =>
    checkCalls(`
      //- a/A.kt
      package a
      fun one() {}   // def: a1
      fun two() {}
      fun three() {}   // def: a3
      object Tools { fun sharpen() {} }   // def: sharpen
      //- b/B.kt
      package b
      fun one() {}
      fun two() {}   // def: b2
      private fun three() {}
      //- b/Main.kt
      package b
      import a.*
      import a.one
      import a.Tools.sharpen as hone
      import outside.four
      fun main() {
        one()   // calls: a1
        two()   // calls: b2
        three()   // calls: a3
        hone()   // calls: sharpen
        a.one()   // calls: a1
        four()   // calls: external
        println()   // calls: external
      }
    `));

  test("a member comes before an extension, unless it cannot take the arguments", () =>
    checkCalls(`
      //- Main.kt
      open class Order { fun add(item: String) {} }   // def: member
      class Rush : Order()
      fun Order.add(item: String) {}
      fun Order.add(count: Int) {}   // def: count
      fun Order.ship() {}   // def: ship
      fun Rush.ship() {}   // def: rush
      fun List<Order>.sum() {}   // def: orders
      fun List<String>.sum() {}
      val Order.copy: Order get() = this   // def: copy
      fun main(order: Order, rush: Rush, unknown: Outside) {
        order.add("a")   // calls: member
        order.add(1)   // calls: count
        order.copy.ship()   // calls: ship, uses: copy
        rush.ship()   // calls: rush
        listOf(rush).sum()   // calls: external, orders
        unknown.ship()   // calls: external
      }
    `));

  test("a lambda has the receiver and the parameters that its function gives it", () =>
    checkCalls(`
      //- Main.kt
      class Page { fun body(block: Body.() -> Unit) {}   // def: body
        fun close() {} }   // def: page
      class Body { fun close() {} }   // def: close
      fun page(title: String = "", block: Page.() -> Unit) = Page().apply(block)
      fun main(body: Body?) {
        page {
          close()   // calls: page
          body {   // calls: body
            close()   // calls: close
            this@page.close()   // calls: page
          }
        }.close()   // calls: page
        body?.let { run { it.close() } }   // calls: close, external
        with(Page()) {
          close()   // calls: page
        }
      }
    `));

  test("objects, companions, enums, aliases, data classes and delegates", () =>
    checkCalls(`
      //- Main.kt
      interface Store { fun save() }   // def: save
      class Cached(inner: Store) : Store by wrap(inner) {   // calls: wrap
        companion object { fun open() = Cached(Disk) }   // def: open
      }
      fun wrap(store: Store) = store   // def: wrap
      object Disk : Store { override fun save() {} }   // def: disk, overrides: save, implements: save
      enum class Mode { FAST; fun run() {} }   // def: run
      data class Job(val mode: Mode, val store: Store)   // def: job
      typealias Task = Job
      class Id private constructor() { companion object {
        operator fun invoke(text: String) = 1 } }   // def: invoke
      val lazily by lazy { Disk }
      fun main(task: Task) {
        Cached.open().save()   // calls: open, save
        lazily.save()   // calls: disk
        Mode.entries.first().run()   // calls: external, run
        val (mode, store) = task.copy(mode = Mode.FAST)   // calls: job
        mode.run(); store.save()   // calls: run, save
        Task(mode, store)   // calls: job
        Id("a")   // calls: invoke
      }
    `));

  test("constructors, and calls of super", () =>
    checkCalls(`
      //- Main.kt
      open class Base(size: Int) {   // def: base
        constructor(name: String) : this(1)   // def: named, calls: base
        open fun go() {}   // def: go
        class Part
        private constructor(size: Int)
      }
      class Heir : Base("a") {   // calls: named
        override fun go() = super.go()   // calls: go
      }
      fun interface Step { fun take(base: Base) }   // def: step
      val step = Step { it.go() }   // calls: step, go
    `));
});

describe("overloads", () => {
  test("by types, names, defaults and nullability; and none where an argument is not known", () =>
    checkCalls(`
      //- Main.kt
      fun put(value: Any) {}   // def: any
      fun put(value: String) {}   // def: string
      fun put(value: Long) {}   // def: long
      fun put(value: Long?) {}   // def: maybe
      fun put(key: String, ttl: Int = 0, vararg tags: String) {}   // def: keyed
      open class Base { open fun find(limit: Int = 1) {} }
      class Heir : Base() { override fun find(limit: Int) {} }   // def: find
      fun main(count: Long?, heir: Heir, outside: Box<Heir>) {
        put("a")   // calls: string
        put(1)   // calls: long
        put(heir)   // calls: any
        put(count)   // calls: maybe
        if (count != null) put(count)   // calls: long
        put(key = "a")   // calls: keyed
        put(outside.content)   // calls: unresolved
        heir.find()   // calls: find
      }
    `));

  test("a call that the project's only function cannot take is not external, unless the standard library has the name", () =>
    checkCalls(`
      //- Main.kt
      fun String.pad(size: Int) {}   // def: pad
      fun String.chunked(from: Int, to: Int, step: String) {}
      fun Int.grow() {}
      class Screen : Outside() { fun show(size: Int) {} }
      fun String.main(screen: Screen) {
        "a".pad(size = 1)   // calls: pad
        "a".pad(width = 1)   // calls: unresolved
        pad(width = 1)   // calls: unresolved
        screen.show(width = 1)   // calls: unresolved
        "a".chunked(1)   // calls: external
        "a".grow(1)   // calls: external
      }
    `));

  test("a type argument that the receiver fixes must suit the arguments", () =>
    checkCalls(`
      //- Main.kt
      class Column<T>
      class Source<out T>
      class Id<T>
      infix fun <T> Column<T>.eq(value: T) {}   // def: value
      infix fun <T> Column<T>.eq(other: Column<T>) {}   // def: column
      infix fun <T, E : Id<T>, V : T> Column<E>.eq(value: V) {}   // def: raw
      fun <T> Source<T>.or(value: T) {}   // def: or
      fun Any.or(value: Int) {}
      fun main(name: Column<String>, key: Column<Id<Long>>, id: Id<Long>, names: Source<String>) {
        name eq "a"   // calls: value
        name eq name   // calls: column
        key eq id   // calls: value
        key eq 1   // calls: raw
        names.or(id)   // calls: or
      }
    `));

  test("a named vararg, invoke, and a member with the name of a conversion", () =>
    checkCalls(`
      //- Main.kt
      fun drop(vararg names: String, isLogged: Boolean) {}   // def: drop
      fun HashMap<String, Int>.check() {}   // def: check
      class Query(val next: (() -> Query)?) {
        fun toLong(value: Any) = 1L   // def: long
        fun run(names: Array<String>) {
          drop(names = names, true)   // calls: drop
          next?.invoke()?.toLong(1)   // calls: external, long
          with(names) {
            toLong(1)   // calls: long
          }
          hashMapOf("a" to 1).check()   // calls: external, check
        }
      }
    `));

  test("by the number of parameters that a reference takes", () =>
    checkCalls(`
      //- Main.kt
      class Clock
      class Cart(clock: Clock, size: Int = 0) { fun add(count: Int) {}; fun clear() {} }
      fun <R> single(make: () -> R) {}   // def: none
      fun <R, A> single(make: (A) -> R) {}   // def: one
      fun <R, A, B> single(make: (A, B) -> R) {}   // def: two
      fun each(run: (Clock) -> Any) {}   // def: each
      fun main(cart: Cart) {
        single(::Clock)   // calls: none
        single(::Cart)   // calls: two
        single(cart::add)   // calls: one
        single(Cart::add)   // calls: two
        single(Cart::clear)   // calls: one
        each(::Cart)   // calls: each
      }
    `));

  test("an extension of an outside type calls itself only with arguments that are known to fit", () =>
    checkCalls(`
      //- Main.kt
      fun Outside.find(name: String) {   // def: find
        find(key)   // calls: unresolved
        find("")   // calls: find
        Other().find("")   // calls: external, find
        visit(Outside::clear)   // calls: visit
      }
      fun Outside.clear() {}
      fun visit(action: (Outside) -> Unit) {   // def: visit
      }
    `));

  test("operators and infix calls lead to their functions, and arithmetic to nothing", () =>
    checkCalls(`
      //- Main.kt
      class Money {
        operator fun plus(other: Money) = this   // def: plus
        operator fun get(at: Int) = this   // def: get
        operator fun set(at: Int, value: Int) {}   // def: set
        infix fun over(other: Money) = this   // def: over
      }
      fun main(a: Money) {
        (a + a)[0] over a   // calls: plus, get, over
        a[0] = 1   // calls: set
        val sum = 1 + 2 * 3   // calls: none
      }
    `));

  test("thousands of extensions of one name cost each call little", async () => {
    const many = (line) => Array.from({ length: 600 }, (_, i) => line(i)).join("\n");
    const { refs } = await link(
      `//- A.kt\n${many((i) => `class T${i}\nfun T${i}.dto() {}\nfun take(t: T${i}) = t.dto()\nfun use${i}(t: T${i}) = take(t)`)}`,
    );
    expect(new Set(refs.filter(({ kind }) => kind === "call").map(({ target_id }) => target_id)).size).toBe(1200);
  });
});

test("a property may have the name of what initialises it, and an unknown receiver may have a member", () =>
  checkCalls(`
    //- Main.kt
    class Option { fun check() {} }
    fun Command.option() = Option()   // def: option
    fun Outside.check() {}
    fun Outside.verify() {}   // def: verify
    class Command {
      val option = option()   // calls: option
      fun run(box: Box<Option>) {
        box.content.check()   // calls: unresolved
        box.content.verify()   // calls: verify
      }
    }
  `));

test("a variable comes before a member of an object in its scope, and an imported constant has any type", () =>
  checkCalls(`
    //- Main.kt
    import outside.Limits.MAX_SIZE
    class Pet { fun feed(grams: Int) {} }   // def: feed
    fun keeper(pet: Pet) = object {
      val pet = pet
      fun run() = this.pet.feed(MAX_SIZE)   // calls: feed
    }
  `));

test("a smart cast holds as far as its condition does", () =>
  checkCalls(`
    //- Main.kt
    sealed class Shape { open fun area() {} }   // def: shape
    class Circle : Shape() { override fun area() {} }   // def: circle
    class Holder(val shape: Shape)
    fun main(a: Shape, b: Shape, holder: Holder) {
      if (a is Circle) a.area()   // calls: circle
      a.area()   // calls: shape
      when (holder.shape) {
        is Circle if true -> holder.shape.area()   // calls: circle
        else -> holder.shape.area()   // calls: shape
      }
      if (b !is Circle) return
      b.area()   // calls: circle
      var c = a
      require(c is Circle)
      c = a
      c.area()   // calls: shape
    }
    fun Shape.draw() { if (this is Circle) area() }   // calls: circle
  `));

test("types pass through collections, sequences, results and flows", () =>
  checkCalls(`
    //- Main.kt
    import kotlinx.coroutines.flow.*
    class Pet { fun owner() = Owner() }   // def: owner
    class Owner { fun call() {} }   // def: call
    suspend fun main(pets: List<Pet>, some: Array<Pet>, stream: Flow<Pet>) {
      pets.asSequence().map { it.owner() }.first().call()   // calls: external, owner, call
      for ((owner, own) in pets.groupBy(Pet::owner)) owner.call()   // calls: external, call, uses: owner
      some.associateBy { 1 }.values.forEach { it.owner() }   // calls: external, owner
      runCatching { some[0] }.getOrThrow().owner()   // calls: external, owner
      stream.map { it.owner() }.collect { it.call() }   // calls: external, owner, call
      buildList { add(pets[0]) }.last().owner()   // calls: external, owner
    }
  `));

test("Kotlin and Java call each other", () =>
  checkCalls(`
    //- shop/Cart.java
    package shop;
    public class Cart {
      public java.util.List<Item> getItems() { return null; }   // def: items
      public void setOpen(boolean open) {}   // def: setopen
      public boolean isOpen() { return true; }
      public void each(java.util.function.Consumer<Item> action) {}   // def: each
      public int count(int from) { return 0; }   // def: count
      void use(Item item) {
        item.getCart().count(1);   // calls: cart, count
        item.setName("a");   // calls: name
        Item.make().price();   // calls: make, price
        Item.Companion.make();   // calls: make
        Item.NONE.price();   // calls: price
        Prices.INSTANCE.reset();   // calls: reset
        Items.discount(item, 1);   // calls: discount
        Items.everything().get(0).price();   // calls: all, external, price
      }
    }
    //- shop/Item.kt
    @file:JvmName("Items")
    package shop
    class Item {
      val cart = Cart()   // def: cart
      var name = ""   // def: name
      fun price() {}   // def: price
      companion object {
        @JvmStatic fun make() = Item()   // def: make
        @JvmField val NONE = Item()
      }
    }
    object Prices { fun reset() {} }   // def: reset
    fun Item.discount(rate: Int) {}   // def: discount
    @JvmName("everything") fun all() = listOf(Item())   // def: all
    class Big : Cart() { override fun count(from: Int) = 1 }   // overrides: count
    fun main(cart: Cart) {
      cart.items.first().price()   // calls: items, external, price
      cart.isOpen = false   // calls: setopen
      cart.each { it.price() }   // calls: each, price
    }
  `));

test("shared code calls the expect, a platform its actual, and the one leads to the other", () =>
  checkCalls(`
    //- src/commonMain/kotlin/Clock.kt
    expect fun now(zone: Int = 0): Long   // def: expected
    expect class Clock {   // def: type
      fun tick() }   // def: tick
    fun clock(): Clock = TODO()   // def: clock
    fun shared() = now()   // calls: expected
    //- src/jvmMain/kotlin/Clock.kt
    actual fun now(zone: Int) = 1L   // def: jvm, overrides: expected
    actual class Clock {   // implements: type
      actual fun tick() {} }   // def: jvmtick, overrides: tick
    //- src/jsMain/kotlin/Clock.kt
    actual fun now(zone: Int) = 2L
    actual class Clock { actual fun tick() {} }
    //- src/jvmTest/kotlin/Check.kt
    fun check() {
      now()   // calls: jvm
      clock().tick()   // calls: clock, jvmtick
    }
  `));

describe("the source that the grammar is shown", () => {
  test("what the grammar misreads is read rightly", async () => {
    const { code } = await checkCalls(`
      //- Main.kt
      @Target(AnnotationTarget.CLASS)
      annotation class Marked(val names: Array<String> = [])   // def: marked
      class Box { fun isEmpty() = true }   // def: empty
      fun <T> make(size: Int = 0): T = TODO()   // def: make
      fun get(path: String, block: () -> Unit) {}   // def: get
      fun open() = Box()   // def: open
      class Model {
        val boxes: List<Box>
          field = listOf(open())   // calls: external, open
        val more: List<Box>
          field: MutableList<Box> = mutableListOf()
        fun with(block: suspend context(Box) Model.() -> Unit) = more[0,].isEmpty()   // calls: empty
      }
      context(box: Box)
      fun main(@Marked box: Box) {   // uses: marked, empty
        val data = !box.isEmpty()   // calls: empty
        get("/") {}   // calls: get
        open()   // calls: open
        val same = data == make<Box>(1).isEmpty()   // calls: make, empty
        val text = $$"""/* \${open()} $\${box.isEmpty()}"""   // calls: empty
      }
    `);
    expect(code.get("Main.kt").status).toBe("clean");
  });

  test("any text keeps its length, and is extracted without an error", async () => {
    const words = String.raw`class A by get set( ) { } < > , : @ @a " """ $ \${ \ ' /* */ // fun val if when is private x . ; 🟦`;
    const piece = fc.constantFrom(...words.split(" "), " ", " ", "\n");
    const holds = async (pieces) => {
      const text = pieces.join("");
      expect(plainSource(text).code).toHaveLength(text.length + 1);
      await extractCode("a.kt", text, "kotlin");
    };
    await fc.assert(fc.asyncProperty(fc.array(piece, { maxLength: 40, size: "max" }), holds), {
      seed: 1,
      numRuns: 200,
    });
  });
});

test("symbols have signatures, documentation, visibility and complexity", async () => {
  const { symbols } = await link(`
    //- Cart.kt
    /** Holds items. */
    @Entity
    internal data class Cart(/** Whose it is. */ val owner: String, size: Int) {
      protected suspend fun \`sum up\`(all: Boolean = true): Int = if (all && owner != "") 1 else 0
    }
    const val MOST = 3
  `);
  const columns = [
    "qualified_name",
    "kind",
    "signature",
    "doc",
    "visibility",
    "is_exported",
    "complexity",
    "start_line",
  ];
  expect(symbols.map((symbol) => columns.map((name) => symbol[name]))).toEqual([
    [
      "Cart",
      "class",
      "internal data class Cart(val owner: String, size: Int)",
      "Holds items.",
      "internal",
      false,
      0,
      2,
    ],
    ["Cart.owner", "field", "val owner: String", "Whose it is.", "public", false, 0, 3],
    [
      "Cart.sum up",
      "method",
      "protected suspend fun `sum up`(all: Boolean = true): Int",
      null,
      "protected",
      false,
      3,
      4,
    ],
    ["MOST", "constant", "const val MOST", null, "public", true, 0, 6],
  ]);
});

test("tests are annotated methods, or the calls of a spec", async () => {
  const { symbols } = await link(`
    //- src/test/kotlin/Specs.kt
    import io.kotest.core.spec.style.*
    import kotlin.test.*
    class Plain { @BeforeTest fun prepare() {}; @Test fun \`adds up\`() {}; fun helper() {} }
    class Described : DescribeSpec({ beforeEach {}; describe("a cart") { it("is empty").config(x = 1) { listOf(1).map {} } } })
    class Strings : StringSpec() { init { "has a size" {} } }
    class Words : WordSpec({ "a cart" should { "fill" {} } })
    class Free : FreeSpec({ "a cart" - { "fills" {} } })
  `);
  expect(
    symbols.filter((s) => s.test_role).map((s) => `${s.test_framework} ${s.test_role} ${s.qualified_name}`),
  ).toEqual([
    ...["suite Plain", "hook Plain.prepare", "case Plain.adds up"].map((each) => `junit ${each}`),
    ...[
      ...["suite Described", "hook Described.beforeEach", "suite Described.a cart", "case Described.a cart.is empty"],
      ...["suite Strings", "case Strings.has a size", "suite Words", "suite Words.a cart", "case Words.a cart.fill"],
      ...["suite Free", "suite Free.a cart", "case Free.a cart.fills"],
    ].map((each) => `kotest ${each}`),
  ]);
});

test("a script is code, and a build script is not", () =>
  expect(["run.main.kts", "build.gradle.kts", "settings.gradle.kts"].map((path) => languageOf(path))).toEqual([
    "kotlin",
    undefined,
    undefined,
  ]));
