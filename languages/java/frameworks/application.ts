/**
 * Which Spring Boot application a file belongs to, and what that application's settings say.
 *
 * A repository may hold several, each in a module of its own, and a filter of one does not run for another's routes. A
 * module without an application belongs to those whose build files depend on it, or else to all.
 */
import type { ManifestFault } from "../../common/manifest-shape.ts";
import { yamlDocuments, yamlSyntaxFault } from "../../common/yaml.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { textsOf, type Term } from "../../evaluator/terms.ts";
import type { Router } from "../../evaluator/wiring.ts";
import { HOLE, type Outline } from "../../facts/model.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { BUILD_FILES } from "../link/resources.ts";
import { annotatedKey } from "../vocabulary.ts";

/** With its last slash. */
export const moduleOf = (path: string): string => /^(.*?\/)??(?=src\/)/.exec(path)?.[0] ?? "";

const buildFileOf = (cx: Linker, module: string): string =>
  BUILD_FILES.map((name) => cx.index.manifest(module + name) ?? "").join("\n");

const DEPENDENCY = /<dependency>(?:(?!<\/dependency>)[^])*?<artifactId>\s*([\w.-]+)|\bproject\b[^\n]*?:([\w.-]+)["']/g;

/** A module, and those that it is built with. A dependency is taken to have the name of its folder. */
const modulesOf = (cx: Linker, application: string): ReadonlySet<string> =>
  cx.memo.cachedIn(cx.project, "modules of", application, () => {
    const all = BUILD_FILES.flatMap((name) => cx.index.manifestsNamed(name)).map(folderOf);
    const modules = new Set([application]);
    for (const module of modules)
      for (const [, artifact, project] of buildFileOf(cx, module).matchAll(DEPENDENCY))
        for (const folder of all) if (baseNameOf(folder) === (artifact ?? project)) modules.add(`${folder}/`);
    return modules;
  })!;

/** The modules of the applications that a file is a part of. There is at least one. */
export function applicationsOf(cx: Linker, file: Outline): readonly string[] {
  const own = moduleOf(file.path);
  return cx.memo.cachedIn(cx.project, "applications", own, () => {
    let all: string[] = [];
    cx.index.published(annotatedKey("SpringBootApplication"), (paths) => {
      all = [...new Set(paths.filter((path) => !path.includes("src/test/")).map(moduleOf))];
      return [];
    });
    if (all.includes(own)) return [own];
    if (all.length < 2) return [all[0] ?? ""];
    const users = all.filter((application) => modulesOf(cx, application).has(own));
    return users.length > 0 ? users : all.slice(0, MOST_APPLICATIONS);
  })!;
}

const MOST_APPLICATIONS = 16;

/** The routers that a file's middleware runs for. Its routes are in the first. */
export const routersOf = (cx: Linker, file: Outline): Router[] =>
  applicationsOf(cx, file).map((module) => ({ key: `spring ${module}` }));

export const routerOf = (cx: Linker, file: Outline): Router => routersOf(cx, file)[0]!;

export const yamlFault = (name: string, text: string): ManifestFault | undefined =>
  /^application.*\.ya?ml$/.test(name) ? yamlSyntaxFault(text) : undefined;

type Setting = [key: string, value: string];

/** By an alias, a part of a document can hold itself. */
function flattened(value: unknown, key: string, seen: Set<unknown> = new Set()): Setting[] {
  if (typeof value !== "object" || value === null) return [[key, String(value ?? "")]];
  const entries = !seen.has(value) && seen.add(value) ? Object.entries(value) : [];
  return entries.flatMap(([name, inner]) => flattened(inner, key ? `${key}.${name}` : name, seen));
}

/** Spring takes `context-path` and `contextPath` alike. */
const relaxed = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");

/** Without the documents that are for one profile. */
function settingsIn(path: string, text: string): Setting[] {
  const properties = (part: string): Setting[] =>
    Array.from(part.matchAll(/^[ \t]*([\w.-]+)[ \t]*[=:](.*)/gm), ([, key, value]) => [key!, value!.trim()]);
  const documents = path.endsWith(".properties")
    ? text.split(/^[#!]---\s*$/m).map(properties)
    : yamlDocuments(text).map((document) => flattened(document, ""));
  const isForProfile = ([key]: Setting): boolean => /^spring\.(profiles$|config\.activate\.)/.test(key);
  return documents.filter((settings) => !settings.some(isForProfile)).flat();
}

/** A module's files of settings, for a profile or for all. A later one overrides an earlier. */
export function settingsFiles(cx: Linker, module: string, profile?: string, sourceSet: string = "main"): string[] {
  const name = profile ? `application-${profile}` : "application";
  return ["", "config/"]
    .flatMap((folder) =>
      ["yaml", "yml", "properties"].map((ending) => `${module}src/${sourceSet}/resources/${folder}${name}.${ending}`),
    )
    .filter((path) => cx.index.manifest(path) !== undefined);
}

interface Settings {
  readonly paths: readonly string[];
  readonly values: ReadonlyMap<string, string>;
}

/** What holds if the application is started without options. */
export function settingsOf(cx: Linker, file: Outline): Settings {
  // Without Spring Boot, or with its class out of sight, each module is on its own.
  const module = applicationsOf(cx, file)[0] || moduleOf(file.path);
  return cx.memo.cachedIn(cx.project, "spring settings", module, () => {
    const read = (paths: readonly string[]): Setting[] =>
      paths.flatMap((path) => settingsIn(path, cx.index.manifest(path)!)).map(([key, value]) => [relaxed(key), value]);
    const common = settingsFiles(cx, module);
    const values = read(common);
    const profiles = filled(new Map(values), "${spring.profiles.active:default}").split(/\s*,\s*/);
    const active = profiles.flatMap((profile) => settingsFiles(cx, module, profile));
    return { paths: [...common, ...active], values: new Map([...values, ...read(active)]) };
  })!;
}

const MOST_PLACEHOLDERS = 16;
const INNERMOST_PLACEHOLDER = /\$\{([^:{}]*)(?::((?:[^{}]|(?<!\$)\{[^{}]*\})*))?\}/;

function filled(values: Settings["values"], written: string): string {
  let text = written;
  for (let i = 0; i < MOST_PLACEHOLDERS; i++)
    text = text.replace(
      INNERMOST_PLACEHOLDER,
      (_, key: string, fallback?: string) => values.get(relaxed(key)) ?? fallback ?? HOLE,
    );
  return text.replace(/[$#]\{.*\}|@[\w.-]+@/, HOLE);
}

/** A text with the values of its `${key:default}`. */
export const withSettings = (cx: Linker, file: Outline, text: string): string =>
  /[$#]\{/.test(text) ? filled(settingsOf(cx, file).values, text) : text;

/** What comes before every URL of the application. */
export const contextPath = (cx: Linker, file: Outline): string =>
  withSettings(cx, file, "${server.servlet.context-path:${server.context-path:${spring.webflux.base-path:}}}").replace(
    /\/$/,
    "",
  );

/** A pattern of Spring or JAX-RS as routes have it. */
export const urlOf = (pattern: string): string =>
  pattern
    .replace(/\{(\w+):(?:[^{}]|\{[^{}]*\})*\}/g, "{$1}")
    .replace(/\*\*$/, "{*path}")
    .replace(/(?<!\{)\*+/g, "{}");

/** The URLs that some values stand for; the empty one if there is no value. */
export const urlsOf = (cx: Linker, file: Outline, values: readonly Term[]): string[] =>
  values.length > 0
    ? values.flatMap((value) => textsOf(cx, value)).map((text) => urlOf(withSettings(cx, file, text)))
    : [""];
