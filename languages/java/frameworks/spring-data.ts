/** Spring Data's repositories, and the other types of Spring and Reactor that carry the project's. */
import { typeOf } from "../../evaluator/evaluate.ts";
import { stub, type Framework } from "../../evaluator/framework.ts";
import { asAncestor, memberOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstDecl, firstOf, isTyped, type Maybe } from "../../evaluator/values.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { Flag, Space, has, type Decl } from "../../facts/model.ts";
import { annotationName } from "../vocabulary.ts";
import { each } from "./stubs.ts";

const FILE = "spring.java";

const crud = (one: string, many: string): string => `
  ${one}<T> findById(ID id); ${many}<T> findAll(); ${many}<T> findAllById(Iterable<ID> ids); <S extends T> ${many}<S> saveAll(Iterable<S> entities);`;

const publisher = (self: string): string => `
  <R> ${self}<R> map(Function<T, R> f); <R> ${self}<R> flatMap(Function<T, Publisher<R>> f); ${self}<T> filter(Predicate<T> test);
  ${each("doOnNext doOnSuccess", `${self}<T> #(Consumer<T> action);`)} void subscribe(Consumer<T> action, Object... others);
  ${each("switchIfEmpty defaultIfEmpty onErrorResume onErrorReturn onErrorMap doOnError subscribeOn publishOn timeout retry cache log", `${self}<T> #(Object... how);`)}
  <R> Mono<R> then(Mono<R> next); <R> Flux<R> thenMany(Publisher<R> next); static <V> ${self}<V> just(V... values);`;

const STUBS = `
interface Repository<T, ID> {}
interface CrudRepository<T, ID> extends Repository<T, ID> { <S extends T> S save(S entity); ${crud("Optional", "Iterable")} }
interface ListCrudRepository<T, ID> extends CrudRepository<T, ID> { ${crud("Optional", "List")} }
interface PagingAndSortingRepository<T, ID> extends CrudRepository<T, ID> { Iterable<T> findAll(Sort sort); Page<T> findAll(Pageable page); }
interface ListPagingAndSortingRepository<T, ID> extends PagingAndSortingRepository<T, ID> { List<T> findAll(Sort sort); }
interface QueryByExampleExecutor<T> { Optional<T> findOne(Example<T> example); List<T> findAll(Example<T> example); Page<T> findAll(Example<T> example, Pageable page); }
interface JpaSpecificationExecutor<T> {
  Optional<T> findOne(Specification<T> test); List<T> findAll(Specification<T> test); List<T> findAll(Specification<T> test, Sort sort);
  Page<T> findAll(Specification<T> test, Pageable page);
}
interface JpaRepository<T, ID> extends ListCrudRepository<T, ID>, ListPagingAndSortingRepository<T, ID>, QueryByExampleExecutor<T> {
  ${each("getReferenceById getById getOne", "T #(ID id);")} <S extends T> S saveAndFlush(S entity); <S extends T> List<S> saveAllAndFlush(Iterable<S> entities);
}
${each("MongoRepository Neo4jRepository CassandraRepository CouchbaseRepository", "interface #<T, ID> extends ListCrudRepository<T, ID>, ListPagingAndSortingRepository<T, ID>, QueryByExampleExecutor<T> { <S extends T> S insert(S entity); }")}
${each("ElasticsearchRepository KeyValueRepository", "interface #<T, ID> extends PagingAndSortingRepository<T, ID> {}")}
interface ReactiveCrudRepository<T, ID> extends Repository<T, ID> { <S extends T> Mono<S> save(S entity); ${crud("Mono", "Flux")} }
${each("ReactiveSortingRepository ReactiveMongoRepository R2dbcRepository", "interface #<T, ID> extends ReactiveCrudRepository<T, ID> { Flux<T> findAll(Sort sort); }")}
interface Pageable { static Pageable unpaged(); static Pageable ofSize(int size); } class PageRequest implements Pageable { static PageRequest of(Object... what); }
class Sort { static Sort by(Object... what); Sort ascending(); Sort descending(); } interface Example<T> { static <V> Example<V> of(V probe, Object... how); }
interface Streamable<T> extends Iterable<T> { Stream<T> stream(); Stream<T> get(); List<T> toList(); Set<T> toSet(); Streamable<T> filter(Predicate<T> test); <R> Streamable<R> map(Function<T, R> f); }
interface Slice<T> extends Streamable<T> { List<T> getContent(); <R> Slice<R> map(Function<T, R> f); }
interface Page<T> extends Slice<T> { <R> Page<R> map(Function<T, R> f); } class PageImpl<T> implements Page<T> { PageImpl(List<T> content, Object... rest); }

interface Publisher<T> {}
class Mono<T> implements Publisher<T> { ${publisher("Mono")} T block(Object... timeout); Optional<T> blockOptional(); <R> Flux<R> flatMapMany(Function<T, Publisher<R>> f); }
class Flux<T> implements Publisher<T> {
  ${publisher("Flux")} T blockFirst(); T blockLast(); Mono<T> next(); Mono<List<T>> collectList();
  <R> Flux<R> concatMap(Function<T, Publisher<R>> f); static <V> Flux<V> fromIterable(Iterable<V> items);
}

class HttpEntity<T> { T getBody(); } class ResponseEntity<T> extends HttpEntity<T> {} class RequestEntity<T> extends HttpEntity<T> {}
interface RestOperations {
  <T> T getForObject(Object url, Class<T> type, Object... values); <T> ResponseEntity<T> getForEntity(Object url, Class<T> type, Object... values);
  ${each("post patch", "<T> T #ForObject(Object url, Object body, Class<T> type, Object... values);")}
  <T> ResponseEntity<T> postForEntity(Object url, Object body, Class<T> type, Object... values);
  <T> ResponseEntity<T> exchange(Object request, Class<T> type); <T> ResponseEntity<T> exchange(Object url, Object method, Object body, Class<T> type, Object... values);
}
class MockMvc { ResultActions perform(Object request); } interface ResultActions { ${each("andExpect andExpectAll andDo", "ResultActions #(Object... what);")} }
class RestTemplate implements RestOperations {} class TestRestTemplate implements RestOperations {}
interface ObjectProvider<T> extends Iterable<T> { ${each("getObject getIfAvailable getIfUnique", "T #(Object... how);")} void ifAvailable(Consumer<T> action); Stream<T> stream(); Stream<T> orderedStream(); }
interface BeanFactory { <T> T getBean(Class<T> type, Object... args); <T> T getBean(String name, Class<T> type); <T> Map<String, T> getBeansOfType(Class<T> type); }
${each("ListableBeanFactory ApplicationContext", "interface # extends BeanFactory {}")}
${each("ConfigurableApplicationContext WebApplicationContext AnnotationConfigApplicationContext", "interface # extends ApplicationContext {}")}
`;

const DERIVED_QUERY = /^(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By(\w+)/;

/** The fields that words such as `OwnerLastNameContaining` begin with: `owner`, then its `lastName`. The longest wins. */
function fieldsNamed(cx: Linker, type: Maybe, words: readonly string[]): Decl[] {
  const ends = words.map((_, i) => words.length - i);
  const fields = firstOf(ends, (end) => {
    const name = words
      .slice(0, end)
      .join("")
      .replace(/^./, (first) => first.toLowerCase());
    const field = firstDecl(memberOf(cx, type, name, Space.Value));
    if (field?.kind !== "field") return undefined;
    const held = typeOf(cx, field);
    return [
      field,
      ...fieldsNamed(cx, isTyped(held) && held.decl.file.isPrelude ? held.args[0] : held, words.slice(end)),
    ];
  });
  return fields ?? [];
}

/** The name of a query without `@Query` is its text, so renaming a field breaks it. */
function derivedQuery(method: Decl, w: Wiring): void {
  const { cx } = w;
  const criteria = method.kind === "method" && has(method, Flag.Abstract) && DERIVED_QUERY.exec(method.name)?.[1];
  if (!criteria || method.decorators.some((each) => annotationName(each).endsWith("Query"))) return;
  const entity = asAncestor(cx, selfOf(cx, method.parent!), firstDecl(stub(cx, FILE, "Repository"))!)?.args[0];
  for (const part of entity ? criteria.split(/(?:OrderBy|And|Or|Asc|Desc)(?=[A-Z])/) : [])
    for (const field of fieldsNamed(cx, entity, part.match(/[A-Z][^A-Z_]*/g) ?? [])) w.refer("value", field);
}

export const springData: Framework = {
  name: "spring-data",
  signs: { imports: /^(org\.springframework|reactor\.core)\b/ },
  // The annotation `stereotype.Repository` has the name of an interface here.
  stubs: {
    of: /^(org\.springframework\.(?!stereotype)|reactor\.core\.|org\.reactivestreams\.)([a-z\d]+\.)*\w+$/,
    file: FILE,
    text: STUBS,
  },
  definition: derivedQuery,
};
