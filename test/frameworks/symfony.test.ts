import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const php = String.raw;

test("routes come from attributes, annotations and YAML, and tests reach them", async () => {
  const { routes, requests } = await wired(php`
    //- composer.json
    { "require": { "symfony/framework-bundle": "^7" } }
    //- config/routes.yaml
    controllers:
      resource: { path: ../src/Controller/, namespace: App }
      prefix: /{_locale}
    health:
      path: /health
      controller: App\Health::check
      methods: GET|HEAD
    //- src/Health.php
    <?php
    namespace App;
    class Health { function check() {} }
    //- src/Controller/Books.php
    <?php
    namespace App;
    use Symfony\Component\Routing\Attribute\Route;
    #[Route('/books', name: 'books_')]
    class Books {
      #[Route('/page/{page<\d+>}', name: 'list', methods: ['GET'])]
      function list(int $page = 1) {}
      /** @Route("/{id}/files/{path}", requirements={"path"=".+"}, methods={"PUT"}) */
      function upload() {}
      #[Other\Route('/none')]
      function other() {}
    }
    //- tests/BooksTest.php
    <?php
    class BooksTest extends Symfony\Bundle\FrameworkBundle\Test\WebTestCase {
      function testList() { static::createClient()->request('GET', '/en/books/page'); }
      /** @dataProvider pages */
      #[DataProvider('checks')]
      function testEach(string $method, string $url) { static::createClient()->request($method, $url); }
      static function pages(): Generator { yield ['GET', '/en/books/page/2']; yield 'second' => ['GET', '/none']; }
      static function checks(): array { return ['head' => ['url' => '/health', 'method' => 'GET']]; }
      function testOpen() { $this->assertOpen(self::createClient(), '/books/page/3'); $this->note('/health'); }
      function assertOpen($client, string $url, string $method = 'GET'): void { $this->send($client, $url, $method); }
      function send(Symfony\Component\HttpKernel\HttpKernelBrowser $client, string $url, string $method) {
        $client->request($method, '/en/' . ltrim($url, '/'));
      }
      function testLocal() { self::createClient()->request('GET', $this->local('/health')); }
      function local(string $url) { return $this->isLocal ? $url : "/en$url"; }
      function note(string $url) {}
      function testUpload() { $client = self::createClient(); $client->request('PUT', '/en/books/1/files/a/b'); }
    }
  `);
  expect(routes).toEqual([
    "GET /health -> Health::check",
    "GET /{_locale}/books/page/{page} -> Books::list",
    "HEAD /health -> Health::check",
    "PUT /{_locale}/books/{id}/files/{path} -> Books::upload",
  ]);
  expect(requests).toEqual([
    "BooksTest::testEach -> (/none)",
    "BooksTest::testEach -> GET /health",
    "BooksTest::testEach -> GET /{_locale}/books/page/{page}",
    "BooksTest::testList -> GET /{_locale}/books/page/{page}",
    "BooksTest::testLocal -> (/en/health)",
    "BooksTest::testLocal ~> GET /health",
    "BooksTest::testOpen -> GET /{_locale}/books/page/{page}",
    "BooksTest::testUpload -> PUT /{_locale}/books/{id}/files/{path}",
  ]);
});

test("a dispatched event leads to its subscribers, and a message to its handler", async () => {
  const { events } = await wired(php`
    //- src/all.php
    <?php
    use Symfony\Component\EventDispatcher\{EventDispatcherInterface, EventSubscriberInterface};
    use Symfony\Component\Messenger\{Attribute\AsMessageHandler, MessageBusInterface};
    class Paid {}
    class Ship {}
    class Thanks implements EventSubscriberInterface {
      static function getSubscribedEvents(): array { return [Paid::class => ['send', 10]]; }
      function send() {}
    }
    #[AsMessageHandler] class Shipper { function __invoke(Ship $message) {} }
    function pay(EventDispatcherInterface $events, MessageBusInterface $bus) {
      $events->dispatch(new Paid);
      $bus->dispatch(new Ship);
    }
  `);
  expect(events).toEqual(["Paid -> Thanks::send", "Ship -> Shipper::__invoke", "pay -> Paid", "pay -> Ship"]);
});

test("Doctrine gives entities and their repositories, and a mock has the type that it stands in for", () =>
  checkCalls(php`
    //- src/all.php
    <?php
    namespace App\Entity {
      use Doctrine\ORM\Mapping as ORM;
      #[ORM\Entity(repositoryClass: \App\Repository\BookRepository::class)]
      class Book { function read() {} }                      // def: read
    }
    namespace App\Repository {
      use App\Entity\Book;
      class BookRepository extends \Doctrine\ORM\EntityRepository {
        function newest() {}                                 // def: newest
      }
      function visit(\Doctrine\ORM\EntityManagerInterface $manager, BookRepository $books) {
        $manager->getRepository(Book::class)->newest();      // calls: external, newest
        $books->findOneByTitle('a')->read();                 // calls: external, read
        $books->findAll()[0]->read();                        // calls: external, read
      }
    }
    //- tests/BookTest.php
    <?php
    class BookTest extends PHPUnit\Framework\TestCase {
      function testIt() { $this->createMock(App\Entity\Book::class)->read(); }   // calls: external, read
    }
  `));
