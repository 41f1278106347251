import { expect, test } from "vitest";
import { checkCalls, link } from "../support/link.ts";

const php = String.raw;

test("a name is that of its namespace or of a `use`, in any case, and only a function falls back to the global one", () =>
  checkCalls(php`
    //- lib.php
    <?php
    namespace Shop\Money {
      class Price { static function Zero() {} }   // def: price
      function round_up() {}                      // def: up
      const CENT = 1;                             // def: cent
    }
    namespace {
      class Cart {}                               // def: cart
      function helper() {}                        // def: helper
      define('LIMIT', 3);                         // def: limit
    }
    //- main.php
    <?php
    namespace Shop;
    use Shop\Money\{Price as Cost, function round_up, const CENT};
    new COST;                 // calls: price
    Money\price::zero();      // calls: price
    namespace\Money\round_up(); Round_Up();   // calls: up
    helper();                 // calls: helper
    new \Cart;                // calls: cart
    new Cart;                 // calls: external
    echo CENT, LIMIT, limit;  // uses: cent, limit
    strlen(''); isset($a);    // calls: external
  `));

test("of classes with one name, a file gets the one that Composer would load for it", () =>
  checkCalls(php`
    //- a/composer.json
    { "autoload": { "psr-4": { "App\\": "src/" }, "psr-0": { "Old_": "lib" }, "classmap": ["maps"], "files": ["fn.php"] } }
    //- a/src/Job.php
    <?php namespace App; class Job {}   // def: a
    //- a/bin/Job.php
    <?php namespace App; class Job {}
    //- a/lib/Old/Mail.php
    <?php class Old_Mail {}   // def: mail
    //- a/maps/all.php
    <?php class Map {}   // def: map
    //- a/fn.php
    <?php function go() {}   // def: go
    //- a/bin/copies.php
    <?php class Old_Mail {} class Map {} function go() {} class Twin {}
    //- a/bin/more.php
    <?php class Twin {}
    //- a/tests/fakes.php
    <?php namespace App; function time() {}
    //- a/bin/run.php
    <?php namespace App;
    new Job; new \Old_Mail; new \Map; go();   // calls: a, mail, map, go
    new Missing; new \Twin;                   // calls: unresolved
    new \Psr\Log\NullLogger; time();          // calls: external
    //- b/src/Job.php
    <?php namespace App; class Job {}   // def: b
    //- b/run.php
    <?php new App\Job;   // calls: b
  `));

test("traits come before the parent, with their aliases and choices, and see the classes that use them", () =>
  checkCalls(php`
    //- a.php
    <?php
    interface Greets { function hello(); }   // def: contract
    class Base {
      function hello() {}
      function size() {}                     // def: size
    }
    trait Loud { function hello() {} }       // def: loud
    trait Soft {
      function hello() {                     // def: soft
        $this->name();                       // calls: name
      }
      abstract function size();
    }
    class Both extends Base implements Greets {
      use Loud, Soft { Soft::hello insteadof Loud; Loud::hello as protected shout; }
      function name() {                      // def: name
        $this->hello();                      // calls: soft
        $this->shout();                      // calls: loud
        $this->size();                       // calls: size
      }
    }
  `).then(({ relations, symbols }) => {
    const name = (id) => symbols.find((symbol) => symbol.id === id).qualified_name;
    const overrides = relations.map(
      ({ source_id, kind, target_id }) => `${name(source_id)} ${kind} ${name(target_id)}`,
    );
    expect(overrides).toEqual(expect.arrayContaining(["Soft::hello overrides Greets::hello", "Both extends Base"]));
  }));

test("`static` is the class of the receiver, also through `parent`, and `self` and `parent` do not dispatch", async () => {
  const { refs } = await checkCalls(php`
    //- a.php
    <?php
    class Base {
      function __construct() {}                                   // def: init
      static function make(): static { return new static; }       // def: make
      /** @return $this */
      function with() { return $this; }                           // def: with
    }
    enum Suit: string {
      case Hearts = 'h';
      function colour() {}                                        // def: colour
    }
    class Leaf extends Base {
      function __construct(private readonly Suit $suit) {
        parent::__construct();                                    // calls: init
        parent::with()->own();                                    // calls: with, own
        self::own(); static::own();                               // calls: own
        $this->suit?->colour(); Suit::Hearts->colour();           // calls: colour
        Suit::from('h')->colour(); Suit::cases()[0]->colour();    // calls: colour, external
      }
      function own() {}                                           // def: own
    }
    Leaf::make()->with()->own();                                  // calls: make, with, own
  `);
  const onLine = (line) => refs.filter((ref) => ref.kind === "call" && ref.line === line).map((ref) => ref.dispatches);
  expect([onLine(15), onLine(16)]).toEqual([
    [false, true],
    [false, true],
  ]);
});

const ITEMS = php`
    //- items.php
    <?php
    class Pen { function ink() {} }    // def: pen
    class Quill { function ink() {} }  // def: quill`;

test("PHPDoc gives arrays, shapes, templates, callables and aliases", () =>
  checkCalls(php`${ITEMS}
    //- a.php
    <?php
    /**
     * @template T
     * @implements IteratorAggregate<int, T>
     */
    class Box implements IteratorAggregate {
      /** @return T|null */
      function top() {}                // def: top
      /**
       * @template U
       * @param class-string<U> $class
       * @param callable(T): void $each
       * @return ($each is null ? U : list<U>)
       */
      static function of(string $class, $each) {}
    }
    /**
     * @extends Box<Pen>
     * @phpstan-type Row array{pen: Pen, 'other'?: Quill[]}
     */
    class Pens extends Box {
      /** @var array<string, Quill> */
      private array $spare;
      function top() {}                // def: own-top
      /**
       * @param Row $row
       * @param array{Pen, Quill} $pair
       */
      function all(array $row, array $pair, Pen ...$pens) {
        $this->top()->ink();                               // calls: own-top, pen
        foreach ($this as $each) $each->ink();             // calls: pen
        $row['pen']->ink(); $pens[0]->ink();               // calls: pen
        $row['other'][0]->ink();                           // calls: quill
        [, $second] = $pair; $second->ink();               // calls: quill
        reset($this->spare)->ink();                        // calls: external, quill
        array_map(fn ($q) => $q->ink(), $this->spare);     // calls: external, quill
        $made = $this->of(Quill::class,
          function ($p) { $p->ink(); });                   // calls: pen
        $made->ink();                                      // calls: quill
        /** @var Pen $cast */
        $cast = $this->spare['a'];
        $cast->ink();                                      // calls: pen
        /* @var $old Quill */
        $old->ink();                                       // calls: quill
      }
    }
  `));

test("@method, @property and @mixin give types, and the call goes to what runs", () =>
  checkCalls(php`${ITEMS}
    //- a.php
    <?php
    /**
     * @method static Pen pen(int $size = 1)
     * @property-read Quill $quill
     * @mixin Pen
     */
    class Desk { static function __callStatic($name, $args) {} }   // def: magic
    /** @method Quill find($id) */
    class Drawer extends Vendor\Store {}
    function f(Desk $desk, Drawer $drawer) {
      Desk::pen()->ink();         // calls: magic, pen
      $desk->quill->ink();        // calls: quill
      $desk->ink();               // calls: pen
      $drawer->find(1)->ink();    // calls: external, quill
      $drawer->lamp->ink();       // calls: unresolved
    }
  `));

test("a variable has the type of its branches, and `instanceof` narrows it for as long as that holds", () =>
  checkCalls(php`${ITEMS}
    //- a.php
    <?php
    function f(Pen|Quill $tool, mixed $any, object $desk): void {
      $tool->ink();                                        // calls: pen, quill
      if ($tool instanceof Pen) $tool->ink();              // calls: pen
      else $tool->ink();                                   // calls: quill
      $any instanceof Quill && $any->ink();                // calls: quill
      $any->ink();                                         // calls: unresolved
      match (true) { $any instanceof Pen => $any->ink() }; // calls: pen
      if (!$desk->tool instanceof Quill) return;
      $desk->tool->ink();                                  // calls: quill
      $desk = $any;
      $desk->tool->ink();                                  // calls: unresolved
      $found = null;
      foreach ($any as $each) { if ($each) { $found = new Pen; break; } }
      $found->ink();                                       // calls: pen
      if ($any) $found = new Quill; else throw new Error;
      $found->ink();                                       // calls: quill
      $list[] = $found;
      foreach ($list as $each) $each->ink();               // calls: quill
      function () { $found->ink(); };                      // calls: unresolved
      function () use ($found) { $found->ink(); };         // calls: quill
    }
  `));

test("callables are references, whether they are first-class, arrays or strings", () =>
  checkCalls(php`
    //- a.php
    <?php
    function rank() {}                                 // def: rank
    class Sorter {                                     // def: sorter
      function compare() {}                            // def: compare
      function __invoke() {}                           // def: invoke
      function sort(array $all, self $other): void {
        usort($all, [$this, 'compare']);               // uses: compare
        $a = [Sorter::class, 'compare'];               // uses: sorter, compare
        $b = $this->compare(...);                      // uses: compare
        $a(); $b();                                    // calls: compare
        $other();                                      // calls: invoke
        usort($all, 'rank');                           // uses: rank
        $data = [$this, 'label']; strlen('rank');      // uses: none
        (new class { function go() {} })               // def: go
          ->go();                                      // calls: go
      }
    }
  `));

test("code without types gets them from use, across scripts that include each other and hold HTML", async () => {
  const { imports, refs } = await checkCalls(php`${ITEMS}
    //- inc/setup.php
    <?php
    require_once dirname(__DIR__) . '/items.php';
    $pen = new Pen();
    class Page {
      var $tool;
      function __construct($tool) { $this->tool = $tool; }
      function draw() { $this->tool->ink(); }    // calls: quill
    }
    function sign() { global $pen; $pen->ink(); }   // calls: pen
    //- index.php
    <html><?php include 'inc/setup.php'; include ROOT . '/items.php'; require 'vendor/autoload.php'; ?>
    <?php if ($page = new Page(new Quill)): ?>
      <p><?= $pen->ink() /* calls: pen */ ?></p>
    <?php endif ?>
  `);
  expect(imports.map(({ path, target_path }) => `${path} ${target_path}`)).toEqual([
    "inc/setup.php items.php",
    "index.php inc/setup.php",
    "index.php items.php",
    "index.php null",
  ]);
  expect(refs.find(({ name, line }) => name === "ink" && line === 7).resolution).toBe("inferred");
});

test("symbols have their signatures, visibility, documentation and complexity", async () => {
  const { symbols } = await link(php`
    //- a.php
    <?php
    namespace Shop;
    /** Holds items. */
    #[Entity(table: 'carts')]
    final class Cart {
      public const int MOST = 3;
      protected static ?Cart $last = null;
      public function __construct(private array $items = []) {}
      #[Pure]
      /** The sum. */
      function total(
        int $tax,
      ): int { foreach ($this->items as $i) if ($i && $tax) return $i ?? 0; }
    }
  `);
  expect(
    symbols.map((s) => [s.qualified_name, s.kind, s.visibility, s.signature, s.doc, s.decorators, s.complexity]),
  ).toEqual([
    ["Cart", "class", "public", "final class Cart", "Holds items.", "#[Entity(table: 'carts')]", 0],
    ["Cart::MOST", "constant", "public", "public const int MOST", null, null, 0],
    ["Cart::last", "field", "protected", "protected static ?Cart $last", null, null, 0],
    [
      "Cart::__construct",
      "constructor",
      "public",
      "public function __construct(private array $items = [])",
      null,
      null,
      1,
    ],
    ["Cart::items", "field", "private", "private array $items = []", null, null, 0],
    ["Cart::total", "method", "public", "function total(int $tax): int", "The sum.", "#[Pure]", 5],
  ]);
});

test("syntax that the grammar lacks loses no call, and merged lists keep their items", () =>
  checkCalls(php`
    //- a.php
    <?php
    class Coin { function value() {} }   // def: value
    class Purse {
      function __construct(public private(set) Coin $first, final public Coin $last) {}
      /** @param Coin[][] $heaps */
      function sum(Coin $coin, array $heaps) {
        $worth = (int) match ($coin) {
          1 => $this->first->value(),              // calls: value
          default => $this->last->value(),         // calls: value
        };
        (void) $coin->value();                     // calls: value
        $copy = clone($coin, ['year' => 1]);
        $copy->value();                            // calls: value
        array_merge(...$heaps)[0]->value();        // calls: external, value
      }
    }
  `));

test("any method of a class that computes their names may be in use", async () => {
  const { symbols } = await link(php`
    //- a.php
    <?php
    class Search { function by($key) { $this->{"by$key"}(); } private function byTitle() {} }
    class Shelf { function by($other, $key) { $other->$key(); } private function byTitle() {} }
  `);
  expect(symbols.filter((s) => s.is_implicitly_used).map((s) => s.qualified_name)).toEqual([
    "Search::by",
    "Search::byTitle",
  ]);
});

test("the tests of PHPUnit and Pest are symbols, and lead to their providers and their case", async () => {
  const { symbols } = await checkCalls(php`
    //- tests/CartTest.php
    <?php
    class CartTest extends PHPUnit\Framework\TestCase {
      protected function setUp(): void {}
      static function sums() {}          // def: sums
      /** @dataProvider sums */          // uses: sums
      function testAdds() {}
      #[Test, DataProvider('sums')]      // uses: sums
      function it_empties() {}
      private function testHelper() {}
      function signIn() {}               // def: sign-in
    }
    //- tests/Pest.php
    <?php pest()->extend(CartTest::class)->in('Feature');
    //- tests/Feature/ShopTest.php
    <?php
    describe('shop', function () {
      beforeEach(fn () => 1);
      it('sells', function () { $this
        ->signIn();                      // calls: sign-in
      })->with([1]);
    });
    //- tests/Unit/PriceTest.php
    <?php
    test('rounds', fn () => $this
      ->signIn());                       // calls: external
  `);
  expect(
    symbols.filter((s) => s.test_role).map((s) => `${s.qualified_name} ${s.test_role} ${s.test_framework}`),
  ).toEqual([
    "CartTest suite phpunit",
    "CartTest::setUp hook phpunit",
    "CartTest::testAdds case phpunit",
    "CartTest::it_empties case phpunit",
    "shop suite pest",
    "shop::beforeEach hook pest",
    "shop::sells case pest",
    "rounds case pest",
  ]);
});
