// Compiles the flat-tree addon. It never fails: without the addon, `brain` parses through WASM.
import { execFileSync } from "node:child_process";
import { renameSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCES = ["flat-tree.c", "arena.h", "driver.h", "shortcuts.h"];
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const [source, addon] = [beside(SOURCES[0]), beside("flat-tree.node")];
const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

function compile() {
  const library = join(folderOf("tree-sitter-runtime"), "vendor", "tree-sitter", "lib");
  const includes = [join(library, "src"), join(library, "include"), join(folderOf("node-api-headers"), "include")];
  const flags = [
    "-O3",
    // The library's arrays are grown through a pointer of another type.
    "-fno-strict-aliasing",
    "-std=gnu11",
    "-DNDEBUG",
    "-fPIC",
    "-shared",
    "-fvisibility=hidden",
    "-DTREE_SITTER_HIDE_SYMBOLS",
  ];
  if (process.platform === "darwin") flags.push("-undefined", "dynamic_lookup");
  const output = `${addon}.${process.pid}`;
  execFileSync(process.env.CC || "cc", [...flags, ...includes.map((folder) => `-I${folder}`), source, "-o", output], {
    stdio: "pipe",
  });
  renameSync(output, addon);
}

try {
  const built = statSync(addon, { throwIfNoEntry: false });
  if (!built || SOURCES.some((name) => built.mtimeMs < statSync(beside(name)).mtimeMs)) compile();
} catch (error) {
  console.warn(`brain will parse through WASM, which is slower, because its addon did not compile: ${error.message}`);
}
