// Bundles the web view into dist/web/. Each screen and each grammar is a file of its own, loaded when it is first shown.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

export async function buildWeb() {
  const { metafile } = await build({
    entryPoints: ["web/app/main.tsx", "web/app/styles/index.css", "web/app/icon.svg"],
    outdir: "dist/web",
    entryNames: "[name]-[hash]",
    loader: { ".svg": "copy" },
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: true,
    metafile: true,
    logLevel: "warning",
  });
  const built = (source) =>
    Object.entries(metafile.outputs).find(
      ([, { entryPoint, inputs }]) => (entryPoint ?? Object.keys(inputs)[0]) === source,
    )[0];
  const page = readFileSync("web/app/index.html", "utf8");
  writeFileSync(
    "dist/web/index.html",
    page.replace(/"\.\/([^"]+)"/g, (_, source) => `"/assets/${basename(built(`web/app/${source}`))}"`),
  );
}
