import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

test("minimal APIs lie under their groups, through the project's own functions", async () => {
  const { routes } = await wired(`
    //- Program.cs
    var app = WebApplication.CreateBuilder(args).Build();
    app.UseMiddleware<Log>();
    app.MapGet("/", () => "home");
    var api = app.MapGroup("/api/v{version:apiVersion}").RequireAuthorization();
    api.MapOrders();
    api.Area("admin").MapMethods("users/{id:regex(^a{{2}}$)?}", [HttpMethods.Put, "PATCH"], Orders.Save);
    foreach (IModule module in modules) module.Add(api);
    app.Map("/branch", inner => inner.Run(null));
    app.Map("files/{**path}", Orders.Save).WithName("files").AddEndpointFilter<Check>();
    app.MapHub<Chat>("/chat");
    mapper.Map(source, target);
    //- Orders.cs
    static class Orders {
      const string Root = "orders";
      public static void MapOrders(this IEndpointRouteBuilder routes) {
        var group = routes.MapGroup(Root).AddEndpointFilter<Check>();
        group.MapGet("/", List);
        group.MapPost(Save, "{id:int}");
      }
      public static RouteGroupBuilder Area(this RouteGroupBuilder outer, string name) => outer.MapGroup($"/{name}");
      static void MapPost(this IEndpointRouteBuilder on, Delegate run, string at = "") => on.MapPost(at, run);
      static void List() {}
      public static void Save() {}
    }
    interface IModule { void Add(IEndpointRouteBuilder app); }
    class Carts : IModule { public void Add(IEndpointRouteBuilder app) => app.MapDelete("cart", () => {}); }
    class Check : IEndpointFilter { public void InvokeAsync() {} }
    class Log { public Task Invoke(HttpContext context) => null; }
    class Found { public void Map(RouteGroupBuilder group) => group.MapGet("lost", Orders.Save); }
    class Chat : Hub {}
  `);
  expect(routes).toEqual([
    "ANY /files/{path} -> Orders.Save [Check.InvokeAsync, Log.Invoke]",
    "DELETE /api/v{version}/cart -> Carts.Add [Log.Invoke]",
    "GET / -> . [Log.Invoke]",
    "GET /api/v{version}/orders -> Orders.List [Check.InvokeAsync, Log.Invoke]",
    "GET /chat -> Chat [Log.Invoke]",
    "GET /{}/lost -> Orders.Save [Log.Invoke]",
    "PATCH /api/v{version}/admin/users/{id} -> Orders.Save [Log.Invoke]",
    "POST /api/v{version}/orders/{id} -> Orders.Save [Check.InvokeAsync, Log.Invoke]",
    "PUT /api/v{version}/admin/users/{id} -> Orders.Save [Log.Invoke]",
  ]);
});

test("attributes give actions their routes and filters, and tests reach them in any case", async () => {
  const { routes, requests } = await wired(`
    //- Todos.cs
    using Microsoft.AspNetCore.Mvc;
    [ApiController, Route("api/[controller]")]
    public abstract class Api : ControllerBase { [HttpGet("[action]")] public void PingAsync() {} }
    public class TodosController : Api {
      [HttpGet] public void List() {}
      [HttpGet("{id:long}", Name = "one"), Timed] public void Show(long id) {}
      [Route("bulk"), HttpPut, HttpPost, ServiceFilter(typeof(Audit))] public void Save() {}
      [AcceptVerbs("DELETE", Route = "~/all")] public void Clear() {}
      [NonAction] public void Helper() {}
      protected void Inner() {}
    }
    public class PlayerController { public void Jump() {} }
    public class TimedAttribute : ActionFilterAttribute { public override void OnActionExecuting() {} }
    public class Audit : IActionFilter { public void OnActionExecuted() {} }
    //- tests/TodosTests.cs
    class TodosTests(WebApplicationFactory<Program> factory, HttpClient http, IDistributedCache cache) {
      [Fact] void Shows(int id) { var client = factory.CreateClient(); client.GetAsync($"/api/todos/{id}?a=b"); }
      [Fact] void Lists() { http.GetStringAsync(new Uri("api/todos", UriKind.Relative)); cache.GetAsync("/all"); }
      [Fact] void Clears() { HttpRequestMessage message = new(HttpMethod.Delete, "/all"); }
      [Fact] void Saves() { http.PutAsJsonAsync(string.Format("/api/{0}/bulk", "todos"), 1); }
    }
  `);
  expect(routes).toEqual([
    "DELETE /all -> TodosController.Clear",
    "GET /api/Todos -> TodosController.List",
    "GET /api/Todos/Ping -> Api.PingAsync",
    "GET /api/Todos/{id} -> TodosController.Show [TimedAttribute.OnActionExecuting]",
    "POST /api/Todos/bulk -> TodosController.Save [Audit.OnActionExecuted]",
    "PUT /api/Todos/bulk -> TodosController.Save [Audit.OnActionExecuted]",
  ]);
  expect(requests).toEqual([
    "TodosTests.Clears -> DELETE /all",
    "TodosTests.Lists -> GET /api/Todos",
    "TodosTests.Saves -> PUT /api/Todos/bulk",
    "TodosTests.Shows -> GET /api/Todos/{id}",
  ]);
});

test("other actions get their URLs from the application's conventions, and pages from their paths", async () => {
  const { routes } = await wired(`
    //- Program.cs
    using Microsoft.AspNetCore.Mvc;
    var areas = "{area:exists}/{controller:slugify}/{action}";
    app.MapControllerRoute("areas", areas);
    app.MapControllerRoute(name: "news", pattern: "news/{*slug}", defaults: new { controller = "Home", action = "Read" });
    app.MapDefaultControllerRoute();
    //- Controllers.cs
    public class HomeController : Controller { public void Index() {} [HttpPost, ActionName("Read")] public void Post() {} }
    [Area("Admin")] public class UserRolesController : Controller { [HttpGet] public void Edit() {} }
    //- Pages/Cart/Index.cshtml
    @page "{handler?}"
    //- Pages/Cart/Index.cshtml.cs
    public class CartModel : PageModel { public void OnPostClearAsync() {} }
  `);
  expect(routes).toEqual([
    "ANY / -> HomeController.Index",
    "ANY /Home -> HomeController.Index",
    "ANY /Home/Index/{id} -> HomeController.Index",
    "GET /Admin/user-roles/Edit -> UserRolesController.Edit",
    "GET /Cart -> CartModel",
    "GET /Cart/Index -> CartModel",
    "POST /Cart/Clear -> CartModel.OnPostClearAsync",
    "POST /Cart/Index/Clear -> CartModel.OnPostClearAsync",
    "POST /Home/Read/{id} -> HomeController.Post",
    "POST /news/{slug} -> HomeController.Post",
  ]);
});

test("what a library finds by its base or its name is an entry point", async () => {
  const { entries } = await wired(`
    //- App.cs
    using MediatR;
    using Microsoft.AspNetCore.Builder;
    abstract class Handler<T> : IRequestHandler<T> {}
    class Pay : Handler<int> {}
    class Startup { public void Configure(IApplicationBuilder app) {} public void Other() {} }
  `);
  expect(entries).toEqual(["Pay: handles a message", "Startup.Configure: starts the application"]);
});
