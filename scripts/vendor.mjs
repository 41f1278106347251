// Copies into native/vendor/ what brain needs of tree-sitter and its grammars. The package ships that folder instead of
// depending on theirs, which are five times its size and may run node-gyp when they are installed.
import { hash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, rmSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { gzipSync } from "node:zlib";

const VENDOR = "native/vendor";
const DIGEST = join(VENDOR, "DIGEST");

/** Only this machine's binaries are kept. On any other, a grammar is compiled from its source. */
const PREBUILT = new RegExp(`^prebuilds/${process.platform}-${process.arch}/[^/]+\\.node$`);
const GRAMMAR_FILES = /^(?!.*(php_only|parser_abi))(LICENSE|[^/]+\.wasm|common\/[^/]+\.h|(\w+\/)?src\/.+\.[ch])$/;
const OTHER_FILES = {
  "tree-sitter-runtime": /^(LICENSE|vendor\/tree-sitter\/lib\/.+(\.[ch]|LICENSE))$/,
  "node-api-headers": /^(LICENSE|include\/.+\.h)$/,
  // Swift's own package has no WASM.
  "@cursorless/tree-sitter-wasms": /^(LICENSE|out\/tree-sitter-swift\.wasm)$/,
};

const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const packages = Object.keys(devDependencies).filter((name) => name in OTHER_FILES || /(^|\/)tree-sitter-/.test(name));

/** These are mostly generated tables, which shrink to a tenth or less. */
const ZIPPED = /(?<!\/lib\/src)\/parser\.c$|\.(wasm|node)$/;

function copyPackage(name) {
  const source = join("node_modules", name);
  for (const path of readdirSync(source, { recursive: true }).map((path) => path.replaceAll(sep, "/"))) {
    const isPrebuilt = !(name in OTHER_FILES) && PREBUILT.test(path);
    if (!isPrebuilt && !(OTHER_FILES[name] ?? GRAMMAR_FILES).test(path)) continue;
    const target = join(VENDOR, name, isPrebuilt ? "prebuilt.node" : path);
    mkdirSync(dirname(target), { recursive: true });
    const bytes = readFileSync(join(source, path));
    if (ZIPPED.test(path)) writeFileSync(`${target}.gz`, gzipSync(bytes));
    else writeFileSync(target, bytes);
  }
}

/** The digest stands for all that a compiled binary depends on, and names the folder in which those are kept. */
export function vendor() {
  const inputs = [
    "scripts/vendor.mjs",
    "languages/syntax/compile.ts",
    ...readdirSync("native").flatMap((file) => (/\.[ch]$/.test(file) ? [join("native", file)] : [])),
    ...packages.map((name) => join("node_modules", name, "package.json")),
  ];
  const digest = hash("sha256", Buffer.concat(inputs.map((file) => readFileSync(file)))).slice(0, 16);
  if (existsSync(DIGEST) && readFileSync(DIGEST, "utf8") === digest) return;
  for (const folder of [VENDOR, "native/compiled"]) rmSync(folder, { recursive: true, force: true });
  packages.forEach(copyPackage);
  writeFileSync(DIGEST, digest);
}
