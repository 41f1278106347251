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
    #- job.rb
    puts 1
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
  ["package.json", "1.0.0", "1.1.0", "low"],
  ["package.json", "1.2.0", "2.0.0", "medium"],
  ["pyproject.toml", '"E"', '"F"', "low"],
  ["pyproject.toml", "-q", "-x", "unknown"],
  ["yarn.lock", "1", "2", "medium"],
  ["templates/part.html", "1", "2", "medium"],
  ["package.json", "a.js", "b.js", "unknown"],
  ["templates/orphan.html", "1", "2", "unknown"],
  ["job.rb", "1", "2", "unknown"],
])("in %s, %s for %s is %s", async (path, old, now, level) => {
  git(root, "checkout", "--quiet", ".");
  writeTree({ [path]: FILES[path]!.replace(old, now) }, root);
  const { risk } = await ask("review");
  expect([risk.level, risk.blind_spots.length > 0]).toEqual([level, level !== "low"]);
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
