/** Fails if source folders import each other in a circle. ESLint cannot tell, since it looks at one file at a time. */
import { readFileSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { importCircles } from "./import-circles.ts";

const { include } = JSON.parse(readFileSync("tsconfig.json", "utf8")) as { include: string[] };
const paths = include
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
  .filter((path) => /\.tsx?$/.test(path));

const sources = new Map(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(path, "utf8")]));
for (const { folder, imports } of importCircles(sources)) {
  console.error(`${folder} lies on a circle of imports:\n  ${imports.join("\n  ")}`);
  process.exitCode = 1;
}
