/** Finds the file that a specifier means, as TypeScript, Node, Deno and the bundlers would. */
import { isBuiltin } from "node:module";
import { folderOf } from "../../facts/keys.ts";
import { has, type Decl, type Outline } from "../../facts/model.ts";
import { isUntyped } from "../../facts/notes.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, firstOf, staticOf, type Maybe } from "../../evaluator/values.ts";
import { IMPORT_MARK, MODULE, REQUIRE_MARK, ambientModuleKey } from "../vocabulary.ts";
import { bundledPaths } from "./aliases.ts";
import { denoIn, importMapped } from "./deno.ts";
import { fileOfPackage, fileOrFolder, type Spelling } from "./files.ts";
import { publishedFor } from "./globals.ts";
import { asObject, stringsIn } from "./manifests.ts";
import { PACKAGE_MARK } from "./outside.ts";
import { entryIn, entryOf, manifestIn, packageIn, packageNamed, plainFiles } from "./packages.ts";
import { splitSpecifier, targetsUnder, type Entry } from "./packages.ts";
import { aliasedPaths, configsOf, mergedPaths, type Config } from "./tsconfig.ts";

type Format = "import" | "require";

/** All about an import, but for its specifier and its folder, that decides which file it finds. */
interface Importer extends Spelling {
  readonly config: Config | undefined;
  readonly format: Format;
  /** The conditions of `exports` and `imports` that hold when it runs. */
  readonly conditions: readonly string[];
  /** Equal for those that find the same files in a package. */
  readonly key: string;
}

const optionOf = (config: Config | undefined, name: string): string =>
  stringsIn(config?.options[name])[0]?.toLowerCase() ?? "";

const nearestPackage = (cx: Linker, from: string): string | undefined =>
  upward(from).find((folder) => packageIn(cx, folder));

/** What the `import` statements of a file are when it runs. */
function formatOf(cx: Linker, { path, language }: Outline, config: Config | undefined): Format {
  if (language !== "typescript" || /\.mts$/i.test(path)) return "import";
  const module = optionOf(config, "module");
  if (/\.cts$/i.test(path) || module === "commonjs") return "require";
  if (!/^node(1[6-9]|[2-9]\d|next)$/.test(module || optionOf(config, "moduleResolution"))) return "import";
  const folder = nearestPackage(cx, folderOf(path));
  return folder !== undefined && packageIn(cx, folder)!.type === "module" ? "import" : "require";
}

function importerOf(cx: Linker, from: Outline, config: Config | undefined, format: Format): Importer {
  const isJavaScript = isUntyped.of(from.root);
  return cx.memo.cachedIn(cx.project, "importers", `${isJavaScript} ${format} ${config?.path}`, () => {
    const isBundled = optionOf(config, "moduleResolution") === "bundler" || optionOf(config, "module") === "preserve";
    const ofNode = isBundled ? [] : ["node", "node-addons", ...(isJavaScript ? ["module-sync"] : [])];
    const conditions = [format, ...ofNode, ...stringsIn(config?.options.customConditions)];
    const listed = stringsIn(config?.options.moduleSuffixes);
    const suffixes = listed.length > 0 ? listed : [""];
    const key = JSON.stringify([isJavaScript, conditions, suffixes]);
    return { isJavaScript, suffixes, config, format, conditions, key };
  })!;
}

/** Conditions by which a package tells its own tools where its source is, as in `@shop/source`. */
const OF_SOURCE = /(^|[/@:_-])(source|src)$|^development$/;

/**
 * The targets to try for an entry of `exports` or `imports`: a list, and another for when that finds nothing.
 *
 * Node takes the first target whose conditions hold, so `require` gets `b.cjs` from
 * `{ "browser": "./a.js", "require": "./b.cjs" }`. But that target is often not built. Then the package's own word on
 * where its source is counts, or a guess at the source, and only after those what a later condition offers. Where no
 * condition holds, some bundler must set one that is not known here. Undefined if `null` bars the way.
 */
function targetsFor(entry: Entry, { conditions, format, isJavaScript }: Importer): [string[], string[]] | undefined {
  const under = (isExtra: (condition: string) => boolean): (string | null)[] =>
    targetsUnder(entry, (condition) => conditions.includes(condition) || isExtra(condition));
  const [run, typed] = [under(() => false), under((condition) => condition === "types")];
  if ((isJavaScript ? run : typed)[0] === null) return undefined;
  const [source] = under((condition) => OF_SOURCE.test(condition));
  const otherFormat = format === "import" ? "require" : "import";
  const later = run.length > 0 ? typed : under((condition) => condition !== otherFormat);
  const barred = later.indexOf(null);
  return [
    stringsIn([!isJavaScript && typed[0], run[0], source]),
    stringsIn(barred < 0 ? later : later.slice(0, barred)),
  ];
}

function exportedFile(cx: Linker, folder: string, subpath: string, importer: Importer): Decl | undefined {
  const manifest = manifestIn(cx, folder);
  const plain = plainFiles(manifest, subpath);
  if (!manifest.exports) return fileOfPackage(cx, folder, plain, importer);
  const targets = targetsFor(entryOf(manifest, subpath), importer);
  if (!targets) return undefined;
  const [first, later] = targets;
  const isMain = subpath === "." && first.length + later.length > 0;
  return (
    fileOfPackage(cx, folder, [...first, ...stringsIn(isMain && manifest.source)], importer) ??
    fileOfPackage(cx, folder, isMain ? [...later, ...plain] : later, importer)
  );
}

/** In a file that is a module, `declare module` only adds to one that is declared elsewhere. */
function declaredModule(cx: Linker, from: string, specifier: string): Decl | undefined {
  const declared = publishedFor(cx, from, ambientModuleKey(specifier)).filter(({ file }) => !has(file.root, MODULE));
  return declared.find(({ file }) => file.isPrelude) ?? declared[0];
}

/** The compiler's oldest rules, which know no `exports`. */
const ignoresExports = ({ config }: Importer): boolean =>
  /^(node(10)?|commonjs)$/.test(optionOf(config, "moduleResolution") || optionOf(config, "module"));

/** The modules that SvelteKit and Nuxt provide. */
const VIRTUAL = /^(\$(app|env)\/|\$service-worker$|#(app|components)$)/;

function packageModule(cx: Linker, from: string, specifier: string, importer: Importer): Maybe {
  if (isBuiltin(specifier) || specifier.startsWith("node:")) return external(specifier);
  // Deno takes `jsr:@a/b@^1/c` from the workspace, if that has the package.
  const { name, subpath } = splitSpecifier(specifier.replace(/^jsr:\/?(@[^@]+)(@[^/]*)?/, "$1"));
  const folder = cx.index.provided(from, name) ?? packageNamed(cx, from, name);
  if (folder === undefined) {
    const declared = declaredModule(cx, from, specifier);
    if (declared) return staticOf(declared);
    // No package can have a name such as `@/a` or `~/a`: it is an alias that the manifests do not explain.
    return /^(@[^/]|\w)/.test(specifier) || VIRTUAL.test(specifier) ? external(PACKAGE_MARK + specifier) : undefined;
  }
  // Finding an entry takes dozens of tries where it is not built, and every package of a workspace asks for it.
  const file = cx.memo.cachedIn(cx.project, "entries", `${importer.key} ${folder} ${subpath}`, () =>
    exportedFile(cx, folder, subpath, importer),
  );
  const plain = (): string[] => plainFiles(manifestIn(cx, folder), subpath);
  return moduleOf(file ?? (ignoresExports(importer) ? fileOfPackage(cx, folder, plain(), importer) : undefined));
}

const moduleOf = (file: Decl | undefined): Maybe => file && staticOf(file);

/** `#name`, which the nearest package.json maps to a file of its own or to a package. */
function privateImport(cx: Linker, from: string, specifier: string, importer: Importer): Maybe {
  const folder = nearestPackage(cx, from);
  if (folder === undefined) return undefined;
  const entry = entryIn(asObject(packageIn(cx, folder)!.imports), specifier);
  return firstOf(targetsFor(entry, importer) ?? [], (targets) =>
    /^[@\w]/.test(targets[0] ?? "")
      ? packageModule(cx, folder, targets[0]!, importer)
      : moduleOf(fileOfPackage(cx, folder, targets, importer)),
  );
}

function bareModule(cx: Linker, from: string, specifier: string, importer: Importer): Maybe {
  const paths = importer.config ? aliasedPaths(importer.config, specifier) : [];
  const fileAmong = (all: readonly string[]): Decl | undefined =>
    firstOf(all, (path) => fileOrFolder(cx, path, importer));
  const aliased = fileAmong(paths) ?? fileAmong(bundledPaths(cx, nearestPackage(cx, from) ?? "", specifier));
  if (aliased) return staticOf(aliased);
  const mapped = importMapped(cx, from, specifier) ?? { specifier };
  if ("path" in mapped) return moduleOf(fileOrFolder(cx, mapped.path, importer));
  // An import map may name another registry's copy of a package that package.json requires.
  if (cx.index.provided(from, splitSpecifier(specifier).name) !== undefined)
    return packageModule(cx, from, specifier, importer);
  const own = mapped.specifier.startsWith("#") ? privateImport(cx, from, mapped.specifier, importer) : undefined;
  return own ?? packageModule(cx, from, mapped.specifier, importer);
}

/** The nearest folder with a package.json. Below it, a bare specifier means the same, but for Deno's `scopes`. */
function homeOf(cx: Linker, folder: string): string {
  return cx.memo.cachedIn(cx.project, "home", folder, () =>
    upward(folder).some((each) => denoIn(cx, each)) ? folder : (nearestPackage(cx, folder) ?? ""),
  )!;
}

function moduleFor(cx: Linker, folder: string, specifier: string, importer: Importer): Maybe {
  const { config, key } = importer;
  if (!/^\.\.?(\/|$)/.test(specifier)) {
    const home = homeOf(cx, folder);
    return cx.memo.cachedIn(cx.project, "bare", `${key} ${config?.path} ${home} ${specifier}`, () =>
      bareModule(cx, home, specifier, importer),
    );
  }
  const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
  const moduleAt = (path: string): Maybe =>
    cx.memo.cachedIn(cx.project, key, isFolder ? `${path}/` : path, () =>
      moduleOf(fileOrFolder(cx, path, importer, isFolder)),
    );
  const path = fromFolder(folder, specifier);
  return moduleAt(path) ?? firstOf(config ? mergedPaths(config, path) : [], moduleAt);
}

/** The file that one target in a package's manifest means, as another file would find it. */
export const fileOfTarget = (cx: Linker, from: Outline, folder: string, target: string): Decl | undefined =>
  fileOfPackage(cx, folder, [target], { isJavaScript: from.language === "javascript", suffixes: [""] });

export function resolveModule(cx: Linker, from: Outline, marked: string): Maybe {
  const mark = [REQUIRE_MARK, IMPORT_MARK].find((each) => marked.startsWith(each)) ?? "";
  const specifier = marked.slice(mark.length).replace(/\?.*/, "");
  const moduleUnder = (config: Config | undefined): Maybe => {
    const format = mark === "" ? formatOf(cx, from, config) : mark === REQUIRE_MARK ? "require" : "import";
    return moduleFor(cx, folderOf(from.path), specifier, importerOf(cx, from, config, format));
  };
  const configs = configsOf(cx, from);
  if (configs.length < 2) return moduleUnder(configs[0]);
  const modules = configs.map(moduleUnder);
  const files = new Set(modules.flatMap((module) => (module?.kind === "static" ? module.decl : [])));
  return files.size > 1 ? undefined : (moduleOf([...files][0]) ?? modules[0]);
}
