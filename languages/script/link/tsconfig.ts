/** The options of tsconfig.json and jsconfig.json that tell where modules are. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { asObject, matchPattern, readJson, stringsIn, type Json } from "./manifests.ts";
import { packageFolder, splitSpecifier } from "./packages.ts";

/** All folders are relative to the project's root. */
interface CompilerOptions {
  baseUrl?: string;
  rootDir?: string;
  outDir?: string;
  declarationDir?: string;
  paths?: Json;
  /** The folder of the file that states `paths`, which they start from unless there is a `baseUrl`. */
  pathsFolder?: string;
}

export const FOLDER_OPTIONS = ["baseUrl", "rootDir", "outDir", "declarationDir"] as const;

/** A reference to a configuration may name its folder, or leave out `.json`. */
const configAt = (cx: Linker, path: string): string | undefined =>
  [path, `${path}.json`, inFolder(path, "tsconfig.json")].find((each) => readJson(cx, each));

function extendedConfig(cx: Linker, folder: string, specifier: string): string | undefined {
  if (specifier.startsWith(".")) return configAt(cx, fromFolder(folder, specifier));
  const { name, subpath } = splitSpecifier(specifier);
  const owner = packageFolder(cx, folder, name);
  return owner === undefined ? undefined : configAt(cx, fromFolder(owner, subpath));
}

/** The options of a file over those that it extends. `visited` begins with the file that they are read for. */
function optionsIn(cx: Linker, path: string, visited: readonly string[] = [path]): CompilerOptions {
  const [config, folder] = [readJson(cx, path) ?? {}, folderOf(path)];
  const options: CompilerOptions = {};
  for (const specifier of stringsIn(config.extends)) {
    const base = extendedConfig(cx, folder, specifier);
    if (base !== undefined && !visited.includes(base)) Object.assign(options, optionsIn(cx, base, [...visited, base]));
  }
  const own = asObject(config.compilerOptions);
  for (const key of FOLDER_OPTIONS) {
    const [value] = stringsIn(own[key]);
    if (value !== undefined) options[key] = configuredPath(value, folder, folderOf(visited[0]!));
  }
  return own.paths ? { ...options, paths: asObject(own.paths), pathsFolder: folder } : options;
}

const CONFIG_DIR = "${configDir}";

const configuredPath = (path: string, folder: string, configFolder: string): string =>
  path.startsWith(CONFIG_DIR)
    ? fromFolder(configFolder, `.${path.slice(CONFIG_DIR.length)}`)
    : fromFolder(folder, path);

/** The configuration in a folder, then those beside it that it refers to, as a `tsconfig.app.json`, or that build it. */
export function configsIn(cx: Linker, folder: string): CompilerOptions[] {
  const configs = cx.memo.cached(cx.project, `configs ${folder}`, () => {
    const main = ["tsconfig.json", "jsconfig.json"]
      .map((name) => inFolder(folder, name))
      .find((path) => readJson(cx, path));
    const references = [main && readJson(cx, main)!.references]
      .flat()
      .flatMap((each) => stringsIn(asObject(each).path));
    const others = [...references, "tsconfig.build.json"].map((path) => configAt(cx, fromFolder(folder, path)));
    const paths = [main, ...others].filter((path) => path !== undefined).filter((path) => folderOf(path) === folder);
    return paths.map((path) => optionsIn(cx, path));
  });
  return configs ?? [];
}

/** The paths that `paths` and `baseUrl` give to a specifier in a folder, in the order in which to try them. */
export function aliasedPaths(cx: Linker, folder: string, specifier: string): string[] {
  const home = firstOf(upward(folder), (each) => (configsIn(cx, each).length > 0 ? each : undefined));
  if (home === undefined) return [];
  return configsIn(cx, home).flatMap(({ paths = {}, pathsFolder = "", baseUrl }) => {
    const match = matchPattern(paths, specifier);
    const mapped = stringsIn(match?.entry).map((target) =>
      configuredPath(target.split("*").join(match!.star), baseUrl ?? pathsFolder, home),
    );
    return baseUrl === undefined ? mapped : [...mapped, fromFolder(baseUrl, specifier)];
  });
}
