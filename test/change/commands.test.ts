// The commands for runners that take too long to install. real-runners.test.ts runs the others.
import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { runCommands } from "../../query/change/run-commands.ts";
import { configuredCommand } from "../../query/change/runners/configured.ts";
import { pathArguments, shellWord } from "../../query/change/runners/runner.ts";
import { loadSuite } from "../../query/change/suite.ts";
import { indexed } from "../history/support.ts";
import { commit, configureUser, newFolder, runBrain, writeTree } from "../support/project.ts";

const spec = (head = "") => `${head}\ntest("it", () => {});\n`;
const npm = (scripts: object, ...names: string[]) =>
  JSON.stringify({ scripts, devDependencies: Object.fromEntries(names.map((name) => [name, "*"])) });
const junit = (head: string, body = "@Test void adds() {}") => `import org.junit.jupiter.api.*;\n${head} { ${body} }\n`;
const manage = (settings: string) => `import django\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "${settings}")\n`;
const DJANGO_TEST = "from django.test import TestCase\nclass PageTest(TestCase):\n    def test_it(self): pass\n";
const composer = (scripts: object, name = "php") => JSON.stringify({ scripts, "require-dev": { [name]: "^11" } });
const phpunit = (head: string) => `<?php ${head} extends \\PHPUnit\\Framework\\TestCase { function testIt() {} }`;
const PYTEST = "def test_it(): pass\n";
const FAILSAFE = "<plugin><artifactId>maven-failsafe-plugin</artifactId><goal>integration-test</goal></plugin>";
const LENIENT = "-Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false";

/** By the folder that each lies in: its files, and the command for its first file, or null for none. */
const PROJECTS: Record<string, [Record<string, string>, string | null]> = {
  django: [
    { "shop/tests.py": DJANGO_TEST, "manage.py": manage("site.settings.local"), "site/settings/test.py": "" },
    "python manage.py test --settings=site.settings.test shop.tests",
  ],
  "pytest-django": [
    { "shop/tests.py": PYTEST, "manage.py": manage("site.settings") },
    "DJANGO_SETTINGS_MODULE=site.settings python -m pytest shop/tests.py",
  ],
  "django-configured": [
    { "tests.py": DJANGO_TEST, "manage.py": manage("a"), "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = b\n" },
    "python -m pytest tests.py",
  ],
  "django-app": [
    { "tests/test_a.py": DJANGO_TEST, "setup.py": "", "tests/settings.py": "INSTALLED_APPS = []\n" },
    "python -m django test --settings=tests.settings tests.test_a",
  ],
  "django-unknown": [{ "test_a.py": DJANGO_TEST, "setup.py": "" }, null],
  mixin: [
    {
      "base.py": "import unittest\nclass StoreTests(unittest.TestCase):\n    def test_it(self): pass\n",
      "test_disk.py": "from base import StoreTests\nclass DiskTest(StoreTests): pass\n",
      "setup.py": "",
    },
    "python -m unittest base test_disk",
  ],
  phpunit: [
    { "tests/ATest.php": phpunit("class ATest"), "composer.json": composer({}, "phpunit/phpunit") },
    "./vendor/bin/phpunit tests/ATest.php",
  ],
  "composer-script": [
    {
      "tests/ATest.php": phpunit("class ATest"),
      "composer.json": composer({ test: "@php vendor/bin/phpunit -c ci.xml" }),
    },
    "composer test -- tests/ATest.php",
  ],
  artisan: [
    {
      "tests/ATest.php": phpunit("class ATest"),
      "composer.json": composer({ test: ["@php artisan config:clear", "@php artisan test"] }, "nunomaduro/collision"),
      artisan: "",
    },
    "php artisan test tests/ATest.php",
  ],
  pest: [
    {
      "tests/a.php": "<?php it('adds', fn () => 1);",
      "composer.json": composer({ test: "pint && pest" }, "pestphp/pest"),
    },
    "./vendor/bin/pest tests/a.php",
  ],
  xctest: [
    {
      "Tests/ShopTests/Base.swift": "import XCTest\nclass Base: XCTestCase { func testIt() {} }",
      "Tests/ShopTests/Disk.swift": "import XCTest\nclass Disk: Base {}",
      "Package.swift": 'let package = Package(targets: [.testTarget(name: "ShopTests")])',
    },
    String.raw`swift test --filter '\.(Base|Disk)\b'`,
  ],
  "swift-testing": [
    {
      "Checks/CartTests.swift":
        "import Testing\n@Test func adds() {}\nstruct Cart { struct Sum { @Test func rounds() {} } }",
      "Package.swift": 'let package = Package(targets: [.testTarget(name: "Checks", path: "Checks/")])',
    },
    String.raw`swift test --filter '\.(Cart|adds)\b'`,
  ],
  xunit: [
    {
      "Kit/StoreTests.cs": "public abstract class StoreTests { [Fact] public void Saves() {} }",
      "Kit/Kit.csproj": "<Project/>",
      "Disk/DiskTests.cs": "public class DiskTests : StoreTests {} public class ZipTests : DiskTests {}",
      "Disk/Disk.csproj": '<Project><ProjectReference Include="../Kit/Kit.csproj"/></Project>',
    },
    "dotnet test xunit/Disk/Disk.csproj --filter 'FullyQualifiedName~DiskTests|FullyQualifiedName~ZipTests'",
  ],
  "xunit-platform": [
    {
      "t/CartTests.cs": "namespace Shop; class CartTests { class Sums { [Theory] void Adds() {} } }",
      "t/T.csproj": "<Project/>",
      "global.json": '{ "test": { "runner": "Microsoft.Testing.Platform" } }',
    },
    "dotnet test --project t/T.csproj --filter-class '*CartTests*'",
  ],
  "mstest-sdk": [
    { "ATests.cs": "class ATests { [TestMethod] void Adds() {} }", "A.csproj": '<Project Sdk="MSTest.Sdk/3.6.1"/>' },
    "dotnet test mstest-sdk/A.csproj -- --filter 'FullyQualifiedName~ATests'",
  ],
  "no-csproj": [{ "BTests.cs": "class BTests { [Test] void Adds() {} }" }, null],
  xcode: [
    {
      "AppTests/ATests.swift": "import XCTest\nclass ATests: XCTestCase { func testIt() {} }",
      "Package.swift": 'let package = Package(targets: [.testTarget(name: "KitTests")])',
    },
    null,
  ],
  uv: [{ "test_a.py": PYTEST, "pyproject.toml": "", "uv.lock": "" }, "uv run python -m pytest test_a.py"],
  "own-python": [
    { "test_a.py": PYTEST, "pyproject.toml": "", "poetry.lock": "", ".venv/bin/python": "" },
    "./.venv/bin/python -m pytest test_a.py",
  ],
  nest: [
    {
      "test/a.e2e-spec.ts": spec(),
      "package.json": npm({ test: "jest", "test:e2e": "jest -c test/e2e.json" }, "jest"),
    },
    "npx jest -c test/e2e.json --runTestsByPath test/a.e2e-spec.ts",
  ],
  "no-jest": [{ "a.test.js": spec("jest.fn();"), "package.json": npm({ test: "echo none && exit 1" }) }, null],
  "react-scripts": [
    { "src/a.test.js": spec("jest.fn();"), "package.json": npm({ test: "react-scripts test" }, "react-scripts") },
    "npx react-scripts test --watchAll=false --runTestsByPath src/a.test.js",
  ],
  mocha: [
    { "test/a.js": spec(), "package.json": npm({ test: "nyc mocha --ui tdd -r tsx --recursive test --exit" }) },
    "npx mocha --ui tdd -r tsx --recursive --exit test/a.js",
  ],
  secret: [{ "a.test.js": spec(), "package.json": npm({ test: "DB=hunter2 vitest" }) }, "npm test -- --run a.test.js"],
  release: [
    { "a.test.js": spec(), "package.json": npm({ release: "make && vitest run && npm publish" }, "vitest") },
    "npx vitest run a.test.js",
  ],
  runtimes: [
    {
      "src/lambda/a.test.ts": spec(),
      "bun/a.test.ts": spec(),
      "package.json": npm({ test: "tsc && vitest", bun: "bun test bun/*", "test:lambda": "vitest --project lambda" }),
    },
    "npx vitest run src/lambda/a.test.ts",
  ],
  playwright: [
    {
      "e2e/[id].spec.ts": spec('import { test } from "./fixtures";'),
      "e2e/fixtures.ts": 'import { test as base } from "@playwright/test";\nexport const test = base.extend({});',
      "package.json": npm({ test: "vitest" }, "vitest", "@playwright/test"),
    },
    String.raw`npx playwright test 'e2e/\[id\].spec.ts'`,
  ],
  cypress: [
    { "src/a.cy.tsx": spec(), "package.json": npm({ test: "jest" }, "jest", "cypress") },
    "npx cypress run --component --spec src/a.cy.tsx",
  ],
  angular: [
    {
      "b/a.spec.ts": spec(),
      "angular.json": '{ "projects": { "a": { "root": "" }, "b": { "root": "b" } } }',
      "package.json": npm({ test: "ng test" }, "@angular/cli", "vitest"),
    },
    "npx ng test b --watch=false --include=b/a.spec.ts",
  ],
  ava: [{ "[id].test.js": spec('import test from "ava";'), "package.json": npm({}, "ava") }, "npx ava '?id?.test.js'"],
  bun: [{ "a.test.ts": spec('import { test } from "bun:test";'), "package.json": "{}" }, "bun test ./a.test.ts"],
  deno: [
    { "a_test.ts": 'Deno.test("it", () => {});', "deno.json": '{ "tasks": { "test": "deno test --allow-net" } }' },
    "deno test --allow-net a_test.ts",
  ],
  yarn: [{ "a.test.js": spec(), "package.json": npm({}, "mocha"), ".pnp.cjs": "" }, "yarn run mocha a.test.js"],
  "own-script": [{ "a.test.js": spec(), "package.json": npm({ test: "node run.js" }) }, "npm test"],
  "bad-manifest": [{ "a.test.js": spec(), "package.json": '{ "scripts": { "test": 1 }, "devDependencies": [' }, null],
  "maven-base": [
    {
      "src/test/java/Base.java": junit("abstract class Base"),
      "src/test/java/PlainTest.java": "class PlainTest extends Base {}",
      "pom.xml": "<project/>",
      mvnw: "",
    },
    "./mvnw test -Dtest=PlainTest",
  ],
  "maven-modules": [
    {
      "a/src/test/java/ATest.java": junit("class ATest", "@Nested class In { @Test void adds() {} }"),
      "a/pom.xml": "<project/>",
      "pom.xml": "<project><module>a</module><properties><skipTests>true</skipTests></properties></project>",
    },
    `mvn test '-Dtest=ATest,ATest$*' ${LENIENT} -pl a -am -DskipTests=false`,
  ],
  failsafe: [
    {
      "src/test/java/AIT.java": junit("class AIT"),
      "pom.xml": `<project><profiles><profile><id>its</id>${FAILSAFE}</profile></profiles></project>`,
    },
    `mvn verify -Dit.test=AIT -Dtest=none ${LENIENT} -Pits`,
  ],
  gradle: [
    {
      "app/src/intTest/java/BTest.java": junit("class BTest"),
      "app/build.gradle": "tasks.register('slow', Test) { testClassesDirs = sourceSets.intTest.output.classesDirs }",
      "settings.gradle": "rootProject.name = 'shop'\ninclude 'app'",
      gradlew: "",
    },
    "./gradlew --info :app:slow --tests BTest",
  ],
  kotest: [
    {
      "src/commonTest/kotlin/Carts.kt":
        'import io.kotest.core.spec.style.StringSpec\nclass CartSpec : StringSpec({ "is not abstract" {} })\n',
      "build.gradle.kts": 'plugins { kotlin("multiplatform") }\nkotlin { jvm("desktop"); js() }',
    },
    "gradle --info desktopTest --tests CartSpec",
  ],
  "kotlin-native": [
    {
      "src/nativeTest/kotlin/CartTest.kt": "class CartTest { @Test fun adds() {} }\n",
      "build.gradle.kts": 'plugins { kotlin("multiplatform") }\nkotlin { linuxX64() }',
    },
    "gradle --info allTests",
  ],
  "both-builds": [
    { "src/test/java/CTest.java": junit("class CTest"), "build.gradle": "", gradlew: "", "pom.xml": "<project/>" },
    "./gradlew --info test --tests CTest",
  ],
  "no-build": [{ "DTest.java": junit("class DTest") }, null],
  catch2: [
    {
      "test/a.cpp": '#include <catch2/catch.hpp>\nTEST_CASE("adds") {}\n',
      "test/CMakeLists.txt": "project(tests)\nadd_executable(sums a.cpp)\n",
      "CMakeLists.txt": "project(sum)\n",
    },
    "cmake -S catch2/test -B catch2/test/build && cmake --build catch2/test/build && ./catch2/test/build/sums",
  ],
  boost: [
    {
      "a_test.cpp": "BOOST_AUTO_TEST_CASE(adds) {}\n",
      "CMakeLists.txt": 'option(SUM_BUILD_TESTS "" OFF)\ninclude(CTest)\nadd_test(a a)\n',
    },
    "cmake -S boost -B boost/build -DSUM_BUILD_TESTS=ON && cmake --build boost/build && " +
      "ctest --test-dir boost/build --output-on-failure --no-tests=error",
  ],
  meson: [
    { "a_test.cpp": '#include "doctest.h"\nTEST_CASE("adds") {}\n', "meson.build": "", "_build/meson-info/a": "" },
    "meson test -C meson/_build --print-errorlogs",
  ],
  make: [{ "a_test.c": "TEST(adds) {}\n", Makefile: "check: all\n" }, "make -C make check"],
};

describe("detected commands", () => {
  let project: Awaited<ReturnType<typeof indexed>>;
  beforeAll(async () => {
    const root = newFolder();
    for (const [folder, [files]] of Object.entries(PROJECTS)) writeTree(files, join(root, folder));
    project = await indexed(root);
  });

  test.each(Object.entries(PROJECTS))("%s", async (folder, [files, expected]) => {
    const path = `${folder}/${Object.keys(files)[0]}`;
    const { commands, commands_note } = await runCommands(project.graph, await loadSuite(project.graph), [{ path }]);
    const inFolder = commands.map(({ command }) => command.replace(new RegExp(`^\\(cd ./${folder} && (.*)\\)$`), "$1"));
    expect(inFolder).toEqual(expected === null ? [] : [expected]);
    expect(commands_note).toEqual(expected === null ? expect.stringContaining(path) : undefined);
  });

  test("the frameworks of C++ are told apart", async () => {
    const { files } = await loadSuite(project.graph);
    const paths = ["catch2/test/a.cpp", "meson/a_test.cpp", "boost/a_test.cpp"];
    expect(paths.map((path) => files.get(path)?.framework)).toEqual(["catch2", "doctest", "boost"]);
  });
});

const SUMS = {
  "sum.js": "export const two = () => 2;",
  "sum.test.js": 'import { two } from "./sum";\nit("is", () => two());',
};

test("every answer says that a runner is unknown, and then where tests.command came from", async () => {
  const root = newFolder();
  commit(root, "Start", SUMS);
  writeTree({ "sum.js": "export const two = () => 3;" }, root);
  const { ask } = await indexed(root);
  const questions = [["tests", "two"], ["recommend-tests", "sum.js"], ["review"], ["review", "--format", "markdown"]];
  const texts = () => questions.map((args) => runBrain(root, args).stdout);

  const note = /runner is not known for sum\.test\.js.*set tests\.command/;
  expect(await ask("review")).toMatchObject({ commands: [], commands_note: expect.stringMatching(note) });
  for (const text of texts()) expect(text).toMatch(note);

  writeTree({ ".brain/config.yaml": "tests:\n  command: ./run {files}\n" }, root);
  for (const text of texts()) expect(text).toContain("# tests.command in .brain/config.yaml\n./run sum.test.js");

  writeTree({ ".brain/config.yaml": 'tests:\n  command: "make\\e[8m; rm x"\n' }, root);
  await expect(ask("tests", { target: "two" })).rejects.toThrow(/config\.yaml:2: tests\.command must be one line/);
});

test("a graph that is read far from its checkout takes the runner from its own texts", async () => {
  const root = writeTree(SUMS, join(newFolder(), "web"));
  const parent = writeTree({ "web/package.json": npm({ test: "mocha --exit" }) }, join(root, ".."));
  const { graph } = await indexed(parent);
  renameSync(root, `${root}-gone`);
  expect((await runCommands(graph, await loadSuite(graph), [{ path: "web/sum.test.js" }])).commands).toEqual([
    { runner: "mocha", command: "(cd ./web && npx mocha --exit sum.test.js)" },
  ]);
});

test("too many files are run by folder", () => {
  const paths = Array.from({ length: 200 }, (_, n) => `tests/part${n % 2}/test_${n}.py`);
  expect(pathArguments(paths)).toEqual(["tests/part0", "tests/part1"]);
});

describe.skipIf(process.platform === "win32")("paths stay text", () => {
  const sample = (units: string) =>
    fc.sample(fc.string({ unit: fc.constantFrom(...units), minLength: 1 }), { seed: 1, numRuns: 40 });
  const echoed = (line: string) => execFileSync("sh", ["-c", line], { encoding: "utf8" }).split("\0").slice(0, -1);

  test("a shell reads back any word", () => {
    const words = ["", ...sample("a '\"$`\\;*~!\né")];
    expect(echoed(`printf '%s\\0' ${words.map(shellWord).join(" ")}`)).toEqual(words);
  });

  test.each([
    String.raw`printf '%s\0' {files}`,
    String.raw`sh -c "printf '%s\0' {files}"`,
    String.raw`sh -c 'printf "%s\0" {files}'`,
    String.raw`FILES={files} sh -c 'eval "set -- $FILES"; printf "%s\0" "$@"'`,
  ])("%s", (template) => {
    const paths = [...new Set([...sample("a '\"`\\;*~!&\né"), "{files}"])];
    expect(echoed(configuredCommand(template, paths))).toEqual(paths);
  });

  test("make is not handed a dollar", () => {
    expect(configuredCommand("make F={files}", ["app/$(shell id)/a.py", "b.py"])).toBe("make F='app b.py'");
  });
});

test("the user's own tests.command is named as theirs", async () => {
  configureUser({ tests: { command: "just test" } });
  const { ask } = await indexed(writeTree({ ...SUMS, ".brain/config.yaml": "" }));
  expect((await ask("tests", { target: "two" })).commands).toEqual([
    { runner: "tests.command", command: "just test", source: join(process.env.XDG_CONFIG_HOME!, "brain/config.yaml") },
  ]);
});
