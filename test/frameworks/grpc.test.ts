import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readGenerated, readProto } from "../../languages/protobuf/declarations.ts";
import { joinRpcs } from "../../stages/frameworks/grpc.ts";
import { indexed } from "../support/frameworks.ts";
import { filesOf } from "../support/link.ts";
import { linkFiles } from "../support/memory-graph.ts";
import { allRows, coldRows, refresh } from "../support/pipeline.ts";

const CART = `syntax = "proto3";
package shop;
service Cart {
  rpc GetItem(Key) returns (Item);
  rpc Watch(Key) returns (stream Item) {}
}
`;

/** `handler <- rpc` and `caller -> rpc`, sorted. `cart.proto` is there unless the snippet has a `.proto` or says `noProto`. */
async function tied(snippet, { noProto = false } = {}) {
  const files = { ...(noProto || /- \S+\.proto\n/.test(snippet) ? {} : { "cart.proto": CART }), ...filesOf(snippet) };
  const { symbols, modules, wiring } = await linkFiles(files);
  const names = new Map([...modules.map((m) => [m.id, m.path]), ...symbols.map((s) => [s.id, s.qualified_name])]);
  const declared = Object.entries(files).flatMap(([path, text]) =>
    path.endsWith(".proto") ? readProto(path, text).rows : readGenerated(path, text),
  );
  const { routes, requests } = joinRpcs(
    declared.filter(({ kind }) => kind === "rpc"),
    wiring,
  );
  const short = (url) => url.replace("/shop.Cart/", "");
  return [
    ...routes.flatMap(({ handler_id, url }) => (handler_id ? `${names.get(handler_id)} <- ${short(url)}` : [])),
    ...new Set(requests.map((r) => `${names.get(r.source_id)} ${r.is_certain ? "->" : "~>"} ${short(r.url)}`)),
  ].sort();
}

/** The same ties must be found with the generated code and without it. */
function either(name, own, generated, expected) {
  test(`${name}, without the generated code`, async () => expect(await tied(own)).toEqual(expected));
  test(`${name}, with it`, async () => expect(await tied(own.trimEnd() + generated)).toEqual(expected));
}

describe("Python", () => {
  either(
    "servicers and stubs",
    `
    #- server.py
    import grpc
    import cart_pb2_grpc as rpc
    class Base(rpc.CartServicer):
        def get_item(self): pass
    class Carts(Base):
        async def GetItem(self, request, context): pass
    class Plain:
        def Watch(self, request, context): pass
    class Unserved:
        def Watch(self, request, context): pass
    def main():
        rpc.add_CartServicer_to_server(Plain(), grpc.aio.server())
    #- client.py
    from cart_pb2_grpc import CartStub
    class Client:
        def __init__(self, channel):
            self.stub = CartStub(channel)
        async def field(self):
            await self.stub.GetItem(1)
    def make(channel):
        return CartStub(channel)
    def later(channel):
        make(channel).Watch.future(1)
    def typed(stub: CartStub):
        stub.Watch(1)
    class Given:
        def __init__(self, stub): self.carts = stub
        def passed(self): self.carts.GetItem(1)
    def relay(cart_stub): return Given(stub=cart_stub)
    def run(channel): relay(CartStub(channel))
    def never(client): client.GetItem(1)
    #- own.py
    class CartStub:
        def GetItem(self, key): pass
    def own(other):
        CartStub().GetItem(1)
        other.GetItem(1)
    `,
    `
    #- cart_pb2_grpc.py
    import grpc
    class CartStub(object):
        def __init__(self, channel):
            self.GetItem = channel.unary_unary('/shop.Cart/GetItem')
            self.Watch = channel.unary_stream('/shop.Cart/Watch')
    class CartServicer(object):
        def GetItem(self, request, context): raise NotImplementedError()
        def Watch(self, request, context): raise NotImplementedError()
    def add_CartServicer_to_server(servicer, server):
        grpc.unary_unary_rpc_method_handler(servicer.GetItem)
    `,
    [
      "Carts.GetItem <- GetItem",
      "Client.field -> GetItem",
      "Given.passed -> GetItem",
      "Plain.Watch <- Watch",
      "later -> Watch",
      "typed -> Watch",
    ],
  );

  test("a relative import of stubs that are missing", async () =>
    expect(
      await tied(`
        #- app/__init__.py
        #- app/server.py
        import grpc
        from .gen import cart_pb2_grpc
        class Carts(cart_pb2_grpc.CartServicer):
            def GetItem(self, request, context):
                cart_pb2_grpc.CartStub(grpc.insecure_channel("")).Watch(request)
      `),
    ).toEqual(["Carts.GetItem -> Watch", "Carts.GetItem <- GetItem"]));
});

describe("Go", () => {
  either(
    "servers and clients",
    `
    //- go.mod
    module example.com/shop
    //- main.go
    package main
    import (
      "google.golang.org/grpc"
      "example.com/shop/pb"
    )
    type carts struct{ pb.UnimplementedCartServer }
    type plain struct{}
    type front struct{ carts pb.CartClient }
    func newPlain() pb.CartServer { return &plain{} }
    func main() { pb.RegisterCartServer(grpc.NewServer(), newPlain()) }
    func (f *front) field() { f.carts.GetItem(ctx, nil) }
    func chain(conn *grpc.ClientConn) { pb.NewCartClient(conn).Watch(ctx, nil) }
    func dial(conn *grpc.ClientConn) (pb.CartClient, error) { return pb.NewCartClient(conn), nil }
    func local() { c, _ := dial(nil); c.GetItem(ctx, nil) }
    type CartClient struct{}
    func (CartClient) GetItem() {}
    func own() { CartClient{}.GetItem() }
    //- handlers.go
    package main
    func (c *carts) GetItem(ctx Context, key *Key) {}
    func (c *carts) watch() {}
    func (p *plain) Watch(key *Key) {}
    `,
    `
    //- pb/cart_grpc.pb.go
    package pb
    import "google.golang.org/grpc"
    type CartClient interface { GetItem(ctx Context, in *Key); Watch(ctx Context, in *Key) }
    type cartClient struct{ cc grpc.ClientConnInterface }
    func NewCartClient(cc grpc.ClientConnInterface) CartClient { return &cartClient{cc} }
    func (c *cartClient) GetItem(ctx Context, in *Key) { c.cc.Invoke(ctx, "/shop.Cart/GetItem") }
    type CartServer interface { GetItem(Context, *Key); Watch(*Key) }
    type UnimplementedCartServer struct{}
    func (UnimplementedCartServer) GetItem(Context, *Key) {}
    func (UnimplementedCartServer) Watch(*Key) {}
    func RegisterCartServer(s grpc.ServiceRegistrar, srv CartServer) {}
    `,
    [
      "carts.GetItem <- GetItem",
      "chain -> Watch",
      "front.field -> GetItem",
      "local -> GetItem",
      "plain.Watch <- Watch",
    ],
  );

  test("a server that go-zero has generated is the project's own", async () =>
    expect(
      await tied(`
        //- server.go
        // Code generated by goctl. DO NOT EDIT.
        package server
        import ("google.golang.org/grpc"; "example.com/shop/pb")
        type CartServer struct{ pb.UnimplementedCartServer }
        func (s *CartServer) GetItem() {}
      `),
    ).toEqual(["CartServer.GetItem <- GetItem"]));

  test("Connect", async () =>
    expect(
      await tied(`
        //- main.go
        package main
        import ("connectrpc.com/connect"; "example.com/shop/gen/shopconnect")
        type carts struct{}
        func (c *carts) GetItem(ctx Context, key *connect.Request[Key]) {}
        func main() { mux.Handle(shopconnect.NewCartHandler(&carts{})) }
        func ask() { shopconnect.NewCartClient(client, url).GetItem(ctx, nil) }
      `),
    ).toEqual(["ask -> GetItem", "carts.GetItem <- GetItem"]));

  test("generated code stands in for a .proto that is kept elsewhere", async () => {
    const own = `
      //- go.mod
      module example.com/shop
      //- main.go
      package main
      import ("google.golang.org/grpc"; "example.com/shop/pb")
      func ask(c pb.CartClient) { c.GetItem() }`;
    const generated = `
      //- pb/cart_grpc.pb.go
      package pb
      const Cart_GetItem_FullMethodName = "/shop.Cart/GetItem"
      type CartClient interface { GetItem(opts ...grpc.CallOption) }`;
    expect(await tied(own + generated, { noProto: true })).toEqual(["ask -> GetItem"]);
    expect(await tied(own, { noProto: true })).toEqual([]);
  });

  test("services of one name are told apart by their packages", async () =>
    expect(
      await tied(`
        //- api/old.proto
        package shop.v1;
        service Cart { rpc Get(K) returns (V); }
        //- api/new.proto
        package shop.v2;
        option go_package = "example.com/shop/next";
        service Cart { rpc Get(K) returns (V); }
        //- main.go
        package main
        import (
          "google.golang.org/grpc"
          old "example.com/shop/gen/v1"
          "example.com/shop/next"
          "other.org/pb"
        )
        func first(c old.CartClient) { c.Get() }
        func second(c next.CartClient) { c.Get() }
        type vague struct{ pb.UnimplementedCartServer }
        func (vague) Get() {}
        func unclear(c pb.CartClient) { c.Get() }
      `),
    ).toEqual([
      "first -> /shop.v1.Cart/Get",
      "second -> /shop.v2.Cart/Get",
      "unclear ~> /shop.v1.Cart/Get",
      "unclear ~> /shop.v2.Cart/Get",
    ]));
});

describe("Java", () =>
  either(
    "bases and the three stubs",
    `
    //- shop/Carts.java
    package shop;
    import io.grpc.stub.StreamObserver;
    import shop.CartGrpc.CartFutureStub;
    class Carts extends CartGrpc.CartImplBase {
      private CartGrpc.CartBlockingStub blocking;
      @Override public void getItem(Key key, StreamObserver<Item> out) {}
      private void watch(String key) {}
      void field() { blocking.withDeadlineAfter(1, null).getItem(null); }
      void chain() { shop.CartGrpc.newStub(null).watch(null, null); }
      void future(CartFutureStub stub) { stub.getItem(null); }
      void local() { var stub = CartGrpc.newBlockingStub(null); stub.watch(null); }
      Object unnamed = new CartGrpc.CartImplBase() { public void watch(Key key, StreamObserver<Item> out) {} };
      void result() { blocking.getItem(null).watch(); }
    }
    `,
    `
    //- shop/CartGrpc.java
    package shop;
    @io.grpc.stub.annotations.GrpcGenerated
    public final class CartGrpc {
      public static CartStub newStub(io.grpc.Channel c) { return null; }
      public static CartBlockingStub newBlockingStub(io.grpc.Channel c) { return null; }
      public static abstract class CartImplBase { public void watch(Key k, io.grpc.stub.StreamObserver<Item> o) {} }
      public static final class CartStub extends io.grpc.stub.AbstractAsyncStub<CartStub> { public void watch(Key k, Object o) {} }
      public static final class CartFutureStub extends io.grpc.stub.AbstractFutureStub<CartFutureStub> { public Item getItem(Key k) {} }
      public static final class CartBlockingStub extends io.grpc.stub.AbstractBlockingStub<CartBlockingStub> {
        public Item getItem(Key k) {}
        public Item watch(Key k) {}
      }
    }
    `,
    [
      "Carts.chain -> Watch",
      "Carts.field -> GetItem",
      "Carts.future -> GetItem",
      "Carts.getItem <- GetItem",
      "Carts.local -> Watch",
      "Carts.result -> GetItem",
      "Carts.watch <- Watch",
    ],
  ));

describe("TypeScript and JavaScript", () => {
  test("a .proto that is loaded as the program runs", async () =>
    expect(
      await tied(`
        //- server.js
        const grpc = require("@grpc/grpc-js");
        const { promisify } = require("util");
        function load(path) { return grpc.loadPackageDefinition(loader.loadSync(path)); }
        const shop = load("cart.proto").shop;
        function getItem(call, done) {}
        class Carts { static onWatch(call) {} }
        new grpc.Server().addService(shop.Cart.service, { getItem, Watch: Carts.onWatch.bind(Carts) });
        const client = new shop.Cart("localhost:1", grpc.credentials.createInsecure());
        function ask() { client.getItem({}, () => {}); }
        function bound() { return promisify(client.Watch.bind(client)); }
        const passed = (client) => new Promise((done) => client.getItem({}, done));
        passed(client);
        function other(cart) { cart.getItem(); }
      `),
    ).toEqual([
      "Carts.onWatch <- Watch",
      "ask -> GetItem",
      "bound -> Watch",
      "getItem <- GetItem",
      "passed -> GetItem",
    ]));

  either(
    "generated services and clients",
    `
    //- server.ts
    import { Server } from "@grpc/grpc-js";
    import { CartClient, CartService, ICartServer } from "./cart_grpc_pb";
    class Carts implements ICartServer { getItem(call) {} }
    class Plain { watch = (call) => {}; }
    new Server().addService(CartService, new Plain());
    class Front {
      constructor(private readonly carts: CartClient) {}
      field() { this.carts.getItem({}); }
    }
    function local() { const client = new CartClient("localhost:1"); client.watch({}); }
    `,
    `
    //- cart_grpc_pb.ts
    import * as grpc from "@grpc/grpc-js";
    export const CartService = { getItem: { path: "/shop.Cart/GetItem" } };
    export interface ICartServer { getItem: grpc.handleUnaryCall }
    export interface CartClient extends grpc.Client { getItem(key): void; watch(key): void }
    export const CartClient = grpc.makeGenericClientConstructor(CartService) as unknown as { new (address: string): CartClient };
    `,
    ["Carts.getItem <- GetItem", "Front.field -> GetItem", "Plain.watch <- Watch", "local -> Watch"],
  );

  test("the code of grpc-tools", async () =>
    expect(
      await tied(`
        //- cart_grpc_pb.js
        var grpc = require("@grpc/grpc-js");
        var CartService = exports.CartService = { getItem: { path: "/shop.Cart/GetItem" } };
        exports.CartClient = grpc.makeGenericClientConstructor(CartService);
        //- server.js
        var services = require("./cart_grpc_pb");
        function find(call) {}
        function main() { server.addService(services.CartService, { getItem: find }); }
        function ask() { new services.CartClient("localhost:1").watch({}); }
      `),
    ).toEqual(["ask -> Watch", "find <- GetItem"]));

  test("NestJS", async () =>
    expect(
      await tied(`
        //- cart.ts
        import { ClientGrpc, GrpcMethod, GrpcStreamMethod } from "@nestjs/microservices";
        class Cart { @GrpcStreamMethod() watch() {} }
        class Controller { @GrpcMethod("Cart", "GetItem") find() {} }
        interface Carts { getItem(key: string): void }
        class Front {
          private carts: Carts;
          constructor(private client: ClientGrpc) {}
          onModuleInit() { this.carts = this.client.getService<Carts>("Cart"); }
          ask() { this.carts.getItem("a"); }
        }
      `),
    ).toEqual(["Cart.watch <- Watch", "Controller.find <- GetItem", "Front.ask -> GetItem"]));
});

describe("Rust", () => {
  const own = (module) => `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/main.rs
    use tonic::Request;
    use pb::cart_client::CartClient;
    use pb::cart_server::{Cart, CartServer};
    ${module}
    struct Carts { client: CartClient<Channel> }
    #[tonic::async_trait]
    impl Cart for Carts {
        async fn get_item(&self, key: Request<Key>) { self.client.clone().watch(key).await; }
    }
    impl Carts { fn watch(&self) {} }
    async fn local() { let mut client = CartClient::connect("http://[::1]:1").await?; client.get_item(1).await?; }
    async fn borrowed(client: &mut pb::cart_client::CartClient<Channel>) { client.watch(1).await; }`;
  const expected = ["Carts::get_item -> Watch", "Carts::get_item <- GetItem", "borrowed -> Watch", "local -> GetItem"];

  test("without the generated code", async () =>
    expect(await tied(own(`mod pb { tonic::include_proto!("shop"); }`))).toEqual(expected));

  test("with it", async () =>
    expect(
      await tied(`${own("mod pb;")}
    //- src/pb.rs
    // This file is @generated by prost-build.
    pub mod cart_client {
        #[derive(Clone)]
        pub struct CartClient<T> { inner: T }
        impl<T> CartClient<T> {
            pub async fn connect<D>(to: D) -> Result<Self, Error> {}
            pub async fn get_item(&mut self, key: Key) {}
            pub async fn watch(&mut self, key: Key) {}
        }
    }
    pub mod cart_server { pub trait Cart { async fn get_item(&self, key: Key); } }`),
    ).toEqual(expected));
});

describe("C++", () =>
  either(
    "services and stubs",
    `
    //- main.cc
    #include <memory>
    #include <grpcpp/grpcpp.h>
    #include "cart.grpc.pb.h"
    using shop::Cart;
    class Carts final : public Cart::Service {
      grpc::Status GetItem(grpc::ServerContext* context) override { return stub_->Watch(context); }
      std::unique_ptr<Cart::Stub> stub_;
    };
    void local() { auto stub = shop::Cart::NewStub(channel); stub->GetItem(nullptr); }
    `,
    `
    //- cart.grpc.pb.h
    namespace shop {
    class Cart final {
     public:
      class Stub { public: grpc::Status GetItem(void*); grpc::Status Watch(void*); };
      static std::unique_ptr<Stub> NewStub(int channel);
      class Service { public: virtual grpc::Status GetItem(grpc::ServerContext*); virtual grpc::Status Watch(grpc::ServerContext*); };
    };
    }
    `,
    ["Carts::GetItem -> Watch", "Carts::GetItem <- GetItem", "local -> GetItem"],
  ));

describe("C#", () =>
  either(
    "services and clients",
    `
    //- Carts.cs
    using Grpc.Core;
    using Shop;
    class Carts : Cart.CartBase { public override Task<Item> GetItem(Key key, ServerCallContext context) => null; }
    class Page(Cart.CartClient carts) { void Show() => carts.GetItemAsync(null); }
    class Tool { void Run(GrpcChannel channel) { var carts = new Cart.CartClient(channel); carts.Watch(null); } }
    `,
    `
    //- CartGrpc.cs
    // <auto-generated>
    //     Generated by the protocol buffer compiler.  DO NOT EDIT!
    // </auto-generated>
    using grpc = global::Grpc.Core;
    namespace Shop { public static partial class Cart {
      public abstract partial class CartBase { public virtual Task<Item> GetItem(Key k, grpc::ServerCallContext c) => null; }
      public partial class CartClient : grpc::ClientBase<CartClient> {
        public CartClient(grpc::ChannelBase channel) {}
        public virtual void GetItemAsync(Key key) {}
        public virtual void Watch(Key key) {}
      }
    } }
    `,
    ["Carts.GetItem <- GetItem", "Page.Show -> GetItem", "Tool.Run -> Watch"],
  ));

test("a handler in C++ is the definition, and not its prototype", async () => {
  const { symbols, wiring } = await linkFiles({
    "carts.h":
      '#include "cart.grpc.pb.h"\nclass Carts : public shop::Cart::Service { Status GetItem(Key* key) override; };',
    "carts.cc": '#include "carts.h"\nStatus Carts::GetItem(Key* key) {}',
  });
  const handlers = wiring.filter(({ kind }) => kind === "rpc").map(({ target_id }) => target_id);
  expect(symbols.filter(({ id }) => handlers.includes(id)).map(({ path }) => path)).toEqual(["carts.cc"]);
});

test("a project's rpcs are routes, select tests, and follow edits", async () => {
  const proto = CART.replace("service", 'import "types/key.proto";\nservice').replaceAll("\n", "\n    ");
  const { sql, ask, project } = await indexed(`
    //- api/cart.proto
    ${proto}
    //- front/proto/cart.proto
    ${proto}
    //- api/types/key.proto
    message Key {}
    #- server.py
    import cart_pb2_grpc
    class Carts(cart_pb2_grpc.CartServicer):
        def GetItem(self, request, context): pass
    #- test_server.py
    import cart_pb2_grpc
    class Fake(cart_pb2_grpc.CartServicer):
        def Watch(self, request, context): pass
    def test_get(channel):
        cart_pb2_grpc.CartStub(channel).GetItem(1)
    #- test_other.py
    def test_other(): pass
    //- front/main.go
    package main
    import ("google.golang.org/grpc"; "example.com/shop/pb")
    func show(c pb.CartClient) { c.GetItem() }
    //- front/main_test.go
    package main
    import "testing"
    func TestShow(t *testing.T) { show(nil) }
  `);
  const routes = () =>
    sql(
      `SELECT method, url, r.path, r.line, qualified_name FROM routes r LEFT JOIN symbols s ON s.id = handler_id ORDER BY url`,
    );
  expect(await routes()).toEqual([
    ["POST", "/shop.Cart/GetItem", "api/cart.proto", 5, "Carts.GetItem"],
    ["POST", "/shop.Cart/Watch", "api/cart.proto", 6, null],
  ]);
  const paths = ({ results }) => results.map(({ path }) => path).sort();
  const both = ["front/main_test.go", "test_server.py"];
  expect(paths(await ask("tests", { target: "Carts.GetItem" }))).toEqual(both);
  expect(paths(await ask("tests", { target: "api/cart.proto" }))).toEqual(both);
  expect((await ask("refs", { name: "Carts.GetItem" })).blind_spots).toBeUndefined();
  const impact = await ask("impact", { target: "front/proto/cart.proto" });
  expect(impact.callers.map(({ name }) => name)).toContain("show");
  expect(JSON.stringify(impact)).toContain("Only the rpcs or statements of 1 file");
  for (const changed of ["api/cart.proto", "front/proto/cart.proto", "api/types/key.proto"])
    expect(paths(await ask("recommend-tests", { files: [changed] }))).toEqual(both);
  expect(await sql("SELECT count(DISTINCT path)::INT FROM chunks WHERE path LIKE '%.proto'")).toEqual([[3]]);

  rmSync(join(project.root, "front/proto/cart.proto"));
  writeFileSync(join(project.root, "api/cart.proto"), CART.replace("GetItem(Key)", "GetItem(Key"));
  await refresh(project);
  expect(await routes()).toEqual([["POST", "/shop.Cart/Watch", "api/cart.proto", 5, null]]);
  expect(await sql("SELECT status, detail FROM files WHERE path = 'api/cart.proto'")).toEqual([
    ["recovered", "an rpc that cannot be read on line 4; until it is corrected, some of its rpcs may be missing"],
  ]);
  expect(await allRows(project)).toEqual(await coldRows(project));
});

test("rpcs are routes though no code imports gRPC", async () => {
  const { sql } = await indexed(`//- cart.proto\n${CART}`);
  expect(await sql("SELECT url FROM routes ORDER BY url")).toEqual([["/shop.Cart/GetItem"], ["/shop.Cart/Watch"]]);
});

describe("a .proto", () => {
  const rpcs = (text) => readProto("a.proto", text).rows.map(({ name, line }) => `${name}:${line}`);

  test("comments, strings, options and messages declare no rpc", () => {
    const text = `edition = "2023";
      /* service Old { rpc Gone(A) returns (B); } */
      option (note) = "service X { // ";
      message Outer { string service = 1; message rpc { map<string, Outer> rpc = 1 [(a) = { b: "}" }]; } }
      service Cart
      {
        option (owner) = { name: "x" };
        // rpc Off(A) returns (B);
        rpc Get (.shop.A)
          returns (stream B) { option (google.api.http) = { get: "/v1/{name=*}/*" }; };
        rpc Put(stream A)returns(B){}
      }
      package shop.v1;`;
    expect(rpcs(text)).toEqual(["/shop.v1.Cart/Get:9", "/shop.v1.Cart/Put:11"]);
    expect(readProto("a.proto", text).fault).toBeUndefined();
  });

  test.each([
    [CART.replace(/}\n$/, ""), "a `{` that is not closed on line 3", 2],
    [`${CART}}`, "a `}` too many on line 7", 2],
    [CART.replace("(Item);", "(Item)"), "an rpc that cannot be read on line 4", 1],
    [CART.replace("shop;", "shop"), "a statement that cannot be read on line 2", 0],
    [CART.replace('"proto3";', '"proto3";\noption a = "b;'), "a string that does not end on line 2", 2],
    [`${CART}/* service`, "a comment that does not end on line 7", 2],
    [CART.replace("  rpc Watch", "<<<<<<< HEAD\n  rpc Watch"), "a merge conflict on line 5", 2],
  ])("a fault is named with its line: %#", (text, fault, count) => {
    expect(readProto("a.proto", text).fault).toContain(fault);
    expect(rpcs(text)).toHaveLength(count);
  });
});
