import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

const CATS = `
    //- cats.ts
    import { Controller, Get, Module, Post, Version, VERSION_NEUTRAL } from "@nestjs/common";
    abstract class Crud { @Get(":id") find() {} }
    @Controller({ path: "cats", version: "2" })
    export class Cats extends Crud {
      @Post() @Version(["3", VERSION_NEUTRAL]) create() {}
      helper() {}
    }
    @Controller("health") export class Health { @Get() check() {} }
    @Controller() export class Home { @Get(["a", "b"]) show() {} }
    @Module({ controllers: [Cats] }) export class CatsModule {}`;

test("without a word from the application, a route has only its controller's path", async () => {
  expect((await wired(CATS)).routes).toEqual([
    "GET /a -> Home.show",
    "GET /b -> Home.show",
    "GET /cats/{id} -> Crud.find",
    "GET /health -> Health.check",
    "POST /cats -> Cats.create",
  ]);
});

test("a URL has the global prefix, the version and the module's path", async () => {
  const { routes } = await wired(`${CATS}
    //- main.ts
    import { Module, VersioningType, RequestMethod } from "@nestjs/common";
    import { ConfigModule, ConfigService, registerAs } from "@nestjs/config";
    import { NestFactory, RouterModule } from "@nestjs/core";
    import { CatsModule } from "./cats";
    const settings = registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }));
    @Module({ imports: [
      ConfigModule.forRoot({ load: [settings] }),
      RouterModule.register([{ path: "zoo", children: [{ path: "pets", module: CatsModule }] }]),
    ] })
    class App {}
    async function start() {
      const app = await NestFactory.create(App);
      app.setGlobalPrefix(app.get(ConfigService).get("app.prefix"), { exclude: [{ path: "health", method: RequestMethod.GET }] });
      app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
    }
  `);
  expect(routes).toEqual([
    "GET /api/v1/a -> Home.show",
    "GET /api/v1/b -> Home.show",
    "GET /api/v2/zoo/pets/cats/{id} -> Crud.find",
    "GET /v1/health -> Health.check",
    "POST /api/v3/zoo/pets/cats -> Cats.create",
    "POST /api/zoo/pets/cats -> Cats.create",
  ]);
});

test("guards, pipes, filters and middleware run around the routes that they are given", async () => {
  const { routes } = await wired(`
    //- app.ts
    import { applyDecorators, Body, Controller, Get, Module, Post, UseGuards } from "@nestjs/common";
    import { APP_FILTER } from "@nestjs/core";
    class Guard { canActivate() {} }
    class Pipe { transform() {} }
    class Filter { catch() {} }
    function log() {}
    function Auth() { return applyDecorators(UseGuards(Guard)); }
    @Controller("cats") class Cats { @Post() @Auth() create(@Body(new Pipe()) cat) {} }
    @Controller("dogs") class Dogs { @Get() list() {} }
    @Module({ providers: [{ provide: APP_FILTER, useClass: Filter }] })
    class App { configure(consumer) { consumer.apply(log).exclude("x").forRoutes(Dogs); } }
  `);
  expect(routes).toEqual([
    "GET /dogs -> Dogs.list [Filter, Filter.catch, log]",
    "POST /cats -> Cats.create [Filter, Filter.catch, Guard, Guard.canActivate, Pipe, Pipe.transform]",
  ]);
});

test("what Nest calls is an entry point, and events, queues, strategies and tokens lead to it", async () => {
  const { entries, events } = await wired(`
    //- app.ts
    import { Controller, Get, Inject, Injectable, Module, UseGuards } from "@nestjs/common";
    import { InjectQueue, Process, Processor } from "@nestjs/bull";
    import { EventEmitter2, OnEvent } from "@nestjs/event-emitter";
    import { AuthGuard, PassportStrategy } from "@nestjs/passport";
    import { Cron } from "@nestjs/schedule";
    import { Strategy } from "passport-jwt";
    interface Store { put(): void }
    class Disk { put() {} }
    @Injectable() class Jwt extends PassportStrategy(Strategy) { validate() {} }
    class JwtGuard extends AuthGuard("jwt") {}
    @Controller() class Me { @Get() @UseGuards(JwtGuard) show() {} }
    @Processor("mail") class Mail { @Process() send() {} }
    @Injectable() class Orders {
      constructor(@Inject("store") private store: Store, private bus: EventEmitter2, @InjectQueue("mail") private mail) {}
      onModuleInit() {}
      transform() {}
      @Cron("0 * * * *") sweep() { this.bus.emit("swept"); this.mail.add({}); }
      @OnEvent("swept") report() {}
    }
    @Module({ providers: [{ provide: "store", useClass: Disk }] }) class App {}
  `);
  expect(entries).toEqual([
    "Jwt.validate: called by NestJS",
    "Mail.send: works on a queue",
    "Orders.onModuleInit: a hook of NestJS",
    "Orders.report: receives events",
    "Orders.sweep: a scheduled task",
  ]);
  expect(events).toEqual([
    "Me.show -> strategy jwt",
    "Orders.sweep -> queue mail",
    "Orders.sweep -> swept",
    "Store.put -> store.put",
    "queue mail -> Mail.send",
    "store.put -> Disk.put",
    "strategy jwt -> Jwt.validate",
    "swept -> Orders.report",
  ]);
});

test("a module gives an instance of the class that it is asked for", () =>
  checkCalls(`
    //- cats.spec.ts
    import { Test } from "@nestjs/testing";
    class Cats {
      list() {} // def: list
    }
    async function run(other) {
      const module = await Test.createTestingModule({ providers: [Cats] }).compile();
      const [cats, scoped, foreign] = [module.get(Cats), await module.resolve<Cats>("cats"), other.get(Cats)];
      cats.list(); // calls: list
      scoped.list(); // calls: list
      foreign.list(); // calls: unresolved
    }
  `));
