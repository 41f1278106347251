import { beforeAll, expect, test } from "vitest";
import { indexed } from "../history/support.ts";
import type { Ask } from "../support/ask.ts";
import { writeTree } from "../support/project.ts";

let ask: Ask;

beforeAll(async () => {
  const root = writeTree({
    "web/package.json": '{ "devDependencies": { "vitest": "3", "jest": "29" } }',
    "pom.xml": "<project/>",
    "CMakeLists.txt": "enable_testing()\nadd_test(NAME sums COMMAND sums)\n",
    "web/sum.ts": "export function viaVitest() {}\nexport function viaJest() {}\n",
    "web/sum.test.ts": `import { beforeEach, describe, it } from "vitest";
      import { viaVitest } from "./sum";
      describe("sums", () => {
        beforeEach(() => viaVitest());
        it("adds up", () => {});
      });
      it("is elsewhere", () => {});`,
    "web/other.spec.ts": `import { test } from "@jest/globals";
      import { viaJest } from "./sum";
      test("adds up", () => viaJest());`,
    "web/shared.ts": "export function viaShared() {}",
    "web/contract.ts": 'import { it } from "vitest";\nexport const contract = (run) => it("works", () => run());',
    "web/shared.test.ts": `import { describe } from "vitest";
      import { contract } from "./contract";
      import { viaShared } from "./shared";
      describe("keeps the contract", () => contract(() => viaShared()));`,
    "plain.js": "exports.viaNode = function () {};",
    "plain.test.js": `const { test } = require("node:test");
      const { viaNode } = require("./plain");
      test("adds up", () => viaNode());`,
    "go.mod": "module example.com/sums\n",
    "sums/sum.go": `package sums
      type Adder interface{ ViaGo() }
      type fast struct{}
      func (fast) ViaGo() {}
      func Run(adder Adder) { adder.ViaGo() }`,
    "sums/sum_test.go": 'package sums\nimport "testing"\nfunc TestRun(t *testing.T) { Run(fast{}) }\n',
    "shop/shop.go": "package shop\nfunc ViaTestify() {}\nfunc ViaSetup() {}\n",
    "shop/shop_test.go": `package shop
      import "github.com/stretchr/testify/suite"
      type Shop struct{ suite.Suite }
      func (s *Shop) SetupTest() { ViaSetup() }
      func (s *Shop) TestOpens() { ViaTestify() }
      type double struct{}
      func (double) TestConnection() error { ViaTestify(); return nil }`,
    "Cargo.toml": '[package]\nname = "sums"\n',
    "src/lib.rs": `pub fn via_cargo() {}
      #[cfg(test)]
      mod tests {
        #[test]
        fn adds_up() { super::via_cargo(); }
      }`,
    "src/main/java/Sum.java": "class Sum { static void viaJunit() {} }",
    "src/test/java/SumTest.java": `import org.junit.jupiter.api.Test;
      class SumTest { @Test void addsUp() { Sum.viaJunit(); } }`,
    "sum.h": "void ViaGtest();\n",
    "sum.cc": '#include "sum.h"\nvoid ViaGtest() {}\n',
    "sum_test.cc": '#include "gtest/gtest.h"\n#include "sum.h"\nTEST(Sums, AddsUp) { ViaGtest(); }\n',
  });
  ({ ask } = await indexed(root));
});

test.each([
  ["viaVitest", "adds up", "(cd ./web && npx vitest run sum.test.ts)"],
  ["viaShared", "keeps the contract", "(cd ./web && npx vitest run shared.test.ts)"],
  ["viaJest", "adds up", "(cd ./web && npx jest --runTestsByPath other.spec.ts)"],
  ["viaNode", "adds up", "node --test plain.test.js"],
  ["fast.ViaGo", "TestRun", "go test ./sums -run '^(TestRun)$'"],
  ["ViaTestify", "TestOpens", "go test ./shop"],
  ["ViaSetup", "TestOpens", "go test ./shop"],
  ["via_cargo", "adds_up", "cargo test --no-fail-fast"],
  ["viaJunit", "addsUp", "mvn test -Dtest=SumTest"],
  [
    "ViaGtest",
    "AddsUp",
    "cmake -S . -B build && cmake --build build && GTEST_FILTER='*Sums*' ctest --test-dir build --output-on-failure --no-tests=error",
  ],
])("%s is run by %s", async (target, name, command) => {
  expect(await ask("tests", { target })).toMatchObject({ results: [{ name }], commands: [{ command }] });
});
