import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

const WEB = "import org.springframework.web.bind.annotation.*;";
const BOOT = "@org.springframework.boot.autoconfigure.SpringBootApplication";

test("mappings in all their forms", async () => {
  const { routes } = await wired(`
    //- Paths.java
    class Paths { static final String ROOT = "/v1", PETS = "pets", ALIAS = ROOT, ALL = ALIAS + "/" + PETS; }
    //- Pets.java
    ${WEB}
    import static org.springframework.web.bind.annotation.RequestMethod.PUT;
    @RestController @RequestMapping(path = {Paths.ALL, "old"}) class Pets {
      @GetMapping void list() {}
    }
    @RestController class Others {
      @RequestMapping(value = "/a/{id:[0-9]{1,3}}", method = {RequestMethod.POST, PUT}) void save() {}
      @RequestMapping("/files/**") void files() {}
      @DeleteMapping(produces = "text/plain", value = "\${gone.url:/gone}") void remove() {}
      void plain() {}
    }
    class NoController { @GetMapping("/no") void no() {} }
    //- Foreign.java
    import other.*;
    @RestController class Foreign { @GetMapping("/foreign") void no() {} }
  `);
  expect(routes).toEqual([
    "ANY /files/{path} -> Others.files",
    "DELETE /gone -> Others.remove",
    "GET /old -> Pets.list",
    "GET /v1/pets -> Pets.list",
    "POST /a/{id} -> Others.save",
    "PUT /a/{id} -> Others.save",
  ]);
});

test("mappings that are inherited, composed or generated", async () => {
  const { routes } = await wired(`
    //- pom.xml
    <inputSpec>\${project.basedir}/src/main/resources/openapi.yml</inputSpec>
    //- src/main/resources/openapi.yml
    paths:
      /vets/{id}: { get: { operationId: get_vet }, parameters: [] }
    //- src/main/java/Api.java
    ${WEB}
    @RequestMapping("/pets") interface PetsApi {
      @GetMapping("/{id}") void show(long id);
      @PostMapping default void add() {}
    }
    @RestController class Pets implements PetsApi { public void show(long id) {} public void show(String other) {} }
    @RestController abstract class Crud<T> { @PutMapping("/{id}") void save(T item) {} }
    @RestController @RequestMapping("/api") @interface Api {}
    @RequestMapping(method = RequestMethod.PATCH) @interface Patch { String value(); }
    @Api class Owners extends Crud<String> { @Patch("/name") void rename() {} }
    @Api class Vets implements gen.VetsApi { public void getVet(int id) {} }
  `);
  expect(routes).toEqual([
    "GET /api/vets/{id} -> Vets.getVet",
    "GET /pets/{id} -> Pets.show",
    "PATCH /api/name -> Owners.rename",
    "POST /pets -> PetsApi.add",
    "PUT /api/{id} -> Crud.save",
  ]);
});

test("each application has its own settings and middleware", async () => {
  const { routes, requests } = await wired(`
    //- shop/src/main/resources/application.yml
    version: @project.version@
    loop: &loop { left: *loop, right: *loop }
    spring.profiles.active: dev
    server:
      servlet:
        contextPath: /shop
    ---
    spring.config.activate.on-profile: prod
    server.servlet.context-path: /prod
    //- shop/src/main/resources/application-dev.properties
    api.root = /v2
    //- shop/src/main/java/Shop.java
    ${WEB}
    import org.springframework.web.servlet.HandlerInterceptor;
    ${BOOT} class Shop {
      void addInterceptors(Registry registry) { registry.addInterceptor(new Guard()).order(1).addPathPatterns("/v2/admin/**"); }
    }
    class Guard implements HandlerInterceptor { public boolean preHandle() {} }
    class Idle implements HandlerInterceptor { public boolean preHandle() {} }
    @RestController @RequestMapping("\${api.root:/v1}") class Items {
      @ModelAttribute void load() {}
      @GetMapping("/items") void list() {}
    }
    @RestController class Admin { @GetMapping("/v2/admin/users") void users() {} }
    @RestControllerAdvice(assignableTypes = Admin.class) class Errors { @ExceptionHandler void handle() {} }
    //- shop/src/test/java/ItemsTest.java
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
    class ItemsTest { void lists() { mvc.perform(get("/v2/items")); } }
    //- mail/src/main/java/Mail.java
    ${WEB}
    ${BOOT} @RestController class Mail { @PostMapping("/send") void send() {} }
    //- mail/pom.xml
    <dependency><groupId>shop</groupId><artifactId>audit</artifactId></dependency>
    //- audit/build.gradle
    //- audit/src/main/java/Audit.java
    @org.springframework.stereotype.Component class Audit implements jakarta.servlet.Filter { void doFilter() {} }
    //- common/src/main/java/Log.java
    import org.springframework.stereotype.Component;
    @Component class Log extends org.springframework.web.filter.OncePerRequestFilter { void doFilterInternal() {} }
  `);
  expect(routes).toEqual([
    "GET /shop/v2/admin/users -> Admin.users [Errors.handle, Guard.preHandle, Log.doFilterInternal]",
    "GET /shop/v2/items -> Items.list [Items.load, Log.doFilterInternal]",
    "POST /send -> Mail.send [Audit.doFilter, Log.doFilterInternal]",
  ]);
  expect(requests).toEqual(["ItemsTest.lists -> GET /shop/v2/items"]);
});

test("functional routes and JAX-RS", async () => {
  const { routes } = await wired(`
    //- Routes.java
    import org.springframework.context.annotation.Bean;
    import org.springframework.web.reactive.function.server.*;
    class Pets { void list(Object r) {} void show(Object r) {} void add(Object r) {} }
    class Routes {
      @Bean RouterFunction<ServerResponse> built(Pets pets) {
        return route().path("/pets", b -> b.GET(pets::list).GET("/{id}", accept(JSON), pets::show)).build();
      }
      @Bean RouterFunction<ServerResponse> nested(Pets pets) {
        return nest(path("/v2"), route(POST("/pets").and(accept(JSON)), pets::add).andRoute(GET("/ping"), r -> ok()));
      }
    }
    //- Fruit.java
    import jakarta.ws.rs.*;
    @ApplicationPath("/rest") class App {}
    @Path("fruit") class Fruit { @GET void list() {} @DELETE @Path("{id: \\\\d+}") void remove() {} }
  `);
  expect(routes).toEqual([
    "DELETE /rest/fruit/{id} -> Fruit.remove",
    "GET /pets -> Pets.list",
    "GET /pets/{id} -> Pets.show",
    "GET /rest/fruit -> Fruit.list",
    "GET /v2/ping -> Routes.nested",
    "POST /v2/pets -> Pets.add",
  ]);
});

test("requests of each client", async () => {
  const { routes, requests } = await wired(`
    //- Pets.java
    ${WEB}
    @RestController class Pets { @GetMapping("/pets/{id}") void show() {} @PostMapping("/pets") void add() {} }
    @org.springframework.cloud.openfeign.FeignClient(name = "pets", path = "/pets") interface Feign { @GetMapping("/{id}") void show(); }
    //- Client.java
    import org.springframework.web.client.*;
    import org.springframework.web.reactive.function.client.WebClient;
    class Client {
      RestTemplate rest; WebClient.Builder builder; java.util.Map<String, String> cache;
      RestClient github = RestClient.create("https://api.github.com");
      void template(int id) { rest.getForObject(String.format("http://pets/pets/%d", id), String.class); }
      void exchange(String base) { rest.exchange(base + "/pets", HttpMethod.POST, null, String.class); }
      void fluent() { builder.build().get().uri(uri -> uri.path("/pets").pathSegment("1").build()); }
      void elsewhere() { github.post().uri("/pets"); }
      void none() { cache.get("/pets/1"); cache.put("/pets", ""); }
    }
    //- PetsTest.java
    import static io.restassured.RestAssured.*;
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.multipart;
    import org.springframework.boot.test.web.client.TestRestTemplate;
    import org.springframework.test.web.reactive.server.WebTestClient;
    import org.springframework.test.web.servlet.assertj.MockMvcTester;
    class PetsTest {
      static final String URL = "/pets";
      WebTestClient web; MockMvcTester tester; TestRestTemplate rest;
      void upload() { mvc.perform(multipart(URL)); }
      void web(int id) { web.get().uri(URL + "/" + id).exchange(); }
      void tester() { tester.method(HttpMethod.POST).uri(URL); }
      void rest() { rest.postForEntity(URL, "", String.class); }
      void assured() { given().when().get("/pets/{id}", 1).then().extract().jsonPath().get("name"); }
    }
  `);
  expect(routes).toHaveLength(2);
  expect(requests).toEqual([
    "Client.elsewhere -> (https://api.github.com/pets)",
    "Client.exchange ~> POST /pets",
    "Client.fluent ~> GET /pets/{id}",
    "Client.template -> GET /pets/{id}",
    "Feign.show -> GET /pets/{id}",
    "PetsTest.assured -> GET /pets/{id}",
    "PetsTest.rest -> POST /pets",
    "PetsTest.tester -> POST /pets",
    "PetsTest.upload -> POST /pets",
    "PetsTest.web -> GET /pets/{id}",
  ]);
});

test("entry points and events", async () => {
  const { entries, events } = await wired(`
    //- src/main/resources/META-INF/spring.factories
    # shop.Jobs
    some.Key=\\
      shop.Setup
    //- src/main/java/shop/Jobs.java
    package shop;
    import org.springframework.context.*;
    import org.springframework.context.event.EventListener;
    class Setup {}
    class Event {} class Paid extends Event {}
    @org.springframework.stereotype.Service class Jobs implements org.springframework.boot.CommandLineRunner {
      ApplicationEventPublisher publisher;
      public void run(String... args) {}
      @org.springframework.scheduling.annotation.Scheduled(cron = "0 0 * * * *") void pay() { publisher.publishEvent(new Paid()); }
      @EventListener void hear(Event event) {}
      @jakarta.persistence.PrePersist void stamp() {}
      void unused() {}
    }
  `);
  expect(entries).toEqual([
    "Jobs.hear: listens to an event",
    "Jobs.pay: runs on a schedule",
    "Jobs.run: runs as the application starts",
    "Jobs.stamp: a JPA callback",
    "Jobs: a Spring bean",
    "Setup: Spring Boot loads it by name",
  ]);
  expect(events.filter((event) => !event.includes("start"))).toEqual([
    "Jobs.pay -> shop.Event",
    "Jobs.pay -> shop.Paid",
    "shop.Event -> Jobs.hear",
  ]);
});

test("what reflection calls is not unused, and the rest is", async () => {
  const { sql } = await indexed(`
    //- Shop.java
    ${WEB}
    import java.util.*;
    class Tag { public String getText() {} }
    class Pet { List<Tag> tags; public void setName(String name) {} public void feed() {} }
    class Inner { public int getCount() {} }
    @jakarta.persistence.Entity class Row { static final long serialVersionUID = 1; public int getKey() {} }
    @jakarta.validation.Constraint @interface Valid { Class<?>[] groups(); int most(); int value(); int least(); }
    @RestController class Pets {
      @GetMapping("/") List<Pet> list(@Valid(most = 1) Inner[] none, @Valid(2) int page) { Optional.of("a").map(this::count); }
      int count(String name) {}
      int count(Tag tag) {}
    }
    class Idle { public int getSize() {} }
  `);
  const unused = await sql("SELECT qualified_name FROM unused_symbols ORDER BY 1");
  expect(unused.flat()).toEqual(["Idle", "Idle.getSize", "Pet.feed", "Pets.count", "Valid.least"]);
  expect(await sql("SELECT symbol_id FROM entry_points GROUP BY symbol_id, reason HAVING count(*) > 1")).toEqual([]);
});

test("a change to a script, a template or a mapper's XML selects the tests that run it", async () => {
  const { ask, project } = await indexed(`
    //- pom.xml
    <project>spring-boot mybatis</project>
    //- src/main/resources/dao/VetMapper.xml
    <mapper namespace="shop.VetMapper"><select id="count">SELECT 2</select></mapper>
    //- src/main/java/shop/VetMapper.java
    package shop;
    public interface VetMapper { int count(); }
    //- src/main/resources/application.properties
    spring.sql.init.schema-locations=classpath*:db/\${database}/schema.sql
    spring.datasource.password=hunter2hunter2
    //- src/main/resources/db/h2/schema.sql
    CREATE TABLE pets (id INT);
    //- src/main/resources/db/migration/V1.sql
    DROP TABLE pets;
    //- src/main/resources/templates/pets/list.html
    <html th:replace="~{fragments/layout :: page}"></html>
    //- src/main/resources/templates/fragments/layout.html
    <html th:fragment="page"></html>
    //- src/main/resources/dao/PetMapper.xml
    <mapper namespace="shop.PetMapper">
      <!-- <select id="count"> -->
      <select resultType="int" id="count">SELECT 1</select>
    </mapper>
    //- src/main/java/shop/PetMapper.java
    package shop;
    public interface PetMapper { int count(); }
    //- src/main/java/shop/Shop.java
    package shop;
    ${BOOT} public class Shop {}
    //- src/main/java/shop/Pets.java
    package shop;
    ${WEB}
    @RestController class Pets { @GetMapping("/pets") String list() { return "pets/list"; } }
    //- src/test/java/web/PageTest.java
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
    class PageTest { @Test void lists() { get("/pets"); } }
    //- src/test/java/web/CountTest.java
    class CountTest { shop.PetMapper mapper; @Test void counts() { mapper.count(); } }
    //- src/test/java/web/StartTest.java
    @org.springframework.boot.test.context.SpringBootTest class StartTest { @Test void starts() {} }
  `);
  const chosen = async (path) =>
    (await ask("recommend-tests", { files: [`src/main/resources/${path}`] })).results.map(
      ({ path }) => /(\w+)\.java/.exec(path)[1],
    );
  expect(await chosen("db/h2/schema.sql")).toEqual(["StartTest"]);
  expect(await chosen("db/migration/V1.sql")).toEqual(["StartTest"]);
  expect(await chosen("templates/fragments/layout.html")).toEqual(["PageTest"]);
  expect(await chosen("dao/PetMapper.xml")).toEqual(["CountTest"]);
  const { callers } = await ask("impact", { target: "src/main/resources/dao/PetMapper.xml" });
  expect(callers.map(({ name }) => name)).toEqual(["counts"]);
  const { results, mentions } = await ask("refs", { name: "PetMapper.count" });
  expect(mentions.map(({ path, line }) => `${basename(path)}:${line}`)).toEqual(["PetMapper.xml:2"]);
  expect((await ask("refs", { name: "VetMapper" })).blind_spots).toBeUndefined();
  expect(results).toContainEqual(expect.objectContaining({ path: "src/main/resources/dao/PetMapper.xml", line: 3 }));

  const stored = readdirSync(project.stateDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const texts = stored.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  expect(texts.some((text) => text.includes("datasource.password"))).toBe(true);
  expect(texts.some((text) => text.includes("hunter2"))).toBe(false);
});
