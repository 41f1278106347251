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

test("so does a call that spells its package with no import, but not one whose name is made up", async () => {
  const { refs } = await linkFiles(
    filesOf(String.raw`
    #- Cargo.toml
    [package]
    name = "a"
    [dependencies]
    wire-kit = "1"
    #- src/lib.rs
    fn f(n: i32) { wire_kit::net::get(); n.pow(2); unknown::get(); }
    #- A.java
    class A extends Unknown { void f() { com.acme.Money.of(1); new com.acme.URL(); inherited(); Other.run(); } }
    #- b.kt
    import org.lib.open
    fun f() { org.acme.Till.ring(); open() }
    #- App.csproj
    <Project><ItemGroup><PackageReference Include="Acme.Json" /></ItemGroup></Project>
    #- A.cs
    class A { void F() { Acme.Json.Writer.Write(1); Other.Thing.Run(); } }
    #- a.php
    <?php namespace App;
    function f() { \Acme\Mail\Box::send(); new \Acme\Mail\Box(); \Acme\post(); new \Plain(); }`),
  );
  expect(refs.flatMap((row) => (row.package ? `${row.package} ${row.external_name}` : [])).sort()).toEqual([
    "Acme Acme.post",
    "Acme.Json Acme.Json.Writer.Write",
    "Acme\\Mail Acme.Mail.Box",
    "Acme\\Mail Acme.Mail.Box.send",
    "com.acme com.acme.Money.of",
    "com.acme com.acme.URL",
    "org.acme org.acme.Till.ring",
    "org.lib org.lib.open",
    "org.lib org.lib.open",
    "wire_kit wire_kit.net.get",
  ]);
});
