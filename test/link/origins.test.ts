import { expect, test } from "vitest";
import { filesOf } from "../support/link.ts";
import { linkFiles } from "../support/memory-graph.ts";

test("an external reference keeps its package and whole name, where an import shows them", async () => {
  const { refs } = await linkFiles(
    filesOf(`
    #- a.py
    import os.path
    from shop.carts import Cart as Basket
    class Mine(Basket):
        def run(self): os.getcwd(); Basket.make(); self.inherited(); own()
    def own(): pass
    #- a.ts
    import { chunk } from "@acme/lists/fp";
    import * as io from "socket.lib";
    chunk(); io.listen(); setTimeout();
    #- a.go
    package a
    import y "example.com/x/yaml.v3"
    func f() { y.Load() }
    #- Cargo.toml
    [package]
    name = "a"
    [dependencies]
    wire = "1"
    #- src/lib.rs
    use wire::net::Cable;
    fn f() { Cable::new(); }
    #- A.java
    import com.acme.Money;
    import static com.acme.Checks.ensure;
    class A { void f() { Money.of(1); ensure(); } }`),
  );
  const origins = refs.flatMap((row) => (row.package ? `${row.kind} ${row.package} ${row.external_name}` : []));
  expect(origins).toEqual([
    "import os os.path",
    "import shop shop.carts.Cart",
    "call os os.getcwd",
    "call shop shop.carts.Cart.make",
    "import @acme/lists @acme/lists/fp.chunk",
    "import socket.lib socket.lib",
    "call @acme/lists @acme/lists/fp.chunk",
    "call socket.lib socket.lib.listen",
    "import example.com/x/yaml.v3 example.com/x/yaml.v3",
    "call example.com/x/yaml.v3 example.com/x/yaml.v3.Load",
    "import wire wire.net.Cable",
    "call wire wire.net.Cable.new",
    "import com.acme com.acme.Money",
    "import com.acme com.acme.Checks.ensure",
    "call com.acme com.acme.Money.of",
    "call com.acme com.acme.Checks.ensure",
  ]);
});
