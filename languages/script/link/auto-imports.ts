/** The names that Vue's tools let a file use without importing them. */
import { folderOf, inFolder, isWithin } from "../../facts/keys.ts";
import { Space, type Decl, type Outline } from "../../facts/model.ts";
import { meaningOf } from "../../evaluator/names.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf, type Meaning } from "../../evaluator/values.ts";
import { componentKey, type ComponentSource } from "../vocabulary.ts";
import { exportedAs } from "./exports.ts";
import { dependsOn, packageIn } from "./packages.ts";

interface App {
  readonly folder: string;
  readonly isNuxt: boolean;
  readonly importsComponents: boolean;
  /** The files whose exports need no import. */
  readonly modules: readonly Decl[];
}

const OF_NUXT = ["composables", "utils", "stores", "server/utils", "shared/utils", "shared/types"];
/** The folders that the plugin is usually given. */
const OF_UNPLUGIN = ["composables", "stores", "store", "hooks", "utils"];

function appIn(cx: Linker, folder: string): App {
  const uses = (name: string): boolean => dependsOn(cx, folder, name);
  const isNuxt = uses("nuxt");
  const folders = isNuxt ? OF_NUXT : uses("unplugin-auto-import") ? OF_UNPLUGIN : [];
  const paths = ["", "app", "src"].flatMap((root) =>
    folders.flatMap((each) => cx.index.filesIn(inFolder(folder, inFolder(root, each)))),
  );
  const modules = paths.flatMap((path) => cx.index.file(path) ?? []);
  return { folder, isNuxt, importsComponents: isNuxt || uses("unplugin-vue-components"), modules };
}

const appOf = (cx: Linker, from: string): App =>
  cx.memo.cachedIn(cx.project, "app", from, () => {
    const folder = upward(from).find((each) => packageIn(cx, each)) ?? "";
    return folder === from ? appIn(cx, folder) : appOf(cx, folder);
  })!;

/** What `app.component("Name", …)` has registered, or else the one file in `components/` that has the name. */
export function globalComponent(cx: Linker, file: Outline, name: string): Meaning {
  const { folder, isNuxt, importsComponents } = appOf(cx, folderOf(file.path));
  const from = (source: ComponentSource, tag: string = name): Meaning => {
    const own = (paths: readonly string[]): string[] => paths.filter((path) => isWithin(path, folder));
    const decls = cx.index.published(componentKey(source, tag), own);
    return decls.length === 1 || source === "registered" ? meaningOf(cx, decls, Space.Value) : undefined;
  };
  const ofNuxt = (): Meaning => from("path") ?? from("path", name.replace(/^Lazy/, ""));
  return from("registered") ?? (isNuxt ? ofNuxt() : undefined) ?? (importsComponents ? from("file") : undefined);
}

/** A default export goes by the name of its file. */
export function autoImported(cx: Linker, file: Outline, name: string, space: number): Meaning {
  const { modules, folder } = appOf(cx, folderOf(file.path));
  if (modules.length === 0) return undefined;
  const isServer = (path: string): boolean => isWithin(path, inFolder(folder, "server"));
  const isSeen = ({ file: { path } }: Decl): boolean =>
    isServer(path) === isServer(file.path) || isWithin(path, inFolder(folder, "shared"));
  return firstOf(modules.filter(isSeen), (module) => {
    const isNamesake =
      /([^/.]+)\.\w+$/.exec(module.file.path)?.[1]!.replaceAll("-", "").toLowerCase() === name.toLowerCase();
    const meaning =
      exportedAs(cx, module, name, space) ?? (isNamesake ? exportedAs(cx, module, "default", space) : undefined);
    return meaning?.kind === "found" ? meaning : undefined;
  });
}
