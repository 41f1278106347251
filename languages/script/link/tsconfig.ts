/** The tsconfig.json or jsconfig.json that governs a file, and those of its options that tell where modules are. */
import { folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import type { Outline } from "../../facts/model.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { GENERATED_CONFIGS } from "./generated-configs.ts";
import { asObject, matchPattern, readJson, stringsIn, type Json } from "./manifests.ts";
import { entryOf, packageIn, packageNamed, splitSpecifier, targetsUnder } from "./packages.ts";

/** A configuration over those that it extends. All paths are relative to the project's root. */
export interface Config {
  readonly path: string;
  /** `compilerOptions`, as written. */
  readonly options: Json;
  /** The keys of `PATH_OPTIONS` and `FILE_LISTS` that it has. */
  readonly places: Readonly<Partial<Record<PlaceKey, readonly string[]>>>;
  /** The folder of the file that states `paths`, which they start from unless there is a `baseUrl`. */
  readonly pathsFolder?: string;
}

export const PATH_OPTIONS = ["baseUrl", "rootDir", "rootDirs", "outDir", "declarationDir"] as const;
export const FILE_LISTS = ["files", "include", "exclude"] as const;
type PlaceKey = (typeof PATH_OPTIONS)[number] | (typeof FILE_LISTS)[number];

const CONFIG_DIR = "${configDir}";

const configuredPath = (path: string, folder: string, configFolder: string): string =>
  path.startsWith(CONFIG_DIR)
    ? fromFolder(configFolder, `.${path.slice(CONFIG_DIR.length)}`)
    : fromFolder(folder, path);

const jsonOf = (cx: Linker, path: string): Json | undefined =>
  readJson(cx, path) ?? GENERATED_CONFIGS.find(([name]) => name.test(path))?.[1];

/** A reference to a configuration may name its folder, or leave out `.json`. */
const configAt = (cx: Linker, path: string): string | undefined =>
  [path, `${path}.json`, inFolder(path, "tsconfig.json")].find((each) => jsonOf(cx, each));

function extendedConfig(cx: Linker, folder: string, specifier: string): string | undefined {
  if (/^\.\.?([\\/]|$)/.test(specifier)) return configAt(cx, fromFolder(folder, specifier));
  const { name, subpath } = splitSpecifier(specifier);
  const owner = packageNamed(cx, folder, name);
  if (owner === undefined) return undefined;
  const manifest = packageIn(cx, owner) ?? {};
  const exported = targetsUnder(entryOf(manifest, subpath), (condition) => /^(require|types|node)$/.test(condition));
  const targets = [...stringsIn(exported), ...stringsIn(subpath === "." && manifest.tsconfig), subpath];
  return firstOf(targets, (target) => configAt(cx, fromFolder(owner, target)));
}

/** `visited` begins with the file that is asked for, and ends with `path`. */
function configOf(cx: Linker, path: string, visited: readonly string[] = [path]): Config {
  const [json, folder] = [jsonOf(cx, path) ?? {}, folderOf(path)];
  const bases = stringsIn(json.extends).flatMap((specifier) => {
    const base = extendedConfig(cx, folder, specifier);
    return base === undefined || visited.includes(base) ? [] : [configOf(cx, base, [...visited, base])];
  });
  const options = asObject(json.compilerOptions);
  const stated = [
    ...PATH_OPTIONS.map((key) => [key, options[key]] as const),
    ...FILE_LISTS.map((key) => [key, json[key]] as const),
  ];
  // `null` takes back what a base has said.
  const placesOf = (value: unknown): string[] | undefined =>
    value === null ? undefined : stringsIn(value).map((each) => configuredPath(each, folder, folderOf(visited[0]!)));
  const places = Object.fromEntries(
    stated.flatMap(([key, value]) => (value === undefined ? [] : [[key, placesOf(value)]])),
  );
  return bases.reduceRight<Config>(
    (over, base) => ({
      ...base,
      ...over,
      options: { ...base.options, ...over.options },
      places: { ...base.places, ...over.places },
    }),
    { path, options, places, ...(options.paths ? { pathsFolder: folder } : {}) },
  );
}

const readConfig = (cx: Linker, path: string): Config =>
  cx.memo.cachedIn(cx.project, "config", path, () => configOf(cx, path))!;

/** Such a configuration has no files of its own, and is there to list others. */
const isSolution = ({ places: { files, include } }: Config): boolean =>
  (files ?? include) !== undefined && !files?.length && !include?.length;

function referencesOf(cx: Linker, main: Config): Config[] {
  const found = new Set([main]);
  for (const config of found) {
    if (config !== main && !isSolution(config)) continue;
    for (const reference of [jsonOf(cx, config.path)?.references].flat()) {
      const [written] = stringsIn(asObject(reference).path);
      const path = written === undefined ? undefined : configAt(cx, fromFolder(folderOf(config.path), written));
      if (path !== undefined) found.add(readConfig(cx, path));
    }
  }
  return [...found].slice(1);
}

/** The configurations that a tool would find in a folder, each after those inside the folder that it refers to. */
export const configsIn = (cx: Linker, folder: string): Config[] =>
  cx.memo.cachedIn(cx.project, "configs", folder, () =>
    ["tsconfig.json", "jsconfig.json", "tsconfig.build.json"]
      .map((name) => inFolder(folder, name))
      .filter((path) => readJson(cx, path))
      .map((path) => readConfig(cx, path))
      .flatMap((main) => [...referencesOf(cx, main).filter(({ path }) => isWithin(path, folder)), main]),
  )!;

/** Matches a path with a `/` after it. A pattern takes in all below it, unless it is of `include` and names files. */
function patternOf(glob: string, isInclude: boolean): RegExp {
  const steps = glob === "" ? [] : glob.split("/");
  const stepOf = (step: string): string =>
    step.replace(/\*+|[^\w]/g, (mark) => (mark[0] === "*" ? "[^/]*" : mark === "?" ? "[^/]" : `\\${mark}`));
  const source = steps.map((step) => (step === "**" ? "(?:[^/]+/)*" : `${stepOf(step)}/`)).join("");
  return new RegExp(`^${source}${isInclude && /[.*?]/.test(steps.at(-1) ?? "") ? "$" : ""}`);
}

function includes(cx: Linker, config: Config, path: string): boolean {
  const { files, include, exclude = [] } = config.places;
  const [included, excluded] = cx.memo.cachedIn(cx.project, "file lists", config.path, () => [
    include?.map((glob) => patternOf(glob, true)) ?? (files ? [] : [patternOf(folderOf(config.path), false)]),
    exclude.map((glob) => patternOf(glob, false)),
  ])!;
  const matches = (pattern: RegExp): boolean => pattern.test(`${path}/`);
  return files?.includes(path) === true || (included!.some(matches) && !excluded!.some(matches));
}

const isForJavaScript = ({ path, options }: Config): boolean =>
  path.endsWith("jsconfig.json") || options.allowJs === true || options.checkJs === true;

const hasAliases = ({ options, places }: Config): boolean => Boolean(options.paths ?? places.baseUrl);

/**
 * The configuration that includes a file: one of the nearest folder that has any, or else one further up that lists it.
 *
 * A file that none includes is compiled with whatever imports it, or by a test runner, and still uses the aliases
 * around it. It gets all the configurations that may be meant, and an import counts where they do not disagree.
 */
function governing(cx: Linker, { path, language }: Outline): Config[] {
  const folders = upward(folderOf(path)).filter((folder) => configsIn(cx, folder).length > 0);
  if (folders.length === 0) return [];
  const listsFiles = ({ places }: Config): boolean => (places.files ?? places.include) !== undefined;
  const owner = firstOf(folders, (folder) => {
    const owners = configsIn(cx, folder).filter(
      (config) => (folder === folders[0] || listsFiles(config)) && includes(cx, config, path),
    );
    return owners.find((config) => language !== "javascript" || isForJavaScript(config)) ?? owners[0];
  });
  if (owner) return [owner];
  const nearest = configsIn(cx, folders[0]!).filter((config) => folderOf(config.path) === folders[0]);
  const aliasing = nearest.filter(hasAliases);
  const main = aliasing.find((config) => /(^|\/)[tj]sconfig\.json$/.test(config.path));
  return main ? [main] : aliasing.length > 0 ? aliasing : nearest.slice(0, 1);
}

export const configsOf = (cx: Linker, file: Outline): Config[] =>
  cx.memo.cached(file.root, "configs", () => governing(cx, file))!;

/** The paths that `paths`, or else `baseUrl`, gives to a specifier, in the order in which to try them. */
export function aliasedPaths({ path, options, places, pathsFolder = "" }: Config, specifier: string): string[] {
  const baseUrl = places.baseUrl?.[0];
  const match = matchPattern(asObject(options.paths), specifier);
  if (!match) return baseUrl === undefined ? [] : [fromFolder(baseUrl, specifier)];
  return stringsIn(match.entry).map((target) =>
    configuredPath(target.split("*").join(match.star), baseUrl ?? pathsFolder, folderOf(path)),
  );
}

/** The same place in each folder of `rootDirs`, which count as one folder. */
export function mergedPaths({ places: { rootDirs = [] } }: Config, path: string): string[] {
  const [own] = rootDirs.filter((root) => isWithin(path, root)).sort((a, b) => b.length - a.length);
  return own === undefined ? [] : rootDirs.map((root) => fromFolder(root, path.slice(own.length)));
}
