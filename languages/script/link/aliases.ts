/** The paths that a specifier may mean by the aliases of a package's bundler, Babel or Jest. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { aliasPatterns, mappedPattern, type Alias } from "../source/alias-patterns.ts";
import { ALIASES_KEY, bundlerAliases } from "../vocabulary.ts";
import { asObject, matchPattern, readJson, stringsIn, type Json } from "./manifests.ts";
import { dependsOn, packageIn } from "./packages.ts";

/** The aliases that a tool gives without being asked. */
const BUILT_IN: readonly (readonly [tool: string, key: string, path: string])[] = [
  ["@vue/cli-service", "@", "src"],
  ["@sveltejs/kit", "$lib", "src/lib"],
  ["@docusaurus/core", "@site", ""],
  ["nuxt", "@", "app"],
  ["nuxt", "~", "app"],
  ["nuxt", "@", ""],
  ["nuxt", "~", ""],
];

const inTable = (table: unknown, read: typeof aliasPatterns): Alias[] =>
  Object.entries(asObject(table)).flatMap(([key, value]) => stringsIn(value).flatMap((target) => read(key, target)));

const ofBabel = (config: unknown): Alias[] =>
  [asObject(config).plugins].flat(2).flatMap((options) => inTable(asObject(options).alias, aliasPatterns));

function inManifests(cx: Linker, folder: string): Alias[] {
  const json = (name: string): Json => readJson(cx, inFolder(folder, name)) ?? {};
  const { babel, jest, _moduleAliases } = json("package.json");
  return [
    ...[babel, json(".babelrc"), json("babel.config.json")].flatMap(ofBabel),
    ...[jest, json("jest.config.json")].flatMap((config) => inTable(asObject(config).moduleNameMapper, mappedPattern)),
    ...inTable(_moduleAliases, aliasPatterns),
    ...BUILT_IN.flatMap(([tool, key, path]) => (dependsOn(cx, folder, tool) ? aliasPatterns(key, path) : [])),
  ];
}

/** Each specifier with its paths. A configuration in `build/` may count its paths from there, or from the package. */
function aliasesOf(cx: Linker, folder: string): Json {
  const table = new Map<string, string[]>();
  const add = ([specifier, path]: Alias, from: string): unknown =>
    table.set(specifier, [...(table.get(specifier) ?? []), fromFolder(from, `./${path}`)]);
  const isOwn = (path: string): boolean =>
    (upward(folderOf(path)).find((each) => packageIn(cx, each)) ?? "") === folder;
  for (const holder of cx.index.published(ALIASES_KEY, (paths) => paths.filter(isOwn))) {
    const flat = bundlerAliases.of(holder);
    for (let i = 0; i < flat.length; i += 2)
      for (const from of new Set([folderOf(holder.file.path), folder])) add([flat[i]!, flat[i + 1]!], from);
  }
  for (const alias of inManifests(cx, folder)) add(alias, folder);
  return Object.fromEntries(table);
}

export function bundledPaths(cx: Linker, folder: string, specifier: string): string[] {
  const match = matchPattern(
    cx.memo.cachedIn(cx.project, "aliases", folder, () => aliasesOf(cx, folder)) ?? {},
    specifier,
  );
  return stringsIn(match?.entry).map((path) => fromFolder("", path.split("*").join(match!.star)));
}
