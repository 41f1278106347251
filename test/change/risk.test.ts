// A review says `high` or `unknown` only with a cause.
import { beforeAll, expect, test } from "vitest";
import { indexed } from "../history/support.ts";
import type { Ask } from "../support/ask.ts";
import { filesOf } from "../support/link.ts";
import { commit, git, newFolder, writeTree } from "../support/project.ts";

const callers = (name: string) => Array.from({ length: 9 }, (_, n) => `def ${name}_user${n}(): ${name}()`).join("\n");

const FILES: Record<string, string> = {
  ...filesOf(`
    #- package.json
    {
      "version": "1.0.0",
      "main": "a.js",
      "dependencies": {
        "left": "^1.2.0"
      }
    }
    #- pyproject.toml
    [tool.ruff]
    select = ["E"]
    [tool.pytest.ini_options]
    addopts = "-q"
    #- tests_e2e/helpers.py
    def open_page(): return 1
    #- yarn.lock
    left 1
    #- .github/workflows/ci.yml
    on: push # 1
    #- .golangci.yml
    version: 1
    #- static/site.css
    a { top: 1px }
    #- templates/page.html
    {% include "part.html" %} <img src="tested_helper.png">
    #- templates/part.html
    {{ 1 }}
    #- templates/orphan.html
    {{ 1 }}
    #- locales/de.json
    { "one": "1" }
    #- po/de.po
    msgstr "1"
    #- tests/fixtures/rows.csv
    1,2
    #- tsconfig.json
    { "exclude": ["ui/ToolBar.ts"] }
    #- ui/ToolBar.ts
    export function ToolBar() { return 1; }
    #- ui/Menu.ts
    class Menu { constructor(private a: A, private b: B) {} }
    #- forms.py
    LIMIT = 1
    class Ban:
        def post(self): return "ban"
        def find_scope(self): pass
    class Other:
        def post(self): pass
        def find_scope(self): pass
    def tidy(a='x'): pass
    #- log.py
    print("find_scope() failed")
    #- templates/topic.html
    {{ post.id }}
    #- .eslintrc.js
    module.exports = 1;
    #- .env.example
    SIZE=1
    #- .nvmrc
    18
    #- Dockerfile
    ARG TOOL_VERSION=3
    FROM --platform=linux/amd64 base:18-slim AS build
    EXPOSE 80
    #- compose.yml
    services:
      db:
        image: "store:15"
        environment:
          DB_PASSWORD: hunter2hunter2
    #- pom.xml
    <project><properties>
      <java.version>17</java.version>
      <forks>4</forks>
    </properties></project>
    #- app/build.gradle
    languageVersion = JavaLanguageVersion.of(17)
    sourceCompatibility = JavaVersion.VERSION_11
    #- job.rb
    puts 1
    #- templates/mail.html
    {{ make_title("a") }}
    #- titles.py
    def make_title(text): return "title"
    #- helpers.js
    function spare() { return 1; }
    function deliver() {}
    function taken() { return 1; }
    module.exports = { spare };
    module.exports.taken = taken;
    #- helpers.test.js
    test("loads", () => require("./helpers")[process.env.NAME]());
    #- docs/api.json
    { "description": "See tested_helper." }
    #- server.js
    const app = require("express")();
    function start() {}
    app.use((request, response, next) => next());
    app.get("/ping", () => 1);
    start();
    #- lib.py
    def tested_helper(): return "tested"
    def wide(): return "wide"
    def lonely(): return "lonely"
    def bare(): return "bare"
    def page(): return "page.html"
    class Mailer:
        def deliver(self): return "deliver"
    def relay(box): box.deliver()
    #- tests/test_lib.py
    from lib import Mailer, tested_helper, wide
    def test_all(): tested_helper(); wide(); Mailer().deliver()`),
  "money.py": `class Money:\n    def __eq__(self, other): return "money"\nclass Coin:\n    def __eq__(self, other): return "coin"\n${callers("Money")}\n`,
  "tests/test_money.py": "from money import Coin, Money\ndef test_equal(): assert Money() == Coin()\n",
  "users.py": `from lib import bare, wide\n${callers("wide")}\n${callers("bare")}\n`,
};

const root = newFolder();
let ask: Ask;
beforeAll(async () => {
  commit(root, "Start", FILES);
  ({ ask } = await indexed(root));
});

async function riskAfter(path: string, ...edits: [string, string][]) {
  git(root, "checkout", "--quiet", ".");
  writeTree({ [path]: edits.reduce((text, [old, now]) => text.replace(old, now), FILES[path]!) }, root);
  const { level, blind_spots } = (await ask("review")).risk;
  return { level, spots: blind_spots.filter((spot) => !spot.startsWith("The graph is older")) };
}

test.each([
  [".github/workflows/ci.yml", "1", "2", "low"],
  [".golangci.yml", "1", "2", "low"],
  ["static/site.css", "1", "2", "low"],
  ["locales/de.json", "1", "2", "low"],
  ["po/de.po", "1", "2", "low"],
  ["tests/fixtures/rows.csv", "1", "3", "low"],
  [".eslintrc.js", "1", "2", "low"],
  [".env.example", "1", "2", "low"],
  [".nvmrc", "18", "20", "medium"],
  ["package.json", "1.0.0", "1.1.0", "low"],
  ["package.json", "1.2.0", "2.0.0", "medium"],
  ["pyproject.toml", '"E"', '"F"', "low"],
  ["pyproject.toml", "-q", "-x", "unknown"],
  ["yarn.lock", "1", "2", "medium"],
  ["templates/part.html", "1", "2", "medium"],
  ["package.json", "a.js", "b.js", "unknown"],
  ["templates/orphan.html", "1", "2", "unknown"],
  ["job.rb", "1", "2", "unknown"],
  ["Dockerfile", "18-slim", "20-alpine@sha256:0a1b", "medium"],
  ["Dockerfile", "=3", "=4", "medium"],
  ["Dockerfile", "80", "81", "unknown"],
  ["Dockerfile", "base", "other", "unknown"],
  ["compose.yml", "15", "16", "medium"],
  ["pom.xml", "17", "21", "medium"],
  ["pom.xml", "4", "8", "unknown"],
  ["app/build.gradle", "17", "21", "medium"],
  ["app/build.gradle", "11", "17", "medium"],
])("in %s, %s for %s is %s", async (path, old, now, level) => {
  git(root, "checkout", "--quiet", ".");
  writeTree({ [path]: FILES[path]!.replace(old, now) }, root);
  const { risk } = await ask("review");
  expect([risk.level, risk.blind_spots.length > 0]).toEqual([level, level !== "low"]);
});

test("a changed hook wants a look only if its class is widely used", async () => {
  expect((await riskAfter("money.py", ['"money"', "1"])).level).toBe("medium");
  expect(await riskAfter("money.py", ['"coin"', "1"])).toEqual({ level: "unknown", spots: [] });
});

test("a picture's name, a manual's settings and a few guesses are no blind spots", async () => {
  expect((await riskAfter("lib.py", ['"tested"', "1"])).spots).toEqual([]);
  expect((await riskAfter("lib.py", ['"deliver"', "1"])).spots).toEqual([]);
  expect((await riskAfter("lib.py", ["deliver(self)", "deliver(self, at=0)"])).spots).toEqual([
    expect.stringContaining("same name"),
  ]);
});

test("untested code makes a wide change high only if much depends on that code", async () => {
  expect((await riskAfter("lib.py", ['"wide"', "1"], ['"lonely"', "1"])).level).toBe("medium");
  expect((await riskAfter("lib.py", ['"bare"', "1"])).level).toBe("high");
});

test("a mention is no alarm where another symbol or a file of that name explains it", async () => {
  expect((await riskAfter("forms.py", ['"ban"', "1"])).spots).toEqual([]);
  expect((await riskAfter("ui/ToolBar.ts", ["1", "2"])).spots).toEqual([]);
  await riskAfter("forms.py", ["    def find_scope(self): pass\n", ""]);
  expect((await ask("review")).mentions).toMatchObject([{ path: "log.py", is_likely: false }]);
});

test("a new value or layout is no new signature, and one that takes all that it took weighs less", async () => {
  await riskAfter("forms.py", ["= 1", "= 2"], ["(a='x')", '(\n  a="x",\n)']);
  expect((await ask("review")).api_changes).toEqual([]);
  expect((await riskAfter("lib.py", ["wide()", "wide(a=1)"])).level).toBe("medium");
  expect((await riskAfter("lib.py", ["wide()", "wide(a)"])).level).toBe("high");
});

test("a reformat changes no symbol, though another edit in its file does", async () => {
  const reformat: [string, string] = ['bare(): return "bare"', "bare(\n):\n    return 'bare'"];
  await riskAfter("lib.py", reformat);
  expect(await ask("review")).toMatchObject({ changed_symbols: [], tests: [], risk: { reasons: [] } });
  await riskAfter("ui/Menu.ts", ["private a: A, ", "\nprivate a: A,\n"]);
  expect((await ask("review")).changed_symbols).toEqual([]);
  await riskAfter("lib.py", reformat, ['"lonely"', '"lone ly"']);
  expect((await ask("review")).changed_symbols).toMatchObject([{ qualified_name: "lonely" }]);
});

test("a name that is gone is not sought in other languages", async () => {
  await riskAfter("lib.py", ["def lonely", "def alone"]);
  writeTree({ "server.js": FILES["server.js"]!.replace("function start() {}", "") + "\n" }, root);
  writeTree({ "helpers.js": FILES["helpers.js"]!.replace("function deliver() {}", "") }, root);
  expect((await ask("review")).broken_references.map(({ path }) => path)).toEqual(["server.js"]);
});

test("medium becomes unknown where something broken may be out of sight, and only there", async () => {
  const levelWith = async (path: string, old: string, now: string) => {
    await riskAfter("lib.py", ['"lonely"', "1"]);
    writeTree({ [path]: FILES[path]!.replace(old, now) }, root);
    return (await ask("review")).risk.level;
  };
  expect(await levelWith("job.rb", "1", "2")).toBe("unknown");
  expect(await levelWith("titles.py", "(text)", "(text, size)")).toBe("unknown");
  expect(await levelWith("titles.py", "(text)", "(text, size=1)")).toBe("medium");
  expect(await levelWith("package.json", "a.js", "b.js")).toBe("medium");
});

test("to export a function is not to use it, though a test may take it from there", async () => {
  for (const target of ["spare", "taken"])
    expect(await ask("impact", { target })).toMatchObject({ uses: [], possible_callers: [] });
  await riskAfter("helpers.js", ["1", "2"]);
  const { risk, tests } = await ask("review");
  expect(risk.reasons).toEqual(["Reach: only tests are known to depend on it."]);
  expect(tests).toMatchObject([{ path: "helpers.test.js" }]);
});

test("a new value selects the tests that load its file, though the graph lacks it", async () => {
  await riskAfter("lib.py", ["def wide", "LIMIT = 3\ndef wide"]);
  expect((await ask("review")).tests.map(({ path }) => path)).toEqual(["tests/test_lib.py"]);
});

test("a route is not said to run all that the file of its nameless middleware does", async () => {
  expect((await ask("impact", { target: "start" })).routes).toMatchObject([{ url: "/ping", relation: "may run it" }]);
});

test("rules that cannot be checked make even a medium risk unknown", async () => {
  writeTree({ ".brain/config.yaml": "rules: [{ name: r, acyclic: nowhere/ }]\n" }, root);
  const { level, spots } = await riskAfter("lib.py", ['"wide"', "1"]);
  expect([level, spots]).toEqual(["unknown", [expect.stringContaining("The rules were not checked")]]);
});

test("a helper of end-to-end tests is no untested code", async () => {
  writeTree({ ".brain/config.yaml": null }, root);
  await riskAfter("tests_e2e/helpers.py", ["1", "2"]);
  expect((await ask("review")).untested).toEqual([]);
});
