/** The file that a path means: by its ending, as a folder's index, or as the source of what a package builds. */
import { inFolder } from "../../facts/keys.ts";
import type { Decl } from "../../facts/model.ts";
import { fromFolder } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { COMPONENT_FILE } from "../source/component-names.ts";
import { isDeclarationFile } from "../vocabulary.ts";
import { entryFiles, packageIn, plainFiles } from "./packages.ts";
import { configsIn } from "./tsconfig.ts";

/** How the importing file spells paths. */
export interface Spelling {
  readonly isJavaScript: boolean;
  /** What may stand before an ending, as `.ios` does, in the order in which to try them. */
  readonly suffixes: readonly string[];
}

/** The endings to try, in order. TypeScript sees a `.d.ts` file in place of the code beside it; JavaScript the code. */
const FOR_TYPESCRIPT = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const FOR_JAVASCRIPT = [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];

const ENDING = /(?:\.d)?\.([cm]?)[jt]sx?$/;

/** A path with an ending stands for all that is compiled to it or from it: `a.mjs` for `a.mts` too. */
function fileAt(cx: Linker, path: string, { isJavaScript, suffixes }: Spelling): Decl | undefined {
  const written = ENDING.exec(path);
  const stem = path.slice(0, written?.index);
  const withEnding = (ending: string): Decl | undefined =>
    firstOf(suffixes, (suffix) => cx.index.file(stem + suffix + ending));
  const endings = isJavaScript ? FOR_JAVASCRIPT : FOR_TYPESCRIPT;
  // `a.svelte` may also mean `a.svelte.ts`, and Vue's bundlers let an import leave out `.vue`.
  if (!written)
    return (
      (COMPONENT_FILE.test(path) ? cx.index.file(path) : undefined) ??
      firstOf(endings, withEnding) ??
      withEnding(".vue")
    );
  const exact = isJavaScript || /tsx?$/.test(path) ? withEnding(written[0]) : undefined;
  return (
    exact ??
    firstOf(endings, (ending) => {
      const formatted = ending.replace(/\.([jt]s)$/, `.${written[1]}$1`);
      return ENDING.exec(formatted)![1] === written[1] ? withEnding(formatted) : undefined;
    })
  );
}

const fileOrIndex = (cx: Linker, path: string, spelling: Spelling): Decl | undefined =>
  fileAt(cx, path, spelling) ?? fileAt(cx, inFolder(path, "index"), spelling);

const BUILD_FOLDER = /^(dist|build|lib|out|output|es|esm|cjs|mjs|commonjs|umd|types|typings|dts)$/;

/** Where the source may be of a file that a package builds: by its tsconfig, or else by custom. */
function sourcesOf(cx: Linker, folder: string, target: string): string[] {
  const built = fromFolder(folder, target.replace(ENDING, ""));
  const configured = configsIn(cx, folder).flatMap(({ places: { rootDir, outDir = [], declarationDir = [] } }) =>
    [...outDir, ...declarationDir]
      .filter((output) => built.startsWith(`${output}/`))
      .flatMap((output) =>
        (rootDir ?? [inFolder(folder, "src"), folder]).map((root) => fromFolder(root, built.slice(output.length + 1))),
      ),
  );
  const tails = [fromFolder("", target.replace(ENDING, ""))];
  for (let tail = tails[0]!; tail.includes("/") && BUILD_FOLDER.test(tail.split("/")[0]!);)
    tails.push((tail = tail.slice(tail.indexOf("/") + 1)));
  const stems = [
    ...configured,
    ...["src", "source", "lib", ""].flatMap((root) => tails.map((tail) => fromFolder(fromFolder(folder, root), tail))),
  ];
  // `a.mts` and `a.cts` may lie side by side, each the source of one format.
  const format = ENDING.exec(target)?.[1];
  return format ? stems.flatMap((stem) => [`${stem}.${format}js`, stem]) : stems;
}

/** The first of a package's targets that is in the project, or else the source of one that is not built. */
export function fileOfPackage(
  cx: Linker,
  folder: string,
  targets: readonly string[],
  spelling: Spelling,
): Decl | undefined {
  const present = targets.flatMap((target) => fileOrIndex(cx, fromFolder(folder, target), spelling) ?? []);
  const code = spelling.isJavaScript ? present.find(({ file }) => !isDeclarationFile(file.path)) : undefined;
  return (
    code ??
    present[0] ??
    firstOf(targets, (target) => firstOf(sourcesOf(cx, folder, target), (path) => fileOrIndex(cx, path, spelling)))
  );
}

export function fileOrFolder(
  cx: Linker,
  path: string,
  spelling: Spelling,
  isFolder: boolean = false,
): Decl | undefined {
  const file = isFolder ? undefined : fileAt(cx, path, spelling);
  const manifest = file ? undefined : packageIn(cx, path);
  // `exports` is for those who import a package by its name, but may be all that tells of its entry.
  if (manifest)
    return (
      fileOfPackage(cx, path, plainFiles(manifest, "."), spelling) ??
      fileOfPackage(cx, path, entryFiles(manifest, "."), spelling)
    );
  return file ?? fileAt(cx, inFolder(path, "index"), spelling);
}
