/** Finds the file that a specifier means, as TypeScript, Node and the bundlers would. */
import { isBuiltin } from "node:module";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { has, type Decl, type Outline } from "../../facts/model.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, firstOf, staticOf, type Maybe } from "../../evaluator/values.ts";
import { MODULE, ambientModuleKey, isDeclarationFile } from "../vocabulary.ts";
import { publishedFor } from "./globals.ts";
import { asObject } from "./manifests.ts";
import { PACKAGE_MARK } from "./outside.ts";
import { entryFiles, mappedTargets, packageFolder, packageIn, splitSpecifier } from "./packages.ts";
import { aliasedPaths, configsIn } from "./tsconfig.ts";

/** The endings to try, in order. TypeScript sees a `.d.ts` file in place of the code beside it; JavaScript the code. */
type Endings = readonly string[];
const FOR_TYPESCRIPT: Endings = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const FOR_JAVASCRIPT: Endings = [".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts"];

const ENDING = /(?:\.d)?\.([cm]?)[jt]sx?$/;

/** A path with an ending stands for all that is compiled to it or from it: `a.mjs` for `a.mts` too. */
function fileAt(cx: Linker, path: string, endings: Endings): Decl | undefined {
  const written = ENDING.exec(path);
  const exact = written && (endings === FOR_JAVASCRIPT || /tsx?$/.test(path)) ? cx.index.file(path) : undefined;
  if (exact || !written) return exact ?? firstOf(endings, (ending) => cx.index.file(path + ending));
  const [stem, format] = [path.slice(0, written.index), written[1]!];
  return firstOf(endings, (ending) => {
    const formatted = ending.replace(/\.([jt]s)$/, `.${format}$1`);
    return ENDING.exec(formatted)![1] === format ? cx.index.file(stem + formatted) : undefined;
  });
}

const fileOrIndex = (cx: Linker, path: string, endings: Endings): Decl | undefined =>
  fileAt(cx, path, endings) ?? fileAt(cx, inFolder(path, "index"), endings);

const BUILD_FOLDER = /^(dist|build|lib|out|output|es|esm|cjs|mjs|commonjs|umd|types|typings|dts)$/;

/** Where the source may be of a file that a package builds: by its tsconfig, or else by custom. */
function sourcesOf(cx: Linker, folder: string, target: string): string[] {
  const built = fromFolder(folder, target.replace(ENDING, ""));
  const configured = configsIn(cx, folder).flatMap(({ rootDir, outDir, declarationDir }) =>
    [outDir, declarationDir].flatMap((output) => {
      if (output === undefined || !built.startsWith(`${output}/`)) return [];
      const roots = rootDir === undefined ? [inFolder(folder, "src"), folder] : [rootDir];
      return roots.map((root) => fromFolder(root, built.slice(output.length + 1)));
    }),
  );
  const tails = [fromFolder("", target.replace(ENDING, ""))];
  for (let tail = tails[0]!; tail.includes("/") && BUILD_FOLDER.test(tail.split("/")[0]!);)
    tails.push((tail = tail.slice(tail.indexOf("/") + 1)));
  return [
    ...configured,
    ...["src", "source", "lib", ""].flatMap((root) => tails.map((tail) => fromFolder(fromFolder(folder, root), tail))),
  ];
}

/** The first of a package's targets that is in the project, or else the source of one that is not built. */
function fileOfPackage(cx: Linker, folder: string, targets: readonly string[], endings: Endings): Decl | undefined {
  const present = targets.flatMap((target) => fileOrIndex(cx, fromFolder(folder, target), endings) ?? []);
  const code = endings === FOR_JAVASCRIPT ? present.find(({ file }) => !isDeclarationFile(file.path)) : undefined;
  return (
    code ??
    present[0] ??
    firstOf(targets, (target) => firstOf(sourcesOf(cx, folder, target), (path) => fileOrIndex(cx, path, endings)))
  );
}

function fileOrFolder(cx: Linker, path: string, endings: Endings, isFolder: boolean): Decl | undefined {
  const file = isFolder ? undefined : fileAt(cx, path, endings);
  const manifest = file ? undefined : packageIn(cx, path);
  if (manifest) return fileOfPackage(cx, path, entryFiles(manifest, "."), endings);
  return file ?? fileAt(cx, inFolder(path, "index"), endings);
}

/** `#name`, which the nearest package.json maps. */
function privateImport(cx: Linker, from: string, specifier: string, endings: Endings): Decl | undefined {
  const folder = upward(from).find((each) => packageIn(cx, each));
  if (folder === undefined) return undefined;
  return fileOfPackage(cx, folder, mappedTargets(asObject(packageIn(cx, folder)!.imports), specifier), endings);
}

/** In a file that is a module, `declare module` only adds to one that is declared elsewhere. */
function declaredModule(cx: Linker, from: string, specifier: string): Decl | undefined {
  const declared = publishedFor(cx, from, ambientModuleKey(specifier)).filter(({ file }) => !has(file.root, MODULE));
  return declared.find(({ file }) => file.isPrelude) ?? declared[0];
}

/** Finding an entry takes dozens of tries where it is not built, and every package of a workspace asks for it. */
const entryOf = (cx: Linker, folder: string, subpath: string, endings: Endings): Decl | undefined =>
  cx.memo.cachedIn(cx.project, "entries", `${endings[0]} ${folder} ${subpath}`, () =>
    fileOfPackage(cx, folder, entryFiles(packageIn(cx, folder) ?? {}, subpath), endings),
  );

function bareModule(cx: Linker, from: string, specifier: string, endings: Endings): Maybe {
  const aliased = firstOf(aliasedPaths(cx, from, specifier), (path) => fileOrFolder(cx, path, endings, false));
  const file = aliased ?? (specifier.startsWith("#") ? privateImport(cx, from, specifier, endings) : undefined);
  if (file) return staticOf(file);
  if (isBuiltin(specifier) || specifier.startsWith("node:")) return external(specifier);
  const { name, subpath } = splitSpecifier(specifier);
  const folder = packageFolder(cx, from, name);
  const module = folder === undefined ? declaredModule(cx, from, specifier) : entryOf(cx, folder, subpath, endings);
  if (module) return staticOf(module);
  // No package can have a name such as `@/a` or `~/a`: it is an alias that the manifests do not explain.
  return folder === undefined && /^(@[^/]|\w)/.test(specifier) ? external(PACKAGE_MARK + specifier) : undefined;
}

/** The nearest folder with a manifest. In all the folders below it, a bare specifier means the same. */
function configuredFolder(cx: Linker, folder: string): string {
  if (folder === "") return folder;
  const isConfigured = (): boolean => packageIn(cx, folder) !== undefined || configsIn(cx, folder).length > 0;
  return cx.memo.cachedIn(cx.project, "configured folder", folder, () =>
    isConfigured() ? folder : configuredFolder(cx, folderOf(folder)),
  )!;
}

const endingsFor = (from: Outline): Endings => (from.language === "javascript" ? FOR_JAVASCRIPT : FOR_TYPESCRIPT);

/** The file that one target in a package's manifest means, as another file would find it. */
export const fileOfTarget = (cx: Linker, from: Outline, folder: string, target: string): Decl | undefined =>
  fileOfPackage(cx, folder, [target], endingsFor(from));

export function resolveModule(cx: Linker, from: Outline, written: string): Maybe {
  const folder = folderOf(from.path);
  const endings = endingsFor(from);
  const specifier = written.replace(/\?.*/, "");
  if (!/^\.\.?(\/|$)/.test(specifier)) {
    const home = configuredFolder(cx, folder);
    return cx.memo.cached(cx.project, `${from.language} ${home} ${specifier}`, () =>
      bareModule(cx, home, specifier, endings),
    );
  }
  const path = fromFolder(folder, specifier);
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
  return cx.memo.cachedIn(cx.project, from.language, isFolder ? `${path}/` : path, () => {
    const file = fileOrFolder(cx, path, endings, isFolder);
    return file && staticOf(file);
  });
}
