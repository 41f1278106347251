// Each project has a test that fails. Every printed command is run by a shell, and must fail and show why.
import { execFileSync, spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { indexed } from "../history/support.ts";
import { testWith } from "../support/programs.ts";
import { writeTree, type Tree } from "../support/project.ts";

// Go compiles its standard library on first use, which is quicker without optimising or vetting it.
const env = { ...process.env, NODE_OPTIONS: "", NO_COLOR: "1", GOFLAGS: "-vet=off '-gcflags=all=-N -l'" };

/** Each chosen test fails with its own word in `shown`. A test that was not chosen would print STRAY. */
async function expectFailures(root: string, files: string[], shown: string[]) {
  const { ask } = await indexed(root);
  const { commands, commands_note } = await ask("recommend-tests", { files });
  const outputs = commands.map(({ command }: { command: string }) => {
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd: root, env, encoding: "utf8" });
    expect(status, `${command}\n${stdout}`).not.toBe(0);
    expect(stdout, command).toMatch(/WRONG_\w/);
    return stdout;
  });
  for (const word of shown) expect(outputs.join()).toContain(`WRONG_${word}`);
  expect(outputs.join()).not.toContain("STRAY");
  expect(commands_note).toBeUndefined();
}

const check = (tree: Tree, files: string[], shown: string[]) => expectFailures(writeTree(tree), files, shown);

const script = (from: string, body: string) => `import { test } from "${from}";\ntest("it", () => { ${body} });\n`;
const throws = (word: string) => `throw new Error("WRONG_" + ${word})`;

test("node --test keeps the script's loader, drops its linter and glob, and takes brackets in a path as they are", () =>
  check(
    {
      "package.json": JSON.stringify({
        type: "module",
        scripts: { test: "eslint . && TZ=UTC node --import ./load.js --test 'src/**/*.test.js'" },
      }),
      "load.js": 'globalThis.LOADED = "loaded";',
      "src/a.test.js": script("node:test", throws("LOADED")),
      "src/[id]/it's.test.js": script("node:test", throws("process.env.TZ")),
      "src/b.test.js": script("node:test", throws('"STRAY"')),
    },
    ["src/a.test.js", "src/[id]/it's.test.js"],
    ["loaded", "UTC"],
  ));

test("a script that builds its tests first is run itself", () =>
  check(
    {
      "package.json": JSON.stringify({ scripts: { pretest: "cp a.test.ts out.mjs", test: "node --test out.mjs" } }),
      "a.test.ts": script("node:test", throws('"built"')),
    },
    ["a.test.ts"],
    ["built"],
  ));

test("vitest runs where a workspace configures it, also for a file that names jest", () => {
  const root = writeTree({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest" }, devDependencies: { vitest: "*" } }),
    "vitest.config.js": 'export default { cacheDir: ".cache", test: { globals: true, setupFiles: ["./setup.js"] } };',
    "setup.js": 'globalThis.SET = "set"; globalThis.jest = vi;',
    "packages/sum/package.json": "{}",
    "packages/sum/a.test.js": `it("is", () => { jest.fn(); ${throws("SET")} });`,
    "packages/sum/b.test.js": script("vitest", throws('"STRAY"')),
  });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  return expectFailures(root, ["packages/sum/a.test.js"], ["set"]);
});

const unittest = (head: string, word: string) =>
  `import unittest\n${head}\nclass SumTest(unittest.TestCase):\n    def test_it(self):\n        self.fail("WRONG_" + ${word})\n`;

testWith("python")("unittest finds tests in folders that are no packages", () =>
  check(
    {
      "test/near.py": 'NEAR = "near"',
      "test/test_a.py": unittest("from near import NEAR", "NEAR"),
      "test/test_b.py": unittest("", '"STRAY"'),
      "checks/own.py": 'OWN = "own"',
      "checks/test_a.py": unittest("from .own import OWN", "OWN"),
    },
    ["test/test_a.py", "checks/test_a.py"],
    ["near", "own"],
  ),
);

testWith("pytest")("pytest runs test files and packages that have one name", () => {
  const failing = (word: string) => `import shop\ndef test_it():\n    assert 0, "WRONG_" + "${word}"\n`;
  return check(
    {
      "shop.py": "",
      "a/tests/test_x.py": failing("a"),
      "b/tests/test_x.py": failing("b"),
      "c/tests/__init__.py": "",
      "c/tests/test_c.py": failing("c"),
      "d/tests/__init__.py": "",
      "d/tests/test_d.py": failing("d"),
    },
    ["shop.py"],
    ["a", "b", "c", "d"],
  );
});

testWith("go")("go test gets the tags of each file, in its own module", () => {
  const failing = (constraint: string, name: string) =>
    `//go:build ${constraint}\n\npackage sum\nimport "testing"\nfunc Test${name}(t *testing.T) { t.Fatal("WRONG_${name}") }\n`;
  return check(
    {
      "api/go.mod": "module example.com/sum\n",
      "api/a_test.go": failing("slow && !(short || windows)", "A"),
      "api/b_test.go": failing("!slow", "B"),
      "api/c_test.go": failing("!short", "STRAY"),
    },
    ["api/a_test.go", "api/b_test.go"],
    ["A", "B"],
  );
});

testWith("cargo")("cargo test gets the features of modules and targets, and runs examples in documentation", () => {
  const crate = (name: string, rest = "") =>
    `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;
  const failing = (word: string) => `#[test]\nfn ${word.toLowerCase()}() { panic!("WRONG_{}", "${word}") }\n`;
  return check(
    {
      "Cargo.toml": '[workspace]\nmembers = ["a", "b", "c"]\nresolver = "2"\n',
      "a/Cargo.toml": crate("a", "[features]\nfast = []\n"),
      "a/src/lib.rs": `#[cfg(feature = "fast")]\nmod fast;\n#[cfg(not(feature = "fast"))]\n${failing("slow")}`,
      "a/src/fast.rs": failing("fast"),
      "b/Cargo.toml": crate("b", '[features]\ndb = []\n[[test]]\nname = "db"\nrequired-features = ["db"]\n'),
      "b/tests/db.rs": failing("db"),
      "b/tests/other.rs": failing("STRAY"),
      "c/Cargo.toml": crate("c"),
      "c/src/lib.rs":
        '/// ```\n/// panic!("WRONG_{}", c::word());\n/// ```\npub fn word() -> &\'static str { "doc" }\n',
    },
    ["a/src/lib.rs", "a/src/fast.rs", "b/tests/db.rs", "c/src/lib.rs"],
    ["fast", "slow", "db", "doc"],
  );
});

testWith(
  "cmake",
  "g++",
  "GoogleTest",
)("ctest runs the code as it is, in the folder that is configured", () => {
  const root = writeTree({
    ".gitignore": "out\n",
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
      project(sum CXX)
      enable_testing()
      find_package(GTest REQUIRED)
      include(GoogleTest)
      add_executable(sums word.cc sum_test.cc)
      target_link_libraries(sums GTest::gtest_main)
      gtest_discover_tests(sums)`,
    "word.cc": 'const char *word() { return "STRAY"; }\n',
    "sum_test.cc": '#include <gtest/gtest.h>\nconst char *word();\nTEST(Sum, Two) { FAIL() << "WRONG_" << word(); }\n',
  });
  execFileSync("sh", ["-c", "cmake -B out/debug && cmake --build out/debug"], { cwd: root, stdio: "pipe" });
  writeTree({ "word.cc": 'const char *word() { return "new"; }\n' }, root);
  return expectFailures(root, ["sum_test.cc"], ["new"]);
});

test("tests.command hands paths through make as they are", () =>
  check(
    {
      ".brain/config.yaml": 'tests:\n  command: "make test FILES={files}"\n',
      Makefile: "test:\n\tnode --test $(FILES)\n",
      "a.test.mjs": script("node:test", throws('"a"')),
      "it's; echo.test.mjs": script("node:test", throws('"b"')),
      "c.test.mjs": script("node:test", throws('"STRAY"')),
    },
    ["a.test.mjs", "it's; echo.test.mjs"],
    ["a", "b"],
  ));

testWith("phpunit")("PHPUnit runs several files, and the tests of an abstract class in its heirs", () => {
  const suite = (head: string, word?: string) =>
    `<?php namespace Shop; ${head} { ${word ? `function testIt() { $this->fail("${word}"); }` : ""} }`;
  const base = "extends \\PHPUnit\\Framework\\TestCase";
  return check(
    {
      "phpunit.xml": '<phpunit bootstrap="tests/Store.php"/>',
      "tests/Store.php": suite(`abstract class Store ${base}`, "WRONG_inherited"),
      "tests/disk/DiskTest.php": suite("class DiskTest extends Store"),
      "tests/CartTest.php": suite(`class CartTest ${base}`, "WRONG_cart"),
      "tests/BigCartTest.php": suite(`class BigCartTest ${base}`, "STRAY"),
    },
    ["tests/Store.php", "tests/CartTest.php"],
    ["inherited", "cart"],
  );
});
