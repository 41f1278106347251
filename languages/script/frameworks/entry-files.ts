/** The files that a tool loads because of where they lie, or because package.json or a pattern names them. */
import picomatch from "picomatch";
import type { Framework } from "../../evaluator/framework.ts";
import { below, fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { throughImport } from "../../evaluator/public-api.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { isFunction, type Outline } from "../../facts/model.ts";
import { asObject, stringsIn } from "../link/manifests.ts";
import { fileOfTarget } from "../link/modules.ts";
import { dependsOn, packageIn } from "../link/packages.ts";
import { namedTargets } from "../link/public-api.ts";
import { GLOBS_KEY, WHOLE_EXPORT, exportName, loadedGlobs } from "../vocabulary.ts";
import { methodsIn } from "./callbacks.ts";

/** In a package that depends on one of `tools`, the `exports` of the files at `paths` are run from outside. */
type Convention = readonly [tools: string, paths: RegExp, exports: RegExp, reason: string];

const [ALL, DEFAULT] = [/^/, /^default$/];
const OF_SVELTEKIT = /^(default|load|actions|prerender|ssr|csr|trailingSlash|entries|config|snapshot|fallback|[A-Z]+)$/;
const OF_REMIX =
  /^(default|(client)?(loader|action|middleware)|meta|links|headers|handle\w*|shouldRevalidate|\w+Boundary|HydrateFallback|Layout|streamTimeout)$/i;
const TANSTACK = "@tanstack/react-router @tanstack/solid-router @tanstack/vue-router @tanstack/react-start";
const REMIX = "@remix-run/dev @remix-run/react @react-router/dev";

const CONVENTIONS: readonly Convention[] = [
  ["nuxt", /^((app|src|layers\/[^/]+)\/)?((pages|layouts)\/.*|app|error)\.(vue|[jt]sx)$/, DEFAULT, "a page of Nuxt"],
  [
    "nuxt",
    /^((app|src)\/)?(middleware|plugins|modules|server|components\/(global|content))\//,
    DEFAULT,
    "loaded by Nuxt",
  ],
  ["vite-plugin-pages unplugin-vue-router", /^src\/(pages|layouts)\//, DEFAULT, "a file-based page"],
  ["@sveltejs/kit", /(^|\/)routes\/(.*\/)?\+[^/]+$/, OF_SVELTEKIT, "a page of SvelteKit"],
  ["@sveltejs/kit", /^src\/(hooks(\.\w+)?(\/index)?\.[jt]s$|params\/|service-worker)/, ALL, "a hook of SvelteKit"],
  ["astro", /^src\/pages\/(?!(.*\/)?_)/, /^(default|getStaticPaths|prerender|partial|[A-Z]+)$/, "a page of Astro"],
  ["astro", /^src\/(middleware|actions|content[./]config)(\/index)?\.\w+$/, ALL, "loaded by Astro"],
  ["astro", /^src\/layouts\//, DEFAULT, "a layout, which a page in Markdown may name"],
  [TANSTACK, /(^|\/)routes\//, /^(Server)?Route$/, "a page of TanStack Router"],
  [REMIX, /^app\/(routes\/|(root|routes|entry\.\w+)\.\w+$)/, OF_REMIX, "a page of Remix or React Router"],
  ["expo-router", /^(src\/)?app\//, /^(default|ErrorBoundary|unstable_settings)$/, "a page of Expo Router"],
  ["react-email", /^(src\/)?emails\/(?!(.*\/)?_)/, DEFAULT, "a template of React Email"],
  ["gatsby", /^(gatsby-\w+\.\w+$|src\/(pages|templates)\/)/, ALL, "loaded by Gatsby"],
  ["@docusaurus/core", /^src\/(pages|theme)\//, DEFAULT, "a page of Docusaurus"],
];

const CONFIGURATION =
  /(^|\/)([^/]+\.conf(ig)?(\.[\w-]+)?|\.\w+rc|\.storybook\/\w+|(gulp|Grunt|knex|plop)file)\.[cm]?[jt]sx?$/;

function enterExports(w: Wiring, names: RegExp, reason: string): void {
  const { cx, file } = w;
  for (const [key, members] of cx.index.allMembers(file.root)) {
    const name =
      key === WHOLE_EXPORT ? "default" : key.startsWith(exportName("")) ? key.slice(exportName("").length) : "";
    for (const member of name && names.test(name) ? members : []) {
      const held = isFunction(member) ? member.values : [E.decl(member)];
      const symbols = [...throughImport(cx, member), ...held.flatMap((value) => methodsIn(cx, value))];
      for (const decl of symbols) if (decl.id !== undefined && !decl.file.isPrelude) w.entry(decl, reason);
    }
  }
}

const IS_MAIN = "the main file of a package";

/** The paths that a package.json names, each with the reason. The last reason for a file counts. */
function namedPaths(cx: Linker, folder: string): string[][] {
  const manifest = packageIn(cx, folder) ?? {};
  const scripts = Object.entries(asObject(manifest.scripts)).flatMap(([name, command]) =>
    (stringsIn(command)[0]?.match(/[\w@./-]+\.[cm]?[jt]sx?(?![\w.])/g) ?? []).map((path) => [
      path,
      `the script "${name}"`,
    ]),
  );
  const commands = [...stringsIn(manifest.bin), ...stringsIn(Object.values(asObject(manifest.bin)))];
  const isNamed = manifest.main !== undefined || manifest.exports !== undefined || manifest.module !== undefined;
  return [
    ...scripts,
    ...commands.map((path) => [path, "a command of a package"]),
    ...[...new Set(isNamed ? namedTargets(manifest) : [])].map((path) => [path, IS_MAIN]),
  ];
}

/** What a path is named for: its stem, or for an index its folder. */
const topicOf = (path: string): string => /([^/.]*)[^/]*$/.exec(path.replace(/\/index\.[^/]*$/, ""))![1]!;

/** To follow a path takes many look-ups, which the file then depends on. So only those that end like its own are followed. */
function reasonFor(cx: Linker, file: Outline, folder: string): string | undefined {
  const [topic, isMainIndex] = [topicOf(file.path), /^([^/]+\/)?index\./.test(below(folder, file.path))];
  const named = cx.memo.cachedIn(cx.project, "named paths", folder, () =>
    namedPaths(cx, folder).map(([path, reason]) => ({ path: path!, reason, topic: topicOf(path!) })),
  );
  const likely = named!.filter((each) => isMainIndex || each.topic === topic);
  const fileAt = (path: string): unknown =>
    cx.memo.cachedIn(cx.project, "named file", `${file.language} ${folder} ${path}`, () =>
      fileOfTarget(cx, file, folder, path),
    );
  return likely.findLast(({ path }) => fileAt(path) === file.root)?.reason;
}

/** A pattern that begins with an alias is matched against the end of a path. */
function globMatcher(cx: Linker, folder: string): (path: string) => boolean {
  const own = (paths: readonly string[]): string[] => paths.filter((path) => packageOf(cx, path) === folder);
  const globs = cx.index.published(GLOBS_KEY, own).flatMap((holder) =>
    loadedGlobs.of(holder).flatMap((glob) => {
      if (/^[./]/.test(glob)) return fromFolder(glob[0] === "/" ? folder : folderOf(holder.file.path), glob);
      return /^[@~$#]\w*\/[^*]/.test(glob) ? glob.replace(/^[^/]+/, "**") : [];
    }),
  );
  return picomatch(globs.filter(Boolean));
}

const packageOf = (cx: Linker, path: string): string | undefined =>
  upward(folderOf(path)).find((each) => packageIn(cx, each));

function file(w: Wiring): void {
  const { cx, file: outline } = w;
  if (CONFIGURATION.test(outline.path)) enterExports(w, DEFAULT, "the configuration of a tool");
  const folder = packageOf(cx, outline.path);
  if (folder === undefined) return;
  const path = outline.path.slice(folder ? folder.length + 1 : 0);
  for (const [tools, paths, exports, reason] of CONVENTIONS)
    if (paths.test(path) && tools.split(" ").some((tool) => dependsOn(cx, folder, tool)))
      enterExports(w, exports, reason);
  if (cx.memo.cachedIn(cx.project, "globs", folder, () => globMatcher(cx, folder))?.(outline.path))
    enterExports(w, DEFAULT, "loaded by a pattern");
  const reason = reasonFor(cx, outline, folder);
  if (reason !== undefined) w.entry(outline.root, reason);
  if (reason === IS_MAIN) enterExports(w, ALL, "exported by the main file of a package");
}

export const entryFiles: Framework = { name: "entry files", signs: { paths: /^/ }, file };
