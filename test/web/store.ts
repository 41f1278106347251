// A small application with a little of everything, and with markup wherever a repository can put text.

export const MARKUP = '<img src=x onerror="window.hacked=1">';

export const STORE = {
  "README.md": `# Store ${MARKUP}

Sells things. \`Cart.total\` adds them up.
`,
  "pyproject.toml": `[project]
description = "A shop for the tests"
[tool.pytest.ini_options]
`,
  CODEOWNERS: `/shop/ @sales
`,
  "shop/cart.py": `from billing.tax import tax

class Cart:
    def total(self):
        """Adds up ${MARKUP}"""
        return tax(1)

def settle(cart):
    return cart.total()

def guess(anything):
    return anything.total()
`,
  "billing/tax.py": `from shop.rates import RATE

def tax(amount):
    return amount * RATE
`,
  "shop/rates.py": `RATE = 2
`,
  "api.py": `from fastapi import FastAPI
from shop.cart import Cart, settle
app = FastAPI()

@app.post("/checkout")
def checkout():
    return settle(Cart())
`,
  "tests/test_cart.py": `from shop.cart import Cart

def test_total():
    assert Cart().total() == 2
`,
  "shop/<b>odd.py": "def checkout(): pass\n",
};
