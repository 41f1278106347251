// The programs that some tests need besides Node, make and git. `.ci/run` installs them all, and allows no skipped test.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "vitest";

const runs = (program: string, ...args: string[]) => spawnSync(program, args).status === 0;

const IS_INSTALLED = {
  cc: () => process.platform !== "win32" && runs(process.env.CC || "cc", "--version"),
  clang: () => runs("clang", "--version"),
  "g++": () => runs("g++", "--version"),
  FAISS: () => existsSync("/usr/include/faiss/Index.h"),
  python: () => runs("python", "--version"),
  pytest: () => runs("python", "-m", "pytest", "--version"),
  go: () => runs("go", "version"),
  cargo: () => runs("cargo", "--version"),
  phpunit: () => runs("phpunit", "--version"),
  cmake: () => runs("cmake", "--version"),
  GoogleTest: () => existsSync("/usr/include/gtest/gtest.h"),
  chromium: () => runs(process.env.BRAIN_BROWSER ?? "chromium", "--version"),
  Redis: () => runs("redis-server", "--version"),
  SeaweedFS: () => runs("weed", "version"),
  ps: () => runs("ps", "-A"),
};

/** `test`, for a test that is skipped unless these are installed. */
export function testWith(...programs: (keyof typeof IS_INSTALLED)[]) {
  const missing = programs.filter((program) => !IS_INSTALLED[program]()).join(" and ");
  return (name: string, body: () => unknown) => {
    if (!missing) return test(name, body);
    console.warn(`Skipped for want of ${missing}: ${name}`);
    test.skip(`${name} (needs ${missing})`, body);
  };
}
