// Bundles the command and each entry point into dist/, and fills native/vendor/.
import { chmodSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { buildWeb } from "./build-web.mjs";
import { vendor } from "./vendor.mjs";

// Before version 11, `npm pack --ignore-scripts` runs `prepare` all the same, which would take dist/ from under the tests.
if (process.env.npm_command === "pack" && process.env.npm_config_ignore_scripts === "true") process.exit();

// A development dependency is bundled: loading it from node_modules, a file at a time, would slow every command.
// An ES module with a default export has to be one, since the command loads the others with require().
// These are bundled too, but have to be installed, for their binaries, as a peer, or for code that loads them late.
const BUNDLED = ["@duckdb/node-bindings", "zod", "yaml", "jsonc-parser"];

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const packages = Object.keys({
  ...manifest.dependencies,
  ...manifest.peerDependencies,
});
const workers = readdirSync("workers").filter((file) => file.endsWith(".entry.ts"));

// yargs lays out its help on every run. That is plain ASCII, and string-width takes longer to load than all of yargs.
const plainHelp = {
  name: "plain-help",
  setup(bundler) {
    bundler.onResolve({ filter: /^string-width$/ }, ({ importer }) =>
      importer.includes("node_modules") ? { path: "length", namespace: "plain-help" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "plain-help" }, () => ({
      contents: "export default (text) => text.length;",
    }));
  },
};

const common = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20.19",
  // Node starts a CommonJS file sooner than an ES module. What is imported with `import()` still runs only then.
  format: "cjs",
  supported: { "dynamic-import": false },
  external: [...packages.filter((name) => !BUNDLED.includes(name)), "*.node"],
  // Its CommonJS form requires its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  plugins: [plainHelp],
  // Less text to compile at each start. Names are kept, so that a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: "warning",
};

/** Builds a bundle that project/bundle.ts runs. The digest in its name keeps the compiled code of another build from being used. */
async function buildCached(entry, name) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    entryNames: `${name}-[hash]`,
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '(function (require, moduleUrl, module) { "use strict";' },
    footer: { js: "})" },
    write: false,
  });
  const [{ path, text }] = outputFiles;
  // esbuild escapes all but the characters in patterns. One of those would double the size of the whole text in V8.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
  return basename(path);
}

vendor();
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
const program = await buildCached("cli/main.ts", "program");
const jobs = await buildCached("workers/jobs.ts", "jobs");
await build({
  ...common,
  entryPoints: [
    { in: "cli/launch.ts", out: "brain" },
    { in: "query/sql/limited.entry.ts", out: "limited.entry" },
    ...workers.map((file) => ({ in: `workers/${file}`, out: basename(file, ".ts") })),
  ],
  define: {
    PROGRAM_BUNDLE: JSON.stringify(program),
    JOBS_BUNDLE: JSON.stringify(jobs),
    "import.meta.url": "moduleUrl",
  },
  banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
});
await build({
  ...common,
  entryPoints: ["storage/remote/s3.entry.ts", "workspace/queue/bullmq.entry.ts"],
  entryNames: "[name]",
  // Their ES modules can be pruned. BullMQ's other backends, and its optional addon, are never loaded.
  mainFields: ["module", "main"],
  external: ["pg", "@valkey/valkey-glide", "msgpackr-extract"],
  minifyIdentifiers: true,
  keepNames: true,
});
chmodSync("dist/brain.js", 0o755);
await buildWeb();
