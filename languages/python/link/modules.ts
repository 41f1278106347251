/** Finds the file that an import means, as the interpreter would with the project's source roots on its path. */
import { preferring } from "../../../schema/group.ts";
import { baseNameOf, folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import { Flag, Space, has, type Decl, type Outline } from "../../facts/model.ts";
import { nearestTo, sharedFolders } from "../../evaluator/foreign.ts";
import { below, upward } from "../../evaluator/paths.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { external, firstOf, found, staticOf, type Maybe, type Meaning, type Value } from "../../evaluator/values.ts";
import { inTestFolder } from "../../common/language.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import { Debt } from "../../evaluator/memo.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { folderKey, folderNameKey, packageKey, programKey, runsAs, type RunsAs } from "../vocabulary.ts";
import { MANIFESTS, rootsIn, type Root } from "./roots.ts";
import { LOADED_FIRST, STANDARD_MODULES } from "./standard-modules.ts";

/** The standard modules whose names the prelude declares. */
const PRELUDE_MODULES = new Set([
  "builtins",
  "typing",
  "typing_extensions",
  "collections",
  "collections.abc",
  "queue",
  "weakref",
]);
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

export function submodule(cx: Linker, folder: string, name: string): Maybe {
  const path = inFolder(folder, name);
  return cx.memo.cachedIn(cx.project, "submodules", path, () => regularModule(cx, path) ?? namespacePackage(cx, path));
}

/** The folder in which a module has its submodules, if it is a package. */
export function folderOfPackage(module: Value): string | undefined {
  if (module.kind === "package") return module.name.startsWith(FOLDER_MARK) ? module.name.slice(1) : undefined;
  if (module.kind !== "static" || module.decl.kind !== "file") return undefined;
  const { path } = module.decl.file;
  return baseNameOf(path).startsWith("__init__.") ? folderOf(path) : undefined;
}

const statedRoots = (cx: Linker): Root[] =>
  cx.memo.cached(cx.project, "stated roots", () =>
    [...MANIFESTS.flatMap((name) => cx.index.manifestsNamed(name)), ...cx.index.filesNamed("setup.py")].flatMap(
      (path) => rootsIn(cx, path),
    ),
  ) ?? [];

/** The source roots of every distribution in the project. */
function declaredRoots(cx: Linker): string[] {
  const roots = cx.memo.cached(cx.project, "roots", () => {
    const manifests = ["pyproject.toml", "setup.cfg"].flatMap((name) => cx.index.manifestsNamed(name));
    const configured = statedRoots(cx).flatMap(({ folder, name }) => (name === "" ? folder : []));
    const projects = [...manifests, ...cx.index.filesNamed("setup.py")]
      .map(folderOf)
      .filter((folder) => !packageFile(cx, folder));
    // Running `manage.py` puts its folder on the path, even if a stray `__init__.py` lies there.
    const sites = cx.index
      .filesNamed("manage.py")
      .map(folderOf)
      .filter((folder) => packageFile(cx, folder) && !inTestFolder(`${folder}/`));
    return [...new Set([...configured, ...projects.flatMap((folder) => [inFolder(folder, "src"), folder]), ...sites])];
  });
  return roots ?? [];
}

/** The folders that a manifest installs under a name that begins with `top`. */
const foldersNamed = (cx: Linker, top: string): Root[] =>
  cx.memo.cachedIn(cx.project, "named", top, () => statedRoots(cx).filter(({ name }) => name.split(".")[0] === top)) ??
  [];

const rootsOffering = (cx: Linker, name: string): string[] =>
  cx.memo.cachedIn(cx.project, "offering", name, () => declaredRoots(cx).filter((root) => submodule(cx, root, name))) ??
  [];

/** Whether a folder is a package, or lies in one with no project of its own between. The root is never taken for one. */
function isInPackage(cx: Linker, folder: string): boolean {
  const isInside = (): boolean =>
    packageFile(cx, folder) !== undefined || (isInPackage(cx, folderOf(folder)) && !declaredRoots(cx).includes(folder));
  return folder !== "" && cx.memo.cachedIn(cx.project, "in package", folder, isInside)!;
}

/** How a file is run, as far as that bears on the path. */
type Start = RunsAs | "test";

/**
 * Whether a file's own folder is on the path. Python puts the folder of the program that it runs there, and pytest that
 * of a test outside packages. A module that is imported by its dotted name adds nothing: in `app/views/users.py`,
 * `import email` is the standard module, whatever else lies in `app/views/`. Few files say which they are, so it takes
 * more evidence to hide a standard module than to find another.
 */
function hasOwnFolder(cx: Linker, folder: string, start: Start, isStandard: boolean): boolean {
  if (start === "module") return false;
  if (folder !== "" && packageFile(cx, folder)) return false;
  if (start === "program" || start === "test") return true;
  const isLikely = (): boolean => start === "script" || cx.index.isPublished(programKey(folder));
  return isInPackage(cx, folder) ? !isStandard && isLikely() : !isStandard || isLikely();
}

/** The folders that can be on the path when a file runs, nearest first. */
function rootsAround(cx: Linker, folder: string, start: Start): string[] {
  const roots = cx.memo.cachedIn(cx.project, "around", `${start} ${folder}`, () =>
    upward(folder)
      .filter((each) => {
        if (each === folder) return each === "" || hasOwnFolder(cx, folder, start, false);
        return !isInPackage(cx, each) || (start === "test" && !packageFile(cx, each));
      })
      .flatMap((each) => [each, inFolder(each, "src")]),
  );
  return roots ?? [];
}

/** The folders that come before the standard library: where the program starts, and what pytest is told to add. */
function rootsBeforeStandard(cx: Linker, folder: string, start: Start): string[] {
  const own = hasOwnFolder(cx, folder, start, true) ? [folder] : [];
  const abovePackage = isInPackage(cx, folder) ? upward(folder).find((each) => !isInPackage(cx, each))! : "";
  if (own.length > 0 && start !== "test") return own;
  const ofPytest = start === "test" ? statedRoots(cx).filter(({ isFirst }) => isFirst) : [];
  return [...own, ...ofPytest.map((root) => root.folder), abovePackage];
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

/** A module in a folder that a manifest gives a package's name to. */
function renamedModule(cx: Linker, from: string, specifier: string): Maybe {
  const nearness = ({ folder }: Root): number => sharedFolders(`${from}/`, `${folder}/`);
  const roots = foldersNamed(cx, specifier.split(".")[0]!).filter(({ name }) => `${specifier}.`.startsWith(`${name}.`));
  return firstOf(
    roots.sort((a, b) => b.name.length - a.name.length || nearness(b) - nearness(a)),
    ({ folder, name }) => submodule(cx, folder, specifier.slice(name.length + 1).replaceAll(".", "/")),
  );
}

/**
 * What is left when no root has a module. A program inside a package finds its neighbours, and a package among tests'
 * data finds itself. Any other namesake close by may be on a path that is set as the code runs, and so is not known.
 */
function unrootedModule(cx: Linker, folder: string, start: Start, specifier: string): Maybe {
  const moduleIn = (root: string): Maybe => regularModule(cx, inFolder(root, specifier.replaceAll(".", "/")));
  const neighbour = start === "program" ? moduleIn(folder) : undefined;
  if (neighbour) return neighbour;
  const plainFolder = upward(folder).find((each) => !packageFile(cx, each)) ?? "";
  const close = start === "module" && plainFolder === folder ? undefined : moduleIn(plainFolder);
  return !close ? external(specifier) : inTestFolder(`${folder}/`) ? close : undefined;
}

function absoluteModule(cx: Linker, folder: string, start: Start, specifier: string): Maybe {
  const path = specifier.replaceAll(".", "/");
  const top = specifier.split(".")[0]!;
  const regularIn = (roots: readonly string[]): Maybe =>
    firstOf(roots, (root) => regularModule(cx, inFolder(root, path)));
  if (STANDARD_MODULES.has(top)) {
    const mayBeHidden = !LOADED_FIRST.has(top) && isNamedInProject(cx, top);
    const roots = mayBeHidden ? rootsBeforeStandard(cx, folder, start) : [];
    // A folder without an `__init__.py` gives way to a module anywhere on the path.
    return regularIn(roots.filter((root) => regularModule(cx, inFolder(root, top)))) ?? external(specifier);
  }
  const around = rootsAround(cx, folder, start);
  const near = regularIn(around) ?? renamedModule(cx, folder, specifier);
  if (near || !isNamedInProject(cx, top)) return near ?? external(specifier);
  // Several distributions of one repository may each have a package of this name.
  const nearness = (root: string): number => sharedFolders(`${folder}/`, `${root}/`);
  const declared = rootsOffering(cx, top).toSorted((a, b) => nearness(b) - nearness(a));
  const regular = regularIn(declared);
  if (regular) return regular;
  const roots = [...around, ...declared];
  const root = packageBySourceFolder(cx, top, `${folder}/`);
  return (
    firstOf(root === undefined ? roots : [root, ...roots], (each) => submodule(cx, each, path)) ??
    unrootedModule(cx, folder, start, specifier)
  );
}

function startOf({ root }: Outline): Start {
  const way = runsAs.of(root);
  return way !== "module" && has(root, Flag.Test) ? "test" : way;
}

export function resolveModule(cx: Linker, from: Outline, specifier: string): Maybe {
  if (PRELUDE_MODULES.has(specifier)) return { kind: "package", name: specifier, file: cx.index.file(cx.preludePath!) };
  let folder = folderOf(from.path);
  const dots = /^\.*/.exec(specifier)![0].length;
  if (dots === 0) {
    const start = startOf(from);
    const module = cx.memo.cachedIn(cx.project, "absolute", `${start} ${folder} ${specifier}`, () =>
      absoluteModule(cx, folder, start, specifier),
    );
    // A `redis.py` that imports `redis` means the library.
    return module?.kind === "static" &&
      module.decl === from.root &&
      !folderOfPackage(module) &&
      !specifier.includes(".")
      ? external(specifier)
      : module;
  }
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
  const renamed = cx.memo.cachedIn(cx.project, "renamed", folderOf(path), () =>
    statedRoots(cx)
      .filter(({ folder, name }) => name !== "" && folder !== "" && isWithin(folderOf(path), folder))
      .sort((a, b) => b.folder.length - a.folder.length),
  )?.[0];
  const root = renamed ? folderOf(renamed.folder) : rootOf(cx, folderOf(path));
  const nameOf = (each: string): string =>
    (renamed ? renamed.name + each.slice(renamed.folder.length) : below(root, each))
      .replace(/\.(py[iw]?|ipynb)$/i, "")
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

/** The member that a string names, in the one module of the project whose dotted path ends as another string does. */
export function loadedMember(cx: Linker, from: Outline, module: string, name: string): Meaning {
  const roots = cx.memo.cachedIn(cx.project, "loaded", module, () => {
    const path = module.replaceAll(".", "/");
    const packages = cx.index.published(packageKey(baseNameOf(path))).map(({ file }) => file.path);
    return [...cx.index.filesNamed(`${baseNameOf(path)}.py`), ...packages]
      .filter((each) => `/${each}`.replace(/(\/__init__)?\.py$/, "").endsWith(`/${path}`))
      .map((each) => cx.index.file(each)!);
  });
  const visible = preferring(roots ?? [], (root) => !has(root, Flag.Test));
  // Django takes the name of a model in any case.
  const spelled = (root: Decl): string =>
    module.endsWith(".models") && cx.index.members(root, name).length === 0
      ? ([...cx.index.allMembers(root).keys()].find((each) => each.toLowerCase() === name.toLowerCase()) ?? name)
      : name;
  const decls = visible.flatMap((root) => symbolOf(memberOf(cx, staticOf(root), spelled(root), Space.Value)) ?? []);
  const decl = nearestTo(from.path, [...new Set(decls)]);
  if (decl) cx.memo.debt = Debt.Used;
  return decl && found([decl]);
}

/** The module or member that a dotted path names for the code in a folder. A colon may stand after the module, and one that ends in a dot or a colon is the start of a longer path. */
export function meaningOfPath(cx: Linker, folder: string, path: string): Meaning {
  const [top, ...names] = path.split(/[.:]/).filter(Boolean);
  const modules = path.includes(":") ? path.split(":")[0]!.split(".").length - 1 : path.split(".").length - 2;
  let meaning: Meaning = cx.memo.cachedIn(cx.project, "absolute", ` ${folder} ${top}`, () =>
    absoluteModule(cx, folder, "", top!),
  );
  for (const [i, name] of names.entries()) {
    const object = valueOf(cx, meaning);
    if (!object || object.kind === "external") return object && external(path);
    // A package may give the name of a submodule to a function of that. At the end of a path, that is what is meant.
    const inner = i < modules ? folderOfPackage(object) : undefined;
    meaning = (inner === undefined ? undefined : submodule(cx, inner, name)) ?? memberOf(cx, object, name, Space.Value);
  }
  return meaning;
}

/** The symbol or file of the project that a dotted path names. */
export function codeAtPath(cx: Linker, folder: string, path: string): Decl | undefined {
  const decl = /^\w+([.:]\w+)*:?$/.test(path) ? symbolOf(meaningOfPath(cx, folder, path)) : undefined;
  return decl?.file.isPrelude ? undefined : decl;
}
