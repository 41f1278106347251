import { expect, test } from "vitest";
import { checkCalls } from "../support/link.ts";

test.each([
  ["pyproject.toml", 'tool.hatch.build.targets.wheel.packages = ["code/geo"]', "geo"],
  ["pyproject.toml", 'tool.hatch.build.sources = { "code/geo" = "maps/flat" }', "maps.flat"],
  ["hatch.toml", 'build = { packages = ["code/geo"], sources = { code = "maps" } }', "maps.geo"],
  ["hatch.toml", 'build.sources = ["code"]', "geo"],
  ["pyproject.toml", 'tool.uv.build-backend.module-root = "code"', "geo"],
  ["pyproject.toml", 'tool.poetry.packages = [{ include = "geo", from = "code" }]', "geo"],
  ["pyproject.toml", 'tool.poetry.packages = [{ include = "geo", from = "code", to = "maps" }]', "maps.geo"],
  ["pyproject.toml", 'tool.setuptools.package-dir = { maps = "none", "maps.flat" = "code/geo" }', "maps.flat"],
  ["setup.py", 'setup(package_dir={"": "code"})', "geo"],
  ["setup.py", "setup(**{'package_dir': dict(maps='code/geo')})", "maps"],
  ["setup.cfg", "[options]\npackage_dir =\n  other = none\n\n  # the maps\n  maps = code/geo", "maps"],
  ["setup.cfg", "[tool:pytest]\npythonpath = code", "geo"],
  ["pytest.ini", "[pytest]\npythonpath = . 'code'", "geo"],
  ["tox.ini", "[pytest]\npythonpath =\n  none\n  code", "geo"],
])("%s with %j puts the package on the path", async (manifest, text, name) => {
  const { modules } = await checkCalls(
    [
      ...[`#- ${manifest}`, text, "#- code/geo/__init__.py", "#- code/geo/area.py", "def area(): pass  # def: area"],
      ...["#- tests/test_area.py", `from ${name}.area import area`, "area()  # calls: area"],
    ].join("\n"),
  );
  expect(modules.find(({ path }) => path === "code/geo/area.py").name).toBe(`${name}.area`);
});

test("a module that is imported by its dotted name does not have its folder on the path", () =>
  checkCalls(`
    #- shop/__init__.py
    #- shop/jobs/csv.py
    def reader(): pass
    #- shop/jobs/celery.py
    def task(): pass
    #- shop/jobs/night.py
    import csv, celery
    from . import day
    csv.reader(); celery.task()  # calls: external
    #- shop/jobs/day.py
    import csv, celery
    def run():
        csv.reader()  # calls: external
        celery.task()  # calls: unresolved
    #- loose/views/html.py
    def escape(): pass
    #- loose/views/page.py
    import html
    def show(): html.escape()  # calls: external
  `));

test("a program, what it imports, and a test have theirs", () =>
  checkCalls(`
    #- shop/__init__.py
    #- shop/stock.py
    def count(): pass  # def: count
    #- shop/audit.py
    import stock
    if __name__ == "__main__": stock.count()  # calls: count
    #- shop/tools/run.py
    #!/usr/bin/env python
    #- shop/tools/steps.py
    import labels
    def go(): labels.draw()  # calls: draw
    #- shop/tools/labels.py
    def draw(): pass  # def: draw
    #- shop/tests/fakes.py
    def till(): pass  # def: till
    #- shop/tests/test_till.py
    import fakes
    fakes.till()  # calls: till
    #- games/random.py
    def choice(): pass  # def: choice
    #- games/time.py
    def sleep(): pass
    #- games/dice.py
    import random, time
    random.choice()  # calls: choice
    time.sleep()  # calls: external
  `));

test("the standard library comes before what is installed, and before a folder that is no package", () =>
  checkCalls(`
    #- other/pyproject.toml
    #- other/src/json.py
    def loads(): pass
    #- logging/config.py
    def fileConfig(): pass
    #- tools/redis.py
    import redis
    def connect(): redis.connect()  # calls: external
    #- main.py
    import json
    from logging.config import fileConfig
    json.loads(); fileConfig()  # calls: external
  `));
