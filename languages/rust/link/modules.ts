/** The module tree, which `mod` declarations make and folders only suggest. */
import { posix } from "node:path";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";
import { Flag, enclosing, has, isModule, type Decl, type Outline } from "../../facts/model.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { crateAt, listedCrate } from "./cargo.ts";
import { moduleFiles, moduleKey } from "../vocabulary.ts";

export const moduleAround = (scope: Decl): Decl => enclosing(scope, isModule)!;

/** The file that `mod name;` means. */
export function fileOf(cx: Linker, declaration: Decl): Decl | undefined {
  return cx.memo.cached(declaration, "file", () => {
    const paths = moduleFiles(declaration, crateAt(cx, declaration.file.path) !== undefined);
    return firstOf(paths, (path) => cx.index.file(path));
  });
}

/** The `mod` that brings a file in; of several, the nearest to it. */
export function declarationOf(cx: Linker, file: Decl): Decl | undefined {
  return cx.memo.cached(file, "declaration", () => {
    const { path } = file.file;
    if (listedCrate(cx, path)) return undefined;
    const distance = (decl: Decl): number => posix.relative(folderOf(decl.file.path), path).split("/").length;
    const declarations = cx.index.published(moduleKey(path)).filter((decl) => fileOf(cx, decl) === file);
    return declarations.sort((a, b) => distance(a) - distance(b))[0];
  });
}

/** Whether every `mod` that brings a file in is test code, though the file does not show that itself. */
export function isTestOnly(cx: Linker, { root, path }: Outline): boolean {
  const isForTests = (declaration: Decl): boolean =>
    enclosing(declaration, (scope) => has(scope, Flag.Test)) !== undefined || isTestOnly(cx, declaration.file);
  const judge = (): boolean =>
    declarationOf(cx, root) !== undefined &&
    cx.index.published(moduleKey(path)).every((each) => fileOf(cx, each) !== root || isForTests(each));
  return !has(root, Flag.Test) && cx.memo.cached(root, "test only", judge) === true;
}

/** For a file that only a macro or a build script declares: the module that its folder belongs to. */
function customaryParent(cx: Linker, { file: { path } }: Decl): Decl | undefined {
  if (crateAt(cx, path) || /^(lib|main)\.rs$/.test(baseNameOf(path))) return undefined;
  const folder = folderOf(baseNameOf(path) === "mod.rs" ? folderOf(path) : path);
  const paths = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => inFolder(folder, name))];
  return firstOf(paths, (each) => cx.index.file(each));
}

/** The reverse of `customaryParent`. */
export function undeclaredModule(cx: Linker, parent: Decl, name: string): Decl | undefined {
  if (parent.kind !== "file") return undefined;
  const folder = parent.file.path.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, "");
  const file = firstOf([`${name}.rs`, `${name}/mod.rs`], (each) => cx.index.file(inFolder(folder, each)));
  return file && !declarationOf(cx, file) && customaryParent(cx, file) === parent ? file : undefined;
}

function parentOf(cx: Linker, module: Decl): Decl | undefined {
  const scope = module.parent ?? declarationOf(cx, module)?.parent;
  return scope ? moduleAround(scope) : customaryParent(cx, module);
}

/** A module, then each one above it, up to the root of its crate. */
export function ancestry(cx: Linker, module: Decl): readonly Decl[] {
  return cx.memo.cached(module, "ancestry", () => {
    const modules: Decl[] = [];
    for (let each: Decl | undefined = module; each && !modules.includes(each); each = parentOf(cx, each))
      modules.push(each);
    return modules;
  })!;
}

export const crateRootOf = (cx: Linker, scope: Decl): Decl => ancestry(cx, scope.file.root).at(-1)!;

function segmentOf(cx: Linker, module: Decl): string {
  if (module.kind === "namespace") return module.name;
  const { path } = module.file;
  const byPlace = baseNameOf(path.replace(/(^|\/)(src\/)?(mod|lib|main)\.rs$|\.rs$/i, "")) || "crate";
  return declarationOf(cx, module)?.name ?? crateAt(cx, path)?.name ?? byPlace;
}

/** A module is named by its path from the crate's name on. */
export function moduleNames(cx: Linker, file: Outline): ModuleName[] {
  const modules = ancestry(cx, file.root);
  const segments = modules.map((module) => cx.memo.cached(module, "segment", () => segmentOf(cx, module)));
  return modules.flatMap((module, i) =>
    module.kind === "file" ? [{ path: module.file.path, name: segments.slice(i).reverse().join("::") }] : [],
  );
}
