/** The parts of Laravel that hand on the types of the project. */
import { alike } from "../../prelude.ts";
import { doubles } from "../phpunit.ts";

const fluent = (names: string): string => alike(names, "function NAME(): static {}");
const giving = (type: string, names: string): string =>
  alike(names, `/** @return ${type} */ static function NAME() {}`);
const resolving = (names: string): string =>
  alike(names, "/** @template T @param class-string<T> $class @return T */ static function NAME($class) {}");
const relation = (name: string): string =>
  `/** @template R @param class-string<R> $class @return Relations\\${name}<R> */ function ${name}($class) {}`;

const RELATIONS = `HasOne HasOneThrough BelongsTo MorphOne MorphTo HasMany HasManyThrough BelongsToMany MorphMany MorphToMany`;
const GROUP = "/** @param callable(\\Illuminate\\Routing\\Router): void $routes */ static function group($routes) {}";

export const STUBS = String.raw`<?php
namespace Illuminate\Support {
  /** @template TKey @template T @implements \Traversable<TKey, T> @implements \ArrayAccess<TKey, T> */
  class Collection implements \Traversable, \ArrayAccess {
    /** @param T[] $items */ function __construct($items) {}
    /** @template V @param V[] $items @return Collection<int, V> */ static function make($items) {}
    ${alike(
      "first last firstOrFail firstWhere sole find get pop shift pull random",
      "/** @param callable(T): bool $f @return T */ function NAME($f) {}",
    )}
    ${alike(
      "each filter reject sortBy sortByDesc keyBy unique takeWhile skipWhile",
      "/** @param callable(T): bool $f */ function NAME($f): static {}",
    )}
    ${alike("contains every some sum max min flatMap mapWithKeys transform", "/** @param callable(T): bool $f */ function NAME($f) {}")}
    ${fluent(`values where whereIn whereNotIn whereNull whereNotNull sort reverse shuffle slice take skip merge concat push
      prepend diff except only load loadMissing fresh toBase collect`)}
    ${giving("T[]", "all")}
    ${giving("Collection", "pluck keys flatten")}
    /** @template R @param callable(T): R $f @return Collection<TKey, R> */ function map($f) {}
    ${alike("groupBy chunk partition", "/** @param callable(T): bool $f @return Collection<int, static> */ function NAME($f) {}")}
  }
  /** @template TKey @template T @extends Collection<TKey, T> */ class LazyCollection extends Collection {}
  class ServiceProvider { /** @var \Illuminate\Contracts\Container\Container */ protected $app; }
}
namespace Illuminate\Pagination {
  /** @template TKey @template T @extends \Illuminate\Support\Collection<TKey, T> */
  class LengthAwarePaginator extends \Illuminate\Support\Collection { ${giving("T[]", "items")} ${fluent("getCollection appends withQueryString")} }
}
namespace Illuminate\Database\Eloquent {
  /** @template TKey @template T @extends \Illuminate\Support\Collection<TKey, T> */
  class Collection extends \Illuminate\Support\Collection { ${giving("Builder<T>", "toQuery")} }
  class Model {
    ${giving("Builder<static>", "query newQuery newModelQuery newQueryWithoutScopes on")}
    ${giving("Collection<int, static>", "all")}
    ${fluent("fill forceFill fresh refresh replicate load loadMissing loadCount newInstance setRelation unsetRelation unsetRelations withoutRelations setAttribute makeHidden makeVisible append")}
    ${RELATIONS.split(" ").map(relation).join("\n")}
    /** @template R @param class-string<R> $class @return Relations\MorphToMany<R> */ function morphedByMany($class) {}
    ${alike(
      "retrieved creating created updating updated saving saved deleting deleted",
      "/** @param callable(static): void $f */ static function NAME($f) {}",
    )}
  }
  /** @template T */ class Builder {
    ${alike("where orWhere whereNot tap", "/** @param callable(static): void $f */ function NAME($f): static {}")}
    ${alike("when unless", "/** @param callable(static): void $f */ function NAME($value, $f): static {}")}
    ${fluent(`select addSelect selectRaw distinct from join leftJoin rightJoin crossJoin joinSub leftJoinSub orderBy orderByDesc orderByRaw
      reorder latest oldest inRandomOrder groupBy having havingRaw limit take skip offset forPage has orHas doesntHave with without
      withCount withSum withAvg withMax withMin withExists withWhereHas withTrashed onlyTrashed withoutTrashed withoutGlobalScope
      withoutGlobalScopes lockForUpdate sharedLock union scopes clone withPivot withTimestamps withDefault using as latestOfMany`)}
    ${giving(
      "T",
      `first firstOrFail firstWhere firstOrNew firstOrCreate find findOrFail findOrNew sole create forceCreate createQuietly
       createOrFirst updateOrCreate make getModel newModelInstance getRelated`,
    )}
    ${giving("Collection<int, T>", "get findMany createMany cursor lazy lazyById hydrate")}
    ${giving("\\Illuminate\\Pagination\\LengthAwarePaginator<int, T>", "paginate simplePaginate cursorPaginate")}
    ${alike("chunk chunkById", "/** @param callable(Collection<int, T>): void $f */ function NAME($size, $f) {}")}
    ${alike("each eachById", "/** @param callable(T): void $f */ function NAME($f) {}")}
  }
}
namespace Illuminate\Database\Eloquent\Relations {
  /** @template T @extends \Illuminate\Database\Eloquent\Builder<T> */
  class Relation extends \Illuminate\Database\Eloquent\Builder {}
  ${alike(RELATIONS, "/** @template T @extends Relation<T> */ class NAME extends Relation {}")}
  ${alike("Pivot MorphPivot", "class NAME extends \\Illuminate\\Database\\Eloquent\\Model {}")}
}
namespace Illuminate\Database\Eloquent\Factories {
  /** @template T */ class Factory { ${fluent("count state for has hasAttached sequence recycle afterCreating afterMaking")}
    ${giving("static", "new times")} }
}
namespace Illuminate\Foundation\Auth { class User extends \Illuminate\Database\Eloquent\Model {} }
namespace Illuminate\Contracts\Container { interface Container { ${resolving("make makeWith get build")} } }
namespace Illuminate\Container { class Container implements \Illuminate\Contracts\Container\Container { ${giving("static", "getInstance")} } }
namespace Illuminate\Contracts\Foundation { interface Application extends \Illuminate\Contracts\Container\Container {} }
namespace Illuminate\Foundation {
  class Application extends \Illuminate\Container\Container { ${giving("Configuration\\ApplicationBuilder", "configure")} }
}
namespace Illuminate\Foundation\Configuration {
  class ApplicationBuilder {
    ${fluent("withRouting withProviders withEvents withBroadcasting withCommands withExceptions withSchedule withBindings withSingletons")}
    /** @param callable(Middleware): void $f */ function withMiddleware($f): static {}
  }
  class Middleware { ${fluent("alias use append prepend web api group appendToGroup prependToGroup")} }
}
namespace Illuminate\Foundation\Support\Providers {
  ${alike("RouteServiceProvider EventServiceProvider AuthServiceProvider", "class NAME extends \\Illuminate\\Support\\ServiceProvider {}")}
}
namespace Illuminate\Routing { class Router { ${GROUP} } }
namespace Illuminate\Support\Facades {
  class App { ${resolving("make makeWith get")} }
  class Route { ${GROUP} }
  class DB { /** @template R @param callable(): R $f @return R */ static function transaction($f) {}
    ${giving("\\Illuminate\\Database\\Query\\Builder", "table query")} }
  class Http { ${giving("\\Illuminate\\Http\\Client\\PendingRequest", "withHeaders withToken withBasicAuth withOptions asJson asForm acceptJson timeout retry")} }
}
namespace Illuminate\Http\Client {
  class PendingRequest { ${fluent("withHeaders withToken withBasicAuth withOptions asJson asForm acceptJson timeout retry")} }
}
namespace Illuminate\Database\Query {
  class Builder { ${fluent("select from join leftJoin where orWhere whereIn whereNotIn whereNull whereNotNull orderBy groupBy limit")} }
}
namespace Illuminate\Http\Resources\Json { class JsonResource { ${giving("static", "make")} } }
namespace Illuminate\Http { class Request {} }
namespace Illuminate\Foundation\Http { class FormRequest extends \Illuminate\Http\Request {} }
namespace Illuminate\Foundation\Testing {
  class TestCase extends \PHPUnit\Framework\TestCase {
    /** @var \Illuminate\Foundation\Application */ protected $app;
    ${fluent(`actingAs be from withHeader withHeaders withToken withSession withCookie withCookies withUnencryptedCookie withServerVariables
      withMiddleware withoutMiddleware withExceptionHandling withoutExceptionHandling withCredentials withBasicAuth followingRedirects seed`)}
    ${alike("get post put patch delete options head getJson postJson putJson patchJson deleteJson optionsJson json call artisan", "function NAME() {}")}
    ${doubles("mock partialMock spy", "\\Mockery\\MockInterface")}
  }
}
namespace Orchestra\Testbench { class TestCase extends \Illuminate\Foundation\Testing\TestCase {} }
namespace Pest\Laravel {
  ${alike("actingAs be from withHeader withHeaders withToken withSession followingRedirects", "function NAME(): \\Illuminate\\Foundation\\Testing\\TestCase {}")}
}
namespace {
  /** @template T @param T[] $items @return Illuminate\Support\Collection<int, T> */ function collect($items) {}
  /** @template T @param T $value @param callable(T): void $f @return T */ function tap($value, $f) {}
  /** @template T @param T $value @return T */ function optional($value) {}
  function request(): Illuminate\Http\Request {}
  function response(): Illuminate\Contracts\Routing\ResponseFactory {}
  function view(): Illuminate\Contracts\View\View {}
  function auth(): Illuminate\Contracts\Auth\Guard {}
  ${alike("App Route DB Http", "class NAME extends Illuminate\\Support\\Facades\\NAME {}")}
}
`;

export const STUBS_FILE = "laravel.php";
