/** `swift test`, which runs XCTest and Swift Testing alike. */
import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { isBelow, type TestFile } from "../suite.ts";
import { heirsOf } from "./heirs.ts";
import { byWay, commandIn, escapeRegExp, fits, type Runner } from "./runner.ts";
import type { Surroundings } from "./surroundings.ts";

const MANIFEST = "Package.swift";

/** A package may lie beside an Xcode project, whose tests it does not build. */
function packageOf(around: Surroundings, { path }: TestFile): string | undefined {
  return around.foldersWith(path, MANIFEST).find((folder) => {
    const text = around.text(folder, MANIFEST);
    const start = text.search(/\btestTarget\b/);
    const named = Array.from(text.slice(start).matchAll(/\bpath:\s*"([^"]*)"/g), ([, each]) => each!);
    const isInside = (each: string): boolean => isBelow(path, posix.join(folder, each).replace(/\/$/, ""));
    return start >= 0 && ["Tests", "Sources", ...named].some(isInside);
  });
}

/** A test is known as `Module.Suite/test`, or as `Module.test()` outside a suite. A name in backticks may be any text. */
function filterFor(qualifiedNames: readonly string[]): string[] {
  const names = distinct(qualifiedNames.map((name) => name.split(".")[0]!)).sort();
  const words = names.filter((name) => /^\w+$/.test(name));
  const others = names.filter((name) => !words.includes(name)).map(escapeRegExp);
  const filter = ["--filter", [...(words.length > 0 ? [`\\.(${words.join("|")})\\b`] : []), ...others].join("|")];
  return names.length > 0 && fits(filter) ? filter : [];
}

export const swift: Runner = {
  family: "swift",
  async runs(files, around) {
    const heirs = await heirsOf(around.graph, files);
    return byWay(files, (file) => packageOf(around, file)).map(([folder, own]) => {
      const paths = new Set(own.map(({ path }) => path));
      const inheriting = heirs.filter(({ origin }) => paths.has(origin)).map((heir) => heir.qualified_name);
      const filter = filterFor([...own.flatMap(({ cases }) => cases), ...inheriting]);
      return { runner: "swift", command: commandIn(folder, ["swift", "test", ...filter]), files: own };
    });
  },
};
