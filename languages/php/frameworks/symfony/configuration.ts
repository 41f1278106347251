/** What the YAML files in `config/` say of routes and services. */
import { joinUrl } from "../../../../schema/urls.ts";
import type { NamedManifests } from "../../../common/language.ts";
import { yamlDocuments } from "../../../common/yaml.ts";
import { fromFolder } from "../../../evaluator/paths.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { folderOf, inFolder } from "../../../facts/keys.ts";
import type { Outline } from "../../../facts/model.ts";
import { addTo } from "../../../facts/model.ts";
import { packagesAbove, stringsIn, tableIn } from "../../link/composer.ts";

export const configurationFiles: NamedManifests = {
  names: /(^|\/)(composer\.json|config\/([\w.-]+\/)*(rout(es?|ing)|services)[\w./-]*\.ya?ml)$/,
  namers: /^composer\.json$/,
  content: /\S/,
  namesIn: (text) => (text.includes('"symfony/') ? [YAML] : []),
  holdSecrets: true,
};

const YAML = /\.ya?ml$/;

type Table = Readonly<Record<string, unknown>>;

/** What the files that import a route put before its URL and its name. */
export interface Prefixes {
  readonly url: string;
  readonly name: string;
}

export interface ConfiguredRoute {
  readonly name: string;
  readonly url: string;
  readonly controller: string;
  readonly methods: readonly string[];
  readonly requirements: Table;
  readonly defaults: Table;
}

export interface Configuration {
  /** By the full name of their controller. */
  readonly routes: ReadonlyMap<string, readonly ConfiguredRoute[]>;
  /** The files and folders whose attributes are read. */
  readonly imports: readonly (Prefixes & { readonly path: string })[];
  /** By id. */
  readonly services: ReadonlyMap<string, Table>;
}

/** With what stands under `when@dev` and its like. */
function sectionsIn(cx: Linker, path: string): [string, Table][] {
  const entries = (value: unknown): [string, Table][] =>
    Object.entries(tableIn(value)).map(([key, inner]) => [key, tableIn(inner)]);
  const all = entries(yamlDocuments(cx.index.manifest(path) ?? "")[0]);
  return all.flatMap(([key, inner]) => (key.startsWith("when@") ? entries(inner) : [[key, inner]]));
}

/** A path or prefix may be given once for each locale. */
const variantsOf = (value: unknown): string[] =>
  stringsIn(typeof value === "string" ? value : Object.values(tableIn(value)));

const MOST_IMPORT_DEPTH = 4;

function read(cx: Linker, folder: string): Configuration {
  const yamlIn = (each: string): string[] =>
    cx.index.manifestsIn(inFolder(folder, each)).filter((path) => YAML.test(path));
  const all = ["config", "app/config", "config/routes", "config/services"].flatMap(yamlIn);
  const services = new Map<string, Table>();
  for (const path of all)
    for (const [key, section] of sectionsIn(cx, path))
      for (const [id, service] of key === "services" ? Object.entries(section) : [])
        services.set(id, typeof service === "string" ? { alias: service.replace(/^@/, "") } : tableIn(service));

  const [routes, imports] = [new Map<string, ConfiguredRoute[]>(), new Array<Configuration["imports"][number]>()];
  const resourceOf = (path: string, { resource }: Table): string | undefined => {
    const [written] = stringsIn(tableIn(resource).path ?? resource);
    return written === undefined ? undefined : fromFolder(folderOf(path), written.replace(/[^/]*\*.*/, ""));
  };
  const visit = (path: string, outer: Prefixes, depth: number): void => {
    for (const [name, entry] of sectionsIn(cx, path)) {
      const resource = resourceOf(path, entry);
      const [controller] = stringsIn(entry.controller ?? tableIn(entry.defaults)._controller);
      for (const prefix of resource === undefined ? [] : entry.prefix === undefined ? [""] : variantsOf(entry.prefix)) {
        const inner = { url: joinUrl(outer.url, prefix), name: outer.name + stringsIn(entry.name_prefix).join("") };
        // This stands for all classes that have routes.
        if (entry.resource === "routing.controllers") imports.push({ ...inner, path: folder });
        else if (!YAML.test(resource!)) imports.push({ ...inner, path: resource! });
        else if (depth < MOST_IMPORT_DEPTH) visit(resource!, inner, depth + 1);
      }
      for (const url of controller === undefined ? [] : variantsOf(entry.path)) {
        const [id = ""] = controller!.split(/::?/);
        addTo(routes, serviceClass(services, id), {
          ...{ name: outer.name + name, url: joinUrl(outer.url, url), controller: controller! },
          methods: stringsIn(entry.methods).flatMap((each) => each.split(/[|,]\s*/)),
          ...{ requirements: tableIn(entry.requirements), defaults: tableIn(entry.defaults) },
        });
      }
    }
  };
  const routeFiles = all.filter((path) => /\/rout(es?|ing)[^/]*$|\/routes\//.test(path));
  const imported = new Set(
    routeFiles.flatMap((path) => sectionsIn(cx, path).map(([, entry]) => resourceOf(path, entry))),
  );
  for (const path of routeFiles) if (!imported.has(path)) visit(path, { url: "", name: "" }, 0);
  return { routes, imports, services };
}

/** The full name of the class of a service. An id that nothing defines is such a name itself. */
export function serviceClass(services: Configuration["services"], id: string): string {
  const [target = id] = stringsIn(services.get(id)?.alias);
  return (stringsIn(services.get(target)?.class)[0] ?? target).replace(/^\\/, "");
}

const configurationIn = (cx: Linker, folder: string): Configuration =>
  cx.memo.cachedIn(cx.project, "symfony", folder, () => read(cx, folder))!;

/** That of the package which a file lies in. */
export const configurationOf = (cx: Linker, file: Outline): Configuration =>
  configurationIn(cx, packagesAbove(cx, file.path)[0]?.folder ?? "");

/** Those of all packages. */
export const configurations = (cx: Linker): Configuration[] =>
  cx.index.manifestsNamed("composer.json").map((path) => configurationIn(cx, folderOf(path)));
