import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { link } from "../support/link.ts";

const SHOP = `
    #- shop/__init__.py
    from .cart import cart
    #- shop/cart.py
    import json
    html = ""
    def cart(): ...
    class Cart:
        def total(self): ...`;

test("a dotted string refers to what it names, and a patch only looks that up", async () => {
  const { refs } = await link(`${SHOP}
    #- settings.py
    HOOKS = ["shop.cart.cart", "shop.cart.json", "shop.cart.gone", "os.path.join", "shop.cart.html"]
    #- test_cart.py
    from unittest.mock import patch
    from shop.cart import Cart
    @patch("shop.cart.Cart.total")
    def test_total(total):
        patch.object(Cart, "total")
  `);
  expect(
    refs
      .filter(({ resolution }) => resolution === "framework")
      .map(({ path, line, col, kind, name }) => `${path}:${line}:${col} ${kind} ${name}`),
  ).toEqual([
    "settings.py:1:21 value cart",
    "settings.py:1:91 value html",
    "test_cart.py:3:19 import Cart",
    "test_cart.py:3:24 import total",
    "test_cart.py:5:25 import total",
  ]);
});

test("settings, manifests and a guard make entry points", async () => {
  const { entries } = await wired(`${SHOP}
    #- shop/cli.py
    def main(): ...
    def old(): ...
    def older(): ...
    def unused(): ...
    if __name__ == "__main__": ...
    #- settings.py
    "shop.cli.unused"
    CART = {"class": "shop.cart.Cart"}
    #- test_cli.py
    HOOK = "shop.cli.unused"
    #- pyproject.toml
    [project.scripts]
    shop = "shop.cli:main"
    [project.entry-points.pytest11]
    shop = "shop.cart:Cart.total"
    #- setup.cfg
    [options.entry_points]
    console_scripts =
        old = shop.cli:old [extra]
    #- setup.py
    setup(entry_points={"console_scripts": ["older = shop.cli:older"]})
  `);
  expect(entries).toEqual([
    "Cart.total: a plug-in of pytest11",
    "Cart: named in a setting",
    "main: installed as a command",
    "old: installed as a command",
    "older: installed as an entry point",
    "shop/cli.py: starts a program",
  ]);
});
