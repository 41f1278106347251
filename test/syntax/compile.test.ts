// A copy of the package as npm installs it: no script has run, and nothing is compiled.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { packageRoot } from "../../project/installation.ts";
import { testWith } from "../support/programs.ts";
import { newFolder, writeTree } from "../support/project.ts";

function installation({ withAddon }: { withAddon: boolean }) {
  const folder = newFolder();
  const leftOut = withAddon ? /\.cache|compiled.*(javascript|cpp)\.node$/ : /\.cache|compiled$/;
  for (const name of ["package.json", "dist", "native"]) {
    cpSync(join(packageRoot, name), join(folder, name), {
      recursive: true,
      filter: (path) => !leftOut.test(path.slice(packageRoot.length)),
    });
  }
  symlinkSync(join(packageRoot, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

async function index(installed: string, env: object, more = {}) {
  const root = writeTree({ "a.js": "function greet() {}\nconst main = () => `${greet()}`\n", ...more });
  const brain = (...args: string[]) =>
    promisify(execFile)(process.execPath, [join(installed, "dist", "brain.js"), "--project", root, ...args], {
      env: { ...process.env, BRAIN_PARSER: "", ...env },
    });
  const { stderr } = await brain("build", "--skip", "embed,history");
  expect(JSON.parse((await brain("calls", "greet", "--json")).stdout).callers).toMatchObject([{ name: "main" }]);
  return { log: stderr, parser: JSON.parse((await brain("info", "--json")).stdout).parser };
}

const spoilPrebuilt = (installed: string, grammar = "javascript") =>
  writeFileSync(join(installed, `native/vendor/tree-sitter-${grammar}/prebuilt.node.gz`), gzipSync("another CPU's"));

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));

testWith("cc")("two first runs at once compile into the user's cache, if the installation takes no files", async () => {
  const installed = installation({ withAddon: false });
  // Permissions would not stop root.
  writeFileSync(join(installed, "native", "compiled"), "");
  // Optimising would take most of this test's time.
  const CC = join(newFolder(), "cc");
  writeFileSync(CC, '#!/bin/sh\nexec cc "$@" -O0\n', { mode: 0o755 });
  const env = { XDG_CACHE_HOME: newFolder(), TMPDIR: newFolder(), CC };
  const runs = await Promise.all([index(installed, env), index(installed, env)]);
  expect(runs.map(({ parser }) => parser)).toEqual(["addon", "addon"]);
  expect(filesIn(env.XDG_CACHE_HOME)).toContain("flat-tree.node");
  expect(filesIn(env.XDG_CACHE_HOME).filter((name) => !name.endsWith(".node"))).toEqual([]);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(await index(installed, env)).toEqual({ parser: "addon", log: expect.not.stringContaining("Compiling") });
});

testWith("cc")("a grammar whose binary does not load is compiled; until it can be, the parser is WASM", async () => {
  const installed = installation({ withAddon: true });
  spoilPrebuilt(installed);
  const XDG_CACHE_HOME = newFolder();
  const CC = join(newFolder(), "cc");
  writeFileSync(CC, '#!/bin/sh\n[ "$1" = --version ] || { echo "error: no headers" >&2; exit 1; }\n', { mode: 0o755 });
  expect(await index(installed, { XDG_CACHE_HOME, CC })).toEqual({
    parser: "wasm",
    log: expect.stringContaining("javascript did not compile: error: no headers"),
  });
  expect((await index(installed, { XDG_CACHE_HOME })).parser).toBe("addon");
  expect(readdirSync(XDG_CACHE_HOME)).toEqual([]);
});

testWith("cc")("the parser is WASM also if only a file's text called for the grammar that does not load", async () => {
  const installed = installation({ withAddon: true });
  spoilPrebuilt(installed, "cpp");
  const env = { XDG_CACHE_HOME: newFolder(), CC: join(installed, "no-compiler") };
  expect((await index(installed, env)).parser).toBe("addon");
  expect((await index(installed, env, { "b.h": "namespace a {\nclass B {};\n}\n" })).parser).toBe("wasm");
});

test("without a compiler it parses through WASM", async () => {
  const installed = installation({ withAddon: false });
  const env = { XDG_CACHE_HOME: newFolder(), CC: join(installed, "no-compiler") };
  expect((await index(installed, env)).parser).toBe("wasm");
  expect(existsSync(join(installed, "native", "compiled"))).toBe(false);
});

test("installing the package needs no script that compiles", () => {
  const { packages } = JSON.parse(readFileSync(join(packageRoot, "package-lock.json"), "utf8"));
  const scripted = Object.keys(packages).filter((path) => packages[path].hasInstallScript && !packages[path].dev);
  // Its script does nothing unless a build from source is asked for.
  expect(scripted).toEqual(["node_modules/@parcel/watcher"]);
});
