/** Deno's configuration: its import map, and the packages of its workspaces. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { asObject, readJson, stringsIn, type Json } from "./manifests.ts";

export const DENO_FILES = ["deno.json", "deno.jsonc"];

export const denoIn = (cx: Linker, folder: string): Json | undefined =>
  firstOf(DENO_FILES, (name) => readJson(cx, inFolder(folder, name)));

/** What a specifier is mapped to: a path in the project, or another specifier. */
export type Mapped = { readonly path: string } | { readonly specifier: string };

/** A key stands for itself. One that ends in `/`, or that is mapped to a package, also stands for all below it. */
function mappedBy(imports: Json, folder: string, specifier: string): Mapped | undefined {
  const keys = Object.keys(imports).filter((key) => `${specifier}/`.startsWith(key.replace(/\/?$/, "/")));
  return firstOf(
    keys.sort((a, b) => b.length - a.length),
    (key): Mapped | undefined => {
      const [target] = stringsIn(imports[key]);
      if (target === undefined || key.length > specifier.length) return undefined;
      const whole = target + specifier.slice(key.length);
      if (!target.startsWith(".")) return { specifier: whole };
      return key === specifier || key.endsWith("/") ? { path: fromFolder(folder, whole) } : undefined;
    },
  );
}

/** By the nearest import map that knows the specifier: a member's own comes before its workspace's. */
export const importMapped = (cx: Linker, from: string, specifier: string): Mapped | undefined =>
  firstOf(upward(from), (folder) => {
    const config = denoIn(cx, folder);
    const [file] = config?.imports ? [] : stringsIn(config?.importMap).map((path) => fromFolder(folder, path));
    const [map, base] = file === undefined ? [config, folder] : [readJson(cx, file), folderOf(file)];
    if (!map) return undefined;
    const scopes = Object.entries(asObject(map.scopes))
      .filter(([scope]) => upward(from).includes(fromFolder(base, scope)))
      .sort(([a], [b]) => b.length - a.length);
    const tables = [...scopes.map(([, imports]) => imports), map.imports];
    return firstOf(tables, (imports) => mappedBy(asObject(imports), base, specifier));
  });
