import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const php = String.raw;

test("routes lie under their files and groups, with their middleware, and tests reach them", async () => {
  const { routes, requests } = await wired(php`
    //- bootstrap/app.php
    <?php
    use Illuminate\Foundation\Application;
    return Application::configure()
      ->withRouting(web: __DIR__ . '/../routes/web.php', api: __DIR__ . '/../routes/api.php', apiPrefix: 'v1')
      ->withMiddleware(function ($middleware) {
        $middleware->alias(['staff' => App\Staff::class]);
        $middleware->api(append: [App\Limit::class]);
      });
    //- app/all.php
    <?php
    namespace App;
    class Staff { function handle() {} }
    class Limit { function handle() {} }
    class Order extends \Illuminate\Foundation\Http\FormRequest { function rules() {} }
    class HomeController { function __invoke() {} }
    class BookController { function index() {} function show() {} function store(Order $order) {} }
    //- routes/web.php
    <?php
    use Illuminate\Support\Facades\Route;
    Route::get('/', App\HomeController::class)->name('home');
    Route::prefix('admin')->name('admin.')->middleware('staff:chief')->group(function () {
      Route::match(['get', 'post'], 'books/{book:slug}', [App\BookController::class, 'show'])->name('book');
      require __DIR__ . '/files.php';
    });
    foreach (['shop' => App\HomeController::class, 'stock' => 'App\BookController@index'] as $url => $action)
      Route::put("pages/{$url}{format?}", $action);
    Cache::get('key', 'App\BookController@index');
    //- routes/files.php
    <?php
    Route::get('files/{path}', 'App\BookController@show')->where('path', '.*');
    //- routes/api.php
    <?php
    Route::apiResource('shops.books', App\BookController::class)->except('show');
    //- tests/BookTest.php
    <?php
    trait Sends {
      abstract function json($method, $url);
      function putAs($url) { return $this->json('put', $url); }
    }
    class BookTest extends Illuminate\Foundation\Testing\TestCase {
      use Sends;
      function testByTrait() { $this->putAs('pages/shop'); $this->putAs('pages/stock.xml'); }
      function testByName() { $this->actingAs($user)->get(route('home')); }
      function testByUrl() { $this->postJson("v1/shops/$id/books"); }
      function testByHelper() { $this->asStaff('/admin/files/a/b'); }
      private function asStaff($url) { return $this->get($url); }
    }
  `);
  expect(routes).toEqual([
    "GET / -> HomeController::__invoke",
    "GET /admin/books/{book} -> BookController::show [Staff::handle]",
    "GET /admin/files/{path} -> BookController::show [Staff::handle]",
    "GET /v1/shops/{shop}/books -> BookController::index [Limit::handle]",
    "POST /admin/books/{book} -> BookController::show [Staff::handle]",
    "POST /v1/shops/{shop}/books -> BookController::store [Limit::handle, Order::rules]",
    "PUT /pages/shop{format} -> HomeController::__invoke",
    "PUT /pages/stock{format} -> BookController::index",
  ]);
  expect(requests).toEqual([
    "BookTest::testByHelper -> GET /admin/files/{path}",
    "BookTest::testByName -> GET /",
    "BookTest::testByTrait -> PUT /pages/shop{format}",
    "BookTest::testByTrait -> PUT /pages/stock{format}",
    "BookTest::testByUrl -> POST /v1/shops/{shop}/books",
  ]);
});

test("Eloquent gives models through queries, scopes, relations and factories", () =>
  checkCalls(php`
    //- app/models.php
    <?php
    namespace App\Models;
    use Illuminate\Database\Eloquent\{Model, Relations\HasMany};
    class Book extends Model {
      function read() {}                    // def: read
      function scopeCheap($query) {}        // def: cheap
    }
    class Shelf extends Model {
      function books(): HasMany {           // def: books
        return $this->hasMany(Book::class); // calls: external
      }
      /** @return HasMany */
      function loans() { return $this->hasMany(Book::class); }   // def: loans
    }
    function visit(Shelf $shelf) {
      Book::where('a', 1)->first()->read(); // calls: external, read
      Book::cheap()->get()[0]->read();      // calls: cheap, external, read
      $shelf->books()->cheap();             // calls: books, cheap
      $shelf->loans()->first()->read();     // calls: loans, external, read
      foreach ($shelf->books as $book)
        $book->read();                      // calls: read
      Book::factory()->create()->read();    // calls: external, read
    }
    //- database/factories/BookFactory.php
    <?php
    namespace Database\Factories;
    class BookFactory extends \Illuminate\Database\Eloquent\Factories\Factory {}
  `));

test("the container gives a class by its name, by a bound word and through a facade", () =>
  checkCalls(php`
    //- app/mail.php
    <?php
    use Illuminate\Support\{ServiceProvider, Facades\Facade};
    class Mailer { function send() {} }     // def: send
    class Post extends Facade { static function getFacadeAccessor() { return 'post'; } }
    class Provider extends ServiceProvider {
      function register() { $this->app->singleton('post', Mailer::class); }
    }
    app(Mailer::class)->send();             // calls: external, send
    resolve('post')->send();                // calls: external, send
    Post::send();                           // calls: send
  `));

test("events and commands lead to what hears them, and what Laravel runs is an entry point", async () => {
  const { events, entries } = await wired(php`
    //- app/Listeners/Thank.php
    <?php
    class Thank { function handle(Paid $event) {} }
    //- app/all.php
    <?php
    use Illuminate\Support\Facades\Artisan;
    class Paid {}
    class Prune extends Illuminate\Console\Command { protected $signature = 'shop:prune {days}'; function handle() {} }
    class Plain { function handle(Paid $event) {} }
    function pay() { event(new Paid); Artisan::call('shop:prune 3'); }
  `);
  expect(events).toEqual([
    "Paid -> Thank::handle",
    "command Prune -> Prune::handle",
    "command shop:prune -> Prune::handle",
    "pay -> Paid",
    "pay -> command shop:prune",
  ]);
  expect(entries).toEqual(["Prune::handle: a command", "Thank::handle: a listener"]);
});
