// Runs a TypeScript file of this project, which Node 20 cannot do by itself: node scripts/run.mjs FILE [ARGUMENT...]
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const [file] = process.argv.splice(2, 1);
const outfile = resolve(".cache", "run", `${basename(file, ".ts")}.mjs`);
await build({
  entryPoints: [file],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});
await import(pathToFileURL(outfile).href);
