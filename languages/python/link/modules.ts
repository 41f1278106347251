/** Finds the file that an import means, as the interpreter would with the project's source roots on its path. */
import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";
import type { Decl, Outline } from "../../facts/model.ts";
import { nearestTo, sharedFolders } from "../../evaluator/foreign.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { external, firstOf, staticOf, type Maybe, type Value } from "../../evaluator/values.ts";
import { folderKey, folderNameKey, packageKey } from "../vocabulary.ts";

/** The standard modules whose names the prelude declares. */
const PRELUDE_MODULES = new Set(["builtins", "typing", "typing_extensions", "collections", "collections.abc"]);
const SOURCE_FOLDERS = ["src", "lib", "python"];

/** A namespace package is named by its folder, after this mark. */
const FOLDER_MARK = "/";

const packageFile = (cx: Linker, folder: string): Decl | undefined =>
  cx.index.file(inFolder(folder, "__init__.py")) ?? cx.index.file(inFolder(folder, "__init__.pyi"));

/** The regular package or module at a path without its extension. */
function regularModule(cx: Linker, path: string): Maybe {
  const root = packageFile(cx, path) ?? cx.index.file(`${path}.py`) ?? cx.index.file(`${path}.pyi`);
  return root && staticOf(root);
}

const namespacePackage = (cx: Linker, folder: string): Maybe =>
  folder === "" || cx.index.isPublished(folderKey(folder))
    ? { kind: "package", name: FOLDER_MARK + folder, file: undefined }
    : undefined;

export const submodule = (cx: Linker, folder: string, name: string): Maybe =>
  regularModule(cx, inFolder(folder, name)) ?? namespacePackage(cx, inFolder(folder, name));

/** The folder in which a module has its submodules, if it is a package. */
export function folderOfPackage(module: Value): string | undefined {
  if (module.kind === "package") return module.name.startsWith(FOLDER_MARK) ? module.name.slice(1) : undefined;
  const path = module.kind === "static" && module.decl.kind === "file" ? module.decl.file.path : "";
  return baseNameOf(path).startsWith("__init__.") ? folderOf(path) : undefined;
}

/** The strings under the keys that name source folders, for setuptools, Poetry, Hatch, PDM, maturin and pytest. */
function configuredFolders(value: unknown, isFolder: boolean = false): string[] {
  if (typeof value === "string") return isFolder ? [value] : [];
  if (typeof value !== "object" || value === null) return [];
  const namesFolders = (key: string): boolean =>
    /^(package-dir|where|from|sources|python-source|pythonpath)$/.test(key);
  return Object.entries(value).flatMap(([key, inner]) =>
    configuredFolders(inner, namesFolders(key) || (isFolder && /^\d*$/.test(key))),
  );
}

function foldersInManifest(path: string, text: string): string[] {
  if (path.endsWith(".cfg"))
    return [...text.matchAll(/^(?:where\s*=|(?:package_dir\s*=)?\s*=)[ \t]*(\S+)\s*$/gm)].map((match) => match[1]!);
  try {
    return configuredFolders(parseToml(text).tool);
  } catch {
    return [];
  }
}

/** The source roots of every distribution in the project. */
function declaredRoots(cx: Linker): string[] {
  const roots = cx.memo.cached(cx.project, "roots", () => {
    const manifests = ["pyproject.toml", "setup.cfg"].flatMap((name) => cx.index.manifestsNamed(name));
    const configured = manifests.flatMap((path) =>
      foldersInManifest(path, cx.index.manifest(path) ?? "").map((folder) =>
        posix.join(folderOf(path), folder).replace(/^\.$|\/$/, ""),
      ),
    );
    const projects = [...manifests, ...cx.index.filesNamed("setup.py")]
      .map(folderOf)
      .filter((folder) => !packageFile(cx, folder));
    return [...new Set([...configured, ...projects.flatMap((folder) => [inFolder(folder, "src"), folder])])];
  });
  return roots ?? [];
}

const rootsOffering = (cx: Linker, name: string): string[] =>
  cx.memo.cachedIn(cx.project, "offering", name, () => declaredRoots(cx).filter((root) => submodule(cx, root, name))) ??
  [];

/** The folders around a file that can be on the path, nearest first: those that are not packages themselves. */
function rootsAround(cx: Linker, folder: string): string[] {
  const roots = cx.memo.cachedIn(cx.project, "around", folder, () => {
    const own = folder !== "" && packageFile(cx, folder) ? [] : [folder, inFolder(folder, "src")];
    return folder === "" ? own : [...own, ...rootsAround(cx, folderOf(folder))];
  });
  return roots ?? [];
}

/** A package that lies directly in a folder such as `lib`, in a project that does not declare its roots. */
function packageBySourceFolder(cx: Linker, name: string, from: string): string | undefined {
  const candidates = cx.index.published(packageKey(name)).filter(({ file }) => {
    const root = folderOf(folderOf(file.path));
    return SOURCE_FOLDERS.includes(baseNameOf(root)) && !packageFile(cx, root);
  });
  const nearest = nearestTo(from, candidates);
  return nearest && folderOf(folderOf(nearest.file.path));
}

/** Most imports are of outside packages, which this spares a look into every root of a large tree. */
const isNamedInProject = ({ index }: Linker, name: string): boolean =>
  index.isPublished(packageKey(name)) ||
  index.filesNamed(`${name}.py`).length > 0 ||
  index.filesNamed(`${name}.pyi`).length > 0 ||
  index.isPublished(folderNameKey(name));

function absoluteModule(cx: Linker, folder: string, specifier: string): Maybe {
  const path = specifier.replaceAll(".", "/");
  const top = specifier.split(".")[0]!;
  const regularIn = (roots: readonly string[]): Maybe =>
    firstOf(roots, (root) => regularModule(cx, inFolder(root, path)));
  const around = rootsAround(cx, folder);
  const near = regularIn(around);
  if (near || !isNamedInProject(cx, top)) return near ?? external(specifier);
  // Several distributions of one repository may each have a package of this name.
  const nearness = (root: string): number => sharedFolders(`${folder}/`, `${root}/`);
  const declared = rootsOffering(cx, top).toSorted((a, b) => nearness(b) - nearness(a));
  const regular = regularIn(declared);
  if (regular) return regular;
  const roots = [...around, ...declared];
  const root = packageBySourceFolder(cx, top, `${folder}/`);
  return (
    firstOf(root === undefined ? roots : [root, ...roots], (each) => submodule(cx, each, path)) ?? external(specifier)
  );
}

export function resolveModule(cx: Linker, from: Outline, specifier: string): Maybe {
  if (PRELUDE_MODULES.has(specifier)) return { kind: "package", name: specifier, file: cx.index.file(cx.preludePath!) };
  let folder = folderOf(from.path);
  const dots = /^\.*/.exec(specifier)![0].length;
  if (dots === 0)
    return cx.memo.cached(cx.project, `${folder} ${specifier}`, () => absoluteModule(cx, folder, specifier));
  for (let up = 1; up < dots; up++) folder = folderOf(folder);
  const path = specifier.slice(dots).replaceAll(".", "/");
  if (path !== "") return submodule(cx, folder, path);
  const root = packageFile(cx, folder);
  return root ? staticOf(root) : namespacePackage(cx, folder);
}

/** The folder that a module's dotted name starts from. */
function rootOf(cx: Linker, folder: string): string {
  let root: string | undefined;
  let declared: string | undefined;
  for (let above = folder; above !== ""; above = folderOf(above)) {
    if (declaredRoots(cx).includes(above) || (baseNameOf(above) === "src" && !packageFile(cx, above))) {
      declared = above;
      break;
    }
    if (packageFile(cx, above)) root = folderOf(above);
  }
  return declared ?? root ?? "";
}

export function moduleNames(cx: Linker, { path }: Outline): ModuleName[] {
  const root = rootOf(cx, folderOf(path));
  const nameOf = (each: string): string =>
    each
      .slice(root === "" ? 0 : root.length + 1)
      .replace(/\.py[iw]?$/i, "")
      .replaceAll("/", ".");
  const modules: ModuleName[] = [];
  for (
    let each = path.endsWith("/__init__.py") ? folderOf(path) : path;
    each !== root && each !== "";
    each = folderOf(each)
  ) {
    modules.push({ path: each, name: nameOf(each) });
  }
  return modules;
}
