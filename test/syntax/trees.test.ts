import { execa } from "execa";
import { describe, expect } from "vitest";
import { languageOf, languages } from "../../languages/registry.ts";
import { packageRoot } from "../../project/installation.ts";
import { SAMPLES } from "../languages/samples.ts";
import { testWith } from "../support/programs.ts";
import { writeTree } from "../support/project.ts";

const files = Object.entries(SAMPLES)
  .flatMap(([language, sample]) => Object.entries(sample).map(([path, text]) => [`${language}/${path}`, text]))
  .concat([["view.tsx", "export const View = <T,>({ größe }: Props<T>) => <p id={`a${größe}`}>形状 🟦 {größe}</p>;\n"]])
  .filter(([path]) => languageOf(path));
const grammarOf = (path) => languages[languageOf(path)].grammar(path);

describe.runIf(process.platform === "linux")("under AddressSanitizer", () => {
  testWith("cc")("the addon gives tree-sitter's own trees, of broken text too", async () => {
    const repository = writeTree(Object.fromEntries(files));
    const target = ["--silent", "--old-file=build", "check-trees", `REPO=${repository}`, "BENCH_FLAGS=--mutations 12"];
    const { stdout } = await execa("make", target, { cwd: packageRoot });
    const names = files.map(([path]) => grammarOf(path).name);
    const expected = [...new Set(names)].map(
      (name) =>
        `${name}: ${13 * names.filter((other) => other === name).length} trees, ${name === "swift" ? "not compared" : "0 differ"}`,
    );
    expect(stdout.split("\n").sort()).toEqual(expected.sort());
  });
});
