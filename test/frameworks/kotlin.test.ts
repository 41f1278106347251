import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

test("Ktor's routes nest, through functions on Route, and its client reaches them", async () => {
  const { routes, requests, entries } = await wired(`
    //- build.gradle.kts
    plugins { id("io.ktor.plugin") }
    //- src/main/resources/application.yaml
    ktor.application.modules: [ shop.AppKt.module ]
    //- src/main/kotlin/App.kt
    package shop
    import io.ktor.server.application.*
    import io.ktor.server.routing.*
    import io.ktor.resources.*
    const val API = "/api"
    @Resource("/books") class Books { @Resource("{id}") class One(val parent: Books = Books(), val id: Int) }
    fun Route.versioned(version: String, build: Route.() -> Unit) = route("/$version", build)
    fun Application.module() {
      routing {
        val cache = mapOf(1 to 2)
        get("/") { cache.get(1); get("/no") {} }
        route(API) { authenticate("jwt") { orders() }; Admin().install(this) }
        versioned("v2") { put("files/{path...}") {} }
        route("/ping", HttpMethod.Head) { handle {} }
        get<Books.One> {}
        resource<Books> { method(HttpMethod.Post) { handle<Books> {} } }
        for (page in listOf("/a", "/b")) options(page) {}
        webSocket("/chat") {}
      }
    }
    fun Application.spare() {}
    class Admin { fun install(route: Route) { route.delete("/admin/*") {} } }
    fun other(cache: Cache) { cache.get("/key") {}; get("/nowhere") {} }
    //- src/main/kotlin/Orders.kt
    package shop
    import io.ktor.server.routing.Route
    import io.ktor.server.routing.get
    fun Route.orders() = route("orders") { get {}; post<Order>("/{id}") {} }
    //- src/test/kotlin/AppTest.kt
    package shop
    import io.ktor.client.request.*
    import io.ktor.server.testing.*
    fun lists() = testApplication { client.get("/api/orders?page=1") }
    fun posts() = testApplication { val own = createClient {}; own.post { url("/api/orders/7") } }
    fun pings() = TestApplication {}.createClient {}.head("/ping")
    fun reads() = testApplication { client.get(Books.One(id = 1)); mapOf("/" to 1).get("/") }
  `);
  expect(routes).toEqual([
    "DELETE /api/admin/{} -> Admin.install",
    "GET / -> module",
    "GET /api/orders -> orders",
    "GET /books/{id} -> module",
    "GET /chat -> module",
    "HEAD /ping -> module",
    "OPTIONS /a -> module",
    "OPTIONS /b -> module",
    "POST /api/orders/{id} -> orders",
    "POST /books -> module",
    "PUT /v2/files/{path} -> module",
  ]);
  expect(requests).toEqual([
    "lists -> GET /api/orders",
    "pings -> HEAD /ping",
    "posts -> POST /api/orders/{id}",
    "reads -> GET /books/{id}",
  ]);
  expect(entries).toEqual(["module: a module of a Ktor application"]);
});

test("Spring's annotations, router DSL and test clients", async () => {
  const { routes, requests, entries } = await wired(`
    //- src/main/kotlin/Pets.kt
    import org.springframework.web.bind.annotation.*
    import org.springframework.web.reactive.function.server.coRouter
    object Paths { const val PETS = "/pets" }
    data class Pet(val name: String)
    @RestController
    @RequestMapping(Paths.PETS)
    class Pets {
      @GetMapping("/{id}", "/by-id/{id}") fun show(): Pet = TODO()
      @RequestMapping(value = ["\\\${new:/new}"], method = [RequestMethod.POST]) fun add() {}
    }
    class Vets { fun list() {} }
    fun routes(vets: Vets) = coRouter {
      ("/vets" and accept(JSON)).nest { GET("/all", vets::list); "/{id}".nest { DELETE { ok() } } }
    }
    //- src/test/kotlin/PetsTest.kt
    import org.springframework.test.web.servlet.*
    import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post
    import org.springframework.test.web.reactive.server.WebTestClient
    class PetsTest(val mvc: MockMvc, val web: WebTestClient) {
      fun shows(id: Int) { mvc.get("/pets/$id") {} }
      fun adds() { mvc.perform(post("/pets/new")) }
      fun lists() { web.get().uri("/vets/all") }
    }
  `);
  expect(routes).toEqual([
    "DELETE /vets/{id} -> routes",
    "GET /pets/by-id/{id} -> Pets.show",
    "GET /pets/{id} -> Pets.show",
    "GET /vets/all -> Vets.list",
    "POST /pets/new -> Pets.add",
  ]);
  expect(requests).toEqual([
    "PetsTest.adds -> POST /pets/new",
    "PetsTest.lists -> GET /vets/all",
    "PetsTest.shows -> GET /pets/{id}",
  ]);
  expect(entries).toEqual(["Pets: a Spring bean"]);
});

test("what Android runs is an entry point, and a namesake is not", async () => {
  const { entries } = await wired(`
    //- Main.kt
    import androidx.activity.ComponentActivity
    import androidx.compose.runtime.Composable
    import dagger.Provides
    import other.Service
    abstract class Base : ComponentActivity()
    class Main : Base()
    class Mail : Service()
    @Composable fun Screen() {}
    @Provides fun mail() = Mail()
  `);
  expect(entries).toEqual([
    "Main: Android creates it",
    "Screen: Compose runs it",
    "mail: Dagger builds the graph with it",
  ]);
});

test("libraries hand back the project's types", () =>
  checkCalls(`
    //- Main.kt
    import androidx.compose.runtime.*
    import io.ktor.server.request.receive
    import io.mockk.mockk
    import org.koin.core.component.inject
    import org.springframework.data.jpa.repository.JpaRepository
    import org.springframework.data.repository.findByIdOrNull
    class Pet { fun feed() {} }   // def: feed
    interface Pets : JpaRepository<Pet, Int>
    fun main(pets: Pets, call: Call) {
      val injected by inject<Pet>()
      injected.feed()   // calls: feed
      val kept by remember { mutableStateOf(Pet()) }
      kept.feed()   // calls: feed
      mockk<Pet>().feed()   // calls: external, feed
      call.receive<Pet>().feed()   // calls: external, feed
      pets.findByIdOrNull(1)?.feed()   // calls: external, feed
      pets.findAll().forEach { it.feed() }   // calls: external, feed
    }
  `));
