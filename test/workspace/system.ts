// A library, a service that uses it, and a client of that service.
export const MONEY = `def cents(amount):
    return round(amount * 100)

def main(): pass

class Ledger:
    def post(self, amount):
        return self.check(cents(amount))
    def check(self, value):
        return value

def forgotten(): pass

def hidden(): pass

class Book:
    def __init__(self): pass
    def shut(self): pass
class Diary(Book):
    def shut(self): pass
`;
export const BILLING = `from fastapi import FastAPI
from money import Ledger, cents
app = FastAPI()

class Strict(Ledger):
    def check(self, value):
        return abs(value)

def total(amount):
    return cents(amount)

@app.post("/invoices/drafts")
def draft():
    return total(1)

def main(): pass
`;
export const TREES = {
  money: {
    "pyproject.toml": '[project]\nname = "money"\nversion = "2.0"\n',
    "money/__init__.py": "from .core import Ledger, cents\n",
    "money/core.py": MONEY,
  },
  billing: {
    "pyproject.toml": '[project]\nname = "billing"\ndependencies = ["money>=2", "fastapi", "pytest"]\n',
    "billing.py": BILLING,
    "loose.py": "def pay(book):\n    book.post(1)\n",
    "renamed.py":
      "from money import hidden as shown\nfrom other import hidden\ndef near(): shown()\ndef far(): hidden()\n",
    "albums.py":
      "from money.core import Book\nclass Album(Book):\n    def shut(self): super().shut()\ndef tidy(book: Book): book.shut()\ndef begin(): Album()\n" +
      "class Atlas(Book):\n    def __init__(self): pass\ndef other(): Atlas()\n",
    "tests/test_total.py":
      "import pytest\nfrom billing import total\ndef test_total():\n    total(2)\ndef test_other(): pass\n",
  },
  shop: {
    "cart.js": "export function checkout() {\n  return fetch('/invoices/drafts', { method: 'POST' });\n}\n",
    "cart.test.js":
      "import { test } from 'node:test';\nimport { checkout } from './cart.js';\ntest('pays', () => checkout());\n",
  },
};
